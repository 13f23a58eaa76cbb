"""Four searches for the class's Markov boundary.

Each takes the candidates in column order, and `ln_p(x, given)`: the log p-value of
any test that x is independent of the class. Dependent means p <= alpha. The examples
use one made-up test, in which b and c matter and a is a noisy copy of b.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

X = TypeVar("X")
Test = Callable[[X, Sequence[X]], float]


def grow_shrink(candidates: Sequence[X], ln_p: Test[X], alpha: float) -> list[X]:
    r"""gs: Grow, then shrink.

    $$
    \text{add the first } X \not\perp C \mid M; \qquad
    \text{then remove the first } X \perp C \mid M \setminus \{X\}
    $$

    After each addition or removal the scan starts again from the top. Taking the
    first dependent feature, not the strongest, makes the result depend on the order
    of the columns.

    >>> def ln_p(x, given):
    ...     a = -1 if "b" in given else -5
    ...     return {"a": a, "b": -9, "c": -4, "d": -1}[x]
    >>> grow_shrink("abcd", ln_p, 0.05)  # a comes in first, and goes again
    ['b', 'c']
    """
    M: list[X] = []
    while True:
        outside = (x for x in candidates if x not in M)
        x = next((x for x in outside if ln_p(x, M) <= math.log(alpha)), None)
        if x is None:
            break
        M = [*M, x]
    while True:
        x = next((x for x in M if ln_p(x, without(M, x)) > math.log(alpha)), None)
        if x is None:
            return M
        M = without(M, x)


def iamb(candidates: Sequence[X], ln_p: Test[X], alpha: float) -> list[X]:
    r"""iamb: Always add the strongest.

    $$
    \text{add } \arg\min_{X \notin M} \ln p(X \mid M) \text{ while } p \le \alpha;
      \qquad \text{then sweep}
    $$

    A *sweep* tests each member once, in order of entry, given the others still
    present, and removes it at once if it is independent. It stops when one member
    is left. This one spares the member added last.

    !!! warning "Differs from bnlearn"
        Candidates are ranked by $\ln p$; bnlearn's $p$ underflows to 0 for all strong
        ones. Values within $10^{-12}$ relative go to the earlier column.

    >>> def ln_p(x, given):
    ...     a = -1 if "b" in given else -5
    ...     return {"a": a, "b": -9, "c": -4, "d": -1}[x]
    >>> iamb("abcd", ln_p, 0.05)  # b comes first, so a never does
    ['b', 'c']
    """
    M: list[X] = []
    while dependent := dependent_on_class(candidates, M, ln_p, alpha):
        M = [*M, strongest(dependent)]
    return sweep(M, M[:-1], ln_p, alpha)


def inter_iamb(candidates: Sequence[X], ln_p: Test[X], alpha: float) -> list[X]:
    r"""inter-iamb: Sweep after every addition.

    $$
    \text{add } \arg\min_{X \notin M} \ln p(X \mid M) \text{ and sweep, while }
      p \le \alpha
    $$

    False members leave early, so the tests condition on less and have more power.
    Real tests can contradict each other and lead the search in a circle. If a set
    recurs, its newcomer is taken out and barred, with a warning.

    >>> def ln_p(x, given):
    ...     a = -1 if "b" in given else -5
    ...     return {"a": a, "b": -9, "c": -4, "d": -1}[x]
    >>> inter_iamb("abcd", ln_p, 0.05)
    ['b', 'c']
    """
    M: list[X] = []
    seen = set()
    while dependent := dependent_on_class(candidates, M, ln_p, alpha):
        newcomer = strongest(dependent)
        M = sweep([*M, newcomer], M, ln_p, alpha)
        if frozenset(M) in seen:
            M, candidates = without(M, newcomer), without(candidates, newcomer)
            from ..messages import SearchCycleWarning, note  # the one use of a tool

            note("inter-iamb ran in a circle and barred a feature", SearchCycleWarning)
        seen.add(frozenset(M))
    return M


def fast_iamb(
    candidates: Sequence[X],
    ln_p: Test[X],
    alpha: float,
    enough_rows: Callable[[Sequence[X]], bool] = lambda members: True,
) -> list[X]:
    r"""fast-iamb: Add many at once.

    $$
    \text{add each dependent } X \text{, strongest first,} \quad \text{while }
      \frac{N}{r_T \, r_X \prod_{m \in M} r_m} \ge 5; \qquad \text{then sweep}
    $$

    One round of tests serves several additions. `enough_rows` is the condition
    above for $M$ with $X$ added; the Gaussian tests have none. The search ends when
    a round changes nothing, or is cut short and removes nothing. What survives a
    sweep is never a candidate again.

    >>> def ln_p(x, given):
    ...     a = -1 if "b" in given else -5
    ...     return {"a": a, "b": -9, "c": -4, "d": -1}[x]
    >>> fast_iamb("abcd", ln_p, 0.05)  # adds b, a and c; sweeps a out
    ['b', 'c']
    """
    M: list[X] = []
    while True:
        dependent, grown = dependent_on_class(candidates, M, ln_p, alpha), M
        while dependent and enough_rows([*grown, x := strongest(dependent)]):
            grown = [*grown, x]
            del dependent[x]
        swept = sweep(grown, grown, ln_p, alpha)
        if swept == M or (dependent and swept == grown):
            return swept
        M, candidates = swept, [x for x in candidates if x not in swept]


def five_rows_a_cell(N: int, r_T: int, r: Iterable[int]) -> bool:
    """Fast-iamb's condition, for members with these numbers of levels."""
    return N >= 5 * r_T * math.prod(r)


def boundary_union(features: Sequence[X], boundaries: Iterable[Sequence[X]]) -> list[X]:
    r"""Union: Lines 1 and 2 of Algorithm 1.

    $$
    \mathrm{MB}(C) = \bigcup_{\text{search}} \; \bigcup_{\text{test}}
      \mathrm{MB}_{\text{search}, \text{test}}(C)
    $$

    No one search and test is reliable on finite data, so a feature is kept if any
    of them finds it. The result is in column order.

    >>> boundary_union("abcd", [["c", "b"], ["a"], []])
    ['a', 'b', 'c']
    """
    found = set().union(*boundaries)
    return [x for x in features if x in found]


def without(members: Sequence[X], x: X) -> list[X]:
    return [member for member in members if member != x]


def dependent_on_class(
    candidates: Sequence[X], M: list[X], ln_p: Test[X], alpha: float
) -> dict[X, float]:
    """The candidates outside M that depend on the class given M, with their ln p."""
    tested = ((x, ln_p(x, M)) for x in candidates if x not in M)
    return {x: value for x, value in tested if value <= math.log(alpha)}


def strongest(dependent: dict[X, float]) -> X:
    """The one of least ln p; of those within 1e-12 relative, the first."""
    least = min(dependent.values())
    tied = (x for x, v in dependent.items() if math.isclose(v, least, rel_tol=1e-12))
    return next(tied)


def sweep(M: list[X], tested: list[X], ln_p: Test[X], alpha: float) -> list[X]:
    """M without those of `tested` that are independent given the others still there."""
    for x in tested:
        if len(M) > 1 and ln_p(x, without(M, x)) > math.log(alpha):
            M = without(M, x)
    return M
