"""Logistic regression, binary or multinomial, by iteratively reweighted least squares.

X holds a row of numbers for each case, without the intercept's 1. Y holds that
case's count in each class, so identical cases can share a row. `beta[j - 1]` is the
intercept and the slopes of class j against class 0.
"""

import math
from dataclasses import dataclass, field
from operator import mul, sub

from ..manb._domain import (
    check_counts,
    check_each,
    check_length,
    check_matrix,
    check_within,
)
from ._linear import Matrix, Vector, Watch, cholesky, dot, forward, solve, unwatched
from ._standard import Standardised

MAX_STEPS = 50


@dataclass(frozen=True)
class LogisticFit:
    """The result of `fit_logistic`, in the units of X."""

    coefficients: list[list[float]]  # 0 for a redundant column
    standard_errors: list[list[float | None]]  # None if redundant or separated
    deviance: float
    steps: int
    converged: bool
    separation: str | None  # "full", "partial" or None
    redundant: list[int]  # columns of X
    intercepts_at_origin: list[float] = field(default_factory=list, compare=False)


def irls_step(
    X: Matrix | Standardised, Y: Matrix, beta: Matrix, ridge: float = 0.0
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
    if not isinstance(X, Standardised):
        _check(X, Y, ridge)
        check_length("beta", beta, len(Y[0]) - 1)
        for row in beta:
            check_length("each row of beta", row, len(X[0]) + 1)
        X = Standardised(X)
        beta, decrement = irls_step(X, Y, X.to_standard(beta), ridge)
        return X.to_original(beta), decrement
    g, H = gradient(X, Y, beta, ridge), hessian(X, Y, beta, ridge)
    delta = solve(cholesky(H, 1e-13), g)
    changes = iter(delta)
    return [[b + next(changes) for b in row] for row in beta], dot(g, delta)


def fit_logistic(
    X: Matrix,
    Y: Matrix,
    ridge: float = 0.0,
    *,
    origin: Vector = (),
    watch: Watch = unwatched,
) -> LogisticFit:
    r"""IRLS: The maximum-likelihood fit.

    $$
    \hat\beta = \arg\max_\beta \; \sum_{\text{rows}} \sum_j y_j \ln p_j
      - \frac{\lambda}{2} \sum_{\text{slopes}} \beta^2
    $$

    Start at 0 and take IRLS steps, halving any that lowers the objective, until the
    decrement is below $10^{-10}$ or 50 are done. Columns are centred and scaled
    inside, and reported in their own units. Without a ridge, a column that earlier
    ones span, to about five digits, is dropped. If the columns of `X` are measured
    from some `origin`, the coefficients are for them measured from 0. Each long loop
    runs over `watch(loop, label)`, which can show progress.

    If some classes can be told apart perfectly, the best coefficients are infinite.
    The sign is a last step that gains nothing and yet moves the log odds a long
    way. The fit then reports `separation`, and its probabilities are still finite.
    An outlier some $10^{10}$ spreads away gives the same sign, falsely.

    !!! warning "Not specified in the slides"
        The fit is unpenalised by default, with the first class as the reference.

    >>> fit = fit_logistic([[0], [1]], [[3, 1], [1, 2]])
    >>> [round(math.exp(b), 6) for b in fit.coefficients[0]]
    [0.333333, 6.0]
    """
    _check(X, Y, ridge)
    Z = Standardised(X, origin, watch)
    Z = Z.without(redundant := redundant_columns(Z, ridge))
    beta = [[0.0] * len(Z.columns) for _ in Y[0][1:]]
    steps, settled = 0, False
    for _ in watch(range(MAX_STEPS), "logistic fit: step"):
        target, decrement = irls_step(Z, Y, beta, ridge)
        step = [list(map(sub, *rows)) for rows in zip(target, beta)]
        # With a ridge there is an optimum, however little is gained on the way to it.
        settled = decrement < 1e-10 and not (ridge and Z.reach(step) > 1e-3)
        beta, steps = halved_until_no_worse(Z, Y, beta, target, ridge), steps + 1
        if settled:
            break
    L = cholesky(hessian(Z, Y, beta, ridge), 1e-13)
    runaway = runs_away(Z, L, gradient(Z, Y, beta, ridge))
    separated = separation(Z, Y, beta) if runaway and not ridge else None
    return LogisticFit(
        coefficients=Z.to_original(beta),
        standard_errors=standard_errors(Z, L, bool(separated)),
        deviance=-2 * objective(Z, Y, beta, 0.0),
        steps=steps,
        converged=settled and not runaway,
        separation=separated,
        redundant=redundant,
        intercepts_at_origin=Z.intercepts_at_origin(beta),
    )


def objective(X: Standardised, Y: Matrix, beta: Matrix, ridge: float) -> float:
    """The log likelihood, less the penalty."""
    by_class = zip(zip(*Y), X.ln_probabilities(beta))
    ln_likelihood = math.fsum(math.fsum(map(mul, y, ln_p)) for y, ln_p in by_class)
    squares = (dot(X.penalties(ridge), [b * b for b in row]) for row in beta)
    return ln_likelihood - sum(squares) / 2


def gradient(X: Standardised, Y: Matrix, beta: Matrix, ridge: float) -> list[float]:
    """g, class after class."""
    m, g = list(map(sum, Y)), []
    for j, ln_p in enumerate(X.ln_probabilities(beta)[1:], 1):
        residuals = [y[j] - n * p for y, n, p in zip(Y, m, map(math.exp, ln_p))]
        terms = zip(
            X.matrix.transposed_times(residuals), X.penalties(ridge), beta[j - 1]
        )
        g += [pull - penalty * b for pull, penalty, b in terms]
    return g


def hessian(X: Standardised, Y: Matrix, beta: Matrix, ridge: float) -> Matrix:
    """The lower triangle of H, with a block for each pair of classes."""
    m, ln_p = list(map(sum, Y)), X.ln_probabilities(beta)[1:]
    p = [list(map(math.exp, column)) for column in ln_p]
    size, H = range(len(X.columns)), []
    for j in range(len(p)):
        mp = list(map(mul, m, p[j]))
        others = [X.matrix.gram(list(map(mul, mp, p_k))) for p_k in p[:j]]
        # expm1 gives 1 - p in full where p is close to 1
        own = X.matrix.gram([-w * math.expm1(v) for w, v in zip(mp, ln_p[j])])
        for a, penalty in enumerate(X.penalties(ridge)):
            own[a][a] += penalty
            H.append([-G[max(a, b)][min(a, b)] for G in others for b in size] + own[a])
    return H


def halved_until_no_worse(
    X: Standardised, Y: Matrix, beta: Matrix, target: Matrix, ridge: float
) -> list[list[float]]:
    """The step to `target`, cut short if it lowers the objective beyond rounding."""
    floor = objective(X, Y, beta, ridge) * (1 + 1e-13)
    for _ in range(60):
        if objective(X, Y, target, ridge) >= floor:
            return list(map(list, target))
        target = [[(b + t) / 2 for b, t in zip(*rows)] for rows in zip(beta, target)]
    return list(map(list, beta))


def redundant_columns(X: Standardised, ridge: float) -> list[int]:
    """Those that are constant or, without a ridge, that earlier ones span."""
    if ridge:
        return [a for a, column in enumerate(X.columns[1:]) if not any(column)]
    L = cholesky(X.matrix.gram(X.levelling_weights()), 1e-11)
    return [a for a, row in enumerate(L[1:]) if not row[-1]]


def runs_away(X: Standardised, L: Matrix, g: list[float]) -> bool:
    """Whether one more step would still move some row's log odds a long way.

    Under separation each step moves some by about 1, for ever, until the weights of
    those rows vanish and H, of which L is the Cholesky factor, loses rank.
    """
    delta, size = solve(L, g), len(X.columns)
    step = [delta[a : a + size] for a in range(0, len(g), size)]
    return X.reach(step) > 0.1 or not all(row[-1] for row in L)


def separation(X: Standardised, Y: Matrix, beta: Matrix) -> str:
    """For a fit that runs away: "full" if every case's own class has p > 1/2."""
    by_class = zip(zip(*Y), X.ln_probabilities(beta))
    own = (v for y, ln_p in by_class for cases, v in zip(y, ln_p) if cases)
    return "full" if min(own) > -math.log(2) else "partial"


def standard_errors(
    X: Standardised, L: Matrix, separated: bool
) -> list[list[float | None]]:
    """For a coefficient t'β in the original units, the root of t' H^-1 t."""
    return [
        [
            math.hypot(*forward(L, [0.0] * start + t + [0.0] * len(L)))
            if any(t) and not separated
            else None
            for t in X.conversion
        ]
        for start in range(0, len(L), len(X.columns))
    ]


def _check(X: Matrix, Y: Matrix, ridge: float) -> None:
    check_matrix("X", X)
    check_each("X", map(sum, X), -1e308, 1e308)
    check_counts(Y, name="Y")
    check_length("Y", Y, len(X))
    if not any(map(any, Y)) or (len(Y[0]) == 1 and not all(map(any, Y))):
        raise ValueError("Y must hold each row's count in each class, not its label")
    check_within("ridge", ridge, 0, 1e308)
