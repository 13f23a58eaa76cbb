"""Newton's method for logistic regression, binary or multinomial.

X holds a row of numbers for each case, after the intercept's 1. Y holds that case's
count in each class, so identical cases can share a row. `beta[j - 1]` holds the
coefficients of class j against class 0. `logistic.py` prepares X and reports the fit.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import mul

from .linear import Columns, Matrix, Vector, backward, cholesky, dot, forward
from .odds import ln_softmax

MAX_STEPS = 50


@dataclass(frozen=True)
class Regression:
    """What is to be fitted."""

    X: Columns
    Y: Matrix
    ridge: Vector  # λ for each column of X


@dataclass(frozen=True)
class Estimate:
    """Coefficients, and Newton's step from them."""

    lr: Regression
    beta: Matrix
    ln_p: Matrix  # by row and class
    L: Matrix  # the Cholesky factor of H
    delta: Matrix  # H^-1 g, in the shape of beta
    steps: int  # that led here
    settled: bool  # whether the last of them had nothing to gain


def irls(lr: Regression) -> Iterator[Estimate]:
    """Newton's method from beta = 0. Yields each estimate; the last is the fit."""
    beta: Matrix = [[0.0] * len(lr.ridge) for _ in lr.Y[0][1:]]
    ln_p, settled = ln_probabilities(lr.X, beta), False
    for steps in range(MAX_STEPS + 1):
        L, delta, decrement = newton_step(lr, beta, ln_p)
        yield Estimate(lr, beta, ln_p, L, delta, steps, settled)
        if settled:
            return
        settled = decrement < 1e-10
        if settled and any(lr.ridge):
            # A ridge makes a maximum, however little is gained on the way to it.
            settled = reach(lr.X, delta) <= 1e-3
        beta, ln_p = halved_until_no_worse(lr, beta, ln_p, delta)


def newton_step(
    lr: Regression, beta: Matrix, ln_p: Matrix
) -> tuple[Matrix, Matrix, float]:
    """The Cholesky factor of H, the step H^-1 g by class, and the decrement g' H^-1 g."""
    g = gradient(lr, beta, ln_p)
    L = cholesky(hessian(lr, ln_p), 1e-13)
    delta, d = backward(L, forward(L, g)), len(lr.ridge)
    return L, [delta[a : a + d] for a in range(0, len(g), d)], dot(g, delta)


def gradient(lr: Regression, beta: Matrix, ln_p: Matrix) -> list[float]:
    """g_j = X'(y_j - m p_j) - λ beta_j, class after class."""
    g = []
    for j, beta_j in enumerate(beta, 1):
        residuals = [y[j] - sum(y) * math.exp(v[j]) for y, v in zip(lr.Y, ln_p)]
        pulls = lr.X.transposed_times(residuals)
        g += [pull - lam * b for pull, lam, b in zip(pulls, lr.ridge, beta_j)]
    return g


def hessian(lr: Regression, ln_p: Matrix) -> Matrix:
    """The lower triangle of H, with a block X'WX for each pair of classes j and k.

    W is -m p_j p_k, but for j = k it is m p_j (1 - p_j), and λ joins the diagonal.
    """
    X, m, by_class = lr.X, list(map(sum, lr.Y)), list(zip(*ln_p))[1:]
    p = [list(map(math.exp, column)) for column in by_class]
    every, H = range(len(lr.ridge)), []
    for j in range(len(p)):
        mp = list(map(mul, m, p[j]))
        others = [X.gram(list(map(mul, mp, p_k))) for p_k in p[:j]]
        # expm1 gives 1 - p in full where p is close to 1.
        own = X.gram([-w * math.expm1(v) for w, v in zip(mp, by_class[j])])
        for a in every:
            own[a][a] += lr.ridge[a]
            H.append([-G[max(a, b)][min(a, b)] for G in others for b in every] + own[a])
    return H


def halved_until_no_worse(
    lr: Regression, beta: Matrix, ln_p: Matrix, delta: Matrix
) -> tuple[Matrix, Matrix]:
    """The next beta and its ln p. A step that lowers the objective is cut short."""
    floor = objective(lr, beta, ln_p) * (1 + 1e-13)  # allows for rounding
    for halvings in range(60):
        trial = moved(beta, delta, 0.5**halvings)
        trial_ln_p = ln_probabilities(lr.X, trial)
        better = objective(lr, trial, trial_ln_p) >= floor
        if better and not plunges(lr.Y, ln_p, trial_ln_p):
            return trial, trial_ln_p
    return beta, ln_p


def plunges(Y: Matrix, before: Matrix, after: Matrix) -> bool:
    """Whether a step all but rules out a class for a row that has a case of it.

    The other rows can gain enough to hide that. But the row's weight would vanish, and
    the next step would be too wild for any halving.
    """
    cells = zip(chain(*Y), chain(*before), chain(*after))
    return any(y and new < 2 * old - 5 for y, old, new in cells)


def objective(lr: Regression, beta: Matrix, ln_p: Matrix) -> float:
    """The log likelihood, less the penalty."""
    penalty = sum(dot(lr.ridge, map(mul, row, row)) for row in beta) / 2
    return ln_likelihood(lr.Y, ln_p) - penalty


def ln_likelihood(Y: Matrix, ln_p: Matrix) -> float:
    return math.fsum(map(dot, Y, ln_p))


def ln_probabilities(X: Columns, beta: Matrix) -> Matrix:
    """By row and class."""
    return list(map(ln_softmax, scores(X, beta)))


def scores(X: Columns, beta: Matrix) -> Iterator[Vector]:
    """Eq. 0.1 by row and class."""
    return zip([0.0] * X.n, *map(X.times, beta))


def reach(X: Columns, delta: Matrix) -> float:
    """The most that a step moves any row's log odds, between any two classes."""
    return max(max(row) - min(row) for row in scores(X, delta))


def moved(beta: Matrix, delta: Matrix, share: float = 1) -> list[list[float]]:
    return [[b + share * d for b, d in zip(*rows)] for rows in zip(beta, delta)]
