"""The reports of check and verify, as lines of text."""

import json
from collections.abc import Sequence
from typing import Any

from .._messages import plural, quote, some
from ..verify._json import strict
from ._output import aligned

Report = dict[str, Any]
_MOST_ROWS, _MOST_COLUMNS = 40, 12  # of a table that is printed


def check_lines(report: Report) -> list[str]:
    compared = plural(report["compared"], "value")
    verdict = f"DISAGREE: {report['different']:,} of {compared} differ"
    if report["agree"]:
        verdict = f"AGREE: {compared} compared"
    lines = [verdict + _but(report), *_how_compared(report)]
    if report["agree"]:
        return lines + _listed("not seen here", report["not_seen"])
    if report["kind"] == "trace" or not report["worst_rows"]:
        lines += ["", f"first divergence: {_difference(report['first_divergence'])}"]
    if report["worst_rows"]:
        rows = [["row", "class", "expected", "received"]]
        rows += [[str(one[key]) for key in rows[0]] for one in report["worst_rows"]]
        lines += ["", "worst rows:", *_table(rows)]
    return [*lines, "", *_causes(report["explanations"])]


def ladder_lines(report: Report) -> list[str]:
    passed = (
        [f"passed: {', '.join(report['passed_stages'])}"]
        if report["passed_stages"]
        else []
    )
    read, runs = _how_compared(report), plural(report["runs"], "run")
    if report["agree"]:
        unseen = _listed("not seen here", report["not_seen"])
        return [f"AGREE: {runs}{_but(report)}", *passed, *read, *unseen]
    lines = ["NO USABLE ANSWER" if report["reason"] else "DISAGREE"]
    if report["stage"]:
        lines[0] += f" at the stage {report['stage']}: {report['exercises']}"
    elif report["table"]:
        lines[0] += " at no stage that can be told"
    lines[0] += _but(report)
    if report["table"]:
        lines += [*passed, f"first table to fail: {report['table']}"]
    lines += read
    if report["reason"]:
        lines += ["", f"The program failed: {report['reason']}"]
    else:
        lines += ["", *_causes(report["explanations"])]
    return [*lines, "", *_counterexample(report["counterexample"], report["runs"])]


def _but(report: Report) -> str:
    return f", but {report['caveat']}" if report["caveat"] else ""


def _how_compared(report: Report) -> list[str]:
    allowed = [report["tolerance"]["description"]] if report["tolerance"] else []
    return _listed("read", report["reading"]) + _listed("tolerance", allowed)


def _counterexample(example: Report, runs: int) -> list[str]:
    train, test, classes = example["train"], example["test"], example["classes"]
    size = f"{plural(len(train) - 1, 'row')} and {plural(len(test[0]), 'predictor')}"
    which = f"smallest failing table in {runs:,} runs" if runs > 2 else "failing table"
    lines = [f"The {which} has {size}"]
    wide = len(test[0]) > _MOST_COLUMNS
    if wide or len(train) > _MOST_ROWS:
        lines[0] += "; --save DIR writes it."
    else:
        lines = [lines[0] + ":", *_table(train)]
    rows = [[*([] if wide else test[0]), "", *(f"P({label})" for label in classes)]]
    for k, x in enumerate(test[1:_MOST_ROWS]):
        cells = [] if wide else x
        rows.append([*cells, "ours", *map(_probability, example["expected"][k])])
        if example["received"]:
            theirs = map(_probability, example["received"][k])
            rows.append([*[""] * len(cells), "yours", *theirs])
    lines += ["", "Its test rows:", *_table(rows)]
    first = example["first_divergence"]
    return (
        [*lines, _difference(first)] if first and first["key"] == "predicted" else lines
    )


def _probability(p: float | None) -> str:
    return "" if p is None else f"{p:.12g}"


def case_lines(report: Report) -> list[str]:
    if "case" not in report:
        return []
    case = report["case"]
    lines = [f"case: {case['id']}", *_listed("exercises", case["exercises"])]
    parts = [("input", case["input"]), *(("expected", one) for one in case["expected"])]
    for title, values in [*parts, ("received", report["received"])]:
        if values is not None:
            lines += ["", f"{title}:"]
            lines += [f"  {k}: {json.dumps(strict(v))}" for k, v in values.items()]
    return [*lines, ""]


def suite_lines(report: Report) -> list[str]:
    paragraphs = [_failures(report["failures"]), []]
    if report["failed"] > 1:
        paragraphs[1] = _listed("The failing cases share", report["shared"])
    if report["suspects"]:
        paragraphs.append(
            ["Your final answers to the shipped cases are reproduced by:"]
        )
        for one in report["suspects"]:
            cases = plural(len(one["cases"]), "failure")
            paragraphs[-1].append(f"  {one['id']}: {one['description']} ({cases})")
    elif any("first_divergence" in failure for failure in report["failures"]):
        paragraphs.append(["No known mistake reproduces your answers."])
    if smallest := report["smallest_failure"]:
        paragraphs.append(
            ["The smallest generated case that fails:", json.dumps(smallest)]
        )
    if errors := report["largest_errors"].values():
        rows = [[e["step"], f"{e['error']:.0e}" if e["error"] else "0"] for e in errors]
        paragraphs.append(aligned([["step", "largest error"], *rows]))
    spare = [
        f"{quote(key)} in {plural(n, 'case')}"
        for key, n in report["not_compared"].items()
    ]
    paragraphs.append([f"not compared: {some(spare, 12)}"] if spare else [])
    paragraphs[-1] += _listed("not seen here", report["not_seen"])
    totals = "{passed} passed, {failed} failed, {not_supplied} not supplied"
    if not report["passed"] and not report["failed"]:
        totals += ": nothing was compared, which is a failure"
    lines = [line for lines in paragraphs if lines for line in [*lines, ""]]
    return [*lines, totals.format_map(report)]


def _failures(failures: Sequence[Report]) -> list[str]:
    lines = []
    for failure in failures[:10]:
        reason = failure.get("reason") or _difference(failure["first_divergence"])
        lines += [f"FAIL {failure['id']}", f"  {reason}"]
    if len(failures) > 10:
        lines.append(f"and {len(failures) - 10:,} more; --json lists them all")
    return lines


def _causes(causes: Sequence[Report]) -> list[str]:
    if not causes:
        return ["No known convention or mistake reproduces your numbers."]
    named = [f"  {one['id']}: {one['description']}" for one in causes]
    return ["Your numbers are reproduced by:", *named]


def _difference(one: Report) -> str:
    values = f"expected {one['expected']}, received {one['received']}"
    return f"{one['step']}, {one['path']}: {values}"


def _listed(title: str, items: Sequence[str]) -> list[str]:
    return [f"{title}: {'; '.join(items)}"] if items else []


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    return ["  " + line for line in aligned(rows)]
