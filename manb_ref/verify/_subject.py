"""`Subject`: a program under test, and the report on all its runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from ..data._options import real
from ..models._classifiers import Classifier
from ._blind_spots import not_seen
from ._diagnose import explanations
from ._runs import Problem, Program, Run, Tables, attempt, differ, posed, received
from ._shrink import shrunk
from ._tolerance import Digits, described
from ._trial import Trial

FORMAT = "manb_ref-ladder-1"
CHANGES = "its answer to the same tables changes between runs"
ROUGH = 10  # fewer significant digits than this hide more than arithmetic does
_ORDERS = {"class-order", "row-order"}
_REPEATS = 12  # an order that is drawn by chance repeats so often once in 4,096


@dataclass(frozen=True)
class Subject:
    program: Program
    model: Classifier  # that it should equal
    tolerance: float | None = None
    runs: list[Run] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.tolerance is not None:
            real("--tolerance", self.tolerance, 0, 1e300)

    def pose(self, tables: Tables) -> Problem:
        return posed(self.model, tables)

    def attempt(self, problem: Problem) -> Run:
        self.runs.append(attempt(self.program, problem, self.tolerance))
        return self.runs[-1]


def examine(subject: Subject, tables: Tables) -> dict[str, Any]:
    """The report on one pair of tables."""
    run = subject.attempt(subject.pose(tables))
    return report_on(subject, None if run.agrees else confirmed(subject, run))


def confirmed(subject: Subject, run: Run, times: int = 1) -> Run:
    """A failure is run again, since chance is not a wrong number."""
    for _ in range(times if run.repeatable else 0):
        again = subject.attempt(run.problem)
        if (
            again.agrees
            or bool(again.trial) != bool(run.trial)
            or differ(run, again, 1e-9)
        ):
            return replace(run, reason=CHANGES, repeatable=False)
    return run


def report_on(
    subject: Subject, failure: Run | None, skipped: Sequence[str] = ()
) -> dict[str, Any]:
    """The failure is shrunk and explained. What is about stages is left to the ladder."""
    small, causes = failure, []
    if failure and failure.repeatable:
        small = shrunk(failure, subject.pose, subject.attempt)
    trials = [run.trial for run in subject.runs if run.trial]
    if failure and failure.trial and not failure.reason:
        others = [trial for trial in trials if trial is not failure.trial]
        causes = explanations([failure.trial, *others])
    if small and any(cause["id"] in _ORDERS for cause in causes):
        small = confirmed(subject, small, _REPEATS)
        causes = [] if small.reason else causes
    answered = bool(trials) and not (small and small.reason)
    shown = small.trial if small else trials[0]
    return {
        "format": FORMAT,
        "agree": not failure,
        "caveat": _caveat(trials) if answered else None,
        "tolerance": _tolerance(trials) if answered else None,
        **dict.fromkeys(["stage", "exercises", "table"]),
        "passed_stages": [],
        "reason": small.reason if small else None,
        "counterexample": _counterexample(small) if small else None,
        "explanations": causes,
        "reading": shown.theirs.reading if shown else [],
        "not_seen": [] if failure else [*not_seen(trials), *skipped],
        "runs": len(subject.runs),
    }


def _digits(trials: Sequence[Trial]) -> Digits:
    """The most that any run printed."""
    decimals = max(trial.digits.decimals for trial in trials)
    return Digits(decimals, max(trial.digits.significant for trial in trials))


def _tolerance(trials: Sequence[Trial]) -> dict[str, Any]:
    """The largest on any table."""
    arithmetic = max(trial.found.tolerance for trial in trials)
    return described(arithmetic, max(t.found.floor for t in trials), _digits(trials))


def _caveat(trials: Sequence[Trial]) -> str | None:
    digits, hidden = _digits(trials), []
    if digits.significant < ROUGH:
        hidden.append("smaller errors in any stage")
    if any(map(prints_zero, trials)):
        hidden.append("clipping and underflow in tiny probabilities")
    cure = "print 15 significant digits"
    return f"{digits} hide {', and '.join(hidden)}; {cure}" if hidden else None


def prints_zero(trial: Trial) -> bool:
    """Whether a probability passed only because it was rounded to 0."""
    pairs = zip(chain(*trial.ours["probabilities"]), chain(*received(trial)))
    least = max(2 * trial.found.floor, 1e-300)
    return trial.agrees and any(theirs == 0 and ours > least for ours, theirs in pairs)


def _counterexample(run: Run) -> dict[str, Any]:
    ((train, test), fit, queries), trial = run.problem, run.trial
    return {
        "train": list(map(list, train)),
        "test": list(map(list, test)),
        "classes": list(fit.data.classes.coding.levels),
        "expected": [list(map(math.exp, row)) for row in fit.ln_posteriors(queries)],
        "received": trial and received(trial),
        "first_divergence": trial and trial.found.differences[0].report(),
    }
