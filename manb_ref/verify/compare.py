"""The one comparison of two trees: probabilities, traces and the suite's answers alike."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from importlib import resources
from typing import Any, NamedTuple

from ..messages import plural, quote, quoted
from .tolerance import Allowance, Path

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
PREDICTIONS = ("probabilities", "ln_eq1", "ln_eq04")
# Probabilities are compared by their ratio, and the appendix's logarithms by their
# difference; the rest by their difference below 1, and relatively above.
_PROBABILITIES = {"probabilities", "class_prior", "arc_prior", "posterior"}
_PROBABILITIES |= {"conditional_estimate", "marginal_estimate"}
_LOGARITHMS = {"ln_add", "lnfact", *(f"ln_eq{k}" for k in range(1, 8))}
_SETS = {"boundary", "lr_part", "nb_part", "pair"}
_TINY = 1e-320  # floats this small have lost their digits
Values = dict[str, Any]


class Leaf(NamedTuple):
    """One value of ours, beside theirs."""

    path: Path
    expected: Any
    received: Any
    error: float = math.inf
    residual: float = math.inf  # the signed error, as a multiple of what is allowed
    misplaced: bool = False  # theirs is laid out otherwise, so no number was compared

    @property
    def agrees(self) -> bool:
        return abs(self.residual) <= 1

    def report(self) -> Values:
        key, *indices = self.path
        where = "".join(f"[{i if i.isdecimal() else quote(i)}]" for i in indices)
        return {
            "key": key,
            "step": STEPS[key],
            "indices": [int(i) if i.isdecimal() else i for i in indices],
            "path": key + where,
            "expected": self.expected,
            "received": _shown(self.received),
        }


@dataclass(frozen=True)
class Comparison:
    compared: int
    differences: list[Leaf]
    largest: dict[str, float]  # error, by key


def comparison(leaves: Iterable[Leaf]) -> Comparison:
    compared, differences, largest = 0, [], dict[str, float]()
    for leaf in leaves:
        compared += 1
        largest[leaf.path[0]] = max(largest.get(leaf.path[0], 0.0), leaf.error)
        if not leaf.agrees:
            differences.append(leaf)
    return Comparison(compared, differences, largest)


def leaves(
    ours: Values, theirs: Values, allowed: Allowance, whole: bool = False
) -> Iterator[Leaf]:
    """Whatever both hold. Unless `whole`, part of a list may come as {"index": value}."""

    def walk(path: Path, ours: Any, theirs: Any) -> Iterator[Leaf]:
        if not isinstance(ours, list | tuple | dict):
            yield _scalar(path, ours, unboxed(theirs), allowed)
        elif path[-1] in _SETS and path[0] in (*_SETS, "searches", "moves"):
            names = sorted(str(unboxed(x)) for x in boxed(theirs))
            yield _exact(path, ours, theirs, names == sorted(map(str, ours)))
        elif isinstance(ours, dict):
            yield from items(path, ours, theirs)
        else:
            yield from items(path, {str(k): x for k, x in enumerate(ours)}, theirs)

    def items(path: Path, ours: Values, theirs: Any) -> Iterator[Leaf]:
        if isinstance(row := unboxed(theirs), dict) and len(ours) > 1:
            theirs = row  # R's data frame of one row
        if not isinstance(theirs, dict) and len(boxed(theirs)) == len(ours):
            theirs = dict(zip(ours, boxed(theirs)))
        elif not isinstance(theirs, dict) and "standard_error" in ours:
            theirs = {"estimate": theirs}
        elif whole or not isinstance(theirs, dict):
            framed = not whole and any(isinstance(x, dict) for x in boxed(theirs))
            frame = framed and not any(isinstance(x, dict) for x in ours.values())
            yield Leaf(path, plural(len(ours), "value"), theirs, misplaced=frame)
            return
        for key in ours:
            if key in theirs:
                yield from walk((*path, key), ours[key], theirs[key])
        for key in theirs:
            if key not in ours:
                keys = f"one of the keys {quoted(ours)}" if ours else "no key"
                yield Leaf((*path, key), keys, key, misplaced=path != ("searches",))

    for key in STEPS:
        if key in ours and key in theirs:
            yield from walk((key,), ours[key], theirs[key])


def _scalar(path: Path, ours: Any, theirs: Any, allowed: Allowance) -> Leaf:
    if ours is None:  # R's JSON has other ways to say null
        return _exact(path, ours, theirs, theirs in (None, {}, [], "NA"))
    if isinstance(theirs, list | dict):
        return Leaf(path, "one value", theirs, misplaced=True)
    if isinstance(ours, str):  # a label may come as a number
        return _exact(path, ours, theirs, str(theirs) == ours)
    value = as_float(theirs)
    if not isinstance(ours, float):
        return _exact(path, ours, theirs, value == ours)
    off = math.exp(ours) - math.exp(min(value, 1)) if path[0] == "ln_eq04" else math.inf
    if abs(off) < allowed.absolute:  # which is allowed in the probability itself
        return _exact(path, ours, theirs, True)
    if not math.isfinite(value - ours) or (path[0] in _PROBABILITIES and value < 0):
        # The appendix suggests the most negative number in place of -inf.
        lowest = ours == -math.inf and value < -1e300
        return _exact(path, ours, theirs, value == ours or lowest)
    slack = allowed.printing.slack(path, Decimal(theirs)) if allowed.printing else 0.0
    if path[0] not in _PROBABILITIES:
        scale = 1.0 if path[0] in _LOGARITHMS else max(1.0, abs(ours))
        residual = (ours - value) / (allowed.arithmetic * scale + slack + _TINY)
        return Leaf(path, ours, theirs, abs(ours - value) / scale, residual)
    # The larger may pass the smaller by the allowed factor, and by the slack.
    slack, least = slack + allowed.absolute + _TINY, min(ours, value)
    room = least * math.expm1(min(allowed.arithmetic, 700)) + slack
    off = math.log(ours + slack) - math.log(value + slack)
    error = abs(math.log(ours + _TINY) - math.log(value + _TINY))
    allowed_off = math.log1p(room / (least + slack)) + _TINY
    return Leaf(path, ours, theirs, error, off / allowed_off)


def _exact(path: Path, ours: Any, theirs: Any, same: bool) -> Leaf:
    return Leaf(path, ours, theirs, 0.0, 0.0) if same else Leaf(path, ours, theirs)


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


def boxed(value: Any) -> Any:
    """R has no scalars, so its JSON may have x for [x], or [x] for x."""
    return value if isinstance(value, list | dict) else [value]


def unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def as_float(value: Any) -> float:
    """A JSON number, or an infinity spelt as a string; NaN for anything else."""
    if isinstance(value, str) and value.lower().lstrip("+-") in ("inf", "infinity"):
        return -math.inf if value[0] == "-" else math.inf
    return float(value) if type(value) in (int, float, Decimal) else math.nan


def numbers_in(value: Any) -> Iterator[Any]:
    """Every number in a tree, however deep."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list | tuple):
            waiting += value.values() if isinstance(value, dict) else value
        elif type(value) in (int, float, Decimal):
            yield value


def loads(text: str | bytes) -> Any:
    """JSON with its digits kept: a fraction is a `Decimal`. Else it is a ValueError."""

    def whole(text: str) -> int | Decimal:
        return int(text) if len(text) < 300 else Decimal(text)

    try:
        return json.loads(
            text, parse_float=Decimal, parse_constant=Decimal, parse_int=whole
        )
    except (RecursionError, ArithmeticError):
        raise ValueError("nested too deeply, or a number is out of range") from None


def as_json(value: Any) -> Any:
    """A Python value as `loads` would give it. What JSON cannot hold is a ValueError."""

    def plain(value: Any) -> Any:
        if hasattr(value, "tolist"):
            return value.tolist()
        if isinstance(value, Mapping):
            return dict(value)
        return list(value) if isinstance(value, Iterable) else float(value)

    try:
        return loads(json.dumps(value, default=plain))
    except (TypeError, RecursionError) as error:
        raise ValueError(error) from None


def shipped(name: str) -> Any:
    """One of this folder's data files."""
    return json.loads(resources.files(__package__).joinpath(name).read_bytes())
