"""The four classifiers with all their options, and a table on which each one matters.

Nothing here comes from manb_ref. The equations are those of `verify/independent.py`;
this file joins them as the docs say. A row is a dict of texts, and a column is a name.
"""

import math
import random
from collections import Counter, defaultdict
from itertools import pairwise
from types import SimpleNamespace

from verify import independent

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
    "arc_prior": 0.5,
    "smoothing": 1,
    "ridge": 0,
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
            "class": "ill" if ill else "well",
            "grade": pick("013", 0.6 if ill else 1.4),
            "rash": pick(["n", "N", "y"], 0.7 if ill else 1.3),
            "ward": pick("pq", 0.8 if ill else 1.2),
        }

    return [patient() for _ in range(count)]


# The tests check that with this seed each option below changes the result.
TRAINING = patients(120, seed=17)
QUERIES = [
    dict(zip(TRAINING[0], line.split(",")))
    for line in [
        "y,y,3.5,ill,3,y,q",
        "n,y,0.5,well,0,N,p",
        ",n,2.5,ill,1,n,p",
        "y,?,,well,,,",
        "odd,odd,1.5,ill,3,odd,odd",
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


def solve(model, training, queries, **options):
    """What this model learns from the training rows, and says of the queries."""
    select = {"select": "boundary"} if model == "hybrid" else {}
    o = SimpleNamespace(**DEFAULTS | select | options)
    classes = sorted({row[o.target] for row in training})
    y = [classes.index(row[o.target]) for row in training]
    names = [name for name in training[0] if name not in [o.target, o.id, *o.ignore]]
    columns = [_column(name, [*training, *queries], y, o) for name in names]
    found = SimpleNamespace(classes=classes, boundary=None)
    chosen = columns
    if o.select == "boundary":
        chosen = _boundary(columns, y, o)
        found.boundary = [column.name for column in chosen]
    if model in ("manb", "nb"):
        priors = [_arc_prior(c.name, o) if model == "manb" else 1 for c in chosen]
        steps = _manb(chosen, priors, y, len(queries), o.smoothing)
        found.ln_p = steps["ln_eq1"]
        found.arcs = {
            column.name: (math.exp(arc), arc - no_arc, eq6 - eq7)
            for column, arc, no_arc, eq6, eq7 in zip(
                chosen, *(steps.get(f"ln_eq{k}", []) for k in (4, 5, 6, 7))
            )
        }
        return found
    lr = chosen if model == "lr" else _lr_part(columns, chosen, y, o)
    nb = [column for column in chosen if column not in lr]
    found.lr_part, found.nb_part = ([c.name for c in part] for part in (lr, nb))
    found.fit, scores = _logistic(lr, y, len(queries), o)
    factors = _manb(nb, [1] * len(nb), y, len(queries), o.smoothing)["ln_eq2"]
    found.ln_p = [
        independent.normalised([a + b for a, b in zip(*pair)])
        for pair in zip(scores, factors)
    ]
    return found


def _column(name, rows, y, o):
    """The training rows and then the queries, as each step sees them; None is unknown.

    `nb` is for add-one estimates, `tested` for tests and norMI, `lr` for the LR part.
    """
    texts = [row[name].lower() if o.ignore_case else row[name] for row in rows]
    cells = [None if text in ["", "?", *o.na] else text for text in texts]
    seen = sorted(set(cells[: len(y)]) - {None})
    numeric = name in o.numeric or ("." in seen[0] and name not in o.categorical)
    if numeric:
        numbers = [cell and float(cell) for cell in cells]
        cuts = _cuts(sorted(pair for pair in zip(numbers, y) if pair[0] is not None))
        cells = [v if v is None else sum(v > cut for cut in cuts) for v in numbers]
        seen = range(len(cuts) + 1)
    levels = [*o.levels.get(name, seen), *([None] if o.missing == "level" else [])]
    used = [level for level in levels if level in cells[: len(y)]]
    if numeric:
        used = list(seen)
    nb, tested = (
        [values.index(cell) if cell in values else None for cell in cells]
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


def _cuts(pairs):
    """Fayyad and Irani's cuts of sorted (value, class) pairs."""

    def H(part):
        shares = [N / len(part) for N in Counter(t for _, t in part).values()]
        return -sum(p * math.log2(p) for p in shares)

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
    if H(pairs) - E(i) <= (math.log2((N - 1) * (3 ** k(pairs) - 2)) - saved) / N:
        return []
    return [*_cuts(low), (low[-1][0] + high[0][0]) / 2, *_cuts(high)]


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
        self[bits] = independent.independence((), self.test, x, y, z, r)["ln_p"]
        return self[bits]


def _boundary(columns, y, o):
    names = set()
    for test in o.tests or (GAUSSIAN if all(c.numeric for c in columns) else DISCRETE):
        candidates = [c for c in columns if c.r > 1 or test in GAUSSIAN]
        ln_p = [_LnP(test, x, candidates, y) for x in candidates]
        N = math.inf if test in GAUSSIAN else len(y)  # for fast-iamb's rule on rows
        r = [c.r for c in candidates]
        for method in o.methods:
            found = independent.search((), method, o.alpha, N, max(y) + 1, r, ln_p)
            names |= {candidates[i].name for i in found["boundary"]}
    return [column for column in columns if column.name in names]


def _arc_prior(name, o):
    if isinstance(o.arc_prior, dict):
        return o.arc_prior.get(name, o.arc_prior.get(None, 0.5))
    return o.arc_prior


def _manb(columns, priors, y, queries, a):
    if a != 1:
        return _smoothed(columns, priors, y, queries, a)
    N, r_T = len(y), max(y) + 1
    rows = [[column.nb[m] for column in columns] for m in range(N + queries)]
    class_prior = [(y.count(t) + 1) / (N + r_T) for t in range(r_T)]
    if not columns:
        ln_prior = list(map(math.log, class_prior))
        return {"ln_eq1": [ln_prior] * queries, "ln_eq2": [[0] * r_T] * queries}
    r = [column.r_nb for column in columns]
    return independent.manb((), r_T, r, priors, class_prior, rows[:N], y, rows[N:])


def _smoothed(columns, priors, y, queries, a):
    """MANB with the weight a, by predicting each training value from those before it."""
    classes, steps = range(max(y) + 1), defaultdict(list)
    eq2 = [[0.0 for _ in classes] for _ in range(queries)]
    for column, prior in zip(columns, priors):
        seen, eq6, eq7 = Counter(), 0.0, 0.0

        def chance(t, k, seen=seen, r=column.r_nb):
            return (seen[t, k] + a) / (seen[t] + r * a)

        for t, k in zip(y, column.nb):
            if k is not None:
                eq6, eq7 = (
                    eq6 + math.log(chance(t, k)),
                    eq7 + math.log(chance("all", k)),
                )
                seen.update([t, (t, k), "all", ("all", k)])
        no_arc = math.log(1 - prior) + eq7 if prior < 1 else -math.inf
        eq4, eq5 = independent.normalised([math.log(prior) + eq6, no_arc])
        for number, value in zip((4, 5, 6, 7), (eq4, eq5, eq6, eq7)):
            steps[f"ln_eq{number}"].append(value)
        for row, k in zip(eq2, column.nb[len(y) :]):
            for t in classes if k is not None else ():
                mixed = math.exp(eq4) * chance(t, k) + math.exp(eq5) * chance("all", k)
                row[t] += math.log(mixed)
    joints = [[v + math.log(y.count(t) + a) for t, v in enumerate(row)] for row in eq2]
    return steps | {"ln_eq2": eq2, "ln_eq1": list(map(independent.normalised, joints))}


def nor_mi(x, z, y):
    return independent.normi((), *_complete(x, z, y), None)["nor_mi"]


def _lr_part(columns, chosen, y, o):
    if o.lr_part is not None:
        return [column for column in columns if column.name in o.lr_part]
    matrix = [[nor_mi(a.tested, b.tested, y) for b in chosen] for a in chosen]
    moved = independent.partition((), matrix, o.threshold)["lr_part"]
    return [chosen[i] for i in sorted(moved)]


def _logistic(columns, y, queries, o):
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
    rows = [[term[m] for term in design] for m in range(len(y) + queries)]
    fit = independent.irls(
        (), max(y) + 1, o.ridge, [rows[m] for m in kept], [y[m] for m in kept]
    )
    return fit, [independent.log_odds(fit["coefficients"], x) for x in rows[len(y) :]]
