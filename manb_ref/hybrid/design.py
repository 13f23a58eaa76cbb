"""The LR part: from features to the columns of a design, and to a query's row."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress

from .linear import Vector, dot
from .logistic import LogisticFit
from .sample import Sample, Values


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


def design(sample: Sample, lr_part: Sequence[int], drop: bool = False) -> Design:
    """With `drop`, only the rows that are complete on these features are used."""
    labels, columns = sample.labels, [sample.values(i) for i in lr_part]
    if drop and columns:
        complete = [None not in row for row in zip(*columns)]
        labels = list(compress(labels, complete))
        columns = [list(compress(column, complete)) for column in columns]
    features = [feature(i, c, i in sample.numeric) for i, c in zip(lr_part, columns)]
    groups: dict[Values, list[int]] = {}
    for (t, *row), N in Counter(zip(labels, *columns)).items():
        groups.setdefault(tuple(row), [0] * sample.r_T)[t] = N
    return Design(features, groups)


def feature(i: int, values: Values, numeric: bool) -> Feature:
    observed = [value for value in values if value is not None]
    if not numeric:
        sizes = Counter(observed)
        levels = sorted(sizes)
        return Feature(i, levels, [sizes[k] / len(observed) for k in levels[1:]])
    if not observed:
        return Feature(i, None, [0.0])
    # Far from 0, as timestamps are, the intercept would cancel all digits of a term.
    mean = math.fsum(observed) / len(observed)
    origin = mean if abs(mean) > 1e4 * (max(observed) - min(observed)) else 0
    if abs(origin) >= 2**53:  # such values are ints, and a float would round them
        origin = int(origin)
    offset = math.fsum(value - origin for value in observed) / len(observed)
    return Feature(i, None, [offset], origin)


def encode(
    features: Sequence[Feature], columns: Sequence[Values], rows: int
) -> Iterator[list[float]]:
    """Design rows, from a column of values for each feature."""
    parts = [feature.encode(column) for feature, column in zip(features, columns)]
    return (list(chain.from_iterable(row)) for row in zip([()] * rows, *parts))


def query_rows(
    features: Sequence[Feature], fit: LogisticFit, columns: Sequence[Values], rows: int
) -> Iterator[list[float]]:
    """Design rows that keep the relations which held in every training row.

    Where only some of a feature's indicators are redundant, the order of its levels
    decides which are dropped. That changes no prediction for a row that keeps the
    relations. In any other row, the feature's indicators are moved until it does.
    """
    repairs = repairs_for(features, fit)
    return (repaired([1.0, *x], repairs)[1:] for x in encode(features, columns, rows))


Repair = tuple[Vector, Vector]  # a relation v, and a move u with v . u = 1


def repairs_for(features: Sequence[Feature], fit: LogisticFit) -> list[Repair]:
    """Each move is the indicators' covariance times v, which favours no level."""
    relations = {a + 1: v for a, v in zip(fit.redundant, fit.relations)}
    repairs: list[Repair] = []
    start = 1
    for f in features:
        end = start + len(f.means)
        own = [v for a, v in relations.items() if start <= a < end]
        if len(own) < len(f.means):  # else the feature has no effect at all
            for v in own:
                mean, u = dot(f.means, v[start:end]), [0.0] * len(v)
                u[start:end] = [m * (v_a - mean) for m, v_a in zip(f.means, v[start:])]
                u = repaired(u, repairs)  # so that it undoes no earlier repair
                size = dot(v, u)
                repairs.append((v, [u_a / size for u_a in u]))
        start = end
    return repairs


def repaired(x: list[float], repairs: Sequence[Repair]) -> list[float]:
    for v, u in repairs:
        breach = dot(v, x)
        if abs(breach) > 1e-9:  # else only rounding
            x = [x_a - breach * u_a for x_a, u_a in zip(x, u)]
    return x
