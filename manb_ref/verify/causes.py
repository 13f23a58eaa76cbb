"""The causes that can be named. Each changes the problem, and the real model solves that.

To add one, add an entry to CAUSES. It is named only if it reproduces a program's numbers.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

from ..hybrid.boundary import GAUSSIAN, gaussian_plans, search
from ..manb.algorithm import ln_train
from ..manb.logarithms import lnfact_table
from ..models.boundary import as_sample
from ..models.manb import ManbFit, counts_of
from .problems import (
    GAP,
    Problem,
    Rows,
    Tables,
    with_options,
    with_searches,
    with_tables,
)

Options = dict[str, Any]  # by keyword; None is the option left out
BAYES, LOGISTIC = ("manb", "nb"), ("lr", "hybrid")


@dataclass(frozen=True, eq=False)
class Cause:
    """It has `options` if it is one of ours, and else `change`.

    Each takes the problem and the cause's value. `change` gives None for no change.
    """

    id: str
    description: str
    stage: str  # of the ladder; a program is given at most one cause for each
    options: Callable[[Problem, Any], Options] | None = None
    change: Callable[[Problem, Any], Problem | None] | None = None
    models: Sequence[str] = (*BAYES, *LOGISTIC)
    values: Callable[[Problem], Iterable[Any]] = lambda problem: [None]  # to try


def given(**options: Any) -> Callable[[Problem, Any], Options]:
    return lambda problem, _: options


def on_tables(
    change: Callable[[Rows, Rows], Tables],
) -> Callable[[Problem, Any], Problem | None]:
    def changed(problem: Problem, _: Any) -> Problem | None:
        tables = change(*problem.tables)
        return None if tables == problem.tables else with_tables(problem, tables)

    return changed


def on_rows(change: Callable[[Rows], Rows]) -> Callable[[Problem, Any], Problem | None]:
    """A change to the training rows below the header."""
    return on_tables(lambda train, test: Tables([train[0], *change(train[1:])], test))


def on_arcs(
    prior: Callable[[ManbFit, int], float],
) -> Callable[[Problem, Any], Problem]:
    """Another arc prior for each predictor, from its place among those selected."""

    def changed(problem: Problem, _: Any) -> Problem:
        fit = cast(ManbFit, problem.fit)
        priors = {name: prior(fit, k) for k, name in enumerate(fit.named(fit.selected))}
        return with_options(problem, arc_prior=priors, arc_priors=None)

    return changed


def _respelt(problem: Problem, old: str, new: str) -> Problem | None:
    """With one text for another, in the columns of categories."""
    (header, *train), (names, *test) = problem.tables
    words = {
        i for i, coding in enumerate(problem.fit.schema.codings) if coding.cuts is None
    }

    def respelt(rows: Rows) -> Rows:
        return [
            [new if x == old and i in words else x for i, x in enumerate(row)]
            if old in row
            else row
            for row in rows
        ]

    tables = Tables([header, *respelt(train)], [names, *respelt(test)])
    return None if tables == problem.tables else with_tables(problem, tables)


def _without_last(train: Rows, test: Rows) -> Tables:
    """A constant column in its place tells nothing, and leaves n as it was."""
    return Tables(
        [train[0], *([*row[:-2], "0", row[-1]] for row in train[1:])],
        [test[0], *([*row[:-1], "0"] for row in test[1:])],
    )


def _filled(train: Rows, test: Rows) -> Tables:
    if not any(GAP in row for row in [*train, *test]):
        return Tables(train, test)
    columns = (
        Counter(sorted(x for x in cells if x != GAP)) for cells in zip(*train[1:])
    )
    modes = [max(seen, key=seen.__getitem__, default=GAP) for seen in columns]
    filled = [
        [[m if x == GAP else x for x, m in zip(row, modes)] for row in rows]
        for rows in (train, test)
    ]
    return Tables(*filled)


def _levels(problem: Problem) -> dict[str, list[str]]:
    schema = problem.fit.schema
    pairs = zip(schema.names, schema.codings)
    return {name: list(coding.levels) for name, coding in pairs if coding.cuts is None}


def _declared(problem: Problem, more: dict[str, list[str]]) -> Problem | None:
    levels = {name: own + more[name] for name, own in _levels(problem).items()}
    return with_options(problem, levels=levels) if any(more.values()) else None


def _with_test_values(problem: Problem, _: Any) -> Problem | None:
    levels, (names, *rows) = _levels(problem), problem.tables.test
    cells = dict(zip(names, zip(*rows)))
    return _declared(
        problem, {x: sorted({*cells[x]} - {*levels[x], GAP}) for x in levels}
    )


def _with_r(problem: Problem, r: int | None) -> Problem | None:
    r = r or _largest_r(problem)
    spare = [f"unused {chr(65 + k % 26) * (1 + k // 26)}" for k in range(r)]
    return _declared(
        problem, {x: spare[len(own) :] for x, own in _levels(problem).items()}
    )


def _largest_r(problem: Problem) -> int:
    return max(map(len, _levels(problem).values()), default=0)


def _likely_r(problem: Problem) -> list[int | None]:
    return [*range(max(_largest_r(problem), 3), _largest_r(problem) + 4), None]


def _likely_gaps(problem: Problem) -> list[str]:
    marks = {"0", "-1", "9", "99", "999", "none", "unknown", "missing", "nil", "n", "x"}
    values = {x for levels in _levels(problem).values() for x in levels}
    return sorted(x for x in values if x.lower() in marks)


def _uniform(problem: Problem, _: Any) -> Options:
    classes = problem.fit.schema.classes
    return {"class_prior": dict.fromkeys(classes, f"1/{len(classes)}")}


def _as_one_number(problem: Problem, _: Any) -> Problem | None:
    if all(one.against is None for one in problem.searches):
        return None
    data, settings = problem.data, problem.fit.settings
    tests = list(dict.fromkeys(x.test for x in problem.searches if x.test in GAUSSIAN))
    plans = gaussian_plans(
        as_sample(data), settings.methods, tests, [t + 1.0 for t in data.y]
    )
    others = [one for one in problem.searches if one.against is None]
    return with_searches(
        problem, others + [search(plan, settings.alpha) for plan in plans]
    )


def _misprinted(fit: ManbFit, k: int) -> float:
    """The prior that multiplies the arc's odds as the lost factors of Eq. 6 do."""
    i, a = fit.selected[k], float(fit.settings.smoothing)
    counts, prior = counts_of(fit.schema, i), float(fit.arc_prior(i))
    if len(counts) <= len(counts[0]) or prior == 0:
        return prior
    lnfact = lnfact_table(sum(map(sum, counts)) + len(counts))
    lost = ln_train(counts[len(counts[0]) :], prior, lnfact, a).ln_dependent
    return prior / (prior + (1 - prior) * math.exp(lost))


def _arc_prior(problem: Problem, prior: Any) -> Options:
    return {"arc_prior": prior if prior is None else str(prior), "arc_priors": None}


def _has_case(problem: Problem) -> list[None]:
    folded = (
        len({*map(str.lower, own)}) < len(own) for own in _levels(problem).values()
    )
    return [None] if any(folded) else []


def _has_numbers(problem: Problem) -> list[None]:
    return [None] if len(_levels(problem)) < len(problem.fit.schema.names) else []


# Several causes are applied in the order in which they stand here.
# fmt: off
OF_THE_TABLE = [  # these need it read again
    Cause("first-row-lost", "the first training row is lost, as if it were a header",
          "output", change=on_rows(lambda rows: rows[1:])),
    Cause("last-row-lost", "the last training row is lost",
          "output", change=on_rows(lambda rows: rows[:-1])),
    Cause("last-predictor-lost", "the last predictor is not used",
          "product", change=on_tables(_without_last)),
    Cause("complete-cases", "a training row with any gap is left out",
          "training-gaps", change=on_rows(lambda rows: [x for x in rows if GAP not in x])),
    Cause("gaps-filled", "a gap takes the commonest value of its column",
          "test-gaps", change=on_tables(_filled)),
    Cause("missing-as-level", "a gap is an ordinary value",
          "training-gaps", change=lambda problem, _: _respelt(problem, GAP, "a gap")),
    Cause("value-as-gap", "a value is taken for a gap",
          "values", change=lambda problem, x: _respelt(problem, x, GAP), values=_likely_gaps),
    Cause("case-folded", "values that differ only in letter case are one",
          "values", given(ignore_case=True), values=_has_case),
    Cause("all-categorical", "every distinct number is a category",
          "discretisation", given(categorical="all", numeric=None), values=_has_numbers),
    Cause("levels-include-test", "r_i also counts the values that only the test file has",
          "test-gaps", change=_with_test_values),
    Cause("declared-levels", "one r_i serves all predictors, the largest unless it is given",
          "estimates", change=_with_r, models=(*BAYES, "hybrid"), values=_likely_r),
    Cause("missing-footnote", "every predictor has a MISSING value",
          "estimates", given(missing="level")),
    Cause("missing-skipped", "a gap drops its factor",
          "estimates", given(missing="skip")),
]
OF_THE_MODEL = [
    Cause("no-search", "every feature is used, with no search for a boundary",
          "boundary", given(select="all", methods=None, tests=None, alpha=None)),
    Cause("class-as-number", "the class coded as one number in the Gaussian search, not each class against the rest",
          "boundary", change=_as_one_number),
    Cause("lr-missing", "incomplete training rows get the other --lr-missing treatment",
          "training-gaps", lambda problem, rule: {"lr_missing": rule}, models=LOGISTIC,
          values=lambda problem: ["impute", "drop"]),
    Cause("pseudo-counts", "no ridge, and pseudo-counts where the fit has no maximum",
          "lr-part", given(ridge=None), models=LOGISTIC),
    Cause("class-prior-unsmoothed", "P(t) is N_t / N, without adding one",
          "class-prior", given(class_prior="frequency"), models=BAYES),
    Cause("class-prior-smoothed", "P(t) adds one to each class",
          "class-prior", given(class_prior="add-one"), models=BAYES),
    Cause("class-prior-uniform", "P(t) is the same for every class",
          "class-prior", _uniform, models=BAYES),
    Cause("no-averaging", "every arc is kept: plain naive Bayes, as with --model nb",
          "arc-prior", given(arc_prior="1", arc_priors=None), models=["manb"]),
    Cause("arc-prior", "another arc prior",
          "arc-prior", _arc_prior, models=["manb"], values=lambda problem: [Fraction(1, 2), Fraction(0)]),
    Cause("arc-prior-default", "the arc prior is min(1/2, 20/n) for n predictors",
          "arc-prior", _arc_prior, models=["manb"]),
    Cause("eq6-outer-limit", "Eq. 6 runs j to r_i, as misprinted, and not to r_T",
          "arc-weight", change=on_arcs(_misprinted), models=["manb"]),
    Cause("hard-selection", "an arc is kept if its posterior exceeds 1/2, and not averaged",
          "averaging", change=on_arcs(lambda fit, k: float(fit.learnt[k].ln_arc > fit.learnt[k].ln_no_arc)), models=["manb"]),
]
CAUSES = OF_THE_TABLE + OF_THE_MODEL
# The value of each of these is any positive number, and is recovered from their numbers.
ARC_PRIOR = Cause("arc-prior", "another arc prior", "arc-prior", _arc_prior, models=["manb"])
PARAMETERS = [
    ARC_PRIOR,
    Cause("smoothing", "another weight added to every count",
          "estimates", lambda problem, a: {"smoothing": a}, models=(*BAYES, "hybrid")),
    Cause("ridge", "another ridge penalty on the slopes",
          "lr-part", lambda problem, L: {"ridge": L}, models=LOGISTIC),
]
# fmt: on
ORDERS = {  # these change no number, and only move ours
    "class-order": "the classes are in another order",
    "row-order": "the rows are in another order",
}
