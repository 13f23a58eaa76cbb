"""Other people's programs: the oracle behind the interfaces that the verifier drives."""

import csv
import io
import math
from random import Random

import oracle


def port(model="manb", before=None, after=None, **options):
    """A function for `verify_predictions`.

    `before` may change the rows, as texts with the class last, and `after` each row of
    probabilities.
    """

    def predict(X, y, X_test):
        train = [[*map(text, row), label] for row, label in zip(X, y)]
        test = [list(map(text, row)) for row in X_test]
        train, test = before(train, test) if before else (train, test)
        classes, P = probabilities(model, train, test, **options)
        return [dict(zip(classes, after(row) if after else row)) for row in P]

    return predict


def text(cell):
    return "?" if cell is None else str(cell)


def solved(model, train, test, **options):
    names = [*(f"x{i}" for i in range(1, len(train[0]))), "class"]
    rows = ([dict(zip(names, row)) for row in table] for table in (train, test))
    return oracle.solve(model, *rows, **options)


def probabilities(model, train, test, **options):
    found = solved(model, train, test, **options)
    return found.classes, [list(map(math.exp, row)) for row in found.ln_p]


def sample(N, classes="abc", seed=1, levels=("pq", "pqr", "pqrs")):
    """Classes of unequal size, and weak predictors."""
    chance, rows = Random(seed), []
    for _ in range(N):
        t = int(chance.random() ** 1.5 * len(classes))
        leaning = [chance.random() < 0.3 for _ in levels]
        row = [
            x[t % len(x)] if k else chance.choice(x) for x, k in zip(levels, leaning)
        ]
        rows.append([*row, classes[t]])
    return rows


def as_csv(rows, header=None, delimiter=","):
    out = io.StringIO()
    lines = [header, *rows] if header else rows
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(lines)
    return out.getvalue()


def named(report):
    return {one["id"]: one.get("value") for one in report["explanations"]}
