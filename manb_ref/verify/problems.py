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
from ..models.classifiers import (
    Classifier,
    fit_of,
    queries_for,
    searches_for,
    train,
    training_of,
)
from ..models.fit import Fit
from ..models.hybrid import HybridFit
from ..models.manb import ManbFit
from ..models.settings import Settings
from ..options import Name, checked
from ..text import as_csv

Rows = Sequence[Sequence[str]]
GAP = "?"


class Tables(NamedTuple):
    """Plain text, with a header first and ? for a gap. Training has the class last."""

    train: Rows
    test: Rows

    def files(self) -> dict[str, str]:
        return {
            "train.csv": "".join(as_csv(self.train)),
            "test.csv": "".join(as_csv(self.test)),
        }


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
        data, schema = self.data, self.fit.schema
        columns: list[Iterable[str]] = []
        for i, coding in enumerate(schema.codings):
            if coding.cuts is None:
                columns.append(map([*coding.levels, GAP].__getitem__, data.codes(i)))
            else:
                columns.append(map(_spelt, data.numbers(i)))
        target = schema.target if "class" in schema.names else "class"
        rows = zip(*columns, (schema.classes[t] for t in data.y))
        return Tables(
            [[*schema.names, target], *rows], self.test(range(len(self.queries)))
        )

    def test(self, rows: Sequence[int]) -> Rows:
        """These test rows, in plain text under their header."""
        queries, schema, columns = self.queries, self.fit.schema, []
        for i, coding in enumerate(schema.codings):
            if coding.cuts is None:
                levels, codes = coding.levels, queries.codes[i]
                known = dict(enumerate(levels))
                columns.append(
                    [known.get(codes[k]) or queries.text(i, k) or GAP for k in rows]
                )
            else:
                numbers = queries.numbers(i)
                columns.append([_spelt(numbers[k]) for k in rows])
        return [list(schema.names), *zip(*columns)]

    def probabilities(self) -> list[list[float]]:
        return [
            list(map(math.exp, row)) for row in self.fit.ln_posteriors(self.queries)
        ]


def of_model(model: Classifier, X: Any) -> Problem:
    data, searches = training_of(model)
    return Problem(data, queries_for(model, X), searches, fit_of(model))


def posed(tables: Tables, settings: Settings, **options: Any) -> Problem:
    """The tables, read as a file would be."""
    with collecting():
        settings = checked(replace(settings, target=tables.train[0][-1], **options))
        data = make_dataset(_table(tables.train), None, settings)
        queries = make_queries(data.schema, _table(tables.test))
        searches = searches_for(data, settings)
        return Problem(data, queries, searches, train(data, settings, searches), tables)


def with_tables(problem: Problem, tables: Tables, **options: Any) -> Problem:
    """Other rows. Each column keeps its type, unless the options give it another."""
    types: dict[str, list[str]] = {"numeric": [], "categorical": []}
    schema, kept = problem.fit.schema, set(tables.test[0])
    for name, coding in zip(schema.names, schema.codings):
        if name in kept:
            types["categorical" if coding.cuts is None else "numeric"].append(name)
    return posed(tables, plain_settings(problem.fit), **types | options)


def with_options(problem: Problem, **options: Any) -> Problem:
    """The table is read again, or searched again, only if the options bear on that."""
    if options.keys() & DataOptions.__dataclass_fields__:
        return with_tables(problem, problem.tables, **options)
    with collecting():
        settings = checked(replace(problem.fit.settings, **options))
        searches = problem.searches
        if "select" in options:
            searches = searches_for(problem.data, settings)
        return replace(
            problem, searches=searches, fit=train(problem.data, settings, searches)
        )


def with_searches(problem: Problem, searches: Sequence[Search]) -> Problem:
    return with_options(replace(problem, searches=searches))


def with_test_rows(problem: Problem, rows: Sequence[int]) -> Problem:
    with collecting():
        queries = make_queries(problem.fit.schema, _table(problem.test(rows)))
    return replace(problem, queries=queries, given=None)


def in_order(
    problem: Problem, classes: Sequence[str], levels: dict[str, list[str]]
) -> Problem:
    """With the classes, and some columns' levels, in another order."""
    (header, *rows), test = problem.tables
    place = {label: f"class {k:06}" for k, label in enumerate(classes)}
    tables = Tables([header, *([*row[:-1], place[row[-1]]] for row in rows)], test)
    declared = plain_settings(problem.fit).levels or {}
    other = with_tables(problem, tables, levels=declared | levels)
    schema = replace(other.fit.schema, classes=list(classes))
    return replace(other, fit=replace(other.fit, schema=schema))


def plain_settings(fit: Fit) -> Settings:
    """Its options, as they apply to the plain tables, whose columns are elsewhere."""
    settings, names = fit.settings, fit.schema.names

    def named(column: Name | None) -> str | None:
        return None if column is None else names[fit.schema.predictor(column, "")]

    options: dict[str, Any] = {"id": None, "ignore": (), "na": ()}
    if settings.levels:
        options["levels"] = {named(x): values for x, values in settings.levels.items()}
    if isinstance(fit, HybridFit) and getattr(settings, "lr_part", None):
        options["lr_part"] = fit.named(fit.parts.lr)
    if isinstance(fit, ManbFit) and len(fit.arc_priors) > 1:
        # A name in this list need not be a predictor's, so its column may be dropped.
        priors = {names[i]: p for i, p in fit.arc_priors.items() if i is not None}
        rest = (getattr(settings, "arc_prior", None) or {}).get(None)
        options |= {
            "arc_priors": priors,
            "arc_prior": None if rest is None else {None: rest},
        }
    with collecting():
        return replace(settings, **options)


def conventions_needed(problem: Problem) -> set[str]:
    """What leaves the answer to a convention, in which right programs may differ."""
    fit, (_, *rows), found = problem.fit, problem.tables.test, set()
    for name, coding, cells in zip(fit.schema.names, fit.schema.codings, zip(*rows)):
        if coding.cuts is None:
            found |= {
                f"{name} never has {x}" for x in set(cells) - {*coding.levels, GAP}
            }
            found |= set() if coding.levels else {f"{name} is empty"}
    if isinstance(fit, HybridFit):
        threshold, lr = getattr(fit.settings, "threshold", 0), fit.logistic
        high = [round(v, 9) for v in fit.parts.nor_mi.values() if v >= threshold]
        thirds = [move.runners_up for move in fit.parts.moves if move.runners_up]
        tie = len(set(high)) < len(high) or any(abs(s - t) < 1e-9 for s, t in thirds)
        if tie or lr.pseudo_counts or lr.separation or lr.redundant or not lr.converged:
            found.add("no unique fit")
    return found


def _table(rows: Rows) -> Table:
    heading = Heading(tuple(rows[0]), "the table", named=True)
    return Table(heading, list(map(column_of, zip(*rows[1:]))), range(len(rows) - 1))


def _spelt(number: float | None) -> str:
    return GAP if number is None else repr(number).removesuffix(".0")
