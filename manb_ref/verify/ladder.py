"""Verifying a program from its predictions alone.

The first table to fail locates a fault, whether or not it has a name. That table is then
shrunk until it can be worked by hand.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from ..messages import InputError, collecting, plural, quote
from ..models.classifiers import MANB, Classifier
from ..options import switch
from ..progress import track
from .agreement import Trial, judged
from .causes import BAYES, ORDERS, Options
from .compare import Values
from .diagnose import Diagnosis, advice, diagnosed, tolerance_advice
from .problems import Problem, Tables, plain_settings, posed
from .program import Changes, Program, Run, from_function
from .seen import arc_prior_seen, not_seen, separation_seen
from .shrink import Pose, shrunk
from .stages import Runs, located
from .tables import (
    STAGES,
    Ladder,
    LadderTable,
    about_own_data,
    ladder_for,
    needs_numbers,
)
from .tolerance import SINGLE

FORMAT = "manb_ref-ladder-1"
ORDER = list(STAGES)
# Programs have conventions of their own here, so these cannot refute an earlier cause.
GAPS = ("test-gaps", "training-gaps")
SKIPPABLE = ("separation", *GAPS, "values")
LATE = (*SKIPPABLE, "size", "lifelike")
IMPRECISE = ("class-prior", "estimates", "arc-prior", "lr-part")
ROUGH = 10  # fewer significant digits than this hide more than arithmetic does
REPEATS = 12  # an order that is drawn by chance repeats so often once in 4,096
NO_ANSWER = "to which it gave no answer"
ONLY_NUMBERS = "most stages, whose tables have categories: verify without --tests too"
Explained = tuple[Run, Diagnosis]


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
    program = Program(from_function(predict), tolerance)
    ladder = ladder_for(model or MANB(), two_classes, skip_stage)
    return climb(program, ladder, switch("--all-stages", all_stages)).report


@collecting()
def examine(program: Program, own: Problem) -> Verdict:
    """The verdict on a user's own tables."""
    settings, r_T = plain_settings(own.fit), len(own.fit.schema.classes)
    if (run := program.attempt(posed(own.tables, settings))).agrees:
        return Verdict(_report(program))
    run = program.confirmed(run)
    small, diagnosis = _explained(program, run, lambda x: posed(x, settings), r_T)
    report = _report(program, small, *diagnosis.explanations)
    if diagnosis.options:
        report["advice"] = advice(diagnosis.options, own)
    elif not small.failure and not diagnosis.explanations:
        report["advice"] = tolerance_advice(program.trials())
    return Verdict(report, small.problem)


@collecting()
def climb(program: Program, ladder: Ladder, all_stages: bool = False) -> Verdict:
    runs, left_out = attempts(program, ladder, all_stages)
    first = next((table for table, run in runs.items() if not run.agrees), None)
    failed = list(dict.fromkeys(x.stage for x, run in runs.items() if not run.agrees))
    unfinished = {x.stage for x in ladder.tables if x not in runs and x not in left_out}
    if any(map(_prints_zero, program.trials())):
        unfinished.add("size")
    stages = dict.fromkeys(table.stage for table in runs if table not in left_out)
    passed = [name for name in stages if name not in {*failed, *unfinished}]
    if not first:
        report = _report(program) | {"passed_stages": passed}
        report["not_seen"] += [f"the stage {x}, which was skipped" for x in ladder.skip]
        report["not_seen"] += [f"{x.about}, {why}" for x, why in left_out.items()]
        if needs_numbers(ladder.settings):
            report["not_seen"].append(ONLY_NUMBERS)
        if refused := [*left_out.values()].count(NO_ANSWER):
            said = f"it gave no answer to {plural(refused, 'table')}"
            report["caveat"] = f"{said}; {x}" if (x := report["caveat"]) else said
        return Verdict(report)

    r_T = min(first.classes, 3)
    small, diagnosis = _explained(program, runs[first], ladder.pose_smaller, r_T)
    stage, steps = diagnosis.stage, []
    if not stage and _leans_on_other_rows(program, small, ladder):
        text = "a test row that is right alone is wrong among others; look at what they share"
        steps.append({"options": {}, "description": text})
    elif not stage:
        proven = first not in left_out and not needs_numbers(ladder.settings)
        stage = located(first, small, runs, proven)
    stage = first.stage if stage in ladder.skip else stage
    report = _report(program, small, *diagnosis.explanations)
    report |= {"table": first.about, "failed_stages": failed}
    if stage and _can_be_placed(program, small, diagnosis):
        end = len(ORDER) if all_stages or first.stage in LATE else ORDER.index(stage)
        passed = [name for name in passed if name in ORDER[:end] and name != stage]
        report |= {"stage": stage, "exercises": STAGES[stage], "passed_stages": passed}
    if small.repeatable:
        more = _next_steps(program, ladder, runs, stage or first.stage, diagnosis)
        report["advice"] = next(chain(steps, more), None)
    return Verdict(report | {"runs": len(program.runs)}, small.problem)


def attempts(
    program: Program, ladder: Ladder, all_stages: bool = False
) -> tuple[dict[LadderTable, Run], dict[LadderTable, str]]:
    """The runs to go by; and the tables that do not show what they say, with the reason."""
    runs, left_out, first = dict[LadderTable, Run](), {}, None
    for table in track(ladder.tables, "table", len(ladder.tables)):
        if first and not _goes_on(first, runs, table, all_stages):
            continue
        if not (problem := ladder.pose(table)):
            left_out[table] = "which has no unique answer here"
            continue
        if lacking := table.lacks(problem):
            left_out[table] = f"which under these options lacks {lacking[0]}"
        if (run := program.attempt(problem)).failure and table.optional:
            left_out[table] = NO_ANSWER
        elif run.agrees or first:
            runs[table] = run
        else:
            first, runs[table] = table, program.confirmed(run)
    if not runs:
        raise InputError("--skip-stage leaves no table to go by")
    return runs, left_out


def _goes_on(first: LadderTable, runs: Runs, table: LadderTable, every: bool) -> bool:
    """After a wrong number it does for a while, since more tables rule out more causes."""
    if runs[first].failure:
        return every and len(runs) > 1
    early = table.stage not in LATE or (table.refutes and first.stage not in LATE)
    return every or early or first.stage == table.stage in GAPS


def _leans_on_other_rows(program: Program, small: Run, ladder: Ladder) -> bool:
    """Whether the first wrong test row is right when it is asked alone.

    If it takes many others to spoil it, the fault is one of size.
    """
    train, (names, *test) = small.problem.tables
    if not 1 < len(test) < 100 or small.failure or not small.trial:
        return False
    row = test[int(small.trial.found.differences[0].path[1])]
    return program.attempt(ladder.pose_smaller(Tables(train, [names, row]))).agrees


def _explained(program: Program, failure: Run, pose: Pose, r_T: int) -> Explained:
    """The smallest failure with `r_T` classes, and what reproduces every run."""
    small = failure
    if failure.repeatable and program.trials():  # with no answer, no table is to blame
        small = shrunk(failure, program, pose, r_T)
    if small.failure or not small.trial:
        return small, Diagnosis()
    diagnosis = diagnosed([small.trial, *program.trials()])
    if small.trial in diagnosis.unsolved:  # show a table that the cause accounts for
        wrong = (run for run in program.runs[::-1] if run.trial and not run.agrees)
        small = next(run for run in wrong if run.trial not in diagnosis.unsolved)
    if any(cause["id"] in ORDERS for cause in diagnosis.explanations):
        small = program.confirmed(small, REPEATS)
    return small, Diagnosis() if small.failure else diagnosis


def _can_be_placed(program: Program, small: Run, diagnosis: Diagnosis) -> bool:
    """Not chance, nor an error near the rounding, which any earlier stage may have had."""
    if small.failure:
        return not isinstance(small.failure, Changes)
    errors = (x.residual for trial in program.trials() for x in trial.found.differences)
    clear = program.digits().significant >= ROUGH or any(abs(x) >= 10 for x in errors)
    return clear or bool(diagnosis.explanations)


def _next_steps(
    program: Program, ladder: Ladder, runs: Runs, stage: str, diagnosis: Diagnosis
) -> Iterator[Values]:
    """Ways to go on, the best first."""
    first = next(table for table, run in runs.items() if not run.agrees)
    problem, trial = runs[first].problem, runs[first].trial
    trials = {table: run.trial for table, run in runs.items() if run.trial}
    last = max(ORDER.index(stage), ORDER.index(first.stage))

    def options_that_help() -> Iterator[Options | None]:
        yield diagnosis.options
        # A convention may hide a later fault.
        if trial and first.stage not in LATE[-2:]:
            so_far = [x for at, x in trials.items() if ORDER.index(at.stage) <= last]
            yield diagnosed([trial, *so_far]).options
            of_two = [x for table, x in trials.items() if table.classes == 2]
            if trial in of_two and len(of_two) < len(trials):
                options = diagnosed([trial, *of_two]).options
                yield options and options | {"two_classes": True}

    for options in filter(None, options_that_help()):
        if not about_own_data(options):
            yield advice(options, problem, _reach(program, ladder, runs, options))
    # Too few digits show as soon as there is arithmetic; a later small error is a fault.
    if trial and not diagnosis.explanations and first.stage in IMPRECISE:
        yield from filter(None, [tolerance_advice(list(trials.values()))])
    takes_three = any(table.classes > 2 and run.agrees for table, run in runs.items())
    if first.classes > 2 and not takes_three and not diagnosis.explanations:
        text = "if your program takes only two classes, run again with `--two-classes`"
        yield {"options": {"two_classes": True}, "description": text}
    own_prior = stage == "class-prior" and problem.fit.settings.name in BAYES
    if first.stage == stage in SKIPPABLE or own_prior:
        text = f"to see the later stages, add `--skip-stage {first.stage}`"
        yield {"options": {"skip_stage": first.stage}, "description": text}


def _reach(program: Program, ladder: Ladder, runs: Runs, options: Options) -> str:
    """How far the program climbs under other options. Its earlier answers serve again."""
    two, now = options.get("two_classes", ladder.two_classes), ladder.settings
    own = {key: options[key] for key in options.keys() - {"two_classes"}}
    own |= {key: getattr(type(now), key) for key in own if own[key] is None}
    ladder = ladder_for(replace(now, **own), two, ladder.skip)
    for table in ladder.tables:
        if not (problem := ladder.pose(table)):
            continue
        if known := table in runs and runs[table].trial:
            run = Run(problem, judged(problem, known.theirs, program.tolerance))
        else:
            run = program.attempt(problem)
        if not run.agrees and not (run.failure and table.optional):
            return f"up to a table of the stage {table.stage}, it agrees"
    return "agrees"


def _report(program: Program, small: Run | None = None, *causes: Values) -> Values:
    """Without what is about stages."""
    trials, reason = program.trials(), small and small.failure
    shown, tolerance, caveat = small.trial if small else trials[0], None, None
    if not reason:
        allowances = (trial.allowed for trial in trials)
        widest = max(allowances, key=lambda x: x.arithmetic + x.absolute)
        tolerance = widest.report(program.digits())
        caveat = "; ".join(_caveats(program, agrees=not small))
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
        "separation": None if small else separation_seen(trials),
        "not_seen": [] if small else not_seen(trials),
        "runs": len(program.runs),
    }


def _caveats(program: Program, agrees: bool) -> Iterator[str]:
    trials, digits = program.trials(), program.digits()
    hidden = ["smaller errors in any stage"] if digits.significant < ROUGH else []
    if any(map(_prints_zero, trials)):
        hidden.append("clipping and underflow in tiny probabilities")
    if hidden:
        yield f"{digits} hide {', and '.join(hidden)}; print 15 significant digits"
    if any(trial.theirs.printing.surely_single for trial in trials):
        yield SINGLE
    others = (x.caveat for x in trials if agrees and not separation_seen([x]))
    yield from dict.fromkeys(filter(None, others))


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
