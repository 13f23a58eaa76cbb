"""The three add-one estimates. Counts given as `Fraction` give exact results."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

Real = TypeVar("Real", float, Fraction)
Counts = Sequence[Sequence[int]]  # N_ijk for one predictor i, by class j and value k


def conditional_estimate(
    counts: Sequence[Sequence[Real]], *, smoothing: Any = 1
) -> list[list[Real]]:
    r"""P(x|t,D): A value's probability within one class.

    $$
    P(x_i \mid t, D) = \frac{N_{ijk} + 1}{N_{ij} + r_i}
    $$

    If every distribution over the $r_i$ values is equally likely beforehand, the
    expected distribution afterwards is the counts with one added to each. So a
    value that a class has never shown keeps some probability. The result has a
    row for each class $j$ and a column for each value $k$. In all three estimates,
    `smoothing` is added in place of the appendix's 1.

    >>> from fractions import Fraction
    >>> counts = [[3, 1, 0], [0, 1, 2]]
    >>> exact = [[Fraction(N) for N in row] for row in counts]
    >>> for row in conditional_estimate(exact):
    ...     print(*row)
    4/7 2/7 1/7
    1/6 1/3 1/2
    """
    a, r_i = smoothing, len(counts[0])
    return [
        [(N_ijk + a) / (N_ij + r_i * a) for N_ijk in row]
        for row, N_ij in zip(counts, map(sum, counts))
    ]


def marginal_estimate(
    counts: Sequence[Sequence[Real]], *, smoothing: Any = 1
) -> list[Real]:
    r"""P(x|D): A value's probability, whatever the class.

    $$
    P(x_i \mid D) = \frac{N_{i*k} + 1}{N_i + r_i}
    $$

    The same estimate with the classes pooled: $N_{i*k}$ is the sum of column $k$.

    !!! warning "Differs from the printed appendix"
        There $N_i = N$. Here a training row with a gap in $X_i$ is not counted
        for $X_i$, so $N_i \le N$.

    >>> marginal_estimate([[3, 1, 0], [0, 1, 2]])
    [0.4, 0.3, 0.3]
    """
    together = pooled(counts)
    a, r_i, N_i = smoothing, len(together), sum(together)
    return [(N_ik + a) / (N_i + r_i * a) for N_ik in together]


def class_prior(class_counts: Sequence[Real], *, smoothing: Any = 1) -> list[Real]:
    r"""P(t): A class's probability before any predictor is seen.

    $$
    P(t) = \frac{N_t + 1}{N + r_T}
    $$

    $N_t$ is the number of training cases in class $t$.

    !!! warning "Not defined in the appendix"
        Adding one, as for the predictors, reproduces the output of the authors'
        Java program. $N_t / N$ does not.

    >>> from fractions import Fraction
    >>> class_prior([Fraction(4), Fraction(3)])
    [Fraction(5, 9), Fraction(4, 9)]
    """
    a, r_T, N = smoothing, len(class_counts), sum(class_counts)
    return [(N_t + a) / (N + r_T * a) for N_t in class_counts]


def pooled(counts: Sequence[Sequence[Any]]) -> list[Any]:
    """N_i*k: the counts of all classes together."""
    return list(map(sum, zip(*counts)))
