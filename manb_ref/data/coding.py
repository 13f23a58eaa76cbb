"""From keys to codes: a column's levels or bins, and its counts by class."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress, pairwise
from typing import Any

from .cells import number
from .columns import Key, Reading, is_measured
from .mdl import mdl_cuts
from .table import Column


@dataclass(frozen=True, eq=False)
class Coding:
    """Codes are 0 to r - 1 for the levels, r for a gap and r + 1 for an unseen value."""

    reading: Reading
    levels: Sequence[str]  # the values, or the bins
    index: Mapping[Key, int]
    cuts: Sequence[float] | None = None  # None for categories

    def codes(self, keys: Sequence[Any]) -> list[int]:
        r, cuts = len(self.levels), self.cuts
        if cuts is None or not r:
            return [r if key is None else self.index.get(key, r + 1) for key in keys]
        return [r if key is None else bisect_left(cuts, key) for key in keys]


def packed(keys: list[Any]) -> Sequence[Key]:
    """Many floats take a quarter of the memory in an array."""
    if len(keys) > 256 and set(map(type, keys)) == {float}:
        return array("d", keys)
    return tuple(keys)


def learn_coding(reading: Reading, column: Column[Any], y: Sequence[int]) -> Coding:
    """From training rows, which may be too few to show that numbers are measured."""
    keys = (key for key in column.values if key is not None)
    if not reading.measured or not (
        reading.declared.kind == "numeric" or is_measured(keys)
    ):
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
    shown = dict(reading.shown)
    if reading.declared.levels is None or reading.declared.role in (
        "class",
        "phenotype",
    ):
        shown = {key: shown.get(key) or f"{key:.0f}" for key in keys if key is not None}
        plain = all(number(text, True) is not None for text in shown.values())
        by_number = plain and not any(isinstance(key, str) for key in shown)
        order: Any = None if by_number else shown.__getitem__
        shown = {key: shown[key] for key in sorted(shown, key=order)}
    return Coding(
        reading, tuple(shown.values()), {key: k for k, key in enumerate(shown)}
    )


class ClassCounter:
    """Counts columns against one column of classes. `manb.count` does the same plainly.

    A column becomes one long number, with a field of bits for each row, of which bit k
    is set for level k. One AND with a mask, and one count of bits, then serve all rows.
    """

    def __init__(self, y: Sequence[int], class_counts: Sequence[int]) -> None:
        self.y, self.class_counts, self.masks = y, class_counts, cache(self._masks)

    def counts(
        self, column: Column[Key], codes: Sequence[int], r: int
    ) -> list[list[int]]:
        """By class and level, where value k has the code `codes[k]`. Code r is a gap."""
        r_T = len(self.class_counts)
        complete = r not in codes  # so the last level's count is what is left
        width = r - 1 if complete else r
        if not 0 < width <= 8 or r_T > 8 or len(codes) > 256:
            found = Counter(zip(self.y, map(codes.__getitem__, column.codes)))
            return [[found[t, k] for k in range(r)] for t in range(r_T)]
        bits, table = _fields(column.codes, codes, width), []
        for masks, N in zip(self.masks(width), self.class_counts):
            row = [(bits & mask).bit_count() for mask in masks]
            table.append([*row, N - sum(row)] if complete else row)
        return table

    def _masks(self, width: int) -> list[list[int]]:
        """For each class and level, that level's bit in the rows of that class."""
        classes = range(len(self.class_counts))
        only = [tuple(0 if j == t else width for j in classes) for t in classes]
        lowest = [_fields(self.y, codes, width) for codes in only]
        return [[bits << k for k in range(width)] for bits in lowest]


def _fields(rows: Sequence[int], codes: Sequence[int], width: int) -> int:
    """Up to five bits are one digit for `int`, which packs them tightly; else a byte."""
    fields = bytes(rows).translate(_one_hot(codes, width))
    return int(fields, 2**width) if width <= 5 else int.from_bytes(fields)


@lru_cache(256)
def _one_hot(codes: Sequence[int], width: int) -> bytes:
    bits = bytes(1 << k if k < width else 0 for k in codes).ljust(256, b"\0")
    return bits.translate(b"0123456789abcdefg".ljust(256)) if width <= 5 else bits
