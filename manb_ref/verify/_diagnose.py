"""The search for the fewest causes that reproduce another program's numbers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, product
from math import inf, log10
from typing import Any

from .._messages import InputError, collecting
from .._progress import track
from ._mistakes import MISTAKES, Causes
from ._recover import Residuals, solve, squares
from ._trial import Trial
from ._witness import Witness

# How many named causes, and whether a parameter is free, which can mimic them.
_PLANS = [(0, False), (1, False), (2, False), (0, True), (3, False)]
_PLANS += [(1, True), (2, True), (3, True)]
# Each is sought as a positive number: where to start, and the setting that it stands for.
_PARAMETERS: dict[str, tuple[Sequence[float], Callable[[float], float]]] = {
    "arc-prior": ([1e-6, 1e-3, 1.0], lambda odds: odds / (1 + odds)),
    "ridge": ([0.01, 1.0, 100.0], float),
    "smoothing": ([0.1, 3.0], lambda a: min(a, 1e6)),
}
_WITH_VALUES = {*_PARAMETERS, "declared-levels", "class-order"}
_CLEAR = 10  # times what is allowed: a smaller misfit is no evidence for a value


def explanations(trials: Sequence[Trial]) -> list[dict[str, Any]]:
    """Causes that reproduce their numbers in every trial. The first is a disagreement."""
    with collecting():
        found = _search(list(map(Witness, trials)))
    entries = []
    for id, setting in found.items():
        entries.append({"id": id, "description": MISTAKES[id]})
        if id in _WITH_VALUES:
            entries[-1] |= {
                "description": f"{MISTAKES[id]}: {setting}",
                "value": setting,
            }
    return entries


def _search(witnesses: Sequence[Witness]) -> Causes:
    if all(witness.has_our_rows() for witness in witnesses):
        return _reproducing(witnesses, {}) or {"row-order": None}
    tries = list(_tries(witnesses))
    for causes, free in track(tries, "trying known causes:", len(tries)):
        with suppress(InputError):  # this variant cannot be fitted to the data
            for candidate in _recovered(witnesses, causes, free) if free else [causes]:
                if found := _reproducing(witnesses, candidate):
                    return found
    return {}


def _tries(witnesses: Sequence[Witness]) -> Iterator[tuple[Causes, str | None]]:
    """Named causes, and the parameter to recover beside them."""
    choices = zip(*(witness.variants.choices() for witness in witnesses))
    groups = [dict.fromkeys(chain(*group)) for group in choices]
    for size, free in _PLANS:
        for chosen in combinations(groups, size):
            for causes in map(dict, product(*chosen)):
                for name in (
                    witnesses[0].variants.parameters(causes) if free else [None]
                ):
                    yield causes, name


def _reproducing(witnesses: Sequence[Witness], causes: Causes) -> Causes:
    """The causes, with the order of the classes if that is needed; none if they fail."""
    moved: dict[str, list[str]] = {}
    for witness in witnesses:
        if (order := witness.class_order(causes)) is None:
            return {}
        if order != sorted(order) and not moved:
            moved["class-order"] = [witness.trial.ours["classes"][t] for t in order]
    return {**causes, **moved}


def _recovered(
    witnesses: Sequence[Witness], causes: Causes, name: str
) -> Iterator[Causes]:
    """With the parameter's value that fits, in ever longer spellings."""
    (starts, setting), first = _PARAMETERS[name], witnesses[0]

    def probed(x: float) -> Residuals:
        return first.residuals({**causes, name: setting(x)}, whole=False)

    def whole(x: float) -> Residuals:
        variant = {**causes, name: setting(x)}
        return [r for witness in witnesses for r in witness.residuals(variant, True)]

    if inf in probed(starts[1]):  # a count or a shape, which no parameter mends
        return
    x = solve(probed, min(starts, key=lambda x: squares(probed(x))))
    if x and (x := solve(whole, x)):
        # A value may have no more digits than the misfit that it removes.
        most = min(sum(_evidence(w, c) for w in witnesses) for c in ({}, causes))
        if sum(witness.free_numbers() for witness in witnesses) < 2:
            most = min(most, 2)  # some value fits any one number
        for digits in range(1, min(int(most), 17) + 1):
            yield {**causes, name: float(f"{setting(x):.{digits}g}")}


def _evidence(witness: Witness, causes: Causes) -> float:
    """How many digits of their independent numbers these causes clearly get wrong."""
    misfit = witness.residuals(causes, True)
    digits = sum(log10(min(abs(r), 1e17) / _CLEAR) for r in misfit if abs(r) > _CLEAR)
    return digits * min(1, witness.free_numbers() / max(len(misfit), 1))
