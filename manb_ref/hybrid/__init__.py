"""The hybrid of logistic regression and naive Bayes (Tan, Shenoy, Chan, Romberg 2016).

Start at `classify` in `algorithm.py`: it joins these steps into a prediction.

| Step                   | File                         | Main functions                  |
| ---------------------- | ---------------------------- | ------------------------------- |
| The Markov boundary    | `boundary.py`, `searches.py` | `grow_shrink`, `iamb`, ...      |
| Is X independent of C? | `discrete.py`, `gaussian.py` | the nine `*_test`               |
| norMI                  | `information.py`             | `normalised_mutual_information` |
| Algorithm 1            | `parts.py`                   | `partition`                     |
| The LR part            | `design.py`, `logistic.py`   | `fit_logistic`                  |
| Newton's method        | `irls.py`                    | `irls`, `gradient`, `hessian`   |
| If it has no maximum   | `separation.py`              | `pseudo_counts`                 |
| Eq. 0.1 to 0.4         | `odds.py`                    | `ln_hybrid_posterior`           |

`sample.py` and `covariances.py` count, and `linear.py` and `tails.py` are numerics.
A three-way table is a mapping `{(x, y, z): count}` of the cells that occur.

Those files hold the bare formulas. This one exports each through `door.py`, which
refuses an argument outside its domain.
"""

from math import inf

from ..manb.door import checked, each, not_negative, problem, within
from . import (
    algorithm,
    discrete,
    door,
    gaussian,
    information,
    logistic,
    odds,
    parts,
    searches,
    separation,
    tails,
)
from .discrete import Outcome
from .logistic import LogisticFit
from .parts import Move

log_odds = checked(odds.log_odds, door.a_slope_for_each("x"))
logistic_odds = checked(odds.logistic_odds, door.a_slope_for_each("x"))
ln_softmax = odds.ln_softmax
naive_bayes_odds = checked(
    odds.naive_bayes_odds, prior_odds=not_negative, ratios=each(not_negative)
)
ln_naive_bayes_odds = odds.ln_naive_bayes_odds
hybrid_odds = checked(
    odds.hybrid_odds, door.a_slope_for_each("f"), ratios=each(not_negative)
)
ln_hybrid_odds = checked(odds.ln_hybrid_odds, door.a_slope_for_each("f"))
ln_hybrid_posterior = checked(odds.ln_hybrid_posterior, door.factors_by_class)

conditional_entropy = checked(information.conditional_entropy, N_xz=door.table)
conditional_mutual_information = checked(
    information.conditional_mutual_information, cells=door.table
)
normalised_mutual_information = checked(
    information.normalised_mutual_information, cells=door.table
)

_counts = {"cells": door.table, **dict.fromkeys("RCL", within(1, inf))}
g_squared_test = checked(discrete.g_squared_test, **_counts)
pearson_test = checked(discrete.pearson_test, **_counts)
adjusted_g_squared_test = checked(discrete.adjusted_g_squared_test, **_counts)
adjusted_pearson_test = checked(discrete.adjusted_pearson_test, **_counts)
shrunk_g_squared_test = checked(discrete.shrunk_g_squared_test, **_counts)

_rho = {"rho": door.correlation, "n": not_negative, "z": not_negative}
pair_moments = checked(gaussian.pair_moments, door.centred)
partial_correlation = checked(gaussian.partial_correlation, covariance=door.covariance)
student_test = checked(gaussian.student_test, **_rho)
fisher_z_test = checked(gaussian.fisher_z_test, **_rho)
gaussian_mi_test = checked(gaussian.gaussian_mi_test, **_rho)
shrunk_gaussian_mi_test = checked(
    gaussian.shrunk_gaussian_mi_test, covariance=door.covariance, n=within(2, inf)
)

ln_chi_square_tail = checked(
    tails.ln_chi_square_tail, x=door.any_number, df=not_negative
)
ln_normal_tail = checked(tails.ln_normal_tail, z=door.any_number)
ln_student_tail = checked(tails.ln_student_tail, t=door.any_number, df=not_negative)

_ln_p = door.returning("ln_p", door.logarithm)
grow_shrink = checked(searches.grow_shrink, _ln_p, alpha=door.alpha)
iamb = checked(searches.iamb, _ln_p, alpha=door.alpha)
inter_iamb = checked(searches.inter_iamb, _ln_p, alpha=door.alpha)
fast_iamb = checked(searches.fast_iamb, _ln_p, alpha=door.alpha)
boundary_union = searches.boundary_union
partition = checked(
    parts.partition, door.returning("nor_mi", door.share), threshold=door.share
)

irls_step = checked(
    logistic.irls_step, door.regression, door.a_start, ridge=within(0, 1e308)
)
fit_logistic = checked(logistic.fit_logistic, door.regression, ridge=door.ridge)
pseudo_counts = checked(separation.pseudo_counts, door.cases, d=within(1, inf))

classify = checked(
    algorithm.classify,
    problem,
    door.raw_numbers,
    door.every_class,
    alpha=door.alpha,
    threshold=door.share,
    ridge=door.ridge,
)

__all__ = [
    "LogisticFit",
    "Move",
    "Outcome",
    "adjusted_g_squared_test",
    "adjusted_pearson_test",
    "boundary_union",
    "classify",
    "conditional_entropy",
    "conditional_mutual_information",
    "fast_iamb",
    "fisher_z_test",
    "fit_logistic",
    "g_squared_test",
    "gaussian_mi_test",
    "grow_shrink",
    "hybrid_odds",
    "iamb",
    "inter_iamb",
    "irls_step",
    "ln_chi_square_tail",
    "ln_hybrid_odds",
    "ln_hybrid_posterior",
    "ln_naive_bayes_odds",
    "ln_normal_tail",
    "ln_softmax",
    "ln_student_tail",
    "log_odds",
    "logistic_odds",
    "naive_bayes_odds",
    "normalised_mutual_information",
    "pair_moments",
    "partial_correlation",
    "partition",
    "pearson_test",
    "pseudo_counts",
    "shrunk_g_squared_test",
    "shrunk_gaussian_mi_test",
    "student_test",
]
