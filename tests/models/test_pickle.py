"""A pickled model predicts and explains as before, and holds no training row."""

import pickle
import random
import struct
from pathlib import Path

import pytest

from manb_ref import MANB, Hybrid, InputError, LogisticRegression, NaiveBayes
from manb_ref.verify import check, explain, trace

every_model = pytest.mark.parametrize(
    "model", [MANB, NaiveBayes, LogisticRegression, Hybrid]
)


def people(n):
    rng, rows = random.Random(0), []
    for k in range(n):
        t = k % 2
        snps = {f"rs{i}": rng.choice([0, 1, 2, 2 * t]) for i in range(4)}
        weight = round(rng.gauss(70 + 9 * t, 8), 7)
        rows.append({"who": f"person{k:04}", **snps, "weight": weight, "class": t})
    return rows


@every_model
def test_predict_and_explain_survive_a_round_trip(model):
    rows = people(200)
    fitted = model(id="who").fit(rows)
    again = pickle.loads(pickle.dumps(fitted))
    assert again.predict_proba(rows) == fitted.predict_proba(rows)
    assert explain(again, rows, row=3) == explain(fitted, rows, row=3)
    assert trace(fitted)["class_counts"] == [100, 100]
    for needs_rows in (lambda: trace(again), lambda: check(again, rows, [[0.5, 0.5]])):
        with pytest.raises(InputError, match="call fit again"):
            needs_rows()


@every_model
@pytest.mark.parametrize("options", [{"id": "who"}, {"select": "boundary"}])
def test_a_pickle_holds_no_cell_and_does_not_grow_with_the_rows(model, options):
    rows = people(300)
    kept = pickle.dumps(model(**options).fit(rows))
    assert b"person0" not in kept
    for weight in (row["weight"] for row in rows):
        assert str(weight).encode() not in kept
        assert struct.pack(">d", weight) not in kept
    # Any record of the 2,700 further rows would take at least a byte for each.
    assert len(pickle.dumps(model(**options).fit(people(3000)))) - len(kept) < 2700


STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("k", range(4), ids=["manb", "nb", "lr", "hybrid"])
def test_a_model_that_2_0_saved_predicts_as_it_did(k):
    """With the marks, spellings and units that it read otherwise than later releases."""
    model, rows, expected = pickle.loads((STORED / "models-2.0.pickle").read_bytes())[k]
    assert model.predict_proba(rows) == [pytest.approx(x, rel=1e-12) for x in expected]
    assert explain(model, rows)["probabilities"] == pytest.approx(
        expected[0], rel=1e-12
    )
