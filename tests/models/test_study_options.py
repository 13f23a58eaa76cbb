"""Priors from a file, absent predictors, SEX, and scikit-learn's parameters.

The fractions are those of the seven cases: see tests/manb/test_worked_examples.py.
Genotype alone gives 32/47, and with an arc prior of 1 it gives 14/19.
"""

import json
import warnings
from fractions import Fraction as F
from pathlib import Path

import pytest

from manb_ref import (
    MANB,
    Hybrid,
    InputError,
    LogisticRegression,
    NaiveBayes,
    Note,
    read_table,
)

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
SEVEN = EXAMPLES / "seven.csv", EXAMPLES / "query.csv"
HEAD = "FID IID PAT MAT SEX PHENOTYPE"
PEOPLE = zip("1121221", "1111222", "0001122", "0010110")  # SEX is smoker plus 1
RAW = f"{HEAD} rs1_A rs_2_G\n" + "".join(f"f p 0 0 {' '.join(p)}\n" for p in PEOPLE)


@pytest.mark.parametrize(
    "text",
    [
        "genotype,1\nsmoker,0\n",
        "SNP\tPRIOR\nGenotype\t1/1\nsmoker\t0e0\n",
        "genotype;1,0\nsmoker;0,0\n",
        '"","name","p"\n"1","genotype",1\n"2","smoker",0\n',
        '"snp" "p"\n"1" "genotype" 1\n"2" "smoker" 0\n',
        "genotype 1\nsmoker 0\nsmoker 0.0\n",
    ],
)
def test_priors_from_a_file(run, write, text):
    result = run(*SEVEN, "--exact", "--arc-priors", write(text))
    assert (result.column("P(yes)", F), "prior" in result.notes) == ([F(14, 19)], False)


def test_the_others_take_the_arc_prior_and_strange_names_are_counted(run, write):
    path = write("smoker,0\nrs9,0.1\nclass,0.1\n")
    result = run(*SEVEN, "--exact", "--arc-priors", path, "--arc-prior", 1)
    assert result.column("P(yes)", F) == [F(14, 19)]
    assert "2 names of no predictor: 'rs9', 'class'" in result.err
    model = MANB(arc_priors={"smoker": 0}).fit(read_table(SEVEN[0]))
    assert model.predict_exact([["aa", "y"]])[0][1] == F(32, 47)


def test_in_a_raw_a_snp_is_named_without_its_allele(run, write):
    paths = (
        write(RAW, "a.raw"),
        write(f"{HEAD} rs1_A rs_2_G\nf p 0 0 0 -9 2 1\n", "b.raw"),
    )
    result = run(*paths, "--exact", "--arc-priors", write("rs1,1\nrs_2,0\n"))
    assert result.column("P(2)", F) == [F(14, 19)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rs9,0.1\n", "names no predictor, but 'rs9'"),
        ("smoker,0.1\ngenotype,20\n", "line 2: a prior must be a number from 0 to 1"),
        ("smoker,0.1\nsmoker,0.2\n", "line 2: 'smoker' has two priors"),
        ("smoker,0.1,3\n", "two columns"),
        ("smoker,NA\ngenotype,1\n", "line 1: a prior"),
        ("smoker,O.5\ngenotype,1\n", "line 1: a prior"),
        ("snp,prior\n", "no priors"),
    ],
)
def test_a_bad_file_of_priors_gets_one_line(run, write, text, words):
    assert words in run(*SEVEN, "--arc-priors", write(text)).error


def test_an_absent_predictor_is_a_gap(run, write):
    result = run(SEVEN[0], write("genotype,other\naa,1\n"), "--exact", "--allow-absent")
    assert result.column("P(yes)", F) == [F(32, 47)]
    assert "1 predictor absent, and so gaps: 'smoker'" in result.err
    assert (
        "needs a header line"
        in run(SEVEN[0], write("a,b\n1,x\n"), "--allow-absent", "--header").error
    )


@pytest.mark.parametrize("kind", [MANB, NaiveBayes, LogisticRegression, Hybrid])
@pytest.mark.filterwarnings("ignore::manb_ref.Note")
def test_every_model_takes_an_absent_predictor_as_a_gap(kind):
    model = kind(allow_absent=True).fit(
        table := read_table(EXAMPLES / "clinic-train.csv")
    )
    row = {name: table[name][0] for name in table if name not in ("weight", "smoker")}
    gaps = {"weight": None, "smoker": None}
    assert model.predict_proba([row]) == model.predict_proba([row | gaps])


def test_sex_is_a_predictor_on_request_and_0_is_missing(run, write):
    train = write(RAW, "a.raw")
    test = write(
        f"{HEAD} rs1_A rs_2_G\nf p 0 0 2 -9 2 NA\nf q 0 0 0 -9 2 NA\n", "b.raw"
    )
    result = run(train, test, "--exact", "--categorical", "SEX")
    assert (result.column("P(2)", F), result.notes) == ([F(3296, 4421), F(32, 47)], "")
    found = json.loads(
        run("trace", write(RAW + "f p 0 0 0 2 0 0\n"), "--categorical", "SEX").out
    )
    assert found["counts"]["SEX"] == [[3, 1], [1, 2]]
    assert "SEX" not in run("rank", train, "--categorical", "all").out


def test_parameters_are_read_and_set_as_in_scikit_learn():
    model = MANB(ignore=(ignored := ["smoker"]))
    assert model.get_params()["ignore"] is ignored
    assert model.set_params(arc_prior=1) is model
    copy = MANB(**model.get_params(deep=False)).fit(read_table(SEVEN[0]))
    assert copy.predict_exact([["aa", "y"]])[0][1] == F(14, 19)
    with pytest.raises(InputError, match="not 'ridge'"):
        model.set_params(arc_prior=0, ridge=1)
    assert model.arc_prior == 1


def test_a_keyword_without_effect_is_noted_with_its_meaning():
    with pytest.warns(
        Note, match="alpha has no effect.*significance level.*smoothing="
    ):
        NaiveBayes(alpha=0.5)
    with pytest.warns(Note, match="threshold has no effect beside .*lr_part="):
        Hybrid(lr_part=[0]).set_params(threshold=0.5)
    with warnings.catch_warnings(action="error"):
        assert NaiveBayes(select="boundary", alpha=0.5).alpha == Hybrid(alpha=0.5).alpha


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        *(
            (
                lambda given=given: Hybrid(**given).fit([[0], [1]] * 2, [0, 1] * 2),
                next(iter(given)),
            )
            for given in [
                {"ignore": True},
                {"ignore": {0: False}},
                {"target": 1.5},
                {"id": ["a"]},
                {"numeric": [None]},
                {"ignore_case": "no"},
                {"allow_absent": "no"},
                {"missing": None},
                {"methods": 3},
                {"alpha": "0.1"},
                {"ridge": True},
                {"smoothing": 0},
                {"lr_part": False},
                {"levels": {True: [0]}},
            ]
        ),
        *(
            (lambda given=given: read_table(SEVEN[0], **given), next(iter(given)))
            for given in [
                {"header": "no"},
                {"skip": "1"},
                {"delimiter": 1},
                {"encoding": 8},
            ]
        ),
        (lambda: MANB(arc_priors=0.1).fit([[0], [1]], [0, 1]), "arc_priors"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused_under_its_keyword(call, keyword):
    with pytest.raises(InputError, match=rf"\(in Python: {keyword}="):
        call()


@pytest.mark.parametrize("y", [{"a": 0, "b": 1}, {0, 1}, b"ab", 3])
def test_labels_without_an_order_are_refused(y):
    with pytest.raises(InputError, match="a label for each row"):
        MANB().fit([[0], [1]], y)


def test_the_encoding_reaches_the_file_of_priors(run, write):
    train = write(SEVEN[0].read_text().replace("smoker", "курит").encode("cp1251"))
    priors = write("курит,0\n".encode("cp1251"), "priors.csv")
    result = run("rank", train, "--encoding", "cp1251", "--arc-priors", priors)
    assert result.column("posterior")[1] == 0
