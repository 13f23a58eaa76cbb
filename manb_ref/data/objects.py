"""Python objects as a `Table`: rows, dicts, an ndarray or a DataFrame."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..messages import InputError, plural, quote
from .cells import text_of, tidy, tidy_name
from .table import Column, Heading, Joined, Table, column_of, compacted


def as_table(X: Any, source: str = "X") -> Table:
    """Each value becomes the text that a file would hold, so the same rules apply."""
    if isinstance(X, Table):
        return X
    if not _is_row(X):
        raise InputError(
            f"{source} must be rows, a Table, an ndarray or a DataFrame, not "
            f"{type(X).__name__} (read_table reads a file)"
        )
    given, columns = _by_column(X, source)
    if not len(columns) or not len(columns[0]):
        raise InputError(f"{source}: no rows, or no columns")
    names = tuple(tidy_name(str(name)) for name in given or range(len(columns)))
    if len(set(names)) < len(names):
        twice = quote(Counter(names).most_common(1)[0][0])
        raise InputError(f"{source}: the column name {twice} appears twice")
    series = columns if isinstance(columns, list) else []
    categorical = {j for j, cells in enumerate(series) if _is_categorical(cells)}
    heading = Heading(names, source, bool(given), categorical=categorical)
    coded = _small_numbers(columns) or [_as_column(cells) for cells in columns]
    return Table(heading, coded, range(len(columns[0])), objects=columns)


def as_labels(y: Any, rows: int) -> Table:
    """Labels given beside X, as a table of one column, named as the labels are or y."""
    if not _is_row(y):
        cure = "target= names a column" if isinstance(y, str) else "give a list"
        raise InputError(f"y must hold a label for each row, in order; {cure}")
    name, categorical = getattr(y, "name", None), [0] if _is_categorical(y) else []
    if len(getattr(y, "shape", [0])) == 1 and not isinstance(y, Table):
        y = [[label] for label in _listed(y)]
    labels = as_table(y, "y")
    if len(labels) != rows:
        raise InputError(f"X has {plural(rows, 'row')} but y has {len(labels):,}")
    if len(labels.names) != 1:
        raise InputError("y must have one column")
    if labels.heading.named:
        return labels
    names = (name if name and isinstance(name, str) else "y",)
    heading = Heading(names, "y", bool(name), categorical=categorical)
    return replace(labels, heading=heading)


def _by_column(X: Any, source: str) -> tuple[list[Any] | None, Any]:
    """The names, if there are any, and each column's values."""
    if hasattr(X, "get_columns"):  # polars
        return X.columns, X.get_columns()
    if hasattr(X, "itertuples"):  # pandas
        if len(kinds := set(X.dtypes)) == 1 and _is_number_type(*kinds):
            return list(X.columns), X.to_numpy().T
        return list(X.columns), [series for _, series in X.items()]
    if type(X).__name__ == "ndarray" and X.ndim == 2 and _is_number_type(X.dtype):
        return None, X.T
    names, rows = None, list(X)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(key for row in rows for key in row))
        for i, row in enumerate(rows):
            if len(row) < len(names):
                key = quote(next(name for name in names if name not in row))
                raise InputError(
                    f"{source}, row {i}: no key {key}; give None for a gap"
                )
        rows = [[row[name] for name in names] for row in rows]
    for i, row in enumerate(rows):
        row = row.tolist() if hasattr(row, "tolist") else row
        if not _is_row(row):
            raise InputError(f"{source}, row {i}: {quote(row)} is not a row of values")
        rows[i] = list(row)
        if len(rows[i]) != len(rows[0]):
            found = f"{len(rows[i])} values found, {len(rows[0])} expected"
            raise InputError(f"{source}, row {i}: {found}")
    return names, list(zip(*rows))


def _is_row(value: Any) -> bool:
    unordered_or_text = (str, bytes, Mapping, set, frozenset)
    return isinstance(value, Iterable) and not isinstance(value, unordered_or_text)


def _listed(cells: Any) -> Iterable[Any]:
    return cells.tolist() if hasattr(cells, "tolist") else cells  # type: ignore[no-any-return]


def _is_categorical(cells: Any) -> bool:
    kind = type(getattr(cells, "dtype", None)).__name__
    return kind in ("CategoricalDtype", "Categorical", "Enum")


def _is_number_type(dtype: Any) -> bool:
    return type(dtype).__module__.startswith("numpy") and dtype.kind in "iuf"


def _as_column(cells: Any) -> Column[str] | Joined:
    if _is_number_type(getattr(cells, "dtype", None)):
        if small := _small_numbers(getattr(cells, "values", cells)[None]):
            return small[0]
        if len(set(cells[:1000].tolist())) > 256:
            return Joined("\r".join(map(text_of, cells.tolist())))
    texts = column_of(map(text_of, _listed(cells)))
    tidied = column_of(map(tidy, texts.values))
    return Column(tidied.values, texts.recoded(tidied.codes))


def _small_numbers(columns: Any) -> Sequence[Column[str] | Joined]:
    """An ndarray of whole numbers from -99 to 99 and NaN, as genotypes are, at a stroke.

    Only its distinct values become text. The result is empty for anything else.
    """
    if not _is_number_type(getattr(columns, "dtype", None)):
        return []
    if not ((abs(columns[:, :1]) < 100) | (columns[:, :1] != columns[:, :1])).all():
        return []
    gaps = None
    if columns.dtype.kind == "f":
        gaps, columns = columns != columns, columns.copy("K")
        columns[gaps] = 0
    low, high = columns.min(), columns.max()
    if not -100 < low <= high < 100:
        return []
    small = columns.astype("int8")
    if gaps is not None and (small != columns).any():
        return []
    small -= int(low)
    values = [
        text_of(columns.dtype.type(k).item()) for k in range(int(low), int(high) + 1)
    ]
    codes = small.view("uint8")
    if gaps is not None:
        codes[gaps] = len(values)
    data, rows, texts = codes.tobytes(), columns.shape[1], (*values, "")
    return [compacted(texts, data[k : k + rows]) for k in range(0, len(data), rows)]
