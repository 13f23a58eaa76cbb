"""The commands and their options. An option that is not given is absent."""

import argparse
import csv
import os
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from .. import __version__
from .._messages import InputError, quote
from ..models._classifiers import BY_NAME

_COMMANDS = {
    "predict": ("train test", "class probabilities for each test row (the default)"),
    "rank": ("train", "the predictors, by MANB's posterior that they matter"),
    "evaluate": ("data", "accuracy, AUC and log loss over repeated random splits"),
    "trace": ("train test?", "every intermediate value, as JSON"),
    "check": ("train test theirs", "compare another program's output with ours"),
    "verify": ("", "run the conformance suite against another program"),
}
_FILES = {
    "train": "labelled rows: delimited text, plain or gzipped; - for standard input",
    "data": "labelled rows: delimited text, plain or gzipped; - for standard input",
    "test": "rows to classify; the class column is optional",
    "theirs": "their class probabilities as CSV, or their trace as JSON",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _text(argument: str) -> str:
    """As UTF-8, whatever the locale, so that it can match a file's text."""
    return os.fsencode(argument).decode("utf-8", "replace")


def _list(argument: str) -> list[str]:
    try:
        return next(csv.reader([_text(argument)], strict=True))
    except csv.Error:
        raise argparse.ArgumentTypeError("not a comma list") from None


def _option(
    group: Any, flag: str, help: str, metavar: Any = None, kind: Any = _text
) -> None:
    """A switch without a metavar; one of some choices if that is a list."""
    if metavar is None:
        group.add_argument(flag, help=help, action="store_true")
    elif isinstance(metavar, list):
        group.add_argument(flag, help=help, choices=metavar)
    else:
        action = "extend" if kind is _list else "append" if "=" in metavar else "store"
        group.add_argument(flag, help=help, metavar=metavar, type=kind, action=action)


def _own_options(parser: argparse.ArgumentParser, command: str) -> None:
    if command == "predict":
        forms = parser.add_mutually_exclusive_group()
        _option(forms, "--log", "print natural logs of the probabilities")
        _option(forms, "--exact", "print exact fractions (manb, nb)")
    if command == "rank":
        _option(parser, "--top", "print only the strongest C", "C", int)
    if command == "evaluate":
        _option(parser, "--repeats", "number of splits (100)", "N", int)
        _option(parser, "--test-fraction", "share of rows held out (0.1)", "F", float)
        _option(parser, "--jobs", "number of processes (1)", "N", int)
    if command == "check":
        _option(
            parser,
            "--tolerance",
            "allowed error in ln P (from their digits)",
            "T",
            float,
        )
    if command == "verify":
        parser.add_argument(
            "program",
            nargs="*",
            metavar="COMMAND",
            help="after --: the program to test",
        )
        _option(parser, "--groups", "the groups of cases to run (all)", "NAMES", _list)
        _option(parser, "--random", "add N generated cases", "N", int)
        _option(parser, "--timeout", "seconds allowed for a case (10)", "S", float)
        _option(parser, "--export", "write the cases to a file instead", "FILE", str)
        _option(parser, "--answers", "judge the answers in a file instead", "FILE", str)
    if command in ("evaluate", "verify"):
        _option(parser, "--seed", "for the random choices (0)", "S", int)
    if command in ("evaluate", "check", "verify"):
        _option(parser, "--json", "print JSON")


def _model_options(parser: argparse.ArgumentParser, command: str) -> None:
    group = parser.add_argument_group("model")
    if command == "evaluate":
        _option(
            group, "--model", "some of manb, nb, lr and hybrid (manb)", "NAMES", _list
        )
    else:
        _option(
            group,
            "--model",
            "the classifier (manb)",
            ["manb"] if command == "rank" else list(BY_NAME),
        )
    _option(
        group, "--arc-prior", "a decimal or a fraction (1/2); repeatable", "[COL=]P"
    )
    _option(
        group, "--levels", "declare the values, as in 0,1,2; repeatable", "[COL=]VALUES"
    )
    _option(
        group,
        "--missing",
        "drop a gap's factor, or make it a level (skip)",
        ["skip", "level"],
    )
    _option(
        group,
        "--select",
        "features to use (boundary for hybrid, else all)",
        ["all", "boundary"],
    )
    _option(
        group,
        "--methods",
        "some of gs, iamb, fast-iamb, inter-iamb (all)",
        "NAMES",
        _list,
    )
    _option(
        group,
        "--tests",
        "some of mi, mi-adf, mi-sh, x2, x2-adf, cor, zf, mi-g, mi-g-sh (the paper's)",
        "NAMES",
        _list,
    )
    _option(group, "--alpha", "the tests' level (0.05)", "A", float)
    if command != "rank":
        _option(group, "--threshold", "Algorithm 1's bound on norMI (0.05)", "T", float)
        _option(group, "--lr-part", "give the hybrid's LR part yourself", "COLS", _list)
        _option(
            group, "--ridge", "penalty L/2 times the squared slopes (0)", "L", float
        )
        _option(
            group,
            "--lr-missing",
            "incomplete training rows in LR (impute)",
            ["impute", "drop"],
        )


def _data_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("columns")
    _option(
        group, "--target", "the class (PHENOTYPE, else class, else the last)", "COL"
    )
    _option(group, "--id", "names each row in the output; not a predictor", "COL")
    _option(group, "--ignore", "not predictors", "COLS", _list)
    _option(
        group, "--numeric", "read as numbers; all means all the rest", "COLS", _list
    )
    _option(group, "--categorical", "read as categories; all likewise", "COLS", _list)
    _option(group, "--na", "more tokens for a missing value", "TOKENS", _list)
    _option(group, "--ignore-case", "values that differ only in case are one")
    group = parser.add_argument_group("files (detected unless given)")
    _option(group, "--delimiter", "a punctuation mark, tab or blanks", "D")
    _option(group, "--encoding", "such as utf-8, cp1251 or shift-jis", "NAME")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether line 1 holds the names",
    )
    _option(group, "--skip", "lines to pass over at the top", "N", int)


def build() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="manb-ref",
        usage="%(prog)s [predict] TRAIN TEST [options]\n       %(prog)s COMMAND ...",
        description="Reference implementations of model-averaged naive Bayes (MANB) and "
        "of the hybrid of logistic regression and naive Bayes.",
        epilog="For a command's options: %(prog)s predict --help",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(
        dest="command", title="commands", metavar="", prog="manb-ref"
    )
    for command, (files, help) in _COMMANDS.items():
        sub = commands.add_parser(
            command,
            help=help,
            description=help,
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,
        )
        for file in files.split():
            name = file.rstrip("?")
            sub.add_argument(
                name,
                metavar=name.upper(),
                help=_FILES[name],
                nargs="?" if name != file else None,
            )
        _own_options(sub, command)
        if files:
            _model_options(sub, command)
            _data_options(sub)
    parser.set_defaults(parsers=commands.choices)
    return parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, words = build(), list(argv)
    if words[:1] in (["-h"], ["--help"], ["--version"]):
        parser.parse_args(words[:1])
    command = words.pop(0) if words and words[0] in _COMMANDS else "predict"
    if not argv:
        parser.error("give a training file and a test file, or a command")
    sub = parser.get_default("parsers")[command]
    if command == "verify":
        return sub.parse_args(words, argparse.Namespace(command=command))  # type: ignore[no-any-return]
    for i in reversed(range(1, len(words))):  # argparse takes "-1,0,1" for an option
        if words[i - 1] in ("--na", "--levels") and re.match(r"-[^-]", words[i]):
            words[i - 1 : i + 1] = [f"{words[i - 1]}={words[i]}"]
    args: argparse.Namespace = sub.parse_intermixed_args(
        words, argparse.Namespace(command=command)
    )
    paths = [getattr(args, name) for name in _FILES if name in args]
    if reserved := [path for path in paths if path in _COMMANDS]:
        sub.error(
            f"a command comes first, and ./{reserved[0]} is the file of that name"
        )
    if paths.count("-") > 1:
        sub.error("only one file can be standard input")
    if "arc_prior" in args:
        args.arc_prior = _by_column(
            "--arc-prior", [v.rpartition("=")[::2] for v in args.arc_prior]
        )
    if "levels" in args:
        pairs = [
            v.split("=", 1) if re.match("[^=]*[^=<>]=", v) else ("", v)
            for v in args.levels
        ]
        try:
            args.levels = _by_column(
                "--levels", [(name, _list(v)) for name, v in pairs]
            )
        except argparse.ArgumentTypeError as error:
            sub.error(f"argument --levels: {error}")
    return args


def _by_column(flag: str, pairs: Sequence[tuple[str, Any]]) -> dict[str | None, Any]:
    found: dict[str | None, Any] = {}
    for name, value in pairs:
        if found.setdefault(name or None, value) != value:
            raise InputError(
                f"{flag} is given twice for {quote(name) if name else 'all columns'}"
            )
    return found
