"""The file of held-out predictions."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..data.dataset import Dataset
from ..data.table import Table
from ..messages import InputError, quote
from ..models.fit import winner
from ..text import defused
from .splits import Scored


def heading(data: Dataset) -> list[str]:
    names = ["model", "split", "row", *([defused(data.ids.name)] if data.ids else [])]
    names += ["actual", "predicted", *(f"P({t})" for t in data.schema.classes)]
    if len(set(names)) < len(names):
        raise InputError(f"--id: --predictions has its own column {quote(names[3])}")
    return names


def is_predictions(path: Path, given: Table) -> bool:
    """Whether the file has such lines, with none added and no column added.

    The `given` table may be this very file, through a pipe.
    """
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = csv.reader(file)
        with suppress(csv.Error):
            names = next(rows)
            # Joined by NUL, since the user's names may hold commas.
            layout = r"model\0split\0row\0([^\0]*\0)?actual\0predicted(\0P\([^\0]*\))+"
            if re.fullmatch(layout, "\0".join(names)) and tuple(names) != given.names:
                return all(len(x) == len(names) and x[1].isdecimal() for x in rows)
    return False


def lines(data: Dataset, outcomes: Sequence[Scored]) -> Iterator[list[object]]:
    """One for each split, model and held-out row."""
    classes = data.schema.classes
    for split, outcome in enumerate(outcomes, 1):
        for model, held in outcome.predictions.items():
            for k, ln_p in zip(held.rows, held.ln_p):
                p = dict(zip(held.classes, map(math.exp, ln_p)))
                texts = [data.ids.values[k]] if data.ids else []
                texts += classes[data.y[k]], held.classes[winner(ln_p)]
                place = defused(str(model)), split, data.rows[k] + 1
                yield [*place, *map(defused, texts), *(p.get(t, 0.0) for t in classes)]
