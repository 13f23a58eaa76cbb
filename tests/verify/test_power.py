"""Wrong programs that a weaker ladder would pass, and verdicts that say only what is known."""

import math
import re
import sys
from fractions import Fraction
from pathlib import Path

import oracle
import pytest
from pytest import approx
from verify import make_ladder
from verify.ports import named, port

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes
from manb_ref.cli.steps import stage_lines
from manb_ref.verify import verify_predictions
from manb_ref.verify.problems import Tables, posed

pytestmark = pytest.mark.slow
RIGHT = vars(oracle).copy()
ONE_SEARCH = {"methods": ["iamb"], "tests": ["mi"]}
EXAMPLE = Path(__file__).parents[2] / "docs/examples/hybrid.py"


def test_the_shipped_tables_are_the_derived_ones():
    assert make_ladder.PATH.read_text() == make_ladder.text()


@pytest.mark.parametrize("model", [MANB, NaiveBayes, LogisticRegression, Hybrid])
def test_under_the_defaults_every_table_tests_what_it_says(model):
    report = verify_predictions(port(model.name), model())
    assert [x for x in report["not_seen"] if ", which" in x] == []
    assert report["separation"] == (
        None if model in (MANB, NaiveBayes) else "pseudo-counts"
    )


def test_a_table_that_the_options_blunt_is_not_seen():
    report = verify_predictions(port("hybrid", threshold=1), Hybrid(threshold=1))
    lacks = "which under these options lacks a number in the LR part"
    assert f"a numeric feature in the LR part, {lacks}" in report["not_seen"]
    assert {"lr-part", "partition"}.isdisjoint(report["passed_stages"])
    report = verify_predictions(port(arc_prior=1), MANB(arc_prior=1))
    assert (report["agree"], "arc-weight" in report["passed_stages"]) == (True, False)


@pytest.mark.parametrize("options", [{}, ONE_SEARCH, {"select": "all"}], ids=str)
def test_one_fit_for_each_class_against_the_rest_is_caught(monkeypatch, options):
    def against_the_rest(columns, y, queries, o):
        sides = ([int(t == c) for t in y] for c in range(max(y) + 1))
        fits = [RIGHT["logistic"](columns, side, queries, o) for side in sides]
        rows = zip(*(odds for _, odds in fits))
        return fits[0][0], [[oracle.normalised(x)[1] for x in row] for row in rows]

    monkeypatch.setattr(oracle, "logistic", against_the_rest)
    report = verify_predictions(port("hybrid", **options), Hybrid(**options))
    assert report["stage"] == "lr-part"


def test_an_unguarded_exp_is_caught_with_one_search(monkeypatch):
    def unguarded(scores):
        return [x - math.log(sum(map(math.exp, scores))) for x in scores]

    monkeypatch.setattr(oracle, "normalised", unguarded)
    report = verify_predictions(port("hybrid", **ONE_SEARCH), Hybrid(**ONE_SEARCH))
    assert (report["stage"], "OverflowError" in report["reason"]) == ("size", True)


@pytest.mark.parametrize("model", [LogisticRegression, Hybrid])
def test_separated_classes_tell_three_fits_apart(monkeypatch, model):
    def without_the_intercept(r_T, ridge, rows, labels, pseudo_counts=False):
        d = len(rows[0]) + 1
        return RIGHT["irls"](r_T, ridge, rows, labels, pseudo_counts * (d - 1) / d)

    report = verify_predictions(port(model.name, ridge=0), model())
    assert (report["agree"], report["separation"]) == (True, "the paper's fit")
    monkeypatch.setattr(oracle, "irls", without_the_intercept)
    assert verify_predictions(port(model.name), model())["stage"] == "separation"


@pytest.mark.parametrize("key", ["{i}{k}", "{k}{i}"])
@pytest.mark.parametrize("first", [0, 1])
def test_keys_that_join_two_numbers_collide(key, first):
    def predict(X, y, X_test):
        levels = [sorted(set(column)) for column in zip(*X)]

        def keys(row):
            codes = (own.index(x) + first for own, x in zip(levels, row))
            return [key.format(i=i, k=k) for i, k in enumerate(codes, first)]

        seen = oracle.Counter((one, t) for row, t in zip(X, y) for one in keys(row))

        def ln_joint(row, t):
            N, pairs = y.count(t), zip(keys(row), levels)
            terms = ((seen[one, t] + 1) / (N + len(own)) for one, own in pairs)
            return math.log(N + 1) + sum(map(math.log, terms))

        scores = ([ln_joint(row, t) for t in sorted(set(y))] for row in X_test)
        return [list(map(math.exp, oracle.normalised(row))) for row in scores]

    skipped = ["test-gaps", "training-gaps"]
    report = verify_predictions(predict, NaiveBayes(), skip_stage=skipped)
    assert (report["stage"], "keys that collide" in report["table"]) == ("values", True)


def test_a_partial_correlation_that_forgets_a_variable_is_caught(monkeypatch):
    def forgetful(test, columns):
        return RIGHT["_gaussian"](test, columns[:2] + columns[3:])

    monkeypatch.setattr(oracle, "_gaussian", forgetful)
    assert verify_predictions(port("hybrid"), Hybrid())["stage"] == "boundary"


@pytest.mark.parametrize("test", ["cor", "zf", "mi-g", "mi-g-sh"])
def test_a_gaussian_test_can_be_verified_alone(monkeypatch, test):
    def verdict(**wrong):
        program = port("hybrid", tests=[test], **wrong)
        report = verify_predictions(program, Hybrid(tests=test))
        return report["agree"], report["stage"]

    def a_little_eager(*arguments):
        found = RIGHT["_gaussian"](*arguments)
        return found | {"ln_p": found["ln_p"] * 1.01 ** (len(arguments[1]) - 2)}

    right = verify_predictions(port("hybrid", tests=[test]), Hybrid(tests=test))
    assert (right["agree"], "most stages" in right["not_seen"][-1]) == (True, True)
    assert verdict(after=lambda row: [p**1.1 for p in row]) == (False, None)
    monkeypatch.setattr(oracle, "_gaussian", a_little_eager)
    assert verdict() == (False, "boundary")


@pytest.mark.parametrize("options", [{}, ONE_SEARCH], ids=str)
def test_ranking_by_a_p_that_underflows_is_caught(monkeypatch, options):
    def underflowing(statistic, df):
        return max(-745, RIGHT["ln_chi_square"](statistic, df))

    monkeypatch.setattr(oracle, "ln_chi_square", underflowing)
    report = verify_predictions(port("hybrid", **options), Hybrid(**options))
    assert (report["stage"], "p underflows" in report["table"]) == ("boundary", True)


@pytest.mark.parametrize(
    ("right", "wrong", "stage"),
    [
        ("len(part) * entropy(part)", "len(whole) * entropy(part)", "discretisation"),
        ("df = (len(levels(X)) - 1)", "df = (len(set(X)) - 1)", "training-gaps"),
        ("if not E:", "if N < 5 or not E:", "discretisation"),
        ("for n in range(1, N):", "for n in range(1, N - 1):", "discretisation"),
        ("middle if middle < high else low", "round(middle, 6)", "size"),
        (
            "sorted(complete(X, C))",
            "sorted(zip([x or 0 for x in X], C))",
            "training-gaps",
        ),
        ("(x, x, c) for x, _, c in rows", "complete(X, X, C)", "training-gaps"),
        (
            "0.0 if x is None else x - mean",
            "x - mean if x or x is False else 0.0",
            "lr-part",
        ),
    ],
)
def test_a_slip_in_the_example_is_caught(run, write, right, wrong, stage):
    program = write(EXAMPLE.read_text().replace(right, wrong), "wrong.py")
    options = "--model", "hybrid", "--methods", "iamb", "--tests", "mi"
    out = run(
        "verify", *options, "--", sys.executable, program, "{train}", "{test}"
    ).out
    assert out.startswith(f"DISAGREE at the stage {stage}")
    assert "--methods" not in out
    assert "df" not in right or re.search("statistic +df +p\n", out)


def test_options_that_leave_no_vector_are_refused(run, tmp_path):
    options = [
        "--model",
        "nb",
        "--select",
        "boundary",
        "--tests",
        "cor",
        "--skip-stage",
        "boundary",
    ]
    assert "no table" in run("verify", *options, "--vectors", tmp_path).error


@pytest.mark.parametrize(
    "fewer",
    [{"methods": ["gs", "iamb", "fast-iamb"]}, {"tests": ["mi", "mi-sh"]}],
    ids=str,
)
def test_a_search_that_is_left_out_is_not_blamed_on_a_later_stage(fewer):
    def predict(X, y, X_test):
        words = any(isinstance(x, str) for row in X for x in row)
        own = fewer if words or "methods" in fewer else {}
        return Hybrid(**own).fit(X, y).predict_proba(X_test)

    assert verify_predictions(predict, Hybrid())["stage"] == "boundary"


def test_a_fault_in_one_predictor_is_not_blamed_on_joining_several(monkeypatch):
    def at_least_two(x, labels, r_i, r_T):
        return RIGHT["counts"](x, labels, max(2, r_i), r_T)

    monkeypatch.setattr(oracle, "counts", at_least_two)
    report = verify_predictions(port())
    assert (report["agree"], report["stage"]) == (False, None)


@pytest.mark.parametrize("stage", ["test-gaps", "training-gaps"])
def test_a_feature_that_is_dropped_for_a_gap_is_not_blamed_on_the_search(stage):
    def drop(train, test):
        def without(row):
            rows = [row] if stage == "test-gaps" else train
            return ["?"] * len(row) if any("?" in x for x in rows) else row

        return train, list(map(without, test))

    program = port("hybrid", drop, **ONE_SEARCH)
    assert verify_predictions(program, Hybrid(**ONE_SEARCH))["stage"] == stage


def test_a_refusal_stands_beside_the_agreement():
    def predict(X, y, X_test):
        for column in zip(*X, *X_test):
            if None in column and any(isinstance(x, float) for x in column):
                raise ValueError("a gap among numbers")
        return port("lr")(X, y, X_test)

    report = verify_predictions(predict, LogisticRegression())
    refused = sum(x.endswith("gave no answer") for x in report["not_seen"])
    assert (report["agree"], refused > 1) == (True, True)
    assert report["caveat"] == f"it gave no answer to {refused} tables"


def test_the_denominator_of_the_marginal_is_among_the_suspects(monkeypatch):
    def over_the_classes(N_jk, a):
        N = list(map(sum, zip(*N_jk)))
        return [Fraction(n + 1, sum(N) + len(N_jk)) for n in N]

    monkeypatch.setattr(oracle, "marginal", over_the_classes)
    assert "P(x|D)" in verify_predictions(port())["exercises"]


def test_scores_that_are_not_reset_are_blamed_on_no_stage():
    def predict(X, y, X_test):
        P, scores, rows = port("nb")(X, y, X_test), {}, []
        for row in P:
            scores = {t: scores.get(t, 1) * p for t, p in row.items()}
            rows.append({t: p / sum(scores.values()) for t, p in scores.items()})
        return rows

    report = verify_predictions(predict, NaiveBayes())
    assert (report["agree"], report["stage"]) == (False, None)
    assert "right alone is wrong among others" in report["advice"]["description"]


def test_bins_in_the_lr_part_are_not_taken_for_line_14(monkeypatch):
    def binned(columns, *rest):
        as_words = [vars(x) | {"numeric": False, "lr": x.tested} for x in columns]
        return RIGHT["logistic"]([oracle.SimpleNamespace(**x) for x in as_words], *rest)

    monkeypatch.setattr(oracle, "logistic", binned)
    report = verify_predictions(port("hybrid"), Hybrid())
    assert (report["stage"], report["caveat"]) == ("lr-part", None)


def test_advice_promises_only_what_the_later_tables_bear_out(monkeypatch):
    monkeypatch.setattr(oracle, "eq4", lambda D, I, p: p * D / (p * D + I))
    report = verify_predictions(port())
    assert (report["stage"], named(report)) == ("arc-prior", {})
    assert report["advice"]["description"].startswith("up to a table of the stage size")
    assert not verify_predictions(port(), MANB(**report["advice"]["options"]))["agree"]


@pytest.mark.parametrize("method", ["gs", "iamb", "fast-iamb", "inter-iamb"])
def test_a_lone_search_is_called_by_its_own_name(method):
    report = verify_predictions(port("hybrid", methods=[method]), Hybrid())
    assert report["advice"]["options"] == {"methods": method}
    assert report["advice"]["description"].startswith("agrees with")


def test_a_search_that_fails_on_many_columns_is_not_blamed_on_the_lr_part(monkeypatch):
    def underflowing(statistic, df):
        return max(-37, RIGHT["ln_chi_square"](statistic, df))

    monkeypatch.setattr(oracle, "ln_chi_square", underflowing)
    report = verify_predictions(port("hybrid", **ONE_SEARCH), Hybrid(**ONE_SEARCH))
    assert (report["agree"], report["stage"] in (None, "boundary")) == (False, True)


@pytest.mark.parametrize(
    ("function", "wrong", "stage"),
    [
        ("arc_prior", lambda name, n, o: Fraction(1, n + 1), "arc-prior"),
        ("eq3", lambda arc, p, q: RIGHT["eq3"](1 - arc, p, q), None),
    ],
)
def test_right_steps_are_not_blamed(monkeypatch, function, wrong, stage):
    monkeypatch.setattr(oracle, function, wrong)
    assert verify_predictions(port())["stage"] == stage


def test_pseudo_counts_for_each_coefficient_are_caught_with_one_search(monkeypatch):
    def too_many(r_T, ridge, rows, labels, pseudo_counts=False):
        return RIGHT["irls"](r_T, ridge, rows, labels, pseudo_counts * (r_T - 1))

    monkeypatch.setattr(oracle, "irls", too_many)
    report = verify_predictions(port("hybrid", **ONE_SEARCH), Hybrid(**ONE_SEARCH))
    assert report["stage"] == "separation"


def test_the_working_of_a_cut_a_test_and_a_nor_mi():
    """Each class has 30 rows in its own bin and 10 in the other; x2 names the bin."""
    cells = [
        (x, t) for x in (0, 1) for t in (0, 1) for _ in range(30 if x == t else 10)
    ]
    train = [[f"{x}.5", "pq"[x], "ab"[t]] for x, t in cells]
    tables = Tables([["x1", "x2", "class"], *train], [["x1", "x2"], ["0.5", "p"]])

    def numbers(start, stage, **options):
        lines = stage_lines(posed(tables, Hybrid(), **options), stage)
        line = next(x for x in lines if x.split()[: len(start)] == start)
        return [float(x) for x in line.split()[len(start) :] if x != "yes"]

    H = -(0.25 * math.log(0.25) + 0.75 * math.log(0.75))  # in nats
    bits, G2 = H / math.log(2), 2 * 80 * (math.log(2) - H)
    cost = (math.log2(79) + math.log2(7) - (2 - 4 * bits)) / 80
    assert numbers(["1"], "discretisation") == approx([1 - bits, cost])
    p = math.erfc(math.sqrt(G2 / 2))
    assert numbers(["mi", "x2", "-"], "boundary") == approx([G2, 1, p])
    assert numbers(["x1", "x2"], "partition", select="all") == approx([H, H, H, 1])


def test_a_failure_prints_that_working_and_points_to_trace(run, write):
    wrong = write(EXAMPLE.read_text().replace("log2(N - 1)", "log2(N)"), "wrong.py")
    program = sys.executable, wrong, "{train}", "{test}", "--select", "all"
    out = run("verify", "--model", "hybrid", "--select", "all", "--", *program).out
    assert out.startswith("DISAGREE at the stage discretisation")
    assert re.search("`trace`(.|\n)*best cut +gain in bits +cost +kept\n", out)
