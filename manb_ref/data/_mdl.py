"""Fayyad and Irani's (1993) discretisation by minimum description length."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from operator import add, sub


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
    points, counts = sorted(set(values)), Counter(zip(values, labels))
    below = [  # below[c][i]: the rows of class c with one of the first i points
        [0, *accumulate([counts.get((point, c), 0) for point in points])]
        for c in sorted(set(labels))
    ]
    n_log_n = [0.0] + [n * math.log2(n) for n in range(1, len(values) + 1)]
    cuts, spans = [], [(0, len(points))]
    while spans:
        lo, hi = spans.pop()
        if hi - lo < 2:
            continue
        S1 = [[n - b[lo] for n in b[lo + 1 : hi]] for b in below if b[hi] > b[lo]]
        S = [b[hi] - b[lo] for b in below if b[hi] > b[lo]]
        S2 = [[whole - n for n in part] for whole, part in zip(S, S1)]
        E = list(map(add, _bits(S1, n_log_n), _bits(S2, n_log_n)))
        least = min(E) * (1 + 1e-12)
        i = next(i for i, e in enumerate(E) if e <= least)
        if _pays(S, [part[i] for part in S1], [part[i] for part in S2]):
            low, high = points[lo + i], points[lo + i + 1]
            middle = low / 2 + high / 2  # (low + high) / 2 could overflow
            cuts.append(middle if low <= middle < high else low)
            spans += [(lo, lo + i + 1), (lo + i + 1, hi)]
    return sorted(cuts)


def _bits(by_class: list[list[int]], n_log_n: list[float]) -> list[float]:
    """N times the entropy, for every candidate at once: N log N - sum of n log n."""
    bits = [n_log_n[N] for N in map(sum, zip(*by_class))]
    for counts in by_class:
        bits = list(map(sub, bits, [n_log_n[n] for n in counts]))
    return bits


def _pays(S: list[int], S1: list[int], S2: list[int]) -> bool:
    N, N1, N2 = map(sum, (S, S1, S2))
    k, k1, k2 = (sum(n > 0 for n in part) for part in (S, S1, S2))
    H, H1, H2 = (
        math.fsum(n * math.log2(sum(part) / n) for n in part if n) / sum(part)
        for part in (S, S1, S2)
    )
    delta = k * H - k1 * H1 - k2 * H2
    cost = (math.log2(N - 1) + math.log2(3**k - 2) - delta) / N
    return H - (N1 * H1 + N2 * H2) / N > cost
