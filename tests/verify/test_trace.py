"""`trace`, against programs written apart from it."""

import json
import math
from pathlib import Path

import oracle
import pytest
from oracle import QUERIES, TRAINING
from pytest import approx

import manb_ref.verify
from manb_ref import MANB, Hybrid

STORED = Path(__file__).parent / "stored"
SEVEN = Path(__file__).parents[2] / "docs/examples/seven.csv"
COMMON = "format model classes conventions cut_points levels class_counts"
OF_MANB = (
    "counts lnfact class_prior conditional_estimate marginal_estimate arc_prior "
    "ln_eq6 ln_eq7 ln_eq4 ln_eq5 ln_eq3"
)
LR = "reference_levels fit coefficients deviance"
HYBRID = "searches boundary nor_mi moves lr_part nb_part counts conditional_estimate"


@pytest.fixture
def trace(run):
    def trace(*arguments):
        result = run("trace", *arguments)
        assert result.status == 0, result.err
        return json.loads(result.out, parse_constant=pytest.fail)

    return trace


def flat(value):
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [x for item in items for x in flat(item)]
    return [value]


@pytest.mark.parametrize(
    ("model", "fitted", "by_row"),
    [
        ("manb", OF_MANB, "ln_eq2 ln_eq1"),
        ("nb", OF_MANB, "ln_eq2 ln_eq1"),
        ("lr", LR, "lr_log_odds ln_eq04"),
        ("hybrid", f"{LR} {HYBRID}", "lr_log_odds ln_nb_factors ln_eq04"),
    ],
    ids=lambda text: text.split()[0],
)
def test_a_trace_has_every_key_and_the_predicted_probabilities(
    trace, run, model, fitted, by_row
):
    arguments = STORED / "train.csv", STORED / "test.csv", "--model", model
    alone, values = trace(arguments[0], *arguments[2:]), trace(*arguments)
    assert set(alone) == {*COMMON.split(), *fitted.split()}
    assert set(values) == {*alone, *by_row.split(), "probabilities"}
    assert (values["format"], values["model"]) == ("manb_ref-trace-1", model)
    predicted = run(*arguments)
    columns = [predicted.column(f"P({label})") for label in values["classes"]]
    assert values["probabilities"] == list(map(list, zip(*columns)))


def test_every_manb_value_is_the_appendixs():
    values = manb_ref.verify.trace(MANB(arc_prior=0.2).fit(TRAINING), QUERIES)
    steps = oracle.solved("manb", {"arc_prior": 0.2}).steps
    assert {f"ln_eq{k}" for k in range(1, 8)} <= set(steps)
    for key, expected in steps.items():
        assert flat(values[key]) == approx(flat(expected), abs=1e-11), key


def test_lnfact_holds_just_the_entries_used(trace, write):
    # Counts (5, 0) and (0, 2): each, r_i - 1, each N_ij + r_i - 1, and N + r_i - 1.
    table = trace(write("x,class\n" + "p,a\n" * 5 + "q,b\n" * 2))["lnfact"]
    used = [0, 1, 2, 3, 5, 6, 8]
    assert table == approx({str(w): math.log(math.factorial(w)) for w in used})


def test_ln_0_is_a_string(trace):
    values = trace(SEVEN, "--arc-prior", "genotype=0", "--arc-prior", "smoker=1")
    assert values["ln_eq4"]["genotype"] == values["ln_eq5"]["smoker"] == "-inf"


def test_every_numeric_column_has_cut_points(trace, write):
    rows = "".join(f"{k + 0.5},{k % 2 + 0.5},p,{'ab'[k >= 10]}\n" for k in range(20))
    assert trace(write("u,v,w,class\n" + rows))["cut_points"] == {"u": [10.0], "v": []}


def test_the_hybrids_terms_are_those_of_equation_0_4():
    options = {"select": "all", "lr_part": ["dose", "grade"]}
    values = manb_ref.verify.trace(Hybrid(**options).fit(TRAINING), QUERIES)
    theirs = oracle.solved("hybrid", options)
    assert values["reference_levels"] == {"grade": "0"}
    assert set(values["coefficients"]["well"]) == {
        "(intercept)",
        "dose",
        "grade=1",
        "grade=3",
    }
    found = flat(values["coefficients"])
    assert found[::2] == approx(flat(theirs.fit["coefficients"]), rel=1e-7)
    assert found[1::2] == approx(flat(theirs.fit["standard_errors"]), rel=1e-6)
    terms = zip(
        values["lr_log_odds"], values["ln_nb_factors"], theirs.ln_p, strict=True
    )
    for scores, factors, ln_p in terms:
        odds = [math.exp(s + sum(f)) for s, f in zip(scores, factors)]
        assert [math.log(v / sum(odds)) for v in odds] == approx(ln_p, abs=1e-7)


def test_the_hybrids_tests_and_moves_can_be_redone_from_the_data(trace):
    values = trace(STORED / "train.csv", "--model", "hybrid")
    names, *rows = (x.split(",") for x in (STORED / "train.csv").read_text().split())
    columns = dict(zip(names, zip(*rows)))
    codes = {name: list(map(sorted(set(c)).index, c)) for name, c in columns.items()}
    (cut,) = values["cut_points"]["u"]
    codes["u"] = [int(float(x) > cut) for x in columns["u"]]
    assert len(values["searches"]) == 12
    for search in values["searches"]:
        assert set(search["boundary"]) <= set(values["boundary"])
        for one in search["tests"][-2:]:
            x, y, *z = used = [codes[v] for v in (one["x"], "class", *one["given"])]
            r = [max(column) + 1 for column in used]
            expected = oracle.independence(search["test"], x, y, z, r)
            assert {key: one[key] for key in expected} == approx(expected, abs=1e-9)
    boundary = values["boundary"]
    table = [
        [oracle.normi(codes[a], codes[b], codes["class"]) for b in boundary]
        for a in boundary
    ]
    table = [[cell["nor_mi"] for cell in row] for row in table]
    above = [v for i, row in enumerate(table) for v in row[i + 1 :]]
    assert sorted(flat(values["nor_mi"])) == approx(sorted(above), abs=1e-12)
    moved = [boundary[i] for i in oracle.partition(table, 0.05)["lr_part"]]
    assert [move["feature"] for move in values["moves"]] == moved != []
    assert set(values["lr_part"]) == set(moved) == {*boundary} - {*values["nb_part"]}
