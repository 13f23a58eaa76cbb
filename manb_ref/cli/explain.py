"""The commands explain and trace."""

from argparse import Namespace

from ..models.classifiers import fit_of, queries_for, training_of
from ..text import as_lines, dumps
from ..verify.explain import explained
from ..verify.trace import traced
from .command import JSON, Option, Result, fitted
from .summary import summary
from .worked import explanation_lines

EXPLAIN_OPTIONS = [
    Option("--row", "N", "the test row to explain, from 1 (1)"),
    Option("--top", "C", "list the C terms that move the odds most (10)"),
    JSON,
]
TRACE_OPTIONS: list[Option] = []


def explain(args: Namespace) -> Result:
    model, test = fitted(args)
    fit, queries = fit_of(model), queries_for(model, test)
    row, top = getattr(args, "row", 1), getattr(args, "top", 10)
    about = summary(model, queries)
    if "json" in args:
        return Result(dumps(explained(fit, queries, row, top)), about)
    return Result(as_lines(explanation_lines(fit, queries, row, top)), about)


def trace(args: Namespace) -> Result:
    model, test = fitted(args)
    queries = None if test is None else queries_for(model, test)
    values = traced(fit_of(model), training_of(model).searches, queries)
    return Result(dumps(values), summary(model, queries))
