"""`Queries`: test rows, matched to a training table and coded as it was."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..messages import InputError, plural, quote, quoted
from . import plink
from .coding import Coding
from .columns import FEW, cells_of
from .doubts import Seen, remarks, settle
from .layout import CLASS_NAME
from .schema import Ids, Schema
from .table import Column, Heading, Table
from .text import in_another_encoding

MAX_MAGNITUDE = 1e70  # logistic regression squares a value, and sums the squares


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    codes: Sequence[Sequence[int]]  # by predictor; r_i where there is nothing to use
    keys: Sequence[Sequence[Any]]  # likewise, of the distinct values of `columns`
    columns: Sequence[Column[Any]]  # likewise, as the table has them
    truth: Sequence[int] | None  # r_T for no class, r_T + 1 for one that training lacks
    where: Callable[[int], str]
    ids: Ids | None = None
    remarks: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.codes[0])

    def rows(self, predictors: Sequence[int]) -> Iterator[Sequence[int]]:
        """Each row's codes for these predictors."""
        columns = [self.codes[i] for i in predictors]
        return by_row(columns) if columns else iter([()] * len(self))

    def numbers(self, i: int) -> list[float | None]:
        """A numeric predictor's values."""
        values = Column(self.keys[i], self.columns[i].codes).cells()
        for row, value in enumerate(values):
            if value and abs(value) > MAX_MAGNITUDE:
                cause = f"{value} is over the limit of 1e70"
                raise InputError(f"{self.where(row)}: {cause}")
        return values

    def text(self, i: int, row: int) -> str | None:
        """A cell as the table has it; None for a gap."""
        k = self.columns[i].codes[row]
        return None if self.keys[i][k] is None else str(self.columns[i].values[k])

    def take(self, rows: Sequence[int]) -> "Queries":
        """These rows alone, without their classes and ids."""
        codes = [[column[row] for row in rows] for column in self.codes]
        columns = [Column(x, [each[k] for k in rows]) for x, each in self.columns]
        return Queries(codes, self.keys, columns, None, lambda k: self.where(rows[k]))


def by_row(columns: Sequence[Any]) -> Iterator[Sequence[int]]:
    if not all(isinstance(codes, bytes) for codes in columns):
        return zip(*columns)
    cells, n = b"".join(columns), len(columns[0])
    return (cells[row::n] for row in range(n))


def make_queries(schema: Schema, table: Table) -> Queries:
    found, swapped, said = _match(table.heading, schema)
    known: dict[Any, tuple[Sequence[Any], Sequence[int], dict[str, str]]] = {}
    doubtful, gaps = {}, Column(("",), bytes(len(table)))

    def read(j: int, coding: Coding, column: Column[str], most: int) -> Any:
        """The keys of the column's texts, and its codes. Genotype columns share the work."""
        entry = (coding, column.values) if len(column.values) <= FEW else j
        if entry not in known:
            cells = cells_of(column.values, table, coding.reading.mark)
            keys = coding.reading.keys(cells)
            seen = Seen(table, column.values, cells, keys, coding.reading, coding)
            doubts = settle(seen, schema.heading.names[j], column)
            known[entry] = keys, coding.codes(keys, most), doubts
        keys, codes, doubts = known[entry]
        if doubts:
            doubtful[schema.heading.names[j]] = doubts
        return keys, column.recoded(codes)

    codes, keys, columns, truth = [], [], [], None
    for j, coding in zip(schema.positions, schema.codings):
        column = gaps if (k := found[j]) is None else table.column(k)
        columns.append(plink.other_allele(column) if j in swapped else column)
        own = read(j, coding, columns[-1], len(coding.levels) + schema.missing_level)
        keys.append(own[0])
        codes.append(own[1])
    if (t := schema.target_position) is not None and (k := found[t]) is not None:
        r_T = len(schema.classes)
        _, truth = read(t, schema.class_coding, table.column(k), r_T + 1)
    id = plink.IID if plink.is_raw(table.names) else None
    if schema.id_position is not None and found[schema.id_position] is not None:
        id = found[schema.id_position]
    ids = None if id is None else Ids(table.names[id], table[id])
    said = [*table.remarks, *said, *remarks(table.source, doubtful)]
    return Queries(codes, keys, columns, truth, table.where, ids, said)


def _match(test: Heading, schema: Schema) -> tuple[Sequence[Any], set[int], list[str]]:
    """Where each training column is in the test table, which SNPs are swapped, and remarks."""
    known, source, n = schema.heading, test.source, len(schema.heading.names)
    files = test.delimiter and known.delimiter
    named = (test.named or known.named) if files else (test.named and known.named)
    if test.names == known.names or not named:
        if len(test.names) == n - 1 and (t := schema.target_position) is not None:
            return [*range(t), None, *range(t, n - 1)], set(), []
        if len(test.names) != n:
            width = plural(len(test.names), "column")
            raise InputError(f"{source}: {width}, but training has {n:,}")
        return range(n), set(), []
    found, swapped = _by_name(test, schema)
    spare = [test.names[k] for k in sorted({*range(len(test.names))} - {*found})]
    absent = [known.names[j] for j in schema.positions if found[j] is None]
    if any(in_another_encoding(name, spare) for name in absent if not name.isascii()):
        cure = "save both files in one, and give --encoding unless it is UTF-8"
        raise InputError(f"{source}: the header is not in training's encoding; {cure}")
    if (j := schema.id_position) is not None and found[j] is None:
        raise InputError(f"{source}: no column {quote(known.names[j])}, the --id")
    if len(absent) == len(schema.positions) or (absent and not schema.allow_absent):
        cure = f"; it has the unexpected {quoted(spare)}" if spare else ""
        if test.named != known.named:
            cure = "; only one of the two files has a header (see --header)"
        elif len(absent) < len(schema.positions):
            cure += "; use --allow-absent, or leave it out of training with --ignore"
        if len(absent) == 1 and files and not CLASS_NAME.fullmatch(schema.target):
            cure += f"; if that is the class, give --target {shlex.quote(absent[0])}"
        raise InputError(f"{source}: no column {quoted(absent)}{cure}")
    others = [known.names[j] for j in sorted(swapped)]
    said = {
        "read as 2 - x, as the other allele is counted": others,
        f"{plural(len(absent), 'predictor')} absent, and so a gap in every row": absent,
        "not in training, so not used": spare,
    }
    return found, swapped, [f"{source}: {k}: {quoted(x)}" for k, x in said.items() if x]


def _by_name(test: Heading, schema: Schema) -> tuple[list[int | None], set[int]]:
    """Exactly; else a SNP by its alleles, and any other column in another case."""
    names, swapped = schema.heading.names, set()
    found = list(map(test.exact.get, names))
    taken, by_snp = set(found), defaultdict(list)
    for k, name in enumerate(test.names if plink.is_raw(names) else ()):
        if k not in taken and "_" in name and not name.endswith("_HET"):
            by_snp[plink.snp(name).id].append(name)
    for j in schema.positions if by_snp else ():
        if found[j] is None and (theirs := by_snp.get(plink.snp(names[j]).id)):
            name, other_allele = plink.align(names[j], theirs, test.source)
            found[j] = test.exact[name]
            swapped |= {j} if other_allele else set()
    for j, name in enumerate(names):
        if found[j] is None and test.find(name) not in taken:
            found[j] = test.find(name)
    return found, swapped
