"""A `Dataset` as the hybrid's steps take it, and the boundary search on it."""

from dataclasses import replace

from ..data.dataset import Dataset
from ..hybrid.boundary import GAUSSIAN, Plan, Search, papers_tests, plans, search
from ..hybrid.discrete import Outcome
from ..hybrid.sample import Sample
from ..messages import InputError, quote
from ..progress import track
from .settings import Settings

MAX_GIVEN = 300  # features that a Gaussian test is given
MAX_ROUND = 500_000  # the products that one round of Gaussian tests needs anew


def as_sample(data: Dataset) -> Sample:
    """Under --missing level, a gap in a categorical column is one more code."""
    schema = data.schema
    numeric = {i for i, coding in enumerate(schema.codings) if coding.cuts is not None}
    widths = [
        len(coding.levels) + (schema.missing_level and i not in numeric)
        for i, coding in enumerate(schema.codings)
    ]
    r_T = len(schema.classes)
    return Sample(data.y, r_T, data.codes, widths, numeric, data.numbers)


def find_boundaries(data: Dataset, settings: Settings) -> list[Search]:
    sample = as_sample(data)
    tests = settings.tests or papers_tests(sample)
    gaussian = [test for test in tests if test in GAUSSIAN]
    for i, r in enumerate(sample.r):
        if gaussian and r > 1 and i not in sample.numeric:
            name = quote(data.schema.names[i])
            raise InputError(
                f"--tests {gaussian[0]} needs numbers; {name} is categorical"
            )
    gappy = sum(None in data.numbers(i) for i in sample.numeric) if gaussian else 0
    waiting = dict(enumerate(plans(sample, settings.methods, tests)))
    # This one is the soonest to meet a limit, so it runs first and a refusal comes early.
    first = ("fast-iamb", "mi-g-sh")
    order = sorted(waiting, key=lambda k: (waiting[k].method, waiting[k].test) != first)
    done = {
        k: search(limited(waiting.pop(k), len(data), gappy), settings.alpha)
        for k in track(order, "boundary: search", len(order))
    }
    return [done[k] for k in sorted(done)]


def limited(plan: Plan, rows: int, gappy: int) -> Plan:
    """The same search, which gives up once it is plain that it would not end in time.

    Among many features, a Gaussian test always finds one more that looks dependent, and
    each makes the next round dearer. Each of the `gappy` features, those with gaps, has
    rows of its own, so its test can reuse nothing.
    """
    if plan.test not in GAUSSIAN:
        return plan
    features = len(plan.candidates)

    def tester(test: str, x: int, given: frozenset[int]) -> Outcome:
        z = len(given)
        costless = test != "mi-g-sh" and z >= rows - 2  # no degree of freedom is left
        work = max(features * z, (gappy - z) * z * z)
        if not costless and (z > MAX_GIVEN or work > MAX_ROUND):
            raise InputError(
                f"the Gaussian tests have taken in {z} of {features:,} features on "
                f"{rows:,} rows, past the limit on their work; use --tests mi,mi-adf,mi-sh"
            )
        return plan.tester(test, x, given)

    return replace(plan, tester=tester)
