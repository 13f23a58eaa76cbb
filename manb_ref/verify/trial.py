"""`Trial`: our numbers and another program's, on one problem."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..messages import collecting
from ..models.fit import winner
from ..models.hybrid import HybridFit
from ..models.manb import EXPECTED_ARCS, ManbFit, RankedPredictor
from .align import aligned, order_of, their_levels
from .compare import Comparison, Leaf, Values, as_float, comparison, leaves, unboxed
from .problems import GAP, Problem, in_order, with_options
from .theirs import RANKED, Theirs
from .tolerance import Allowance, allowance
from .trace import traced

FINAL = ("probabilities", "ln_eq1", "ln_eq04")
PAPERS_FIT = "this is the paper's separated fit, as with --ridge 0, whose coefficients are not compared"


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

    def received(self) -> list[list[float | None]]:
        """Their probabilities by row and class; None where they gave none."""
        r_T = len(self.ours["classes"])
        table: list[list[float | None]] = [
            [None] * r_T for _ in range(len(self.problem.queries))
        ]
        for (key, *place), _, theirs, *_, misplaced in self.leaves():
            if key in FINAL and len(place) == 2 and not misplaced:
                p = as_float(theirs)
                table[int(place[0])][int(place[1])] = (
                    p if key == "probabilities" else math.exp(min(p, 700))
                )
        return table


def judged(problem: Problem, theirs: Theirs, tolerance: float | None) -> Trial:
    """Against our answer, or else against another that is as right."""
    trial = tried(problem, theirs, tolerance)
    with collecting():
        for caveat, other in () if trial.agrees else _as_right(problem, theirs):
            again = tried(other, theirs, tolerance)
            if again.agrees and again.found.largest.keys() & {
                *FINAL,
                "lr_part",
                "nb_part",
            }:
                if caveat != PAPERS_FIT or again.found.largest.keys() & FINAL:
                    return replace(again, caveat=caveat)
    return trial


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
        ours, values = aligned(ours, values, theirs.source)
    elif isinstance(fit, ManbFit) and theirs.kind == "ranking":
        lines = fit.ranking()
        ours |= {key: {x.predictor: getattr(x, key) for x in lines} for key in RANKED}
        ours["ranking"] = _nearest_ranking(lines, values.get("ranking", []), allowed)
    else:
        ln_p = ours["ln_eq1"] = ours["ln_eq04"] = fit.ln_posteriors(problem.queries)
        P = ours["probabilities"] = [list(map(math.exp, row)) for row in ln_p]
        # A label is compared only where it is clearly not the most probable class.
        slack = 2 * allowed.arithmetic + 10.0 ** -max(
            theirs.printing.overall.significant, 2
        )
        labels = enumerate(values.get("predicted", ()))
        wrong = {row: t for row, t in labels if P[row][t] < max(P[row]) - slack}
        ours["predicted"] = {
            str(row): ours["classes"][winner(ln_p[row])] for row in wrong
        }
        values["predicted"] = {str(row): ours["classes"][t] for row, t in wrong.items()}
    return Trial(problem, theirs, tolerance, allowed, ours, values)


def _as_right(problem: Problem, theirs: Theirs) -> Iterator[tuple[str, Problem]]:
    """Other answers that the papers or the layout allow."""
    fit, classes = problem.fit, list(problem.fit.schema.classes)
    if not theirs.headed and classes != sorted(classes):
        caveat = "its columns have no heading, and the classes are sorted as text"
        yield caveat, in_order(problem, sorted(classes), {})
    if not isinstance(fit, HybridFit):
        return
    picks = [problem]
    if fit.parts.moves and (last := fit.parts.moves[-1]).line == 14:
        (kept,) = set(last.pair) - {last.feature}
        part = sorted({*fit.parts.lr, kept} - {last.feature})
        other = with_options(problem, lr_part=fit.named(part))
        assert isinstance(other.fit, HybridFit)
        moves = [*fit.parts.moves[:-1], replace(last, feature=kept)]
        parts = replace(other.fit.parts, moves=moves, nor_mi=fit.parts.nor_mi)
        picks.append(replace(other, fit=replace(other.fit, parts=parts)))
        yield "line 14 of Algorithm 1 made its other pick, as it may", picks[-1]
    for pick in picks:
        if papers := papers_fit(pick):
            yield PAPERS_FIT, papers


def papers_fit(problem: Problem) -> Problem | None:
    """Without the pseudo-counts, if it has them."""
    if not (isinstance(fit := problem.fit, HybridFit) and fit.pseudo_counts):
        return None
    other = with_options(problem, ridge=0.0)
    assert isinstance(other.fit, HybridFit)
    return replace(other, fit=replace(other.fit, parts=fit.parts))


def _in_their_order(problem: Problem, theirs: Values) -> Problem:
    """A logistic fit is stated against its first class and levels, so ours takes theirs."""
    if not isinstance(fit := problem.fit, HybridFit):
        return problem
    schema, levels = fit.schema, {}
    listed = their_levels({"levels": dict.fromkeys(schema.names)}, theirs)
    references = unboxed(theirs.get("reference_levels"))
    for i in (f.i for f in fit.features if f.levels):
        name, own = schema.names[i], list(schema.codings[i].levels)
        order = order_of(listed.get(name), own + ["MISSING"] * schema.missing_level)
        order = [level for level in order if level in own] or own
        if (
            isinstance(references, dict)
            and (first := str(unboxed(references.get(name)))) in own
        ):
            order = sorted(order, key=first.__ne__)
        if order != own:
            levels[name] = order
    classes = order_of(theirs.get("classes"), schema.classes) or list(schema.classes)
    if not levels and classes == list(schema.classes):
        return problem
    other = in_order(problem, classes, levels)
    assert isinstance(other.fit, HybridFit)
    return replace(other, fit=replace(other.fit, parts=fit.parts))


def _nearest_ranking(
    lines: Sequence[RankedPredictor], theirs: Sequence[str], allowed: Allowance
) -> list[str]:
    """Ties may come in any order, and predictors that say nothing last or by their odds."""
    odds = {line.predictor: line.ln_odds for line in lines}

    def ours(order: Sequence[str]) -> list[str]:
        return [
            name
            if math.isclose(
                odds[x], odds.get(name, math.nan), abs_tol=allowed.arithmetic
            )
            else x
            for x, name in zip(order, theirs)
        ]

    by_odds = ours(sorted(odds, key=lambda name: -odds[name]))
    return by_odds if by_odds == list(theirs) else ours(list(odds))


def not_seen(trials: Sequence[Trial]) -> list[str]:
    """What an agreement could not show, because no table that was tried has it."""
    shown = list(map(_shown, trials))
    return [what for what in shown[0] if not any(one.get(what) for one in shown)]


def arc_prior_seen(trials: Sequence[Trial]) -> str | None:
    """Which arc prior an agreement shows, where 1/2 and the default differ."""
    fit = max(
        (trial.problem.fit for trial in trials), key=lambda fit: len(fit.selected)
    )
    n, rule = len(fit.selected), getattr(fit.settings, "arc_prior", None)
    if fit.settings.name != "manb" or n <= 2 * EXPECTED_ARCS:
        return None
    if not any(
        x.found.largest.keys() & {*FINAL, "arc_prior", "ln_eq4", "posterior", "ln_odds"}
        for x in trials
    ):
        return None
    assert isinstance(fit, ManbFit)
    prior = (
        str(fit.arc_priors[None])
        if rule and None in rule
        else "min(1/2, 20/n), the default"
    )
    return f"{prior}, for n = {n:,} predictors" if len(fit.arc_priors) == 1 else None


def _shown(trial: Trial) -> dict[str, bool]:
    """Each thing that matters to this model, and whether the trial has it."""
    fit, queries = trial.problem.fit, trial.problem.queries
    schema, data = fit.schema, trial.problem.data
    predicts = bool(trial.found.largest.keys() & FINAL)
    r = {i: len(schema.codings[i].levels) for i in fit.selected}
    unusable = {
        queries.text(i, row) or GAP
        for i in r
        if predicts and max(queries.codes[i]) >= r[i]
        for row, code in enumerate(queries.codes[i])
        if code >= r[i]
    }
    shown = {
        "gaps in training": any(r[i] in data.codes(i) for i in r),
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
        shown["a ridge"] = bool(getattr(fit.settings, "ridge", None))
        shown["redundant columns"] = bool(fit.logistic.redundant)
        shown["separated classes"] = bool(fit.logistic.separation or fit.pseudo_counts)
        shown["a feature in the LR part"] = bool(fit.parts.lr)
    if fit.settings.name == "hybrid":
        shown["the search for a boundary"] = bool(trial.problem.searches)
    return shown
