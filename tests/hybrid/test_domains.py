"""Outside its domain, a public function names the argument instead of answering."""

import math

import pytest

from manb_ref import hybrid

X, Y = [[0], [1]], [[3, 1], [1, 2]]
TESTS = [
    getattr(hybrid, name)
    for name in hybrid.__all__
    if name.endswith(("d_test", "n_test"))
]
SEARCHES = [hybrid.grow_shrink, hybrid.iamb, hybrid.inter_iamb, hybrid.fast_iamb]
CALLS = [
    *(("cells", f, {(0, 0, 0): 3, (0, 1, 0): -1}, 2, 2, 1) for f in TESTS),
    *(("L", f, {(0, 0, 0): 3}, 2, 2, 0) for f in TESTS),
    ("cells", hybrid.normalised_mutual_information, {(0, 0, 0): -1}),
    ("N_xz", hybrid.conditional_entropy, {(0, 0): -1, (1, 0): -1}),
    *(
        ("rho", f, 5, 20, 0)
        for f in (hybrid.student_test, hybrid.fisher_z_test, hybrid.gaussian_mi_test)
    ),
    ("z", hybrid.student_test, 0.5, 20, -1),
    ("covariance", hybrid.partial_correlation, [[1, 5], [5, 1]]),
    (
        "covariance",
        hybrid.shrunk_gaussian_mi_test,
        [[1, 5], [5, 1]],
        [[9, 9], [9, 9]],
        3,
    ),
    ("u", hybrid.pair_moments, [1, 2, 3], [-1, 0, 1]),
    ("u", hybrid.pair_moments, [-1, 1], [-1, 0, 1]),
    *(("alpha", f, "ab", lambda x, given: -1, 5) for f in SEARCHES),
    *(("ln_p", f, "ab", lambda x, given: 0.01, 0.05) for f in SEARCHES),
    ("threshold", hybrid.partition, "ab", lambda x, y: 0.1, 5),
    ("nor_mi", hybrid.partition, "ab", lambda x, y: 1.5),
    ("df", hybrid.ln_chi_square_tail, 3, -1),
    ("df", hybrid.ln_student_tail, 3, -1),
    ("ratios", hybrid.naive_bayes_odds, 1, [-0.5]),
    ("Y", hybrid.fit_logistic, [[0], [1], [2]], Y),
    ("Y", hybrid.fit_logistic, X, [0, 1]),
    ("Y", hybrid.fit_logistic, X, [[1, -1], [1, 1]]),
    ("X", hybrid.fit_logistic, [[0], [1, 2]], Y),
    ("X", hybrid.fit_logistic, [[0], [math.nan]], Y),
    ("ridge", hybrid.fit_logistic, X, Y, -1),
    ("beta", hybrid.irls_step, X, Y, [[0]]),
    ("beta", hybrid.irls_step, X, Y, [[0, 0], [0, 0]]),
    ("Y", hybrid.fit_logistic, X, [[0], [1]]),
    ("Y", hybrid.fit_logistic, X, [[0, 0], [0, 0]]),
    ("Y", hybrid.fit_logistic, X, [[1, 0], [2, 0]], None),
    ("Y", hybrid.pseudo_counts, [[0, 0]], 1),
    ("d", hybrid.pseudo_counts, Y, 0),
    ("beta", hybrid.log_odds, [1, 2], [3, 4]),
    ("beta", hybrid.logistic_odds, [1, 2], [3, 4]),
    ("beta", hybrid.hybrid_odds, [1, 2], [], [1]),
    ("beta", hybrid.ln_hybrid_odds, [1, 2], [], [0]),
    ("ratios", hybrid.hybrid_odds, [1], [], [-1]),
    ("ln_factors", hybrid.ln_hybrid_posterior, [0, 1], [[0]]),
    ("ln_factors", hybrid.ln_hybrid_posterior, [0, 1], [[0], [0, 0]]),
]


@pytest.mark.parametrize(
    "call", CALLS, ids=lambda call: f"{call[1].__name__} {call[0]}"
)
def test_an_equation_names_the_argument(call):
    name, function, *arguments = call
    with pytest.raises(ValueError, match=rf"\b{name}\b"):
        function(*arguments)


@pytest.mark.parametrize(
    ("name", "rows", "labels", "queries"),
    [
        ("rows", [[1], [2]], [0, 1], [[1]]),
        ("rows", [[0.0], [1.0]], [0, 1], [[1]]),
        ("rows", [[-1], [1]], [0, 1], [[1]]),
        ("rows", [[0], [1, 1]], [0, 1], [[1]]),
        ("labels", X, [1, 2], [[1]]),
        ("labels", X, ["no", "yes"], [[1]]),
        ("labels", [[0], [1], [1]], [0, 1], [[1]]),
        ("queries", X, [0, 1], [[2]]),
        ("queries", X, [0, 1], [1]),
    ],
)
def test_the_whole_algorithm_names_the_argument(name, rows, labels, queries):
    with pytest.raises(ValueError, match=name):
        hybrid.classify(rows, labels, queries, r=[2], r_T=2)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("numbers", {1: [0, 1, 2]}),
        ("numbers", {0: [0, 1]}),
        ("numbers", {0: [0, 1, 1e80]}),
        ("alpha", 5),
        ("threshold", 5),
        ("ridge", -1),
        ("smoothing", 0),
    ],
)
def test_the_whole_algorithm_names_the_keyword(name, value):
    with pytest.raises(ValueError, match=name):
        hybrid.classify(X, [0, 1], [[1]], r=[2], r_T=2, **{name: value})


def test_a_class_without_rows_has_no_share_of_the_pseudo_counts():
    with pytest.raises(ValueError, match="labels must hold every class"):
        hybrid.classify(X, [0, 1], [[1]], r=[2], r_T=3)
