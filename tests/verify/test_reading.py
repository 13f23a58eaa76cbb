"""`check` reads what other tools write, and says how it read it."""

import json
import math
from pathlib import Path

import pytest
from verify import programs
from verify.programs import as_csv

from manb_ref import MANB, InputError
from manb_ref.verify import check as check_model

THEIRS = Path(__file__).parent / "theirs"
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
TRAIN, TEST = programs.sample(60), programs.sample(8, seed=2)
VALUES = programs.manb(TRAIN, TEST)
P = VALUES["probabilities"]
BEST = ["abc"[row.index(max(row))] for row in P]


@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("their-headings/right.csv", "--model nb", 0),
        ("their-headings/wrong.csv", "--model nb", 1),
        ("their-labels/predict.csv", "--model nb", 1),
        ("their-labels/pycaret.csv", "--model nb", 0),
        ("their-encoding/theirs.csv", "--model nb --encoding cp1251", 0),
        ("their-order/theirs.json", "", 0),
    ],
)
def test_files_that_other_tools_wrote(run, name, options, status):
    path = THEIRS / name
    paths = path.with_name("train.csv"), path.with_name("test.csv"), path
    assert run("check", *paths, *options.split()).status == status


def test_their_file_may_be_in_utf_8_beside_data_that_is_not(run, write):
    folder = THEIRS / "their-encoding"
    path = write((folder / "theirs.csv").read_text("cp1251"))
    options = "--model", "nb", "--encoding", "cp1251"
    assert (
        run("check", folder / "train.csv", folder / "test.csv", path, *options).status
        == 0
    )


def test_their_file_may_have_the_datas_delimiter(check, write):
    paths = [
        write(as_csv(rows, delimiter=":"), f"{len(rows)}") for rows in (TRAIN, TEST)
    ]
    for delimiter in ":,":
        assert check(paths, as_csv(P, [*"abc"], delimiter), "--delimiter", ":")["agree"]


def test_jsonlites_rounding_is_allowed_for_and_no_more(check):
    paths, text = (
        (EXAMPLES / "train.csv", EXAMPLES / "test.csv"),
        THEIRS / "jsonlite.json",
    )
    assert check(paths, text.read_text())["agree"]
    assert not check(paths, text.read_text().replace("-3.0018", "-3.0016"))["agree"]


@pytest.mark.parametrize(
    ("classes", "header"),
    [
        (["has event", "no event"], "no.event,has.event"),
        (["event", "no event"], "prob.no.event,prob.event"),
        (["<=50K", ">50K"], "X.50K,X..50K"),
        (["-1", "1"], "X1,X.1"),
        (["-1", "1"], "p1,p-1"),
        (["0", "1"], "prediction_score_1,prediction_score_0"),
        (["0", "1"], "1.0,0.0"),
        (["No", "Yes"], "yes_prob,no_prob"),
        (["no", "yes"], "P.yes.,P.no."),
        (["no", "yes"], "# yes,no"),
        (["no", "yes"], "yes,other"),
    ],
)
def test_headings_name_their_classes_in_any_dress(check, files, classes, header):
    train, test = programs.sample(60, classes), programs.sample(8, classes, 2)
    rows = programs.manb(train, test)["probabilities"]
    assert check(files(train, test), as_csv([p[::-1] for p in rows], [header]))["agree"]
    assert not check(files(train, test), as_csv(rows, [header]))["agree"]


def test_mlr3s_rows_are_matched_by_their_numbers_and_its_truth_is_no_prediction(
    check, files
):
    header = ["row_ids", "truth", "response", "prob.a", "prob.b", "prob.c"]
    rows = [[k + 1, "c", BEST[k], *P[k]] for k in (3, 1, 0, 2, 7, 6, 5, 4)]
    report = check(files(TRAIN, TEST), as_csv(rows, header))
    assert report["agree"]
    assert report["reading"] == [
        "column 'response' as the predicted class, 'prob.a' as P(a), 'prob.b' as P(b), "
        "'prob.c' as P(c)",
        "rows matched by 'row_ids'",
        "not read: 'truth'",
    ]
    rows[0][2] = "abc"[P[3].index(min(P[3]))]
    found = check(files(TRAIN, TEST), as_csv(rows, header))["first_divergence"]
    assert found["path"] == "predicted[3]"


def test_rows_are_matched_by_the_id_column(check, files):
    train, test = (
        [[f"r{k}", *x] for k, x in enumerate(rows)] for rows in (TRAIN, TEST)
    )
    text = as_csv([[f"r{k}", *p] for k, p in enumerate(P)][::-1], ["who", *"abc"])
    assert check(files(train, test, ["who", *programs.NAMES]), text, "--id", "who")[
        "agree"
    ]


def test_a_trace_in_its_own_order_of_levels_is_still_compared(check, files):
    counts = [row[::-1] for row in VALUES["counts"][1]]
    theirs = {"levels": {"v": [*"rqp"]}, "counts": {"v": counts}}
    assert check(files(TRAIN, TEST), theirs)["agree"]
    assert not check(files(TRAIN, TEST), theirs | {"levels": {"v": [*"qrp"]}})["agree"]


def test_an_agreement_says_what_it_could_not_see(check, files):
    def unseen(train, prior):
        text = as_csv(programs.manb(train, TEST, (), prior)["probabilities"], [*"abc"])
        return " ".join(
            check(files(train, TEST), text, "--arc-prior", prior)["not_seen"]
        )

    plain, other = unseen(TRAIN, 0.5), unseen(programs.sample(60, gaps=0.1), 0.25)
    for phrase in ("gaps in training", "a prior of 1/2 hides"):
        assert (phrase in plain, phrase in other) == (True, False)


def ranking(prior=0.5):
    values = programs.manb(TRAIN, TEST, arc_prior=prior)
    lines = [
        [name, math.exp(arc), arc - no_arc, eq6 - eq7]
        for name, arc, no_arc, eq6, eq7 in zip(
            "uvw", *(values[f"ln_eq{k}"] for k in "4567")
        )
    ]
    return [[k, *line] for k, line in enumerate(sorted(lines, key=lambda x: -x[2]), 1)]


def test_a_ranking_is_compared_by_its_values_and_its_order(run, check, files):
    paths, header = (
        files(TRAIN, TEST),
        "rank predictor posterior ln_odds ln_bayes_factor",
    )
    assert check(paths, run("rank", paths[0], "--top", 2).out)["compared"] == 2 * 4
    assert check(paths, as_csv(ranking(), header.split()))["agree"]
    report = check(paths, as_csv(ranking(0.02), header.split()))
    assert report["causes"] == {"arc-prior": 0.02}
    names = [[line[1]] for line in ranking()]
    assert check(paths, as_csv(names, ["predictor"]))["agree"]
    report = check(paths, as_csv(names[1:], ["predictor"]))
    assert (report["first_divergence"]["path"], report["causes"]) == ("ranking[0]", {})


def fitted():
    return MANB().fit([x[:-1] for x in TRAIN], [x[-1] for x in TRAIN]), [
        x[:-1] for x in TEST
    ]


@pytest.mark.filterwarnings("ignore::manb_ref.Note")
@pytest.mark.parametrize(
    "form",
    [
        lambda P: P,
        lambda P: [dict(zip("cba", row[::-1])) for row in P],
        lambda P: dict(zip("abc", zip(*P))),
        lambda P: {"probabilities": P},
    ],
    ids=["rows", "dicts", "columns", "trace"],
)
def test_python_objects_take_the_place_of_a_path(write, form):
    for rows, agree in [(P, True), ([[0.5, 0.25, 0.25], *P[1:]], False)]:
        assert check_model(*fitted(), form(rows))["agree"] == agree
        assert check_model(*fitted(), write(json.dumps(form(rows))))["agree"] == agree


@pytest.mark.peers
@pytest.mark.filterwarnings("ignore::manb_ref.Note")
def test_an_array_a_frame_and_savetxt(tmp_path):
    import numpy as np
    import pandas as pd

    array = np.array(P)
    np.savetxt(tmp_path / "p.txt", array[:, ::-1], header="c b a")
    frame = pd.DataFrame(array[:, ::-1], columns=[*"cba"])
    for theirs in (array, frame, {"ln_eq1": np.log(array)}, tmp_path / "p.txt"):
        assert check_model(*fitted(), theirs)["agree"]


@pytest.mark.parametrize(
    "options",
    [
        {"theirs": None},
        {"theirs": {"x": object()}},
        {"tolerance": "1"},
        {"encoding": 8},
    ],
    ids=range(4),
)
def test_an_argument_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        check_model(*fitted(), **{"theirs": P} | options)


TWO = programs.sample(60, "ab"), programs.sample(12, "ab", 2)
Q = programs.manb(*TWO)["probabilities"]
SECOND = [int(b > a) for a, b in Q]


def labelled(name, labels):
    return as_csv([[*p, t] for p, t in zip(Q, labels)], ["a", "b", name])


def test_a_series_of_the_second_class_headed_0_is_refused(run, write, files):
    train, test = programs.sample(60, "01"), programs.sample(8, "01", 2)
    rows = [p[1:] for p in programs.manb(train, test)["probabilities"]]
    paths = files(train, test)
    assert "head it P(0)" in run("check", *paths, write(as_csv(rows, [0]))).error
    assert run("check", *paths, write(as_csv(rows, ["P(1)"]))).status == 0


@pytest.mark.parametrize("header", ["prediction,confidence", "Label,Score"])
def test_a_label_may_come_with_its_own_probability(check, files, header):
    assert {*SECOND} == {0, 1}
    for factor in (1, 1.01):
        rows = [["ab"[t], p[t] * factor] for p, t in zip(Q, SECOND)]
        assert check(files(*TWO), as_csv(rows, [header]))["agree"] == (factor == 1)
    rows = [["ab"[t], p[1]] for p, t in zip(Q, SECOND)]
    assert check(files(*TWO), as_csv(rows, [header]))["agree"]


@pytest.mark.parametrize(
    ("name", "spelt"), [("label", "ab"), ("pred", "01"), ("pred", "12")]
)
def test_labels_are_compared_under_any_name_or_as_codes(check, files, name, spelt):
    assert check(files(*TWO), labelled(name, [spelt[t] for t in SECOND]))["agree"]
    report = check(files(*TWO), labelled(name, [spelt[1 - t] for t in SECOND]))
    assert (report["different"], "threshold" in report["caveat"]) == (12, False)


def test_a_column_that_is_or_may_be_the_truth_is_no_prediction(check, files, write):
    paths = files(*TWO)
    report = check(paths, labelled("label", [row[-1] for row in TWO[1]]))
    assert (report["agree"], report["caveat"]) == (True, None)
    bare = write(as_csv([row[:-1] for row in TWO[1]], [*"uvw"]), "bare.csv")
    report = check([paths[0], bare], labelled("label", ["ba"[t] for t in SECOND]))
    assert report["agree"]
    assert "'label' was not compared" in report["caveat"]
    assert "in 12 of 12 rows" in report["caveat"]


def test_labels_by_another_threshold_are_told_apart(check, files):
    least = min(b for _, b in Q)
    report = check(files(*TWO), labelled("predict", ["ab"[b > least] for _, b in Q]))
    assert not report["agree"]
    assert report["caveat"].startswith("every probability agrees")
    assert "threshold" in report["caveat"]


def test_a_second_column_of_probabilities_is_compared_or_said_not_to_be(check, files):
    rows = [[a, b / 2] for a, b in Q]
    assert check(files(*TWO), as_csv(rows, ["a", "P_b"]))["different"] == 12
    assert "'other'" in check(files(*TWO), as_csv(rows, ["a", "other"]))["caveat"]


def test_a_ranking_may_be_headed_feature(check, files):
    names = [[line[1]] for line in ranking()]
    assert check(files(TRAIN, TEST), as_csv(names, ["feature"]))["agree"]
