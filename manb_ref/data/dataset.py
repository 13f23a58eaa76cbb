"""`Dataset`: a training table, read, coded and counted."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..messages import InputError, plural, quote, some
from ..progress import track
from . import plink
from .coding import ClassCounter, Coding, categories, learn_coding, packed
from .columns import FEW, Declared, Key, Reading, examine, learn_reading
from .doubts import Seen, remarks, settle
from .layout import CLASS_NAME
from .options import DataOptions
from .queries import MAX_MAGNITUDE, Queries, code_columns
from .roles import Roles, find_roles, identifies, is_measurement, names_someone
from .schema import Ids, Schema
from .table import Column, Table, column_of, runs_of

MAX_CLASSES = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The schema, and the cells of the labelled rows."""

    schema: Schema
    y: Sequence[int]
    columns: Sequence[Column[Any]]  # by predictor, the keys
    rows: Sequence[int]  # where each row is in the table, from 0
    remarks: Sequence[str] = ()
    ids: Ids | None = None
    groups: Ids | None = None  # an identifier that repeats

    def __len__(self) -> int:
        return len(self.y)

    def codes(self, i: int) -> Sequence[int]:
        """Predictor i in each row: a level, or the number of levels for a gap."""
        column = self.columns[i]
        return column.recoded(self.schema.codings[i].codes(column.values))

    def numbers(self, i: int) -> list[float | None]:
        """A numeric predictor's values."""
        column = self.columns[i]
        largest = max(map(abs, filter(None, column.values)), default=1)
        if not 1 / MAX_MAGNITUDE <= largest <= MAX_MAGNITUDE:
            raise InputError(
                f"{self.schema.source}: rescale {quote(self.schema.names[i])}; its "
                "largest value is outside the limits of 1e-70 and 1e70"
            )
        return column.cells()

    def split(
        self, train: Sequence[int], test: Sequence[int]
    ) -> tuple["Dataset", Queries]:
        """Types, levels, cuts and classes are learnt from the rows of `train` alone."""
        whole = self.schema
        sizes = Counter(map(self.y.__getitem__, train))
        present = sorted(sizes)
        keys = [key for key, t in whole.class_coding.index.items() if t in sizes]
        class_coding = categories(whole.class_coding.reading, keys)
        new_codes = class_coding.codes(list(whole.class_coding.index))
        present.sort(key=new_codes.__getitem__)
        schema = replace(
            whole,
            class_coding=class_coding,
            labels=[whole.labels[t] for t in present],
            class_counts=[sizes[t] for t in present],
        )
        y, truth = ([new_codes[self.y[row]] for row in rows] for rows in (train, test))
        columns, held_out = (
            [column.take(runs) for column in self.columns]
            for runs in (runs_of(train), runs_of(test))
        )
        schema = _counted(
            schema, [coding.reading for coding in whole.codings], columns, y
        )
        data = Dataset(schema, y, columns, [self.rows[row] for row in train])
        codes = code_columns(schema, held_out)
        return data, Queries(codes, held_out, truth, lambda row: whole.source)


class _Read(NamedTuple):
    reading: Reading
    keys: Sequence[Key]  # of the column's distinct texts
    identifier: str | None  # why it is one
    doubts: Mapping[str, str]
    merged: bool  # whether some value has two spellings


def make_dataset(table: Table, labels: Table | None, options: DataOptions) -> Dataset:
    """The class is the one column of `labels` or, without that, a column of `table`."""
    roles = find_roles(table, labels, options)
    source, t = (table, roles.target) if labels is None else (labels, 0)
    target = _read(source, t, source.column(t), roles.declared[roles.target])
    classes = Column(target.keys, source.column(t).codes)
    class_coding = categories(target.reading, target.keys)
    _check_classes(
        source, t, classes, len(class_coding.levels), roles.chosen, labels is None
    )
    y, r_T = (
        classes.recoded(class_coding.codes(classes.values)),
        len(class_coding.levels),
    )
    sizes = Counter(y)
    said = [*table.remarks, *roles.remarks]
    if table.empty_lines:
        said.append(
            f"{table.source}: {plural(len(table.empty_lines), 'empty row')} left out"
        )
    rows: Sequence[int] = range(len(table))
    if sizes[r_T]:
        count = plural(sizes[r_T], "such row")
        said.append(f"{source.where(y.index(r_T))}: no class, so left out ({count})")
        rows = [row for row in rows if y[row] < r_T]
        table, classes = table.take(rows), classes.take(runs_of(rows))
        y = [y[row] for row in rows]

    positions, readings, columns, identifiers = [], [], [], []
    doubtful = [(source.names[t], target.doubts)]
    known: dict[Any, _Read] = {}
    for j in track(roles.candidates, "reading: column", len(roles.candidates)):
        column = table.column(j)
        read = _read_once(
            table, j, column, roles.declared.get(j) or roles.declared[None], known
        )
        keyed = Column(read.keys, column.codes)
        if labels is not None and j not in roles.declared:
            _refuse_y_in_X(table.names[j], keyed, labels, classes)
        if read.identifier:
            identifiers.append(f"{quote(table.names[j])} ({read.identifier})")
            continue
        positions.append(j)
        readings.append(read.reading)
        columns.append(keyed)
        if read.doubts:
            doubtful.append((table.names[j], read.doubts))
    said += remarks(table.source, doubtful)
    left_out = (
        f"left out, unless --numeric or --categorical names it: {some(identifiers)}"
    )
    if not positions:
        cause = f"; {left_out}" if identifiers else ""
        raise InputError(f"{table.source}: there is no predictor column{cause}")
    if identifiers:
        said.append(f"{table.source}: {left_out}")

    schema = Schema(
        heading=table.heading,
        target=source.names[t],
        target_position=t if labels is None else None,
        target_guessed=labels is None
        and not roles.chosen
        and not CLASS_NAME.fullmatch(table.names[t]),
        id_position=roles.id,
        positions=positions,
        missing_level=options.missing == "level",
        allow_absent=options.allow_absent,
        class_coding=class_coding,
        labels=_as_given(source, t, class_coding.levels),
        class_counts=[sizes[k] for k in range(r_T)],
    )
    id = plink.IID if roles.id is None and plink.is_raw(table.names) else roles.id
    ids = None if id is None else Ids(table.names[id], table.columns[id].cells())
    groups = _groups(table, roles, positions)
    return Dataset(
        _counted(schema, readings, columns, y), y, columns, rows, said, ids, groups
    )


def _read(table: Table, j: int, column: Column[str], declared: Declared) -> _Read:
    name, cells = table.names[j], examine(column.values, table)
    with_levels = (
        examine([*cells.texts, *declared.levels], table) if declared.levels else cells
    )
    reading = learn_reading(with_levels, declared)
    keys = reading.keys(cells)
    if why := identifies(name, reading, Column(keys, column.codes)):
        return _Read(reading, keys, why, {}, False)
    merged = False
    if declared.levels is None and not reading.measured:
        present = [key for key in keys if key is not None]
        merged = len(set(present)) < len(present) and not reading.calls
        shown: dict[Key, str] = {}
        for k in column.commonest_first() if merged else range(len(keys)):
            if keys[k] is not None and not (
                reading.calls and isinstance(keys[k], float)
            ):
                shown.setdefault(keys[k], cells.texts[k])
        reading = replace(reading, shown=shown)
    doubts = settle(Seen(table, cells, reading, keys), name, column)
    return _Read(reading, packed(keys), None, doubts, merged)


def _read_once(
    table: Table,
    j: int,
    column: Column[str],
    declared: Declared,
    known: dict[Any, _Read],
) -> _Read:
    """Genotype columns show the same few sets of texts, and each set is read once."""
    if len(column.values) > FEW:
        return _read(table, j, column, declared)
    entry: Any = column.values, declared
    read = known.get(entry)
    if read and read.merged:  # which spelling is shown depends on the rows
        entry = entry, *column.commonest_first()
        read = known.get(entry)
    if read is None:
        read = known[entry] = _read(table, j, column, declared)
    return read


def _check_classes(
    table: Table, j: int, classes: Column[Key], r_T: int, chosen: bool, in_table: bool
) -> None:
    name = table.names[j]
    has = f"{table.source}: the class column {quote(name)} has {plural(r_T, 'value')}"
    if not 2 <= r_T <= MAX_CLASSES:
        need = "two are needed" if r_T < 2 else f"the limit is {MAX_CLASSES:,} classes"
        raise InputError(f"{has}; {need}" + (" (see --target)" if in_table else ""))
    if not chosen and is_measurement(classes):
        cure = f"name the class with --target (--target {shlex.quote(name)} if it is this one)"
        if not in_table:
            cure = "group its values, or give --categorical y if they are classes"
        raise InputError(
            f"{has} in {len(table):,} rows, so it looks like a measurement or an "
            f"identifier; {cure}"
        )


def _refuse_y_in_X(
    name: str, column: Column[Key], labels: Table, y: Column[Key]
) -> None:
    """In a few rows a predictor may equal y by chance, so there its name must show it."""
    named = CLASS_NAME.fullmatch(name) or (
        labels.heading.named and name == labels.names[0]
    )
    if not named and (len(y.codes) <= FEW or column.cell(0) != y.cell(0)):
        return
    if named:  # y may be this column in another coding
        same = column_of(column.cells()).codes == column_of(y.cells()).codes
    else:
        same = all(
            column.values[a] == y.values[b] for a, b in zip(column.codes, y.codes)
        )
    if same:
        raise InputError(
            f"X: the column {quote(name)} is y itself; drop it, or name it in --ignore "
            "(or in --categorical, if it really is a predictor)"
        )


def _as_given(table: Table, j: int, classes: Sequence[str]) -> Sequence[Any]:
    """The Python objects that the classes stand for."""
    if table.objects is None:
        return classes
    given = dict(zip(table.columns[j].cells(), table.objects[j]))
    found = (given.get(text, text) for text in classes)
    return [label.item() if hasattr(label, "item") else label for label in found]


def _groups(table: Table, roles: Roles, predictors: Sequence[int]) -> Ids | None:
    """The identifier whose rows belong together: --id, else the finest one that repeats."""
    raw = plink.is_raw(table.names)
    found = []
    for j in sorted(set(range(len(table.names))) - {*predictors, roles.target}):
        if raw and j not in (roles.id, plink.IID):
            continue
        column = table.column(j)
        cells = examine(column.values, table)
        keys = learn_reading(
            cells, Declared("categorical", na=roles.declared[None].na)
        ).keys(cells)
        if not (
            j == roles.id or raw or names_someone(table.names[j], set(keys) - {None})
        ):
            continue
        values = [
            f"\n{row}" if key is None else str(key)  # a gap is a group of its own
            for row, key in enumerate(Column(keys, column.codes).cells())
        ]
        if raw and j == plink.IID:  # two families may each have a person 1
            values = list(map(" ".join, zip(table[plink.FID], values)))
        if (size := len(set(values))) < len(values):
            found.append((j == roles.id, size, Ids(table.names[j], values)))
    return max(found)[2] if found else None


def _counted(
    schema: Schema,
    readings: Sequence[Reading],
    columns: Sequence[Column[Key]],
    y: Sequence[int],
) -> Schema:
    """The schema, with each predictor's levels and counts."""
    counter, codings, counts = ClassCounter(y, schema.class_counts), [], []
    known: dict[Any, tuple[Coding, tuple[int, ...]]] = {}
    for reading, column in track(
        zip(readings, columns), "counting: column", len(columns)
    ):
        entry = None if reading.measured else (reading, tuple(column.values))
        if entry is None or (found := known.get(entry)) is None:
            coding = learn_coding(reading, column, y)
            found = known[entry] = coding, tuple(coding.codes(column.values))
        coding, codes = found
        codings.append(coding)
        counts.append(counter.counts(column, codes, len(coding.levels)))
    return replace(schema, codings=codings, counts=counts)
