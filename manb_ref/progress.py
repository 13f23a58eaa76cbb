"""One line of progress on a terminal, for work that lasts over a second."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

hidden: ContextVar[bool] = ContextVar("hidden", default=False)
_line = threading.Lock()  # of nested loops, the outermost has the line


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The same items. Away from a terminal this costs nothing."""
    if hidden.get() or sys.stderr is None or not sys.stderr.isatty():
        return items
    return _counted(items, label, f" of {total:,}" if total else "")


def _counted(items: Iterable[T], label: str, of: str) -> Iterator[T]:
    """A thread keeps the clock going, however long one item takes."""
    start, finished, done = time.monotonic(), threading.Event(), 0

    def show() -> None:
        if finished.wait(1) or not _line.acquire(blocking=False):
            return
        while not finished.is_set():
            seconds = time.monotonic() - start
            # The cursor goes back, so that an error replaces this line.
            sys.stderr.write(f"\r{label} {done:,}{of}, {seconds:.0f} s\x1b[K\r")
            finished.wait(0.25)
        sys.stderr.write("\x1b[K")
        sys.stderr.flush()
        _line.release()

    (clock := threading.Thread(target=show, daemon=True)).start()
    try:
        for item in items:
            yield item
            done += 1
    finally:
        finished.set()
        clock.join()
