"""Small inputs on which other classifiers fail. The files are in tests/cases/.

Each fraction comes from exact arithmetic on Eq. 1-7, done apart from this package.
"""

import csv
import json
import math
from collections import Counter
from fractions import Fraction as F
from pathlib import Path

import pytest
from pytest import approx

from manb_ref import SearchCycleWarning, hybrid

CASES = Path(__file__).parent.parent / "cases"
CLEAN = "9375/11744 58125/182549"  # colour and size, on the seven rows many cases share
PAPERS_FIT = "--model", "lr", "--ridge", 0


def files(case, train="train", test="test"):
    return CASES / case / f"{train}.csv", CASES / case / f"{test}.csv"


@pytest.mark.parametrize(
    ("case", "options", "expected"),
    [
        ("column-order", "", "103125/123661 53125/245957"),
        ("constant-column", "", CLEAN),
        ("convention-mismatch", "", "11/46 32/47"),
        ("convention-mismatch", "--arc-prior 1", "7/37 14/19"),
        ("convention-mismatch", "--model nb", "7/37 14/19"),
        ("convention-mismatch", "--arc-prior 0", "4/9 4/9"),
        ("csv-dialect", "", CLEAN),
        ("id-column", "--id id", CLEAN),
        ("mdl-ties", "--numeric x", "238568/1832027 196504/249721 " * 2),
        ("missing-values", "", "25/31 95/143 5/9 475/547"),
        ("missing-values", "--missing level", "520/619 1105/1489 65/87 1105/1321"),
        ("na-is-a-level", "--levels region=EU,NA", "78125/88734 120125/484941"),
        ("na-is-a-level", "--na NA,None", "5/9 5/9"),
        ("number-spelling", "", "28542/29953 11502/146377 28542/29953"),
        ("number-spelling", "--numeric dose", "28542/29953 11502/146377 28542/29953"),
        ("order-and-ties", "", "1/2 29/34"),
        ("unseen-category", "", "625/831 625/831 5/9 9375/11744"),
    ],
)
def test_manb_gives_the_fraction(run, case, options, expected):
    fractions = list(map(F, expected.split()))
    result = run(*files(case), *options.split())
    assert result.column("P(yes)") == approx(fractions, rel=1e-12)
    assert not result.notes
    if case != "order-and-ties":  # whose 29/34 is right to 12 digits
        assert (
            run(*files(case), *options.split(), "--exact").column("P(yes)", F)
            == fractions
        )


@pytest.mark.parametrize(
    ("case", "train", "expected"),
    [
        (
            "constant-column",
            "train",
            {
                "site": 1 / 2,
                "level": 1 / 2,
                "notes": 1 / 2,
                "colour": 7 / 13,
                "size": 7 / 9,
            },
        ),
        ("convention-mismatch", "train", {"geno": 21 / 26}),
        ("convention-mismatch", "train-three-classes", {"geno": 70 / 97}),
        ("id-column", "train", {"id": 143 / 185, "colour": 7 / 13, "size": 7 / 9}),
    ],
)
def test_arc_posteriors(run, case, train, expected):
    result = run("rank", files(case, train)[0])
    found = dict(zip(result.column("predictor", str), result.column("posterior")))
    assert found == approx(expected, rel=1e-13)
    assert list(found) == sorted(expected, key=lambda name: -expected[name])


@pytest.mark.parametrize(
    ("paths", "words"),
    [
        (
            files("column-order", test="test-lacks-column"),
            "no column 'cough'; it has the unexpected 'couhg'",
        ),
        (files("malformed-csv"), "train.csv, line 2: 4 fields found, 3 expected"),
        (
            files("malformed-csv", "train-short-row"),
            "line 4: 2 fields found, 3 expected",
        ),
        (files("malformed-csv", "train-duplicate-header"), "'colour' appears twice"),
        (files("malformed-csv", "train-header-only"), "no data rows"),
        (files("rare-class", "train-one-class"), "has 1 value; two are needed"),
    ],
)
def test_bad_files_get_one_line(run, paths, words):
    assert words in run(*paths).error


@pytest.mark.parametrize("model", ["manb", "nb", "lr", "hybrid"])
@pytest.mark.parametrize("missing", ["skip", "level"])
@pytest.mark.parametrize(
    "case",
    [
        "constant-column",
        "missing-values",
        "rare-class",
        "unseen-category",
        "iamb-loop",
        "zero-dof",
    ],
)
def test_every_model_scores_every_row(run, model, missing, case):
    result = run(*files(case), "--model", model, "--missing", missing)
    assert len(result.rows) == len(files(case)[1].read_text().splitlines()) - 1
    for row in result.rows:
        assert sum(float(v) for k, v in row.items() if k.startswith("P(")) == approx(
            1, abs=1e-14
        )


def test_the_summary_states_the_conventions(run):
    paths = files("convention-mismatch")
    said = run(*paths).err + run(*paths, "--model", "hybrid").err
    for words in [
        "class prior: (N_t + 1) / (N + r_T)",
        "arc prior: 1/2",
        "missing: skip",
        "LR penalty: none",
        "mi (df (R-1)(C-1)L)",
    ]:
        assert words in said


def test_collinear_dummies_are_dropped_by_name(run):
    result = run(*files("collinear-dummies"), "--model", "lr")
    assert result.column("P(yes)") == approx([3 / 4, 1 / 4], abs=1e-8)
    assert "dropped: 'is_red=1', 'is_blue=1'" in result.notes


def test_constant_columns_are_in_no_boundary(run):
    trace = json.loads(
        run("trace", files("constant-column")[0], "--model", "hybrid").out
    )
    asked = {test["x"] for search in trace["searches"] for test in search["tests"]}
    assert asked == {"colour", "size"}


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("train", hybrid.adjusted_g_squared_test),
        ("train-pearson", hybrid.adjusted_pearson_test),
    ],
)
def test_inter_iamb_leaves_a_cycle(train, test):
    rows = list(csv.DictReader(files("iamb-loop", train)[0].read_text().splitlines()))

    def ln_p(x, given):
        cells = Counter((r[x], r["class"], tuple(r[z] for z in given)) for r in rows)
        return test(cells, 1, 1, 1).ln_p  # one cell, so the five-rows rule never bites

    with pytest.warns(SearchCycleWarning):
        # The set {a} recurs, so a is barred; without it nothing is dependent.
        assert hybrid.inter_iamb(list(rows[0])[:-1], ln_p, 0.05) == []


@pytest.mark.parametrize("train", ["train", "train-reversed"])
def test_no_cut_falls_inside_a_run_of_equal_values(run, train):
    trace = json.loads(run("trace", files("mdl-ties", train)[0], "--numeric", "x").out)
    assert trace["cut_points"] == {"x": [1.5]}


def test_a_gap_or_unseen_level_in_the_lr_part_takes_the_mean(run):
    # Blue has odds 1/2 and red 3. Four rows of seven are red.
    odds = 1 / 2 * 6 ** (4 / 7)
    result = run(*files("unseen-category"), "--model", "lr", "--ignore", "size")
    assert result.column("P(yes)") == approx(
        [odds / (1 + odds)] * 3 + [3 / 4], rel=1e-10
    )


def test_a_gap_in_the_nb_part_has_ratio_one(run):
    # Prior odds 4/3; big has the ratio (4/5) / (1/5), and red (4/5) / (2/5).
    result = run(
        *files("missing-values"),
        "--model",
        "hybrid",
        "--select",
        "all",
        "--lr-part",
        "",
    )
    assert result.column("P(yes)") == approx(
        [16 / 19, 8 / 11, 4 / 7, 32 / 35], rel=1e-10
    )


def test_ties_follow_the_written_rules(run):
    result = run(*files("order-and-ties"))
    assert result.column("predicted", str) == ["no", "yes"]
    assert run(*files("order-and-ties", "train-permuted")).out == result.out
    trace = json.loads(
        run("trace", files("order-and-ties")[0], "--model", "hybrid").out
    )
    assert (trace["lr_part"], trace["nb_part"]) == (["b", "c"], ["a"])
    assert trace["nor_mi"]["a"]["b"] == approx(0.120341, abs=5e-7)


def test_the_paper_s_separated_fit_is_warned_of_and_stays_finite(run):
    result = run(*files("perfect-separation"), *PAPERS_FIT, "--numeric", "x")
    assert result.column("P(yes)") == approx([0, 1 / 2, 1, 1, 0], abs=1e-6)
    assert "full separation" in result.notes
    assert "not converged" in result.err
    result = run(*files("perfect-separation", "train-quasi", "test-quasi"), *PAPERS_FIT)
    assert result.column("P(yes)") == approx([1 / 4, 3 / 4, 1], abs=1e-9)
    assert "partial separation" in result.notes


def test_ranking_survives_underflow(run):
    train, test = files("pvalue-underflow")
    trace = json.loads(
        run(
            "trace", train, "--model", "hybrid", "--methods", "iamb", "--tests", "mi"
        ).out
    )
    statistics = [one["statistic"] for one in trace["searches"][0]["tests"]]
    assert statistics == approx([1778.8504, 2380.4323, 0], abs=5e-5)
    assert trace["boundary"] == ["b_strong"]
    ranking = run("rank", train)
    assert ranking.column("predictor", str) == ["b_strong", "a_weak"]
    assert ranking.column("ln_bayes_factor") == approx(
        [1184.795402, 885.172168], abs=5e-7
    )
    assert run(train, test).column("P(yes)") == approx([0.775520725923], abs=5e-13)


def test_rare_and_unseen_classes(run):
    result = run(*files("rare-class"), "--exact")
    assert result.out.splitlines()[1:3] == [
        "1,ant,208/387,124/387,55/387",
        "2,bee,37/159,79/159,43/159",
    ]
    # The red rows, of which one is spelt "ant.", are right; the blue cat and dog are not.
    assert "accuracy 0.5000" in result.err
    assert "'dog'" in result.err


def test_a_thousand_predictors_do_not_underflow(run):
    result = run(*files("underflow"), "--arc-prior", "1/2", "--log")
    assert result.column("lnP(yes)") == approx(
        [math.log(62 / 103), -496.688344327], abs=5e-10
    )
    result = run(*files("underflow"), "--arc-prior", "1/2")
    assert result.column("P(yes)")[1] == approx(
        1 / (1 + (62 / 41) ** 1201), rel=1e-9, abs=0
    )
    assert [
        a + b for a, b in zip(result.column("P(no)"), result.column("P(yes)"))
    ] == approx([1, 1], abs=1e-12)
    assert "inf" not in result.err


def test_no_degrees_of_freedom_means_independent(run):
    trace = json.loads(run("trace", files("zero-dof")[0], "--model", "hybrid").out)
    found = {
        (s["method"], s["test"]): s["boundary"]
        for s in trace["searches"]
        if s["boundary"]
    }
    assert found == {(method, "mi"): ["x"] for method in ("gs", "iamb", "inter-iamb")}
    first = trace["searches"][0]["tests"][0]
    assert (first["statistic"], math.exp(first["ln_p"])) == approx(
        (7.924864, 0.004876), abs=5e-7
    )
    copies = {(0, 0, 0): 60, (0, 1, 0): 10, (1, 0, 1): 10, (1, 1, 1): 60}
    assert hybrid.adjusted_g_squared_test(copies, 2, 2, 4) == (0, 0, 0)
