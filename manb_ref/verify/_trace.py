"""Every intermediate value of a fitted model, read from the model itself."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ..data._queries import Queries
from ..hybrid import LogisticFit
from ..hybrid._algorithm import ln_nb_factors, lr_scores
from ..manb import conditional_estimate, marginal_estimate
from ..manb._algorithm import Learnt
from ..manb._counting import Counts, pooled
from ..models._classifiers import Classifier, fit_of, queries_for
from ..models._conventions import conventions
from ..models._fit import Fit
from ..models._hybrid import HybridFit, at_origin, level_name
from ..models._manb import ManbFit

FORMAT = "manb_ref-trace-1"
Values = dict[str, Any]
# What MANB's trace has for each predictor, from its counts N, its arc prior, what was
# learnt, and the smoothing a.
TABLES: dict[str, Callable[[Counts, float, Learnt, float], Any]] = {
    "counts": lambda N, prior, one, a: N,
    "conditional_estimate": lambda N, prior, one, a: conditional_estimate(
        N, smoothing=a
    ),
    "marginal_estimate": lambda N, prior, one, a: marginal_estimate(N, smoothing=a),
    "arc_prior": lambda N, prior, one, a: prior,
    "ln_eq6": lambda N, prior, one, a: one.ln_dependent,
    "ln_eq7": lambda N, prior, one, a: one.ln_independent,
    "ln_eq4": lambda N, prior, one, a: one.ln_arc,
    "ln_eq5": lambda N, prior, one, a: one.ln_no_arc,
    "ln_eq3": lambda N, prior, one, a: [row[: len(N[0])] for row in one.ln_table],
}
# The columns of a ranking, likewise.
RANKED: dict[str, Callable[[Counts, float, Learnt, float], Any]] = {
    "posterior": lambda N, prior, one, a: math.exp(one.ln_arc),
    "ln_odds": lambda N, prior, one, a: one.ln_arc - one.ln_no_arc,
    "ln_bayes_factor": lambda N, prior, one, a: one.ln_dependent - one.ln_independent,
}


def trace(model: Classifier, X: Any = None) -> Values:
    """What `manb-ref trace` prints, for a fitted model and, if given, test rows."""
    return traced(fit_of(model, Fit), None if X is None else queries_for(model, X))


def final_key(fit: Fit) -> str:
    """The key of the log probabilities."""
    return "ln_eq1" if isinstance(fit, ManbFit) else "ln_eq04"


def traced(fit: Fit, queries: Queries | None) -> Values:
    data = fit.data
    codings = dict(zip(data.names, data.codings))
    gap = ["MISSING"] if data.missing_level else []
    values: Values = {
        "format": FORMAT,
        "model": fit.settings.model,
        "conventions": conventions(fit),
        "classes": list(data.classes.coding.levels),
        "cut_points": {
            name: list(c.cuts) for name, c in codings.items() if c.cuts is not None
        },
        "levels": {name: [*c.levels, *gap] for name, c in codings.items()},
        "class_counts": data.classes.counts,
    }
    if fit.searches:
        values |= _searches(fit)
    if isinstance(fit, ManbFit):
        values |= _manb(fit, queries)
    elif isinstance(fit, HybridFit):
        values |= hybrid_values(fit, queries)
    if queries is not None:
        ln_p = values[final_key(fit)] = fit.ln_posteriors(queries)
        values["probabilities"] = [list(map(math.exp, row)) for row in ln_p]
    return values


def _manb(fit: ManbFit, queries: Queries | None) -> Values:
    used, a = set[int](), float(fit.settings.smoothing)
    values: Values = {"class_prior": fit.class_prior, "lnfact": {}}
    values |= {key: {} for key in TABLES}
    for i, learnt in zip(fit.selected, fit.learnt):
        counts, prior = fit.data.N_ijk(i), float(fit.arc_prior(i))
        for key, read in TABLES.items():
            values[key][fit.data.names[i]] = read(counts, prior, learnt, a)
        if a == 1 and (r_i := len(counts[0])):
            for row in [*counts, pooled(counts)]:
                used.update(row, (r_i - 1, sum(row) + r_i - 1))
    values["lnfact"] = {str(w): fit.lnfact[w] for w in sorted(used)}
    if queries is not None:
        values["ln_eq2"] = list(fit.ln_likelihoods(queries))
    return values


def _searches(fit: Fit) -> Values:
    searches = [
        {
            "method": one.method,
            "test": one.test,
            "tests": [
                {"x": fit.data.names[x], "given": fit.named(given), **outcome._asdict()}
                for x, given, outcome in one.asked
            ],
            "boundary": fit.named(one.boundary),
        }
        for one in fit.searches
    ]
    return {"searches": searches, "boundary": fit.named(fit.selected)}


def hybrid_values(fit: HybridFit, queries: Queries | None) -> Values:
    data, parts, logistic = fit.data, fit.parts, fit.logistic
    names, has_nb_part = data.names, fit.settings.model == "hybrid"
    values: Values = {}
    if has_nb_part:
        values["nor_mi"] = {}
        for (a, b), value in parts.nor_mi.items():
            values["nor_mi"].setdefault(names[a], {})[names[b]] = value
        values["moves"] = [
            vars(move) | {"feature": names[move.feature], "pair": fit.named(move.pair)}
            for move in parts.moves
        ]
        values |= {"lr_part": fit.named(parts.lr), "nb_part": fit.named(parts.nb)}
    values["reference_levels"] = {
        names[f.i]: level_name(data, f.i, f.levels[0]) if f.levels else None
        for f in fit.features
        if f.levels is not None
    }
    values["fit"] = {
        "rows": fit.rows,
        "steps": logistic.steps,
        "converged": logistic.converged,
        "separation": logistic.separation,
        "redundant": [fit.terms[a + 1] for a in logistic.redundant],
    }
    values |= fit_values(logistic, data.classes.coding.levels, fit.terms)
    if has_nb_part:
        values["counts"] = {names[i]: data.N_ijk(i) for i in parts.nb}
        values["conditional_estimate"] = dict(zip(values["nb_part"], fit.estimates))
    if queries is not None:
        f, e = fit.design_rows(queries), queries.rows(parts.nb)
        values["lr_log_odds"] = list(lr_scores(at_origin(logistic), f))
        if has_nb_part:
            r_T = len(data.classes.counts)
            values["ln_nb_factors"] = list(ln_nb_factors(fit.estimates, r_T, e))
    return values


def fit_values(
    fit: LogisticFit, classes: Sequence[str], terms: Sequence[str]
) -> Values:
    by_class = zip(classes[1:], fit.coefficients, fit.standard_errors)
    coefficients = {
        label: {
            term: {"estimate": b, "standard_error": e}
            for term, b, e in zip(terms, beta, errors)
        }
        for label, beta, errors in by_class
    }
    return {"coefficients": coefficients, "deviance": fit.deviance}
