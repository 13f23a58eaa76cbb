"""Which columns of another program's table hold what, and in what order of rows."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from typing import Any

from .._messages import InputError, note, plural, quote, quoted, some
from ..data._cells import number
from ..data._classes import Classes
from ..data._queries import Queries
from ..data._table import Table
from ._trace import RANKED, Values

Columns = dict[str, list[str]]
Named = dict[int, str]  # the heading of each class's column
# As caret, mlr3, tidymodels, H2O and PyCaret name a predicted label. A column that may
# be the true class, such as `label` or `truth`, is left alone.
LABELS = re.compile(r".*pred.*|response|y_?hat", re.I)
_ROW_NUMBERS = re.compile(r"row(_?ids?|_?index)?", re.I)
_LOGARITHM = re.compile(r"(?<![a-z])(ln|log)(?![a-z]{2})|logprob", re.I)


def probabilities(
    table: Table, queries: Queries, final: str, labels: re.Pattern[str]
) -> tuple[Values, list[str]]:
    """Their values, with any logarithms under the key `final`; and how they were read."""
    classes, comma = queries.data.classes, table.heading.decimal_comma
    source = table.heading.source
    columns, order = _in_test_order(_columns(table, len(queries)), queries)
    values, reading = Values(), []
    if label := _label_column(columns, classes, labels):
        values["predicted"] = _labels(columns.pop(label), classes, source)
        reading.append(f"{quote(label)} as the predicted class")
    logs, plain = _named(list(columns), classes, _likely(columns, comma))
    if "prediction_score" in columns and label and not plain:  # PyCaret's
        pairs = zip(values["predicted"], columns.pop("prediction_score"))
        values["probabilities"] = [{str(t): _value(text, comma)} for t, text in pairs]
        reading.append("'prediction_score' as the probability of that class")
    elif not logs and not plain:
        plain = _by_position(columns, classes, comma, source)
    _note_doubts({name: columns[name] for name in plain.values()}, classes, source)
    for key, ln, names in [(final, "ln ", logs), ("probabilities", "", plain)]:
        cells = {str(t): columns.pop(names[t]) for t in sorted(names)}
        if cells:
            values[key] = [
                {t: _value(text, comma) for t, text in zip(cells, row)}
                for row in zip(*cells.values())
            ]
        reading += [
            f"{quote(names[t])} as {ln}P({classes.labels[t]})" for t in sorted(names)
        ]
    unread = [f"not read: {quoted(columns)}"] if columns else []
    return values, [f"column {some(reading, 12)}", order, *unread]


def ranking(table: Table, names: Sequence[str]) -> tuple[Values, list[str]]:
    """As `rank` prints it. Its order counts if it has ranks, or nothing but names."""
    comma, known = table.heading.decimal_comma, set(names)
    listed = [x if x in known else x.removeprefix("'") for x in table["predictor"]]
    values: Values = {
        key: {name: _value(text, comma) for name, text in zip(listed, table[key])}
        for key in RANKED
        if key in table.names
    }
    reading = [
        f"a ranking of {plural(len(listed), 'predictor')}, with {quoted(values)}"
    ]
    if "rank" in table.names:
        places = [number(text, comma) or 0 for text in table["rank"]]
        values["ranking"] = [x for _, x in sorted(zip(places, listed))]
        return values, [*reading, "in the order of 'rank'"]
    if not values:
        return {"ranking": listed}, ["a list of predictors, strongest first"]
    return values, [*reading, "in no order, since it has no column 'rank'"]


def _columns(table: Table, rows: int) -> Columns:
    columns = {name: table[j] for j, name in enumerate(table.names)}
    if not table.heading.named:
        heads = [column[0] for column in columns.values()]
        # Classes 0, 1, ... make a header that looks like data.
        like_names = not any((number(head) or 0) % 1 for head in heads)
        if len(table) == rows + 1 and like_names and len(set(heads)) == len(heads):
            return {column[0]: column[1:] for column in columns.values()}
        columns = {f"#{j}": column for j, column in enumerate(columns.values(), 1)}
    if len(table) != rows:
        found = f"{table.heading.source}: {plural(len(table), 'row')}"
        raise InputError(f"{found}, but the test file has {rows:,}")
    return columns


def _in_test_order(columns: Columns, queries: Queries) -> tuple[Columns, str]:
    """By the test file's id, or by row numbers. Copies of its columns are left out."""
    test, n, order = queries.table, len(queries), "rows in the test file's order"
    for name, column in columns.items():
        keys: list[list[str]] = []
        if queries.id is not None and name == test.names[queries.id]:
            keys = [test[name]]
        elif _ROW_NUMBERS.fullmatch(name) and name not in test.names:
            keys = [list(map(str, range(first, first + n))) for first in (0, 1)]
        places = {text: row for row, text in enumerate(column)}
        if key := next(
            (k for k in keys if len(places) == n and {*k} == {*places}), None
        ):
            rows = [places[text] for text in key]
            columns = {
                k: [v[row] for row in rows] for k, v in columns.items() if k != name
            }
            order = f"rows matched by {quote(name)}"
            break
    copies = {
        name for name in columns.keys() & test.names if columns[name] == test[name]
    }
    return {name: columns[name] for name in columns if name not in copies}, order


def _loose(text: str) -> str:
    """As R's make.names leaves it, and whatever its case."""
    return re.sub(r"[\W_]", ".", text.casefold()).removesuffix(".0")


def _class_of(text: str, classes: Classes) -> int | None:
    """The class that a label stands for, also as R or a spreadsheet would have it."""
    levels = classes.coding.levels
    for spelling in (text, text.removeprefix("'"), text.removeprefix("X")):
        if (t := classes.coding.code(spelling, False)) < len(levels):
            return t
    alike = [t for t, level in enumerate(levels) if _loose(level) == _loose(text)]
    return alike[0] if len(alike) == 1 else None


def _label_column(columns: Columns, classes: Classes, labels: re.Pattern[str]) -> str:
    """The first with such a name that holds classes and no other number; or ""."""
    for name in filter(labels.fullmatch, columns):
        texts = set(columns[name])
        strange = [text for text in texts if _class_of(text, classes) is None]
        of_a_class = re.search(r"\d\W?$", name) or name in classes.coding.levels
        if len(strange) < len(texts) and not of_a_class:  # noqa: SIM102
            if all(number(text, True) is None for text in strange):
                return name
    return ""


def _labels(texts: list[str], classes: Classes, source: str) -> list[int | None]:
    labels = [_class_of(text, classes) for text in texts]
    if strange := [text for text, t in zip(texts, labels) if t is None]:
        skipped = f"{plural(len(strange), 'label')} not compared"
        note("labels", f"{source}: {skipped}, since {quote(strange[0])} is no class")
    return labels


def _patterns(
    names: Sequence[str], classes: Classes, spell: Callable[[str], str]
) -> dict[tuple[str, str], Named]:
    """Headings by what stands before and after a class in them: P(a), prob.a, X0, ..."""
    found: dict[tuple[str, str], Named] = defaultdict(dict)
    for name in (name for name in names if not re.fullmatch(r"#\d+", name)):
        for t, level in enumerate(map(spell, classes.coding.levels)):
            for match in re.finditer(re.escape(level), text := spell(name)):
                found[text[: match.start()], text[match.end() :]][t] = name
    return found


def _named(names: list[str], classes: Classes, likely: list[str]) -> list[Named]:
    """The columns of logarithms, and those of probabilities, that name their classes."""
    r_T, best = len(classes.labels), dict[bool, Named]()
    patterns = [*_patterns(names, classes, str).items()]
    patterns += _patterns(names, classes, _loose).items()
    # Every class before one of two, probabilities before other numbers, and few frills.
    patterns.sort(
        key=lambda p: (
            -len(p[1]),
            not {*p[1].values()} <= {*likely},
            len("".join(p[0])),
        )
    )
    for (before, after), named in patterns:
        logs = bool(_LOGARITHM.search(f"{before} {after}"))
        if len(set(named.values())) == r_T:
            best.setdefault(logs, named)
        elif r_T == 2 and not best:
            name = named[min(named)]
            apart = re.fullmatch(r"(|[xXp]|.*[\W_])\0(|[\W_].*)", f"{before}\0{after}")
            # Headings such as 0, 1 or X1, X2 meet a class by chance.
            by_chance = len(likely) == 2 and name[-1].isdigit()
            bare = name in likely or logs or not likely
            if apart and bare and not by_chance and len(named) == 1:
                best[logs] = named
    return [best.get(True, {}), best.get(False, {})]


def _by_position(columns: Columns, classes: Classes, comma: bool, source: str) -> Named:
    """In sorted class order; one column for two classes is the second's."""
    r_T, chosen = len(classes.labels), _likely(columns, comma)
    whole = [c for c in columns.values() if all(t.isalnum() and t != "nan" for t in c)]
    if len(columns) == r_T and not whole:  # however wrong their numbers are
        chosen = [name for name in columns if name in chosen or name[:1] == "#"]
    if len(chosen) != r_T and (len(chosen), r_T) != (1, 2):
        headings = some([f"P({label})" for label in classes.coding.levels])
        message = (
            f"cannot tell which columns hold the probabilities; name them {headings}"
        )
        raise InputError(f"{source}: {message}")
    order = quoted(classes.labels[r_T - len(chosen) :])
    note("columns", f"{source}: no column is named for a class; taken as {order}")
    return dict(enumerate(chosen, r_T - len(chosen)))


def _note_doubts(columns: Columns, classes: Classes, source: str) -> None:
    if list(columns) == ["0"] and "0" in classes.coding.levels:
        note("columns", f"{source}: its one column, headed 0, is taken as P(0)")
    cells = [number(text, True) or 0 for column in columns.values() for text in column]
    if any(cells) and max(cells) <= 0:
        heading = quote(f"lnP({classes.labels[0]})")
        note(
            "logarithms", f"{source}: if these are logarithms, head them like {heading}"
        )


def _likely(columns: Columns, comma: bool) -> list[str]:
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
