"""From rows of codes to the counts N_t and N_ijk, in the plainest way."""

from collections.abc import Sequence

Rows = Sequence[Sequence[int | None]]  # a code for each predictor, or None for a gap
Counts = Sequence[Sequence[int]]  # N_ijk for one predictor i, by class j and value k


def count(
    rows: Rows, labels: Sequence[int], r: Sequence[int], r_T: int
) -> tuple[list[int], list[list[list[int]]]]:
    """The rows in each class, and each predictor's counts. A gap is not counted."""
    N_t = [0] * r_T
    N_ijk = [[[0] * r_i for _ in range(r_T)] for r_i in r]
    for row, j in zip(rows, labels):
        N_t[j] += 1
        for i, k in enumerate(row):
            if k is not None:
                N_ijk[i][j][k] += 1
    return N_t, N_ijk


def pooled(counts: Counts) -> list[int]:
    """N_i*k: the counts of all classes together."""
    return list(map(sum, zip(*counts)))


def gaps_last(rows: Rows, r: Sequence[int]) -> list[list[int]]:
    """The rows with r_i in place of None, so that a gap can be looked up in a table."""
    return [[r_i if k is None else k for k, r_i in zip(row, r)] for row in rows]
