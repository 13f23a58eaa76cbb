"""The three add-one estimates. Counts given as `Fraction` give exact results."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

from ._domain import check_counts

Real = TypeVar("Real", float, Fraction)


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
    check_counts(counts, smoothing, least=0)
    table = []
    for row in counts:
        r_i, N_ij, estimates = len(row), sum(row), []
        for N_ijk in row:
            estimates.append((N_ijk + smoothing) / (N_ij + r_i * smoothing))
        table.append(estimates)
    return table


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
    check_counts(counts, smoothing, least=0)
    pooled: list[Any] = list(map(sum, zip(*counts)))
    r_i, N_i, estimates = len(pooled), sum(pooled), []
    for N_ik in pooled:
        estimates.append((N_ik + smoothing) / (N_i + r_i * smoothing))
    return estimates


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
    check_counts([class_counts], smoothing, name="class_counts")
    r_T, N = len(class_counts), sum(class_counts)
    return [(N_t + smoothing) / (N + r_T * smoothing) for N_t in class_counts]
