"""The door for options: each is checked once, and turned into one plain form."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from .._messages import InputError, quote
from ._cells import text_of, tidy

Name = str | int  # a column's name, or its index from 0


def _is(kind: type, value: Any) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _described(value: Any) -> str:
    return f"{type(value).__name__} {quote(value)}"


def real(option: str, value: Any, low: float, high: float, ends: bool = True) -> float:
    """A number between these bounds, which `ends` includes."""
    if not _is(Real, value):
        raise InputError(f"{option} must be a number, not the {_described(value)}")
    number = value if isinstance(value, int) else float(value)
    if not (low <= number <= high if ends else low < number < high):
        span = f"be from {low:g} to" if ends else f"lie between {low:g} and"
        raise InputError(f"{option} must {span} {high:g}, not {quote(value)}")
    return float(number)


def whole(option: str, value: Any, low: int, high: int) -> int:
    if not _is(Integral, value) or not low <= value <= high:
        span = f"a whole number from {low:,} to {high:,}"
        raise InputError(f"{option} must be {span}, not the {_described(value)}")
    return int(value)


def switch(option: str, value: Any) -> bool:
    if str(value) not in ("True", "False", "1", "0") or isinstance(value, str):
        raise InputError(f"{option} must be True or False, not {quote(value)}")
    return bool(value)


def choice(option: str, value: Any, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option} takes {', '.join(choices)}; not {quote(value)}")
    return value


def listed(items: Any) -> list[Any]:
    """None, one item or several, as a list."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        return [] if items is None else [items]
    return list(items)


def choices(option: str, values: Any, among: Iterable[str]) -> tuple[str, ...]:
    """One or more, each once."""
    chosen = [choice(option, value, among) for value in listed(values)]
    if not chosen:
        raise InputError(f"{option} cannot be empty; it takes {', '.join(among)}")
    return tuple(dict.fromkeys(chosen))


def texts(values: Any) -> tuple[str, ...]:
    return tuple(tidy(text_of(value)) for value in listed(values))


def column(option: str, name: Any) -> Name:
    if not isinstance(name, str) and not _is(Integral, name):
        raise InputError(f"{option} takes a column's name or index, not {quote(name)}")
    return name if isinstance(name, str) else int(name)


def columns(option: str, names: Any) -> tuple[Name, ...]:
    return tuple(column(option, name) for name in listed(names))


def by_column(option: str, value: Any) -> dict[Name | None, Any]:
    """A value for all predictors, whose key is None, or a mapping for some."""
    if not isinstance(value, Mapping):
        return {} if value is None else {None: value}
    return {k if k is None else column(option, k): v for k, v in value.items()}
