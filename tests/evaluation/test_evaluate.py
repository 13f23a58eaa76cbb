"""Scores worked out step by step, and what `evaluate` promises about its splits."""

import json
import math
import random
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pytest import approx

from manb_ref import MANB, Hybrid, InputError, Note, evaluate, read_table
from manb_ref.evaluation._metrics import auc, paired_t_test, scores
from manb_ref.models import _sample

CLINIC = Path(__file__).parent.parent.parent / "docs/examples/clinic-train.csv"
pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


def test_auc_counts_a_tie_as_half():
    assert auc([2, 3], [1, 2, 4]) == 3.5 / 6  # 1 + 1/2 for the 2, and 2 for the 3


def test_scores_with_three_classes():
    P = [[0.6, 0.3, 0.1], [0.5, 0.4, 0.1], [0.2, 0.5, 0.3], [0.9, 0.05, 0.05]]
    found = scores([list(map(math.log, row)) for row in P], [0, 1, 2, 3])  # 3: no label
    # Against the rest, class 0 wins 2 pairs of 2, class 1 wins 1 and class 2 wins 2.
    assert found == approx(
        {"accuracy": 1 / 3, "auc": 5 / 6, "log_loss": -math.log(0.6 * 0.4 * 0.3) / 3}
    )


def test_auc_tells_apart_probabilities_that_round_to_one():
    assert scores([[-900.0, 0.0], [-800.0, 0.0]], [1, 0])["auc"] == 1


def test_the_paired_t_test():
    # Differences 1, 2, 3: t = 2 sqrt(3). With 2 df, p = 1 - t / sqrt(2 + t^2).
    assert paired_t_test([2, 4, 6], [1, 2, 3]) == approx(
        {"difference": 2, "p": 1 - math.sqrt(12 / 14)}
    )
    assert paired_t_test([1, 2], [1, 2]) == {"difference": 0, "p": 1}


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


def test_models_share_splits_and_one_search(monkeypatch):
    calls, search = [], _sample.search
    monkeypatch.setattr(_sample, "search", lambda *a: calls.append(a) or search(*a))
    models = ["nb", "manb", "hybrid", "lr"]
    result = evaluate(
        read_table(CLINIC), model=models, select="boundary", arc_prior=1, repeats=3
    )
    assert len(calls) == 3
    assert result["comparisons"][0] == {
        "models": ["nb", "manb"],
        "difference": 0,
        "p": 1,
        "auc_difference": 0,
        "auc_p": 1,
    }


def test_nothing_is_learnt_from_test_rows():
    # An id gives the class away to any model that has seen the row.
    X, y = [[f"p{k}"] for k in range(40)], [k % 2 for k in range(40)]
    assert MANB().fit(X, y).predict(X) == y
    with pytest.warns(Note, match="in 5 of 5 splits: .*unseen in training"):
        result = evaluate(
            X, y, model={"m": MANB(), "h": Hybrid()}, repeats=5, test_fraction=0.5
        )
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


def test_a_generator_for_a_seed_is_noted():
    with pytest.warns(Note, match="give an integer"):
        evaluate(read_table(CLINIC), seed=random.Random(1), repeats=1)


@pytest.mark.peers
def test_numpy_s_integers_are_seeds_like_any_other():
    import numpy

    table = read_table(CLINIC)
    result = evaluate(table, seed=numpy.int64(3), repeats=2)
    assert json.loads(json.dumps(result)) == evaluate(table, seed=3, repeats=2)


@pytest.mark.parametrize(("target", "noted"), [("a", True), ("class", False)])
def test_models_of_different_columns_are_noted(target, noted):
    rows = [{"a": "xy"[i % 2], "class": "pq"[i // 10]} for i in range(20)]
    with warnings.catch_warnings(record=True, action="always") as notes:
        evaluate(rows, model={"one": MANB(), "two": MANB(target=target)}, repeats=1)
    assert any("different columns" in str(one.message) for one in notes) == noted
