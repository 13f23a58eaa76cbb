"""The commands predict and rank."""

import math
from argparse import Namespace
from collections.abc import Iterable

from .._messages import InputError
from ..evaluation._predictions import defused
from ..models._classifiers import fit_of, queries_for
from ..models._fit import Fit, winner
from ..models._manb import ManbFit
from . import _setup
from ._output import Result, as_csv
from ._summary import scored, summary


def predict(args: Namespace) -> Result:
    model, test = _setup.fitted(args)
    fit, queries = fit_of(model, Fit), queries_for(model, test)
    ln_p = fit.ln_posteriors(queries)
    shown: Iterable[Iterable[object]] = ln_p
    if "exact" in args and isinstance(fit, ManbFit):
        shown = fit.exact_posteriors(queries)
    elif "log" not in args:
        shown = (map(math.exp, row) for row in ln_p)
    first, ids = "row", list(map(str, range(1, len(queries) + 1)))
    if queries.id is not None:
        first, ids = queries.table.names[queries.id], queries.table[queries.id]
    if first == "predicted":
        raise InputError("--id: the output has its own column named predicted")
    predicted = [model.classes_[winner(row)] for row in ln_p]
    (first,), ids, predicted = defused([first], ids, predicted)
    header = [f"{'lnP' if 'log' in args else 'P'}({label})" for label in model.classes_]
    rows = ([name, label, *row] for name, label, row in zip(ids, predicted, shown))
    return Result(
        as_csv([first, "predicted", *header], rows),
        summary(fit) + scored(queries, ln_p),
    )


def rank(args: Namespace) -> Result:
    top = getattr(args, "top", None)
    if top is not None and top < 1:
        raise InputError("--top must be at least 1")
    model, _ = _setup.fitted(args)
    fit = fit_of(model, ManbFit)
    ranked = fit.ranking()[:top]
    (names,) = defused([line.predictor for line in ranked])
    rows = (
        [k, name, *line[1:]] for k, (name, line) in enumerate(zip(names, ranked), 1)
    )
    header = ["rank", "predictor", "posterior", "ln_odds", "ln_bayes_factor"]
    return Result(as_csv(header, rows), summary(fit))
