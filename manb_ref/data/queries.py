"""`Queries`: test rows, matched to a training table and coded as it was."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ..messages import InputError, plural, quote, quoted
from . import plink
from .coding import Coding, packed
from .columns import Key, examine, for_test
from .doubts import Seen, remarks, settle
from .schema import Ids, Schema
from .table import Column, Heading, Joined, Table, column_of, runs_of
from .text import in_another_encoding

MAX_MAGNITUDE = 1e70  # logistic regression squares a value, and sums the squares


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    codes: Sequence[Sequence[int]]  # by predictor; r_i where there is nothing to use
    columns: Sequence[Column[Any]]  # likewise, the keys
    truth: Sequence[int] | None  # r_T for no class, r_T + 1 for one that training lacks
    where: Callable[[int], str]
    texts: Sequence[Column[str] | Joined] | None = None
    ids: Ids | None = None
    remarks: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.codes[0])

    def rows(self, predictors: Sequence[int]) -> Iterator[Sequence[int]]:
        """Each row's codes for these predictors."""
        columns: list[Any] = [self.codes[i] for i in predictors]
        if not all(isinstance(codes, bytes) for codes in columns):
            return zip(*columns)
        cells, n = b"".join(columns), len(self)
        return (cells[row::n] for row in range(n))

    def numbers(self, i: int) -> list[float | None]:
        """A numeric predictor's values."""
        values = self.columns[i].cells()
        for row, value in enumerate(values):
            if value and abs(value) > MAX_MAGNITUDE:
                raise InputError(
                    f"{self.where(row)}: {value} is over the limit of 1e70"
                )
        return values

    def text(self, i: int, row: int) -> str | None:
        """A cell as the table has it; None for a gap."""
        if (key := self.columns[i].cell(row)) is None:
            return None
        return self.texts[i].cell(row) if self.texts else str(key)

    def take(self, rows: Sequence[int]) -> "Queries":
        """These rows alone."""
        runs = runs_of(rows)
        return Queries(
            [[codes[row] for row in rows] for codes in self.codes],
            [column.take(runs) for column in self.columns],
            self.truth and [self.truth[row] for row in rows],
            lambda k: self.where(rows[k]),
            self.texts and [column.take(runs) for column in self.texts],
            self.ids and Ids(self.ids.name, [self.ids.values[row] for row in rows]),
        )


def code_columns(schema: Schema, columns: Sequence[Column[Key]]) -> list[Sequence[int]]:
    """The predictors' codes. An unseen value is of no use, nor a gap unless it is a level."""

    def new_codes(coding: Coding, keys: Sequence[Key]) -> list[int]:
        r_i = len(coding.levels) + schema.missing_level
        return [code if code < r_i else r_i for code in coding.codes(keys)]

    @lru_cache(1024)  # genotype columns share a few codings and sets of values
    def translation(coding: Coding, keys: Sequence[Key]) -> bytes:
        return bytes(new_codes(coding, keys)).ljust(256)

    return [
        column.codes.translate(translation(coding, column.values))
        if isinstance(column.codes, bytes) and len(coding.levels) < 255
        else column.recoded(new_codes(coding, column.values))
        for coding, column in zip(schema.codings, columns)
    ]


def make_queries(schema: Schema, table: Table) -> Queries:
    found, swapped, notes = _match(table.heading, schema)
    target = None if schema.target_position is None else found[schema.target_position]
    table = _settle_empty_rows(table, target is not None)
    gaps = Column(("",), bytes(len(table)))
    same_style = table.heading.delimiter == schema.heading.delimiter
    known: dict[Any, tuple[Sequence[Key], Mapping[str, str]]] = {}
    doubtful = []

    def keyed(j: int, coding: Coding, column: Column[str]) -> Column[Key]:
        name, entry = schema.heading.names[j], (coding, column.values)
        few = len(column.values) < 50
        if not few or (read := known.get(entry)) is None:
            thousands = coding.reading.thousands if same_style else ""
            cells = examine(column.values, table, thousands)
            reading = for_test(coding.reading, cells, table.heading.na)
            keys = reading.keys(cells)
            read = (
                packed(keys),
                settle(Seen(table, cells, reading, keys, coding), name, column),
            )
            if few:
                known[entry] = read
        if read[1]:
            doubtful.append((name, read[1]))
        return Column(read[0], column.codes)

    texts: list[Column[str] | Joined] = []
    columns = []
    for j, coding in zip(schema.positions, schema.codings):
        k = found[j]
        column = gaps if k is None else table.column(k)
        if j in swapped:
            column = plink.other_allele(column)
        texts.append(column if k is None or j in swapped else table.columns[k])
        columns.append(keyed(j, coding, column))
    truth = None
    if target is not None and schema.target_position is not None:
        classes = keyed(
            schema.target_position, schema.class_coding, table.column(target)
        )
        truth = classes.recoded(schema.class_coding.codes(classes.values))
    id = None if schema.id_position is None else found[schema.id_position]
    if id is None and plink.is_raw(table.names):
        id = plink.IID
    ids = None if id is None else Ids(table.names[id], table.columns[id].cells())
    said = [*table.remarks, *notes, *remarks(table.source, doubtful)]
    return Queries(
        code_columns(schema, columns), columns, truth, table.where, texts, ids, said
    )


def _settle_empty_rows(table: Table, has_class: bool) -> Table:
    """Without a class column, a row of bare delimiters above the last case is a case."""
    cases = [] if has_class else [x for x in table.empty_lines if x < table.lines[-1]]
    if dropped := len(table.empty_lines) - len(cases):
        remark = f"{plural(dropped, 'empty row')} left out; write ? for a case with no values"
        table = replace(table, remarks=[*table.remarks, f"{table.source}: {remark}"])
    if not cases:
        return table
    columns = [
        column_of([*column.cells(), *[""] * len(cases)]) for column in table.columns
    ]
    lines = [*table.lines, *cases]
    order = sorted(range(len(lines)), key=lines.__getitem__)
    return replace(table, columns=columns, lines=lines).take(order)


def _match(
    test: Heading, schema: Schema
) -> tuple[Sequence[int | None], set[int], list[str]]:
    """Where each training column is in the test table, which SNPs are swapped, and remarks."""
    known = schema.heading
    files = test.delimiter and known.delimiter
    if not (test.named or known.named if files else test.named and known.named):
        return _by_position(test, schema), set(), []
    if test.names == known.names:
        return range(len(known.names)), set(), []
    found, swapped = _by_name(test, schema)
    taken = set(found)
    spare = [name for k, name in enumerate(test.names) if k not in taken]
    absent = [known.names[j] for j in schema.positions if found[j] is None]
    for name in absent[:100]:
        if in_another_encoding(name, spare[:100], test.encoding):
            raise InputError(
                f"{test.source}: the header is in another encoding than training's "
                f"{quote(name)}; save both files in one encoding, and name it with "
                "--encoding unless it is UTF-8"
            )
    if schema.id_position is not None and found[schema.id_position] is None:
        name = quote(known.names[schema.id_position])
        raise InputError(f"{test.source}: no column {name}, the --id")
    hint = ""  # the one column that a test table lacks is often the class
    if len(absent) == 1 and schema.target_guessed and found[-1] is not None:
        hint = f"; if that is the class, give --target {shlex.quote(absent[0])}"
    if len(absent) == len(schema.positions) or (absent and not schema.allow_absent):
        cure = f"; it has the unexpected {quoted(spare)}" if spare else ""
        if not test.named or not known.named:
            cure = (
                "; only one of the two files has a header (see --header, --no-header)"
            )
        elif len(absent) < len(schema.positions):
            cure += (
                "; use --allow-absent, or leave it out of training with --ignore" + hint
            )
        raise InputError(f"{test.source}: no column {quoted(absent)}{cure}")
    notes = []
    if swapped:
        names = quoted(known.names[j] for j in sorted(swapped))
        notes.append(f"the other allele is counted, so x is read as 2 - x: {names}")
    if absent:
        count = plural(len(absent), "predictor")
        notes.append(
            f"{count} absent, and so a gap in every row: {quoted(absent)}{hint}"
        )
    if spare:
        notes.append(f"not in training, so not used: {quoted(spare)}")
    return found, swapped, [f"{test.source}: {note}" for note in notes]


def _by_position(test: Heading, schema: Schema) -> Sequence[int | None]:
    width, n = len(test.names), len(schema.heading.names)
    if width == n:
        return range(n)
    if width == n - 1 and (t := schema.target_position) is not None:
        return [*range(t), None, *range(t, width)]
    raise InputError(
        f"{test.source}: {plural(width, 'column')}, but training has {n:,}"
    )


def _by_name(test: Heading, schema: Schema) -> tuple[list[int | None], set[int]]:
    """Exactly; else a SNP by its alleles, and any other column in another case."""
    names, raw = schema.heading.names, plink.is_raw(schema.heading.names)
    found, swapped = list(map(test.exact.get, names)), set()
    taken = set(found)
    snps = [j for j in schema.positions if raw and found[j] is None and "_" in names[j]]
    if snps:
        spare = [
            k
            for k, x in enumerate(test.names)
            if k not in taken and not x.endswith("_HET")
        ]
        for j, (k, swap) in zip(
            snps, plink.align([names[j] for j in snps], test, spare)
        ):
            found[j] = k
            if swap:
                swapped.add(j)
    taken = set(found)
    for j, name in enumerate(names):
        if found[j] is None and (k := test.find(name)) not in taken:
            found[j] = k
            taken.add(k)
    return found, swapped
