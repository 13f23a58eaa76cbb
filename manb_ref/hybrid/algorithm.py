"""The hybrid whole: find the boundary, split it, fit each part, and join them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import getitem

from ..manb.algorithm import Rows, count, gaps_last
from ..manb.estimates import conditional_estimate
from .boundary import METHODS, papers_tests, plans, search
from .design import Design, design, encode, query_rows
from .information import normalised_mutual_information
from .linear import Matrix, Vector
from .logistic import LogisticFit, Watch, maximise
from .odds import ln_hybrid_posterior, log_odds
from .parts import partition
from .sample import CLASS, Sample, Values
from .searches import boundary_union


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
    ridge: float | None = None,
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
    The result is $P(c \mid \mathbf{x})$ by query and class. Unless a `ridge` is
    given, an LR part whose likelihood has no maximum is fitted with pseudo-counts.

    In the example only genotype is in the boundary. It multiplies the intercept's
    odds of 3/4 by 7/2.

    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]]
    >>> [P] = classify(rows, [0, 0, 0, 0, 1, 1, 1], [[2, 1]], r=[3, 2], r_T=2)
    >>> [round(p * 29, 6) for p in P]
    [8.0, 21.0]
    """
    N, numbers = len(rows), numbers or {}
    trained = {i: values[:N] for i, values in numbers.items()}
    codes = list(zip(*gaps_last(rows, r)))
    sample = Sample(labels, r_T, codes.__getitem__, r, trained, trained.__getitem__)

    # Algorithm 1: the boundary is its lines 1 and 2, and the partition the rest.
    every_search = plans(sample, list(METHODS), papers_tests(sample))
    found = [search(plan, alpha).boundary for plan in every_search]
    boundary = boundary_union(range(len(r)), found)
    lr_part, nb_part, _ = partition(boundary, partial(nor_mi, sample), threshold)

    # Each part is fitted alone.
    lr, (_, N_ijk) = design(sample, lr_part), count(rows, labels, r, r_T)
    fit, beta, estimates = fit_parts(lr, [N_ijk[i] for i in nb_part], ridge, smoothing)

    # Eq. 0.4
    columns = [
        numbers[i][N:] if i in numbers else [x[i] for x in queries] for i in lr_part
    ]
    f = query_rows(lr.features, fit, columns, len(queries))
    e = [[x[i] for i in nb_part] for x in gaps_last(queries, r)]
    ln_p = ln_predict(beta, estimates, f, e)
    return [[math.exp(value) for value in row] for row in ln_p]


def nor_mi(sample: Sample, a: int, b: int) -> float:
    """norMI of two features given the class, on the rows where both are observed."""
    if sample.r[a] < 2 or sample.r[b] < 2:  # no entropy, so there is no need to count
        return 0.0
    return normalised_mutual_information(sample.cells(a, b, frozenset([CLASS])))


def fit_parts(
    lr: Design,
    nb: Iterable[Sequence[Sequence[int]]],
    ridge: float | None,
    smoothing: float,
    watch: Watch = iter,
) -> tuple[LogisticFit, Matrix, list[list[list[float]]]]:
    """The LR part's fit, its coefficients for design rows, and each P(e_j | c)."""
    X = list(encode(lr.features, list(zip(*lr.groups)), len(lr.groups)))
    origin = [f.origin for f in lr.features for _ in f.means]
    fit, beta = maximise(X, list(lr.groups.values()), ridge, origin, watch)
    return fit, beta, [conditional_estimate(N, smoothing=smoothing) for N in nb]


def ln_predict(
    beta: Matrix,
    estimates: Sequence[Matrix],
    f: Iterable[Vector],
    e: Iterable[Sequence[int]],
) -> list[list[float]]:
    """ln P(c | f, e) for each query, from its design row f and its NB codes e."""
    scores = lr_scores(beta, f)
    factors = ln_nb_factors(estimates, len(beta) + 1, e)
    return list(map(ln_hybrid_posterior, scores, factors))  # Eq. 0.4″


def lr_scores(beta: Matrix, f: Iterable[Vector]) -> Iterator[list[float]]:
    """Each class's log odds against the first."""
    for x in f:
        yield [0.0, *(log_odds(beta_j, x) for beta_j in beta)]  # Eq. 0.1


def ln_nb_factors(
    estimates: Sequence[Matrix], r_T: int, e: Iterable[Sequence[int]]
) -> Iterator[list[list[float]]]:
    """ln P(e_j | c) by class and feature. A gap has the code r_j, and adds ln 1."""
    by_class = [[(*map(math.log, P[c]), 0.0) for P in estimates] for c in range(r_T)]
    for x in e:
        yield [list(map(getitem, factors, x)) for factors in by_class]
