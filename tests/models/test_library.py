"""The classifiers as Python objects."""

import math
import pickle
import warnings
from fractions import Fraction as F

import pytest
from pytest import approx

from manb_ref import (
    MANB,
    Hybrid,
    InputError,
    LogisticRegression,
    NaiveBayes,
    RedundantColumnWarning,
    SeparationWarning,
    read_table,
)

X = [[0, "n"], [0, "n"], [0, "y"], [1, "n"], [1, "y"], [2, "y"], [2, "n"]]
Y = ["no"] * 4 + ["yes"] * 3
ROWS = [{"g": g, "s": s, "class": t} for (g, s), t in zip(X, Y)]
# 45/676 x 5/9 against 206/845 x 4/9: see tests/manb/test_worked_examples.py
BOTH = [[F(1125, 4421), F(3296, 4421)]]


def test_rows_dicts_and_tables_agree(write):
    text = "g,s,class\n" + "".join(f"{g},{s},{t}\n" for (g, s), t in zip(X, Y))
    for model in (MANB().fit(ROWS), MANB().fit(read_table(write(text)))):
        assert model.predict_exact([{"S": "y", "g": 2.0}]) == BOTH
        assert (
            model.predict_exact([(2, "y")])
            == model.predict_exact([[2, "y", "no"]])
            == BOTH
        )
    assert MANB().fit(iter(X), iter(Y)).predict_exact([["2", "y"]]) == BOTH


def test_labels_come_back_as_they_were_given():
    model = MANB().fit(X, [10] * 4 + [9] * 3)
    assert (model.classes_, model.predict([[2, "y"], [0, "n"]])) == ([9, 10], [9, 10])
    assert MANB().fit([[*x, t == "yes"] for x, t in zip(X, Y)]).classes_ == [
        False,
        True,
    ]


@pytest.mark.parametrize("gap", [None, math.nan, "", "?"])
def test_gaps_drop_their_factor(gap):
    assert MANB().fit(X, Y).predict_exact([[2, gap]]) == [[F(15, 47), F(32, 47)]]


def test_priors_and_levels_can_be_set_by_predictor():
    assert MANB(arc_prior={"s": 0}).fit(ROWS).predict_exact([[2, "y"]])[0][1] == F(
        32, 47
    )
    assert MANB(arc_prior={None: 0, "g": "1/1"}).fit(ROWS).predict_exact([[2, "y"]])[0][
        1
    ] == F(14, 19)
    # With r_i = 4, value 3 has 1/8 and 1/7: 5/72 against 4/63.
    model = NaiveBayes(levels={"g": range(4)}, ignore="s").fit(ROWS)
    assert model.predict_exact([{"g": 3}])[0][1] == F(32, 67)


def test_the_hybrid_multiplies_its_parts():
    # Smokers have odds 2, and genotype 2 the ratio (1/2) / (1/7).
    model = Hybrid(select="all", lr_part=["s"]).fit(ROWS)
    assert (model.lr_part_, model.nb_part_, model.terms_) == (
        ["s"],
        ["g"],
        ["(intercept)", "s=y"],
    )
    assert model.predict_proba([[2, "y"]]) == [approx([1 / 8, 7 / 8], rel=1e-10)]
    assert pickle.loads(pickle.dumps(model)).predict([[2, "y"]]) == ["yes"]


def test_an_empty_boundary_predicts_the_class_shares():
    model = Hybrid(alpha=1e-6).fit(ROWS)
    assert model.boundary_ == []
    assert model.predict_proba([[2, "y"]]) == [approx([4 / 7, 3 / 7], rel=1e-12)]
    assert MANB(select="boundary", alpha=1e-6).fit(ROWS).predict_exact([[2, "y"]]) == [
        [F(5, 9), F(4, 9)]
    ]


def test_the_lr_part_takes_raw_numbers_and_can_drop_incomplete_rows():
    rows = [[{"n": 0.5, "y": 2.5}[s]] for _, s in X] + [[None]] * 2
    model = LogisticRegression(lr_missing="drop").fit(rows, [*Y, "no", "no"])
    # Odds of 1/3 at 0.5 and 2 at 2.5; the mean of the seven is 3/7 of the way.
    odds = [math.sqrt(2 / 3), 6 ** (3 / 7) / 3]
    assert [p / q for q, p in model.predict_proba([[1.5], [None]])] == approx(
        odds, rel=1e-10
    )


def test_under_missing_level_a_gap_has_its_own_coefficient():
    rows = [[{"n": "n", "y": None}[s]] for _, s in X]
    with warnings.catch_warnings(action="error"):  # the column is not constant
        model = LogisticRegression(missing="level").fit(rows, Y)
    assert model.predict_proba([[None]]) == [approx([1 / 3, 2 / 3], rel=1e-10)]


def test_the_class_among_the_predictors_is_refused():
    with pytest.raises(InputError, match="'class' is y itself"):
        MANB().fit(ROWS, Y)


def test_terms_never_share_a_name():
    rows = [["A"], ["MISSING"], [None]] * 2
    model = LogisticRegression(missing="level").fit(rows, [0, 0, 0, 1, 1, 1])
    assert model.terms_ == ["(intercept)", "0=MISSING", "0=MISSING'"]


def test_warnings_have_names():
    with pytest.warns(SeparationWarning):
        LogisticRegression(ignore="s", ridge=0).fit(ROWS)
    with pytest.warns(RedundantColumnWarning, match="'1=y'"):
        LogisticRegression().fit([[s, s] for _, s in X], Y)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: MANB().predict(X), "not fitted"),
        (lambda: MANB().fit("train.csv"), "read_table"),
        (lambda: MANB().fit([], []), "no rows"),
        (lambda: MANB().fit([*ROWS, {"g": 1, "class": "no"}]), "row 7: no key 's'"),
        (lambda: read_table(["x,class"]), "takes a path"),
        (lambda: MANB().fit([1, 2], [0, 1]), "not a row"),
        (
            lambda: MANB().fit([[1], [2, 3]], [0, 1]),
            "row 1: 2 values found, 1 expected",
        ),
        (lambda: MANB().fit([[[1]], [[2]]], [0, 1]), "one value"),
        (lambda: MANB().fit(X, Y[1:]), "7 rows but y has 6"),
        (lambda: MANB().fit(X, "class"), "target="),
        (lambda: MANB().fit(X, Y).predict([[1]]), "1 column, but training has 2"),
        (lambda: MANB(arc_prior=1.5).fit(X, Y), "from 0 to 1"),
        (lambda: MANB(arc_prior=math.nan).fit(X, Y), "from 0 to 1"),
        (lambda: MANB(arc_prior="1e-400").fit(X, Y), "too close"),
        (lambda: MANB(missing="drop").fit(X, Y), "skip, level"),
        (
            lambda: MANB(levels={0: [0, 1]}).fit(X, Y),
            "row 5: '2' in '0' is not one of its --levels",
        ),
        (lambda: MANB(levels={0: [0, 0.0]}).fit(X, Y), "distinct"),
        (lambda: MANB(numeric="all").fit(X, Y), "row 0: 'n' in '1' is not a number"),
        (lambda: MANB(numeric=0, categorical=0).fit(X, Y), "both name '0'"),
        (lambda: MANB(ignore=[0, 1]).fit(X, Y), "no predictor"),
        (lambda: MANB(ignore="class").fit(ROWS), "is the class, so it cannot"),
        (lambda: Hybrid(tests=["cor"]).fit(X, Y), "'0' is categorical"),
        (lambda: Hybrid(alpha=0).fit(X, Y), "--alpha"),
        (lambda: Hybrid(threshold=-1).fit(X, Y), "--threshold"),
        (lambda: LogisticRegression(ridge=-1).fit(X, Y), "--ridge"),
        (lambda: LogisticRegression().fit([[0.5], [1e200]] * 2, [0, 1] * 2), "rescale"),
    ],
)
def test_bad_input_raises_a_value_error_that_names_the_cause(call, words):
    assert issubclass(InputError, ValueError)
    with pytest.raises(InputError, match=words):
        call()


@pytest.mark.parametrize("kind", [MANB, NaiveBayes, LogisticRegression, Hybrid])
@pytest.mark.parametrize("width", [1, 120])
@pytest.mark.filterwarnings("ignore::manb_ref.Note")
def test_a_pickled_model_holds_no_id_and_no_ignored_column(write, kind, width):
    snps = [f"s{j}" for j in range(width)]
    lines = [",".join(["who", *snps[:60], "town", *snps[60:], "class"])]
    for k, (x, t) in enumerate(zip([*X, X[0]], [*Y, "?"])):
        cells = [str(x[0])] * width
        lines.append(",".join([f"secret{k}", *cells[:60], "secret", *cells[60:], t]))
    table = read_table(write("\n".join(lines)))
    rows = [dict(zip(table, row)) for row in zip(*(table[name] for name in table))]
    for data in (table, rows):
        saved = pickle.dumps(kind(id="who", ignore="town").fit(data))
        assert b"secret" not in saved
        assert len(pickle.loads(saved).predict(table)) == 8


def test_bytes_are_refused_as_bytes():
    with pytest.raises(InputError, match=r"holds bytes.*decode"):
        MANB().fit([[b"0"], [b"1"]], ["no", "yes"])
