"""The covariances and partial correlations that the Gaussian searches ask for.

A search asks about every candidate given one set, and then changes the set by one
member. So each pair's sums are kept, and so is the set's Cholesky factor.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations_with_replacement
from operator import mul

from .gaussian import NOTHING_LEFT, moments_from_sums, residual_correlation
from .linear import Matrix, Vector, dot, forward, inner, pivot, polar


class Covariances:
    """Those of any variables on n rows, in which `column(i)` has no gap."""

    def __init__(self, column: Callable[[int], Vector], n: int) -> None:
        self.n = n
        u = cache(lambda i: centred(column(i)))
        self.sum_w = inner_products(u)
        self.sum_w2 = inner_products(lambda i: list(map(mul, u(i), u(i))))
        self.given: frozenset[int] = frozenset()
        self.members: list[int] = []  # the same, in the order of L
        self.L: list[list[float]] = []  # the Cholesky factor of their sums of products
        self.rows: dict[
            int, list[float]
        ] = {}  # how any variable's row of L would begin

    def matrices(self, variables: Sequence[int]) -> tuple[Matrix, Matrix]:
        """The covariances and their spreads, as `pair_moments` defines them."""
        covariance = [[0.0] * len(variables) for _ in variables]
        spread = [[0.0] * len(variables) for _ in variables]
        for (a, i), (b, j) in combinations_with_replacement(enumerate(variables), 2):
            s, noise = moments_from_sums(self.n, self.sum_w(i, j), self.sum_w2(i, j))
            covariance[a][b] = covariance[b][a] = s
            spread[a][b] = spread[b][a] = noise
        return covariance, spread

    def partial_correlation(self, x: int, y: int, given: frozenset[int]) -> float:
        """`partial_correlation` of x and y, from the factor that is kept."""
        if x in self.given:
            self._factorise(given | {x})
        if x in self.given and all(row[-1] for row in self.L):
            row_y = self._row(y)
            shared = self._along_a_member(x, row_y)
        else:
            self._factorise(given)
            row_x = self._row(x)
            last = [*row_x, pivot(row_x, self.sum_w(x, x), NOTHING_LEFT)]
            row_y = forward([*self.L, last], [self.sum_w(x, y)], self._row(y))
            shared = row_y[-1]
        own = pivot(row_y, self.sum_w(y, y), NOTHING_LEFT)
        return residual_correlation(shared, own, self.sum_w(y, y))

    def _along_a_member(self, x: int, row_y: Vector) -> float:
        """Y's length along the residual of member x, given all the other members.

        That residual points along x's column of the inverse of L, and their lengths are
        reciprocal. So a sweep needs no new factor for each member that it tests.
        """
        zeros = [0.0] * self.members.index(x)
        column = forward(self.L, [1.0, *[0.0] * len(self.L)], zeros)
        residual = 1 / math.hypot(*column)
        if residual**2 <= NOTHING_LEFT * self.sum_w(x, x):
            return 0.0
        return dot(column, row_y) * residual

    def _factorise(self, given: frozenset[int]) -> None:
        """Make these the members. L stands as far as the first member that goes."""
        if given is self.given:
            return
        if gone := self.given - given:
            k = min(map(self.members.index, gone))
            del self.members[k:], self.L[k:]
            self.rows = {i: row[:k] for i, row in self.rows.items()}
        for i in sorted(given.difference(self.members)):
            row = self._row(i)
            self.L.append([*row, pivot(row, self.sum_w(i, i), NOTHING_LEFT)])
            self.members.append(i)
        self.given = given

    def _row(self, i: int) -> list[float]:
        row = self.rows.get(i, [])
        if news := self.members[len(row) :]:
            row = self.rows[i] = forward(self.L, [self.sum_w(i, j) for j in news], row)
        return row


def centred(values: Vector) -> list[float]:
    low = min(values)  # taken off first, so that a constant leaves exactly 0
    mean = math.fsum([v - low for v in values]) / len(values)
    return [v - low - mean for v in values]


def inner_products(vector: Callable[[int], Vector]) -> Callable[[int, int], float]:
    """The dot product of any two of these vectors, each worked out once."""
    prepared = cache(lambda i: polar(vector(i)))
    return cache(lambda i, j: inner(prepared(i), prepared(j)))
