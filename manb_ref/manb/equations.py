"""Eq. 1-7 as printed. With `Fraction` arguments every result is exact."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import factorial, prod
from typing import cast

from .estimates import Counts, Real, pooled


def posterior(likelihoods: Sequence[Real], priors: Sequence[Real]) -> list[Real]:
    r"""Eq. 1: The probability of each class.

    $$
    P_a(t \mid \mathbf{x}) = \frac{P_a(\mathbf{x} \mid t) \, P(t)}
      {\sum_{t'=1}^{r_T} P_a(\mathbf{x} \mid t') \, P(t')}
    $$

    Bayes' theorem. Each class is weighed by its prior and by how well it explains
    the case $\mathbf{x}$; the weights are then scaled to sum to 1. The subscript
    $a$ marks a probability that is averaged over models.

    >>> from fractions import Fraction as F
    >>> posterior([F(45, 676), F(206, 845)], [F(5, 9), F(4, 9)])
    [Fraction(1125, 4421), Fraction(3296, 4421)]
    """
    joints = [P_x * P_t for P_x, P_t in zip(likelihoods, priors)]
    denominator = sum(joints)
    return [joint / denominator for joint in joints]


def case_likelihood(factors: Iterable[Real]) -> Real:
    r"""Eq. 2: How well one class explains a whole case.

    $$
    P_a(\mathbf{x} \mid t) = \prod_{i=1}^{n} P_a(x_i \mid t)
    $$

    The naive assumption: within a class the predictors are independent, so their
    probabilities multiply. A predictor whose value is missing gives no factor.

    !!! warning "Not covered by the appendix"
        A value that training never showed gives no factor either.

    >>> from fractions import Fraction as F
    >>> case_likelihood([F(6, 13), F(103, 195)])  # aa and y, given yes
    Fraction(206, 845)
    """
    return cast(Real, prod(factors))


def averaged_estimate(
    arc: Real, conditional: Real, no_arc: Real, marginal: Real
) -> Real:
    r"""Eq. 3: One value's probability, averaged over models.

    $$
    P_a(x_i \mid t) = P(T \to X_i \mid D) \, P(x_i \mid t, D)
      + P(T \cdots X_i \mid D) \, P(x_i \mid D)
    $$

    Either $X_i$ depends on the class, and the class's own estimate applies, or it
    does not, and the pooled one does. Each is weighted by its posterior. A predictor
    that looks like noise thus gets nearly the same factor in every class, and all
    but cancels from Eq. 1.

    >>> from fractions import Fraction as F
    >>> averaged_estimate(F(21, 26), F(1, 2), F(5, 26), F(3, 10))  # aa, yes
    Fraction(6, 13)
    """
    return arc * conditional + no_arc * marginal


def arc_posterior(dependent: Real, independent: Real, prior: Real) -> Real:
    r"""Eq. 4: The probability that a predictor matters.

    $$
    P(T \to X_i \mid D) = \frac{P(D_i \mid T \to X_i) \, P(T \to X_i)}
      {P(D_i \mid T \to X_i) \, P(T \to X_i)
        + P(D_i \mid T \cdots X_i) \, P(T \cdots X_i)}
    $$

    Bayes' theorem again, now between two hypotheses: an arc from $T$ to $X_i$, or
    none. `dependent` is Eq. 6, `independent` is Eq. 7 and `prior` is
    $P(T \to X_i)$. A prior of 1 gives plain naive Bayes; 0 ignores the predictor.

    >>> from fractions import Fraction as F
    >>> arc_posterior(F(1, 1800), F(1, 7560), prior=F(1, 2))
    Fraction(21, 26)
    """
    return dependent * prior / (dependent * prior + independent * (1 - prior))


def no_arc_posterior(dependent: Real, independent: Real, prior: Real) -> Real:
    r"""Eq. 5: The probability that it does not.

    $$
    P(T \cdots X_i \mid D) = \frac{P(D_i \mid T \cdots X_i) \, P(T \cdots X_i)}
      {P(D_i \mid T \to X_i) \, P(T \to X_i)
        + P(D_i \mid T \cdots X_i) \, P(T \cdots X_i)}
    $$

    On paper this is 1 minus Eq. 4. In floating point it is not: Eq. 4 rounds to
    1.0 for any strong predictor, and the difference would be 0.

    >>> from fractions import Fraction as F
    >>> no_arc_posterior(F(1, 1800), F(1, 7560), prior=F(1, 2))
    Fraction(5, 26)
    """
    return independent * (1 - prior) / (dependent * prior + independent * (1 - prior))


def likelihood_dependent(counts: Counts) -> Fraction:
    r"""Eq. 6: How well a dependence explains the data.

    $$
    P(D_i \mid T \to X_i) = \prod_{j=1}^{r_T} \left(
      \frac{(r_i - 1)!}{(N_{ij} + r_i - 1)!} \prod_{k=1}^{r_i} N_{ijk}! \right)
    $$

    Each class $j$ has its own unknown distribution over the $r_i$ values of
    $X_i$. Averaging over all of them leaves a ratio of factorials of the counts.

    !!! warning "Differs from the printed appendix"
        There the outer product ends at $r_i$. But $j$ counts classes, so it ends
        at $r_T$.

    >>> likelihood_dependent([[3, 1, 0], [0, 1, 2]])
    Fraction(1, 1800)
    """
    p = Fraction(1)
    for row in counts:  # class j
        r_i, N_ij = len(row), sum(row)
        p *= Fraction(factorial(r_i - 1), factorial(N_ij + r_i - 1))
        p *= prod(factorial(N_ijk) for N_ijk in row)
    return p


def likelihood_independent(counts: Counts) -> Fraction:
    r"""Eq. 7: How well independence explains the data.

    $$
    P(D_i \mid T \cdots X_i) =
      \frac{(r_i - 1)!}{(N_i + r_i - 1)!} \prod_{k=1}^{r_i} N_{i*k}!
    $$

    Now one distribution serves all classes, so the counts are pooled first. With
    fewer unknowns to spread its bets over, this hypothesis wins unless the classes
    really differ.

    >>> likelihood_independent([[3, 1, 0], [0, 1, 2]])
    Fraction(1, 7560)
    """
    together = pooled(counts)
    r_i, N_i = len(together), sum(together)
    p = Fraction(factorial(r_i - 1), factorial(N_i + r_i - 1))
    return p * prod(factorial(N_ik) for N_ik in together)
