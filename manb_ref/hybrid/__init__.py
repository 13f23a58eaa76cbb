"""The hybrid of logistic regression and naive Bayes (Tan, Shenoy, Chan, Romberg 2016).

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

Start at `classify` in `algorithm.py`: it joins these steps into a prediction.
`sample.py` and `covariances.py` count, and `linear.py` and `tails.py` are numerics.
A three-way table is a mapping `{(x, y, z): count}` of the cells that occur.

Those files hold the bare formulas. This one exports each through `domains.py`, which
refuses an argument outside its domain.
"""

from math import inf
from typing import TYPE_CHECKING

from ..manb.domains import formulas, problem, within
from . import (
    algorithm,
    discrete,
    domains,
    gaussian,
    information,
    logistic,
    odds,
    parts,
    searches,
    separation,
    tails,
)
from .discrete import Outcome as Outcome
from .domains import a_slope_for_each, any_number, guarded, returning
from .logistic import LogisticFit as LogisticFit
from .parts import Move as Move

log_odds = guarded(odds.log_odds, a_slope_for_each("x"))
logistic_odds = guarded(odds.logistic_odds, a_slope_for_each("x"))
ln_softmax = odds.ln_softmax
naive_bayes_odds = guarded(odds.naive_bayes_odds)
ln_naive_bayes_odds = odds.ln_naive_bayes_odds
hybrid_odds = guarded(odds.hybrid_odds, a_slope_for_each("f"))
ln_hybrid_odds = guarded(odds.ln_hybrid_odds, a_slope_for_each("f"))
ln_hybrid_posterior = guarded(odds.ln_hybrid_posterior, domains.factors_by_class)

conditional_entropy = guarded(information.conditional_entropy)
conditional_mutual_information = guarded(information.conditional_mutual_information)
normalised_mutual_information = guarded(information.normalised_mutual_information)

g_squared_test = guarded(discrete.g_squared_test)
pearson_test = guarded(discrete.pearson_test)
adjusted_g_squared_test = guarded(discrete.adjusted_g_squared_test)
adjusted_pearson_test = guarded(discrete.adjusted_pearson_test)
shrunk_g_squared_test = guarded(discrete.shrunk_g_squared_test)

pair_moments = guarded(gaussian.pair_moments, domains.centred)
partial_correlation = guarded(gaussian.partial_correlation)
student_test = guarded(gaussian.student_test)
fisher_z_test = guarded(gaussian.fisher_z_test)
gaussian_mi_test = guarded(gaussian.gaussian_mi_test)
shrunk_gaussian_mi_test = guarded(gaussian.shrunk_gaussian_mi_test, n=within(2, inf))

ln_chi_square_tail = guarded(tails.ln_chi_square_tail, x=any_number)
ln_normal_tail = guarded(tails.ln_normal_tail, z=any_number)
ln_student_tail = guarded(tails.ln_student_tail, t=any_number)

_ln_p = returning("ln_p", domains.logarithm)
grow_shrink = guarded(searches.grow_shrink, _ln_p)
iamb = guarded(searches.iamb, _ln_p)
inter_iamb = guarded(searches.inter_iamb, _ln_p)
fast_iamb = guarded(searches.fast_iamb, _ln_p)
boundary_union = searches.boundary_union
partition = guarded(parts.partition, returning("nor_mi", domains.share))

irls_step = guarded(logistic.irls_step, domains.regression, domains.a_start)
fit_logistic = guarded(logistic.fit_logistic, domains.regression)
pseudo_counts = guarded(separation.pseudo_counts, domains.cases)

classify = guarded(
    algorithm.classify, problem, domains.raw_numbers, domains.every_class
)

if not TYPE_CHECKING:  # a type checker reads the names above
    __all__ = formulas(globals())
