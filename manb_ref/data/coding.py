"""From keys to codes: a column's levels or bins, and its counts by class."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, pairwise
from typing import Any

from .cells import number
from .columns import Key, Reading, is_measured
from .mdl import mdl_cuts
from .table import Column, pack

Counts = list[list[int]]  # by class and level


@dataclass(frozen=True, eq=False)
class Coding:
    """Codes are 0 to r - 1 for the levels, r for a gap and r + 1 for an unseen value."""

    reading: Reading
    levels: Sequence[str]  # the values, or the bins
    index: Mapping[Key, int]
    cuts: Sequence[float] | None = None  # None for categories

    def codes(self, keys: Sequence[Any], most: int = 2**31) -> Sequence[int]:
        """Of these keys; `most` stands for any higher code."""
        r, cuts = len(self.levels), self.cuts
        if cuts is not None and r:
            codes = [r if key is None else bisect_left(cuts, key) for key in keys]
        else:
            unseen = min(r + 1, most)
            codes = [r if key is None else self.index.get(key, unseen) for key in keys]
        return pack(codes, r + 1)


def learn_coding(reading: Reading, column: Column[Any], y: Sequence[int]) -> Coding:
    """From training rows, which may be too few to show that numbers are measured."""
    keys, asked = (x for x in column.values if x is not None), reading.declared.kind
    if not reading.measured or not (asked == "numeric" or is_measured(keys)):
        return categories(reading, column.values)
    values = column.cells()
    if None in column.values:
        observed = [value is not None for value in values]
        values, y = list(compress(values, observed)), list(compress(y, observed))
    cuts = tuple(mdl_cuts(values, y))
    bounds = ["-inf", *map(repr, cuts), "inf"] if values else []
    bins = tuple(f"({low}, {high}]" for low, high in pairwise(bounds))
    return Coding(reading, bins, {}, cuts)


def categories(reading: Reading, keys: Sequence[Any]) -> Coding:
    """The declared levels in their order; else those present, by number or by text."""
    order, shown = list[Any](reading.shown), dict(reading.shown)
    if not reading.declared.levels or reading.declared.role in ("class", "phenotype"):
        shown = {key: shown.get(key) or f"{key:.0f}" for key in keys if key is not None}
        words = any(isinstance(x, str) or number(shown[x], True) is None for x in shown)
        order = sorted(shown, key=shown.__getitem__ if words else None)
    index = {key: k for k, key in enumerate(order)}
    return Coding(reading, tuple(map(shown.__getitem__, order)), index)


class ClassCounter:
    """Counts columns against one column of classes. `manb.count` does the same plainly.

    A column becomes one long number, with a field of bits for each row, of which bit k
    is set for level k. One AND with a mask, and one count of bits, then serve all rows.
    """

    def __init__(self, y: Sequence[int]) -> None:
        self.y, self.masks = y, cache(self._masks)
        self.sizes = [size for _, size in sorted(Counter(y).items())]

    def counter(self, codes: Sequence[int], r: int) -> Callable[[Any], Counts]:
        """For the columns whose value k has the code `codes[k]`. Code r is a gap."""
        complete = r not in codes  # so the last level's count is what is left
        width, r_T = r - 1 if complete else r, len(self.sizes)

        def plainly(rows: Sequence[int]) -> Counts:
            found = Counter(zip(self.y, map(codes.__getitem__, rows)))
            return [[found[t, k] for k in range(r)] for t in range(r_T)]

        if not 0 < width <= 8 or r_T > 8 or len(codes) > 256:
            return plainly
        fields, classes = _fields(codes, width), [*zip(self.masks(width), self.sizes)]

        def in_bits(rows: bytes) -> Counts:
            bits, table = fields(rows), []
            for masks, N in classes:
                row = []
                for mask in masks:
                    row.append((bits & mask).bit_count())
                table.append([*row, N - sum(row)] if complete else row)
            return table

        return in_bits

    def _masks(self, width: int) -> list[list[int]]:
        """For each class and level, that level's bit in the rows of that class."""
        classes = range(len(self.sizes))
        only = [[0 if j == t else width for j in classes] for t in classes]
        lowest = [_fields(codes, width)(bytes(self.y)) for codes in only]
        return [[bits << k for k in range(width)] for bits in lowest]


def _fields(codes: Sequence[int], width: int) -> Callable[[bytes], int]:
    """Up to five bits are one digit for `int`, which packs them tightly; else a byte."""
    bits = bytes(1 << k if k < width else 0 for k in codes).ljust(256, b"\0")
    if width > 5:
        return lambda rows: int.from_bytes(rows.translate(bits))
    digits, base = bits.translate(b"0123456789abcdefg".ljust(256)), 2**width
    return lambda rows: int(rows.translate(digits), base)
