"""`evaluate`: the papers' experiments, on any table."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import fields
from functools import partial
from itertools import chain, combinations
from numbers import Integral
from typing import Any

from ..data.dataset import Dataset, make_dataset
from ..data.objects import as_labels, as_table
from ..data.options import DataOptions
from ..data.schema import Ids
from ..data.table import Table
from ..messages import InputError, note, note_losses, quote
from ..models.classifiers import Classifier, by_name
from ..models.manb import check_class_prior
from ..models.settings import Settings
from ..options import checked, real, whole
from ..progress import track
from ..text import as_csv
from ..writing import file_writer
from .groups import groups_of, refuse_repeating_index
from .predictions import heading, is_predictions, lines
from .scores import corrected_t_test, mean, standard_error
from .splits import Models, Plan, Scored, run_split
from .workers import results

FORMAT = "manb_ref-evaluate-1"
_TENTH = 0.1  # the default test_fraction, which `is` tells from a given one


def evaluate(
    X: Any,
    y: Any = None,
    *,
    model: str | Sequence[str] | Classifier | Mapping[str, Classifier] = "manb",
    repeats: int | None = None,
    test_fraction: float = _TENTH,
    folds: int | None = None,
    seed: int = 0,
    predictions: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score models on the same splits, learning everything inside each.

    - `X`, `y`: the data, as for a model's `fit`. Rows that share an identifier stay on
      one side of each split.
    - `model`: one or a list of "manb", "nb", "lr" and "hybrid"; or an unfitted model;
      or a mapping from your own names to such models.
    - `repeats`: the number of random splits (100), or of rounds of `folds` (1).
    - `test_fraction`: the share of the rows that a random split holds out.
    - `folds`: cross-validate in this many stratified folds instead.
    - `seed`: picks the splits.
    - `predictions`: a CSV file to write every held-out prediction to.
    - `jobs`: the number of processes. For more than 1, a script must make the call
      under `if __name__ == "__main__":`.
    - `executor`: runs the splits instead. Neither it nor `jobs` changes the result.
    - `options`: keywords for the models that are given by name. Each gets those that
      it takes.

    Returns what `manb-ref evaluate --json` prints: each model's scores under "models",
    and the paired tests under "comparisons".
    """
    settings, jobs = _settings(model, options), whole("--jobs", jobs, 1, 10**6)
    if repeats is None:
        repeats = 100 if folds is None else 1
    repeats, table = whole("--repeats", repeats, 1, 10**6), as_table(X)
    if keep := predictions is not None:
        ours = partial(is_predictions, given=table)
        write = file_writer("--predictions", predictions, ours, [table.file])
    models = _with_data(settings, table, as_labels(y, len(table)))
    # They have the same rows, but one may name an identifier.
    first, data = max(models.values(), key=lambda model: model[1].ids is not None)
    if data.ids is None:
        refuse_repeating_index(X)
    groups = groups_of(table, data, first.na)
    plan = _plan(data, groups, seed, folds, test_fraction)
    top = [heading(data)] if keep else []
    work, count = partial(run_split, models, plan, keep), repeats * (plan.folds or 1)
    with closing(results(work, count, jobs, executor)) as running:
        outcomes = list(track(running, "split", count))
    if keep:
        write(as_csv(chain(top, lines(data, outcomes))))
    note_losses(data.remarks)
    _pass_on_notes(outcomes)
    held = sum(one.test_rows for one in outcomes)
    overlap = held / (count * len(data) - held)
    accuracies, losses = zip(*(one.guessing for one in outcomes))
    return {
        "format": FORMAT,
        "target": data.schema.target,
        "reading": list(map(str, data.remarks)),
        "grouped_by": groups and groups.name,
        "repeats": repeats,
        "folds": plan.folds,
        "seed": plan.seed,
        "training_rows": len(data) - outcomes[0].test_rows,
        "test_rows": outcomes[0].test_rows,
        "models": {name: _averages(name, outcomes, overlap) for name in models},
        "comparisons": [
            _compared(a, b, outcomes, overlap) for a, b in combinations(models, 2)
        ],
        "majority_accuracy": mean(accuracies),
        "guessing_log_loss": mean([loss for loss in losses if loss is not None]),
    }


def _settings(model: Any, options: dict[str, Any]) -> dict[str, Settings]:
    if "allow_absent" in options:
        raise InputError("--allow-absent has no effect, since there is no test file")
    if isinstance(model, Classifier):
        model = {model.name: model}
    if not isinstance(model, Mapping):
        model = by_name(model, options)
    elif not model or not all(isinstance(m, Classifier) for m in model.values()):
        raise InputError("a mapping must hold models, such as MANB()")
    elif options:
        raise InputError(f"models carry their own options; give {min(options)} to each")
    return {name: checked(one) for name, one in model.items()}


def _with_data(models: dict[str, Settings], table: Table, y: Table | None) -> Models:
    """Models that read the table alike get one Dataset."""
    readings: dict[str, Dataset] = {}
    found = {}
    for name, settings in models.items():
        key = repr([getattr(settings, field.name) for field in fields(DataOptions)])
        if key not in readings:
            readings[key] = make_dataset(table, y, settings)
        check_class_prior(readings[key].schema, settings)
        found[name] = settings, readings[key]
    if len({(tuple(one.rows), tuple(one.y)) for one in readings.values()}) > 1:
        raise InputError(
            "the models read different classes, so their scores do not compare; "
            "evaluate each alone"
        )
    return found


def _plan(data: Dataset, ids: Ids | None, seed: Any, folds: Any, fraction: Any) -> Plan:
    if isinstance(seed, Integral):  # such as NumPy's
        seed = int(seed)
    elif not isinstance(seed, float | str):
        raise InputError(f"--seed takes a whole number, not {quote(seed)}")
    if folds is not None and fraction is not _TENTH:
        raise InputError("--test-fraction has no effect beside --folds")
    fraction = real("--test-fraction", fraction, 0, 1, ends=False)
    groups: dict[object, list[int]] = {}
    for row, name in enumerate(ids.values if ids else range(len(data))):
        groups.setdefault(name, []).append(row)
    folds = None if folds is None else whole("--folds", folds, 2, len(data))
    plan = Plan(data.y, list(groups.values()), seed, folds, fraction)
    if (folds or 2) > len(groups) or len(plan.held_out(0)) > len(data) - 2:
        units = f"values of {quote(ids.name)}" if ids else "rows"
        option = "--folds" if folds else "--test-fraction"
        raise InputError(f"{data.schema.source}: too few {units} for that {option}")
    return plan


def _averages(name: str, outcomes: Sequence[Scored], overlap: float) -> dict[str, Any]:
    """One model's scores, each over the splits on which it is defined."""
    splits = [outcome.scores[name] for outcome in outcomes]
    result: dict[str, Any] = {}
    for key in splits[0]:
        values = [value for split in splits if (value := split[key]) is not None]
        result[key] = mean(values)
        if key in ("accuracy", "auc", "log_loss"):
            result[f"{key}_se"] = standard_error(values, overlap)
        elif key.endswith("_size"):  # which is not measured on the test rows
            result[f"{key}_se"] = standard_error(values, 0)
    result["accuracies"] = [split["accuracy"] for split in splits]
    result["auc_splits"] = sum(split["auc"] is not None for split in splits)
    return result


def _compared(a: str, b: str, outcomes: list[Scored], overlap: float) -> dict[str, Any]:
    result: dict[str, Any] = {"models": [a, b]}
    for key, prefix in ("accuracy", ""), ("auc", "auc_"):
        pairs = [(one.scores[a][key], one.scores[b][key]) for one in outcomes]
        differences = [x - y for x, y in pairs if x is not None and y is not None]
        test = corrected_t_test(differences, overlap)
        result[prefix + "difference"], result[prefix + "p"] = test
    return result


def _pass_on_notes(outcomes: Sequence[Scored]) -> None:
    """Each kind once, with its first example."""
    by_kind = [{type(one): one for one in outcome.notes} for outcome in outcomes]
    for kind in dict.fromkeys(chain(*by_kind)):
        found = [notes[kind] for notes in by_kind if kind in notes]
        note(f"in {len(found)} of {len(outcomes)} splits: {found[0].args[0]}", kind)
