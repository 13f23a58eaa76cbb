"""Which column is the class, which are identifiers, and what the user said of the rest.

The rules are those of docs/input.md, "Columns".
"""

import math
import re
import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..messages import InputError, Loss, quote, typed
from . import plink
from .cells import CLASS_NAME, DATE, FEW, is_mark, number
from .columns import Declared, Key, Keyed, Reading
from .options import DataOptions
from .table import Column, Table

# These match a name that is written as lower-case words between blanks.
_PEOPLE = (
    "pat(ient)?|participant|respondent|subj(ect)?|person|individual|donor|animal"
    "|customer|client|user|member|employee|student|passenger"
)
_NUMBER = " ?(id|no|nr|nbr|num|(code )?number|code|key)"
_PERSON = re.compile(f"[ir]id|ptid|seqn|usubjid|mrn|ssn|({_PEOPLE}){_NUMBER}")
_IDENTIFIER = re.compile(
    f"(.* )?(id|identifier|uuid|guid|barcode|accession|{_PERSON.pattern})"  # mother_id
    "|id .*|id(no|nr|num|number)|([efps]|study|lab|hh|household|family|unique)id"
    f"|(sample|specimen|record|account|case|serial){_NUMBER}"
    "|(patient|participant|respondent)( name)?|name"
)
_ROW_NUMBER = re.compile(r"index|idx|obs|no|nr|sample|row ?(names?|id|no|number)?")
_COUNT = re.compile(r"freq(uency)?|counts?|n|n ?obs|(n|num|number)( of)? (cases|rows)")
_TOTAL = re.compile(r"(?i)#|\W*(grand )?(totals?|sum|mean|average|end|\d+ rows?)\b")
Said = dict[Any, Declared]  # by column; the key None is for the rest


class Roles(NamedTuple):
    """The options, as positions in a table. Labels given apart follow its last column."""

    target: int
    named: bool  # whether the user named it
    vouched: bool  # whether the user said that its every value is a class
    id: int | None
    candidates: Sequence[int]  # the predictors, and any identifiers among them
    declared: Said
    remarks: Sequence[str]


def find_roles(table: Table, labels: Table | None, options: DataOptions) -> Roles:
    position, names = table.heading.position, table.names
    raw, remarks = plink.is_raw(names), []
    id, named = (x if x is None else position(x) for x in (options.id, options.target))
    left_out = {id, *map(position, options.ignore)}
    declared = _declared(table, labels, options)
    _refuse_contingency_table(table, {*declared, named}, left_out)
    if labels is not None:
        target, left_out, named = len(names), left_out | {named}, None
    elif named is not None or raw:
        target = plink.PHENOTYPE if named is None else named
    else:
        target = _last_column(table, left_out)
    if target in left_out:
        cause = "is the class, so it cannot be the id or be ignored; see --target"
        raise InputError(f"{table.source}: {quote(names[target])} {cause}")
    if raw:
        het = plink.het_columns(names)
        left_out |= {*range(6), *het} - {target, *({plink.SEX} & {*declared})}
        why = "_HET columns left out, as each would count its SNP twice"
        remarks = [Loss(f"{table.source}: {why}")] if het else []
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


def _declared(table: Table, labels: Table | None, options: DataOptions) -> Said:
    """What --numeric, --categorical and --levels say, by position."""
    role = "snp" if plink.is_raw(table.names) else "predictor"
    na = (*table.heading.na, *options.na)
    rest = Declared(role=role, na=na, ignore_case=options.ignore_case)
    given = [(name, "numeric", None) for name in options.numeric]
    given += [(name, "categorical", None) for name in options.categorical]
    given += [(name, "categorical", x) for name, x in (options.levels or {}).items()]
    declared: Said = {}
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


def _last_column(table: Table, left_out: Collection[Any]) -> int:
    """It is the class. Stops at `label, age, town`, and leaves `label, age, class`."""
    *others, last = table.names
    used = (name for j, name in enumerate(others) if j not in left_out)
    likely = list(filter(CLASS_NAME.fullmatch, used))
    if likely and not CLASS_NAME.fullmatch(last) and len(others) not in left_out:
        cause = f"the class may be {quote(likely[0])} or {quote(last)}"
        cure = f"--target {shlex.quote(likely[0])} or --target {shlex.quote(last)}"
        raise InputError(f"{table.source}: {cause}; give {cure}")
    return len(others)


def is_measurement(classes: Sequence[Key]) -> bool:
    """Whether most values occur once, or many numbers do not count up from 0 or 1.

    >>> is_measurement([*range(20, 40)] * 5), is_measurement([*range(20)] * 5)
    (True, False)
    """
    sizes = Counter(key for key in classes if key is not None)
    numbers = [key for key in sizes if not isinstance(key, str)]
    fractions, lone = any(x % 1 for x in numbers), [*sizes.values()].count(1)
    if lone > max(3, len(sizes) / 2) and (fractions or len(sizes) > FEW):
        return True
    if len(numbers) <= FEW:
        return False
    return fractions or min(numbers) not in (0, 1) or max(numbers) >= 1.5 * len(numbers)


def refuse_heading_or_total(table: Table, j: int, y: Sequence[Key]) -> None:
    """Stops at a row whose class no other row has, if more shows that it is no case.

    Takes one that begins like a total or a comment, or is the last and has one cell.
    Where the other classes are large, it takes the first row too, and the last if it has
    a sum or a mean. Leaves any other rare class.
    """
    sizes, last = Counter(y), len(y) - 1
    lone = [y.index(t) for t, N in sizes.items() if N == 1]
    first, footer = table[0] if lone else [], table.footer if j == 0 else None
    found = [k for k in lone if _TOTAL.match(first[k]) or first[k] == footer]
    summed = isinstance(y[-1], float) and (y[-1] % 1 or y[-1] > len(sizes))
    large = sum(N >= FEW for N in sizes.values()) == len(sizes) - len(lone) > 1
    if large and {0, last if summed else 0}.issuperset(lone):
        found = lone
    for row in found:
        cell = f"{quote(table[j][row])} in {quote(table.names[j])}"
        cure = "delete the line" if row or table.heading.named else "use --header"
        raise InputError(
            f"{table.where(row)}: no other row has {cell}, so this may be a heading or "
            f"a total; {cure}, or give --categorical {typed([table.names[j]])} if not"
        )


def _words(name: str) -> str:
    """PatientID, patientID2 and patient_id are all "patient id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?i:(?<=id))\d$", " ", name)
    return " ".join(re.findall(r"[^\W_]+", parted.replace("#", " no"))).casefold()


def names_a_person(name: str) -> bool:
    """Whether this is a person's identifier, by its name.

    >>> names_a_person("PatientID"), names_a_person("visit_id")
    (True, False)
    """
    return bool(_PERSON.fullmatch(_words(name)))


def names_someone(table: Table, j: int) -> bool:
    """Whether a column of many values is named like an identifier.

    Takes `subject` over s1, s2, and leaves it over art, music.
    """
    name = _words(table.names[j])
    is_id = _IDENTIFIER.fullmatch(name)
    if not is_id and not re.fullmatch(_PEOPLE, name):
        return False
    texts = table.column(j).values
    codes = (re.search(r"\d", text) or is_mark(text) for text in texts)
    return len(texts) > FEW and bool(is_id or all(codes))


def is_identifier(table: Table, j: int, as_read: Reading, column: Keyed) -> str | None:
    """Why a column is one, if it is. Takes `patient_id`, and leaves `ID` over 1.5, 2.5."""
    fractions = (isinstance(x, float) and x % 1 for x in column.values)
    if as_read.declared.kind != "detect" or (as_read.numbers and any(fractions)):
        return None
    if len(keys := set(column.values) - {None}) <= FEW:
        return None
    name, rows = _words(table.names[j]), len(table) - column.cells().count(None)
    numbered = len(keys) == rows and _ROW_NUMBER.fullmatch(name)
    if names_someone(table, j) or name.startswith("unnamed ") or numbered:
        return "named like one"
    if as_read.numbers:
        return None
    if rows < 2 * len(keys):
        return "fewer than two rows a value"
    # Add-one counts favour noise up to several rows a value, and new rows have new dates.
    dates = sum(bool(DATE.match(str(key))) for key in keys) > 0.9 * len(keys)
    return "dates" if dates and rows < 10 * len(keys) else None


def numbers_the_rows(cells: Sequence[str]) -> bool:
    """Whether the numbers among these are 0 to N - 1 or 1 to N, in any order.

    >>> numbers_the_rows(["2", "1", "3"]), numbers_the_rows(["1990", "1991", "1992"])
    (True, False)
    """
    numbers = sorted(x for x in map(number, cells) if x is not None)
    return any(numbers == [*range(k, k + len(numbers))] for k in (0, 1) if numbers)


def refuse_row_numbers(table: Table, j: int, column: Column[Any]) -> None:
    """Stops at distinct whole numbers that number the rows, or are R's first column X.

    `column` is of the rows that have a class, and `table` has them all.
    """
    name, values = table.names[j], column.values
    if len(values) < len(column.codes) or any(x is None or x % 1 for x in values):
        return
    if (j, name) == (0, "X") or numbers_the_rows(table[j]):
        cure = f"if so --ignore {typed([name])}, and if not --numeric {typed([name])}"
        raise InputError(f"{table.source}: {quote(name)} may number the rows; {cure}")


def _refuse_contingency_table(table: Table, named: set[Any], out: set[Any]) -> None:
    """Takes counts named so, beside categories that never repeat though chance would.

    Leaves a column `count` in a table with two like rows, or with a measurement.
    """
    rows = len(table)
    used = [j for j in range(len(table.names)) if j not in out]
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
            cure = f"write each row that often, or give --numeric {typed([name])}"
            raise InputError(f"{table.source}: {cause}; {cure} if it is a predictor")
