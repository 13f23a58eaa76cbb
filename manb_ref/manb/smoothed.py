"""Eq. 6 and 7 for a Dirichlet weight other than the appendix's 1."""

import math
from fractions import Fraction

from .estimates import Counts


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
    a, p = Fraction(str(smoothing)), Fraction(1)
    for row in counts:  # class j
        r_i, N_ij = len(row), sum(row)
        p *= math.prod(rising(a, N_ijk) for N_ijk in row) / rising(r_i * a, N_ij)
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
    a, terms = smoothing, []
    for row in counts:  # class j
        r_i, N_ij = len(row), sum(row)
        terms += [math.lgamma(r_i * a) - math.lgamma(N_ij + r_i * a)]
        terms += [math.lgamma(N_ijk + a) - math.lgamma(a) for N_ijk in row]
    return math.fsum(terms)


def rising(a: Fraction, N: int) -> Fraction:
    """a (a + 1) ... (a + N - 1), over one denominator so that it is reduced only once."""
    top, step = a.as_integer_ratio()
    return Fraction(math.prod(range(top, top + N * step, step)), step**N)
