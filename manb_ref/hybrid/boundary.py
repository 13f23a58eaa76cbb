"""The Markov boundary: every search with every test, on one sample."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any

from . import discrete, gaussian
from .covariances import Covariances
from .discrete import Outcome
from .linear import Vector, picker
from .sample import CLASS, Sample
from .searches import fast_iamb, five_rows_a_cell, grow_shrink, iamb, inter_iamb

METHODS: dict[str, Callable[..., list[int]]] = {
    "gs": grow_shrink,
    "iamb": iamb,
    "fast-iamb": fast_iamb,
    "inter-iamb": inter_iamb,
}
DISCRETE = {
    "mi": discrete.g_squared_test,
    "mi-adf": discrete.adjusted_g_squared_test,
    "mi-sh": discrete.shrunk_g_squared_test,
    "x2": discrete.pearson_test,
    "x2-adf": discrete.adjusted_pearson_test,
}
OF_RHO = {
    "cor": gaussian.student_test,
    "zf": gaussian.fisher_z_test,
    "mi-g": gaussian.gaussian_mi_test,
}
GAUSSIAN = (*OF_RHO, "mi-g-sh")

Names = Sequence[str]
# Is feature x independent of the class given a set of others, by the test named first?
Tester = Callable[[str, int, frozenset[int]], Outcome]


@dataclass(frozen=True)
class Plan:
    """A search that is ready to run."""

    method: str
    test: str
    find: Callable[..., list[int]]
    candidates: Sequence[int]
    tester: Tester
    against: int | None = None


@dataclass(frozen=True)
class Search:
    method: str
    test: str
    boundary: list[int]
    asked: list[tuple[int, Sequence[int], Outcome]]  # x, given and the answer, in order
    against: int | None = None  # the one of three or more classes set against the rest


def papers_tests(sample: Sample) -> Sequence[str]:
    """The Gaussian tests if every feature that varies is numeric."""
    categorical = any(r > 1 and i not in sample.numeric for i, r in enumerate(sample.r))
    return ("mi", "mi-adf", "mi-sh") if categorical else GAUSSIAN


def plans(sample: Sample, methods: Names, tests: Names) -> Iterator[Plan]:
    """Each method with each test. A Gaussian test takes each class against the rest."""
    if of_counts := [test for test in tests if test in DISCRETE]:
        yield from discrete_plans(sample, methods, of_counts)
    if of_numbers := [test for test in tests if test in GAUSSIAN]:
        # Of two classes, either one is the rest for the other.
        for t in range(sample.r_T) if sample.r_T > 2 else [1]:
            y = [float(label == t) for label in sample.labels]
            against = t if sample.r_T > 2 else None
            yield from gaussian_plans(sample, methods, of_numbers, y, against)


def search(plan: Plan, alpha: float) -> Search:
    asked = []
    as_set = cache(frozenset[int])  # one copy serves all the questions given that set

    def ln_p(x: int, given: Sequence[int]) -> float:
        outcome = plan.tester(plan.test, x, as_set(tuple(given)))
        asked.append((x, given, outcome))
        return outcome.ln_p

    boundary = plan.find(plan.candidates, ln_p, alpha)
    return Search(plan.method, plan.test, boundary, asked, plan.against)


def discrete_plans(sample: Sample, methods: Names, tests: Names) -> Iterator[Plan]:
    """The searches ask much the same questions, so each table serves all the tests."""

    @cache
    def outcomes(x: int, given: frozenset[int]) -> dict[str, Outcome]:
        cells = sample.cells(x, CLASS, given)
        R, C, L = sample.r[x], sample.r_T, math.prod(sample.r[z] for z in given)
        return {test: DISCRETE[test](cells, R, C, L) for test in tests}

    def tester(test: str, x: int, given: frozenset[int]) -> Outcome:
        return outcomes(x, given)[test]

    def enough_rows(members: Sequence[int]) -> bool:
        levels = (sample.r[i] for i in members)
        return five_rows_a_cell(len(sample.labels), sample.r_T, levels)

    varying = [i for i, r in enumerate(sample.r) if r > 1]
    finders = METHODS | {"fast-iamb": partial(fast_iamb, enough_rows=enough_rows)}
    for method, test in product(methods, tests):
        yield Plan(method, test, finders[method], varying, tester)


def gaussian_plans(
    sample: Sample, methods: Names, tests: Names, y: Vector, against: int | None = None
) -> Iterator[Plan]:
    """`y` stands for the class. A test uses the rows complete on its own variables."""
    columns: dict[int, Any] = {i: sample.numbers(i) for i in sorted(sample.numeric)}
    varying = [i for i, values in columns.items() if len(set(values) - {None}) > 1]
    gappy, columns[CLASS] = frozenset(i for i in columns if None in columns[i]), y
    gaps = {i: {k for k, x in enumerate(columns[i]) if x is None} for i in gappy}

    @lru_cache(4)
    def on_rows_with(needed: frozenset[int]) -> Covariances:
        rows = sorted(set(range(len(y))).difference(*(gaps[i] for i in needed)))
        pick = picker(rows)
        return Covariances(lambda i: pick(columns[i]), len(rows))

    @cache
    def rho_and_n(x: int, given: frozenset[int]) -> tuple[float, int]:
        S = on_rows_with(gappy & given | gappy & {x})
        enough = S.n > len(given) + 2  # else no test has a degree of freedom
        return S.partial_correlation(x, CLASS, given) if enough else 0.0, S.n

    @cache
    def tester(test: str, x: int, given: frozenset[int]) -> Outcome:
        if test in OF_RHO:
            return OF_RHO[test](*rho_and_n(x, given), len(given))
        S = on_rows_with(gappy & given | gappy & {x})
        if S.n < 2:
            return Outcome(0.0, 0, 0.0)
        return gaussian.shrunk_gaussian_mi_test(
            *S.matrices(x, (CLASS, *sorted(given))), S.n
        )

    pairs = sorted(product(methods, tests), key=lambda pair: pair[1] == "mi-g-sh")
    for method, test in pairs:
        yield Plan(method, test, METHODS[method], varying, tester, against)
