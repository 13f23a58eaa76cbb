"""The command evaluate."""

from argparse import Namespace
from typing import Any

from .. import evaluation
from ..messages import plural, quote
from ..options import keyword
from ..text import aligned, as_lines, dumps, figure
from .command import JSON, Option, Result, chosen_models, given, read
from .summary import guessed

EVALUATE_OPTIONS = [
    Option("--repeats", "N", "random splits (100), or rounds of --folds (1)"),
    Option("--test-fraction", "F", "share of the rows held out (0.1)"),
    Option("--folds", "K", "cross-validate in K stratified folds instead"),
    Option("--seed", "SEED", "a whole number that picks the splits (0)"),
    Option("--predictions", "FILE", "write every held-out prediction as CSV"),
    Option("--jobs", "N", "number of processes (1)"),
    JSON,
]
_SIZES = {"boundary": "boundary", "lr_part": "LR part", "nb_part": "NB part"}


def evaluate(args: Namespace) -> Result:
    models = chosen_models(args)
    options = given(args, *(keyword(x.flag) for x in EVALUATE_OPTIONS if x != JSON))
    report = evaluation.evaluate(read(args, args.data), model=models, **options)
    output = dumps(report) if "json" in args else as_lines(_scores(report))
    return Result(output, _summary(report))


def _summary(report: dict[str, Any]) -> list[str]:
    lines = [f"class column: {quote(report['target'])}"]
    lines += [f"read: {remark}" for remark in report["reading"]]
    for name, one in report["models"].items():
        if "arc_prior" in one:
            lines.append(f"arc prior of {name}: {one['arc_prior']:.3g}")
    training, test = report["training_rows"], report["test_rows"]
    splits = plural(report["repeats"], "random split")
    how = f"{splits} into {training:,} training and {test:,} test rows"
    if report["folds"]:
        how = f"{plural(report['repeats'], 'round')} of stratified {report['folds']}-fold "
        how += f"cross-validation on {training + test:,} rows"
    lines.append(f"{how}, seed {report['seed']}")
    if (name := report["grouped_by"]) is not None:
        lines.append(
            f"rows that share a value of {quote(name)} stay on one side of each split"
        )
    return lines


def _scores(report: dict[str, Any]) -> list[str]:
    rows = [["model", "accuracy (SE)", "AUC", "log loss", *_SIZES.values()]]
    for name, one in report["models"].items():
        sizes = (one.get(f"{key}_size") for key in _SIZES)
        accuracy = f"{figure(one['accuracy'])} ({figure(one['accuracy_se'])})"
        rows.append([name, accuracy, figure(one["auc"]), figure(one["log_loss"])])
        rows[-1] += ["" if size is None else f"{size:.2f}" for size in sizes]
    used = [column for column in zip(*rows) if any(column[1:])]
    lines = aligned(list(zip(*used)))
    lines.append(guessed(report["majority_accuracy"], report["guessing_log_loss"]))
    if pairs := report["comparisons"]:
        lines += ["", *_paired(pairs, "{} - {}", "")]
        lines += ["", *_paired(pairs, "AUC({}) - AUC({})", "auc_")]
    # The models all predict one column, so the last speaks for them all.
    splits = plural(len(one["accuracies"]), "split")
    return [*lines, "", f"AUC is defined on {one['auc_splits']:,} of {splits}"]


def _paired(comparisons: list[dict[str, Any]], label: str, prefix: str) -> list[str]:
    rows = [["corrected t-test", "difference", "p"]]
    for one in comparisons:
        difference, p = one[prefix + "difference"], one[prefix + "p"]
        cells = figure(difference, "+.4f"), figure(p, ".2g")
        rows.append([label.format(*one["models"]), *cells])
    return aligned(rows)
