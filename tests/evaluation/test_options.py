"""In `evaluate`, each model heeds its own options, whatever it shares with the others."""

import random
from statistics import fmean

import pytest
from oracle import CASES, TRAINING, solve
from pytest import approx

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
MODELS = {"manb": MANB, "nb": NaiveBayes, "lr": LogisticRegression, "hybrid": Hybrid}


def order(rows, seed=0, repeat=0):
    """The rows of a split, test rows first. A seed must always give the same splits."""
    chance = random.Random(f"{seed}/{repeat}").random
    return sorted(range(rows), key=lambda _: chance())


def scores(name, options, size=12, seed=0, repeat=0):
    rows = [TRAINING[k] for k in order(len(TRAINING), seed, repeat)]
    found = solve(name, rows[size:], rows[:size], **options)
    y = [
        found.classes.index(row[options.get("target", "class")]) for row in rows[:size]
    ]
    expected = {
        "accuracy": fmean(p.index(max(p)) == t for p, t in zip(found.ln_p, y)),
        "log_loss": fmean(-p[t] for p, t in zip(found.ln_p, y)),
    }
    if found.boundary is not None:
        expected["boundary_size"] = len(found.boundary)
    if name == "hybrid":
        expected["lr_part_size"] = len(found.lr_part)
        expected["nb_part_size"] = len(found.nb_part)
    return expected


def assert_scores(reported, expected):
    assert {key: reported[key] for key in expected} == approx(expected, abs=1e-8)


# Another target is refused, and an id that repeats changes the splits.
ALIKE = [case for case in CASES if not case[1].keys() & {"target", "id"}]


@pytest.mark.parametrize(("before", "change", "names"), ALIKE, ids=str)
def test_two_models_that_differ_in_one_option_each_get_their_own_scores(
    before, change, names
):
    name, options = names[0], {"before": before, "after": before | change}
    expected = {key: scores(name, one) for key, one in options.items()}
    assert expected["after"] != approx(expected["before"], abs=1e-5)
    models = {key: MODELS[name](**one) for key, one in options.items()}
    reported = evaluate(TRAINING, model=models, repeats=1)["models"]
    for key in options:
        assert_scores(reported[key], expected[key])


def test_models_given_by_name_each_get_the_options_that_they_take():
    common = {
        "missing": "level",
        "ignore": ["ward"],
        "select": "boundary",
        "alpha": 0.01,
    }
    own = {"arc_prior": 0.01, "ridge": 2, "threshold": 0.02}
    result = evaluate(TRAINING, model=list(MODELS), repeats=1, **common, **own)
    for name in MODELS:
        assert_scores(result["models"][name], scores(name, common | own))


@pytest.mark.parametrize("labels_apart", [False, True])
def test_the_seed_the_fraction_and_the_repeats_pick_the_splits(labels_apart):
    data = [TRAINING]
    if labels_apart:
        X = [{k: v for k, v in row.items() if k != "class"} for row in TRAINING]
        data = [X, [row["class"] for row in TRAINING]]
    # 0.33 of 120 rows is 39.6, which rounds to 40.
    result = evaluate(
        *data, model=["nb", "manb"], seed=7, test_fraction=0.33, repeats=2
    )
    assert (result["training_rows"], result["test_rows"]) == (80, 40)
    for name, reported in result["models"].items():
        a, b = (scores(name, {}, 40, 7, repeat) for repeat in range(2))
        assert reported["accuracies"] == approx([a["accuracy"], b["accuracy"]])
        assert_scores(reported, {key: (a[key] + b[key]) / 2 for key in a})
        # s^2 is half the squared distance, and its factor 1/2 + 40/80 is 1.
        errors = {f"{key}_se": abs(a[key] - b[key]) / 2**0.5 for key in a}
        assert_scores(reported, errors)


def test_a_comparison_is_the_first_model_s_accuracy_minus_the_second_s():
    options = {"one": {}, "two": {"arc_prior": 1e-30}}
    one, two = (scores("manb", given)["accuracy"] for given in options.values())
    assert one != two
    models = {key: MANB(**given) for key, given in options.items()}
    result = evaluate(TRAINING, model=models, repeats=1)
    auc_one, auc_two = (model["auc"] for model in result["models"].values())
    assert result["comparisons"] == [
        {"models": ["one", "two"], "difference": approx(one - two), "p": None}
        | {"auc_difference": approx(auc_one - auc_two), "auc_p": None}
    ]


def test_rows_without_a_class_take_no_part_in_the_splits():
    unlabelled = [row | {"class": "?"} for row in TRAINING[:30]]
    result = evaluate(unlabelled + TRAINING, repeats=1)
    assert_scores(result["models"]["manb"], scores("manb", {}))


@pytest.mark.parametrize(("prior", "accuracy"), [(2e-13, 0), (4e-13, 1)])
def test_accuracy_gives_a_tie_within_1e_12_to_the_first_class(prior, accuracy):
    # On the four training rows, Eq. 6 is 1/9 and Eq. 7 is 1/30. For the test row, yes
    # is ahead in logarithms by the arc's posterior, which is 10/3 of a tiny prior.
    rows = [["a", "no"], ["b", "yes"]] * 2
    rows.insert(order(5)[0], ["b", "yes"])
    result = evaluate(rows, arc_prior=prior, repeats=1)
    assert result["models"]["manb"]["accuracy"] == accuracy
