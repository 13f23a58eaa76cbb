"""`check` names what a wrong program did, and nothing else."""

import csv
import gzip
import json
import math
from random import Random

import pytest
from pytest import approx
from verify import programs
from verify.programs import as_csv

TRAIN, TEST = programs.sample(70, gaps=0.1), programs.sample(12, seed=2, gaps=0.1)
TEST[3][1] = "unseen"
MODELS = {
    "lr": ([1, 2], ["--model", "lr"]),
    "hybrid": ([1], ["--model", "hybrid", "--select", "all", "--lr-part", "u,v"]),
}


def printed(values, classes="abc", form="%r"):
    return as_csv(
        [[form % p for p in row] for row in values["probabilities"]], [*classes]
    )


@pytest.mark.parametrize("form", ["%r", "%.6f", "trace"])
@pytest.mark.parametrize(
    "how",
    [
        "class-prior-unsmoothed",
        "class-prior-uniform",
        "eq6-outer-limit",
        "no-averaging",
        "hard-selection",
        "missing-as-level",
        "missing-footnote",
        "levels-include-test",
        "no-averaging class-prior-unsmoothed",
        "eq6-outer-limit missing-as-level class-prior-uniform",
    ],
)
def test_a_manb_mistake_is_named(check, files, how, form):
    train = TRAIN
    if "missing" in how:  # a column without gaps tells the two apart
        train = [[row[0].replace("?", "p"), *row[1:]] for row in TRAIN]
    values = programs.manb(train, TEST, how.split())
    theirs = values if form == "trace" else printed(values, form=form)
    assert set(check(files(train, TEST), theirs)["causes"]) == set(how.split())


def test_skipping_is_named_when_we_use_the_footnote(check, files):
    theirs = printed(programs.manb(TRAIN, TEST))
    report = check(files(TRAIN, TEST), theirs, "--missing", "level")
    assert report["causes"] == {"missing-skipped": None}


@pytest.mark.parametrize("r_i", [4, 5])
def test_one_r_i_for_all_is_named_with_its_value(check, files, r_i):
    theirs = printed(programs.manb(TRAIN, TEST[4:], r_i=r_i))
    assert check(files(TRAIN, TEST[4:]), theirs)["causes"] == {"declared-levels": r_i}


@pytest.mark.parametrize("how", [[], ["levels-include-test"]], ids=str)
def test_numbers_taken_as_categories_are_named(check, files, how):
    train, test = programs.measured(60), programs.measured(20, seed=2)
    report = check(files(train, test), printed(programs.manb(train, test, how), "ab"))
    assert set(report["causes"]) == {"all-categorical", *how}


@pytest.mark.parametrize("order", ["ba", "bca", "cba", "dabc"])
def test_columns_under_the_wrong_classes_are_named(check, files, order):
    classes = "".join(sorted(order))
    train, test = programs.sample(70, classes), programs.sample(9, classes, 2)
    P = programs.manb(train, test)["probabilities"]
    text = as_csv([[row[classes.index(c)] for c in order] for row in P], [*classes])
    assert check(files(train, test), text)["causes"] == {"class-order": [*order]}


def test_a_trace_in_another_class_order_is_named_unless_it_says_so(check, files):
    theirs = programs.manb(TRAIN, TEST, ["class-order"])
    assert check(files(TRAIN, TEST), theirs)["causes"] == {"class-order": [*"cba"]}
    assert check(files(TRAIN, TEST), theirs | {"classes": [*"cba"]})["agree"]
    assert not check(files(TRAIN, TEST), theirs | {"classes": [*"bca"]})["agree"]


def test_rows_in_another_order_are_named(check, files):
    P = programs.manb(TRAIN, TEST)["probabilities"]
    text = printed({"probabilities": [*P[5:], *P[:5]]}, form="%.6f")
    assert check(files(TRAIN, TEST), text)["causes"] == {"row-order": None}


@pytest.mark.parametrize("a", [0.01, 2.5])
def test_their_smoothing_is_recovered_beside_a_librarys_conventions(check, files, a):
    train, test = programs.sample(70), programs.sample(12, seed=2)

    def joint(x, c):
        rows = [row for row in train if row[-1] == c]
        counts = [sum(row[i] == x[i] for row in rows) for i in range(3)]
        P_x = [(N + a) / (len(rows) + a * r) for N, r in zip(counts, (2, 3, 4))]
        return len(rows) * math.prod(P_x)

    joints = [[joint(x, c) for c in "abc"] for x in test]
    text = as_csv([[j / sum(row) for j in row] for row in joints], [*"abc"])
    expected = {"class-prior-unsmoothed": None, "smoothing": a}
    assert check(files(train, test), text, "--model", "nb")["causes"] == expected
    assert check(files(train, test), text)["causes"] == expected | {
        "no-averaging": None
    }
    report = check(files(train, test), text, "--model", "nb", "--smoothing", a)
    assert report["causes"] == {"class-prior-unsmoothed": None}


@pytest.mark.parametrize("form", ["%r", "%.6f", "trace"])
@pytest.mark.parametrize("prior", [0.0, 0.001, 0.49, 0.95])
def test_their_arc_prior_is_recovered(check, files, prior, form):
    values = programs.manb(TRAIN, TEST, arc_prior=prior)
    theirs = values if form == "trace" else printed(values, form=form)
    assert check(files(TRAIN, TEST), theirs)["causes"] == {"arc-prior": prior}


@pytest.mark.parametrize(("form", "error"), [("%r", 1e-6), ("%.6f", 1e-3)])
def test_a_prior_that_is_not_round_is_recovered_beside_a_mistake(
    check, files, form, error
):
    values = programs.manb(TRAIN, TEST, ["class-prior-unsmoothed"], 20 / 312318)
    assert check(files(TRAIN, TEST), printed(values, form=form))["causes"] == {
        "class-prior-unsmoothed": None,
        "arc-prior": approx(20 / 312318, rel=error),
    }


def test_a_prior_of_one_is_named_as_no_averaging(run, files, write):
    theirs = write(printed(programs.manb(TRAIN, TEST, arc_prior=1.0)))
    lines = run("check", *files(TRAIN, TEST), theirs).out.splitlines()
    assert lines[-2] == "Your numbers are reproduced by:"
    assert lines[-1].startswith("  no-averaging: ")


@pytest.mark.parametrize("how", ["smoothing-r_T", "averaged-posteriors"])
def test_a_mistake_that_check_does_not_know_gets_no_explanation(run, files, write, how):
    theirs = write(printed(programs.manb(TRAIN, TEST[:8], [how])))
    result = run("check", *files(TRAIN, TEST[:8]), theirs)
    assert result.status == 1
    assert result.out.splitlines()[-1].startswith("No known convention or mistake")


def test_a_mistake_must_reproduce_every_row(check, files):
    test = programs.sample(90, seed=3)
    values = programs.manb(TRAIN, test, ["no-averaging"])
    values["probabilities"][-1][0] *= 1 + 1e-6
    assert check(files(TRAIN, test), printed(values))["causes"] == {}


def test_one_wrong_number_is_not_fitted_with_a_prior(check, files):
    train, test = programs.sample(60, "ab"), programs.sample(1, "ab", 2)
    theirs = printed(programs.manb(train, test, arc_prior=0.31415926), "ab")
    report = check(files(train, test), theirs)
    assert (report["agree"], report["causes"]) == (False, {})


@pytest.mark.parametrize(("form", "named"), [("%.2f", {}), ("%r", {"arc-prior": 0.42})])
def test_a_misfit_near_the_rounding_is_not_fitted(check, files, form, named):
    train, test = programs.sample(60, "ab"), programs.sample(6, "ab", 2)
    theirs = printed(programs.manb(train, test, arc_prior=0.42), "ab", form)
    report = check(files(train, test), theirs)
    assert (report["agree"], report["causes"]) == (False, named)


@pytest.mark.parametrize("model", ["manb", "lr"])
def test_noise_gets_no_explanation(check, files, model):
    train, test, random = (
        programs.sample(60, "ab"),
        programs.sample(20, "ab", 2),
        Random(0),
    )
    text = as_csv([[round(random.random(), 3)] for _ in test], ["P(b)"])
    report = check(files(train, test), text, "--model", model)
    assert (report["agree"], report["causes"]) == (False, {})


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("classes", "how", "ridge", "form"),
    [
        ("abc", "", 0, "%r"),
        ("ab", "class-prior-twice", 0, "%r"),
        ("abc", "class-prior-twice", 0, "%.4f"),
        ("abc", "one-against-rest", 0, "%r"),
        ("ab", "lr-missing", 0, "%r"),
        ("ab", "", 1, "%r"),
        ("ab", "", 0.003, "%r"),
        ("ab", "", 2500, "%.6f"),
        ("abc", "", 2.5, "%.6f"),
        ("abc", "one-against-rest", 1, "%r"),
    ],
)
def test_a_logistic_mistake_is_named(check, files, model, classes, how, ridge, form):
    train = programs.measured(80, classes, gaps=0.1 * (how == "lr-missing"))
    test, (lr_part, options) = programs.measured(12, classes, 2), MODELS[model]
    values = programs.hybrid(train, test, lr_part, how.split(), ridge)
    report = check(files(train, test), printed(values, classes, form), *options)
    expected = dict.fromkeys(how.split()) | ({"ridge": ridge} if ridge else {})
    assert (report["agree"], report["causes"]) == (not expected, expected)


@pytest.mark.parametrize(("ours", "theirs"), [(0, 0.5), (1, 0.0)])
def test_a_ridge_is_recovered_from_coefficients_alone(check, files, ours, theirs):
    train, test = programs.measured(80), programs.measured(3, seed=2)
    values = {
        "coefficients": programs.hybrid(train, test, [1, 2], (), theirs)["coefficients"]
    }
    report = check(files(train, test), values, "--model", "lr", "--ridge", ours)
    assert report["causes"] == {"ridge": theirs}
    assert report["first_divergence"]["indices"] == ["b", "(intercept)", "estimate"]


@pytest.mark.parametrize("form", ["%.6f", "trace"])
def test_the_other_pick_at_line_14_is_named(check, files, form):
    """Of two features at a threshold of 0, we move v and they move u."""
    train, test = (
        [[u, v, "constant", t] for u, v, _, t in programs.measured(N, seed=N)]
        for N in (80, 6)
    )
    values = programs.hybrid(train, test, [])
    values = {key: values[key] for key in ("coefficients", "probabilities")}
    values |= {"lr_part": ["u"], "nb_part": ["v"], "moves": [{"feature": "u"}]}
    two = ([[u, v, t] for u, v, _, t in rows] for rows in (train, test))
    report = check(
        files(*two, ["u", "v", "class"]),
        values if form == "trace" else printed(values, "ab", form),
        *("--model", "hybrid", "--select", "all", "--threshold", 0),
    )
    assert report["causes"] == {"line-14-pick": None}


def table(path):
    with gzip.open(path, "rt") as file:
        names, *rows = csv.reader(file)
    return names, rows


@pytest.mark.parametrize("k", [0, 2, 3, 5, 7])
def test_bnclassifys_recorded_output(shared, check, files, k):
    case = json.loads((shared / "peer-values/manb.json").read_text())["cases"][k]
    names, rows = table(shared / "peer-values" / case["input"])
    train, test = (rows, rows[:20]) if case["n"] > 60 else (rows[::29], rows[-20:])
    paths, text = (
        files(train, test, names),
        as_csv(case["probabilities"], case["classes"]),
    )
    voting = "voting" in case["id"]  # there, ? is a level in every column
    options = ["--arc-prior", case["arc_prior"], *["--missing", "level"] * voting]
    report = check(paths, text, *options)
    causes = {} if case["smooth"] == 1 else {"smoothing": case["smooth"]}
    assert (report["agree"], report["causes"]) == (not causes, causes)
    assert check(paths, text, *options, "--smoothing", case["smooth"])["agree"]
    if case["arc_prior"] != 0.5:
        expected = {"arc-prior": approx(case["arc_prior"], rel=1e-4)}
        expected |= {"missing-as-level": None} if voting else {}
        assert check(paths, text)["causes"] == expected


@pytest.mark.peers
@pytest.mark.parametrize("name", ["car", "congressional-voting"])
def test_scikit_learns_categorical_nb_is_explained(shared, check, files, name):
    import pandas as pd
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.preprocessing import OrdinalEncoder

    names, rows = table(shared / f"uci/{name}.csv.gz")
    X = OrdinalEncoder().fit_transform([row[:-1] for row in rows])
    model = CategoricalNB().fit(X, [row[-1] for row in rows])
    text = pd.DataFrame(model.predict_proba(X[::7]), columns=model.classes_).to_csv()
    expected = {"no-averaging", "class-prior-unsmoothed"}
    expected |= {"missing-as-level"} if name != "car" else set()
    assert set(check(files(rows, rows[::7], names), text)["causes"]) == expected


@pytest.mark.peers
def test_scikit_learns_default_penalty_is_recovered(shared, check, files):
    import pandas as pd
    from sklearn.linear_model import LogisticRegression

    names, rows = table(shared / "uci/banknote.csv.gz")
    X = [list(map(float, row[:-1])) for row in rows]
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    model.fit(X, [row[-1] for row in rows])
    text = pd.DataFrame(model.predict_proba(X[::20])).to_csv()
    report = check(files(rows, rows[::20], names), text, "--model", "lr")
    assert report["causes"] == {"ridge": 1}
