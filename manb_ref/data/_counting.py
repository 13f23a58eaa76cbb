"""Counting coded columns quickly. `manb/_counting.py` does the same plainly."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from operator import add

from ._column import Column


class ClassCounter:
    """Counts columns against one column of labels.

    A column becomes one long number, with a field of bits for each row, of which bit k
    is set for level k. One AND with a mask, and one count of bits, then serve all rows.
    """

    def __init__(self, labels: Sequence[int], sizes: Sequence[int]) -> None:
        self.labels, self.sizes, self.masks = labels, sizes, cache(self._masks)

    def counts(self, column: Column, codes: Sequence[int], r: int) -> list[list[int]]:
        """By class and level, where value k has the code `codes[k]`. Code r is a gap."""
        r_T = len(self.sizes)
        complete = r not in codes  # so the last level's count is what is left
        if not 0 < (width := r - complete) <= 8 or r_T > 8 or len(codes) > 256:
            found = Counter(zip(self.labels, map(codes.__getitem__, column.codes)))
            return [[found[t, k] for k in range(r)] for t in range(r_T)]
        bits, table = _fields(column.codes, codes, width), []
        for masks, N in zip(self.masks(width), self.sizes):
            row = []
            for mask in masks:
                row.append((bits & mask).bit_count())
            table.append([*row, N - sum(row)] if complete else row)
        return table

    def _masks(self, width: int) -> list[list[int]]:
        """For each class and level, that level's bit in the rows of that class."""
        every = range(len(self.sizes))
        in_class = [tuple(0 if j == t else width for j in every) for t in every]
        firsts = [_fields(self.labels, codes, width) for codes in in_class]
        return [[bits << k for k in range(width)] for bits in firsts]


def _fields(rows: Sequence[int], codes: Sequence[int], width: int) -> int:
    """Up to five bits are one digit for `int`, which packs them tightly; else a byte."""
    fields = bytearray(rows).translate(_one_hot(codes, width))
    return int(fields, 2**width) if width <= 5 else int.from_bytes(fields)


@lru_cache(256)
def _one_hot(codes: Sequence[int], width: int) -> bytes:
    bits = bytes(1 << k if k < width else 0 for k in codes).ljust(256, b"\0")
    return bits.translate(b"0123456789abcdefg".ljust(256)) if width <= 5 else bits


class CrossCounter:
    """Three-way tables of variables, on the rows where all are observed.

    A row's values become the digits of one number, and numbers are quick to count.
    """

    def __init__(
        self, codes: Callable[[int], Sequence[int]], r: Sequence[int], rows: int
    ) -> None:
        """Variable i has a gap where its code is r[i]."""
        self.codes, self.r, self.base = cache(codes), r, max(r) + 1
        self.recent: dict[frozenset[int], Sequence[int]] = {frozenset(): bytes(rows)}
        self.pairs = lru_cache(16)(partial(_pairs, self.codes, self.base))

    def cells(
        self, x: int, y: int, given: frozenset[int]
    ) -> dict[tuple[int, int, int], int]:
        found = Counter(map(add, self._strata(given), self.pairs(x, y)))
        base, gap_x, gap_y = self.base, self.r[x], self.r[y]
        return {
            (a, b, key // base**2): N
            for key, N in found.items()
            if key >= 0
            and (a := key % base) != gap_x
            and (b := key // base % base) != gap_y
        }

    def _strata(self, given: frozenset[int]) -> Sequence[int]:
        """The higher digits, which number the strata; negative for a row with a gap among them.

        A search adds one variable at a time, so the set without it is usually recent.
        """
        if given not in self.recent:
            i = next((i for i in given if given - {i} in self.recent), min(given))
            keys = list(map(add, self._strata(given - {i}), self.codes(i)))
            unit, gap = self.base**2, self.r[i]
            numbers = {
                key: -unit if key < 0 or key % unit == gap else z * unit
                for z, key in enumerate(set(keys))
            }
            if len(self.recent) > 32:
                del self.recent[next(filter(None, self.recent))]
            self.recent[given] = list(map(numbers.__getitem__, keys))
        return self.recent[given]


def _pairs(
    codes: Callable[[int], Sequence[int]], base: int, x: int, y: int
) -> Sequence[int]:
    """The two lowest digits."""
    pairs = [a + b * base for a, b in zip(codes(x), codes(y))]
    return array("H" if base <= 256 else "Q", pairs)
