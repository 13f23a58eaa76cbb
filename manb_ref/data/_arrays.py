"""Arrays of plain numbers are coded by their bits. Only distinct ones become text."""

from array import array
from collections.abc import Sequence
from typing import Any

from ._cells import text_of
from ._column import Column, compacted, dictionary, pack

_BYTES = bytes(range(256))
_FEW = 32  # distinct values, for which all columns are coded at once


def is_number_type(dtype: Any) -> bool:
    """Whether this is one of NumPy's types that `memoryview` can read."""
    ours = type(dtype).__module__.startswith("numpy") and dtype.isnative
    return bool(ours and dtype.char in "?bBhHiIlLqQfd")


def from_array(cells: Any) -> list[Column] | None:
    """From one column, or an array with a row for each; None if that is not to be done."""
    if not is_number_type(getattr(cells, "dtype", None)):
        return None
    cells = getattr(cells, "values", cells)  # of a pandas Series
    data, size, rows = cells.tobytes(), cells.itemsize, cells.shape[-1]
    found = _by_one_byte(data, size)
    if cells.ndim > 1 and (not found or len(found[1]) > _FEW * size):
        return None
    codes, items = found or _by_all_bytes(data, size)
    values = tuple(map(text_of, memoryview(items).cast(cells.dtype.char)))
    return [compacted(values, codes[k : k + rows]) for k in range(0, len(codes), rows)]


def _by_one_byte(data: bytes, size: int) -> tuple[Sequence[int], bytes] | None:
    """Codes and distinct items, if the first or the last byte of an item decides it.

    That holds for small whole numbers, and for 0, 1, 2 and NaN as floats.
    """
    planes = [data[k::size] for k in range(size)]
    for plane in (planes[0], planes[-1]):
        present = _BYTES.translate(None, _BYTES.translate(None, plane))
        firsts = [size * plane.index(byte) for byte in present]
        items = b"".join(data[first : first + size] for first in firsts)
        expected = (bytes.maketrans(present, items[k::size]) for k in range(size))
        if all(
            p is plane or plane.translate(table) == p
            for table, p in zip(expected, planes)
        ):
            return plane.translate(
                bytes.maketrans(present, _BYTES[: len(present)])
            ), items
    return None


def _by_all_bytes(data: bytes, size: int) -> tuple[Sequence[int], bytes]:
    index, unsigned = dictionary(), {2: "H", 4: "I", 8: "Q"}[size]
    codes = list(map(index.__getitem__, array(unsigned, data)))
    return pack(codes, len(index)), array(unsigned, index).tobytes()
