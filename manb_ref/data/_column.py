"""The one store: a column is its distinct texts, and a code for each row."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, count
from typing import Any, NamedTuple

_BYTES = bytes(range(256))


class Column(NamedTuple):
    """Row i holds the text `values[codes[i]]`. Every value is in some row."""

    values: Sequence[str]
    codes: Sequence[int]  # bytes, or an array if there are more than 256 values

    def texts(self) -> list[str]:
        return list(map(tuple(self.values).__getitem__, self.codes))

    def take(self, runs: Iterable[slice]) -> "Column":
        """These runs of rows, one after the other."""
        data = b"".join(map(self.codes.__getitem__, runs))  # type: ignore[arg-type]
        small = isinstance(self.codes, bytes)
        return compacted(self.values, data if small else array("I", data))

    def below(self, texts: Sequence[str]) -> "Column":
        """With these rows put on top."""
        values = (*self.values, *texts)
        top = pack(range(len(self.values), len(values)), len(values))
        return compacted(values, top + pack(self.codes, len(values)))  # type: ignore[operator]


class _Joined(Sequence[str]):
    """Many short texts, as measurements are, in one string: a sixth of the memory."""

    def __init__(self, texts: Collection[str]) -> None:
        self.text = "".join(texts)
        self.ends = array("I" if len(self.text) < 2**32 else "Q", [0])
        self.ends.extend(accumulate(map(len, texts)))

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, k: Any) -> Any:
        return self.text[self.ends[k] : self.ends[k + 1]]

    def __iter__(self) -> Iterator[str]:
        return map(self.text.__getitem__, map(slice, self.ends, self.ends[1:]))


def dictionary() -> defaultdict[Any, int]:
    """Gives each new key the next code."""
    return defaultdict(count().__next__)


def pack(codes: Iterable[int], kinds: int) -> Sequence[int]:
    """Codes below `kinds`, in a byte each where that is enough."""
    if kinds > 256:
        return array("I", iter(codes))
    return codes if isinstance(codes, bytes) else bytes(iter(codes))


def translation(new_codes: Sequence[int]) -> Sequence[int]:
    """The new code of each old one, as `recode` takes it."""
    packed = pack(new_codes, max(new_codes, default=0) + 1)
    return packed.ljust(256, b"\0") if isinstance(packed, bytes) else packed


def recode(codes: Sequence[int], table: Sequence[int]) -> Sequence[int]:
    if isinstance(codes, bytes) and isinstance(table, bytes):
        return codes.translate(table)
    return pack(map(table.__getitem__, codes), max(table) + 1)


def compacted(values: Sequence[str], codes: Sequence[int]) -> Column:
    """A column, from values that may repeat or be in no row."""
    if isinstance(codes, bytes):
        # Most values show in the first rows, so only the others need looking for.
        absent = _BYTES[: len(values)].translate(None, codes[:64])
        absent = absent and absent.translate(None, codes)
        distinct, table = _recent_distinct(values, absent)
    else:
        distinct, table = _distinct(values, {*range(len(values))} - {*codes})
    return Column(distinct, recode(codes, table) if table else codes)


def _distinct(
    values: Sequence[str], absent: Collection[int]
) -> tuple[Sequence[str], Sequence[int] | None]:
    """The values that are present, and their new codes unless those are the old."""
    index, new_codes = dictionary(), [0] * len(values)
    for k, value in enumerate(values):
        if k not in absent:
            new_codes[k] = index[value]
    same = len(index) == len(values)
    return _Joined(index) if len(index) > 32 else tuple(
        index
    ), None if same else translation(new_codes)


# Genotype columns show the same few sets of values over and over, and so share them.
_recent_distinct = lru_cache(256)(_distinct)
