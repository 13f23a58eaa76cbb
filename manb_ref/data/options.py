"""The options that say how a table is read as training data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..options import Name, by_column, column, columns, listed, one_of, option, switch
from .cells import text_of, tidy


def texts(_: str, values: Any) -> tuple[str, ...]:
    return tuple(tidy(text_of(value)) for value in listed(values))


@dataclass(kw_only=True, eq=False)
class DataOptions:
    """Once checked, `levels` is None or a mapping in which the key None is the rest."""

    target: Name | None = option(
        None,
        column,
        "COL",
        "the class column (PHENOTYPE in a .raw, else the last)",
    )
    id: Name | None = option(
        None, column, "COL", "names each row in the output; not a predictor"
    )
    ignore: Sequence[Name] = option(
        (), columns, "COLS", "columns that are not predictors"
    )
    numeric: Sequence[Name] = option(
        (), columns, "COLS", "read as numbers; all means all the rest"
    )
    categorical: Sequence[Name] = option(
        (),
        columns,
        "COLS",
        "read as categories; all means all the rest; SEX makes that column of a .raw "
        "a predictor",
    )
    levels: Any = option(
        None,
        partial(by_column, check=texts),
        "[COL=]VALUES",
        "declare the values, as in 0,1,2; repeatable",
    )
    missing: str = one_of(
        "skip", "skip|level", "drop a gap's factor, or make it a level (skip)"
    )
    na: Sequence[Any] = option((), texts, "TOKENS", "more tokens for a missing value")
    ignore_case: bool = option(
        False, switch, "", "values that differ only in case are one, even AA, Aa and aa"
    )
    allow_absent: bool = option(
        False, switch, "", "a predictor that the test file lacks is a gap in every row"
    )
