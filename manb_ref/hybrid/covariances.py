"""The covariances and partial correlations that the Gaussian searches ask for.

A search asks about every candidate given one set, and then changes the set by one
member. So each pair's sums are kept, and so is the set's Cholesky factor.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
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
        self.others: tuple[int, ...] = ()
        self.theirs: tuple[Matrix, Matrix] = [], []
        self.given: frozenset[int] = frozenset()
        self.members: list[int] = []  # the same, in the order of L
        self.L: list[list[float]] = []  # the Cholesky factor of their sums of products
        self.rows: dict[int, list[float]] = {}  # how each one's row of L would begin

    def matrices(self, x: int, others: tuple[int, ...]) -> tuple[Matrix, Matrix]:
        """The covariances and their spreads. The others' serve for a whole round."""
        if others != self.others:
            self.others, self.theirs = others, ([], [])
            for k in reversed(range(len(others))):
                self.theirs = self._bordered(others[k:], *self.theirs)
        return self._bordered((x, *others), *self.theirs)

    def _bordered(
        self, variables: Sequence[int], covariance: Matrix, spread: Matrix
    ) -> tuple[Matrix, Matrix]:
        """The matrices of all but the first variable, with its row and column added."""
        x = variables[0]
        sums = ((self.sum_w(x, j), self.sum_w2(x, j)) for j in variables)
        s, noise = zip(*(moments_from_sums(self.n, *both) for both in sums))
        return bordered(s, covariance), bordered(noise, spread)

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
        """Make these the members."""
        if given is self.given:
            return
        gone = [self.members.index(i) for i in self.given - given]
        if len(gone) == 1 and all(row[-1] for row in self.L):
            self._remove(gone[0])
        elif gone:  # L stands as far as the first that goes
            k = min(gone)
            del self.members[k:], self.L[k:]
            self.rows = {i: row[:k] for i, row in self.rows.items()}
        for i in sorted(given.difference(self.members)):
            row = self._row(i)
            self.L.append([*row, pivot(row, self.sum_w(i, i), NOTHING_LEFT)])
            self.members.append(i)
        self.given = given

    def _remove(self, k: int) -> None:
        """Without row k, L's later rows are one too long. Givens rotations mend that."""
        turns: list[tuple[float, float]] = []
        del self.members[k], self.L[k]
        for j in range(k, len(self.L)):
            *start, a, b = rotated(self.L[j], k, turns)
            self.L[j] = [*start, length := math.hypot(a, b)]
            turns.append((a / length, b / length))
        for i, row in self.rows.items():
            if len(row) > k:  # its last entry is then along what only the leaver added
                self.rows[i] = rotated(row, k, turns)[:-1]

    def _row(self, i: int) -> list[float]:
        row = self.rows.get(i, [])
        if news := self.members[len(row) :]:
            row = self.rows[i] = forward(self.L, [self.sum_w(i, j) for j in news], row)
        return row


def rotated(row: Vector, k: int, turns: Sequence[tuple[float, float]]) -> list[float]:
    """Entries k and k + 1 turned by the first cosine and sine, and so on along the row."""
    v = list(row)
    for i, (c, s) in zip(range(k, len(v) - 1), turns):
        v[i], v[i + 1] = c * v[i] + s * v[i + 1], c * v[i + 1] - s * v[i]
    return v


def bordered(first: Vector, A: Matrix) -> Matrix:
    """The symmetric matrix with this first row, and A for the rest."""
    return [first, *([a, *row] for a, row in zip(first[1:], A))]


def centred(values: Vector) -> list[float]:
    low = min(values)  # taken off first, so that a constant leaves exactly 0
    mean = math.fsum([v - low for v in values]) / len(values)
    return [v - low - mean for v in values]


def inner_products(vector: Callable[[int], Vector]) -> Callable[[int, int], float]:
    """The dot product of any two of these vectors, each worked out once."""
    prepared = cache(lambda i: polar(vector(i)))
    return cache(lambda i, j: inner(prepared(i), prepared(j)))
