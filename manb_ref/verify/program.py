"""The program under test: running it on plain tables, and what each `Run` gave."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from ..messages import InputError, quote
from ..options import real
from .agreement import Trial, judged
from .answers import Answers, read
from .problems import MISSING, Problem
from .tolerance import Digits

MAX_OUTPUT = 2**22  # bytes, for one run
Predict = Callable[[Problem], Answers]
_PLACE = re.compile(r"\{(train|test|out)\}")


class NoAnswer(Exception):
    """Why a program gave nothing to compare."""


class TimedOut(NoAnswer):
    """It ran out of time."""


class Unreadable(NoAnswer):
    """Its output holds no probabilities."""


class Changes(NoAnswer):
    """It answers the same tables in two ways."""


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
class Program:
    predict: Predict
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
        theirs = self.predict(problem)
        most = self.digits(theirs.printing.overall)
        if most.significant >= 15:  # then 0.5 and 0 are not rounded
            theirs = replace(theirs, printing=replace(theirs.printing, overall=most))
        trial = judged(problem, theirs, self.tolerance)
        if not all(any(p is not None for p in row) for row in trial.received()):
            raise Unreadable(f"{theirs.source} has no probabilities for each test row")
        return trial


def from_command(command: Sequence[str], timeout: float) -> Predict:
    """Paths take the place of {train}, {test} and {out}."""

    def answers(problem: Problem) -> Answers:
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

    return answers


def from_function(predict: Callable[..., Any]) -> Predict:
    """It is given words, floats, and None for a gap."""

    def answers(problem: Problem) -> Answers:
        (_, *train), (_, *test) = problem.tables
        kinds = [str if x.cuts is None else float for x in problem.fit.schema.codings]

        def values(row: Sequence[str]) -> list[Any]:
            return [None if x == MISSING else kind(x) for kind, x in zip(kinds, row)]

        X, X_test = list(map(values, train)), list(map(values, test))
        result = called(predict, X, [row[-1] for row in train], X_test)
        try:
            return read(result, "its result", problem)
        except InputError as error:
            raise Unreadable(error.args[0]) from None

    return answers


def called(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a user's function returns. Its exception is no error of ours."""
    try:
        return function(*arguments)
    except Exception as error:
        what = f"{type(error).__name__}: {str(error)[:200]}"
        raise NoAnswer(f"it raised {what}") from None


def output_of(
    command: Sequence[str],
    text: str,
    timeout: float,
    limit: int = MAX_OUTPUT,
    file: Path | None = None,
) -> bytes:
    """What it prints, given `text` on standard input; or else what it writes to `file`.

    Neither it nor anything that it started outlives the call.
    """
    # Files, unlike pipes, cannot block either side.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(text.encode())
        given.seek(0)
        deadline, status = time.monotonic() + timeout, None
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=out, stderr=err, start_new_session=True
            )
        except OSError as error:
            message = f"cannot start {quote(command[0])}: {error.strerror}"
            raise InputError(message) from None
        try:
            while status is None:
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(0.005)
                size = sum(os.fstat(one.fileno()).st_size for one in (out, err))
                size += file.stat().st_size if file and file.is_file() else 0
                if size > limit:
                    raise NoAnswer(f"the output is over the limit of {limit:,} bytes")
                if status is None and time.monotonic() > deadline:
                    raise TimedOut(f"no answer within {timeout:g} s (see --timeout)")
        finally:
            _end(process)
        if status:
            err.seek(0)
            raise NoAnswer(f"exit status {status}{_last_words(err.read(limit))}")
        if file is None:
            out.seek(0)
            return out.read(limit)
    if not file.is_file():
        raise NoAnswer("it wrote no file at {out}")
    return file.read_bytes()


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it started."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            tree = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True)
    process.kill()
    process.wait()


def _last_words(stderr: bytes) -> str:
    said = re.findall(r"\S(?:.*\S)?", stderr.decode(errors="replace"))
    telling = [k for k, line in enumerate(said) if re.search("Error|Exception", line)]
    if not telling:
        return f": {said[-1][:200]}" if said else ""
    line, *after = said[telling[-1] :]
    if line.endswith(":") and after:  # R gives the cause on the next line
        line += " " + after[0]
    return f": {line[:200]}"
