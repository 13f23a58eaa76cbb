"""Algorithm 1: which features go to the LR part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Generic, TypeVar

X = TypeVar("X")
EQUAL = 1e-12


@dataclass(frozen=True)
class Move(Generic[X]):
    """One feature's move from the NB part to the LR part, and the reason."""

    feature: X
    line: int  # of the slide: 8, 10 or 14
    pair: tuple[X, X]
    nor_mi: float
    runners_up: tuple[float, float] | None  # lines 6 and 7; None for the last two


def partition(
    features: Sequence[X], nor_mi: Callable[[X, X], float], threshold: float = 0.05
) -> tuple[list[X], list[X], list[Move[X]]]:
    r"""Algorithm 1: Splitting the features.

    $$
    \text{while } \max_{X_i, X_j \in \text{NB part}}
      \operatorname{norMI}(X_i; X_j \mid C) \ge 0.05:
      \quad \text{move } X_i \text{ or } X_j \text{ to the LR part}
    $$

    Of the most dependent pair, the one that is more dependent on some third feature
    moves. The result is the LR part, the NB part and the moves. The comments are the
    slide's line numbers, and line 1 is `boundary_union`. Values within $10^{-12}$ are equal.

    !!! warning "Differs from the printed slides"
        Lines 6 and 7 exclude both $X_i$ and $X_j$. On a tie at lines 8 and 10 the
        slide loops for ever, and line 14 picks at random: here the later column
        moves. Line 13 means the two features that remain, and line 14 also takes the
        mover out of the NB part. Of equal pairs at line 4 the earliest is taken.

    >>> table = {"ab": 0.30, "ac": 0.10, "bc": 0.02}
    >>> lr, nb, moves = partition("abc", lambda x, y: table[x + y])
    >>> lr, nb, moves[0].line, moves[0].runners_up
    (['a'], ['b', 'c'], 10, (0.1, 0.02))
    """
    mi = {pair: nor_mi(*pair) for pair in combinations(features, 2)}
    mi |= {(y, x): value for (x, y), value in mi.items()}
    nb, moves = list(features), []  # 2
    while len(nb) > 2:  # 3
        most = max(mi[pair] for pair in combinations(nb, 2))
        i, j = next(p for p in combinations(nb, 2) if mi[p] >= most - EQUAL)  # 4
        if most < threshold - EQUAL:  # 5
            break  # 12
        s = max(mi[i, x] for x in nb if x not in (i, j))  # 6
        t = max(mi[j, x] for x in nb if x not in (i, j))  # 7
        mover, line = (i, 10) if s > t + EQUAL else (j, 8)  # 8, 10
        nb.remove(mover)
        moves.append(Move(mover, line, (i, j), mi[i, j], (s, t)))  # 9, 11
    if len(nb) == 2 and mi[nb[0], nb[1]] >= threshold - EQUAL:  # 13
        i, j = nb
        moves.append(Move(nb.pop(), 14, (i, j), mi[i, j], None))  # 14
    return [x for x in features if x not in nb], nb, moves
