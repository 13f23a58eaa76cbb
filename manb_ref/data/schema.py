"""`Schema`: what training learnt of a table. A model keeps it, so it holds no cell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from ..messages import InputError, quote
from ..options import Name
from . import plink
from .cells import tidy_name
from .coding import Coding, Counts
from .columns import cell_of
from .table import Heading, Table


class Ids(NamedTuple):
    """A column that names the rows."""

    name: str
    values: Sequence[str]


def ids_in(table: Table, j: int | None) -> Ids | None:
    """Column j, which --id named; without that, the IID of a .raw."""
    j = plink.IID if j is None and plink.is_raw(table.names) else j
    return None if j is None else Ids(table.names[j], table[j])


@dataclass(frozen=True, eq=False, repr=False)
class Schema:
    heading: Heading
    target: str  # the name of the class column
    target_position: int | None  # None if the labels came apart
    id_position: int | None
    positions: Sequence[int]  # predictor i is this column of the table
    missing_level: bool
    allow_absent: bool
    class_coding: Coding
    labels: Sequence[Any]  # the classes as they were given
    class_counts: list[int] = field(default_factory=list)
    codings: Sequence[Coding] = ()
    counts: Sequence[Counts] = ()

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

    def N_ijk(self, i: int) -> Counts:
        """Predictor i's counts, with footnote 1's MISSING last if that is wanted."""
        if not self.missing_level:
            return self.counts[i]
        pairs = zip(self.counts[i], self.class_counts)
        return [[*row, N_j - sum(row)] for row, N_j in pairs]

    def level(self, i: int, k: int) -> str:
        levels = self.codings[i].levels
        return levels[k] if k < len(levels) else "MISSING"

    def predictor(self, name: Name, option: str) -> int:
        """The index i of the predictor that an option names."""
        name = self.heading.names[self.heading.position(name)]
        if name not in self._index:
            cure = "; see --categorical SEX" if name == "SEX" else ""
            raise InputError(f"{option}: {quote(name)} is not a predictor{cure}")
        return self._index[name]

    def matches(self, names: Iterable[str]) -> list[list[int]]:
        """Each name's predictors, in any case. In a .raw, rs1 and rs1_A name rs1_A(/G)."""
        index, loose = self._index, cache(self._by_spelling)  # seldom needed
        names = map(tidy_name, names)
        return [[index[x]] if x in index else loose()[x.casefold()] for x in names]

    def class_code(self, text: str) -> int | None:
        """The class that a user's spelling names."""
        return self.class_coding.index.get(self.class_coding.reading.key(cell_of(text)))

    def _by_spelling(self) -> defaultdict[str, list[int]]:
        raw, found = plink.is_raw(self.heading.names), defaultdict(list)
        for i, name in enumerate(map(str.casefold, self.names)):
            short = (name.partition("(/")[0], plink.snp(name).id) if raw else ()
            for spelling in {name, *short}:
                found[spelling].append(i)
        return found

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}
