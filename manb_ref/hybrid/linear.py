"""The linear algebra behind partial correlations and IRLS."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from operator import itemgetter, mul
from typing import NamedTuple

Vector = Sequence[float]
Matrix = Sequence[Vector]


def dot(u: Iterable[float], v: Iterable[float]) -> float:
    """Stops at the end of the shorter vector."""
    return sum(map(mul, u, v), 0.0)


class Polar(NamedTuple):
    """A long vector as its length and its direction, ready for `inner`."""

    length: float
    unit: tuple[float, ...]


def polar(v: Vector) -> Polar:
    length = math.hypot(*v)
    return Polar(length, tuple([x / length for x in v] if length else v))


def inner(u: Polar, v: Polar) -> float:
    """The dot product, by the law of cosines.

    `math.dist` loops in C, so this is five times as fast as `dot`. The error is some
    1e-16 of the product of the lengths.
    """
    return u.length * v.length * (1 - math.dist(u.unit, v.unit) ** 2 / 2)


def cholesky(A: Matrix, tolerance: float) -> list[list[float]]:
    """The lower triangle L with L L' = A. Only A's lower triangle is read."""
    L: list[list[float]] = []
    for i, a in enumerate(A):
        row = forward(L, a)
        L.append([*row, pivot(row, a[i], tolerance)])
    return L


def pivot(row: Vector, variance: float, tolerance: float) -> float:
    """The end of a variable's row of L: the root of what the earlier ones leave of it.

    If that is under `tolerance` of its variance, it is 0: the variable is dropped.
    """
    rest = variance - math.hypot(*row) ** 2
    return math.sqrt(rest) if rest > tolerance * variance else 0.0


def forward(L: Matrix, b: Iterable[float], known: Vector = ()) -> list[float]:
    """The y with L y = b, and 0 for a dropped variable.

    If y begins with `known`, then `b` holds only the entries after those.
    """
    y = list(known)
    for row, b_i in zip(L[len(y) :], b):
        y.append((b_i - sum(map(mul, row, y))) / row[-1] if row[-1] else 0.0)
    return y


def backward(L: Matrix, y: Vector) -> list[float]:
    """The x with L' x = y, and 0 for a dropped variable."""
    x = list(y)
    for i in reversed(range(len(L))):
        x_i = x[i] = x[i] / L[i][i] if L[i][i] else 0.0
        x[:i] = [x_j - L_ij * x_i for x_j, L_ij in zip(x[:i], L[i])]
    return x


def picker(rows: Sequence[int]) -> Callable[[Vector], Vector]:
    """A function that takes these rows from a column."""
    # itemgetter gathers in C, but needs two indices to give a tuple.
    return itemgetter(*rows) if len(rows) > 1 else lambda v: [v[i] for i in rows]


class Columns:
    """A matrix X by columns, the first of them all ones.

    Indicators are mostly 0. For each pair with such a sparse column, the rows where the
    product is not 0 are found once, and every X'WX then visits only those.
    """

    def __init__(self, columns: Matrix) -> None:
        self.columns, self.n = columns, len(columns[0])
        every = list(range(self.n))
        self.rows = [list(compress(every, column)) for column in columns]
        self.dense = {a for a, rows in enumerate(self.rows) if 8 * len(rows) > self.n}
        self.sparse = {
            (a, b): self._products(a, b)
            for a in range(len(columns))
            for b in range(a + 1)
            if not {a, b} <= self.dense
        }

    def times(self, beta: Vector) -> list[float]:
        """X beta."""
        result = [0.0] * self.n
        for a, (b, column) in enumerate(zip(beta, self.columns)):
            if a in self.dense:
                result = [total + b * x for total, x in zip(result, column)]
            else:
                for i in self.rows[a]:
                    result[i] += b * column[i]
        return result

    def transposed_times(self, w: Vector) -> list[float]:
        """X'w."""
        return [
            dot(column, w) if a in self.dense else self._sparse_sum(a, 0, w)
            for a, column in enumerate(self.columns)
        ]

    def gram(self, w: Vector) -> list[list[float]]:
        """The lower triangle of X'WX, where W is diagonal and not negative."""
        roots = list(map(math.sqrt, w))
        U = {a: polar(list(map(mul, roots, self.columns[a]))) for a in self.dense}
        return [
            [
                inner(U[a], U[b]) if a in U and b in U else self._sparse_sum(a, b, w)
                for b in range(a + 1)
            ]
            for a in range(len(self.columns))
        ]

    def _products(self, a: int, b: int) -> tuple[Callable[[Vector], Vector], Vector]:
        rows = min(self.rows[a], self.rows[b], key=len)
        pick = picker(rows)
        products = list(map(mul, pick(self.columns[a]), pick(self.columns[b])))
        kept = list(compress(rows, products))
        return picker(kept), array("d", filter(None, products))

    def _sparse_sum(self, a: int, b: int, w: Vector) -> float:
        pick, products = self.sparse[a, b]
        return dot(pick(w), products)
