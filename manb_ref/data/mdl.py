"""Fayyad and Irani's (1993) discretisation by minimum description length."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import chain, groupby
from operator import sub

Counts = Sequence[int]  # of rows, by class
Weighed = tuple[float, float, float]  # a cut, and its gain and cost in bits a row


def mdl_cuts(values: Sequence[float], labels: Sequence[int]) -> list[float]:
    r"""MDL: Cutting a number line into bins.

    $$
    \begin{aligned}
    H(S) - E > {} & \frac{\log_2 (N - 1) + \log_2 (3^k - 2) - \Delta}{N}, \\
    \Delta = {} & k H(S) - k_1 H(S_1) - k_2 H(S_2)
    \end{aligned}
    $$

    Split the $N$ rows $S$ at the midpoint that leaves the least weighted class
    entropy $E$, in bits. Keep the cut if the gain pays for describing it, and try
    again on both halves. $k$, $k_1$ and $k_2$ count the classes present in the
    whole and in the halves. No cut at all is a valid result.

    !!! warning "Not specified in the paper"
        Cuts come from the training rows alone. Of equal cuts the lowest wins, and a
        value equal to a cut goes to the lower bin.

    >>> mdl_cuts([1, 2, 3, 4, 5, 6, 7], [0, 0, 0, 0, 1, 1, 1])
    [4.5]
    >>> mdl_cuts([1, 2, 3, 4, 5, 6, 7], [0, 1, 0, 1, 0, 1, 0])
    []
    """
    if len(values) != len(labels) or any(map(math.isnan, values)):
        raise ValueError("values must be numbers, one for each of labels")
    return sorted(cut for cut, gain, cost in weighed(values, labels) if gain > cost)


def weighed(values: Sequence[float], labels: Sequence[int]) -> Iterator[Weighed]:
    """The best cut of all rows and, if it pays, those of each half."""
    by_class = defaultdict(list)
    for value, label in zip(values, labels):
        by_class[label].append(value)
    classes = [sorted(by_class[label]) for label in sorted(by_class)]
    points = [point for point, _ in groupby(sorted(chain(*classes)))]

    @cache
    def below(i: int) -> Counts:
        """The rows that have one of the first i points."""
        return [bisect_right(rows, points[i - 1]) if i else 0 for rows in classes]

    def between(lo: int, hi: int) -> Counts:
        return list(map(sub, below(hi), below(lo)))

    spans = [(0, len(points))]
    while spans:
        lo, hi = spans.pop()
        S = between(lo, hi)
        if hi - lo < 2 or max(S) == sum(S):
            continue
        i = _best_cut(between, lo, hi)
        gain, cost = gain_and_cost(S, between(lo, i), between(i, hi))
        low, high = points[i - 1], points[i]
        middle = low / 2 + high / 2  # (low + high) / 2 could overflow
        yield middle if low <= middle < high else low, gain, cost
        if gain > cost:
            spans += [(lo, i), (i, hi)]


def _entropy(S: Counts) -> float:
    N = sum(S)
    return math.fsum(n * math.log2(N / n) for n in S if n) / N


def gain_and_cost(S: Counts, S1: Counts, S2: Counts) -> tuple[float, float]:
    N, N1, N2 = map(sum, (S, S1, S2))
    H, H1, H2 = map(_entropy, (S, S1, S2))
    k, k1, k2 = (sum(n > 0 for n in part) for part in (S, S1, S2))
    E = (N1 * H1 + N2 * H2) / N
    delta = k * H - k1 * H1 - k2 * H2
    return H - E, (math.log2(N - 1) + math.log2(3**k - 2) - delta) / N


def _best_cut(between: Callable[[int, int], Counts], lo: int, hi: int) -> int:
    """The lowest i that leaves the least E, by branch and bound.

    Stretches of candidates are halved, the most promising first. One that cannot beat
    the best cut so far is never opened, which spares nearly all of a long column.
    """
    S, found = between(lo, hi), dict[int, float]()
    stretches, best, rounding = [(0.0, lo + 1, hi - 1)], math.inf, 1e-10 * sum(S)
    while stretches and stretches[0][0] <= best + rounding:
        _, first, last = heappop(stretches)
        if first == last:
            halves = between(lo, first), between(first, hi)
            found[first] = sum(sum(half) * _entropy(half) for half in halves)
            best = min(best, found[first])
        else:
            middle = (first + last) // 2
            for a, b in (first, middle), (middle + 1, last):
                heappush(stretches, (_floor(between(lo, a), between(lo, b), S), a, b))
    return min(i for i, bits in found.items() if bits <= best * (1 + 1e-12))


def _floor(least: Counts, most: Counts, S: Counts) -> float:
    """A lower bound on N E, for the cuts whose S1 lies between these two.

    N E = f(N1, N) - sum of f(n1, n) over the classes, where f is convex. With the
    first term replaced by its tangent, each class's share is least at one of its ends.
    """
    N, N1 = sum(S), (sum(least) + sum(most)) / 2
    slope = math.log2(N1 / (N - N1))
    bound = _f(N1, N) - slope * N1
    for a, b, n in zip(least, most, S):
        bound += min(slope * a - _f(a, n), slope * b - _f(b, n))
    return bound


def _f(part: float, whole: float) -> float:
    rest = whole - part
    return part * math.log2(part or 1) + rest * math.log2(rest or 1)
