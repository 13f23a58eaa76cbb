"""The commands predict, rank and evaluate."""

import math
from argparse import Namespace
from collections.abc import Iterable

from .. import evaluation
from .._messages import InputError, plural, quote
from ..models._classifiers import fit_of, queries_for
from ..models._fit import Fit, winner
from ..models._manb import ManbFit
from ..verify._json import dumps
from . import _setup
from ._output import Result, aligned, as_csv, as_lines, defused, figure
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


def evaluate(args: Namespace) -> Result:
    models = _setup.models(args)
    options = _setup.given(args, "repeats", "test_fraction", "seed", "jobs")
    result = evaluation.evaluate(_setup.table(args, args.data), model=models, **options)
    about = [
        f"class column: {quote(result['target'])}",
        f"{plural(result['repeats'], 'random split')} into {result['training_rows']:,} "
        f"training and {result['test_rows']:,} test rows, seed {result['seed']}",
    ]
    if "json" in args:
        return Result(dumps(result), about)
    rows = [
        ["model", "accuracy (SE)", "AUC", "log loss", "boundary", "LR part", "NB part"]
    ]
    for name, one in result["models"].items():
        sizes = (one.get(f"{key}_size") for key in ("boundary", "lr_part", "nb_part"))
        accuracy = f"{figure(one['accuracy'])} ({figure(one['accuracy_se'])})"
        rows.append([name, accuracy, figure(one["auc"]), figure(one["log_loss"])])
        rows[-1] += ["" if size is None else f"{size:.2f}" for size in sizes]
    lines = aligned(list(zip(*(column for column in zip(*rows) if any(column[1:])))))
    if result["comparisons"]:
        rows = [["paired t-test", "difference", "p"]]
        for one in result["comparisons"]:
            p = "n/a" if one["p"] is None else f"{one['p']:.2g}"
            rows.append([" - ".join(one["models"]), f"{one['difference']:+.4f}", p])
        lines += ["", *aligned(rows)]
    return Result(as_lines(lines), about)
