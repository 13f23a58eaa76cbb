"""MANB whole, in logarithms: count, learn a table for each predictor, predict.

The steps take counts and not rows, so that they serve however the counting is done.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import getitem
from typing import NamedTuple

from .estimates import (
    Counts,
    class_prior,
    conditional_estimate,
    marginal_estimate,
    pooled,
)
from .logarithms import (
    ln_arc_posterior,
    ln_averaged_estimate,
    ln_case_likelihood,
    ln_likelihood_dependent,
    ln_likelihood_independent,
    ln_no_arc_posterior,
    ln_posterior,
    lnfact_table,
)
from .smoothed import ln_dirichlet_likelihood

Rows = Sequence[Sequence[int | None]]  # a code for each predictor, or None for a gap
LnTable = Sequence[Sequence[float]]  # ln P_a(x_i | t), by class and value


class Learnt(NamedTuple):
    """What training finds for one predictor. Only the table is needed to predict."""

    ln_dependent: float
    ln_independent: float
    ln_arc: float
    ln_no_arc: float
    ln_table: LnTable


def classify(
    rows: Rows,
    labels: Sequence[int],
    queries: Rows,
    *,
    r: Sequence[int],
    r_T: int,
    arc_priors: Sequence[float],
    smoothing: float = 1,
) -> list[list[float]]:
    r"""MANB: The whole algorithm, by Eq. 1′ to 7′.

    $$
    P_a(t \mid \mathbf{x}) \propto P(t) \prod_{i=1}^{n} P_a(x_i \mid t)
    $$

    Training turns each predictor's counts into a table of $\ln P_a(x_i \mid t)$.
    A prediction adds up one entry from each table.

    `rows` and `queries` hold a code for each predictor, from 0, or `None` for a gap.
    `labels` are the classes of the rows. Predictor $i$ has `r[i]` values and the arc
    prior `arc_priors[i]`. The result is $P_a(t \mid \mathbf{x})$ by query and class.

    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]]
    >>> labels = [0, 0, 0, 0, 1, 1, 1]
    >>> [P] = classify(rows, labels, [[2, 1]], r=[3, 2], r_T=2, arc_priors=[0.5, 0.5])
    >>> [round(p * 4421, 6) for p in P]
    [1125.0, 3296.0]
    """
    N_t, N_ijk = count(rows, labels, r, r_T)
    lnfact = lnfact_table(len(rows) + max(r, default=0))
    tables = [
        ln_train(counts, prior, lnfact, smoothing).ln_table  # Eq. 3′ to 7′
        for counts, prior in zip(N_ijk, arc_priors)
    ]
    ln_P_t = [math.log(P) for P in class_prior(N_t, smoothing=smoothing)]
    ln_P_x = ln_likelihoods(tables, r_T, gaps_last(queries, r))  # Eq. 2′
    return [list(map(math.exp, ln_posterior(x, ln_P_t))) for x in ln_P_x]  # Eq. 1′


def count(
    rows: Rows, labels: Sequence[int], r: Sequence[int], r_T: int
) -> tuple[list[int], list[list[list[int]]]]:
    """N_t, the rows in each class, and each predictor's N_ijk. A gap is not counted."""
    N_t = [0] * r_T
    N_ijk = [[[0] * r_i for _ in range(r_T)] for r_i in r]
    for row, j in zip(rows, labels):
        N_t[j] += 1
        for i, k in enumerate(row):
            if k is not None:
                N_ijk[i][j][k] += 1
    return N_t, N_ijk


def ln_train(
    counts: Counts, prior: float, lnfact: Sequence[float], smoothing: float = 1
) -> Learnt:
    """From one predictor's counts and arc prior to its table."""
    if smoothing == 1:  # as in the appendix
        dependent = ln_likelihood_dependent(counts, lnfact)  # Eq. 6′
        independent = ln_likelihood_independent(counts, lnfact)  # Eq. 7′
    else:
        dependent = ln_dirichlet_likelihood(counts, smoothing)
        independent = ln_dirichlet_likelihood([pooled(counts)], smoothing)
    arc = ln_arc_posterior(dependent, independent, prior)  # Eq. 4′
    no_arc = ln_no_arc_posterior(dependent, independent, prior)  # Eq. 5′
    ln_marginal = list(map(math.log, marginal_estimate(counts, smoothing=smoothing)))
    table = [
        [
            ln_averaged_estimate(arc, math.log(p), no_arc, ln_m)  # Eq. 3′
            for p, ln_m in zip(conditional, ln_marginal)
        ]
        for conditional in conditional_estimate(counts, smoothing=smoothing)
    ]
    return Learnt(dependent, independent, arc, no_arc, table)


def gaps_last(rows: Rows, r: Sequence[int]) -> list[list[int]]:
    """The rows with r_i in place of None, so that a gap can be looked up in a table."""
    return [[r_i if k is None else k for k, r_i in zip(row, r)] for row in rows]


def ln_likelihoods(
    tables: Sequence[LnTable], r_T: int, queries: Iterable[Sequence[int]]
) -> Iterator[list[float]]:
    """ln P_a(x | t) for each query and class.

    The appendix leaves out a gap's term. Here a gap has the code r_i, and finds ln 1.
    """
    by_class = [[(*table[t], 0.0) for table in tables] for t in range(r_T)]
    for x in queries:  # getitem picks the entry x_i of each predictor i
        yield [ln_case_likelihood(map(getitem, c, x)) for c in by_class]  # Eq. 2′
