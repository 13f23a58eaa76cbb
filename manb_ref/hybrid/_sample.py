"""The training data as the steps see it, and the plainest way to count it."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ..manb._counting import Counts, Rows, count
from ._information import Cells

CLASS = -1  # in place of a feature's index
Values = Sequence[float | None]  # one feature in each row; None is a gap


@dataclass(frozen=True)
class Sample:
    """Features count from 0. A numeric one has both raw numbers and codes, its bins."""

    labels: Sequence[int]
    r_T: int
    r: Sequence[int]  # how many of each feature's codes occur
    numeric: Collection[int]
    values: Callable[[int], Values]  # the numbers of a numeric feature, else its codes
    counts: Callable[[int], Counts]  # by class and code
    cells: Callable[[int, int, frozenset[int]], Cells]  # X by Y by Z, where complete


def plain_sample(
    rows: Rows,
    labels: Sequence[int],
    r: Sequence[int],
    r_T: int,
    numbers: Mapping[int, Values],
) -> Sample:
    _, N_ijk = count(rows, labels, r, r_T)
    cases = [[*row, label] for row, label in zip(rows, labels)]  # so CLASS is an index

    @cache
    def cells(x: int, y: int, given: frozenset[int]) -> Cells:
        strata: dict[tuple[int | None, ...], int] = {}  # numbers the values of Z
        found: Counter[tuple[int, int, int]] = Counter()
        for case in cases:
            a, b, z = case[x], case[y], tuple(case[i] for i in given)
            if a is not None and b is not None and None not in z:
                found[a, b, strata.setdefault(z, len(strata))] += 1
        return found

    def values(i: int) -> Values:
        return numbers[i] if i in numbers else [row[i] for row in rows]

    seen = [sum(map(any, zip(*counts))) for counts in N_ijk]
    return Sample(labels, r_T, seen, numbers, values, N_ijk.__getitem__, cells)
