"""`check`: whether another program's numbers are ours, and if not, what gives theirs."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..messages import InputError, collecting, quote
from ..models.classifiers import Classifier
from ..models.hybrid import HybridFit
from ..options import real
from .align import AXES, their_levels
from .compare import Leaf, Values, as_float, leaves, numbers_in
from .diagnose import Diagnosis, advice, diagnosed, tolerance_advice
from .problems import of_model
from .theirs import read_theirs
from .tolerance import single_tolerance
from .trial import FINAL, Trial, arc_prior_seen, judged, not_seen, papers_fit, tried

FORMAT = "manb_ref-check-1"


def check(
    model: Classifier,
    X: Any,
    theirs: Any,
    *,
    tolerance: float | None = None,
    encoding: str | None = None,
) -> Values:
    """Compare a fitted model on test rows `X` with another program's output.

    `theirs` is a path; or probabilities as rows, an array or a frame; or a trace as a
    dict. A file that is not UTF-8 is read in `encoding`. `tolerance` replaces the
    allowance for arithmetic; that for printing is added to either. The result is what
    `manb-ref check --json` prints.
    """
    if tolerance is not None:
        tolerance = real("--tolerance", tolerance, 0, 1e300)
    if not isinstance(encoding, str | None):
        raise InputError(f"encoding takes a name, not {quote(encoding)}")
    problem = of_model(model, X)
    theirs = read_theirs(theirs, problem, encoding)
    if tolerance is None and theirs.printing.surely_single:
        tolerance = single_tolerance(problem.fit)
    trial = judged(problem, theirs, tolerance)
    found, wrong = trial.found, trial.found.differences
    if not wrong and found.largest.keys() <= {"classes"}:
        raise InputError(
            f"{theirs.source}: it has no value to compare; see the keys of a trace"
        )
    diagnosis, next_step = Diagnosis([]), None
    if wrong:
        _refuse_another_order(trial)
        diagnosis = diagnosed([trial])
    if diagnosis.options:
        next_step = advice(diagnosis.options, problem)
    elif wrong and not diagnosis.explanations:
        _refuse_another_layout(trial)
        _refuse_a_separated_fit(trial)
        next_step = tolerance_advice([trial])
    columns = [
        x for (place, tiny), x in theirs.printing.own.items() if place[1:] and not tiny
    ]
    fewest = min(
        columns, key=lambda digits: digits.decimals, default=theirs.printing.overall
    )
    return {
        "format": FORMAT,
        "agree": not wrong,
        "caveat": "; ".join(_caveats(trial)) or None,
        "kind": theirs.kind,
        "reading": theirs.reading,
        "compared": found.compared,
        "different": len(wrong),
        "tolerance": trial.allowed.report(fewest),
        "largest_errors": found.largest,
        "first_divergence": wrong[0].report() if wrong else None,
        "worst_rows": _worst_rows(wrong, trial.ours["classes"]),
        "explanations": diagnosis.explanations,
        "advice": next_step,
        "arc_prior": None if wrong else arc_prior_seen([trial]),
        "not_seen": [] if wrong else not_seen([trial]),
    }


def _refuse_another_order(trial: Trial) -> None:
    """A trace may hold our very numbers, in an order that it does not state."""
    given = trial.theirs.values
    firsts = {leaf.path[0]: leaf.path for leaf in reversed(trial.found.differences)}
    for key in (key for key in AXES if key in firsts and trial.theirs.kind == "trace"):
        ours, theirs, at = trial.ours[key], trial.values[key], firsts[key][1:2]
        if len(AXES[key]) > 1:  # one column's table, or one row
            if not at or firsts[key][2:] == ():
                continue
            ours, theirs = (
                x[at[0]] if isinstance(x, dict) else x[int(at[0])]
                for x in (ours, theirs)
            )
        no_classes = "j" in AXES[key] and "classes" not in given
        no_levels = "k" in AXES[key] and at[0] not in their_levels(trial.ours, given)
        numbers = [{key: sorted(numbers_in(x), key=as_float)} for x in (ours, theirs)]
        same = numbers[0][key] and all(
            leaf.agrees for leaf in leaves(*numbers, trial.allowed)
        )
        if same and (no_classes or no_levels):
            raise InputError(
                f"{trial.theirs.source}: {quote(key)} has our numbers in another order; "
                'list your order, as in "classes": ["no", "yes"], "levels": {"x": ["b", "a"]}'
            )


def _refuse_another_layout(trial: Trial) -> None:
    if (first := trial.found.differences[0]).misplaced:
        one = first.report()
        raise InputError(
            f"{trial.theirs.source}: at {one['path']}, expected {one['expected']}, not "
            f"{one['received']}; lay it out as the command trace does"
        )


def _refuse_a_separated_fit(trial: Trial) -> None:
    """Its probabilities are settled only on the training rows."""
    fit, problem = trial.problem.fit, trial.problem
    if not isinstance(fit, HybridFit) or not (
        fit.pseudo_counts or fit.logistic.separation
    ):
        return
    with collecting():
        found = tried(
            papers_fit(problem) or problem, trial.theirs, trial.tolerance
        ).found
    if any(
        leaf.path[0] not in FINAL or len(leaf.path) < 3 for leaf in found.differences
    ):
        return
    (_, *train), (_, *test) = problem.tables
    settled = {tuple(row[:-1]) for row in train}
    rows = {int(leaf.path[1]) for leaf in found.differences}
    nearer = len(found.differences) < len(trial.found.differences)
    if (nearer or not fit.pseudo_counts) and not any(
        tuple(test[k]) in settled for k in rows
    ):
        raise InputError(
            f"{trial.theirs.source}: no verdict, since the classes are separated, and the "
            "paper's fit then has no unique coefficients or predictions for new rows; "
            "compare probabilities for the training rows, or give both programs a --ridge"
        )


def _caveats(trial: Trial) -> Iterator[str]:
    """What qualifies the verdict."""
    printing, found = trial.theirs.printing, trial.found
    if trial.caveat:
        yield trial.caveat
    if (
        trial.agrees
        and printing.overall.significant < 3
        and any(found.largest.values())
    ):
        yield "with so few digits printed, agreement proves little"
    if trial.agrees and printing.surely_single:
        yield "its numbers are in single precision, which hides smaller errors"
    if not trial.agrees and found.differences[0].path[0] == "predicted":
        yield "every probability agrees; the labels are not the most probable classes"


def _worst_rows(wrong: Sequence[Leaf], classes: Sequence[str]) -> list[Values]:
    """The five rows, numbered from 1, whose final values are furthest out."""
    cells = [leaf for leaf in wrong if len(leaf.path) == 3 and not leaf.misplaced]
    final = next((key for key in FINAL if any(x.path[0] == key for x in cells)), None)
    rows: dict[str, Values] = {}
    for leaf in sorted(cells, key=lambda leaf: -leaf.error):
        key, row, t = leaf.path
        if key == final and row not in rows and len(rows) < 5:
            rows[row] = {"row": int(row) + 1, "class": classes[int(t)]}
            rows[row] |= {
                "expected": leaf.expected,
                "received": leaf.report()["received"],
            }
    return list(rows.values())
