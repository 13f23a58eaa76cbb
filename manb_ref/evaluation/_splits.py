"""Which rows each split holds out, and what the models make of them."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from .. import _progress
from .._messages import InputError, Note, collecting
from ..data._dataset import Dataset, make_dataset
from ..data._queries import Queries, make_queries
from ..data._roles import DataOptions
from ..data._table import Table
from ..models._hybrid import HybridFit
from ..models._sample import find_boundaries
from ..models._settings import Settings
from ..models._train import train
from ._metrics import scores


def shuffled(rows: int, seed: int, repeat: int) -> list[int]:
    """The order of the rows in one split. Its test rows come first."""
    # random() is the one method whose stream Python promises not to change.
    chance = random.Random(f"{seed}/{repeat}").random
    return sorted(range(rows), key=lambda _: chance())


@dataclass(frozen=True)
class Plan:
    """Repeated random splits or, with `folds`, rounds of stratified cross-validation."""

    y: Sequence[int]  # each row's class
    seed: int
    folds: int | None
    test_fraction: float

    @property
    def size(self) -> int:
        """The number of test rows. Some folds may have one fewer."""
        if self.folds:
            return math.ceil(len(self.y) / self.folds)
        return max(1, round(self.test_fraction * len(self.y)))

    def held_out(self, split: int) -> list[int]:
        repeat, fold = divmod(split, self.folds or 1)
        order = shuffled(len(self.y), self.seed, repeat)
        if not self.folds:
            return sorted(order[: self.size])
        order.sort(key=self.y.__getitem__)  # then deal the rows out, class by class
        return sorted(order[fold :: self.folds])

    def majority_accuracy(self, test: Sequence[int]) -> float:
        """Of guessing the training rows' commonest class; on a tie, the first."""
        held = Counter(self.y[row] for row in test)
        training = Counter(self.y) - held
        return held[max(sorted(training), key=training.__getitem__)] / len(test)


class Outcome(NamedTuple):
    """Of one split."""

    scores: dict[str, dict[str, float | None]]  # by model, then by name of score
    majority_accuracy: float
    notes: list[Note]


class HeldOut(NamedTuple):
    """One model's predictions in one split."""

    model: str
    rows: Sequence[int]
    classes: Sequence[str]  # those of its training rows
    ln_p: list[list[float]]


def run_split(
    table: Table,
    labels: Table | None,
    models: dict[str, Settings],
    plan: Plan,
    keep_predictions: bool,
    split: int,
) -> tuple[Outcome, list[HeldOut]]:
    test = plan.held_out(split)
    rest = sorted(set(range(len(table))).difference(test))

    def prepare(options: DataOptions) -> tuple[Dataset, Queries, Any]:
        data = make_dataset(table.take(rest), labels and labels.take(rest), options, 1)
        queries = make_queries(data, table.take(test))
        return data, queries, queries.truth(labels and labels.take(test))

    # Models that read the data alike share its counts and its boundary searches.
    readings = [settings.data for settings in models.values()]
    prepared, find = cache(lambda k: prepare(readings[k])), cache(find_boundaries)
    result, held, token = {}, [], _progress.hidden.set(True)
    try:
        with collecting() as notes:
            for name, settings in models.items():
                data, queries, truth = prepared(readings.index(settings.data))
                fit = train(data, settings, find)
                ln_p = fit.ln_posteriors(queries)
                result[name] = scores(ln_p, truth)
                if fit.searches:
                    result[name]["boundary_size"] = len(fit.selected)
                if isinstance(fit, HybridFit) and settings.model == "hybrid":
                    result[name]["lr_part_size"] = len(fit.parts.lr)
                    result[name]["nb_part_size"] = len(fit.parts.nb)
                if keep_predictions:
                    held.append(HeldOut(name, test, data.classes.coding.levels, ln_p))
    except InputError as error:
        raise InputError(f"split {split + 1}: {error.args[0]}") from None
    finally:
        _progress.hidden.reset(token)
    return Outcome(result, plan.majority_accuracy(test), notes), held
