"""Which column is the class, which are identifiers, and what the user said of the rest."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..messages import InputError, quote
from . import plink
from .cells import DATE, GAP
from .columns import FEW, Declared, Key, Reading
from .layout import CLASS_NAME
from .options import DataOptions
from .table import Column, Table

# These match a name that is written as lower-case words between blanks.
_PEOPLE = (
    "pat(ient)?|participant|respondent|subj(ect)?|person|individual|donor|animal"
    "|customer|client|user|member|employee|student|passenger"
)
_PERSON = re.compile(
    rf"[ir]id|ptid|seqn|usubjid|mrn|ssn|({_PEOPLE}) ?(id|no|nr|nbr|num|number|code|key)"
)
_IDENTIFIER = re.compile(
    rf"(.* )?(id|identifier|uuid|guid|barcode|accession|{_PERSON.pattern})|id .*|[efps]id"
    r"|(study|lab|hh|household|family|unique)id|id(no|nr|num|number)"
    r"|(patient|participant|respondent)( name)?|name"
    r"|(sample|specimen|record|account|case|serial) ?(id|no|nr|num|(code )?number|code|key)"
)
_ROW_NUMBER = re.compile(r"index|idx|obs|no|nr|sample|row ?(names?|id|no|number)?")
_COUNT = re.compile(r"freq(uency)?|counts?|n|n ?obs|(n|num|number)( of)? (cases|rows)")
# A last column so named stays the class, whichever other column a test file lacks.
_CLASS_IF_LAST = re.compile(
    rf"(?i){CLASS_NAME.pattern}|y|status|diagnosis|response|result|classification"
)


class Roles(NamedTuple):
    """The options, as positions in a table. Labels given apart follow its last column."""

    target: int
    named: bool  # whether the user named it
    vouched: bool  # whether the user said that its every value is a class
    id: int | None
    candidates: Sequence[int]  # the predictors, and any identifiers among them
    declared: Mapping[int | None, Declared]  # by column; the key None is for the rest
    remarks: Sequence[str]


def find_roles(table: Table, labels: Table | None, options: DataOptions) -> Roles:
    position, names = table.heading.position, table.names
    raw = plink.is_raw(names)
    id, named = (x if x is None else position(x) for x in (options.id, options.target))
    left_out, remarks = {id, *map(position, options.ignore)}, []
    declared = _declared(table, labels, options)
    _refuse_contingency_table(table, {*declared, named}, left_out)
    if labels is not None:
        target, left_out, named = len(names), left_out | {named}, None
    elif named is not None or raw:
        target = plink.PHENOTYPE if named is None else named
    else:
        target = _default_target(table, left_out, options.allow_absent)
        if target < len(names) - 1:
            why = "the test file lacks it" if target in table.lacking else "of its name"
            remarks.append(f"{quote(names[target])} is the class, because {why}")
    if target in left_out:
        cause = "is the class, so it cannot be the id or be ignored; see --target"
        raise InputError(f"{table.source}: {quote(names[target])} {cause}")
    if raw:
        het = plink.het_columns(names)
        left_out |= {*range(6), *het} - {target, *({plink.SEX} & {*declared})}
        if het:
            remarks.append("_HET columns left out, as each would count its SNP twice")
    for j, said in declared.items():
        misused = j in left_out or (j == target and said.kind == "numeric")
        if j is not None and misused:
            option = "--levels" if said.levels else f"--{said.kind}"
            raise InputError(f"{option}: {quote([*names, 'y'][j])} is not a predictor")
    vouched, rest = target in declared, declared[None]
    levels = declared[target].levels if vouched else None
    if rest.kind == "detect":
        categorical = rest._replace(kind="categorical")
        declared = dict.fromkeys(table.heading.categorical, categorical) | declared
    for j, said in declared.items():
        if said.kind == "categorical" and said.levels is None:
            declared[j] = said._replace(levels=rest.levels)
    if raw and plink.SEX in declared:
        declared[plink.SEX] = declared[plink.SEX]._replace(role="sex")
    role = "phenotype" if raw and target == plink.PHENOTYPE else "class"
    declared[target] = rest._replace(kind="categorical", levels=levels, role=role)
    candidates = [j for j in range(len(names)) if j not in left_out and j != target]
    return Roles(target, named is not None, vouched, id, candidates, declared, remarks)


def _declared(
    table: Table, labels: Table | None, options: DataOptions
) -> dict[Any, Declared]:
    """What --numeric, --categorical and --levels say, by position."""
    role = "snp" if plink.is_raw(table.names) else "predictor"
    na = (*table.heading.na, *options.na)
    rest = Declared(role=role, na=na, ignore_case=options.ignore_case)
    given = [(name, "numeric", None) for name in options.numeric]
    given += [(name, "categorical", None) for name in options.categorical]
    given += [(name, "categorical", x) for name, x in (options.levels or {}).items()]
    declared: dict[int | None, Declared] = {}
    of_labels = set() if labels is None else {"y", *labels.names} - {*table.names}
    for name, kind, levels in given:
        if name in of_labels:
            j: int | None = len(table.names)
        else:
            j = None if name in (None, "all") else table.heading.position(name)
        if j in declared and declared[j].kind != kind:
            option = "--categorical" if levels is None else "--levels"
            which = "all columns" if j is None else quote(name)
            raise InputError(f"--numeric and {option} both name {which}")
        declared[j] = rest._replace(kind=kind, levels=levels)
    return {None: rest} | declared


def beside(train: Table, test: Table) -> Table:
    """The training table, knowing the columns that the test table lacks.

    It knows none if the test table has a name of its own, which may be a misspelling.
    """
    if not test.heading.named or train.names == test.names:
        return train
    if any(train.heading.find(x) is None and not _is_id(x) for x in test.names):
        return train
    lacking = [j for j, x in enumerate(train.names) if test.heading.find(x) is None]
    return replace(train, lacking=lacking)


def _default_target(table: Table, left_out: Collection[Any], allow_absent: bool) -> int:
    names, last = table.names, len(table.names) - 1
    used = [j for j in range(len(names)) if j not in left_out]
    likely = [j for j in used if CLASS_NAME.fullmatch(names[j])]
    if likely and likely[-1] == used[-1]:
        last = used[-1]
    lacking = [j for j in table.lacking if j not in left_out and not _is_id(names[j])]
    doubtful = not _CLASS_IF_LAST.fullmatch(names[last]) and not allow_absent
    if lacking == [last] or (len(lacking) == 1 and doubtful):
        return lacking[0]
    for j in likely:
        if j != last and (last not in likely or names[j].casefold() == "class"):
            cause = f"the class may be {quote(names[j])} or {quote(names[last])}"
            cure = " or ".join(f"--target {shlex.quote(names[k])}" for k in (j, last))
            raise InputError(f"{table.source}: {cause}; give {cure}")
    return last


def is_measurement(column: Column[Key]) -> bool:
    """Whether a would-be class has too many values, each of too few rows, to be one."""
    sizes = Counter(column.cells())
    r_T, lone = len(sizes), sum(size == 1 for size in sizes.values())
    numbers = [key for key in sizes if not isinstance(key, str | None)]
    fractions = any(x % 1 for x in numbers)
    if r_T <= FEW or 2 * len(numbers) < r_T:
        return lone > max(3, r_T / 2) and (fractions or r_T > FEW)
    numbered = min(numbers) in (0, 1) and max(numbers) < 1.5 * r_T
    thin = r_T > 2 * FEW or r_T**2 > 2 * sizes.total()
    return fractions or lone > 2 or (thin and not numbered)


def _words(name: str) -> str:
    """PatientID, patientID2 and patient_id are all "patient id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?i:(?<=id))\d$", " ", name)
    parted = parted.replace("#", " no")
    return " ".join(re.findall(r"[^\W_]+", parted)).casefold()


def _is_id(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(_words(name)))


def names_someone(table: Table, j: int) -> bool:
    """Whether a column of many values is named like an identifier. A subject may be art."""
    name = _words(table.names[j])
    is_id = _IDENTIFIER.fullmatch(name)
    if not is_id and not re.fullmatch(_PEOPLE, name):
        return False
    texts = table.column(j).values
    codes = (re.search(r"\d", text) or GAP.fullmatch(text) for text in texts)
    return len(texts) > FEW and bool(is_id or all(codes))


def names_a_person(name: str) -> bool:
    return bool(_PERSON.fullmatch(_words(name)))


def identifies(
    table: Table, j: int, reading: Reading, column: Column[Any]
) -> str | None:
    """Why a column is an identifier, if it is one."""
    fractions = (isinstance(x, float) and x % 1 for x in column.values)
    if reading.declared.kind != "detect" or (reading.numbers and any(fractions)):
        return None
    if len(keys := set(column.values) - {None}) <= FEW:
        return None
    name = _words(table.names[j])
    if names_someone(table, j) or name.startswith("unnamed "):
        return "named like one"
    cells = [key for key in column.cells() if key is not None]
    if reading.numbers:
        distinct = len(keys) == len(cells) and str not in set(map(type, keys))
        counts = distinct and (_ROW_NUMBER.fullmatch(name) or _counts(cells))
        return "it counts the rows" if counts else None
    if len(cells) < 2 * len(keys):
        return "fewer than two rows a value"
    # Add-one counts favour noise up to several rows a value, and new rows have new dates.
    dates = sum(bool(DATE.match(str(key))) for key in keys) > 0.9 * len(keys)
    return "dates" if dates and len(cells) < 10 * len(keys) else None


def _counts(numbers: list[float]) -> bool:
    """Whether these distinct numbers lie too close together for measurements.

    N of those would repeat about N² / 2 span times. Of rising numbers less is asked.
    """
    N, span = len(numbers), max(numbers) - min(numbers)
    likely = N**2 / 10 if numbers == sorted(numbers) else min(N**2 / 20, 4 * N)
    return span < max(1.2 * N, likely)


def _refuse_contingency_table(
    table: Table, named: Collection[Any], left_out: Collection[Any]
) -> None:
    """A column of counts, beside categories that never repeat though chance would."""
    rows = len(table)
    used = [j for j in range(len(table.names)) if j not in left_out]
    for j in used if len(used) < 50 else ():
        if j in named or not _COUNT.fullmatch(_words(name := table.names[j])):
            continue
        others = [table.column(k) for k in used if k != j]
        sizes = [len(column.values) for column in others]
        repeating = max(sizes, default=rows) < 0.8 * rows
        dense = repeating and 2 * math.prod(sizes) <= rows**2
        counts = all(re.fullmatch(r"[\d,]*(\.0+)?", x) for x in table.column(j).values)
        if counts and dense and len({*zip(*(x.codes for x in others))}) == rows:
            cause = f"no row repeats and {quote(name)} holds counts, as in a contingency table"
            cure = f"write each row that often, or give --numeric {shlex.quote(name)}"
            raise InputError(f"{table.source}: {cause}; {cure} if it is a predictor")
