"""A fault can spoil the tables of several stages. This tells which of them it is in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from ..hybrid.boundary import Search
from ..messages import InputError
from ..models.manb import EXPECTED_ARCS
from .diagnose import some_arc_prior_fits
from .problems import Problem, with_options, with_searches
from .programs import Unreadable
from .rungs import Rung
from .subject import Run
from .trial import Trial, tried

ONE_PREDICTOR = ("estimates", "arc-prior", "arc-weight", "averaging")
EARLY = ("class-prior", *ONE_PREDICTOR)
MAX_FEATURES = 5  # of which every subset is tried


def located(first: Rung, small: Run, runs: Mapping[Rung, Run]) -> str:
    """`first` is the first rung to fail, and `small` its failure once shrunk."""
    stage, problem, name = first.stage, small.problem, small.problem.fit.settings.name
    if small.failure or not small.trial:
        unreadable = isinstance(small.failure, Unreadable) and first.classes == 2
        return "output" if unreadable and stage in EARLY else stage
    if max(Counter(map(tuple, problem.tables.train)).values()) > 255:
        return "size"  # it needs so many equal rows
    if name == "manb" and (trial := runs[first].trial):
        n = len(problem.fit.selected)
        if stage == "size" and n >= 2 * EXPECTED_ARCS and some_arc_prior_fits([trial]):
            return "arc-prior"  # their n is not ours
        if stage == "product" and n == 1 and some_arc_prior_fits([small.trial]):
            return "arc-weight"
    named = {rung.name: run for rung, run in runs.items()}
    later = stage in (*ONE_PREDICTOR, "product", "lr-part", "partition")
    if later and problem.searches and _some_subset_gives(small.trial, _with_boundary):
        return "boundary"
    if name == "hybrid" and stage in ("lr-part", "partition"):
        other = _some_subset_gives(small.trial, _with_lr_part)
        return "partition" if other else "lr-part"
    if first.name == "overwhelming" and "padded" in named and named["padded"].agrees:
        return "product"  # the same predictor is right between two others
    if stage == "class-prior" and name == "lr":  # its P(t) is the fitted intercept
        return "lr-part"
    if stage == "class-prior" and problem.fit.settings.missing == "skip":
        # P(t) is the same for these two, whose predictors differ.
        moved = named["uniform"].differs(named["uniform-again"], 1e-3)
        return "estimates" if moved else stage
    if stage in ONE_PREDICTOR and name == "manb":
        single = (x.trial for rung, x in runs.items() if rung.stage in ONE_PREDICTOR)
        return _of_an_arc(stage, list(filter(None, single)))
    return stage


def _of_an_arc(stage: str, trials: Sequence[Trial]) -> str:
    """With one predictor, each weight in Eq. 3 is that of some arc prior."""
    if not all(trial.agrees or some_arc_prior_fits([trial]) for trial in trials):
        return "estimates" if stage == "estimates" else "averaging"
    by_classes = defaultdict(list)  # a prior may depend on their number
    for trial in trials:
        by_classes[len(trial.ours["classes"])].append(trial)
    wrong = (own for own in by_classes.values() if not all(x.agrees for x in own))
    return "arc-prior" if all(map(some_arc_prior_fits, wrong)) else "arc-weight"


def _with_boundary(problem: Problem, features: list[int]) -> Problem:
    return with_searches(problem, [Search("", "", features, [])])


def _with_lr_part(problem: Problem, features: list[int]) -> Problem:
    return with_options(problem, lr_part=features)


def _some_subset_gives(trial: Trial, changed: Callable[..., Problem]) -> bool:
    """Whether the problem that is made from some of the features has their answer."""
    n = len(trial.problem.fit.schema.names)
    for size in range(n + 1) if n <= MAX_FEATURES else ():
        for subset in combinations(range(n), size):
            with suppress(InputError):
                other = changed(trial.problem, list(subset))
                if tried(other, trial.theirs, trial.tolerance).agrees:
                    return True
    return False
