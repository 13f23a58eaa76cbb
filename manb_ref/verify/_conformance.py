"""The conformance suite: putting its cases to another program, and judging the answers."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._messages import InputError, quote
from .._progress import track
from ..data._options import choices, whole
from ._answers import Answerer, from_function
from ._compare import STEPS, Comparison, unboxed
from ._generate import generated
from ._json import shipped, strict, with_infinities
from ._program import NoAnswer
from ._suspects import suspects
from ._tasks import FINAL, FORMAT, GROUP, GROUPS, Case

MAX_RANDOM = 10_000


@dataclass(frozen=True)
class _Outcome:
    case: Case
    answer: dict[str, Any] | None  # None if there is none to compare
    found: Comparison
    reason: str | None = None  # why there is none

    @property
    def failed(self) -> bool:
        return bool(self.reason or self.found.differences)


def verify_answers(
    answer: Answerer, *, groups: Sequence[str] = GROUPS, random: int = 0, seed: int = 0
) -> dict[str, Any]:
    """Run the suite on a function that takes one case and returns its answer.

    Both are dicts, as in the suite's JSON, but with infinities as floats. `groups`
    chooses among the cases, and `random` adds that many, generated from `seed`. The
    result is what `manb-ref verify --json` prints.
    """
    if not callable(answer):
        raise InputError(f"answer must be a function, not {quote(answer)}")
    return judge(select(groups, random, seed), from_function(answer))


def select(
    groups: Sequence[str] = GROUPS, random: int = 0, seed: int = 0
) -> list[Case]:
    """The shipped cases of these groups, and `random` generated ones."""
    groups = choices("--groups", groups, GROUPS)
    random = whole("--random", random, 0, MAX_RANDOM)
    if type(seed) is not int:
        seed = whole("--seed", seed, -(2**63), 2**63)
    cases = [case for case in shipped("suite.json")["cases"] if case["group"] in groups]
    return [*cases, *strict(generated(groups, random, seed))]


def export(cases: Sequence[Case]) -> str:
    lines = ",\n".join(
        json.dumps(strict(case), separators=(",", ":")) for case in cases
    )
    return f'{{"format":"{FORMAT}","cases":[\n{lines}\n]}}\n'


def judge(
    cases: Sequence[Case], answer: Answerer, show: bool = False
) -> dict[str, Any]:
    """The report that `verify --json` prints. `show` adds the first case and its answer."""
    tried = (_outcome(case, answer) for case in track(cases, "case", len(cases)))
    outcomes = [outcome for outcome in tried if outcome]
    failed = [one for one in outcomes if one.failed]
    random = [one.case for one in failed if one.case["id"].startswith("random-")]
    errors = {
        key: [one.found.largest.get(key, -1) for one in outcomes] for key in STEPS
    }
    agree, tasks = bool(outcomes) and not failed, {one.case["task"] for one in outcomes}
    absent = [task for task in GROUP if task not in tasks]
    unseen = [f"the tasks {', '.join(absent)}"] if absent else []
    report = {
        "format": FORMAT,
        "agree": agree,
        "passed": len(outcomes) - len(failed),
        "failed": len(failed),
        "not_supplied": len(cases) - len(outcomes),
        "failures": list(map(_failure, failed)),
        "shared": _shared(failed),
        "suspects": suspects(
            [(one.case, one.answer) for one in outcomes],
            {one.case["id"] for one in failed},
        ),
        "smallest_failure": min(
            random, key=lambda c: len(str(c["input"])), default=None
        ),
        "largest_errors": {
            key: {"step": step, "error": largest}
            for key, step in STEPS.items()
            if (largest := max(errors[key], default=-1)) >= 0
        },
        "not_compared": dict(Counter(key for one in outcomes for key in _spare(one))),
        "not_seen": ["reading and coding a table", *unseen] if agree else [],
    }
    if show:
        given = outcomes[0].answer if outcomes else None
        report |= {
            "case": cases[0],
            "received": json.loads(json.dumps(given, default=float)),
        }
    return report


def _outcome(case: Case, answerer: Answerer) -> _Outcome | None:
    """Against the nearest of the accepted answers; None if the task is not supplied."""
    try:
        if not isinstance(answer := answerer(case), dict):
            raise NoAnswer("the answer is not a JSON object")
        if unboxed(answer.get("unsupported")) is True:
            return None
        if (final := FINAL[case["task"]]) not in answer:
            raise NoAnswer(f"the answer lacks {final}")
    except NoAnswer as reason:
        return _Outcome(case, None, Comparison(0), str(reason))
    results = (
        Comparison(case["tolerance"], whole=True).of(expected, answer)
        for expected in with_infinities(case["expected"])
    )
    return _Outcome(case, answer, min(results, key=lambda one: len(one.differences)))


def _failure(one: _Outcome) -> dict[str, Any]:
    failure = {"id": one.case["id"], "exposes": one.case["exposes"]}
    if one.reason:
        return failure | {"reason": one.reason}
    return failure | {"first_divergence": one.found.differences[0].report()}


def _spare(one: _Outcome) -> list[str]:
    return [key for key in one.answer or () if key not in one.case["expected"][0]]


def _shared(failed: Sequence[_Outcome]) -> list[str]:
    """What is true of every failure."""
    facts = []
    for one in failed:
        facts.append([f"the task {one.case['task']}", *one.case.get("exercises", ())])
        for first in one.found.differences[:1]:
            facts[-1].append(f"a first divergence at {STEPS[first.path[0]]}")
    return [x for x in facts[0] if all(x in one for one in facts)] if facts else []
