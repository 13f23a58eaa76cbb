"""`check`: whether another program's numbers are ours, and if not, what gives theirs."""

from collections.abc import Iterator
from typing import Any

from .._messages import InputError, note, quote
from ..data._options import real
from ..models._classifiers import Classifier, fit_of, queries_for
from ..models._fit import Fit, winner
from ._blind_spots import not_seen
from ._columns import LONE_ZERO
from ._compare import Difference
from ._diagnose import explanations
from ._theirs import read_theirs
from ._tolerance import described
from ._trace import Values
from ._trial import FINAL, Trial, tried

FORMAT = "manb_ref-check-1"
_ROUGH = "with so few digits printed, agreement proves little"


def check(
    model: Classifier,
    X: Any,
    theirs: Any,
    *,
    tolerance: float | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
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
    fit, queries = fit_of(model, Fit), queries_for(model, X)
    trial = tried(fit, queries, read_theirs(theirs, fit, queries, encoding), tolerance)
    found, wrong = trial.found, trial.found.differences
    causes = explanations([trial]) if wrong else []
    if LONE_ZERO in trial.theirs.doubts and "class-order" in [c["id"] for c in causes]:
        raise InputError(f"{trial.theirs.source}: {LONE_ZERO}")
    if wrong and not causes and trial.agrees_within(1e-3):
        advice = "for single precision or a solver that stops early"
        note("tolerance", f"{advice}, try --tolerance 1e-3")
    return {
        "format": FORMAT,
        "agree": trial.agrees,
        "caveat": "; ".join(_caveats(trial)) or None,
        "kind": trial.theirs.kind,
        "reading": trial.theirs.reading,
        "compared": found.compared,
        "different": len(wrong),
        "tolerance": _tolerance(trial),
        "largest_errors": found.largest,
        "first_divergence": wrong[0].report() if wrong else None,
        "worst_rows": _worst_rows(found.worst(), trial.ours),
        "explanations": causes,
        "not_seen": [] if wrong else not_seen([trial]),
    }


def _tolerance(trial: Trial) -> dict[str, Any]:
    """It states the digits of the column that has the fewest."""
    found = trial.found
    columns = [digits for place, digits in found.digits.items() if place[1:]]
    stated = min(columns, key=lambda digits: digits.decimals, default=trial.digits)
    return described(found.tolerance, found.floor, stated)


def _caveats(trial: Trial) -> Iterator[str]:
    """What qualifies the verdict."""
    found, P = trial.found, trial.ours.get("probabilities", [])
    yield from trial.theirs.doubts
    if trial.agrees:
        if trial.digits.significant < 3 and any(found.largest.values()):
            yield _ROUGH
        for name, labels in trial.theirs.unsure.items():
            others = sum(t != winner(p) for t, p in zip(labels, P))
            yield (
                f"{quote(name)} was not compared, since it may be the true class: "
                f"it differs from our label in {others:,} of {len(P):,} rows"
            )
    elif (
        trial.theirs.kind == "probabilities"
        and found.differences[0].path[0] == "predicted"
    ):
        labels = trial.theirs.values["predicted"]
        rows = sorted(range(len(P)), key=lambda row: P[row][-1])
        ranked = [t for row in rows if (t := labels[row]) is not None]
        how = "are not the most probable classes"
        if len(P[0]) == 2 and ranked == sorted(ranked):
            how = "are those of a threshold other than 1/2"
        yield f"every probability agrees; the labels {how}"


def _worst_rows(differences: list[Difference], ours: Values) -> list[dict[str, Any]]:
    """The five rows, numbered from 1, whose final values are furthest out."""
    classes = {str(t): label for t, label in enumerate(ours["classes"])}
    cells = [d for d in differences if len(d.path) == 3 and d.path[2] in classes]
    final = next((key for key in FINAL if any(d.path[0] == key for d in cells)), None)
    rows: dict[str, dict[str, Any]] = {}
    for (key, row, t), expected, received, _ in cells:
        if key == final and row not in rows:
            rows[row] = {"row": int(row) + 1, "class": classes[t]}
            rows[row] |= {"expected": expected, "received": received}
    return list(rows.values())[:5]
