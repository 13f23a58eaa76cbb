"""The class column: its labels in order, and the training rows that have one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._messages import InputError, note, plural, quote, some
from ._coding import MAX_CATEGORICAL, Coding, learn_coding
from ._column import pack
from ._table import Table

MAX_CLASSES = 1000


@dataclass(frozen=True)
class Classes:
    name: str  # of the column
    coding: Coding  # its levels are the classes as text
    labels: Sequence[Any]  # the classes as they were given
    counts: list[int]
    rows: Sequence[int]  # those of the table that have a class
    y: Sequence[int]  # the class of each of those


def learn_classes(
    table: Table, j: int, gaps: Coding, phenotype: bool, fewest: int
) -> Classes:
    """From column j. In PLINK's phenotype -9 is missing, and so is 0 beside 1 and 2."""
    column, comma, name = table.columns[j], table.heading.decimal_comma, table.names[j]
    coding = learn_coding(gaps, column.values, comma, "class")
    if phenotype:
        marks = {-9, 0} if {1, 2} <= set(coding.index) else {-9}
        gaps = replace(gaps, na=gaps.na | marks)
        coding = learn_coding(gaps, column.values, comma, "class")
    r_T = len(coding.levels)
    if not fewest <= r_T <= MAX_CLASSES:
        need = "two are needed" if r_T < 2 else f"the limit is {MAX_CLASSES:,} classes"
        raise InputError(
            f"{table.heading.source}: the class column {quote(name)} has "
            f"{plural(r_T, 'value')}; {need} (see --target)"
        )
    y = coding.codes(column, comma)
    sizes, firsts = Counter(y), [y.index(t) for t in range(r_T)]
    rows: Sequence[int] = range(len(y))
    if sizes[r_T]:
        where, such = table.where(y.index(r_T)), plural(sizes[r_T], "such row")
        note("no class", f"{where}: no class, so left out ({such})")
        rows = [row for row in rows if y[row] < r_T]
        y = pack(map(y.__getitem__, rows), r_T)
    lone = [t for t in range(r_T) if sizes[t] == 1]
    if _measured(coding, len(y), len(lone)):
        note(
            "measured class",
            f"the class column {quote(name)} has {r_T:,} values in {len(y):,} rows, so it looks "
            "like a measurement or an ID; name the class with --target",
        )
    elif lone:
        where = some(
            [f"{quote(coding.levels[t])} ({table.where(firsts[t])})" for t in lone]
        )
        note("lone class", f"a class with one row, perhaps of units or totals: {where}")
    labels: Sequence[Any] = coding.levels
    if table.objects is not None:
        given = list(table.objects[j])
        labels = [
            x.item() if hasattr(x, "item") else x
            for x in map(given.__getitem__, firsts)
        ]
    return Classes(name, coding, labels, [sizes[t] for t in range(r_T)], rows, y)


def _measured(coding: Coding, rows: int, lone: int) -> bool:
    """Whether most classes have one row; or they are many numbers, each of few rows."""
    r_T = len(coding.levels)
    fractions = any(not isinstance(key, str) and key % 1 for key in coding.index)
    many_numbers = coding.by_number and r_T > MAX_CATEGORICAL
    thin = fractions or lone > 2 or r_T**2 > 2 * rows
    return lone > max(3, r_T / 2) or (many_numbers and thin)
