"""The ladder, on the oracle: as it is, with other conventions, and with one fault each."""

import csv
import json
import math
import struct
import sys
from fractions import Fraction
from itertools import count
from pathlib import Path

import oracle
import pytest
from pytest import approx
from verify.ports import as_csv, named, port, probabilities, sample

from manb_ref import MANB, Hybrid, InputError, LogisticRegression, NaiveBayes
from manb_ref.verify import verify_predictions

MODELS = {"manb": MANB, "nb": NaiveBayes, "lr": LogisticRegression, "hybrid": Hybrid}
PYTHON = sys.executable, "-I", "-S"
PORT = Path(__file__).parents[2] / "docs/examples/port.py"
RIGHT = vars(oracle).copy()
slow = pytest.mark.slow


def cases(text_of=lambda case: case[0], **groups):
    """Parameters, of which those under `slow` are marked so."""
    return [
        pytest.param(
            *case, id=str(text_of(case)), marks=[slow] if mark == "slow" else []
        )
        for mark, group in groups.items()
        for case in group
    ]


def single(x):
    return struct.unpack("f", struct.pack("f", x))[0]


def cells(change):
    return lambda train, test: (
        [[*map(change, row[:-1]), row[-1]] for row in train],
        [list(map(change, row)) for row in test],
    )


def rows(change):
    return lambda train, test: (change(train), test)


@pytest.mark.parametrize(
    ("model", "options"),
    cases(
        text_of=lambda case: case,
        quick=[("manb", {}), ("lr", {})],
        slow=[
            ("nb", {"class_prior": "frequency", "missing": "level"}),
            ("manb", {"select": "boundary", "arc_prior": 0.1}),
            ("nb", {"smoothing": 0.5}),
            ("lr", {"select": "boundary", "ridge": 2}),
            ("hybrid", {}),
            ("hybrid", {"select": "all", "lr_missing": "drop", "missing": "level"}),
        ],
    ),
)
def test_a_right_program_climbs_the_whole_ladder(model, options):
    report = verify_predictions(port(model, **options), MODELS[model](**options))
    assert (report["agree"], report["caveat"], report["advice"]) == (True, None, None)
    assert {"test-gaps", "training-gaps", "values", "size"} < {*report["passed_stages"]}


@slow
@pytest.mark.parametrize("model", MODELS)
def test_our_own_command_climbs_the_whole_ladder(run, model):
    ours = sys.executable, "-m", "manb_ref", "{train}", "{test}", "--model", model
    result = run("verify", "--model", model, "--timeout", 120, "--", *ours)
    assert (result.status, "no answer" in result.out) == (0, False), result.out


@slow
def test_either_pick_at_line_14_is_right(monkeypatch):
    monkeypatch.setattr(oracle, "last_pick", lambda i, j: i)
    report = verify_predictions(port("hybrid"), Hybrid(), skip_stage="size")
    assert (report["agree"], "line 14" in report["caveat"]) == (True, True)


@pytest.mark.parametrize(
    ("model", "ours", "theirs", "options"),
    cases(
        text_of=lambda case: case[-1],
        quick=[
            ("nb", {}, {"class_prior": "frequency"}, {"class_prior": "frequency"}),
            ("lr", {}, {"ridge": 0.25}, {"ridge": 0.25}),
        ],
        slow=[
            ("manb", {}, {"arc_prior": 0.5}, {"arc_prior": "1/2"}),
            ("manb", {"arc_prior": 0.5}, {}, {"arc_prior": None}),
            ("manb", {}, {"arc_prior": Fraction(1, 3)}, {"arc_prior": "1/3"}),
            ("manb", {}, {"missing": "level"}, {"missing": "level"}),
            ("lr", {}, {"lr_missing": "drop"}, {"lr_missing": "drop"}),
            ("hybrid", {}, {"select": "all"}, {"select": "all"}),
            ("hybrid", {}, {"threshold": 0.1}, {"threshold": 0.1}),
            (
                "manb",
                {},
                {"arc_prior": 1, "class_prior": "frequency", "smoothing": 0.5},
                {"arc_prior": "1", "class_prior": "frequency", "smoothing": 0.5},
            ),
        ],
    ),
)
def test_a_convention_is_told_as_the_options_that_agree(model, ours, theirs, options):
    program = port(model, **theirs)
    assert (
        verify_predictions(program, MODELS[model](**ours))["advice"]["options"]
        == options
    )
    assert verify_predictions(program, MODELS[model](**options))["agree"]


def estimate_adds_two(N, a):
    return [Fraction(n + a) / (sum(N) + 2 * a) for n in N]


def weak_arcs_dropped(arc, given_t, overall):
    return overall if arc < 1e-5 else RIGHT["eq3"](arc, given_t, overall)


def counts_in(size):
    return lambda *x: [[n % size for n in row] for row in RIGHT["counts"](*x)]


def few_levels(x, labels, r_i, r_T):
    return RIGHT["counts"]([k and min(k, 15) for k in x], labels, r_i, r_T)


def underflow(tables, x, t):
    return oracle.ln(math.exp(RIGHT["ln_eq2"](tables, x, t)))


# What replaces one of the oracle's functions; the stage; the cause; the most rows left.
@pytest.mark.parametrize(
    ("name", "model", "function", "wrong", "stage", "cause", "most"),
    cases(
        quick=[
            (
                "misprint",
                "manb",
                "eq6",
                lambda N, a: RIGHT["eq6"](N[: len(N[0])], a),
                "arc-weight",
                "eq6-outer-limit",
                3,
            ),
            (
                "hard",
                "manb",
                "eq3",
                lambda w, p, q: p if 2 * w > 1 else q,
                "averaging",
                "hard-selection",
                3,
            ),
            (
                "marginal",
                "manb",
                "marginal",
                lambda N, a: RIGHT["marginal"](N, 0),
                "averaging",
                None,
                3,
            ),
        ],
        slow=[
            ("estimate", "nb", "estimate", estimate_adds_two, "estimates", None, 4),
            (
                "eq7",
                "manb",
                "eq7",
                lambda N, a: RIGHT["eq7"]([*zip(*N)], a),
                "arc-weight",
                None,
                4,
            ),
            ("weak", "manb", "eq3", weak_arcs_dropped, "arc-weight", None, 488),
            (
                "floor",
                "manb",
                "eq3",
                lambda *x: max(RIGHT["eq3"](*x), 1e-4),
                "size",
                None,
                65_538,
            ),
            (
                "n + 1",
                "manb",
                "arc_prior",
                lambda x, n, o: RIGHT["arc_prior"](x, n + 1, o),
                "arc-prior",
                None,
                4,
            ),
            ("bytes", "manb", "counts", counts_in(256), "size", None, 258),
            ("shorts", "nb", "counts", counts_in(65_536), "size", None, 65_538),
            ("levels", "nb", "counts", few_levels, "size", None, 36),
            ("underflow", "nb", "ln_eq2", underflow, "size", None, 14),
            (
                "upper bin",
                "hybrid",
                "bin_of",
                lambda cuts, x: sum(x >= c for c in cuts),
                "discretisation",
                None,
                5,  # with a row less, the search finds nothing or the cut moves
            ),
            (
                "log N",
                "hybrid",
                "cut_cost",
                lambda N, k: RIGHT["cut_cost"](N + 1, k),
                "discretisation",
                None,
                32,
            ),
            (
                "few bins",
                "hybrid",
                "bin_of",
                lambda cuts, x: sum(x > c for c in cuts[:4]),
                "discretisation",
                None,
                60,
            ),
            (
                "one number",
                "hybrid",
                "gaussian_targets",
                lambda y: [y],
                "boundary",
                "class-as-number",
                30,
            ),
            (
                "mean",
                "hybrid",
                "runner_up",
                lambda x: sum(x) / len(x),
                "partition",
                None,
                100,
            ),
            (
                "4 steps",
                "lr",
                "irls",
                lambda *x, **k: RIGHT["irls"](*x, most_steps=4),
                "lr-part",
                None,
                8,
            ),
        ],
    ),
)
def test_a_wrong_step_is_located_and_shrunk(
    monkeypatch, name, model, function, wrong, stage, cause, most
):
    monkeypatch.setattr(oracle, function, wrong)
    report = verify_predictions(port(model), MODELS[model]())
    assert (report["stage"], [*named(report)]) == (stage, [cause] if cause else [])
    assert stage not in report["passed_stages"]
    assert len(report["counterexample"]["train"]) - 1 <= most


@slow
def test_constant_columns_count_toward_the_arc_prior():
    def without_constants(train, test):
        kept = [i for i, column in enumerate(zip(*train)) if len(set(column)) > 1]
        if len(kept) < 2 or len(test[0]) <= 40:
            return train, test
        return [[r[i] for i in kept] for r in train], [
            [r[i] for i in kept[:-1]] for r in test
        ]

    assert verify_predictions(port("manb", without_constants))["stage"] == "arc-prior"


def varying_columns_padded(train, test):
    """As if every column had at least two values."""
    constant = [len(set(column)) == 1 for column in zip(*train)]
    extra = ["other" if k else "?" for k in constant[:-1]]
    return [*train, [*extra, train[0][-1]]] if any(constant) else train, test


@pytest.mark.parametrize(
    ("name", "before", "stage", "causes"),
    cases(
        quick=[
            ("header", rows(lambda x: x[1:]), "output", {"first-row-lost": None}),
            (
                "zero",
                cells(lambda x: "?" if x == "0" else x),
                "values",
                {"value-as-gap": "0"},
            ),
            ("case", cells(str.lower), "values", {"case-folded": None}),
        ],
        slow=[
            ("last", rows(lambda x: x[:-1]), "output", {"last-row-lost": None}),
            (
                "omit",
                rows(lambda x: [r for r in x if "?" not in r]),
                "training-gaps",
                {"complete-cases": None},
            ),
            (
                "gap",
                cells(lambda x: x.replace("?", "gap")),
                "training-gaps",
                {"missing-as-level": None},
            ),
            (
                "-1",
                cells(lambda x: "?" if x == "-1" else x),
                "values",
                {"value-as-gap": "-1"},
            ),
            ("comment", cells(lambda x: x.split("#")[0]), "values", {}),
            ("blank", cells(lambda x: x.split()[0]), "values", {}),
            ("accent", cells(lambda x: x.replace("é", "e")), "values", {}),
            ("31 letters", cells(lambda x: x[:31]), "values", {}),
            ("constant", varying_columns_padded, None, {}),
            (
                "1,024 columns",
                lambda a, b: ([[*r[:-1][:1024], r[-1]] for r in a], b),
                "size",
                {},
            ),
        ],
    ),
)
def test_a_careless_reader_is_caught(name, before, stage, causes):
    report = verify_predictions(port("nb", before), NaiveBayes())
    assert (report["stage"], named(report)) == (stage, causes)


@slow
@pytest.mark.parametrize("key", ["{i}{x}", "x{i}{x}", "{x}{i}"])
def test_keys_that_join_a_column_and_a_value_collide(key):
    def predict(X, y, X_test):
        classes, keys = (
            sorted(set(y)),
            lambda row: [key.format(i=i, x=x) for i, x in enumerate(row, 1)],
        )
        seen = [(one, t) for row, t in zip(X, y) for one in keys(row)]
        r = [len(set(column)) for column in zip(*X)]
        joints = [
            [
                (y.count(t) + 1)
                * math.prod(
                    (seen.count((one, t)) + 1) / (y.count(t) + r_i)
                    for one, r_i in zip(keys(row), r)
                )
                for t in classes
            ]
            for row in X_test
        ]
        return [[p / sum(row) for p in row] for row in joints]

    skipped = ["test-gaps", "training-gaps"]
    report = verify_predictions(predict, NaiveBayes(), skip_stage=skipped)
    assert report["table"] == "keys that collide if a column and a value are joined"


def test_a_lost_row_is_named_though_the_smallest_table_then_lacks_a_class():
    def predict(X, y, X_test):
        classes, rows = sorted(set(y)), list(zip(X, y))[1:]
        r = [len({x[i] for x, _ in rows} - {None}) for i in range(len(X[0]))]

        def joint(x, t):
            own = [row for row, label in rows if label == t]
            seen = [i for i in range(len(x)) if any(row[i] == x[i] for row, _ in rows)]
            counts = ((sum(row[i] == x[i] for row in own), r[i]) for i in seen)
            return (len(own) + 1) * math.prod(
                (N + 1) / (len(own) + k) for N, k in counts
            )

        joints = [[joint(x, t) for t in classes] for x in X_test]
        return [[p / sum(row) for p in row] for row in joints]

    report = verify_predictions(predict, NaiveBayes())
    assert named(report) == {"first-row-lost": None}
    assert len({row[-1] for row in report["counterexample"]["train"][2:]}) == 2


def test_the_counterexample_holds_both_answers():
    report = verify_predictions(port("nb", class_prior="frequency"), NaiveBayes())
    example = report["counterexample"]
    train, test = example["train"][1:], example["test"][1:]
    for key, rule in [("expected", "add-one"), ("received", "frequency")]:
        _, (row,) = probabilities("nb", train, test, class_prior=rule)
        assert example[key] == [approx(row, rel=1e-12)]
    assert len(train) == 3  # the fewest for two unequal classes


@slow
def test_a_convention_does_not_hide_a_later_fault(monkeypatch):
    monkeypatch.setattr(oracle, "marginal", lambda N, a: RIGHT["marginal"](N, 0))
    program = port(class_prior="frequency")
    report = verify_predictions(program)
    assert (report["stage"], named(report)) == ("class-prior", {})
    assert (
        verify_predictions(program, MANB(**report["advice"]["options"]))["stage"]
        == "averaging"
    )


def test_a_class_prior_that_is_no_option_can_be_skipped(monkeypatch):
    monkeypatch.setattr(oracle, "class_prior", lambda classes, y, o: [1] * len(classes))
    report = verify_predictions(port("nb"), NaiveBayes())
    assert named(report) == {"class-prior-uniform": None}
    assert report["advice"]["options"] == {"skip_stage": "class-prior"}
    report = verify_predictions(
        port("nb"), NaiveBayes(), skip_stage=["class-prior", "size"]
    )
    assert (report["agree"], "class-prior" in report["passed_stages"]) == (True, False)
    assert "the stage class-prior, which was skipped" in report["not_seen"]


def test_a_program_for_two_classes_is_told_how_to_climb():
    def predict(X, y, X_test):
        _, _ = set(y)
        return port("lr")(X, y, X_test)

    report = verify_predictions(predict, LogisticRegression())
    assert report["reason"].startswith("it raised ValueError")
    report = verify_predictions(
        predict, LogisticRegression(), **report["advice"]["options"]
    )
    assert (report["agree"], len(report["passed_stages"])) == (True, 9)


@slow
def test_all_stages_lists_each_that_fails():
    program = port("nb", cells(lambda x: x.lower().replace("?", "gap")))
    report = verify_predictions(program, NaiveBayes(), all_stages=True)
    assert (report["stage"], report["failed_stages"]) == (
        "training-gaps",
        ["training-gaps", "values", "lifelike"],
    )
    assert report["passed_stages"][-2:] == ["test-gaps", "size"]


def test_an_order_is_named_unless_it_changes_between_runs():
    calls = count(1)
    assert named(verify_predictions(port(after=lambda p: p[::-1]))) == {
        "class-order": None
    }
    assert named(verify_predictions(lambda *x: port()(*x)[::-1])) == {"row-order": None}
    report = verify_predictions(lambda *x: port()(*x)[:: -1 if next(calls) % 5 else 1])
    assert (report["stage"], report["explanations"]) == (None, [])
    assert "changes between runs" in report["reason"]


@slow
@pytest.mark.parametrize(
    ("printed", "said"),
    [("{:f}".format, "6 decimals hide"), (single, "single precision")],
    ids=["decimals", "single"],
)
def test_an_agreement_says_what_few_digits_hide(printed, said):
    report = verify_predictions(port(after=lambda row: map(printed, row)))
    assert (report["agree"], said in report["caveat"]) == (True, True)


@slow
def test_an_error_near_the_rounding_has_no_stage(monkeypatch):
    monkeypatch.setattr(oracle, "eq3", lambda w, p, q: RIGHT["eq3"](w**1.02, p, q))
    report = verify_predictions(port(after=lambda row: [f"{p:.3f}" for p in row]))
    assert (report["agree"], report["stage"], report["passed_stages"]) == (
        False,
        None,
        [],
    )


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("1 / 0", "exit status 1: ZeroDivisionError"),
        ("import time; time.sleep(60)", "no answer within 0.5 s"),
        ("print('Loading')", "expected the heading P(ant),P(bee)"),
        ("print('{}')", "no probabilities"),
        ("while 1: print('0' * 9999)", "over the limit"),
    ],
)
def test_a_program_that_gives_no_answer_is_told_so(run, code, said):
    timeout = 0.5 if "sleep" in code else 60
    result = run(
        "verify", "--timeout", timeout, "--", *PYTHON, "-c", code, "{train}", "{test}"
    )
    assert result.out.startswith("NO USABLE ANSWER at the stage output")
    assert (result.status, said in result.out) == (1, True)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (
            "print('chatter'); open(sys.argv[1], 'w').write('a,b\\n.5,.5')",
            "AGREE: 1 run",
        ),
        ("pass", "it wrote no file at {out}"),
        ("open(sys.argv[1], 'w').write('0' * 5_000_000)", "over the limit"),
    ],
)
def test_a_program_may_write_to_out(run, files, code, said):
    paths = files([["p", "a"], ["p", "b"]], [["p"]])
    program = *PYTHON, "-c", f"import sys; {code}", "{out}", "{train}", "{test}"
    assert said in run("verify", "--data", *paths, "--", *program).out


def test_own_files_are_shrunk_and_saved(run, write, tmp_path):
    table = [[f"r{k}", x[-1], *x[:-1]] for k, x in enumerate(sample(12, "ab"))]
    header = ["who", "y", "u", "v", "w"]
    paths = [write(as_csv(x, header, ";"), f"{len(x)}") for x in (table, table[:2])]
    options = "--data", *paths, "--id", "who", "--target", "y", "--arc-prior", "u=1/2"
    program = *PYTHON, PORT, "{train}", "{test}"
    for _ in range(2):  # it may replace what it saved
        result = run(
            "verify", *options, "--save", tmp_path / "small", "--json", "--", *program
        )
    example = json.loads(result.out)["counterexample"]
    for name in ("train", "test"):
        with open(tmp_path / "small" / f"{name}.csv") as file:
            assert list(csv.reader(file)) == example[name]
    assert (len(example["train"][0]), len(example["train"])) == (2, 1 + 3)


@pytest.mark.parametrize("option", ["--save", "--vectors", "--export"])
def test_a_users_file_is_refused_before_the_work_starts(run, write, tmp_path, option):
    (tmp_path / "output").mkdir()
    mine = [write("mine", name) for name in ("train.csv", "output/train.csv")]
    where = mine[0] if option == "--export" else tmp_path
    program = (
        ["--", "no-such-program", "{train}", "{test}"] if option == "--save" else []
    )
    assert "would overwrite" in run("verify", option, where, *program).error
    assert [path.read_text() for path in mine] == ["mine", "mine"]


@pytest.mark.parametrize(
    "model", cases(quick=[["manb"]], slow=[["nb"], ["lr"], ["hybrid"]])
)
def test_the_vectors_hold_the_oracles_answers_and_their_own_options(
    run, tmp_path, model
):
    assert run("verify", "--vectors", tmp_path, "--model", model).status == 0
    stages = {path.parent.name for path in tmp_path.glob("*/train.csv")}
    assert stages > {
        "output",
        "class-prior",
        "test-gaps",
        "training-gaps",
        "values",
        "size",
    }
    for folder in (path.parent for path in tmp_path.rglob("train.csv")):
        paths = [folder / f"{name}.csv" for name in ("train", "test", "expected")]
        train, test, (header, *lines) = (
            list(csv.reader(x.read_text("utf-8").splitlines())) for x in paths
        )
        classes, P = probabilities(model, train[1:], test[1:])
        given = [
            [float(line[header.index(f"P({t})")]) for t in classes] for line in lines
        ]
        assert given == [approx(row, rel=1e-6, abs=1e-13) for row in P]
        assert max(len(set(column)) for column in zip(*train[1:])) > 1 < len(train) - 7
        assert (
            run("check", *paths, *(folder / "options.txt").read_text().split()).status
            == 0
        )


@slow
def test_the_hybrids_calculation_shows_its_cuts_and_its_partition(run, tmp_path):
    run("verify", "--vectors", tmp_path, "--model", "hybrid")
    paths = (tmp_path / "lr-part/number" / name for name in ("train.csv", "test.csv"))
    theirs = sys.executable, "-m", "manb_ref", "{train}", "{test}", "--model", "nb"
    out = run(
        "verify",
        "--data",
        *paths,
        "--model",
        "hybrid",
        "--lr-part",
        "x3",
        "--",
        *theirs,
    ).out
    assert "\ncuts of 'x3': " in out
    assert "\nLR part: 'x3'\nNB part: " in out


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("-- x {train}", "both {train} and {test}"),
        ("--random 3 -- x {train} {test}", "--random has no effect"),
        ("--encoding cp1251 -- x {train} {test}", "without --data"),
        ("--two-classes --data a b -- x {train} {test}", "beside --data"),
        ("--all-stages --vectors v", "beside --vectors"),
        ("--skip-stage prior -- x {train} {test}", "takes output, class-prior"),
        ("--id a -- x {train} {test}", "--id is about your own data"),
        ("--class-prior a=.5,b=.5 -- x {train} {test}", "about your own data"),
        ("--ridge 1 -- x {train} {test}", "--ridge has no effect"),
        ("--seed 1 --export -", "--seed has no effect"),
        ("--two-classes -- x", "unless the command has"),
        ("-- no-such-program", "cannot start"),
    ],
)
def test_bad_usage_is_refused(run, options, said):
    assert said in run("verify", *options.split()).error


@pytest.mark.parametrize(
    "options",
    [{"predict": 3}, {"model": MANB}, {"tolerance": "1"}, {"all_stages": "no"}],
    ids=str,
)
def test_an_argument_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        verify_predictions(**{"predict": port()} | options)
