"""The search for the fewest causes that reproduce another program's numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, permutations
from typing import Any, NamedTuple

from ..messages import InputError, collecting
from ..models.hybrid import HybridFit
from ..options import checked, flag
from ..progress import track
from .causes import ARC_PRIOR, CAUSES, OF_THE_TABLE, ORDERS, PARAMETERS, Cause, Options
from .compare import Values
from .problems import Problem, with_options
from .tolerance import LOOSE
from .trial import FINAL, Trial, judged, tried

LARGE = 20_000  # cells, from which only options are tried together
HUGE = 20_000_000  # and from which the table is not read again, nor a value recovered
Choices = tuple[tuple[Cause, Any], ...]  # each with its value
Changer = Callable[[Problem, Choices], tuple[Problem, Options | None]]


class Diagnosis(NamedTuple):
    explanations: Sequence[Values] = ()
    options: Options | None = None  # under which all agrees, if the causes are options
    stage: str | None = None  # of the ladder, if there is one cause


def diagnosed(trials: Sequence[Trial]) -> Diagnosis:
    """What reproduces their numbers in every trial. The first trial is a disagreement."""
    for id, description in ORDERS.items():
        if all(x.agrees or any(y.agrees for y in _moved(x, id)) for x in trials):
            return Diagnosis([{"id": id, "description": description}], None, "output")
    with collecting():
        trials, change = [*_narrowed(trials[0]), *trials], _changer()
        for choices in track(_candidates(trials, change), "trying known causes:"):
            if _reproduces(choices, trials, change):
                stage = choices[0][0].stage if len(choices) == 1 else None
                options = change(trials[0].problem, choices)[1]
                return Diagnosis([_entry(*one) for one in choices], options, stage)
    return Diagnosis()


def advice(options: Options, problem: Problem, scope: str = "agrees") -> Values:
    """The report's entry. An option that is None is to be left out."""
    settings, words = problem.fit.settings, []
    for key, value in options.items():
        if isinstance(value, dict):
            value = ",".join(f"{name}={p}" for name, p in value.items())
        spelt = flag(key) if value is None or value is True else f"{flag(key)} {value}"
        words.append(f"without `{spelt}`" if value is None else f"with `{spelt}`")
        if value is not None and vars(settings).get(key) != getattr(
            type(settings), key, None
        ):
            words[-1] += " in place of yours"
    text = f"{scope} {' and '.join(words)}: run again with that"
    return {"options": options, "description": text}


def tolerance_advice(trials: Sequence[Trial]) -> Values | None:
    with collecting():
        if not all(judged(x.problem, x.theirs, LOOSE).agrees for x in trials):
            return None
    text = "agrees so far with `--tolerance 1e-3`: use that only for single precision, "
    text += "or for a solver that stops early"
    return {"options": {"tolerance": LOOSE}, "description": text}


def some_arc_prior_fits(trials: Sequence[Trial]) -> bool:
    """Whether one prior, of any number of digits, gives their numbers in all of these."""
    with collecting():
        return _fitted(trials, (), ARC_PRIOR, _changer()) is not None


def _changer() -> Changer:
    """It gives the changed problem, and the options that would do the same, if any do."""

    @cache  # combinations begin alike
    def change(problem: Problem, choices: Choices) -> tuple[Problem, Options | None]:
        if not choices:
            return problem, {}
        (problem, before), (cause, value) = change(problem, choices[:-1]), choices[-1]
        if not isinstance(changed := cause.change(problem, value), dict):
            return changed or problem, None
        now = problem.fit.settings
        plain = {
            k: getattr(type(now), k) if v is None else v for k, v in changed.items()
        }
        then = checked(replace(now, **plain))
        new = {k: v for k, v in changed.items() if vars(then)[k] != vars(now)[k]}
        other = with_options(problem, **plain) if new else problem
        return other, None if before is None else before | new

    return change


def _candidates(trials: Sequence[Trial], change: Changer) -> Iterator[Choices]:
    """Up to three causes, the fewest first, and options before others."""
    wrong = [trial for trial in trials if not trial.agrees]
    name, cells = wrong[0].problem.fit.settings.name, _work(wrong[0].problem)
    causes = [
        x
        for x in CAUSES
        if name in x.models and (cells < HUGE or x not in OF_THE_TABLE)
    ]
    is_option = {}  # for each choice that changes one of these problems
    for problem in (trial.problem for trial in wrong):
        for choice in [(x, value) for x in causes for value in x.values(problem)]:
            with suppress(InputError):
                if choice not in is_option:
                    other, options = change(problem, (choice,))
                    if other is not problem:
                        is_option[choice] = options is not None
                        if is_option[choice]:
                            yield (choice,)
    named = sorted(is_option, key=lambda choice: CAUSES.index(choice[0]))
    yield from ((choice,) for choice in named if not is_option[choice])
    if cells >= LARGE:
        named = [x for x in named if is_option[x] and x[0] not in OF_THE_TABLE]

    def together(size: int, most_others: int, beside: str = "") -> list[Choices]:
        others = {
            choices: sum(not is_option[choice] for choice in choices)
            for choices in combinations(named, size)
            if len({beside, *(cause.stage for cause, _ in choices)}) > size
        }
        return sorted(
            (x for x in others if others[x] <= most_others), key=others.__getitem__
        )

    def recovered(size: int, most_others: int) -> Iterator[Choices]:
        for parameter in (x for x in PARAMETERS if name in x.models):
            for choices in together(size, most_others, parameter.stage):
                yield from _recovered(wrong[:8], choices, parameter, change)

    yield from together(2, 2)
    if cells < HUGE:  # a free number can mimic other causes, so it comes later
        yield from recovered(0, 0)
    if cells < LARGE:
        yield from together(3, 1)
        yield from recovered(1, 1)
        yield from recovered(2, 0)


def _work(problem: Problem) -> int:
    """Of solving it, in cells: those of the table, or the products of a logistic fit."""
    fit, N = problem.fit, len(problem.data)
    size = len(fit.terms) * len(fit.beta) if isinstance(fit, HybridFit) else 0
    return N * max(len(fit.schema.names), size**2 // 10)


def _reproduces(choices: Choices, trials: Sequence[Trial], change: Changer) -> bool:
    with suppress(InputError):  # the changed problem may have no solution
        again = (
            judged(change(x.problem, choices)[0], x.theirs, x.tolerance) for x in trials
        )
        return all(trial.agrees for trial in again)
    return False


def _entry(cause: Cause, value: Any) -> Values:
    if value is None:
        return {"id": cause.id, "description": cause.description}
    plain = float(value) if isinstance(value, Fraction) else value
    return {
        "id": cause.id,
        "description": f"{cause.description}: {value}",
        "value": plain,
    }


def _narrowed(trial: Trial) -> list[Trial]:
    """On the worst rows of a long test file, which refute most causes quickly."""
    if trial.theirs.kind != "probabilities" or len(trial.problem.queries) <= 200:
        return []
    worst = sorted(trial.found.differences, key=lambda leaf: -leaf.error)
    rows = sorted({int(leaf.path[1]) for leaf in worst[:10]})
    values = {key: [x[k] for k in rows] for key, x in trial.theirs.values.items()}
    few = replace(trial.theirs, values=values, rows=rows)
    return [tried(trial.problem, few, trial.tolerance)]


def _moved(trial: Trial, id: str) -> Iterator[Trial]:
    """With our classes in other orders, or our rows sorted as theirs are."""
    if trial.theirs.kind != "probabilities":
        return
    ours, theirs = trial.ours["probabilities"], trial.received()
    rows, classes = list(range(len(ours))), range(len(ours[0]))
    orders = [classes[::-1], *islice(permutations(classes), 120)]
    if id == "row-order":
        t = next(t for t in classes if theirs[0][t] is not None)
        mine = sorted(rows, key=lambda k: ours[k][t])
        yours = sorted(rows, key=lambda k: theirs[k][t] or 0)
        rows, orders = [k for _, k in sorted(zip(yours, mine))], [classes]
    for order in orders:
        moved = {x: [[trial.ours[x][k][t] for t in order] for k in rows] for x in FINAL}
        yield replace(trial, ours=moved)


def _recovered(
    wrong: Sequence[Trial], choices: Choices, parameter: Cause, change: Changer
) -> Iterator[Choices]:
    """With the value that fits, in ever longer spellings."""
    value = _fitted(wrong[:1], choices, parameter, change)
    if value is None or (value := _fitted(wrong, choices, parameter, change)) is None:
        return
    # Some value fits any one number. So it may have half the digits that they got wrong.
    misfits = {
        (trial, leaf.path[:2]): round(math.log10(min(abs(leaf.residual), 1e17)), 6)
        for trial in wrong
        for leaf in trial.found.differences
    }
    evidence = sum(max(digits - 1, 0) for digits in set(misfits.values()))
    for digits in range(1, min(int(evidence / 2), 17) + 1):
        yield _with(choices, parameter, float(f"{value:.{digits}g}"))
        if parameter is ARC_PRIOR and value > 1e-9:
            largest = int(10 ** (digits / 2) / value)
            yield _with(choices, parameter, Fraction(value).limit_denominator(largest))


def _with(choices: Choices, parameter: Cause, value: Any) -> Choices:
    """A parameter is set before any cause that builds on the fit."""
    k = sum(cause in OF_THE_TABLE for cause, _ in choices)
    return (*choices[:k], (parameter, value), *choices[k:])


def _fitted(
    trials: Sequence[Trial], choices: Choices, parameter: Cause, change: Changer
) -> float | None:
    """The value with the least squared misfit, if that is small.

    It is sought by secant steps in u: its logarithm, or that of an arc prior's odds.
    """

    def value(u: float) -> float:
        return 1 / (1 + math.exp(-u)) if parameter is ARC_PRIOR else math.exp(u)

    def misfit(u: float) -> tuple[float, float, list[float]]:
        r, changes = [math.inf], _with(choices, parameter, value(u))
        with suppress(InputError):
            again = [
                tried(change(x.problem, changes)[0], x.theirs, x.tolerance)
                for x in trials
            ]
            found = (leaf for trial in again for leaf in trial.leaves())
            r = [x.residual for x in found if x.path[0] not in ("predicted", "ranking")]
        return math.hypot(*r), u, r

    starts = [-60, -14, -6, -2, 1, 5, 40] if parameter is ARC_PRIOR else [-4, -1, 2]
    best = last = min(map(misfit, starts))
    step, misses = 0.01, 0
    while misses < 3 and 0.1 < best[0] < math.inf and step:
        before, last = last, misfit(last[1] + step)
        misses, best = 0 if last[0] < 0.95 * best[0] else misses + 1, min(best, last)
        slopes = [(b - a) / step for a, b in zip(before[2], last[2])]
        if not 0 < (steepness := sum(m * m for m in slopes)) < math.inf:
            break
        step = min(max(-sum(v * m for v, m in zip(last[2], slopes)) / steepness, -3), 3)
    return value(best[1]) if all(abs(v) <= 3 for v in best[2]) else None
