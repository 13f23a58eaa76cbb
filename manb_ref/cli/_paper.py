"""One prediction of MANB or naive Bayes, set out as on paper.

Every result is one that the exact algorithm found. This file only writes it down.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from ..data._queries import Queries
from ..manb import case_likelihood, posterior
from ..manb._counting import Counts, pooled
from ..models._hybrid import level_name
from ..models._manb import ManbFit
from ..verify._explain import cell
from ._output import aligned

Step = tuple[str, str, str, Fraction]  # equation, quantity, working, result
_WIDTH = 88  # past which a result goes on a line of its own


def on_paper(fit: ManbFit, queries: Queries, index: int) -> list[str]:
    data, a, lines = fit.data, fit.settings.smoothing, []
    classes = data.classes.coding.levels
    factors: list[list[Fraction]] = [[] for _ in classes]
    if not fit.selected:
        lines += ["The boundary is empty, so no predictor gives a factor.", ""]
    elif a != 1 and fit.settings.model == "manb":
        lines += [
            "With smoothing, Eq. 6 and 7 use a↑n = a (a + 1) ... (a + n - 1).",
            "",
        ]
    for i in fit.selected:
        (value, level), k = cell(queries, index, i), queries.codes[i][index]
        title = data.names[i] + (" is missing" if value is None else f" = {value}")
        if level is None:
            why = "" if value is None else ", unseen in training"
            lines += [f"{title}{why}: no factor", ""]
            continue
        if level != value:
            title += f", which counts as {level}"
        lines += [title, "", *_counts(fit, i), "", *_set_out(_steps(fit, i, k)), ""]
        for own, row in zip(factors, fit.worked(i).table):
            own.append(row[k])
    return [*lines, "All together", "", *_set_out(_together(fit, factors))]


def _counts(fit: ManbFit, i: int) -> list[str]:
    counts = fit.data.N_ijk(i)
    rows = [["", *(level_name(fit.data, i, k) for k in range(len(counts[0]))), "total"]]
    labels = [*fit.data.classes.coding.levels, "total"]
    for label, row in zip(labels, [*counts, pooled(counts)]):
        rows.append([label, *map(str, row), str(sum(row))])
    return [" " * 9 + line for line in aligned(rows, right=1)]


def _steps(fit: ManbFit, i: int, k: int) -> list[Step]:
    """From predictor i's counts to the factors of its level k."""
    counts, a, worked = fit.data.N_ijk(i), fit.settings.smoothing, fit.worked(i)
    x, classes = level_name(fit.data, i, k), fit.data.classes.coding.levels
    estimates = [
        ("", f"P({x} | {t}, D)", _estimate(row, k, a), P[k])
        for t, row, P in zip(classes, counts, worked.conditional)
    ]
    if fit.settings.model == "nb":
        return estimates
    prior, marginal = fit.arc_prior(i), worked.marginal[k]
    arc = _times([prior, worked.dependent])
    no_arc = _times([1 - prior, worked.independent])
    steps = [
        ("Eq. 6", "P(D | arc)", _score(counts, a), worked.dependent),
        ("Eq. 7", "P(D | no arc)", _score([pooled(counts)], a), worked.independent),
        ("Eq. 4", "P(arc | D)", f"{arc} / ({arc} + {no_arc})", worked.arc),
        ("Eq. 5", "P(no arc | D)", f"1 - {_shown(worked.arc)}", worked.no_arc),
        *estimates,
        ("", f"P({x} | D)", _estimate(pooled(counts), k, a), marginal),
    ]
    for t, P, P_a in zip(classes, worked.conditional, worked.table):
        mixture = f"{_times([worked.arc, P[k]])} + {_times([worked.no_arc, marginal])}"
        steps.append(("Eq. 3", f"Pa({x} | {t})", mixture, P_a[k]))
    return steps


def _together(fit: ManbFit, factors: Sequence[Sequence[Fraction]]) -> list[Step]:
    """From each class's factors to its probability."""
    classes, N_t = fit.data.classes.coding.levels, fit.data.classes.counts
    P = "Pa" if fit.settings.model == "manb" else "P"
    P_t, P_x = fit.exact_class_prior(), list(map(case_likelihood, factors))
    joints = [x * t for x, t in zip(P_x, P_t)]
    steps = [
        ("", f"P({t})", _estimate(N_t, j, fit.settings.smoothing), P_t[j])
        for j, t in enumerate(classes)
    ]
    for t, own, product in zip(classes, factors, P_x):
        steps.append(("Eq. 2", f"{P}(x | {t})", _times(own), product))
    for t, *pair, joint in zip(classes, P_x, P_t, joints):
        steps.append(("", f"{P}(x, {t})", _times(pair), joint))
    total = sum(joints, Fraction(0))
    steps.append(("", f"{P}(x)", " + ".join(map(_shown, joints)), total))
    for t, joint, p in zip(classes, joints, posterior(P_x, P_t)):
        ratio = f"{_bracketed(joint)} / {_bracketed(total)}"
        steps.append(("Eq. 1", f"{P}({t} | x)", ratio, p))
    return steps


def _set_out(steps: Sequence[Step]) -> list[str]:
    lines = []
    lefts = aligned([[f"  {equation:5}", name, "="] for equation, name, _, _ in steps])
    for left, (equation, _, working, value) in zip(lefts, steps):
        result = _shown(value)
        if working in ("", result):  # a product of one factor, or none
            lines.append(f"{left} {result}")
            continue
        if equation in ("Eq. 1", "Eq. 4") and "/" in result:
            result += f" ≈ {float(value):.4g}"
        if len(line := f"{left} {working} = {result}") <= _WIDTH:
            lines.append(line)
        else:
            lines += [f"{left} {working}", f"{'=':>{len(left)}} {result}"]
    return lines


def _score(counts: Counts, a: Fraction) -> str:
    """Eq. 6 with the numbers in it; on the pooled counts, Eq. 7."""
    parts = []
    for row in counts:
        if a == 1:
            top = " ".join(f"{N}!" for N in [len(row) - 1, *row])
            parts.append(f"({top} / {sum(row) + len(row) - 1}!)")
        else:
            top = " ".join(f"{_bracketed(a)}↑{N}" for N in row)
            parts.append(f"({top} / {_bracketed(len(row) * a)}↑{sum(row)})")
    return " × ".join(parts) if len(parts) > 1 else parts[0][1:-1]


def _estimate(row: Sequence[int], k: int, a: Fraction) -> str:
    return f"({row[k]} + {_shown(a)}) / ({sum(row)} + {_shown(len(row) * a)})"


def _times(factors: Iterable[Fraction]) -> str:
    return " × ".join(map(_shown, factors))


def _bracketed(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"({_shown(value)})"


def _shown(value: Fraction) -> str:
    """A fraction too long to read is rounded, and marked with a tilde."""
    if value.denominator < 10**30:
        return str(value)
    return f"~{Decimal(value.numerator) / value.denominator:.6g}"
