"""Running numbered pieces of work in processes of our own.

A pool would not do: it cannot stop a worker in the middle of a piece, and on Windows
it takes at most 61.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from .._messages import InputError

T = TypeVar("T")


def in_processes(
    work: Callable[[int], T], count: int, jobs: int
) -> Generator[T, None, None]:
    """work(0), work(1), ... in order. However this ends, no worker outlives it."""
    jobs = min(jobs, count)
    with ExitStack() as cleanup:
        try:
            pipes = [_start(cleanup) for _ in range(jobs)]
            for pipe in pipes:
                pipe.recv()  # it is ready
        except (EOFError, ConnectionError):
            raise InputError(
                "a worker process ended as it started; a script that runs several jobs "
                'must call evaluate under if __name__ == "__main__":'
            ) from None
        try:
            for first, pipe in enumerate(pipes):
                pipe.send((work, range(first, count, jobs)))
            for k in range(count):
                if isinstance(result := pipes[k % jobs].recv(), Exception):
                    raise result
                yield result
        except (EOFError, OSError):
            raise ChildProcessError(
                "a worker process died; if memory ran out, use fewer jobs"
            ) from None


def _start(cleanup: ExitStack) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    cleanup.enter_context(ours)
    worker = multiprocessing.Process(target=_serve, args=[theirs], daemon=True)
    try:
        with theirs:
            worker.start()
    except RuntimeError:
        # This is itself a new worker, running a script that has no main guard. It
        # leaves quietly, and its parent says why.
        raise SystemExit(2) from None
    cleanup.callback(worker.join)
    cleanup.callback(worker.kill)
    return ours


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        try:
            pipe.send("ready")
            work, pieces = pipe.recv()
            for k in pieces:
                pipe.send(work(k))
        except Exception as error:
            pipe.send(error)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(2)
