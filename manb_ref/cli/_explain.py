"""The command explain."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from .._messages import plural, quote
from ..data._queries import Queries
from ..models._classifiers import fit_of, queries_for
from ..models._fit import Fit
from ..models._hybrid import HybridFit
from ..models._manb import ManbFit
from ..verify._explain import explained
from ..verify._json import dumps
from . import _setup
from ._output import Result, aligned, as_lines
from ._paper import on_paper
from ._summary import summary

_SMALL = 30  # training rows


def explain(args: Namespace) -> Result:
    model, test = _setup.fitted(args)
    fit, queries = fit_of(model, Fit), queries_for(model, test)
    row, top = getattr(args, "row", 1), getattr(args, "top", 10)
    if "json" in args:
        return Result(dumps(explained(fit, queries, row, top)), summary(fit))
    return Result(as_lines(explanation_lines(fit, queries, row, top)), summary(fit))


def explanation_lines(fit: Fit, queries: Queries, row: int, top: int) -> list[str]:
    """For a test row, from 1: the whole calculation if it is small, else its top terms."""
    report, title = explained(fit, queries, row, top), f"Test row {row}"
    if queries.id is not None:
        table = queries.table
        title += f" ({table.names[queries.id]} {table[queries.id][row - 1]})"
    base, used, legend = "class prior", len(fit.selected), []
    if isinstance(fit, HybridFit):
        base, used = "LR at the means", len(fit.parts.lr) + len(fit.parts.nb)
        legend = ["A logistic term is measured from its mean in training."]
    if isinstance(fit, ManbFit) and len(fit.data.table) <= _SMALL and used <= top:
        return [f"{title}, step by step", "", *on_paper(fit, queries, row - 1)]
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
        return (
            f"coefficient {numbers}"
            if any(term["coefficient"])
            else "the reference level"
        )
    if "counts" not in term:
        return "not used" if term["value"] is None else "unseen, so not used"
    shares = zip(term["counts"], term["totals"], classes)
    text = ", ".join(f"{N}/{total} of {t}" for N, total, t in shares)
    if term["level"] != term["value"]:
        text = f"{term['level']}: {text}"
    if "arc_posterior" in term:
        text += f"; P(arc | D) {term['arc_posterior']:#.3g}"
    return text
