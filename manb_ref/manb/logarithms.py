"""Eq. 1′-7′: the same equations in logarithms, where nothing underflows."""

import math
from array import array
from collections.abc import Iterable, Sequence

from .estimates import Counts, pooled


def ln(p: float) -> float:
    """The natural logarithm, with ln 0 = -inf."""
    return math.log(p) if p else -math.inf


def ln_add(x: float, y: float) -> float:
    r"""lnAdd: Adding without leaving log space.

    $$
    \operatorname{lnAdd}(x, y) = \ln(e^x + e^y) = x + \ln(1 + e^{y - x}),
      \qquad x \ge y
    $$

    With the larger term factored out, $e^{y-x}$ lies in $[0, 1]$ and cannot
    overflow. `log1p` keeps a tiny second term that $1 + e^{y-x}$ would round away.
    NumPy calls this `logaddexp`; over many terms, it is `logsumexp`.

    !!! warning "Differs from the printed appendix"
        As printed, lnAdd$(-\infty, -\infty)$ is NaN. It is $\ln(0 + 0) = -\infty$.

    >>> round(ln_add(-1000.0, -1000.0), 6)
    -999.306853
    >>> ln_add(-math.inf, -math.inf)
    -inf
    """
    if y > x:
        x, y = y, x
    if y == -math.inf:  # y - x is NaN when both are -inf
        return x
    return x + math.log1p(math.exp(y - x))


def lnfact_table(m: int) -> "array[float]":
    r"""lnfact: Every log factorial that will be needed.

    $$
    \operatorname{lnfact}[0] = 0, \qquad
    \operatorname{lnfact}[w] = \operatorname{lnfact}[w - 1] + \ln w
    $$

    Eq. 6′ and 7′ need $\ln w!$ for $w$ up to $m = N + \max_i r_i$. One pass builds
    them all, and each use is then a look-up.

    >>> [round(math.exp(entry)) for entry in lnfact_table(5)]
    [1, 1, 2, 6, 24, 120]
    """
    lnfact = array("d", [0.0])
    for w in range(1, m + 1):
        lnfact.append(lnfact[w - 1] + math.log(w))
    return lnfact


def ln_denom(ln_joints: Iterable[float]) -> float:
    r"""lnDenom: The denominator of Eq. 1.

    $$
    \operatorname{lnDenom} = \ln \sum_{t'=1}^{r_T}
      e^{\ln P_a(\mathbf{x} \mid t') + \ln P(t')}
    $$

    A running sum that starts from $\ln 0 = -\infty$ and takes in one class at a
    time. Each argument is one class's $\ln P_a(\mathbf{x} \mid t) + \ln P(t)$.

    >>> ln_joints = [math.log(25 / 676), math.log(824 / 7605)]
    >>> round(math.exp(ln_denom(ln_joints)) * 30420, 6)
    4421.0
    """
    s = -math.inf
    for ln_joint in ln_joints:
        s = ln_add(s, ln_joint)
    return s


def ln_posterior(
    ln_likelihoods: Sequence[float], ln_priors: Sequence[float]
) -> list[float]:
    r"""Eq. 1′: The log probability of each class.

    $$
    \ln P_a(t \mid \mathbf{x}) =
      \ln P_a(\mathbf{x} \mid t) + \ln P(t) - \operatorname{lnDenom}
    $$

    A constant added to every class cancels, so the largest term is first moved to
    0. With 300,000 predictors the terms are near $-300{,}000$, where a float has
    only ten decimals left, and the probabilities would not quite sum to 1.

    >>> ln_x = [math.log(45 / 676), math.log(206 / 845)]
    >>> ln_t = [math.log(5 / 9), math.log(4 / 9)]
    >>> [round(math.exp(v) * 4421, 6) for v in ln_posterior(ln_x, ln_t)]
    [1125.0, 3296.0]
    """
    joints = [ln_x + ln_t for ln_x, ln_t in zip(ln_likelihoods, ln_priors)]
    largest = max(joints)
    joints = [joint - largest for joint in joints]
    denominator = ln_denom(joints)
    return [joint - denominator for joint in joints]


def ln_case_likelihood(ln_factors: Iterable[float]) -> float:
    r"""Eq. 2′: The product becomes a sum.

    $$
    \ln P_a(\mathbf{x} \mid t) = \sum_{i=1}^{n} \ln P_a(x_i \mid t)
    $$

    `math.fsum` rounds once, at the end. So the error does not grow with the number
    of predictors, and their order cannot change the result.

    >>> ln_p = ln_case_likelihood([math.log(6 / 13), math.log(103 / 195)])
    >>> round(math.exp(ln_p) * 845, 6)
    206.0
    """
    return math.fsum(ln_factors)


def ln_averaged_estimate(
    ln_arc: float, ln_conditional: float, ln_no_arc: float, ln_marginal: float
) -> float:
    r"""Eq. 3′: The averaged estimate.

    $$
    \begin{aligned}
    & \ln P_a(x_i \mid t) \\
    & = \operatorname{lnAdd}( \ln P(T \to X_i \mid D) + \ln P(x_i \mid t, D), \\
    & \hspace{4em} \ln P(T \cdots X_i \mid D) + \ln P(x_i \mid D))
    \end{aligned}
    $$

    The two products of Eq. 3 become sums, and its sum becomes lnAdd.

    !!! warning "Differs from the printed appendix"
        Eq. 3′ to 5′ print "ln(Add($a$, $b$))". That means lnAdd($a$, $b$).

    >>> terms = map(math.log, [21 / 26, 1 / 2, 5 / 26, 3 / 10])
    >>> round(math.exp(ln_averaged_estimate(*terms)) * 13, 6)
    6.0
    """
    return ln_add(ln_arc + ln_conditional, ln_no_arc + ln_marginal)


def ln_arc_posterior(ln_dependent: float, ln_independent: float, prior: float) -> float:
    r"""Eq. 4′: The log probability of an arc.

    $$
    \begin{aligned}
    & \ln P(T \to X_i \mid D) \\
    & = \ln P(D_i \mid T \to X_i) + \ln P(T \to X_i) \\
    & \quad - \operatorname{lnAdd}( \ln P(D_i \mid T \to X_i) + \ln P(T \to X_i), \\
    & \hspace{4em} \ln P(D_i \mid T \cdots X_i) + \ln P(T \cdots X_i))
    \end{aligned}
    $$

    `prior` is $P(T \to X_i)$ itself, not its logarithm. Both 0 and 1 are legal,
    with $\ln 0 = -\infty$.

    >>> dep, indep = math.log(1 / 1800), math.log(1 / 7560)
    >>> round(math.exp(ln_arc_posterior(dep, indep, prior=0.5)) * 26, 6)
    21.0
    """
    arc, no_arc = ln_dependent + ln(prior), ln_independent + ln(1 - prior)
    return arc - ln_add(arc, no_arc)


def ln_no_arc_posterior(
    ln_dependent: float, ln_independent: float, prior: float
) -> float:
    r"""Eq. 5′: The log probability of no arc.

    $$
    \begin{aligned}
    & \ln P(T \cdots X_i \mid D) \\
    & = \ln P(D_i \mid T \cdots X_i) + \ln P(T \cdots X_i) \\
    & \quad - \operatorname{lnAdd}( \ln P(D_i \mid T \to X_i) + \ln P(T \to X_i), \\
    & \hspace{4em} \ln P(D_i \mid T \cdots X_i) + \ln P(T \cdots X_i))
    \end{aligned}
    $$

    Eq. 4′ minus Eq. 5′ is the log posterior odds of the arc. It still tells strong
    predictors apart when their posteriors have all rounded to 1.0.

    !!! warning "Differs from the printed appendix"
        The appendix ranks predictors by Eq. 4. `rank` sorts by these log odds,
        which is the same order without the ties from rounding.

    >>> dep, indep = math.log(1 / 1800), math.log(1 / 7560)
    >>> round(math.exp(ln_no_arc_posterior(dep, indep, prior=0.5)) * 26, 6)
    5.0
    """
    arc, no_arc = ln_dependent + ln(prior), ln_independent + ln(1 - prior)
    return no_arc - ln_add(arc, no_arc)


def ln_likelihood_dependent(counts: Counts, lnfact: Sequence[float]) -> float:
    r"""Eq. 6′: The log likelihood of a dependence.

    $$
    \ln P(D_i \mid T \to X_i) = \sum_{j=1}^{r_T} \left(
      \ln (r_i - 1)! - \ln (N_{ij} + r_i - 1)! + \sum_{k=1}^{r_i} \ln N_{ijk}! \right)
    $$

    Each factorial of Eq. 6 is one entry of the lnfact table.

    !!! warning "Differs from the printed appendix"
        As in Eq. 6, the outer sum ends at $r_T$, not at $r_i$.

    >>> ln_p = ln_likelihood_dependent([[3, 1, 0], [0, 1, 2]], lnfact_table(10))
    >>> round(1 / math.exp(ln_p), 6)
    1800.0
    """
    terms = []
    for row in counts:  # class j
        r_i, N_ij = len(row), sum(row)
        terms += [lnfact[r_i - 1], -lnfact[N_ij + r_i - 1]]
        terms += [lnfact[N_ijk] for N_ijk in row]
    return math.fsum(terms)


def ln_likelihood_independent(counts: Counts, lnfact: Sequence[float]) -> float:
    r"""Eq. 7′: The log likelihood of independence.

    $$
    \ln P(D_i \mid T \cdots X_i) =
      \ln (r_i - 1)! - \ln (N_i + r_i - 1)! + \sum_{k=1}^{r_i} \ln N_{i*k}!
    $$

    Eq. 6′ minus Eq. 7′ is the log Bayes factor: the evidence for the arc, before
    its prior is applied.

    >>> ln_p = ln_likelihood_independent([[3, 1, 0], [0, 1, 2]], lnfact_table(10))
    >>> round(1 / math.exp(ln_p), 6)
    7560.0
    """
    together = pooled(counts)
    r_i, N_i = len(together), sum(together)
    terms = [lnfact[r_i - 1], -lnfact[N_i + r_i - 1]]
    terms += [lnfact[N_ik] for N_ik in together]
    return math.fsum(terms)
