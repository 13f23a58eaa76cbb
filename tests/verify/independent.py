"""Every task of the suite, written from the papers, with a switch for each mistake.

Nothing here comes from manb_ref. `how` is a set of switches: ids of mistakes, or
`lgamma`, `reversed-sums` and `other-pick`, which a faithful program may use. As a
program, this takes the switches as arguments and one case on standard input.
"""

import json
import math
import struct
import sys
from collections import Counter
from itertools import combinations, product
from statistics import fmean

INF = math.inf


def ln(x):
    return math.log(x) if x > 0 else -INF


def rounded(x, how):
    if "float32" not in how:
        return x
    if isinstance(x, list):
        return [rounded(item, how) for item in x]
    return struct.unpack("f", struct.pack("f", x))[0] if isinstance(x, float) else x


def total(terms, how):
    result = 0.0
    for term in list(terms)[:: -1 if "reversed-sums" in how else 1]:
        result = rounded(result + term, how)
    return result


def ln_add(x, y, how=()):
    if "lnadd-naive" in how:
        return ln(math.exp(x) + math.exp(y))
    if x == y == -INF and "lnadd-infinity" not in how:
        return -INF
    if y > x and "lnadd-no-swap" not in how:
        x, y = y, x
    if "lnadd-cutoff" in how and x - y > 10:
        return x
    return rounded(math.log(1 + (INF if y - x > 709 else math.exp(y - x))) + x, how)


def normalised(scores, how=()):
    denominator = scores[0]
    for score in scores[1:]:
        denominator = ln_add(denominator, score, how)
    return [score - denominator for score in scores]


def lnadd(how, pairs):
    return {"ln_add": [ln_add(float(x), float(y), how) for x, y in pairs]}


def lnfact(how, m):
    table = [0.0]
    for w in range(1, m + 1):
        running = rounded(table[-1] + math.log(w), how)
        table.append(math.lgamma(w + 1) if "lgamma" in how else running)
    return {"lnfact": table}


def manb(how, r_T, r, arc_priors, class_prior, rows, labels, queries):
    N, n, classes = len(rows), len(r), range(r_T)
    if "complete-cases" in how:
        rows, labels = zip(*(pair for pair in zip(rows, labels) if None not in pair[0]))
    if "class-prior-unsmoothed" in how:
        class_prior = [labels.count(t) / N for t in classes]
    if "class-prior-uniform" in how:
        class_prior = [1 / r_T] * r_T
    if "class-order" in how:
        labels, class_prior = [r_T - 1 - t for t in labels], class_prior[::-1]
    if "arc-prior" in how:
        arc_priors = [0.5] * n
    if "missing-as-level" in how:
        gaps = [any(x[i] is None for x in [*rows, *queries]) for i in range(n)]
        rows, queries = (
            [[r[i] if k is None else k for i, k in enumerate(x)] for x in table]
            for table in (rows, queries)
        )
        r = [r_i + gap for r_i, gap in zip(r, gaps)]
    if "declared-levels" in how:
        r = [max(r)] * n
    if "levels-from-data" in how:
        r = [1 + max(row[i] or 0 for row in rows) for i in range(n)]
        queries = [
            [k if k in range(m) else None for k, m in zip(x, r)] for x in queries
        ]
    fact = lnfact(how, N if "short-lnfact" in how else N + max(r))["lnfact"]
    fact = fact[: 1000 if "lnfact-limit" in how else None]
    fact += [math.nan] * (N + max(r))  # what JavaScript reads past the end
    log = math.log if "prior-0-or-1" in how else ln

    def ln_marginal(counts):
        top, bottom = fact[len(counts) - 1], fact[sum(counts) + len(counts) - 1]
        return total([top, -bottom, *(fact[c] for c in counts)], how)

    out = {}
    for i, (r_i, prior) in enumerate(zip(r, arc_priors)):
        N_jk = [[0] * r_i for _ in classes]
        for row, t in zip(rows, labels):
            if row[i] is not None:
                N_jk[t][row[i]] += 1
        N_k = [sum(column) for column in zip(*N_jk)]
        added = r_T if "smoothing-r_T" in how else r_i
        given_t = [[(c + 1) / (sum(row) + added) for c in row] for row in N_jk]
        overall = [(c + 1) / (sum(N_k) + added) for c in N_k]
        limit = r_i if "eq6-outer-limit" in how else r_T
        eq6, eq7 = total(map(ln_marginal, N_jk[:limit]), how), ln_marginal(N_k)
        if "eq6-underflow" in how:
            eq6, eq7 = ln(math.exp(eq6)), ln(math.exp(eq7))
        eq4, eq5 = normalised([eq6 + log(prior), eq7 + log(1 - prior)], how)
        arc, no_arc = eq4, eq5
        if "hard-selection" in how:
            arc, no_arc = (0, -INF) if eq4 > eq5 else (-INF, 0)
        if "no-averaging" in how:
            arc, no_arc = 0, -INF
        eq3 = [
            [ln_add(arc + ln(p), no_arc + ln(q), how) for p, q in zip(row, overall)]
            for row in given_t
        ]
        for key, value in {
            "counts": N_jk,
            "conditional_estimate": given_t,
            "marginal_estimate": overall,
            "ln_eq6": eq6,
            "ln_eq7": eq7,
            "ln_eq4": eq4,
            "ln_eq5": eq5,
            "ln_eq3": eq3,
        }.items():
            out.setdefault(key, []).append(value)

    def eq2(x, t):
        terms = [out["ln_eq3"][i][t][k] for i, k in enumerate(x) if k is not None]
        if "underflow" in how:
            return ln(math.prod(map(math.exp, terms)))
        return total(terms, how)

    out["class_prior"] = class_prior
    out["ln_eq2"] = [[eq2(x, t) for t in classes] for x in queries]
    out["ln_eq1"] = [
        normalised([v + ln(p) for v, p in zip(row, class_prior)], how)
        for row in out["ln_eq2"]
    ]
    if "clipped-output" in how:
        out["ln_eq1"] = [[max(v, ln(1e-15)) for v in row] for row in out["ln_eq1"]]
    if "averaged-posteriors" in how:
        if n > 8:
            return {"unsupported": True}
        out["ln_eq1"] = [_averaged_posteriors(out, x) for x in queries]
    return out


def _averaged_posteriors(out, x):
    mean = [0.0] * len(out["class_prior"])
    for arcs in product([False, True], repeat=len(x)):
        weight = sum(out["ln_eq4" if a else "ln_eq5"][i] for i, a in enumerate(arcs))
        tables = zip(out["conditional_estimate"], x, arcs)
        used = [(table, k) for table, k, arc in tables if arc and k is not None]
        joint = [
            p * math.prod(table[t][k] for table, k in used)
            for t, p in enumerate(out["class_prior"])
        ]
        mean = [m + math.exp(weight) * j / sum(joint) for m, j in zip(mean, joint)]
    return list(map(ln, mean))


def ln_chi_square(statistic, df):
    """The finite sums for whole df: Abramowitz and Stegun 26.4.4 and 26.4.5."""
    h = statistic / 2
    if df <= 0 or h <= 0:
        return 0.0
    result = -INF
    if df % 2 and h < 600:
        result = math.log(math.erfc(math.sqrt(h)))
    elif df % 2:  # 7.1.23
        series = 1 - 1 / (2 * h) + 3 / (2 * h) ** 2 - 15 / (2 * h) ** 3
        result = math.log(series / math.sqrt(math.pi * h)) - h
    for a in (df % 2 / 2 + k for k in range(df // 2)):
        result = ln_add(result, a * math.log(h) - h - math.lgamma(a + 1))
    return result


def ln_beta_below(x, a, b):
    """ln I_x(a, b) by its power series: Abramowitz and Stegun 26.5.4."""
    if x > 0.99:
        return math.log1p(-math.exp(ln_beta_below(1 - x, b, a)))
    series, term, k = 0.0, 1.0, 0
    while term > 1e-17 * series:
        series, term, k = series + term, term * x * (a + b + k) / (a + 1 + k), k + 1
    ln_B = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return a * ln(x) + b * math.log1p(-x) + math.log(series / a) - ln_B


def independence(how, test, x, y, z, r=None):
    if r is None:
        out = _gaussian(
            how, test, [x, y, *([] if "marginal-correlation" in how else z)]
        )
    else:
        out = _discrete(how, test, x, y, z, r)
    if "p-underflow" in how:
        out["ln_p"] = ln(math.exp(out["ln_p"]))
    return out


def _discrete(how, test, x, y, z, r):
    n, (R, C), K = len(x), r[:2], math.prod(r)
    seen = Counter(zip(x, y, *z))
    strata = [
        [[seen[a, b, *s] for b in range(C)] for a in range(R)]
        for s in product(*map(range, r[2:]))
    ]
    df = (R - 1) * (C - 1) * len(strata)
    adjusted = test.endswith("-adf")
    if "df-unadjusted" not in how if adjusted else "df-observed" in how:
        df = sum(
            (sum(map(any, table)) - 1) * (sum(map(any, zip(*table))) - 1)
            for table in strata
            if any(map(any, table))
        )
    if adjusted and n < 5 * K and "no-five-rows-rule" not in how:
        return {"statistic": 0.0, "df": df, "ln_p": 0.0}
    if test == "mi-sh" and "no-shrinkage" not in how:
        squares = sum(c * c for c in seen.values()) / n**2
        bottom = (n - 1) * (squares - 1 / K)
        weight = min(1, max(0, (1 - squares) / bottom)) if bottom else 1
        strata = [
            [[weight * n / K + (1 - weight) * c for c in row] for row in table]
            for table in strata
        ]
    yates = 0.5 * ("continuity-correction" in how and (R, C) == (2, 2))
    terms = []
    for table in strata:
        for row in table:
            for observed, column in zip(row, zip(*table)):
                if expected := sum(row) * sum(column) / (sum(map(sum, table)) or 1):
                    if test.startswith("x2"):
                        terms.append((abs(observed - expected) - yates) ** 2 / expected)
                    elif observed:
                        terms.append(2 * observed * math.log(observed / expected))
    statistic = total(terms, how)
    return {"statistic": statistic, "df": df, "ln_p": ln_chi_square(statistic, df)}


def _gaussian(how, test, columns):
    n, size = len(columns[0]), range(len(columns))
    centred = [[v - sum(column) / n for v in column] for column in columns]
    w = [[[a * b for a, b in zip(u, v)] for v in centred] for u in centred]
    s = [[sum(products) / (n - 1) for products in row] for row in w]
    if test == "mi-g-sh" and "no-shrinkage" not in how:
        pairs = list(combinations(size, 2))
        divisor = n if len(columns) > 2 else n - 1
        top = sum((v - sum(w[i][j]) / divisor) ** 2 for i, j in pairs for v in w[i][j])
        weight = min(1, n / (n - 1) ** 3 * top / sum(s[i][j] ** 2 for i, j in pairs))
        s = [[s[i][j] * (1 if i == j else 1 - weight) for j in size] for i in size]
    P = inverse(s)
    rho, df = -P[0][1] / math.sqrt(P[0][0] * P[1][1]), n - len(columns)
    if test == "cor":
        t = rho * math.sqrt(df / (1 - rho**2))
        return {
            "statistic": t,
            "df": df,
            "ln_p": ln_beta_below(1 - rho**2, df / 2, 0.5),
        }
    if test == "zf":
        normal = math.atanh(rho) * math.sqrt(df - 1)
        return {"statistic": normal, "ln_p": ln_chi_square(normal**2, 1)}
    statistic = -n * math.log(1 - rho**2)
    return {"statistic": statistic, "df": 1, "ln_p": ln_chi_square(statistic, 1)}


def inverse(matrix):
    """Gauss-Jordan; the matrices here are positive definite, so no pivoting."""
    n = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(n))] for i, row in enumerate(matrix)]
    for i in range(n):
        pivot = [v / rows[i][i] for v in rows[i]]
        rows = [[v - row[i] * p for v, p in zip(row, pivot)] for row in rows]
        rows[i] = pivot
    return [row[n:] for row in rows]


def search(how, method, alpha, N, r_T, r, ln_p):
    M, spent = [], set()

    def p(x):
        return ln_p[x][0 if "marginal-search" in how else sum(2**i for i in {*M} - {x})]

    def rank(x):
        return -p(x) if "weakest-first" in how else p(x)

    def candidates():
        free = [x for x in range(len(r)) if x not in M and x not in spent]
        return [x for x in free if p(x) <= math.log(alpha)]

    def removable(x):
        return p(x) > math.log(alpha) and "no-removal" not in how

    def sweep(members):
        for x in members:
            if len(M) > 1 and removable(x):
                M.remove(x)

    if method == "gs":
        while found := candidates():
            M.append(found[0])
        while found := list(filter(removable, M)):
            M.remove(found[0])
    elif method == "fast-iamb":
        while True:
            before, short = set(M), False
            for x in sorted(candidates(), key=rank):
                per_cell = N / (r_T * r[x] * math.prod(r[i] for i in M))
                if short := per_cell < 5 and "fast-iamb-rows" not in how:
                    break
                M.append(x)
            size = len(M)
            sweep(list(M))
            spent |= set(M)
            if set(M) == before or (short and len(M) == size):
                break
    else:
        while found := candidates():
            M.append(min(found, key=rank))
            if method == "inter-iamb":
                sweep(M[:-1])
        if method == "iamb":
            sweep(M[:-1])
    return {"boundary": M}


def normi(how, x, y, c, r):
    if "normi-gap-as-level" not in how:
        x, y, c = zip(*(row for row in zip(x, y, c) if None not in row))

    def H(*columns):
        counts = Counter(zip(*columns)).values()
        return total((-k / len(c) * math.log(k / len(c)) for k in counts), how)

    given = [0] * len(c) if "normi-unconditional" in how else c
    H_x, H_y = H(x, given) - H(given), H(y, given) - H(given)
    I = H_x + H_y - (H(x, y, given) - H(given))
    bottom = (H_x + H_y) / 2 if "normi-denominator" in how else math.sqrt(H_x * H_y)
    ratio = I / bottom if bottom else math.nan if "normi-zero-entropy" in how else 0.0
    return {
        "entropy_x": H_x,
        "entropy_y": H_y,
        "mutual_information": I,
        "nor_mi": ratio,
    }


def partition(how, nor_mi, threshold):
    nb, lr = list(range(len(nor_mi))), []
    while len(nb) > (2 if "no-last-pair" in how else 1):
        pairs = [(nor_mi[i][j], i, j) for i, j in combinations(nb, 2)]
        top, i, j = max(pairs)
        if "first-pair" in how:
            top, i, j = next((pair for pair in pairs if pair[0] >= threshold), pairs[0])
        below = top < threshold or (top == threshold and "threshold-strict" in how)
        if below and not ("no-line-5" in how and len(nb) > 2):
            break
        if "partition-loop" in how and lr and len(nb) > 2:  # if, in place of while
            break
        if rest := set(nb) - {i, j}:
            most = min if "least-runner-up" in how else max
            most = fmean if "mean-runner-up" in how else most
            s, t = (most(nor_mi[one][k] for k in rest) for one in (i, j))
            moved = j if (s < t) != ("moves-wrong-one" in how) else i
        else:
            moved = i if "other-pick" in how else j
        nb.remove(moved)
        lr.append(moved)
    return {"lr_part": lr, "nb_part": nb}


def log_odds(coefficients, x):
    slopes = (sum(b * v for b, v in zip(beta, [1, *x])) for beta in coefficients)
    return [0.0, *slopes]


def irls(how, r_T, ridge, rows, labels):
    if "ridge" in how:
        ridge = 1.0  # scikit-learn's default
    if "reference-class" in how:
        labels = [r_T - 1 - t for t in labels]
    if "one-against-rest" in how:
        fits = [
            irls((), 2, ridge, rows, [int(label == t) for label in labels])
            for t in range(1, r_T)
        ]
        return {"coefficients": [fit["coefficients"][0] for fit in fits]}
    d = len(rows[0]) + 1
    places = list(product(range(1, r_T), range(d)))
    beta, steps = [[0.0] * d] * (r_T - 1), []
    for _ in range(50):
        P = [list(map(math.exp, normalised(log_odds(beta, x)))) for x in rows]
        data = list(zip(([1, *x] for x in rows), labels, P))
        gradient = [
            sum(x[j] * ((y == t) - p[t]) for x, y, p in data)
            - ridge * (j > 0) * beta[t - 1][j]
            for t, j in places
        ]
        V = inverse(
            [
                [
                    sum(x[j] * x[k] * p[t] * ((t == u) - p[u]) for x, _, p in data)
                    + ridge * (j > 0 and (t, j) == (u, k))
                    for u, k in places
                ]
                for t, j in places
            ]
        )
        step = [sum(v * g for v, g in zip(row, gradient)) for row in V]
        beta = [
            [b + s for b, s in zip(row, step[t * d :])] for t, row in enumerate(beta)
        ]
        steps.append(beta)
        if max(map(abs, step)) < 1e-11:
            break
    errors = [math.sqrt(V[i][i]) for i in range(len(V))]
    return {
        "first_step": steps[0],
        "coefficients": beta,
        "standard_errors": [errors[i : i + d] for i in range(0, len(V), d)],
        "deviance": -2 * sum(math.log(p[y]) for _, y, p in data),
    }


def eq04(how, coefficients, estimates, class_prior, f, e):
    out = {"lr_log_odds": [], "ln_nb_factors": [], "ln_eq04": []}
    sign = -1 if "inverted-ratio" in how else 1
    for x, evidence in zip(f, e):
        scores = log_odds(coefficients, x)
        factors = [
            [0.0 if k is None else ln(P[t][k]) for P, k in zip(estimates, evidence)]
            for t in range(len(scores))
        ]
        joint = [s + sign * total(row, how) for s, row in zip(scores, factors)]
        if "class-prior-twice" in how:
            joint = [v + ln(p) for v, p in zip(joint, class_prior)]
        posterior = normalised(joint)
        if "overflow" in how:
            odds = [INF if v > 709 else math.exp(v) for v in joint]
            posterior = [ln(v) - ln(sum(odds)) for v in odds]
        for key, value in zip(out, (scores, factors, posterior)):
            out[key].append(value)
    return out


def answer(case, how=()):
    tasks = [lnadd, lnfact, manb, search, normi, partition, irls, eq04]
    solve = {task.__name__: task for task in tasks} | {"test": independence}
    values = solve[case["task"]](how, **case["input"])
    return {key: rounded(value, how) for key, value in values.items()}


if __name__ == "__main__":
    print(json.dumps(answer(json.load(sys.stdin), sys.argv[1:])))
