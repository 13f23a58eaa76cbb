"""The command evaluate."""

import os
from argparse import Namespace
from contextlib import suppress
from typing import Any

from .. import evaluation
from .._messages import InputError, plural, quote
from ..verify._json import dumps
from . import _setup
from ._output import Result, aligned, as_lines, figure

_OPTIONS = "repeats", "test_fraction", "folds", "seed", "predictions", "jobs"


def evaluate(args: Namespace) -> Result:
    models, options = _setup.models(args), _setup.given(args, *_OPTIONS)
    for path in _setup.given(args, "data", "arc_priors").values():
        with suppress(OSError):
            if os.path.samefile(path, options.get("predictions", "")):
                raise InputError(f"--predictions would overwrite the data in {path}")
    report = evaluation.evaluate(_setup.table(args, args.data), model=models, **options)
    repeats, training, test = (
        report[k] for k in ("repeats", "training_rows", "test_rows")
    )
    how = f"{plural(repeats, 'random split')} into {training:,} training and {test:,} test rows"
    if report["folds"]:
        how = f"{plural(repeats, 'round')} of stratified {report['folds']}-fold "
        how += f"cross-validation on {training + test:,} rows"
    about = [
        f"class column: {quote(report['target'])}",
        f"{how}, seed {report['seed']}",
    ]
    return Result(dumps(report) if "json" in args else as_lines(_lines(report)), about)


def _lines(report: dict[str, Any]) -> list[str]:
    rows = [
        ["model", "accuracy (SE)", "AUC", "log loss", "boundary", "LR part", "NB part"]
    ]
    for name, one in report["models"].items():
        sizes = (one.get(f"{key}_size") for key in ("boundary", "lr_part", "nb_part"))
        accuracy = f"{figure(one['accuracy'])} ({figure(one['accuracy_se'])})"
        rows.append([name, accuracy, figure(one["auc"]), figure(one["log_loss"])])
        rows[-1] += ["" if size is None else f"{size:.2f}" for size in sizes]
    lines = aligned(list(zip(*(column for column in zip(*rows) if any(column[1:])))))
    if pairs := report["comparisons"]:
        lines += ["", *_paired(pairs, "{} - {}", "")]
        lines += ["", *_paired(pairs, "AUC({}) - AUC({})", "auc_")]
    # The command's models all predict one column, so the last speaks for them all.
    splits = plural(len(one["accuracies"]), "split")
    return [
        *lines,
        "",
        f"always guessing the commonest class: accuracy {figure(report['majority_accuracy'])}",
        f"AUC is defined on {one['auc_splits']:,} of {splits}",
    ]


def _paired(comparisons: list[dict[str, Any]], label: str, prefix: str) -> list[str]:
    rows = [["paired t-test", "difference", "p"]]
    for one in comparisons:
        difference, p = one[prefix + "difference"], one[prefix + "p"]
        cells = figure(difference, "+.4f"), figure(p, ".2g")
        rows.append([label.format(*one["models"]), *cells])
    return aligned(rows)
