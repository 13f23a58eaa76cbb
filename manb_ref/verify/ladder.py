"""Verifying a program from its predictions alone.

The first table to fail locates a fault, whether or not it has a name. That table is then
shrunk until it can be worked by hand.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..messages import InputError, quote
from ..models.classifiers import MANB, Classifier
from ..options import checked, choice, listed, real, switch
from ..progress import track
from .causes import ORDERS
from .compare import Values
from .diagnose import Diagnosis, advice, diagnosed, tolerance_advice
from .locate import located
from .problems import Problem, plain_settings, posed
from .programs import TimedOut
from .rungs import STAGES, Course, Rung, about_own_data
from .shrink import shrunk
from .subject import Changes, Program, Run, Subject, from_function
from .trial import Trial, arc_prior_seen, not_seen

FORMAT = "manb_ref-ladder-1"
# Programs have conventions of their own here, so these cannot refute an earlier cause.
LATE = ("test-gaps", "training-gaps", "values", "size")
ROUGH = 10  # fewer significant digits than this hide more than arithmetic does
REPEATS = 12  # an order that is drawn by chance repeats so often once in 4,096


class Verdict(NamedTuple):
    report: Values
    smallest: Problem | None  # the counterexample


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
    course = course_of(model or MANB(), two_classes, skip_stage)
    subject = subject_of(from_function(predict), tolerance)
    return climb(subject, course, switch("--all-stages", all_stages)).report


def course_of(
    model: Classifier, two_classes: Any = False, skip_stage: Any = ()
) -> Course:
    skip = [choice("--skip-stage", name, STAGES) for name in listed(skip_stage)]
    course = Course(checked(model), switch("--two-classes", two_classes), skip)
    if not course.rungs():
        raise InputError("--skip-stage leaves no table")
    return course


def subject_of(program: Program, tolerance: Any = None) -> Subject:
    return Subject(
        program,
        tolerance if tolerance is None else real("--tolerance", tolerance, 0, 1e300),
    )


def examine(subject: Subject, own: Problem) -> Verdict:
    """The verdict on a user's own tables."""
    settings = plain_settings(own.fit)
    run = subject.attempt(posed(own.tables, settings))
    if run.agrees:
        return Verdict(_report(subject), None)
    small = run = subject.confirmed(run)
    if run.repeatable:
        small = shrunk(
            run, subject, lambda x: posed(x, settings), len(own.fit.schema.classes)
        )
    small, diagnosis = _explained(subject, run, small)
    report = _report(subject, small, diagnosis)
    if diagnosis.options:
        report["advice"] = advice(diagnosis.options, own)
    elif not small.failure and not diagnosis.explanations:
        report["advice"] = tolerance_advice(subject.trials())
    return Verdict(report, small.problem)


def climb(subject: Subject, course: Course, all_stages: bool = False) -> Verdict:
    runs: dict[Rung, Run] = {}
    first, left_out = (
        None,
        [f"the stage {name}, which was skipped" for name in course.skip],
    )
    rungs = course.rungs()
    for rung in track(rungs, "table", len(rungs)):
        if first and _is_enough(first, runs, rung, all_stages):
            break
        if not (problem := course.pose(rung)):
            left_out.append(f"{rung.about}, which has no unique answer here")
        elif (run := subject.attempt(problem)).failure and rung.optional:
            left_out.append(f"{rung.about}, to which it gave no answer")
        elif run.agrees or first:
            runs[rung] = run
        else:
            first, runs[rung] = rung, subject.confirmed(run)
    if not subject.runs or not runs:
        raise InputError("no table is left to go by; leave out --skip-stage")
    failed = [
        name
        for name in STAGES
        if any(x.stage == name and not runs[x].agrees for x in runs)
    ]
    unfinished = {
        rung.stage for rung in rungs[rungs.index(list(runs)[-1]) + 1 :] if first
    }
    passed = [name for name in STAGES if any(x.stage == name for x in runs)]
    passed = [name for name in passed if name not in (*failed, *unfinished)]
    if not first:
        report = _report(subject)
        report["not_seen"] += left_out
        if "size" in passed and any(map(_prints_zero, subject.trials())):
            passed.remove("size")
        return Verdict(report | {"passed_stages": passed}, None)

    small = failure = runs[first]
    if failure.repeatable and not (
        failure.failure and len(runs) == 1
    ):  # else no table is to blame
        small = shrunk(failure, subject, course.pose_smaller, min(first.classes(), 3))
    small, diagnosis = _explained(subject, failure, small)
    stage = diagnosis.stage or located(first, small, runs)
    if stage in course.skip:
        stage = first.stage
    report = _report(subject, small, diagnosis) | {
        "table": first.about,
        "failed_stages": failed,
    }
    if _can_be_placed(subject, small, diagnosis):
        earlier = list(STAGES)[: list(STAGES).index(stage)]
        shown = [
            x
            for x in passed
            if x != stage and (all_stages or x in earlier or first.stage in LATE)
        ]
        report |= {"stage": stage, "exercises": STAGES[stage], "passed_stages": shown}
    report["advice"] = next(
        _next_steps(subject, first, stage, small, runs, diagnosis), None
    )
    return Verdict(report, small.problem)


def _is_enough(
    first: Rung, runs: Mapping[Rung, Run], rung: Rung, all_stages: bool
) -> bool:
    """After a wrong number the climb goes on a while, since more tables rule out more causes."""
    failure = runs[first].failure
    if all_stages:
        return bool(failure and len(runs) == 1)
    return bool(failure) or (
        rung.stage in LATE and not first.stage == rung.stage in LATE[:2]
    )


def _explained(subject: Subject, failure: Run, small: Run) -> tuple[Run, Diagnosis]:
    """A cause must reproduce every run, those of the shrinking too."""
    if small.failure or not (small.trial and failure.trial):
        return small, Diagnosis([])
    diagnosis = diagnosed(
        list(dict.fromkeys([small.trial, failure.trial, *subject.trials()]))
    )
    if any(cause["id"] in ORDERS for cause in diagnosis.explanations):
        small = subject.confirmed(small, REPEATS)
    return small, Diagnosis([]) if small.failure else diagnosis


def _can_be_placed(subject: Subject, small: Run, diagnosis: Diagnosis) -> bool:
    """Not chance, nor an error near the rounding, which any earlier stage may have had."""
    if small.failure:
        return not isinstance(small.failure, Changes)
    if diagnosis.explanations or subject.digits().significant >= ROUGH:
        return True
    errors = (
        leaf.residual for trial in subject.trials() for leaf in trial.found.differences
    )
    return any(not abs(error) < 10 for error in errors)


def _next_steps(
    subject: Subject,
    first: Rung,
    stage: str,
    small: Run,
    runs: Mapping[Rung, Run],
    diagnosis: Diagnosis,
) -> Iterator[Values]:
    """Ways to go on, the best first."""
    problem, failure = small.problem, runs[first]
    if diagnosis.options and not about_own_data(diagnosis.options):
        yield advice(diagnosis.options, problem)
    if failure.trial and not small.failure and not diagnosis.explanations:
        # A convention may hide a fault that comes later.
        last = max(stage, first.stage, key=list(STAGES).index)
        reached = list(STAGES)[: list(STAGES).index(last) + 1]
        so_far = [
            run.trial for x, run in runs.items() if x.stage in reached and run.trial
        ]
        options = diagnosed([failure.trial, *so_far], only_options=True).options
        if options and not about_own_data(options):
            yield advice(options, problem, f"agrees as far as the stage {last}")
        if loose := tolerance_advice(subject.trials()):
            yield loose
    if isinstance(small.failure, TimedOut | Changes):
        return
    if first.classes() > 2 and not any(
        x.classes() > 2 and runs[x].agrees for x in runs
    ):
        if not diagnosis.explanations:
            words = (
                "if your program takes only two classes, run again with `--two-classes`"
            )
            yield {"options": {"two_classes": True}, "description": words}
    if first.stage in LATE[:3] or (
        stage == "class-prior" and problem.fit.settings.name in ("manb", "nb")
    ):
        skipped = first.stage if first.stage in LATE else stage
        words = f"to see the later stages, add `--skip-stage {skipped}`"
        yield {"options": {"skip_stage": skipped}, "description": words}


def _report(
    subject: Subject, small: Run | None = None, diagnosis: Diagnosis | None = None
) -> Values:
    """Without what is about stages."""
    trials = subject.trials()
    answered = bool(trials) and not (small and small.failure)
    shown = small.trial if small else trials[0]
    widest = max((x.allowed for x in trials), key=lambda x: x.arithmetic, default=None)
    return {
        "format": FORMAT,
        "agree": not small,
        "caveat": "; ".join(_caveats(subject)) or None if answered else None,
        "tolerance": widest.report(subject.digits()) if widest and answered else None,
        **dict.fromkeys(["stage", "exercises", "table"]),
        "passed_stages": [],
        "failed_stages": [],
        "reason": str(small.failure) if small and small.failure else None,
        "counterexample": small and _counterexample(small),
        "explanations": diagnosis.explanations if diagnosis else [],
        "advice": None,
        "reading": shown.theirs.reading if shown else [],
        "arc_prior": None if small else arc_prior_seen(trials),
        "not_seen": [] if small else not_seen(trials),
        "runs": len(subject.runs),
    }


def _caveats(subject: Subject) -> Iterator[str]:
    trials, digits, hidden = subject.trials(), subject.digits(), []
    if digits.significant < ROUGH:
        hidden.append("smaller errors in any stage")
    if any(map(_prints_zero, trials)):
        hidden.append("clipping and underflow in tiny probabilities")
    if hidden:
        yield f"{digits} hide {', and '.join(hidden)}; print 15 significant digits"
    if any(trial.theirs.printing.surely_single for trial in trials):
        yield "its numbers are in single precision, which hides smaller errors"
    yield from dict.fromkeys(trial.caveat for trial in trials if trial.caveat)


def _prints_zero(trial: Trial) -> bool:
    """Whether a probability passed only because it was rounded to 0."""
    pairs = zip(chain(*trial.problem.probabilities()), chain(*trial.received()))
    least = max(2 * trial.allowed.absolute, 1e-300)
    return trial.agrees and any(theirs == 0 and ours > least for ours, theirs in pairs)


def _counterexample(run: Run) -> Values:
    problem, trial = run.problem, run.trial
    return {
        "train": list(map(list, problem.tables.train)),
        "test": list(map(list, problem.tables.test)),
        "classes": list(problem.fit.schema.classes),
        "expected": problem.probabilities(),
        "received": trial and trial.received(),
        "first_divergence": trial and trial.found.differences[0].report(),
    }
