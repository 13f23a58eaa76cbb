"""MANB whole, in logarithms: count, learn a table for each predictor, predict.

The steps take counts and not rows, so that they serve however the counting is done.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import getitem
from typing import NamedTuple

from ._counting import Counts, Rows, count, gaps_last, pooled
from ._domain import check_manb, check_problem
from ._estimates import class_prior, conditional_estimate, marginal_estimate
from ._logarithmic import (
    ln_arc_posterior,
    ln_averaged_estimate,
    ln_case_likelihood,
    ln_likelihood_dependent,
    ln_likelihood_independent,
    ln_no_arc_posterior,
    ln_posterior,
    lnfact_table,
)
from ._smoothed import ln_dirichlet_likelihood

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
    check_manb(r, arc_priors)
    check_problem(rows, labels, queries, r, r_T)
    N_t, N_ijk = count(rows, labels, r, r_T)
    lnfact = lnfact_table(len(rows) + max(r, default=0))
    tables = [
        ln_train(counts, prior, lnfact, smoothing).ln_table  # Eq. 3′ to 7′
        for counts, prior in zip(N_ijk, arc_priors)
    ]
    likelihoods = ln_likelihoods(tables, r_T, gaps_last(queries, r))  # Eq. 2′
    ln_p = ln_posteriors(likelihoods, class_prior(N_t, smoothing=smoothing))  # Eq. 1′
    return [[math.exp(value) for value in row] for row in ln_p]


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
    table = ln_table(counts, arc, no_arc, smoothing)
    return Learnt(dependent, independent, arc, no_arc, table)


def ln_table(
    counts: Counts, ln_arc: float, ln_no_arc: float, smoothing: float = 1
) -> LnTable:
    """ln P_a(x_i | t) for each class and value."""
    ln_marginal = list(map(math.log, marginal_estimate(counts, smoothing=smoothing)))
    table = conditional_estimate(counts, smoothing=smoothing)
    for row in table:  # each conditional estimate gives way to its average
        for k, ln_m in enumerate(ln_marginal):
            ln_c = math.log(row[k])
            row[k] = ln_averaged_estimate(ln_arc, ln_c, ln_no_arc, ln_m)  # Eq. 3′
    return table


def ln_likelihoods(
    tables: Sequence[LnTable], r_T: int, queries: Iterable[Sequence[int]]
) -> Iterator[list[float]]:
    """ln P_a(x | t) for each query and class.

    The appendix leaves out a gap's term. Here a gap has the code r_i, and finds ln 1.
    """
    by_class = [[(*table[t], 0.0) for table in tables] for t in range(r_T)]
    for x in queries:  # getitem picks the entry x_i of each predictor i
        yield [ln_case_likelihood(map(getitem, c, x)) for c in by_class]  # Eq. 2′


def ln_posteriors(
    likelihoods: Iterable[Sequence[float]], P_t: Sequence[float]
) -> list[list[float]]:
    """ln P_a(t | x) for each query and class."""
    ln_prior = [math.log(p) for p in P_t]
    return [ln_posterior(row, ln_prior) for row in likelihoods]  # Eq. 1′
