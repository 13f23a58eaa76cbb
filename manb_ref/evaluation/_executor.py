"""Running numbered pieces of work on the caller's executor.

The work holds the table, so it should reach each worker once; but an executor does not
say what workers it has. So pieces go out bare, a worker that lacks the work hands them
back, and one then goes out again with the work, which its worker keeps.
"""

import pickle
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar
from uuid import uuid4

T = TypeVar("T")
_kept: dict[str, Callable[[int], Any]] = {}  # the work that this process has, by key


def on_executor(
    work: Callable[[int], T], count: int, executor: Executor
) -> Generator[T, None, None]:
    """work(0), work(1), ... in order. The work must not return None."""
    if getattr(type(executor), "submit", Executor.submit) is Executor.submit:
        yield from executor.map(work, range(count))  # it has nothing else
        return
    key, sent, pickled = uuid4().hex, 0, cache(lambda: pickle.dumps(work))
    out: dict[Future[Any], tuple[int, int]] = {}  # each piece, and `sent` as it left
    back: SimpleQueue[Future[Any]] = SimpleQueue()
    results: dict[int, T] = {}

    def submit(k: int, parcel: bytes | None = None) -> None:
        future = executor.submit(_piece, key, k, parcel, sent)
        out[future] = k, sent
        future.add_done_callback(back.put)

    try:
        _kept[key] = work  # so threads need no copy
        for k in range(count):
            submit(k)
        for wanted in range(count):
            while wanted not in results:
                k, sent_before = out.pop(future := back.get())
                if (result := future.result()) is not None:
                    results[k] = result
                elif sent_before < sent:  # a later parcel may have served that worker
                    submit(k)
                else:
                    sent += 1
                    submit(k, pickled())
            yield results.pop(wanted)
    finally:
        _kept.pop(key, None)
        for future in out:
            future.cancel()


def _piece(key: str, k: int, parcel: bytes | None, attempt: int) -> Any:
    """`attempt` only keeps Dask from answering a second call with the first's result."""
    work = _kept.get(key)
    if work is None and parcel:
        _kept.clear()
        work = _kept[key] = pickle.loads(parcel)
    return work(k) if work else None
