"""Another program's output, as people have it: a file, text, or Python objects."""

import io
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from .._messages import InputError, collecting, quote, quoted
from ..data._objects import as_table
from ..data._queries import Queries
from ..data._reader import parse
from ..data._source import Lines, read_text, source_name
from ..data._table import Heading, Table
from ..models._fit import Fit
from ._columns import LABELS, Theirs, probabilities, ranking
from ._compare import STEPS, unboxed
from ._json import as_json, loads
from ._trace import FORMAT, final_key

_OF_A_RANKING = ("predictor", "feature", "variable")


def read_theirs(given: Any, fit: Fit, queries: Queries, encoding: str | None) -> Theirs:
    if not isinstance(given, str | os.PathLike):
        return from_object(given, "theirs", fit, queries)
    path = os.fspath(given)
    return from_text(_text(path, encoding), source_name(path), fit, queries)


def from_object(
    given: Any,
    source: str,
    fit: Fit,
    queries: Queries,
    labels: re.Pattern[str] = LABELS,
) -> Theirs:
    if isinstance(given, Mapping):
        try:
            values = as_json(dict(given))
        except ValueError as error:
            raise InputError(f"{source} is not plain data: {error}") from None
        return _from_json(values, source, fit, queries)
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise InputError(f"{source} must hold probabilities, not {quote(given)}")
    if not isinstance(given, Table) and not hasattr(given, "columns"):
        given = [row if isinstance(row, Iterable) else [row] for row in given]
    return _from_table(as_table(given, source), fit, queries, labels)


def from_text(
    text: str, source: str, fit: Fit, queries: Queries, labels: re.Pattern[str] = LABELS
) -> Theirs:
    """`labels` matches the name of a column of predicted classes."""
    if re.match(r"\s*(\{|\[(?![A-Za-z]|\d+\] ))", text):  # not [INFO], nor R's [1]
        try:
            values = loads(text)
        except ValueError as error:
            raise InputError(f"{source}: not valid JSON: {error}") from None
        return _from_json(values, source, fit, queries)
    text = text.removeprefix("# ")  # from NumPy's savetxt

    def read(delimiter: str | None) -> Theirs:
        lines = enumerate(io.StringIO(text, newline=None), 1)
        with collecting() as notes:  # its doubts about the header are settled later
            table = parse(lines, Heading((), source, False, delimiter))
        theirs = _from_table(table, fit, queries, labels)
        if any(note.kind == "title" for note in notes):
            theirs.reading.append("the text above the table is passed over")
        return theirs

    try:
        return read(None)
    except InputError as error:
        with suppress(InputError):
            return read(queries.table.heading.delimiter)
        # That option is for the data, and not for their output.
        cure = "leave out the first line"
        raise InputError(error.args[0].replace("use --skip", cure)) from None


def _text(path: str, encoding: str | None) -> str:
    """Their program may write UTF-8, whatever the encoding of what it read."""

    def joined(lines: Lines) -> str:
        return "".join(line for _, line in lines)

    if encoding and os.path.isfile(path):
        with suppress(InputError):
            if "\0" not in (text := read_text(path, "utf-8", joined)):
                return text
    return read_text(path, encoding, joined)


def _from_json(values: Any, source: str, fit: Fit, queries: Queries) -> Theirs:
    """A trace, rows of probabilities, or a frame by rows or by columns."""
    if isinstance(values, dict) and not values.keys() & STEPS:
        n = len(queries)
        if values and all(isinstance(v, list) and len(v) == n for v in values.values()):
            values = [dict(zip(values, row)) for row in zip(*values.values())]
    if isinstance(values, list):
        if values and not any(isinstance(row, list) for row in values):
            return from_object(values, source, fit, queries)
        values = {"probabilities": values}
    if unboxed(values.get("format", FORMAT)) != FORMAT:
        message = f"the format {quote(values['format'])} is not {FORMAT}"
        raise InputError(f"{source}: {message}")
    keys = quoted((key for key in values if key in STEPS), 30)
    order = "classes and levels in the order that it lists, else sorted"
    return Theirs(source, "trace", dict(values), [f"a trace, with {keys}", order])


def _from_table(
    table: Table, fit: Fit, queries: Queries, labels: re.Pattern[str]
) -> Theirs:
    source = table.heading.source
    keys = [x for x in _OF_A_RANKING if x in {*table.names} - {*queries.table.names}]
    if not keys:
        return probabilities(table, queries, final_key(fit), labels)
    if fit.settings.model != "manb":
        raise InputError(f"{source}: this is a ranking, and only MANB ranks")
    return Theirs(source, "ranking", *ranking(table, keys[0], fit.data.names))
