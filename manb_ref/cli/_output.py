"""CSV, JSON and plain tables, in which a user's text stays text."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """What a command prints. Nothing is printed until the command has succeeded."""

    output: Iterable[str]
    summary: Sequence[str] = ()
    status: int = 0


def printable(line: str) -> str:
    """With control characters escaped, so that data cannot drive the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def as_lines(lines: Iterable[str]) -> list[str]:
    return [printable(line) + "\n" for line in lines]


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(row)
        if text.tell() > 65_536:
            yield text.getvalue()
            text.seek(0)
            text.truncate()
    yield text.getvalue()


def aligned(rows: Sequence[Sequence[str]], right: float = math.inf) -> list[str]:
    """A plain table. The columns from the position `right` on are flush right."""
    columns = []
    for j, column in enumerate(zip(*rows)):
        texts = list(map(printable, column))
        width, pad = max(map(len, texts)), str.ljust if j < right else str.rjust
        columns.append([pad(text, width) for text in texts])
    return ["  ".join(row).rstrip() for row in zip(*columns)]


def figure(value: float | None, form: str = ".4f") -> str:
    return "n/a" if value is None else format(value, form)
