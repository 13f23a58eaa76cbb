"""A fault can spoil the tables of several stages. This tells which of them it is in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from ..hybrid.boundary import Search
from ..messages import InputError
from ..models.manb import EXPECTED_ARCS
from .agreement import Trial, tried
from .diagnose import some_arc_prior_fits
from .problems import Problem, with_options, with_searches
from .program import Run, Unreadable
from .tables import LadderTable

Runs = Mapping[LadderTable, Run]
ONE_PREDICTOR = ("estimates", "arc-prior", "arc-weight", "averaging")
EARLY = ("class-prior", *ONE_PREDICTOR)
STUDIES = ("separation", "lifelike")  # whose tables need a hard search too
MAX_FEATURES = 5  # of which every subset is tried


def located(first: LadderTable, small: Run, runs: Runs, proven: bool) -> str | None:
    """`first` is the first table to fail, and `small` its failure once shrunk.

    Unless that table is `proven` to test what it says, its own stage is no guide.
    """
    stage, problem, name = first.stage, small.problem, small.problem.fit.settings.name
    columns = len(problem.fit.schema.names)
    if stage == "training-gaps" and not any("?" in x for x in problem.tables.train):
        proven = False  # it fails without them
    hard_search = stage in STUDIES or first.name == "strong"
    if small.trial and not small.failure and (hard_search or not proven):
        # A lone feature may be idle for any reason, such as a cut that was not made.
        searched = problem.searches and columns > 1
        if searched and _some_subset_gives(small.trial, _with_boundary):
            return "boundary"
        if name == "hybrid" and _some_subset_gives(small.trial, _with_lr_part):
            return "partition"
        if searched and columns > MAX_FEATURES and stage == "separation":
            return None  # no subset was tried
    if not proven or (first.name, name) == ("constant", "hybrid"):  # any step may trip
        return None
    if small.failure or not small.trial:
        unreadable = isinstance(small.failure, Unreadable) and first.classes == 2
        return "output" if unreadable and stage in EARLY else stage
    if max(Counter(map(tuple, problem.tables.train)).values()) > 255:
        return "size"  # it needs so many equal rows
    if name == "manb" and (trial := runs[first].trial):
        n = len(problem.fit.selected)
        many = (
            n >= 2 * EXPECTED_ARCS if stage == "size" else stage == "product" and n > 1
        )
        if many and some_arc_prior_fits([trial]):
            return "arc-prior"  # their n is not ours
        if stage == "product" and n == 1 and some_arc_prior_fits([small.trial]):
            return "arc-weight"
    named = {table.name: run for table, run in runs.items()}
    later = stage in (*ONE_PREDICTOR, "product", "lr-part", "partition")
    if later and problem.searches and _some_subset_gives(small.trial, _with_boundary):
        return "boundary"
    if name == "hybrid" and stage in ("lr-part", "partition"):
        other = _some_subset_gives(small.trial, _with_lr_part)
        if columns > MAX_FEATURES:
            return None  # no subset was tried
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
        single = (x.trial for table, x in runs.items() if table.stage in ONE_PREDICTOR)
        return _of_an_arc(stage, list(filter(None, single)))
    return None if (stage, columns) == ("product", 1) else stage  # nothing is joined


def _of_an_arc(stage: str, trials: Sequence[Trial]) -> str | None:
    """With one predictor, each weight in Eq. 3 is that of some arc prior."""
    if stage == "estimates" and any(map(_has_no_arc, trials[:2])):
        return None
    if not all(trial.agrees or some_arc_prior_fits([trial]) for trial in trials):
        return "estimates" if stage == "estimates" else "averaging"
    by_classes = defaultdict(list)  # a prior may depend on their number
    for trial in trials:
        by_classes[len(trial.ours["classes"])].append(trial)
    wrong = (own for own in by_classes.values() if not all(x.agrees for x in own))
    return "arc-prior" if all(map(some_arc_prior_fits, wrong)) else "arc-weight"


def _has_no_arc(trial: Trial) -> bool:
    """Then Eq. 3 to 7 may be at fault as well as the counts."""
    return tried(with_options(trial.problem, arc_prior=0), trial.theirs, None).agrees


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
