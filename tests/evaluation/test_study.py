"""Folds, the file of predictions, and the scores beside each model's own."""

import csv
import json
import math
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from manb_ref import MANB, InputError, evaluate, read_table

CLINIC = Path(__file__).parents[2] / "docs/examples/clinic-train.csv"
pytestmark = pytest.mark.filterwarnings("ignore::manb_ref.Note")


def read(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "predictions.csv"


def test_each_round_holds_out_every_row_once_and_shares_out_each_class(out):
    y = ["a"] * 11 + ["b"] * 7 + ["c"] * 4
    report = evaluate(
        [[k % 2] for k in range(22)], y, folds=4, repeats=2, predictions=out
    )
    rows = read(out)
    folds = [[r for r in rows if r["split"] == str(k)] for k in range(1, 9)]
    assert [len(fold) for fold in folds] == [6, 6, 5, 5] * 2
    for fold in folds:
        sizes = Counter(y[int(r["row"]) - 1] for r in fold)
        assert all(abs(sizes[t] - y.count(t) / 4) < 1 for t in "abc")
    first, second = ([int(r["row"]) for r in half] for half in (rows[:22], rows[22:]))
    assert sorted(first) == sorted(second) == list(range(1, 23))
    assert first != second
    assert (report["folds"], report["training_rows"], report["test_rows"]) == (4, 16, 6)


def test_leaving_one_out_gives_the_predictions_worked_out_step_by_step(run, write, out):
    table = write("who,x,class\n=a,u,-p\nb,u,?\nc,u,-p\nd,v,q\ne,v,q\nf,v,rare\n")
    options = "--model", "nb", "--id", "who", "--folds", 5, "--predictions", out
    report = json.loads(run("evaluate", table, *options, "--json").out)
    assert out.read_text().startswith(
        "model,split,row,who,actual,predicted,P(-p),P(q),P(rare)\n"
    )
    rows = {r["row"]: list(r.values())[3:] for r in read(out)}
    assert sorted(rows) == ["1", "3", "4", "5", "6"]
    # Without row 1: 2/7 x 2/3, 3/7 x 1/4 and 2/7 x 1/3, which are as 16 : 9 : 8.
    assert rows["1"][:3] == ["'=a", "'-p", "'-p"]
    assert list(map(float, rows["1"][3:])) == approx([16 / 33, 9 / 33, 8 / 33])
    # Without row 6, training lacks its class.
    assert rows["6"][:3] == ["f", "rare", "q"]
    assert list(map(float, rows["6"][3:])) == approx([1 / 4, 3 / 4, 0])
    # The guess is q without rows 1 and 3, and -p without the others: never right.
    assert report["majority_accuracy"] == 0
    # Four rows leave one of their class among four; the fifth is left out, as for nb.
    assert report["guessing_log_loss"] == approx(math.log(4))
    assert (report["format"], report["repeats"]) == ("manb_ref-evaluate-1", 1)
    assert report["models"]["nb"]["auc_splits"] == 0


def test_a_class_that_training_lacks_does_not_shift_the_columns(out):
    evaluate([["u"]] * 5, ["a", "b", "b", "c", "c"], folds=5, predictions=out)
    (row,) = (r for r in read(out) if r["actual"] == "a")
    assert [float(row[f"P({t})"]) for t in "abc"] == approx([0, 0.5, 0.5])


def test_guessing_is_printed_under_the_models(run):
    lines = run("evaluate", CLINIC, "--model", "nb,manb", "--folds", 2).out.splitlines()
    loss = -0.6 * math.log(0.6) - 0.4 * math.log(0.4)  # 360 and 240 of 600
    assert lines[3].endswith(f"training shares: accuracy 0.6000, log loss {loss:.4f}")
    assert lines[6].startswith("nb - manb")
    assert lines[9].startswith("AUC(nb) - AUC(manb)")


@pytest.mark.parametrize("options", [(), ("--class-prior", "a=0.9,b=0.1")])
@pytest.mark.parametrize(
    ("training", "labels", "accuracy", "loss"),
    [
        ("abbb", "abb", 2 / 3, f"{math.log(4 * 4 / 3 * 4 / 3) / 3:.4f}"),
        ("abbb", "ab?z", 1 / 3, f"{math.log(4 * 4 / 3) / 2:.4f}"),  # z is only wrong
        ("bbaa", "aab", 2 / 3, f"{math.log(2):.4f}"),  # a tie goes to the first class
        ("abbb", "z", 0, "n/a"),
    ],
)
def test_predict_guesses_on_the_rows_that_it_scores(
    run, write, options, training, labels, accuracy, loss
):
    train, test = (
        write("x,class\n" + "".join(f"u,{t}\n" for t in y), name)
        for y, name in [(training, "train.csv"), (labels, "test.csv")]
    )
    line = f"guessing the training shares: accuracy {accuracy:.4f}, log loss {loss}\n"
    assert line in run(train, test, *options).err


def test_predictions_that_one_header_cannot_describe_are_refused(out):
    rows = [{"row": k, "a": k % 2, "class": k // 5} for k in range(10)]
    with pytest.raises(InputError, match="its own column 'row'"):
        evaluate(rows, id="row", predictions=out)
    with pytest.raises(InputError, match="different classes"):
        evaluate(rows, model={"a": MANB(), "b": MANB(target="a")}, predictions=out)


def test_rounding_does_not_break_a_tie(run, write):
    train = write("a,b,class\n1,1,0\n0,0,1\n0,1,0\n0,1,1\n0,1,0\n1,0,1\n")
    test = write("a,b,class\n0,1,0\n1,1,1\n", "test.csv")
    result = run(train, test, "--model", "nb", "--exact")
    assert result.column("P(1)", str) == ["1/3", "1/3"]
    assert "AUC 0.5000" in result.err


def test_an_auc_from_part_of_the_splits_says_so():
    # Two cases can reach only two of the five folds.
    report = evaluate([[k % 3] for k in range(20)], [1] * 2 + [0] * 18, folds=5)
    assert report["models"]["manb"]["auc_splits"] == 2


def test_the_summary_has_each_coefficient_and_its_standard_error(run):
    # A 2 x 2 table of 3, 1, 1, 2: the SE is the root of the counts' summed reciprocals.
    files = (CLINIC.with_name(name) for name in ("seven.csv", "query.csv"))
    err = run(*files, "--model", "hybrid", "--lr-part", "smoker").err
    lines = [line.split() for line in err.splitlines()]
    assert ["'yes'", "against", "'no'", "coefficient", "SE"] in lines
    assert ["(intercept)", f"{-math.log(3):.4f}", f"{(4 / 3) ** 0.5:.4f}"] in lines
    assert ["smoker=y", f"{math.log(6):.4f}", f"{(17 / 6) ** 0.5:.4f}"] in lines


@pytest.mark.peers
@pytest.mark.parametrize("target", ["class", "region"])
def test_the_scores_are_scikit_learn_s_on_the_predictions(out, target):
    import pandas
    from scipy.stats import t, ttest_rel
    from sklearn import dummy, metrics

    table, names = read_table(CLINIC), ["nb", "lr"]
    report = evaluate(table, model=names, target=target, folds=7, predictions=out)
    y, aucs = pandas.read_csv(CLINIC)[target], {}
    for name, rows in pandas.read_csv(out).groupby("model"):
        scores = []
        for _, fold in rows.groupby("split"):
            P = fold.filter(like="P(").to_numpy()
            guess = dummy.DummyClassifier().fit(*[y.drop(fold.row - 1)] * 2)
            positive = P if P.shape[1] > 2 else P[:, 1]
            scores.append(
                {
                    "accuracy": metrics.accuracy_score(fold.actual, fold.predicted),
                    "auc": metrics.roc_auc_score(
                        fold.actual, positive, multi_class="ovr"
                    ),
                    "log_loss": metrics.log_loss(fold.actual, P),
                    "majority_accuracy": guess.score(P, fold.actual),
                    "guessing_log_loss": metrics.log_loss(
                        fold.actual, guess.predict_proba(P)
                    ),
                }
            )
        scores, ours = pandas.DataFrame(scores), report | report["models"][name]
        assert {key: ours[key] for key in scores} == approx(dict(scores.mean()))
        aucs[name] = scores.auc
    (pair,) = report["comparisons"]
    assert pair["auc_difference"] == approx((aucs["nb"] - aucs["lr"]).mean())
    # The correction takes the variance's factor from 1/7 to 1/7 + 1/6.
    corrected = ttest_rel(aucs["nb"], aucs["lr"]).statistic / math.sqrt(1 + 7 / 6)
    assert pair["auc_p"] == approx(2 * t.sf(abs(corrected), 6))
