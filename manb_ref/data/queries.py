"""`Queries`: test rows, matched to a training table and coded as it was."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..messages import InputError, Loss, plural, quote, quoted, typed
from . import plink
from .cells import FEW, is_mark
from .coding import Coding
from .columns import Key, cell_of, cells_of
from .doubts import STOPS, Seen, other_encoding, remarks, settle
from .schema import Ids, Schema, ids_in
from .table import Column, Heading, Table
from .text import in_another_encoding

MAX_MAGNITUDE = 1e70  # logistic regression squares a value, and sums the squares
_NEEDS = "it needs a header line at the top, with training's names"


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
        return zip(*columns) if columns else iter([()] * len(self))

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


def make_queries(schema: Schema, table: Table) -> Queries:
    found, swapped, said = _match(table.heading, schema)
    _refuse_footer(table, schema, found)
    known: dict[Any, tuple[Seen, dict[str, str], Sequence[int]]] = {}
    doubtful, foreign = dict[str, dict[str, str]](), dict[str, Seen]()
    t, gaps = schema.target_position, Column(("",), bytes(len(table)))

    def read(j: int, coding: Coding) -> tuple[Any, Any, Any]:
        """Training column j's codes, keys and texts. Genotype columns share the work."""
        column = gaps if (k := found[j]) is None else table.column(k)
        column = plink.other_allele(column) if j in swapped else column
        name, texts, reading = schema.heading.names[j], column.values, coding.reading
        if (entry := (coding, texts) if len(texts) <= FEW else None) not in known:
            cells = cells_of(texts, table, reading)
            c = Seen(table, texts, cells, reading.keys(cells), reading, coding.index)
            most = len(coding.levels) + (schema.missing_level or j == t)
            known[entry] = c, settle(c, name, column), coding.codes(c.keys, most)
        c, doubts, codes = known[entry] if entry else known.pop(entry)
        if doubts:
            doubtful[name] = doubts
            if none_is_known(c):
                foreign[name] = c
        return column.recoded(codes), c.keys, column

    codes, keys, columns = zip(*map(read, schema.positions, schema.codings))
    truth = None if t is None or found[t] is None else read(t, schema.class_coding)[0]
    if foreign:
        raise _write_alike(foreign, schema.target)
    ids = ids_in(table, None if (j := schema.id_position) is None else found[j])
    said = [*table.remarks, *said, *remarks(table.source, doubtful)]
    return Queries(codes, keys, columns, truth, table.where, ids, said)


def none_is_known(c: Seen) -> bool:
    """Takes R, G where training has red, green. Leaves R alone, and a training constant."""
    keys, known = set(c.categories.values()), c.training or {}
    return len(keys) > 1 and len(known) > 1 and keys.isdisjoint(known)


def _write_alike(columns: dict[str, Seen], target: str) -> InputError:
    name, c = next(iter(columns.items()))
    names = [x for x in columns if x != target][:100]
    numbers = [x for x in names if columns[x].reading.numbers]
    numbers = [x for x in numbers if str not in map(type, columns[x].keys)]
    cure = f"if measured, give --numeric {typed(numbers)}; else " if numbers else ""
    cure += "write them alike" + (f", or give --ignore {typed(names)}" if names else "")
    here, there = quoted(c.categories, 3), quoted(c.reading.shown.values(), 3)
    cause = f"training knows no value of {quoted(columns, 100)}"
    example = f"{quote(name)} has {here} here, and {there} there"
    return InputError(f"{c.table.source}: {cause}; {cure} ({example})")


def _refuse_footer(table: Table, schema: Schema, found: Sequence[Any]) -> None:
    """Takes a last line of one word. Leaves a number, and a value that training knows."""
    key: Key = None if is_mark(table.footer) else cell_of(table.footer)
    for j, coding in zip(schema.positions, schema.codings) if key else ():
        if found[j] == 0 and not table.heading.row_names:
            key = coding.reading.key(cell_of(table.footer))
            key = None if key in coding.index else key
    if isinstance(key, str):
        cause = f"{quote(table.footer)} stands alone, and may be a footer or a case"
        cure = "delete the line, or write ? in its empty cells"
        raise InputError(f"{table.where(len(table) - 1)}: {cause}; {cure}")


def _match(test: Heading, schema: Schema) -> tuple[Sequence[Any], set[int], list[str]]:
    """Where each training column is in the test table, which SNPs are swapped, and remarks."""
    known, source, n = schema.heading, test.source, len(schema.heading.names)
    if test.delimiter and known.delimiter and test.named != known.named:
        other = "only it seems to have a header; give training one, or use --no-header"
        raise InputError(f"{source}: {_NEEDS if known.named else other}")
    if test.names == known.names or not (test.named and known.named):
        why = "training has no names, so columns are matched by position"
        unused = test.named and test.names != known.names
        said: list[str] = [Loss(f"{source}: {why}")] if unused else []
        if len(test.names) == n - 1 and (t := schema.target_position) is not None:
            return [*range(t), None, *range(t, n - 1)], set(), said
        if len(test.names) != n:
            width = plural(len(test.names), "column")
            raise InputError(f"{source}: {width}, but training has {n:,}")
        return range(n), set(), said
    found, swapped = _by_name(test, schema)
    spare = [test.names[k] for k in sorted({*range(len(test.names))} - {*found})]
    absent = [known.names[j] for j in schema.positions if found[j] is None]
    if any(in_another_encoding(name, spare) for name in absent if not name.isascii()):
        raise InputError(f"{source}: the header {STOPS[other_encoding]}")
    if test.delimiter and len(spare) == len(test.names):
        raise InputError(f"{source}: {_NEEDS}, {quoted(absent)}; not {quoted(spare)}")
    if (j := schema.id_position) is not None and found[j] is None:
        raise InputError(f"{source}: no column {quote(known.names[j])}, the --id")
    if len(absent) == len(schema.positions) or (absent and not schema.allow_absent):
        cure = f"; it has the unexpected {quoted(spare)}" if spare else ""
        if len(absent) == 1 and schema.target_position is not None:
            cure += f"; if that is the class, give --target {shlex.quote(absent[0])}"
        if len(absent) < len(schema.positions):
            cure += "; for a predictor, give --allow-absent or --ignore"
        raise InputError(f"{source}: no column {quoted(absent)}{cure}")
    others = [known.names[j] for j in sorted(swapped)]
    flipped = f"{source}: read as 2 - x, as the other allele is counted"
    said = [f"{flipped}: {quoted(others)}"] if others else []
    gaps = f"{plural(len(absent), 'predictor')} absent, and so gaps"
    lost = {gaps: absent, "not in training, so not used": spare}
    said += [Loss(f"{source}: {why}: {quoted(x)}") for why, x in lost.items() if x]
    return found, swapped, said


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
