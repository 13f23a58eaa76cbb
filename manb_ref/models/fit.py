"""`Fit`: what every model has learnt, whichever algorithm follows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..data.queries import Queries
from ..data.schema import Schema
from .settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Counts and coefficients. A pickle holds it, so it has no training cell."""

    settings: Settings
    schema: Schema
    selected: Sequence[int]  # the predictors in use

    def ln_posteriors(self, queries: Queries) -> list[list[float]]:
        raise NotImplementedError

    def named(self, predictors: Sequence[int]) -> list[str]:
        return [self.schema.names[i] for i in predictors]


def winner(ln_p: Sequence[float]) -> int:
    """The most probable class; of those within 1e-12, the first."""
    floor = max(ln_p) - 1e-12
    return next(t for t, value in enumerate(ln_p) if value >= floor)
