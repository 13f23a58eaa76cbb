"""The commands check and verify."""

from argparse import Namespace
from collections.abc import Collection, Iterable
from pathlib import Path

from ..messages import InputError, plural, quote
from ..models.classifiers import KEYWORDS
from ..options import flag, keyword, real
from ..text import as_lines, dumps
from ..verify import check as check_model
from ..verify import ladder, program, suite, tables
from ..verify.answers import text_in
from ..verify.compare import Values, loads
from ..verify.problems import of_model
from ..writing import file_writer, folder_writer, identity
from .command import FILE_OPTIONS, JSON, Option, Result, chosen_models, fitted, given
from .summary import summary
from .verdicts import calculation_lines, check_lines, ladder_lines, suite_lines

_TOLERANCE = Option(
    "--tolerance", "T", "allowed error of arithmetic in ln P (by the table's size)"
)
CHECK_OPTIONS = [_TOLERANCE, JSON]
VERIFY_OPTIONS = [
    Option("--two-classes", "", "use only the ladder's tables of two classes"),
    Option("--all-stages", "", "go on after a stage fails"),
    Option("--skip-stage", "NAMES", f"leave out some of {', '.join(tables.STAGES)}"),
    _TOLERANCE,
    Option("--data", "TRAIN TEST", "shrink these files; skip the ladder"),
    Option("--save", "DIR", "write the failing table as train.csv and test.csv"),
    Option("--vectors", "DIR", "write the ladder's tables and answers instead"),
    Option("--groups", "NAMES", "the groups of the suite's cases to run (all)"),
    Option("--case", "ID", "run one case of the suite, and show it whole"),
    Option("--random", "N", "add N resampled cases to the suite"),
    Option("--seed", "SEED", "a whole number for the random choices (0)"),
    Option("--export", "FILE", "write the suite's cases to a file instead"),
    Option("--answers", "FILE", "judge the answers in a file instead"),
    Option("--timeout", "SECONDS", "time allowed for each run (10)"),
    JSON,
]
_LADDER = {*KEYWORDS, "model", "two_classes", "skip_stage"} - {"arc_priors"}
_RUNS = {"timeout", "json", "tolerance", "save"}
_FILES = {keyword(option.flag) for option in FILE_OPTIONS}
_CASES = {"groups", "case", "random", "seed"}
HEEDED = {  # the options of each way to verify
    "beside --vectors": _LADDER,
    "beside --data": {*KEYWORDS, "model", "data", *_FILES, *_RUNS},
    "on the ladder, without --data": {*_LADDER, "all_stages", *_RUNS},
    "unless the command has {train} and {test}": {*_CASES, "timeout", "json"},
    "beside --export": _CASES,
    "beside --answers": {*_CASES, "json"},
}


def check(args: Namespace) -> Result:
    (model, test), options = fitted(args), given(args, "tolerance", "encoding")
    report = check_model(model, test, args.theirs, **options)
    return _told(args, report, check_lines(report), *summary(model))


def verify(args: Namespace) -> Result:
    words = " ".join(getattr(args, "program", ()))
    instead = given(args, "vectors", "export", "answers")
    if len(instead) + bool(words) != 1:
        ways = "-- COMMAND..., --vectors DIR, --export FILE, --answers FILE"
        raise InputError(f"verify takes one of: {ways}")
    if (on_tables := "{train}" in words) != ("{test}" in words):
        raise InputError("the command needs both {train} and {test}, or neither")
    if instead or (on_tables and "data" in args):
        way = f"beside --{min(instead, default='data')}"
    elif on_tables:
        way = "on the ladder, without --data"
    else:
        way = "unless the command has {train} and {test}"
    options = vars(args).keys() - {"program", *instead}
    _refuse(options - HEEDED[way], way)
    _refuse(options & {"groups", "random"} if "case" in args else (), "beside --case")
    _refuse(() if "random" in args else options & {"seed"}, "without --random")
    if "vectors" in args:
        return _vectors(args)
    return _from_predictions(args) if on_tables else _from_the_suite(args)


def _refuse(options: Collection[str], where: str) -> None:
    if options:
        raise InputError(f"{flag(min(options))} has no effect {where}")


def _timeout(args: Namespace) -> float:
    return real("--timeout", getattr(args, "timeout", 10), 0, 1e300, ends=False)


def _ladder(args: Namespace) -> tables.Ladder:
    (model,) = chosen_models(args).values()
    return tables.ladder_for(model, **given(args, "two_classes", "skip_stage"))


def _vectors(args: Namespace) -> Result:
    files = tables.vectors(_ladder(args))
    folder_writer("--vectors", args.vectors, files)(files)
    count = sum(name.endswith("train.csv") for name in files)
    return Result([], [f"wrote {plural(count, 'test vector')} to {args.vectors}"])


def _from_predictions(args: Namespace) -> Result:
    predict = program.from_command(args.program, _timeout(args))
    tested = program.Program(predict, **given(args, "tolerance"))
    if "save" in args:
        paths = [*getattr(args, "data", ()), *given(args, "arc_priors").values()]
        inputs = list(map(identity, paths))
        save = folder_writer("--save", args.save, ["train.csv", "test.csv"], inputs)
    if "data" in args:
        args.train, args.test = args.data
        report, smallest = ladder.examine(tested, of_model(*fitted(args)))
    else:
        report, smallest = ladder.climb(tested, _ladder(args), "all_stages" in args)
    lines, about = list(ladder_lines(report, "all_stages" in args)), []
    if smallest and not report["reason"]:
        lines += calculation_lines(smallest, report)
    if smallest and "save" in args:
        save(smallest.tables.files())
        about.append(f"wrote train.csv and test.csv to {args.save}")
    return _told(args, report, lines, *about)


def _from_the_suite(args: Namespace) -> Result:
    if getattr(args, "export", "-") != "-":
        write = file_writer("--export", args.export, _is_an_export)
    cases = suite.cases_of(**given(args, "groups", "random", "seed"))
    if "case" in args and not (cases := [x for x in cases if x["id"] == args.case]):
        raise InputError(f"--case: no case {quote(args.case)}; --export - lists them")
    if "export" in args:
        if args.export == "-":
            return Result([suite.exported(cases)])
        write([suite.exported(cases)])
        return Result([], [f"wrote {plural(len(cases), 'case')} to {args.export}"])
    if "answers" in args:
        answerer = _answers_in(args.answers)
    else:
        answerer = suite.from_command(args.program, _timeout(args))
    report = suite.judge(cases, answerer, show="case" in args)
    return _told(args, report, suite_lines(report))


def _is_an_export(path: Path) -> bool:
    first, _, last = suite.exported([]).encode().splitlines(keepends=True)
    with path.open("rb") as file:
        return file.read(len(first)) == first and file.read().endswith(b"\n" + last)


def _answers_in(path: str) -> suite.Answerer:
    text, source = text_in(path)
    try:
        answers = loads(text)
    except ValueError as error:
        raise InputError(f"{source}: not valid JSON: {error}") from None
    if not isinstance(answers, dict):
        raise InputError(f"{source}: must be a JSON object, from case id to answer")
    return lambda case: answers.get(case["id"], {"unsupported": True})


def _told(args: Namespace, report: Values, text: Iterable[str], *said: str) -> Result:
    output = dumps(report) if "json" in args else as_lines(text)
    return Result(output, said, int(not report["agree"]))
