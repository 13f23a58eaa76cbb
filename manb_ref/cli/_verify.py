"""The commands trace, check and verify."""

import os
from argparse import Namespace
from pathlib import Path

from .._messages import InputError, plural, quote
from ..models._classifiers import fit_of
from ..models._fit import Fit
from ..verify import _answers, _check, _conformance, _ladder, _runs, _trace
from ..verify._json import dumps
from ..verify._plain import plain
from ..verify._subject import Subject, examine
from . import _setup
from ._explain import explanation_lines
from ._output import Result, as_lines
from ._summary import summary
from ._verdicts import case_lines, check_lines, ladder_lines, suite_lines

_OF_THE_SUITE = {"groups", "case", "random", "seed"}
_OF_OWN_FILES = {"delimiter", "encoding", "header", "skip", "na", "ignore_case"}
_OF_OWN_FILES |= {"allow_absent", "arc_priors"}


def trace(args: Namespace) -> Result:
    model, test = _setup.fitted(args)
    return Result(dumps(_trace.trace(model, test)), summary(fit_of(model, Fit)))


def check(args: Namespace) -> Result:
    model, test = _setup.fitted(args)
    options = _setup.given(args, "tolerance", "encoding")
    report = _check.check(model, test, args.theirs, **options)
    output = dumps(report) if "json" in args else as_lines(check_lines(report))
    return Result(output, summary(fit_of(model, Fit)), int(not report["agree"]))


def verify(args: Namespace) -> Result:
    ways = [way for way in ("program", "export", "answers") if getattr(args, way, None)]
    if len(ways) != 1:
        message = "verify takes one of: -- COMMAND..., --export FILE, --answers FILE"
        raise InputError(message)
    words = " ".join(getattr(args, "program", ()))
    if ("{train}" in words) != ("{test}" in words):
        raise InputError("the command needs both {train} and {test}, or neither")
    given = vars(args).keys() - {"command", "program", *ways}
    if "{train}" in words:
        _refuse(given & _OF_THE_SUITE, "on a command with {train} and {test}")
        _refuse(
            given & _OF_OWN_FILES if "data" not in args else set(), "without --data"
        )
        return _from_predictions(args)
    others = given - _OF_THE_SUITE - {"json", "timeout"}
    _refuse(others, "unless the command has {train} and {test}")
    _refuse(given & {"groups", "random"} if "case" in args else set(), "beside --case")
    needs = {
        "seed": "random" in args,
        "timeout": bool(words),
        "json": "export" not in args,
    }
    _refuse({option for option in given if not needs.get(option, True)}, "here")
    return _from_the_suite(args)


def _refuse(options: set[str], where: str) -> None:
    if options:
        raise InputError(f"--{min(options).replace('_', '-')} has no effect {where}")


def _from_predictions(args: Namespace) -> Result:
    program = _runs.from_command(args.program, **_setup.given(args, "timeout"))
    tolerance = getattr(args, "tolerance", None)
    if "save" in args:
        _check_folder(args)
    if "data" in args:
        args.train, args.test = args.data
        model, tables = plain(*_setup.fitted(args))
        report = examine(Subject(program, model, tolerance), tables)
    else:
        (model,) = _setup.models(args).values()
        report = _ladder.climb(Subject(program, model, tolerance))
    lines, about = ladder_lines(report), []
    if example := report["counterexample"]:
        tables = _runs.Tables(example["train"], example["test"])
        if "save" in args:
            os.makedirs(args.save, exist_ok=True)
            tables.save(Path(args.save))
            about.append(f"wrote train.csv and test.csv to {args.save}")
        if first := example["first_divergence"]:
            _, fit, queries = _runs.posed(model, tables)
            row = next((i for i in first["indices"][:1] if isinstance(i, int)), 0)
            lines += [
                "",
                "Our calculation:",
                *explanation_lines(fit, queries, row + 1, 10),
            ]
    output = dumps(report) if "json" in args else as_lines(lines)
    return Result(output, about, int(not report["agree"]))


def _check_folder(args: Namespace) -> None:
    if os.path.exists(args.save) and not os.path.isdir(args.save):
        raise InputError(f"--save takes a folder, and {args.save} is a file")
    written = {Path(args.save, name).resolve() for name in ("train.csv", "test.csv")}
    for path in getattr(args, "data", ()):
        if Path(path).resolve() in written:
            raise InputError(f"--save would overwrite {path}; name another folder")


def _from_the_suite(args: Namespace) -> Result:
    cases = _conformance.select(**_setup.given(args, "groups", "random", "seed"))
    if "case" in args and not (cases := [c for c in cases if c["id"] == args.case]):
        raise InputError(f"--case: no case {quote(args.case)}; --export - lists them")
    if "export" in args:
        text = _conformance.export(cases)
        if args.export == "-":
            return Result([text])
        Path(args.export).write_text(text, encoding="utf-8", newline="\n")
        return Result([], [f"wrote {plural(len(cases), 'case')} to {args.export}"])
    if "answers" in args:
        answer = _answers.from_file(args.answers)
    else:
        answer = _answers.from_program(args.program, **_setup.given(args, "timeout"))
    report = _conformance.judge(cases, answer, show="case" in args)
    lines = [*case_lines(report), *suite_lines(report)]
    output = dumps(report) if "json" in args else as_lines(lines)
    return Result(output, status=int(not report["agree"]))
