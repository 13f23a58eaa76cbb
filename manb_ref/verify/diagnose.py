"""The search for the fewest causes that reproduce another program's numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import chain, combinations, filterfalse, islice, permutations, starmap
from typing import Any, NamedTuple

from ..messages import InputError
from ..models.classifiers import KEYWORDS
from ..models.hybrid import HybridFit
from ..options import checked, flag
from ..progress import track
from .agreement import Trial, judged, tried
from .causes import ARC_PRIOR, CAUSES, OF_THE_TABLE, ORDERS, PARAMETERS, Cause, Options
from .compare import Values
from .problems import Problem, with_options
from .tolerance import LOOSE

LARGE = 20_000  # cells, from which only two options are tried together
HUGE = 20_000_000  # and from which the table is not read again, nor a value recovered
SLIGHT = dict(zip(PARAMETERS[1:], [1.001, 0.001]))  # a smoothing and a ridge
Trials = Sequence[Trial]
Choices = tuple[tuple[Cause, Any], ...]  # each with its value
Misfit = tuple[float, float, list[float]]  # its size, where it is, and the residuals
Changer = Callable[[Problem, Choices], tuple[Problem, Options | None]]


class Diagnosis(NamedTuple):
    explanations: Sequence[Values] = ()
    options: Options | None = None  # under which all agrees, if the causes are options
    stage: str | None = None  # of the ladder, if there is one cause
    unsolved: Trials = ()  # those in which the causes leave a class no row


def diagnosed(trials: Trials) -> Diagnosis:
    """What reproduces their numbers in every trial. The first trial is a disagreement."""
    for id, description in ORDERS.items():
        if all(x.agrees or any(y.agrees for y in _moved(x, id)) for x in trials):
            return Diagnosis([{"id": id, "description": description}], None, "output")
    first, change = _narrowed(trials[0]), _changer()
    trials = sorted({first: None} | dict.fromkeys(trials), key=_work)
    # Small tables refute most causes quickly, and are enough to suggest them.
    others = (x for x in trials[::-1] if _work(x) < LARGE and not x.agrees)
    wrong = [*dict.fromkeys([first, *islice(others, 8)])]
    right = [x for x in trials if x.agrees and _work(x) < LARGE]
    for choices in track(_candidates(wrong, right, change), "trying known causes:"):
        unsolved = _reproduced(choices, trials, change)
        if unsolved is not None and (solved := [x for x in wrong if x not in unsolved]):
            stage = choices[0][0].stage if len(choices) == 1 else None
            options = change(solved[0].problem, choices)[1]
            return Diagnosis(list(starmap(_entry, choices)), options, stage, unsolved)
    return Diagnosis()


def advice(options: Options, problem: Problem, scope: str = "agrees") -> Values:
    """The report's entry. An option that is None is to be left out."""
    settings, words = problem.fit.settings, []
    for key, value in options.items():
        if isinstance(value, dict):
            value = ",".join(f"{name}={p}" for name, p in value.items())
        spelt = flag(key) if value is None or value is True else f"{flag(key)} {value}"
        words.append(f"without `{spelt}`" if value is None else f"with `{spelt}`")
        given = key in KEYWORDS and vars(settings)[key] != getattr(type(settings), key)
        if given and value is not None:
            words[-1] += " in place of yours"
    text = f"{scope} {' and '.join(words)}: run again with that"
    return {"options": options, "description": text}


def tolerance_advice(trials: Trials) -> Values | None:
    if not all(judged(x.problem, x.theirs, LOOSE).agrees for x in trials):
        return None
    text = "agrees so far with `--tolerance 1e-3`: use that only for single precision, "
    text += "or for a solver that stops early"
    return {"options": {"tolerance": LOOSE}, "description": text}


def some_arc_prior_fits(trials: Trials) -> bool:
    """Whether one prior, of any number of digits, gives their numbers in all of these."""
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
        left_out = (key for key, value in changed.items() if value is None)
        plain = changed | {key: getattr(type(now), key) for key in left_out}
        then = checked(replace(now, **plain))
        new = {k: v for k, v in changed.items() if vars(then)[k] != vars(now)[k]}
        other = with_options(problem, **plain) if new else problem
        return other, None if before is None else before | new

    return change


def _candidates(wrong: Trials, right: Trials, change: Changer) -> Iterator[Choices]:
    """Up to three causes, the fewest first. All but one of them are options.

    One that spoils a table which the program got `right` is tried alone, and no further.
    """
    name, cells = wrong[0].problem.fit.settings.name, _work(wrong[0])
    is_option: dict[tuple[Cause, Any], bool] = {}  # of those that change anything
    for cause in CAUSES:
        usable = name in cause.models and (cells < HUGE or cause not in OF_THE_TABLE)
        for problem in (trial.problem for trial in wrong if usable):
            choices = [(cause, value) for value in cause.values(problem)]
            for choice in filterfalse(is_option.__contains__, choices):
                with suppress(InputError):
                    other, options = change(problem, (choice,))
                    if other is not problem:
                        is_option[choice] = options is not None
    yield from ((x,) for x in sorted(is_option, key=lambda x: not is_option[x]))

    @cache
    def harmless(choice: tuple[Cause, Any]) -> bool:
        return _reproduced((choice,), right, change) is not None

    def together(size: int, others: int, beside: str = "") -> Iterator[Choices]:
        """Of different stages, and with so many that are not options."""
        for choices in combinations(filter(harmless, is_option), size):
            stages = {beside, *(cause.stage for cause, _ in choices)}
            if len(stages) > size and sum(not is_option[x] for x in choices) == others:
                yield choices

    def recovered(size: int) -> Iterator[Choices]:
        for parameter in (x for x in PARAMETERS if name in x.models):
            if parameter not in SLIGHT or harmless((parameter, SLIGHT[parameter])):
                for choices in together(size, 0, parameter.stage):
                    yield from _recovered(wrong, choices, parameter, change)

    yield from together(2, 0)
    if cells < LARGE:
        yield from together(2, 1)
    if cells < HUGE:  # a free number can mimic other causes, so it comes later
        yield from recovered(0)
    if cells < LARGE:
        yield from chain(together(3, 0), together(3, 1), recovered(1), recovered(2))


def _work(trial: Trial) -> int:
    """Of solving it, in cells. A column costs as 50 rows do, and IRLS has its products."""
    fit, N = trial.problem.fit, len(trial.problem.data)
    size = len(fit.terms) * len(fit.beta) if isinstance(fit, HybridFit) else 0
    rows = len(trial.theirs.rows or trial.problem.queries)
    return (N + rows + 50) * max(len(fit.schema.names), size**2 // 10)


def _reproduced(choices: Choices, trials: Trials, change: Changer) -> Trials | None:
    """None if a trial refutes them; else the trials whose changed problem loses a class."""
    unsolved = []
    for trial in trials:
        try:
            other = change(trial.problem, choices)[0]
        except InputError:
            other = None
        if not other or other.fit.schema.classes != trial.problem.fit.schema.classes:
            if min(trial.problem.fit.schema.class_counts) > 2:
                return None
            unsolved.append(trial)
        elif not judged(other, trial.theirs, trial.tolerance).agrees:
            return None
    return unsolved


def _entry(cause: Cause, value: Any) -> Values:
    entry = {"id": cause.id, "description": cause.description}
    if value is None:
        return entry
    plain = float(value) if isinstance(value, Fraction) else value
    return entry | {"description": f"{cause.description}: {value}", "value": plain}


def _narrowed(trial: Trial) -> Trial:
    """To the worst rows of a long test file."""
    if trial.theirs.kind != "probabilities" or len(trial.problem.queries) <= 200:
        return trial
    worst = sorted(trial.found.differences, key=lambda leaf: -leaf.error)
    rows = sorted({int(leaf.path[1]) for leaf in worst[:10]})
    values = {key: [x[k] for k in rows] for key, x in trial.theirs.values.items()}
    few = replace(trial.theirs, values=values, rows=rows)
    return tried(trial.problem, few, trial.tolerance)


def _moved(trial: Trial, id: str) -> Iterator[Trial]:
    """With our classes in other orders, or our rows sorted as theirs are."""
    if trial.theirs.kind != "probabilities":
        return
    ours, theirs = trial.ours["probabilities"], trial.received()
    rows, classes = range(len(ours)), range(len(ours[0]))
    if id == "class-order":
        for order in classes[::-1], *islice(permutations(classes), 120):
            yield trial.moved(rows, order)
        return
    t = next(t for t in classes if theirs[0][t] is not None)
    mine = sorted(rows, key=lambda k: ours[k][t])
    yours = sorted(rows, key=lambda k: theirs[k][t] or 0)
    yield trial.moved([k for _, k in sorted(zip(yours, mine))], classes)


def _recovered(
    wrong: Trials, choices: Choices, parameter: Cause, change: Changer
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
        yield (*choices, (parameter, float(f"{value:.{digits}g}")))
        if parameter is ARC_PRIOR and value > 1e-9:
            largest = int(10 ** (digits / 2) / value)
            yield (*choices, (parameter, Fraction(value).limit_denominator(largest)))


def _fitted(
    trials: Trials, choices: Choices, parameter: Cause, change: Changer
) -> float | None:
    """The value with the least squared misfit, if that is small.

    It is sought by secant steps in u: its logarithm, or that of an arc prior's odds.
    """

    def value(u: float) -> float:
        return 1 / (1 + math.exp(-u)) if parameter is ARC_PRIOR else math.exp(u)

    def misfit(u: float) -> Misfit:
        r, changes = list[float](), (*choices, (parameter, value(u)))
        try:
            for x in trials:
                again = tried(change(x.problem, changes)[0], x.theirs, x.tolerance)
                numbers = (y for y in again.leaves() if not isinstance(y.expected, str))
                r += (leaf.residual for leaf in numbers)
        except InputError:
            r = [math.inf]
        return math.hypot(*r), u, r

    def descended(best: Misfit) -> Misfit:
        last, step, misses = best, 0.01, 0
        while misses < 3 and 0.1 < best[0] < math.inf and step:
            before, last = last, misfit(last[1] + step)
            misses = 0 if last[0] < 0.95 * best[0] else misses + 1
            best = min(best, last)
            slopes = [(b - a) / step for a, b in zip(before[2], last[2])]
            if not 0 < (steepness := sum(m * m for m in slopes)) < math.inf:
                break
            step = -sum(v * m for v, m in zip(last[2], slopes)) / steepness
            step = min(max(step, -3), 3)
        return best

    starts = [[-4, -1, 2]]
    if parameter is ARC_PRIOR:  # far out, the misfit may be flat: so those come second
        starts = [[-14, -6, -2, 1, 5], [-60, 40]]
    for group in starts:
        _, u, residuals = descended(min(map(misfit, group)))
        if all(abs(v) <= 3 for v in residuals):
            return value(u)
    return None
