"""The domains of the equations' arguments. No formula is here.

Outside its domain a formula may still give a plausible number. So the package exports
each one through `guarded`, and only a caller from outside pays for the check.
"""

from collections.abc import Callable, Iterator, Mapping, Sized
from functools import partial, wraps
from inspect import signature
from math import inf
from numbers import Integral
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Domain = Callable[[str, Any], None]  # of one argument, given its name and its value
Rule = Callable[[Mapping[str, Any]], None]  # on all the arguments, by name


def guarded(
    function: Callable[P, T], *rules: Rule, **domains: Domain
) -> Callable[P, T]:
    """The function, but for a ValueError that names an argument outside its domain.

    A parameter's domain is found by its name, in `domains` or else in DOMAINS.
    """
    parameters, domains = signature(function), DOMAINS | domains

    @wraps(function)
    def guard(*args: P.args, **kwargs: P.kwargs) -> T:
        call = parameters.bind(*args, **kwargs)
        call.apply_defaults()
        for name, value in call.arguments.items():
            if isinstance(value, Iterator):  # the check must not use it up
                value = call.arguments[name] = list(value)
            if name in domains:
                domains[name](name, value)
        for rule in rules:
            rule(call.arguments)
        return function(*call.args, **call.kwargs)

    guard.__module__ = function.__module__.rpartition(".")[0]  # where pickle finds it
    return guard


def formulas(names: Mapping[str, Any]) -> list[str]:
    """A package's public names: its functions and records, but for those of its domains."""
    found = (name for name, one in names.items() if callable(one) and name[0] != "_")
    return sorted(x for x in found if not names[x].__module__.endswith("domains"))


def within(low: float, high: float) -> Domain:
    def domain(name: str, value: Any) -> None:
        if not low <= value <= high:
            raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value}")

    return domain


def each(domain: Domain) -> Domain:
    def domain_of_all(name: str, values: Any) -> None:
        if not isinstance(values, Sized):
            raise ValueError(f"{name} must be a list, not {values}")
        for value in values:  # type: ignore[attr-defined]
            domain(name, value)

    return domain_of_all


probability, not_negative, a_count = within(0, 1), within(0, inf), within(0, 1e300)
sizes, chances = each(within(1, inf)), each(probability)


def logarithm(name: str, value: float) -> None:
    if value > 0:
        raise ValueError(f"{name} must be a logarithm, and so at most 0, not {value}")


def matrix(name: str, rows: Any, least: int = 0) -> None:
    """At least one row, all of one length from `least`."""
    lengths = {len(row) if isinstance(row, Sized) else -1 for row in rows}
    if len(lengths) != 1 or lengths.pop() < least:
        raise ValueError(f"{name} must be rows of one length, at least {least}")


def rows_of_counts(name: str, rows: Any, least: int = 0) -> None:
    matrix(name, rows, least)
    each(each(a_count))(name, rows)


DOMAINS: dict[str, Domain] = {
    **dict.fromkeys(["arc", "no_arc", "conditional", "marginal", "prior"], probability),
    **dict.fromkeys(
        ["ln_arc", "ln_no_arc", "ln_conditional", "ln_marginal"], logarithm
    ),
    **dict.fromkeys(["dependent", "independent", "m"], not_negative),
    **dict.fromkeys(["likelihoods", "priors", "factors"], each(not_negative)),
    "ln_priors": lambda name, values: logarithm(name, min(values)),
    "arc_priors": chances,
    "counts": partial(rows_of_counts, least=1),
    "class_counts": lambda name, counts: rows_of_counts(name, [counts], 1),
    "smoothing": within(1e-300, 1e300),
    "r_T": within(1, inf),
}


def same_length(name: str, other: str) -> Rule:
    def rule(given: Mapping[str, Any]) -> None:
        if (found := len(given[name])) != (wanted := len(given[other])):
            how = "shorter" if found < wanted else "longer"
            raise ValueError(f"{name} is {how} than {other}: {found}, not {wanted}")

    return rule


def in_logarithms(given: Mapping[str, Any]) -> None:
    """Only the ratio of the two likelihoods counts, so one may be over 1."""
    if given["ln_dependent"] > 1e-6 and given["ln_independent"] > 1e-6:
        logarithm("ln_dependent", given["ln_dependent"])


def problem(given: Mapping[str, Any]) -> None:
    """`rows`, `labels` and `queries` hold codes below `r` and `r_T`."""
    same_length("labels", "rows")(given)
    for t in given["labels"]:
        _code("labels", t, given["r_T"])
    for name in ("rows", "queries"):
        matrix(f"r and {name}", [given["r"], *given[name]])
        for case in given[name]:
            for k, r_i in zip(case, given["r"]):
                if k is not None:
                    _code(name, k, r_i)


def small(given: Mapping[str, Any]) -> None:
    """One `query`, and few enough predictors to visit all their structures."""
    same_length("priors", "r")(given)
    if len(given["r"]) > 12:
        raise ValueError("the enumeration's limit is 12 predictors")
    problem({**given, "queries": [given["query"]]})


def _code(name: str, k: Any, r: int) -> None:
    if not (isinstance(k, Integral) and k in range(r)):
        raise ValueError(f"{name} must hold codes from 0 to {r - 1}, not {k!r}")
