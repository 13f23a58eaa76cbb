"""A fault can spoil the tables of several stages. This tells which of them it is in."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from ..hybrid.boundary import Search
from ..messages import InputError, collecting
from .diagnose import some_arc_prior_fits
from .problems import Problem, with_options, with_searches
from .programs import Unreadable
from .rungs import Rung
from .subject import Run
from .trial import Trial, tried

ONE_PREDICTOR = ("estimates", "arc-prior", "arc-weight", "averaging")
MAX_SUBSETS = 5  # features, of which every subset is tried


def located(first: Rung, small: Run, runs: Mapping[Rung, Run]) -> str:
    """`first` is the first rung to fail, and `small` its failure once shrunk."""
    stage, failure, settings = first.stage, runs[first], small.problem.fit.settings
    if small.failure or not small.trial:
        plain = first.classes() == 2 and stage in ("class-prior", *ONE_PREDICTOR)
        return "output" if plain and isinstance(small.failure, Unreadable) else stage
    named = {rung.name: run for rung, run in runs.items()}
    if stage not in ("output", "class-prior", "discretisation", "values", "size"):
        if small.problem.searches and _gives(
            small.trial, _other_boundaries(small.problem)
        ):
            return stage if "gaps" in stage else "boundary"
    if stage in ("lr-part", "partition") and settings.name == "hybrid":
        parts = (
            with_options(small.problem, lr_part=x) for x in _subsets(small.problem)
        )
        return "partition" if _gives(small.trial, parts) else stage
    if first.name == "overwhelming" and "padded" in named and named["padded"].agrees:
        return "product"  # the same predictor is right between two others
    if stage == "class-prior" and settings.name == "lr":
        return (
            "lr-part"  # it has no P(t) but the intercept, which is fitted with the rest
        )
    if (
        stage == "class-prior"
        and settings.missing == "skip"
        and "uniform-again" in named
    ):
        # P(t) is the same for these two, whose predictors differ.
        return (
            "estimates"
            if named["uniform"].differs(named["uniform-again"], 1e-3)
            else stage
        )
    if stage in ONE_PREDICTOR and settings.name == "manb" and failure.trial:
        single = [
            run.trial
            for x, run in runs.items()
            if x.stage in ONE_PREDICTOR and run.trial
        ]
        return _of_an_arc(stage, single)
    return stage


def _of_an_arc(stage: str, trials: Sequence[Trial]) -> str:
    """With one predictor, each weight in Eq. 3 is that of some arc prior."""
    if not all(trial.agrees or some_arc_prior_fits([trial]) for trial in trials):
        return "estimates" if stage == "estimates" else "averaging"
    for r_T in {
        len(trial.ours["classes"]) for trial in trials
    }:  # a prior may depend on it
        alike = [trial for trial in trials if len(trial.ours["classes"]) == r_T]
        if not (all(trial.agrees for trial in alike) or some_arc_prior_fits(alike)):
            return "arc-weight"
    return "arc-prior"


def _subsets(problem: Problem) -> list[Sequence[int]]:
    n = len(problem.fit.schema.names)
    sizes = range(n + 1) if n <= MAX_SUBSETS else ()
    return [subset for size in sizes for subset in combinations(range(n), size)]


def _other_boundaries(problem: Problem) -> Iterator[Problem]:
    for subset in _subsets(problem):
        yield with_searches(problem, [Search("", "", list(subset), [])])


def _gives(trial: Trial, problems: Iterator[Problem]) -> bool:
    """Whether the answer to one of these is theirs."""
    try:
        with collecting():
            return any(tried(x, trial.theirs, trial.tolerance).agrees for x in problems)
    except InputError:
        return False
