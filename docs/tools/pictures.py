"""Runs the models and draws docs/assets/*.svg: python3 docs/tools/pictures.py"""

import math
import sys
from pathlib import Path
from random import Random
from statistics import fmean

DOCS = Path(__file__).parents[1]
sys.path.insert(0, str(DOCS.parent))

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes, read_table
from manb_ref.evaluation.scores import scores

STUDIES = 8  # each point is the mean of this many simulations
NOISE = [0, 10, 30, 100, 300, 1000, 3000]
ROWS = [30, 60, 120, 250, 500, 1000, 2000]

# A picture has its own background, so it is legible whichever palette a viewer picks.
STYLE = """
svg { --paper: #fff; --ink: #222; --grid: #ddd; --nb: #c2410c; --lr: #047857;
      --hybrid: #7e22ce; --best: #6b7280; --manb: #1d4ed8 }
@media (prefers-color-scheme: dark) {
  svg { --paper: #1e2129; --ink: #e4e6eb; --grid: #444a57; --nb: #fb923c; --lr: #4ade80;
        --hybrid: #d8a8ff; --best: #b4bac6; --manb: #7db3ff }
}
text { font: 13px sans-serif; fill: var(--ink) }
path, rect { fill: none; stroke: var(--ink); stroke-width: 1.5 }
.paper { fill: var(--paper); stroke: none }
.grid { stroke: var(--grid); stroke-width: 1 }
.head { fill: var(--ink) }
.nb { stroke: var(--nb); stroke-width: 2.5; stroke-dasharray: 8 4 }
.lr { stroke: var(--lr); stroke-width: 2.5; stroke-dasharray: 10 3 2 3 }
.best { stroke: var(--best); stroke-width: 2.5; stroke-dasharray: 2 3 }
.hybrid { stroke: var(--hybrid); stroke-width: 2.5 }
.manb { stroke: var(--manb); stroke-width: 2.5 }
"""
# A model keeps its colour and dashes in every picture. The one being taught is solid.
KINDS = {
    "naive Bayes": "nb",
    "logistic regression": "lr",
    "best structure": "best",
    "hybrid": "hybrid",
    "MANB": "manb",
}


def genotypes(people, snps, frequencies, chance):
    """Cases and controls in turn. Cases have more of the allele at the first 20 SNPs."""
    labels = [person % 2 for person in range(people)]
    by_class = [
        [f + 0.1 * case * (i < 20) for i, f in enumerate(frequencies[:snps])]
        for case in (0, 1)
    ]
    rows = [[(chance() < f) + (chance() < f) for f in by_class[t]] for t in labels]
    return rows, labels


def noise_study(seed):
    """For each amount of noise, the held-out scores of the three models."""
    chance, snps = Random(seed).random, 20 + max(NOISE)
    frequencies = [0.15 + 0.3 * chance() for _ in range(snps)]
    X, y = genotypes(500, snps, frequencies, chance)
    test, truth = genotypes(300, snps, frequencies, chance)
    for noise in NOISE:
        rows, queries = ([row[: 20 + noise] for row in part] for part in (X, test))
        averaged = MANB().fit(rows, y)
        # The most probable structure has just the arcs that are more likely than not.
        arcs = {one.predictor: 1 for one in averaged.rank() if one.ln_odds > 0}
        best = MANB(arc_prior={None: 0, **arcs}).fit(rows, y)
        models = [NaiveBayes().fit(rows, y), best, averaged]
        yield [scores(model.predict_log_proba(queries), truth) for model in models]


def patients(people, chance):
    """A table of the paper's kind: a dozen features, mixed, some related, some useless.

    Four measurements share a cause, four signs are independent, and four are noise.
    """

    def normal():
        return math.sqrt(-2 * math.log(1 - chance())) * math.cos(math.tau * chance())

    labels = [person % 2 for person in range(people)]
    rows = []
    for ill in labels:
        shared = normal()
        related = [round(shared + normal() + 1.5 * ill, 2) for _ in range(4)]
        signs = [chance() < 0.3 + 0.4 * ill for _ in range(4)]
        noise = [chance() < 0.5 for _ in range(4)]
        rows.append(related + ["ny"[sign] for sign in signs + noise])
    return rows, labels


def rows_study(seed):
    """For each number of training rows, the held-out scores of the default models."""
    chance = Random(seed).random
    X, y = patients(max(ROWS), chance)
    test, truth = patients(500, chance)
    for n in ROWS:
        models = [NaiveBayes(), LogisticRegression(), Hybrid()]
        fitted = [model.fit(X[:n], y[:n]) for model in models]
        yield [scores(model.predict_log_proba(test), truth) for model in fitted]


def means(studies, score):
    """By model and step."""
    steps = list(zip(*studies))
    return [[fmean(one[m][score] for one in step) for step in steps] for m in range(3)]


def text(x, y, words, anchor="middle"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def line(points, kind):
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<path class="{kind}" d="M{path}"/>'


def svg(height, shapes):
    start = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 360 {height}">'
    paper = f'<rect class="paper" width="360" height="{height}"/>'
    return "\n".join([start, f"<style>{STYLE}</style>", paper, *shapes, "</svg>\n"])


def chart(title, across, steps, names, curves, ceiling=1):
    """The steps are evenly spaced. A curve that passes the ceiling is cut off there."""
    low = math.floor(20 * min(map(min, curves)))
    high = math.ceil(20 * min(ceiling, max(map(max, curves))))
    xs = [44 + 294 * k / (len(steps) - 1) for k in range(len(steps))]

    def y_of(value):
        return 236 - 172 * (20 * value - low) / (high - low)

    shapes = [text(4, 18, f'<tspan font-weight="bold">{title}</tspan>', "start")]
    shapes += ['<clipPath id="plot"><rect y="62" width="360" height="180"/></clipPath>']
    for value in (twentieths / 20 for twentieths in range(low, high + 1)):
        shapes += [line([(xs[0], y_of(value)), (xs[-1], y_of(value))], "grid")]
        shapes += [text(38, y_of(value) + 4, f"{value:.2f}", "end")]
    shapes += [text(x, 256, f"{step:,}") for x, step in zip(xs, steps)]
    for x, name, curve in zip((4, 124, 282), names, curves):
        kind = KINDS[name]
        shapes += [line([(x, 39), (x + 22, 39)], kind), text(x + 27, 43, name, "start")]
        points = zip(xs, map(y_of, curve))
        shapes += [f'<g clip-path="url(#plot)">{line(points, kind)}</g>']
        if curve[-1] > ceiling:
            shapes += [text(xs[-1], 80, f"{name}: {curve[-1]:.1f}", "end")]
    return svg(282, [*shapes, text(191, 276, across)])


def node(x, y, name, kind):
    box = f'<rect class="{kind}" x="{x - 50}" y="{y - 15}" width="100" height="30" rx="15"/>'
    return box + text(x, y + 4, name)


def arrow(x1, y1, x2, y2):
    turn = math.degrees(math.atan2(y2 - y1, x2 - x1))
    place = f"translate({x2} {y2}) rotate({turn:.0f})"
    head = f'<path class="head" d="M-1,0 l-8,4 v-8 z" transform="{place}"/>'
    return line([(x1, y1), (x2, y2)], "") + head


def graph():
    """The hybrid that the flu table gives."""
    table = read_table(DOCS / "examples/flu.csv")
    model, (*features, target) = Hybrid().fit(table), table.names
    [left, right], [nb] = model.lr_part_, model.nb_part_
    [unused] = set(features) - set(model.boundary_)
    shapes = [node(125, 25, left, "lr"), arrow(135, 42, 165, 83)]
    shapes += [node(235, 25, right, "lr"), arrow(225, 42, 195, 83)]
    shapes += [node(180, 100, target, ""), arrow(180, 115, 180, 158)]
    shapes += [node(180, 175, nb, "nb"), text(305, 104, f"{unused}: not used")]
    shapes += [text(4, 29, "LR part", "start"), text(4, 104, "class", "start")]
    return svg(200, [*shapes, text(4, 179, "NB part", "start")])


def pictures():
    noisy = [list(noise_study(seed)) for seed in range(STUDIES)]
    growing = [list(rows_study(seed)) for seed in range(STUDIES)]
    by_noise = "SNPs that are noise", NOISE, ["naive Bayes", "best structure", "MANB"]
    by_rows = "training rows", ROWS, ["naive Bayes", "logistic regression", "hybrid"]
    loss, auc = "Held-out log loss (lower is better)", "Held-out AUC (higher is better)"
    right = "Held-out accuracy (higher is better)"
    return {
        "noise-log-loss.svg": chart(loss, *by_noise, means(noisy, "log_loss"), 0.75),
        "noise-auc.svg": chart(auc, *by_noise, means(noisy, "auc")),
        "rows-accuracy.svg": chart(right, *by_rows, means(growing, "accuracy")),
        "flu-graph.svg": graph(),
    }


if __name__ == "__main__":
    for name, drawing in pictures().items():
        (DOCS / "assets" / name).write_text(drawing, "utf-8")
