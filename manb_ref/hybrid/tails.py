"""Tail probabilities as logarithms, so that p-values can be ranked past 1e-308."""

import math
from collections.abc import Iterable
from itertools import count


def ln_chi_square_tail(x: float, df: float) -> float:
    r"""Chi-square: The upper tail.

    $$
    \ln p = \ln Q(a, h) = \ln \frac{1}{\Gamma(a)} \int_h^\infty u^{a-1} e^{-u} \, du,
      \qquad a = \frac{\mathrm{df}}{2}, \quad h = \frac{x}{2}
    $$

    Left of the mean a series gives $1 - Q$; right of it a continued fraction gives
    $Q$. Both multiply $h^a e^{-h} / \Gamma(a)$, which is kept as a logarithm. Near
    the mean both need about $\sqrt{a}$ terms, so for a huge $a$ Temme's expansion
    about the normal curve takes over. With one degree of freedom $Q$ is
    $\operatorname{erfc} \sqrt{h}$, and with none $p = 1$.

    >>> round(math.exp(ln_chi_square_tail(3.841459, 1)), 6)
    0.05
    >>> round(ln_chi_square_tail(10_000, 2), 6)  # p = e^-5000
    -5000.0
    """
    if df <= 0 or x <= 1e-300 or df > 1e300:
        return 0.0
    if x == math.inf:
        return -math.inf
    a, h = df / 2, x / 2
    if df == 1 and 0.1 < h < 700:  # where erfc is neither close to 1 nor underflows
        return math.log(math.erfc(math.sqrt(h)))
    d = (h - a) / a
    # a (d - ln(1 + d)): Stirling's formula cancels the huge terms by algebra.
    if abs(d) < 0.1:
        deviance = a * math.fsum((-d) ** k / k for k in range(2, 20))
    else:
        deviance = h - a - a * math.log(max(h / a, 1e-320))
    if a > 1e7 and abs(d) < 0.01:
        return temme(a, math.copysign(math.sqrt(2 * deviance / a), d))
    ln_front = math.log(a / math.tau) / 2 - stirling_error(a) - deviance
    if h < a + 1:
        total = term = 1 / a
        while term > total * 1e-17:
            a += 1
            term *= h / a
            total += term
        return math.log1p(-math.exp(ln_front) * total)
    terms = ((k * (a - k), h - a + 2 * k + 1) for k in count(1))
    return ln_front - math.log(continued_fraction(h - a + 1, terms))


def ln_normal_tail(z: float) -> float:
    r"""Normal: Both tails.

    $$
    \ln p = \ln P(|Z| \ge |z|) = \ln P(\chi^2_1 \ge z^2)
    $$

    The square of a standard normal variable is chi-square with one degree of freedom.

    >>> round(math.exp(ln_normal_tail(1.959964)), 6)
    0.05
    """
    return ln_chi_square_tail(z * z, 1)


def ln_student_tail(t: float, df: float) -> float:
    r"""Student: Both tails.

    $$
    \ln p = \ln I_x\left(\frac{\mathrm{df}}{2}, \frac{1}{2}\right),
      \qquad x = \frac{\mathrm{df}}{\mathrm{df} + t^2}
    $$

    $I_x$ is the regularised incomplete beta function, a continued fraction in $x$
    or in $1 - x$, whichever converges faster. With very many degrees of freedom $x$
    is too close to 1 for that, and Hill's transformation to a normal variable
    takes over.

    >>> round(math.exp(ln_student_tail(1, 1)), 6)  # Cauchy: half lies beyond 1
    0.5
    """
    if df <= 0 or t * t / df == 0:
        return 0.0
    a, odds = df / 2, t * t / df
    ln_x = -math.log1p(odds) if odds < math.inf else math.log(df) - 2 * math.log(abs(t))
    if df > 1e5 and odds < 1e-3:
        w = math.sqrt(-(df - 0.5) * ln_x)
        return ln_normal_tail(w + (w**3 + 3 * w) / (48 * (df - 0.5) ** 2))
    x, y = math.exp(ln_x), -math.expm1(ln_x)
    # x^a y^(1/2) / B(a, 1/2), again with Stirling's formula for the gammas
    ln_front = a * (ln_x + math.log1p(0.5 / a)) + (math.log(a * y / math.pi) - 1) / 2
    ln_front += stirling_error(a + 0.5) - stirling_error(a)
    if x < (a + 1) / (a + 2.5):
        return ln_front - math.log(a * beta_fraction(x, a, 0.5))
    return math.log1p(-math.exp(ln_front) / (0.5 * beta_fraction(y, 0.5, a)))


def stirling_error(a: float) -> float:
    """ln Gamma(a) less Stirling's formula for it."""
    if a < 30:
        return math.lgamma(a) - (a - 0.5) * math.log(a) + a - math.log(math.tau) / 2
    b = 1 / (a * a)
    return (1 / 12 - b * (1 / 360 - b * (1 / 1260 - b / 1680))) / a


def temme(a: float, eta: float) -> float:
    """ln Q as a normal tail and its first correction (DLMF 8.12)."""
    z = eta * math.sqrt(a)
    half = ln_normal_tail(z) - math.log(2)
    ln_tail = half if z > 0 else math.log1p(-math.exp(half))
    c0 = -1 / 3 + eta * (1 / 12 - eta * (2 / 135 - eta / 864))
    # Far out, the density over the tail is z; their logarithms would cancel.
    ratio = z if z > 1e4 else math.exp(-z * z / 2 - ln_tail) / math.sqrt(math.tau)
    return ln_tail + math.log1p(c0 * ratio / math.sqrt(a))


def beta_fraction(x: float, a: float, b: float) -> float:
    """The denominator of DLMF 8.17.22."""

    def numerator(k: int) -> float:
        m = k // 2
        top = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        return top * x / ((a + k - 1) * (a + k))

    return continued_fraction(1, ((numerator(k), 1) for k in count(1)))


def continued_fraction(b0: float, terms: Iterable[tuple[float, float]]) -> float:
    """b0 + a1 / (b1 + a2 / (b2 + ...)), by Lentz's method."""
    value, c, d = b0, b0, 0.0
    for a, b in terms:
        c, d = b + a / c, 1 / (b + a * d)
        value *= c * d
        if not abs(c * d - 1) > 1e-15:
            break
    return value
