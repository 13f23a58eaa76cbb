"""The one comparer, for probabilities, traces and the suite's answers alike."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import filterfalse
from typing import Any, NamedTuple

from .._messages import plural, quote, some
from ._tolerance import Digits

# Everything that can be compared, in the order in which it is computed.
STEPS = {
    "classes": "classes",
    "cut_points": "MDL cuts",
    "levels": "levels",
    "class_counts": "class counts",
    "statistic": "test statistic",
    "df": "degrees of freedom",
    "ln_p": "ln p",
    "searches": "boundary search",
    "boundary": "Markov boundary",
    "entropy_x": "H(X|C)",
    "entropy_y": "H(Y|C)",
    "mutual_information": "I(X;Y|C)",
    "nor_mi": "norMI",
    "moves": "Algorithm 1's moves",
    "lr_part": "LR part",
    "nb_part": "NB part",
    "reference_levels": "reference levels",
    "first_step": "IRLS step",
    "coefficients": "coefficients",
    "standard_errors": "standard errors",
    "deviance": "deviance",
    "counts": "counts",
    "ln_add": "lnAdd",
    "lnfact": "lnfact",
    "class_prior": "P(t)",
    "conditional_estimate": "P(x|t,D)",
    "marginal_estimate": "P(x|D)",
    "arc_prior": "arc prior",
    "ln_eq6": "Eq. 6'",
    "ln_eq7": "Eq. 7'",
    "ln_bayes_factor": "Eq. 6' minus Eq. 7'",
    "ln_eq4": "Eq. 4'",
    "ln_eq5": "Eq. 5'",
    "ln_odds": "Eq. 4' minus Eq. 5'",
    "posterior": "Eq. 4",
    "ranking": "order of the predictors",
    "ln_eq3": "Eq. 3'",
    "ln_eq2": "Eq. 2'",
    "ln_eq1": "Eq. 1'",
    "lr_log_odds": "Eq. 0.1",
    "ln_nb_factors": "Eq. 0.4's NB factors",
    "ln_eq04": "Eq. 0.4",
    "probabilities": "probabilities",
    "predicted": "predicted label",
}
# These are compared as logarithms; the appendix's logarithms by their difference;
# the rest by their difference below 1 and relatively above.
_AS_LOGS = {
    "probabilities",
    "class_prior",
    "conditional_estimate",
    "marginal_estimate",
    "arc_prior",
    "posterior",
}
_LOGS = {"ln_add", "lnfact", *(f"ln_eq{k}" for k in range(1, 8))}
_SETS = {"boundary", "lr_part", "nb_part", "given", "pair"}
_TINY = 1e-320  # floats this small have lost their digits
Path = tuple[str, ...]


class Difference(NamedTuple):
    path: Path
    expected: Any
    received: Any
    error: float

    def report(self) -> dict[str, Any]:
        key, *indices = self.path
        where = "".join(f"[{i if i.isdecimal() else quote(i)}]" for i in indices)
        return {
            "key": key,
            "step": STEPS[key],
            "indices": [int(i) if i.isdecimal() else i for i in indices],
            "path": key + where,
            "expected": self.expected,
            "received": self.received,
        }


@dataclass
class Comparison:
    """Compares whatever `theirs` holds. Lists may come as {"index": value}."""

    tolerance: float
    # By key, or for the columns of a CSV by key and class.
    digits: Mapping[Path, Digits] = field(default_factory=dict)
    floor: float = 0.0  # allowed in a probability, however small it is
    whole: bool = False  # whether a list must be given as one, in full
    compared: int = 0
    differences: list[Difference] = field(default_factory=list)
    largest: dict[str, float] = field(default_factory=dict)  # error, by key
    # Signed errors as multiples of what is allowed; infinite where no number would do.
    residuals: list[float] = field(default_factory=list)

    def of(self, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> "Comparison":
        for key in STEPS:
            if key in ours and key in theirs:
                self._walk((key,), ours[key], theirs[key])
        return self

    def anew(self) -> "Comparison":
        """One with the same allowances, that has compared nothing yet."""
        return Comparison(self.tolerance, self.digits, self.floor)

    def worst(self) -> list[Difference]:
        return sorted(self.differences, key=lambda d: -d.error)

    def _walk(self, path: Path, ours: Any, theirs: Any) -> None:
        if not isinstance(ours, dict):
            theirs = (boxed if isinstance(ours, list | tuple) else unboxed)(theirs)
        if isinstance(ours, float):
            self._number(path, ours, theirs)
        elif not isinstance(ours, list | tuple | dict):
            self._exact(path, _same(ours, theirs), ours, theirs)
        elif path[-1] in _SETS and path[0] in (*_SETS, "searches", "moves"):
            same = isinstance(theirs, list) and len(theirs) == len(ours)
            same = same and all(any(_same(x, y) for y in theirs) for x in ours)
            self._exact(path, same, ours, theirs)
        elif isinstance(ours, dict):
            self._items(path, ours, theirs)
        else:
            self._items(path, {str(i): x for i, x in enumerate(ours)}, theirs)

    def _items(self, path: Path, ours: dict[str, Any], theirs: Any) -> None:
        if self.whole and isinstance(theirs, dict):
            theirs = "an object"
        elif isinstance(listed := boxed(theirs), list) and len(listed) == len(ours):
            theirs = dict(zip(ours, listed))
        elif "standard_error" in ours and not isinstance(theirs, dict):
            theirs = {"estimate": theirs}
        if not isinstance(theirs, dict):
            self._exact(path, False, plural(len(ours), "value"), theirs)
            return
        for key in filter(theirs.__contains__, ours):
            self._walk((*path, key), ours[key], theirs[key])
        for key in filterfalse(ours.__contains__, theirs):
            valid = f"one of the keys {some(list(map(quote, ours)))}"
            self._exact((*path, key), False, valid if ours else "no key", key)

    def _exact(self, path: Path, same: bool, ours: Any, theirs: Any) -> None:
        error = 0.0 if same else math.inf
        self._record(path, ours, theirs, error, error)

    def _number(self, path: Path, ours: float, theirs: Any) -> None:
        key, value = path[0], as_float(theirs)
        if not math.isfinite(value - ours) or (key in _AS_LOGS and value < 0):
            # The appendix suggests the most negative number in place of -inf.
            same = value == ours or (ours == -math.inf and value < -1e300)
            self._exact(path, same, ours, theirs)
            return
        digits = self.digits.get((key, path[-1])) or self.digits.get((key,))
        slack = digits.half_unit(Decimal(theirs)) if digits else 0.0
        if key in _AS_LOGS:
            # Ours may lie anywhere in the interval that would print as theirs.
            slack += _TINY + self.floor
            low, high = _ln(max(value - slack, 0)), _ln(value + slack)
            error = abs(_ln(ours) - _ln(value))
            if low == _ln(0):  # no lower end, so the scale is that of the upper
                residual = math.exp(min(_ln(ours) - high - self.tolerance, 300))
            else:
                allowed = (high - low) / 2 + self.tolerance
                residual = (_ln(ours) - (low + high) / 2) / (allowed + _TINY)
        else:
            scale = 1.0 if key in _LOGS else max(1.0, abs(ours))
            error = abs(ours - value) / scale
            residual = (ours - value) / (self.tolerance * scale + slack + _TINY)
        self._record(path, ours, theirs, error, residual)

    def _record(
        self, path: Path, ours: Any, theirs: Any, error: float, residual: float
    ) -> None:
        self.compared += 1
        self.largest[path[0]] = max(self.largest.get(path[0], 0.0), error)
        self.residuals.append(residual)
        if not abs(residual) <= 1:
            self.differences.append(Difference(path, ours, _shown(theirs), error))


def _ln(p: float) -> float:
    return math.log(p + _TINY)


def boxed(value: Any) -> Any:
    """R has no scalars, so its JSON may have x for [x], or [x] for x."""
    return value if isinstance(value, list | dict) else [value]


def unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def entries(value: Any, size: int) -> dict[str, Any]:
    """One of their lists by index, whether it came whole or as {"index": value}."""
    if isinstance(value, list) and len(value) == size:
        return {str(i): item for i, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def as_float(value: Any) -> float:
    """A JSON number, or an infinity spelt as a string; NaN for anything else."""
    if isinstance(value, str) and value.lower().lstrip("+-") in ("inf", "infinity"):
        return -math.inf if value[0] == "-" else math.inf
    return float(value) if type(value) in (int, float, Decimal) else math.nan


def decimals_in(value: Any) -> Iterator[Decimal]:
    """Every fraction in a JSON value, however deep."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, Decimal):
            yield value


def _same(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, str):  # a label may come as a number
        return type(theirs) in (str, int, Decimal) and str(theirs) == ours
    return bool(ours == theirs) and not isinstance(theirs, bool)


def _shown(value: Any) -> Any:
    """Their value, short enough to print."""
    if isinstance(value, list | dict):
        plain = isinstance(value, list) and all(type(x) in (int, str) for x in value)
        return value if plain and len(value) <= 30 else plural(len(value), "value")
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, Decimal):
        return float(value)
    return "null" if value is None else value
