"""The hardest ordinary jobs: each one's CPU time at half and at full size.

    python3 tests/benchmarks/cliffs.py FOLDER [JOB ...]

Half size has half the columns. A time is that of the whole command, which reads the
table, fits, and predicts a tenth of it. The data is simulated into FOLDER, but for digits,
which comes with scikit-learn. Needs Linux and the peers extra.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from speed import measure


def digits(rows, width):
    """Images of ten digits. They separate, and many pixels are nearly always 0."""
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    return X[:rows, :width], y[:rows]


def ten_classes(rows, width, spread):
    """Normal columns, whose means in the classes are `spread` apart."""
    rng, y = np.random.default_rng(0), np.arange(rows) % 10
    return spread * rng.normal(size=(10, width))[y] + rng.normal(size=(rows, width)), y


def few_relevant(rows, width, gaps=0.0):
    """Normal columns, of which the first five are shifted in one of two classes."""
    rng, y = np.random.default_rng(1), np.arange(rows) % 2
    X = rng.normal(size=(rows, width)) + np.outer(y, np.arange(width) < 5)
    return np.where(rng.random(X.shape) < gaps, np.nan, X), y


def questionnaire(rows, width):
    """Six-point items that share five traits, with 1% gaps, and five unequal classes.

    Few give the first item its lowest answer, and nobody in the smallest class. So the
    likelihood has no maximum, as is usual with so many levels.
    """
    rng = np.random.default_rng(2)
    y = rng.choice(5, rows, p=[0.08, 0.12, 0.5, 0.15, 0.15])
    traits = 0.2 * rng.normal(size=(5, 5))[y] + rng.normal(size=(rows, 5))
    X = traits[:, np.arange(width) % 5] + rng.normal(size=(rows, width))
    X = np.clip(np.round(X + 3.8), 1, 6)
    X[rng.random(X.shape) < 0.01] = np.nan
    X[y == 0, 0] = np.fmax(X[y == 0, 0], 2)
    return X, y


# job: the model, the table's maker, its rows and its columns
JOBS = {
    "long": ("manb", few_relevant, 1_000_000, 10),
    "digits": ("lr", digits, 1797, 64),
    "overlapping": ("lr", partial(ten_classes, spread=0.15), 1800, 64),
    "separated": ("lr", partial(ten_classes, spread=0.6), 1800, 64),
    "questionnaire": ("lr", questionnaire, 1800, 25),
    "square": ("hybrid", few_relevant, 1000, 1000),
    "wide": ("hybrid", few_relevant, 100, 200),
    "complete": ("hybrid", few_relevant, 500, 100),
    "gaps": ("hybrid", partial(few_relevant, gaps=0.05), 500, 100),
}


def seconds(folder, job, share):
    model, make, rows, width = JOBS[job]
    X, y = make(rows, round(width * share))
    path = Path(folder).resolve() / f"{job}-{X.shape[1]}.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    header = ",".join([*(f"m{j}" for j in range(X.shape[1])), "class"])
    test = path.with_suffix(".test")
    for file, step in (path, 1), (test, 10):
        table = np.c_[X, y][: rows // step]
        np.savetxt(file, table, "%.6g", ",", header=header, comments="")
    numeric = [] if make is questionnaire else ["--numeric", "all"]
    return measure("-m", "manb_ref", path, test, "--model", model, *numeric)[0]


def main(folder, *jobs):
    print("| Job | Model | Rows | Columns | Half the columns, s | All, s |")
    print("| --- | --- | ---: | ---: | ---: | ---: |", flush=True)
    for job in jobs or JOBS:
        model, _, rows, width = JOBS[job]
        half, full = seconds(folder, job, 0.5), seconds(folder, job, 1)
        cells = [job, model, f"{rows:,}", f"{width:,}", f"{half:.1f}", f"{full:.1f}"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
