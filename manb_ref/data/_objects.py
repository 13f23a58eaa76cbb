"""Python objects as a `Table`: rows, dicts, an ndarray or a DataFrame."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from .._messages import InputError, plural, quote
from ._arrays import from_array, is_number_type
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
    names, columns = _by_column(X, source)
    if not len(columns) or not len(columns[0]):
        raise InputError(f"{source}: no rows, or no columns")
    headings = tuple(tidy(str(name)) for name in names or range(len(columns)))
    if len(set(headings)) < len(headings):
        twice = quote(Counter(headings).most_common(1)[0][0])
        raise InputError(f"{source}: the column name {twice} appears twice")
    categorical = frozenset(compress(headings, map(_is_categorical, columns)))
    heading = Heading(headings, source, bool(names), categorical=categorical)
    coded = from_array(columns) or [
        (from_array(cells) or [_from_values(cells)])[0] for cells in columns
    ]
    return Table(heading, coded, range(len(columns[0])), objects=columns)


def as_labels(y: Any, rows: int) -> Table:
    """Labels given beside X, as a table of one column."""
    if not _is_row(y):
        cure = "target= names a column" if isinstance(y, str) else "give a list"
        raise InputError(f"y must hold a label for each row, in order; {cure}")
    if len(getattr(y, "shape", [0])) == 1 and not isinstance(y, Table):
        y = [[label] for label in (y.tolist() if hasattr(y, "tolist") else y)]
    labels = as_table(y, "y")
    if len(labels) != rows:
        raise InputError(f"X has {plural(rows, 'row')} but y has {len(labels):,}")
    if len(labels.names) != 1:
        raise InputError("y must have one column")
    return replace(labels, heading=replace(labels.heading, names=("y",)))


def _by_column(X: Any, source: str) -> tuple[list[Any] | None, Any]:
    """The names, if there are any, and each column's values."""
    if hasattr(X, "get_columns"):  # polars
        return X.columns, X.get_columns()
    if hasattr(X, "itertuples"):  # pandas
        if len(kinds := set(X.dtypes)) == 1 and is_number_type(*kinds):
            return list(X.columns), X.to_numpy().T
        return list(X.columns), [series for _, series in X.items()]
    if type(X).__name__ == "ndarray" and X.ndim == 2 and is_number_type(X.dtype):
        return None, X.T
    names, rows = None, list(X)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names, rows = _from_dicts(rows, source)
    return names, _transposed(rows, source)


def _is_categorical(cells: Any) -> bool:
    kind = type(getattr(cells, "dtype", None)).__name__
    return kind in ("CategoricalDtype", "Categorical", "Enum")


def _is_row(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(
        value, str | bytes | Mapping | set | frozenset
    )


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


def _from_values(cells: Iterable[Any]) -> Column:
    index = dictionary()
    codes = list(map(index.__getitem__, map(text_of, cells)))
    return compacted(tuple(map(tidy, index)), pack(codes, len(index)))
