"""The linear algebra behind partial correlations and IRLS."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, repeat
from operator import add, itemgetter, mul

Vector = Sequence[float]
Matrix = Sequence[Vector]
Watch = Callable[[range, str], Iterable[int]]  # wraps a long loop, given its label
Picker = Callable[[Vector], Vector]  # gathers some rows of a column


def unwatched(loop: range, label: str) -> range:
    return loop


def dot(u: Vector, v: Vector) -> float:
    """Stops at the end of the shorter vector."""
    return float(sum(map(mul, u, v)))


def cholesky(A: Matrix, tolerance: float) -> list[list[float]]:
    """The lower triangle L with L L' = A. Only A's lower triangle is read.

    L[i][i] squared is what remains of variable i once the earlier ones are known.
    Below `tolerance` times A[i][i], the variable is dropped: its column of L is 0.
    """
    L: list[list[float]] = []
    for i, a in enumerate(A):
        row = forward(L, a)
        rest = a[i] - dot(row, row)
        L.append([*row, math.sqrt(rest) if rest > tolerance * a[i] else 0.0])
    return L


def forward(L: Matrix, b: Vector) -> list[float]:
    """The y with L y = b, and 0 for a dropped variable."""
    y: list[float] = []
    for row, b_i in zip(L, b):
        y.append((b_i - sum(map(mul, row, y))) / row[-1] if row[-1] else 0.0)
    return y


def solve(L: Matrix, b: Vector) -> list[float]:
    """The x with L L' x = b."""
    x = forward(L, b)
    for i in reversed(range(len(L))):
        x[i] = x[i] / L[i][i] if L[i][i] else 0.0
        x[:i] = [x_j - L_ij * x[i] for x_j, L_ij in zip(x, L[i][:i])]
    return x


class SparseMatrix:
    """A matrix X by columns, the first of them all ones.

    Indicator columns are mostly 0. For each pair with such a column, the rows where
    the product is not 0 are found once; every X'WX then visits only those.
    """

    def __init__(self, columns: Matrix, watch: Watch = unwatched) -> None:
        self.columns, self.n, self.watch = columns, len(columns[0]), watch
        every = list(range(self.n))
        self.rows = [list(compress(every, column)) for column in columns]
        self.sparse: dict[tuple[int, int], tuple[Picker, Vector]] = {}
        for a in watch(range(len(columns)), "logistic fit: column"):
            u = columns[a]
            for b, v in enumerate(columns[: a + 1]):
                rows = min(self.rows[a], self.rows[b], key=len)
                if 2 * len(rows) <= self.n:
                    pick = _picker(rows)
                    products = list(map(mul, pick(u), pick(v)))
                    pick = _picker(list(compress(rows, products)))
                    kept = () if set(products) <= {0, 1} else filter(None, products)
                    self.sparse[a, b] = pick, array("d", kept)

    def times(self, beta: Vector) -> list[float]:
        """X beta."""
        result = [0.0] * self.n
        for b, column, rows in zip(beta, self.columns, self.rows):
            if 2 * len(rows) > self.n:
                result = list(map(add, result, map(mul, column, repeat(b))))
            else:
                for i in rows:
                    result[i] += b * column[i]
        return result

    def transposed_times(self, w: Vector) -> list[float]:
        """X'w."""
        return [
            self._sparse_sum(a, 0, w) if (a, 0) in self.sparse else dot(w, u)
            for a, u in enumerate(self.columns)
        ]

    def gram(self, w: Vector) -> list[list[float]]:
        """The lower triangle of X'WX, where W is diagonal."""
        triangle = []
        for a in self.watch(range(len(self.columns)), "logistic fit: column"):
            u = self.columns[a]
            wu = [] if (a, a) in self.sparse else list(map(mul, w, u))
            triangle.append(
                [
                    self._sparse_sum(a, b, w) if (a, b) in self.sparse else dot(wu, v)
                    for b, v in enumerate(self.columns[: a + 1])
                ]
            )
        return triangle

    def _sparse_sum(self, a: int, b: int, w: Vector) -> float:
        pick, products = self.sparse[a, b]
        return dot(pick(w), products) if products else sum(pick(w))


def _picker(rows: list[int]) -> Picker:
    # itemgetter is the fastest way to gather, but needs two indices to give a tuple.
    return itemgetter(*rows) if len(rows) > 1 else lambda v: [v[i] for i in rows]
