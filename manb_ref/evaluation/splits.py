"""Which rows each split holds out, and what the models make of them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from .. import progress
from ..data.dataset import Dataset
from ..hybrid.boundary import Search
from ..messages import InputError, Note, collecting
from ..models.classifiers import searches_for, train
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from ..models.settings import Settings
from .scores import guessing, scores

Models = Mapping[str, tuple[Settings, Dataset]]  # with the table as each reads it
_OF_THE_SEARCH = attrgetter("select", "methods", "tests", "alpha")


@dataclass(frozen=True)
class Plan:
    """Repeated random splits or, with `folds`, rounds of stratified cross-validation."""

    y: Sequence[int]  # each row's class
    groups: Sequence[Sequence[int]]  # of rows that stay on one side; mostly one each
    seed: int
    folds: int | None
    test_fraction: float

    def held_out(self, split: int) -> list[int]:
        repeat, fold = divmod(split, self.folds or 1)
        # random() is the one method whose stream Python promises not to change.
        chance = random.Random(f"{self.seed}/{repeat}").random
        order = sorted(self.groups, key=lambda _: chance())
        if self.folds:  # deal them out, class by class
            order.sort(key=lambda rows: self.y[rows[0]])
            chosen = order[fold :: self.folds]
        else:
            chosen = order[: max(1, round(self.test_fraction * len(order)))]
        return sorted(row for rows in chosen for row in rows)


class HeldOut(NamedTuple):
    """One model's predictions in one split."""

    rows: Sequence[int]
    classes: Sequence[str]  # those of its training rows
    ln_p: list[list[float]]


class Scored(NamedTuple):
    """Of one split."""

    test_rows: int
    guessing: tuple[float | None, float | None]  # its accuracy and log loss
    scores: dict[str, dict[str, float | None]]  # by model, then by name of score
    predictions: dict[str, HeldOut]  # by model, if they are wanted
    notes: list[Note]


def run_split(models: Models, plan: Plan, keep: bool, split: int) -> Scored:
    """Models that have one Dataset share its counts, and any search that is the same."""
    test = plan.held_out(split)
    rest = sorted(set(range(len(plan.y))).difference(test))
    halves = cache(lambda whole: whole.split(rest, test))
    searches: dict[Any, Sequence[Search]] = {}
    by_model, predictions, shown = {}, {}, progress.hidden.set(True)
    try:
        with collecting() as notes:
            for name, (settings, whole) in models.items():
                data, queries = halves(whole)
                key = whole, _OF_THE_SEARCH(settings)
                if key not in searches:
                    searches[key] = searches_for(data, settings)
                fit = train(data, settings, searches[key])
                ln_p = fit.ln_posteriors(queries)
                by_model[name] = found = scores(ln_p, queries.truth)
                if searches[key]:
                    found["boundary_size"] = len(fit.selected)
                if isinstance(fit, HybridFit) and settings.name == "hybrid":
                    found["lr_part_size"] = len(fit.parts.lr)
                    found["nb_part_size"] = len(fit.parts.nb)
                if isinstance(fit, ManbFit) and settings.name == "manb":
                    found["arc_prior"] = float(fit.arc_priors[None])
                if keep:
                    predictions[name] = HeldOut(test, data.schema.classes, ln_p)
    except InputError as error:
        raise InputError(f"split {split + 1}: {error.args[0]}") from None
    finally:
        progress.hidden.reset(shown)
    # The models all read the same classes, so the last one's halves serve.
    guessed = guessing(data.schema.class_counts, queries.truth)
    return Scored(len(test), guessed, by_model, predictions, notes)
