"""The package's error and its notes."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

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


# warnings.catch_warnings is global to the process; threads need their own lists.
_collected: ContextVar[list[Note] | None] = ContextVar("notes", default=None)


def note(message: str, category: type[Note] = Note) -> None:
    """Warn, unless a caller is collecting notes."""
    notes = _collected.get()
    if notes is None:
        warnings.warn(category(message), stacklevel=3)
    else:
        notes.append(category(message))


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
    return "".join(
        c if c.isprintable() or "\udc80" <= c <= "\udcff" else repr(c)[1:-1]
        for c in line
    )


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


def plural(count: int, noun: str) -> str:
    """The count and its noun."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
