"""The average over all 2^n structures, the slow way. It uses none of Eq. 1-7."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product


def enumerate_structures(
    rows: Sequence[Sequence[int | None]],
    labels: Sequence[int],
    query: Sequence[int | None],
    r: Sequence[int],
    r_T: int,
    priors: Sequence[Fraction],
) -> list[Fraction]:
    r"""Enumeration: Visiting all the structures, one by one.

    $$
    P_a(t \mid \mathbf{x}) \propto
      \sum_{S} P(S) \, P(D \mid S) \, P(\mathbf{x}, t \mid S, D)
    $$

    A structure $S$ says which predictors have an arc from $T$. The last two factors
    together are the probability of seeing the training cases and then
    $(\mathbf{x}, t)$. That is found by predicting each value from those before it,
    with no factorial and no arc posterior. `None` is a missing value. More than 12
    predictors are refused.

    !!! warning "Not spelled out in the appendix"
        The joint probabilities are averaged, and normalised last. Averaging each
        structure's class posterior gives a slightly different number: on one table
        of seven rows in the tests, 0.628134 for 0.627848.

    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]]
    >>> labels, priors = [0, 0, 0, 0, 1, 1, 1], [Fraction(1, 2)] * 2
    >>> enumerate_structures(rows, labels, [2, 1], [3, 2], 2, priors)
    [Fraction(1125, 4421), Fraction(3296, 4421)]
    """
    joints = [Fraction(0)] * r_T
    for t, arcs in product(range(r_T), product([False, True], repeat=len(r))):
        classes = [*labels, t]
        p = one_by_one(((None, c) for c in classes), r_T)
        for i, arc in enumerate(arcs):
            parents = classes if arc else [None] * len(classes)
            values = [row[i] for row in [*rows, query]]
            p *= priors[i] if arc else 1 - priors[i]
            p *= one_by_one(zip(parents, values), r[i])
        joints[t] += p
    return [joint / sum(joints) for joint in joints]


def one_by_one(draws: Iterable[tuple[int | None, int | None]], r: int) -> Fraction:
    """The chance of these (urn, value) draws, by Laplace's rule of succession."""
    seen: Counter[object] = Counter()
    numerator = denominator = 1
    for urn, value in draws:
        if value is not None:
            numerator *= seen[urn, value] + 1
            denominator *= seen[urn] + r
            seen.update([urn, (urn, value)])
    return Fraction(numerator, denominator)
