"""What an agreement could not show, because no table that was tried has it."""

from collections.abc import Sequence

from ..models._hybrid import HybridFit
from ..models._manb import ManbFit
from ._trial import FINAL, Trial


def not_seen(trials: Sequence[Trial]) -> list[str]:
    shown = list(map(_shown, trials))
    return [what for what in shown[0] if not any(one.get(what) for one in shown)]


def _shown(trial: Trial) -> dict[str, bool]:
    """Each thing that matters to this model, and whether the trial has it."""
    fit, data, queries = trial.fit, trial.fit.data, trial.queries
    codings = [(data.codings[i], queries.columns[i]) for i in fit.selected]
    comma = queries.table.heading.decimal_comma
    beyond = {
        c.code(x, comma) - len(c.levels) for c, col in codings for x in col.values
    }
    predicts = bool(trial.found.largest.keys() & FINAL)
    shown = {
        "gaps in training": any(map(data.has_gaps, fit.selected)),
        "gaps in a test row": predicts and 0 in beyond,
        "values unseen in training": predicts and 1 in beyond,
        "classes of unequal size": len(set(data.classes.counts)) > 1,
        "three or more classes": len(data.classes.counts) > 2,
        "numeric columns": any(coding.numeric for coding, _ in codings),
        "any prediction": predicts,
    }
    if isinstance(fit, ManbFit) and fit.settings.model == "manb":
        swap = "a swap of the arc prior and its complement, which a prior of 1/2 hides"
        shown[swap] = any(2 * prior != 1 for prior in fit.arc_priors.values())
    if isinstance(fit, HybridFit):
        shown["a ridge"] = fit.settings.ridge > 0
        shown["redundant columns"] = bool(fit.logistic.redundant)
        shown["separated classes"] = bool(fit.logistic.separation)
        shown["a feature in the LR part"] = bool(fit.parts.lr)
    if fit.settings.model == "hybrid":
        shown["the search for a boundary"] = bool(fit.searches)
    return shown
