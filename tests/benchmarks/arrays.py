"""Fit on 1,411 x 10,000 genotypes in memory, and predict 141 rows: arrays.py JOB TREE.

The peers are CategoricalNB, on the int8 array since it takes no NaN, and the release in
TREE. They take turns, and each figure is the median of five. Prints rows of speed.py's
table.
"""

import gc
import sys
import time
import warnings
from importlib import import_module
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB

N, SNPS = 1411, 10_000


def manb_of(tree):
    """A model of the package in this tree, which then makes way for another."""
    sys.path.insert(0, str(tree))
    model = import_module("manb_ref").MANB(arc_prior=f"20/{SNPS}")
    for name in [name for name in sys.modules if name.startswith("manb_ref")]:
        del sys.modules[name]
    return model


def seconds(model, X, y):
    gc.collect()  # or one would pay for the garbage of another
    start = time.process_time()
    model.fit(X[:N], y).predict_proba(X[N:])
    return time.process_time() - start


def main(job, released):
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    X = rng.binomial(2, rng.uniform(0.05, 0.5, SNPS), (N + N // 10, SNPS)).astype(
        "int8"
    )
    y = rng.integers(0, 2, N)
    gappy = np.where(rng.random(X.shape) < 0.01, np.nan, X).astype("float32")
    given = {"int8": X, "float32": gappy, "frame": pd.DataFrame(gappy)}[job]
    contests = {
        "ours": (manb_of(Path(__file__).parents[2]), given),
        "CategoricalNB": (CategoricalNB(min_categories=3), X),
        "released": (manb_of(released), given),
    }
    turns = [[seconds(*one, y) for one in contests.values()] for _ in range(5)]
    times = dict(zip(contests, map(median, zip(*turns))))
    ours = times.pop("ours")
    for peer, theirs in times.items():
        print(
            f"| {job} | {ours:.2f} | | {peer} | {theirs:.2f} | | {theirs / ours:.2f} | |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
