"""A port of MANB with one mistake, for `verify` to find.

python3 port.py TRAIN TEST
"""

import csv
import sys
from collections import Counter
from math import exp, lgamma, log


def read(path):
    with open(path, newline="") as file:
        return list(csv.reader(file))[1:]


def ln_score(counts, r):
    terms = (lgamma(N + 1) for N in counts.values())
    return lgamma(r) - lgamma(counts.total() + r) + sum(terms)


def table(pairs, classes):
    """P_a(x | t) for one predictor, from its observed values and their classes."""
    pooled = Counter(x for x, _ in pairs)
    within = {t: Counter(x for x, label in pairs if label == t) for t in classes}
    r = len(pooled)
    ln_odds = sum(ln_score(N, r) for N in within.values()) - ln_score(pooled, r)
    arc = 1 / (1 + exp(-ln_odds))
    marginal = {x: pooled[x] / len(pairs) for x in pooled}
    return {
        (x, t): arc * (N[x] + 1) / (N.total() + r) + (1 - arc) * marginal[x]
        for t, N in within.items()
        for x in pooled
    }


*columns, labels = zip(*read(sys.argv[1]))
classes = sorted(set(labels))
observed = ([pair for pair in zip(x, labels) if pair[0] != "?"] for x in columns)
tables = [table(pairs, classes) for pairs in observed]
print(*classes, sep=",")
for row in read(sys.argv[2]):
    ln_joint = [
        log(labels.count(t) + 1)
        + sum(log(P.get((x, t), 1)) for P, x in zip(tables, row))
        for t in classes
    ]
    joint = [exp(value - max(ln_joint)) for value in ln_joint]
    print(*(value / sum(joint) for value in joint), sep=",")
