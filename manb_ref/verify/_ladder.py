"""Verifying a program from its predictions alone.

`ladder.json` has the rungs: tables, each built so that one more part of the algorithm
matters. The first to fail locates a fault, whether or not anyone has catalogued it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from .._messages import InputError, quote
from .._progress import track
from ..models import MANB
from ..models._classifiers import Classifier, settings_of
from ._json import shipped
from ._locate import LATE, located
from ._runs import Run, Tables, from_function
from ._shrink import flaws_of
from ._subject import CHANGES, ROUGH, Subject, confirmed, prints_zero, report_on

Rung = Mapping[str, Any]
_OF_COLUMNS = ["target", "id", "ignore", "numeric", "categorical", "levels"]
_OF_COLUMNS += ["lr_part", "arc_priors"]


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
    return climb(Subject(from_function(predict), model or MANB(), tolerance))


def climb(subject: Subject) -> dict[str, Any]:
    """After a wrong number it climbs on, since more tables rule out more causes."""
    ladder = shipped("ladder.json")
    runs: dict[tuple[str, str], Run] = {}
    first, failure, skipped = {}, None, []
    for rung in track(_rungs(ladder["rungs"], subject.model), "table"):
        if failure and (failure.reason or rung["stage"] in LATE - {first["stage"]}):
            break
        problem = subject.pose(_tables(rung))
        if flaws_of(problem) & {"tie", "no unique fit"}:  # under these options
            skipped.append(f"{rung['about']}, which has no unique answer here")
        elif (run := subject.attempt(problem)).reason and rung.get("optional"):
            skipped.append(f"{rung['about']}, to which it gave no answer")
        else:
            runs[rung["stage"], rung["name"]] = run
            if not failure and not run.agrees:
                first, failure = dict(rung), confirmed(subject, run)
    if failure and failure.reason and len(runs) == 1:  # no table is to blame
        failure = replace(failure, repeatable=False)
    report, stages = report_on(subject, failure, skipped), list(ladder["stages"])
    if failure:
        report["table"], stage = first["about"], None
        if _has_a_stage(report, first["stage"], runs.values()):
            causes = [one["id"] for one in report["explanations"]]
            stage = located(first["stage"], failure, causes, runs, subject.model)
            report["stage"], report["exercises"] = stage, ladder["stages"][stage]
        stages = stages[: stages.index(stage)] if stage else []
    elif any(prints_zero(run.trial) for run in runs.values() if run.trial):
        stages.remove("size")
    passed = {of for of, _ in runs} - {
        of for (of, _), r in runs.items() if not r.agrees
    }
    return report | {"passed_stages": [name for name in stages if name in passed]}


def _has_a_stage(report: Mapping[str, Any], stage: str, runs: Iterable[Run]) -> bool:
    """Not chance, nor an error near the rounding, which any earlier stage may have had."""
    if report["reason"]:
        return bool(report["reason"] != CHANGES)
    example, trials = report["counterexample"], [r.trial for r in runs if r.trial]
    if report["tolerance"]["significant"] < ROUGH and not report["explanations"]:
        errors = (abs(r) for trial in trials for r in trial.found.residuals)
        if 1 < max(errors) < 10:
            return False
    small = len(example["train"]) <= 10 and len(example["test"][0]) <= 5
    return not (stage == "size" and small and min(map(min, example["expected"])) > 1e-3)


def _rungs(rungs: list[Rung], model: Classifier) -> list[Rung]:
    settings = settings_of(model)
    named = [
        key for key in _OF_COLUMNS if getattr(model, key, None) not in (None, (), [])
    ]
    if settings.arc_priors.keys() - {None}:
        named.append("arc_prior")
    if named:
        raise InputError(
            f"--{named[0].replace('_', '-')} is about your own columns, and "
            "the ladder has its own; leave it out, or check your own files"
        )
    rungs = [rung for rung in rungs if settings.model in rung["models"]]
    return [rung for rung in rungs if settings.search or rung["stage"] != "boundary"]


def _tables(rung: Rung) -> Tables:
    """Its training rows are stored with their counts, and given in no special order."""
    test, chance = [line.split(",") for line in rung["test"]], Random(1).random
    rows = [row for line, N in rung["train"].items() for row in [line.split(",")] * N]
    names = [f"x{i}" for i in range(1, len(test[0]) + 1)]
    rows.sort(key=lambda _: chance())
    return Tables([[*names, "class"], *rows], [names, *test])
