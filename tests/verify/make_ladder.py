"""Derives the ladder's tables. To write them anew:

    PYTHONPATH=.:tests python3 tests/verify/make_ladder.py

A small table is given by its counts. A larger one is drawn, from a seed on, until it has
what is wanted; so a seed that is written here is the first that does, or one at which
tests/benchmarks/mutants.py misses nothing. The tables are questions, and hold no answer.
"""

import json
import math
from collections import Counter
from itertools import count, product
from pathlib import Path
from random import Random

import oracle

from manb_ref.data.mdl import mdl_cuts, weighed
from manb_ref.messages import SearchCycleWarning, collecting
from manb_ref.models.classifiers import BY_NAME
from manb_ref.verify.problems import has_a_tie, lacks_one_maximum, posed
from manb_ref.verify.tables import LadderTable

PATH = Path(__file__).parents[2] / "manb_ref/verify/ladder.json"
STAGES = {
    "output": "reading the files, the order of rows and classes, and the output's form",
    "class-prior": "P(t), and how it enters the posterior",
    "estimates": "counting, and P(x|t,D)",
    "arc-prior": "the prior odds of an arc, in Eq. 4 and 5",
    "arc-weight": "the weights in Eq. 3: Eq. 4 to 7, or the denominator of P(x|D)",
    "averaging": "Eq. 3, and P(x|D)",
    "product": "joining several predictors",
    "discretisation": "the cuts by minimum description length, and which bin a number falls in",
    "boundary": "the searches for the Markov boundary, and their tests",
    "lr-part": "the logistic fit, its design, and how it enters the posterior",
    "partition": "norMI, and Algorithm 1",
    "separation": "a logistic fit without one maximum: separated classes, redundant columns",
    "test-gaps": "a test value that is missing, or unseen in training",
    "training-gaps": "training rows with a gap",
    "values": "which texts are one value, and which are gaps",
    "size": "number types, fixed limits, overflow, underflow and clipping",
    "lifelike": "any step, on tables such as real studies give",
}
CLASSES, WORDS = ["ant", "bee", "cat", "dog"], "pqrstuvwxyzabcdefghij"
NAMES = list(map("".join, product("bcdfghklmnprstv", "aeiou", "bdgk")))
MANB, LR, HYBRID, BAYES = ["manb"], ["lr"], ["hybrid"], ["manb", "nb"]
COUNTING, EVERY = [*BAYES, "hybrid"], [*BAYES, "lr", "hybrid"]
USED, NUMBER, WORD = (
    "every column in use",
    "a number in the LR part",
    "a category in the LR part",
)
SEPARATED, REDUNDANT = "separated classes", "redundant columns"
# The steps of the porter's recipe. A table has what it needs at each, where it can.
ALL, ONE_SEARCH = {"select": "all"}, {"methods": ["iamb"], "tests": ["mi"]}


def table(place, about, models, rows, needs=(USED,), **more):
    """`place` is stage/name, and `rows` the training and the test rows."""
    train, test = ([",".join(map(str, row)) for row in part] for part in rows)
    stage, name = place.split("/")
    entry = {"stage": stage, "name": name, "about": about, "models": models}
    return entry | {"needs": [*needs], **more, "train": Counter(train), "test": test}


def problem(rows, model="hybrid", **options):
    tables = LadderTable(**table("/", "", [], rows)).tables()
    return posed(tables, BY_NAME[model](), **options)


# Tables from counts


def single(counts, values=WORDS, classes=CLASSES):
    """One predictor. Its test rows repeat unevenly, so no other order looks right."""
    r, cells = len(counts[0]), zip(classes, counts)
    train = [[x, t] for t, row in cells for x, N in zip(values, row) for _ in range(N)]
    return train, [[values[k % r]] for k in [1, 0, 0, *range(r, 0, -1), 1, 1]]


def written(train, test):
    """Rows between blanks; p,ant*3 stands for three."""
    times = (f"{row}*1".split("*") for row in train.split())
    rows = [row.split(",") for row, N, *_ in times for _ in range(int(N))]
    return rows, [row.split(",") for row in test.split()]


def of_values(values, classes=CLASSES[:2]):
    """Neighbours lean to opposite classes, so that to confuse any two shows."""
    size = range(len(values))
    counts = [[(16 + 2 * k, 3 + k % 4)[(k + t) % 2] for k in size] for t in (0, 1)]
    return single(counts, values, classes)


def many(values, classes, seed=0):
    chance = Random(seed).random
    counts = [
        [1 + int(chance() * 3) + 9 * ((k + t) % 3 == 0) for k in range(values)]
        for t in range(classes)
    ]
    train, test = single(counts, NAMES, NAMES if classes > 2 else CLASSES)
    return train, test[:5] + test[5 :: max(1, values // 12)]


# Drawn tables


def drawn(seed, N, r_T, columns, tests=8):
    """Training and test rows. Each column is a function of the chance and the row so far."""
    chance, rows = Random(seed).random, []  # the one stream that Python keeps
    for _ in range(N + tests):
        row = [int(chance() ** 1.3 * r_T)]
        for column in columns:
            row.append(column(chance, row))
        t, *values = row
        rows.append([WORDS[x] if type(x) is int else x for x in values] + [CLASSES[t]])
    return rows[:N], [row[:-1] for row in rows[N:]]


def word(r, strength, *parents):
    """It copies one of its parents, of which 0 is the class, or else is drawn evenly."""

    def column(chance, row):
        parent = row[(parents or [0])[int(chance() * (len(parents) or 1))]]
        copied = parent % r if isinstance(parent, int) else int(parent > 0.5)
        return copied if chance() < strength else int(chance() * r)

    return column


def normal(chance):
    return 2 * (chance() + chance() + chance() - 1.5)


def eighths(x):
    """Never whole, and exact in binary, so that a midpoint is exact too."""
    return math.floor(x * 4) / 4 + 0.125


def number(weights, scale=1, offset=0):
    def column(chance, row):
        x = sum(w * row[i] for i, w in weights.items()) + normal(chance)
        return eighths(x * scale + offset)

    return column


def mapped(rows, change):
    """With other predictors, from each row's own."""
    train, test = rows
    return [[*change(*row[:-1]), row[-1]] for row in train], [change(*x) for x in test]


def with_gaps(rows, columns, every=4):
    """In some training rows of each of these columns, and most in the first class."""
    train = [list(row) for row in rows[0]]
    for (k, row), i in product(enumerate(train), columns):
        if (k + i) % every == 0 or (row[-1] == "ant" and k % 7 == 0):
            row[i] = "?"
    return train, rows[1]


def on_training_rows(rows):
    """The only rows that a fit without one maximum settles."""
    distinct = list({tuple(row[:-1]): None for row in rows[0]})
    return rows[0], distinct[:: max(1, len(distinct) // 10)]


def is_settled(solved):
    return not has_a_tie(solved.fit) and not lacks_one_maximum(solved.fit)


def found(seed, draw, wanted, model="hybrid", ways=({}, ALL, ONE_SEARCH)):
    """The first table from `seed` on that is as `wanted` under each set of options."""
    for k in count(seed):
        rows = draw(k)
        solutions = (problem(rows, model, **way) for way in ways)
        if all(wanted(solved) for solved in solutions):
            if k != seed and __name__ == "__main__":
                print(f"{len(rows[0])} rows of {len(rows[1][0])}: seed {seed} -> {k}")
            return rows
        assert k < seed + 9000


def fit_of(seed, N, r_T, columns, wanted=lambda fit: True, then=lambda x: x, **how):
    """A drawn table with one answer, every column in use, and a fit as `wanted`."""

    def serves(solved):
        used = len(solved.fit.selected) == len(solved.fit.schema.names)
        return used and is_settled(solved) and wanted(solved.fit)

    return found(seed, lambda k: then(drawn(k, N, r_T, columns)), serves, **how)


def clear(fit):
    """No norMI is near the threshold, and line 14 does not pick."""
    far = all(not 0.03 < value < 0.08 for value in fit.parts.nor_mi.values())
    return far and all(move.line != 14 for move in fit.parts.moves)


def lr_part(*features):
    return lambda fit: clear(fit) and list(fit.parts.lr) == list(features)


# fmt: off
def first_steps():
    def unweighed(place, about, counts):
        return table(place, about, EVERY, single(counts), needs=[])

    yield unweighed("output/even", "balanced in every way", [[3, 3], [3, 3]])
    about = "unequal classes, each with uniform counts"
    yield unweighed("class-prior/uniform", about, [[2, 2], [6, 6]])
    yield table("class-prior/uniform-again", about, COUNTING, single([[1] * 4, [3] * 4]), [])
    yield unweighed("class-prior/uniform-three", f"three {about}", [[3] * 3, [1] * 3, [2] * 3])
    about, rows = "one overwhelming predictor", single([[44, 5, 1], [0, 9, 61]])
    yield table("estimates/overwhelming", about, COUNTING, rows)
    train = [[WORDS[k % 2], x, WORDS[k % 2], t] for k, (x, t) in enumerate(rows[0])]
    padded = train, [["p", x, "q"] for (x,) in rows[1]]
    yield table("product/padded", f"{about}, between two that tell nothing", BAYES, padded)
    rows = single([[38, 1, 0, 3], [2, 47, 1, 0], [0, 2, 20, 14]])
    yield table("estimates/four", f"{about}, for three classes", COUNTING, rows)
    lone = "a class with one row", [[5, 2, 1], [0, 1, 0]]
    yield table("estimates/lone", lone[0], ["nb"], single(lone[1]))
    for place, about, counts in [
        ("arc-prior/weak", "one weak predictor", [[3, 1], [1, 4]]),
        ("arc-prior/doubtful", "one predictor whose arc is in doubt", [[7, 3, 2], [4, 4, 1]]),
        ("arc-weight/values", "one weak predictor with four values", [[5, 1, 2, 0], [1, 3, 2, 4]]),
        ("arc-weight/classes", "one weak predictor with more classes than values",
         [[4, 1], [2, 4], [1, 2]]),
        ("arc-weight/unlikely", "one predictor whose arc is unlikely",
         [[14, 9, 4], [13, 13, 8], [9, 6, 6]]),
        ("arc-weight/lone", *lone),
        ("averaging/skewed", "one weak predictor with a rare value", [[9, 2, 0], [3, 3, 1]]),
        ("averaging/likely", "one predictor whose arc is likely", [[9, 2, 0], [1, 3, 7]]),
        ("averaging/nearly", "one predictor whose arc is nearly certain", [[13, 1, 0], [0, 2, 11]]),
        ("averaging/surely", "one predictor whose arc is all but certain",
         [[17, 1, 0], [0, 2, 14]]),
    ]:
        yield table(place, about, MANB, single(counts), [USED, "an arc in doubt"])


CONSTANT = written(
    "p,p,q,q,bee*3 p,q,q,q,bee*20 p,p,q,r,ant*5 p,p,q,p,ant*21 p,p,q,q,ant*6 p,q,q,r,bee*5 "
    "p,p,q,r,bee*2 p,q,q,q,ant p,q,q,p,bee*4 p,q,q,p,ant*2 p,q,q,r,ant",
    "p,p,q,r p,q,q,r p,p,q,q p,q,q,q p,p,q,r p,p,q,p p,q,q,q p,q,q,q",
)
APART = [word(2, 0.5), word(3, 0.5), word(2, 0.4)]


def products():
    two = drawn(1, 14, 2, [word(2, 0.5), word(3, 0.5)])
    yield table("product/two", "two weak predictors", BAYES, two)
    twins = mapped(two, lambda a, b: [a, a, b])
    yield table("product/twins", "two identical predictors", BAYES, twins)
    five = [word(4, 0.4), word(2, 0.4), word(3, 0.5), word(3, 0.9, 3), word(6, 0.2)]
    yield table("product/five", "five predictors, for three classes", BAYES, drawn(2, 40, 3, five))
    rows = fit_of(3, 150, 2, APART, lr_part())
    about = "three features, all in the NB part"
    yield table("product/apart", about, HYBRID, rows, [USED, "an empty LR part"])
    yield table("product/constant", "constant columns among others", COUNTING, CONSTANT)
    rows = written("p,p,ant*100 p,q,ant*40 p,p,bee*39 p,q,bee*60 q,q,bee", "q,p q,q p,p p,q")
    yield table("product/rare", "a value in one row of 240", BAYES, rows, unless=["search"])
    rows = written(
        "p,q,ant q,p,ant r,p,ant s,p,ant t,p,ant u,p,ant v,p,bee w,q,bee x,q,bee",
        "p,p q,q x,p w,q",
    )
    about = "a column with another value in every row"
    yield table("product/distinct", about, BAYES, rows, unless=["search"])
    about = "a predictor whose arc is most unlikely, beside a strong one"
    for name, r_T, sizes in ("faint", 2, (20, 7)), ("fainter", 3, (8, 3)):
        cells = product(range(r_T), WORDS[:9], (0, 1))
        train = [[x, WORDS[k], CLASSES[t]] for t, x, k in cells for _ in range(sizes[(k + t) % 2])]
        train += [["y", x, t] for t in CLASSES[1:r_T] for x in "pq"]
        rows = train, [["y", "p"], ["y", "q"], ["p", "p"]]
        yield table(f"product/{name}", about, BAYES, rows, unless=["search"])


def margin(fit_rows, wrong_half=None):
    """Of MDL's first cut, in bits, by the oracle's arithmetic.

    The wrong half, 1 or 2, counts the classes of the whole as its own.
    """
    x, y = zip(*sorted(fit_rows))
    N, places = len(y), [i for i in range(1, len(y)) if x[i - 1] < x[i]]

    def H(part):
        return oracle.entropy(part) / math.log(2)

    i = min(places, key=lambda i: i * H(y[:i]) + (N - i) * H(y[i:]))
    parts = enumerate((y, y[:i], y[i:]))
    kH = [len(set(y if half == wrong_half else part)) * H(part) for half, part in parts]
    gain = N * H(y) - i * H(y[:i]) - (N - i) * H(y[i:])
    return gain - (oracle.cut_cost(N, len(set(y))) - kH[0] + kH[1] + kH[2])


def cuts():
    for name, about, seed, N, r_T, slope, wanted in [
        ("cut", "one numeric feature with one cut", 0, 24, 2, 2, lambda x: margin(x) > 4),
        ("cuts", "one numeric feature with several cuts", 6, 70, 3, 2,
         lambda x: len(oracle.cuts(sorted(map(tuple, x)))) > 2),
        ("lacking", "a cut that pays only because each half lacks a class", 0, 36, 3, 1.0,
         lambda x: max(margin(x, 1), margin(x, 2)) < -0.1 < 0.1 < margin(x)),
        ("just", "a cut that MDL only just accepts", 212, 28, 2, 1.3,
         lambda x: 0 < margin(x) < 0.01),
        ("not", "a cut that MDL only just refuses", 14, 31, 2, 1.3,
         lambda x: -0.01 < margin(x) < 0),
    ]:
        draws = (drawn(k, N, r_T, [number({0: slope})]) for k in count(seed))
        train, test = next(x for x in draws if wanted(x[0]) and has_plain_cuts(x[0]))
        best = [cut for cut, *_ in weighed(*zip(*train))]
        near = [[cut + step] for cut in best for step in (0, -0.0625, 0.0625)]
        rows, needs = (train, [*test, *near, [-9.5], [19.5]]), [USED] if name != "not" else []
        yield table(f"discretisation/{name}", about, HYBRID, rows, needs)
    sizes = [165, 165, 80, 80, 40, 40, 20, 20, 10, 10, 5, 5, 2, 3]
    train = [[k + 0.25, CLASSES[k // 2 % 2]] for k, N in enumerate(sizes) for _ in range(N)]
    deep, about = (train, [[k + 0.25] for k in range(0, 14, 2)]), "cuts within cuts, six deep"
    yield table("discretisation/deep", about, HYBRID, deep)
    yield table("discretisation/deep-left", about, HYBRID, mapped(deep, lambda x: [-x]))
    rows = written(
        "-1,ant*4 0,ant*3 2,ant*3 3,bee 3,ant*3 5,ant*4 8,ant*3 9,ant*4 14,bee*3 20,bee*3 "
        "25,ant 25,bee*3 100,bee*3 101,bee*4 110,bee*3",
        "0 -1 11.25 11 12 11.5 100 9 2",
    )
    about = "whole numbers of one to three digits, with 0 and -1"
    yield table("discretisation/whole", about, HYBRID, rows)
    rows = written("0.5,bee 1.5,ant*4 4.5,bee*30 15.5,ant*34 17.5,bee*3 18.5,ant",
                   "4.5 0.5 3.25 2.75 18.5 17.5 15.5")
    yield table("discretisation/few", "a bin of one row at each end", HYBRID, rows)


def has_plain_cuts(pairs):
    """Whether no two cuts tie, for rounding would choose. If so, a mirror moves none."""
    x, y = zip(*pairs)
    return mdl_cuts(x, y) == [-cut for cut in mdl_cuts([-v for v in x], y)][::-1]


SEEDS = {"cor": (1142, 1593), "zf": (5833, 821), "mi-g": (1018, 385), "mi-g-sh": (2272, 196)}


def boundaries():
    def searched(name, about, needs, seed, N, r_T, columns, wanted, then=lambda x: x, **how):
        def serves(solved):
            return is_settled(solved) and not solved.fit.parts.lr and wanted(solved)

        rows = found(seed, lambda k: then(drawn(k, N, r_T, columns)), serves,
                     ways=how.get("ways", [{}, ONE_SEARCH]))
        return table(f"boundary/{name}", about, EVERY, rows, needs)

    def selects(*features):
        return lambda solved: list(solved.fit.selected) == list(features)

    def least_p(low, high):
        def wanted(solved):
            asked = (x for one in solved.searches for x in one.asked)
            p = [math.exp(outcome.ln_p) for x, given, outcome in asked if x == 1 and given]
            return low < min(p, default=1) < high and (1 in solved.fit.selected) == (low < 0.05)

        return wanted

    def alone(key):
        """Whether only the searches of one method, or of one test, find some feature."""
        return lambda solved: any(
            len({getattr(one, key) for one in solved.searches if i in one.boundary}) == 1
            for i in solved.fit.selected
        )

    def proxy(chance, row):
        return row[1] if chance() < 0.8 else 1 - row[1]

    def first_in_then_out(solved):
        return 0 not in solved.fit.selected and solved.searches[0].asked[0][2].ln_p < -5

    strong, out, near = word(2, 0.6), ["a column left out"], ["a p near alpha"]
    yield searched("noise", "a feature that tells nothing", out, 0, 60, 2,
                   [word(3, 0), strong], selects(1))
    yield searched("proxy", "a feature that another makes redundant", out, 0, 120, 2,
                   [strong, proxy], lambda x: selects(1)(x) and first_in_then_out(x),
                   lambda rows: mapped(rows, lambda a, b: [b, a]))
    yield searched("in", "a p just below alpha", near, 2449, 100, 2,
                   [strong, word(4, 0.25)], least_p(0.0497, 0.05))
    yield searched("out", "a p just above alpha", near, 338, 100, 2,
                   [strong, word(4, 0.25)], least_p(0.05, 0.0503))

    def two_humps(chance, row):
        return eighths(normal(chance) + row[0] * (3 if chance() < 0.57 else -3))

    for side, seed, low, high in ("below", 258, 0.0497, 0.05), ("above", 182, 0.05, 0.0503):
        def wanted(solved, low=low, high=high):
            p = (math.exp(x[2].ln_p) for one in solved.searches for x in one.asked)
            return low < min(p) < high and solved.fit.schema.codings[0].cuts and is_plain(solved)

        yield searched(f"number-{side}", f"a number whose p is just {side} alpha",
                       ["a Gaussian test", *near], seed, 150, 2, [two_humps], wanted, ways=[{}])
    # In a union the most lenient test hides the others, so these are for each alone.
    for test, seeds in SEEDS.items():
        for side, low, seed in zip(("below", "above"), (0.0497, 0.05), seeds):
            def wanted(solved, low=low):
                cut = all(x.cuts for x in solved.fit.schema.codings)
                return cut and least_p(low, low + 0.0003)(solved) and is_plain(solved)

            about = f"a number whose p by {test}, given another, is just {side} alpha"
            yield searched(f"{test}-{side}", about, near, seed, 30, 2,
                           [number({0: 2.5}), number({0: 1.5})], wanted,
                           ways=[{"tests": [test]}]) | {"unless": ["usual tests"]}
    weak = [word(2, 0.3), word(3, 0.3), word(2, 0.3), word(2, 0.25)]
    yield searched("method", "a feature that only one search finds", ["methods that differ"],
                   11, 120, 2, weak, alone("method"), ways=[{}])
    yield searched("test", "a feature that only one test finds", ["tests that differ"],
                   110, 120, 2, weak, alone("test"), ways=[{}])
    gaussian = ["a Gaussian test", *out]
    yield searched("numbers", "only numeric features", gaussian, 0, 120, 2,
                   [number({0: 1.5}), number({}), number({0: 0.4})], selects(0, 2), ways=[{}])

    def majority(chance, row):
        return int(sum(row[1:5]) + 2 * chance() > 3)

    def deepest(solved):
        asked = (x for one in solved.searches if one.method == "gs" for x in one.asked)
        return selects(1, 2, 3, 4)(solved) and all(
            outcome.ln_p < math.log(0.05) for x, given, outcome in asked if len(given) < 4
            and outcome.statistic and x == 0
        )

    def classes_only(rows):
        return mapped(rows, lambda *x: [x[4], *x[:4]])

    rows = found(0, lambda k: classes_only(drawn(k, 1200, 2, [*[word(2, 0.35)] * 4, majority])),
                 lambda x: is_settled(x) and deepest(x), ways=[{}])
    about = "a feature that only four others together make redundant"
    yield table("boundary/deep", about, EVERY, rows, out)

    def middle(chance, row):
        return eighths(1.6 * (row[0] == 1) + normal(chance))

    def only_the_middle(solved):
        linear = oracle.independence("cor", solved.data.numbers(2), solved.data.y,
                                     [solved.data.numbers(0)])
        return selects(0, 2)(solved) and linear["ln_p"] > -1

    about = "numeric features, of which one tells only the middle class of three"
    yield searched("middle", about, gaussian, 0, 150, 3,
                   [number({0: 1.2}), number({}), middle], only_the_middle, ways=[{}])


def gaps(models, rows, more=(), leans_on=()):
    train, test = rows
    words = [i for i, x in enumerate(test[0]) if isinstance(x, str)]

    def holes(mark):
        each = [[*test[k][:i], mark, *test[k][i + 1 :]] for k, i in enumerate(words)]
        return [*each, [mark if i in words else x for i, x in enumerate(test[-1])], test[-2]]

    def gappy(place, about, rows, *needs, unless=()):
        return table(place, about, models, rows, [*needs, *more], unless=[*unless, *leans_on])

    in_test, in_training = "gaps in a test row", "gaps in training"
    yield gappy("test-gaps/gaps", "gaps in test rows", (train, holes("?")), in_test)
    yield gappy("test-gaps/unseen", "test values that training never showed",
                (train, holes("new")), "values unseen in training")
    rows = with_gaps(rows, words[:2])
    yield gappy("training-gaps/holes", "gaps in training rows", rows, in_training)
    yield gappy("training-gaps/both", "gaps in both files", (rows[0], holes("?")),
                in_test, in_training, unless=["test-gaps"])


def with_a_number(models, rows, i, gappy, **more):
    """A program may refuse a gap among numbers, since the paper drops such rows."""
    (train, test), about = rows, "a gap among numbers"

    def at(values):
        return [[*row[:i], x, *row[i + 1 :]] for row, x in zip(test, values)]

    more |= {"needs": [NUMBER]}
    yield table("test-gaps/number", f"{about} in a test row", models,
                (train, [*at("?"), *test]), optional=True, **more)
    yield table("training-gaps/numbers", f"{about} in training", models,
                gappy, optional=True, **more)
    more["needs"] = [NUMBER, "log odds past 709"]
    yield table("size/far", "log odds whose exp overflows", models,
                (train, at([2000.5, -2000.5, 12.5, 0.5])), **more)


def logistic():
    def fit(*how, **more):
        return fit_of(*how, model="lr", ways=[{}], **more)

    yield table("lr-part/slope", "one numeric feature", LR, fit(0, 16, 2, [number({0: 1})]))
    rows = single([[4, 2, 1], [1, 3, 5]])
    yield table("lr-part/dummies", "one feature with three levels", LR, rows)
    rows = fit(0, 40, 2, [number({0: 3})], lambda fit: fit.logistic.steps >= 9)
    yield table("lr-part/steep", "a fit that takes many steps", LR, rows, [USED, "many steps"])
    yield table("lr-part/three", "three classes", LR, fit(0, 24, 3, [number({0: 1})]))
    columns = [number({0: 1}), word(3, 0.3), number({0: 0.5, 1: 0.5}, 10, 50), word(2, 0.3)]
    yield table("lr-part/mixed", "numbers and words together", LR, fit(0, 70, 3, columns))
    yield table("lr-part/constant", "constant columns among others", LR, CONSTANT, optional=True)
    columns = [number({0: 1}), lambda chance, row: round(row[1] + normal(chance) / 50, 4)]
    yield table("lr-part/alike", "two numbers that are nearly copies", LR, fit(0, 80, 2, columns),
                unless=["search", "ridge"])
    columns = [number({0: 1}), number({0: 0.5}), number({0: 0.5})]
    rows = fit(0, 60, 2, columns, then=lambda x: mapped(
        x, lambda a, b, c: [round(a / 1000, 6), 1000 + 250 * b, round(2 * c - 0.5) / 2]
    ))
    yield table("lr-part/scales", "numbers of very different sizes, with 0 and -1", LR, rows)
    train, test = fit(0, 60, 2, [number({0: 1}), word(2, 0.4)])
    far = [[2500.125, "r", t] for t in ("ant", "bee", "ant")]
    about = "a rare level, in rows whose number is far out"
    yield table("lr-part/outlying", about, LR, (train + far, [*test, far[0][:-1]]),
                unless=["search", "ridge"])
    rows = fit(0, 80, 2, [word(3, 0.5), number({0: 1}), word(2, 0.4)])
    yield from gaps(LR, rows)
    yield from with_a_number(LR, rows, 1, with_gaps(rows, [1], 9))
    yield table("size/hundreds", "counts past 255", LR, single([[300, 170], [270, 280]]))
    rows = fit(0, 160, 2, [number({0: 0.3}), word(2, 0.2)] * 10)
    yield table("size/features", "20 features", LR, rows, unless=["search"])
    yield table("size/levels-33", "33 values in one column", LR, many(33, 2))


def hub(chance, row):
    if chance() < 0.25:
        return row[0] % 3
    return row[1] + row[2] if chance() < 0.8 else int(chance() * 3)


HUB = [word(2, 0.5), word(2, 0.5), hub]
NUMERIC_HUB = [word(2, 0.5), word(2, 0.5), number({0: 1.5, 1: 1.5, 2: 1.5})]
CUTS, AFTER_LR = {"unless": ["discretisation"]}, {"unless": ["lr-part"]}
AFTER_BOTH = {"unless": ["discretisation", "lr-part"]}


def hybrids():
    def near(low, high):
        return lambda fit: low < fit.parts.nor_mi[0, 1] < high

    def other_part(fit, runner_up):
        """Whether lines 6 and 7 would move other features by this than by their maxima."""
        mi, nb = fit.parts.nor_mi, list(fit.selected)
        mi = mi | {(j, i): value for (i, j), value in mi.items()}
        while len(nb) > 2:
            i, j = max(product(nb, nb), key=lambda pair: mi.get(pair, 0))
            if mi[i, j] < 0.05:
                break
            s, t = (runner_up([mi[x, k] for k in nb if k not in (i, j)]) for x in (i, j))
            nb.remove(i if s > t else j)
        return nb != list(fit.parts.nb)

    def moves(least):
        return lambda fit: len(fit.parts.moves) >= least and fit.parts.moves[-1].line != 14

    words = fit_of(0, 400, 2, HUB, lr_part(2))
    yield table("lr-part/word", "a categorical feature in the LR part", HYBRID, words, [WORD])
    numbers = fit_of(37, 400, 2, NUMERIC_HUB, lr_part(2),
                     lambda x: mapped(x, lambda a, b, c: [a, b, c - 0.125]))  # so some are 0
    about = "a numeric feature in the LR part"
    yield table("lr-part/number", about, HYBRID, numbers, [NUMBER], **CUTS)
    # One category would be saturated, and then any fit for three classes gives the same.
    columns = [word(3, 0.5), word(2, 0.5), number({0: 1.2, 1: 1, 2: 1.5})]
    rows = fit_of(0, 600, 3, columns, lr_part(2))
    yield table("lr-part/three", "an LR part for three classes", HYBRID, rows, [NUMBER], **CUTS)
    rows = fit_of(0, 240, 2, [word(2, 0.7), number({0: 3.5, 1: 1.5})],
                  lambda fit: fit.logistic.steps >= 9 and fit.parts.nor_mi[0, 1] > 0.07)
    about, needs = "a fit that takes many steps", [NUMBER, "many steps"]
    yield table("lr-part/steep", about, HYBRID, rows, needs, **CUTS)
    pair, needs = [word(2, 0.6), word(5, 0.45, 0, 1)], ["a norMI near the threshold"]
    rows = fit_of(449, 200, 2, pair, near(0.05, 0.0505))
    yield table("partition/above", "a norMI just above 0.05", HYBRID, rows, needs, **AFTER_LR)
    rows = fit_of(280, 200, 2, pair, near(0.0495, 0.05))
    yield table("partition/below", "a norMI just below 0.05", HYBRID, rows, needs)
    chain = [word(2, 0.5), *(word(2, 0.8, 0, k) for k in range(1, 8))]
    five = [*chain[:3], word(2, 0.8, 0, 1, 3), chain[4]]
    for name, about, seed, N, columns, wanted in [
        ("loop", "several moves to the LR part", 24, 600, five,
         lambda fit: moves(2)(fit) and other_part(fit, lambda x: -max(x))),
        ("maxima", "a move that lines 6 and 7 decide by their maxima", 310, 600, five,
         lambda fit: moves(2)(fit) and other_part(fit, sum) and other_part(fit, min)),
    ]:
        rows = fit_of(seed, N, 2, columns, wanted)
        yield table(f"partition/{name}", about, HYBRID, rows, ["several moves"], **AFTER_LR)
    rows = fit_of(0, 1200, 2, chain, moves(4), ways=[{}, ALL])
    about = "four moves to the LR part"
    yield table("partition/many", about, HYBRID, rows, ["several moves"], **AFTER_LR)
    yield from gaps(HYBRID, words, [WORD], ["lr-part"])

    def by_shared_rows(solved):
        """The pair would stay in the NB part, were each H taken on its column's own rows."""
        def H(i, rows):
            pairs, classes = [(x[i], x[2]) for x in rows], [x[2] for x in rows]
            return oracle.entropy(pairs) - oracle.entropy(classes)

        train = solved.tables.train[1:]
        shared = [x for x in train if "?" not in x]
        ratios = (H(i, shared) / H(i, [x for x in train if x[i] != "?"]) for i in (0, 1))
        ours = solved.fit.parts.nor_mi.get((0, 1), 0)
        return is_settled(solved) and ours * math.sqrt(math.prod(ratios)) < 0.0495 < 0.0505 < ours

    def apart(rows):
        """The second column's gaps are mostly where the first has q."""
        train = [[a, "?" if a == "q" and k % 3 else b, t] for k, (a, b, t) in enumerate(rows[0])]
        return with_gaps((train, rows[1]), [0], 9)

    rows = found(33, lambda k: apart(drawn(k, 400, 2, [word(3, 0.5), word(3, 0.5, 0, 1)])),
                 by_shared_rows)
    about = "gaps in the LR part's training rows, and a norMI that turns on them"
    yield table("training-gaps/lr", about, HYBRID, rows, [WORD], **AFTER_LR)

    def together(rows):
        return [x if k % 4 else ["?", "?", *x[2:]] for k, x in enumerate(rows[0])], rows[1]

    def only_just(solved):
        """The first feature would be left out, were its gaps a level in the df."""
        asked = (x for one in solved.searches for x in one.asked)
        weak = all(outcome.ln_p > math.log(0.025) for x, _, outcome in asked if x == 0)
        return weak and len(solved.fit.selected) == 3 and lr_part()(solved.fit)

    columns = [word(2, 0.25), *APART[1:]]
    rows = found(31, lambda k: together(drawn(k, 150, 2, columns)), only_just)
    about = "two features whose gaps coincide, and a p near alpha"
    yield table("training-gaps/together", about, HYBRID, rows)

    def moved_by_zeros(solved):
        """The first number is in the NB part, and its gaps, read as 0, would move its cut."""
        filled = mdl_cuts([x or 0 for x in solved.data.numbers(0)], solved.data.y)
        moved = {*solved.fit.schema.codings[0].cuts} - {*filled}
        used = len(solved.fit.selected) == 3 and lr_part(2)(solved.fit)
        return moved and used and is_settled(solved) and is_plain(solved)

    columns = [number({0: -1.2}, offset=20), word(2, 0.5), number({0: 2.5, 1: 0.8, 2: 1.5})]
    rows = found(157, lambda k: with_gaps(drawn(k, 600, 2, columns), [0, 2], 9), moved_by_zeros)
    yield from with_a_number(HYBRID, numbers, 2, rows, **AFTER_BOTH)
    rows = fit_of(0, 80, 2, [word(2, 0.6), number({0: 1.5})], lr_part(),
                  lambda x: mapped(x, lambda a, b: [a, 1 + b / 2**27]))
    about = "numbers that rounding, or single precision, cannot tell apart"
    yield table("size/close", about, HYBRID, rows, **CUTS)
    rows = fit_of(0, 2600, 2, [word(14, 0.25), word(14, 0.4, 0, 1)])
    yield table("size/pairs", "two features of 14 values each", HYBRID, rows)
    cells = [(k, x) for k in range(12) for x in (0.25, 0.5) for _ in range(4 + k % 5)]
    rows = [[k + x, NAMES[k]] for k, x in cells], [[k + 0.25] for k in range(12)]
    yield table("size/cuts", "11 cuts", HYBRID, rows, **CUTS)
    train = [[k + 0.25, CLASSES[(k > 136) != (k % 19 == 7)]] for k in range(300)]
    rows = train, [[k + 0.25] for k in (135, 136, 137, 138, 0, 299)]
    yield table("size/numbers", "300 distinct numbers", HYBRID, rows, **CUTS)
    last = [word(2, 0.5), word(2, 0.5), lambda chance, row: hub(chance, [row[0], *row[-2:]])]
    rows = found(0, lambda k: drawn(k, 260, 2, [word(2, 0)] * 33 + last),
                 lambda x: is_settled(x) and {33, 34, 35} <= {*x.fit.selected}, ways=[{}, ALL])
    about = "36 features, of which the last three matter"
    yield table("size/features", about, HYBRID, rows, [WORD], **AFTER_LR)
    rows = written("p,p,ant*48000 p,q,ant*900 q,p,ant*600 q,q,ant*500 p,p,bee*300 p,q,bee*40 "
                   "q,p,bee*120 q,q,bee*260", "p,p p,q q,p q,q p,q")
    about = "counts whose product passes 2^31"
    yield table("size/thousands", about, HYBRID, rows, optional=True, **AFTER_LR)


def separations():
    def without_maximum(name, about, models, rows, *needs, **more):
        return table(f"separation/{name}", about, models, on_training_rows(rows), needs, **more)

    rows = written("p,ant*9 q,ant*5 p,bee*3 q,bee*6 r,bee*7", "")
    yield without_maximum("level", "a level that one class lacks", LR, rows, SEPARATED)

    def by_a_sum(seed):
        train, _ = drawn(seed, 45, 3, [number({0: 0.7}), number({0: 0.7})])
        kept = [x for x in train if abs(x[0] + x[1] - 2) > 0.3]
        return [[a, b, "cat" if a + b > 2 else CLASSES[t == "ant"]] for a, b, t in kept], []

    about = "a class that only two numbers together separate"
    yield without_maximum("sum", about, LR, by_a_sum(0), SEPARATED, USED)
    columns = [word(3, 0.4), number({0: 1}), word(2, 0.3)]
    rows = mapped(drawn(0, 60, 2, columns), lambda a, b, c: [a, WORDS[a == "r"], b, 2 * b + 1.5, c])
    about = "columns that repeat others"
    yield without_maximum("redundant", about, LR, rows, REDUNDANT, optional=True,
                          unless=["search", "ridge"])

    def with_a_level_lacking(N, r_T):
        def draw(seed):
            train, _ = drawn(seed, N, r_T, HUB)
            return on_training_rows(([x for x in train if x[2:] != ["r", "ant"]], []))

        return found(0, draw, lambda x: lr_part(2)(x.fit) and x.fit.logistic.pseudo_counts)

    about, rows = "a level of the LR part that one class lacks", with_a_level_lacking(400, 2)
    yield without_maximum("level", about, HYBRID, rows, SEPARATED, **AFTER_LR)
    rows = with_a_level_lacking(600, 3)
    about = "a level of the LR part that one of three classes lacks"
    yield without_maximum("three", about, HYBRID, rows, SEPARATED, **AFTER_LR)


def values():
    def texts(name, about, models, listed, classes=CLASSES[:2]):
        rows = of_values(listed.split("|"), classes)
        return table(f"values/{name}", about, models, rows, unless=["ridge"])

    long = "acute_lymphoblastic_leukaemia_of_the_precursor_cells_with_the_subtype_"
    yield texts("case", "values that differ only in letter case", EVERY, "AA|Aa|aa")
    yield texts("marks", "values that differ only in a blank, a mark or an accent", EVERY,
                "p q|pq|p r|p-q|p_q|p.q|pe|pé")
    yield texts("long", "long values that begin alike, and words that a hash table confuses",
                EVERY, f"{long}one|{long}two|constructor|length|AaBB|BBAa")
    yield texts("words", "words that are no gaps, such as none and unknown", EVERY,
                "none|unknown|missing|other|no|nil|N|x")
    codes = [dict(zip(WORDS, x)) for x in ([0, 1, 2], [-1, 0, 1], [2, 9, 10, 99, 999])]
    rows = mapped(drawn(0, 48, 2, [word(3, 0.4), word(3, 0.5), word(5, 0.3)], tests=12),
                  lambda *row: list(map(dict.get, codes, row)))
    yield table("values/codes", "whole numbers as categories, with 0, -1 and 999", BAYES, rows)
    yield texts("signs", "values with #, two accents, and T beside TRUE", EVERY,
                "p#1|p#2|T|TRUE|pé|pè")
    yield texts("wide-codes", "whole numbers as categories, which a byte or a float would confuse",
                BAYES, "1|257|-9|-4|16777216|16777217")
    long = "a_class_whose_name_is_longer_than_sixty_four_characters_and_ends_in_"
    for name, about, classes in [
        ("labels", "the classes 0 and 1", "01"),
        ("ten", "the classes 2 and 10", ["2", "10"]),
        ("named", "classes whose names begin alike", [f"{long}one", f"{long}two"]),
    ]:
        yield table(f"values/{name}", about, EVERY, single(PLAIN, classes=classes))
    keys = "keys that collide if a {} and a {} are joined"
    rows = mapped(drawn(0, 30, 2, [word(3, 0.3)] * 12, tests=10),
                  lambda *row: [{"p": 1, "q": 11, "r": 2}[x] for x in row])
    yield table("values/columns", keys.format("column", "value"), BAYES, rows, unless=["search"])
    train, _ = drawn(0, 130, 2, [word(13, 0.5)] * 13)
    rows = train, [[WORDS[(k + i) % 13] for i in range(13)] for k in range(13)]
    about = keys.format("column's number", "value's number")
    yield table("values/numbered", about, BAYES, rows, unless=["search"])
    about = keys.format("value", "class")
    yield texts("joined", about, COUNTING, "z|zz|z_z|z z|z-z|z.z", ["z", "zz"])
    yield texts("joined-again", f"{about} by _", COUNTING, "z|z_z|y", ["z", "z_z"])
    yield texts("joined-by-dot", f"{about} by a dot", COUNTING, "z|z.z|y", ["z", "z.z"])
    marked = dict(zip(WORDS, ["z", "zz", "z_z", "z z", "z-z", "z.z", "z:z"]))
    rows = fit_of(0, 900, 2, [word(7, 0.35), word(7, 0.4, 0, 1)],
                  then=lambda x: mapped(x, lambda *row: list(map(marked.get, row))))
    about = "keys that collide if two values are joined"
    yield table("values/pairs", about, HYBRID, rows, unless=["ridge"])
    yield texts("classes", "classes that differ only in letter case", EVERY, "p|q|r", ["AA", "Aa"])
    yield texts("none", "the values None and -", EVERY, "None|Severe|-")


PLAIN = [[21, 6, 3], [4, 9, 12]]


def bayes_with_gaps():
    yield from gaps(BAYES, drawn(3, 40, 2, [word(3, 0.7), word(2, 0.4), word(4, 0.4)]))
    rows = written(
        "q,?,bee*7 p,p,ant*4 r,p,ant*3 p,?,bee*2 q,q,ant*2 p,q,ant*3 r,?,bee*3 ?,?,ant ?,?,bee*2",
        "q,p p,q p,q p,p q,q q,q r,p p,p",
    )
    about = "rows that are all gaps, and a class with no value in one column"
    yield table("training-gaps/empty", about, BAYES, rows)
    rows = written(
        "q,q,bee p,p,ant*2 p,q,bee q,?,bee*16 p,?,bee r,?,ant*5 p,?,ant*9 r,?,bee*3 q,?,ant*2",
        "r,q p,q q,q q,q p,p p,p q,q q,p",
    )
    yield table("training-gaps/sparse", "a column that is nearly all gaps", BAYES, rows)


def sizes():
    wide = {"unless": ["search"]}
    rows = single([[300, 170, 40], [270, 280, 95]])
    yield table("size/hundreds", "counts past 255", BAYES, rows)
    train, test = drawn(4, 30, 2, [word(2, 0.9)] * 40)
    unsure = [[WORDS[(i + k) % 2] for i in range(40)] for k in range(2)]
    yield table("size/tiny", "a tiny posterior", BAYES, (train, test[:3] + unsure), **wide)
    rows = single([[900, 20, 5], [15, 800, 9]])
    yield table("size/certain", "odds of an arc whose exp overflows", BAYES, rows)
    train, chance = single(PLAIN)[0], Random(0).random
    yield table("size/one", "one test row", EVERY, (train, [["q"]]))
    rows = train, [[WORDS[int(3 * chance())]] for _ in range(1100)]
    yield table("size/rows", "1,100 test rows", EVERY, rows)
    for r, models in (12, EVERY), (40, COUNTING), (300, COUNTING):
        yield table(f"size/levels-{r}", f"{r} values in one column", models, many(r, 2))
    for r_T, models in (12, EVERY), (40, BAYES):
        yield table(f"size/classes-{r_T}", f"{r_T} classes", models, many(3, r_T))
    rows = single([[66_000, 700, 30, 0], [1460, 32, 3, 40]])
    yield table("size/thousands", "a count past 65,535", BAYES, rows)
    columns = [word(3, 0.2)] * 19 + [word(1, 0)]
    rows = drawn(0, 20, 2, columns * 3, tests=3)
    yield table("size/sixty", "60 predictors, three of them constant", MANB, rows,
                refutes=True, **wide)
    train = [[x] * 220 + [t] for x, t, N in [("p", "ant", 40), ("q", "bee", 41)] for _ in range(N)]
    rows = train, [["q"] * 220, ["p"] * 220, ["p", "q"] * 110]
    about, needs = "log odds whose exp overflows", ["log odds past 709"]
    yield table("size/far", about, BAYES, rows, needs, **wide)
    train, _ = drawn(5, 14, 2, [word(4, 0.03)] * 1100)
    test = [train[0][:550] + train[1][550:-1], train[2][:300] + train[3][300:-1]]
    yield table("size/wide", "1,100 predictors", BAYES, (train, test), **wide)
    # All three tell nearly the same of the class, but the middle one with the least df.
    cells = product((0, 1), range(3), (0, 1), (0, 1))
    train = [[WORDS[3 * a + j], WORDS[a], WORDS[2 * a + k], CLASSES[t]] for a, j, k, t in cells
             for _ in range((1 + j) * (80 + 9 * t if a == t else 3) + k * t)]
    about = "features whose p underflows, so that only ln p can rank them"
    yield table("size/strong", about, EVERY, on_training_rows((train, [])),
                ["a column left out"], unless=["boundary", "lr-part"])
# fmt: on


KINDS = {
    "m": "measurements",
    "s": "measurements",  # skewed
    "f": "measurements",  # of a few values
    "c": "categories",
    "i": "rare indicators",
    "k": "a constant",
    "n": "nested categories",  # which repeat a level of the column before
}


def study(seed, N, r_T, kinds, gaps):
    """Each column mixes the class, two hidden causes and noise, in its own proportions.

    A tenth of the rows repeat another. Numbers have gaps only if all columns are numbers.
    """
    chance = Random(seed).random
    means = [[normal(chance) * 0.9 for _ in range(r_T)] for _ in kinds]
    loads = [[normal(chance) * 0.8 for _ in range(2)] for _ in kinds]
    sizes = [2 + int(chance() * 3) for _ in kinds]
    gappy, rows = "ci" if "c" in kinds else "s", []
    while len(rows) < N + 8:
        t, u, v, row = int(chance() ** 1.3 * r_T), normal(chance), normal(chance), []
        for kind, mean, (a, b), r in zip(kinds, means, loads, sizes):
            x = mean[t] + a * u + b * v + 0.7 * normal(chance)
            level = min(max(math.floor(0.7 * x + r / 2), 0), r - 1)
            cell = {
                "m": eighths(3 * x + 10 * r),
                "s": eighths(max(x + 2, 0) * max(x + 2, 0)),
                "f": level + 0.5,
                "c": WORDS[level],
                "i": WORDS[x > 1.5],
                "k": 0.5,
                "n": "r" if row[-1:] == ["p"] else "pqs"[level % 3],
            }[kind]
            row.append("?" if chance() < gaps and kind in gappy else cell)
        rows += [[*row, CLASSES[t]]] * (1 + (chance() < 0.1))
    return rows[:N], [row[:-1] for row in rows[N:]]


def is_plain(solved):
    """Whether nothing ties: no cuts, no candidates of a search, no pairs of Algorithm 1."""
    for one in solved.searches:
        asked = {(x, frozenset(z)): p for x, z, (*_, p) in one.asked if p < -2.9}
        if len({(z, round(p, 7)) for (_, z), p in asked.items()}) < len(asked):
            return False
    for i, coding in enumerate(solved.fit.schema.codings):
        pairs = zip(solved.data.columns[i].cells(), solved.data.y)
        if coding.cuts and not has_plain_cuts(x for x in pairs if x[0] is not None):
            return False
    return not has_a_tie(solved.fit) and not any(solved.unseen().values())


def lifelike(models, seed, N, r_T, kinds, gaps=0, unless=()):
    """It is among the separated tables if its fit has no one maximum."""
    rows, has = study(seed, N, r_T, kinds, gaps), dict.fromkeys(map(KINDS.get, kinds))
    about = f"a study of {N} rows and {r_T} classes, with {', '.join(has)}"
    with collecting() as notes:
        solved = problem(rows, models[0])
    assert is_plain(solved)
    assert not any(isinstance(note, SearchCycleWarning) for note in notes)
    stage, needs, unless, more = "lifelike", [], [*unless], {}
    if models != BAYES:
        unless += ["lr-part"] if models == LR else ["lr-part", "partition"]
        fit = solved.fit.logistic
        needs = [SEPARATED] * fit.separated + [REDUNDANT] * bool(fit.redundant)
    if needs:
        assert (solved.fit.logistic.converged, gaps) == (True, 0)
        stage, rows = "separation", on_training_rows(rows)
        unless.append("ridge")
        more = {"optional": True} if REDUNDANT in needs else {}
    if models == HYBRID and "measurements" in has:
        unless.append("discretisation")
    if gaps:
        about, unless = f"{about}, gaps", [*unless, "test-gaps", "training-gaps"]
        more = {} if "c" in kinds else {"optional": True}
    return table(
        f"{stage}/{kinds}-{seed}", about, models, rows, needs, unless=unless, **more
    )


# The models, the seed, the rows, the classes, the columns and the share of gaps.
STUDIES = [
    (BAYES, 0, 150, 4, "cccciiiiccic"),
    (BAYES, 1, 90, 2, "ccciiiiiiccicc"),
    (BAYES, 2, 150, 3, "cccciiiicc", 0.1),
    (BAYES, 3, 120, 2, "cccciiiicc", 0.1),
    (LR, 2, 200, 4, "msmcci"),
    (HYBRID, 2271, 120, 2, "iiciiiic", 0, ["boundary"]),  # the order of a sweep matters
    (HYBRID, 0, 200, 3, "msmcccii"),
    (HYBRID, 0, 200, 2, "msmcccii", 0.1),
    (LR, 54, 100, 4, "fciiiscnk"),
    (LR, 462, 40, 4, "ism"),
    (LR, 656, 40, 2, "fmmfimcnk"),
    (LR, 209, 60, 2, "sfc", 0.03),
    (LR, 1007, 40, 2, "kscncs"),
    (HYBRID, 21, 200, 4, "smssmssm"),
    (HYBRID, 26, 100, 2, "cccmsffcmi", 0.1),
    (HYBRID, 41, 150, 2, "ssfmsms"),
    (HYBRID, 149, 60, 3, "mmmmmsmsm"),
    (HYBRID, 289, 100, 2, "mmsfsmssm", 0.05),
    (HYBRID, 814, 100, 2, "cimcscsc"),
    (HYBRID, 392, 200, 4, "cfiiscscscm"),
    (HYBRID, 2135, 100, 2, "csfccccisfs", 0.1),
]


@collecting()
def text():
    parts = [first_steps, products, cuts, boundaries, logistic, hybrids, separations]
    tables = [x for part in [*parts, bayes_with_gaps, values, sizes] for x in part()]
    tables += [lifelike(*how) for how in STUDIES]
    # Here each search finds a boundary of its own, so none can pass for another.
    tables.append(lifelike(HYBRID, 1022, 150, 2, "ccicccicc") | {"refutes": True})
    tables.sort(key=lambda one: list(STAGES).index(one["stage"]))
    lines = ",\n".join(json.dumps(one, separators=(",", ":")) for one in tables)
    return f'{{"stages":{json.dumps(STAGES, indent=1)},\n"tables":[\n{lines}\n]}}\n'


if __name__ == "__main__":
    PATH.write_text(text())
