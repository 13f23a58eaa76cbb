"""The domains of the hybrid's arguments, as `manb.domains` has MANB's. No formula is here."""

from collections.abc import Callable, Mapping
from math import inf, sqrt
from typing import Any

from ..manb import domains as of_manb
from ..manb.domains import Domain, P, Rule, T, each, matrix, not_negative, within

Given = Mapping[str, Any]
any_number = within(-inf, inf)
alpha = within(5e-324, 1)
share = within(-1e-9, 1 + 1e-9)  # these ranges allow for rounding
correlation = within(-1 - 1e-9, 1 + 1e-9)
logarithm = within(-inf, 1e-9)


def table(name: str, cells: Mapping[Any, int]) -> None:
    not_negative(name, min(cells.values(), default=0))


def ridge(name: str, value: float | None) -> None:
    if value is not None:
        within(0, 1e308)(name, value)


def covariance(name: str, rows: Any) -> None:
    matrix(name, rows, 2)
    if len(rows) != len(rows[0]):
        raise ValueError(f"{name} must be square")
    variances = [row[i] for i, row in enumerate(rows)]
    not_negative(f"a variance in {name}", min(variances))
    bounds = [sqrt(variance) * (1 + 1e-9) + 1e-150 for variance in variances]
    for row, bound in zip(rows, bounds):
        if any(abs(s) / other > bound for s, other in zip(row, bounds)):
            raise ValueError(f"{name} must hold no correlation outside -1 to 1")


DOMAINS = {
    **dict.fromkeys(["prior_odds", "n", "z", "df"], not_negative),
    **dict.fromkeys(["cells", "N_xz"], table),
    **dict.fromkeys(["R", "C", "L", "d"], within(1, inf)),
    **{"ratios": each(not_negative), "rho": correlation, "covariance": covariance},
    **{"alpha": alpha, "threshold": share, "ridge": ridge},
}


def guarded(formula: Callable[P, T], *rules: Rule, **own: Domain) -> Callable[P, T]:
    return of_manb.guarded(formula, *rules, **DOMAINS | own)


def returning(name: str, domain: Domain) -> Rule:
    """For an argument that is a function: it is replaced by one that checks its result."""

    def rule(given: Any) -> None:
        function = given[name]

        def checking(*arguments: Any) -> Any:
            domain(f"what {name} returns", value := function(*arguments))
            return value

        given[name] = checking

    return rule


def centred(given: Given) -> None:
    matrix("u and v", columns := [given["u"], given["v"]], 2)
    if any(abs(sum(w)) > 1e-3 * sum(map(abs, w)) for w in columns):
        raise ValueError("u and v must have mean 0")


def a_slope_for_each(name: str) -> Rule:
    return lambda given: _intercept_and_slopes(given["beta"], len(given[name]))


def factors_by_class(given: Given) -> None:
    of_manb.same_length("ln_factors", "scores")(given)
    matrix("ln_factors", given["ln_factors"])


def cases(given: Given) -> None:
    of_manb.rows_of_counts("Y", Y := given["Y"], 1)
    if not any(map(any, Y)) or (len(Y[0]) == 1 and not all(map(any, Y))):
        raise ValueError("Y must hold each row's count in each class, not its label")


def regression(given: Given) -> None:
    """`X` has a row of numbers, and `Y` a row of counts, for each case."""
    X, Y = given["X"], given["Y"]
    matrix("X", X)
    each(within(-1e308, 1e308))("X", list(map(sum, X)))
    cases(given)
    of_manb.same_length("Y", "X")(given)
    if given["ridge"] is None and not all(map(any, zip(*Y))):
        raise ValueError("Y must have a case of every class, unless ridge is a number")


def a_start(given: Given) -> None:
    if given["ridge"] is None:
        raise ValueError("ridge must be a number")
    if len(given["beta"]) != len(given["Y"][0]) - 1:
        raise ValueError("beta must have a row for each class but the first")
    for row in given["beta"]:
        _intercept_and_slopes(row, len(given["X"][0]))


def raw_numbers(given: Given) -> None:
    length = len(given["rows"]) + len(given["queries"])
    for i, values in (given["numbers"] or {}).items():
        within(0, len(given["r"]) - 1)("the keys of numbers", i)
        each(within(-1e70, 1e70))(f"numbers[{i}]", list(filter(None, values)))
        if len(values) != length:
            raise ValueError(f"numbers[{i}] must have a value for each row and query")


def every_class(given: Given) -> None:
    """Pseudo-counts follow the classes' shares, so they cannot help a class with none."""
    if given["ridge"] is None and len(set(given["labels"])) < given["r_T"]:
        raise ValueError("labels must hold every class, unless ridge is a number")
    if not len(given["labels"]):
        raise ValueError("rows and labels must not be empty")


def _intercept_and_slopes(beta: Any, slopes: int) -> None:
    each(any_number)("beta", beta)
    if len(beta) != slopes + 1:
        wanted = f"an intercept and a slope for each feature, {slopes + 1} in all"
        raise ValueError(f"beta must hold {wanted}, not {len(beta)}")
