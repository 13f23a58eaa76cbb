"""Another program's answers to the suite: from a file, a command or a function."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from .._messages import InputError, quote
from ..data._options import real
from ..data._source import read_text, source_name
from ._json import as_json, loads, with_infinities
from ._program import NoAnswer, TimedOut, called, run
from ._tasks import FORMAT, Case

Answerer = Callable[[Case], Any]


def from_file(path: str) -> Answerer:
    """Answers from a JSON object keyed by case id."""
    text = read_text(path, None, lambda lines: "".join(line for _, line in lines))
    try:
        answers = loads(text)
    except ValueError as error:
        raise InputError(f"{source_name(path)}: not valid JSON: {error}") from None
    if not isinstance(answers, dict):
        message = "must be a JSON object with an answer for each case id"
        raise InputError(f"{source_name(path)}: {message}")
    return lambda case: answers.get(case["id"], {"unsupported": True})


def from_program(command: Sequence[str], timeout: float = 10) -> Answerer:
    """Answers from a program that is started once for each case."""
    timeout, hangs = real("--timeout", timeout, 0, 1e300, ends=False), 0

    def answer(case: Case) -> Any:
        nonlocal hangs
        if hangs == 3:
            raise NoAnswer("not run, after three cases ran out of time")
        try:
            output = run(command, json.dumps(_question(case)) + "\n", timeout)
            return loads(output)
        except TimedOut:
            hangs += 1
            raise
        except ValueError as error:
            if isinstance(error, InputError):
                raise
            text = quote(output.decode(errors="replace"))
            raise NoAnswer(f"the output is not JSON: {text}") from None

    return answer


def from_function(function: Answerer) -> Answerer:
    def answer(case: Case) -> Any:
        try:
            return as_json(called(function, with_infinities(_question(case))))
        except ValueError as error:
            raise NoAnswer(f"the answer is not plain data: {error}") from None

    return answer


def _question(case: Case) -> Case:
    return {"format": FORMAT} | {
        key: case[key] for key in ("id", "group", "task", "input")
    }
