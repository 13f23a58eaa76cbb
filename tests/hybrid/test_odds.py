"""Eq. 0.1-0.4, worked out step by step."""

import math

from pytest import approx

from manb_ref import hybrid

ln = math.log
BETA, X = [ln(1 / 3), ln(6), ln(1 / 2)], [2, 3]  # odds 1/3 x 6^2 x (1/2)^3 = 3/2


def test_eq01_and_eq02():
    assert hybrid.log_odds([1, 2, -3], [4, 5]) == -6  # 1 + 8 - 15
    assert hybrid.log_odds(BETA, X) == approx(ln(3 / 2), rel=1e-14)
    assert hybrid.logistic_odds(BETA, X) == approx(3 / 2, rel=1e-14)


def test_eq03():
    # 4/5 x 7/2 x 1/4 = 7/10
    assert hybrid.naive_bayes_odds(4 / 5, [7 / 2, 1 / 4]) == approx(7 / 10, rel=1e-14)
    assert hybrid.ln_naive_bayes_odds(ln(4 / 5), [ln(7 / 2), ln(1 / 4)]) == approx(
        ln(7 / 10), rel=1e-14
    )


def test_eq04_has_no_second_class_prior():
    # 3/2 x 7/2 x 1/4 = 21/16
    assert hybrid.hybrid_odds(BETA, X, [7 / 2, 1 / 4]) == approx(21 / 16, rel=1e-14)
    assert hybrid.ln_hybrid_odds(BETA, X, [ln(7 / 2), ln(1 / 4)]) == approx(
        ln(21 / 16), rel=1e-14
    )


def test_eq04_for_three_classes():
    # LR odds 1 : 2 : 3, times 1/2 x 1/2, 1/4 x 1/2 and 1/3 x 1/2, give 1/4 : 1/4 : 1/2.
    factors = [[ln(1 / 2), ln(1 / 2)], [ln(1 / 4), ln(1 / 2)], [ln(1 / 3), ln(1 / 2)]]
    ln_p = hybrid.ln_hybrid_posterior([0, ln(2), ln(3)], factors)
    assert ln_p == approx([ln(1 / 4), ln(1 / 4), ln(1 / 2)], rel=1e-14)


def test_the_softmax_neither_overflows_nor_rounds_to_one():
    assert hybrid.ln_softmax([0, 5000]) == [-5000, 0]
    assert hybrid.ln_softmax([50, 0])[0] == approx(-math.exp(-50), rel=1e-14, abs=0)
