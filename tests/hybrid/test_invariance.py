"""No model depends on the names or the order of classes, levels or rows."""

import pickle
import struct
from random import Random

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from pytest import approx

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes
from manb_ref.verify import trace

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
LEVELS, CLASSES = ["ash", "elm", "fir", "oak"], ["k", "l", "m", "n"]
NUMERIC, MIXED, NESTED = "nnnn", "nncc", "ncgd"


def simulated(seed, r_T, kinds, gaps):
    """Training rows, their classes and queries, whose features go together.

    A kind is n for a number, or c for a category. A category of kind g is the one before
    it in two groups, and d is a finer division of g; so their indicators are redundant.
    Each query's cells come from different rows, and so break those relations.
    """
    random = Random(seed)
    labels = CLASSES[:r_T] * 2 + random.choices(
        CLASSES[:r_T], k=random.choice([25, 90])
    )
    strength = random.choice([0.4, 1.5])
    means = {t: [random.gauss(0, strength) for _ in kinds] for t in CLASSES}
    rows = []
    for t in labels:
        shared, row = random.gauss(0, 1), []
        for kind, mean in zip(kinds, means[t]):
            value = mean + shared + random.gauss(0, 0.7)
            if kind == "n":
                row.append(round(value, 3))
            elif kind == "c":
                row.append(LEVELS[min(3, max(0, round(value + 1.5)))])
            elif kind == "g":
                row.append(LEVELS[row[-1] in LEVELS[2:]])
            else:
                row.append(LEVELS[2 * LEVELS.index(row[-1]) + (value > 0)])
        rows.append(row)
    for row in rows:
        for i, kind in enumerate(kinds):
            if random.random() < gaps and (kinds != NESTED or kind == "n"):
                row[i] = None
    queries = [
        [random.choice([None, *random.sample(column, 5)]) for column in zip(*rows)]
        for _ in range(8)
    ]
    return rows, labels, queries


def renamed(random, rows, labels, queries):
    """The same, shuffled and under other names, and each class's new name."""
    classes = dict(zip(CLASSES, random.sample(CLASSES, 4)))
    levels = [dict(zip(LEVELS, random.sample(LEVELS, 4))) for _ in rows[0]]
    cases = random.sample(list(zip(rows, labels)), len(rows))

    def spelt(row):
        return [names.get(cell, cell) for names, cell in zip(levels, row)]

    new_rows, new_labels = zip(*((spelt(row), classes[t]) for row, t in cases))
    return new_rows, new_labels, list(map(spelt, queries)), classes


@pytest.mark.parametrize("Model", [MANB, NaiveBayes, LogisticRegression, Hybrid])
@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.integers(2, 4),
    st.sampled_from([NUMERIC, MIXED, NESTED]),
    st.sampled_from([0, 0.08]),
)
def test_names_and_order_change_no_probability(Model, seed, r_T, kinds, gaps):
    rows, labels, queries = simulated(seed, r_T, kinds, gaps)
    *others, new_queries, new_name = renamed(Random(seed), rows, labels, queries)
    first, second = Model().fit(rows, labels), Model().fit(*others)
    order = [second.classes_.index(new_name[t]) for t in first.classes_]
    ours, theirs = (
        first.predict_log_proba(queries),
        second.predict_log_proba(new_queries),
    )
    for ln_p, ln_q in zip(ours, theirs, strict=True):
        assert [ln_q[t] for t in order] == approx(ln_p, rel=1e-7, abs=1e-9)
    # --hypothesis-show-statistics gives the share of the examples that reach each.
    steps = trace(first)
    fit = steps.get("fit", {})
    reached = {
        "each class against the rest": any(
            s["class"] for s in steps.get("searches", [])
        ),
        "both parts": steps.get("lr_part") and steps.get("nb_part"),
        "pseudo-counts": fit.get("pseudo_counts"),
        "redundant columns": fit.get("redundant"),
    }
    for name in filter(reached.get, reached):
        event(name)


@pytest.mark.parametrize("names", ["pqr", "qpr", "rqp", "qrp"])
def test_a_level_never_seen_beside_another_takes_the_mean_of_those_that_were(names):
    # With a, the second column is p or q, whose odds are 1/3 and 2 on 4 and 6 rows.
    # With b, it is always r. So of (a, r) training says only that it is an a.
    p, q, r = names
    cases = {("a", p): "0001", ("a", q): "001111", ("b", r): "00111"}
    X, y = zip(*((x, t) for x, labels in cases.items() for t in labels))
    P = LogisticRegression().fit(X, y).predict_proba([*cases, ("a", r), ("b", p)])
    mean = (1 / 3) ** 0.4 * 2**0.6
    odds = [1 / 3, 2, 3 / 2, mean, 3 / 2 * (1 / 3) / mean]
    assert [yes / no for no, yes in P] == approx(odds, rel=1e-9)


@pytest.mark.parametrize(
    ("first", "copy"),
    [((-1.5, 1.5), (-3.5, 3.5)), ("ab", "pq")],
    ids=["number", "level"],
)
def test_a_feature_that_is_wholly_redundant_has_no_effect(first, copy):
    # The first column has odds of 1/3 and 3, on 4 rows each, and the second repeats it.
    # A query in which they disagree keeps those odds. As a number the copy has the mean
    # 0, so a move in proportion to its mean could mend no relation.
    X = [[first[k], copy[k]] for k in (0, 1) for _ in range(4)]
    model = LogisticRegression().fit(X, list("00010111"))
    P = model.predict_proba([[first[0], copy[1]], [first[1], copy[0]], [None, copy[1]]])
    assert [yes / no for no, yes in P] == approx([1 / 3, 3, 1], rel=1e-9)


def test_a_pickle_holds_no_cell_of_a_column_that_is_far_from_zero():
    random = Random(0)
    cells = [1.7e12 + random.uniform(0, 100) for _ in range(21)]
    y = [random.random() < 0.5 for _ in cells]
    model = LogisticRegression().fit([[v] for v in cells], y)
    stored = pickle.dumps(model)
    assert not [v for v in cells if struct.pack(">d", v) in stored]
    near = LogisticRegression().fit([[v - 1.7e12] for v in cells], y)
    [found] = pickle.loads(stored).predict_proba([[1.7e12 + 30]])
    assert found == approx(near.predict_proba([[30]])[0], rel=1e-12)
