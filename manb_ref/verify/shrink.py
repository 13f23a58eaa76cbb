"""Dropping rows and columns from a failing pair of tables, while the failure stays."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..messages import InputError
from ..progress import track
from .problems import Problem, Tables, conventions_needed
from .subject import Run, Subject

MAX_RUNS = 400
MAX_CELLS = 6_000_000  # in all the tables that are tried
PATIENCE = 40  # tries in vain, one after the other, that end a sweep


@dataclass
class Shrinker:
    """`kept` has the positions of the first table's test rows, columns and training rows."""

    subject: Subject
    pose: Callable[[Tables], Problem]
    fewest_classes: int
    first: Run
    smallest: Run
    kept: dict[str, list[int]]
    tried: set[int]
    runs: int = 0
    cells: int = 0

    def passes(self) -> Iterator[tuple[str, Sequence[Sequence[int]]]]:
        """What to drop from: an axis, and the pieces into which it is cut."""
        yield "test", [[k] for k in self.kept["test"]]
        yield "columns", [[i] for i in self.kept["columns"]]
        rows, columns = self.first.problem.tables.train[1:], [*self.kept["columns"], -1]
        if len(classes := self._grouped(lambda k: rows[k][-1])) > self.fewest_classes:
            yield "train", classes
        for i in columns[:-1] if len(columns) <= 3 else ():
            if len(values := self._grouped(lambda k, i=i: rows[k][i])) > 4:
                yield "train", values
        if len(self.kept["train"]) > PATIENCE:
            yield "train", self._grouped(lambda k: tuple(rows[k][i] for i in columns))
            for alike in self._grouped(lambda k: tuple(rows[k][i] for i in columns)):
                if len(alike) > 2:
                    yield "alike", [[k] for k in alike]
        yield "train", [[k] for k in self.kept["train"]]

    def thin(self, axis: str, pieces: Sequence[Sequence[int]]) -> None:
        """Drop half of the pieces, a quarter, ...: first at the end, and then anywhere."""
        pieces = list(pieces)
        sizes = [2**k for k in reversed(range(max(len(pieces) - 1, 1).bit_length()))]
        for size in sizes:
            while size < len(pieces) and self.drop(axis, pieces[-size:]):
                del pieces[-size:]
        misses = 0
        for size in () if axis == "alike" else sizes:  # of equal rows, any will do
            start = 0
            while start < len(pieces) > size and misses < PATIENCE:
                if self.drop(axis, pieces[start : start + size]):
                    pieces[start : start + size], misses = [], 0
                else:
                    start, misses = start + size, misses + 1

    def drop(self, axis: str, pieces: Sequence[Sequence[int]]) -> bool:
        """Whether it still fails without these; if so, they stay out."""
        axis, gone = "train" if axis == "alike" else axis, set(chain(*pieces))
        kept = self.kept | {axis: [k for k in self.kept[axis] if k not in gone]}
        key = hash(tuple(map(tuple, kept.values())))
        if self.runs >= MAX_RUNS or self.cells > MAX_CELLS or key in self.tried:
            return False
        self.tried.add(key)
        self.cells += (len(kept["train"]) + len(kept["test"])) * len(kept["columns"])
        train, test = self.first.problem.tables
        columns = [*kept["columns"], -1]
        tables = Tables(
            [[train[k + 1][i] for i in columns] for k in [-1, *kept["train"]]],
            [[test[k + 1][i] for i in columns[:-1]] for k in [-1, *kept["test"]]],
        )
        try:
            problem = self.pose(tables)
        except InputError:
            return False
        if not self._is_fair(problem):
            return False
        run, self.runs = self.subject.attempt(problem), self.runs + 1
        if run.agrees or not run.repeatable or _sign(run) != _sign(self.first):
            return False
        self.kept, self.smallest = kept, run
        return True

    def _is_fair(self, problem: Problem) -> bool:
        """Whether it is read as the first table was, and leaves no more to convention."""
        first, schema = self.first.problem, problem.fit.schema
        return (
            len(schema.classes) >= self.fewest_classes
            and len(schema.names) == len(problem.tables.test[0])
            and _types(problem) <= _types(first)
            and conventions_needed(problem) <= conventions_needed(first)
        )

    def _grouped(self, key: Callable[..., Any]) -> list[list[int]]:
        groups = defaultdict(list)
        for k in self.kept["train"]:
            groups[key(k)].append(k)
        return sorted(groups.values(), key=len, reverse=True)


def shrunk(
    failure: Run,
    subject: Subject,
    pose: Callable[[Tables], Problem],
    fewest_classes: int,
) -> Run:
    """The smallest failure of the same kind that is found."""
    train, test = failure.problem.tables
    sizes = {"test": len(test) - 1, "columns": len(test[0]), "train": len(train) - 1}
    kept = {axis: list(range(size)) for axis, size in sizes.items()}
    shrinker, before = (
        Shrinker(subject, pose, fewest_classes, failure, failure, kept, set()),
        None,
    )
    while before is not shrinker.smallest:
        before = shrinker.smallest
        for axis, pieces in track(shrinker.passes(), "shrinking: pass"):
            shrinker.thin(axis, pieces)
    return shrinker.smallest


def _types(problem: Problem) -> set[tuple[str, bool]]:
    schema = problem.fit.schema
    return {(name, x.cuts is None) for name, x in zip(schema.names, schema.codings)}


def _sign(run: Run) -> str:
    """A wrong number must not turn into a crash, nor one crash into another."""
    return "".join(filter(str.isalpha, str(run.failure or "")))[:20]
