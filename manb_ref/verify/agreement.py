"""`Trial`: our numbers and another program's, on one problem."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from ..messages import collecting, quoted
from ..models.fit import winner
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from .align import as_object, matched_by_name, order_of
from .answers import RANKED, Answers
from .compare import PREDICTIONS, Comparison, Leaf, Values, as_float, comparison, leaves
from .problems import Problem, in_order, plain_settings, with_options
from .tolerance import Allowance, allowance
from .trace import traced


@dataclass(frozen=True, eq=False)
class Trial:
    problem: Problem
    theirs: Answers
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
        for leaf in (x for x in self.leaves() if x.path[0] in PREDICTIONS):
            (key, k, t), p = leaf.path, as_float(leaf.received)
            table[int(k)][int(t)] = math.exp(min(p, 700)) if "ln_" in key else p
        return list(table)

    def moved(self, rows: Sequence[int], classes: Sequence[int]) -> "Trial":
        """With our probabilities in another order."""
        old = self.ours
        ours = {x: [[old[x][k][t] for t in classes] for k in rows] for x in PREDICTIONS}
        return replace(self, ours=self.ours | ours)


def judged(problem: Problem, theirs: Answers, tolerance: float | None) -> Trial:
    """Against our answer, or else against another that is as right."""
    trial = tried(problem, theirs, tolerance)
    with collecting():
        return trial if trial.agrees else next(_as_right(trial), trial)


def tried(problem: Problem, theirs: Answers, tolerance: float | None) -> Trial:
    fit, values = problem.fit, dict(theirs.values)
    allowed = allowance(fit, theirs.printing, tolerance)
    ours: Values = {"classes": list(fit.schema.classes)}
    if theirs.kind == "trace":
        other = _in_their_order(problem, values)
        ours = traced(other.fit, other.searches, other.queries)
        if isinstance(fit, HybridFit) and fit.logistic.separation:
            for key in ("coefficients", "deviance", "lr_log_odds"):
                values.pop(key, None)
        values = matched_by_name(ours, values, theirs.source)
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
        if again.agrees and again.found.largest.keys() & PREDICTIONS:
            caveat = "this is the paper's separated fit, so no coefficient is compared"
            yield replace(again, caveat=caveat)
    if isinstance(fit, HybridFit) and 14 in (move.line for move in fit.parts.moves):
        again = tried(_other_pick(problem, fit), theirs, trial.tolerance)
        if again.agrees:
            caveat = "some numbers are those of the other pick that line 14 allows"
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
    listed, levels = as_object(theirs.get("levels"), schema.names), {}
    for name, own in problem.levels.items():
        order = order_of(listed.get(name), own + ["MISSING"] * schema.missing_level)
        if (order := [level for level in order if level in own]) != own:
            levels[name] = order
    classes = order_of(theirs.get("classes"), schema.classes)
    if not levels and classes == list(schema.classes):
        return problem
    declared = plain_settings(problem.fit).levels or {}
    return in_order(problem, classes, levels=declared | levels or None)


def _ranking(odds: Values, theirs: list[str], allowed: Allowance) -> list[str]:
    """Ties may come in any order, and those that `rank` puts last also by their odds."""

    def tied(a: str, b: str) -> bool:
        return math.isclose(odds[a], odds.get(b, math.nan), abs_tol=allowed.arithmetic)

    for order in (sorted(odds, key=lambda name: -odds[name]), list(odds)):
        ours = [b if tied(a, b) else a for a, b in zip(order, theirs)]
        if ours == theirs:
            break
    return ours
