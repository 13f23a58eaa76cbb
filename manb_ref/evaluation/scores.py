"""Accuracy, AUC and log loss, and how sure their means over splits are."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ..hybrid.tails import ln_student_tail
from ..manb.logarithms import ln_denom
from ..models.fit import winner

Score = float | None  # None where it is not defined


def auc(positive: Sequence[float], negative: Sequence[float]) -> float:
    """The chance that a positive outscores a negative.

    A tie counts half. As in `winner`, scores within 1e-12 tie, or rounding would decide.
    """
    ranked = sorted(negative)
    below = sum(bisect_left(ranked, s - 1e-12) for s in positive)
    not_above = sum(bisect_right(ranked, s + 1e-12) for s in positive)
    return (below + not_above) / (2 * len(positive) * len(negative))


def scores(ln_p: Sequence[list[float]], truth: Sequence[int]) -> dict[str, Score]:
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


def guessing(N_t: Sequence[int], truth: Sequence[int]) -> tuple[Score, Score]:
    """The accuracy and log loss of always answering with the training shares, N_t / N.

    The rows that count are those that count in `scores`, and a tie goes the same way.
    """
    r_T, N, commonest = len(N_t), sum(N_t), N_t.index(max(N_t))
    accuracy = mean([t == commonest for t in truth if t != r_T])
    return accuracy, mean([math.log(N / N_t[t]) for t in truth if t < r_T])


def _ln_odds(ln_p: list[float]) -> list[float]:
    """ln p - ln(1 - p). Where p is close to 1, its complement is the others' sum."""
    odds = []
    for c, ln_own in enumerate(ln_p):
        if ln_own < -0.1:
            odds.append(ln_own - math.log1p(-math.exp(ln_own)))
        else:
            odds.append(ln_own - ln_denom(ln_p[:c] + ln_p[c + 1 :]))
    return odds


def mean(values: Sequence[float]) -> float | None:
    return statistics.fmean(values) if values else None


def standard_error(values: Sequence[float], overlap: float) -> float | None:
    """Of the mean over J splits, by Nadeau and Bengio (2003): (1/J + overlap) s^2.

    Splits share their training rows, so their scores are not independent. `overlap` is
    the number of test rows over that of training rows.
    """
    if (J := len(values)) < 2:
        return None
    return math.sqrt(1 / J + overlap) * statistics.stdev(values)


def corrected_t_test(differences: list[float], overlap: float) -> tuple[Score, Score]:
    """The mean difference, and its two-sided p-value on J - 1 degrees of freedom."""
    difference, error = mean(differences), standard_error(differences, overlap)
    if difference is None or error is None:
        return difference, None
    if not error:
        return difference, 0.0 if difference else 1.0
    ln_p = ln_student_tail(difference / error, len(differences) - 1)
    return difference, math.exp(ln_p)
