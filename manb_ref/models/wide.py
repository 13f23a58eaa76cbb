"""Eq. 2′ on a genome. It is a sum, so it can be taken in parts.

The parts do not depend on the test rows, so neither does any row's rounding.
"""

from collections.abc import Iterator, Sequence

from ..manb.algorithm import LnTable, ln_likelihoods
from ..manb.logarithms import ln_case_likelihood
from ..progress import track

BLOCK = 1024  # predictors, whose tables fit in the processor's cache
MOST_VALUES = 64  # of a joined predictor, as three genotypes with their gaps have
Predictor = tuple[LnTable, Sequence[int]]  # its table, and its code in each row


def ln_likelihoods_in_parts(
    predictors: Sequence[Predictor], r_T: int
) -> Iterator[list[float]]:
    """ln P_a(x | t) for each row and class: within each block, and then over the blocks."""
    starts, sums = range(0, len(predictors), BLOCK), []
    for start in track(starts, "predicting: block", len(starts)):
        tables, columns = zip(*_joined(predictors[start : start + BLOCK]))
        sums.append(list(ln_likelihoods(tables, r_T, zip(*columns))))
    for blocks in zip(*sums):
        yield list(map(ln_case_likelihood, zip(*blocks)))


def _joined(predictors: Sequence[Predictor]) -> list[Predictor]:
    """Neighbours as one predictor, so that one look-up does the work of several.

    The values j and k, of r, become j r + k. Two gaps become the last code: a gap.
    """
    joined = [predictors[0]]
    for table, codes in predictors[1:]:
        (before, theirs), r = joined[-1], len(table[0]) + 1
        if (len(before[0]) + 1) * r > MOST_VALUES:
            joined.append((table, codes))
            continue
        pairs = (((*p, 0.0), (*q, 0.0)) for p, q in zip(before, table))
        sums = [[a + b for a in p for b in q][:-1] for p, q in pairs]
        both = int.from_bytes(theirs) * r + int.from_bytes(codes)  # all rows at once
        joined[-1] = sums, both.to_bytes(len(codes))
    return joined
