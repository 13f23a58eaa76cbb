"""The commands on real files, against the facts that their sources state."""

import json
import math
import re
from collections import Counter
from pathlib import Path

import pytest

from manb_ref import MANB, evaluate, read_table
from manb_ref.verify import trace

FACTS = json.loads(
    (Path(__file__).parents[2] / "docs/examples/datasets.json").read_text()
)
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::manb_ref.Note")]


@pytest.mark.parametrize(
    ("file", "predictors", "classes", "gaps", "numeric"),
    [
        ("crx.data", 15, {"+": 307, "-": 383}, 67, "2 3 8 11 14 15"),
        ("adult-head.test", 14, {"<=50K.": 760, ">50K.": 240}, 131, "1 3 5 11 12 13"),
        ("bank-additional-head.csv", 20, {"no": 898, "yes": 102}, 0, "age euribor3m"),
        ("biopsy.csv", 9, {"benign": 458, "malignant": 241}, 16, ""),
        ("kidney_disease.csv", 24, {"ckd": 250, "notckd": 150}, 1012, "pcv wc rc"),
        ("example.raw", 1000, {"1": 26, "2": 24}, 975, ""),
        (
            "ecoli.data",
            7,
            {
                "cp": 143,
                "im": 77,
                "imL": 2,
                "imS": 2,
                "imU": 35,
                "om": 20,
                "omL": 5,
                "pp": 52,
            },
            0,
            "2 8",
        ),
    ],
)
def test_files_as_people_saved_them(
    shared, run, file, predictors, classes, gaps, numeric
):
    path = shared / "as-found" / file
    found = json.loads(run("trace", path).out)
    assert dict(zip(found["classes"], found["class_counts"])) == classes
    assert len(found["counts"]) == predictors
    observed = sum(sum(row) for table in found["counts"].values() for row in table)
    assert predictors * sum(classes.values()) - observed == gaps
    assert set(numeric.split()) <= set(found["cut_points"])
    assert len(run(path, path).rows) == sum(classes.values())


def test_unknown_is_a_value_until_it_is_named(shared):
    table = read_table(shared / "as-found/bank-additional-head.csv")
    counts = trace(MANB(na=["unknown"]).fit(table))["counts"].values()
    assert sum(sum(row) for one in counts for row in one) == 20 * 1000 - 325


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("vote.arff", "Weka ARFF file; save it as CSV"),
        ("weather.nominal.arff", "Weka ARFF file; save it as CSV"),
        ("heart_disease.tab", "Orange's .* delete lines 2 and 3"),
    ],
)
def test_other_formats_are_named_with_their_cure(shared, run, file, words):
    assert re.search(words, run("rank", shared / "as-found" / file).error)


@pytest.mark.parametrize(
    ("file", "name"),
    [("biopsy.csv", "ID"), ("kidney_disease.csv", "id"), ("ecoli.data", "1")],
)
def test_identifiers_are_left_out(shared, run, file, name):
    result = run("rank", shared / "as-found" / file)
    assert name not in result.column("predictor", str)
    assert re.search(f"left out.*'{name}'", result.err)


def test_asthma_is_predicted_by_country(shared, run):
    result = run("rank", shared / "genotypes/asthma.csv.gz")
    assert (result.rows[0]["predictor"], len(result.rows)) == ("country", 56)
    assert "('0' 1,238, '1' 340)" in result.err


@pytest.mark.parametrize("k", range(21))
def test_manb_beats_chance_on_each_uci_file(shared, run, k):
    facts = FACTS[k]
    result = run(
        "evaluate",
        shared / "uci" / facts["file"],
        "--repeats",
        1,
        "--test-fraction",
        0.3,
        "--json",
    )
    found = json.loads(result.out)
    assert found["training_rows"] + found["test_rows"] == facts["rows"]
    assert found["models"]["manb"]["auc"] > 0.5


@pytest.mark.parametrize("k", range(21))
def test_the_hybrid_s_log_loss_beats_guessing_on_each_uci_file(shared, k):
    facts = FACTS[k]
    table = read_table(shared / "uci" / facts["file"])
    small = facts["rows"] < 1000
    report = evaluate(table, model="hybrid", repeats=25 if small else 1)  # 90/10
    shares = [N / len(table) for N in Counter(table[-1]).values()]
    assert report["models"]["hybrid"]["log_loss"] < -sum(
        p * math.log(p) for p in shares
    )
