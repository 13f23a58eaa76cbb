"""The search for the fewest causes that reproduce another program's numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from ..messages import InputError, collecting
from ..options import checked, flag
from ..progress import track
from .causes import ARC_PRIOR, CAUSES, OF_THE_TABLE, ORDERS, PARAMETERS, Cause, Options
from .compare import Values
from .problems import Problem, with_options, with_test_rows
from .tolerance import LOOSE
from .trial import FINAL, Trial, judged, tried

LARGE = 20_000  # cells, from which only options are tried together
HUGE = 20_000_000  # and from which the table is not read again
FEW_ROWS = 50  # test rows; of more, the worst are tried first


class Choice(NamedTuple):
    cause: Cause
    value: Any = None


Choices = tuple[Choice, ...]
Changer = Callable[[Problem, Choices], Problem]


@dataclass(frozen=True)
class Diagnosis:
    explanations: list[Values]
    options: Options | None = None  # under which all agrees, if the causes are options
    stage: str | None = None  # of the ladder, if there is one cause


def diagnosed(trials: Sequence[Trial], only_options: bool = False) -> Diagnosis:
    """What reproduces their numbers in every trial. The first trial is a disagreement."""
    for id in () if only_options else ORDERS:
        if all(trial.agrees or _reordered(trial, id).agrees for trial in trials):
            return Diagnosis([{"id": id, "description": ORDERS[id]}], stage="output")
    with collecting():
        trials, change = [*_narrowed(trials[0]), *trials], _changer()
        tries = _tries(trials, change, only_options)
        for choices, parameter in track(tries, "trying known causes:", len(tries)):
            for found in (
                _recovered(trials, choices, parameter, change)
                if parameter
                else [choices]
            ):
                if _reproduces(found, trials, change):
                    return _diagnosis(found, trials)
    return Diagnosis([])


def advice(options: Options, problem: Problem, scope: str = "agrees") -> Values:
    """The report's entry. An option that is None is to be left out."""
    settings, words = problem.fit.settings, []
    for key, value in options.items():
        if isinstance(value, dict):
            value = ",".join(f"{name}={p}" for name, p in value.items())
        if value is None:
            words.append(f"without `{flag(key)}`")
        else:
            words.append(f"with `{flag(key)}{'' if value is True else f' {value}'}`")
            if getattr(settings, key, None) != _default(problem, key):
                words[-1] += " in place of yours"
    return {
        "options": options,
        "description": f"{scope} {' and '.join(words)}: run again with that",
    }


def tolerance_advice(trials: Sequence[Trial]) -> Values | None:
    with collecting():
        if not all(
            x.agrees or judged(x.problem, x.theirs, LOOSE).agrees for x in trials
        ):
            return None
    reason = "use that only for single precision, or a solver that stops early"
    return {
        "options": {"tolerance": LOOSE},
        "description": f"agrees with `--tolerance 1e-3`: {reason}",
    }


def some_arc_prior_fits(trials: Sequence[Trial]) -> bool:
    """Whether one prior, of any number of digits, gives their numbers in all of these."""
    with collecting():
        return _fitted(trials, (), ARC_PRIOR, _changer()) is not None


def _changer() -> Changer:
    """Combinations begin alike, so each changed problem is kept for the next."""

    @cache
    def change(problem: Problem, choices: Choices) -> Problem:
        if not choices:
            return problem
        problem, (cause, value) = change(problem, choices[:-1]), choices[-1]
        if cause.change:
            return cause.change(problem, value) or problem
        options = _new_options(problem, choices[-1])
        plain = {
            k: _default(problem, k) if v is None else v for k, v in options.items()
        }
        return with_options(problem, **plain) if options else problem

    return change


def _default(problem: Problem, key: str) -> Any:
    field = problem.fit.settings.__dataclass_fields__.get(key)
    return field.default if field else None


def _new_options(problem: Problem, choice: Choice) -> Options:
    """Those of the cause's options that the problem does not have already."""
    assert choice.cause.options
    now, wanted = problem.fit.settings, choice.cause.options(problem, choice.value)
    then = checked(
        replace(
            now,
            **{k: _default(problem, k) if v is None else v for k, v in wanted.items()},
        )
    )
    return {k: v for k, v in wanted.items() if getattr(then, k) != getattr(now, k)}


def _tries(
    trials: Sequence[Trial], change: Changer, only_options: bool
) -> list[tuple[Choices, Cause | None]]:
    """Named causes, with a parameter to recover beside them; the simplest first."""
    wrong = [trial.problem for trial in trials if not trial.agrees]
    name, cells = (
        wrong[0].fit.settings.name,
        len(wrong[0].data) * len(wrong[0].fit.schema.names),
    )

    def matters(choice: Choice) -> bool:
        try:
            return any(change(problem, (choice,)) is not problem for problem in wrong)
        except InputError:
            return False

    causes = [x for x in CAUSES if name in x.models and (x.options or not only_options)]
    causes = [x for x in causes if cells < HUGE or x not in OF_THE_TABLE]
    named = dict.fromkeys(
        Choice(x, value) for x in causes for one in wrong for value in x.values(one)
    )
    if cells < LARGE:
        named = dict.fromkeys(filter(matters, named))
    tries: list[tuple[float, Choices, Cause | None]] = []
    for parameter in [None, *(x for x in PARAMETERS if name in x.models)]:
        for size in range(3) if parameter else range(1, 4):
            for choices in combinations(named, size):
                members = [x.cause for x in choices] + (
                    [parameter] if parameter else []
                )
                others = sum(not x.options for x in members)
                cheap = not parameter and all(
                    x.options and x not in OF_THE_TABLE for x in members
                )
                if len({x.stage for x in members}) < len(members):
                    continue
                if len(members) + others + bool(parameter) > 4:
                    continue
                if cells < LARGE or len(members) == 1 or (cheap and size == 2):
                    # A free number can mimic other causes, and an option is more use.
                    dear = any(x in OF_THE_TABLE for x in members)
                    rank = (
                        len(members) + 1.5 * bool(parameter) + others / 10 + dear / 20
                    )
                    tries.append((rank, choices, parameter))
    return [one[1:] for one in sorted(tries, key=lambda one: one[0])]


def _reproduces(choices: Choices, trials: Sequence[Trial], change: Changer) -> bool:
    try:
        return all(
            judged(change(x.problem, choices), x.theirs, x.tolerance).agrees
            for x in trials
        )
    except InputError:  # the changed problem has no solution
        return False


def _diagnosis(choices: Choices, trials: Sequence[Trial]) -> Diagnosis:
    entries = []
    for cause, value in choices:
        entry = {"id": cause.id, "description": cause.description}
        if value is not None and cause.id != "lr-missing":
            plain = float(value) if isinstance(value, Fraction) else value
            entry |= {"description": f"{cause.description}: {value}", "value": plain}
        entries.append(entry)
    stage = choices[0].cause.stage if len(choices) == 1 else None
    if not all(choice.cause.options for choice in choices):
        return Diagnosis(entries, None, stage)
    options = {
        k: v for x in choices for k, v in _new_options(trials[0].problem, x).items()
    }
    return Diagnosis(entries, options, stage)


def _narrowed(trial: Trial) -> list[Trial]:
    """On its worst test rows, unless some cause could depend on the others."""
    problem, theirs = trial.problem, trial.theirs
    if theirs.kind != "probabilities" or len(problem.queries) <= FEW_ROWS:
        return []
    worst = sorted(trial.found.differences, key=lambda leaf: -leaf.error)
    rows = list(dict.fromkeys(int(leaf.path[1]) for leaf in worst))[:5]
    for i, coding in enumerate(
        problem.fit.schema.codings
    ):  # a row for each unseen value
        if max(codes := problem.queries.codes[i]) >= len(coding.levels):
            unseen = (k for k, code in enumerate(codes) if code >= len(coding.levels))
            rows += {problem.queries.text(i, k): k for k in unseen}.values()
    rows = list(dict.fromkeys(rows))
    values = {key: [value[k] for k in rows] for key, value in theirs.values.items()}
    try:
        return [
            tried(
                with_test_rows(problem, rows),
                replace(theirs, values=values),
                trial.tolerance,
            )
        ]
    except InputError:
        return []


def _reordered(trial: Trial, id: str) -> Trial:
    """With our classes, or our rows, moved to where theirs are most like them."""
    if trial.theirs.kind != "probabilities":
        return trial
    ours, theirs = trial.ours["probabilities"], trial.received()
    given = [t for t, p in enumerate(theirs[0]) if p is not None]
    rows, classes = list(range(len(ours))), list(range(len(ours[0])))
    if id == "row-order":
        by_ours = sorted(rows, key=lambda k: [round(ours[k][t], 12) for t in given])
        by_theirs = sorted(
            rows, key=lambda k: [round(theirs[k][t] or 0, 12) for t in given]
        )
        rows = [k for _, k in sorted(zip(by_theirs, by_ours))]
    else:
        free = list(classes)
        for t in given:
            classes[t] = min(
                free,
                key=lambda u: sum(
                    abs(a[u] - (b[t] or 0)) for a, b in zip(ours, theirs)
                ),
            )
            free.remove(classes[t])
    moved = {
        key: [[trial.ours[key][k][t] for t in classes] for k in rows] for key in FINAL
    }
    return replace(trial, ours=moved)


def _recovered(
    trials: Sequence[Trial], choices: Choices, parameter: Cause, change: Changer
) -> Iterator[Choices]:
    """With the value that fits, in ever longer spellings."""
    wrong = [trial for trial in trials if not trial.agrees]
    if (x := _fitted(wrong[:1], choices, parameter, change)) is None:
        return
    if (x := _fitted(wrong[:8], choices, parameter, change, x)) is None:
        return
    # Some value fits any one number. So it may have half the digits that they got wrong.
    misfits = {
        (k, leaf.path[:2]): round(math.log10(min(abs(leaf.residual), 1e17)), 6) - 1
        for k, trial in enumerate(wrong[:8])
        for leaf in trial.found.differences
    }
    evidence = sum(digits for digits in set(misfits.values()) if digits > 0)
    value = x / (1 + x) if parameter is ARC_PRIOR else x
    for digits in range(1, min(int(evidence / 2), 17) + 1):
        yield _with(choices, Choice(parameter, float(f"{value:.{digits}g}")))
        if parameter is ARC_PRIOR and value > 1e-9:
            near = Fraction(value).limit_denominator(int(10 ** (digits / 2) / value))
            yield _with(choices, Choice(parameter, near))


def _with(choices: Choices, parameter: Choice) -> Choices:
    """A parameter is set before any cause that builds on the fit."""
    before = [x for x in choices if x.cause in OF_THE_TABLE]
    return (*before, parameter, *choices[len(before) :])


def _fitted(
    trials: Sequence[Trial],
    choices: Choices,
    parameter: Cause,
    change: Changer,
    near: float | None = None,
) -> float | None:
    """The value, or an arc's odds, with the least squared misfit, if that is small."""

    def residuals(u: float) -> list[float]:
        x = math.exp(u)
        choice = Choice(parameter, x / (1 + x) if parameter is ARC_PRIOR else x)
        try:
            changed = [
                change(trial.problem, _with(choices, choice)) for trial in trials
            ]
        except InputError:
            return [math.inf]
        again = (tried(one, x.theirs, x.tolerance) for one, x in zip(changed, trials))
        return [leaf.residual for trial in again for leaf in trial.leaves()]

    def squares(r: Sequence[float]) -> float:
        return sum(v * v for v in r)

    starts = [-60, -14, -6, -2, 1, 5, 40] if parameter is ARC_PRIOR else [-4, -1, 2]
    u, r = min(
        ((u, residuals(u)) for u in ([math.log(near)] if near else starts)),
        key=lambda x: squares(x[1]),
    )
    step, best, misses = 0.01, (squares(r), u, r), 0
    while (
        misses < 3 and 0 < best[0] < math.inf and max(map(abs, best[2])) > 0.1
    ):  # secant steps in ln x
        s = residuals(u + step)
        slopes = [(b - a) / step for a, b in zip(r, s)]
        u, r = u + step, s
        misses = 0 if squares(r) < 0.9 * best[0] else misses + 1
        best = min(best, (squares(r), u, r))
        if not 0 < squares(slopes) < math.inf:
            break
        step = -sum(v * m for v, m in zip(r, slopes)) / squares(slopes)
        if not (step := min(max(step, -3), 3)):
            break
    return math.exp(best[1]) if max(map(abs, best[2]), default=0) <= 3 else None
