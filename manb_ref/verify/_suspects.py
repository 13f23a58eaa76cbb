"""The catalogued mistakes that give the same final answers as another program.

`wrong_answers.json` has, for each way to make each mistake, its final answer to every
shipped case that it gets wrong; null where it crashes.
"""

from collections.abc import Sequence
from typing import Any

from ._compare import Comparison
from ._json import shipped, with_infinities
from ._mistakes import MISTAKES
from ._tasks import FINAL, Case

Answered = tuple[Case, dict[str, Any] | None]  # None if it gave no answer


def suspects(answered: Sequence[Answered], failed: set[str]) -> list[dict[str, Any]]:
    """Each reproduces every answer to the shipped cases of every task that it touches."""
    found = {}
    for way in shipped("wrong_answers.json"):
        wrong = way["answers"]
        cases = [
            (case, answer)
            for case, answer in answered
            if case["task"] in way["tasks"] and not case["id"].startswith("random-")
        ]
        changed = failed.intersection(wrong)
        # With no right answer beside them, a few wrong ones are too little to go on.
        enough = changed and len(failed) < len(answered)
        if enough and all(_reproduced(*one, wrong, failed) for one in cases):
            id = way["id"]
            found[id] = {
                "id": id,
                "description": MISTAKES[id],
                "cases": sorted(changed),
            }
    return list(found.values())


def _reproduced(
    case: Case, answer: dict[str, Any] | None, wrong: dict[str, Any], failed: set[str]
) -> bool:
    if case["id"] not in failed:
        return case["id"] not in wrong
    key = FINAL[case["task"]]
    finals = [expected[key] for expected in case["expected"]]
    if case["id"] in wrong:
        finals = [wrong[case["id"]]]
    if answer is None or finals == [None]:
        return answer is None and finals == [None]
    for final in with_infinities(finals):
        found = Comparison(case["tolerance"], whole=True).of({key: final}, answer)
        if all(_both_nan(d.expected, d.received) for d in found.differences):
            return True
    return False


def _both_nan(ours: Any, theirs: Any) -> bool:
    """JSON has no NaN, so theirs may be null or a word."""
    spelt = str(theirs).strip("'").lower()
    return str(ours) == "nan" and spelt in ("nan", "na", "null")
