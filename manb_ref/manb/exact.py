"""MANB whole, in fractions: the steps of `algorithm.py`, without rounding."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from operator import getitem
from typing import NamedTuple

from . import equations, estimates
from .algorithm import Rows, count, gaps_last
from .estimates import Counts
from .smoothed import dirichlet_likelihood

ExactTable = Sequence[Sequence[Fraction]]  # by class and value


class Worked(NamedTuple):
    """What training finds for one predictor. Only the table is needed to predict."""

    dependent: Fraction
    independent: Fraction
    arc: Fraction
    no_arc: Fraction
    conditional: ExactTable
    marginal: Sequence[Fraction]
    table: ExactTable  # P_a(x_i | t)


def classify_exact(
    rows: Rows,
    labels: Sequence[int],
    queries: Rows,
    *,
    r: Sequence[int],
    r_T: int,
    arc_priors: Sequence[Fraction | float],
    smoothing: Fraction | float = 1,
) -> list[list[Fraction]]:
    r"""Exact MANB: The whole algorithm, by Eq. 1 to 7.

    $$
    P_a(t \mid \mathbf{x}) \propto P(t) \prod_{i=1}^{n} P_a(x_i \mid t)
    $$

    The twin of `classify`, with the same arguments. It works in fractions, so it
    can judge the logarithms, but only on small tables. An arc prior is taken as the
    decimal that it prints as: 0.1 is 1/10.

    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]]
    >>> labels = [0, 0, 0, 0, 1, 1, 1]
    >>> classify_exact(rows, labels, [[2, 1]], r=[3, 2], r_T=2, arc_priors=[0.5, 0.5])
    [[Fraction(1125, 4421), Fraction(3296, 4421)]]
    """
    N_t, N_ijk = count(rows, labels, r, r_T)
    a = Fraction(str(smoothing))
    tables = [
        train(counts, Fraction(str(prior)), a).table
        for counts, prior in zip(N_ijk, arc_priors)
    ]
    P_t = estimates.class_prior(list(map(Fraction, N_t)), smoothing=a)
    P_x = likelihoods(tables, r_T, gaps_last(queries, r))
    return [equations.posterior(row, P_t) for row in P_x]  # Eq. 1


def train(counts: Counts, prior: Fraction, smoothing: Fraction) -> Worked:
    """From one predictor's counts and arc prior to its table."""
    if smoothing == 1:  # as in the appendix
        dependent = equations.likelihood_dependent(counts)  # Eq. 6
        independent = equations.likelihood_independent(counts)  # Eq. 7
    else:
        dependent = dirichlet_likelihood(counts, smoothing)
        independent = dirichlet_likelihood([estimates.pooled(counts)], smoothing)
    arc = equations.arc_posterior(dependent, independent, prior)  # Eq. 4
    no_arc = equations.no_arc_posterior(dependent, independent, prior)  # Eq. 5
    fractions = [list(map(Fraction, row)) for row in counts]
    conditional = estimates.conditional_estimate(fractions, smoothing=smoothing)
    marginal = estimates.marginal_estimate(fractions, smoothing=smoothing)
    table = [
        [
            equations.averaged_estimate(arc, p, no_arc, m)
            for p, m in zip(row, marginal)
        ]  # Eq. 3
        for row in conditional
    ]
    return Worked(dependent, independent, arc, no_arc, conditional, marginal, table)


def likelihoods(
    tables: Sequence[ExactTable], r_T: int, queries: Iterable[Sequence[int]]
) -> Iterator[list[Fraction]]:
    """P_a(x | t) for each query and class. A gap has the code r_i, and the factor 1."""
    by_class = [[(*table[t], Fraction(1)) for table in tables] for t in range(r_T)]
    for x in queries:
        yield [equations.case_likelihood(map(getitem, c, x)) for c in by_class]  # Eq. 2
