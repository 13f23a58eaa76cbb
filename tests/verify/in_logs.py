"""MANB in logarithms, as the appendix has it. Nothing here comes from manb_ref.

The oracle works in fractions, so it cannot make the mistakes of floating point. This can.
Its `exp` and `log` are those of C, R and JavaScript, which raise nothing.
"""

import math
from functools import reduce

from oracle import counts, estimate, marginal


def exp(x):
    return math.inf if x > 709 else math.exp(x)


def log(x):
    return math.log(x) if x else -math.inf


def ln_add(x, y):
    if x == y == -math.inf:
        return x
    if y > x:
        x, y = y, x
    return x + log(1 + exp(y - x))


def lnfact(w):
    return math.lgamma(w + 1)


def normalised(scores):
    total = reduce(ln_add, scores)
    return [score - total for score in scores]


def ln_sequence(N):
    return lnfact(len(N) - 1) - lnfact(sum(N) + len(N) - 1) + sum(map(lnfact, N))


def ln_eq3(N_jk, prior):
    eq6, eq7 = sum(map(ln_sequence, N_jk)), ln_sequence([*map(sum, zip(*N_jk))])
    arc, no_arc = normalised([eq6 + log(prior), eq7 + log(1 - prior)])
    pairs = (zip(estimate(N, 1), marginal(N_jk, 1)) for N in N_jk)
    return [[ln_add(arc + log(p), no_arc + log(q)) for p, q in row] for row in pairs]


def manb(r_T, r, arc_priors, class_prior, rows, labels, queries):
    tables = [
        ln_eq3(counts(column, labels, r_i, r_T), prior)
        for column, r_i, prior in zip(zip(*rows), r, arc_priors)
    ]

    def ln_joint(x, t):
        terms = [table[t][k] for table, k in zip(tables, x) if k is not None]
        return sum(terms) + log(class_prior[t])

    posteriors = [normalised([ln_joint(x, t) for t in range(r_T)]) for x in queries]
    return {"ln_eq1": posteriors}


def answer(case):
    given = case["input"]
    if case["task"] == "lnadd":
        return {"ln_add": [ln_add(float(x), float(y)) for x, y in given["pairs"]]}
    if case["task"] == "lnfact":
        return {"lnfact": [lnfact(w) for w in range(given["m"] + 1)]}
    return manb(**given)
