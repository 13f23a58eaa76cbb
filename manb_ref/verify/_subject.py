"""`Subject`: a program under test, and the report on all its runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..data._options import real
from ..models._classifiers import Classifier
from ._blind_spots import not_seen
from ._diagnose import explanations
from ._runs import Problem, Program, Run, Tables, attempt, differ, posed, received
from ._shrink import shrunk

FORMAT = "manb_ref-ladder-1"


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


def confirmed(subject: Subject, run: Run) -> Run:
    """A failure is run again, since chance is not a wrong number."""
    again = subject.attempt(run.problem) if run.repeatable else run
    if again.agrees or bool(again.trial) != bool(run.trial) or differ(run, again, 1e-9):
        reason = "its answer to the same tables changes between runs"
        return replace(run, reason=reason, repeatable=False)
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
    shown = small.trial if small else trials[0]
    return {
        "format": FORMAT,
        "agree": not failure,
        **dict.fromkeys(["stage", "exercises", "table"]),
        "passed_stages": [],
        "reason": small.reason if small else None,
        "counterexample": _counterexample(small) if small else None,
        "explanations": causes,
        "reading": shown.theirs.reading if shown else [],
        "not_seen": [] if failure else [*not_seen(trials), *skipped],
        "runs": len(subject.runs),
    }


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
