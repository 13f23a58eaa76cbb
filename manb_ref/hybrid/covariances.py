"""The covariances and partial correlations that the Gaussian searches ask for.

A search asks about every candidate given one set, and then changes the set by one
member. So each pair's moments are kept, and so is the set's Cholesky factor.
"""

import math
from collections.abc import Callable, Sequence
from operator import mul

from .gaussian import NOTHING_LEFT, moments_from_sums, residual_correlation
from .linear import Matrix, Polar, Vector, dot, forward, inner, pivot, polar


class Covariances:
    """Those of any variables, on one set of rows. `column(i)` has no gaps there."""

    def __init__(self, column: Callable[[int], Vector], n: int) -> None:
        self.column, self.n = column, n
        self.centred: dict[int, tuple[Polar, Polar]] = {}  # and the squares of that
        self.pairs: dict[tuple[int, int], tuple[float, float]] = {}
        self.members: list[int] = []
        self.L: list[list[float]] = []  # the Cholesky factor of their covariances
        self.rows: dict[
            int, list[float]
        ] = {}  # how each variable's row of L would begin

    def moments(self, i: int, j: int) -> tuple[float, float]:
        """`pair_moments` of two variables."""
        pair = (i, j) if i < j else (j, i)
        if pair not in self.pairs:
            (u, u2), (v, v2) = map(self._centred, pair)
            self.pairs[pair] = moments_from_sums(self.n, inner(u, v), inner(u2, v2))
        return self.pairs[pair]

    def matrices(self, variables: Sequence[int]) -> tuple[Matrix, Matrix]:
        """The covariances, and their spreads."""
        pairs = [[self.moments(i, j) for j in variables] for i in variables]
        covariance, spread = zip(*(zip(*row) for row in pairs))
        return covariance, spread

    def partial_correlation(self, x: int, y: int, given: frozenset[int]) -> float:
        """Of x and y. It takes time z if x is a candidate, and z^2 if x is a member."""
        variance = self.moments(y, y)[0]
        if x in self.members:
            self._factorise(given | {x})
        if x in self.members and all(row[-1] for row in self.L):
            # x's column of the inverse of L points where x alone adds to the others.
            k, row = self.members.index(x), self._row(y)
            alone = forward(self.L, [1.0, *[0.0] * len(given)], [0.0] * k)
            length = math.hypot(*alone)
            if 1 / length**2 <= NOTHING_LEFT * self.moments(x, x)[0]:
                return 0.0
            shared = dot(alone, row) / length
        else:
            self._factorise(given)
            row_x, row = self._row(x), self._row(y)
            left = pivot(row_x, self.moments(x, x)[0], NOTHING_LEFT)
            shared = (self.moments(x, y)[0] - dot(row_x, row)) / left if left else 0.0
            row = [*row, shared]
        own = pivot(row, variance, NOTHING_LEFT)
        return residual_correlation(shared, own, variance)

    def _centred(self, i: int) -> tuple[Polar, Polar]:
        if i not in self.centred:
            values = self.column(i)
            low = min(values)  # taken off first, so that a constant leaves exactly 0
            mean = math.fsum([v - low for v in values]) / self.n
            u = [v - low - mean for v in values]
            self.centred[i] = polar(u), polar(list(map(mul, u, u)))
        return self.centred[i]

    def _factorise(self, wanted: frozenset[int]) -> None:
        """Make these the members. L stands as far as the first member that goes."""
        if not wanted.issuperset(self.members):
            k = next(k for k, i in enumerate(self.members) if i not in wanted)
            del self.members[k:], self.L[k:]
            self.rows = {i: row[:k] for i, row in self.rows.items()}
        for i in sorted(wanted.difference(self.members)):
            row = self._row(i)
            self.L.append([*row, pivot(row, self.moments(i, i)[0], NOTHING_LEFT)])
            self.members.append(i)

    def _row(self, i: int) -> list[float]:
        known = self.rows.get(i, [])
        news = (self.moments(i, j)[0] for j in self.members[len(known) :])
        self.rows[i] = forward(self.L, news, known)
        return self.rows[i]
