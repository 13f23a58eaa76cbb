"""The file of held-out predictions."""

import csv
import math
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from .._messages import InputError, note, quote
from ..data._cells import number
from ..data._classes import Classes
from ..data._table import Table
from ..models._fit import winner
from ._splits import HeldOut


def defused(*columns: Sequence[str]) -> list[list[str]]:
    """With an apostrophe before each text that a spreadsheet would run as a formula."""
    risky = {
        text: "'" + text
        for column in columns
        for text in column
        if text.startswith(("=", "+", "-", "@"))
        and text not in ("+", "-")
        and number(text) is None
    }
    if risky:
        note(
            "apostrophe",
            f"text such as {quote(next(iter(risky)))} is written with a leading "
            "apostrophe, so that a spreadsheet does not run it as a formula",
        )
    return [[risky.get(text, text) for text in column] for column in columns]


@contextmanager
def replacing(name: Any) -> Iterator[TextIO]:
    """A file that takes the place of the named one only if all goes well."""
    if not isinstance(name, str | os.PathLike) or name in ("", "-"):
        raise InputError(f"--predictions takes the path of a file, not {quote(name)}")
    path = draft = Path(name)
    with ExitStack() as cleanup:
        try:
            if path.is_file():
                path.open("a").close()  # it may be read-only
            if path.is_file() or not path.exists():  # a pipe is just written to
                path = path.resolve()
                folder = TemporaryDirectory(prefix=".", dir=path.parent)
                draft = Path(cleanup.enter_context(folder), path.name)
            file = draft.open(
                "w", encoding="utf-8", errors="backslashreplace", newline=""
            )
        except OSError as error:
            message = f"--predictions: cannot write {name}: {error.strerror}"
            raise InputError(message) from None
        with file:
            yield file
        if draft != path:
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)


def prediction_writer(
    file: TextIO, table: Table, id: int | None, classes: Classes, models: Sequence[str]
) -> Callable[[int, HeldOut], None]:
    """Writes the header. The result writes one model's predictions in one split."""
    levels, comma = classes.coding.levels, table.heading.decimal_comma
    id_column = [] if id is None else [[table.names[id], *table[id]]]
    labels, names, *ids = defused(levels, list(map(str, models)), *id_column)
    header = ["model", "split", "row", *(column[0] for column in ids)]
    header += ["actual", "predicted", *(f"P({level})" for level in levels)]
    if len(set(header)) < len(header):
        raise InputError(f"--id: --predictions has its own column {quote(header[3])}")
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)

    def write(split: int, held: HeldOut) -> None:
        start = names[models.index(held.model)], split
        known = [classes.coding.code(text, comma) for text in held.classes]
        for k, ln_p in zip(held.rows, held.ln_p):
            row, p = classes.rows[k] + 1, dict(zip(known, map(math.exp, ln_p)))
            cells = [*start, row, *(column[row] for column in ids)]
            cells += labels[classes.y[k]], labels[known[winner(ln_p)]]
            writer.writerow(cells + [p.get(t, 0.0) for t in range(len(levels))])

    return write
