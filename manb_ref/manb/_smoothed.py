"""Eq. 6 and 7 for a Dirichlet weight other than the appendix's 1."""

import math
from fractions import Fraction

from ._counting import Counts
from ._domain import check_counts


def dirichlet_likelihood(counts: Counts, smoothing: Fraction | float) -> Fraction:
    r"""Smoothed Eq. 6: The score with the arc, for any weight.

    $$
    \prod_{j} \frac{\prod_{k} a^{\overline{N_{ijk}}}}{(r_i a)^{\overline{N_{ij}}}},
      \qquad a^{\overline{N}} = a (a + 1) \cdots (a + N - 1)
    $$

    Every cell starts with the weight $a$. At $a = 1$ the rising factorials are plain
    ones, and this is Eq. 6. Given the pooled counts as its one row, it is Eq. 7.

    !!! warning "Not in the appendix"
        It runs only under `--smoothing`, where it agrees with bnclassify's `smooth`.

    >>> dirichlet_likelihood([[3, 1, 0], [0, 1, 2]], 1)
    Fraction(1, 1800)
    >>> dirichlet_likelihood([[2, 0]], 0.5)  # 1/2 x 3/2 over 1 x 2
    Fraction(3, 8)
    """
    check_counts(counts, smoothing)
    a, p = Fraction(str(smoothing)), Fraction(1)
    for row in counts:
        rising = math.prod(_rising(a, N_ijk) for N_ijk in row)
        p *= rising / _rising(len(row) * a, sum(row))
    return p


def ln_dirichlet_likelihood(counts: Counts, smoothing: float) -> float:
    r"""Smoothed Eq. 6′: The smoothed score, in logarithms.

    $$
    \sum_{j} \left( \ln \frac{\Gamma(r_i a)}{\Gamma(N_{ij} + r_i a)}
      + \sum_{k} \ln \frac{\Gamma(N_{ijk} + a)}{\Gamma(a)} \right)
    $$

    A rising factorial is a ratio of gamma functions, so `lgamma` takes the place of
    the lnfact table. At $a = 1$ this is Eq. 6′, and on the pooled counts Eq. 7′.

    >>> round(math.exp(ln_dirichlet_likelihood([[2, 0]], 0.5)), 6)
    0.375
    """
    check_counts(counts, smoothing)
    a, terms = smoothing, []
    for row in counts:
        terms += [math.lgamma(len(row) * a), -math.lgamma(sum(row) + len(row) * a)]
        for N_ijk in row:
            terms.append(math.lgamma(N_ijk + a) - math.lgamma(a))
    return math.fsum(terms)


def _rising(a: Fraction, N: int) -> Fraction:
    top, step = a.as_integer_ratio()
    return Fraction(math.prod(range(top, top + N * step, step)), step**N)
