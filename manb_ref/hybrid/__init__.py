"""The hybrid of logistic regression and naive Bayes (Tan, Shenoy, Chan, Romberg 2016).

Start at `classify` in `_algorithm.py`: it joins these steps into a prediction.

| Step                   | File                           | Main functions             |
| ---------------------- | ------------------------------ | -------------------------- |
| The Markov boundary    | `_boundary.py`, `_searches.py` | `grow_shrink`, `iamb`, ... |
| Is X independent of C? | `_discrete.py`, `_gaussian.py` | the nine `*_test`          |
| norMI                  | `_information.py`              | `normalised_mutual_...`    |
| Algorithm 1            | `_partition.py`                | `partition`                |
| The LR part            | `_design.py`, `_irls.py`       | `fit_logistic`             |
| Eq. 0.1 to 0.4         | `_odds.py`                     | `ln_hybrid_posterior`      |

`_sample.py` holds the training data, and `_linear.py` and `_tails.py` are numerics.
A three-way table is a mapping `{(x, y, z): count}` of the cells that occur.
"""

from ._algorithm import classify
from ._discrete import (
    Outcome,
    adjusted_g_squared_test,
    adjusted_pearson_test,
    g_squared_test,
    pearson_test,
    shrunk_g_squared_test,
)
from ._gaussian import (
    fisher_z_test,
    gaussian_mi_test,
    pair_moments,
    partial_correlation,
    shrunk_gaussian_mi_test,
    student_test,
)
from ._information import (
    conditional_entropy,
    conditional_mutual_information,
    normalised_mutual_information,
)
from ._irls import LogisticFit, fit_logistic, irls_step
from ._odds import (
    hybrid_odds,
    ln_hybrid_odds,
    ln_hybrid_posterior,
    ln_naive_bayes_odds,
    ln_softmax,
    log_odds,
    logistic_odds,
    naive_bayes_odds,
)
from ._partition import Move, partition
from ._searches import boundary_union, fast_iamb, grow_shrink, iamb, inter_iamb
from ._tails import ln_chi_square_tail, ln_normal_tail, ln_student_tail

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
    "shrunk_g_squared_test",
    "shrunk_gaussian_mi_test",
    "student_test",
]
