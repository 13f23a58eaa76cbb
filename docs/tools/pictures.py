"""The pictures, as inline SVG. Their colours are classes of site.css, for both themes."""

import math
import statistics
import warnings
from functools import cache
from itertools import product

import paper
import simulate

from manb_ref import MANB, NaiveBayes, manb
from manb_ref.data._objects import as_table
from manb_ref.evaluation._metrics import scores


def _svg(width, height, label, *shapes):
    box = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg {box} role="img" aria-label="{label}">{"".join(shapes)}</svg>'


def _figure(caption, *panels):
    return (
        f'<figure><div class="panels">{"".join(panels)}</div>'
        f"<figcaption>{caption}</figcaption></figure>"
    )


def _text(x, y, text, style=""):
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{style}">{text}</text>'


def _line(points, style, width=1.5):
    pen = f'fill="none" stroke="currentColor" stroke-width="{width}"'
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" class="{style}" {pen}/>'


def _dot(x, y, style, r=3.5, fill="currentColor"):
    pen = f'fill="{fill}" stroke="currentColor"'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r}" class="{style}" {pen}/>'


def _network(nodes, arcs):
    """Nodes are {name: (x, y)}; arcs are (from, to, colour)."""
    shapes = [
        _dot(*at, "soft", 15, "none") + _text(*at, name) for name, at in nodes.items()
    ]
    for a, b, style in arcs:
        start, end = complex(*nodes[a]), complex(*nodes[b])
        unit = (end - start) / abs(end - start)
        tip = end - 17 * unit
        for points in (
            [start + 15 * unit, tip],
            [tip - unit * (7 + 4j), tip, tip - unit * (7 - 4j)],
        ):
            shapes.append(_line([(p.real, p.imag) for p in points], style))
    return "".join(shapes)


def _plot(title, x_name, xs, y_name, ys, lines=(), dots=(), diagonal=False):
    """`xs` and `ys` are the ticks. A line or a set of dots is (name, colour, points)."""

    def at(x, y):
        return 52 + 270 * (x - xs[0]) / (xs[-1] - xs[0]), 280 - 230 * (y - ys[0]) / (
            ys[-1] - ys[0]
        )

    shapes = [
        _text(187, 322, x_name),
        f'<g transform="rotate(-90)">{_text(-165, 9, y_name)}</g>',
    ]
    for x in xs:
        shapes += [
            _line([at(x, ys[0]), at(x, ys[-1])], "rule", 1),
            _text(at(x, 0)[0], 296, x, "soft"),
        ]
    for y in ys:
        shapes += [
            _line([at(xs[0], y), at(xs[-1], y)], "rule", 1),
            _text(45, at(0, y)[1], y, "soft end"),
        ]
    if diagonal:
        shapes.append(_line([at(xs[0], ys[0]), at(xs[-1], ys[-1])], "soft", 0.8))
    shapes += [_line([at(*p) for p in points], style, 2) for _, style, points in lines]
    shapes += [_dot(*at(*p), style) for _, style, points in dots for p in points]
    left = 52
    for name, style in {
        name: style for name, style, _ in [*lines, *dots] if name
    }.items():
        shapes += [
            _dot(left + 4, 34, style),
            _text(left + 12, 34, name, f"{style} start"),
        ]
        left += 30 + 6.5 * len(name)
    return _svg(
        340,
        335,
        title,
        f'<g font-weight="bold">{_text(52, 12, title, "start")}</g>',
        *shapes,
    )


def networks():
    def panel(title, parents, children):
        nodes = {"C": (100, 110)}
        for names, y in ((parents, 48), (children, 172)):
            nodes |= {
                name: (100 + 56 * (k - (len(names) - 1) / 2), y)
                for k, name in enumerate(names)
            }
        arcs = [(f, "C", "num") for f in parents] + [
            ("C", e, "accent") for e in children
        ]
        above = min(y for _, y in nodes.values()) - 36
        return _svg(200, 192, title, _text(100, above, title), _network(nodes, arcs))

    return _figure(
        "Naive Bayes models each feature given the class C. Logistic regression models "
        "the class given the features. The hybrid does some of each.",
        panel("Naive Bayes", [], ["E₁", "E₂", "E₃"]),
        panel("Logistic regression", ["F₁", "F₂", "F₃"], []),
        panel("The hybrid", ["F₁", "F₂"], ["E₁", "E₂"]),
    )


def structures():
    tables = {"G": [[3, 1, 0], [0, 1, 2]], "S": [[3, 1], [1, 2]], "X": [[2, 2], [2, 1]]}
    p = {
        name: manb.arc_posterior(
            manb.likelihood_dependent(N), manb.likelihood_independent(N), 0.5
        )
        for name, N in tables.items()
    }
    nodes, panels = {"T": (75, 20), "G": (31, 80), "S": (75, 80), "X": (119, 80)}, []
    for arcs in product([True, False], repeat=3):
        weight = math.prod(
            p[name] if arc else 1 - p[name] for name, arc in zip(p, arcs)
        )
        drawn = _network(
            nodes, [("T", name, "accent") for name, arc in zip(p, arcs) if arc]
        )
        bar = _line([(16, 112), (16 + 260 * weight, 112)], "num", 8)
        label = _text(22 + 260 * weight, 112, f"{weight:.3f}", "start")
        panels.append(
            _svg(150, 126, f"A structure of weight {weight:.3f}", drawn, bar, label)
        )
    caption = (
        "The eight structures for genotype (G), smoker (S) and a third predictor X that "
        "is noise, each with its posterior weight on the seven cases. None is a clear winner."
    )
    return _figure(caption, *panels).replace(
        'class="panels"', 'class="panels" style="max-width:44rem"'
    )


class _AnyFactorial:
    """Stands in for the lnfact table, because expected counts are not whole."""

    def __getitem__(self, w):
        return math.lgamma(w + 1)


def evidence():
    def curve(shift, prior):
        for N in range(0, 1601, 20):
            counts = [
                [N / 2 * p for p in ((1 - f) ** 2, 2 * f * (1 - f), f * f)]
                for f in (0.3, 0.3 + shift)
            ]
            logs = (
                manb.ln_likelihood_dependent(counts, lnfact),
                manb.ln_likelihood_independent(counts, lnfact),
            )
            yield N, math.exp(manb.ln_arc_posterior(*logs, prior))

    lnfact = _AnyFactorial()
    effects = [("none", "soft", 0), ("+0.1", "num", 0.1), ("+0.2", "accent", 0.2)]
    panels = (
        _plot(
            f"Arc prior {name}",
            "people",
            [0, 400, 800, 1200, 1600],
            "arc posterior",
            [0, 0.25, 0.5, 0.75, 1],
            [
                (effect, style, list(curve(shift, prior)))
                for effect, style, shift in effects
            ],
        )
        for name, prior in (("1/2", 0.5), ("20 / 312,318", 20 / 312_318))
    )
    caption = (
        "Eq. 4 on the expected counts of a SNP whose allele frequency is 0.3 in controls, and "
        "higher in cases by the amount shown. A small prior delays belief but does not prevent it."
    )
    return _figure(caption, *panels)


@cache
def _study():
    """By model: colour, log probabilities; and the true classes, where 0 is a case."""
    train, test = (
        as_table(simulate.study(n, 4000, seed)) for n, seed in ((400, 1), (600, 2))
    )
    models = {
        "MANB": ("accent", MANB(arc_prior="20/4000")),
        "Naive Bayes": ("num", NaiveBayes()),
    }
    with warnings.catch_warnings(action="ignore"):
        found = {
            name: (style, m.fit(train).predict_log_proba(test))
            for name, (style, m) in models.items()
        }
    return found, [int(label == "control") for label in test[-1]]


def study():
    found, truth = _study()
    rows, rocs, bins = (
        ["| Simulated | Accuracy | AUC | Log loss |", "| --- | ---: | ---: | ---: |"],
        [],
        [],
    )
    for name, (style, ln_p) in found.items():
        rows.append(
            f"| {name} | "
            + " | ".join(f"{v:.2f}" for v in scores(ln_p, truth).values())
            + " |"
        )
        ranked = sorted(zip(ln_p, truth), key=lambda pair: pair[0][1] - pair[0][0])
        y = [t for _, t in ranked]
        rocs.append(
            (
                name,
                style,
                [
                    (y[:k].count(1) / y.count(1), y[:k].count(0) / y.count(0))
                    for k in range(len(y) + 1)
                ],
            )
        )
        groups = [ranked[k : k + 75] for k in range(0, len(ranked), 75)]
        means = [
            (
                statistics.fmean(math.exp(v[0]) for v, _ in g),
                statistics.fmean(1 - t for _, t in g),
            )
            for g in groups
        ]
        bins.append((name, style, means))
    unit = [0, 0.25, 0.5, 0.75, 1]
    return (
        "\n".join(rows)
        + "\n\n"
        + _figure(
            "Simulated data. On the right, each dot is an eighth of the test people, in order "
            "of predicted risk; honest probabilities lie on the diagonal.",
            _plot(
                "ROC",
                "false positive rate",
                unit,
                "true positive rate",
                unit,
                rocs,
                diagonal=True,
            ),
            _plot(
                "Calibration",
                "predicted probability of a case",
                unit,
                "share who are cases",
                unit,
                bins,
                bins,
                True,
            ),
        )
    )


def accuracies():
    ticks, results = [60, 70, 80, 90, 100], paper.load().values()
    dots = [
        (
            name,
            style,
            [
                (e["paper"][f"acc_{name.lower()}"], e["ours"][f"acc_{name.lower()}"])
                for e in results
            ],
        )
        for name, style in (("Hybrid", "accent"), ("LR", "num"), ("NB", "key"))
    ]
    plot = _plot(
        "Accuracy, %", "the paper's", ticks, "ours", ticks, dots=dots, diagonal=True
    )
    return _figure("One dot for each model on each dataset.", plot)
