"""Every intermediate value of a fitted model, read from the model itself."""

import math
from collections.abc import Sequence
from typing import Any

from ..data.queries import Queries
from ..hybrid.algorithm import ln_nb_factors, lr_scores
from ..hybrid.boundary import Search
from ..manb.estimates import conditional_estimate, marginal_estimate, pooled
from ..manb.logarithms import lnfact_table
from ..models.classifiers import Classifier, fit_of, queries_for, training_of
from ..models.conventions import conventions
from ..models.fit import Fit
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from .compare import Values

FORMAT = "manb_ref-trace-1"


def trace(model: Classifier, X: Any = None) -> Values:
    """What `manb-ref trace` prints, for a fitted model and, if given, test rows."""
    searches = training_of(model).searches
    return traced(fit_of(model), searches, None if X is None else queries_for(model, X))


def traced(fit: Fit, searches: Sequence[Search], queries: Queries | None) -> Values:
    schema = fit.schema
    codings = dict(zip(schema.names, schema.codings))
    gap = ["MISSING"] if schema.missing_level else []
    values: Values = {
        "format": FORMAT,
        "model": fit.settings.name,
        "conventions": conventions(fit, searches),
        "classes": list(schema.classes),
        "cut_points": {
            x: list(c.cuts) for x, c in codings.items() if c.cuts is not None
        },
        "levels": {x: [*c.levels, *gap] for x, c in codings.items()},
        "class_counts": schema.class_counts,
    }
    if searches:
        values["searches"] = [_search(fit, one) for one in searches]
        values["boundary"] = fit.named(fit.selected)
    if isinstance(fit, ManbFit):
        values |= _manb(fit, queries)
    elif isinstance(fit, HybridFit):
        if fit.settings.name == "hybrid":
            values |= _partition(fit, queries)
        values |= _logistic(fit, queries)
    if queries is not None:
        ln_p = fit.ln_posteriors(queries)
        values["ln_eq1" if isinstance(fit, ManbFit) else "ln_eq04"] = ln_p
        values["probabilities"] = [list(map(math.exp, row)) for row in ln_p]
    return values


def _search(fit: Fit, search: Search) -> Values:
    return {
        "method": search.method,
        "test": search.test,
        "class": None if search.against is None else fit.schema.classes[search.against],
        "tests": [
            {"x": fit.schema.names[x], "given": fit.named(given), **outcome._asdict()}
            for x, given, outcome in search.asked
        ],
        "boundary": fit.named(search.boundary),
    }


def _manb(fit: ManbFit, queries: Queries | None) -> Values:
    a, names = float(fit.settings.smoothing), fit.named(fit.selected)
    counts, used = [fit.schema.N_ijk(i) for i in fit.selected], set[int]()
    for N in counts:
        if a == 1 and (r_i := len(N[0])):
            for row in [*N, pooled(N)]:
                used.update(row, (r_i - 1, sum(row) + r_i - 1))
    lnfact = lnfact_table(max(used, default=0))
    by_predictor: dict[str, list[Any]] = {
        "counts": counts,
        "conditional_estimate": [conditional_estimate(N, smoothing=a) for N in counts],
        "marginal_estimate": [marginal_estimate(N, smoothing=a) for N in counts],
        "arc_prior": [float(fit.arc_prior(i)) for i in fit.selected],
        "ln_eq6": [one.ln_dependent for one in fit.learnt],
        "ln_eq7": [one.ln_independent for one in fit.learnt],
        "ln_eq4": [one.ln_arc for one in fit.learnt],
        "ln_eq5": [one.ln_no_arc for one in fit.learnt],
        "ln_eq3": [
            [list(row[: len(N[0])]) for row in one.ln_table]
            for N, one in zip(counts, fit.learnt)
        ],
    }
    values: Values = {
        "class_prior": list(map(float, fit.class_prior)),
        "lnfact": {str(w): lnfact[w] for w in sorted(used)},
        **{key: dict(zip(names, column)) for key, column in by_predictor.items()},
    }
    if queries is not None:
        values["ln_eq2"] = list(fit.ln_likelihoods(queries))
    return values


def _partition(fit: HybridFit, queries: Queries | None) -> Values:
    """Algorithm 1, and the NB part."""
    names, parts = fit.schema.names, fit.parts
    nor_mi: Values = {}
    for (a, b), value in parts.nor_mi.items():
        nor_mi.setdefault(names[a], {})[names[b]] = value
    values: Values = {
        "nor_mi": nor_mi,
        "moves": [
            vars(move) | {"feature": names[move.feature], "pair": fit.named(move.pair)}
            for move in parts.moves
        ],
        "lr_part": fit.named(parts.lr),
        "nb_part": fit.named(parts.nb),
        "counts": {names[i]: fit.schema.N_ijk(i) for i in parts.nb},
        "conditional_estimate": dict(zip(fit.named(parts.nb), fit.estimates)),
    }
    if queries is not None:
        r_T, e = len(fit.schema.classes), queries.rows(parts.nb)
        values["ln_nb_factors"] = list(ln_nb_factors(fit.estimates, r_T, e))
    return values


def _logistic(fit: HybridFit, queries: Queries | None) -> Values:
    schema, logistic = fit.schema, fit.logistic
    by_class = zip(schema.classes[1:], logistic.coefficients, logistic.standard_errors)
    values: Values = {
        "reference_levels": {
            schema.names[f.i]: schema.level(f.i, int(f.levels[0])) if f.levels else None
            for f in fit.features
            if f.levels is not None
        },
        "fit": {
            "rows": fit.rows,
            "steps": logistic.steps,
            "converged": logistic.converged,
            "separation": logistic.separation,
            "pseudo_counts": fit.logistic.pseudo_counts,
            "redundant": [fit.terms[a + 1] for a in logistic.redundant],
        },
        "coefficients": {
            label: {
                term: {"estimate": b, "standard_error": error}
                for term, b, error in zip(fit.terms, beta, errors)
            }
            for label, beta, errors in by_class
        },
        "deviance": logistic.deviance,
    }
    if queries is not None:
        values["lr_log_odds"] = list(lr_scores(fit.beta, fit.design_rows(queries)))
    return values
