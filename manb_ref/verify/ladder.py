"""Verifying a program from its predictions alone.

The first table to fail locates a fault, whether or not it has a name. That table is then
shrunk until it can be worked by hand.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..messages import InputError, collecting, quote
from ..models.classifiers import MANB, Classifier
from ..options import switch
from ..progress import track
from .causes import BAYES, ORDERS
from .compare import Values
from .diagnose import Diagnosis, advice, diagnosed, tolerance_advice
from .locate import located
from .problems import Problem, Tables, plain_settings, posed
from .rungs import STAGES, Course, Rung, about_own_data, course_of
from .shrink import shrunk
from .subject import Changes, Run, Subject, from_function
from .tolerance import SINGLE
from .trial import Trial, arc_prior_seen, not_seen

FORMAT = "manb_ref-ladder-1"
ORDER = list(STAGES)
# Programs have conventions of their own here, so these cannot refute an earlier cause.
LATE = ("test-gaps", "training-gaps", "values", "size")
IMPRECISE = ("class-prior", "estimates", "arc-prior", "lr-part")
ROUGH = 10  # fewer significant digits than this hide more than arithmetic does
REPEATS = 12  # an order that is drawn by chance repeats so often once in 4,096


class Verdict(NamedTuple):
    report: Values
    smallest: Problem | None = None  # the counterexample


def verify_predictions(
    predict: Callable[..., Any],
    model: Classifier | None = None,
    *,
    tolerance: float | None = None,
    two_classes: bool = False,
    all_stages: bool = False,
    skip_stage: str | Sequence[str] = (),
) -> Values:
    """Hold a function against `model`, by default `MANB()`, on the ladder of tables.

    `predict(X, y, X_test)` gets lists of rows, whose cells are words, floats, or None
    for a gap. It returns a row of probabilities for each test row, with the classes in
    sorted order. `tolerance` is as in `check`. With `two_classes` no table has more;
    `all_stages` goes on after a failure; `skip_stage` names one stage or several to
    leave out. The result is what `manb-ref verify --json` prints.
    """
    if not callable(predict):
        raise InputError(f"predict must be a function, not {quote(predict)}")
    if not isinstance(model, Classifier | None):
        raise InputError(f"a model such as MANB() is needed, not {quote(model)}")
    subject = Subject(from_function(predict), tolerance)
    course = course_of(model or MANB(), two_classes, skip_stage)
    return climb(subject, course, switch("--all-stages", all_stages)).report


@collecting()
def examine(subject: Subject, own: Problem) -> Verdict:
    """The verdict on a user's own tables."""
    settings, r_T = plain_settings(own.fit), len(own.fit.schema.classes)
    if (run := subject.attempt(posed(own.tables, settings))).agrees:
        return Verdict(_report(subject))
    run = subject.confirmed(run)
    small, diagnosis = _explained(subject, run, lambda x: posed(x, settings), r_T)
    report = _report(subject, small, diagnosis.explanations)
    if diagnosis.options:
        report["advice"] = advice(diagnosis.options, own)
    elif not small.failure and not diagnosis.explanations:
        report["advice"] = tolerance_advice(subject.trials())
    return Verdict(report, small.problem)


@collecting()
def climb(subject: Subject, course: Course, all_stages: bool = False) -> Verdict:
    runs: dict[Rung, Run] = {}
    first, unfinished = None, set()
    left_out = [f"the stage {name}, which was skipped" for name in course.skip]
    for rung in track(course.rungs, "table", len(course.rungs)):
        if first and not _goes_on(first, runs, rung, all_stages):
            unfinished.add(rung.stage)
        elif not (problem := course.pose(rung)):
            left_out.append(f"{rung.about}, which has no unique answer here")
        elif (run := subject.attempt(problem)).failure and rung.optional:
            left_out.append(f"{rung.about}, to which it gave no answer")
        elif run.agrees or first:
            runs[rung] = run
        else:
            first, runs[rung] = rung, subject.confirmed(run)
    if not runs:
        raise InputError("--skip-stage leaves no table to go by")
    stages = list(dict.fromkeys(rung.stage for rung in runs))
    failed = list(dict.fromkeys(x.stage for x, run in runs.items() if not run.agrees))
    if any(map(_prints_zero, subject.trials())):
        unfinished.add("size")
    passed = [name for name in stages if name not in {*failed, *unfinished}]
    if not first:
        report = _report(subject) | {"passed_stages": passed}
        return Verdict(report | {"not_seen": report["not_seen"] + left_out})

    r_T = min(first.classes, 3)
    small, diagnosis = _explained(subject, runs[first], course.pose_smaller, r_T)
    stage = diagnosis.stage or located(first, small, runs)
    stage = first.stage if stage in course.skip else stage
    report = _report(subject, small, diagnosis.explanations)
    report |= {"table": first.about, "failed_stages": failed}
    if _can_be_placed(subject, small, diagnosis):
        end = len(ORDER) if all_stages or first.stage in LATE else ORDER.index(stage)
        passed = [name for name in passed if name in ORDER[:end] and name != stage]
        report |= {"stage": stage, "exercises": STAGES[stage], "passed_stages": passed}
    if small.repeatable:
        report["advice"] = next(_next_steps(first, stage, runs, diagnosis), None)
    return Verdict(report, small.problem)


def _goes_on(
    first: Rung, runs: Mapping[Rung, Run], rung: Rung, all_stages: bool
) -> bool:
    """After a wrong number it does for a while, since more tables rule out more causes."""
    if runs[first].failure:
        return all_stages and len(runs) > 1
    return all_stages or rung.stage not in LATE or first.stage == rung.stage in LATE[:2]


def _explained(
    subject: Subject,
    failure: Run,
    pose: Callable[[Tables], Problem],
    fewest_classes: int,
) -> tuple[Run, Diagnosis]:
    """The smallest failure, and what reproduces every run, those of the shrinking too."""
    small = failure
    if failure.repeatable and subject.trials():  # with no answer, no table is to blame
        small = shrunk(failure, subject, pose, fewest_classes)
    if small.failure or not small.trial:
        return small, Diagnosis()
    diagnosis = diagnosed([small.trial, *subject.trials()])
    if small.trial in diagnosis.unsolved:  # show a table that the cause accounts for
        wrong = (run for run in subject.runs[::-1] if run.trial and not run.agrees)
        small = next(run for run in wrong if run.trial not in diagnosis.unsolved)
    if any(cause["id"] in ORDERS for cause in diagnosis.explanations):
        small = subject.confirmed(small, REPEATS)
    return small, Diagnosis() if small.failure else diagnosis


def _can_be_placed(subject: Subject, small: Run, diagnosis: Diagnosis) -> bool:
    """Not chance, nor an error near the rounding, which any earlier stage may have had."""
    if small.failure:
        return not isinstance(small.failure, Changes)
    errors = (x.residual for trial in subject.trials() for x in trial.found.differences)
    clear = subject.digits().significant >= ROUGH or any(abs(x) >= 10 for x in errors)
    return clear or bool(diagnosis.explanations)


def _next_steps(
    first: Rung, stage: str, runs: Mapping[Rung, Run], diagnosis: Diagnosis
) -> Iterator[Values]:
    """Ways to go on, the best first."""
    problem, trial = runs[first].problem, runs[first].trial
    trials = {rung: run.trial for rung, run in runs.items() if run.trial}
    if diagnosis.options and not about_own_data(diagnosis.options):
        yield advice(diagnosis.options, problem)
    if trial and first.stage != "size":  # a convention may hide a later fault
        last = max(ORDER.index(stage), ORDER.index(first.stage))
        of_two = [x for rung, x in trials.items() if rung.classes == 2]
        so_far = [x for rung, x in trials.items() if ORDER.index(rung.stage) <= last]
        ways = [(so_far, Values(), f"agrees as far as the stage {ORDER[last]}")]
        if len(of_two) < len(trials):
            ways.append((of_two, {"two_classes": True}, "agrees"))
        for some, more, scope in ways:
            options = diagnosed([trial, *some]).options if trial in some else None
            if options and not about_own_data(options):
                yield advice(options | more, problem, scope)
    # Too few digits show as soon as there is arithmetic; a later small error is a fault.
    if trial and not diagnosis.explanations and first.stage in IMPRECISE:
        yield from filter(None, [tolerance_advice(list(trials.values()))])
    takes_three = any(rung.classes > 2 and run.agrees for rung, run in runs.items())
    if first.classes > 2 and not takes_three and not diagnosis.explanations:
        text = "if your program takes only two classes, run again with `--two-classes`"
        yield {"options": {"two_classes": True}, "description": text}
    own_prior = stage == "class-prior" and problem.fit.settings.name in BAYES
    if first.stage in LATE[:3] or own_prior:
        text = f"to see the later stages, add `--skip-stage {first.stage}`"
        yield {"options": {"skip_stage": first.stage}, "description": text}


def _report(
    subject: Subject, small: Run | None = None, causes: Sequence[Values] = ()
) -> Values:
    """Without what is about stages."""
    trials, reason = subject.trials(), small and small.failure
    shown, tolerance, caveat = small.trial if small else trials[0], None, None
    if not reason:
        widest = max((trial.allowed for trial in trials), key=lambda x: x.arithmetic)
        tolerance = widest.report(subject.digits())
        caveat = "; ".join(_caveats(subject))
    return {
        "format": FORMAT,
        "agree": not small,
        "caveat": caveat or None,
        "tolerance": tolerance,
        **dict.fromkeys(["stage", "exercises", "table", "advice"]),
        "passed_stages": [],
        "failed_stages": [],
        "reason": str(reason) if reason else None,
        "counterexample": small and _counterexample(small.problem, small.trial),
        "explanations": list(causes),
        "reading": shown.theirs.reading if shown else [],
        "arc_prior": None if small else arc_prior_seen(trials),
        "not_seen": [] if small else not_seen(trials),
        "runs": len(subject.runs),
    }


def _caveats(subject: Subject) -> Iterator[str]:
    trials, digits = subject.trials(), subject.digits()
    hidden = ["smaller errors in any stage"] if digits.significant < ROUGH else []
    if any(map(_prints_zero, trials)):
        hidden.append("clipping and underflow in tiny probabilities")
    if hidden:
        yield f"{digits} hide {', and '.join(hidden)}; print 15 significant digits"
    if any(trial.theirs.printing.surely_single for trial in trials):
        yield SINGLE
    yield from dict.fromkeys(trial.caveat for trial in trials if trial.caveat)


def _prints_zero(trial: Trial) -> bool:
    """Whether a probability passed only because it was rounded to 0."""
    pairs = zip(chain(*trial.ours["probabilities"]), chain(*trial.received()))
    least = max(2 * trial.allowed.absolute, 1e-300)
    return trial.agrees and any(theirs == 0 and ours > least for ours, theirs in pairs)


def _counterexample(problem: Problem, trial: Trial | None) -> Values:
    return {
        "train": list(map(list, problem.tables.train)),
        "test": list(map(list, problem.tables.test)),
        "classes": list(problem.fit.schema.classes),
        "expected": problem.probabilities(),
        "received": trial and trial.received(),
        "first_divergence": trial and trial.found.differences[0].report(),
    }
