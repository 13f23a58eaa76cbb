"""MANB whole: against the enumeration, the classifier, and alone in an empty package."""

import math
import shutil
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from manb_ref import MANB, manb
from manb_ref.verify import trace

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")
ROWS = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]]
LABELS = [0, 0, 0, 0, 1, 1, 1]


def test_the_seven_cases_with_and_without_gaps():
    # See test_worked_examples.py. Genotype alone gives 5/9 x 9/52 against 4/9 x 6/13.
    queries = [[2, 1], [2, None], [None, None]]
    expected = [[1 - p, p] for p in (F(3296, 4421), F(32, 47), F(4, 9))]
    sizes = {"r": [3, 2], "r_T": 2, "arc_priors": [0.5, F(1, 2)]}
    assert manb.classify_exact(ROWS, LABELS, queries, **sizes) == expected
    found = manb.classify(ROWS, LABELS, queries, **sizes)
    assert found == [approx(row, rel=1e-14) for row in expected]


@st.composite
def problems(draw):
    r_T, r = (
        draw(st.integers(2, 3)),
        draw(st.lists(st.integers(2, 4), min_size=2, max_size=4)),
    )
    row = st.tuples(*(st.sampled_from([*range(r_i), None]) for r_i in r))
    y = [*range(r_T), *draw(st.lists(st.integers(0, r_T - 1), min_size=3, max_size=9))]
    priors = [F(draw(st.sampled_from([1, 2, 3, 4, 0, 5])), 5) for _ in r]
    return [draw(row) for _ in y], y, draw(row), r, r_T, priors


@given(problems())
def test_both_forms_and_the_classifier_equal_the_enumeration(problem):
    rows, labels, query, r, r_T, priors = problem
    witness = manb.enumerate_structures(*problem)
    sizes = {"r": r, "r_T": r_T, "arc_priors": priors}
    assert manb.classify_exact(rows, labels, [query], **sizes) == [witness]
    assert manb.classify(rows, labels, [query], **sizes)[0] == approx(
        witness, rel=1e-13
    )
    model = MANB(
        levels=dict(enumerate(map(range, r))), arc_prior=dict(enumerate(priors))
    )
    found = model.fit(rows, labels).predict_log_proba([query] * 2)
    assert found == [approx(list(map(math.log, witness)), abs=1e-13)] * 2


def test_the_reference_runs_alone_in_an_empty_package(tmp_path):
    source, copy = Path(manb.__file__).parent.parent, tmp_path / "mine"
    for folder in ("manb", "hybrid"):
        shutil.copytree(source / folder, copy / folder)
    shutil.copy(source / "messages.py", copy)
    (copy / "__init__.py").touch()
    call = f"({ROWS}, {LABELS}, [[2, 1]], r=[3, 2], r_T=2"
    code = f"""if True:
        from mine import hybrid, manb
        print(manb.classify_exact{call}, arc_priors=[0.5] * 2)[0][1])
        print(round(manb.classify{call}, arc_priors=[0.5] * 2)[0][1] * 4421, 6))
        print(round(hybrid.classify{call})[0][1] * 29, 6))
    """
    out = subprocess.check_output([sys.executable, "-SE", "-c", code], cwd=tmp_path)
    assert out.split() == [b"3296/4421", b"3296.0", b"21.0"]


@given(
    st.lists(
        st.lists(st.integers(0, 30), min_size=3, max_size=3), min_size=1, max_size=3
    )
)
def test_the_smoothed_scores_are_equations_6_and_7_at_one(counts):
    pooled, lnfact = [list(map(sum, zip(*counts)))], manb.lnfact_table(300)
    assert manb.dirichlet_likelihood(counts, 1) == manb.likelihood_dependent(counts)
    assert manb.dirichlet_likelihood(pooled, 1) == manb.likelihood_independent(counts)
    assert [manb.ln_dirichlet_likelihood(N, 1) for N in (counts, pooled)] == approx(
        [
            manb.ln_likelihood_dependent(counts, lnfact),
            manb.ln_likelihood_independent(counts, lnfact),
        ],
        abs=1e-11,
    )


def test_a_weight_of_a_half_worked_out_step_by_step():
    # Counts (2, 0) and (0, 1). Eq. 6: 3/8 x 1/2 = 3/16. Eq. 7: (3/4 x 1/2) / 6 = 1/16.
    # So the arc has 3/4. Value 0 has 5/6 and 1/4, or 5/8 pooled; Eq. 3: 25/32, 11/32.
    # P(t) is 5/8 and 3/8, so the joints are as 125 to 33.
    rows, labels, expected = [[0], [0], [1]], [0, 0, 1], [F(125, 158), F(33, 158)]
    given = {"r": [2], "r_T": 2, "arc_priors": [0.5], "smoothing": 0.5}
    model = MANB(smoothing=0.5).fit(rows, labels)
    assert manb.classify_exact(rows, labels, [[0]], **given) == [expected]
    assert model.predict_exact([[0]]) == [expected]
    for found in (
        manb.classify(rows, labels, [[0]], **given),
        model.predict_proba([[0]]),
    ):
        assert found == [approx(expected, rel=1e-14)]
    assert trace(model)["lnfact"] == {}
    assert trace(model)["conditional_estimate"] == {
        "0": [[5 / 6, 1 / 6], [1 / 4, 3 / 4]]
    }


def test_a_wide_table_is_summed_whole():
    # With one case of each class, each of these predictors doubles the odds or halves
    # them under naive Bayes: 1,251 are for class 1, and 1,249 against.
    model = MANB(arc_prior=1).fit([["a"] * 2500, ["b"] * 2500], [0, 1])
    query = ["a"] * 1249 + ["b"] * 1251
    assert model.predict_proba([query]) == [approx([1 / 5, 4 / 5], rel=1e-11)]
