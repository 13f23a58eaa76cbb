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
from .align import aligned, by_column, order_of
from .compare import Comparison, Leaf, Values, as_float, comparison, leaves
from .problems import GAP, Problem, in_order, plain_settings, with_options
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
        table = {}
        for leaf in (x for x in self.leaves() if x.path[0] in FINAL):
            p = as_float(leaf.received)
            table[leaf.path[1:]] = (
                p if leaf.path[0] == FINAL[0] else math.exp(min(p, 700))
            )
        rows, classes = (
            range(len(self.problem.queries)),
            range(len(self.ours["classes"])),
        )
        return [[table.get((str(k), str(t))) for t in classes] for k in rows]


def judged(problem: Problem, theirs: Theirs, tolerance: float | None) -> Trial:
    """Against our answer, or else against another that is as right."""
    trial = tried(problem, theirs, tolerance)
    with collecting():
        for caveat, other, shown_by in (
            () if trial.agrees else _as_right(problem, theirs)
        ):
            again = tried(other, theirs, tolerance)
            if again.agrees and again.found.largest.keys() & shown_by:
                return replace(again, caveat=caveat)
    return trial


def tried(problem: Problem, theirs: Theirs, tolerance: float | None) -> Trial:
    fit, values = problem.fit, dict(theirs.values)
    allowed = allowance(fit, theirs.printing, tolerance)
    ours: Values = {"classes": list(fit.schema.classes)}
    if theirs.kind == "trace":
        other = (
            _in_their_order(problem, values) if isinstance(fit, HybridFit) else problem
        )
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
        ours["predicted"], labels, values["predicted"] = (
            {},
            values.get("predicted", ()),
            {},
        )
        # A label is compared only where it is clearly not the most probable class.
        digits = max(theirs.printing.overall.significant, 2)
        for k, t in enumerate(labels):
            if P[k][t] < max(P[k]) - 2 * allowed.arithmetic - 10.0**-digits:
                ours["predicted"][str(k)] = ours["classes"][winner(ln_p[k])]
                values["predicted"][str(k)] = ours["classes"][t]
    return Trial(problem, theirs, tolerance, allowed, ours, values)


def _as_right(
    problem: Problem, theirs: Theirs
) -> Iterator[tuple[str, Problem, Sequence[str]]]:
    """Other answers that the papers or the layout allow, and the keys that show them."""
    fit, classes = problem.fit, list(problem.fit.schema.classes)
    as_in_r = sorted(classes, key=lambda label: (label.lower(), label.swapcase()))
    for order in () if theirs.headed else (sorted(classes), as_in_r):
        if order != classes:
            caveat = f"with no heading, its classes are taken as {quoted(order)}"
            yield caveat, in_order(problem, order), FINAL
    if not isinstance(fit, HybridFit):
        return
    if fit.logistic.pseudo_counts:
        caveat = (
            "this is the paper's separated fit, whose coefficients are not compared"
        )
        yield caveat, with_options(problem, ridge=0), FINAL
    if fit.parts.moves and (last := fit.parts.moves[-1]).line == 14:
        (kept,) = set(last.pair) - {last.feature}
        part = {*fit.parts.lr, kept} - {last.feature}
        picked = cast(
            HybridFit, with_options(problem, lr_part=fit.named(list(part))).fit
        )
        moves = [*fit.parts.moves[:-1], replace(last, feature=kept)]
        parts = replace(picked.parts, moves=moves, nor_mi=fit.parts.nor_mi)
        caveat = "line 14 of Algorithm 1 made its other pick, as it may"
        yield (
            caveat,
            replace(problem, fit=replace(picked, parts=parts)),
            list(theirs.values),
        )


def _in_their_order(problem: Problem, theirs: Values) -> Problem:
    """A logistic fit is stated against its first class and levels, so ours takes theirs."""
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
    for order in (sorted(odds, key=lambda name: -odds[name]), list(odds)):
        ties = (
            math.isclose(odds[a], odds.get(b, math.nan), abs_tol=allowed.arithmetic)
            for a, b in zip(order, theirs)
        )
        if (
            ours := [b if tie else a for a, b, tie in zip(order, theirs, ties)]
        ) == theirs:
            break
    return ours


def arc_prior_seen(trials: Sequence[Trial]) -> str | None:
    """Which arc prior an agreement shows, where 1/2 and the default differ."""
    trial = max(trials, key=lambda trial: len(trial.problem.fit.selected))
    fit, shown = trial.problem.fit, trial.found.largest.keys()
    n, given = len(fit.selected), vars(fit.settings).get("arc_prior")
    if (
        fit.settings.name != "manb"
        or n <= 2 * EXPECTED_ARCS
        or not shown & {*FINAL, "ln_eq4"}
    ):
        return None
    return (
        f"{(given or {}).get(None, 'min(1/2, 20/n), the default')}, on {n:,} predictors"
    )


def not_seen(trials: Sequence[Trial]) -> list[str]:
    """What an agreement could not show, because no table that was tried has it."""
    shown = list(map(_shown, trials))
    return [what for what in shown[0] if not any(one.get(what) for one in shown)]


def _shown(trial: Trial) -> dict[str, bool]:
    """Each thing that matters to this model, and whether the trial has it."""
    fit, queries = trial.problem.fit, trial.problem.queries
    schema, predicts = fit.schema, bool(trial.found.largest.keys() & FINAL)
    r = {i: len(schema.codings[i].levels) for i in fit.selected}
    beyond = (i for i in r if predicts and max(queries.codes[i]) >= r[i])
    cells = (
        (i, k) for i in beyond for k, x in enumerate(queries.codes[i]) if x >= r[i]
    )
    unusable = {queries.text(i, k) or GAP for i, k in cells}
    shown = {
        "gaps in training": any(
            r[i] in trial.problem.data.codes(i) for i in r if r[i] < 256
        ),
        "gaps in a test row": GAP in unusable,
        "values unseen in training": bool(unusable - {GAP}),
        "classes of unequal size": len(set(schema.class_counts)) > 1,
        "three or more classes": len(schema.classes) > 2,
        "numeric columns": any(schema.codings[i].cuts is not None for i in r),
        "any prediction": predicts,
    }
    if isinstance(fit, ManbFit) and fit.settings.name == "manb":
        swap = "a swap of the arc prior and its complement, which a prior of 1/2 hides"
        shown[swap] = any(2 * prior != 1 for prior in fit.arc_priors.values())
    if isinstance(fit, HybridFit):
        shown["a ridge"] = bool(vars(fit.settings)["ridge"])
        shown["redundant columns"] = bool(fit.logistic.redundant)
        shown["separated classes"] = bool(
            fit.logistic.separation or fit.logistic.pseudo_counts
        )
        shown["a feature in the LR part"] = bool(fit.parts.lr)
    if fit.settings.name == "hybrid":
        shown["the search for a boundary"] = bool(trial.problem.searches)
    return shown
