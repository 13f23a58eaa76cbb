"""A program that classifies, and `Run`: what it made of one pair of plain tables."""

import csv
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from json import detect_encoding
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from .._messages import InputError, collecting, quote
from ..data._objects import as_table
from ..data._options import real
from ..data._queries import Queries
from ..data._table import Table
from ..models._classifiers import Classifier, fit_of, queries_for
from ..models._fit import Fit
from ._columns import Theirs
from ._compare import as_float, entries
from ._program import MAX_OUTPUT, NoAnswer, TimedOut, called, run
from ._theirs import from_object, from_text
from ._trace import final_key
from ._trial import FINAL, Trial, tried
from ._witness import Witness

Rows = Sequence[Sequence[str]]
_ANY = re.compile(".*")  # a test table has no true class, so any label is a prediction


class Tables(NamedTuple):
    """Each has its header first, and ? for a gap. Training has the class last."""

    train: Rows
    test: Rows

    def save(self, folder: Path) -> None:
        for name, rows in self._asdict().items():
            with open(
                folder / f"{name}.csv", "w", encoding="utf-8", newline=""
            ) as file:
                csv.writer(file, lineterminator="\n").writerows(rows)


class Problem(NamedTuple):
    """The tables, and our model of them."""

    tables: Tables
    fit: Fit
    queries: Queries


Program = Callable[[Problem], Theirs]


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    trial: Trial | None  # None if it gave no answer
    agrees: bool = False
    reason: str | None = None  # why it gave none
    repeatable: bool = True  # not after a time-out, or if its answer changes


def posed(model: Classifier, tables: Tables) -> Problem:
    with collecting():
        fitted = replace(model, target=tables.train[0][-1]).fit(_table(tables.train))
        queries = queries_for(fitted, _table(tables.test))
    return Problem(tables, fit_of(fitted, Fit), queries)


def _table(rows: Rows) -> Table:
    table = as_table(rows[1:])
    return replace(table, heading=replace(table.heading, names=(*rows[0],), named=True))


def attempt(program: Program, problem: Problem, tolerance: float | None) -> Run:
    try:
        with collecting():
            trial = tried(problem.fit, problem.queries, program(problem), tolerance)
    except NoAnswer as reason:
        again = not isinstance(reason, TimedOut)
        return Run(problem, None, reason=str(reason), repeatable=again)
    return Run(problem, trial, trial.agrees or _by_the_other_pick(trial))


def _by_the_other_pick(trial: Trial) -> bool:
    """Line 14 of Algorithm 1 picks at random, so either pick is right."""
    if (
        trial.fit.settings.model != "hybrid"
        or "predicted" in trial.found.differences[0].path
    ):
        return False
    with collecting():
        order = Witness(trial).class_order({"line-14-pick": None})
    return order is not None and order == sorted(order)


def received(trial: Trial) -> list[list[float | None]]:
    """Their probabilities by row and class; None where they gave none."""
    values, n, r_T = trial.theirs.values, len(trial.queries), len(trial.ours["classes"])
    logs = "probabilities" not in values
    rows = entries(values[final_key(trial.fit) if logs else "probabilities"], n)
    table = []
    for row in range(n):
        cells = {t: as_float(v) for t, v in entries(rows.get(str(row)), r_T).items()}
        if logs:
            cells = {t: math.exp(min(v, 700)) for t, v in cells.items()}
        table.append([cells.get(str(t)) for t in range(r_T)])
    return table


def differ(a: Run, b: Run, tolerance: float) -> bool:
    """Whether two runs gave different probabilities, row for row."""
    if not (a.trial and b.trial):
        return False
    pairs = zip(chain(*received(a.trial)), chain(*received(b.trial)))
    return any(abs((p or 0) - (q or 0)) > tolerance for p, q in pairs)


def from_command(command: Sequence[str], timeout: float = 10) -> Program:
    """Paths take the place of {train}, {test} and {out}."""
    timeout = real("--timeout", timeout, 0, 1e300, ends=False)

    def program(problem: Problem) -> Theirs:
        cells = len(problem.queries) * len(problem.tables.train[0])
        limit = MAX_OUTPUT + 100 * cells * len(problem.fit.data.classes.counts)
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            problem.tables.save(folder := Path(name))
            words = [
                re.sub(r"\{(train|test|out)\}", lambda m: f"{folder / m[1]}.csv", word)
                for word in command
            ]
            output = run(words, "", timeout, limit)
            if any("{out}" in word for word in command):
                if not (folder / "out.csv").is_file():
                    raise NoAnswer("it wrote no file at {out}")
                with open(folder / "out.csv", "rb") as file:
                    output = file.read(limit)
        text = output.decode(detect_encoding(output), "replace")
        try:
            theirs = from_text(text, "its output", problem.fit, problem.queries, _ANY)
            return _predicting(theirs, problem)
        except InputError as error:
            raise NoAnswer(f"{error.args[0]}; it begins {quote(text)}") from None

    return program


def from_function(predict: Callable[..., Any]) -> Program:
    """It is given words, floats, and None for a gap."""

    def program(problem: Problem) -> Theirs:
        (train, test), fit, queries = problem
        kinds = [float if coding.numeric else str for coding in fit.data.codings]
        X, X_test = (
            [
                [None if x == "?" else kind(x) for kind, x in zip(kinds, row)]
                for row in rows
            ]
            for rows in (train[1:], test[1:])
        )
        result = called(predict, X, [row[-1] for row in train[1:]], X_test)
        try:
            theirs = from_object(result, "its result", fit, queries, _ANY)
            return _predicting(theirs, problem)
        except InputError as error:
            raise NoAnswer(error.args[0]) from None

    return program


def _predicting(theirs: Theirs, problem: Problem) -> Theirs:
    keys = theirs.values.keys() & FINAL & {"probabilities", final_key(problem.fit)}
    n = len(problem.queries)
    rows = [entries(theirs.values[key], n) for key in keys]
    if not rows or any(len(one) != n or not all(one.values()) for one in rows):
        raise InputError(f"{theirs.source}: no probabilities for each of {n:,} rows")
    return theirs
