"""`Schema`: what training learnt of a table. A model keeps it, so it holds no cell."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..messages import InputError, quote
from ..options import Name
from . import plink
from .cells import tidy, tidy_name
from .coding import Coding
from .table import Heading


class Ids(NamedTuple):
    """A column that names the rows."""

    name: str
    values: Sequence[str]


@dataclass(frozen=True, eq=False, repr=False)
class Schema:
    heading: Heading
    target: str  # the name of the class column
    target_position: int | None  # None if the labels came apart
    target_guessed: bool  # whether it is the class only for being last
    id_position: int | None
    positions: Sequence[int]  # predictor i is this column of the table
    missing_level: bool
    allow_absent: bool
    class_coding: Coding
    labels: Sequence[Any]  # the classes as they were given
    class_counts: list[int]
    codings: Sequence[Coding] = ()
    counts: Sequence[list[list[int]]] = ()  # by predictor, class and level

    @property
    def source(self) -> str:
        return self.heading.source

    @property
    def classes(self) -> Sequence[str]:
        return self.class_coding.levels

    @cached_property
    def names(self) -> Sequence[str]:
        """Of the predictors."""
        return tuple(map(self.heading.names.__getitem__, self.positions))

    def N_ijk(self, i: int) -> list[list[int]]:
        """Predictor i's counts, with footnote 1's MISSING last if that is wanted."""
        if not self.missing_level:
            return self.counts[i]
        return [
            [*row, N - sum(row)] for row, N in zip(self.counts[i], self.class_counts)
        ]

    def level(self, i: int, k: int) -> str:
        levels = self.codings[i].levels
        return levels[k] if k < len(levels) else "MISSING"

    def predictor(self, name: Name, option: str) -> int:
        """The index i of the predictor that an option names."""
        j = self.heading.position(name)
        if (i := self._index(j)) is not None:
            return i
        sex = plink.is_raw(self.heading.names) and j == plink.SEX
        cure = "; see --categorical SEX" if sex else ""
        raise InputError(
            f"{option}: {quote(self.heading.names[j])} is not a predictor{cure}"
        )

    def matches(self, names: Iterable[str]) -> list[list[int]]:
        """Each name's predictors, if any. In a .raw, rs1 and rs1_A both name rs1_A(/G)."""
        by_snp = defaultdict(list)
        for i, name in enumerate(
            self.names if plink.is_raw(self.heading.names) else ()
        ):
            by_snp[plink.snp(name).id].append(i)
            if "(/" in name:
                by_snp[name.partition("(/")[0].casefold()].append(i)
        found = []
        for name in map(tidy_name, names):
            exact = self._index(self.heading.find(name))
            found.append(by_snp.get(name.casefold(), []) if exact is None else [exact])
        return found

    def class_code(self, text: str) -> int | None:
        """The class that a user's spelling names."""
        reading = self.class_coding.reading
        return self.class_coding.index.get(reading.key(tidy(text), reading.thousands))

    def _index(self, j: int | None) -> int | None:
        i = bisect_left(self.positions, j or 0)
        return i if j in self.positions[i : i + 1] else None
