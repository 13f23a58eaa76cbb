"""Python objects as a `Table`: rows, dicts, an ndarray or a DataFrame."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .._messages import InputError, plural, quote
from ._cells import text_of, tidy
from ._column import Column, compacted, dictionary, pack
from ._table import Heading, Table


def as_table(X: Any, source: str = "X") -> Table:
    if isinstance(X, Table):
        return X
    if not _is_row(X):
        raise InputError(
            f"{source} must be rows, a Table, an ndarray or a DataFrame, not "
            f"{type(X).__name__} (read_table reads a file)"
        )
    names = None
    if hasattr(X, "itertuples"):
        names, X = list(X.columns), X.itertuples(index=False, name=None)
    rows = list(X)
    if not rows:
        raise InputError(f"{source}: no rows")
    if all(isinstance(row, Mapping) for row in rows):
        names, rows = _from_dicts(rows, source)
    given = _transposed(rows, source)
    headings = tuple(tidy(str(name)) for name in names or range(len(given)))
    if len(set(headings)) < len(headings):
        twice = quote(Counter(headings).most_common(1)[0][0])
        raise InputError(f"{source}: the column name {twice} appears twice")
    heading, columns = Heading(headings, source, bool(names)), list(map(_column, given))
    return Table(heading, columns, range(len(rows)), objects=given)


def as_labels(y: Any, rows: int) -> Table:
    """Labels given beside X, as a table of one column."""
    if isinstance(y, str) or not isinstance(y, Iterable):
        raise InputError("y must hold a label for each row; target= names a column")
    if getattr(y, "ndim", 1) == 1:
        y = [[label] for label in (y.tolist() if hasattr(y, "tolist") else y)]
    labels = as_table(y, "y")
    if len(labels) != rows:
        raise InputError(f"X has {plural(rows, 'row')} but y has {len(labels):,}")
    if len(labels.names) != 1:
        raise InputError("y must have one column")
    return replace(labels, heading=replace(labels.heading, names=("y",)))


def _is_row(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _from_dicts(rows: list[Any], source: str) -> tuple[list[Any], list[Any]]:
    names = list(dict.fromkeys(key for row in rows for key in row))
    for i, row in enumerate(rows):
        if len(row) < len(names):
            key = quote(next(name for name in names if name not in row))
            raise InputError(f"{source}, row {i}: no key {key}; give None for a gap")
    return names, [[row[name] for name in names] for row in rows]


def _transposed(rows: list[Any], source: str) -> list[Sequence[Any]]:
    for i, row in enumerate(rows):
        row = row.tolist() if hasattr(row, "tolist") else row
        if not _is_row(row):
            raise InputError(f"{source}, row {i}: {quote(row)} is not a row of values")
        rows[i] = list(row)
        if len(rows[i]) != len(rows[0]):
            found = f"{len(rows[i])} values found, {len(rows[0])} expected"
            raise InputError(f"{source}, row {i}: {found}")
    return list(zip(*rows))


def _column(cells: Iterable[Any]) -> Column:
    index = dictionary()
    codes = list(map(index.__getitem__, map(text_of, cells)))
    return compacted(tuple(map(tidy, index)), pack(codes, len(index)))
