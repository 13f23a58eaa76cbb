"""From the command line's words to a namespace. An option that is not given is absent."""

import argparse
import os
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import fields
from importlib import import_module
from itertools import chain
from typing import Any, NoReturn

from .. import __version__
from ..data.options import DataOptions
from ..messages import InputError, quote
from ..models.classifiers import BY_NAME, KEYWORDS
from ..options import comma_list, flag
from .command import FILE_OPTIONS, Option, Result

# A command's module is loaded on demand. It has the function, and NAME_OPTIONS.
COMMANDS = {  # the module, and the files, of which one in brackets is optional
    "predict": ("classify", "train test"),
    "explain": ("explain", "train test"),
    "rank": ("classify", "train"),
    "evaluate": ("evaluate", "data"),
    "trace": ("explain", "train [test]"),
    "check": ("verify", "train test theirs"),
    "verify": ("verify", ""),
}
_HELP = {
    "predict": "class probabilities for each test row (the default)",
    "explain": "how the prediction for one test row comes about",
    "rank": "the predictors, by MANB's posterior that they matter",
    "evaluate": "accuracy, AUC and log loss on held-out rows",
    "trace": "every intermediate value, as JSON",
    "check": "whether another program's output agrees with ours",
    "verify": "where another program, which it runs, departs from ours",
}
_FILES = {
    "train": "labelled rows: delimited text, plain or gzipped; - for standard input",
    "data": "labelled rows: delimited text, plain or gzipped; - for standard input",
    "test": "rows to classify; the class column is optional",
    "theirs": "their probabilities or ranking as CSV, or their trace as JSON",
}
_PROGRAM = (
    "after --: the program to test. With {train} and {test} in it, it is given CSV files "
    "and prints probabilities (or writes {out}); else, the suite's cases"
)


def options_of(command: str) -> dict[str, list[Option]]:
    """By the title of their group. The models' options are the fields of their classes."""
    model = Option("--model", "|".join(BY_NAME), "the classifier (manb)")
    keywords = dict(KEYWORDS)
    if command == "evaluate":
        model = Option("--model", "NAMES", "some of manb, nb, lr and hybrid (manb)")
    if command == "rank":
        model = Option("--model", "manb", "only MANB ranks")
        keywords = {field.name: field for field in fields(BY_NAME["manb"])}
    if command in ("evaluate", "rank"):  # which have no test file
        del keywords["allow_absent"]
    groups = {"options": _of(command, f"{command.upper()}_OPTIONS"), "model": [model]}
    for key, field in keywords.items():
        title = "columns" if key in DataOptions.__dataclass_fields__ else "model"
        option = Option(flag(key), field.metadata["value"], field.metadata["help"])
        groups.setdefault(title, []).append(option)
    return groups | {"files": FILE_OPTIONS}


def parse(argv: Sequence[str]) -> tuple[Callable[..., Result], argparse.Namespace]:
    """The command's function, and its arguments."""
    words = list(argv)
    if words[:1] in ([], ["-h"], ["--help"], ["--version"]):
        (overview := _overview()).parse_args(words[:1])
        overview.error("give a training file and a test file, or a command")
    name = words.pop(0) if words[0] in COMMANDS else "predict"
    groups = options_of(name)
    parser = _parser(name, groups)
    read = parser.parse_args if name == "verify" else parser.parse_intermixed_args
    args = read(_shielded(words, list(chain(*groups.values()))))
    paths = [path for file in _FILES if isinstance(path := getattr(args, file, 0), str)]
    paths += args.data if isinstance(getattr(args, "data", 0), list) else []
    if late := [path for path in paths if path in COMMANDS]:
        parser.error(f"a command comes first, and ./{late[0]} is the file of that name")
    if [*paths, getattr(args, "arc_priors", "")].count("-") > 1:
        parser.error("only one file can be standard input")
    if "arc_prior" in args:
        pairs = [value.rpartition("=")[::2] for value in args.arc_prior]
        args.arc_prior = _once_each("--arc-prior", pairs)
    if "levels" in args:
        args.levels = _once_each("--levels", list(map(_column_and_levels, args.levels)))
    return _of(name, name), args


def _of(command: str, name: str) -> Any:
    return getattr(import_module(f".{COMMANDS[command][0]}", __package__), name)


class _Help(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return textwrap.wrap(text, width, break_on_hyphens=False)  # names stay whole


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _overview() -> _Parser:
    parser = _Parser(
        prog="manb-ref",
        usage="%(prog)s [predict] TRAIN TEST [options]\n       %(prog)s COMMAND ...",
        description="Reference implementations of model-averaged naive Bayes (MANB) and "
        "of the hybrid of logistic regression and naive Bayes.",
        epilog="For a command's options: %(prog)s predict --help",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="")
    for name in COMMANDS:
        commands.add_parser(name, help=_HELP[name])
    return parser


def _parser(name: str, groups: dict[str, list[Option]]) -> _Parser:
    parser = _Parser(f"manb-ref {name}", description=_HELP[name], allow_abbrev=False)
    parser.argument_default, parser.formatter_class = argparse.SUPPRESS, _Help
    for word in COMMANDS[name][1].split():
        file, nargs = word.strip("[]"), "?" if "[" in word else None
        parser.add_argument(file, metavar=file.upper(), help=_FILES[file], nargs=nargs)
    if name == "verify":
        parser.add_argument("program", nargs="*", metavar="COMMAND", help=_PROGRAM)
    for title, options in groups.items():
        group = parser if title == "options" else parser.add_argument_group(title)
        for option in options:
            group.add_argument(option.flag, help=option.help, **_how(option))
    return parser


def _text(argument: str) -> str:
    """As a file's text is read, whatever the locale, so that the two can match."""
    return os.fsencode(argument.lstrip("\0")).decode("utf-8", "surrogateescape")


def _list(argument: str) -> list[str]:
    return comma_list(_text(argument))


_TYPES: dict[str, Any] = {  # by the name of the value; the rest are text
    **dict.fromkeys(["N", "C", "K", "SEED"], int),
    **dict.fromkeys(["A", "F", "L", "T", "SECONDS"], float),
    **dict.fromkeys(["COLS", "NAMES", "TOKENS"], _list),
    **dict.fromkeys(["FILE", "DIR"], str),
}


def _how(option: Option) -> dict[str, Any]:
    """The option in argparse's terms."""
    value = option.value
    if option.flag == "--header":
        return {"action": argparse.BooleanOptionalAction}
    if not value:
        return {"action": "store_true"}
    if value.islower():
        return {"choices": value.split("|")}
    if " " in value:
        return {"metavar": tuple(value.split()), "nargs": 2}
    kind = _TYPES.get(value, _text)
    action = "extend" if kind is _list else "append" if "=" in value else "store"
    return {"metavar": value, "type": kind, "action": action}


def _shielded(words: Sequence[str], options: Sequence[Option]) -> list[str]:
    """With a NUL before a user's text: argparse takes -1,0 for an option, and drops --."""
    of_text = {x.flag for x in options if re.search("COL|TOKENS|RULE|^D$", x.value)}
    shielded, rest = [], list(words)
    while rest and rest[0] != "--":
        name, joined, value = (word := rest.pop(0)).partition("=")
        if name in of_text and joined:
            word = f"{name}=\0{value}"
        elif name in of_text and rest and not re.match("--[a-z]", rest[0]):
            word = f"{name}=\0{rest.pop(0)}"
        shielded.append(word)
    return shielded + rest


def _column_and_levels(text: str) -> tuple[str, list[str]]:
    """The = of a level such as <=5 does not end a column's name."""
    named = re.fullmatch("(?s)([^=]*[^=<>])=(.*)", text)
    return (named[1], comma_list(named[2])) if named else ("", comma_list(text))


def _once_each(option: str, pairs: Sequence[tuple[str, Any]]) -> dict[str | None, Any]:
    found: dict[str | None, Any] = {}
    for name, value in pairs:
        if found.setdefault(name or None, value) != value:
            which = quote(name) if name else "all columns"
            raise InputError(f"{option} is given twice for {which}")
    return found
