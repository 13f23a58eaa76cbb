"""The options that say how a table is read as training data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..options import Name, by_column, column, columns, listed, one_of, option, switch
from .cells import text_of, tidy


def texts(_: str, values: Any) -> tuple[str, ...]:
    return tuple(tidy(text_of(value)) for value in listed(values))


def declared(option: str, values: Any) -> dict[Name | None, tuple[str, ...]]:
    return by_column(option, values, texts)


def _columns(help: str) -> Any:
    return option((), columns, "COLS", help)


@dataclass(kw_only=True, eq=False)
class DataOptions:
    """Once checked, `levels` is None or a mapping in which the key None is the rest."""

    target: Name | None = option(None, column, "COL", "the class (last, or PHENOTYPE)")
    id: Name | None = option(None, column, "COL", "names each row; not a predictor")
    ignore: Sequence[Name] = _columns("columns that are not predictors")
    numeric: Sequence[Name] = _columns("read as numbers; all means all the rest")
    categorical: Sequence[Name] = _columns("read as categories; all means all the rest")
    levels: Any = option(
        None, declared, "[COL=]VALUES", "declare the values, as in 0,1,2; repeatable"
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
