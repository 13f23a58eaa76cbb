"""Python objects as a `Table`: rows, dicts, an ndarray or a DataFrame."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..messages import InputError, plural, quote
from .cells import are_tidy, text_of, tidy, tidy_name
from .reader import refuse_repeated
from .table import Column, Heading, Joined, Table, column_of, compacted


def as_table(X: Any, source: str = "X") -> Table:
    """Each value becomes the text that a file would hold, so the same rules apply."""
    if isinstance(X, Table):
        return X
    if not _is_row(X):
        kinds = f"rows, a Table, an ndarray or a DataFrame, not {type(X).__name__}"
        raise InputError(f"{source} must be {kinds} (read_table reads a file)")
    given, columns = _names_and_columns(X, source)
    if not len(columns) or not len(columns[0]):
        raise InputError(f"{source}: no rows, or no columns")
    names = tuple(map(str, given or range(len(columns))))
    names = names if are_tidy(names) else tuple(map(tidy_name, names))
    refuse_repeated(names, source, "rename one")
    categorical = {j for j, cells in enumerate(columns) if _is_categorical(cells)}
    heading = Heading(names, source, bool(given), categorical=categorical)
    coded = _small_numbers(columns) or [_as_column(cells) for cells in columns]
    return Table(heading, coded, range(len(columns[0])), objects=columns)


def as_labels(y: Any, rows: int) -> Table | None:
    """Any labels beside X, as a table of one column, named as the labels are or y."""
    if y is None:
        return None
    if not _is_row(y):
        cure = "target= names a column" if isinstance(y, str) else "give a list"
        raise InputError(f"y must hold a label for each row, in order; {cure}")
    name = getattr(y, "name", None)
    if len(getattr(y, "shape", [0])) == 1 and not isinstance(y, Table):
        y = [{name if name and isinstance(name, str) else "y": t} for t in _listed(y)]
    labels = as_table(y, "y")
    if len(labels) != rows:
        raise InputError(f"X has {plural(rows, 'row')} but y has {len(labels):,}")
    if len(labels.names) != 1:
        raise InputError("y must have one column")
    names = labels.names if labels.heading.named else ("y",)
    return replace(labels, heading=replace(labels.heading, names=names))


def _names_and_columns(X: Any, source: str) -> tuple[list[Any] | None, Any]:
    """The names, if there are any, and each column's values."""
    if hasattr(X, "get_columns"):  # polars
        return X.columns, X.get_columns()
    if hasattr(X, "itertuples"):  # pandas
        if len(kinds := set(X.dtypes)) == 1 and _is_number_type(*kinds):
            return list(X.columns), X.to_numpy().T
        return list(X.columns), [series for _, series in X.items()]
    if type(X).__name__ == "ndarray" and X.ndim == 2 and _is_number_type(X.dtype):
        return None, X.T
    names, rows = None, list(map(_by_name, X))
    if any(isinstance(row, Mapping) for row in rows):
        if not all(isinstance(row, Mapping) for row in rows):
            raise InputError(f"{source}: only some rows name their values")
        names = list(dict.fromkeys(key for row in rows for key in row))
        for i, row in enumerate(rows):
            if len(row) < len(names):
                key = quote(next(name for name in names if name not in row))
                raise InputError(f"{source}, row {i}: no key {key}; use None for a gap")
        rows = [[row[name] for name in names] for row in rows]
    for i, row in enumerate(map(_listed, rows)):
        if not _is_row(row):
            raise InputError(f"{source}, row {i}: {quote(row)} is not a row of values")
        rows[i] = list(row)
        if len(rows[i]) != len(rows[0]):
            found = f"{len(rows[i])} values found, {len(rows[0])} expected"
            raise InputError(f"{source}, row {i}: {found}")
    return names, list(zip(*rows))


def _by_name(row: Any) -> Any:
    """A named tuple, a NumPy record, a Series or a database's row, as a dict."""
    names = getattr(getattr(row, "dtype", None), "names", None)
    if names := getattr(row, "_fields", names):
        return dict(zip(names, row))
    return dict(row) if hasattr(row, "keys") else row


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
        small = _small_numbers(getattr(cells, "values", cells)[None])
        return small[0] if small else Joined("\r".join(map(text_of, cells.tolist())))
    texts = column_of(map(text_of, _listed(cells)))
    tidied = column_of(map(tidy, texts.values))
    return Column(tidied.values, texts.recoded(tidied.codes))


def _small_numbers(columns: Any) -> Sequence[Column[str] | Joined]:
    """An ndarray of whole numbers from -99 to 99 and NaN, as genotypes are, at a stroke.

    Only its distinct values become text. The result is empty for anything else.
    """
    if not _is_number_type(getattr(columns, "dtype", None)):
        return []
    gaps = columns != columns
    if gaps.any():
        columns = columns.copy("K")
        columns[gaps] = 0
    low, high = columns.min(), columns.max()
    if not -100 < low <= high < 100:
        return []
    if ((small := columns.astype("int8")) != columns).any():
        return []
    whole = range(int(low), int(high) + 1)
    texts = (*(text_of(columns.dtype.type(k).item()) for k in whole), "")
    codes = (small - whole[0]).view("uint8")
    codes[gaps] = len(whole)
    data, rows = codes.tobytes(), columns.shape[1]
    return [compacted(texts, data[k : k + rows]) for k in range(0, len(data), rows)]
