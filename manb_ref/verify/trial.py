"""`Trial`: our numbers and another program's, on one problem."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from ..messages import collecting, quoted
from ..models.fit import winner
from ..models.hybrid import HybridFit
from ..models.manb import EXPECTED_ARCS, ManbFit
from ..models.settings import ManbSettings
from .align import aligned, by_column, order_of
from .compare import Comparison, Leaf, Values, as_float, comparison, leaves
from .problems import Problem, in_order, plain_settings, with_options
from .theirs import RANKED, Theirs
from .tolerance import Allowance, allowance
from .trace import traced

FINAL = ("probabilities", "ln_eq1", "ln_eq04")


@dataclass(frozen=True, eq=False)
class Trial:
    problem: Problem
    theirs: Theirs
    tolerance: float | None  # as the user gave it
    allowed: Allowance
    ours: Values
    values: Values  # theirs, in our order
    caveat: str | None = None

    def leaves(self) -> Iterator[Leaf]:
        return leaves(self.ours, self.values, self.allowed)

    @cached_property
    def agrees(self) -> bool:
        return all(leaf.agrees for leaf in self.leaves())

    @cached_property
    def found(self) -> Comparison:
        return comparison(self.leaves())

    def received(self) -> list[list[Any]]:
        """Their probabilities by row and class; None where they gave none."""
        table: Any = [[None] * len(row) for row in self.ours["probabilities"]]
        for leaf in (x for x in self.leaves() if x.path[0] in FINAL):
            (key, k, t), p = leaf.path, as_float(leaf.received)
            table[int(k)][int(t)] = p if key == FINAL[0] else math.exp(min(p, 700))
        return list(table)

    def moved(self, rows: Sequence[int], classes: Sequence[int]) -> "Trial":
        """With our probabilities in another order."""
        ours = {x: [[self.ours[x][k][t] for t in classes] for k in rows] for x in FINAL}
        return replace(self, ours=self.ours | ours)


def judged(problem: Problem, theirs: Theirs, tolerance: float | None) -> Trial:
    """Against our answer, or else against another that is as right."""
    trial = tried(problem, theirs, tolerance)
    with collecting():
        return trial if trial.agrees else next(_as_right(trial), trial)


def tried(problem: Problem, theirs: Theirs, tolerance: float | None) -> Trial:
    fit, values = problem.fit, dict(theirs.values)
    allowed = allowance(fit, theirs.printing, tolerance)
    ours: Values = {"classes": list(fit.schema.classes)}
    if theirs.kind == "trace":
        other = _in_their_order(problem, values)
        ours = traced(other.fit, other.searches, other.queries)
        if isinstance(fit, HybridFit) and fit.logistic.separation:
            for key in ("coefficients", "deviance", "lr_log_odds"):
                values.pop(key, None)
        values = aligned(ours, values, theirs.source)
    elif theirs.kind == "ranking":
        lines = cast(ManbFit, fit).ranking()
        ours |= {key: {x.predictor: getattr(x, key) for x in lines} for key in RANKED}
        ours["ranking"] = _ranking(ours["ln_odds"], values.get("ranking", []), allowed)
    else:
        queries = problem.queries.take(theirs.rows) if theirs.rows else problem.queries
        ln_p = ours["ln_eq1"] = ours["ln_eq04"] = fit.ln_posteriors(queries)
        P = ours["probabilities"] = [list(map(math.exp, row)) for row in ln_p]
        # A label is compared only where it is clearly not the most probable class.
        digits = max(theirs.printing.overall.significant, 2)
        margin, labels = 2 * allowed.arithmetic + 10.0**-digits, fit.schema.classes
        given = enumerate(values.get("predicted", ()))
        wrong = {k: t for k, t in given if P[k][t] < max(P[k]) - margin}
        ours["predicted"] = {str(k): labels[winner(ln_p[k])] for k in wrong}
        values["predicted"] = {str(k): labels[t] for k, t in wrong.items()}
    return Trial(problem, theirs, tolerance, allowed, ours, values)


def _as_right(trial: Trial) -> Iterator[Trial]:
    """The other answers that the papers or the layout allow, if they agree."""
    problem, theirs, fit = trial.problem, trial.theirs, trial.problem.fit
    classes, rows = list(fit.schema.classes), range(len(theirs.rows or problem.queries))
    as_in_r = sorted(classes, key=lambda label: (label.lower(), label.swapcase()))
    for order in () if theirs.headed else (sorted(classes), as_in_r):
        if (again := trial.moved(rows, list(map(classes.index, order)))).agrees:
            caveat = f"with no heading, its classes are taken as {quoted(order)}"
            yield replace(again, caveat=caveat)
    if isinstance(fit, HybridFit) and fit.logistic.pseudo_counts:
        again = tried(with_options(problem, ridge=0), theirs, trial.tolerance)
        if again.agrees and again.found.largest.keys() & FINAL:
            caveat = "this is the paper's separated fit, so no coefficient is compared"
            yield replace(again, caveat=caveat)
    if isinstance(fit, HybridFit) and 14 in (move.line for move in fit.parts.moves):
        again = tried(_other_pick(problem, fit), theirs, trial.tolerance)
        if again.agrees:
            caveat = "line 14 of Algorithm 1 made its other pick, as it may"
            yield replace(again, caveat=caveat)


def _other_pick(problem: Problem, fit: HybridFit) -> Problem:
    *earlier, last = fit.parts.moves
    kept = last.pair[0]
    part = fit.named([*(move.feature for move in earlier), kept])
    picked = cast(HybridFit, with_options(problem, lr_part=part).fit)
    moves = [*earlier, replace(last, feature=kept)]
    parts = replace(picked.parts, moves=moves, nor_mi=fit.parts.nor_mi)
    return replace(problem, fit=replace(picked, parts=parts))


def _in_their_order(problem: Problem, theirs: Values) -> Problem:
    """A logistic fit is stated against its first class and levels, so ours takes theirs."""
    if not isinstance(problem.fit, HybridFit):
        return problem
    schema = problem.fit.schema
    listed, levels = by_column(theirs.get("levels"), schema.names), {}
    for name, own in problem.levels.items():
        order = order_of(listed.get(name), own + ["MISSING"] * schema.missing_level)
        if (order := [level for level in order if level in own]) != own:
            levels[name] = order
    classes = order_of(theirs.get("classes"), schema.classes)
    if not levels and classes == list(schema.classes):
        return problem
    declared = plain_settings(problem.fit).levels or {}
    return in_order(problem, classes, levels=declared | levels or None)


def _ranking(
    odds: dict[str, float], theirs: list[str], allowed: Allowance
) -> list[str]:
    """Ties may come in any order, and predictors that say nothing last or by their odds."""

    def tied(a: str, b: str) -> bool:
        return math.isclose(odds[a], odds.get(b, math.nan), abs_tol=allowed.arithmetic)

    for order in (sorted(odds, key=lambda name: -odds[name]), list(odds)):
        ours = [b if tied(a, b) else a for a, b in zip(order, theirs)]
        if ours == theirs:
            break
    return ours


def arc_prior_seen(trials: Sequence[Trial]) -> str | None:
    """Which arc prior an agreement shows, where 1/2 and the default differ."""
    trial = max(trials, key=lambda trial: len(trial.problem.fit.selected))
    settings, n = trial.problem.fit.settings, len(trial.problem.fit.selected)
    shown = trial.found.largest.keys() & {*FINAL, "ln_eq4"}
    if not isinstance(settings, ManbSettings) or n <= 2 * EXPECTED_ARCS or not shown:
        return None
    prior = (settings.arc_prior or {}).get(None, "min(1/2, 20/n), the default")
    return f"{prior}, on {n:,} predictors"


def not_seen(trials: Sequence[Trial]) -> list[str]:
    """What an agreement could not show, because no table that was tried has it."""
    shown = list(map(_shown, trials))
    return [what for what in shown[0] if not any(one.get(what) for one in shown)]


def _shown(trial: Trial) -> dict[str, bool]:
    """Each thing that matters to this model, and whether the trial has it."""
    fit, data, queries = trial.problem.fit, trial.problem.data, trial.problem.queries
    schema, predicts = fit.schema, bool(trial.found.largest.keys() & FINAL)
    r = {i: len(schema.codings[i].levels) for i in fit.selected}
    beyond = (i for i in r if predicts and max(queries.codes[i]) >= r[i])
    cells = ((i, k) for i in beyond for k in range(len(queries)))
    unusable = {queries.text(i, k) for i, k in cells if queries.codes[i][k] >= r[i]}
    shown = {
        "gaps in training": any(None in data.columns[i].values for i in r),
        "gaps in a test row": None in unusable,
        "values unseen in training": any(unusable),
        "classes of unequal size": len(set(schema.class_counts)) > 1,
        "three or more classes": len(schema.classes) > 2,
        "numeric columns": any(schema.codings[i].cuts is not None for i in r),
        "any prediction": predicts,
    }
    if isinstance(fit, ManbFit) and fit.settings.name == "manb":
        swap = "a swap of the arc prior and its complement, which a prior of 1/2 hides"
        shown[swap] = any(2 * prior != 1 for prior in fit.arc_priors.values())
    if isinstance(fit, HybridFit):
        shown["a ridge"] = bool(fit.settings.ridge)
        shown["redundant columns"] = bool(fit.logistic.redundant)
        shown["separated classes"] = fit.logistic.separated
        shown["a feature in the LR part"] = bool(fit.parts.lr)
    if fit.settings.name == "hybrid":
        shown["the search for a boundary"] = bool(trial.problem.searches)
    return shown
