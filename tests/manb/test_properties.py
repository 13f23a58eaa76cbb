"""What holds on every table: log space, exponent space and the enumeration agree."""

import math
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from manb_ref import MANB, NaiveBayes, manb

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


@st.composite
def predictors(draw, averaged=False):
    """(r_i, prior, the query's value). With one level, prior 0 or 1, or a gap in the
    query, there is nothing to average."""
    if averaged:
        r_i, prior = draw(st.integers(2, 4)), F(draw(st.integers(1, 8)), 9)
        return r_i, prior, draw(st.integers(0, r_i - 1))
    r_i, prior = draw(st.integers(1, 4)), draw(st.fractions(0, 1, max_denominator=9))
    return r_i, prior, draw(st.sampled_from([*range(r_i), None]))


@st.composite
def problems(draw):
    """Most have two or more predictors whose arcs are really averaged over."""
    r_T = draw(st.integers(2, 4))
    count = draw(st.sampled_from([2, 3, 2, 4, 0]))
    averaged = [draw(predictors(averaged=True)) for _ in range(count)]
    others = draw(
        st.lists(predictors(), min_size=0 if count else 1, max_size=4 - count)
    )
    r, priors, query = map(list, zip(*draw(st.permutations(averaged + others))))
    row = st.tuples(*(st.sampled_from([*range(r_i), None]) for r_i in r))
    y = [*range(r_T), *draw(st.lists(st.integers(0, r_T - 1), max_size=12))]
    return [draw(row) for _ in y], y, query, r, r_T, priors


def fit(X, y, r, priors):
    levels = {i: range(r_i) for i, r_i in enumerate(r)}
    return MANB(levels=levels, arc_prior=dict(enumerate(priors))).fit(X, y)


@given(problems())
def test_both_spaces_equal_the_enumeration_and_sum_to_one(problem):
    X, y, query, r, _, priors = problem
    model, witness = fit(X, y, r, priors), manb.enumerate_structures(*problem)
    assert model.predict_exact([query]) == [witness]
    assert model.predict_log_proba([query])[0] == approx(
        list(map(math.log, witness)), abs=1e-13
    )
    assert sum(witness) == 1
    assert sum(model.predict_proba([query])[0]) == approx(1, abs=1e-15)


@given(problems(), st.randoms())
def test_the_order_of_rows_and_columns_and_the_names_of_values_change_nothing(
    problem, random
):
    X, y, query, r, *_ = problem
    rows, columns = (
        random.sample(range(len(y)), len(y)),
        random.sample(range(len(r)), len(r)),
    )
    names = dict(zip(range(4), random.sample("wxyz", 4)))

    def changed(row):
        return [names.get(row[i]) for i in columns]

    other = MANB().fit([changed(X[k]) for k in rows], [y[k] for k in rows])
    assert other.predict_log_proba([changed(query)]) == MANB().fit(
        X, y
    ).predict_log_proba([query])


@given(problems())
def test_prior_one_is_naive_bayes(problem):
    X, y, query, r, r_T, _ = problem
    joints = [F(y.count(t) + 1) for t in range(r_T)]
    for t in range(r_T):
        for i, k in enumerate(query):
            seen = [row[i] for row, c in zip(X, y) if c == t and row[i] is not None]
            joints[t] *= 1 if k is None else F(seen.count(k) + 1, len(seen) + r[i])
    expected = [joint / sum(joints) for joint in joints]
    naive = NaiveBayes(levels={i: range(r_i) for i, r_i in enumerate(r)}).fit(X, y)
    for model in (naive, fit(X, y, r, [1] * len(r))):
        assert model.predict_exact([query]) == [expected]
        assert model.predict_proba([query])[0] == approx(expected, rel=1e-13)


@given(problems())
def test_prior_zero_is_the_class_prior(problem):
    X, y, query, r, r_T, _ = problem
    expected = [F(y.count(t) + 1, len(y) + r_T) for t in range(r_T)]
    model = fit(X, y, r, [0] * len(r))
    assert model.predict_exact([query]) == [expected]
    assert model.predict_proba([query])[0] == approx(expected, rel=1e-13)


@given(st.integers(0, 5000))
def test_lnfact_agrees_with_lgamma(m):
    table = manb.lnfact_table(m)
    assert len(table) == m + 1
    assert table[m] == approx(math.lgamma(m + 1), rel=1e-14, abs=1e-15)
