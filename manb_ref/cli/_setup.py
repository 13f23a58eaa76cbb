"""From parsed arguments to models and tables."""

from argparse import Namespace
from typing import Any

from .._messages import InputError
from ..data import Table, read_table
from ..models._classifiers import Classifier
from ..models._factory import KEYWORDS, unfitted
from ..models._priors import listed_priors


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user gave, so that defaults live in one place."""
    return {name: getattr(args, name) for name in names if name in args}


def models(args: Namespace) -> dict[str, Classifier]:
    options = given(args, *KEYWORDS)
    if "arc_priors" in args:
        options["arc_priors"] = listed_priors(
            args.arc_priors, getattr(args, "encoding", None)
        )
    chosen = unfitted(getattr(args, "model", "manb"), options)
    if "exact" in args and not {"manb", "nb"} & set(chosen):
        raise InputError(f"--exact has no effect on --model {args.model}")
    return chosen


def table(args: Namespace, path: str, like: Table | None = None) -> Table:
    options = given(args, "delimiter", "encoding", "header", "skip", "na")
    return read_table(path, like=like, **options)


def fitted(args: Namespace) -> tuple[Classifier, Table | None]:
    """The one model, fitted, and the test table if the command has one."""
    (model,) = models(args).values()
    train = table(args, args.train)
    test = table(args, args.test, train) if "test" in args else None
    return model.fit(train), test
