"""`check`: reading what people have, and telling agreement from disagreement."""

import json
import math
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx
from verify import programs
from verify.programs import as_csv

from manb_ref.verify import _check
from manb_ref.verify._tolerance import Digits

STORED = Path(__file__).parent / "stored"
TRAIN, TEST = programs.sample(60), programs.sample(8, seed=2)
VALUES = programs.manb(TRAIN, TEST)
P = VALUES["probabilities"]
BEST = ["abc"[row.index(max(row))] for row in P]


def printed(form, rows=P):
    return [[form % p for p in row] for row in rows]


@pytest.fixture
def check(check, monkeypatch):
    """Without the search for causes, which is slow and has its own tests."""
    monkeypatch.setattr(_check, "explanations", lambda trials: [])
    return check


@pytest.fixture
def paths(files):
    return files(TRAIN, TEST)


@pytest.mark.parametrize(
    ("model", "form"),
    [
        (model, form)
        for model in ("manb", "nb", "lr", "hybrid")
        for form in ("", "--log")
    ]
    + [("manb", "--exact"), ("nb", "--exact")],
)
def test_our_own_output_agrees(run, check, model, form):
    paths = STORED / "train.csv", STORED / "test.csv"
    report = check(
        paths, run(*paths, "--model", model, *form.split()).out, "--model", model
    )
    assert (report["agree"], report["compared"]) == (True, 4 * 2)
    other = "lr" if model != "lr" else "nb"
    assert not check(
        paths, run(*paths, "--model", model, *form.split()).out, "--model", other
    )["agree"]


@pytest.mark.parametrize("id", ["id", "a"])
def test_our_output_with_ids_and_formula_like_labels_agrees(run, check, files, id):
    train, test = (
        [
            [f"=r{k}", *row]
            for k, row in enumerate(programs.sample(N, ["=x", "@y", "a"]))
        ]
        for N in (60, 8)
    )
    paths = files(train, test, [id, *programs.NAMES])
    output = run(*paths, "--id", id).out
    assert ",'=x," in output
    report = check(paths, output, "--id", id)
    assert (report["agree"], report["compared"]) == (True, 24)
    assert not check(paths, output.replace(",'=x,", ",'@y,"), "--id", id)["agree"]


LAYOUTS = {
    "bare names": lambda P: as_csv(P, [*"abc"]),
    "columns in another order": lambda P: as_csv([p[::-1] for p in P], [*"cba"]),
    "no header": lambda P: as_csv(P, None),
    "blanks": lambda P: as_csv(P, None, " "),
    "tidymodels": lambda P: as_csv(P, [".pred_a", ".pred_b", ".pred_c"]),
    "write.csv": lambda P: as_csv(
        [[f'"{k}"', *p] for k, p in enumerate(P, 1)], ['""', '"a"', '"b"', '"c"']
    ),
    "write.table": lambda P: as_csv(
        [[f'"{k}"', *p] for k, p in enumerate(P, 1)], ['"a"', '"b"', '"c"'], " "
    ),
    "pandas": lambda P: as_csv([[k, *p] for k, p in enumerate(P)], ["", *"abc"]),
    "pandas, unnamed": lambda P: as_csv(
        [[k, *p] for k, p in enumerate(P)], ["", *"012"]
    ),
    "pandas, no index": lambda P: as_csv(P, [*"012"]),
    "label": lambda P: as_csv([[*p, t] for p, t in zip(P, BEST)], [*"abc", "guess"]),
    "decimal commas": lambda P: as_csv(P, [*"abc"], ";").replace(".", ","),
    "JSON": json.dumps,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_read_cell_for_cell(check, paths, layout):
    report = check(paths, LAYOUTS[layout](P))
    assert (report["agree"], report["compared"]) == (True, 24)
    wrong = [list(row) for row in P]
    wrong[4][2] *= 1 + 1e-7
    (worst,) = check(paths, LAYOUTS[layout](wrong))["worst_rows"]
    expected = approx(P[4][2], rel=1e-12)
    assert worst == {
        "row": 5,
        "class": "c",
        "expected": expected,
        "received": wrong[4][2],
    }


@pytest.mark.parametrize("classes", ["01", "12", "ab"])
@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("{0},{1}", "{0},{1}"),
        ("{1},{0}", "{1},{0}"),
        (",{0},{1}", "{k},{0},{1}"),
        ("X{0},X{1}", "{0},{1}"),
        ("0,1", "{0},{1}"),
        ("X1,X2", "{0},{1}"),
        ("P({0})", "{0}"),
        ("{1}", "{1}"),
        ("prob", "{1}"),
        ('"","x"', '"{k}",{1}'),
        ("id,score", "{k},{1}"),
        ("", "{1}"),
    ],
)
def test_two_classes_in_one_column_or_two(check, files, classes, header, columns):
    train, test = programs.sample(60, classes), programs.sample(8, classes, 2)
    rows = programs.manb(train, test)["probabilities"]
    lines = [columns.format(*p, k=k) for k, p in enumerate(rows)]
    report = check(files(train, test), "\n".join([header.format(*classes), *lines]))
    assert report["agree"], report["causes"]
    assert report["compared"] == 8 * (columns.count("{0}") + columns.count("{1}"))


def test_a_wrong_label_beside_right_probabilities_disagrees(check, paths):
    labels = [*BEST[:2], "abc"[P[2].index(min(P[2]))], *BEST[3:]]
    text = as_csv([[t, *p] for t, p in zip(labels, P)], ["predicted", *"abc"])
    found = check(paths, text)["first_divergence"]
    assert (found["path"], found["received"]) == ("predicted[2]", labels[2])


@pytest.mark.parametrize(
    ("form", "unit", "stated"),
    [
        ("%.3f", 1e-3, "3 decimals"),
        ("%.6f", 1e-6, "6 decimals"),
        ("%g", 1e-6, "6 "),
        ("%.3e", 1e-4, "4 "),
        ("%.17g", 1e-8, "17 "),
    ],
)
def test_the_tolerance_follows_the_printed_digits(check, paths, form, unit, stated):
    report = check(paths, as_csv(printed(form), [*"abc"]))
    assert report["agree"]
    assert f"last of {stated}" in report["tolerance"]["description"]
    off = [[P[0][0] + 1.1 * unit, *P[0][1:]], *P[1:]]
    assert check(paths, as_csv(printed(form, off), [*"abc"]))["different"] == 1


def test_agreement_in_two_decimals_has_a_caveat(run, write, check, paths):
    result = run("check", *paths, write(as_csv(printed("%.2f"), [*"abc"])))
    assert result.out.startswith("AGREE: 24 values compared, but with so few digits")
    assert check(paths, {"counts": VALUES["counts"]})["caveat"] is None


@pytest.mark.parametrize(
    "theirs",
    [
        {"ln_eq6": [round(value) for value in VALUES["ln_eq6"]]},
        {"class_prior": [round(p, 1) for p in VALUES["class_prior"]]},
        as_csv(printed("%.0f"), [*"abc"]),
    ],
    ids=range(3),
)
def test_fewer_than_two_decimals_count_as_two(check, paths, theirs):
    report = check(paths, theirs)
    assert not report["agree"]
    assert report["tolerance"]["description"].endswith("last of 2 decimals")
    assert "--tolerance" not in report["notes"]


def test_a_tolerance_is_advised_if_it_would_agree(check, paths):
    for factor, advised in [(1.0005, True), (1.002, False)]:
        text = as_csv([[p * factor for p in row] for row in P], [*"abc"])
        assert ("--tolerance 1e-3" in check(paths, text)["notes"]) == advised
        assert check(paths, text, "--tolerance", 1e-3)["agree"] == advised


def test_a_large_logarithm_needs_no_decimals():
    # What %g prints for -312345.6: half a unit is 0.5.
    printed = Decimal("-312346")
    assert Digits.of([printed]).half_unit(printed) == 0.5


def test_each_column_has_its_own_digits(check, paths):
    def text(off):
        rows = [[f"{a + off:.8f}", f"{b:.7f}", f"{c:.7f}"] for a, b, c in P]
        return as_csv(rows, [*"abc"])

    report = check(paths, text(0))
    assert (report["agree"], report["tolerance"]["decimals"]) == (True, 7)
    assert check(paths, text(2e-8))["different"] == 8
    short = as_csv([[f"{a:.3f}", b, c] for a, b, c in P], [*"abc"])
    assert not check(paths, short)["agree"]


def test_a_gap_among_the_labels_leaves_the_others_checked(check, paths):
    labels = ["NA", "abc"[P[1].index(min(P[1]))], *BEST[2:]]
    text = as_csv([[t, *p] for t, p in zip(labels, P)], ["predicted", *"abc"])
    report = check(paths, text)
    assert report["first_divergence"]["path"] == "predicted[1]"
    assert "1 label not compared" in report["notes"]


def test_logarithms_are_compared_beside_probabilities(check, paths):
    header = [f"{ln}P({t})" for ln in ("ln", "") for t in "abc"]
    rows = [ln_p + p for ln_p, p in zip(VALUES["ln_eq1"], P)]
    report = check(paths, as_csv(rows, header))
    assert (report["agree"], report["compared"]) == (True, 48)


@pytest.mark.parametrize(
    ("header", "form"),
    [
        (None, lambda p: f"{round(p, 4):.18e}"),
        (None, math.log),
        ([*"abc"], math.log),
        ([*"abc"], lambda p: f"{100 * p:.2f}"),
        (["log_reg_a", "log_reg_b", "log_reg_c"], float),
    ],
    ids=["savetxt", "bare logarithms", "logarithms", "percent", "log_reg"],
)
def test_the_numbers_show_their_own_scale(check, paths, header, form):
    off = [[P[0][0] + 3e-4, P[0][1] - 3e-4, P[0][2]], *P[1:]]
    for rows, different in [(P, 0), (off, 2)]:
        text = as_csv([map(form, row) for row in rows], header)
        assert check(paths, text)["different"] == different


def test_other_logarithms_and_labels_alone_are_refused_with_the_cause(
    run, paths, write
):
    text = as_csv([map(math.log10, row) for row in P], [*"abc"])
    assert "base 10; print natural" in run("check", *paths, write(text)).error
    assert "labels alone" in run("check", *paths, write("\n".join(BEST))).error


def test_a_lone_column_headed_0_is_in_doubt(check, files):
    train, test = programs.sample(60, "01"), programs.sample(8, "01", 2)
    rows = programs.manb(train, test)["probabilities"]
    report = check(files(train, test), as_csv([[p[0]] for p in rows], [0]))
    assert report["agree"]
    assert "headed 0" in report["caveat"]
    assert "taken as P(0)" in report["notes"]


def test_a_wrong_key_is_told_the_right_ones(check, paths):
    found = check(paths, {"ln_eq6": {"U": -1.5}})["first_divergence"]
    assert found["expected"] == "one of the keys 'u', 'v', 'w'"


def test_what_is_not_compared_is_noted_and_not_counted(check):
    tests = [{"x": "never", "given": [], "ln_p": -1.5}]
    search = {"method": "gs", "test": "mi", "tests": tests}
    theirs = {"searches": [search], "fit": {"rows": 1}, "classes": ["x", "y"]}
    report = check(
        [STORED / "train.csv", STORED / "test.csv"], theirs, "--model", "hybrid"
    )
    assert report["compared"] == 2  # the classes
    assert "'gs mi: never | '" in report["notes"]
    assert "'fit'" in report["notes"]


@pytest.mark.parametrize("box", [True, False])
def test_rs_json_may_box_scalars_or_unbox_lists_of_one(check, box):
    def as_r(value):
        if isinstance(value, dict):
            return {key: as_r(item) for key, item in value.items()}
        if not isinstance(value, list):
            return [value] if box else value
        if any(isinstance(item, list | dict) for item in value):
            return list(map(as_r, value))
        return value[0] if len(value) == 1 and not box else value

    stored = json.loads((STORED / "hybrid-trace.json").read_text())
    paths = STORED / "train.csv", STORED / "test.csv"
    plain, r = (check(paths, v, "--model", "hybrid") for v in (stored, as_r(stored)))
    assert as_r(stored) != stored
    assert (r["agree"], r["compared"]) == (True, plain["compared"])


def test_the_tolerance_can_be_given(check, paths, run, write):
    text = as_csv([[p * 1.0001 for p in row] for row in P], [*"abc"])
    assert not check(paths, text, "--tolerance", 0.9e-4)["agree"]
    report = check(paths, text, "--tolerance", 1.1e-4)
    assert (report["agree"], report["tolerance"]["arithmetic"]) == (True, 1.1e-4)
    assert "--tolerance" in run("check", *paths, write(text), "--tolerance=-1").error


@pytest.mark.parametrize(
    ("form", "factor", "agree"),
    [(form, factor, factor == 1) for form in ("%r", "%g") for factor in (0, 1, 2)]
    + [(form, 0, True) for form in ("%.6f", "%.17f")],
)
def test_a_tiny_probability_is_compared_as_a_logarithm(
    check, files, form, factor, agree
):
    train = [[x] * 45 + [t] for x, t in ["pa", "qb"] * 8]
    test = [["p"] * k + ["?"] * (45 - k) + ["a"] for k in (45, 20, 1)]
    rows = programs.manb(train, test)["probabilities"]
    assert 1e-45 < rows[0][1] < 1e-40
    rows[0][1] *= factor
    paths = files(train, test, [*(f"x{i}" for i in range(45)), "class"])
    assert check(paths, as_csv(printed(form, rows), [*"ab"]))["agree"] == agree


@pytest.mark.parametrize(
    "text", ["NaN", "NA", "", "inf", "-0.25", "1e999", "1e-99999999999"]
)
def test_a_cell_that_is_no_probability_disagrees(check, paths, text):
    report = check(paths, as_csv([*P[:3], [text, *P[3][1:]], *P[4:]], [*"abc"]))
    assert report["different"] == 1
    assert report["worst_rows"][0]["row"] == 4


@pytest.mark.parametrize("key", VALUES)
def test_any_one_key_makes_a_trace(check, paths, key):
    report = check(paths, {key: VALUES[key]})
    assert (report["agree"], list(report["largest_errors"])) == (True, [key])


def test_a_trace_may_give_some_predictors_rows_and_factorials(check, paths):
    theirs = {
        "ln_eq4": {"w": VALUES["ln_eq4"][2]},
        "ln_eq2": {"5": VALUES["ln_eq2"][5]},
        "lnfact": {"1": 0, "61": math.lgamma(62)},
        "mine": 1,
    }
    report = check(paths, theirs)
    assert (report["agree"], report["compared"]) == (True, 1 + 3 + 2)
    assert "not compared: 'mine'" in report["notes"]
    table = [math.lgamma(w + 1) for w in range(100)]
    assert check(paths, {"lnfact": table})["agree"]
    assert not check(paths, {"lnfact": table[1:]})["agree"]


def test_the_first_equation_that_diverges_is_shown(run, check, paths, write):
    theirs = programs.manb(TRAIN, TEST, {"smoothing-r_T"})
    theirs = dict(reversed(theirs.items()))
    N, N_j = VALUES["counts"][0][0][0], sum(VALUES["counts"][0][0])
    assert check(paths, theirs)["first_divergence"] == {
        "key": "conditional_estimate",
        "step": "P(x|t,D)",
        "indices": ["u", 0, 0],
        "path": "conditional_estimate['u'][0][0]",
        "expected": (N + 1) / (N_j + 2),
        "received": (N + 1) / (N_j + 3),
    }
    result = run("check", *paths, write(json.dumps(theirs)))
    assert result.status == 1
    assert "first divergence: P(x|t,D), conditional_estimate['u'][0][0]" in result.out


def test_the_five_worst_rows_come_worst_first(check, paths):
    text = as_csv(
        [[a * (1 - k / 100), b, c] for k, (a, b, c) in enumerate(P)], [*"abc"]
    )
    assert [one["row"] for one in check(paths, text)["worst_rows"]] == [8, 7, 6, 5, 4]


def test_the_order_of_searches_and_of_sets_is_free_but_their_content_is_not(check):
    paths = STORED / "train.csv", STORED / "test.csv"
    stored = json.loads((STORED / "hybrid-trace.json").read_text())
    theirs = {key: stored[key][::-1] for key in ("searches", "boundary", "nb_part")}
    assert check(paths, theirs, "--model", "hybrid")["agree"]
    theirs["searches"][0]["boundary"].pop()
    found = check(paths, theirs, "--model", "hybrid")["first_divergence"]
    assert found["indices"] == [
        "{method} {test}".format(**theirs["searches"][0]),
        "boundary",
    ]


def test_a_search_that_names_no_columns_disagrees(check):
    tests = [{"x": "u", "given": [math.nan, 1]}]
    theirs = {"searches": [{"method": "gs", "test": "mi", "tests": tests}]}
    report = check(
        [STORED / "train.csv", STORED / "test.csv"], theirs, "--model", "hybrid"
    )
    assert report["first_divergence"]["key"] == "searches"


def test_a_separated_fit_is_compared_by_its_probabilities_alone(check, files):
    train = [[k + 0.5, "ab"[k > 5]] for k in range(12)]
    paths = files(train, [[0.5, "a"], [11.5, "b"]], ["x", "class"])
    theirs = {
        "coefficients": [[-240.0, 40.0]],
        "probabilities": [[1, 2e-16], [2e-16, 1]],
    }
    report = check(paths, theirs, "--model", "lr")
    assert (report["agree"], report["compared"]) == (True, 4)
    assert "no unique answer" in report["notes"]
    assert not check(paths, "a,b\n0.999,0.001\n0.000,1.000", "--model", "lr")["agree"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "theirs"),
        ("a,b,c\n", "theirs"),
        (as_csv(P[:-1], [*"abc"]), "7 rows, but the test file has 8"),
        (as_csv([p[:2] for p in P], ["x", "y"]), "P(a), P(b), P(c)"),
        (as_csv([[t] for t in BEST], ["predicted"]), "cannot tell which columns"),
        ('a,b,c\n"0.1,0.2', "line 2"),
        ('\n{"ln_eq1": ', "line 2"),
        ("{}", "no value to compare"),
        ('{"ln_eq6": {}, "eq1": [1]}', "no value to compare"),
        ('{"classes": ["a", "b", "c"]}', "no value to compare"),
        ('{"format": "manb_ref-trace-9"}', "manb_ref-trace-9"),
        ("[" * 100_000, "not valid JSON"),
        (b"PK\x03\x04\x00\x00", "theirs"),
    ],
    ids=range(13),
)
def test_a_malformed_file_is_refused_in_one_line(run, paths, write, text, said):
    assert said in run("check", *paths, write(text, "theirs")).error


LEAVES = st.sampled_from(
    [None, True, 0, -1, 10**400, 0.5, 1e308, -1e308, 5e-324, math.nan, "-inf", "u", "²"]
)
KEYS = st.sampled_from(["0", "1", "99", "²", "٣", "u", "b", "x", "given", "tests", ""])
JUNK = st.recursive(
    LEAVES,
    lambda s: st.lists(s, max_size=4) | st.dictionaries(KEYS, s, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("model", ["manb", "hybrid"])
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_no_shape_of_a_trace_gives_a_traceback(run, write, model, data):
    stored = json.loads((STORED / f"{model}-trace.json").read_text())
    keys = data.draw(st.lists(st.sampled_from(list(stored)), min_size=1, max_size=3))
    theirs = parent = {key: stored[key] for key in keys}
    place = keys[0]
    for _ in range(data.draw(st.integers(0, 4))):
        if isinstance(inner := parent[place], list | dict) and inner:
            places = list(inner) if isinstance(inner, dict) else range(len(inner))
            parent, place = inner, data.draw(st.sampled_from(places))
    parent[place] = data.draw(JUNK)
    paths = STORED / "train.csv", STORED / "test.csv", write(json.dumps(theirs))
    result = run("check", *paths, "--model", model, "--json")
    if result.status == 2:
        assert "table.csv" in result.error
    else:
        report = json.loads(result.out, parse_constant=pytest.fail)
        assert report["agree"] == (result.status == 0)
