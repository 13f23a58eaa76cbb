"""The Markov boundary: every search with every test, on one sample."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import compress, product
from typing import Any

from ._discrete import (
    Outcome,
    adjusted_g_squared_test,
    adjusted_pearson_test,
    g_squared_test,
    pearson_test,
    shrunk_g_squared_test,
)
from ._gaussian import (
    fisher_z_test,
    gaussian_mi_test,
    pair_moments,
    partial_correlation,
    shrunk_gaussian_mi_test,
    student_test,
)
from ._information import CellsWithMargins
from ._linear import Matrix
from ._sample import CLASS, Sample, Values
from ._searches import fast_iamb, five_rows_a_cell, grow_shrink, iamb, inter_iamb

METHODS: dict[str, Callable[..., list[int]]] = {
    "gs": grow_shrink,
    "iamb": iamb,
    "fast-iamb": fast_iamb,
    "inter-iamb": inter_iamb,
}
DISCRETE = {
    "mi": g_squared_test,
    "mi-adf": adjusted_g_squared_test,
    "mi-sh": shrunk_g_squared_test,
    "x2": pearson_test,
    "x2-adf": adjusted_pearson_test,
}
_OF_RHO = {"cor": student_test, "zf": fisher_z_test, "mi-g": gaussian_mi_test}
GAUSSIAN = (*_OF_RHO, "mi-g-sh")

# Is feature x independent of the class given a set of others, by the test named first?
Tester = Callable[[str, int, frozenset[int]], Outcome]


@dataclass(frozen=True)
class Search:
    method: str
    test: str
    boundary: list[int]
    asked: list[tuple[int, Sequence[int], Outcome]]  # x, given and the answer, in order


def papers_tests(sample: Sample) -> Sequence[str]:
    """The Gaussian tests if every feature that varies is numeric."""
    categorical = any(r > 1 and i not in sample.numeric for i, r in enumerate(sample.r))
    return ("mi", "mi-adf", "mi-sh") if categorical else GAUSSIAN


def search(
    sample: Sample,
    methods: Sequence[str],
    tests: Sequence[str],
    alpha: float,
    watch: Callable[[Tester], Tester] = lambda tester: tester,
) -> Iterator[Search]:
    """Each method with each test. A feature that does not vary is no candidate.

    `watch` wraps the tests, to show progress or to give up.
    """

    def enough_rows(members: Sequence[int]) -> bool:
        levels = (sample.r[i] for i in members)
        return five_rows_a_cell(len(sample.labels), sample.r_T, levels)

    if discrete := [test for test in tests if test in DISCRETE]:
        tester = watch(discrete_tester(sample, discrete))
        varying = [i for i, r in enumerate(sample.r) if r > 1]
        finders = METHODS | {"fast-iamb": partial(fast_iamb, enough_rows=enough_rows)}
        for method, test in product(methods, discrete):
            yield _recorded(method, test, finders[method], varying, tester, alpha)
    if gaussian := [test for test in tests if test in GAUSSIAN]:
        tester = watch(gaussian_tester(sample.labels, sample.values))
        numeric = sorted(sample.numeric)
        varying = [i for i in numeric if len(set(sample.values(i)) - {None}) > 1]
        runs = sorted(product(methods, gaussian), key=lambda run: run[1] == "mi-g-sh")
        for method, test in runs:
            yield _recorded(method, test, METHODS[method], varying, tester, alpha)


def _recorded(
    method: str,
    test: str,
    find: Callable[..., list[int]],
    candidates: Sequence[int],
    tester: Tester,
    alpha: float,
) -> Search:
    asked = []

    def ln_p(x: int, given: Sequence[int]) -> float:
        outcome = tester(test, x, frozenset(given))
        asked.append((x, given, outcome))
        return outcome.ln_p

    return Search(method, test, find(candidates, ln_p, alpha), asked)


def discrete_tester(sample: Sample, tests: Sequence[str]) -> Tester:
    """The searches ask much the same questions, so each table serves all the tests."""

    @cache
    def outcomes(x: int, given: frozenset[int]) -> dict[str, Outcome]:
        cells = CellsWithMargins(sample.cells(x, CLASS, given))
        R, C, L = sample.r[x], sample.r_T, math.prod(sample.r[z] for z in given)
        return {test: DISCRETE[test](cells, R, C, L) for test in tests}

    return lambda test, x, given: outcomes(x, given)[test]


def gaussian_tester(labels: Sequence[int], numbers: Callable[[int], Values]) -> Tester:
    """Each test uses the rows that are complete on its own variables."""
    column = cache(lambda i: [t + 1 for t in labels] if i == CLASS else numbers(i))
    has_gaps = cache(lambda i: None in column(i))

    @lru_cache(256)
    def centred(i: int, gappy: frozenset[int]) -> list[float]:
        values: Sequence[Any] = column(i)
        if gappy:
            complete = (None not in row for row in zip(*map(column, gappy)))
            values = list(compress(values, complete))
        shifted = [v - values[0] for v in values]  # leaves a constant column exactly 0
        mean = math.fsum(shifted) / max(1, len(shifted))
        return [value - mean for value in shifted]

    @cache
    def moments(i: int, j: int, gappy: frozenset[int]) -> tuple[float, float]:
        if i > j:
            return moments(j, i, gappy)
        return pair_moments(centred(i, gappy), centred(j, gappy))

    def matrices(variables: Sequence[int], gappy: frozenset[int]) -> Iterator[Matrix]:
        """The covariances, and their spreads."""
        pairs = [[moments(i, j, gappy) for j in variables] for i in variables]
        return zip(*(zip(*row) for row in pairs))

    @cache
    def rho(variables: Sequence[int], gappy: frozenset[int]) -> float:
        return partial_correlation(next(matrices(variables, gappy)))

    @cache
    def tester(test: str, x: int, given: frozenset[int]) -> Outcome:
        variables = (x, CLASS, *sorted(given))
        gappy = frozenset(filter(has_gaps, variables))
        n = len(centred(CLASS, gappy))
        if n < 2 or (test in _OF_RHO and n <= len(given) + 2):  # no degree of freedom
            return Outcome(0.0, 0, 0.0)
        if test in _OF_RHO:
            return _OF_RHO[test](rho(variables, gappy), n, len(given))
        covariance, spread = matrices(variables, gappy)
        return shrunk_gaussian_mi_test(covariance, spread, n)

    return tester
