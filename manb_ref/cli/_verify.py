"""The commands trace, check and verify."""

import json
from argparse import Namespace
from typing import Any

from .._messages import InputError, plural
from ..models._classifiers import fit_of
from ..models._fit import Fit
from ..verify import _answers, _check, _conformance, _trace
from ..verify._json import dumps
from . import _setup
from ._output import Result, aligned, as_lines
from ._summary import summary


def trace(args: Namespace) -> Result:
    model, test = _setup.fitted(args)
    return Result(dumps(_trace.trace(model, test)), summary(fit_of(model, Fit)))


def check(args: Namespace) -> Result:
    model, test = _setup.fitted(args)
    report = _check.check(model, test, args.theirs, **_setup.given(args, "tolerance"))
    output = dumps(report) if "json" in args else as_lines(_check_lines(report))
    return Result(output, summary(fit_of(model, Fit)), int(not report["agree"]))


def _check_lines(report: dict[str, Any]) -> list[str]:
    compared, wrong = plural(report["compared"], "value"), report["different"]
    lines = [
        f"AGREE: {compared} compared"
        if report["agree"]
        else f"DISAGREE: {wrong:,} of {compared} differ",
        f"tolerance: {report['tolerance']['description']}",
    ]
    if report["caveat"]:
        lines[0] += f", but {report['caveat']}"
    if report["agree"]:
        return lines
    if report["kind"] == "trace" or not report["worst_rows"]:
        lines += ["", f"first divergence: {_difference(report['first_divergence'])}"]
    if report["worst_rows"]:
        rows = [["row", "class", "expected", "received"]]
        rows += [[str(one[key]) for key in rows[0]] for one in report["worst_rows"]]
        lines += ["", "worst rows:", *("  " + line for line in aligned(rows))]
    if not report["explanations"]:
        return [*lines, "", "No known convention or mistake reproduces their numbers."]
    lines += ["", "Their numbers are reproduced by:"]
    return lines + [
        f"  {one['id']}: {one['description']}" for one in report["explanations"]
    ]


def _difference(one: dict[str, Any]) -> str:
    return f"{one['step']}, {one['path']}: expected {one['expected']}, received {one['received']}"


def verify(args: Namespace) -> Result:
    ways = [way for way in ("program", "export", "answers") if getattr(args, way, None)]
    if len(ways) != 1:
        raise InputError(
            "verify takes one of: -- COMMAND..., --export FILE, --answers FILE"
        )
    needs = {
        "seed": "random" in args,
        "timeout": ways == ["program"],
        "json": ways != ["export"],
    }
    for option, heeded in needs.items():
        if option in args and not heeded:
            raise InputError(f"--{option} has no effect here")
    cases = _conformance.select(**_setup.given(args, "groups", "random", "seed"))
    if "export" in args:
        text = _conformance.export(cases)
        if args.export == "-":
            return Result([text])
        with open(args.export, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
        return Result([], [f"wrote {plural(len(cases), 'case')} to {args.export}"])
    if "answers" in args:
        answer = _answers.from_file(args.answers)
    else:
        answer = _answers.from_program(args.program, **_setup.given(args, "timeout"))
    report = _conformance.judge(cases, answer)
    output = dumps(report) if "json" in args else as_lines(_verify_lines(report))
    return Result(output, status=int(not report["agree"]))


def _verify_lines(report: dict[str, Any]) -> list[str]:
    lines = []
    for failure in report["failures"][:10]:
        reason = failure.get("reason") or _difference(failure["first_divergence"])
        lines += [f"FAIL {failure['id']}", f"  {reason}"]
    if len(report["failures"]) > 10:
        lines.append(
            f"and {len(report['failures']) - 10:,} more; --json lists them all"
        )
    if report["suspects"]:
        lines += ["", "Every case built to expose these mistakes failed:"]
        lines += [f"  {one['id']}: {one['description']}" for one in report["suspects"]]
    if report["smallest_failure"]:
        lines += [
            "",
            "The smallest generated case that fails:",
            json.dumps(report["smallest_failure"]),
        ]
    if report["largest_errors"]:
        rows = [
            [one["step"], f"{one['error']:.0e}" if one["error"] else "0"]
            for one in report["largest_errors"].values()
        ]
        lines += [""] * bool(lines) + aligned([["step", "largest error"], *rows])
    totals = "{passed} passed, {failed} failed, {not_supplied} not supplied".format_map(
        report
    )
    if not report["passed"] and not report["failed"]:
        totals += ": nothing was compared, which is a failure"
    return [*lines, "", totals] if lines else [totals]
