"""`Queries`: test rows, matched to a training table and coded as it was."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .._messages import InputError, note, plural, quote, quoted, some
from ._cells import number
from ._coding import Coding
from ._column import Column, recode, translation
from ._dataset import Dataset
from ._doubts import GAP_MARK, NEGATIVE_MARKS, Typed, alleles, could_be_gap
from ._matching import match_columns
from ._table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Queries:
    data: Dataset
    table: Table
    target: int | None  # positions in that table
    id: int | None
    columns: Sequence[Column]  # by predictor
    codes: Sequence[Sequence[int]]  # likewise; r_i where there is nothing to use

    def __len__(self) -> int:
        return len(self.table)

    def rows(self, predictors: Sequence[int]) -> Iterator[Sequence[int]]:
        """Each row's codes for these predictors."""
        columns, n = [self.codes[i] for i in predictors], len(self)
        if not all(isinstance(codes, bytes) for codes in columns):
            return zip(*columns)
        cells = b"".join(columns)  # type: ignore[arg-type]
        return (cells[row::n] for row in range(n))

    def numbers(self, i: int) -> list[float | None]:
        comma = self.table.heading.decimal_comma
        values = self.data.codings[i].numbers(self.columns[i], comma)
        for row, value in enumerate(values):
            if value and abs(value) > 1e70:
                where = self.table.where(row)
                raise InputError(f"{where}: {value} is over the limit of 1e70")
        return values

    def truth(self, labels: Table | None = None) -> Sequence[int] | None:
        """Each row's class: r_T if it has none, r_T + 1 if training lacks it."""
        table, j = (self.table, self.target) if labels is None else (labels, 0)
        if j is None:
            return None
        coding, column = self.data.classes.coding, table.columns[j]
        comma, r_T = table.heading.decimal_comma, len(coding.levels)
        if strange := [t for t in column.values if coding.code(t, comma) > r_T]:
            note(
                "unseen class",
                f"{table.heading.source}: classes unseen in training count as wrong, and "
                f"are left out of the log loss: {quoted(sorted(strange))}; name in --na any "
                "that means missing",
            )
        return coding.codes(column, comma)


def make_queries(data: Dataset, table: Table) -> Queries:
    roles, comma = data.roles, table.heading.decimal_comma
    found = match_columns(table.heading, roles, data.allow_absent)
    target, id = (None if j is None else found[j] for j in (roles.target, roles.id))
    if target is None:
        table = table.with_empty_rows()
    gaps = Column(("",), bytes(len(table)))
    positions = (found[j] for j in roles.predictors)
    columns = [gaps if j is None else table.columns[j] for j in positions]

    @lru_cache(128)
    def coder(coding: Coding, values: Sequence[str]) -> tuple[Any, ...]:
        """Each value's key and code, and which values training never showed."""
        keys = [coding.key(text, comma) for text in values]
        r, codes = len(coding.levels), list(map(coding.code_of, keys))
        r_i = r + data.missing_level
        strange = [k for k, code in enumerate(codes) if code > r]
        return keys, translation([min(code, r_i) for code in codes]), strange

    codes, doubtful = [], defaultdict(list)
    for i, (coding, column) in enumerate(zip(data.codings, columns)):
        keys, new_codes, strange = coder(coding, column.values)
        codes.append(recode(column.codes, new_codes))
        if strange or coding.numeric:
            typed = Typed(data.names[i], column, "detect", coding, table.heading, keys)
            for message, example in _doubts(typed, strange, data.table.columns[i]):
                doubtful[message].append(example)
    for message, examples in doubtful.items():
        note(message, f"{table.heading.source}: {message.format(some(examples))}")
    return Queries(data, table, target, id, columns, codes)


def _doubts(
    test: Typed, strange: Sequence[int], training: Column
) -> Iterator[tuple[str, str]]:
    """Messages about a test column with these unseen values, each with its example."""
    name, coding, (values, codes) = quote(test.name), test.coding, test.column
    keys = dict(zip(test.keys, values))
    marks = [text for key, text in keys.items() if key in NEGATIVE_MARKS]
    if coding.numeric and marks and not any(x[:1] == "-" for x in training.values):
        yield GAP_MARK, f"{quote(marks[0])} in {name}"
    if not strange:
        return
    unseen = [values[k] for k in strange]
    if not coding.levels or set(keys.values()) - {*unseen, keys.get(None)}:
        cells = plural(sum(map(set(strange).__contains__, codes)), "cell")
        example = f"{name} ({cells}, such as {quote(unseen[0])})"
        yield (
            "values unseen in training are not used: {}" + _cure(test, unseen),
            example,
        )
    else:
        cure = "; if the two files spell them differently, spell them alike"
        cure = _cure(test, unseen) + cure
        ours = "numbers" if coding.numeric else quoted(coding.levels, 3)
        example = f"{name} ({quote(unseen[0])}, where training has {ours})"
        yield (
            f"no test value could be used, all being unseen in training: {{}}{cure}",
            example,
        )


def _cure(test: Typed, unseen: Sequence[str]) -> str:
    coding, comma = test.coding, test.heading.decimal_comma
    if any(map(could_be_gap, unseen)):
        return "; name in --na those that mean missing"
    if coding.by_number and all(number(text, comma) is not None for text in unseen):
        return "; use --numeric if they are measurements, or --levels if they are codes"
    if not coding.ignore_case and unseen[0].casefold() in map(
        str.casefold, coding.levels
    ):
        return "; if only their case differs, use --ignore-case"
    if alleles(unseen[0]) in filter(None, map(alleles, coding.levels)):
        return "; write each genotype one way"
    return ""
