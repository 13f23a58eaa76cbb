"""The searches on a table: each class against the rest, and every test done afresh."""

import math
from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from manb_ref import Hybrid, InputError, NaiveBayes, hybrid
from manb_ref.hybrid.covariances import Covariances
from manb_ref.hybrid.searches import five_rows_a_cell
from manb_ref.verify import trace

pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


def measurements(rows, width, r_T, gaps=0, seed=0):
    """Rows of numbers that share a factor, of which the first three tell the class."""
    random, labels, table = Random(seed), [k % r_T for k in range(rows)], []
    for t in labels:
        shared = random.gauss(0, 1)
        row = [shared + random.gauss(t == i, 1) for i in range(width)]
        table.append(
            {f"x{i}": None if random.random() < gaps else v for i, v in enumerate(row)}
        )
    return table, labels


def afresh(test, columns):
    """A Gaussian test, by the equations alone, on the rows that are complete."""
    rows = [row for row in zip(*columns) if None not in row]
    n, z = len(rows), len(columns) - 2
    centred = [[v - math.fsum(column) / n for v in column] for column in zip(*rows)]
    moments = [[hybrid.pair_moments(u, v) for v in centred] for u in centred]
    covariance, spread = zip(*(zip(*row) for row in moments))
    if test == "mi-g-sh":
        return hybrid.shrunk_gaussian_mi_test(covariance, spread, n)
    of_rho = {
        "cor": hybrid.student_test,
        "zf": hybrid.fisher_z_test,
        "mi-g": hybrid.gaussian_mi_test,
    }
    return of_rho[test](hybrid.partial_correlation(covariance), n, z)


def test_a_class_between_the_others_is_found_whatever_it_is_called():
    # x is high in b alone, so its correlation with a, b, c = 1, 2, 3 is exactly 0.
    # With b against the rest, rho^2 is the variance between, 2/9, over 2/9 + 1/16.
    X = [[(t == "b") + noise] for t in "abc" for noise in (-0.25, 0.25) * 5]
    model = NaiveBayes(select="boundary", methods=["iamb"], tests=["mi-g"])
    searches = trace(model.fit(X, sorted("abc" * 10)))["searches"]
    assert [one["class"] for one in searches] == ["a", "b", "c"]
    rho2 = (2 / 9) / (2 / 9 + 1 / 16)
    # Against either other class, the covariance is half as large.
    expected = [-30 * math.log(1 - rho2 * share) for share in (1 / 4, 1, 1 / 4)]
    assert [one["tests"][0]["statistic"] for one in searches] == approx(
        expected, rel=1e-12
    )
    assert len(model.boundary_) == 1


def test_the_boundary_is_the_union_of_the_two_class_boundaries():
    # Feature c has the mean -1, 0 or 1 by class, and 0 in class c. So alone it has no
    # correlation with that class; nor given the other two, whose means are opposite.
    cases = list(product(range(3), product([-1, 1], repeat=3))) * 5
    X = [{f"x{c}": (t - c + 1) % 3 - 1 + e[c] / 2 for c in range(3)} for t, e in cases]
    y = [t for t, _ in cases]
    options = {"methods": ["iamb"], "tests": ["cor"]}
    each = [Hybrid(**options).fit(X, [t == c for t in y]).boundary_ for c in range(3)]
    assert each == [["x1", "x2"], ["x0", "x2"], ["x0", "x1"]]
    assert Hybrid(**options).fit(X, y).boundary_ == ["x0", "x1", "x2"]


@pytest.mark.parametrize(
    ("r_T", "tests", "runs"), [(2, ["cor"], 4), (3, ["mi"], 4), (3, ["cor"], 12)]
)
def test_only_gaussian_tests_of_three_classes_search_class_by_class(r_T, tests, runs):
    searches = trace(Hybrid(tests=tests).fit(*measurements(60, 3, r_T)))["searches"]
    assert len(searches) == runs
    assert all((one["class"] is None) == (runs == 4) for one in searches)


@pytest.mark.parametrize(("gaps", "copy"), [(0, False), (0, True), (0.03, False)])
def test_every_gaussian_answer_equals_the_equations_done_afresh(gaps, copy):
    X, y = measurements(40, 7, 2, gaps, seed=3)
    if copy:  # so that fast-iamb takes in a set that is singular
        X = [row | {"copy": 3 * row["x0"] + 1} for row in X]
    sizes = Counter()
    for one in trace(Hybrid(alpha=0.4).fit(X, y))["searches"]:
        for asked in one["tests"]:
            x, *given = ([row[i] for row in X] for i in [asked["x"], *asked["given"]])
            found = asked["statistic"], asked["df"], asked["ln_p"]
            assert found == approx(
                afresh(one["test"], [x, y, *given]), rel=1e-9, abs=1e-12
            )
            sizes[len(given)] += 1
    assert sizes[3] > 10


def test_more_measurements_than_rows_are_fitted():
    X, y = measurements(24, 40, 2)
    X = [row | {"x0": row["x0"] / 10 + t} for row, t in zip(X, y)]
    model = Hybrid().fit(X, y)
    assert "x0" in model.boundary_
    assert model.predict(X) == y


def test_a_gaussian_search_that_would_not_end_is_refused_and_the_advice_works():
    random, y = Random(0), [0, 1] * 10
    X = [[random.gauss(4 * t, 1) for _ in range(310)] for t in y]
    with pytest.raises(
        InputError, match=r"309 of 310 features.*--tests mi,mi-adf,mi-sh"
    ):
        Hybrid(methods=["fast-iamb"]).fit(X, y)
    model = Hybrid(methods=["fast-iamb"], tests=["mi", "mi-adf", "mi-sh"]).fit(X, y)
    assert model.predict(X) == y


@given(
    st.integers(0, 10**6), st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=8)
)
def test_the_quicker_twins_equal_the_formulas_whatever_was_asked_before(seed, sets):
    table, labels = measurements(20, 6, 2, seed=seed)
    columns = [*zip(*(row.values() for row in table)), labels]
    quick = Covariances(columns.__getitem__, 20)
    centred = [[v - math.fsum(column) / 20 for v in column] for column in columns]
    for members, x in product(sets, range(6)):
        order = [x, 6, *sorted(members - {x})]
        moments = [
            [hybrid.pair_moments(centred[i], centred[j]) for j in order] for i in order
        ]
        covariance, spread = zip(*(zip(*row) for row in moments))
        rho = quick.partial_correlation(x, 6, frozenset(order[2:]))
        assert rho == approx(hybrid.partial_correlation(covariance), abs=1e-10)
        for found, wanted in zip(
            quick.matrices(x, tuple(order[1:])), (covariance, spread)
        ):
            assert list(map(list, found)) == [approx(row, abs=1e-10) for row in wanted]


def asked(columns, y, test, **options):
    """What one grow-shrink search asks of these measurements: x, given, and the outcome."""
    model = NaiveBayes(select="boundary", methods=["gs"], tests=[test], **options)
    (search,) = trace(model.fit(list(zip(*columns)), y))["searches"]
    return [
        (x["x"], x["given"], x["statistic"], x["df"], x["ln_p"])
        for x in search["tests"]
    ]


def test_three_rows_leave_one_degree_of_freedom_and_then_none():
    # Centred, x is (-4, -1, 5)/3 and y (-1, -1, 2)/3: rho^2 = 15^2 / (42 * 6) = 25/28.
    # So t = sqrt(25/3) on 3 - 0 - 2 = 1 degree, and p = 0.21. Given x, none is left.
    found = asked([[0.5, 1.5, 3.5], [1.5, 0.5, 2.5]], [0, 0, 1], "cor", alpha=0.25)
    assert found[0][:4] == ("0", [], approx(math.sqrt(25 / 3)), 1)
    assert found[1] == ("1", ["0"], 0, 0, 0)


def test_four_rows_leave_one_degree_of_freedom_given_one_feature():
    # Regressed on z = (0, 1, 2, 3), y = (0, 0, 1, 1) leaves (1, -3, 3, -1)/10, and
    # x = (1, 0, 0, 0) leaves (3, -4, -1, 2)/10: rho^2 = 10^2 / (20 * 30) = 1/6, t^2 = 1/5.
    columns = [[0.5, 1.5, 2.5, 3.5], [1.5, 0.5, 0.5, 0.5]]
    found = asked(columns, [0, 0, 1, 1], "cor", alpha=0.25)
    assert found[1][:4] == ("1", ["0"], approx(math.sqrt(1 / 5)), 1)


@pytest.mark.parametrize("test", ["cor", "mi-g-sh"])
@pytest.mark.parametrize("rows", [0, 1, 2])
def test_two_features_seldom_seen_together_have_no_statistic(test, rows):
    y = [0, 1] * 6
    first = [t + k / 100 + 0.5 for k, t in enumerate(y)] + [None] * 2
    second = [k + 0.5 if k < rows else None for k in range(12)] + [0.5, 1.5]
    assert asked([first, second], [*y, 0, 1], test)[1] == ("1", ["0"], 0, 0, 0)


@pytest.mark.parametrize(("test", "two"), [("cor", [0.5, 1.5]), ("mi", ["p", "q"])])
def test_a_constant_is_no_candidate_but_a_feature_of_two_values_is(test, two):
    columns = [two[:1] * 8, two * 4]
    assert {x for x, *_ in asked(columns, [0, 0, 1, 1] * 2, test)} == {"1"}


@pytest.mark.parametrize(("words", "test"), [("pp", "cor"), ("pq", "mi")])
def test_only_a_category_that_varies_rules_out_the_gaussian_tests(words, test):
    X = [[k + 0.5, words[k % 2]] for k in range(8)]
    model = NaiveBayes(select="boundary").fit(X, [0] * 4 + [1] * 4)
    assert trace(model)["searches"][0]["test"] == test


@pytest.mark.parametrize(("N", "enough"), [(59, False), (60, True)])
def test_fast_iamb_needs_five_rows_a_cell_and_no_more(N, enough):
    assert five_rows_a_cell(N, 2, [2, 3]) == enough  # 2 x 2 x 3 = 12 cells


def test_a_small_spread_is_kept():
    # w = (1/4, 0, 1/2), whose sum is 3/4 and whose mean is 1/4.
    assert hybrid.pair_moments([-0.5, 0, 0.5], [-0.5, -0.5, 1]) == approx(
        (3 / 8, 1 / 8)
    )


def test_shrinkage_stops_at_no_correlation():
    # lambda = 5/4^3 * (5 + 0.25/5) / 0.25 = 1.58, which is clipped to 1.
    found = hybrid.shrunk_gaussian_mi_test([[1, 0.5], [0.5, 1]], [[0, 5], [5, 0]], 5)
    assert found == (0, 1, 0)
