"""Which column is the class, which are identifiers, and what the user said of the rest."""

import difflib
import math
import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..messages import InputError, plural, quote
from ..options import Name
from . import plink
from .cells import DATE, bare, number
from .columns import FEW, Declared, Key, Reading, examine, learn_reading
from .layout import CLASS_NAME
from .options import DataOptions
from .table import Column, Table

# These match a name that is written as lower-case words between blanks.
_IDENTIFIER = re.compile(
    r"(.* )?(id|identifier|uuid|guid|mrn|ssn|barcode|accession)( ?\d+)?|id .*"
    r"|[efips]id|seqn|u?subjid|(patient|participant|respondent)( name)?"
    r"|(patient|pat|pt|subject|participant|respondent|person|customer|client|user|member"
    r"|employee|student|passenger|sample|specimen|record|account|case|serial|study)"
    r" ?(id|no|nr|num|number|code|key|code number)"
)
_PERSON = re.compile(r"subject|subj|person|customer|client|user|individual|donor")
_ROW_NUMBER = re.compile(
    r"unnamed( \d+)+|(index )?level 0|row ?(names?|id|no|nr|num|number|index)"
)
_ROW_NUMBER_IF_UNIQUE = re.compile(
    r"index|idx|obs|row|no|nr|key|record|sample|s no|sr no"
)
_COUNT = re.compile(r"freq(uency)?|counts?|n|n ?obs|(n|num|number)( of)? (cases|rows)")


@dataclass(frozen=True)
class Roles:
    """The options, as positions in a table. Labels given apart follow its last column."""

    target: int
    chosen: bool  # whether the user or the format named the class
    id: int | None
    candidates: Sequence[int]  # the predictors, and any identifiers among them
    declared: Mapping[int | None, Declared]  # by column; the key None is for the rest
    remarks: Sequence[str]


def find_roles(table: Table, labels: Table | None, options: DataOptions) -> Roles:
    heading, names, raw = table.heading, table.names, plink.is_raw(table.names)
    id = None if options.id is None else heading.position(options.id)
    left_out = {id, *map(heading.position, options.ignore)}
    rest = Declared(
        role="snp" if raw else "predictor",
        na=(*heading.na, *options.na),
        ignore_case=options.ignore_case,
    )
    declared, remarks = _declared(table, labels, options, rest), []
    named = None if options.target is None else heading.position(options.target)
    _refuse_contingency_table(table, {*left_out, *declared, named}, left_out)
    if labels is not None:
        target = len(names)
        left_out.add(named)
    elif named is not None:
        target = named
    elif raw:
        target = plink.PHENOTYPE
    else:
        target = _default_target(table, left_out, options.allow_absent)
        if target < len(names) - 1 and target in table.lacking:
            remarks.append(
                f"the class is {quote(names[target])}, which the test table lacks"
            )
    if target in left_out:
        raise InputError(
            f"{table.source}: {quote(names[target])} is the class column, so it cannot "
            "be the id or be ignored; see --target"
        )
    if raw:
        het = plink.het_columns(names)
        left_out |= {*range(6), *het} - ({plink.SEX} & {*declared})
        if plink.SEX in declared:
            declared[plink.SEX] = declared[plink.SEX]._replace(role="sex")
        if het:
            count = plural(len(het), "_HET column")
            remarks.append(f"{count} left out, as each would count its SNP twice")
    for j, said in declared.items():
        if j is not None and (
            j in left_out - {target} or (j == target and said.kind == "numeric")
        ):
            name = names[j] if j < len(names) else "y"
            raise InputError(f"{_option(said)}: {quote(name)} is not a predictor")
    chosen = raw or (labels is None and named is not None) or target in declared
    role: Any = "phenotype" if raw and target == plink.PHENOTYPE else "class"
    levels = declared[target].levels if target in declared else None
    declared[target] = rest._replace(kind="categorical", levels=levels, role=role)
    _complete(declared, table)
    candidates = [j for j in range(len(names)) if j not in left_out and j != target]
    remarks = [f"{table.source}: {remark}" for remark in remarks]
    return Roles(target, chosen, id, candidates, declared, remarks)


def _option(said: Declared) -> str:
    return f"--{said.kind}" if said.levels is None else "--levels"


def _declared(
    table: Table, labels: Table | None, options: DataOptions, rest: Declared
) -> dict[int | None, Declared]:
    """What --numeric, --categorical and --levels say."""
    numeric, categorical = (
        rest._replace(kind="numeric"),
        rest._replace(kind="categorical"),
    )
    given: list[tuple[Name | None, Declared]] = [
        *((None if name == "all" else name, numeric) for name in options.numeric),
        *(
            (None if name == "all" else name, categorical)
            for name in options.categorical
        ),
        *(
            (name, categorical._replace(levels=x))
            for name, x in (options.levels or {}).items()
        ),
    ]
    declared: dict[int | None, Declared] = {}
    for name, said in given:
        j = None
        if (
            labels is not None
            and name in ("y", *labels.names)
            and name not in table.names
        ):
            j = len(table.names)
        elif name is not None:
            j = table.heading.position(name)
        if declared.get(j) == numeric and said != numeric:
            which = "all columns" if name is None else quote(name)
            raise InputError(f"--numeric and {_option(said)} both name {which}")
        declared[j] = said
    if labels is not None and labels.heading.categorical:
        declared.setdefault(len(table.names), categorical)
    declared.setdefault(None, rest)
    return declared


def _complete(declared: dict[int | None, Declared], table: Table) -> None:
    """Add what the table itself says, and the levels that are declared for all."""
    rest = declared[None]
    for j, said in declared.items():
        if said.kind == "categorical" and said.role in ("predictor", "snp"):
            declared[j] = said._replace(
                levels=rest.levels if said.levels is None else said.levels
            )
    if rest.kind == "detect":
        for j in table.heading.categorical:
            declared.setdefault(j, rest._replace(kind="categorical"))
    if rest.role == "snp":  # a column that was added to a .raw names no allele
        for j, name in enumerate(table.names[6:], 6):
            if "_" not in name and declared.get(j, rest).role == "snp":
                declared[j] = declared.get(j, rest)._replace(role="predictor")


def beside(train: Table, test: Table) -> Table:
    """The training table, knowing which of its columns the test table lacks."""
    if not (train.heading.named and test.heading.named) or plink.is_raw(train.names):
        return train
    if train.names == test.names:
        return train
    lacking = [
        j for j, name in enumerate(train.names) if test.heading.find(name) is None
    ]
    spare = [name for name in test.names if train.heading.find(name) is None]
    misspelt = any(
        difflib.get_close_matches(train.names[j], spare)
        or (spare and not train.names[j].isascii())
        for j in lacking[:FEW]
    )
    return train if misspelt else replace(train, lacking=lacking)


def _default_target(
    table: Table, left_out: Collection[int | None], allow_absent: bool
) -> int:
    names, last = table.names, len(table.names) - 1
    likely = [
        j for j, x in enumerate(names) if CLASS_NAME.fullmatch(x) and j not in left_out
    ]
    if likely and all(j in left_out for j in range(likely[-1] + 1, len(names))):
        last = likely[-1]
    lacking = [
        j for j in table.lacking if j not in left_out and not is_named_like_id(names[j])
    ]
    if len(lacking) == 1 and not allow_absent:
        j = lacking[0]
        column = table.column(j)
        cells = examine(column.values, table)
        keys = learn_reading(cells, Declared("categorical", role="class")).keys(cells)
        if j == last or (
            last not in likely and not is_measurement(Column(keys, column.codes))
        ):
            return j
    rivals = [j for j in likely if j != last]
    if last in likely:  # which settles it, unless another is called class outright
        rivals = [j for j in rivals if names[j].casefold() == "class"]
    if rivals:
        first, second = names[rivals[0]], names[last]
        raise InputError(
            f"{table.source}: the class may be {quote(first)} or the last column, "
            f"{quote(second)}; give --target {shlex.quote(first)} or --target {shlex.quote(second)}"
        )
    return last


def is_measurement(column: Column[Key]) -> bool:
    """Whether a would-be class has too many values, each of too few rows, to be one."""
    sizes = Counter(column.cells())
    del sizes[None]
    r_T, lone = len(sizes), sum(size == 1 for size in sizes.values())
    numbers = [key for key in sizes if not isinstance(key, str | None)]
    fractions = any(x % 1 for x in numbers)
    if lone > max(3, r_T / 2) and (fractions or r_T > FEW):
        return True
    if r_T <= FEW or 2 * len(numbers) < r_T:
        return False
    numbered = min(numbers) in (0, 1) and max(numbers) < 1.5 * r_T
    thin = r_T > 2 * FEW or r_T**2 > 2 * sizes.total()
    return fractions or lone > 2 or (thin and not numbered)


def _words(name: str) -> str:
    """PatientID and patient_id are both "patient id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("#", " no")
    return " ".join(re.findall(r"[^\W_]+", parted)).casefold()


def is_named_like_id(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(_words(name)))


def names_someone(name: str, keys: Collection[Key]) -> bool:
    """Whether a column is named like an identifier, and its values could be one's."""
    if len(keys) <= FEW or any(isinstance(key, float) and key % 1 for key in keys):
        return False
    if _PERSON.fullmatch(_words(name)):  # a subject may also be history or art
        return all(re.search(r"\d", str(key)) for key in keys)
    return is_named_like_id(name)


def identifies(name: str, reading: Reading, column: Column[Any]) -> str | None:
    """Why a column is an identifier, if it is one."""
    if reading.declared.kind != "detect" or reading.calls:
        return None
    if reading.measured and any(isinstance(x, float) and x % 1 for x in column.values):
        return None
    keys = set(column.values) - {None}
    if len(keys) <= FEW:
        return None
    if names_someone(name, keys) or _ROW_NUMBER.fullmatch(_words(name)):
        return "named like an identifier"
    rows = len(column.codes) - (
        column.cells().count(None) if None in column.values else 0
    )
    if reading.numbers:
        if len(keys) < rows or any(isinstance(key, str) for key in keys):
            return None
        # Measurements this close together would repeat by chance, about N² / 2 span times.
        close = max(keys) - min(keys) < max(1.2 * rows, min(rows**2 / 20, 4 * rows))
        named = _ROW_NUMBER_IF_UNIQUE.fullmatch(_words(name))
        return "counts the rows" if close or named else None
    if rows < 2 * len(keys):
        return "fewer than two rows a value"
    # Add-one counts favour noise up to several rows a value, and new rows have new dates.
    dates = sum(bool(DATE.fullmatch(bare(str(key)))) for key in keys)
    return "dates" if rows < 10 * len(keys) and dates > 0.9 * len(keys) else None


def _refuse_contingency_table(
    table: Table, spoken_for: Collection[int | None], left_out: Collection[int | None]
) -> None:
    """A column of counts, beside categories that never repeat though chance would."""
    rows, width = len(table), len(table.names)
    for j, name in enumerate(table.names if 2 < width < 50 else ()):
        if j in spoken_for or not _COUNT.fullmatch(_words(name)):
            continue
        counts = [number(text.replace(",", "")) for text in table.column(j).values]
        others = [table.column(k) for k in range(width) if k != j and k not in left_out]
        sizes = [len(column.values) for column in others]
        if (
            all(x is not None and x >= 0 and not x % 1 for x in counts)
            and 1 < max(sizes, default=0) < 0.8 * rows
            and math.prod(sizes) <= rows**2 / 2
            and len(set(zip(*(column.codes for column in others)))) == rows
        ):
            raise InputError(
                f"{table.source}: no row repeats and {quote(name)} holds counts, as in a "
                "contingency table; write each row that many times and delete the column, "
                f"or give --numeric {shlex.quote(name)} if it is a predictor"
            )
