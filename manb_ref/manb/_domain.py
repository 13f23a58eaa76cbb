"""One-line checks, so that an argument outside its domain gives no plausible number."""

import math
from collections.abc import Iterable, Sequence, Sized
from typing import Any


def check_within(name: str, value: Any, low: float = 0, high: float = 1) -> None:
    if not low <= value <= high:
        span = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        span = f"at most {high:g}" if low == -math.inf else span
        raise ValueError(f"{name} must be {span}, not {value}")


def check_each(
    name: str, values: Iterable[Any], low: float = 0, high: float = 1
) -> None:
    for value in values:
        check_within(name, value, low, high)


def check_counts(counts: Sequence[Sequence[Any]], name: str = "counts") -> None:
    if not len(counts):
        raise ValueError(f"{name} must have at least one row")
    r = len(counts[0])
    for row in counts:
        if len(row) != r:
            raise ValueError(f"{name} must have rows of one length")
        for N in row:
            if not 0 <= N < math.inf:
                raise ValueError(f"{name} must be finite and at least 0, not {N}")


def check_length(name: str, values: Sized, length: int, of: str) -> None:
    if len(values) != length:
        raise ValueError(
            f"{name} must have an entry for each {of}: {length}, not {len(values)}"
        )


def check_codes(
    name: str, rows: Iterable[Sequence[int | None]], r: Sequence[int]
) -> None:
    for row in rows:
        check_length(f"each of {name}", row, len(r), "entry of r")
        for k, r_i in zip(row, r):
            if k is not None and k not in range(r_i):
                raise ValueError(
                    f"{name} must hold codes from 0 to {r_i - 1} or None, not {k}"
                )


def check_problem(
    rows: Any, labels: Sequence[int], queries: Any, r: Sequence[int], r_T: int
) -> None:
    """The arguments that the whole algorithms share."""
    check_each("r", r, 1, math.inf)
    check_within("r_T", r_T, 1, math.inf)
    check_length("labels", labels, len(rows), "row")
    if strange := [t for t in labels if t not in range(r_T)]:
        raise ValueError(f"labels must be codes from 0 to {r_T - 1}, not {strange[0]}")
    check_codes("rows", rows, r)
    check_codes("queries", queries, r)
