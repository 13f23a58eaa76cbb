"""The matrix on which IRLS works: centred, scaled, and with the intercept's column."""

import math
from collections.abc import Collection
from functools import cached_property
from operator import mul
from statistics import median_low

from ._linear import Matrix, SparseMatrix, Vector, Watch, unwatched
from ._odds import ln_softmax


class Standardised:
    """Each column of X as (x - centre) / scale, after a column of ones.

    The centre is the median: no outlier can drag it, and a column of mostly 0 keeps
    its zeros. Columns of X that are `dropped` are left out.
    """

    def __init__(
        self,
        X: Matrix,
        origin: Vector = (),
        watch: Watch = unwatched,
        dropped: Collection[int] = (),
    ) -> None:
        self.X, self.scales = X, [math.inf]  # which spares the intercept the ridge
        self.origin, self.shifts = origin or [0] * len(X[0]), [1.0]
        self.watch = watch
        self.columns: list[Vector] = [[1.0] * len(X)]
        kept = [(a, x) for a, x in enumerate(zip(*X)) if a not in dropped]
        # Row a, times a class's coefficients, is its coefficient a in the units of X.
        self.conversion = [[0.0] * (len(kept) + 1) for _ in range(len(X[0]) + 1)]
        self.conversion[0][0] = 1.0
        for k, (a, x) in enumerate(kept, 1):
            centre = median_low(x)
            scale = max(max(x) - centre, centre - min(x)) or 1.0
            same = (centre, scale) == (0, 1)
            self.columns.append(x if same else [(v - centre) / scale for v in x])
            self.scales.append(scale)
            self.shifts.append(-centre / scale)
            self.conversion[0][k] = -(self.origin[a] + centre) / scale
            self.conversion[a + 1][k] = 1 / scale
        self.latest: tuple[Matrix | None, Matrix] = None, []

    @cached_property
    def matrix(self) -> SparseMatrix:
        return SparseMatrix(self.columns, self.watch)

    def without(self, dropped: Collection[int]) -> "Standardised":
        return (
            Standardised(self.X, self.origin, self.watch, dropped) if dropped else self
        )

    def to_original(self, beta: Matrix) -> list[list[float]]:
        return [[math.fsum(map(mul, t, b)) for t in self.conversion] for b in beta]

    def to_standard(self, beta: Matrix) -> list[list[float]]:
        """The reverse, where no column is dropped."""
        slopes = [list(map(mul, b[1:], self.scales[1:])) for b in beta]
        shifts = [math.fsum(map(mul, s, self.shifts[1:])) for s in slopes]
        return [[b[0] - shift, *s] for b, shift, s in zip(beta, shifts, slopes)]

    def intercepts_at_origin(self, beta: Matrix) -> list[float]:
        return [math.fsum(map(mul, self.shifts, b)) for b in beta]

    def reach(self, step: Matrix) -> float:
        """The most that this change of the coefficients moves any row's log odds."""
        return max((max(map(abs, self.matrix.times(row))) for row in step), default=0)

    def penalties(self, ridge: float) -> list[float]:
        """What a ridge in the units of X is for each column here."""
        return [ridge / scale / scale for scale in self.scales]

    def ln_probabilities(self, beta: Matrix) -> Matrix:
        """By class and row. A step asks several times, so the latest answer is kept."""
        if beta != self.latest[0]:
            scores = zip([0.0] * len(self.X), *map(self.matrix.times, beta))
            self.latest = beta, list(zip(*map(ln_softmax, scores)))
        return self.latest[1]

    def levelling_weights(self) -> list[float]:
        """Weights that give every row about the same size.

        Otherwise one row that is huge in two columns would make them look like copies.
        """
        sizes = [0.0] * len(self.X)
        for column, rows in zip(self.columns, self.matrix.rows):
            typical = median_low([abs(column[i]) for i in rows] or [1.0])
            for i in rows:
                sizes[i] += abs(column[i]) / typical
        return [1 / size / size for size in sizes]
