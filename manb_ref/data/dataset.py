"""`Dataset`: a training table, read, coded and counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..messages import InputError, plural, quote, some
from ..progress import track
from . import plink
from .cells import GAP
from .coding import ClassCounter, Coding, categories, learn_coding
from .columns import FEW, Declared, Key, Reading, cell_of, cells_of, learn_reading
from .doubts import Seen, remarks, settle
from .layout import CLASS_NAME
from .options import DataOptions
from .queries import MAX_MAGNITUDE, Queries
from .roles import Roles, find_roles, identifies, is_measurement, names_someone
from .schema import Ids, Schema
from .table import Column, Table, column_of, runs_of

MAX_CLASSES = 1000

Keyed = Column[Key]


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
        largest = max(map(abs, filter(None, self.columns[i].values)), default=1)
        if not 1e-70 <= largest <= MAX_MAGNITUDE:
            limits = "the limits of 1e-70 and 1e70"
            cure = f"{self.schema.source}: rescale {quote(self.schema.names[i])}"
            raise InputError(f"{cure}; its largest value is outside {limits}")
        return self.columns[i].cells()

    def split(
        self, train: Sequence[int], test: Sequence[int]
    ) -> tuple["Dataset", Queries]:
        """Types, levels, cuts and classes are learnt from the rows of `train` alone."""
        whole, old = self.schema, self.schema.class_coding
        keys = list(old.index)
        coding = categories(old.reading, [keys[t] for t in {self.y[k] for k in train}])
        labels = [whole.labels[old.index[key]] for key in coding.index]
        y, truth = (coding.codes([keys[self.y[k]] for k in x]) for x in (train, test))
        training, testing = runs_of(train), runs_of(test)
        columns = [column.take(training) for column in self.columns]
        held_out = [column.take(testing) for column in self.columns]
        schema = replace(whole, class_coding=coding, labels=labels)
        schema = _counted(schema, [x.reading for x in whole.codings], columns, y)
        codes = [
            column.recoded(x.codes(column.values, len(x.levels) + whole.missing_level))
            for x, column in zip(schema.codings, held_out)
        ]
        held_keys = [column.values for column in held_out]
        queries = Queries(codes, held_keys, held_out, truth, lambda _: whole.source)
        return Dataset(schema, y, columns, [self.rows[k] for k in train]), queries


class _Read(NamedTuple):
    reading: Reading
    keys: Sequence[Key]  # of the column's distinct texts
    doubts: dict[str, str]
    identifier: str | None = None  # why it is one


_Known = dict[tuple[Sequence[str], Declared], _Read]


def make_dataset(table: Table, labels: Table | None, options: DataOptions) -> Dataset:
    """The class is the one column of `labels` or, without that, a column of `table`."""
    roles, known = find_roles(table, labels, options), _Known()
    source, t = (table, roles.target) if labels is None else (labels, 0)
    target = _read(source, t, source.column(t), roles.declared[roles.target], {})
    classes = Column(target.keys, source.column(t).codes)
    class_coding = categories(target.reading, target.keys)
    _check_classes(source, t, classes, roles.chosen, labels is None)
    y, r_T = classes.recoded(class_coding.codes(target.keys)), len(class_coding.levels)
    said = [*table.remarks, *(f"{table.source}: {remark}" for remark in roles.remarks)]
    rows: Sequence[int] = range(len(table))
    if r_T in y:
        count = plural(y.count(r_T), "such row")
        said.append(f"{source.where(y.index(r_T))}: no class, so left out ({count})")
        rows = [row for row in rows if y[row] < r_T]
        table, classes = table.take(rows), classes.take(runs_of(rows))
        y = classes.recoded(class_coding.codes(classes.values))

    positions, readings, columns, identifiers = [], [], [], []
    doubtful, rest = {source.names[t]: target.doubts}, roles.declared[None]
    for j in track(roles.candidates, "reading: column", len(roles.candidates)):
        name, column = table.names[j], table.column(j)
        declared = roles.declared.get(j, rest)
        reading, keys, doubts, why = _read(table, j, column, declared, known)
        if why:
            identifiers.append(f"{quote(name)} ({why})")
            continue
        positions.append(j)
        readings.append(reading)
        columns.append(Column(keys, column.codes))
        if doubts:
            doubtful[name] = doubts
    said += remarks(table.source, doubtful)
    if identifiers:
        kind = "left out as an identifier, unless --numeric or --categorical keeps it"
        said.append(f"{table.source}: {kind}: {some(identifiers)}")
    if not positions:
        cause = said[-1] + ";" if identifiers else table.source + ":"
        raise InputError(f"{cause} there is no predictor column")

    schema = Schema(
        heading=table.heading,
        target=source.names[t],
        target_position=t if labels is None else None,
        id_position=roles.id,
        positions=positions,
        missing_level=options.missing == "level",
        allow_absent=options.allow_absent,
        class_coding=class_coding,
        labels=_as_given(source, t, class_coding.levels),
    )
    id = plink.IID if roles.id is None and plink.is_raw(table.names) else roles.id
    ids = None if id is None else Ids(table.names[id], table[id])
    schema = _counted(schema, readings, columns, y)
    for j, keyed, counts in zip(positions, columns, schema.counts) if labels else ():
        one_level = counts[0].count(0) == len(counts[0]) - 1  # in a class, as y has
        if one_level and j not in roles.declared:
            _refuse_y_in_X(table.names[j], keyed, schema.target, classes)
    return Dataset(
        schema, y, columns, rows, said, ids, _groups(table, roles, positions)
    )


def _read(
    table: Table, j: int, column: Column[str], declared: Declared, known: _Known
) -> _Read:
    """Genotype columns show the same few sets of texts, so such a set is `known` after."""
    name, texts = table.names[j], column.values
    if declared.role == "snp" and "_" not in name:  # a column that was added to a .raw
        declared = declared._replace(role="predictor")
    if len(texts) <= FEW and (read := known.get((texts, declared))):
        return read
    cells = cells_of(texts, table)
    reading = learn_reading(cells, declared)
    keys = reading.keys(cells)
    if why := identifies(name, reading, Column(keys, column.codes)):
        return _Read(reading, keys, {}, why)
    merged = False
    if not declared.levels and not reading.measured and not reading.calls:
        present = [k for k, key in enumerate(keys) if key is not None]
        merged = len({keys[k] for k in present}) < len(present)
        sizes = Counter(column.codes if merged else ())
        present.sort(key=lambda k: (-sizes[k], len(texts[k]), texts[k]), reverse=True)
        # The commonest spelling comes last, and so is the one that stays.
        reading = replace(reading, shown={keys[k]: texts[k] for k in present})
    doubts = settle(Seen(table, texts, cells, keys, reading), name, column)
    read = _Read(reading, keys, doubts)
    if len(texts) <= FEW and not merged:  # else what is shown depends on the rows
        known[texts, declared] = read
    return read


def _check_classes(table: Table, j: int, y: Keyed, chosen: bool, in_X: bool) -> None:
    r_T = len(set(y.values) - {None})
    has = f"{table.source}: the class column {quote(table.names[j])} has {plural(r_T, 'value')}"
    if not 2 <= r_T <= MAX_CLASSES:
        need = "two are needed" if r_T < 2 else f"the limit is {MAX_CLASSES:,} classes"
        raise InputError(f"{has}; {need}" + (" (see --target)" if in_X else ""))
    if not chosen and r_T > 3 and is_measurement(y):
        cure = "name the class with --target" if in_X else "--categorical y keeps it"
        raise InputError(f"{has}, so it looks like a measurement or an id; {cure}")


def _refuse_y_in_X(name: str, column: Keyed, target: str, y: Keyed) -> None:
    """In a few rows a predictor may equal y by chance, so there its name must show it."""
    if name == target or CLASS_NAME.fullmatch(name):  # y may be it, recoded
        same = column_of(column.cells()).codes == column_of(y.cells()).codes
    else:
        pairs = zip(column.codes, y.codes)
        equal = (column.values[a] == y.values[b] for a, b in pairs)
        same = len(y.codes) > FEW and all(equal)
    if same:
        cure = "drop it, or name it in --categorical if it really is a predictor"
        raise InputError(f"X: the column {quote(name)} is y itself; {cure}")


def _as_given(table: Table, j: int, classes: Sequence[str]) -> Sequence[Any]:
    """The Python objects that the classes stand for."""
    given = {} if table.objects is None else dict(zip(table[j], table.objects[j]))
    found: list[Any] = [given.get(text, text) for text in classes]
    return [label.item() if hasattr(label, "item") else label for label in found]


def _groups(table: Table, roles: Roles, predictors: Sequence[int]) -> Ids | None:
    """The identifier whose rows belong together: --id, else the finest one that repeats."""
    person, found = plink.IID if plink.is_raw(table.names) else None, []
    for j in {*range(len(table.names))} - {*predictors, roles.target}:
        named = not person and names_someone(table.names[j], table.column(j).values)
        if j in (roles.id, person) or named:
            values = [  # a gap is a group of its own
                f"\n{row}"
                if GAP.fullmatch(text) or text in roles.declared[None].na
                else str(cell_of(text)).casefold()
                for row, text in enumerate(table[j])
            ]
            if j == person:  # two families may each have a person 1
                values = list(map(" ".join, zip(table[plink.FID], values)))
            if (size := len(set(values))) < len(values):
                found.append((j == roles.id, size, Ids(table.names[j], values)))
    return max(found)[2] if found else None


def _counted(
    schema: Schema, readings: list[Reading], columns: list[Keyed], y: Sequence[int]
) -> Schema:
    """The schema, with each predictor's levels and counts."""
    by_class, codings, counts = ClassCounter(y), [], []
    known: dict[Any, tuple[Coding, Any]] = {}  # as in `_read`
    pairs = track(zip(readings, columns), "counting: column", len(columns))
    for reading, column in pairs:
        entry = None if reading.measured else (reading, column.values)
        if entry is None or (found := known.get(entry)) is None:
            coding = learn_coding(reading, column, y)
            count = by_class.counter(coding.codes(column.values), len(coding.levels))
            found = known[entry] = coding, count
        codings.append(found[0])
        counts.append(found[1](column.codes))
    return replace(schema, class_counts=by_class.sizes, codings=codings, counts=counts)
