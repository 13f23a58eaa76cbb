"""Where a fault spoils the tables of several stages, telling which of them it is in."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import Any

from .._messages import InputError, collecting
from ..manb import conditional_estimate, marginal_estimate
from ..models._classifiers import Classifier
from ..models._manb import ManbFit
from ._runs import Run, differ, posed, received
from ._trial import Trial, tried

_ARC = ("arc-prior", "arc-weight", "averaging")
# Programs have conventions of their own here, so these cannot refute an earlier cause.
LATE = {"test-gaps", "training-gaps", "size"}
Interval = tuple[float, float]


def located(
    stage: str,
    failure: Run,
    causes: Sequence[str],
    runs: Mapping[tuple[str, str], Run],
    model: Classifier,
) -> str:
    """`stage` is that of the first failure. `runs` are by stage and the table's name."""
    if failure.reason:
        unreadable = failure.reason.startswith(("its output", "its result"))
        return "output" if unreadable and stage not in LATE else stage
    if causes in (["class-order"], ["row-order"]):
        return "output"
    named = {name: run for (_, name), run in runs.items()}
    settings = failure.problem.fit.settings
    if (
        "padded" in named
        and named["padded"].agrees
        and failure is named["overwhelming"]
    ):
        return "product"  # the same predictor is right among others
    if stage == "class-prior" and settings.model == "lr":
        # It has no P(t) but the intercept, which is fitted with the rest.
        return stage if "class-prior-twice" in causes else "lr-part"
    if stage == "class-prior" and not settings.data.missing_level:
        # P(t) is the same for these two, whose predictors differ.
        moved = differ(named["uniform"], named["uniform-again"], 1e-3)
        return "estimates" if moved else stage
    if settings.model == "manb" and stage in ("estimates", *_ARC):
        single = [run for (of, _), run in runs.items() if of in ("estimates", *_ARC)]
        factors = defaultdict(list)  # a prior may depend on the number of classes
        for trial in (run.trial for run in single if run.trial):
            factors[len(trial.ours["classes"])].append(_ln_factor(trial))
        if any(low > high for low, high in chain(*factors.values())):
            return "estimates" if stage == "estimates" else "averaging"
        shared = all(low <= high for low, high in map(_common, factors.values()))
        return "arc-prior" if shared else "arc-weight"
    if settings.model == "hybrid" and stage in ("lr-part", "partition"):
        names = failure.problem.fit.data.names
        subsets = list(chain(*(combinations(names, k) for k in range(len(names) + 1))))
        if any(_gives(failure, model, lr_part=subset) for subset in subsets):
            return "partition"
        if settings.search and any(_gives(failure, model, ignore=s) for s in subsets):
            return "boundary"
        return "lr-part"
    return stage


def _gives(run: Run, model: Classifier, **options: Any) -> bool:
    """Whether the model, with these options, gives their numbers."""
    assert run.trial
    try:
        _, fit, queries = posed(replace(model, **options), run.problem.tables)
    except InputError:
        return False
    with collecting():
        return tried(fit, queries, run.trial.theirs, run.trial.found.tolerance).agrees


def _ln_factor(trial: Trial) -> Interval:
    """By what the arc's odds must be multiplied to give their numbers; empty if by none.

    With one predictor, Eq. 1 and 3 make the posterior a mixture of P(t) and naive
    Bayes's. The odds of the latter's share are the arc's odds, times P(x) under the arc
    over P(x|D).
    """
    fit = trial.fit
    assert isinstance(fit, ManbFit)
    counts, a, (learnt,) = fit.data.N_ijk(0), float(fit.settings.smoothing), fit.learnt
    conditional = conditional_estimate(counts, smoothing=a)
    marginal = marginal_estimate(counts, smoothing=a)
    digits = max(2, min(trial.digits.decimals, trial.digits.significant))
    slack, intervals = 10.0**-digits + trial.found.tolerance, []
    for k, row in zip(trial.queries.codes[0], received(trial)):
        joint = [P_t * P[k] for P_t, P in zip(fit.class_prior, conditional)]
        known = learnt.ln_arc - learnt.ln_no_arc + math.log(sum(joint) / marginal[k])
        for p, P_t, part in zip(row, fit.class_prior, joint):
            if p is not None and abs(reach := part / sum(joint) - P_t) > 1e-6:
                low, high = sorted(
                    [(p - slack - P_t) / reach, (p + slack - P_t) / reach]
                )
                if not (low <= 1 and high >= 0):
                    return math.inf, -math.inf
                intervals.append((_logit(low) - known, _logit(high) - known))
    return _common(intervals)


def _common(intervals: list[Interval]) -> Interval:
    lows, highs = zip((-math.inf, math.inf), *intervals)
    return max(lows), min(highs)


def _logit(p: float) -> float:
    return math.log(p / (1 - p)) if 0 < p < 1 else math.copysign(math.inf, p - 0.5)
