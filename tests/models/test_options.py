"""Each option changes each model's result to what code written apart from it gives."""

import math
from inspect import signature

import pytest
from oracle import (
    ALL_NUMERIC,
    DEFAULTS,
    GAUSSIAN,
    QUERIES,
    TRAINING,
    changes,
    independence,
    nor_mi,
    patients,
    solve,
    solved,
)
from pytest import approx

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
MODELS = {"manb": MANB, "nb": NaiveBayes, "lr": LogisticRegression, "hybrid": Hybrid}
CHANGES = changes()
TESTS = ["mi", "mi-adf", "mi-sh", "x2", "x2-adf", *GAUSSIAN]


def flat(rows):
    return [value for row in rows for value in row]


def numbers(found):
    coefficients = found.fit["coefficients"] if hasattr(found, "fit") else []
    return flat([*found.ln_p, *coefficients])


@pytest.mark.parametrize("name", MODELS)
def test_the_cases_change_every_option_of_every_model(name):
    changed = {
        option
        for model, before, after in CHANGES.values()
        for option in after
        if model == name and before.get(option) != after[option]
    }
    # tests/models/test_study_options.py has these two, which need files of their own.
    keywords = set(signature(MODELS[name]).parameters) - {"arc_priors", "allow_absent"}
    assert changed == keywords
    assert keywords <= set(DEFAULTS)


def assert_agrees(name, options, expected):
    model = MODELS[name](**options).fit(TRAINING)
    assert (model.classes_, model.boundary_) == (expected.classes, expected.boundary)
    if name == "hybrid":
        assert sorted(model.lr_part_) == sorted(expected.lr_part)
        assert model.nb_part_ == expected.nb_part
    ln_p = flat(expected.ln_p)
    if name in ("manb", "nb"):
        assert flat(model.predict_log_proba(QUERIES)) == approx(ln_p, abs=1e-10)
        exact = flat(model.predict_exact(QUERIES))
        assert list(map(math.log, exact)) == approx(ln_p, abs=1e-10)
    else:
        assert flat(model.predict_log_proba(QUERIES)) == approx(ln_p, abs=1e-8)
        for key in ("coefficients", "standard_errors"):
            found = flat(getattr(model, f"{key}_"))
            assert found == approx(flat(expected.fit[key]), abs=1e-8)
    if name == "manb":
        # Against grade, MDL leaves dose in one bin, and so it ranks last.
        idle = "dose" if options.get("target") == "grade" else None
        ranked = sorted(expected.arcs.items(), key=lambda x: (x[0] == idle, -x[1][1]))
        assert [line.predictor for line in model.rank()] == [x for x, _ in ranked]
        values = flat(line[1:] for line in model.rank())
        assert values == approx(flat(arc for _, arc in ranked), abs=1e-10)


@pytest.mark.parametrize("name", MODELS)
def test_the_defaults_give_the_independent_result(name):
    assert_agrees(name, {}, solved(name, {}))


@pytest.mark.parametrize(("name", "before", "after"), CHANGES.values(), ids=CHANGES)
def test_an_option_changes_the_result_to_the_independent_one(name, before, after):
    old, new = solved(name, before), solved(name, after)
    assert numbers(new) != approx(numbers(old), abs=1e-3)
    assert_agrees(name, after, new)


@pytest.mark.parametrize("method", DEFAULTS["methods"])
@pytest.mark.parametrize("test", TESTS)
def test_every_search_with_every_test_heeds_alpha(method, test):
    options = {"select": "boundary", "methods": [method], "tests": [test]}
    if test in GAUSSIAN:
        options |= ALL_NUMERIC
    expected = {
        alpha: solve("nb", TRAINING, [], alpha=alpha, **options).boundary
        for alpha in (1e-12, 0.5)
    }
    assert expected[1e-12] != expected[0.5]
    for alpha, boundary in expected.items():
        assert NaiveBayes(alpha=alpha, **options).fit(TRAINING).boundary_ == boundary


def test_each_method_is_its_own_search():
    rows, options = (
        patients(120, seed=27),
        {"select": "boundary", "tests": ["mi"], "alpha": 0.2},
    )
    expected = {
        method: solve("nb", rows, [], methods=[method], **options).boundary
        for method in DEFAULTS["methods"]
    }
    assert len(set(map(tuple, expected.values()))) == 4
    for method, boundary in expected.items():
        assert NaiveBayes(methods=[method], **options).fit(rows).boundary_ == boundary


@pytest.mark.parametrize("test", TESTS)
def test_alpha_meets_the_p_value_of_the_named_test(test):
    x = ["013".index(row["grade"]) for row in TRAINING]
    y = [int(row["class"] == "well") for row in TRAINING]
    r, numeric = (None, [0]) if test in GAUSSIAN else ([3, 2], [])
    p = math.exp(independence(test, x, y, [], r)["ln_p"])
    for alpha, size in [(p * 1.000001, 1), (p * 0.999999, 0)]:
        model = NaiveBayes(
            select="boundary", tests=[test], alpha=alpha, numeric=numeric
        )
        assert len(model.fit([[value] for value in x], y).boundary_) == size


@pytest.mark.parametrize("missing", ["skip", "level"])
def test_the_threshold_meets_nor_mi_in_which_a_gap_is_a_value_only_if_asked(missing):
    gap = None if missing == "skip" else "gap"
    fever, cough, y = (
        [gap if row[name] in ("", "?") else row[name] for row in TRAINING]
        for name in ("fever", "cough", "class")
    )
    value, X = nor_mi(fever, cough, y), [[r["fever"], r["cough"]] for r in TRAINING]
    for threshold, moved in [(value - 1e-9, 1), (value + 1e-9, 0)]:
        model = Hybrid(select="all", missing=missing, threshold=threshold).fit(X, y)
        assert len(model.lr_part_) == moved


@pytest.mark.parametrize(("prior", "predicted"), [(2e-13, "no"), (4e-13, "yes")])
def test_in_manb_a_class_ahead_by_under_1e_12_ties_with_the_first(prior, predicted):
    # Worked out step by step: Eq. 6 is 1/9 and Eq. 7 is 1/30, so the arc's posterior w
    # is 10/3 of a tiny prior. P(b | t) is 1/2 + w/4 for yes and 1/2 - w/4 for no, so
    # yes is ahead by w in logarithms: by 0.67e-12, and by 1.33e-12.
    model = MANB(arc_prior=prior).fit([["b"], ["a"]] * 2, ["yes", "no"] * 2)
    ((no, yes),) = model.predict_log_proba([["b"]])
    assert yes - no == approx(prior * 10 / 3, abs=1e-14)
    assert model.predict([["b"]]) == [predicted]


@pytest.mark.parametrize("model", [LogisticRegression(), Hybrid(lr_part=[0])])
def test_in_a_logistic_fit_a_class_ahead_by_under_1e_12_ties_with_the_first(model):
    # The odds of yes are 3 at 0.5 and 1/3 at -0.5, so the log odds are 2.197 x.
    model.fit([[0.5]] * 4 + [[-0.5]] * 4, ["yes"] * 3 + ["no", "yes"] + ["no"] * 3)
    assert model.predict([[3e-13], [6e-13]]) == ["no", "yes"]
