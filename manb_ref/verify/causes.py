"""The causes that can be named. Each changes the problem, and the real model solves that.

To add one, add an entry below. It is named only if it reproduces a program's numbers.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

from ..hybrid.boundary import GAUSSIAN, METHODS, gaussian_plans, search
from ..manb.algorithm import ln_train
from ..manb.logarithms import lnfact_table
from ..models.boundary import as_sample
from ..models.manb import ManbFit, counts_of
from . import problems
from .problems import MISSING, Problem, Rows, Tables, with_options, with_tables

Options = dict[str, Any]  # by keyword; None is the option left out
Change = Callable[[Problem, Any], Problem | Options | None]
MANB, BAYES, LOGISTIC = ["manb"], ["manb", "nb"], ["lr", "hybrid"]


@dataclass(frozen=True, eq=False)
class Cause:
    """`change` takes a problem and one of `values`.

    It gives another problem; or options, if the cause is one of ours; or None if it
    changes nothing here.
    """

    id: str
    stage: str  # of the ladder; a program is given at most one cause for each
    description: str
    change: Change
    models: Sequence[str] = (*BAYES, *LOGISTIC)
    values: Callable[[Problem], Iterable[Any]] = lambda problem: [None]


def given(**options: Any) -> Change:
    return lambda problem, _: options


def on_rows(change: Callable[[Rows], Rows]) -> Change:
    """Other training rows."""

    def changed(problem: Problem, _: Any) -> Problem | None:
        (header, *rows), test = problem.tables
        if (others := change(rows)) in (rows, []):
            return None
        return with_tables(problem, Tables([header, *others], test))

    return changed


def on_arcs(prior: Callable[[ManbFit, int], float]) -> Change:
    """Another arc prior for each predictor, from its place among those selected."""

    def changed(problem: Problem, _: Any) -> Problem | None:
        fit = cast(ManbFit, problem.fit)
        priors = {i: prior(fit, k) for k, i in enumerate(fit.selected)}
        if all(p == float(fit.arc_prior(i)) for i, p in priors.items()):
            return None
        named = {fit.schema.names[i]: p for i, p in priors.items()}
        return with_options(problem, arc_prior=named, arc_priors=None)

    return changed


def _respelt(problem: Problem, old: str, new: str) -> Problem | None:
    """With one text for another, in the columns of categories."""
    if not any(old in row for rows in problem.tables for row in rows):
        return None
    levels = problem.levels
    changes = [{old: new} if x in levels else {} for x in problem.tables.train[0]]
    train, test = (
        [header, *(list(map(dict.get, changes, row, row)) for row in rows)]
        for header, *rows in problem.tables
    )
    return with_tables(problem, Tables(train, test))


def _declared(problem: Problem, more: dict[str, list[str]]) -> Problem | None:
    levels = {name: own + more[name] for name, own in problem.levels.items()}
    return with_options(problem, levels=levels) if any(more.values()) else None


def _with_r(problem: Problem, r: int) -> Problem | None:
    spare = [f"unused {k}x" for k in range(r)]
    more = {x: spare[len(own) :] for x, own in problem.levels.items()}
    return _declared(problem, more)


def _likely_r(problem: Problem) -> range:
    largest = max(map(len, problem.levels.values()), default=0)
    return range(max(largest, 3), largest + 4)


def _likely_gaps(problem: Problem) -> list[str]:
    marks = {"0", "-1", "9", "99", "999", "none", "None", "unknown", "missing", "nil"}
    return sorted(marks.intersection(x for own in problem.levels.values() for x in own))


def _folded(problem: Problem, _: Any) -> Options | None:
    twins = (len({*map(str.lower, own)}) < len(own) for own in problem.levels.values())
    return {"ignore_case": True} if any(twins) else None


def _all_categories(problem: Problem, _: Any) -> Options | None:
    """Not where that would give a logistic fit a great many terms."""
    columns = zip(problem.fit.schema.codings, problem.data.columns)
    values = sum(len(x.values) for coding, x in columns if coding.cuts is not None)
    fits = values <= 30 or isinstance(problem.fit, ManbFit)
    return {"categorical": "all", "numeric": None} if values and fits else None


def _no_search(problem: Problem, _: Any) -> Options | None:
    if len(problem.fit.schema.names) > 40 and not isinstance(problem.fit, ManbFit):
        return None
    return {"select": "all"} | dict.fromkeys(["methods", "tests", "alpha"])


def as_option(key: str) -> Change:
    """The value as this option, where that has any effect."""
    return lambda problem, x: None if key in problem.fit.settings.idle() else {key: x}


def _uniform(problem: Problem, _: Any) -> Options:
    classes = problem.fit.schema.classes
    return {"class_prior": dict.fromkeys(classes, f"1/{len(classes)}")}


def _arc_prior(problem: Problem, prior: Any) -> Options:
    return {"arc_prior": None if prior is None else str(prior), "arc_priors": None}


def _as_one_number(problem: Problem, _: Any) -> Problem | None:
    data, settings = problem.data, problem.fit.settings
    kept = [one for one in problem.searches if one.against is None]
    if len(kept) == len(problem.searches):
        return None
    tests = [test for test in settings.tests or GAUSSIAN if test in GAUSSIAN]
    y = [t + 1.0 for t in data.y]
    plans = gaussian_plans(as_sample(data), settings.methods, tests, y)
    return problems.with_searches(
        problem, kept + [search(x, settings.alpha) for x in plans]
    )


def _misprinted(fit: ManbFit, k: int) -> float:
    """The prior that multiplies the arc's odds as the lost factors of Eq. 6 do."""
    i, a = fit.selected[k], float(fit.settings.smoothing)
    counts, prior = counts_of(fit.schema, i), float(fit.arc_prior(i))
    if not (lost := counts[len(counts[0]) :]) or prior == 0:
        return prior
    lnfact = lnfact_table(sum(map(sum, lost)) + len(counts))
    factors = math.exp(ln_train(lost, prior, lnfact, a).ln_dependent)
    return prior / (prior + (1 - prior) * factors)


def _selected(fit: ManbFit, k: int) -> float:
    return float(fit.learnt[k].ln_arc > fit.learnt[k].ln_no_arc + 1e-9)


# Several causes are applied in the order in which they stand here.
# fmt: off
OF_THE_TABLE = [  # for these it must be read again
    Cause("first-row-lost", "output", "the first training row is lost, as if it were a header",
          on_rows(lambda rows: rows[1:])),
    Cause("last-row-lost", "output", "the last training row is lost",
          on_rows(lambda rows: rows[:-1])),
    Cause("complete-cases", "training-gaps", "a training row with any gap is left out",
          on_rows(lambda rows: [row for row in rows if MISSING not in row])),
    Cause("missing-as-level", "training-gaps", "a gap is an ordinary value",
          lambda problem, _: _respelt(problem, MISSING, "a gap")),
    Cause("value-as-gap", "values", "a value is taken for a gap",
          lambda problem, value: _respelt(problem, value, MISSING), values=_likely_gaps),
    Cause("case-folded", "values", "values that differ only in letter case are one", _folded),
    Cause("all-categorical", "discretisation", "every distinct number is a category",
          _all_categories),
    Cause("levels-include-test", "test-gaps", "r_i also counts values that only the test file has",
          lambda problem, _: _declared(problem, problem.unseen())),
    Cause("declared-levels", "estimates", "one r_i serves all predictors",
          _with_r, [*BAYES, "hybrid"], _likely_r),
    Cause("missing-footnote", "estimates", "every predictor has a MISSING value",
          given(missing="level")),
    Cause("missing-skipped", "estimates", "a gap drops its factor", given(missing="skip")),
]
OF_THE_MODEL = [
    Cause("no-search", "boundary", "every feature is used, with no search for a boundary",
          _no_search),
    Cause("class-as-number", "boundary", "the class coded as one number in the Gaussian search",
          _as_one_number),
    Cause("alpha", "boundary", "another significance level",
          as_option("alpha"), values=lambda _: [0.01, 0.1]),
    Cause("one-search", "boundary", "only one search",
          as_option("methods"), values=lambda _: METHODS),
    Cause("one-test", "boundary", "only one test",
          as_option("tests"), values=lambda _: ["mi", "x2"]),
    Cause("threshold", "partition", "another bound on norMI",
          as_option("threshold"), ["hybrid"], lambda _: [0.01, 0.1, 0.2]),
    Cause("lr-missing", "training-gaps", "the logistic fit treats incomplete rows the other way",
          as_option("lr_missing"), LOGISTIC, lambda _: ["impute", "drop"]),
    Cause("no-ridge", "lr-part", "no ridge, and pseudo-counts where the fit has no maximum",
          given(ridge=None), LOGISTIC),
    Cause("class-prior-unsmoothed", "class-prior", "P(t) is N_t / N, without adding one",
          given(class_prior="frequency"), BAYES),
    Cause("class-prior-smoothed", "class-prior", "P(t) adds one to each class",
          given(class_prior="add-one"), BAYES),
    Cause("class-prior-uniform", "class-prior", "P(t) is the same for every class",
          _uniform, BAYES),
    Cause("no-averaging", "arc-prior", "every arc is kept: naive Bayes, as with --model nb",
          given(arc_prior="1", arc_priors=None), MANB),
    Cause("arc-prior", "arc-prior", "another arc prior",
          _arc_prior, MANB, lambda _: [Fraction(1, 2), Fraction(0)]),
    Cause("arc-prior-default", "arc-prior", "the arc prior is min(1/2, 20/n) for n predictors",
          _arc_prior, MANB),
    Cause("arc-prior-swapped", "arc-prior", "the arc prior and its complement are swapped",
          on_arcs(lambda fit, k: float(1 - fit.arc_prior(fit.selected[k]))), MANB),
    Cause("eq6-outer-limit", "arc-weight", "Eq. 6 runs j to r_i, as misprinted, and not to r_T",
          on_arcs(_misprinted), MANB),
    Cause("hard-selection", "averaging", "an arc is kept if its posterior exceeds 1/2",
          on_arcs(_selected), MANB),
]
CAUSES = OF_THE_TABLE + OF_THE_MODEL
(ARC_PRIOR,) = (cause for cause in CAUSES if cause.id == "arc-prior")
PARAMETERS = [  # whose value may be any positive number, and is recovered
    ARC_PRIOR,
    Cause("smoothing", "estimates", "another weight added to every count",
          as_option("smoothing"), [*BAYES, "hybrid"]),
    Cause("ridge", "lr-part", "another ridge penalty on the slopes",
          as_option("ridge"), LOGISTIC),
]
# fmt: on
ORDERS = {  # these change no number, and only move ours
    "class-order": "the classes are in another order",
    "row-order": "the rows are in another order",
}
