"""Likelihoods that have no maximum: how to tell, and the pseudo-counts that make one.

There is none exactly if some change of the coefficients helps a case and harms no
other, for then more of that change is always better. The classes are *separated*.
"""

import math
from collections.abc import Iterator
from itertools import compress, permutations
from operator import add, sub
from statistics import fmean

from .irls import Estimate, Regression, reach, scores
from .linear import Matrix, Vector


def pseudo_counts(Y: Matrix, d: int) -> list[list[float]]:
    r"""Pseudo-counts: A maximum where there was none.

    $$
    \tilde{y}_{ij} = y_{ij} + m_i \, \frac{d \, \pi_j}{N}
    $$

    Row $i$ has $m_i$ of the $N$ cases, and class $j$ has the share $\pi_j$. So $d$
    cases are added in all, one for each design column: the intercept counts, and
    redundant columns do not. Every row then holds a little of every class, and no
    probability can run to 0. The fit does not depend on units, the reference class or
    the reference level, and has nothing to tune.

    !!! warning "Not in the slides"
        They are from Clogg, Rubin, Schenker, Schultz and Weidman (1991). The models use
        them only if the likelihood has no maximum, and no `--ridge` is given.

    >>> pseudo_counts([[3, 0], [0, 1]], d=2)  # each case adds 3/8 and 1/8
    [[4.125, 0.375], [0.375, 1.125]]
    """
    N = sum(map(sum, Y))
    pi = [sum(column) / N for column in zip(*Y)]
    return [[y_j + sum(y) * d * pi_j / N for y_j, pi_j in zip(y, pi)] for y in Y]


def one_column_separates(lr: Regression) -> bool:
    """Whether no case of some class lies above any other case in a column, or below.

    That proves separation without a step. A level that some class lacks is an example.
    """
    by_class = list(zip(*lr.Y))
    for column in with_first_levels(lr.X.columns[1:]):
        values = [list(compress(column, y)) for y in by_class]
        lows, highs = list(map(min, values)), list(map(max, values))
        for j in range(len(values)):
            if highs[j] <= min(lows[:j] + lows[j + 1 :], default=-math.inf):
                return True
            if lows[j] >= max(highs[:j] + highs[j + 1 :], default=math.inf):
                return True
    return False


def with_first_levels(columns: Matrix) -> Iterator[Vector]:
    """Each column, and the running sums of neighbours that exclude one another.

    A category's first level has no indicator, but the sum of the others is 0 just there.
    Any sum that separates is a proof, so it does no harm to try one too many.

    >>> list(with_first_levels([[0, 1, 0], [0, 0, 1], [0, 1, 1]]))[3:]
    [[0, 1, 1]]
    """
    yield from columns
    total: Vector = []
    for column in columns:
        total = list(map(add, total, column))
        if total and max(total) - min(total) <= 1:
            yield total
        else:
            total = column


def groups_separate(lr: Regression, direction: Matrix) -> bool:
    """Whether a change of the coefficients proves that groups of classes are separated.

    Two classes join one group if the change fails to favour a case of one over the
    other. A group's classes then share their mean change, which leaves their odds alone.
    If groups remain and no case fails, the change helps every case.
    """
    change = list(zip(*scores(lr.X, direction)))  # by class and row
    cases = list(zip(*lr.Y))
    groups = [[t] for t in range(len(cases))]
    while len(groups) > 1:
        means = [list(map(fmean, zip(*(change[t] for t in group)))) for group in groups]
        for a, b in permutations(range(len(groups)), 2):
            gains = list(map(sub, means[a], means[b]))
            if any(min(compress(gains, cases[t])) < 1e-6 for t in groups[a]):
                groups[a] += groups[b]
                del groups[b]
                break
        else:
            return True
    return False


def all_cases_right(Y: Matrix, ln_p: Matrix) -> bool:
    """Whether every case's own class has p > 1/2, so that a separation is full."""
    return min(v for y, row in zip(Y, ln_p) for v in compress(row, y)) > -math.log(2)


def runs_away(last: Estimate) -> bool:
    """Whether a fit that gains no more would still move some log odds a long way.

    Near a maximum the steps vanish. Without one, each moves some log odds by 1 or more,
    for ever, or until the weights of those rows vanish and H loses rank.
    """
    return reach(last.lr.X, last.delta) > 0.1 or not all(row[-1] for row in last.L)
