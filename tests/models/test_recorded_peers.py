"""Results recorded from bnclassify, bnlearn, glm, statsmodels, nnet and Weka."""

import csv
import gzip
import json
import math
from collections import Counter

import pytest
from pytest import approx

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes, hybrid, read_table
from manb_ref.data import mdl_cuts
from manb_ref.verify import trace

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
DISCRETE = {
    "mi": hybrid.g_squared_test,
    "mi-adf": hybrid.adjusted_g_squared_test,
    "mi-sh": hybrid.shrunk_g_squared_test,
    "x2": hybrid.pearson_test,
    "x2-adf": hybrid.adjusted_pearson_test,
}


def recorded(shared, name):
    return json.loads((shared / "peer-values" / name).read_text())


def rows_of(shared, case, gap="?"):
    """A case's input as dicts, with `?` replaced."""
    with gzip.open(shared / "peer-values" / case["input"], "rt") as file:
        rows = csv.DictReader(file)
        return [{k: gap if v == "?" else v for k, v in row.items()} for row in rows]


def searches(rows, **options):
    model = NaiveBayes(select="boundary", target="class", **options).fit(rows)
    found = {
        (s["method"].replace("-", "."), s["test"]): s["boundary"]
        for s in trace(model)["searches"]
    }
    return found, model.boundary_


@pytest.mark.parametrize(
    ("prior", "doors", "acceptable"),
    [
        (0.5, 0.000026294701543, {12: 0.301507, 1646: 0.307484, 1728: 0.209418}),
        (0.00001, 0.000000000262957, {12: 0.301510, 18: 0.418681}),
    ],
)
def test_the_authors_java_program(shared, prior, doors, acceptable):
    car = read_table(shared / "uci/car.csv.gz")
    model = MANB(arc_prior=prior).fit(car)
    posteriors = {line.predictor: line.posterior for line in model.rank()}
    assert posteriors["doors"] == approx(doors, abs=5e-16)  # half the last digit
    P = model.predict_proba(car)
    assert {row: round(P[row - 1][0], 6) for row in acceptable} == acceptable


@pytest.mark.parametrize(
    ("name", "a", "b", "value"),
    [
        ("car", "buying", "maint", 0.0542448),
        ("nursery", "parents", "has_nurs", 0.0533214),
    ],
)
def test_normi_moves_one_feature_as_in_the_paper(shared, name, a, b, value):
    table = read_table(shared / f"uci/{name}.csv.gz")
    found = trace(Hybrid(select="all").fit(table))
    assert found["nor_mi"][a][b] == approx(value, abs=5e-8)
    assert len(found["lr_part"]) == 1


def test_bnclassify(shared):
    cases = recorded(shared, "manb.json")["cases"]
    assert sum(c["smooth"] == 1 for c in cases) == 7 < len(cases)
    for case in cases:
        rows = rows_of(shared, case, gap="neither")
        train, test = (rows, rows[:20]) if case["n"] > 60 else (rows[::29], rows[-20:])
        model = MANB(arc_prior=case["arc_prior"], smoothing=case["smooth"]).fit(train)
        assert model.classes_ == case["classes"]
        assert trace(model)["class_prior"] == approx(case["class_prior"], rel=1e-10)
        arcs = {line.predictor: line.posterior for line in model.rank()}
        assert arcs == approx(case["arc_posterior"], rel=1e-10, abs=0)
        for ours, theirs in zip(
            model.predict_proba(test), case["probabilities"], strict=True
        ):
            assert ours == approx(theirs, rel=1e-10, abs=0)


def test_cut_points_of_weka_and_r(shared):
    columns = 0
    for case in recorded(shared, "cut-points.json")["cases"]:
        rows = rows_of(shared, case, gap="0" if case["id"] == "pima-zeros" else "?")
        ours = trace(MANB(numeric="all").fit(rows))["cut_points"]
        for name, peers in case["cut_points"].items():
            pairs = [(float(r[name]), int(r["class"])) for r in rows if r[name] != "?"]
            assert mdl_cuts(*zip(*pairs)) == ours[name]
            assert ours[name] == approx(peers["weka"], rel=1e-12, abs=0)
            assert ours[name] == approx(peers["mdlp"], rel=1e-12, abs=0)
            columns += 1
    assert columns == 38


def test_bnlearn_discrete_tests(shared):
    results = 0
    for data in recorded(shared, "independence-tests.json")["datasets"]:
        rows = rows_of(shared, data)
        r = {name: len({row[name] for row in rows}) for name in rows[0]}
        for case in data["tests"]:
            x, y, given = case["x"], case["y"], case["given"]
            cells = Counter((w[x], w[y], tuple(w[z] for z in given)) for w in rows)
            for test, theirs in case["results"].items():
                ours = DISCRETE[test](cells, r[x], r[y], math.prod(r[z] for z in given))
                assert ours.df == theirs["df"]
                assert ours.statistic == approx(theirs["statistic"], rel=1e-9, abs=1e-9)
                assert math.exp(ours.ln_p) == approx(theirs["p"], rel=1e-9, abs=1e-320)
                results += 1
    assert results == 180


@pytest.mark.parametrize("k", range(4), ids=["car", "voting", "nursery", "mushroom"])
def test_bnlearn_boundaries(shared, k):
    data = recorded(shared, "markov-boundaries.json")["datasets"][k]
    rows = rows_of(shared, data)
    runs = [run for run in data["runs"] if not run["depends_on_p_underflow"]]
    ours, union = searches(rows, missing="level", tests=list(DISCRETE))
    assert len(runs) == (5 if k == 3 else 20)
    for run in runs:
        assert set(ours[run["method"], run["test"]]) == set(run["boundary"])
    if k < 3:
        assert union == data["union"]
        backwards = [dict(reversed(row.items())) for row in rows]
        ours, _ = searches(backwards, missing="level", tests=list(DISCRETE))
        for run in runs:
            theirs = run["boundary_with_columns_reversed"]
            assert set(ours[run["method"], run["test"]]) == set(theirs)


@pytest.mark.parametrize("name", ["wine", "banknote", "sonar", "vehicle"])
def test_bnlearn_gaussian_tests_and_boundaries(shared, name):
    peer = recorded(shared, "gaussian.json")
    tests, runs = (
        [c for c in peer[k] if name in c["input"]] for k in ("tests", "boundaries")
    )
    assert len(tests) == len(runs) == 16
    rows = rows_of(shared, tests[0])
    classes = sorted({row["class"] for row in rows})
    for case in tests:
        columns = [[float(row[x]) for row in rows] for x in [case["x"], *case["given"]]]
        columns.insert(1, [classes.index(row["class"]) + 1 for row in rows])
        n, z = len(rows), len(case["given"])
        centred = [
            [v - mean for v in c] for c in columns for mean in [math.fsum(c) / n]
        ]
        moments = [[hybrid.pair_moments(u, v) for v in centred] for u in centred]
        covariance, spread = zip(*(zip(*row) for row in moments))
        rho = hybrid.partial_correlation(covariance)
        ours = {
            "cor": hybrid.student_test(rho, n, z)._replace(statistic=rho),
            "zf": hybrid.fisher_z_test(rho, n, z),
            "mi-g": hybrid.gaussian_mi_test(rho, n),
            "mi-g-sh": hybrid.shrunk_gaussian_mi_test(covariance, spread, n),
        }[case["test"]]
        assert ours.statistic == approx(case["statistic"], rel=1e-8)
        assert math.exp(ours.ln_p) == approx(case["p"], rel=1e-8, abs=1e-320)
    if len(classes) == 2:  # else bnlearn codes the class as one number, and we do not
        ours, _ = searches(rows, numeric="all")
        for run in runs:
            assert set(ours[run["method"], run["test"]]) == set(run["boundary"]), run


@pytest.mark.parametrize("k", range(4))
def test_glm_and_statsmodels(shared, k):
    case = recorded(shared, "logistic.json")["cases"][k]
    rows = rows_of(shared, case, gap="0" if case["id"] == "pima-zeros" else "?")
    rows = [{name: row[name] for name in [*case["terms"][1:], "class"]} for row in rows]
    model = LogisticRegression(numeric="all", lr_missing="drop").fit(rows)
    assert trace(model)["deviance"] == approx(case["deviance"], rel=1e-10)
    assert trace(model)["fit"]["converged"]
    for j, theirs in enumerate(case["coefficients"]):
        assert model.coefficients_[j] == approx(theirs, rel=1e-8, abs=0)
        assert model.standard_errors_[j] == approx(case["standard_errors"][j], rel=1e-6)
        if "second_opinion" in case:
            nnet = case["second_opinion"]["coefficients"][j]
            assert model.coefficients_[j] == approx(nnet, rel=1e-6)
    P = model.predict_proba([row for row in rows if "?" not in row.values()][:20])
    theirs = case.get("probabilities") or [
        [1 - p, p] for p in case["probability_of_second_class"]
    ]
    for ours, row in zip(P, theirs, strict=True):
        assert ours == approx(row, rel=0, abs=1e-9)
