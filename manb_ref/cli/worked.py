"""One prediction in words: its strongest terms or, on a small table, the whole calculation.

Every result is one that the algorithm found. This file only writes it down.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..data.queries import Queries
from ..manb.equations import case_likelihood, posterior
from ..manb.estimates import Counts, pooled
from ..manb.exact import Worked
from ..messages import plural, quote
from ..models.fit import Fit
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from ..text import aligned
from ..verify.explain import explained, level_of

Step = tuple[str, str, str, Fraction]  # equation, quantity, working, result
_SMALL = 30  # training rows


def explanation_lines(fit: Fit, queries: Queries, row: int, top: int) -> list[str]:
    """For a test row, from 1: the whole calculation if it is small, else its top terms."""
    report, title = explained(fit, queries, row, top), f"Test row {row}"
    if queries.ids:
        title += f" ({queries.ids.name} {queries.ids.values[row - 1]})"
    base, used, legend = "class prior", len(fit.selected), []
    if isinstance(fit, HybridFit):
        base, used = "LR at the means", len(fit.parts.lr) + len(fit.parts.nb)
        legend = ["A logistic term is measured from its mean in training."]
    small = sum(fit.schema.class_counts) <= _SMALL
    if isinstance(fit, ManbFit) and small and used <= top:
        return [f"{title}, step by step", "", *_on_paper(fit, queries, row - 1)]
    first, *later = map(quote, report["classes"])
    title += f": the log odds of {', '.join(later)} against {first}"
    return [title, *legend, "", *_terms(report, base, used - len(report["terms"]))]


def _terms(report: dict[str, Any], base: str, others: int) -> list[str]:
    classes, terms = report["classes"], report["terms"]
    headings = classes[1:] if len(classes) > 2 else ["log odds"]
    rows = [["term", "value", "in training", *headings]]
    rows.append([base, "", "", *_ln_odds(report["base"])])
    for term in terms:
        value = "(missing)" if term["value"] is None else term["value"]
        evidence = _evidence(term, list(map(quote, classes)))
        rows.append([term["predictor"], value, evidence, *_ln_odds(term["ln_factor"])])
    if others:
        rows.append([plural(others, "other"), "", "", *_ln_odds(report["rest"])])
    parts = [report["base"], *(term["ln_factor"] for term in terms), report["rest"]]
    rows.append(["sum", "", "", *_ln_odds(list(map(sum, zip(*parts))))])
    *lines, total = aligned(rows, right=3)
    answers = [f"P({t}) = {p:.6g}" for t, p in zip(classes, report["probabilities"])]
    return [*lines, "-" * len(total), total, "", ", ".join(answers)]


def _ln_odds(by_class: Sequence[float]) -> list[str]:
    return [f"{value - by_class[0]:+z.4f}" for value in by_class[1:]]


def _evidence(term: dict[str, Any], classes: Sequence[str]) -> str:
    if "coefficient" in term:
        numbers = ", ".join(f"{b:z.4g}" for b in term["coefficient"][1:])
        if "mean" in term:
            return f"slope {numbers}; mean {term['mean']:.6g}"
        is_reference = not any(term["coefficient"])
        return "the reference level" if is_reference else f"coefficient {numbers}"
    if "counts" not in term:
        return "not used" if term["value"] is None else "unseen, so not used"
    shares = zip(term["counts"], term["totals"], classes)
    text = ", ".join(f"{N}/{total} of {t}" for N, total, t in shares)
    if term["level"] != term["value"]:
        text = f"{term['level']}: {text}"
    if "arc_posterior" in term:
        text += f"; P(arc | D) {term['arc_posterior']:#.3g}"
    return text


def _on_paper(fit: ManbFit, queries: Queries, index: int) -> list[str]:
    schema, a, lines = fit.schema, fit.settings.smoothing, []
    classes = schema.classes
    factors: list[list[Fraction]] = [[] for _ in classes]
    if not fit.selected:
        lines += ["The boundary is empty, so no predictor gives a factor.", ""]
    elif a != 1 and fit.settings.name == "manb":
        rising = "a↑n = a (a + 1) ... (a + n - 1)"
        lines += [f"With smoothing, Eq. 6 and 7 use {rising}.", ""]
    for i in fit.selected:
        value, k = queries.text(i, index), queries.codes[i][index]
        level = level_of(fit, i, k)
        title = schema.names[i] + (" is missing" if value is None else f" = {value}")
        if level is None:
            why = "" if value is None else ", unseen in training"
            lines += [f"{title}{why}: no factor", ""]
            continue
        if level != value:
            title += f", which counts as {level}"
        worked = fit.worked(i)
        steps = _set_out(_steps(fit, i, k, worked))
        lines += [title, "", *_counts(fit, i), "", *steps, ""]
        for own, row in zip(factors, worked.table):
            own.append(row[k])
    return [*lines, "All together", "", *_set_out(_together(fit, factors))]


def _counts(fit: ManbFit, i: int) -> list[str]:
    counts = fit.schema.N_ijk(i)
    rows = [["", *(fit.schema.level(i, k) for k in range(len(counts[0]))), "total"]]
    labels = [*fit.schema.classes, "total"]
    for label, row in zip(labels, [*counts, pooled(counts)]):
        rows.append([label, *map(str, row), str(sum(row))])
    return [" " * 9 + line for line in aligned(rows, right=1)]


def _steps(fit: ManbFit, i: int, k: int, worked: Worked) -> list[Step]:
    """From predictor i's counts to the factors of its level k."""
    counts, a = fit.schema.N_ijk(i), fit.settings.smoothing
    x, classes = fit.schema.level(i, k), fit.schema.classes
    estimates = [
        ("", f"P({x} | {t}, D)", _estimate(row, k, a), P[k])
        for t, row, P in zip(classes, counts, worked.conditional)
    ]
    if fit.settings.name == "nb":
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
    classes, N_t = fit.schema.classes, fit.schema.class_counts
    P = "Pa" if fit.settings.name == "manb" else "P"
    P_t, P_x = fit.class_prior, list(map(case_likelihood, factors))
    joints = [x * t for x, t in zip(P_x, P_t)]
    steps = []
    for j, t in enumerate(classes):
        working = ""  # for a prior that was given
        if fit.settings.class_prior == "add-one":
            working = _estimate(N_t, j, fit.settings.smoothing)
        elif fit.settings.class_prior == "frequency":
            working = f"{N_t[j]}/{sum(N_t)}"
        steps.append(("", f"P({t})", working, P_t[j]))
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
        lines.append(f"{left} {working} = {result}")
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
