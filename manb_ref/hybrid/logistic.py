"""A logistic fit in the caller's units: centre and scale, run IRLS, and report.

X holds a row of numbers for each case, without the intercept's 1. Y holds that case's
count in each class.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import add, mul
from statistics import median_low

from . import irls, separation
from .irls import Estimate, Regression
from .linear import Columns, Matrix, Vector, backward, cholesky, forward
from .odds import log_odds

# Passes the estimates on, and may show their progress.
Watch = Callable[[Iterable[Estimate]], Iterable[Estimate]]


@dataclass(frozen=True)
class LogisticFit:
    """The result of `fit_logistic`, in the units of X."""

    coefficients: list[list[float]]  # 0 for a redundant column
    standard_errors: list[list[float | None]]  # None if redundant, or `separation`
    deviance: float  # of the real cases, without pseudo-counts
    steps: int  # of IRLS
    converged: bool
    separation: str | None  # "full" or "partial", if the fit was left without a maximum
    redundant: list[int]  # columns of X
    pseudo_counts: bool = False  # whether they were added, for lack of a maximum
    # For each redundant column, the v with v . (1, x) = 0 in every row x of X.
    relations: list[list[float]] = field(default_factory=list, compare=False)

    @property
    def separated(self) -> bool:
        """Whether the real cases have no maximum, whatever was then done."""
        return self.pseudo_counts or self.separation is not None


@dataclass(frozen=True)
class Standardised:
    """Columns of X as (x - centre) / scale, after a column of ones.

    Far from 0, H would lose its digits. The centre is the median: no outlier can drag
    it, and a column of mostly 0 keeps its zeros.
    """

    Z: Columns
    kept: list[int]  # the columns of X that Z has
    centres: Vector  # of every column of X
    scales: Vector
    relations: Mapping[int, list[float]]  # of the others

    def regression(self, Y: Matrix, ridge: float) -> Regression:
        """The ridge is in the units of X, and spares the intercept."""
        scales = [self.scales[a] for a in self.kept]
        return Regression(self.Z, Y, [0.0, *(ridge / s / s for s in scales)])

    def conversion(self) -> Matrix:
        """Row a, times a class's coefficients for Z, is its coefficient a for X."""
        shifts = [-self.centres[a] / self.scales[a] for a in self.kept]
        slopes = [
            [0.0, *(1 / scale if k == a else 0.0 for k in self.kept)]
            for a, scale in enumerate(self.scales)
        ]
        return [[1.0, *shifts], *slopes]


def irls_step(
    X: Matrix, Y: Matrix, beta: Matrix, ridge: float = 0.0
) -> tuple[list[list[float]], float]:
    r"""IRLS step: One step of Newton's method.

    $$
    \begin{aligned}
    g_j &= X^\top (y_j - m \, p_j) - \lambda \beta_j, &
    H_{jk} &= X^\top W_{jk} X + \lambda \delta_{jk} I, \\
    W_{jk} &= \operatorname{diag}(m \, p_j (\delta_{jk} - p_k)), &
    \beta &\leftarrow \beta + H^{-1} g
    \end{aligned}
    $$

    $p_j$ is each row's present probability of class $j$, and $m$ its number of
    cases. The step is a weighted least-squares fit whose weights change each time,
    hence the name. The ridge $\lambda$ spares the intercepts. The result is the new
    $\beta$ and the Newton decrement $g^\top H^{-1} g$, which estimates how much
    deviance was left to gain.

    Far from 0, $H$ would lose its digits. So the step is taken on centred and scaled
    columns, which changes nothing else.

    >>> X, Y = [[0], [1]], [[3, 1], [1, 2]]  # smoker, and counts of no and yes
    >>> beta, decrement = irls_step(X, Y, [[0, 0]])
    >>> [round(b, 6) for b in beta[0]], round(decrement, 6)
    ([-1.0, 1.666667], 1.333333)
    """
    S = standardised(X)
    start = [[log_odds(b, S.centres), *map(mul, b[1:], S.scales)] for b in beta]
    ln_p = irls.ln_probabilities(S.Z, start)
    _, delta, decrement = irls.newton_step(S.regression(Y, ridge), start, ln_p)
    return converted(S.conversion(), irls.moved(start, delta)), decrement


def fit_logistic(X: Matrix, Y: Matrix, ridge: float | None = 0.0) -> LogisticFit:
    r"""IRLS: The maximum-likelihood fit.

    $$
    \hat\beta = \arg\max_\beta \; \sum_{\text{rows}} \sum_j y_j \ln p_j
      - \frac{\lambda}{2} \sum_{\text{slopes}} \beta^2
    $$

    Start at 0 and take IRLS steps, halving any that lowers the objective, until the
    decrement is below $10^{-10}$ or 50 are done. Columns are centred and scaled
    inside, and reported in their own units. Without a ridge, a column that earlier
    ones span, to about five digits, is dropped.

    If some classes can be told apart perfectly, the best coefficients are infinite.
    The fit then reports `separation`, and its probabilities are still finite. With
    `ridge=None`, the models' default, it is instead fitted again with pseudo-counts.

    !!! warning "Not specified in the slides"
        The fit is unpenalised by default, with the first class as the reference.

    >>> fit = fit_logistic([[0], [1]], [[3, 1], [1, 2]])
    >>> [round(math.exp(b), 6) for b in fit.coefficients[0]]
    [0.333333, 6.0]
    """
    X, Y = zip(*((x, y) for x, y in zip(X, Y) if any(y)))  # the rows that have a case
    return maximise(X, Y, ridge, origin=[0] * len(X[0]))[0]


def maximise(
    X: Matrix, Y: Matrix, ridge: float | None, origin: Vector, watch: Watch = iter
) -> tuple[LogisticFit, Matrix]:
    """The fit for the columns `origin` + X, and the coefficients for X itself."""
    S = without_redundant_columns(standardised(X), ridge)
    [last] = deque(watch(estimates(S, Y, ridge)), maxlen=1)
    from_zero = replace(S, centres=list(map(add, S.centres, origin)))
    return report(from_zero, Y, last), converted(S.conversion(), last.beta)


def estimates(S: Standardised, Y: Matrix, ridge: float | None) -> Iterator[Estimate]:
    """IRLS on the cases; then, if they have no maximum and no ridge, on pseudo-counts."""
    lr = S.regression(Y, ridge or 0.0)
    if ridge is None:
        for now in () if separation.one_column_separates(lr) else irls.irls(lr):
            yield now
            if any(separation.groups_separate(lr, b) for b in (now.delta, now.beta)):
                break
            if now.settled and not separation.runs_away(now):
                return  # at the maximum
        lr = replace(lr, Y=separation.pseudo_counts(Y, len(S.Z.columns)))
    yield from irls.irls(lr)


def report(S: Standardised, Y: Matrix, last: Estimate) -> LogisticFit:
    """An estimate in the units of X. Y is the real cases."""
    lr, smoothed, T = last.lr, last.lr.Y != Y, S.conversion()
    adrift, kind = separation.runs_away(last), None
    if adrift and smoothed:
        # There is a maximum, but it can be flat: a step that trades one probability of
        # 1e-12 for another is long and gains nothing. So ask if any slope is left.
        adrift = max(map(abs, irls.gradient(lr, last.beta, last.ln_p))) > 1e-6
    elif adrift and not any(lr.ridge):
        kind = "full" if separation.all_cases_right(Y, last.ln_p) else "partial"
    return LogisticFit(
        coefficients=converted(T, last.beta),
        standard_errors=[
            [None if kind else standard_error(last.L, j, t) for t in T]
            for j in range(len(last.beta))
        ],
        deviance=-2 * irls.ln_likelihood(Y, last.ln_p),
        steps=last.steps,
        converged=last.settled and not adrift,
        separation=kind,
        redundant=list(S.relations),
        pseudo_counts=smoothed,
        relations=list(S.relations.values()),
    )


def standardised(X: Matrix) -> Standardised:
    columns: list[Vector] = [[1.0] * len(X)]
    centres, scales = [], []
    for x in zip(*X):
        centre = median_low(x)
        scale = max(max(x) - centre, centre - min(x)) or 1.0
        same = (centre, scale) == (0, 1)  # as an indicator is, so it needs no copy
        columns.append(x if same else [(v - centre) / scale for v in x])
        centres.append(centre)
        scales.append(scale)
    return Standardised(Columns(columns), list(range(len(scales))), centres, scales, {})


def without_redundant_columns(S: Standardised, ridge: float | None) -> Standardised:
    """Drops those that are constant or, without a ridge, that earlier ones span."""
    L = cholesky(S.Z.gram(levelling_weights(S.Z)), 1e-11)
    T, relations = S.conversion(), {}
    for a, row in enumerate(L[1:]):
        if not row[-1] and not (ridge and any(S.Z.columns[a + 1])):
            regression = backward(L[: a + 1], row[:-1])  # on the earlier columns
            [relations[a]] = converted(T, [[*regression, -1.0]])
    if not relations:
        return S
    kept = [a for a in S.kept if a not in relations]
    Z = Columns([S.Z.columns[0], *(S.Z.columns[a + 1] for a in kept)])
    return replace(S, Z=Z, kept=kept, relations=relations)


def levelling_weights(Z: Columns) -> list[float]:
    """Weights that give every row about the same size.

    Otherwise one row that is huge in two columns would make them look like copies.
    """
    sizes = [0.0] * Z.n
    for column, rows in zip(Z.columns, Z.rows):
        typical = median_low([abs(column[i]) for i in rows] or [1.0])
        for i in rows:
            sizes[i] += abs(column[i]) / typical
    return [1 / size / size for size in sizes]


def converted(T: Matrix, beta: Matrix) -> list[list[float]]:
    return [[math.fsum(map(mul, t, b)) for t in T] for b in beta]


def standard_error(L: Matrix, j: int, t: Vector) -> float | None:
    """For the coefficient t . beta[j], the root of t' H^-1 t. None if it is dropped."""
    if not any(t):
        return None
    zeros = [0.0] * (j * len(t))  # for the earlier classes, where the solution is 0 too
    return math.hypot(*forward(L, [*t, *[0.0] * len(L)], zeros))
