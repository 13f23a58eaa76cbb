"""The tests' one independent implementation. Nothing here comes from manb_ref.

MANB is worked in fractions, and the hybrid as the textbooks have it. `solve` is each
classifier with all its options: a row is a dict of texts, and a column is a name.
`answer` solves a case of the suite. TRAINING is a table on which every option matters.

A test makes a wrong program by putting another function in the place of one of these.
"""

import math
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise, product
from types import SimpleNamespace

DEFAULTS = {
    "target": "class",
    "id": None,
    "ignore": [],
    "numeric": [],
    "categorical": [],
    "levels": {},
    "missing": "skip",
    "na": [],
    "ignore_case": False,
    "select": "all",
    "methods": ["gs", "iamb", "fast-iamb", "inter-iamb"],
    "tests": None,
    "alpha": 0.05,
    "arc_prior": None,
    "class_prior": "add-one",
    "smoothing": 1,
    "ridge": None,
    "lr_missing": "impute",
    "threshold": 0.05,
    "lr_part": None,
}
DISCRETE = ["mi", "mi-adf", "mi-sh"]
GAUSSIAN = ["cor", "zf", "mi-g", "mi-g-sh"]


def patients(count, seed):
    """Cough follows fever, and the two tend to be missing together."""
    chance = random.Random(seed).random

    def pick(values, lean):
        return values[min(len(values) - 1, int(chance() ** lean * len(values)))]

    def patient():
        ill = chance() < 0.45
        fever = pick("ny", 0.45 if ill else 2.5)
        cough = fever if chance() < 0.3 else pick("ny", 0.5 if ill else 2)
        unasked = chance() < (0.25 if ill else 0.1)
        dose = pick([0.5, 1.5, 2.5, 3.5], 0.5 if ill else 1.8)
        return {
            "fever": "" if unasked else fever,
            "cough": "?" if chance() < (0.8 if unasked else 0.05) else cough,
            "dose": "" if chance() < 0.08 else str(dose),
            "grade": pick("013", 0.6 if ill else 1.4),
            "rash": pick(["aa", "Aa", "AA"], 0.7 if ill else 1.3),
            "ward": pick("pq", 0.8 if ill else 1.2),
            "class": "ill" if ill else "well",
        }

    return [patient() for _ in range(count)]


# The tests check that with this seed each option below changes the result.
TRAINING = patients(120, seed=17)
QUERIES = [
    dict(zip(TRAINING[0], line.split(",")))
    for line in [
        "y,y,3.5,3,AA,q,ill",
        "n,y,0.5,0,Aa,p,well",
        ",n,2.5,1,aa,p,ill",
        "y,?,,,,,well",
        "odd,odd,1.5,3,odd,odd,ill",
    ]
]

# A case is (the options before, the one that is changed, the models that take it).
ALL = ["manb", "nb", "lr", "hybrid"]
BOUNDARY = {"select": "boundary"}
ALL_NUMERIC = {"numeric": ["grade"], "ignore": ["fever", "cough", "rash", "ward"]}
CASES = [
    ({}, {"target": "grade"}, ["manb", "nb"]),
    ({"ignore": ["rash", "ward", "dose"]}, {"target": "grade"}, ["lr", "hybrid"]),
    ({}, {"id": "fever"}, ALL),
    ({}, {"ignore": ["cough", "dose"]}, ALL),
    ({}, {"numeric": ["grade"]}, ALL),
    ({}, {"categorical": ["dose"]}, ALL),
    ({}, {"levels": {"fever": ["y", "odd", "n"], "cough": ["odd", "y", "n"]}}, ALL),
    ({}, {"missing": "level"}, ALL),
    ({}, {"na": ["0"]}, ALL),
    ({"select": "all"}, {"ignore_case": True}, ALL),
    ({"select": "all"}, BOUNDARY, ALL),
    (BOUNDARY, {"methods": ["fast-iamb"]}, ALL),
    (BOUNDARY, {"tests": ["x2-adf"]}, ALL),
    (BOUNDARY | ALL_NUMERIC | {"alpha": 0.001}, {"tests": DISCRETE}, ["nb"]),
    (BOUNDARY, {"alpha": 1e-4}, ALL),
    ({}, {"arc_prior": 0.1}, ["manb"]),
    ({}, {"arc_prior": {"ward": 0.99, "fever": 0.001}}, ["manb"]),
    (BOUNDARY, {"arc_prior": {"grade": 0.01, None: 0.9}}, ["manb"]),
    ({}, {"class_prior": "frequency"}, ["manb", "nb"]),
    ({}, {"class_prior": {"ill": 0.01, "well": 0.99}}, ["manb", "nb"]),
    ({}, {"smoothing": 0.25}, ["manb", "nb", "hybrid"]),
    ({}, {"ridge": 3}, ["lr", "hybrid"]),
    ({}, {"lr_missing": "drop"}, ["lr", "hybrid"]),
    ({}, {"threshold": 0.9}, ["hybrid"]),
    ({}, {"lr_part": ["ward", "dose"]}, ["hybrid"]),
    ({"lr_part": ["grade"]}, {"missing": "level"}, ["hybrid"]),
]


def changes():
    """(model, options before, options after) by name."""
    return {
        f"{model} {before} {change}": (model, before, before | change)
        for before, change, models in CASES
        for model in models
    }


_SOLVED = {}


def solved(model, options):
    """`solve` on TRAINING and QUERIES, worked out only once."""
    key = repr((model, options))
    if key not in _SOLVED:
        _SOLVED[key] = solve(model, TRAINING, QUERIES, **options)
    return _SOLVED[key]


# The classifiers


def solve(model, training, queries, **options):
    """What this model learns from the training rows, and says of the queries."""
    select = {"select": "boundary"} if model == "hybrid" else {}
    o = SimpleNamespace(**DEFAULTS | select | options)
    classes = sorted({row[o.target] for row in training})
    y = [classes.index(row[o.target]) for row in training]
    names = [name for name in training[0] if name not in [o.target, o.id, *o.ignore]]
    columns = [coded(name, [*training, *queries], y, o) for name in names]
    found = SimpleNamespace(classes=classes, boundary=None)
    chosen = columns
    if o.select == "boundary":
        chosen = boundary(columns, y, o)
        found.boundary = [column.name for column in chosen]
    if model in ("manb", "nb"):
        priors = [arc_prior(c.name, len(chosen), o) for c in chosen]
        priors = priors if model == "manb" else [1] * len(chosen)
        P_t = class_prior(classes, y, o)
        found.steps = steps = _bayes(chosen, priors, P_t, y, len(queries), o)
        found.ln_p = steps["ln_eq1"]
        found.arcs = {
            column.name: (math.exp(arc), arc - no_arc, eq6 - eq7)
            for column, arc, no_arc, eq6, eq7 in zip(
                chosen, *(steps[f"ln_eq{k}"] for k in (4, 5, 6, 7))
            )
        }
        return found
    lr = chosen if model == "lr" else lr_part(columns, chosen, y, o)
    nb = [column for column in chosen if column not in lr]
    found.lr_part, found.nb_part = ([c.name for c in part] for part in (lr, nb))
    found.fit, scores = logistic(lr, y, len(queries), o)
    even = [1] * len(classes)
    factors = _bayes(nb, [1] * len(nb), even, y, len(queries), o)["ln_eq2"]
    found.ln_p = [
        normalised([a + b for a, b in zip(*pair)]) for pair in zip(scores, factors)
    ]
    return found


def coded(name, rows, y, o):
    """The training rows and then the queries, as each step sees them; None is unknown.

    `nb` is for add-one estimates, `tested` for tests and norMI, `lr` for the LR part.
    """
    texts = [row[name].lower() if o.ignore_case else row[name] for row in rows]
    gaps = {"", "?", *o.na}
    cells = [None if text in gaps else text for text in texts]
    seen = sorted(set(cells[: len(y)]) - {None})
    numeric = name in o.numeric or (measured(seen) and name not in o.categorical)
    if numeric:
        numbers = [cell and float(cell) for cell in cells]
        points = cuts(sorted(pair for pair in zip(numbers, y) if pair[0] is not None))
        cells = [v if v is None else bin_of(points, v) for v in numbers]
        seen = range(len(points) + 1)
    levels = [*o.levels.get(name, seen), *([None] if o.missing == "level" else [])]
    trained = set(cells[: len(y)])
    used = list(seen) if numeric else [level for level in levels if level in trained]
    nb, tested = (
        list(map({value: k for k, value in enumerate(values)}.get, cells))
        for values in (levels, used)
    )
    return SimpleNamespace(
        name=name,
        numeric=numeric,
        nb=nb,
        r_nb=len(levels),
        tested=tested,
        r=len(used),
        lr=numbers if numeric else tested,
    )


def measured(values):
    """Whether they are numbers, and have a fraction or are more than ten."""
    numbers = all(re.fullmatch(r"-?\d+(\.\d+)?", text) for text in values)
    return numbers and (len(values) > 10 or any("." in text for text in values))


def bin_of(points, value):
    return sum(value > cut for cut in points)


def cut_cost(N, k):
    return math.log2((N - 1) * (3**k - 2))


def cuts(pairs):
    """Fayyad and Irani's cuts of sorted (value, class) pairs."""

    def H(part):
        return entropy([t for _, t in part]) / math.log(2)

    def k(part):
        return len({t for _, t in part})

    def E(i):
        return (i * H(pairs[:i]) + (N - i) * H(pairs[i:])) / N

    N = len(pairs)
    places = [i for i, (a, b) in enumerate(pairwise(pairs), 1) if a[0] < b[0]]
    if not places:
        return []
    i = min(places, key=E)
    low, high = pairs[:i], pairs[i:]
    saved = k(pairs) * H(pairs) - k(low) * H(low) - k(high) * H(high)
    if H(pairs) - E(i) <= (cut_cost(N, k(pairs)) - saved) / N:
        return []
    return [*cuts(low), (low[-1][0] + high[0][0]) / 2, *cuts(high)]


def arc_prior(name, n, o):
    given = o.arc_prior if isinstance(o.arc_prior, dict) else {None: o.arc_prior}
    prior = given.get(name, given.get(None))
    return min(Fraction(1, 2), Fraction(20, n)) if prior is None else prior


def class_prior(classes, y, o):
    if isinstance(o.class_prior, dict):
        return [o.class_prior[label] for label in classes]
    a = 0 if o.class_prior == "frequency" else Fraction(o.smoothing)
    return estimate([y.count(t) for t in range(len(classes))], a)


def _bayes(columns, priors, P_t, y, queries, o):
    N, r = len(y), [column.r_nb for column in columns]
    rows = [[column.nb[m] for column in columns] for m in range(N + queries)]
    return manb(len(P_t), r, priors, P_t, rows[:N], y, rows[N:], Fraction(o.smoothing))


# MANB, in fractions


def manb(r_T, r, arc_priors, class_prior, rows, labels, queries, a=1):
    """Every value of a trace, by predictor. In the rows, None is a gap."""
    keys = "counts conditional_estimate marginal_estimate ln_eq6 ln_eq7 ln_eq4 ln_eq5 ln_eq3"
    out = {key: [] for key in keys.split()}
    for i, prior in enumerate(map(Fraction, arc_priors)):
        N_jk = counts([row[i] for row in rows], labels, r[i], r_T)
        given_t, overall = [estimate(N, a) for N in N_jk], marginal(N_jk, a)
        dependent, independent = eq6(N_jk, a), eq7(N_jk, a)
        arc = eq4(dependent, independent, prior)
        values = [
            N_jk,
            [list(map(float, row)) for row in given_t],
            list(map(float, overall)),
            *map(ln, [dependent, independent, arc, 1 - arc]),
            [[ln(eq3(arc, p, q)) for p, q in zip(row, overall)] for row in given_t],
        ]
        for key, value in zip(out, values):
            out[key].append(value)
    out["class_prior"] = list(map(float, class_prior))
    out["ln_eq2"] = [[ln_eq2(out["ln_eq3"], x, t) for t in range(r_T)] for x in queries]
    out["ln_eq1"] = [
        normalised([v + ln(p) for v, p in zip(row, class_prior)])
        for row in out["ln_eq2"]
    ]
    return out


def counts(x, labels, r_i, r_T):
    seen = Counter(zip(labels, x))
    return [[seen[t, k] for k in range(r_i)] for t in range(r_T)]


def estimate(N, a):
    return [Fraction(n + a) / (sum(N) + a * len(N)) for n in N]


def marginal(N_jk, a):
    return estimate(list(map(sum, zip(*N_jk))), a)


def sequence(N, a):
    """The chance of values with these counts, each predicted from those before it."""
    if a != 1:
        p, q = Fraction(a).as_integer_ratio()  # each factor's q cancels
        top = math.prod(p + m * q for n in N for m in range(n))
        return Fraction(top, math.prod(p * len(N) + m * q for m in range(sum(N))))
    # Then all sets of counts are equally likely, and so is each order of the values.
    orders = math.prod(math.comb(sum(N[: k + 1]), n) for k, n in enumerate(N))
    return Fraction(1, orders * math.comb(sum(N) + len(N) - 1, sum(N)))


def eq6(N_jk, a):
    return math.prod(sequence(N, a) for N in N_jk)


def eq7(N_jk, a):
    return sequence(list(map(sum, zip(*N_jk))), a)


def eq4(dependent, independent, prior):
    return prior * dependent / (prior * dependent + (1 - prior) * independent)


def eq3(arc, given_t, overall):
    return arc * given_t + (1 - arc) * overall


def ln_eq2(ln_tables, x, t):
    return math.fsum(table[t][k] for table, k in zip(ln_tables, x) if k is not None)


def ln(x):
    """Also of a fraction that is too small for a float."""
    if x > 1e-300:
        return math.log(x)
    top, bottom = x.as_integer_ratio()
    return math.log(top) - math.log(bottom) if top else -math.inf


def ln_add(x, y):
    high, low = max(x, y), min(x, y)
    return high if low == -math.inf else high + math.log1p(math.exp(low - high))


def normalised(scores):
    top = max(scores)
    rest = math.log(math.fsum(math.exp(score - top) for score in scores))
    return [score - top - rest for score in scores]


# The Markov boundary


def boundary(columns, y, o):
    names = set()
    for test in o.tests or (GAUSSIAN if all(c.numeric for c in columns) else DISCRETE):
        candidates = [c for c in columns if c.r > 1 or test in GAUSSIAN]
        N = math.inf if test in GAUSSIAN else len(y)  # for fast-iamb's rule on rows
        r = [c.r for c in candidates]
        for target in gaussian_targets(y) if test in GAUSSIAN else [y]:
            ln_p = [_LnP(test, x, candidates, target) for x in candidates]
            for method in o.methods:
                found = search(method, o.alpha, N, max(y) + 1, r, ln_p)
                names |= {candidates[i].name for i in found["boundary"]}
    return [column for column in columns if column.name in names]


def gaussian_targets(y):
    """Each class against the rest."""
    return [[int(label == t) for label in y] for t in set(y)] if max(y) > 1 else [y]


def _complete(*columns):
    """The columns, on the rows where all are known. The shortest sets the length."""
    return list(zip(*(row for row in zip(*columns) if None not in row)))


class _LnP(dict):
    """One candidate's ln p by the bits of the given set, worked out when asked for."""

    def __init__(self, test, x, columns, y):
        self.test, self.x, self.columns, self.y = test, x, columns, y

    def __missing__(self, bits):
        given = [c for i, c in enumerate(self.columns) if bits >> i & 1]
        if self.test in GAUSSIAN:
            x, y, *z = _complete(self.x.lr, self.y, *(c.lr for c in given))
            r = None
        else:
            x, y, *z = _complete(self.x.tested, self.y, *(c.tested for c in given))
            r = [self.x.r, max(self.y) + 1, *(c.r for c in given)]
        self[bits] = independence(self.test, x, y, z, r)["ln_p"]
        return self[bits]


def search(method, alpha, N, r_T, r, ln_p):
    M, spent = [], set()

    def p(x):
        return ln_p[x][sum(2**i for i in {*M} - {x})]

    def candidates():
        free = [x for x in range(len(r)) if x not in M and x not in spent]
        return [x for x in free if not removable(x)]

    def removable(x):
        return p(x) > math.log(alpha)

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
            for x in sorted(candidates(), key=p):
                if short := N / (r_T * r[x] * math.prod(r[i] for i in M)) < 5:
                    break
                M.append(x)
            size = len(M)
            sweep(list(M))
            spent |= set(M)
            if set(M) == before or (short and len(M) == size):
                break
    else:
        while found := candidates():
            M.append(min(found, key=p))
            if method == "inter-iamb":
                sweep(M[:-1])
        if method == "iamb":
            sweep(M[:-1])
    return {"boundary": M}


def independence(test, x, y, z, r=None):
    """The statistic, df and ln p. A discrete test has r, the levels of x, y and each z."""
    return _gaussian(test, [x, y, *z]) if r is None else _discrete(test, x, y, z, r)


def _discrete(test, x, y, z, r):
    n, (R, C), K = len(x), r[:2], math.prod(r)
    seen = Counter(zip(x, y, *z))
    strata = [
        [[seen[a, b, *s] for b in range(C)] for a in range(R)]
        for s in product(*map(range, r[2:]))
    ]
    df = (R - 1) * (C - 1) * len(strata)
    if test.endswith("-adf"):
        df = sum(
            (sum(map(any, table)) - 1) * (sum(map(any, zip(*table))) - 1)
            for table in strata
            if any(map(any, table))
        )
        if n < 5 * K:
            return {"statistic": 0.0, "df": df, "ln_p": 0.0}
    if test == "mi-sh":
        squares = sum(c * c for c in seen.values()) / n**2
        bottom = (n - 1) * (squares - 1 / K)
        weight = min(1, max(0, (1 - squares) / bottom)) if bottom else 1
        strata = [
            [[weight * n / K + (1 - weight) * c for c in row] for row in table]
            for table in strata
        ]
    terms = []
    for table in strata:
        for row in table:
            for observed, column in zip(row, zip(*table)):
                if expected := sum(row) * sum(column) / (sum(map(sum, table)) or 1):
                    if test.startswith("x2"):
                        terms.append((observed - expected) ** 2 / expected)
                    elif observed:
                        terms.append(2 * observed * math.log(observed / expected))
    statistic = math.fsum(terms)
    return {"statistic": statistic, "df": df, "ln_p": ln_chi_square(statistic, df)}


def _gaussian(test, columns):
    n, size = len(columns[0]), range(len(columns))
    centred = [[v - sum(column) / n for v in column] for column in columns]
    w = [[[a * b for a, b in zip(u, v)] for v in centred] for u in centred]
    s = [[sum(products) / (n - 1) for products in row] for row in w]
    if test == "mi-g-sh":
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


def ln_chi_square(statistic, df):
    """The finite sums for whole df: Abramowitz and Stegun 26.4.4 and 26.4.5."""
    h = statistic / 2
    if df <= 0 or h <= 0:
        return 0.0
    result = -math.inf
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


# Algorithm 1 and the logistic fit


def entropy(values):
    N = len(values)
    return -math.fsum(n / N * math.log(n / N) for n in Counter(values).values())


def normi(x, y, c, r=None):
    x, y, c = _complete(x, y, c)
    H_x, H_y, H_xy = (entropy([*zip(c, *v)]) - entropy(c) for v in ([x], [y], [x, y]))
    I = H_x + H_y - H_xy
    return {
        "entropy_x": H_x,
        "entropy_y": H_y,
        "mutual_information": I,
        "nor_mi": I / math.sqrt(H_x * H_y) if H_x and H_y else 0.0,
    }


def nor_mi(x, z, y):
    return normi(x, z, y)["nor_mi"]


def lr_part(columns, chosen, y, o):
    if o.lr_part is not None:
        return [column for column in columns if column.name in o.lr_part]
    matrix = [[nor_mi(a.tested, b.tested, y) for b in chosen] for a in chosen]
    return [chosen[i] for i in sorted(partition(matrix, o.threshold)["lr_part"])]


def partition(nor_mi, threshold):
    nb, lr = list(range(len(nor_mi))), []
    while len(nb) > 1:
        i, j = max(combinations(nb, 2), key=lambda pair: nor_mi[pair[0]][pair[1]])
        if nor_mi[i][j] < threshold:
            break
        if rest := set(nb) - {i, j}:
            s, t = (runner_up([nor_mi[one][k] for k in rest]) for one in (i, j))
            lr.append(i if s > t else j)
        else:
            lr.append(last_pick(i, j))
        nb.remove(lr[-1])
    return {"lr_part": lr, "nb_part": nb}


def runner_up(values):
    return max(values)


def last_pick(i, j):
    return j


def logistic(columns, y, queries, o):
    """The fit, and each query's log odds."""
    kept = range(len(y))
    if o.lr_missing == "drop":
        kept = [m for m in kept if all(c.lr[m] is not None for c in columns)]
    design = []
    for column in columns:
        terms = [column.lr]
        if not column.numeric:
            terms = [
                [k if k is None else float(k == level) for k in column.lr]
                for level in range(1, column.r)
            ]
        for term in terms:
            known = [term[m] for m in kept if term[m] is not None]
            mean = sum(known) / len(known)
            design.append([mean if value is None else value for value in term])
    design = design if o.ridge else independent(design, kept)
    rows = [[term[m] for term in design] for m in range(len(y) + queries)]
    given = max(y) + 1, o.ridge or 0, [rows[m] for m in kept], [y[m] for m in kept]
    fit = irls(*given)
    if o.ridge is None and not fit["converged"]:
        fit = irls(*given, pseudo_counts=True)
    return fit, [log_odds(fit["coefficients"], x) for x in rows[len(y) :]]


def independent(design, kept):
    """The terms that the intercept and the earlier ones do not span, by Gram-Schmidt."""
    basis, terms = [[1] * len(kept)], []
    for term in design:
        rest = whole = [term[m] for m in kept]
        for z in basis:
            along = sum(a * b for a, b in zip(rest, z)) / sum(b * b for b in z)
            rest = [a - along * b for a, b in zip(rest, z)]
        if math.hypot(*rest) > 1e-10 * math.hypot(*whole):
            basis, terms = [*basis, rest], [*terms, term]
    return terms


def irls(r_T, ridge, rows, labels, pseudo_counts=False, most_steps=25):
    """Newton's method from 0. Where there is no maximum, its steps never grow short."""
    N, d = len(rows), len(rows[0]) + 1
    added = [pseudo_counts * d * labels.count(t) / N**2 for t in range(r_T)]
    Y = {}  # by distinct row, how often it counts for each class
    for x, label in zip(rows, labels):
        before = Y.get((1, *x), [0] * r_T)
        Y[1, *x] = [n + (t == label) + added[t] for t, n in enumerate(before)]
    places = list(product(range(1, r_T), range(d)))
    beta, steps = [[0.0] * d] * (r_T - 1), []
    for _ in range(most_steps):
        P = [list(map(math.exp, normalised(log_odds(beta, x[1:])))) for x in Y]
        data = list(zip(Y, Y.values(), map(sum, Y.values()), P))
        gradient = [
            sum(x[j] * (y[t] - n * p[t]) for x, y, n, p in data)
            - ridge * (j > 0) * beta[t - 1][j]
            for t, j in places
        ]
        V = inverse(
            [
                [
                    sum(
                        n * x[j] * x[k] * p[t] * ((t == u) - p[u])
                        for x, _, n, p in data
                    )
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
        if converged := max(map(abs, step)) < 1e-11:
            break
    errors = [math.sqrt(abs(V[i][i])) for i in range(len(V))]
    own = (normalised(log_odds(beta, x))[t] for x, t in zip(rows, labels))
    return {
        "first_step": steps[0],
        "coefficients": beta,
        "standard_errors": [errors[i : i + d] for i in range(0, len(V), d)],
        "deviance": -2 * math.fsum(own),
        "converged": converged,
    }


def log_odds(coefficients, x):
    slopes = (sum(b * v for b, v in zip(beta, [1, *x])) for beta in coefficients)
    return [0.0, *slopes]


# The suite


def answer(case):
    tasks = {task.__name__: task for task in [manb, search, normi, partition, irls]}
    tasks |= {"lnadd": _lnadd, "lnfact": _lnfact, "test": independence, "eq04": eq04}
    return tasks[case["task"]](**case["input"])


def _lnadd(pairs):
    return {"ln_add": [ln_add(float(x), float(y)) for x, y in pairs]}


def _lnfact(m):
    return {"lnfact": [math.log(math.factorial(w)) for w in range(m + 1)]}


def eq04(coefficients, estimates, class_prior, f, e):
    scores = [log_odds(coefficients, x) for x in f]
    factors = [
        [
            [0.0 if k is None else ln(P[t][k]) for P, k in zip(estimates, evidence)]
            for t in range(len(class_prior))
        ]
        for evidence in e
    ]
    posteriors = [
        normalised([s + math.fsum(terms) for s, terms in zip(*row)])
        for row in zip(scores, factors)
    ]
    return {"lr_log_odds": scores, "ln_nb_factors": factors, "ln_eq04": posteriors}
