"""A `Dataset` as the hybrid's steps take it, and the boundary search on it."""

from collections.abc import Sequence
from itertools import count

from .._messages import InputError, note, quote
from .._progress import track
from ..data._counting import CrossCounter
from ..data._dataset import Dataset
from ..hybrid import Outcome
from ..hybrid._boundary import GAUSSIAN, Search, Tester, papers_tests, search
from ..hybrid._sample import CLASS, Sample, Values
from ._settings import SearchOptions

MAX_GAUSSIAN_WORK = 2.5e7  # the features times the cube of the boundary's size


def as_sample(data: Dataset) -> Sample:
    """Under --missing level, a gap in a categorical column is one more code."""
    y, r_T = data.classes.y, len(data.classes.counts)
    numeric = {i for i, coding in enumerate(data.codings) if coding.numeric}
    every = range(len(data.codings))
    counts = [data.counts[i] if i in numeric else data.N_ijk(i) for i in every]
    r = [*(len(table[0]) for table in counts), r_T]  # so CLASS is an index

    def codes(i: int) -> Sequence[int]:
        return y if i == CLASS else data.codes(i)

    def values(i: int) -> Values:
        if i in numeric:
            return data.numbers(i)
        return [None if code == r[i] else code for code in data.codes(i)]

    seen = [sum(map(any, zip(*table))) for table in counts]
    cells = CrossCounter(codes, r, len(y)).cells
    return Sample(y, r_T, seen, numeric, values, data.N_ijk, cells)


def find_boundaries(data: Dataset, options: SearchOptions) -> list[Search]:
    sample = as_sample(data)
    tests = options.tests or papers_tests(sample)
    gaussian = [test for test in tests if test in GAUSSIAN]
    for i, r in enumerate(sample.r):
        if gaussian and r > 1 and i not in sample.numeric:
            name = quote(data.names[i])
            raise InputError(
                f"--tests {gaussian[0]} needs numbers; {name} is categorical"
            )
    if gaussian and sample.numeric and sample.r_T > 2:
        note(
            "class order",
            "the Gaussian tests code the classes 1, 2, 3, ... in sorted order, so the "
            "boundary depends on that order; --tests mi,mi-adf,mi-sh does not",
        )
    ticks = iter(track(count(), "boundary search: test"))

    def watch(tester: Tester) -> Tester:
        def watched(test: str, x: int, given: frozenset[int]) -> Outcome:
            next(ticks)
            if test in GAUSSIAN:
                _refuse_a_runaway(len(given), len(sample.numeric), len(sample.labels))
            return tester(test, x, given)

        return watched

    return list(search(sample, options.methods, tests, options.alpha, watch))


def _refuse_a_runaway(size: int, features: int, rows: int) -> None:
    """With few rows, some feature always looks dependent, and each costs size squared."""
    few_rows = rows < max(features, 4 * size)
    if few_rows and size < rows - 2 and features * size**3 > MAX_GAUSSIAN_WORK:
        raise InputError(
            f"the Gaussian tests have taken in {size} of {features:,} features on {rows:,} "
            "rows, past the limit on their work; use --tests mi,mi-adf,mi-sh"
        )
