"""One line of progress on a terminal, for loops that last over a second."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

hidden: ContextVar[bool] = ContextVar("hidden", default=False)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The same items. Away from a terminal this costs nothing."""
    if hidden.get() or sys.stderr is None or not sys.stderr.isatty():
        return items
    return _shown(items, label, f" of {total:,}" if total else "")


def _shown(items: Iterable[T], label: str, of: str) -> Iterator[T]:
    first = due = time.monotonic() + 1
    try:
        for done, item in enumerate(items):
            if time.monotonic() > due:
                due = time.monotonic() + 0.2
                # The cursor goes back, so that an error replaces this line.
                print(f"\r{label} {done:,}{of}\x1b[K", end="\r", file=sys.stderr)
            yield item
    finally:
        if due > first:
            print("\r\x1b[K", end="", file=sys.stderr)
