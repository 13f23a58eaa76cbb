"""The package's error and its notes."""

import os
import re
import shlex
import traceback
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile

_NOT_KEYWORDS = {
    "header": "header=True",
    "no-header": "header=False",
    "exact": "predict_exact",
    "log": "predict_log_proba",
}


class _Message(Exception):
    """`args[0]` names the command's flags. In Python, their keywords are added."""

    def __str__(self) -> str:
        text = super().__str__().encode(errors="backslashreplace").decode()
        ours = re.sub(r"""(?<!\w)('.*?'|".*?")|(?i:plink[ '2]).*""", "", text)
        flags = dict.fromkeys(re.findall(r"(?<!\S)--([a-z][a-z-]+)", ours))
        keywords = [_NOT_KEYWORDS.get(f, f.replace("-", "_") + "=") for f in flags]
        return f"{text} (in Python: {', '.join(keywords)})" if keywords else text


class InputError(_Message, ValueError):
    """Data or options that cannot be used. The message names the cause."""


class Note(_Message, UserWarning):
    """Something the user should know about a result that was still produced."""


class SeparationWarning(Note):
    """Under `ridge=0`, the classes can be told apart so well that no finite fit is best."""


class RedundantColumnWarning(Note):
    """A column of the logistic design repeats earlier ones and was dropped."""


class SearchCycleWarning(Note):
    """Inter-IAMB came back to a set that it had already tried."""


class Loss(str):
    """A remark of the reader's which says that a column, a row or a value goes unused."""


# warnings.catch_warnings is global to the process; threads need their own lists.
_collected: ContextVar[list[Note] | None] = ContextVar("notes", default=None)


def note(message: str, category: type[Note] = Note) -> None:
    """Warn, unless a caller is collecting notes."""
    if (notes := _collected.get()) is not None:
        return notes.append(category(message))
    folder, stack = os.path.dirname(__file__), traceback.extract_stack()[::-1]
    ours = takewhile(lambda frame: frame.filename.startswith(folder + os.sep), stack)
    level = 1 + len(list(ours))  # the user's own line
    warnings.warn(category(message), stacklevel=level)


def note_losses(remarks: Iterable[str]) -> None:
    """One note for all of them. A command has them in its summary instead."""
    if losses := [remark for remark in remarks if isinstance(remark, Loss)]:
        note(Loss("; ".join(losses)))


@contextmanager
def collecting() -> Iterator[list[Note]]:
    """Gather this thread's notes in a list instead of warning."""
    notes: list[Note] = []
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)


def printable(line: str) -> str:
    """With control characters escaped, so that data cannot drive the terminal.

    A letter of an 8-bit encoding stays, to go out as the byte that came in.
    """
    kept = (c.isprintable() or "\udc80" <= c <= "\udcff" for c in line)
    return "".join(c if safe else repr(c)[1:-1] for c, safe in zip(line, kept))


def quote(text: object) -> str:
    """A user's text, fit for a message: quoted, short, controls escaped."""
    text = str(text)
    if len(text) > 60:
        text = text[:57] + "..."
    mark = '"' if "'" in text else "'"
    return mark + printable(text) + mark


def some(items: Sequence[str], most: int = 5) -> str:
    """A list for a one-line message."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more or "none"


def quoted(texts: Iterable[object], most: int = 5) -> str:
    """A list of a user's texts."""
    return some([quote(text) for text in texts], most)


def typed(texts: Iterable[str], prefix: str = "") -> str:
    """A comma list, as it is typed after an option."""
    cells = ('"' + x.replace('"', '""') + '"' if "," in x else x for x in texts)
    return shlex.quote(prefix + ",".join(cells))


def plural(count: int, noun: str) -> str:
    """The count and its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
