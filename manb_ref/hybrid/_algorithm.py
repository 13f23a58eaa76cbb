"""The hybrid whole: find the boundary, split it, fit each part, and join them.

The steps take a `Sample` and not rows, so that they serve however the counting is done.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import getitem

from ..manb import conditional_estimate
from ..manb._counting import Rows, gaps_last
from ..manb._domain import check_each, check_length, check_problem
from ._boundary import METHODS, papers_tests, search
from ._design import design, encode
from ._information import normalised_mutual_information
from ._irls import fit_logistic
from ._linear import Matrix, Vector
from ._odds import ln_hybrid_posterior, log_odds
from ._partition import partition
from ._sample import CLASS, Sample, Values, plain_sample
from ._searches import boundary_union


def classify(
    rows: Rows,
    labels: Sequence[int],
    queries: Rows,
    *,
    r: Sequence[int],
    r_T: int,
    numbers: Mapping[int, Values] | None = None,
    alpha: float = 0.05,
    threshold: float = 0.05,
    ridge: float = 0.0,
    smoothing: float = 1,
) -> list[list[float]]:
    r"""The hybrid: The whole algorithm.

    $$
    P(c \mid \mathbf{f}, \mathbf{e}) \propto
      P_{\mathrm{LR}}(c \mid \mathbf{f}) \prod_{j=1}^{m} P(e_j \mid c)
    $$

    The searches find the features that matter. Algorithm 1 splits them into
    $\mathbf{f}$ for logistic regression and $\mathbf{e}$ for naive Bayes. Each part
    is fitted alone, and Eq. 0.4 joins them.

    `rows` and `queries` hold a code for each feature, from 0, or `None` for a gap.
    `labels` are the classes of the rows, and feature $i$ has `r[i]` codes. If it is
    numeric, those are its bins (`data.mdl_cuts` makes the paper's), and `numbers[i]`
    has its raw values: in the rows, and then in the queries.
    The result is $P(c \mid \mathbf{x})$ by query and class.

    In the example only genotype is in the boundary. It multiplies the intercept's
    odds of 3/4 by 7/2.

    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]]
    >>> [P] = classify(rows, [0, 0, 0, 0, 1, 1, 1], [[2, 1]], r=[3, 2], r_T=2)
    >>> [round(p * 29, 6) for p in P]
    [8.0, 21.0]
    """
    check_problem(rows, labels, queries, r, r_T)
    numbers, N = numbers or {}, len(rows)
    check_each("the keys of numbers", numbers, 0, len(r) - 1)
    for i, values in numbers.items():
        check_each(f"numbers[{i}]", filter(None, values), -1e70, 1e70)
        check_length(f"numbers[{i}]", values, N + len(queries))
    sample = plain_sample(rows, labels, r, r_T, {i: v[:N] for i, v in numbers.items()})

    # Algorithm 1: the boundary is its lines 1 and 2, and the partition the rest.
    searches = search(sample, list(METHODS), papers_tests(sample), alpha)
    boundary = boundary_union(range(len(r)), (one.boundary for one in searches))
    lr_part, nb_part, _ = partition(boundary, partial(nor_mi, sample), threshold)

    # Each part is fitted alone.
    lr = design(sample, lr_part)
    coefficients = fit_logistic(*lr.matrices(), ridge).coefficients
    estimates = [
        conditional_estimate(sample.counts(i), smoothing=smoothing) for i in nb_part
    ]

    # Eq. 0.4
    columns = [
        numbers[i][N:] if i in numbers else [x[i] for x in queries] for i in lr_part
    ]
    f = encode(lr.features, columns, len(queries))
    e = [[x[i] for i in nb_part] for x in gaps_last(queries, r)]
    ln_p = ln_predict(coefficients, estimates, f, e)
    return [[math.exp(value) for value in row] for row in ln_p]


def nor_mi(sample: Sample, a: int, b: int) -> float:
    """norMI of two features given the class, on the rows where both are observed."""
    return normalised_mutual_information(sample.cells(a, b, frozenset([CLASS])))


def ln_predict(
    coefficients: Matrix,
    estimates: Sequence[Matrix],
    f: Iterable[Vector],
    e: Iterable[Sequence[int]],
) -> list[list[float]]:
    """ln P(c | f, e) for each query, from its design row f and its NB codes e."""
    scores = lr_scores(coefficients, f)
    factors = ln_nb_factors(estimates, len(coefficients) + 1, e)
    return list(
        map(ln_hybrid_posterior, scores, factors)
    )  # Eq. 0.4, for any number of classes


def lr_scores(coefficients: Matrix, f: Iterable[Vector]) -> Iterator[list[float]]:
    """Each class's log odds against the first."""
    for x in f:
        yield [0.0, *(log_odds(beta, x) for beta in coefficients)]  # Eq. 0.1


def ln_nb_factors(
    estimates: Sequence[Matrix], r_T: int, e: Iterable[Sequence[int]]
) -> Iterator[list[list[float]]]:
    """ln P(e_j | c) by class and feature. A gap has the code r_j, and adds ln 1."""
    by_class = [[(*map(math.log, P[c]), 0.0) for P in estimates] for c in range(r_T)]
    for x in e:
        yield [list(map(getitem, factors, x)) for factors in by_class]
