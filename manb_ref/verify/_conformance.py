"""`verify`: putting the suite's cases to another program, and judging its answers."""

import json
from collections.abc import Callable, Sequence
from importlib import resources
from typing import Any

from .._messages import InputError
from .._progress import track
from ..data._options import choice
from ._answers import NoAnswer
from ._compare import STEPS, Comparison
from ._generate import generated
from ._json import strict
from ._mistakes import MISTAKES
from ._tasks import FINAL, FORMAT, GROUPS, Case

MAX_RANDOM = 10_000


def select(
    groups: Sequence[str] = GROUPS, random: int = 0, seed: int = 0
) -> list[Case]:
    """The shipped cases of these groups, and `random` generated ones."""
    for group in groups or [""]:
        choice("--groups", group, GROUPS)
    if not 0 <= random <= MAX_RANDOM:
        raise InputError(f"--random must be from 0 to {MAX_RANDOM:,}")
    shipped = json.loads(
        resources.files(__package__).joinpath("suite.json").read_bytes()
    )
    cases = [case for case in shipped["cases"] if case["group"] in groups]
    return cases + strict(generated(groups, random, seed))  # type: ignore[no-any-return]


def export(cases: Sequence[Case]) -> str:
    lines = ",\n".join(
        json.dumps(strict(case), separators=(",", ":")) for case in cases
    )
    return f'{{"format":"{FORMAT}","cases":[\n{lines}\n]}}\n'


def judge(cases: Sequence[Case], answer: Callable[[Case], Any]) -> dict[str, Any]:
    """The report that `verify --json` prints."""
    passed, failed, failures, largest = [], [], [], dict[str, float]()
    for case in track(cases, "case", len(cases)):
        failure = {"id": case["id"], "exposes": case["exposes"]}
        try:
            result = _compared(case, answer(case))
        except NoAnswer as reason:
            failure["reason"] = str(reason)
        else:
            if result is None:
                continue
            largest |= {
                key: max(e, largest.get(key, 0.0)) for key, e in result.largest.items()
            }
            if not result.differences:
                passed.append(case)
                continue
            failure["first_divergence"] = result.differences[0].report()
        failed.append(case)
        failures.append(failure)
    random = [case for case in failed if case["id"].startswith("random-")]
    return {
        "format": FORMAT,
        "agree": bool(passed) and not failed,
        "passed": len(passed),
        "failed": len(failed),
        "not_supplied": len(cases) - len(passed) - len(failed),
        "failures": failures,
        "suspects": [
            {"id": id, "description": MISTAKES[id]} for id in _suspects(passed, failed)
        ],
        "smallest_failure": min(
            random, key=lambda case: len(str(case["input"])), default=None
        ),
        "largest_errors": {
            key: {"step": step, "error": largest[key]}
            for key, step in STEPS.items()
            if key in largest
        },
    }


def _suspects(passed: Sequence[Case], failed: Sequence[Case]) -> list[str]:
    """The mistakes that no case clears, less those whose failures a wider one explains."""
    if not passed:  # a program that never answers rightly points to no one mistake
        return []
    cleared = {id for case in passed for id in case["exposes"]}
    shown = {
        id: {case["id"] for case in failed if id in case["exposes"]}
        for id in MISTAKES
        if id not in cleared
    }
    return [
        id
        for id, cases in shown.items()
        if cases and not any(cases < wider for wider in shown.values())
    ]


def _compared(case: Case, answer: Any) -> Comparison | None:
    """Against the nearest of the accepted answers; None if the task is not supplied."""
    if not isinstance(answer, dict):
        raise NoAnswer("the answer is not a JSON object")
    if answer.get("unsupported") is True:
        return None
    if (final := FINAL[case["task"]]) not in answer:
        raise NoAnswer(f"the answer lacks {final}")
    results = (
        Comparison(case["tolerance"], whole=True).of(_floats(expected), answer)
        for expected in case["expected"]
    )
    return min(results, key=lambda result: len(result.differences))


def _floats(value: Any) -> Any:
    """With the strings that stand for infinities turned back."""
    if isinstance(value, dict):
        return {key: _floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_floats, value))
    return float(value) if isinstance(value, str) else value
