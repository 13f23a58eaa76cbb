"""Another program's output, as people have it: a trace, or a CSV of probabilities."""

import math
import re
from collections.abc import Sequence
from decimal import Context, Decimal
from itertools import chain
from typing import Any

from .._messages import InputError, collecting, note, plural, quote, some
from ..data._cells import number
from ..data._classes import Classes
from ..data._reader import parse
from ..data._source import Lines, read_text, source_name
from ..data._table import Heading, Table
from ._compare import unboxed
from ._json import loads
from ._trace import FORMAT, Values

_WRAPPED = re.compile(
    r"(?P<ln>ln|log)?p\((.*)\)|(?:\.pred|prob(?:a|ability)?|p|class)[._ ](.*)|[x'](.*)",
    re.I | re.S,
)
_LABELS = ("predicted", "prediction", "pred", ".pred_class")


def read_theirs(
    path: str, classes: Classes, rows: int, final: str
) -> tuple[str, Values]:
    """The kind of file, and its values under a trace's keys. `final` is the key for logs."""
    name = source_name(path)

    def read(lines: Lines) -> Values | Table:
        first = next((found for found in lines if found[1].strip()), (1, ""))
        lines = chain([first], lines)
        if first[1].lstrip().startswith(("{", "[")):
            return _trace("".join(line for _, line in lines), name, first[0])
        return parse(lines, Heading((), name, False))

    with collecting():  # its doubts about the header are settled below
        found = read_text(path, None, read)
    if isinstance(found, Table):
        return "probabilities", _probabilities(found, classes, rows, final)
    return "trace", found


def _trace(text: str, name: str, line: int) -> Values:
    try:
        values = loads("\n" * (line - 1) + text)
    except ValueError as error:
        raise InputError(f"{name}: not valid JSON: {error}") from None
    if isinstance(values, list):
        return {"probabilities": values}
    if unboxed(values.get("format", FORMAT)) != FORMAT:
        raise InputError(
            f"{name}: the format {quote(values['format'])} is not {FORMAT}"
        )
    return dict(values)


def _probabilities(table: Table, classes: Classes, rows: int, final: str) -> Values:
    columns = {name: table[j] for j, name in enumerate(table.names)}
    named, comma, r_T = (
        table.heading.named,
        table.heading.decimal_comma,
        len(classes.labels),
    )
    heads = [column[0] for column in columns.values()]
    one_too_many = (
        not named and len(table) == rows + 1 and len(set(heads)) == len(heads)
    )
    if one_too_many and any(
        h == "0" or _class_of(h, classes) is not None for h in heads
    ):
        columns, named = (
            {c[0]: c[1:] for c in columns.values()},
            True,
        )  # classes 0, 1, ...
    if (found := len(next(iter(columns.values())))) != rows:
        raise InputError(
            f"{table.heading.source}: {plural(found, 'row')}, but the test file has {rows:,}"
        )
    values: Values = {}
    for name in [
        name
        for name in columns
        if name.lower() in _LABELS and name not in classes.labels
    ]:
        labels = [_class_of(text, classes) for text in columns[name]]
        strange = [text for text, t in zip(columns[name], labels) if t is None]
        if all(number(text, comma) is None for text in strange):
            values["predicted"] = labels
            del columns[name]
            if strange:
                note(
                    "labels",
                    f"{table.heading.source}: {plural(len(strange), 'label')} not compared, "
                    f"since {quote(strange[0])} is no class",
                )
    logs = [name for name in columns if (m := _WRAPPED.fullmatch(name)) and m["ln"]]
    plain = [name for name in columns if name not in logs]
    by_log, by_class = (_by_name(n if named else [], classes) for n in (logs, plain))
    chosen = _likely({name: columns[name] for name in plain}, comma)
    if len(by_class) == 1 and len(chosen) == 2 and {*by_class.values()} < {*chosen}:
        by_class = {}  # headings such as 0, 1 or X1, X2 met a class by chance
    if [*by_class.values()] == ["0"]:
        note(
            "columns",
            f"{table.heading.source}: its one column, headed 0, is taken as P(0)",
        )
    if not by_class and not by_log:
        if len(chosen) != r_T and (len(chosen), r_T) != (1, 2):
            raise InputError(
                f"{table.heading.source}: cannot tell which columns hold the probabilities; name "
                f"them {some([f'P({label})' for label in classes.coding.levels])}"
            )
        by_class = dict(enumerate(chosen, r_T - len(chosen)))
        order = some([quote(classes.labels[t]) for t in by_class])
        note(
            "columns",
            f"{table.heading.source}: no column is named for a class; taken as {order}",
        )
    cells = [number(text, comma) for n in by_class.values() for text in columns[n]]
    if any(cells) and all(v <= 0 for v in cells if v):
        heading = f"lnP({classes.labels[min(by_class)]})"
        note(
            "logarithms",
            f"{table.heading.source}: if these are logarithms, head them like {quote(heading)}",
        )
    for key, names in [(final, by_log), ("probabilities", by_class)]:
        if names:
            values[key] = [
                {str(t): _value(columns[names[t]][row], comma) for t in sorted(names)}
                for row in range(rows)
            ]
    return values


def _class_of(name: str, classes: Classes) -> int | None:
    """The class that a heading or a label stands for: a, P(a), prob.a, R's X0, ..."""
    match = _WRAPPED.fullmatch(name)
    for text in [name, *(filter(None, match.groups()[1:]) if match else ())]:
        if (t := classes.coding.code(text, False)) < len(classes.labels):
            return t
    return None


def _by_name(names: Sequence[str], classes: Classes) -> dict[int, str]:
    found = {t: name for name in names if (t := _class_of(name, classes)) is not None}
    one_of_two = len(found) == 1 and len(classes.labels) == 2
    return found if one_of_two or len(found) == len(classes.labels) else {}


def _likely(columns: dict[str, list[str]], comma: bool) -> list[str]:
    """The columns of numbers from 0 to 1; whole numbers (rows, labels) only if needed."""
    numbers = {
        name: [v for text in column if (v := number(text, comma)) is not None]
        for name, column in columns.items()
        if name
    }
    inside = [
        name
        for name, vs in numbers.items()
        if vs and 0 <= min(vs) and max(vs) <= 1 + 1e-6
    ]
    fractional = [name for name in inside if any(v % 1 for v in numbers[name])]
    return fractional or inside


def _value(text: str, comma: bool) -> Any:
    if number(text, comma) is not None and len(text.lower().partition("e")[2]) < 9:
        return Decimal(text.replace(",", ".").replace("−", "-"))
    if fraction := re.fullmatch(r"(\d+)/(0*[1-9]\d*)", text):  # from --exact
        return (
            Context(prec=17)
            .divide(Decimal(fraction[1]), Decimal(fraction[2]))
            .fma(1, Decimal("0e-17"))
        )
    return text or math.nan
