"""Fits without a maximum: how they are found, and the pseudo-counts that they get."""

import math
from random import Random

import pytest
from pytest import approx

from manb_ref import InputError, LogisticRegression, SeparationWarning, hybrid
from manb_ref.hybrid import fit_logistic, pseudo_counts
from manb_ref.hybrid.logistic import maximise

ln = math.log


def one_hot(labels):
    return [[int(t == j) for j in range(max(labels) + 1)] for t in labels]


def simulated(seed):
    """Numbers, whole numbers and indicators. About half of these tables separate."""
    random = Random(seed)
    r_T, spread = random.randint(2, 4), random.choice([0, 0.5, 1.5, 3])
    labels = [*range(r_T), *random.choices(range(r_T), k=random.choice([8, 30, 100]))]
    columns = []
    for kind in random.choices([float, float, round, lambda v: int(v > 0)], k=3):
        means = [random.gauss(0, spread) for _ in range(r_T)]
        columns.append([kind(random.gauss(means[t], 1)) for t in labels])
    return [list(row) for row in zip(*columns)], labels


def answers(seed):
    """The indicators of two items with four levels, and their means in the gaps."""
    random = Random(seed)
    labels = [0, 1, 2, *random.choices(range(3), k=random.choice([30, 80]))]
    X = [[] for _ in labels]
    for _ in range(2):
        item = random.choices([0, 1, 2, 3, None], [3, 10, 10, 10, 2], k=len(labels))
        seen = [k for k in item if k is not None]
        for x, k in zip(X, item):
            x += [seen.count(a) / len(seen) if k is None else k == a for a in (1, 2, 3)]
    return X, labels


def test_pseudo_counts_add_d_cases_in_the_shares_of_the_classes():
    # N = 8, d = 4 and the shares are 1/2, 1/4, 1/4: a case adds 1/4, 1/8 and 1/8.
    assert pseudo_counts([[4, 2, 0], [0, 0, 2]], 4) == [
        [4 + 6 / 4, 2 + 6 / 8, 6 / 8],
        [2 / 4, 2 / 8, 2 + 2 / 8],
    ]


def test_a_separated_fit_is_the_log_odds_of_the_padded_counts():
    # N = 4, d = 2, shares 3/4 and 1/4: the rows become (33/8, 3/8) and (3/8, 9/8).
    # The fit is saturated, so its odds are 1/11 and 3.
    fit = fit_logistic([[0], [1]], [[3, 0], [0, 1]], None)
    assert fit.coefficients[0] == approx([ln(1 / 11), ln(33)], rel=1e-10)
    first, second = 8 / 33 + 8 / 3, 8 / 3 + 8 / 9  # the variances of those log odds
    errors = [math.sqrt(first), math.sqrt(first + second)]
    assert fit.standard_errors[0] == approx(errors, rel=1e-9)
    assert fit.deviance == approx(-2 * (3 * ln(11 / 12) + ln(3 / 4)), rel=1e-10)
    assert (fit.pseudo_counts, fit.converged, fit.separation) == (True, True, None)


def test_a_redundant_column_adds_no_pseudo_counts():
    fit = fit_logistic([[0, 5, 0], [1, 5, 2]], [[3, 0], [0, 1]], None)
    assert fit.coefficients[0] == approx([ln(1 / 11), ln(33), 0, 0], rel=1e-10)


@pytest.mark.parametrize("unit", [1e-40, 1, 1e9, 1e40])
def test_the_models_use_pseudo_counts_in_any_units_without_a_warning(unit, recwarn):
    model = LogisticRegression(numeric="all").fit([[0]] * 3 + [[unit]], [0, 0, 0, 1])
    P = model.predict_proba([[0], [unit]])
    assert [p for _, p in P] == approx([1 / 12, 3 / 4], rel=1e-10)
    assert not recwarn


def test_classify_uses_pseudo_counts_unless_a_ridge_is_given():
    # Two features that agree, but for two rows in each class; line 14 moves the later.
    # At alpha 1 both are kept. That one is 0 in 20 rows of class 0, and 1 in 4 of
    # class 0 and 24 of class 1. With d/N = 1/24, its odds at 0 are (5/12) / (245/12).
    rows = [[0, 0]] * 20 + [[1, 1]] * 26 + [[0, 1]] * 2
    labels = [0] * 24 + [1] * 24
    rest = {"r": [2, 2], "r_T": 2, "alpha": 1}
    assert hybrid.classify(rows, labels, [[None, 0]], **rest)[0][1] == approx(1 / 50)
    assert hybrid.classify(rows, labels, [[None, 0]], **rest, ridge=0)[0][1] < 1e-10


def test_a_ridge_of_zero_warns_and_the_advice_works():
    X, y = [[0]] * 3 + [[1]], [0, 0, 0, 1]
    with pytest.warns(SeparationWarning, match="full separation.*leave out --ridge"):
        model = LogisticRegression(ridge=0).fit(X, y)
    assert model.predict_proba([[0]])[0][1] < 1e-10
    assert LogisticRegression().fit(X, y).predict_proba([[0]])[0][1] == approx(1 / 12)


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        ([[0], [1]], [[3, 1], [1, 2]]),
        ([[1], [2], [3], [4]], one_hot([0, 1, 0, 1])),
        ([[0], [1], [1e9]], [[3, 1], [1, 2], [0, 1]]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], one_hot([0, 1, 1, 0])),
        ([[-1], [1e-6], [0], [1]], one_hot([0, 0, 1, 1])),  # the least overlap
    ],
)
def test_a_fit_that_has_a_maximum_is_exactly_the_papers(X, Y):
    fit = fit_logistic(X, Y, None)
    assert fit == fit_logistic(X, Y, 0)
    assert (fit.converged, fit.pseudo_counts) == (True, False)


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        ([[1], [2], [3]], [[2, 0], [1, 1], [0, 3]]),  # a column, with a tie
        ([[0, 1], [2, 3], [1, 0], [3, 2]], one_hot([0, 0, 1, 1])),  # a diagonal
        (  # a diagonal, with ties on it
            [[0, 0], [3, 3], [1, 2], [2, 1]],
            [[1, 1], [1, 2], [1, 0], [0, 1]],
        ),
        (  # two classes that overlap, and a third beyond a diagonal
            [[0, 1], [2, 3], [1, 0], [3, 2]],
            [[1, 2, 0], [2, 1, 0], [0, 0, 1], [0, 0, 1]],
        ),
        ([[0, 0], [1, 0], [0, 1]], [[2, 0], [1, 1], [1, 2]]),  # the reference level
    ],
)
@pytest.mark.parametrize("turn", range(3))
def test_separation_is_found_whichever_class_is_the_reference(X, Y, turn):
    fit = fit_logistic(X, [y[turn:] + y[:turn] for y in Y], None)
    assert (fit.pseudo_counts, fit.converged) == (True, True)


@pytest.mark.parametrize("lacking", range(3))
def test_no_step_is_spent_on_cases_of_which_a_class_lacks_a_level(lacking):
    # Two items. The second has the levels 00, 10 and 01.
    levels = [[0, 0], [1, 0], [0, 1]]
    X = [[first, *level] for first in (0, 1) for level in levels]
    Y = [[2, 1, int(x[1:] != levels[lacking])] for x in X]
    steps = []
    fit, _ = maximise(X, Y, None, [0] * 3, lambda new: steps.extend(new) or steps)
    assert (fit.pseudo_counts, len(steps)) == (True, fit.steps + 1)


def test_a_gap_in_the_class_that_lacks_the_first_level_restores_the_maximum():
    # To lower its odds at the first level would lower them in the gap too.
    X, Y = [[0, 0], [1, 0], [0, 1], [1 / 3, 1 / 3]], [[2, 0], [1, 1], [1, 1], [0, 1]]
    fit = fit_logistic(X, Y, None)
    assert (fit.pseudo_counts, fit.converged) == (False, True)


@pytest.mark.parametrize("table", [simulated, answers])
def test_the_quick_proofs_of_separation_agree_with_a_fit_that_runs_its_course(table):
    verdicts = []
    for X, labels in map(table, range(60)):
        verdicts.append(fit_logistic(X, one_hot(labels), None).pseudo_counts)
        assert verdicts[-1] == bool(fit_logistic(X, one_hot(labels), 0).separation)
    assert 20 <= sum(verdicts) <= 40


@pytest.mark.parametrize("ridge", [None, 0, 1])
def test_dropping_every_row_of_a_class_is_a_stop(ridge):
    X, y = [[0.5], [1.5], [0.7], [1.1], [None]], list("aabbc")
    with pytest.raises(
        InputError, match="no row of the class 'c'; use --lr-missing impute"
    ):
        LogisticRegression(lr_missing="drop", ridge=ridge).fit(X, y)
    assert LogisticRegression().fit(X, y).predict_proba([[1.0]])[0][2] > 0.1


@pytest.mark.peers
@pytest.mark.parametrize("table", [simulated, answers])
def test_pseudo_counts_are_used_just_where_a_linear_program_finds_separation(table):
    import numpy as np
    from scipy.optimize import linprog

    verdicts = []
    for X, labels in map(table, range(400)):
        # The most that a change of beta can help the cases, by up to 1 each, harming none.
        classes = np.eye(max(labels) + 1)
        A = np.array(
            [
                np.kron(classes[t] - k, [1, *x])
                for x, t in zip(X, labels)
                for k in classes
            ]
        )
        limits = [0] * len(A) + [1] * len(A)
        best = linprog(-A.sum(0), np.vstack([-A, A]), limits, bounds=(None, None))
        verdicts.append(-best.fun > 0.5)
        assert fit_logistic(X, one_hot(labels), None).pseudo_counts == verdicts[-1]
    assert 150 <= sum(verdicts) <= 250


@pytest.mark.peers
@pytest.mark.parametrize("r_T", [2, 3])
def test_statsmodels_fits_the_same_to_the_padded_counts(r_T):
    import numpy as np
    import statsmodels.api as sm

    # With 40 or 60 rows, equal shares and d = 4, each row gains 1/20 or 1/45 of each
    # class. So the padded table is whole once every row is repeated that often.
    random, labels = Random(r_T), list(range(r_T)) * 20
    X = [[random.random() + 2 * t, random.gauss(t, 1), random.random()] for t in labels]
    copies = len(labels) * r_T // 4
    cases = [(x, j) for x, t in zip(X, labels) for j in [*range(r_T), *[t] * copies]]
    rows, classes = map(np.array, zip(*cases))
    peer = sm.MNLogit(classes, sm.add_constant(rows)).fit(disp=0, tol=1e-12)
    fit = fit_logistic(X, one_hot(labels), None)
    assert np.array(fit.coefficients) == approx(peer.params.T, rel=1e-8)
    assert np.array(fit.standard_errors) == approx(peer.bse.T * copies**0.5, rel=1e-8)


def test_a_row_without_a_case_says_nothing():
    fit = hybrid.fit_logistic([[0], [1], [1]], [[0, 0], [3, 1], [1, 2]], None)
    assert (fit.pseudo_counts, fit.redundant) == (False, [0])  # x is 1 in every case
    assert fit.coefficients == [approx([math.log(3 / 4), 0])]
