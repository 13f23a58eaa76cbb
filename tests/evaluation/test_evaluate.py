"""What `evaluate` promises about its splits."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from manb_ref import MANB, Hybrid, InputError, SeparationWarning, evaluate, read_table

CLINIC = Path(__file__).parent.parent.parent / "docs/examples/clinic-train.csv"
pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


def test_results_depend_on_the_seed_but_not_on_who_does_the_work(run):
    table, options = read_table(CLINIC), {"model": ["manb", "hybrid"], "repeats": 4}
    alone = evaluate(table, **options)
    with ThreadPoolExecutor(3) as threads:
        assert evaluate(table, executor=threads, **options) == alone
    command = "evaluate", CLINIC, "--model", "manb,hybrid", "--repeats", 4
    assert json.loads(run(*command, "--jobs", 2, "--json").out) == alone
    assert evaluate(table, seed=1, **options)["models"] != alone["models"]
    assert f"manb    {alone['models']['manb']['accuracy']:.4f} (" in run(*command).out
    assert (alone["training_rows"], alone["test_rows"]) == (540, 60)


def test_models_share_their_splits():
    models = ["nb", "manb", "hybrid", "lr"]
    result = evaluate(
        read_table(CLINIC), model=models, select="boundary", arc_prior=1, repeats=3
    )
    assert result["comparisons"][0] == {
        "models": ["nb", "manb"],
        "difference": 0,
        "p": 1,
        "auc_difference": 0,
        "auc_p": 1,
    }


def test_nothing_is_learnt_from_test_rows():
    # A value of its own gives the class away to any model that has seen the row.
    X, y = [[f"p{k}"] for k in range(40)], [k % 2 for k in range(40)]
    models = {"m": MANB(categorical="all"), "h": Hybrid(categorical="all")}
    assert models["m"].fit(X, y).predict(X) == y
    result = evaluate(X, y, model=models, repeats=5, test_fraction=0.5)
    assert [one["auc"] for one in result["models"].values()] == [0.5, 0.5]


def test_a_split_may_be_left_with_one_class():
    X, y = [[k / 2] for k in range(8)], [0] * 7 + [1]
    result = evaluate(X, y, model=["manb", "lr", "hybrid"], repeats=30)
    assert all(0 in one["accuracies"] for one in result["models"].values())


def test_a_split_may_lack_a_class():
    X, y = [[k % 2] for k in range(11)], [k % 2 for k in range(10)] + [2]
    result = evaluate(X, y, model=["nb", "lr", "hybrid"], repeats=30)
    assert all(set(one["accuracies"]) == {0, 1} for one in result["models"].values())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"repeats": 0}, "--repeats"),
        ({"test_fraction": 1}, "--test-fraction"),
        ({"test_fraction": 0.999}, "too few rows"),
        ({"model": "tree"}, "manb, nb, lr, hybrid"),
        ({"folds": 1}, "--folds.* from 2 to 600"),
        ({"folds": 601}, "--folds.* from 2 to 600"),
        ({"folds": "5"}, "--folds"),
        ({"folds": 5, "test_fraction": 0.1}, "no effect beside --folds"),
        ({"jobs": True}, "--jobs"),
        ({"executor": 4}, "executor must be"),
        ({"executor": ThreadPoolExecutor}, "executor must be"),
        ({"predictions": 1}, "--predictions.* path"),
        ({"predictions": "-"}, "--predictions.* path"),
        ({"model": 4}, "--model"),
        ({"model": MANB}, "--model"),
        ({"ridge": 1}, "--ridge has no effect"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(InputError, match=words):
        evaluate(read_table(CLINIC), **options)


def test_one_model_object_is_the_same_as_its_name():
    table = read_table(CLINIC)
    by_name = evaluate(table, model="hybrid", alpha=0.01, repeats=2)
    assert evaluate(table, model=Hybrid(alpha=0.01), repeats=2) == by_name
    with pytest.raises(InputError, match="give alpha to each"):
        evaluate(table, model=Hybrid(), alpha=0.01)


def test_a_generator_is_no_seed():
    with pytest.raises(InputError, match="whole number"):
        evaluate(read_table(CLINIC), seed=random.Random(1), repeats=1)


@pytest.mark.peers
def test_numpy_s_integers_are_seeds_like_any_other():
    import numpy

    table = read_table(CLINIC)
    result = evaluate(table, seed=numpy.int64(3), repeats=2)
    assert json.loads(json.dumps(result)) == evaluate(table, seed=3, repeats=2)


def test_models_of_different_columns_are_not_compared():
    rows = [{"a": "xy"[i % 2], "class": "pq"[i // 10]} for i in range(20)]
    with pytest.raises(InputError, match="different classes"):
        evaluate(rows, model={"one": MANB(), "two": MANB(target="a")})
    same = evaluate(rows, model={"one": MANB(), "two": MANB(target="class")}, repeats=2)
    assert same["comparisons"][0]["difference"] == 0


def test_a_note_of_the_splits_is_given_once():
    X, y = [[k / 2] for k in range(20)], [k // 10 for k in range(20)]
    with pytest.warns(SeparationWarning, match="in 3 of 3 splits") as notes:
        evaluate(X, y, model="lr", ridge=0, repeats=3)
    assert len(notes) == 1


def test_a_split_that_lacks_a_class_keeps_the_others_priors(tmp_path):
    prior, out = {"a": 0.5, "b": 0.1, "c": 0.4}, tmp_path / "out.csv"
    evaluate([["u"]] * 5, list("abbcc"), class_prior=prior, folds=5, predictions=out)
    (row,) = (x.split(",") for x in out.read_text().splitlines() if ",1,a," in x)
    assert list(map(float, row[-3:])) == pytest.approx([0, 0.2, 0.8])
