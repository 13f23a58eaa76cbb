"""`Dataset`: a training table, read, coded and counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..messages import InputError, Loss, plural, quote, quoted, some
from ..progress import track
from . import plink
from . import roles as rules
from .cells import CLASS_NAME, FEW
from .coding import ClassCounter, Coding, categories, learn_coding
from .columns import Declared, Keyed, Reading, cells_of, decimal_mark, learn_reading
from .doubts import Seen, remarks, settle
from .options import DataOptions
from .queries import MAX_MAGNITUDE, Queries
from .schema import Ids, Schema, ids_in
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

    def split(self, train: list[int], test: list[int]) -> tuple["Dataset", Queries]:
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
    keys: Sequence[Any]  # of the column's distinct texts
    doubts: dict[str, str]
    identifier: str | None = None  # why it is one


_Known = dict[tuple[Sequence[str], Declared], _Read]


def make_dataset(table: Table, labels: Table | None, options: DataOptions) -> Dataset:
    """The class is the one column of `labels` or, without that, a column of `table`."""
    roles, known, whole = rules.find_roles(table, labels, options), _Known(), table
    source, t = (table, roles.target) if labels is None else (labels, 0)
    target = _read(source, t, source.column(t), roles.declared[roles.target], {})
    classes = Column(target.keys, source.column(t).codes)
    class_coding = categories(target.reading, classes.values)
    _check_classes(source, t, classes, roles.named or roles.vouched, labels is None)
    y = classes.recoded(class_coding.codes(classes.values))
    said, r_T = [*table.remarks, *roles.remarks], len(class_coding.levels)
    rows: Sequence[int] = range(len(table))
    if r_T in y:
        where, count = source.where(y.index(r_T)), plural(y.count(r_T), "such row")
        said.append(Loss(f"{where}: no class, so left out ({count})"))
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
        if reading.measured and declared.kind == "detect" and len(keys) > FEW:
            rules.refuse_row_numbers(whole, j, Column(keys, column.codes))
        positions.append(j)
        readings.append(reading)
        columns.append(Column(keys, column.codes))
        if doubts:
            doubtful[name] = doubts
    if labels is None and table.heading.delimiter and not roles.vouched:
        rules.refuse_heading_or_total(table, t, classes.cells())
    said += remarks(table.source, doubtful)
    if identifiers:
        kind = "left out as an identifier, unless --categorical (for numbers, --numeric) keeps it"
        said.append(Loss(f"{table.source}: {kind}: {some(identifiers, 30)}"))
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
    schema = _counted(schema, readings, columns, y)
    for j, keyed, counts in zip(positions, columns, schema.counts) if labels else ():
        one_level = counts[0].count(0) == len(counts[0]) - 1  # in a class, as y has
        if one_level and j not in roles.declared:
            _refuse_y_in_X(table.names[j], keyed, schema.target, classes)
    return Dataset(schema, y, columns, rows, said, ids_in(table, roles.id))


def _read(
    table: Table, j: int, column: Column[str], declared: Declared, known: _Known
) -> _Read:
    """Genotype columns show the same few sets of texts, so such a set is `known` after."""
    name, texts = table.names[j], column.values
    if declared.role == "snp" and not plink.is_snp(name):
        declared = declared._replace(role="predictor")
    if len(texts) <= FEW and (read := known.get((texts, declared))):
        return read
    cells = cells_of(texts, table, Reading(declared))
    reading = learn_reading(cells, declared)
    if reading.measured and (table.decimal_comma or "," in "".join(texts)):
        reading = replace(reading, mark=decimal_mark(texts, table, None))
    keys = reading.keys(cells)
    if why := rules.is_identifier(table, j, reading, Column(keys, column.codes)):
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
    r_T, name = len(set(y.values) - {None}), quote(table.names[j])
    has = f"{table.source}: the class column {name} has {plural(r_T, 'value')}"
    if not 2 <= r_T <= MAX_CLASSES:
        gaps = [x for x, key in zip(table.column(j).values, y.values) if key is None]
        has += f", as {quoted(gaps)} was read as missing" if any(gaps) else ""
        need = "two are needed" if r_T < 2 else f"the limit is {MAX_CLASSES:,} classes"
        raise InputError(f"{has}; {need}" + (" (see --target)" if in_X else ""))
    cure = "name the class with --target" if in_X else "--categorical y keeps it"
    if not chosen and r_T > 3 and rules.is_measurement(y.cells()):
        raise InputError(f"{has}, so it looks like a measurement or an id; {cure}")
    if not chosen and in_X and y.cells().count(None) > max(FEW, len(table) / 2):
        raise InputError(f"{has}, and most rows lack one; {cure}")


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
