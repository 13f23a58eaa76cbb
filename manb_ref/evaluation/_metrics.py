"""Accuracy, AUC and log loss, and the paired t-test."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ..hybrid import ln_student_tail
from ..manb import ln_denom
from ..models._fit import winner


def auc(positive: Sequence[float], negative: Sequence[float]) -> float:
    """The chance that a positive outscores a negative.

    A tie counts half. As in `winner`, scores within 1e-12 tie, or rounding would decide.
    """
    ranked = sorted(negative)
    halves = sum(
        bisect_left(ranked, s - 1e-12) + bisect_right(ranked, s + 1e-12)
        for s in positive
    )
    return halves / (2 * len(positive) * len(negative))


def scores(
    ln_p: Sequence[list[float]], truth: Sequence[int]
) -> dict[str, float | None]:
    """Scores on the labelled rows; None where one is not defined.

    AUC is the mean of one-against-rest over the classes that have test rows. It ranks
    by log odds, because probabilities near 1 round into ties.
    """
    r_T = len(ln_p[0])
    rows = [(row, t) for row, t in zip(ln_p, truth) if t != r_T]
    areas, ln_odds = [], [(_ln_odds(row), t) for row, t in rows]
    for c in range(r_T):
        odds: dict[bool, list[float]] = {True: [], False: []}
        for row, t in ln_odds:
            odds[t == c].append(row[c])
        if odds[True] and odds[False] and r_T > 1:
            areas.append(auc(odds[True], odds[False]))
    return {
        "accuracy": mean([winner(row) == t for row, t in rows]),
        "auc": mean(areas),
        "log_loss": mean([0.0 - row[t] for row, t in rows if t < r_T]),
    }


def _ln_odds(ln_p: list[float]) -> list[float]:
    """Only one class can be so close to 1 that its 1 - p needs the others' sum."""
    return [
        v
        - (math.log1p(-math.exp(v)) if v < -0.1 else ln_denom(ln_p[:c] + ln_p[c + 1 :]))
        for c, v in enumerate(ln_p)
    ]


def mean(values: Sequence[float]) -> float | None:
    return statistics.fmean(values) if values else None


def standard_error(values: Sequence[float]) -> float | None:
    return (
        statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None
    )


def paired_t_test(
    a: Sequence[float | None], b: Sequence[float | None]
) -> dict[str, float | None]:
    """The mean of a - b where both are defined, and its two-sided p-value."""
    pairs = zip(a, b, strict=True)
    differences = [x - y for x, y in pairs if x is not None and y is not None]
    difference, error = mean(differences), standard_error(differences)
    if difference is None or error is None:
        return {"difference": difference, "p": None}
    t = difference / error if error else math.inf if difference else 0.0
    ln_p = ln_student_tail(t, len(differences) - 1)
    return {"difference": difference, "p": math.exp(ln_p)}
