"""`Subject`: a program that classifies plain tables, and its `Run` on each."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..messages import InputError, quote
from ..options import real
from .problems import GAP, Problem
from .programs import MAX_OUTPUT, NoAnswer, TimedOut, Unreadable, called, output_of
from .theirs import Theirs, read
from .tolerance import Digits
from .trial import Trial, judged

Program = Callable[[Problem], Theirs]
_PLACE = re.compile(r"\{(train|test|out)\}")


class Changes(NoAnswer):
    pass


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    trial: Trial | None = None  # if it gave numbers
    failure: NoAnswer | None = None  # if there is no answer to go by

    @property
    def agrees(self) -> bool:
        return bool(self.trial and self.trial.agrees and not self.failure)

    @property
    def repeatable(self) -> bool:
        return not isinstance(self.failure, TimedOut | Changes)

    def differs(self, other: "Run", by: float) -> bool:
        """Whether both gave probabilities, and not the same ones, row for row."""
        if not (self.trial and other.trial):
            return False
        pairs = zip(chain(*self.trial.received()), chain(*other.trial.received()))
        return any(abs((p or 0) - (q or 0)) > by for p, q in pairs)


@dataclass(frozen=True)
class Subject:
    program: Program
    tolerance: float | None = None
    runs: list[Run] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.tolerance is not None:
            real("--tolerance", self.tolerance, 0, 1e300)

    def attempt(self, problem: Problem) -> Run:
        try:
            run = Run(problem, self._trial(problem))
        except NoAnswer as failure:
            run = Run(problem, failure=failure)
        self.runs.append(run)
        return run

    def confirmed(self, run: Run, times: int = 1) -> Run:
        """A failure is run again, since chance is not a wrong number."""
        for _ in range(times if run.repeatable else 0):
            again = self.attempt(run.problem)
            other_kind = again.agrees or bool(again.trial) != bool(run.trial)
            if other_kind or run.differs(again, 1e-9):
                why = "its answer to the same tables changes between runs"
                return replace(run, failure=Changes(why))
        return run

    def trials(self) -> list[Trial]:
        return [run.trial for run in self.runs if run.trial]

    def digits(self, *more: Digits) -> Digits:
        """The most that any run printed."""
        seen = [trial.theirs.printing.overall for trial in self.trials()] + [*more]
        return Digits(max(x.decimals for x in seen), max(x.significant for x in seen))

    def _trial(self, problem: Problem) -> Trial:
        theirs = self.program(problem)
        most = self.digits(theirs.printing.overall)
        if most.significant >= 15:  # then 0.5 and 0 are not rounded
            theirs = replace(theirs, printing=replace(theirs.printing, overall=most))
        trial = judged(problem, theirs, self.tolerance)
        if not all(any(p is not None for p in row) for row in trial.received()):
            raise Unreadable(f"{theirs.source} has no probabilities for each test row")
        return trial


def from_command(command: Sequence[str], timeout: float) -> Program:
    """Paths take the place of {train}, {test} and {out}."""

    def program(problem: Problem) -> Theirs:
        schema = problem.fit.schema
        limit = MAX_OUTPUT + 100 * len(problem.queries) * len(schema.classes)
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, text in problem.tables.files().items():
                Path(folder, name).write_bytes(text.encode(errors="surrogateescape"))
            path = {x: Path(folder, f"{x}.csv") for x in ("train", "test", "out")}
            words = [_PLACE.sub(lambda m: str(path[m[1]]), word) for word in command]
            out = path["out"] if any("{out}" in word for word in command) else None
            output = output_of(words, "", timeout, limit, out)
        try:
            text = output.decode(json.detect_encoding(output), "surrogateescape")
            return read(text, "its output", problem)
        except (InputError, UnicodeError) as error:
            begins = quote(output.decode(errors="replace"))
            raise Unreadable(f"{error.args[0]}; it begins {begins}") from None

    return program


def from_function(predict: Callable[..., Any]) -> Program:
    """It is given words, floats, and None for a gap."""

    def program(problem: Problem) -> Theirs:
        (_, *train), (_, *test) = problem.tables
        kinds = [str if x.cuts is None else float for x in problem.fit.schema.codings]

        def values(row: Sequence[str]) -> list[Any]:
            return [None if x == GAP else kind(x) for kind, x in zip(kinds, row)]

        X, X_test = list(map(values, train)), list(map(values, test))
        result = called(predict, X, [row[-1] for row in train], X_test)
        try:
            return read(result, "its result", problem)
        except InputError as error:
            raise Unreadable(error.args[0]) from None

    return program
