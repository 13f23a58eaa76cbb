"""Outside its domain, a public function names the argument instead of answering."""

import math

import pytest

from manb_ref import hybrid, manb
from manb_ref.data import mdl_cuts

LNFACT = manb.lnfact_table(20)
BAD_COUNTS = [[[3, -1], [0, 2]], [[3, 1, 0], [1, 2]], [3, 1], [], [[math.nan, 1]]]
SIZES = {"r": [2], "r_T": 2}
X, Y = [[0], [1]], [[3, 1], [1, 2]]
ARCS = [
    manb.arc_posterior,
    manb.no_arc_posterior,
    manb.ln_arc_posterior,
    manb.ln_no_arc_posterior,
]
OF_COUNTS = [
    (manb.conditional_estimate,),
    (manb.marginal_estimate,),
    (manb.likelihood_dependent,),
    (manb.likelihood_independent,),
    (manb.ln_likelihood_dependent, LNFACT),
    (manb.ln_likelihood_independent, LNFACT),
    (manb.dirichlet_likelihood, 0.5),
    (manb.ln_dirichlet_likelihood, 0.5),
]
CALLS = [
    *(("counts", f, counts, *rest) for f, *rest in OF_COUNTS for counts in BAD_COUNTS),
    *(("prior", f, 0.1, 0.2, prior) for f in ARCS for prior in (20, -0.7, math.nan)),
    ("dependent", manb.arc_posterior, -7.5, -8.9, 0.5),
    ("class_counts", manb.class_prior, [4, -3]),
    ("smoothing", manb.dirichlet_likelihood, Y, 0),
    ("likelihoods", manb.posterior, [-2.7, -1.4], [0.5, 0.5]),
    ("factors", manb.case_likelihood, [-0.7, -0.6]),
    ("no_arc", manb.averaged_estimate, 0.8, 0.5, -1.6, 0.3),
    ("ln_marginal", manb.ln_averaged_estimate, -0.2, -0.7, -1.6, 0.3),
    ("ln_dependent", manb.ln_arc_posterior, 1 / 1800, 1 / 7560, 0.5),
    ("ln_priors", manb.ln_posterior, [0.1, 0.2], [0.5, 0.5]),
    ("m", manb.lnfact_table, -1),
    ("rows", manb.enumerate_structures, [[1], [2]], [0, 1], [1], [2], 2, [0.5]),
    ("priors", manb.enumerate_structures, X, [0, 1], [1], [2], 2, [20]),
    ("values", mdl_cuts, [1, math.nan], [0, 1]),
    ("labels", mdl_cuts, [1, 2, 3], [0, 1]),
]


@pytest.mark.parametrize(
    "call", CALLS, ids=lambda call: f"{call[1].__name__} {call[0]}"
)
def test_an_equation_names_the_argument(call):
    name, function, *arguments = call
    with pytest.raises(ValueError, match=rf"\b{name}\b"):
        function(*arguments)


@pytest.mark.parametrize(
    "classify", [manb.classify, manb.classify_exact, hybrid.classify]
)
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
def test_a_whole_algorithm_names_the_argument(classify, name, rows, labels, queries):
    priors = {} if classify is hybrid.classify else {"arc_priors": [0.5]}
    with pytest.raises(ValueError, match=name):
        classify(rows, labels, queries, **SIZES, **priors)


@pytest.mark.parametrize("classify", [manb.classify, manb.classify_exact])
@pytest.mark.parametrize("priors", [[20], [-0.7], [0.5, 0.5], 0.5])
def test_bad_arc_priors_are_named(classify, priors):
    with pytest.raises(ValueError, match="arc_priors"):
        classify(X, [0, 1], [[1]], **SIZES, arc_priors=priors)
