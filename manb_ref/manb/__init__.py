"""The appendix of Wei, Visweswaran and Cooper (2011), and MANB whole.

Start at `classify` in `_algorithm.py`: it joins Eq. 1′ to 7′ into a prediction.
`classify_exact` in `_exact.py` does the same with Eq. 1 to 7, in fractions. Each
equation is one function:

| Appendix      | `_exponent.py`           | `_logarithmic.py`           |
| ------------- | ------------------------ | --------------------------- |
| Eq. 1         | `posterior`              | `ln_posterior`, `ln_denom`  |
| Eq. 2         | `case_likelihood`        | `ln_case_likelihood`        |
| Eq. 3         | `averaged_estimate`      | `ln_averaged_estimate`      |
| Eq. 4         | `arc_posterior`          | `ln_arc_posterior`          |
| Eq. 5         | `no_arc_posterior`       | `ln_no_arc_posterior`       |
| Eq. 6         | `likelihood_dependent`   | `ln_likelihood_dependent`   |
| Eq. 7         | `likelihood_independent` | `ln_likelihood_independent` |
| lnAdd, lnfact |                          | `ln_add`, `lnfact_table`    |

`_estimates.py` has P(x_i | t, D), P(x_i | D) and P(t), which both forms use.
`_smoothed.py` runs only with a `smoothing` other than the appendix's 1.
`counts[j][k]` is N_ijk for one predictor i: class j, value k, both from 0.
`enumerate_structures` reaches the same posterior without any of these.

Every example uses these seven cases, and asks about genotype aa and smoker y.

    genotype  AA  AA  AA  Aa  Aa   aa   aa     counts [[3, 1, 0], [0, 1, 2]]
    smoker    n   n   y   n   y    y    n      counts [[3, 1], [1, 2]]
    class     no  no  no  no  yes  yes  yes
"""

from ._algorithm import classify
from ._enumeration import enumerate_structures
from ._estimates import class_prior, conditional_estimate, marginal_estimate
from ._exact import classify_exact
from ._exponent import (
    arc_posterior,
    averaged_estimate,
    case_likelihood,
    likelihood_dependent,
    likelihood_independent,
    no_arc_posterior,
    posterior,
)
from ._logarithmic import (
    ln_add,
    ln_arc_posterior,
    ln_averaged_estimate,
    ln_case_likelihood,
    ln_denom,
    ln_likelihood_dependent,
    ln_likelihood_independent,
    ln_no_arc_posterior,
    ln_posterior,
    lnfact_table,
)
from ._smoothed import dirichlet_likelihood, ln_dirichlet_likelihood

__all__ = [
    "arc_posterior",
    "averaged_estimate",
    "case_likelihood",
    "class_prior",
    "classify",
    "classify_exact",
    "conditional_estimate",
    "dirichlet_likelihood",
    "enumerate_structures",
    "likelihood_dependent",
    "likelihood_independent",
    "ln_add",
    "ln_arc_posterior",
    "ln_averaged_estimate",
    "ln_case_likelihood",
    "ln_denom",
    "ln_dirichlet_likelihood",
    "ln_likelihood_dependent",
    "ln_likelihood_independent",
    "ln_no_arc_posterior",
    "ln_posterior",
    "lnfact_table",
    "marginal_estimate",
    "no_arc_posterior",
    "posterior",
]
