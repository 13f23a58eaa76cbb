"""`check`: a right file is never told DISAGREE, a wrong one never AGREE."""

import json
import math
import pickle
import struct
from pathlib import Path

import oracle
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx
from verify.ports import as_csv, named, probabilities, sample, solved

from manb_ref import MANB, InputError
from manb_ref.verify import check as check_model

HERE = Path(__file__).parent
STORED = [HERE / "stored/train.csv", HERE / "stored/test.csv"]
TRAIN, TEST = sample(60), [row[:-1] for row in sample(8, seed=2)]
STEPS = solved("manb", TRAIN, TEST).steps
_, P = probabilities("manb", TRAIN, TEST)
BEST = ["abc"[row.index(max(row))] for row in P]


@pytest.fixture
def paths(files):
    return files(TRAIN, TEST)


def printed(form, rows=P):
    return [[form % p for p in row] for row in rows]


@pytest.mark.parametrize(
    ("model", "command"),
    [
        (model, x)
        for model in ("manb", "nb", "lr", "hybrid")
        for x in ("predict", "predict --log", "trace")
    ]
    + [("manb", "predict --exact"), ("manb", "rank"), ("manb", "rank --top 1")],
)
def test_our_own_output_agrees(run, check, model, command):
    name, *options = command.split()
    text = run(
        name, *STORED[: 1 if name == "rank" else 2], "--model", model, *options
    ).out
    assert check(STORED, text, "--model", model)["agree"]


@pytest.mark.parametrize("model", ["manb", "hybrid"])
def test_a_stored_trace_still_opens_whole(run, model):
    result = run(
        "check", *STORED, HERE / f"stored/{model}-trace.json", "--model", model
    )
    assert (result.status, "not compared" in result.err) == (0, False)


def test_ids_and_labels_that_a_spreadsheet_would_run_are_read_back(run, check, write):
    header = ["who", "u", "v", "w", "class"]
    tables = (
        [[f"=r{k}", *x] for k, x in enumerate(sample(N, ["=x", "@y", "a"]))]
        for N in (60, 8)
    )
    paths = [write(as_csv(rows, header), f"{len(rows)}") for rows in tables]
    first, *lines = run(*paths, "--id", "who").out.splitlines(keepends=True)
    text = "".join([first, *lines[::-1]])
    assert check(paths, text, "--id", "who")["reading"][-1] == "rows matched by 'who'"
    assert check(paths, text, "--id", "who")["agree"]
    assert check(paths, text.replace(",'=x,", ",'@y,"), "--id", "who")["agree"] is False


LAYOUTS = {
    "P(class)": lambda P: as_csv([p[::-1] for p in P], ["P(c)", "P(b)", "P(a)"]),
    "bare names": lambda P: as_csv([p[::-1] for p in P], [*"cba"]),
    "no heading": lambda P: as_csv(P, None, " "),
    "row names": lambda P: as_csv([[k, *p] for k, p in enumerate(P)], ["", *"abc"]),
    "write.table": lambda P: as_csv(
        [[k, *p] for k, p in enumerate(P, 1)], [*"abc"], " "
    ),
    "savetxt": lambda P: (
        "# c b a\n" + as_csv(printed("%.18e", [p[::-1] for p in P]), None, " ")
    ),
    "rows": lambda P: as_csv(
        [[k + 1, BEST[k], *P[k]] for k in range(8)][::-1], ["row", "predicted", *"abc"]
    ),
    "decimal commas": lambda P: as_csv(P, [*"abc"], ";").replace(".", ","),
    "JSON": json.dumps,
    "a frame as JSON": lambda P: json.dumps([dict(zip("cba", p[::-1])) for p in P]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_way_to_write_the_layout_is_read_cell_for_cell(check, paths, layout):
    report = check(paths, LAYOUTS[layout](P))
    assert (report["agree"], report["compared"]) == (True, 24)
    wrong = [list(row) for row in P]
    wrong[4][2] *= 1 + 1e-7
    (worst,) = check(paths, LAYOUTS[layout](wrong))["worst_rows"]
    assert list(worst.values()) == [5, "c", approx(P[4][2], rel=1e-12), wrong[4][2]]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a,b,c\n",
        as_csv(P[:-1], [*"abc"]),
        as_csv([p[:2] for p in P], [*"ab"]),
        as_csv(P, ["p0", "p1", "p2"]),
        as_csv(P, [0, 1, 2]),
        as_csv([[*p, "a"] for p in P], [*"abc", "guess"]),
        as_csv([[*p, 1] for p in P], [*"abc", "predicted"]),
        as_csv([[1, *p] for p in P], ["row", *"abc"]),
        as_csv([map(math.log, p) for p in P], [*"abc"]),
        as_csv([[100 * x for x in p] for p in P], [*"abc"]),
        as_csv([[t] for t in BEST], ["predicted"]),
        'a,b,c\n"0.1,0.2',
    ],
    ids=range(13),
)
def test_any_other_layout_stops_with_the_expected_heading(check, paths, text):
    assert "expected the heading P(a),P(b),P(c) " in check(paths, text)["stop"]


@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("their-headings/right.csv", "--model nb", 2),
        ("their-headings/wrong.csv", "--model nb", 2),
        ("their-labels/predict.csv", "--model nb", 2),
        ("their-labels/pycaret.csv", "--model nb", 2),
        ("their-encoding/theirs.csv", "--model nb --encoding cp1251", 0),
        ("their-order/theirs.json", "", 0),
    ],
)
def test_files_that_other_tools_wrote(run, name, options, status):
    path = HERE / "theirs" / name
    paths = path.with_name("train.csv"), path.with_name("test.csv"), path
    assert run("check", *paths, *options.split()).status == status


@pytest.mark.parametrize(
    "text",
    [
        "P(да),P(нет)\n0.500000,0.500000",
        '{"classes": ["да", "нет"], "class_counts": [1, 1]}',
    ],
)
def test_their_file_is_read_in_the_datas_encoding_or_gets_no_verdict(run, write, text):
    paths = (
        write("x,class\np,да\np,нет\n".encode("cp1251")),
        write("x\np\n", "test.csv"),
    )
    for encoding, status in [("cp1251", 0), ("utf-8", 2)]:
        theirs = write(text.encode(encoding), "theirs")
        result = run("check", *paths, theirs, "--encoding", "cp1251", "--header")
        assert result.status == status, result.err


@pytest.mark.parametrize(
    ("classes", "header", "columns"),
    [
        ("01", "0,1", "{0},{1}"),
        ("01", "1,0", "{1},{0}"),
        ("01", "P(0)", "{0}"),
        ("01", "", "{0},{1}"),
        (["10", "2"], "", "{0},{1}"),
        (["10", "2"], "", "{1},{0}"),
    ],
)
def test_two_classes_named_like_numbers(check, files, classes, header, columns):
    train = sample(60, classes)
    lines = [columns.format(*p) for p in probabilities("manb", train, TEST)[1]]
    assert check(files(train, TEST), "\n".join([header, *lines]))["agree"]


@pytest.mark.parametrize(
    ("form", "unit"), [("%.3f", 1e-3), ("%g", 1e-6), ("%.3e", 1e-4), ("%.17g", 1e-8)]
)
def test_the_tolerance_follows_the_printed_digits(check, paths, form, unit):
    assert check(paths, as_csv(printed(form)))["agree"]
    off = [[P[0][0] + 1.2 * unit, *P[0][1:]], *P[1:]]
    assert check(paths, as_csv(printed(form, off)))["different"] == 1


def test_few_digits_get_a_caveat_and_a_guess_does_not_agree(check, paths):
    assert "so few digits" in check(paths, as_csv(printed("%.2f")))["caveat"]
    assert check(paths, as_csv(printed("%.0f")))["agree"] is False


@pytest.mark.parametrize("form", ["%.18e", "%r", "%.8g"])
def test_single_precision_is_recognised(check, paths, form):
    def text(factor):
        rows = ([p * factor for p in row] for row in P)
        return as_csv(
            printed(form, [struct.unpack("3f", struct.pack("3f", *x)) for x in rows])
        )

    assert (check(paths, text(1))["agree"], check(paths, text(1.001))["agree"]) == (
        True,
        False,
    )


def test_jsonlites_rounding_is_allowed_for_and_no_more(check):
    paths = [
        HERE.parents[1] / f"docs/examples/{name}.csv" for name in ("train", "test")
    ]
    text = (HERE / "theirs/jsonlite.json").read_text()
    for number, agree in [("-3.0018", True), ("-3.0016", False)]:
        assert (
            check(paths, text.replace("-3.0018", number), "--arc-prior", "1/2")["agree"]
            is agree
        )


def test_a_tolerance_is_advised_only_if_it_agrees(check, paths):
    for factor, options in [(1.0005, {"tolerance": 1e-3}), (1.002, None)]:
        text = as_csv([[p * factor for p in row] for row in P])
        assert (check(paths, text)["advice"] or {}).get("options") == options
        assert check(paths, text, "--tolerance", 1e-3)["agree"] == bool(options)


@pytest.mark.parametrize("factor", [0, 1, 2])
def test_a_tiny_probability_is_compared_as_a_logarithm(check, files, factor):
    train = [[x] * 30 + [t] for x, t in ["pa", "qb"] * 8]
    test = [["p"] * k + ["?"] * (30 - k) for k in (30, 20, 1)]
    _, rows = probabilities("nb", train, test)
    assert rows[0][1] < 1e-25
    rows[0][1] *= factor
    assert check(files(train, test), as_csv(rows), "--model", "nb")["agree"] is (
        factor == 1
    )


@pytest.mark.parametrize(
    "text", ["NaN", "NA", "inf", "-0.25", "1e999", "1e-99999999999"]
)
def test_a_cell_that_is_no_probability_disagrees(check, paths, text):
    report = check(paths, as_csv([*P[:3], [text, *P[3][1:]], *P[4:]], [*"abc"]))
    assert (report["different"], report["worst_rows"][0]["row"]) == (1, 4)


@pytest.mark.parametrize(
    ("model", "options", "causes"),
    [
        ("manb", {"arc_prior": 0.03}, {"arc-prior": 0.03}),
        ("manb", {"smoothing": 0.25}, {"smoothing": 0.25}),
        ("manb", {"missing": "level"}, {"missing-footnote": None}),
        ("nb", {"class_prior": dict.fromkeys("abc", 1)}, {"class-prior-uniform": None}),
        (
            "manb",
            {"arc_prior": 1, "class_prior": "frequency"},
            {"no-averaging": None, "class-prior-unsmoothed": None},
        ),
        ("lr", {"ridge": 3}, {"ridge": 3}),
    ],
)
def test_a_convention_is_named_and_its_advice_works(
    check, paths, model, options, causes
):
    text = as_csv(probabilities(model, TRAIN, TEST, **options)[1])
    report = check(paths, text, "--model", model)
    flags = " ".join(report["advice"]["description"].split("`")[1::2]).split()
    assert named(report) == causes
    assert check(paths, text, "--model", model, *flags)["agree"]


def test_levels_are_named_from_a_few_rows_of_a_long_test_file(check, files):
    test = [*TEST * 30, ["new", "p", "p"]]
    for levels, causes in [
        ({"x1": ["p", "q", "new"]}, {"levels-include-test": None}),
        ({f"x{i}": [*"pqrst"] for i in (1, 2, 3)}, {"declared-levels": 5}),
    ]:
        text = as_csv(probabilities("manb", TRAIN, test, levels=levels)[1])
        assert named(check(files(TRAIN, test), text)) == causes


def test_no_value_is_named_that_merely_fits_one_number(check, files):
    paths = files(sample(20, "ab"), TEST[:1])
    assert named(check(paths, "a,b\n0.654321,0.345679")) == {}


def test_a_wide_table_is_told_which_arc_prior_it_has(check, files):
    train = sample(30, "ab", levels=["pqr"] * 50)
    paths = files(train, train[:3])
    default, half = (
        as_csv(probabilities("manb", train, train[:3], arc_prior=p)[1])
        for p in (0.4, 0.5)
    )
    assert check(paths, default)["arc_prior"].startswith("min(1/2, 20/n)")
    assert check(paths, half)["advice"]["options"] == {"arc_prior": "1/2"}
    assert check(paths, half, "--arc-prior", "1/2")["arc_prior"].startswith("1/2")
    assert check(paths, default, "--arc-prior", "1/2")["advice"]["options"] == {
        "arc_prior": None
    }


@pytest.mark.parametrize("key", STEPS)
def test_any_one_key_makes_a_trace(check, paths, key):
    report = check(paths, {key: STEPS[key]})
    assert (report["agree"], list(report["largest_errors"])) == (True, [key])


def test_the_first_step_that_diverges_is_shown(check, paths, monkeypatch):
    monkeypatch.setattr(oracle, "marginal", lambda N, a: oracle.estimate(N[0], a))
    theirs = dict(reversed(solved("manb", TRAIN, TEST).steps.items()))
    first = check(paths, theirs)["first_divergence"]
    assert (first["step"], first["indices"]) == ("P(x|D)", ["x1", 0])
    assert first["expected"] == approx((sum(row[0] == "p" for row in TRAIN) + 1) / 62)


def test_a_trace_may_give_some_predictors_rows_and_factorials(check, paths):
    table = [math.lgamma(w + 1) for w in range(100)]
    theirs = {"ln_eq4": {"x3": STEPS["ln_eq4"][2]}, "ln_eq2": {"5": STEPS["ln_eq2"][5]}}
    assert (
        check(paths, theirs | {"lnfact": {"61": table[61]}, "mine": 1})["compared"] == 5
    )
    assert [check(paths, {"lnfact": x})["agree"] for x in (table, table[1:])] == [
        True,
        False,
    ]


def test_classes_and_levels_are_matched_by_name(check, paths):
    counts = [row[::-1] for row in STEPS["counts"][1]][::-1]
    frame = [dict(zip("rqp", row), _row=t) for t, row in zip("cba", counts)]
    listed = {"classes": [*"cba"], "levels": {"x2": [*"rqp"]}, "counts": {"x2": counts}}
    assert check(paths, listed)["agree"]
    assert check(paths, {"counts": {"x2": frame}})["compared"] == 9
    assert check(paths, listed | {"levels": {"x2": [*"qrp"]}})["agree"] is False
    assert "own order" in check(paths, {"counts": {"x2": counts}})["stop"]
    assert "one of the keys 'x1'" in check(paths, {"ln_eq6": {"X1": -1.5}})["stop"]


def test_a_table_may_come_as_rs_long_data_frame(check, paths):
    rows = [
        {"Var1": t, "Var2": x, "Freq": N}
        for t, row in zip("abc", STEPS["counts"][1])
        for x, N in zip("pqr", row)
    ]
    assert check(paths, {"counts": {"x2": rows[::-1]}})["agree"]
    rows[4]["Freq"] += 1
    assert check(paths, {"counts": {"x2": rows}})["different"] == 1
    other = [{"t": x["Var1"], "x": x["Var2"], "n": x["Freq"]} for x in rows]
    assert "lay it out" in check(paths, {"counts": {"x2": other}})["stop"]


def test_without_a_heading_the_classes_may_be_in_rs_order(check, files):
    train, prior = sample(60, ["no", "Yes"]), {"no": 0.7, "Yes": 0.3}
    classes, rows = probabilities("manb", train, TEST, class_prior=prior)
    text = as_csv([[row[classes.index(t)] for t in prior] for row in rows])
    paths = files(train, TEST)
    assert check(paths, text, "--class-prior", "no=0.7,Yes=0.3")["agree"]
    assert check(paths, text)["agree"] is False


def test_a_logistic_fit_may_have_its_own_reference_class_and_levels(check, paths):
    turned = [[*row[:-1], {"a": "z"}.get(row[-1], row[-1])] for row in TRAIN]
    found = solved("lr", turned, TEST, levels={"x2": [*"rpq"]})
    theirs = {"classes": [*"bca"], "levels": {"x2": [*"rpq"]}, "ln_eq04": found.ln_p}
    theirs["coefficients"] = found.fit["coefficients"]
    assert check(paths, theirs, "--model", "lr")["compared"] == 3 + 3 + 24 + 14
    assert check(paths, theirs, "--model", "lr")["agree"]
    assert (
        check(paths, theirs | {"levels": {"x2": [*"rqp"]}}, "--model", "lr")["agree"]
        is False
    )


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

    stored = json.loads((HERE / "stored/hybrid-trace.json").read_text())
    plain, r = (check(STORED, x, "--model", "hybrid") for x in (stored, as_r(stored)))
    assert (r["agree"], r["compared"]) == (True, plain["compared"])


def test_either_fit_of_separated_classes_agrees(run, check, files):
    train = [[x, t] for x, t in ["pa"] * 5 + ["qa", "qa", "qb", "qb", "qb"]]
    paths, lr = files(train, [["p"], ["q"]]), ("--model", "lr")
    _, padded = probabilities("lr", train, [["p"], ["q"]])
    assert check(paths, as_csv(padded), *lr)["caveat"] is None
    assert "separated" in check(paths, "1,1e-9\n0.400000,0.600000", *lr)["caveat"]
    assert check(paths, "0.999,0.001\n0.400,0.600", *lr)["agree"] is False
    for options in [(), ("--ridge", 0)]:
        assert check(paths, run("trace", *paths, *lr, *options).out, *lr)["agree"]
    assert check(paths, as_csv(padded), *lr, "--ridge", 0)["advice"]["options"] == {
        "ridge": None
    }


def test_a_new_row_between_separated_classes_gets_no_verdict(check, files):
    train = [[k + 0.5, "ab"[k > 5]] for k in range(12)]
    paths = files(train, [[0.5], [11.5], [6.05]])
    assert (
        "no verdict"
        in check(paths, "1,1e-20\n1e-20,1\n0.3141,0.6859", "--model", "lr")["stop"]
    )


def test_the_class_coded_as_one_number_is_named(run, check, tmp_path, monkeypatch):
    run("verify", "--vectors", tmp_path, "--model", "hybrid")
    paths = [tmp_path / "boundary/middle" / name for name in ("train.csv", "test.csv")]
    tables = ([x.split(",") for x in path.read_text().split()[1:]] for path in paths)
    monkeypatch.setattr(oracle, "gaussian_targets", lambda y: [y])
    found = solved("hybrid", *tables)
    search = {"method": "iamb", "test": "cor", "boundary": found.boundary}
    theirs = {"searches": [search], "boundary": found.boundary, "ln_eq04": found.ln_p}
    (cause,) = check(paths, theirs, "--model", "hybrid")["explanations"]
    assert "the class coded as one number" in cause["description"]


def test_a_ranking_may_put_what_says_nothing_last_or_by_its_odds(check, files):
    train = [["k", *row] for row in sample(200, levels=["pqr", "pq"] * 2)]
    for k, row in enumerate(train):
        row[1] = "pqr"[k % 3]
    paths, arcs = files(train, train[:1]), solved("manb", train, []).arcs
    by_odds = sorted(arcs, key=lambda name: -arcs[name][1])
    last = sorted(by_odds, key="x1".__eq__)
    assert by_odds != last
    for order, agree in [
        (by_odds, True),
        (last, True),
        (last[:2], True),
        (last[1:], False),
    ]:
        lines = [[name, *arcs[name][:2]] for name in order]
        assert (
            check(paths, as_csv(lines, ["predictor", "posterior", "ln_odds"]))["agree"]
            is agree
        )


def fitted():
    return MANB().fit([row[:-1] for row in TRAIN], [row[-1] for row in TRAIN])


@pytest.mark.parametrize(
    "form",
    [list, lambda P: [dict(zip("abc", p)) for p in P], lambda P: {"probabilities": P}],
)
def test_python_objects_take_the_place_of_a_path(form):
    for rows, agree in [(P, True), ([[0.5, 0.25, 0.25], *P[1:]], False)]:
        assert check_model(fitted(), TEST, form(rows))["agree"] is agree


@pytest.mark.peers
def test_an_array_a_frame_and_savetxt_in_single_precision(tmp_path):
    import numpy as np
    import pandas as pd

    joint = np.exp(np.float32(STEPS["ln_eq2"])) * np.float32(STEPS["class_prior"])
    np.savetxt(tmp_path / "p.txt", joint / joint.sum(1, keepdims=True))
    frame = pd.DataFrame(np.array(P)[:, ::-1], columns=[*"cba"])
    for theirs in (np.array(P), frame, {"ln_eq1": np.log(P)}, tmp_path / "p.txt"):
        assert check_model(fitted(), TEST, theirs)["agree"]


def test_an_unpickled_model_asks_for_a_new_fit():
    with pytest.raises(InputError, match="call fit again"):
        check_model(pickle.loads(pickle.dumps(fitted())), TEST, P)


@pytest.mark.parametrize(
    "options",
    [
        {"theirs": None},
        {"theirs": {"x": object()}},
        {"tolerance": "1"},
        {"encoding": 8},
    ],
)
def test_an_argument_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        check_model(fitted(), TEST, **{"theirs": P} | options)


LEAVES = [
    None,
    True,
    0,
    -1,
    10**400,
    0.5,
    1e308,
    -1e308,
    5e-324,
    math.nan,
    "-inf",
    "u",
    "²",
]
KEYS = st.sampled_from(
    ["0", "1", "99", "²", "٣", "u", "x", "_row", "given", "tests", ""]
)
JUNK = st.recursive(
    st.sampled_from(LEAVES),
    lambda s: st.lists(s, max_size=4) | st.dictionaries(KEYS, s, max_size=3),
    max_leaves=6,
)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["manb", "hybrid"])
@settings(suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_shape_of_a_trace_gives_a_traceback(check, model, data):
    stored = json.loads((HERE / f"stored/{model}-trace.json").read_text())
    keys = data.draw(st.lists(st.sampled_from(list(stored)), min_size=1, max_size=3))
    theirs = parent = {key: stored[key] for key in keys}
    place = keys[0]
    for _ in range(data.draw(st.integers(0, 4))):
        if isinstance(inner := parent[place], list | dict) and inner:
            places = list(inner) if isinstance(inner, dict) else range(len(inner))
            parent, place = inner, data.draw(st.sampled_from(places))
    parent[place] = data.draw(JUNK)
    report = check(STORED, theirs, "--model", model)
    assert report["agree"] is not None or "theirs: " in report["stop"]
