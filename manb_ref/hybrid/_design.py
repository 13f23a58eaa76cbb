"""The LR part: from features to the columns of a design, and to a fit."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

from ._linear import Vector
from ._sample import Sample, Values


@dataclass(frozen=True)
class Feature:
    """Its design columns: the number, or an indicator for each level but the first."""

    i: int
    levels: Sequence[float] | None  # the codes that training has; None if numeric
    means: Vector  # of each column, in training
    origin: float = 0  # from which a number is measured

    def encode(self, values: Values) -> list[Vector]:
        """Each value's part of a design row. A gap or an unseen level gets the means."""
        if self.levels is None:
            return [self.means if v is None else (v - self.origin,) for v in values]
        parts: dict[float | None, Vector] = {
            k: [float(k == level) for level in self.levels[1:]] for k in self.levels
        }
        return [parts.get(value, self.means) for value in values]


@dataclass(frozen=True)
class Design:
    """The training rows of the LR part. Identical rows are fitted as one."""

    features: Sequence[Feature]
    groups: dict[Values, list[int]]  # each distinct row's count in each class

    def origin(self) -> list[float]:
        return [f.origin for f in self.features for _ in f.means]

    def matrices(self) -> tuple[list[list[float]], list[list[int]]]:
        """X and Y, as `fit_logistic` takes them."""
        X = encode(self.features, list(zip(*self.groups)), len(self.groups))
        return list(X), list(self.groups.values())


def design(sample: Sample, lr_part: Sequence[int], drop: bool = False) -> Design:
    """With `drop`, only the rows that are complete on these features are used."""
    labels, columns = sample.labels, [sample.values(i) for i in lr_part]
    if drop and columns:
        complete = [None not in row for row in zip(*columns)]
        labels = list(compress(labels, complete))
        columns = [list(compress(column, complete)) for column in columns]
    features = [_feature(i, c, i in sample.numeric) for i, c in zip(lr_part, columns)]
    groups: dict[Values, list[int]] = {}
    for (t, *row), N in Counter(zip(labels, *columns)).items():
        groups.setdefault(tuple(row), [0] * sample.r_T)[t] = N
    return Design(features, groups)


def encode(
    features: Sequence[Feature], columns: Sequence[Values], rows: int
) -> Iterator[list[float]]:
    """Design rows, from a column of values for each feature."""
    parts = [feature.encode(column) for feature, column in zip(features, columns)]
    return (list(chain.from_iterable(row)) for row in zip([()] * rows, *parts))


def _feature(i: int, values: Values, numeric: bool) -> Feature:
    observed = [value for value in values if value is not None]
    if numeric:
        # Far from 0, as timestamps are, the intercept would cancel all digits of a term.
        low, high = min(observed, default=0), max(observed, default=0)
        origin = low if abs(low) > 1e4 * (high - low) else 0
        mean = math.fsum(value - origin for value in observed) / max(1, len(observed))
        return Feature(i, None, [mean], origin)
    sizes = Counter(observed)
    levels = sorted(sizes)
    return Feature(i, levels, [sizes[k] / len(observed) for k in levels[1:]])
