"""`Queries`: test rows, matched to a training table and coded as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from .._messages import InputError, note, plural, quote, quoted, some
from ._coding import Coding
from ._column import Column, recode, translation
from ._dataset import Dataset
from ._roles import Roles
from ._table import Heading, Table


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    data: Dataset
    table: Table
    target: int | None  # positions in that table
    id: int | None
    columns: Sequence[Column]  # by predictor
    codes: Sequence[Sequence[int]]  # likewise; r_i where there is nothing to use

    def __len__(self) -> int:
        return len(self.table)

    def rows(self, predictors: Sequence[int]) -> Iterator[Sequence[int]]:
        """Each row's codes for these predictors."""
        columns, n = [self.codes[i] for i in predictors], len(self)
        if not all(isinstance(codes, bytes) for codes in columns):
            return zip(*columns)
        cells = b"".join(columns)  # type: ignore[arg-type]
        return (cells[row::n] for row in range(n))

    def numbers(self, i: int) -> list[float | None]:
        comma = self.table.heading.decimal_comma
        values = self.data.codings[i].numbers(self.columns[i], comma)
        for row, value in enumerate(values):
            if value and abs(value) > 1e70:
                where = self.table.where(row)
                raise InputError(f"{where}: {value} is over the limit of 1e70")
        return values

    def truth(self, labels: Table | None = None) -> Sequence[int] | None:
        """Each row's class: r_T if it has none, r_T + 1 if training lacks it."""
        table, j = (self.table, self.target) if labels is None else (labels, 0)
        if j is None:
            return None
        coding, column = self.data.classes.coding, table.columns[j]
        comma, r_T = table.heading.decimal_comma, len(coding.levels)
        if strange := [t for t in column.values if coding.code(t, comma) > r_T]:
            note(
                "unseen class",
                f"{table.heading.source}: classes unseen in training count as wrong, and "
                f"are left out of the log loss: {quoted(sorted(strange))}",
            )
        return coding.codes(column, comma)


def make_queries(data: Dataset, table: Table) -> Queries:
    roles, comma = data.roles, table.heading.decimal_comma
    found = _match(table.heading, roles)
    target, id = (None if j is None else found[j] for j in (roles.target, roles.id))
    if target is None:
        table = table.with_empty_rows()
    columns = [table.columns[found[j] or 0] for j in roles.predictors]

    @lru_cache(1024)
    def coder(coding: Coding, values: Sequence[str]) -> tuple[Sequence[int], list[int]]:
        """The code of each value, and which of them training never showed."""
        r, codes = len(coding.levels), [coding.code(text, comma) for text in values]
        r_i = r + data.missing_level
        strange = [k for k, code in enumerate(codes) if code > r]
        return translation([min(code, r_i) for code in codes]), strange

    codes, unseen = [], []
    for name, coding, column in zip(data.names, data.codings, columns):
        new_codes, strange = coder(coding, column.values)
        codes.append(recode(column.codes, new_codes))
        if strange:
            cells = plural(sum(map(set(strange).__contains__, column.codes)), "cell")
            example = quote(column.values[strange[0]])
            unseen.append(f"{quote(name)} ({cells}, such as {example})")
    if unseen:
        source = table.heading.source
        note(
            "unseen",
            f"{source}: values unseen in training are not used: {some(unseen)}",
        )
    return Queries(data, table, target, id, columns, codes)


def _match(test: Heading, roles: Roles) -> Sequence[int | None]:
    """Where each of the training table's columns is in the test table."""
    known = roles.heading
    width, n = len(test.names), len(known.names)
    files = test.delimiter and known.delimiter
    if not (test.named or known.named if files else test.named and known.named):
        if width == n:
            return range(n)
        if width == n - 1 and (t := roles.target) is not None:
            return [*range(t), None, *range(t, width)]
        columns = plural(width, "column")
        raise InputError(f"{test.source}: {columns}, but training has {n:,}")
    if test.names == known.names:
        return range(n)
    found = [test.exact.get(name) for name in known.names]
    taken = set(found)
    for j, name in enumerate(known.names):
        if found[j] is None and test.find(name) not in taken:
            found[j] = test.find(name)
            taken.add(found[j])
    spare = [name for j, name in enumerate(test.names) if j not in taken]
    needed = [*roles.predictors, *([] if roles.id is None else [roles.id])]
    if absent := [known.names[j] for j in needed if found[j] is None]:
        message = f"{test.source}: no column {quoted(absent)}"
        if not test.named or not known.named:
            message += "; only one of the two files has a header"
        elif spare:
            message += f"; it has the unexpected {quoted(spare)}"
        elif roles.id is None or found[roles.id] is not None:
            message += "; leave it out of training with --ignore"
        snps = {name.rpartition("_")[0] for name in spare}
        if roles.plink and any(name.rpartition("_")[0] in snps for name in absent):
            message += "; count the same alleles in both with PLINK's --recode-allele"
        raise InputError(message)
    if spare:
        note("spare", f"{test.source}: not in training, so not used: {quoted(spare)}")
    return found
