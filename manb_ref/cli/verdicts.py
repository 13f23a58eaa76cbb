"""The reports of check and verify, as lines of text."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from ..messages import plural, quote, some
from ..text import aligned, strict
from ..verify.compare import Values
from ..verify.problems import Problem
from .steps import stage_lines
from .worked import explanation_lines

_MOST_ROWS, _MOST_COLUMNS = 40, 12  # of a table that is printed


def check_lines(report: Values) -> Iterator[str]:
    compared = plural(report["compared"], "value")
    if report["agree"]:
        yield f"AGREE: {compared} compared{_but(report)}"
        yield from _how_compared(report)
        return
    yield f"DISAGREE: {report['different']:,} of {compared} differ{_but(report)}"
    yield from _how_compared(report)
    if report["kind"] == "trace" or not report["worst_rows"]:
        yield from ["", f"first divergence: {_difference(report['first_divergence'])}"]
    if report["worst_rows"]:
        rows = [["row", "class", "expected", "received"]]
        rows += [[str(one[key]) for key in rows[0]] for one in report["worst_rows"]]
        yield from ["", "worst rows:", *_table(rows)]
    yield from _causes(report)


def ladder_lines(report: Values, all_stages: bool) -> Iterator[str]:
    verdict = "NO USABLE ANSWER" if report["reason"] else "DISAGREE"
    if report["agree"]:
        verdict = f"AGREE: {plural(report['runs'], 'run')}"
    elif report["stage"]:
        verdict += f" at the stage {report['stage']}: {report['exercises']}"
    elif report["table"]:
        verdict += " at no stage that can be told"
    yield verdict + _but(report)
    for which in ("passed", "failed") if all_stages else ("passed",):
        yield from _listed(which, [", ".join(report[f"{which}_stages"])])
    yield from _listed("first table to fail", [report["table"]])
    yield from _how_compared(report)
    if example := report["counterexample"]:
        yield from [*_causes(report), "", *_counterexample(example, report["runs"])]


def calculation_lines(problem: Problem, report: Values) -> Iterator[str]:
    """The working of the stage that failed, and the first test row that differs."""
    yield from ["", "Our calculation:", *stage_lines(problem, report["stage"])]
    indices = report["counterexample"]["first_divergence"]["indices"]
    row = next((k for k in indices[:1] if isinstance(k, int)), 0)
    yield from explanation_lines(problem.fit, problem.queries, row + 1, 10)


def suite_lines(report: Values) -> Iterator[str]:
    for paragraph in _suite_paragraphs(report):
        yield from [*paragraph, ""] if paragraph else []
    totals = "{passed} passed, {failed} failed, {not_supplied} not supplied"
    if not report["passed"] and not report["failed"]:
        totals += ": nothing was compared, which is a failure"
    yield totals.format_map(report)


def _suite_paragraphs(report: Values) -> Iterator[list[str]]:
    if case := report.get("case"):
        yield [f"case: {case['id']}", *_listed("exercises", case["exercises"])]
        parts = [("input", case["input"]), *(("expected", x) for x in case["expected"])]
        for title, values in [*parts, ("received", report["received"])]:
            if values is not None:
                lines = [f"  {k}: {json.dumps(strict(x))}" for k, x in values.items()]
                yield [f"{title}:", *lines]
    failures, lines = report["failures"], []
    cases = report["passed"] + report["failed"] + report["not_supplied"]
    if report["unanswered"] == cases and not case:
        yield [
            "The program was given the suite's cases on standard input, and answered none.",
            f"  {failures[0]['id']}: {failures[0]['reason']}",
            "A program that reads two files needs {train} {test} in its command.",
        ]
        return
    for one in failures[:10]:
        how = one.get("reason") or _difference(one["first_divergence"])
        lines += [f"FAIL {one['id']}", f"  {how}"]
    if len(failures) > 10:
        lines.append(f"and {len(failures) - 10:,} more; --json lists them all")
    yield lines
    if len(failures) > 1:
        yield _listed("The failing cases share", report["shared"])
    if suspects := report["suspects"]:
        named = (
            f"  {x['id']}: {x['description']} ({plural(len(x['cases']), 'failure')})"
            for x in suspects
        )
        yield ["Your final answers to the shipped cases are reproduced by:", *named]
    elif any("first_divergence" in failure for failure in failures):
        yield ["No known mistake reproduces your answers."]
    if smallest := report["smallest_failure"]:
        yield ["The smallest resampled case that fails:", json.dumps(smallest)]
    if errors := report["largest_errors"].values():
        rows = [[x["step"], f"{x['error']:.0e}" if x["error"] else "0"] for x in errors]
        yield aligned([["step", "largest error"], *rows])
    counts = report["not_compared"].items()
    spare = [f"{quote(key)} in {plural(n, 'case')}" for key, n in counts]
    unseen = _listed("not seen here", report["not_seen"])
    yield _listed("not compared", [some(spare, 12)] if spare else []) + unseen


def _counterexample(example: Values, runs: int) -> Iterator[str]:
    (header, *train), (names, *test) = example["train"], example["test"]
    which = f"smallest failing table in {runs:,} runs" if runs > 2 else "failing table"
    title = f"The {which} has {plural(len(train), 'row')} and {plural(len(names), 'predictor')}"
    wide, counts = len(names) > _MOST_COLUMNS, Counter(map(tuple, train))
    if wide or len(counts) > _MOST_ROWS:
        yield f"{title}; --save DIR writes it."
    elif len(train) > 12 and len(counts) < len(train):
        rows = [[*row, f"× {N:,}"] for row, N in sorted(counts.items())]
        yield from [f"{title}:", *_table([[*header, ""], *rows])]
    else:
        yield from [f"{title}:", *_table([header, *train])]
    shown, first = 0 if wide else len(names), example["first_divergence"]
    rows = [[*names[:shown], "", *(f"P({label})" for label in example["classes"])]]
    for k, x in enumerate(test[:10]):
        rows.append([*x[:shown], "ours", *map(_probability, example["expected"][k])])
        if theirs := example["received"]:
            rows.append([*[""] * shown, "yours", *map(_probability, theirs[k])])
    which = "Its" if len(test) <= 10 else f"The first of its {len(test):,}"
    yield from ["", f"{which} test rows:", *_table(rows)]
    if first and (first["key"] == "predicted" or len(test) > 10):
        yield _difference(first)


def _but(report: Values) -> str:
    return f", but {report['caveat']}" if report["caveat"] else ""


def _how_compared(report: Values) -> Iterator[str]:
    yield from _listed("read", report["reading"])
    yield from _listed("tolerance", [(report["tolerance"] or {}).get("description")])
    yield from _listed("arc prior", [report["arc_prior"]])
    yield from _listed("separated classes", [report.get("separation")])
    yield from _listed("not seen here", report["not_seen"])


def _causes(report: Values) -> Iterator[str]:
    yield ""
    if report.get("reason"):
        yield f"The program failed: {report['reason']}"
    elif report["explanations"]:
        yield "Your numbers are reproduced by:"
        yield from (f"  {x['id']}: {x['description']}" for x in report["explanations"])
    else:
        yield "No known convention or mistake reproduces your numbers."
        if report.get("kind") != "trace":
            yield "`trace` prints our value at every step, and `check` compares yours."
    if report["advice"]:
        yield f"next: {report['advice']['description']}"


def _probability(p: float | None) -> str:
    return "" if p is None else f"{p:.12g}"


def _difference(one: Values) -> str:
    return f"{one['step']}, {one['path']}: expected {one['expected']}, received {one['received']}"


def _listed(title: str, items: Sequence[str | None]) -> list[str]:
    text = "; ".join(filter(None, items))
    return [f"{title}: {text}"] if text else []


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    return ["  " + line for line in aligned(rows)]
