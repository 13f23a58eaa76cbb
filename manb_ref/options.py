"""Options: each is declared once, checked once, and made plain.

An option is a field of a dataclass. The library's keyword, the command's flag and help,
and the check all come from that one declaration.
"""

import csv
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import field, fields
from numbers import Integral, Real
from typing import Any, TypeVar

from .messages import InputError, quote

R = TypeVar("R")
Name = str | int  # a column's name, or its index from 0
Check = Callable[[str, Any], Any]  # from a flag and its value to the plain value


def option(default: Any, check: Check, value: str, help: str) -> Any:
    """A field. `value` stands for it in the help: "" is a switch, and a|b a choice.

    Where the default is None, None needs no check.
    """
    metadata = {"check": check, "value": value, "help": help}
    return field(default=default, metadata=metadata)


def flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def keyword(flag: str) -> str:
    return flag[2:].replace("-", "_")


def checked(record: R) -> R:
    """A copy of the record, in which each option has its plain value."""
    plain: Any = copy(record)
    vars(plain).clear()
    for one in fields(plain):
        value = getattr(record, one.name)
        if value is not None or one.default is not None:
            value = one.metadata["check"](flag(one.name), value)
        setattr(plain, one.name, value)
    return plain  # type: ignore[no-any-return]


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


def choice(option: str, value: Any, among: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in among:
        raise InputError(f"{option} takes {', '.join(among)}; not {quote(value)}")
    return value


def one_of(default: str, among: str, help: str) -> Any:
    """An option whose value is one of the words in `among`, which is written a|b."""
    words = among.split("|")
    return option(default, lambda name, value: choice(name, value, words), among, help)


def choices(option: str, values: Any, among: Iterable[str]) -> tuple[str, ...]:
    """One or more, each once."""
    chosen = [choice(option, value, among) for value in listed(values)]
    if not chosen:
        raise InputError(f"{option} cannot be empty; it takes {', '.join(among)}")
    return tuple(dict.fromkeys(chosen))


def listed(items: Any) -> list[Any]:
    """None, one item or several, as a list."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        return [] if items is None else [items]
    return list(items)


def comma_list(text: str) -> list[str]:
    """An item that holds a comma is quoted as in CSV."""
    try:
        return next(csv.reader([text], strict=True))
    except csv.Error:
        raise InputError(f"{quote(text)} is not a comma list") from None


def column(option: str, name: Any) -> Name:
    if not isinstance(name, str) and not _is(Integral, name):
        raise InputError(f"{option} takes a column's name or index, not {quote(name)}")
    return name if isinstance(name, str) else int(name)


def columns(option: str, names: Any) -> tuple[Name, ...]:
    return tuple(column(option, name) for name in listed(names))


def by_column(option: str, value: Any, check: Check) -> dict[Name | None, Any]:
    """A value for all predictors, whose key is None, or a mapping for some."""
    given = value if isinstance(value, Mapping) else {None: value}
    names = (name if name is None else column(option, name) for name in given)
    return {name: check(option, one) for name, one in zip(names, given.values())}


def _is(kind: type, value: Any) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _described(value: Any) -> str:
    return f"{type(value).__name__} {quote(value)}"
