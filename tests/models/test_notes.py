"""The library says what the command says, and matches named rows by name."""

import sqlite3
import warnings
from collections import namedtuple
from fractions import Fraction as F

import pytest

from manb_ref import MANB, InputError, Note, evaluate, read_table
from manb_ref.verify import explain

SEVEN = zip([0, 0, 0, 1, 1, 2, 2], "nnynyyn", ["no"] * 4 + ["yes"] * 3)
ROWS = [{"g": g, "s": s, "class": t} for g, s, t in SEVEN]
YES = F(3296, 4421)  # for g = 2 and s = y, as in tests/manb/test_worked_examples.py


def notes(call, *arguments, **keywords):
    with warnings.catch_warnings(record=True, action="always") as found:
        call(*arguments, **keywords)
    assert all((x.category, x.filename) == (Note, __file__) for x in found)
    return [str(x.message) for x in found]


def test_clean_calls_are_quiet():
    model = MANB()
    assert notes(model.fit, [*ROWS, {"g": "NA", "s": "Y", "class": "no"}]) == []
    assert notes(model.predict, [{"g": None, "s": "N", "class": "maybe"}]) == []


@pytest.mark.parametrize("call", [MANB().fit, lambda X: evaluate(X, repeats=2)])
def test_one_note_tells_of_all_that_training_leaves_out(call):
    rows = [*ROWS * 2, {"g": 1, "s": "y", "class": None}]
    (said,) = notes(call, [{"id": k, **row} for k, row in enumerate(rows)])
    assert "row 14: no class, so left out" in said
    assert "'id' (named like one)" in said


@pytest.mark.parametrize(
    "call",
    [
        MANB.predict,
        MANB.predict_proba,
        MANB.predict_log_proba,
        MANB.predict_exact,
        explain,
    ],
)
def test_one_note_tells_of_all_that_a_prediction_does_not_use(call):
    model = MANB(allow_absent=True).fit(ROWS)
    (said,) = notes(call, model, [{"s": "yy", "age": 40}])
    assert "1 predictor absent, and so gaps: 'g'" in said
    assert "not used: 'age'" in said
    assert "not used: 'yy' in 's'" in said


def test_a_footer_is_told_of(write):
    table = read_table(write("x,y,class\n1,a,p\n2,b,q\nFrom the clinic\n"))
    assert "skipped as a footer: line 4" in notes(MANB().fit, table)[0]


def test_a_command_says_it_once(run, write):
    train = write("x,class\na,p\nb,q\na,\n")
    result = run(train, train)
    assert (result.err.count("no class"), result.notes) == (1, "")


def test_named_rows_are_matched_by_name():
    model, database = MANB().fit(ROWS), sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    for row in (
        namedtuple("Case", "s g")("y", 2),
        *database.execute("select 'y' s, 2 g"),
    ):
        assert model.predict_exact([row])[0][1] == YES
    with pytest.raises(InputError, match="no column 'g'"):
        model.predict([namedtuple("Case", "s h")("y", 2)])
    with pytest.raises(InputError, match="only some rows name"):
        model.predict([namedtuple("Case", "s g")("y", 2), (2, "y")])


def test_names_that_training_lacks_are_told_of():
    model = MANB().fit([list(row.values()) for row in ROWS])
    assert "matched by position" in notes(model.predict, [{"s": "y", "g": 2}])[0]
    assert notes(model.predict, [[2, "y"]]) == []


@pytest.mark.peers
def test_a_series_and_a_record_are_matched_by_name():
    import pandas as pd

    model, q = MANB().fit(pd.DataFrame(ROWS)), pd.DataFrame({"s": ["y"], "g": [2]})
    for X in [q.iloc[0]], q.to_records(index=False), q.itertuples(index=False):
        assert model.predict_exact(X)[0][1] == YES
    with pytest.raises(InputError, match="one value"):
        model.predict([pd.Series(["y", 2, 1], ["s", "g", "g"])])
