"""`evaluate`: the paper's experiment, on any table."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import cache, partial
from itertools import combinations
from numbers import Integral
from typing import Any

from .. import _progress
from .._messages import InputError, Note, collecting, give, note
from ..data._dataset import Dataset, make_dataset
from ..data._objects import as_labels, as_table
from ..data._options import real, whole
from ..data._queries import Queries, make_queries
from ..data._roles import DataOptions, find_roles
from ..data._table import Table
from ..models._classifiers import Classifier, settings_of
from ..models._factory import unfitted
from ..models._hybrid import HybridFit
from ..models._sample import find_boundaries
from ..models._settings import Settings
from ..models._train import train
from ._metrics import mean, paired_t_test, scores, standard_error
from ._workers import each

Scores = dict[str, dict[str, float | None]]  # by model, then by name of score


def evaluate(
    X: Any,
    y: Any = None,
    *,
    model: str | Sequence[str] | Classifier | Mapping[str, Classifier] = "manb",
    repeats: int = 100,
    test_fraction: float = 0.1,
    seed: int = 0,
    jobs: int = 1,
    executor: Executor | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score models on the same random splits, learning everything inside each.

    `model` is one name or several, which share the other keywords; or an unfitted
    model; or a mapping from your own names to such models. Splits run in `jobs`
    processes, or on your `executor`; the result is the same either way. It is what
    `--json` prints.
    """
    models = _models(model, options)
    repeats, jobs = (
        whole("--repeats", repeats, 1, 10**6),
        whole("--jobs", jobs, 1, 10**6),
    )
    if not isinstance(seed, int | float | str):
        if isinstance(seed, Integral):  # such as NumPy's
            seed = int(seed)
        else:
            note("seed", "only the text of this seed picks the splits; give an integer")
    test_fraction = real("--test-fraction", test_fraction, 0, 1, ends=False)
    table = as_table(X)
    labels = None if y is None else as_labels(y, len(table))
    # Only to find the labelled rows, and to give the notes on the data once.
    with collecting() as known:
        classes = make_dataset(table, labels, next(iter(models.values())).data).classes
    roles = (find_roles(table.heading, one.data, y is None) for one in models.values())
    if len({one.target for one in roles}) > 1:
        message = "the models predict different columns, so their scores do not compare"
        note("targets", message)
    rows = classes.rows
    size = max(1, round(test_fraction * len(rows)))
    if size > len(rows) - 2:
        raise InputError(
            f"{table.heading.source}: too few rows to split at that --test-fraction"
        )
    work = partial(
        _split, table.take(rows), labels and labels.take(rows), models, size, seed
    )
    with closing(each(work, repeats, jobs, executor)) as running:
        splits, notes = zip(*_progress.track(running, "split", repeats))
    _sum_up(known, notes)
    accuracies = {
        name: [split[name]["accuracy"] for split in splits] for name in models
    }
    return {
        "target": classes.name,
        "repeats": repeats,
        "seed": seed,
        "training_rows": len(rows) - size,
        "test_rows": size,
        "models": {
            name: _averages([split[name] for split in splits])
            | {"accuracies": accuracies[name]}
            for name in models
        },
        "comparisons": [
            {"models": [a, b], **paired_t_test(accuracies[a], accuracies[b])}
            for a, b in combinations(models, 2)
        ],
    }


def _models(model: Any, options: dict[str, Any]) -> dict[str, Settings]:
    if isinstance(model, Classifier):
        model = {settings_of(model).model: model}
    if not isinstance(model, Mapping):
        model = unfitted(model, options)
    elif not model or not all(isinstance(m, Classifier) for m in model.values()):
        raise InputError("a mapping must hold models, such as MANB()")
    elif options:
        raise InputError(f"models carry their own options; give {min(options)} to each")
    return {name: settings_of(one) for name, one in model.items()}


def shuffled(rows: int, seed: int, repeat: int) -> list[int]:
    """The order of the rows in one split. Its test rows come first."""
    # random() is the one method whose stream Python promises not to change.
    chance = random.Random(f"{seed}/{repeat}").random
    return sorted(range(rows), key=lambda _: chance())


def _split(
    table: Table,
    labels: Table | None,
    models: dict[str, Settings],
    size: int,
    seed: int,
    repeat: int,
) -> tuple[Scores, list[Note]]:
    order = shuffled(len(table), seed, repeat)
    test, rest = sorted(order[:size]), sorted(order[size:])

    def prepare(options: DataOptions) -> tuple[Dataset, Queries, Any]:
        data = make_dataset(table.take(rest), labels and labels.take(rest), options, 1)
        queries = make_queries(data, table.take(test))
        return data, queries, queries.truth(labels and labels.take(test))

    # Models that read the data alike share its counts and its boundary searches.
    readings = [settings.data for settings in models.values()]
    prepared, find = cache(lambda k: prepare(readings[k])), cache(find_boundaries)
    result: Scores = {}
    token = _progress.hidden.set(True)
    try:
        with collecting() as notes:
            for name, settings in models.items():
                data, queries, truth = prepared(readings.index(settings.data))
                fit = train(data, settings, find)
                result[name] = scores(fit.ln_posteriors(queries), truth)
                if fit.searches:
                    result[name]["boundary_size"] = len(fit.selected)
                if isinstance(fit, HybridFit) and settings.model == "hybrid":
                    result[name]["lr_part_size"] = len(fit.parts.lr)
                    result[name]["nb_part_size"] = len(fit.parts.nb)
    except InputError as error:
        raise InputError(f"split {repeat + 1}: {error.args[0]}") from None
    finally:
        _progress.hidden.reset(token)
    return result, notes


def _averages(splits: list[dict[str, float | None]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key in splits[0]:
        values = [value for split in splits if (value := split[key]) is not None]
        result |= {key: mean(values), f"{key}_se": standard_error(values)}
    return result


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
