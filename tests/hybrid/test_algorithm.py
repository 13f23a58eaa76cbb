"""The hybrid whole: worked out step by step, and beside the classifier."""

from bisect import bisect_left
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from manb_ref import Hybrid, hybrid
from manb_ref.data import mdl_cuts

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


def test_of_two_dependent_features_the_later_goes_to_the_lr_part():
    # Rows of (a, b) = 00, 01, 10, 11 in each class. Both matter given the other, and
    # within a class they mostly agree, so line 14 moves b.
    counts = [[60, 10, 10, 20], [20, 10, 10, 60]]
    cases = [
        (divmod(k, 2), t) for t in (0, 1) for k in range(4) for _ in range(counts[t][k])
    ]
    rows, labels = zip(*cases)
    # b = 1 has odds 70/30, and a = 1 the ratio 71/31. A gap in b takes its mean, 1/2,
    # where the odds are 1; a gap in a has ratio 1.
    odds = [70 / 30 * 71 / 31, 71 / 31, 70 / 30]
    P = hybrid.classify(rows, labels, [[1, 1], [1, None], [None, 1]], r=[2, 2], r_T=2)
    assert [p / q for q, p in P] == approx(odds, rel=1e-9)


@settings(max_examples=20)
@given(
    st.integers(0, 10**6),
    st.integers(2, 3),
    st.sampled_from([0, 1, 3]),
    st.sampled_from([None, 0.5]),
)
def test_classify_equals_the_classifier(seed, r_T, numeric, ridge):
    random = Random(seed)
    labels = [random.randrange(r_T) for _ in range(120)]
    raw = []
    for t in [*labels, 0, 1, 1]:
        shared = t + random.gauss(0, 0.7)
        row = [shared + random.gauss(t / 2, 0.5) for _ in range(3)]
        row[numeric:] = [min(2, max(0, round(v))) for v in row[numeric:]]
        raw.append([None if random.random() < 0.05 else v for v in row])
    numbers = dict(enumerate(list(zip(*raw))[:numeric]))
    codes, r = [list(row) for row in raw], [3] * 3
    for i, values in numbers.items():
        cuts = mdl_cuts(
            *zip(*((v, t) for v, t in zip(values, labels) if v is not None))
        )
        r[i] = len(cuts) + 1
        for row in codes:
            row[i] = None if row[i] is None else bisect_left(cuts, row[i])
    model = Hybrid(levels=dict.fromkeys(range(numeric, 3), range(3)), ridge=ridge)
    expected = model.fit(raw[:120], labels).predict_proba(raw[120:])
    assert model.boundary_
    found = hybrid.classify(
        codes[:120], labels, codes[120:], r=r, r_T=r_T, numbers=numbers, ridge=ridge
    )
    assert found == [approx(row, rel=1e-10) for row in expected]
