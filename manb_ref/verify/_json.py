"""Strict JSON out, in which infinities are strings; JSON in, with its digits kept."""

import json
import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from importlib import resources
from typing import Any


def strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    return (
        str(value) if isinstance(value, float) and not math.isfinite(value) else value
    )


def with_infinities(value: Any) -> Any:
    """A copy, in which the strings that `strict` makes are numbers again."""
    if isinstance(value, dict):
        return {key: with_infinities(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(with_infinities, value))
    return float(value) if value in ("inf", "-inf", "nan") else value


def dumps(value: Any, indent: str = "") -> Iterator[str]:
    """A line for each entry of the top two levels: readable, and good for diff."""
    items = value.values() if isinstance(value, dict) else value
    nested = isinstance(value, dict | list) and any(
        isinstance(x, dict | list) for x in items
    )
    if len(indent) > 2 or not (nested or (isinstance(value, dict) and value)):
        yield json.dumps(strict(value), allow_nan=False)
        return
    keys = (
        [f"{json.dumps(key)}: " for key in value]
        if isinstance(value, dict)
        else [""] * len(value)
    )
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    for i, (key, item) in enumerate(zip(keys, items)):
        yield f"{',' if i else opening}\n{indent}  {key}"
        yield from dumps(item, indent + "  ")
    yield f"\n{indent}{closing}" + "\n" * (not indent)


def loads(text: str | bytes) -> Any:
    """Fractions come as `Decimal`. Anything that is not JSON raises ValueError."""
    try:
        return json.loads(
            text, parse_float=Decimal, parse_constant=Decimal, parse_int=_whole
        )
    except (RecursionError, ArithmeticError):
        raise ValueError("nested too deeply, or a number is out of range") from None


def as_json(value: Any) -> Any:
    """A Python value as `loads` would give it. What JSON cannot hold is a ValueError."""
    try:
        return loads(json.dumps(value, default=_plain))
    except (TypeError, RecursionError) as error:
        raise ValueError(error) from None


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else float(value)


def _whole(text: str) -> int | Decimal:
    return int(text) if len(text) < 300 else Decimal(text)


def shipped(name: str) -> Any:
    """One of this folder's data files."""
    return json.loads(resources.files(__package__).joinpath(name).read_bytes())
