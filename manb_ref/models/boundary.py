"""A `Dataset` as the hybrid's steps take it, and the boundary search on it."""

from ..data.dataset import Dataset
from ..hybrid.boundary import GAUSSIAN, Search, papers_tests, plans, search
from ..hybrid.sample import Sample
from ..messages import InputError, quote
from ..progress import track
from .settings import Settings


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
    every_search = track(plans(sample, settings.methods, tests), "boundary: search")
    return [search(plan, settings.alpha) for plan in every_search]
