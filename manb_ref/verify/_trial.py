"""`Trial`: our numbers and another program's, compared on one pair of tables."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

from .._messages import InputError, note
from ..data._queries import Queries
from ..models._fit import Fit, winner
from ..models._hybrid import HybridFit
from ..models._manb import ManbFit
from ._align import align
from ._columns import Theirs
from ._compare import STEPS, Comparison, Difference, Path, decimals_in
from ._tolerance import LOGISTIC, Digits, manb_tolerance
from ._trace import RANKED, Values, final_key, traced

FINAL = ("probabilities", "ln_eq1", "ln_eq04")
_SINGLE = 1e-7  # a tolerance from here up admits single precision
_LEAST_SINGLE = 1.2e-38  # below which that has lost its digits


@dataclass(frozen=True, eq=False)
class Trial:
    fit: Fit
    queries: Queries
    ours: Values
    theirs: Theirs
    digits: Digits  # of all that they printed
    found: Comparison

    @property
    def agrees(self) -> bool:
        return not self.found.differences

    def agrees_within(self, tolerance: float) -> bool:
        found = self.found
        looser = Comparison(tolerance, found.digits, max(found.floor, _LEAST_SINGLE))
        numeric = all(one.error < math.inf for one in found.differences)
        return numeric and not looser.of(self.ours, self.theirs.values).differences


def tried(fit: Fit, queries: Queries, theirs: Theirs, tolerance: float | None) -> Trial:
    """`tolerance` replaces the allowance for arithmetic."""
    ours, values = _ours(fit, queries, theirs), theirs.values
    arithmetic, floor = _allowance(fit, values)
    arithmetic = arithmetic if tolerance is None else tolerance
    if tolerance and tolerance >= _SINGLE:
        floor = max(floor, _LEAST_SINGLE)
    overall, digits = _digits(values, by_column=theirs.kind == "probabilities")
    found = Comparison(arithmetic, digits, floor).of(ours, values)
    if theirs.kind == "ranking":
        found.compared += len(values.get("ranking", ()))
        found.differences += _wrong_places(ours["ln_odds"], values, arithmetic)
    elif not found.differences and found.largest.keys() <= {"classes"}:
        message = "it has no value to compare; see the keys of a trace"
        raise InputError(f"{theirs.source}: {message}")
    elif not found.differences and theirs.kind == "probabilities":
        slack = arithmetic + 10.0 ** -max(overall.significant, 2)
        found.differences += _wrong_labels(ours, values, slack)
    return Trial(fit, queries, ours, theirs, overall, found)


def _ours(fit: Fit, queries: Queries, theirs: Theirs) -> Values:
    if theirs.kind == "trace":
        ours = traced(fit, queries)
        align(ours, theirs.values, theirs.source)
        return ours
    ours = {"classes": list(fit.data.classes.coding.levels)}
    if theirs.kind == "ranking" and isinstance(fit, ManbFit):
        lines = fit.ranking()
        for key in RANKED:
            ours[key] = {line.predictor: getattr(line, key) for line in lines}
        return ours
    ln_p = ours[final_key(fit)] = fit.ln_posteriors(queries)
    return ours | {"probabilities": [list(map(math.exp, row)) for row in ln_p]}


def _digits(theirs: Values, by_column: bool) -> tuple[Digits, dict[Path, Digits]]:
    """Of the whole file, and of each key or column; one that shows few takes the file's."""
    parts: dict[Path, Any] = {(key,): theirs[key] for key in theirs if key in STEPS}
    overall = Digits.of(decimals_in(list(parts.values())))
    for key in filter(theirs.__contains__, FINAL if by_column else ()):
        for row in theirs[key]:
            for t, value in row.items():
                parts.setdefault((key, t), []).append(value)
    own = {place: Digits.of(decimals_in(part)) for place, part in parts.items()}
    return overall, {
        p: one if one.significant > 3 else overall for p, one in own.items()
    }


def _allowance(fit: Fit, theirs: Values) -> tuple[float, float]:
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


def _wrong_labels(ours: Values, theirs: Values, slack: float) -> list[Difference]:
    """Their predicted labels, where one is clearly not the most probable class."""
    classes, labels = ours["classes"], theirs.get("predicted", ())
    return [
        Difference(("predicted", str(row)), classes[winner(p)], classes[t], math.inf)
        for row, (p, t) in enumerate(zip(ours["probabilities"], labels))
        if t is not None and p[t] < max(p) - slack
    ]


def _wrong_places(
    ln_odds: dict[str, float], theirs: Values, slack: float
) -> list[Difference]:
    """Where their predictor is not ours, and does not tie with it. Ours are in order."""
    return [
        Difference(("ranking", str(place)), ours, name, math.inf)
        for place, (ours, name) in enumerate(zip(ln_odds, theirs.get("ranking", ())))
        if not math.isclose(ln_odds[ours], ln_odds.get(name, math.nan), abs_tol=slack)
    ]
