"""MANB: the appendix of Wei, Visweswaran and Cooper (2011), a function for each equation.

| Appendix      | `equations.py`           | `logarithms.py`             |
| ------------- | ------------------------ | --------------------------- |
| Eq. 1         | `posterior`              | `ln_posterior`, `ln_denom`  |
| Eq. 2         | `case_likelihood`        | `ln_case_likelihood`        |
| Eq. 3         | `averaged_estimate`      | `ln_averaged_estimate`      |
| Eq. 4         | `arc_posterior`          | `ln_arc_posterior`          |
| Eq. 5         | `no_arc_posterior`       | `ln_no_arc_posterior`       |
| Eq. 6         | `likelihood_dependent`   | `ln_likelihood_dependent`   |
| Eq. 7         | `likelihood_independent` | `ln_likelihood_independent` |
| lnAdd, lnfact |                          | `ln_add`, `lnfact_table`    |

Start at `classify` in `algorithm.py`: it joins Eq. 1′ to 7′ into a prediction.
`classify_exact` in `exact.py` does the same with Eq. 1 to 7, in fractions.
`estimates.py` has P(x_i | t, D), P(x_i | D) and P(t), which both forms use.
`smoothed.py` runs only with a `smoothing` other than the appendix's 1.
`counts[j][k]` is N_ijk for one predictor i: class j, value k, both from 0.
`enumerate_structures` reaches the same posterior without any of these.

Those files hold the bare formulas. This one exports each through `domains.py`, which
refuses an argument outside its domain.

Every example uses these seven cases, and asks about genotype aa and smoker y.

    genotype  AA  AA  AA  Aa  Aa   aa   aa     counts [[3, 1, 0], [0, 1, 2]]
    smoker    n   n   y   n   y    y    n      counts [[3, 1], [1, 2]]
    class     no  no  no  no  yes  yes  yes
"""

from typing import TYPE_CHECKING

from . import (
    algorithm,
    domains,
    enumeration,
    equations,
    estimates,
    exact,
    logarithms,
    smoothed,
)
from .domains import guarded, in_logarithms, problem, rows_of_counts, same_length

posterior = guarded(equations.posterior, same_length("priors", "likelihoods"))
case_likelihood = guarded(equations.case_likelihood)
averaged_estimate = guarded(equations.averaged_estimate)
arc_posterior = guarded(equations.arc_posterior)
no_arc_posterior = guarded(equations.no_arc_posterior)
likelihood_dependent = guarded(equations.likelihood_dependent)
likelihood_independent = guarded(equations.likelihood_independent)

_one_each = same_length("ln_priors", "ln_likelihoods")
ln_add = logarithms.ln_add
ln_denom = logarithms.ln_denom
lnfact_table = guarded(logarithms.lnfact_table)
ln_posterior = guarded(logarithms.ln_posterior, _one_each)
ln_case_likelihood = logarithms.ln_case_likelihood
ln_averaged_estimate = guarded(logarithms.ln_averaged_estimate)
ln_arc_posterior = guarded(logarithms.ln_arc_posterior, in_logarithms)
ln_no_arc_posterior = guarded(logarithms.ln_no_arc_posterior, in_logarithms)
ln_likelihood_dependent = guarded(logarithms.ln_likelihood_dependent)
ln_likelihood_independent = guarded(logarithms.ln_likelihood_independent)

conditional_estimate = guarded(estimates.conditional_estimate, counts=rows_of_counts)
marginal_estimate = guarded(estimates.marginal_estimate, counts=rows_of_counts)
class_prior = guarded(estimates.class_prior)
dirichlet_likelihood = guarded(smoothed.dirichlet_likelihood)
ln_dirichlet_likelihood = guarded(smoothed.ln_dirichlet_likelihood)

_sizes, _priors = domains.sizes, same_length("arc_priors", "r")
classify = guarded(algorithm.classify, _priors, problem, r=_sizes)
classify_exact = guarded(exact.classify_exact, _priors, problem, r=_sizes)
enumerate_structures = guarded(
    enumeration.enumerate_structures, domains.small, r=_sizes, priors=domains.chances
)

if not TYPE_CHECKING:  # a type checker reads the names above
    __all__ = domains.formulas(globals())
