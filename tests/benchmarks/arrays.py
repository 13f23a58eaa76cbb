"""Fit on 1,411 x 10,000 genotypes in memory, and predict 141 rows: arrays.py JOB.

The peer is CategoricalNB, on the int8 array since it takes no NaN. They take turns, and
each figure is the median of five. Prints a row of speed.py's table.
"""

import gc
import sys
import time
import warnings
from statistics import median

import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB

from manb_ref import MANB

N, SNPS = 1411, 10_000


def seconds(model, X, y):
    gc.collect()  # or one would pay for the garbage of another
    start = time.process_time()
    model.fit(X[:N], y).predict_proba(X[N:])
    return time.process_time() - start


def main(job):
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    X = rng.binomial(2, rng.uniform(0.05, 0.5, SNPS), (N + N // 10, SNPS)).astype(
        "int8"
    )
    y = rng.integers(0, 2, N)
    gappy = np.where(rng.random(X.shape) < 0.01, np.nan, X).astype("float32")
    given = {"int8": X, "float32": gappy, "frame": pd.DataFrame(gappy)}[job]
    contests = (
        (MANB(arc_prior=f"20/{SNPS}"), given),
        (CategoricalNB(min_categories=3), X),
    )
    turns = [[seconds(*one, y) for one in contests] for _ in range(5)]
    ours, theirs = map(median, zip(*turns))
    print(
        f"| {job} | {ours:.2f} | | CategoricalNB | {theirs:.2f} | | {theirs / ours:.2f} | |"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
