"""Verifying from predictions alone, against programs written apart from the package."""

import csv
import json
import math
import struct
import sys
from itertools import count

import pytest
from pytest import approx
from verify import programs, wrong
from verify.programs import as_csv

from manb_ref import MANB, Hybrid, InputError, LogisticRegression, NaiveBayes
from manb_ref.verify import (
    _ladder,
    _plain,
    _runs,
    _subject,
    _theirs,
    verify_predictions,
)
from manb_ref.verify._program import NoAnswer, called

PYTHON = (sys.executable, "-I", "-S")
MODELS = {"manb": MANB(), "lr": LogisticRegression(), "hybrid": Hybrid(select="all")}
STAGES = "output class-prior estimates arc-prior arc-weight averaging product".split()  # noqa: SIM905
STAGES += ["test-gaps", "training-gaps", "size"]


POSED = {}


def posed_once(model, tables):
    """Many tests climb the same tables, so our fits of them are shared."""
    key = repr((model, tables))
    if key not in POSED:
        POSED[key] = _runs.posed(model, tables)
    return POSED[key]


@pytest.fixture
def short(monkeypatch):
    """The ladder without its two slowest tables."""
    ladder = _ladder.shipped("ladder.json")
    rungs = [one for one in ladder["rungs"] if one["name"] not in ("thousands", "wide")]
    monkeypatch.setattr(_ladder, "shipped", lambda name: ladder | {"rungs": rungs})
    monkeypatch.setattr(_subject, "posed", posed_once)


@pytest.fixture
def climb(tmp_path):
    """Drives wrong.py through its files, but in this process."""

    def climb(mistake, model="manb", printed=wrong.to_csv, ours=None, **settings):
        def program(problem):
            problem.tables.save(tmp_path)
            paths = tmp_path / "train.csv", tmp_path / "test.csv"
            classes, P, _ = called(wrong.build(mistake, **settings).run, model, *paths)
            return _theirs.from_text(
                printed(classes, P), "it", *problem[1:], _runs._ANY
            )

        return _ladder.climb(_subject.Subject(program, ours or MODELS[model]))

    return climb


def function(*how, **settings):
    def predict(X, y, X_test):
        train = [[x or "?" for x in [*row, t]] for row, t in zip(X, y)]
        test = [[x or "?" for x in row] for row in X_test]
        return programs.manb(train, test, how, **settings)["probabilities"]

    return predict


def causes(report):
    return {one["id"]: one.get("value") for one in report["explanations"]}


def test_a_correct_function_passes_every_stage_and_is_told_what_was_not_seen():
    report = verify_predictions(function())
    assert (report["agree"], report["stage"], report["counterexample"]) == (
        True,
        None,
        None,
    )
    assert (report["passed_stages"], report["caveat"]) == (STAGES, None)
    assert "a prior of 1/2 hides" in report["not_seen"][-1]


@pytest.mark.parametrize("model", ["lr", "hybrid"])
def test_a_correct_logistic_program_passes(short, climb, model):
    report = climb("correct", model)
    assert report["agree"]
    assert (
        "a gap among numbers in training, to which it gave no answer"
        in report["not_seen"]
    )


@pytest.mark.parametrize(
    "printed",
    [
        lambda classes, P: as_csv([[f"{p:.6f}" for p in row] for row in P], None, " "),
        lambda classes, P: as_csv(
            [[round(row[-1], 6), *row[:-1]] for row in P],
            [*classes[-1:], *classes[:-1]],
        ),
        lambda classes, P: as_csv(
            [[classes[row.index(max(row))], *(f"{p:g}" for p in row)] for row in P],
            ["class", *(f"prob_{c}" for c in classes)],
        ),
    ],
    ids=["bare", "other-order", "label"],
)
def test_a_correct_program_may_print_otherwise(short, climb, printed):
    assert climb("correct", printed=printed)["agree"]


@pytest.mark.parametrize(
    ("model", "mistake", "stage", "named"),
    [
        ("manb", "first_row_eaten", "output", {}),
        ("manb", "rows_shuffled", "output", {"row-order": None}),
        ("manb", "jeffreys", "estimates", {}),
        ("manb", "prior_as_odds", "arc-prior", {"arc-prior": approx(1 / 3)}),
        ("manb", "lgamma_off_by_one", "arc-weight", {}),
        ("manb", "transposed_counts", "arc-weight", {}),
        ("manb", "unsmoothed_marginal", "averaging", {}),
        ("manb", "geometric_average", "averaging", {}),
        ("manb", "last_predictor_dropped", "product", {}),
        ("manb", "n_i_is_n", "training-gaps", {}),
        ("manb", "complete_cases", "training-gaps", {}),
        ("lr", "stops_early", "lr-part", {}),
        ("lr", "complete_cases", "training-gaps", {"lr-missing": None}),
        ("hybrid", "equal_width_bins", "discretisation", {}),
        ("hybrid", "normi_gap_as_level", "training-gaps", {}),
    ],
)
def test_a_mistake_is_located_and_shrunk(short, climb, model, mistake, stage, named):
    report = climb(mistake, model)
    assert (report["agree"], report["stage"], causes(report)) == (False, stage, named)
    assert stage not in report["passed_stages"]
    assert len(report["counterexample"]["train"]) <= 1 + 6


@pytest.mark.parametrize(
    ("model", "mistake", "stage"),
    [
        ("manb", "byte_counts", "size"),
        ("manb", "clipped_output", "size"),
        ("hybrid", "lr_features_twice", "lr-part"),
        ("hybrid", "runner_up_mean", "partition"),
    ],
)
def test_a_mistake_that_needs_more_rows_is_located(
    short, climb, monkeypatch, model, mistake, stage
):
    monkeypatch.setattr(_subject, "shrunk", lambda failure, *_: failure)
    report = climb(mistake, model)
    assert (report["stage"], causes(report)) == (stage, {})


@pytest.mark.parametrize(
    ("how", "settings", "stage", "named"),
    [
        (
            ["class-prior-unsmoothed"],
            {},
            "class-prior",
            {"class-prior-unsmoothed": None},
        ),
        (["smoothing-r_T"], {}, "estimates", {}),
        ([], {"arc_prior": 0.0}, "arc-prior", {"arc-prior": 0.0}),
        (["eq6-outer-limit"], {}, "arc-weight", {"eq6-outer-limit": None}),
        (["averaged-posteriors"], {}, "averaging", {}),
        (["levels-include-test"], {}, "test-gaps", {"levels-include-test": None}),
    ],
)
def test_a_functions_mistake_is_located(short, how, settings, stage, named):
    report = verify_predictions(function(*how, **settings))
    assert (report["stage"], causes(report)) == (stage, named)


def test_the_counterexample_holds_both_answers(short):
    example = verify_predictions(function("class-prior-unsmoothed"))["counterexample"]
    train, test = example["train"][1:], example["test"][1:]
    for key, how in [("expected", []), ("received", ["class-prior-unsmoothed"])]:
        (row,) = programs.manb(train, test, how)["probabilities"]
        assert example[key] == [approx(row, rel=1e-12)]
    assert len(train) == 3  # the fewest for two unequal classes


def test_the_models_options_are_followed(short, climb):
    assert verify_predictions(function(arc_prior=0.1), MANB(arc_prior=0.1))["agree"]
    swapped = verify_predictions(function(arc_prior=0.9), MANB(arc_prior=0.1))
    assert (swapped["stage"], causes(swapped)) == ("arc-prior", {"arc-prior": 0.9})
    assert verify_predictions(function("no-averaging"), NaiveBayes())["agree"]
    ridge = climb("correct", "lr", ridge_default=1.0)
    assert (ridge["stage"], causes(ridge)) == ("lr-part", {"ridge": 1.0})


def test_either_pick_at_line_14_passes(short, climb):
    def partition(nor_mi, threshold):
        parts = programs.independent.partition({"other-pick"}, nor_mi, threshold)
        return {key: sorted(part) for key, part in parts.items()}

    assert climb("correct", "hybrid", partition=partition)["agree"]


def test_a_hybrid_without_its_search_fails_at_the_boundary(short, climb):
    assert climb("correct", "hybrid", ours=Hybrid())["stage"] == "boundary"


def test_an_answer_that_changes_is_not_a_wrong_number():
    calls = count(1)

    def predict(X, y, X_test):
        p = 1 / (2 + next(calls))
        return [[p, 1 - p]] * len(X_test)

    report = verify_predictions(predict)
    assert (report["reason"], report["runs"]) == (
        "its answer to the same tables changes between runs",
        2,
    )


def test_an_order_that_changes_now_and_then_is_not_named_as_a_cause(short):
    calls = count(1)

    def predict(*data):
        step = -1 if next(calls) % 5 else 1
        return [row[::step] for row in function()(*data)]

    report = verify_predictions(predict)
    assert (report["stage"], report["explanations"]) == (None, [])
    assert "changes between runs" in report["reason"]


def test_a_failure_on_the_first_table_is_not_shrunk():
    assert verify_predictions(lambda *data: 1 / 0)["runs"] == 2


def changed(change, *how, **settings):
    predict = function(*how, **settings)
    return lambda *data: [list(map(change, row)) for row in predict(*data)]


def test_an_agreement_says_what_its_few_digits_hide(short):
    report = verify_predictions(changed(lambda p: f"{max(p, 1e-15):f}"))
    assert (report["agree"], report["passed_stages"]) == (True, STAGES[:-1])
    assert report["tolerance"]["description"].endswith("6 decimals")
    assert "smaller errors" in report["caveat"]
    assert "clipping" in report["caveat"]


def test_an_error_near_the_rounding_has_no_stage(short):
    report = verify_predictions(changed(lambda p: f"{p:.3f}", arc_prior=0.51))
    assert (report["agree"], report["stage"], report["passed_stages"]) == (
        False,
        None,
        [],
    )


def test_single_precision_passes_at_the_tolerance_for_it(short):
    single = changed(lambda p: struct.unpack("f", struct.pack("f", p))[0])
    assert verify_predictions(single, tolerance=1e-3)["agree"]


def test_identical_columns_counted_once_fail_at_the_product(short):
    def predict(X, y, X_test):
        columns = list(zip(*X))
        kept = [i for i, column in enumerate(columns) if column not in columns[:i]]
        X, X_test = ([[row[i] for i in kept] for row in rows] for rows in (X, X_test))
        return function()(X, y, X_test)

    assert verify_predictions(predict)["stage"] == "product"


def test_a_failure_that_shrinks_to_nothing_large_is_not_one_of_size(short):
    def predict(X, y, X_test):
        widths.append(len(X[0]))
        return function(arc_prior=0.9 if max(widths) > 5 else 0.5)(X, y, X_test)

    widths = []
    report = verify_predictions(predict)
    assert (report["table"], report["stage"]) == ("a tiny posterior", None)


def test_an_arc_prior_may_depend_on_the_number_of_classes(short):
    def predict(X, y, X_test):
        return function(arc_prior=0.5 ** (len(set(y)) - 1))(X, y, X_test)

    assert verify_predictions(predict)["stage"] == "arc-prior"


def test_a_wrong_intercept_is_in_the_logistic_fit(short):
    def predict(X, y, X_test):
        return [[1 / len(set(y))] * len(set(y))] * len(X_test)

    assert verify_predictions(predict, LogisticRegression())["stage"] == "lr-part"


def test_a_line_of_numbers_above_the_table_is_the_outputs_fault(short):
    def program(problem):
        train, test = (rows[1:] for rows in problem.tables)
        text = "12,7\n" + as_csv(programs.manb(train, test)["probabilities"], None)
        try:
            return _theirs.from_text(text, "its output", *problem[1:])
        except InputError as error:
            raise NoAnswer(error.args[0]) from None

    report = _ladder.climb(_subject.Subject(program, MANB()))
    assert report["stage"] == "output"
    assert "leave out the first line" in report["reason"]


def test_a_crash_is_reported_as_that_and_shrunk(short):
    def predict(X, y, X_test):
        return function()([[x + "" for x in row] for row in X], y, X_test)

    report = verify_predictions(predict)
    assert (report["stage"], report["explanations"]) == ("training-gaps", [])
    assert report["reason"].startswith("it raised TypeError")
    assert len(report["counterexample"]["train"]) <= 1 + 3


def test_nan_is_a_wrong_number():
    report = verify_predictions(lambda X, y, X_test: [[math.nan] * 2] * len(X_test))
    assert (report["stage"], report["reason"]) == ("output", None)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "exit status 1: ZeroDivisionError"),
        ("import time; time.sleep(60)", "no answer within 0.5 s"),
        ("print('Loading')", "it begins 'Loading"),
        ("print('{}')", "no probabilities"),
    ],
)
def test_a_program_that_gives_no_answer_is_told_so(run, monkeypatch, code, said):
    monkeypatch.setattr(_subject, "shrunk", lambda failure, *_: failure)
    timeout = 0.5 if "sleep" in code else 60
    result = run(
        "verify", "--timeout", timeout, "--", *PYTHON, "-c", code, "{train}", "{test}"
    )
    assert result.status == 1
    assert result.out.startswith("NO USABLE ANSWER at the stage output")
    assert said in result.out


def test_own_files_are_shrunk_and_saved(run, write, tmp_path):
    rows = [
        [f"r{k}", row[-1], *row[:-1]]
        for k, row in enumerate(programs.sample(24, "ab", gaps=0.2))
    ]
    paths = [
        write(as_csv(part, ["id", "y", *"uvw"], ";"), f"{len(part)}")
        for part in (rows, rows[:2])
    ]
    options = (
        "--data",
        *paths,
        "--id",
        "id",
        "--target",
        "y",
        "--save",
        tmp_path / "small",
    )

    def verify(mistake, *more):
        program = (
            *PYTHON,
            wrong.__file__,
            mistake,
            "predict",
            "manb",
            "{train}",
            "{test}",
        )
        return run("verify", *options, *more, "--", *program)

    assert verify("correct").out.startswith("AGREE: 1 run\n")
    report = json.loads(verify("n_i_is_n", "--json").out)
    assert (report["agree"], report["stage"]) == (False, None)
    for name in ("train", "test"):
        with open(tmp_path / "small" / f"{name}.csv") as file:
            assert list(csv.reader(file)) == report["counterexample"][name]
    header, *train = report["counterexample"]["train"]
    assert (header[1:], len(train) <= 4) == (["class"], True)
    assert any("?" in row for row in train)


def test_a_column_with_its_own_arc_prior_can_be_dropped():
    train, test = programs.sample(12, "ab"), programs.sample(1, "ab")
    model = MANB(arc_prior={0: 0.2, 1: 0.2, 2: 0.2})
    model.fit([row[:-1] for row in train], [row[-1] for row in train])
    model, tables = _plain.plain(model, [test[0][:-1]])

    def examine(prior):
        program = _runs.from_function(function(arc_prior=prior))
        return _subject.examine(_subject.Subject(program, model), tables)

    assert examine(0.2)["agree"]
    assert len(examine(0.5)["counterexample"]["test"][0]) == 1


def test_a_program_may_write_to_out(run, files):
    code = (
        "import sys; print('chatter'); open(sys.argv[1][4:], 'w').write('a,b\\n.5,.5')"
    )
    paths = files([["p", "a"], ["p", "b"]], [["p", "a"]], ["x", "class"])
    program = *PYTHON, "-c", code, "out={out}", "{train}", "{test}"
    assert run("verify", "--data", *paths, "--", *program).status == 0
    silent = run("verify", "--data", *paths, "--", *PYTHON, "-c", "", *program[-3:])
    assert "it wrote no file at {out}" in silent.out


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("-- x {train}", "both {train} and {test}"),
        ("--random 3 -- x {train} {test}", "--random has no effect"),
        ("--encoding cp1251 -- x {train} {test}", "without --data"),
        ("--id a -- x {train} {test}", "--id is about your own columns"),
        (
            "--arc-prior a=1 -- x {train} {test}",
            "--arc-prior is about your own columns",
        ),
        ("--ridge 1 -- x {train} {test}", "--ridge has no effect"),
        (
            "--data train.csv b --save . -- x {train} {test}",
            "would overwrite train.csv",
        ),
        ("--save pyproject.toml -- x {train} {test}", "a folder"),
    ],
)
def test_bad_usage_is_refused(run, options, said):
    assert said in run("verify", *options.split()).error


@pytest.mark.parametrize(
    "options",
    [{"predict": 3}, {"model": "nb"}, {"model": MANB}, {"tolerance": "1"}],
    ids=str,
)
def test_an_argument_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        verify_predictions(**{"predict": function()} | options)


@pytest.mark.peers
def test_scikit_learns_categorical_nb_is_told_of_its_class_prior(short):
    import numpy as np
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.preprocessing import OrdinalEncoder

    def predict(X, y, X_test, our_prior=False):
        coder, sizes = OrdinalEncoder().fit(X), np.unique(y, return_counts=True)[1] + 1
        model = CategoricalNB(class_prior=sizes / sizes.sum() if our_prior else None)
        return model.fit(coder.transform(X), y).predict_proba(coder.transform(X_test))

    report = verify_predictions(predict, NaiveBayes())
    assert (report["stage"], causes(report)) == (
        "class-prior",
        {"class-prior-unsmoothed": None},
    )
    report = verify_predictions(lambda *data: predict(*data, True), NaiveBayes())
    assert report["passed_stages"] == ["output", "class-prior", "estimates", "product"]
    assert (report["stage"], report["reason"][:20]) == (
        "test-gaps",
        "it raised ValueError",
    )
