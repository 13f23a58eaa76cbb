"""From the command line's words to a namespace. An option that is not given is absent."""

import argparse
import csv
import os
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, NoReturn

from .. import __version__
from .._messages import InputError, quote
from ._options import COMMANDS, FILES, GROUPS, LISTS, PATHS, REAL, WHOLE, Option

_TEXT_FLAGS = {
    option.flag
    for option in chain(*GROUPS.values())
    if re.search("COL|TOKENS|^D$", option.value)
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _text(argument: str) -> str:
    """As UTF-8, whatever the locale, so that it can match a file's text."""
    return os.fsencode(argument.lstrip("\0")).decode("utf-8", "replace")


def _list(argument: str) -> list[str]:
    try:
        return next(csv.reader([_text(argument)], strict=True))
    except csv.Error:
        raise InputError(f"{quote(_text(argument))} is not a comma list") from None


def _how(option: Option) -> dict[str, Any]:
    """The option in argparse's terms."""
    value = option.value
    if not value:
        both_ways = option.flag == "--header"
        return {"action": argparse.BooleanOptionalAction if both_ways else "store_true"}
    if value.islower():
        return {"choices": value.split("|")}
    if " " in value:
        return {"metavar": tuple(value.split()), "nargs": 2}
    kinds = [(WHOLE, int), (REAL, float), (LISTS, _list), (PATHS, str)]
    kind = next((kind for names, kind in kinds if value in names), _text)
    action = "extend" if value in LISTS else "append" if "=" in value else "store"
    return {"metavar": value, "type": kind, "action": action}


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
    for command, (files, help) in COMMANDS.items():
        sub = commands.add_parser(
            command, help=help, description=help, allow_abbrev=False
        )
        sub.argument_default = argparse.SUPPRESS
        for file in files.split():
            name, nargs = file.rstrip("?"), "?" if "?" in file else None
            sub.add_argument(name, metavar=name.upper(), help=FILES[name], nargs=nargs)
        if command == "verify":
            help = "after --: the program to test. With {train} and {test} in it, it is given "
            help += "CSV files and prints probabilities (or writes {out}); else, the suite's cases"
            sub.add_argument("program", nargs="*", metavar="COMMAND", help=help)
        for title, options in GROUPS.items():
            group = sub if title == "options" else sub.add_argument_group(title)
            for option in options:
                if command in (option.commands or command).split():
                    group.add_argument(option.flag, help=option.help, **_how(option))
    parser.set_defaults(parsers=commands.choices)
    return parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, words = build(), list(argv)
    if words[:1] in (["-h"], ["--help"], ["--version"]):
        parser.parse_args(words[:1])
    command = words.pop(0) if words and words[0] in COMMANDS else "predict"
    if not argv:
        parser.error("give a training file and a test file, or a command")
    sub = parser.get_default("parsers")[command]
    read = sub.parse_args if command == "verify" else sub.parse_intermixed_args
    args: argparse.Namespace = read(
        _shielded(words), argparse.Namespace(command=command)
    )
    paths = [
        getattr(args, name)
        for name in COMMANDS[command][0].replace("?", "").split()
        if name in args
    ]
    if reserved := [path for path in paths if path in COMMANDS]:
        sub.error(
            f"a command comes first, and ./{reserved[0]} is the file of that name"
        )
    if [*paths, getattr(args, "arc_priors", "")].count("-") > 1:
        sub.error("only one file can be standard input")
    if "log" in args and "exact" in args:
        sub.error("--exact is not allowed with --log")
    if "arc_prior" in args:
        pairs = [value.rpartition("=")[::2] for value in args.arc_prior]
        args.arc_prior = _by_column("--arc-prior", pairs)
    if "levels" in args:
        pairs = [
            value.split("=", 1) if re.match("[^=]*[^=<>]=", value) else ("", value)
            for value in args.levels
        ]
        args.levels = _by_column("--levels", [(name, _list(v)) for name, v in pairs])
    return args


def _shielded(words: Sequence[str]) -> list[str]:
    """With a NUL before each text value: argparse takes -1,0 for an option, and drops --."""
    shielded, rest = [], list(words)
    while rest and rest[0] != "--":
        flag, joined, value = (word := rest.pop(0)).partition("=")
        if flag in _TEXT_FLAGS:
            if joined:
                word = f"{flag}=\0{value}"
            elif rest and not re.match("--[a-z]", rest[0]):
                word = f"{flag}=\0{rest.pop(0)}"
        shielded.append(word)
    return shielded + rest


def _by_column(flag: str, pairs: Sequence[tuple[str, Any]]) -> dict[str | None, Any]:
    found: dict[str | None, Any] = {}
    for name, value in pairs:
        if found.setdefault(name or None, value) != value:
            raise InputError(
                f"{flag} is given twice for {quote(name) if name else 'all columns'}"
            )
    return found
