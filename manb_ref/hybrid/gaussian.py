"""Four tests of independence for numeric features, from a partial correlation.

Matrices list X first, then Y, then the z variables of Z. Y is 1 for one class and 0
for the rest.
"""

import math
from operator import mul

from .discrete import Outcome
from .linear import Matrix, Vector, cholesky
from .tails import ln_chi_square_tail, ln_normal_tail, ln_student_tail

NOTHING_LEFT = 1e-12  # a residual with less than this share of the variance is rounding


def pair_moments(u: Vector, v: Vector) -> tuple[float, float]:
    r"""Covariance: How two centred columns vary together.

    $$
    w_k = u_k v_k, \qquad s = \frac{1}{n - 1} \sum_k w_k,
      \qquad \mathrm{spread} = \sum_k (w_k - \bar{w})^2
    $$

    Both columns must already have mean 0. $s$ is their sample covariance. The
    spread says how uncertain $s$ is; only `mi-g-sh` needs it.

    !!! note "A quicker twin runs"
        The searches keep each pair's two sums in `covariances.py`, and pass them to
        `moments_from_sums` themselves. A test holds the two equal.

    >>> pair_moments([-1, 0, 1], [-1, -1, 2])  # w = 1, 0, 2
    (1.5, 2.0)
    """
    w = list(map(mul, u, v))
    return moments_from_sums(len(w), math.fsum(w), math.fsum(map(mul, w, w)))


def moments_from_sums(n: int, sum_w: float, sum_w2: float) -> tuple[float, float]:
    """The covariance and the spread, from the sums of w and of its square."""
    return sum_w / (n - 1), max(0.0, sum_w2 - sum_w * sum_w / n)


def partial_correlation(covariance: Matrix) -> float:
    r"""ρ: The correlation that remains once Z is known.

    $$
    \rho = \frac{s_{XY \cdot Z}}{\sqrt{s_{XX \cdot Z} \, s_{YY \cdot Z}}}
    $$

    These are the covariances of the residuals of $X$ and $Y$ after regression on
    $Z$. A Cholesky factor in the order $Z, X, Y$ has them in its last two rows.
    If $Z$ leaves nothing of $X$ or of $Y$, then $\rho = 0$ and $p = 1$.

    !!! note "A quicker twin runs"
        `mi-g-sh` calls this. For the other three tests, `covariances.py` updates the
        factor as $Z$ changes, which makes a search three to five times quicker. A test
        holds the two equal.

    >>> round(partial_correlation([[2, 1, 1], [1, 2, 1], [1, 1, 2]]), 6)
    0.333333
    """
    order = [*range(2, len(covariance)), 0, 1]
    L = cholesky([[covariance[i][j] for j in order] for i in order], NOTHING_LEFT)
    shared, own = L[-1][-2:]
    return residual_correlation(shared, own, covariance[1][1])


def residual_correlation(shared: float, own: float, variance: float) -> float:
    """ρ, where Y's residual is `shared` along X's residual, and `own` across it."""
    residual = math.hypot(shared, own)
    return shared / residual if residual**2 > NOTHING_LEFT * variance else 0.0


def student_test(rho: float, n: int, z: int) -> Outcome:
    r"""cor: Student's test of a correlation.

    $$
    t = \rho \sqrt{\frac{\mathrm{df}}{1 - \rho^2}}, \qquad \mathrm{df} = n - z - 2
    $$

    Exact for normal data, and two-sided. bnlearn reports $\rho$ as the statistic;
    this returns $t$.

    >>> t, df, ln_p = student_test(0.6, n=19, z=1)
    >>> round(t, 6), df, round(math.exp(ln_p), 4)
    (3.0, 16, 0.0085)
    """
    df = n - z - 2
    if df <= 0:
        return Outcome(0.0, 0, 0.0)
    t = rho * (math.sqrt(df / (1 - rho * rho)) if abs(rho) < 1 else math.inf)
    return Outcome(t, df, ln_student_tail(t, df))


def fisher_z_test(rho: float, n: int, z: int) -> Outcome:
    r"""zf: Fisher's transformation.

    $$
    Z = \operatorname{artanh}(\rho) \sqrt{n - z - 3}
    $$

    Under independence $Z$ is close to standard normal. The test is two-sided, and
    $n - z - 3$ is reported as its degrees of freedom.

    >>> round(fisher_z_test(0.6, n=20, z=1).statistic, 6)  # 4 ln 2
    2.772589
    """
    df = n - z - 3
    if df <= 0:
        return Outcome(0.0, 0, 0.0)
    Z = math.atanh(rho) * math.sqrt(df) if abs(rho) < 1 else rho * math.inf
    return Outcome(Z, df, ln_normal_tail(Z))


def gaussian_mi_test(rho: float, n: int, z: int = 0) -> Outcome:
    r"""mi-g: The likelihood-ratio test for normal variables.

    $$
    G^2 = -n \ln(1 - \rho^2), \qquad \mathrm{df} = 1
    $$

    As in `mi`, this is $2n$ times a mutual information, here that of two normal
    variables.

    !!! warning "Not covered by the paper"
        With $n \le z + 2$ rows, $|\rho|$ is 1 whatever the data. That is no evidence,
        so $p = 1$, as in `cor`.

    >>> round(gaussian_mi_test(0.6, n=10).statistic, 6)  # -10 ln 0.64
    4.462871
    """
    if n <= z + 2:
        return Outcome(0.0, 0, 0.0)
    G2 = -n * math.log1p(-rho * rho) if abs(rho) < 1 else math.inf
    return Outcome(G2, 1, ln_chi_square_tail(G2, 1))


def shrunk_gaussian_mi_test(covariance: Matrix, spread: Matrix, n: int) -> Outcome:
    r"""mi-g-sh: The Gaussian test, on covariances shrunk toward 0.

    $$
    \lambda = \frac{n}{(n - 1)^3}
      \frac{\sum_{i<j} \sum_k (w_{kij} - \bar{w}_{ij})^2}{\sum_{i<j} s_{ij}^2}
    $$

    Every covariance off the diagonal is multiplied by $1 - \lambda$, with $\lambda$
    clipped to $[0, 1]$. $\lambda$ pools raw covariances, so unless $Z$ is empty
    the test depends on the features' units.

    !!! warning "As in bnlearn"
        With $Z$ empty, $s_{ij}$ is subtracted in place of $\bar{w}_{ij}$. That adds
        $s_{ij}^2 / n$ to the inner sum.

    >>> covariance, spread = [[1, 1.5], [1.5, 3]], [[0, 2], [2, 0]]
    >>> round(shrunk_gaussian_mi_test(covariance, spread, n=3).statistic, 6)
    0.745584
    """
    size = range(len(covariance))
    pairs = [(i, j) for j in size for i in range(j)]
    signal = math.fsum(covariance[i][j] ** 2 for i, j in pairs)
    noise = math.fsum(spread[i][j] for i, j in pairs)
    if len(pairs) == 1:
        noise += signal / n
    lam = min(1.0, n / (n - 1) ** 3 * noise / signal) if signal else 1.0
    shrunk = [
        [covariance[i][j] * (1 if i == j else 1 - lam) for j in size] for i in size
    ]
    return gaussian_mi_test(partial_correlation(shrunk), n)
