"""A clean pair of tables, and ways to run changed copies of them."""

import csv
import io
import json
import shlex
from random import Random

import pytest


def table(n, seed):
    random, rows = Random(seed), [["dose", "colour", "snp", "class"]]
    for k in range(n):
        ill = k % 2
        dose = f"{random.gauss(40 + 14 * ill, 8):.1f}"
        [colour] = random.choices(
            ["red", "green", "blue"], [1 + 5 * ill, 2, 6 - 5 * ill]
        )
        [snp] = random.choices("012", [6 - 4 * ill, 3, 1 + 4 * ill])
        rows.append([dose, colour, snp, ["no", "yes"][ill]])
    return rows


@pytest.fixture
def clean():
    """Training and test rows, each below its header."""
    return table(80, 1), table(16, 2)


@pytest.fixture
def edit():
    """Changes every so-manieth cell of a column, by a value, a mapping or a function."""

    def edit(rows, name, change, every=1):
        j, rows = rows[0].index(name), [list(row) for row in rows]
        for row in rows[every::every]:
            if isinstance(change, dict):
                row[j] = change.get(row[j], row[j])
            else:
                row[j] = change(row[j]) if callable(change) else change
        return rows

    return edit


@pytest.fixture
def as_text():
    def as_text(rows, delimiter=","):
        csv.writer(
            out := io.StringIO(), delimiter=delimiter, lineterminator="\n"
        ).writerows(rows)
        return out.getvalue()

    return as_text


@pytest.fixture
def predict(run, write, as_text):
    """Runs two tables, each rows, text or bytes."""

    def predict(train, test, options=""):
        train, test = (as_text(x) if isinstance(x, list) else x for x in (train, test))
        return run(
            write(train, "train.csv"), write(test, "test.csv"), *shlex.split(options)
        )

    return predict


@pytest.fixture
def learnt(run, write):
    """The trace and the summary for one column x, against alternating classes."""

    def learnt(cells, *options, sep=","):
        rows = (f'"{cell}"{sep}{"ab"[k % 2]}\n' for k, cell in enumerate(cells * 2))
        result = run("trace", write(f"x{sep}class\n" + "".join(rows)), *options)
        assert result.status == 0, result.err
        return json.loads(result.out), result.err

    return learnt
