"""`explain`: one prediction as a base and a term for each predictor, read from the fit."""

import heapq
import math
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

from ..data.queries import Queries
from ..hybrid.algorithm import ln_nb_factors, lr_scores
from ..models.classifiers import Classifier, fit_of, queries_for
from ..models.fit import Fit
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from ..options import whole

FORMAT = "manb_ref-explain-1"
Factors = dict[int, Sequence[float]]  # by predictor, then by class; in logarithms
Sum = tuple[list[float], Factors]  # the base by class, and what is added to it


def explain(model: Classifier, X: Any, row: int = 1, top: int = 10) -> dict[str, Any]:
    """What `manb-ref explain --json` prints, for a fitted model and a row of X, from 1.

    `terms` are the `top` that move the odds most. With `base` and `rest` they add up
    to logarithms whose normalised exponentials are the probabilities. A logistic term
    is measured from the training mean, so that a value that is not used adds 0.
    """
    return explained(fit_of(model), queries_for(model, X), row, top)


def explained(fit: Fit, queries: Queries, row: int, top: int) -> dict[str, Any]:
    row, top = whole("--row", row, 1, len(queries)), whole("--top", top, 1, 10**9)
    if isinstance(fit, HybridFit):
        base, factors = _hybrid_factors(fit, queries, row - 1)
    elif isinstance(fit, ManbFit):
        base, factors = _manb_factors(fit, queries, row - 1)
    strongest = heapq.nsmallest(
        top, factors, key=lambda i: (min(factors[i]) - max(factors[i]), i)
    )
    terms = [_term(fit, queries, row - 1, i, factors.pop(i)) for i in strongest]
    return {
        "format": FORMAT,
        "row": row,
        "classes": list(fit.schema.classes),
        "base": base,
        "terms": terms,
        "rest": [math.fsum(f[t] for f in factors.values()) for t in range(len(base))],
        "probabilities": list(map(math.exp, fit.ln_posteriors(queries)[row - 1])),
    }


def level_of(fit: Fit, i: int, k: int) -> str | None:
    """The name of predictor i's code k; None if that code gives no factor."""
    return fit.schema.level(i, k) if k < len(fit.schema.N_ijk(i)[0]) else None


def _manb_factors(fit: ManbFit, queries: Queries, index: int) -> Sum:
    """The terms of Eq. 1′ and 2′."""
    factors: Factors = {}
    for i, learnt in zip(fit.selected, fit.learnt):
        k = queries.codes[i][index]
        factors[i] = [ln_p[k] if k < len(ln_p) else 0.0 for ln_p in learnt.ln_table]
    return list(map(math.log, fit.class_prior)), factors


def _hybrid_factors(fit: HybridFit, queries: Queries, index: int) -> Sum:
    """The terms of Eq. 0.4′. The base is Eq. 0.1 at the training means."""
    means = [mean for feature in fit.features for mean in feature.means]
    (base,) = lr_scores(fit.beta, [means])
    e = [queries.codes[i][index] for i in fit.parts.nb]
    (by_class,) = ln_nb_factors(fit.estimates, len(base), [e])
    factors: Factors = dict(zip(fit.parts.nb, zip(*by_class)))
    f = next(islice(fit.design_rows(queries), index, None))
    for i, span in _spans(fit).items():
        slopes = [[0.0, *beta[1:][span]] for beta in fit.beta]
        offsets = [x - mean for x, mean in zip(f[span], means[span])]
        (factors[i],) = lr_scores(slopes, [offsets])
    return base, factors


def _spans(fit: HybridFit) -> dict[int, slice]:
    """Where each feature of the LR part is in a design row."""
    ends = accumulate((len(feature.means) for feature in fit.features), initial=0)
    return {f.i: slice(*span) for f, span in zip(fit.features, pairwise(ends))}


def _term(
    fit: Fit, queries: Queries, index: int, i: int, ln_factor: Sequence[float]
) -> dict[str, Any]:
    value, k = queries.text(i, index), queries.codes[i][index]
    term = {"predictor": fit.schema.names[i], "value": value, "ln_factor": [*ln_factor]}
    if (level := level_of(fit, i, k)) is None:
        return term
    if isinstance(fit, HybridFit) and i in fit.parts.lr:
        return term | _coefficient(fit, i, k)
    counts = fit.schema.N_ijk(i)
    evidence: dict[str, Any] = {
        "level": level,
        "counts": [row[k] for row in counts],
        "totals": list(map(sum, counts)),
    }
    if isinstance(fit, ManbFit) and fit.settings.name == "manb":
        evidence["arc_posterior"] = math.exp(fit.learnt[fit.selected.index(i)].ln_arc)
    return term | evidence


def _coefficient(fit: HybridFit, i: int, k: int) -> dict[str, Any]:
    """By class: the slope of a number, or the coefficient of level k if it has one."""
    feature, span = fit.features[fit.parts.lr.index(i)], _spans(fit)[i]
    slopes = [beta[1:][span] for beta in fit.beta]
    if feature.levels is None:
        if k == len(fit.schema.codings[i].levels):  # MISSING is no level of a number
            return {}
        mean = feature.origin + feature.means[0]
        return {"coefficient": [0.0, *(b for (b,) in slopes)], "mean": mean}
    if k not in feature.levels:
        return {}
    at = feature.levels.index(k)
    return {"coefficient": [0.0, *([0.0, *beta][at] for beta in slopes)]}
