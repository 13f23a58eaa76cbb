"""`check`: whether another program's numbers are ours, and if not, what gives theirs."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..messages import InputError, collecting, quote
from ..models.classifiers import Classifier
from ..models.hybrid import HybridFit
from ..options import real
from .agreement import Trial, judged, tried
from .align import AXES, as_object
from .answers import read_theirs
from .compare import PREDICTIONS, Leaf, Values, leaves, numbers_in
from .diagnose import Diagnosis, advice, diagnosed, tolerance_advice
from .problems import of_model, with_options
from .seen import arc_prior_seen, not_seen
from .tolerance import SINGLE, single_tolerance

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
    dict. `encoding` is the file's, as for `read_table`. `tolerance` replaces the
    allowance for arithmetic; that for printing is added to either. The result is what
    `manb-ref check --json` prints.
    """
    if not isinstance(encoding, str | None):
        raise InputError(f"encoding takes a name, not {quote(encoding)}")
    problem = of_model(model, X)
    theirs = read_theirs(theirs, problem, encoding)
    if tolerance is not None:
        tolerance = real("--tolerance", tolerance, 0, 1e300)
    elif theirs.printing.surely_single:
        tolerance = single_tolerance(problem.fit)
    trial = judged(problem, theirs, tolerance)
    found, wrong = trial.found, trial.found.differences
    with collecting():
        causes, options, *_ = diagnosed([trial]) if wrong else Diagnosis()
        loose = tolerance_advice([trial]) if wrong and not causes else None
    if doubt := next(_doubts(trial, bool(causes)), None):
        raise InputError(f"{theirs.source}: {doubt}")
    return {
        "format": FORMAT,
        "agree": not wrong,
        "caveat": "; ".join(_caveats(trial)) or None,
        "kind": theirs.kind,
        "reading": theirs.reading,
        "compared": found.compared,
        "different": len(wrong),
        "tolerance": trial.allowed.report(theirs.printing.fewest()),
        "largest_errors": found.largest,
        "first_divergence": wrong[0].report() if wrong else None,
        "worst_rows": _worst_rows(wrong, trial.ours["classes"]),
        "explanations": list(causes),
        "advice": advice(options, problem) if options else loose,
        "arc_prior": None if wrong else arc_prior_seen([trial]),
        "not_seen": [] if wrong else not_seen([trial]),
    }


def _doubts(trial: Trial, explained: bool) -> Iterator[str]:
    """Why no verdict can be given: it might be false."""
    wrong = trial.found.differences
    if not wrong and trial.found.largest.keys() <= {"classes"}:
        yield "it has no value to compare; see the keys of a trace"
    if not wrong or explained:
        return
    letters = {x for x in str(wrong[0].received) if not x.isascii()}
    if trial.theirs.kind == "trace" and letters and letters - set(str(trial.ours)):
        yield "its names have letters that the data lack; save it in the data's encoding"
    if wrong[0].misplaced:
        yield (
            "at {path}, expected {expected}, not {received}; lay it out as the command "
            "trace does".format_map(wrong[0].report())
        )
    firsts = {leaf.path[0]: leaf.path for leaf in reversed(wrong)}
    for key in [key for key, path in firsts.items() if _has_another_order(trial, path)]:
        yield (
            f"{quote(key)} seems to have its own order of classes or levels; list them, "
            'as in "classes": ["no", "yes"], "levels": {"x": ["b", "a"]}'
        )
    if _is_unsettled(trial):
        yield (
            "no verdict, since the classes are separated, and the paper's fit then has no "
            "unique coefficients, nor predictions for new rows; compare probabilities "
            "for the training rows, or give both programs a --ridge"
        )


def _has_another_order(trial: Trial, path: Sequence[str]) -> bool:
    """Whether a trace has our very numbers here, in an order that it does not state."""
    key, given, axes = path[0], trial.theirs.values, AXES.get(path[0], "")
    listed = as_object(given.get("levels"), trial.problem.fit.schema.names)
    if key == "reference_levels":
        return len(path) > 1 and path[1] not in listed
    if trial.theirs.kind != "trace" or not axes or len(path) <= len(axes):
        return False
    stated = {"j": "classes" in given, "k": path[1] in listed}
    if all(stated.get(axis, True) for axis in axes):
        return False
    sides = []
    for table in trial.ours[key], trial.values[key]:
        if len(axes) > 1:  # one column's table, or one row
            table = table[path[1] if isinstance(table, dict) else int(path[1])]
        sides.append({key: sorted(numbers_in(table), key=float)})
    ours, theirs = sides
    same = all(leaf.agrees for leaf in leaves(ours, theirs, trial.allowed))
    return same and bool(ours[key])


def _is_unsettled(trial: Trial) -> bool:
    """Whether it is the paper's separated fit, but for rows on which such fits differ."""
    problem, fit = trial.problem, trial.problem.fit
    if not isinstance(fit, HybridFit) or not fit.logistic.separated:
        return False
    with collecting():
        papers = tried(with_options(problem, ridge=0), trial.theirs, trial.tolerance)
    wrong, (train, test) = papers.found.differences, problem.tables
    if any(leaf.path[0] not in PREDICTIONS or len(leaf.path) < 3 for leaf in wrong):
        return False
    settled = {tuple(row[:-1]) for row in train}
    new = all(tuple(test[int(leaf.path[1]) + 1]) not in settled for leaf in wrong)
    return new and 2 * len(wrong) <= papers.found.compared


def _caveats(trial: Trial) -> Iterator[str]:
    """What qualifies the verdict."""
    printing, found = trial.theirs.printing, trial.found
    if trial.caveat:
        yield trial.caveat
    if not trial.agrees:
        if found.differences[0].path[0] == "predicted":
            yield "every probability agrees; the labels are not the most probable classes"
    elif printing.overall.significant < 3 and any(found.largest.values()):
        yield "with so few digits printed, agreement proves little"
    elif printing.surely_single:
        yield SINGLE


def _worst_rows(wrong: Sequence[Leaf], classes: Sequence[str]) -> list[Values]:
    """The five rows, numbered from 1, whose final values are furthest out."""
    cells = [leaf for leaf in wrong if len(leaf.path) == 3 and not leaf.misplaced]
    keys = {leaf.path[0] for leaf in cells}
    final = next((key for key in PREDICTIONS if key in keys), None)
    rows: dict[str, Values] = {}
    for leaf in sorted(cells, key=lambda leaf: -leaf.error):
        key, row, t = leaf.path
        if key == final and row not in rows and len(rows) < 5:
            values = {x: leaf.report()[x] for x in ("expected", "received")}
            rows[row] = {"row": int(row) + 1, "class": classes[int(t)]} | values
    return list(rows.values())
