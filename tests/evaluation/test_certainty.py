"""Scores, standard errors and p-values; and one person is never on both sides."""

import csv
import json
import math
import random
import re
import shlex
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean, variance

import pytest
from pytest import approx

from manb_ref import InputError, NaiveBayes, evaluate, read_table

CLINIC = Path(__file__).parents[2] / "docs/examples/clinic-train.csv"


def by_split(path):
    splits = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        splits[row["split"]].append(row)
    return list(splits.values())


def test_the_scores_of_three_classes_follow_their_definitions(tmp_path):
    out = tmp_path / "out.csv"
    report = evaluate(
        read_table(CLINIC), model="lr", target="region", repeats=1, predictions=out
    )
    (rows,), areas = by_split(out), []
    for t in {row["actual"] for row in rows}:
        own = [float(row[f"P({t})"]) for row in rows if row["actual"] == t]
        rest = [float(row[f"P({t})"]) for row in rows if row["actual"] != t]
        areas.append(fmean((a > b) + (a == b) / 2 for a, b in product(own, rest)))
    losses = [-math.log(float(row[f"P({row['actual']})"])) for row in rows]
    found = report["models"]["lr"]
    assert len(areas) == 3
    assert (found["auc"], found["log_loss"]) == approx((fmean(areas), fmean(losses)))
    assert found["accuracy"] == fmean(x["actual"] == x["predicted"] for x in rows)


def test_auc_tells_apart_probabilities_that_round_to_one(run, write):
    # Each of 100 columns triples the odds of yes, or divides them by 3.
    def table(*rows):
        lines = [[*map("x{}".format, range(100)), "class"], *rows]
        return "".join(",".join(line) + "\n" for line in lines)

    train = write(table(*[["a"] * 100 + ["no"], ["b"] * 100 + ["yes"]] * 2))
    test = write(table(["b"] * 100 + ["yes"], ["a"] + ["b"] * 99 + ["no"]), "test.csv")
    result = run(train, test, "--model", "nb")
    assert result.column("P(yes)") == [1, 1]
    assert "AUC 1.0000" in result.err


@pytest.mark.parametrize(
    ("splits", "overlap"),
    [({"repeats": 3, "test_fraction": 0.2}, 120 / 480), ({"folds": 3}, 200 / 400)],
)
def test_the_variance_has_nadeau_and_bengio_s_factor(splits, overlap):
    report = evaluate(read_table(CLINIC), model=["nb", "lr"], **splits)
    nb, lr = report["models"].values()
    factor = 1 / 3 + overlap
    assert nb["accuracy_se"] == approx(math.sqrt(factor * variance(nb["accuracies"])))
    d = [a - b for a, b in zip(nb["accuracies"], lr["accuracies"])]
    t = abs(fmean(d)) / math.sqrt(factor * variance(d))
    # With 2 degrees of freedom, p = 1 - t / sqrt(2 + t^2).
    assert report["comparisons"][0]["p"] == approx(1 - t / math.sqrt(2 + t * t))


def test_models_that_are_equally_good_are_seldom_told_apart():
    # Each model sees one of two columns that follow the class equally often.
    models = {"a": NaiveBayes(ignore=[1]), "b": NaiveBayes(ignore=[0])}
    rng, significant = random.Random(0), 0
    for _ in range(20):
        y = [k % 2 for k in range(100)]
        X = [[t ^ (rng.random() < 0.3) for _ in "ab"] for t in y]
        significant += (
            evaluate(X, y, model=models, repeats=50)["comparisons"][0]["p"] < 0.05
        )
    assert significant <= 3  # of 20 tests at 5%, more would have a chance of 1.6%


def visits(name):
    """30 people, seen one to three times."""
    rng, lines = random.Random(1), [f"{name},trait,class"]
    for person in range(30):
        line = f"p{person},{rng.choice('abc')},{['no', 'yes'][person % 2]}"
        lines += [line] * (1 + person % 3)
    return "\n".join([lines[0], *rng.sample(lines[1:], 60)]) + "\n"


@pytest.mark.parametrize("splits", [("--repeats", 5), ("--folds", 4)])
@pytest.mark.parametrize(
    ("name", "options"),
    [("patient_id", ()), ("PTID", ("--categorical", "all")), ("x", ("--id", "x"))],
)
def test_rows_that_share_an_identifier_stay_on_one_side(
    run, write, tmp_path, splits, name, options
):
    table, out = write(visits(name)), tmp_path / "out.csv"
    result = run("evaluate", table, *splits, *options, "--predictions", out, "--json")
    people = read_table(table)[name]
    for held in by_split(out):
        rows = {int(one["row"]) - 1 for one in held}
        seen = {people[k] for k in rows}
        assert rows == {k for k, person in enumerate(people) if person in seen}
        assert len(seen) in ((3,) if "--repeats" in splits else (7, 8))
    assert f"share a value of '{name}' stay on one side" in result.err
    assert json.loads(result.out)["grouped_by"] == name


@pytest.mark.parametrize(
    ("columns", "grouped_by"),
    [
        ({"patient_id": lambda k: k // 12}, "patient_id"),
        ({"patient_id": lambda k: k // 8, "visit_id": lambda k: k // 2}, "patient_id"),
        ({"patient_id": lambda k: k // 4, "family_id": lambda k: k // 8}, "family_id"),
        ({"nurse_id": lambda k: k % 45, "patient_id": lambda k: k // 4}, "patient_id"),
        ({"nurse_id": lambda k: k % 45, "room_id": lambda k: k // 4}, None),
    ],
)
def test_of_several_identifiers_the_widest_or_the_persons_groups(columns, grouped_by):
    rows = [
        {name: value(k) for name, value in columns.items()}
        | {"x": k % 3, "class": k % 2}
        for k in range(120)
    ]
    if grouped_by is None:
        with pytest.raises(InputError, match="name the person's with --id"):
            evaluate(rows, repeats=1)
    id = None if grouped_by else "room_id"
    assert evaluate(rows, repeats=1, id=id)["grouped_by"] == (grouped_by or id)


@pytest.mark.parametrize(
    ("names", "grouped_by"),
    [(("plot_id", "species_id"), None), (("plot_id", "patient_id"), "patient_id")],
)
def test_an_id_that_never_repeats_settles_only_what_is_unclear(names, grouped_by):
    rows = [
        dict(zip(names, (k % 45, k // 4)))
        | {"record_id": k, "x": k % 3, "class": k % 2}
        for k in range(120)
    ]
    assert evaluate(rows, repeats=1, id="record_id")["grouped_by"] == grouped_by
    for row in rows:
        del row["plot_id"]
    assert evaluate(rows, repeats=1, id="record_id")["grouped_by"] == names[1]


def numbered(values, sizes, label):
    """Value k of 30 has `sizes(k)` rows, all of the class `label(k)`."""
    rows = [
        {"chick": values(k), "x": visit % 2, "class": label(k)}
        for k in range(30)
        for visit in range(sizes(k))
    ]
    return random.Random(0).sample(rows, len(rows))


@pytest.mark.parametrize(
    "rows",
    [
        numbered(lambda k: k + 1, lambda k: 1 + k % 5, lambda k: k // 10),
        numbered(lambda k: 101 + k + k // 15 * 85, lambda k: 4, lambda k: k // 15),
        numbered(lambda k: 500 + 7 * k, lambda k: 1 + k % 5, lambda k: k // 3 % 2),
        numbered(lambda k: 20 + k, lambda k: 2 + k % 5, lambda k: k // 15),
        numbered(lambda k: k, lambda k: 2 + k % 5, lambda k: int(10 < k < 20)),
    ],
    ids=["from 1", "as many rows each", "scattered classes", "from 20", "from 0"],
)
def test_whole_numbers_that_each_have_one_class_may_be_people(rows):
    with pytest.raises(InputError, match=r"--id chick .* --numeric chick"):
        evaluate(rows, repeats=1)
    assert evaluate(rows, repeats=1, id="chick")["grouped_by"] == "chick"
    assert evaluate(rows, repeats=1, numeric="chick")["grouped_by"] is None


@pytest.mark.parametrize(
    "rows",
    [
        numbered(lambda k: k + 0.5, lambda k: 4, lambda k: k // 15),
        numbered(lambda k: k * k, lambda k: 1 + (k % 5 == 0), lambda k: k % 2),
    ],
    ids=["fractions", "few repeats"],
)
def test_a_measurement_may_separate_the_classes(rows):
    assert evaluate(rows, repeats=1)["grouped_by"] is None


def test_words_that_each_have_one_class_may_be_people_under_any_name():
    rows = [{"mouse": f"m{k // 4}", "x": k % 3, "class": k // 4 % 2} for k in range(80)]
    with pytest.raises(InputError, match=r"--id mouse .* --categorical mouse"):
        evaluate(rows, repeats=1)
    assert evaluate(rows, repeats=1, id="mouse")["grouped_by"] == "mouse"
    assert evaluate(rows, repeats=1, categorical="mouse")["grouped_by"] is None


def test_an_identifier_excuses_only_the_people_whom_it_holds_together():
    rows = [{"chick": k // 12, "x": k % 2, "class": k // 144} for k in range(288)]
    visits = [{"visit_id": k % 12, **row} for k, row in enumerate(rows)]
    with pytest.raises(InputError, match=r"--id chick .* --numeric chick"):
        evaluate(visits, repeats=1)
    assert evaluate(visits, repeats=1, id="chick")["grouped_by"] == "chick"
    pens = [{"pen_id": row["chick"] % 12, **row} for row in rows]
    assert evaluate(pens, repeats=1)["grouped_by"] == "pen_id"
    gappy = [row | {"chick": None} if row["chick"] < 3 else row for row in pens]
    assert evaluate(gappy, repeats=1)["grouped_by"] == "pen_id"


@pytest.mark.peers
def test_a_frames_repeating_index_stops_and_both_cures_work():
    import pandas as pd

    rows = [{"who": k // 4, "x": k % 3, "class": k % 2} for k in range(80)]
    X = pd.DataFrame(rows).set_index("who")
    with pytest.raises(InputError, match=r"X.reset_index\(0\) and id='who'"):
        evaluate(X, repeats=1)
    assert evaluate(X.reset_index(0), id="who", repeats=1)["grouped_by"] == "who"
    assert evaluate(X.reset_index(drop=True), repeats=1)["grouped_by"] is None


def test_there_must_be_a_person_for_each_fold():
    rows = [{"who": k % 3, "x": k % 4, "class": k % 2} for k in range(30)]
    with pytest.raises(InputError, match="too few values of 'who'"):
        evaluate(rows, id="who", folds=4)


def test_the_cure_for_an_unnamed_identifier_works_for_a_name_with_a_comma(run, write):
    lines = (f"{k % 20 + 1},{'xy'[k % 20 < 10]}\n" for k in range(120))
    path = write('"Chick, no",class\n' + "".join(lines))
    cure = re.search("or (--numeric .*) if it is", run("evaluate", path).err)[1]
    assert run("evaluate", path, "--repeats", 1, *shlex.split(cure)).status == 0
