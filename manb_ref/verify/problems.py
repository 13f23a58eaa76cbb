"""`Problem`: rows and options, with the real model's solution; and ways to change one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..data.dataset import Dataset, make_dataset
from ..data.options import DataOptions
from ..data.queries import Queries, make_queries
from ..data.table import Heading, Table, column_of
from ..hybrid.boundary import Search
from ..messages import collecting
from ..models.classifiers import fit_of, queries_for, searches_for, train, training_of
from ..models.fit import Fit
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from ..models.settings import Settings
from ..options import checked
from ..text import as_csv

Rows = Sequence[Sequence[str]]
MISSING = "?"


class Tables(NamedTuple):
    """Plain text, with a header first and ? for a gap. Training has the class last."""

    train: Rows
    test: Rows

    def files(self) -> dict[str, str]:
        return {f"{k}.csv": "".join(as_csv(x)) for k, x in self._asdict().items()}


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    queries: Queries
    searches: Sequence[Search]
    fit: Fit  # which holds the options
    given: Tables | None = None  # if it was posed as plain tables

    @cached_property
    def tables(self) -> Tables:
        if self.given:
            return self.given
        schema, queries = self.fit.schema, self.queries
        train: list[Iterable[str]] = []
        test: list[Iterable[str]] = []
        for i, coding in enumerate(schema.codings):
            if coding.cuts is None:
                known, codes = dict(enumerate(coding.levels)), queries.codes[i]
                texts = (
                    known.get(x) or queries.text(i, k) for k, x in enumerate(codes)
                )
                train.append([known.get(x, MISSING) for x in self.data.codes(i)])
                test.append([text or MISSING for text in texts])
            else:
                train.append(map(_spelt, self.data.numbers(i)))
                test.append(map(_spelt, queries.numbers(i)))
        header = [*schema.names, schema.target if "class" in schema.names else "class"]
        labels = (schema.classes[t] for t in self.data.y)
        return Tables([header, *zip(*train, labels)], [header[:-1], *zip(*test)])

    @property
    def levels(self) -> dict[str, list[str]]:
        """Of the columns that hold categories."""
        columns = zip(self.fit.schema.names, self.fit.schema.codings)
        return {name: list(x.levels) for name, x in columns if x.cuts is None}

    def unseen(self) -> dict[str, list[str]]:
        """The test values that training lacks, by column."""
        cells = {name: set(column) for name, *column in zip(*self.tables.test)}
        return {x: sorted(cells[x] - {*own, MISSING}) for x, own in self.levels.items()}

    def probabilities(self) -> list[list[float]]:
        return [list(map(math.exp, x)) for x in self.fit.ln_posteriors(self.queries)]


def of_model(model: Any, X: Any) -> Problem:
    data, searches = training_of(model)
    return Problem(data, queries_for(model, X), searches, fit_of(model))


@collecting()  # the notes of a problem of our own making are not the user's
def posed(tables: Tables, settings: Settings, **options: Any) -> Problem:
    """The tables, read as files would be."""
    settings = checked(replace(settings, target=tables.train[0][-1], **options))
    data = make_dataset(_table(tables.train), None, settings)
    queries = make_queries(data.schema, _table(tables.test))
    searches = searches_for(data, settings)
    return Problem(data, queries, searches, train(data, settings, searches), tables)


def with_tables(problem: Problem, tables: Tables, **options: Any) -> Problem:
    """Other rows. Each column keeps its type, unless the options give it another."""
    words = problem.levels
    numbers = [name for name in problem.fit.schema.names if name not in words]
    types = {"numeric": numbers, "categorical": list(words)}
    return posed(tables, plain_settings(problem.fit), **types | options)


@collecting()
def with_options(problem: Problem, **options: Any) -> Problem:
    """The table is read again, or searched again, only if the options bear on that."""
    if options.keys() & DataOptions.__dataclass_fields__:
        return with_tables(problem, problem.tables, **options)
    settings, searches = replace(problem.fit.settings, **options), problem.searches
    data, settings = problem.data, checked(settings)
    if options.keys() & Settings.__dataclass_fields__:
        searches = searches_for(data, settings)
    return replace(problem, searches=searches, fit=train(data, settings, searches))


def with_searches(problem: Problem, searches: Sequence[Search]) -> Problem:
    return with_options(replace(problem, searches=searches))


def in_order(problem: Problem, classes: Sequence[str], **options: Any) -> Problem:
    """A logistic fit with the classes in this order."""
    (header, *rows), test = problem.tables
    place = {label: f"class {k:06}" for k, label in enumerate(classes)}
    rows = [[*row[:-1], place[row[-1]]] for row in rows]
    other = with_tables(problem, Tables([header, *rows], test), **options)
    named = replace(other.fit.schema.class_coding, levels=tuple(classes))
    schema = replace(other.fit.schema, class_coding=named)
    return replace(other, fit=replace(other.fit, schema=schema))


@collecting()
def plain_settings(fit: Fit) -> Settings:
    """Its options, as they apply to the plain tables, whose columns are elsewhere."""
    settings, schema = fit.settings, fit.schema
    options: dict[str, Any] = {"id": None, "ignore": (), "na": ()}
    if settings.levels:
        options["levels"] = {
            None if x is None else schema.names[schema.predictor(x, "--levels")]: values
            for x, values in settings.levels.items()
        }
    if isinstance(fit, HybridFit) and getattr(settings, "lr_part", None):
        options["lr_part"] = fit.named(fit.parts.lr)
    if isinstance(fit, ManbFit) and len(fit.arc_priors) > 1:
        # A name in this list need not be a predictor's, so its column may be dropped.
        names, given = schema.names, fit.arc_priors
        priors = {names[i]: given[i] for i in given if i is not None}
        rest = (vars(settings)["arc_prior"] or {}).get(None)
        options |= {"arc_priors": priors, "arc_prior": rest}
    return replace(settings, **options)


def has_a_tie(fit: Fit) -> bool:
    """Whether Algorithm 1 meets one, which the slides leave open."""
    if not isinstance(fit, HybridFit):
        return False
    threshold = vars(fit.settings).get("threshold", 0)
    high = [round(v, 9) for v in fit.parts.nor_mi.values() if v >= threshold]
    thirds = [move.runners_up for move in fit.parts.moves if move.runners_up]
    return len(set(high)) < len(high) or any(abs(s - t) < 1e-9 for s, t in thirds)


def lacks_one_maximum(fit: Fit) -> bool:
    """If so, the paper settles the predictions for the training rows alone."""
    lr = fit.logistic if isinstance(fit, HybridFit) else None
    return bool(lr and (not lr.converged or lr.pseudo_counts or lr.redundant))


def _table(rows: Rows) -> Table:
    heading = Heading(tuple(rows[0]), "the table", named=True)
    return Table(heading, list(map(column_of, zip(*rows[1:]))), range(len(rows) - 1))


def _spelt(number: float | None) -> str:
    return MISSING if number is None else repr(number).removesuffix(".0")
