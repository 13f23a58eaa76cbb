"""MANB on the full-size simulated table, against 50-digit decimal arithmetic.

    python3 tests/benchmarks/accuracy.py FOLDER

Also measures the error of a faithful program that adds Eq. 2' with a running sum.
"""

import math
import sys
import warnings
from decimal import Decimal, getcontext
from itertools import accumulate
from operator import mul

import numpy as np
import simulate
from speed import ROOT, SNPS, files

sys.path.insert(0, str(ROOT))
from manb_ref import MANB, read_table
from manb_ref.verify import check

ROWS = 20


def digits(path):
    with open(path, "rb") as file:
        next(file)
        return np.array([np.frombuffer(line, np.uint8)[::2] - 48 for line in file])


def estimates(counts, factorial, prior):
    """Eq. 3 by class and genotype, and 1 for a genotype that training lacks."""
    pooled = [a + b for a, b in zip(*counts)]
    r = sum(map(bool, pooled))

    def evidence(row):
        return (
            factorial[r - 1]
            / factorial[sum(row) + r - 1]
            * math.prod(factorial[N] for N in row)
        )

    arc, no_arc = (
        prior * math.prod(map(evidence, counts)),
        (1 - prior) * evidence(pooled),
    )
    return [
        [
            (arc * (N + 1) / (sum(row) + r) + no_arc * (M + 1) / (sum(pooled) + r))
            / (arc + no_arc)
            if M
            else 1
            for N, M in zip(row, pooled)
        ]
        for row in counts
    ]


def main(folder):
    warnings.simplefilter("ignore")
    train, test = files(folder, "full")
    model = MANB(arc_prior=f"20/{SNPS}").fit(table := read_table(train))
    rows = read_table(test, like=table)
    ours = model.predict_log_proba(rows)
    allowed = check(model, rows, model.predict_proba(rows))["tolerance"]["arithmetic"]
    top = {line.predictor for line in model.rank()[: simulate.PLANTED]}
    found = len(top & {f"rs{i}" for i in simulate.planted(SNPS)})
    print(f"planted SNPs in the top {simulate.PLANTED}: {found}")

    getcontext().prec, getcontext().Emin = 50, -(10**9)
    data, queries = digits(train), digits(test)[:ROWS, :-1].tolist()
    groups = [data[data[:, -1] == t, :-1] for t in (0, 1)]
    counts = np.array([[(g == k).sum(0) for k in range(3)] for g in groups]).transpose(
        2, 0, 1
    )
    factorial = list(accumulate(range(1, len(data) + 3), mul, initial=Decimal(1)))
    tables = [estimates(one, factorial, Decimal(20) / SNPS) for one in counts.tolist()]
    errors, running = [], []
    for x, ln_p in zip(queries, ours):
        factors = [[table[t][k] for table, k in zip(tables, x)] for t in (0, 1)]
        likelihoods = [math.prod(row) for row in factors]
        joints = [p * (len(g) + 1) for p, g in zip(likelihoods, groups)]
        errors += [abs(float((j / sum(joints)).ln()) - v) for j, v in zip(joints, ln_p)]
        sums = [np.log(np.array(row, float)).cumsum()[-1] for row in factors]
        running += [abs(s - float(p.ln())) for s, p in zip(sums, likelihoods)]
    print(f"largest error in ln P(t | x), on {ROWS} rows: {max(errors):.1e}")
    print(f"largest error of a running sum in Eq. 2': {max(running):.1e}")
    print(f"allowed: {allowed:.1e}")
    return int(found < simulate.PLANTED or max(errors + running) > allowed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
