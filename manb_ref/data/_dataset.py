"""`Dataset`: a training table with all that models learn alike: types, levels, counts."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .._messages import InputError, note, quote, quoted
from .._progress import track
from ._cells import GAPS
from ._classes import Classes, learn_classes
from ._coding import Coding, gaps_only, learn_coding
from ._counting import ClassCounter
from ._doubts import Typed, doubts, note_doubts
from ._mdl import mdl_cuts
from ._roles import PHENOTYPE, DataOptions, Roles, Type, find_roles, het_columns
from ._table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The predictors of the labelled rows. It holds no id and no ignored column."""

    roles: Roles
    classes: Classes
    table: Table  # column i is predictor i
    gaps: Coding  # knows what is missing
    missing_level: bool
    allow_absent: bool
    codings: Sequence[Coding] = ()
    counts: Sequence[list[list[int]]] = ()  # by predictor, class and level

    @property
    def names(self) -> Sequence[str]:
        return self.table.names

    def N_ijk(self, i: int) -> list[list[int]]:
        """Predictor i's counts, with footnote 1's MISSING last if that is wanted."""
        if not self.missing_level:
            return self.counts[i]
        sizes = self.classes.counts
        return [[*row, N_j - sum(row)] for row, N_j in zip(self.counts[i], sizes)]

    def has_gaps(self, i: int) -> bool:
        return sum(map(sum, self.counts[i])) < len(self.table)

    def codes(self, i: int) -> Sequence[int]:
        """Predictor i in each row: a level, or the number of levels for a gap."""
        comma = self.table.heading.decimal_comma
        return self.codings[i].codes(self.table.columns[i], comma)

    def numbers(self, i: int) -> list[float | None]:
        """A numeric predictor's raw values, which logistic regression will square."""
        heading = self.table.heading
        values = self.codings[i].numbers(self.table.columns[i], heading.decimal_comma)
        if not 1e-70 <= max(map(abs, filter(None, values)), default=1) <= 1e70:
            raise InputError(
                f"{heading.source}: rescale {quote(self.names[i])}; its largest "
                "value is outside the limits of 1e-70 and 1e70"
            )
        return values


def make_dataset(
    table: Table, labels: Table | None, options: DataOptions, fewest_classes: int = 2
) -> Dataset:
    """The class is the one column of `labels` or, without that, a column of `table`."""
    roles = find_roles(table.heading, options, has_target=labels is None)
    gaps = gaps_only([*table.heading.na, *options.na], options.ignore_case)
    source, j = (table, roles.target or 0) if labels is None else (labels, 0)
    phenotype = table.heading.plink and roles.target == PHENOTYPE
    classes = learn_classes(source, j, gaps, phenotype, fewest_classes)
    predictors = replace(table.select(roles.predictors), empty_lines=())
    _note_roles(roles, predictors, labels)
    if len(classes.rows) < len(table):
        predictors = predictors.take(classes.rows)
    column, comma = source.columns[j], source.heading.decimal_comma
    keys = [classes.coding.key(text, comma) for text in column.values]
    target = Typed(classes.name, column, "class", classes.coding, source.heading, keys)
    uncoded = Dataset(
        roles, classes, predictors, gaps, options.missing_level, options.allow_absent
    )
    return coded(uncoded, roles.types, [(classes.name, doubts(target))])


def _note_roles(roles: Roles, predictors: Table, labels: Table | None) -> None:
    heading, find = roles.heading, predictors.heading.find
    leak = None if labels is None else find("class")
    if labels is not None and leak is not None and predictors[leak] == labels[0]:
        name = quote(predictors.names[leak])
        note("leak", f"the predictor {name} is y itself; drop it, or give no y")
    if roles.target_guessed and (i := find("PHENOTYPE")) is not None:
        note(
            "phenotype",
            f"{heading.source}: not a .raw, so the class is the last column, "
            f"{quote(heading.names[-1])}; for the other, give --target {predictors.names[i]}",
        )
    firsts = list(zip(predictors.names, predictors.columns[:20]))
    recur = [
        x
        for x, column in firsts
        if x in column.values and len({*column.values} - GAPS) > 1
    ]
    if heading.header_guessed and len(recur) > max(1, len(firsts) / 2):
        message = f"these names are values of their own columns: {quoted(recur)}"
        note(
            "header", f"{heading.source}: {message}; use --no-header if line 1 is data"
        )
    if het := het_columns(heading):
        names = quoted(heading.names[j] for j in het)
        note(
            "het",
            f"{heading.source}: left out, as each would count its SNP twice: {names}",
        )


class _Reading(NamedTuple):
    coding: Coding
    codes: tuple[int, ...]  # of each of the column's values
    doubts: dict[str, str]


def coded(
    data: Dataset,
    types: Mapping[int | None, Type],
    doubtful: Sequence[tuple[str, dict[str, str]]] = (),
) -> Dataset:
    """The dataset with each predictor typed, coded and counted."""
    counter = ClassCounter(data.classes.y, data.classes.counts)
    codings, counts, doubtful = [], [], list(doubtful)
    known: dict[Hashable, _Reading] = {}  # genotype columns share a few sets of values
    columns = data.table.columns
    for i, column in enumerate(track(columns, "counting: column", len(columns))):
        key = column.values, types.get(i, types[None])
        if (reading := known.get(key)) is None:
            reading = _read(data, i, key[1])
            if not reading.coding.numeric:
                known[key] = reading
        codings.append(reading.coding)
        counts.append(counter.counts(column, reading.codes, len(reading.coding.levels)))
        if reading.doubts:
            doubtful.append((data.names[i], reading.doubts))
    note_doubts(data.table.heading.source, doubtful)
    return replace(data, codings=codings, counts=counts)


def _read(data: Dataset, i: int, kind: Type) -> _Reading:
    column, comma = data.table.columns[i], data.table.heading.decimal_comma
    column = column._replace(values=tuple(column.values))  # they are read several times
    if isinstance(kind, tuple):
        coding = learn_coding(data.gaps, kind, comma, "categorical", sort=False)
        if not kind or len(coding.levels) < len(kind):
            raise InputError("--levels needs distinct values that are not missing")
    else:
        coding = learn_coding(data.gaps, column.values, comma, kind)
    keys = [coding.key(text, comma) for text in column.values]
    if coding.numeric:
        pairs = zip(map(keys.__getitem__, column.codes), data.classes.y)
        if observed := [
            p for p in pairs if p[0] is not None and not isinstance(p[0], str)
        ]:
            coding = coding.with_cuts(mdl_cuts(*zip(*observed)))
    codes = tuple(map(coding.code_of, keys))
    if (unseen := len(coding.levels) + 1) in codes:
        row = next(row for row, k in enumerate(column.codes) if codes[k] == unseen)
        text, name = quote(column.values[column.codes[row]]), quote(data.names[i])
        what = "a number" if coding.numeric else "one of its --levels"
        raise InputError(f"{data.table.where(row)}: {text} in {name} is not {what}")
    heading, level = data.table.heading, data.missing_level
    typed = Typed(data.names[i], column, kind, coding, heading, keys, level)
    return _Reading(coding, codes, doubts(typed))
