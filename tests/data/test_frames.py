"""Arrays and frames are read as their rows would be."""

import math
import runpy
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manb_ref import MANB
from manb_ref.verify import trace

SEVEN = {
    "g": [0, 0, 0, 1, 1, 2, 2],
    "s": [*"nnynyyn"],
    "class": ["no"] * 4 + ["yes"] * 3,
}
NUMBERS = st.lists(
    st.sampled_from([0, 1, 2, 2, 1, 0, math.nan, 3, -9, 300]), min_size=2
)


@pytest.mark.peers
@given(
    NUMBERS,
    st.sampled_from(["i1", "u1", "?", "i2", "i8", "f2", "f4", "f8", ">f8", "g"]),
    st.sampled_from("CF"),
)
def test_an_array_equals_its_rows(values, dtype, order):
    import numpy as np
    import pandas as pd

    with np.errstate(invalid="ignore"):
        X = np.array([values, values[::-1]], float).T.astype(dtype, order=order)

    def counts(X):
        found = trace(MANB(categorical="all").fit(X, [k % 2 for k in range(len(X))]))
        return found["levels"], found["counts"]

    masked = np.ma.masked_equal(X, 1)
    for fast, rows in [
        (X, X),
        (X[::-1], X[::-1]),
        (pd.DataFrame(X), X),
        (masked, masked),
    ]:
        assert counts(fast) == counts(rows.tolist())


@pytest.mark.peers
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames_and_series(library):
    frame = __import__(library).DataFrame
    whole, query = frame(SEVEN), frame({"s": ["y", None], "g": [2, 2]})
    X, y = whole[["g", "s"]], whole["class"]
    for data in [(whole,), (X, y), (X, whole[["class"]])]:
        model = MANB().fit(*data)
        assert [P[1] for P in model.predict_exact(query)] == [F(3296, 4421), F(32, 47)]
        assert model.classes_ == ["no", "yes"]


@pytest.mark.peers
def test_a_category_column_is_categorical_whatever_its_values():
    import pandas as pd
    import polars as pl

    doses, y = [0.5, 1.5, 2.5, 0.5], [0, 1, 1, 0]
    for X in [
        pd.DataFrame({"x": pd.Categorical(doses), "z": doses}),
        pl.DataFrame(
            {"x": pl.Series(list(map(str, doses)), dtype=pl.Categorical), "z": doses}
        ),
    ]:
        found = trace(MANB().fit(X, y))
        assert (found["levels"]["x"], list(found["cut_points"])) == (
            ["0.5", "1.5", "2.5"],
            ["z"],
        )
        assert "x" in trace(MANB(numeric="x").fit(X, y))["cut_points"]


@pytest.mark.peers
def test_grid_search_tunes_a_model_through_the_adapter():
    import pandas as pd
    from sklearn.base import clone
    from sklearn.model_selection import GridSearchCV

    examples = Path(__file__).parents[2] / "docs/examples"
    adapter = runpy.run_path(examples / "sklearn_adapter.py")["Adapter"](MANB())
    X = pd.read_csv(examples / "train.csv")
    grid = {"model__arc_prior": [0, 4 / 60]}
    search = GridSearchCV(adapter, grid, scoring="roc_auc").fit(X, X.pop("class"))
    # With a prior of 0 every row gets P(t), so the AUC is 1/2.
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(0.5, abs=0.1)
    assert clone(search.best_estimator_.model).arc_prior == 4 / 60
    assert adapter.model.arc_prior is None
