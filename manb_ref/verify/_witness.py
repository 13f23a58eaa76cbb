"""`Witness`: one trial, which says whether some causes reproduce their numbers on it."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..models._hybrid import HybridFit
from ..models._manb import ManbFit
from ._align import in_class_order
from ._compare import STEPS, as_float, entries
from ._hybrid_variants import HybridVariants
from ._manb_variants import ManbVariants
from ._mistakes import Causes
from ._trace import Values, final_key
from ._trial import Trial

_BY_ROW = ("probabilities", "ln_eq1", "ln_eq04", "ln_eq2")
_PROBES = 2  # of the worst rows, of the other rows, and of the predictors


class Witness:
    """Causes are tried on a few rows and predictors first, which rules out most."""

    def __init__(self, trial: Trial) -> None:
        self.trial, ours, fit = trial, trial.ours, trial.fit
        self.theirs = {
            k: v for k, v in trial.theirs.values.items() if k in STEPS and k in ours
        }
        self.variants: ManbVariants | HybridVariants
        if isinstance(fit, ManbFit):
            self.variants = ManbVariants(fit, trial.queries, self.theirs)
        elif isinstance(fit, HybridFit):
            self.variants = HybridVariants(fit, trial.queries)
        n = len(trial.queries)
        self.by_row = {
            k: entries(self.theirs[k], n) for k in _BY_ROW if k in self.theirs
        }
        self.rows = range(n if self.by_row else 0)
        worst = [d.path[1] for d in trial.found.worst()[: 2 * _PROBES] if d.path[1:]]
        rows = {row for row in self.rows if str(row) in worst[:_PROBES]}
        self.probes = tuple(sorted({*rows, *self.rows[:: 1 + n // _PROBES]}))
        names = fit.data.names
        self.names = {*worst, *names[:: 1 + len(names) // _PROBES]}
        self.probed = {key: self._probe(key) for key in self.theirs}

    def _probe(self, key: str) -> Any:
        """Their values under this key, for those few."""
        ours, theirs = self.trial.ours[key], self.theirs[key]
        if key in self.by_row:
            return _only(self.by_row[key], set(map(str, self.probes)))
        if isinstance(ours, dict) and ours.keys() <= set(self.trial.fit.data.names):
            if isinstance(theirs, list) and len(theirs) == len(ours):
                theirs = dict(zip(ours, theirs))
            if isinstance(theirs, dict):
                return _only(theirs, self.names)
        return theirs

    def values(self, causes: Causes, whole: bool) -> Values:
        """A variant gives None for what it has no counterpart of, such as our levels."""
        rows, names = self.probes, self.names
        if whole:
            rows, names = self.rows, set(self.trial.fit.data.names)  # type: ignore[assignment]
        values = self.trial.ours | self.variants.values(causes, rows, names)
        ln_p = values[final_key(self.trial.fit)].items()
        values["probabilities"] = {row: list(map(math.exp, v)) for row, v in ln_p}
        return {key: values[key] for key in self.theirs if values[key] is not None}

    def residuals(self, causes: Causes, whole: bool) -> list[float]:
        theirs = self.theirs if whole else self.probed
        return self.trial.found.anew().of(self.values(causes, whole), theirs).residuals

    def class_order(self, causes: Causes) -> list[int] | None:
        """For each of their classes ours, if the causes reproduce them in some order."""
        few = self.values(causes, whole=False)
        for order in self._orders(few):
            if self._matches(in_class_order(few, order), self.probed):  # noqa: SIM102
                if self._matches(
                    in_class_order(self.values(causes, True), order), self.theirs
                ):
                    return order
        return None

    def _matches(self, values: Values, theirs: Values) -> bool:
        """What differed must be matched, and not merely be left out."""
        found = self.trial.found
        differing = {d.path[0] for d in found.differences[:1] + found.differences[-1:]}
        if differing and not differing & values.keys():
            return False
        return not found.anew().of(values, theirs).differences

    def _orders(self, values: Values) -> Iterator[list[int]]:
        """Ours, the reverse, and that in which each column is nearest to theirs."""
        every = list(range(len(self.trial.ours["classes"])))
        yield from (every, every[::-1])
        if len(every) > 2 and (key := next(iter(self.by_row), None)):
            rows = [
                (values[key][i], self._cells(v)) for i, v in self.probed[key].items()
            ]
            order: list[int] = []
            for k in every:
                away = {t: sum(abs(a[t] - b[k]) for a, b in rows) for t in every}
                order.append(min(set(every) - set(order), key=away.__getitem__))
            yield order

    def _cells(self, row: Any) -> list[float]:
        r_T = len(self.trial.ours["classes"])
        given = entries(row, r_T)
        return [as_float(given.get(str(t))) for t in range(r_T)]

    def has_our_rows(self) -> bool:
        """Whether theirs are ours in some order."""
        if len(self.theirs) != 1 or len(self.by_row) != 1:
            return False
        ((key, rows),) = self.by_row.items()
        theirs = sorted(rows.values(), key=lambda row: _numbers(self._cells(row)))
        first = self._cells(theirs[0]) if theirs else []
        given = [t for t, p in enumerate(first) if not math.isnan(p)]
        ours = sorted(self.trial.ours[key], key=lambda row: [row[t] for t in given])
        return self._matches({key: ours}, {key: theirs})

    def free_numbers(self) -> int:
        """How many independent numbers a parameter would be fitted to."""
        if self.theirs.keys() - {"classes", *_BY_ROW}:
            return self.trial.found.compared
        given = {row for rows in self.by_row.values() for row in rows}
        ours = self.trial.ours.get("probabilities", [])
        distinct = {tuple(ours[row]) for row in self.rows if str(row) in given}
        return len(distinct) * (len(self.trial.ours["classes"]) - 1)


def _only(values: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in keys}


def _numbers(cells: Sequence[float]) -> list[float]:
    return [value for value in cells if not math.isnan(value)]
