"""Running the splits here, in a pool of processes, or on the caller's executor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator
from concurrent import futures
from typing import Any, TypeVar

from ..messages import InputError, quote

T = TypeVar("T")
Results = Generator[T, None, None]
_work: Callable[[int], Any]  # in a worker, which so gets the table only once


def results(work: Callable[[int], T], n: int, jobs: int, executor: Any) -> Results[T]:
    """work(0), work(1), ... in order."""
    if executor is None:
        yield from map(work, range(n)) if jobs == 1 else _pooled(work, n, jobs)
        return
    a_client = hasattr(executor, "get_executor")  # whose map returns futures
    if a_client or isinstance(executor, type) or not hasattr(executor, "map"):
        raise InputError(
            "executor must be a concurrent.futures.Executor, such as Dask's "
            f"client.get_executor(); not {quote(executor)}"
        )
    yield from executor.map(work, range(n))


def _pooled(work: Callable[[int], T], count: int, jobs: int) -> Results[T]:
    others = set(multiprocessing.active_children())
    with futures.ProcessPoolExecutor(min(jobs, count), None, _start, (work,)) as pool:
        try:
            pending = [pool.submit(_run, k) for k in range(count)]
            yield from (future.result() for future in pending)
        except futures.BrokenExecutor:
            raise ChildProcessError(
                "a worker process died: if memory ran out, use fewer jobs; and a script "
                'must call evaluate under if __name__ == "__main__":'
            ) from None
        except BaseException:  # the pool would wait for the splits that have begun
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _run(k: int) -> Any:
    return _work(k)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(2)
