"""Verifying a program from its predictions alone.

`ladder.json` has the rungs: tables, each built so that one more part of the algorithm
matters. The first to fail locates a fault, whether or not anyone has catalogued it.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from .._messages import InputError, quote
from .._progress import track
from ..data._options import real
from ..models import MANB
from ..models._classifiers import Classifier, settings_of
from ._blind_spots import not_seen
from ._diagnose import explanations
from ._json import shipped
from ._locate import differ, located
from ._runs import (
    Problem,
    Program,
    Run,
    Tables,
    attempt,
    from_function,
    posed,
    received,
)
from ._shrink import flaws_of, shrunk

FORMAT = "manb_ref-ladder-1"
# Programs have conventions of their own here, so these cannot refute an earlier cause.
_LATE = ("test-gaps", "training-gaps", "size")
_OF_COLUMNS = ("target", "id", "ignore", "numeric", "categorical", "levels", "lr_part")


@dataclass
class _Subject:
    """The program under test, the model that it should equal, and its runs so far."""

    program: Program
    model: Classifier
    tolerance: float | None
    runs: list[Run] = field(default_factory=list)

    def pose(self, tables: Tables) -> Problem:
        return posed(self.model, tables)

    def attempt(self, problem: Problem) -> Run:
        self.runs.append(attempt(self.program, problem, self.tolerance))
        return self.runs[-1]


def verify_predictions(
    predict: Callable[..., Any],
    model: Classifier | None = None,
    *,
    tolerance: float | None = None,
) -> dict[str, Any]:
    """Hold a function against `model`, by default `MANB()`, on the ladder of tables.

    `predict(X, y, X_test)` gets lists of rows, whose cells are words, floats, or None
    for a gap. It returns a row of probabilities for each test row, with the classes in
    sorted order. `tolerance` is as in `check`. The result is what
    `manb-ref verify --json` prints.
    """
    if not callable(predict):
        raise InputError(f"predict must be a function, not {quote(predict)}")
    if not isinstance(model, Classifier | None):
        raise InputError(f"a model such as MANB() is needed, not {quote(model)}")
    return climb(from_function(predict), model or MANB(), tolerance)


def climb(
    program: Program, model: Classifier, tolerance: float | None = None
) -> dict[str, Any]:
    subject, ladder = _subject(program, model, tolerance), shipped("ladder.json")
    runs: dict[tuple[str, str], Run] = {}
    stage, failure, skipped = "", None, []
    for rung in track(list(_rungs(ladder, model)), "table"):
        if failure and (failure.reason or rung["stage"] in {*_LATE} - {stage}):
            continue
        problem = subject.pose(_tables(rung))
        if flaws_of(problem) & {"tie", "no unique fit"}:  # under these options
            skipped.append(f"{rung['about']}, which has no unique answer here")
            continue
        run = subject.attempt(problem)
        if run.reason and rung.get("optional"):
            skipped.append(f"{rung['about']}, to which it gave no answer")
            continue
        runs[rung["stage"], rung["name"]] = run
        if not failure and not run.agrees:
            stage, failure = rung["stage"], _confirmed(subject, run)
            table = rung["about"]
    report = _report(subject, failure, skipped)
    if failure and failure.trial and not failure.reason:
        stage = located(stage, failure, runs, model)
        if {one["id"] for one in report["explanations"]} in (
            {"class-order"},
            {"row-order"},
        ):
            stage = "output"
    stages = [name for name in ladder["stages"] if any(of == name for of, _ in runs)]
    wrong = {of for (of, _), run in runs.items() if not run.agrees}
    earlier = stages[: stages.index(stage)] if stage in stages else stages
    report["passed_stages"] = [name for name in earlier if name not in wrong]
    if failure:
        report |= {"stage": stage, "exercises": ladder["stages"][stage], "table": table}
    return report


def examine(
    program: Program, model: Classifier, tables: Tables, tolerance: float | None = None
) -> dict[str, Any]:
    """The same report, from one pair of tables and no ladder."""
    subject = _subject(program, model, tolerance)
    run = subject.attempt(subject.pose(tables))
    return _report(subject, None if run.agrees else _confirmed(subject, run), [])


def _subject(program: Program, model: Classifier, tolerance: float | None) -> _Subject:
    if tolerance is not None:
        tolerance = real("--tolerance", tolerance, 0, 1e300)
    return _Subject(program, model, tolerance)


def _rungs(ladder: Mapping[str, Any], model: Classifier) -> Iterator[Mapping[str, Any]]:
    settings = settings_of(model)
    named = [
        key for key in _OF_COLUMNS if getattr(model, key, None) not in (None, (), [])
    ]
    if named := named or ["arc_prior"] * bool(settings.arc_priors.keys() - {None}):
        raise InputError(
            f"--{named[0].replace('_', '-')} is about your own columns, and "
            "the ladder has its own; leave it out, or check your own files"
        )
    for rung in ladder["rungs"]:
        if settings.model in rung["models"] and (
            settings.search or rung["stage"] != "boundary"
        ):
            yield rung


def _tables(rung: Mapping[str, Any]) -> Tables:
    """Its training rows are stored with their counts, and given in no special order."""
    test, chance = [line.split(",") for line in rung["test"]], Random(1).random
    rows = [row for line, N in rung["train"].items() for row in [line.split(",")] * N]
    names = [f"x{i}" for i in range(1, len(test[0]) + 1)]
    rows.sort(key=lambda _: chance())
    return Tables([[*names, "class"], *rows], [names, *test])


def _confirmed(subject: _Subject, run: Run) -> Run:
    """A failure is run again, since chance is not a wrong number."""
    again = subject.attempt(run.problem) if run.repeatable else run
    if again.agrees or bool(again.trial) != bool(run.trial) or differ(run, again, 1e-9):
        reason = "its answer to the same tables changes between runs"
        return replace(run, reason=reason, repeatable=False)
    return run


def _report(
    subject: _Subject, failure: Run | None, skipped: Sequence[str]
) -> dict[str, Any]:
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
        "stage": None,
        "exercises": None,
        "table": None,
        "passed_stages": [],
        "reason": small.reason if small else None,
        "counterexample": _counterexample(small) if small else None,
        "explanations": causes,
        "reading": shown.theirs.reading if shown else [],
        "not_seen": [] if failure else [*not_seen(trials), *skipped],
        "runs": len(subject.runs),
    }


def _counterexample(run: Run) -> dict[str, Any]:
    (train, test), fit, queries = run.problem
    return {
        "train": list(map(list, train)),
        "test": list(map(list, test)),
        "classes": list(fit.data.classes.coding.levels),
        "expected": [list(map(math.exp, row)) for row in fit.ln_posteriors(queries)],
        "received": received(run.trial) if run.trial else None,
        "first_divergence": run.trial.found.differences[0].report()
        if run.trial
        else None,
    }
