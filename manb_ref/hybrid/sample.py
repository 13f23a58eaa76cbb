"""The training data as the steps see it, and the counting of three-way tables."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property, lru_cache
from itertools import repeat
from operator import eq

from .information import Cells

CLASS = -1  # in place of a feature's index
Values = Sequence[float | None]  # one feature in each row; None is a gap


class Sample:
    """Features count from 0. A numeric one has both raw numbers and codes, its bins.

    Feature i has `widths[i]` codes, and that number itself is its code for a gap.
    `r[i]` of the codes occur.
    """

    def __init__(
        self,
        labels: Sequence[int],
        r_T: int,
        codes: Callable[[int], Sequence[int]],
        widths: Sequence[int],
        numeric: Collection[int],
        numbers: Callable[[int], Values],
    ) -> None:
        self.labels, self.r_T, self.numeric = labels, r_T, numeric
        self.codes = cache(lambda i: labels if i == CLASS else codes(i))
        self.widths, self.numbers = [*widths, r_T], numbers  # so CLASS is an index
        self.strata = lru_cache(32)(self._strata)

    @cached_property
    def r(self) -> list[int]:
        gaps = self.widths[:-1]
        return [len(set(self.codes(i)) - {gap}) for i, gap in enumerate(gaps)]

    def values(self, i: int) -> Values:
        """The numbers of a numeric feature, else its codes."""
        if i in self.numeric:
            return self.numbers(i)
        return [None if k == self.widths[i] else k for k in self.codes(i)]

    def cells(self, x: int, y: int, given: frozenset[int]) -> Cells:
        """X by Y by Z, on the rows where all are observed."""
        found = Counter(zip(self.codes(x), self.codes(y), self.strata(given)))
        gap_x, gap_y = self.widths[x], self.widths[y]
        return {
            (a, b, z): N
            for (a, b, z), N in found.items()
            if a != gap_x and b != gap_y and z >= 0
        }

    def _strata(self, given: frozenset[int]) -> Sequence[int]:
        """A number for each row's values of Z, or -1 if one of them is a gap."""
        if not given:
            return [0] * len(self.labels)
        rows = list(zip(*map(self.codes, given)))
        gaps = [self.widths[i] for i in given]
        complete = (row for row in set(rows) if not any(map(eq, row, gaps)))
        numbers = {row: z for z, row in enumerate(complete)}
        return list(map(numbers.get, rows, repeat(-1)))
