"""What the commands share: their options and result, and the way to a fitted model."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..data import Table, read_table
from ..models.classifiers import KEYWORDS, Classifier, by_name
from ..models.priors import as_listed_priors


class Option(NamedTuple):
    flag: str
    value: str  # "" for a switch, a|b for a choice, else a name that gives its type
    help: str  # with the default in brackets


class Result(NamedTuple):
    """What a command prints. Nothing is printed until the command has succeeded."""

    output: Iterable[str]
    summary: Sequence[str] = ()
    status: int = 0


JSON = Option("--json", "", "print the report as JSON")
FILE_OPTIONS = [
    Option("--delimiter", "D", "between cells: a punctuation mark, tab or blanks"),
    Option("--encoding", "NAME", "of the text, such as utf-8, cp1251 or shift-jis"),
    Option("--header", "", "whether line 1 holds the names"),
    Option("--skip", "N", "lines to pass over at the top of each file"),
]


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user gave, so that defaults live in one place."""
    return {name: getattr(args, name) for name in names if name in args}


def chosen_models(args: Namespace) -> dict[str, Classifier]:
    options = given(args, *KEYWORDS)
    if "arc_priors" in args:
        path, encoding = args.arc_priors, given(args, "encoding")
        options["arc_priors"] = as_listed_priors("--arc-priors", path, **encoding)
    return by_name(getattr(args, "model", "manb"), options)


def read(args: Namespace, path: str, like: Table | None = None) -> Table:
    options = given(args, "delimiter", "encoding", "header", "skip", "na")
    return read_table(path, like=like, **options)


def fitted(args: Namespace) -> tuple[Classifier, Table | None]:
    """The one model, fitted, and the test table if the command has one."""
    (model,) = chosen_models(args).values()
    train = read(args, args.train)
    test = read(args, args.test, train) if "test" in args else None
    return model.fit(train), test
