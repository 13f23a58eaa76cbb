"""What a table puts to the test, and so what an agreement on it shows."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import cast

from ..hybrid.boundary import GAUSSIAN
from ..models.hybrid import HybridFit
from ..models.manb import EXPECTED_ARCS, ManbFit
from ..models.settings import ManbSettings
from .agreement import Trial
from .compare import PREDICTIONS
from .problems import Problem


def _all_in_use(problem: Problem) -> bool:
    varying = (i for i, x in enumerate(problem.data.columns) if len(x.values) > 1)
    return set(problem.fit.selected).issuperset(varying)


def _unusable(problem: Problem) -> set[str | None]:
    """The test cells that give no factor, in the columns in use; None for a gap."""
    queries, codings = problem.queries, problem.fit.schema.codings
    r = {i: len(codings[i].levels) for i in problem.fit.selected}
    beyond = (i for i in r if max(queries.codes[i]) >= r[i])
    cells = ((i, k) for i in beyond for k in range(len(queries)))
    return {queries.text(i, k) for i, k in cells if queries.codes[i][k] >= r[i]}


def _near_alpha(problem: Problem) -> bool:
    ln_alpha = math.log(problem.fit.settings.alpha)
    asked = (outcome for one in problem.searches for *_, outcome in one.asked)
    return any(abs(outcome.ln_p - ln_alpha) < 0.4 for outcome in asked)


def _searches_differ(problem: Problem, by: str) -> bool:
    found = defaultdict[str, set[int]](set)
    for one in problem.searches:
        found[getattr(one, by)].update(one.boundary)
    return any(own != set(problem.fit.selected) for own in found.values())


def _near_threshold(fit: HybridFit) -> bool:
    threshold = vars(fit.settings)["threshold"]
    return any(abs(value - threshold) < 0.002 for value in fit.parts.nor_mi.values())


def _of_fit(proof: Callable[[HybridFit], object]) -> Callable[[Problem], bool]:
    return lambda p: isinstance(p.fit, HybridFit) and bool(proof(p.fit))


SEPARATED, REDUNDANT = "separated classes", "redundant columns"
# What a table of the ladder may need, and whether it has that under a user's options.
# fmt: off
PROOFS: dict[str, Callable[[Problem], bool]] = {
    "gaps in training": lambda p: any(None in p.data.columns[i].values for i in p.fit.selected),
    "gaps in a test row": lambda p: None in _unusable(p),
    "values unseen in training": lambda p: any(_unusable(p)),
    "every column in use": _all_in_use,
    "a column left out": lambda p: not _all_in_use(p),
    "an arc in doubt": lambda p: any(0 < x < 1 for x in vars(p.fit)["arc_priors"].values()),
    "a p near alpha": _near_alpha,
    "methods that differ": lambda p: _searches_differ(p, "method"),
    "tests that differ": lambda p: _searches_differ(p, "test"),
    "a Gaussian test": lambda p: any(one.test in GAUSSIAN for one in p.searches),
    "log odds past 709": lambda p: min(map(min, p.fit.ln_posteriors(p.queries))) < -709,
    "an empty LR part": _of_fit(lambda fit: not fit.features),
    "a number in the LR part": _of_fit(lambda fit: any(not f.levels for f in fit.features)),
    "a category in the LR part": _of_fit(lambda fit: any(f.levels for f in fit.features)),
    "several moves": _of_fit(lambda fit: fit.parts.moves[1:]),
    "a norMI near the threshold": _of_fit(_near_threshold),
    "many steps": _of_fit(lambda fit: fit.logistic.steps >= 8),
    SEPARATED: _of_fit(lambda fit: fit.logistic.separated),
    REDUNDANT: _of_fit(lambda fit: fit.logistic.redundant),
}
# fmt: on


def arc_prior_seen(trials: Sequence[Trial]) -> str | None:
    """Which arc prior an agreement shows, where 1/2 and the default differ."""
    trial = max(trials, key=lambda trial: len(trial.problem.fit.selected))
    settings, n = trial.problem.fit.settings, len(trial.problem.fit.selected)
    shown = trial.found.largest.keys() & {*PREDICTIONS, "ln_eq4"}
    if not isinstance(settings, ManbSettings) or n <= 2 * EXPECTED_ARCS or not shown:
        return None
    prior = (settings.arc_prior or {}).get(None, "min(1/2, 20/n), the default")
    return f"{prior}, on {n:,} predictors"


def separation_seen(trials: Sequence[Trial]) -> str | None:
    """Which of the two right answers to separated classes an agreement shows."""
    fits = (x.problem.fit for x in trials if PROOFS[SEPARATED](x.problem))
    smoothed = {cast(HybridFit, fit).logistic.pseudo_counts for fit in fits}
    names = ("pseudo-counts" if x else "the paper's fit" for x in sorted(smoothed))
    return " on some tables, and on others ".join(names) or None


def not_seen(trials: Sequence[Trial]) -> list[str]:
    """What an agreement could not show, because no table that was tried has it."""
    shown = list(map(_shown, trials))
    return [what for what in shown[0] if not any(one.get(what) for one in shown)]


def _shown(trial: Trial) -> dict[str, bool]:
    """Each thing that matters to this model, and whether the trial has it."""
    fit, predicts = trial.problem.fit, bool(trial.found.largest.keys() & PREDICTIONS)
    schema = fit.schema
    of_the_test = ["gaps in a test row", "values unseen in training"]
    shown = {
        "gaps in training": PROOFS["gaps in training"](trial.problem),
        **{what: predicts and PROOFS[what](trial.problem) for what in of_the_test},
        "classes of unequal size": len(set(schema.class_counts)) > 1,
        "three or more classes": len(schema.classes) > 2,
        "numeric columns": any(
            schema.codings[i].cuts is not None for i in fit.selected
        ),
        "any prediction": predicts,
    }
    if isinstance(fit, ManbFit) and fit.settings.name == "manb":
        swap = "a swap of the arc prior and its complement, which a prior of 1/2 hides"
        shown[swap] = any(2 * prior != 1 for prior in fit.arc_priors.values())
    if isinstance(fit, HybridFit):
        shown["a ridge"] = bool(fit.settings.ridge)
        shown[REDUNDANT] = bool(fit.logistic.redundant)
        shown[SEPARATED] = fit.logistic.separated
        shown["a feature in the LR part"] = bool(fit.parts.lr)
    if fit.settings.name == "hybrid":
        shown["the search for a boundary"] = bool(trial.problem.searches)
    return shown
