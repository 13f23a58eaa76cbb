"""`evaluate`: the papers' experiments, on any table."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from itertools import combinations
from numbers import Integral
from typing import Any

from .._messages import InputError, Note, collecting, give, note, plural, quote
from .._progress import track
from ..data._dataset import make_dataset
from ..data._objects import as_labels, as_table
from ..data._options import real, whole
from ..data._roles import find_roles
from ..models._classifiers import Classifier, settings_of
from ..models._factory import unfitted
from ..models._settings import Settings
from ._executor import on_executor
from ._metrics import mean, paired_t_test, standard_error
from ._predictions import prediction_writer, replacing
from ._splits import Outcome, Plan, run_split
from ._workers import in_processes

FORMAT = "manb_ref-evaluate-1"
_TENTH = 0.1  # the default test_fraction, which `is` tells from a given one
Runner = Callable[[Callable[[int], Any], int], Generator[Any, None, None]]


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

    - `X`, `y`: the data, as for a model's `fit`.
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
    models, run = _models(model, options), _runner(jobs, executor)
    if repeats is None:
        repeats = 100 if folds is None else 1
    repeats = whole("--repeats", repeats, 1, 10**6)
    table = as_table(X)
    labels = None if y is None else as_labels(y, len(table))
    readings = [settings.data for settings in models.values()]
    # Only to find the labelled rows, and to give the notes on the data once.
    with collecting() as known:
        classes = make_dataset(table, labels, readings[0]).classes
    roles = [find_roles(table.heading, one, y is None) for one in readings]
    if len({one.target for one in roles}) > 1:
        message = "the models predict different columns, so their scores do not compare"
        note("targets", message)
    rows, keep = classes.rows, predictions is not None
    kinds = {(r.target, one.na, one.ignore_case) for r, one in zip(roles, readings)}
    if keep and len(kinds) > 1:
        raise InputError("--predictions needs models that read the classes alike")
    plan = _plan(classes.y, seed, folds, test_fraction)
    if plan.size > len(rows) - 2:
        option = "--folds" if folds else "--test-fraction"
        raise InputError(
            f"{table.heading.source}: too few rows to split at that {option}"
        )
    data = table.take(rows), labels and labels.take(rows)
    work, count = (
        partial(run_split, *data, models, plan, keep),
        repeats * (plan.folds or 1),
    )
    outcomes = []
    with ExitStack() as cleanup:
        if keep:
            file = cleanup.enter_context(replacing(predictions))
            write = prediction_writer(file, table, roles[0].id, classes, list(models))
        running = cleanup.enter_context(closing(run(work, count)))
        for split, (outcome, held) in enumerate(track(running, "split", count), 1):
            outcomes.append(outcome)
            for one in held:
                write(split, one)
    _sum_up(known, [outcome.notes for outcome in outcomes])
    return {
        "format": FORMAT,
        "target": classes.name,
        "repeats": repeats,
        "folds": plan.folds,
        "seed": plan.seed,
        "training_rows": len(rows) - plan.size,
        "test_rows": plan.size,
        "models": {name: _averages(name, outcomes) for name in models},
        "comparisons": [_compared(a, b, outcomes) for a, b in combinations(models, 2)],
        "majority_accuracy": mean([one.majority_accuracy for one in outcomes]),
    }


def _models(model: Any, options: dict[str, Any]) -> dict[str, Settings]:
    if "allow_absent" in options:
        raise InputError("--allow-absent has no effect, since there is no test file")
    if isinstance(model, Classifier):
        model = {settings_of(model).model: model}
    if not isinstance(model, Mapping):
        model = unfitted(model, options)
    elif not model or not all(isinstance(m, Classifier) for m in model.values()):
        raise InputError("a mapping must hold models, such as MANB()")
    elif options:
        raise InputError(f"models carry their own options; give {min(options)} to each")
    return {name: settings_of(one) for name, one in model.items()}


def _runner(jobs: Any, executor: Any) -> Runner:
    jobs = whole("--jobs", jobs, 1, 10**6)
    if executor is None and jobs == 1:
        return lambda work, count: (work(k) for k in range(count))
    if executor is None:
        return partial(in_processes, jobs=jobs)
    a_client = hasattr(executor, "get_executor")  # whose map returns futures
    if a_client or isinstance(executor, type) or not hasattr(executor, "map"):
        raise InputError(
            "executor must be a concurrent.futures.Executor, such as Dask's "
            f"client.get_executor(); not {quote(executor)}"
        )
    return partial(on_executor, executor=executor)


def _plan(y: Sequence[int], seed: Any, folds: Any, fraction: Any) -> Plan:
    if not isinstance(seed, int | float | str):
        if isinstance(seed, Integral):  # such as NumPy's
            seed = int(seed)
        else:
            note("seed", "only the text of this seed picks the splits; give an integer")
    if folds is not None:
        folds = whole("--folds", folds, 2, len(y))
    if folds and fraction is not _TENTH:
        raise InputError("--test-fraction has no effect beside --folds")
    return Plan(y, seed, folds, real("--test-fraction", fraction, 0, 1, ends=False))


def _averages(name: str, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """One model's scores, each over the splits on which it is defined."""
    splits = [outcome.scores[name] for outcome in outcomes]
    result: dict[str, Any] = {}
    for key in splits[0]:
        values = [value for split in splits if (value := split[key]) is not None]
        result |= {key: mean(values), f"{key}_se": standard_error(values)}
    defined = sum(split["auc"] is not None for split in splits)
    if defined < len(splits):
        note(
            "undefined AUC",
            f"AUC is defined on {defined:,} of {plural(len(splits), 'split')}, and its mean leaves "
            "out any whose test or training rows have too few of the classes",
        )
    accuracies = [split["accuracy"] for split in splits]
    return result | {"accuracies": accuracies, "auc_splits": defined}


def _compared(a: str, b: str, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    accuracy, auc = (
        paired_t_test(*([one.scores[name][key] for one in outcomes] for name in (a, b)))
        for key in ("accuracy", "auc")
    )
    return {"models": [a, b], **accuracy, **{f"auc_{key}": auc[key] for key in auc}}


def _sum_up(known: list[Note], by_split: Sequence[list[Note]]) -> None:
    """Give each kind of note once: for the whole table, else from its first split."""
    examples = {one.kind: one for notes in by_split[::-1] for one in notes}
    times = Counter(k for notes in by_split for k in {one.kind: one for one in notes})
    for one in known:
        give(one)
        times.pop(one.kind, None)
    for kind, count in times.items():
        example = examples[kind]
        note(
            kind,
            f"in {count} of {len(by_split)} splits: {example.args[0]}",
            type(example),
        )
