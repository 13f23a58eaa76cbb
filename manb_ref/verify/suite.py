"""The conformance suite: putting its cases to another program, and judging the answers.

`suite.json` has the cases. `wrong_answers.json` has, for each way to make each mistake
of `mistakes.json`, its final answer to every case that it gets wrong; null for a crash.
`tests/verify/mistakes.py` derives it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from ..messages import InputError, quote
from ..options import choices, whole
from ..progress import track
from ..text import strict
from . import compare
from .compare import STEPS, Comparison, Values, comparison, loads, shipped
from .program import NoAnswer, TimedOut, called, output_of
from .tolerance import Allowance

FORMAT = "manb_ref-suite-1"
GROUPS = ("logs", "manb", "tests", "searches", "normi", "partition", "irls", "eq04")
REQUIRED_KEY = {  # of each task: its final answer
    "lnadd": "ln_add",
    "lnfact": "lnfact",
    "manb": "ln_eq1",
    "test": "ln_p",
    "search": "boundary",
    "normi": "nor_mi",
    "partition": "lr_part",
    "irls": "coefficients",
    "eq04": "ln_eq04",
}
# To resample a case: its lists by training row, whose order makes no difference; and its
# lists by question, with those of their answers.
_BY_ROW = ("rows", "labels", "x", "y", "c")
_BY_QUESTION = ["pairs", "queries", "f", "e", "ln_add", "ln_eq2", "ln_eq1"]
_BY_QUESTION += ["lr_log_odds", "ln_nb_factors", "ln_eq04"]
# JSON has no NaN or infinity, so for these of ours a program may print a word, or null.
_NOT_IN_JSON = {("nan", "nan"), ("nan", "na"), ("nan", "none"), ("inf", "none")}
Case = Values
Answerer = Callable[[Case], Any]


@dataclass(frozen=True)
class CaseResult:
    case: Case
    answer: Values | None  # None if there is none to compare
    found: Comparison
    reason: str | None = None  # why there is none
    answered: bool = True  # false if the program gave no JSON at all

    @property
    def failed(self) -> bool:
        return bool(self.reason or self.found.differences)


def verify_answers(
    answer: Answerer, *, groups: Sequence[str] = GROUPS, random: int = 0, seed: int = 0
) -> Values:
    """Run the suite on a function that takes one case and returns its answer.

    Both are dicts, as in the suite's JSON, but with infinities as floats. `groups`
    chooses among the cases, and `random` adds that many, resampled with `seed`. The
    result is what `manb-ref verify --json` prints.
    """
    if not callable(answer):
        raise InputError(f"answer must be a function, not {quote(answer)}")

    def answerer(case: Case) -> Any:
        try:
            return compare.as_json(called(answer, _with_infinities(_question(case))))
        except ValueError as error:
            raise NoAnswer(f"the answer is not plain data: {error}") from None

    return judge(cases_of(groups, random, seed), answerer)


def from_command(command: Sequence[str], timeout: float) -> Answerer:
    """Answers from a program that is started once for each case."""
    hangs = 0

    def answerer(case: Case) -> Any:
        nonlocal hangs
        if hangs == 3:
            raise NoAnswer("not run, after three cases ran out of time")
        try:
            output = output_of(command, json.dumps(_question(case)) + "\n", timeout)
        except TimedOut:
            hangs += 1
            raise
        try:
            return loads(output)
        except ValueError:
            text = quote(output.decode(errors="replace"))
            raise NoAnswer(f"the output is not JSON: {text}") from None

    return answerer


def cases_of(
    groups: Sequence[str] = GROUPS, random: int = 0, seed: int = 0
) -> list[Case]:
    """The shipped cases of these groups, and `random` more that are resampled from them."""
    groups = choices("--groups", groups, GROUPS)
    random = whole("--random", random, 0, 10_000)
    chance = Random(whole("--seed", seed, -(2**64), 2**64))
    cases = [case for case in shipped("suite.json")["cases"] if case["group"] in groups]
    drawn = [_resampled(case, chance) for case in chance.choices(cases, k=random)]
    ids = (f"random-{seed}-{k}-{case['id']}" for k, case in enumerate(drawn, 1))
    return cases + [case | {"id": id} for case, id in zip(drawn, ids)]


def _resampled(case: Case, chance: Random) -> Case:
    """With its rows shuffled and its questions drawn, so that the answers are known."""
    given, picks = case["input"], dict[str, list[int]]()
    for key in given:
        if key in _BY_ROW and key not in picks:
            rows = sorted(range(len(given[key])), key=lambda _: chance.random())
            picks |= dict.fromkeys(_BY_ROW, rows)
        elif key in _BY_QUESTION and key not in picks:
            n = len(given[key])
            picks |= dict.fromkeys(_BY_QUESTION, chance.choices(range(n), k=n))

    def picked(values: Values) -> Values:
        lists = [key for key in values if key in picks]
        return values | {key: [values[key][k] for k in picks[key]] for key in lists}

    if "z" in given:
        given = given | {"z": [[z[k] for k in picks["x"]] for z in given["z"]]}
    expected = list(map(picked, case["expected"]))
    drawn = case | {"exposes": [], "input": picked(given), "expected": expected}
    return {key: value for key, value in drawn.items() if key != "exercises"}


def exported(cases: Sequence[Case]) -> str:
    lines = ",\n".join(json.dumps(strict(x), separators=(",", ":")) for x in cases)
    return f'{{"format":"{FORMAT}","cases":[\n{lines}\n]}}\n'


def judge(cases: Sequence[Case], answerer: Answerer, show: bool = False) -> Values:
    """The report. `show` adds the first case and its answer."""
    tried = (_result(case, answerer) for case in track(cases, "case", len(cases)))
    results = [result for result in tried if result]
    failed = [one for one in results if one.failed]
    drawn = [one.case for one in failed if "exercises" not in one.case]
    errors, spare = defaultdict[str, float](float), Counter[str]()
    for one in results:
        spare.update(x for x in one.answer or () if x not in one.case["expected"][0])
        for key, error in one.found.largest.items():
            errors[key] = max(errors[key], error)
    not_seen, tasks = ["reading and coding a table"], {x.case["task"] for x in results}
    if absent := [task for task in REQUIRED_KEY if task not in tasks]:
        not_seen.append(f"the tasks {', '.join(absent)}")
    agree = bool(results) and not failed
    report = {
        "format": FORMAT,
        "agree": agree,
        "passed": len(results) - len(failed),
        "failed": len(failed),
        "not_supplied": len(cases) - len(results),
        "unanswered": sum(not one.answered for one in results),
        "failures": list(map(_failure, failed)),
        "shared": _shared(failed),
        "suspects": list({one["id"]: one for one in _suspects(results)}.values()),
        "smallest_failure": min(drawn, key=lambda x: len(str(x)), default=None),
        "largest_errors": {
            key: {"step": STEPS[key], "error": errors[key]}
            for key in STEPS
            if key in errors
        },
        "not_compared": dict(spare),
        "not_seen": not_seen if agree else [],
    }
    if show:
        received = json.dumps(results[0].answer if results else None, default=float)
        report |= {"case": cases[0], "received": json.loads(received)}
    return report


def _result(case: Case, answerer: Answerer) -> CaseResult | None:
    """Against the nearest of the accepted answers; None if the task is not supplied."""
    answered = False
    try:
        answer, answered = answerer(case), True
        if not isinstance(answer, dict):
            raise NoAnswer("the answer is not a JSON object")
        if compare.unboxed(answer.get("unsupported")) is True:
            return None
        if (final := REQUIRED_KEY[case["task"]]) not in answer:
            raise NoAnswer(f"the answer lacks {final}")
    except NoAnswer as reason:
        return CaseResult(case, None, comparison([]), str(reason), answered)
    found = (_compared(case, expected, answer) for expected in case["expected"])
    return CaseResult(case, answer, min(found, key=lambda one: len(one.differences)))


def _compared(case: Case, expected: Values, answer: Values) -> Comparison:
    allowed = Allowance(case["tolerance"])
    return comparison(
        compare.leaves(_with_infinities(expected), answer, allowed, whole=True)
    )


def _failure(one: CaseResult) -> Values:
    failure = {"id": one.case["id"], "exposes": one.case["exposes"]}
    if one.reason:
        return failure | {"reason": one.reason}
    return failure | {"first_divergence": one.found.differences[0].report()}


def _shared(failed: Sequence[CaseResult]) -> list[str]:
    """What is true of every failure."""
    facts = []
    for one in failed:
        facts.append([f"the task {one.case['task']}", *one.case.get("exercises", ())])
        for first in one.found.differences[:1]:
            facts[-1].append(f"a first divergence at {STEPS[first.path[0]]}")
    return [x for x in facts[0] if all(x in one for one in facts)] if facts else []


def _suspects(results: Sequence[CaseResult]) -> Iterator[Values]:
    """Each gives their final answer to every shipped case of every task that it touches."""
    if all(one.failed for one in results):  # without a right answer, anything might
        return
    descriptions = shipped("mistakes.json")
    stored = [one for one in results if "exercises" in one.case]
    for way in shipped("wrong_answers.json"):
        id, wrong = way["id"], way["answers"]
        touched = [one for one in stored if one.case["task"] in way["tasks"]]
        cases = sorted(x.case["id"] for x in touched if x.case["id"] in wrong)
        if cases and all(_reproduced(one, wrong) for one in touched):
            yield {"id": id, "description": descriptions[id], "cases": cases}


def _reproduced(one: CaseResult, wrong: Values) -> bool:
    id, key = one.case["id"], REQUIRED_KEY[one.case["task"]]
    if not one.failed:
        return id not in wrong
    finals = [wrong[id]] if id in wrong else [x[key] for x in one.case["expected"]]
    if one.answer is None or finals == [None]:
        return one.answer is None and finals == [None]
    for final in finals:
        found = _compared(one.case, {key: final}, one.answer).differences
        if {(str(x.expected), str(x.received).lower()) for x in found} <= _NOT_IN_JSON:
            return True
    return False


def _question(case: Case) -> Case:
    return {"format": FORMAT} | {x: case[x] for x in ("id", "group", "task", "input")}


def _with_infinities(value: Any) -> Any:
    """A copy, in which the strings of strict JSON are numbers again."""
    if isinstance(value, dict):
        return {key: _with_infinities(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_infinities, value))
    return float(value) if value in ("inf", "-inf", "nan") else value
