"""The ladder's tables. To rebuild them:

PYTHONPATH=tests python3 -m verify.build_ladder

Those for the hybrid are drawn at random until one has the property that is wanted.
"""

import json
import math
from collections import Counter
from itertools import count, product
from pathlib import Path
from random import Random

from verify import independent

from manb_ref import Hybrid, LogisticRegression
from manb_ref.verify._ladder import _tables
from manb_ref.verify._runs import posed
from manb_ref.verify._shrink import flaws_of

CLASSES, WORDS = ["ant", "bee", "cat"], "pqrstuvwxyz"
BAYES, EVERY = ["manb", "nb"], ["manb", "nb", "lr", "hybrid"]
STAGES = {
    "output": "reading the files, the order of rows and classes, and the output's form",
    "class-prior": "P(t), and how it enters the posterior",
    "estimates": "counting, and P(x|t,D)",
    "arc-prior": "the prior odds of an arc, in Eq. 4 and 5",
    "arc-weight": "the weight of an arc, from Eq. 4 to 7",
    "averaging": "Eq. 3, and P(x|D)",
    "product": "joining several predictors",
    "discretisation": "the MDL cuts, and which bin a number falls in",
    "boundary": "the searches for the Markov boundary, and their tests",
    "lr-part": "the logistic fit, its design, and how it enters the posterior",
    "partition": "norMI, and Algorithm 1",
    "test-gaps": "a test value that is missing, or unseen in training",
    "training-gaps": "training rows with a gap",
    "size": "number types, overflow, underflow and clipping",
}


def rung(stage, name, about, models, train, test, **more):
    return {
        "stage": stage,
        "name": name,
        "about": about,
        "models": models,
        **more,
        "train": dict(Counter(map(line, train))),
        "test": list(map(line, test)),
    }


def line(row):
    return ",".join(map(str, row))


def counted(counts):
    """Rows of one predictor with these counts, by class and value."""
    return [
        [WORDS[k], CLASSES[t]]
        for t, row in enumerate(counts)
        for k, N in enumerate(row)
        for _ in range(N)
    ]


def single(stage, name, about, models, counts):
    """Its test rows repeat unevenly, so that no other order of them looks right."""
    r = len(counts[0])
    test = [[WORDS[k % r]] for k in [1, 0, 0, *range(r, 0, -1), 1, 1]]
    return rung(stage, name, about, models, counted(counts), test)


def drawn(seed, N, r_T, columns, tests=8):
    """Training and test rows. Each column is a function of the chance and the row so far."""
    random, rows = Random(seed), []
    for _ in range(N + tests):
        row = [int(random.random() ** 1.3 * r_T)]
        for column in columns:
            row.append(column(random, row))
        t, *values = row
        cells = [WORDS[x] if isinstance(x, int) else x for x in values]
        rows.append([*cells, CLASSES[t]])
    return rows[:N], [row[:-1] for row in rows[N:]]


def word(r, strength, *parents):
    """It copies one of its parents, of which 0 is the class, or else is drawn evenly."""

    def column(random, row):
        parent = row[(parents or [0])[int(random.random() * (len(parents) or 1))]]
        copied = parent % r if isinstance(parent, int) else int(parent > 0.5)
        return copied if random.random() < strength else int(random.random() * r)

    return column


def number(weights, scale=1, offset=0):
    """Never whole, and exact in binary, so that a midpoint is exact too."""

    def column(random, row):
        x = sum(w * row[i] for i, w in weights.items())
        x += 2 * (random.random() + random.random() + random.random() - 1.5)
        return math.floor((x * scale + offset) * 4) / 4 + 0.125

    return column


def with_gaps(rows, columns, every=4):
    """In some rows of each of these columns, and most in the first class."""
    rows = [list(row) for row in rows]
    for k, row in enumerate(rows):
        for i in columns:
            if (k + i) % every == 0 or (row[-1] == "ant" and k % 7 == 0):
                row[i] = "?"
    return rows


def shared():
    yield single("output", "even", "balanced in every way", EVERY, [[3, 3], [3, 3]])
    about = "unequal classes, each with uniform counts"
    yield single("class-prior", "uniform", about, EVERY, [[2, 2], [6, 6]])
    yield single("class-prior", "uniform-again", about, EVERY, [[1] * 4, [3] * 4])
    three = [[3, 3, 3], [1, 1, 1], [2, 2, 2]]
    yield single("class-prior", "uniform-three", f"three {about}", EVERY, three)


def bayes():
    counts, about = [[44, 5, 1], [0, 9, 61]], "one overwhelming predictor"
    both = [*BAYES, "hybrid"]
    yield (first := single("estimates", "overwhelming", about, both, counts))
    noise = [
        [WORDS[k % 2], x, WORDS[k // 2 % 2], t]
        for k, (x, t) in enumerate(counted(counts))
    ]
    padded = [[*row[:2], row[0], row[3]] for row in noise]
    test = [["p", x, "q"] for x in first["test"]]
    about = "one overwhelming predictor, between two that tell nothing"
    yield rung("product", "padded", about, BAYES, padded, test)
    counts = [[38, 1, 0, 3], [2, 47, 1, 0], [0, 2, 20, 14]]
    yield single(
        "estimates",
        "four",
        "one overwhelming predictor, for three classes",
        both,
        counts,
    )
    for stage, name, about, counts in [
        ("arc-prior", "weak", "one weak predictor", [[3, 1], [1, 4]]),
        (
            "arc-weight",
            "values",
            "one weak predictor with four values",
            [[5, 1, 2, 0], [1, 3, 2, 4]],
        ),
        (
            "arc-weight",
            "classes",
            "one weak predictor with more classes than values",
            [[4, 1], [2, 4], [1, 2]],
        ),
        (
            "arc-weight",
            "unlikely",
            "one predictor whose arc is unlikely",
            [[14, 9, 4], [13, 13, 8], [9, 6, 6]],
        ),
        (
            "averaging",
            "skewed",
            "one weak predictor with a rare value",
            [[9, 2, 0], [3, 3, 1]],
        ),
        (
            "averaging",
            "likely",
            "one predictor whose arc is likely",
            [[9, 2, 0], [1, 3, 7]],
        ),
        (
            "averaging",
            "nearly",
            "one predictor whose arc is nearly certain",
            [[13, 1, 0], [0, 2, 11]],
        ),
    ]:
        yield single(stage, name, about, ["manb"], counts)
    two = drawn(1, 14, 2, [word(2, 0.5), word(3, 0.5)])
    yield rung("product", "two", "two weak predictors", BAYES, *two)
    twins = ([[row[0], *row] for row in rows] for rows in two)
    yield rung("product", "twins", "two identical predictors", BAYES, *twins)
    columns = [word(4, 0.4), word(2, 0.4), word(3, 0.5), word(3, 0.9, 3), word(6, 0.2)]
    train, test = drawn(2, 40, 3, columns)
    yield rung(
        "product", "five", "five predictors, for three classes", BAYES, train, test
    )
    train, test = drawn(3, 30, 2, [word(3, 0.5), word(2, 0.4), word(4, 0.4)])
    yield from gaps(BAYES, train, test)
    about = "counts past 255"
    yield single("size", "hundreds", about, both, [[300, 170, 40], [270, 280, 95]])
    counts = [[66_000, 700, 30], [1_500, 32, 3]]
    yield single("size", "thousands", "a count past 65,535", BAYES, counts)
    train, test = drawn(4, 30, 2, [word(2, 0.9)] * 40)
    unsure = [[WORDS[(i + k) % 2] for i in range(40)] for k in range(2)]
    yield rung("size", "tiny", "a tiny posterior", BAYES, train, test[:3] + unsure)
    train, test = drawn(5, 16, 2, [word(4, 0.03)] * 700, tests=2)
    test = [train[0][:350] + train[1][350:-1], train[2][:300] + train[3][300:-1]]
    yield rung("size", "wide", "700 predictors", BAYES, train, test)


def gaps(models, train, test, name=""):
    n = len(test[0])
    words = [i for i in range(n) if isinstance(test[0][i], str)]

    def holes(mark):
        rows = [[*test[k][:i], mark, *test[k][i + 1 :]] for k, i in enumerate(words)]
        return [
            *rows,
            [mark if i in words else x for i, x in enumerate(test[-1])],
            test[-2],
        ]

    yield rung(
        "test-gaps", f"gaps{name}", "gaps in test rows", models, train, holes("?")
    )
    about = "test values that training never showed"
    yield rung("test-gaps", f"unseen{name}", about, models, train, holes("new"))
    train = with_gaps(train, words[:2])
    yield rung(
        "training-gaps", f"holes{name}", "gaps in training rows", models, train, test
    )
    about = "gaps in both files"
    yield rung("training-gaps", f"both{name}", about, models, train, holes("?"))


def numeric_gaps(models, train, test, i):
    """A program may refuse these, since the paper drops such rows."""
    about, gap = "a gap among numbers", [*test[0][:i], "?", *test[0][i + 1 :]]
    yield rung(
        "test-gaps",
        "number",
        f"{about} in a test row",
        models,
        train,
        [gap, *test],
        optional=True,
    )
    train = with_gaps(train, [i], every=9)
    yield rung(
        "training-gaps",
        "numbers",
        f"{about} in training",
        models,
        train,
        test,
        optional=True,
    )


def fitted(model, train, test):
    """None unless the table has one right answer."""
    problem = posed(model, _tables(rung("", "", "", [], train, test)))
    return None if flaws_of(problem) else problem.fit


def found(wanted, N, r_T, columns, model=None, change=lambda rows: rows):
    """By default the hybrid's boundary must hold every feature, so --select is idle."""
    for seed in count():
        assert seed < 3000, wanted.__code__.co_firstlineno
        train, test = drawn(seed, N, r_T, columns)
        train = change(train)
        fit = fitted(model or Hybrid(select="all"), train, test)
        if fit and wanted(fit):  # noqa: SIM102
            if model or len(
                getattr(fitted(Hybrid(), train, test), "selected", ())
            ) == len(columns):
                return train, test


def logistic():
    def table(name, about, N, r_T, columns, wanted=lambda fit: True):
        tables = found(wanted, N, r_T, columns, LogisticRegression())
        return rung("lr-part", name, about, ["lr"], *tables)

    yield table("slope", "one numeric feature", 16, 2, [number({0: 1})])
    yield single(
        "lr-part",
        "dummies",
        "one feature with three levels",
        ["lr"],
        [[4, 2, 1], [1, 3, 5]],
    )
    slow = lambda fit: fit.logistic.steps >= 9  # noqa: E731
    yield table("steep", "a fit that takes many steps", 40, 2, [number({0: 3})], slow)
    yield table("three", "three classes", 24, 3, [number({0: 1})])
    columns = [
        number({0: 1}),
        word(3, 0.3),
        number({0: 0.5, 1: 0.5}, 10, 50),
        word(2, 0.3),
    ]
    yield table("mixed", "numbers and words together", 70, 3, columns)
    columns = [word(3, 0.3), number({0: 1}), word(2, 0.3)]
    train, test = found(lambda fit: True, 80, 2, columns, LogisticRegression())
    yield from gaps(["lr"], train, test)
    yield from numeric_gaps(["lr"], train, test, 1)
    yield single(
        "size", "hundreds", "counts past 255", ["lr"], [[300, 170], [270, 280]]
    )
    far = [
        [x, value, z] for (x, _, z), value in zip(test, [2000.5, -2000.5, 12.5, 0.5])
    ]
    yield rung("size", "far", "log odds whose exp overflows", ["lr"], train, far)


def gain_over_cost(fit):
    """MDL's margin for the best first cut of the one feature, in bits."""

    def H(labels):
        return -sum(n * math.log2(n / len(labels)) for n in Counter(labels).values())

    x, y = zip(*sorted(zip(fit.data.numbers(0), fit.data.classes.y)))
    N, places = len(y), [i for i in range(1, len(y)) if x[i - 1] < x[i]]
    i = min(places, key=lambda i: H(y[:i]) + H(y[i:]))
    kH = [len(set(part)) * H(part) / len(part) for part in (y, y[:i], y[i:])]
    cost = math.log2(N - 1) + math.log2(3 ** len(set(y)) - 2) - kH[0] + kH[1] + kH[2]
    return H(y) - H(y[:i]) - H(y[i:]) - cost


def cuts():
    for name, about, N, r_T, slope, wanted in [
        (
            "cut",
            "one numeric feature with one cut",
            24,
            2,
            2,
            lambda fit: gain_over_cost(fit) > 4,
        ),
        (
            "cuts",
            "one numeric feature with several cuts",
            70,
            3,
            2,
            lambda fit: len(fit.data.codings[0].cuts) > 2,
        ),
        (
            "just",
            "a cut that MDL only just accepts",
            44,
            2,
            1.3,
            lambda fit: 0 < gain_over_cost(fit) < 0.04,
        ),
        (
            "not",
            "a cut that MDL only just refuses",
            44,
            2,
            1.3,
            lambda fit: -0.04 < gain_over_cost(fit) < 0,
        ),
    ]:
        train, test = found(wanted, N, r_T, [number({0: slope})])
        points = fitted(Hybrid(select="all"), train, test).data.codings[0].cuts
        near = [[cut + step] for cut in points for step in (0, -0.0625, 0.0625)]
        yield rung(
            "discretisation",
            name,
            about,
            ["hybrid"],
            train,
            [*test, *near, [-9.5], [19.5]],
        )


def boundaries():
    def table(name, about, wanted, N, columns):
        def without_lr_part(fit):
            return not fit.parts.lr and wanted(fit)

        return rung(
            "boundary",
            name,
            about,
            EVERY,
            *found(without_lr_part, N, 2, columns, Hybrid()),
        )

    def p_values(fit, i):
        asked = (a for one in fit.searches for a in one.asked)
        return [
            math.exp(outcome.ln_p) for x, given, outcome in asked if x == i and given
        ]

    def alone(key):
        """Whether only the searches of one method, or of one test, find some feature."""

        def wanted(fit):
            by = [
                {getattr(s, key) for s in fit.searches if i in s.boundary}
                for i in fit.selected
            ]
            return any(len(finders) == 1 for finders in by)

        return wanted

    strong, noise = word(2, 0.6), word(3, 0)
    yield table(
        "noise",
        "a feature that tells nothing",
        lambda fit: fit.selected == [1],
        60,
        [noise, strong],
    )
    proxy = [
        word(2, 0.6),
        lambda random, row: row[1] if random.random() < 0.8 else 1 - row[1],
    ]
    first_is_proxy = lambda train: [[b, a, t] for a, b, t in train]  # noqa: E731
    train, test = found(
        lambda fit: (
            fit.selected == [1]
            and any(x == 0 and o.ln_p < -5 for x, _, o in fit.searches[0].asked)
        ),
        120,
        2,
        proxy,
        Hybrid(),
        first_is_proxy,
    )
    yield rung(
        "boundary",
        "proxy",
        "a feature that another makes redundant",
        EVERY,
        train,
        test,
    )
    columns = [strong, word(3, 0.25)]
    yield table(
        "in",
        "a p just below alpha",
        lambda fit: (
            0.035 < min(p_values(fit, 1), default=1) < 0.05 and 1 in fit.selected
        ),
        100,
        columns,
    )
    yield table(
        "out",
        "a p just above alpha",
        lambda fit: (
            0.05 < min(p_values(fit, 1), default=1) < 0.065 and 1 not in fit.selected
        ),
        100,
        columns,
    )
    columns = [word(2, 0.3), word(3, 0.3), word(2, 0.3), word(2, 0.25)]
    yield table(
        "method", "a feature that only one search finds", alone("method"), 120, columns
    )
    yield table(
        "test", "a feature that only one test finds", alone("test"), 120, columns
    )
    numbers = [number({0: 1.5}), number({}), number({0: 0.4})]
    yield table(
        "numbers",
        "only numeric features",
        lambda fit: fit.selected == [0, 2],
        120,
        numbers,
    )


def hybrids():
    def table(stage, name, about, wanted, N, r_T, columns, **more):
        return rung(
            stage, name, about, ["hybrid"], *found(wanted, N, r_T, columns, **more)
        )

    def clear(fit):
        """No norMI is near the threshold, and line 14 does not pick."""
        far = all(not 0.03 < value < 0.08 for value in fit.parts.nor_mi.values())
        return far and all(move.line != 14 for move in fit.parts.moves)

    def lr_part(*features):
        return lambda fit: clear(fit) and list(fit.parts.lr) == list(features)

    def near(low, high):
        return lambda fit: low < fit.parts.nor_mi[0, 1] < high

    def differs(*switches):
        def wanted(fit):
            n, mi = range(len(fit.selected)), fit.parts.nor_mi
            table = [[mi.get((min(i, j), max(i, j)), 1) for j in n] for i in n]
            parts = [
                independent.partition(how, table, 0.05)["lr_part"]
                for how in product(switches)
            ]
            lines = [move.line for move in fit.parts.moves]
            return 14 not in lines and all(
                sorted(part) != list(fit.parts.lr) for part in parts
            )

        return wanted

    def hub(random, row):
        if random.random() < 0.25:
            return row[0] % 3
        return row[1] + row[2] if random.random() < 0.8 else int(random.random() * 3)

    def numeric_hub(random, row):
        return number({0: 1.5, 1: 2, 2: 1.5})(random, row)

    apart = [word(2, 0.5), word(3, 0.5), word(2, 0.4)]
    yield table(
        "product",
        "apart",
        "three features, all in the NB part",
        lr_part(),
        150,
        2,
        apart,
    )
    yield from cuts()
    yield from boundaries()
    words = [word(2, 0.4), word(2, 0.4), hub]
    yield table(
        "lr-part",
        "word",
        "a categorical feature in the LR part",
        lr_part(2),
        200,
        2,
        words,
    )
    numbers = [word(2, 0.5), word(2, 0.5), numeric_hub]
    train, test = found(lr_part(2), 200, 2, numbers)
    yield rung(
        "lr-part", "number", "a numeric feature in the LR part", ["hybrid"], train, test
    )
    yield table(
        "lr-part", "three", "an LR part for three classes", lr_part(2), 300, 3, words
    )
    steep = [word(2, 0.8), lambda random, row: number({0: 2.5, 1: 2})(random, row)]
    slow = lambda fit: fit.logistic.steps >= 9 and fit.parts.nor_mi[0, 1] > 0.1  # noqa: E731
    yield table("lr-part", "steep", "a fit that takes many steps", slow, 120, 2, steep)
    pair = [word(2, 0.6), word(5, 0.45, 0, 1)]
    yield table(
        "partition", "above", "a norMI just above 0.05", near(0.05, 0.051), 150, 2, pair
    )
    yield table(
        "partition", "below", "a norMI just below 0.05", near(0.049, 0.05), 150, 2, pair
    )
    five = [
        word(2, 0.4),
        word(2, 0.7, 0, 1),
        word(2, 0.7, 0, 2),
        word(2, 0.7, 0, 1, 3),
        word(2, 0.7, 0, 4),
    ]
    about = "several moves to the LR part"
    loop = differs("partition-loop", "moves-wrong-one", "first-pair", "no-line-5")
    yield table("partition", "loop", about, loop, 400, 2, five)
    about = "a move that lines 6 and 7 decide by their maxima"
    yield table(
        "partition",
        "maxima",
        about,
        differs("mean-runner-up", "least-runner-up"),
        400,
        2,
        five,
    )
    yield from gaps(["hybrid"], *found(lr_part(2), 300, 2, words))
    about = "gaps in the LR part's training rows"
    yield table(
        "training-gaps",
        "lr",
        about,
        lr_part(2),
        300,
        2,
        words,
        change=lambda rows: with_gaps(rows, [2], 9),
    )

    def together(rows):
        return [
            ["?", "?", *row[2:]] if k % 4 == 0 else row for k, row in enumerate(rows)
        ]

    about = "two features whose gaps coincide"
    yield table(
        "training-gaps", "together", about, lr_part(), 150, 2, apart, change=together
    )
    yield from numeric_gaps(["hybrid"], train, test, 2)
    far = [[*row[:2], value] for row, value in zip(test, [2000.5, -2000.5, 12.5, 0.5])]
    yield rung("size", "far", "log odds whose exp overflows", ["hybrid"], train, far)


def build():
    rungs = [*shared(), *bayes(), *logistic(), *hybrids()]
    rungs.sort(key=lambda one: list(STAGES).index(one["stage"]))
    lines = ",\n".join(json.dumps(one, separators=(",", ":")) for one in rungs)
    return f'{{"stages":{json.dumps(STAGES, indent=1)},\n"rungs":[\n{lines}\n]}}\n'


if __name__ == "__main__":
    (Path(__file__).parents[2] / "manb_ref/verify/ladder.json").write_text(build())
