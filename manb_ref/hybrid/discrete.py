"""Five tests of whether X is independent of the class Y given Z, from counts.

X has R levels, Y has C, and the variables of Z have L combinations, seen or not.
The examples test genotype against the class, given nothing.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .information import Cells, conditional_mutual_information, margins
from .tails import ln_chi_square_tail


class Outcome(NamedTuple):
    """The result of an independence test."""

    statistic: float
    df: int
    ln_p: float


Test = Callable[[Cells, int, int, int], Outcome]


def g_squared_test(cells: Cells, R: int, C: int, L: int) -> Outcome:
    r"""mi: G², the likelihood-ratio test.

    $$
    G^2 = 2 n \, I(X; Y \mid Z), \qquad \mathrm{df} = (R - 1)(C - 1) L
    $$

    Under independence $G^2$ is close to chi-square. Every combination of $Z$ adds
    degrees of freedom, even one that no row has, so a long $Z$ makes everything
    look independent.

    >>> cells = {(0, 0, 0): 3, (1, 0, 0): 1, (1, 1, 0): 1, (2, 1, 0): 2}
    >>> G2, df, ln_p = g_squared_test(cells, R=3, C=2, L=1)
    >>> round(G2, 4), df, round(math.exp(ln_p), 4)
    (6.7881, 2, 0.0336)
    """
    G2 = 2 * sum(cells.values()) * conditional_mutual_information(cells)
    return chi_square(G2, (R - 1) * (C - 1) * L)


def pearson_test(cells: Cells, R: int, C: int, L: int) -> Outcome:
    r"""x2: Pearson's test.

    $$
    X^2 = \sum_{x, y, z} \frac{(N_{xyz} - E_{xyz})^2}{E_{xyz}}
      = \sum_{x, y, z} N_{xyz} \frac{N_{xyz} - E_{xyz}}{E_{xyz}},
      \qquad E_{xyz} = \frac{N_{xz} N_{yz}}{N_z}
    $$

    The second form needs only the cells that occur. There is no continuity
    correction, and the degrees of freedom are those of `mi`.

    >>> cells = {(0, 0, 0): 3, (1, 0, 0): 1, (1, 1, 0): 1, (2, 1, 0): 2}
    >>> round(pearson_test(cells, R=3, C=2, L=1).statistic * 24, 6)
    119.0
    """
    N_xz, N_yz, N_z = margins(cells)
    X2 = math.fsum(
        N * (N * N_z[z] - N_xz[x, z] * N_yz[y, z]) / (N_xz[x, z] * N_yz[y, z])
        for (x, y, z), N in cells.items()
        if N
    )
    return chi_square(max(0.0, X2), (R - 1) * (C - 1) * L)


def adjusted_g_squared_test(cells: Cells, R: int, C: int, L: int) -> Outcome:
    r"""mi-adf: G² with adjusted degrees of freedom.

    $$
    \mathrm{df} = \sum_{z} (R_z - 1)(C_z - 1)
    $$

    $R_z$ and $C_z$ count the values that occur in stratum $z$. With fewer than five
    rows a cell, $n < 5RCL$, the test gives up and reports independence.

    >>> cells = {(0, 0, 0): 3, (1, 0, 0): 1, (1, 1, 0): 1, (2, 1, 0): 2}
    >>> adjusted_g_squared_test(cells, R=3, C=2, L=1)  # 7 rows, not 30
    Outcome(statistic=0.0, df=2, ln_p=0.0)
    """
    return adjusted(g_squared_test, cells, R, C, L)


def adjusted_pearson_test(cells: Cells, R: int, C: int, L: int) -> Outcome:
    r"""x2-adf: Pearson's test with adjusted degrees of freedom.

    $$
    \ln p = \ln P(\chi^2_{\mathrm{df}} \ge X^2),
      \qquad \mathrm{df} = \sum_{z} (R_z - 1)(C_z - 1)
    $$

    The statistic of `x2` with the two rules of `mi-adf`.

    >>> cells = {(0, 0, 0): 30, (1, 0, 0): 10, (1, 1, 0): 10, (2, 1, 0): 20}
    >>> X2, df, _ = adjusted_pearson_test(cells, R=4, C=2, L=1)
    >>> round(X2 * 24, 6), df  # the unused fourth level adds no df
    (1190.0, 2)
    """
    return adjusted(pearson_test, cells, R, C, L)


def shrunk_g_squared_test(cells: Cells, R: int, C: int, L: int) -> Outcome:
    r"""mi-sh: G² on frequencies shrunk toward uniform.

    $$
    q = \frac{\lambda}{K} + (1 - \lambda) f, \qquad
    \lambda = \frac{1 - \sum f^2}{(n - 1) \left(\sum f^2 - 1/K\right)}
    $$

    $f$ is a cell's share of the rows and $K = RCL$. The James-Stein weight
    $\lambda$ is clipped to $[0, 1]$, and the statistic is $2n \, I(X; Y \mid Z)$
    under $q$. All empty cells have the same $q$, so they are counted, not visited;
    an empty stratum is uniform and adds nothing.

    >>> cells = {(0, 0, 0): 30, (1, 0, 0): 10, (1, 1, 0): 10, (2, 1, 0): 20}
    >>> round(shrunk_g_squared_test(cells, R=3, C=2, L=1).statistic, 4)
    53.1046
    """
    N_xz, N_yz, N_z = margins(cells)
    n, K = sum(cells.values()), R * C * L
    squares = sum(N * N for N in cells.values())
    top, bottom = (n * n - squares) * K, (n - 1) * (squares * K - n * n)
    if top >= bottom:  # lambda is 1, and q is uniform
        return chi_square(0.0, (R - 1) * (C - 1) * L)
    lam = top / bottom

    def q_ln_q(counts: Iterable[int], width: int) -> float:
        """Summed over a margin, each entry of which pools `width` cells."""
        times = Counter(filter(None, counts))
        times[0] = len(N_z) * R * C // width - times.total()
        qs = ((lam * (width / K) + (1 - lam) * N / n, m) for N, m in times.items())
        return math.fsum(m * q * math.log(q) for q, m in qs if q)

    information = q_ln_q(cells.values(), 1) + q_ln_q(N_z.values(), R * C)
    information -= q_ln_q(N_xz.values(), C) + q_ln_q(N_yz.values(), R)
    G2 = 2 * n * information if information > 1e-14 else 0.0  # else only rounding
    return chi_square(G2, (R - 1) * (C - 1) * L)


def chi_square(statistic: float, df: int) -> Outcome:
    return Outcome(statistic, df, ln_chi_square_tail(statistic, df))


def adjusted(test: Test, cells: Cells, R: int, C: int, L: int) -> Outcome:
    """A test with the two rules of `mi-adf`."""
    N_xz, N_yz, _ = margins(cells)
    R_z, C_z = Counter(z for _, z in N_xz), Counter(z for _, z in N_yz)
    df = sum((R_z[z] - 1) * (C_z[z] - 1) for z in R_z)
    enough = sum(cells.values()) >= 5 * R * C * L
    return chi_square(test(cells, R, C, L).statistic if enough else 0.0, df)
