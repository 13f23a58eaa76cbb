"""The default arc prior, the class prior, and what `rank` makes of an idle column."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest
from pytest import approx

from manb_ref import MANB, InputError, NaiveBayes, evaluate, read_table

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
SEVEN = EXAMPLES / "seven.csv", EXAMPLES / "query.csv"


@pytest.mark.parametrize(
    ("n", "ignored", "prior"),
    [(2, 0, F(1, 2)), (40, 0, F(1, 2)), (41, 0, F(20, 41)), (200, 100, F(1, 5))],
)
def test_the_default_arc_prior_expects_at_most_20_arcs(n, ignored, prior):
    # In each column Eq. 6 is 1/9 and Eq. 7 is 1/30, so the Bayes factor is 10/3.
    X, y = [["a"] * n, ["b"] * n] * 2, ["no", "yes"] * 2
    odds = F(10, 3) * prior / (1 - prior)
    line = MANB(ignore=range(ignored)).fit(X, y).rank()[0]
    assert line.posterior == approx(odds / (1 + odds), rel=1e-12)


def test_every_command_uses_and_shows_the_default(run):
    files = EXAMPLES / "train.csv", EXAMPLES / "test.csv"  # of 60 SNPs
    result = run(*files)
    assert result.out == run(*files, "--arc-prior", "1/3").out
    assert "arc prior: 20/60 = 0.333" in result.err
    assert set(json.loads(run("trace", files[0]).out)["arc_prior"].values()) == {1 / 3}
    assert "arc prior of manb: 0.333" in run("evaluate", files[0], "--repeats", 1).err
    table = read_table(files[0])
    assert evaluate(table, repeats=2) == evaluate(table, repeats=2, arc_prior="1/3")


def test_only_the_features_in_the_model_count():
    model = MANB(select="boundary").fit(read_table(EXAMPLES / "train.csv"))
    assert len(model.boundary_) < 40
    assert all(x.ln_odds == approx(x.ln_bayes_factor) for x in model.rank())


@pytest.mark.parametrize(
    ("flag", "keyword", "no", "yes"),
    [
        ("add-one", "add-one", F(5, 9), F(4, 9)),
        ("frequency", "frequency", F(4, 7), F(3, 7)),
        ("yes=0.01,no=0.99", {"yes": 0.01, "no": 0.99}, F(99, 100), F(1, 100)),
        ("no=2/3, yes=1/3", {"no": "2/3", "yes": F(1, 3)}, F(2, 3), F(1, 3)),
    ],
)
def test_the_class_prior_changes_only_eq_1(run, flag, keyword, no, yes):
    # Eq. 2 on the seven cases: 9/52 x 5/13 and 6/13 x 103/195; and for naive Bayes,
    # 1/7 x 1/3 and 1/2 x 3/5.
    for model, x_no, x_yes in [
        (MANB, F(45, 676), F(206, 845)),
        (NaiveBayes, F(1, 21), F(3, 10)),
    ]:
        expected = x_yes * yes / (x_no * no + x_yes * yes)
        fitted = model(class_prior=keyword).fit(read_table(SEVEN[0]))
        query = [{"genotype": "aa", "smoker": "y"}]
        assert fitted.predict_exact(query)[0][1] == expected
        assert fitted.predict_proba(query)[0][1] == approx(expected, rel=1e-13)
    result = run(*SEVEN, "--model", "nb", "--class-prior", flag, "--exact")
    assert result.column("P(yes)", F) == [expected]
    worked = run("explain", *SEVEN, "--class-prior", flag).out.splitlines()
    assert [x.split()[-1] for x in worked if "P(yes)  " in x] == [str(yes)]


def test_labels_name_their_classes_as_they_were_given():
    model = NaiveBayes(class_prior={2.0: 0.25, 10: 0.75}).fit([["a"]] * 2, [10, 2])
    assert model.predict_exact([["a"]]) == [[F(1, 4), F(3, 4)]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--class-prior uniform", "add-one, frequency"),
        ("--class-prior 0.5,0.5", "each class with its probability"),
        ("--class-prior yes=0.01,no=0.9", "sum to 1, not 0.91"),
        ("--class-prior yes=1,no=0", "above 0"),
        ("--class-prior yes=0.5,yes=0.5", "each class"),
        ("--class-prior yes=1", "'no', 'yes'"),
        ("--class-prior yes=0.5,no=0.3,maybe=0.2", "'maybe'"),
        ("--class-prior yes=1%,no=99%", "from 0 to 1"),
        ("--class-prior frequency --model hybrid", "no effect on --model hybrid"),
    ],
)
def test_a_bad_class_prior_is_refused(run, options, words):
    assert words in run(*SEVEN, *options.split()).error


def test_evaluate_refuses_a_class_prior_that_lacks_a_class():
    with pytest.raises(InputError, match="class_prior="):
        evaluate(read_table(SEVEN[0]), class_prior={"yes": 0.5, "No!": 0.5})


IDLE = """\
same,uncut,empty,only_cases,weak,class
k,1.5,?,?,a,no
k,2.5,?,?,b,no
k,1.5,?,u,a,yes
k,2.5,?,v,b,yes
"""


@pytest.mark.parametrize(
    "options", [(), ("--levels", "same=j,k,l"), ("--smoothing", 3)]
)
def test_a_column_that_ranks_last_has_a_remark_that_says_why(run, write, options):
    result = run("rank", write(IDLE), *options)
    assert result.column("predictor", str)[0] == "weak"
    assert {row["predictor"]: row["remark"] for row in result.rows} == {
        "weak": "",
        "same": "one value",
        "uncut": "no cut paid",
        "empty": "no value",
        "only_cases": "values in one class only",
    }
    assert "ranked last (no cut paid): 'uncut'\n" in result.err
    assert "nothing" not in result.err


def test_the_library_s_ranking_says_so_too(write):
    weak, *idle = MANB().fit(read_table(write(IDLE))).rank()
    # Eq. 6 is 1/36 and Eq. 7 is 1/30: the odds are 5/6, below the others' prior of 1.
    assert (weak.predictor, weak.posterior) == ("weak", approx(5 / 11))
    assert [line.says_nothing for line in (weak, *idle)] == [False, *[True] * 4]
