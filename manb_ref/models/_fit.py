"""`Fit`: what every model has learnt, whichever algorithm follows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..data._dataset import Dataset
from ..data._queries import Queries
from ..hybrid._boundary import Search
from ._settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    settings: Settings
    data: Dataset
    searches: Sequence[Search]  # none if all predictors are used
    selected: Sequence[int]  # the predictors in use

    def ln_posteriors(self, queries: Queries) -> list[list[float]]:
        raise NotImplementedError

    def named(self, predictors: Sequence[int]) -> list[str]:
        return [self.data.names[i] for i in predictors]


def winner(ln_p: Sequence[float]) -> int:
    """The most probable class; of those within 1e-12, the first."""
    floor = max(ln_p) - 1e-12
    return next(t for t, value in enumerate(ln_p) if value >= floor)
