"""From a `Dataset` to a `Fit`: select the predictors, then run one of the algorithms."""

from collections.abc import Callable, Sequence

from ..data._dataset import Dataset
from ..hybrid import boundary_union
from ..hybrid._boundary import Search
from ._fit import Fit
from ._hybrid import train_hybrid
from ._manb import train_manb
from ._sample import find_boundaries
from ._settings import SearchOptions, Settings

Finder = Callable[[Dataset, SearchOptions], Sequence[Search]]


def train(data: Dataset, settings: Settings, find: Finder = find_boundaries) -> Fit:
    """Models that share a cached `find` share their searches."""
    selected: Sequence[int] = range(len(data.names))
    searches = find(data, settings.search) if settings.search else []
    if searches:
        selected = boundary_union(selected, (one.boundary for one in searches))
    start = Fit(settings, data, searches, selected)
    return (
        train_manb(start) if settings.model in ("manb", "nb") else train_hybrid(start)
    )
