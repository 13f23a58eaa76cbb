"""Dropping rows and columns from a failing pair of tables, while the failure stays."""

from collections.abc import Callable, Iterator
from itertools import count

from .._messages import InputError
from .._progress import track
from ..models._hybrid import HybridFit
from ._runs import Problem, Rows, Run, Tables

MAX_RUNS = 200
Pose = Callable[[Tables], Problem]


def shrunk(failure: Run, pose: Pose, attempt: Callable[[Problem], Run]) -> Run:
    """The smallest failure of the same kind that is found within MAX_RUNS runs.

    It also stops after tries in vain that add up to ten times the table, so that a
    large table which needs its size does not take minutes.
    """
    kinds, flaws = _kinds(failure.problem), flaws_of(failure.problem)
    runs, patience = 0, 10 * _cells(failure.problem.tables) + 100_000
    candidates = _smaller(failure.problem.tables, 2)
    for _ in track(count(), "shrinking: try"):
        parts, tables = next(candidates, (0, None))
        if tables is None or runs == MAX_RUNS or patience < 0:
            break
        patience -= _cells(tables)
        try:
            problem = pose(tables)
        except InputError:
            continue
        if not (_kinds(problem) <= kinds and flaws_of(problem) <= flaws):
            continue
        run, runs = attempt(problem), runs + 1
        if not run.agrees and run.repeatable and _sign(run) == _sign(failure):
            failure, patience = run, patience + _cells(tables)
            candidates = _smaller(tables, max(2, parts // 2))
    return failure


def flaws_of(problem: Problem) -> set[str]:
    """What makes the answer a matter of convention, beside the missing-value rules."""
    fit, flaws = problem.fit, set()
    for i, column in enumerate(problem.queries.columns):
        coding, name = fit.data.codings[i], fit.data.names[i]
        r = len(coding.levels)
        flaws |= {
            f"unseen {name} {x}" for x in column.values if coding.code(x, False) > r
        }
        flaws |= set() if r else {f"empty {name}"}
    if isinstance(fit, HybridFit):
        high = [
            round(v, 9)
            for v in fit.parts.nor_mi.values()
            if v >= fit.settings.threshold
        ]
        thirds = [move.runners_up for move in fit.parts.moves if move.runners_up]
        if len(set(high)) < len(high) or any(abs(s - t) < 1e-9 for s, t in thirds):
            flaws.add("tie")
        if (
            fit.logistic.separation
            or fit.logistic.redundant
            or not fit.logistic.converged
        ):
            flaws.add("no unique fit")
    return flaws


def _kinds(problem: Problem) -> set[object]:
    """The classes, and each column's type."""
    data = problem.fit.data
    types = [(name, coding.numeric) for name, coding in zip(data.names, data.codings)]
    return {data.classes.coding.levels, *types}


def _sign(run: Run) -> str | None:
    """A wrong number must not turn into a crash, nor one crash into another."""
    return run.reason and "".join(filter(str.isalpha, run.reason))[:20]


def _cells(tables: Tables) -> int:
    return sum(len(rows) * len(rows[0]) for rows in tables)


def _smaller(tables: Tables, start: int) -> Iterator[tuple[int, Tables]]:
    """Without a half of the test rows, columns or training rows; then a quarter; ..."""
    train, test = tables
    most = max(len(test) - 1, len(test[0]), len(train) - 1)
    sizes = [2**k for k in range(1, (most - 1).bit_length() + 1)]
    for parts in sorted(sizes, key=lambda parts: parts < start):
        for a, b in _spans(len(test) - 1, parts):
            yield parts, Tables(train, [*test[: a + 1], *test[b + 1 :]])
        for a, b in _spans(len(test[0]), parts):
            yield parts, Tables(_without(train, a, b), _without(test, a, b))
        for a, b in _spans(len(train) - 1, parts):
            yield parts, Tables([*train[: a + 1], *train[b + 1 :]], test)


def _spans(size: int, parts: int) -> list[tuple[int, int]]:
    """None if there is only one item, or if fewer parts were single items already."""
    if size <= parts // 2:
        return []
    spans = [(size * k // parts, size * (k + 1) // parts) for k in range(parts)]
    return [(a, b) for a, b in spans if a < b]


def _without(rows: Rows, a: int, b: int) -> Rows:
    return [[*row[:a], *row[b:]] for row in rows]
