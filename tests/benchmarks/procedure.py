"""The paper's experiment on one dataset, with changes to its procedure.

    reverse        the boundary is the features whose own boundaries hold the class,
                   by the discrete tests even where every feature is numeric
    all-cuts       cut points are learnt from all rows, test rows too
    test-complete  the test rows are drawn from the rows without gaps

With no change, the splits and the accuracies are those of `evaluate`.
"""

import math
import statistics
from bisect import bisect_left
from collections import Counter
from random import Random

from paper import MODELS, UCI, column_types  # also puts this checkout on the path

from manb_ref import Hybrid, LogisticRegression, NaiveBayes, read_table
from manb_ref.data import mdl_cuts
from manb_ref.models.fit import winner


def load(dataset):
    """The rows as dicts, and the names of the numeric columns."""
    table = read_table(UCI / dataset["file"])
    rows = [dict(zip(table.names, r)) for r in zip(*(table[n] for n in table.names))]
    return rows, column_types(dataset, table)["numeric"]


def complete(row):
    return "?" not in row.values()


def only(rows, names):
    return [{n: x for n, x in row.items() if n in (*names, "class")} for row in rows]


def binned(rows, numeric, teachers):
    """The rows with bins in place of numbers, by the MDL cuts of `teachers`."""
    classes, cuts = sorted({row["class"] for row in teachers}), {}
    for name in numeric:
        seen = [row for row in teachers if row[name] != "?"]
        labels = [classes.index(row["class"]) for row in seen]
        cuts[name] = mdl_cuts([float(row[name]) for row in seen], labels)
    return [
        row | {n: bisect_left(cuts[n], float(row[n])) for n in cuts if row[n] != "?"}
        for row in rows
    ]


def boundary(raw, bins, numeric, reverse):
    """The boundary on the training rows, which come both raw and in bins."""

    def search(rows, **options):
        model = NaiveBayes(select="boundary", categorical="all", **options)
        return model.fit(rows).boundary_

    features = [name for name in raw[0] if name != "class"]
    if reverse:
        varying = (x for x in features if len({row[x] for row in bins} - {"?"}) > 1)
        return [x for x in varying if "class" in search(bins, target=x)]
    return search(raw, numeric=numeric) if numeric == features else search(bins)


def ln_likelihoods(train, name, classes):
    """ln P(value | class), for each value seen in training."""
    N = Counter((row[name], row["class"]) for row in train)
    levels = {row[name] for row in train} - {"?"}
    totals = {c: sum(N[value, c] + 1 for value in levels) for c in classes}
    return {
        (value, c): math.log((N[value, c] + 1) / totals[c])
        for value in levels
        for c in classes
    }


def one_split(rows, numeric, changes, repeat):
    chance = Random(f"0/{repeat}").random  # as `evaluate` draws them
    order = sorted(range(len(rows)), key=lambda _: chance())
    drawn = [i for i in order if "test-complete" not in changes or complete(rows[i])]
    held_out = set(drawn[: round(len(rows) / 10)])

    def split(rows):
        return (
            [row for i, row in enumerate(rows) if i not in held_out],
            [row for i, row in enumerate(rows) if i in held_out],
        )

    raw, raw_test = split(rows)
    bins, test = split(binned(rows, numeric, rows if "all-cuts" in changes else raw))
    found = boundary(raw, bins, numeric, "reverse" in changes)
    classes = sorted({row["class"] for row in raw})
    ln_p = {name: ln_likelihoods(bins, name, classes) for name in found}

    def accuracy(model):
        lr = [] if model == "nb" else found
        if model == "hybrid":  # only its partition is used; a ridge ends IRLS early
            parted = Hybrid(select="all", categorical="all", ridge=1e6)
            lr = parted.fit(only(bins, found)).lr_part_ if found else []
        if lr:
            part = LogisticRegression(
                numeric=[name for name in numeric if name in lr], categorical="all"
            )
            priors = part.fit(only(raw, lr)).predict_log_proba(only(raw_test, lr))
        else:  # naive Bayes's prior, or the intercept alone
            N, added = Counter(row["class"] for row in raw), int(model == "nb")
            priors = [[math.log(N[c] + added) for c in classes]] * len(test)
        right = 0
        for prior, row in zip(priors, test):
            scores = [  # Eq. 0.4
                start + sum(ln_p[x].get((row[x], c), 0) for x in found if x not in lr)
                for start, c in zip(prior, classes)
            ]
            right += classes[winner(scores)] == row["class"]
        return 100 * right / len(test)

    return {"mb": len(found)} | {f"acc_{model}": accuracy(model) for model in MODELS}


def experiment(dataset, changes=(), splits=100):
    """The mean size of the boundary, and mean accuracies in percent."""
    rows, numeric = load(dataset)
    runs = [one_split(rows, numeric, changes, k) for k in range(splits)]
    return {key: statistics.fmean(run[key] for run in runs) for key in runs[0]}
