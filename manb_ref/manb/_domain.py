"""One-line checks, so that an argument outside its domain gives no plausible number."""

from collections.abc import Iterable, Sequence, Sized
from math import inf
from numbers import Integral
from typing import Any


class Counted(tuple[Sequence[Any], ...]):
    """A table that the package counted itself. A genome of them is not checked again."""


def check_within(name: str, value: Any, low: float = 0, high: float = 1) -> None:
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value}")


def check_each(
    name: str, values: Iterable[Any], low: float = 0, high: float = 1
) -> None:
    for value in values:
        check_within(name, value, low, high)


def check_all(low: float, high: float, **arguments: Any) -> None:
    for name, value in arguments.items():
        check_within(name, value, low, high)


def not_logarithms(**arguments: float) -> ValueError:
    """For probabilities that were given in place of their logarithms."""
    name, value = max(arguments.items(), key=lambda item: item[1])
    return ValueError(f"{name} must be a logarithm, and so at most 0, not {value}")


def check_length(name: str, values: Sized, length: int) -> None:
    if not isinstance(values, Sized):
        raise ValueError(f"{name} must be a list, not {values}")
    if len(values) != length:
        how = "shorter" if len(values) < length else "longer"
        sizes = f"{len(values)} entries, not {length}"
        raise ValueError(f"{name} is {how} than what it is zipped with: {sizes}")


def check_matrix(name: str, rows: Sequence[Any], least: int = 0) -> None:
    """At least one row, all of one length from `least`."""
    lengths = {len(row) if isinstance(row, Sized) else -1 for row in rows}
    if len(lengths) != 1 or lengths.pop() < least:
        raise ValueError(f"{name} must be rows of one length, at least {least}")


def check_counts(
    counts: Sequence[Any], smoothing: Any = 1, least: int = 1, name: str = "counts"
) -> None:
    if type(counts) is not Counted:
        check_within("smoothing", smoothing, 1e-300, 1e300)
        check_matrix(name, counts, least)
        check_each(name, (N for row in counts for N in row), 0, 1e300)


def check_problem(
    rows: Any, labels: Sequence[int], queries: Any, r: Sequence[int], r_T: int
) -> None:
    """The arguments that the whole algorithms share. Codes count from 0."""
    check_within("r_T", r_T, 1, inf)
    check_length("labels", labels, len(rows))
    if strange := [t for t in labels if not _is_code(t, r_T)]:
        raise ValueError(
            f"labels must be codes from 0 to {r_T - 1}, not {strange[0]!r}"
        )
    for name, cases in [("rows", rows), ("queries", queries)]:
        check_matrix(f"r and {name}", [r, *cases])
        for case in cases:
            for k, r_i in zip(case, r):
                if k is not None and not _is_code(k, r_i):
                    raise ValueError(
                        f"{name} must hold codes from 0 to {r_i - 1}, not {k}"
                    )


def _is_code(k: Any, r: int) -> bool:
    return isinstance(k, Integral) and k in range(r)


def check_manb(
    r: Sequence[int], priors: Sequence[Any], name: str = "arc_priors"
) -> None:
    check_each("r", r, 1, inf)
    check_length(name, priors, len(r))
    check_each(name, priors)
