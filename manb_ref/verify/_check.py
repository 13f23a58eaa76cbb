"""`check`: whether another program's numbers are ours, and if not, why."""

import math
import os
from decimal import Context, Decimal
from typing import Any

from .._messages import InputError, collecting, note, quote, some
from ..models._classifiers import Classifier, fit_of, queries_for
from ..models._fit import Fit
from ..models._hybrid import HybridFit
from ._compare import STEPS, Comparison, Difference, Path, boxed, decimals_in, unboxed
from ._diagnose import Diagnosis
from ._theirs import read_theirs
from ._tolerance import LOGISTIC, Digits, manb_tolerance
from ._trace import Values, final_key, traced
from ._variants import variants_of

FORMAT = "manb_ref-check-1"
_FINAL = ("probabilities", "ln_eq1", "ln_eq04")
_ROUGH = "with so few digits printed, agreement proves little"


def check(
    model: Classifier,
    X: Any,
    theirs: str | os.PathLike[str],
    *,
    tolerance: float | None = None,
) -> dict[str, Any]:
    """Compare a fitted model on test rows `X` with the file `theirs`.

    `tolerance` replaces the allowance for arithmetic; that for printing is added to
    either. The result is what `manb-ref check --json` prints.
    """
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise InputError("--tolerance must be a number from 0")
    fit, queries, path = fit_of(model, Fit), queries_for(model, X), os.fspath(theirs)
    final = final_key(fit)
    kind, received = read_theirs(path, fit.data.classes, len(queries), final)
    if kind == "trace":
        ours = traced(fit, queries)
        _align(ours, received)
        if "fit" in ours and received.get("fit", ours["fit"]) != ours["fit"]:
            note(
                "not compared",
                f"{path}: 'fit' is left out of the verdict; ours is {ours['fit']}",
            )
        if unknown := [quote(key) for key in received if key not in ours]:
            note(
                "not compared",
                f"{path}: not in this model's trace, so not compared: {some(unknown)}",
            )
    else:
        ln_p = fit.ln_posteriors(queries)
        ours = {"classes": list(fit.data.classes.coding.levels), final: ln_p}
        ours["probabilities"] = [list(map(math.exp, row)) for row in ln_p]
    arithmetic, floor = _allowance(fit, ours, received)
    arithmetic = arithmetic if tolerance is None else tolerance
    overall, digits = _digits(received, by_column=kind != "trace")

    def compare(ours: Values, theirs: Values) -> Comparison:
        return Comparison(arithmetic, digits, floor).of(ours, theirs)

    found = compare(ours, received)
    if not found.differences and found.largest.keys() <= {"classes"}:
        raise InputError(f"{path}: it has no value to compare; see the keys of a trace")
    rough = overall.significant < 3 and any(found.largest.values())
    explanations = []
    if found.differences:
        with collecting():
            variants = variants_of(fit, queries, received)
            explanations = Diagnosis(
                variants, ours, received, compare, found
            ).explanations()
        if found.differences[0].path[0] == "levels":
            note("levels", "list each column's levels as `trace` does, in sorted order")
        if not explanations and arithmetic < 1e-3:
            note(
                "tolerance",
                "for single precision or a solver that stops early, try --tolerance 1e-3",
            )
    elif kind != "trace":
        found.differences = _wrong_labels(
            ours, received, arithmetic + 10.0 ** -max(overall.significant, 2)
        )
    columns = [one for place, one in digits.items() if place[1:]]
    stated = min(columns, key=lambda one: one.decimals, default=overall)
    description = (
        f"{arithmetic:.2g} in logarithms, plus half a unit in the last of {stated}"
    )
    return {
        "format": FORMAT,
        "agree": not found.differences,
        "caveat": _ROUGH if rough and not found.differences else None,
        "kind": kind,
        "compared": found.compared,
        "different": len(found.differences),
        "tolerance": {
            "arithmetic": arithmetic,
            "absolute": floor,
            **vars(stated),
            "description": description
            + f", plus {floor:g} in a probability" * (floor > 0),
        },
        "largest_errors": found.largest,
        "first_divergence": found.differences[0].report()
        if found.differences
        else None,
        "worst_rows": _worst_rows(found.worst(), ours),
        "explanations": explanations,
    }


def _digits(theirs: Values, by_column: bool) -> tuple[Digits, dict[Path, Digits]]:
    """Of the whole file, and of each key or column; one that shows few takes the file's."""
    parts: dict[Path, Any] = {(key,): theirs[key] for key in theirs if key in STEPS}
    overall = Digits.of(decimals_in(list(parts.values())))
    for key in filter(theirs.__contains__, _FINAL if by_column else ()):
        for row in theirs[key]:
            for t, value in row.items():
                parts.setdefault((key, t), []).append(value)
    own = {place: Digits.of(decimals_in(part)) for place, part in parts.items()}
    return overall, {
        p: one if one.significant > 3 else overall for p, one in own.items()
    }


def _allowance(fit: Fit, ours: Values, theirs: Values) -> tuple[float, float]:
    """What is allowed in a logarithm, and in a probability whatever its size."""
    if not isinstance(fit, HybridFit):
        return manb_tolerance(len(fit.data.table), len(fit.selected)), 0.0
    if not fit.logistic.separation:
        return LOGISTIC, 1e-13  # R's glm clips log odds at 30
    note(
        "separation",
        "a separated fit has no unique answer: no coefficient is compared, and "
        "faithful programs may differ on rows that lie between the classes",
    )
    if "probabilities" not in theirs and "ln_eq04" in theirs:
        theirs["probabilities"] = _exponentiated(theirs["ln_eq04"])
    for key in ("coefficients", "deviance", "lr_log_odds", "ln_eq04"):
        theirs.pop(key, None)
    return LOGISTIC, 1e-6


def _exponentiated(value: Any, depth: int = 2) -> Any:
    if depth and isinstance(value, list):
        return [_exponentiated(item, depth - 1) for item in value]
    if depth and isinstance(value, dict):
        return {key: _exponentiated(item, depth - 1) for key, item in value.items()}
    if type(value) in (int, Decimal) and math.isfinite(value) and value <= 0:
        return Decimal(value).exp(
            Context(prec=max(6, Digits.of([Decimal(value)]).decimals - 1))
        )
    return value


def _align(ours: Values, theirs: Values) -> None:
    """Bring both traces to a form in which order and extent make no difference."""
    if "lnfact" in ours and isinstance(table := theirs.get("lnfact"), list | dict):
        entries = enumerate(table) if isinstance(table, list) else table.items()
        theirs["lnfact"] = {str(w): v for w, v in entries if str(w) in ours["lnfact"]}
    if "nor_mi" in ours:
        for a, row in list(ours["nor_mi"].items()):
            for b, value in list(row.items()):
                ours["nor_mi"].setdefault(b, {})[a] = value
    if "searches" in ours and "searches" in theirs:
        ours["searches"], theirs["searches"] = (
            _keyed(ours["searches"]),
            _keyed(theirs["searches"]),
        )
        skipped = []
        for key, search in ours["searches"].items():
            given = (
                theirs["searches"].get(key)
                if isinstance(theirs["searches"], dict)
                else None
            )
            if isinstance(given, dict) and isinstance(given.get("tests"), dict):
                # Their search may ask other questions on its way to the same answer.
                for asked in [k for k in given["tests"] if k not in search["tests"]]:
                    skipped.append(quote(f"{key}: {asked}"))
                    del given["tests"][asked]
        if skipped:
            note(
                "not compared",
                f"tests that we never ask are not compared: {some(skipped)}",
            )


def _keyed(searches: Any) -> Any:
    """Searches by method and test, and their tests by what was asked.

    What goes into a key is taken out of its entry, so as not to count as compared.
    """
    try:
        keyed = {
            f"{unboxed(one.pop('method'))} {unboxed(one.pop('test'))}": one
            for one in map(dict, searches)
        }
        for one in keyed.values():
            if "tests" in one:
                one["tests"] = {
                    f"{unboxed(t.pop('x'))} | {', '.join(sorted(boxed(t.pop('given'))))}": t
                    for t in map(dict, one["tests"])
                }
    except (TypeError, KeyError, ValueError, ArithmeticError):  # the last sorts a NaN
        return "a list without method, test, x or given"
    return keyed


def _wrong_labels(ours: Values, theirs: Values, slack: float) -> list[Difference]:
    """Their predicted labels, where one is clearly not the most probable class."""
    classes = ours["classes"]
    return [
        Difference(
            ("predicted", str(row)), classes[p.index(max(p))], classes[t], math.inf
        )
        for row, (p, t) in enumerate(
            zip(ours["probabilities"], theirs.get("predicted", ()))
        )
        if t is not None and p[t] < max(p) - slack
    ]


def _worst_rows(differences: list[Difference], ours: Values) -> list[dict[str, Any]]:
    """The five rows, numbered from 1, whose final values are furthest out."""
    key = next(
        (key for key in _FINAL if any(d.path[0] == key for d in differences)), None
    )
    classes = {str(t): label for t, label in enumerate(ours["classes"])}
    rows: dict[str, dict[str, Any]] = {}
    for d in differences:
        if (
            d.path[0] == key
            and len(d.path) == 3
            and d.path[2] in classes
            and len(rows) < 5
        ):
            entry = {"row": int(d.path[1]) + 1, "class": classes[d.path[2]]}
            rows.setdefault(
                d.path[1], entry | {"expected": d.expected, "received": d.received}
            )
    return list(rows.values())
