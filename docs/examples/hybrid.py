"""The hybrid LR-NB classifier in one file, with one search: iamb, with the test mi.

python3 hybrid.py TRAIN TEST [--select all]

The files are CSV with a header, and ? is a gap. TRAIN has the class last.
`--select all` leaves out the search. Below, a table is a list of columns, None is a
gap, and C is the column of classes. `predict`, near the end, is the whole method.
"""

import argparse
import csv
import sys
from bisect import bisect_left
from collections import Counter
from itertools import combinations
from math import exp, fsum, inf, lgamma, log, log2, prod, sqrt
from operator import mul

ALPHA, THRESHOLD, EQUAL = 0.05, 0.05, 1e-12


def complete(*columns):
    """The rows that have no gap in these columns."""
    return [row for row in zip(*columns) if None not in row]


def levels(X):
    return sorted(set(X) - {None})


def entropy(counts):
    """In bits, from a Counter."""
    N = counts.total()
    return fsum(n / N * log2(N / n) for n in counts.values() if n)


def first_least(scores):
    """The key of the least score. Of scores equal but for rounding, the first."""
    least = min(scores.values())
    return next(key for key, s in scores.items() if s <= least + EQUAL * abs(least))


# 1. Bins, by Fayyad and Irani's minimum description length


def mdl_cuts(S):
    """The cuts of S, a sorted list of (number, class)."""
    N, whole, below, E = len(S), Counter(c for _, c in S), Counter(), {}
    for n in range(1, N):
        below[S[n - 1][1]] += 1
        if S[n - 1][0] < S[n][0]:
            E[n] = (n * entropy(below) + (N - n) * entropy(whole - below)) / N
    if not E:
        return []
    n = first_least(E)
    S1, S2 = Counter(c for _, c in S[:n]), Counter(c for _, c in S[n:])
    kH, kH1, kH2 = (len(part) * entropy(part) for part in (whole, S1, S2))
    cost = (log2(N - 1) + log2(3 ** len(whole) - 2) - (kH - kH1 - kH2)) / N
    if entropy(whole) - E[n] <= cost:
        return []
    low, high = S[n - 1][0], S[n][0]
    middle = (low + high) / 2  # which can round to high
    return [*mdl_cuts(S[:n]), middle if middle < high else low, *mdl_cuts(S[n:])]


def binned(X, C):
    """Only the training rows have a class. A number on a cut goes to the lower bin."""
    cuts = mdl_cuts(sorted(complete(X, C)))
    return [None if x is None else bisect_left(cuts, x) for x in X]


# 2. The Markov boundary


def information(rows):
    """n I(X; Y | Z) in nats, from n rows (x, y, *z)."""
    N_xyz = Counter((row[0], row[1], row[2:]) for row in rows)
    N_xz, N_yz, N_z = Counter(), Counter(), Counter()
    for (x, y, z), N in N_xyz.items():
        N_xz[x, z] += N
        N_yz[y, z] += N
        N_z[z] += N
    cells = N_xyz.items()
    return fsum(
        N * log(N * N_z[z] / (N_xz[x, z] * N_yz[y, z])) for (x, y, z), N in cells
    )


def mi_test(X, C, Z):
    """ln p for the independence of X and C given the columns Z. p would underflow."""
    G2 = 2 * information(complete(X, C, *Z))
    df = (len(levels(X)) - 1) * (len(levels(C)) - 1) * prod(len(levels(z)) for z in Z)
    if df <= 0 or G2 <= df:  # then p > 0.3, and its value decides nothing
        return 0.0
    a, x, tail = df / 2, G2 / 2, 0.0
    for k in range(500, 0, -1):  # chi-square's upper tail, by its continued fraction
        tail = k * (k - a) / (x + 2 * k + 1 - a - tail)
    return a * log(x) - x - lgamma(a) - log(x + 1 - a - tail)


def iamb(X, C):
    """Adds the most dependent feature until none is; then tests all but the last again."""

    def ln_p(i):
        return mi_test(X[i], C, [X[m] for m in M if m != i])

    M = []
    while scores := {i: ln_p(i) for i in range(len(X)) if i not in M}:
        best = first_least(scores)
        if scores[best] > log(ALPHA):
            break
        M.append(best)
    for i in M[:-1]:
        if ln_p(i) > log(ALPHA):
            M.remove(i)
    return sorted(M)


# 3. Algorithm 1


def nor_mi(X, Y, C):
    """I(X; Y | C) / sqrt(H(X | C) H(Y | C)), where H(X | C) is I(X; X | C)."""
    rows = complete(X, Y, C)
    H_X = information((x, x, c) for x, _, c in rows)
    H_Y = information((y, y, c) for _, y, c in rows)
    return information(rows) / sqrt(H_X * H_Y) if H_X and H_Y else 0.0


def partition(features, X, C):
    """The LR part and the NB part. On a tie, and at line 14, the later column moves."""
    mi = {(i, j): nor_mi(X[i], X[j], C) for i, j in combinations(features, 2)}
    mi |= {(j, i): value for (i, j), value in mi.items()}
    nb = list(features)
    while len(nb) > 1:
        i, j = first_least({pair: -mi[pair] for pair in combinations(nb, 2)})  # line 4
        if mi[i, j] < THRESHOLD - EQUAL:  # lines 5 and 13
            break
        s = max((mi[i, k] for k in nb if k not in (i, j)), default=0)  # line 6
        t = max((mi[j, k] for k in nb if k not in (i, j)), default=0)  # line 7
        nb.remove(i if s > t + EQUAL else j)  # lines 8, 10 and 14
    return [i for i in features if i not in nb], nb


# 4. The LR part. Its columns hold the N training rows, and then the test rows.


def dot(u, v):
    return sum(map(mul, u, v))


def design_columns(X, N, numeric):
    """The number, or k - 1 indicators, centred. A gap or an unseen level gets the mean, 0."""
    seen = set(levels(X[:N]))
    indicators = ([x == k if x in seen else None for x in X] for k in sorted(seen)[1:])
    for column in [X] if numeric and len(seen) > 1 else indicators:
        observed = [x for x in column[:N] if x is not None]
        mean = fsum(observed) / len(observed)
        yield [0.0 if x is None else x - mean for x in column]


def projection(x, basis, N):
    weights = [dot(x[:N], z) for z in basis]
    return [dot(weights, row) for row in zip(*basis)]


def new_directions(columns, basis, N):
    """Gram-Schmidt on the training rows. A column that earlier ones span is dropped."""
    new = []
    for x in columns:
        rest = [a - b for a, b in zip(x, projection(x, basis + new, N))]
        square = dot(rest[:N], rest)
        if square > 1e-11 * dot(x[:N], x):
            new.append([a / sqrt(square) for a in rest])
    return new


def design(features, N, rows):
    """Orthonormal columns: they give the same fit, and no units can cost it digits."""
    Z = [[1 / sqrt(N)] * rows]  # the intercept
    for columns in features:
        own = new_directions(columns, Z[:1], N)
        # If only some of a feature's indicators are redundant, to drop the last of them
        # would let the order of its levels decide a test row unlike any in training.
        # So take what the feature adds to Z, and express that in all its indicators.
        added = [projection(z, own, N) for z in new_directions(own, Z, N)]
        Z += new_directions(added, Z, N)
    return Z


def log_odds(beta, Z):
    """Eq. 0.1 by row and class, against the first class. beta runs class after class."""
    by_class = [beta[a : a + len(Z)] for a in range(0, len(beta), len(Z))]
    return [[0.0, *(dot(beta_j, z) for beta_j in by_class)] for z in zip(*Z)]


def ln_normalised(scores):
    """Less their largest, no score can overflow exp."""
    top = max(scores)
    ln_total = log(sum(exp(s - top) for s in scores))
    return [s - top - ln_total for s in scores]


def solve(H, g):
    """H^-1 g by Cholesky's method, from H's lower triangle; and whether H has full rank."""
    L, u, delta = [], [], []
    for row, g_a in zip(H, g):
        new = []
        for h, earlier in zip(row, L):
            new.append((h - dot(new, earlier)) / earlier[-1])
        pivot = row[-1] - dot(new, new)
        root = sqrt(pivot) if pivot > 1e-14 * row[-1] else inf  # then this part stays
        L.append([*new, root])
        u.append((g_a - dot(new, u)) / root)
    for a in reversed(range(len(g))):
        delta.insert(0, (u[a] - dot((row[a] for row in L[a + 1 :]), delta)) / L[a][a])
    return delta, all(row[-1] < inf for row in L)


def derivatives(Z, Y, ln_p):
    """g_j = Z'(y_j - m p_j), and the lower triangle of H_jk = Z' m p_j ([j = k] - p_k) Z."""
    m, g, H = sum(Y[0]), [], []  # every row has the same weight m
    p = [list(map(exp, column)) for column in zip(*ln_p)]
    for j in range(1, len(p)):
        residuals = [y[j] - m * p_j for y, p_j in zip(Y, p[j])]
        W = [
            [m * a * ((j == k) - b) for a, b in zip(p[j], p[k])]
            for k in range(1, j + 1)
        ]
        for z in Z:
            g.append(dot(z, residuals))
            weighted = [list(map(mul, w, z)) for w in W]
            H.append([dot(wz, other) for wz in weighted for other in Z][: len(g)])
    return g, H


def irls(Z, Y):
    """The beta of greatest likelihood, given counts Y by row and class. None if there is none."""

    def at(beta):
        ln_p = list(map(ln_normalised, log_odds(beta, Z)))
        return beta, ln_p, fsum(map(dot, Y, ln_p))

    beta, ln_p, ln_L = at([0.0] * len(Z) * (len(Y[0]) - 1))
    decrement = inf
    for _ in range(51):
        g, H = derivatives(Z, Y, ln_p)
        delta, full_rank = solve(H, g)  # H can lose rank on the way to a maximum
        if decrement < 1e-10:  # the last step left nothing to gain
            # Near a maximum the steps vanish. If classes are separated, they never do.
            reach = max(max(row) - min(row) for row in log_odds(delta, Z))
            return beta if full_rank and reach <= 0.1 else None
        decrement = dot(g, delta)
        for halvings in range(60):
            trial = at([b + d / 2**halvings for b, d in zip(beta, delta)])
            if trial[-1] >= ln_L * (1 + 1e-13):  # no worse, but for rounding
                break
        beta, ln_p, ln_L = trial
    return None


def lr_part(Z, C):
    """Each test row's log odds. Without a maximum, a row adds d pi_j / N to each class j."""
    N, d, N_c = len(C), len(Z), Counter(C)
    train, test, classes = [z[:N] for z in Z], [z[N:] for z in Z], levels(C)
    beta = irls(train, [[c == j for j in classes] for c in C])
    if beta is None:
        added = {j: d * (N_c[j] / N) / N for j in classes}
        beta = irls(train, [[(c == j) + added[j] for j in classes] for c in C])
    return log_odds(beta, test)


# 5. The NB part, and the whole


def nb_part(E, C):
    """ln P(e | c) by (e, c) for one feature, adding one to each count."""
    N_ec, values = Counter(complete(E, C)), levels(E)
    N_c, r = Counter(c for _, c in N_ec.elements()), len(values)
    return {
        (e, c): log((N_ec[e, c] + 1) / (N_c[c] + r)) for e in values for c in set(C)
    }


def predict(raw, numeric, C, search=True):
    """P(c | f, e) for each row of `raw` after the training rows, whose classes are C."""
    N = len(C)
    codes = [binned(x, C) if number else x for x, number in zip(raw, numeric)]
    X = [x[:N] for x in codes]
    lr, nb = partition(iamb(X, C) if search else range(len(X)), X, C)
    Z = design([design_columns(raw[i], N, numeric[i]) for i in lr], N, len(raw[0]))
    ln_P, classes = {i: nb_part(X[i], C) for i in nb}, levels(C)
    for row, odds in enumerate(lr_part(Z, C), N):
        # Eq. 0.4 has no second class prior. A gap or an unseen value has no factor.
        ln_e = [sum(ln_P[i].get((codes[i][row], c), 0) for i in nb) for c in classes]
        yield list(map(exp, ln_normalised([a + b for a, b in zip(odds, ln_e)])))


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        columns = zip(*csv.reader(file))
    return {name: [None if x == "?" else x for x in cells] for name, *cells in columns}


def is_measurement(X):
    """Whether these texts are numbers with a fraction, or more than 10 distinct ones."""
    try:
        numbers = set(map(float, levels(X)))
    except ValueError:
        return False
    return len(numbers) > 10 or any(x % 1 for x in numbers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("train", type=read)
    parser.add_argument("test", type=read)
    parser.add_argument("--select", choices=["boundary", "all"])
    given = parser.parse_args()
    _, C = given.train.popitem()
    numeric = list(map(is_measurement, given.train.values()))
    raw = [
        [float(x) if number and x else x for x in cells + given.test[name]]
        for (name, cells), number in zip(given.train.items(), numeric)
    ]
    P = predict(raw, numeric, C, search=given.select != "all")
    csv.writer(sys.stdout, lineterminator="\n").writerows([levels(C), *P])
