"""docs/examples/hybrid.py is a right hybrid, and can be copied out alone."""

import csv
import gzip
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

pytestmark = pytest.mark.slow

# Isolated, and without site-packages: it can import only the standard library.
HYBRID = (
    sys.executable,
    "-I",
    "-S",
    Path(__file__).parents[2] / "docs/examples/hybrid.py",
)
NO_SEARCH = ["--select", "all"]
MODES = [  # our options, and its own
    pytest.param(NO_SEARCH, NO_SEARCH, id="no search"),
    pytest.param(["--methods", "iamb", "--tests", "mi"], [], id="one search"),
]


def answers(paths, own):
    return subprocess.check_output([*HYBRID, *paths, *own], text=True)


@pytest.mark.parametrize(("ours", "own"), MODES)
def test_the_hybrid_climbs_the_ladder(run, ours, own):
    options = "--model", "hybrid", "--timeout", 60, "--json", *ours
    result = run("verify", *options, "--", *HYBRID, "{train}", "{test}", *own)
    assert json.loads(result.out)["agree"], result.out


@pytest.mark.parametrize(("ours", "own"), MODES)
@pytest.mark.parametrize("name", ["credit-approval", "ecoli", "glass"])
def test_the_hybrid_agrees_on_real_tables(shared, files, check, name, ours, own):
    with gzip.open(shared / f"uci/{name}.csv.gz", "rt") as file:
        _, *rows = csv.reader(file)
    Random(0).shuffle(rows)
    paths = files(rows[50:], rows[:50])
    assert check(paths, answers(paths, own), "--model", "hybrid", *ours)["agree"]


def test_a_hessian_that_loses_rank_on_the_way_is_no_separation(shared, files, check):
    """A linear programme finds no separation in these rows and columns."""
    names = "age blood_pressure specific_gravity albumin red_blood_cells hemoglobin"
    names += (
        " blood_glucose_random serum_creatinine packed_cell_volume hypertension class"
    )
    with gzip.open(shared / "uci/chronic-kidney-disease.csv.gz", "rt") as file:
        rows = [
            [row[x] for x in row if x in names.split()] for row in csv.DictReader(file)
        ]
    paths = files([row for k, row in enumerate(rows) if k % 5], rows[::5])
    assert check(paths, answers(paths, NO_SEARCH), "--model", "hybrid", *NO_SEARCH)[
        "agree"
    ]


def test_the_order_of_redundant_levels_decides_no_prediction(files):
    """x3 is a copy of x1 in training, and x2's level w is x1's q. Test rows break both."""
    counts = {"papant": 9, "papbee": 2, "pbpant": 3, "pbpbee": 7}
    counts |= {"qwqant": 4, "qwqbee": 6, "rarant": 2, "rarbee": 5, "rbrant": 6}
    train = [[*row[:3], row[3:]] for row, N in counts.items() for _ in range(N)]
    test = [list("pwp"), list("qaq"), list("qbr")]

    def posteriors(rename):
        tables = ([[rename.get(x, x) for x in row] for row in t] for t in (train, test))
        lines = answers(files(*tables), NO_SEARCH).splitlines()[1:]
        return [float(line.split(",")[0]) for line in lines]

    assert posteriors({"a": "z", "p": "y"}) == pytest.approx(posteriors({}), abs=1e-9)
