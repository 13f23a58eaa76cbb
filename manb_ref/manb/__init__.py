"""The appendix of Wei, Visweswaran and Cooper (2011), and MANB whole.

Start at `classify` in `algorithm.py`: it joins Eq. 1′ to 7′ into a prediction.
`classify_exact` in `exact.py` does the same with Eq. 1 to 7, in fractions. Each
equation is one function:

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

`estimates.py` has P(x_i | t, D), P(x_i | D) and P(t), which both forms use.
`smoothed.py` runs only with a `smoothing` other than the appendix's 1.
`counts[j][k]` is N_ijk for one predictor i: class j, value k, both from 0.
`enumerate_structures` reaches the same posterior without any of these.

Those files hold the bare formulas. This one exports each through `door.py`, which
refuses an argument outside its domain.

Every example uses these seven cases, and asks about genotype aa and smoker y.

    genotype  AA  AA  AA  Aa  Aa   aa   aa     counts [[3, 1, 0], [0, 1, 2]]
    smoker    n   n   y   n   y    y    n      counts [[3, 1], [1, 2]]
    class     no  no  no  no  yes  yes  yes
"""

from math import inf

from . import algorithm, enumeration, equations, estimates, exact, logarithms, smoothed
from .door import (
    checked,
    each,
    in_logarithms,
    probability,
    problem,
    rows_of_counts,
    same_length,
    small_problem,
    within,
)

posterior = checked(equations.posterior, same_length("priors", "likelihoods"))
case_likelihood = checked(equations.case_likelihood)
averaged_estimate = checked(equations.averaged_estimate)
arc_posterior = checked(equations.arc_posterior)
no_arc_posterior = checked(equations.no_arc_posterior)
likelihood_dependent = checked(equations.likelihood_dependent)
likelihood_independent = checked(equations.likelihood_independent)

ln_add = logarithms.ln_add
ln_denom = logarithms.ln_denom
lnfact_table = checked(logarithms.lnfact_table)
ln_posterior = checked(
    logarithms.ln_posterior, same_length("ln_priors", "ln_likelihoods")
)
ln_case_likelihood = logarithms.ln_case_likelihood
ln_averaged_estimate = checked(logarithms.ln_averaged_estimate)
ln_arc_posterior = checked(logarithms.ln_arc_posterior, in_logarithms)
ln_no_arc_posterior = checked(logarithms.ln_no_arc_posterior, in_logarithms)
ln_likelihood_dependent = checked(logarithms.ln_likelihood_dependent)
ln_likelihood_independent = checked(logarithms.ln_likelihood_independent)

conditional_estimate = checked(estimates.conditional_estimate, counts=rows_of_counts)
marginal_estimate = checked(estimates.marginal_estimate, counts=rows_of_counts)
class_prior = checked(estimates.class_prior)
dirichlet_likelihood = checked(smoothed.dirichlet_likelihood)
ln_dirichlet_likelihood = checked(smoothed.ln_dirichlet_likelihood)

_sizes, _priors = each(within(1, inf)), same_length("arc_priors", "r")
classify = checked(algorithm.classify, _priors, problem, r=_sizes)
classify_exact = checked(exact.classify_exact, _priors, problem, r=_sizes)
enumerate_structures = checked(
    enumeration.enumerate_structures,
    same_length("priors", "r"),
    small_problem,
    r=_sizes,
    priors=each(probability),
)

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
