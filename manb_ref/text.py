"""CSV, JSON and plain tables, in which a user's text stays text."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .messages import printable

_FORMULA = re.compile(r"[=@]|[-+](?!\Z|(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\Z)")


def as_lines(lines: Iterable[str]) -> list[str]:
    return [printable(line) + "\n" for line in lines]


def figure(value: float | None, form: str = ".4f") -> str:
    return "n/a" if value is None else format(value, form)


def aligned(rows: Sequence[Sequence[str]], right: float = math.inf) -> list[str]:
    """A plain table. The columns from the position `right` on are flush right."""
    columns = []
    for j, column in enumerate(zip(*rows)):
        texts = list(map(printable, column))
        width, pad = max(map(len, texts)), str.ljust if j < right else str.rjust
        columns.append([pad(text, width) for text in texts])
    return ["  ".join(row).rstrip() for row in zip(*columns)]


def defused(text: str) -> str:
    """With an apostrophe first, if a spreadsheet would run the text as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def as_csv(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """In pieces, so that a long table is never held whole."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        writer.writerow(row)
        if text.tell() > 65_536:
            yield text.getvalue()
            text.seek(0)
            text.truncate()
    yield text.getvalue()


def strict(value: Any) -> Any:
    """As strict JSON can hold it: an infinity or a NaN is a string."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


def dumps(value: Any, indent: str = "") -> Iterator[str]:
    """JSON with a line for each entry of the top two levels: readable, good for diff."""
    if isinstance(value, dict) and value and len(indent) <= 2:
        brackets = "{}"
        entries = [(json.dumps(str(key)) + ": ", item) for key, item in value.items()]
    elif isinstance(value, list) and len(indent) <= 2 and _nested(value):
        brackets, entries = "[]", [("", item) for item in value]
    else:
        yield json.dumps(strict(value), allow_nan=False)
        return
    for k, (key, item) in enumerate(entries):
        yield f"{',' if k else brackets[0]}\n{indent}  {key}"
        yield from dumps(item, indent + "  ")
    yield f"\n{indent}{brackets[1]}" if indent else f"\n{brackets[1]}\n"


def _nested(items: list[Any]) -> bool:
    return any(isinstance(item, dict | list) for item in items)
