"""The door for another program's output: one layout for each kind, or a stop."""

import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ..data.objects import as_table
from ..data.reader import parse
from ..data.table import Table
from ..data.text import Text, open_text
from ..messages import InputError, plural, quote, quoted, some
from ..models.manb import ManbFit
from ..text import defused
from .compare import STEPS, Values, as_json, loads, numbers_in, unboxed
from .problems import Problem
from .tolerance import Path, Printing, printing_of
from .trace import FORMAT

RANKED = ("posterior", "ln_odds", "ln_bayes_factor")
Columns = Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Theirs:
    source: str
    kind: str  # probabilities, ranking or trace
    values: Values  # under the keys of a trace
    reading: list[str]  # what was taken for what
    printing: Printing
    headed: bool = True  # whether it says which class is which


def text_in(path: str, encoding: str | None = None) -> tuple[str, str]:
    """The text and its source. It may be UTF-8, whatever the data's `encoding` is."""
    with open_text(path) as file:
        text, source = "".join(line for _, line in file.lines), file.source
    if encoding and re.search("[\udc80-\udcff]", text):
        try:
            text = text.encode(errors="surrogateescape").decode(encoding)
        except (LookupError, UnicodeError):
            raise InputError(f"{source}: neither UTF-8 nor {quote(encoding)}") from None
    return text, source


def read_theirs(given: Any, problem: Problem, encoding: str | None) -> Theirs:
    if isinstance(given, str | os.PathLike):
        return from_text(*text_in(os.fspath(given), encoding), problem)
    return from_object(given, "theirs", problem)


def from_text(text: str, source: str, problem: Problem) -> Theirs:
    if re.match(r"\s*(\{|\[\s*[\[{\]])", text):
        try:
            return _from_json(loads(text), source, problem)
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"{source}: not valid JSON: {error}") from None

    def table(header: bool) -> Table:
        lines = enumerate(io.StringIO(text.removeprefix("# "), newline=None), 1)
        return parse(Text(source, lines), header=header)  # NumPy's header is a comment

    # A class may be named like a probability, so the count of rows tells the heading.
    with suppress(InputError):
        rows = list(zip(*_cells(table(header=False))))
        if all(re.fullmatch(r"(?i)[-+.\de/]+|nan?|inf", cell) for cell in rows[0]):
            if len(rows) == len(problem.queries):
                return _unheaded(rows, source, problem)
            return _from_columns(dict(zip(rows[0], zip(*rows[1:]))), source, problem)
    try:
        headed = table(header=True)
    except InputError as error:
        cause = error.args[0].partition("; ")[0]  # the reader's cures are for the data
        raise InputError(f"{cause}; {_layout(problem)}") from None
    return _from_columns(dict(zip(headed.names, _cells(headed))), source, problem)


def from_object(given: Any, source: str, problem: Problem) -> Theirs:
    """Rows, an array, a frame, or a trace as a dict."""
    if isinstance(given, Table) or hasattr(given, "columns"):
        table = as_table(given, source)
        return _from_columns(dict(zip(table.names, _cells(table))), source, problem)
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise InputError(f"{source} must hold probabilities, not {quote(given)}")
    try:
        values = as_json(given)
    except ValueError as error:
        raise InputError(f"{source} is not plain data: {error}") from None
    return _from_json(values, source, problem)


def _from_json(values: Any, source: str, problem: Problem) -> Theirs:
    if isinstance(values, dict):
        if unboxed(values.get("format", FORMAT)) != FORMAT:
            raise InputError(
                f"{source}: the format {quote(values['format'])} is not {FORMAT}"
            )
        keys = [key for key in values if key in STEPS]
        numbers: dict[Path, list[Decimal]] = {
            (key,): [x for x in numbers_in(values[key]) if isinstance(x, Decimal)]
            for key in keys
        }
        order = "classes and levels in the order that it lists, else sorted"
        reading = [f"a trace, with {quoted(keys, 30)}", order]
        return Theirs(source, "trace", values, reading, printing_of(numbers))
    if isinstance(values, list) and all(isinstance(row, list) for row in values):
        return _unheaded([list(map(str, row)) for row in values], source, problem)
    if isinstance(values, list) and all(isinstance(row, dict) for row in values):
        names = [name for name in values[0] if name != "_row"]  # R's row names
        columns = {name: [str(row.get(name)) for row in values] for name in names}
        return _from_columns(columns, source, problem)
    raise _refusal(source, "it has no row of probabilities for each test row", problem)


def _unheaded(rows: Sequence[Sequence[str]], source: str, problem: Problem) -> Theirs:
    classes = problem.fit.schema.classes
    if any(len(row) != len(classes) for row in rows):
        cause = f"with no heading, each row needs {len(classes)} probabilities"
        raise _refusal(source, cause, problem)
    columns = {f"P({t})": [row[k] for row in rows] for k, t in enumerate(classes)}
    theirs = _from_columns(columns, source, problem)
    reading = [
        f"no heading, so the columns as {some(list(columns))}",
        theirs.reading[1],
    ]
    return Theirs(source, theirs.kind, theirs.values, reading, theirs.printing, False)


def _from_columns(columns: Columns, source: str, problem: Problem) -> Theirs:
    schema, ids, n = problem.fit.schema, problem.queries.ids, len(problem.queries)
    logs = "ln_eq1" if isinstance(problem.fit, ManbFit) else "ln_eq04"
    places: dict[str, tuple[str, int]] = {}  # by heading: the key, and the class
    for t, label in enumerate(schema.classes):
        places |= {f"P({label})": ("probabilities", t), f"lnP({label})": (logs, t)}
    if not places.keys() & columns.keys():
        if "predictor" in columns and "predictor" not in schema.classes:
            return _ranking(columns, source, problem)
        places = {label: ("probabilities", t) for t, label in enumerate(schema.classes)}
    names = {
        "row": [str(k + 1) for k in range(n)]
    }  # what a column of row names may hold
    if ids:
        names |= dict.fromkeys([ids.name, defused(ids.name)], list(ids.values))
    used = {name: places[name] for name in columns if name in places}
    if strange := [x for x in columns if x not in (*used, *names, "predicted")]:
        raise _refusal(source, f"the heading has {quoted(strange)}", problem)
    lone = len(schema.classes) == 2 and not used.keys() & schema.classes
    if len({t for _, t in used.values()}) < (1 if lone else len(schema.classes)):
        raise _refusal(source, "the heading lacks a class", problem)
    if (count := len(next(iter(columns.values())))) != n:
        raise _refusal(
            source, f"{plural(count, 'row')}, but the test file has {n:,}", problem
        )

    rows, how = list(range(n)), "rows in the test file's order"
    for name in [x for x in names if x in columns and x not in used]:
        rows, how = (
            _matched(columns[name], names[name]),
            f"rows matched by {quote(name)}",
        )
        if not rows:
            raise _refusal(
                source, f"{quote(name)} does not name each test row once", problem
            )
    values: Values = {}
    numbers: dict[Path, list[Decimal]] = {}
    for name, (key, t) in used.items():
        cells = [_number(columns[name][k]) for k in rows]
        numbers[key, str(t)] = list(numbers_in(cells))
        outside = sum(x.is_finite() and not 0 <= x <= 2 for x in numbers[key, str(t)])
        if key == "probabilities" and 2 * outside > n:
            raise _refusal(source, f"{quote(name)} holds no probabilities", problem)
        for row, cell in zip(values.setdefault(key, [{} for _ in rows]), cells):
            row[str(t)] = cell
    said = [
        f"{quote(name)} as {'lnP' if key == logs else 'P'}({schema.classes[t]})"
        for name, (key, t) in used.items()
    ]
    if "predicted" in columns and "predicted" not in used:
        codes = {
            x: t
            for t, label in enumerate(schema.classes)
            for x in (label, defused(label))
        }
        labels = [columns["predicted"][k] for k in rows]
        if unknown := set(labels) - codes.keys():
            raise _refusal(
                source,
                f"'predicted' has {quote(min(unknown))}, which is no class",
                problem,
            )
        values["predicted"] = [codes[label] for label in labels]
        said.insert(0, "'predicted' as the predicted class")
    reading = [f"column {some(said)}", how]
    return Theirs(source, "probabilities", values, reading, printing_of(numbers))


def _ranking(columns: Columns, source: str, problem: Problem) -> Theirs:
    if problem.fit.settings.name != "manb":
        raise InputError(f"{source}: this is a ranking, and only MANB ranks")
    layout = f"a ranking has predictor, and any of rank, {', '.join(RANKED)} and remark"
    if strange := [
        x for x in columns if x not in ("rank", "predictor", "remark", *RANKED)
    ]:
        raise InputError(f"{source}: the heading has {quoted(strange)}; {layout}")
    known = {
        x: name for name in problem.fit.schema.names for x in (name, defused(name))
    }
    names = [known.get(name, "") for name in columns["predictor"]]
    if "" in names or len(set(names)) < len(names):
        among = quoted(problem.fit.schema.names)
        raise InputError(
            f"{source}: 'predictor' must name each at most once, of {among}"
        )
    keys = [key for key in RANKED if key in columns]
    values: Values = {key: dict(zip(names, map(_number, columns[key]))) for key in keys}
    numbers: dict[Path, list[Decimal]] = {
        (x,): list(numbers_in(values[x])) for x in keys
    }
    if "rank" in columns and all(map(str.isdecimal, columns["rank"])):
        places = dict(zip(names, map(int, columns["rank"])))
        values["ranking"] = sorted(names, key=places.__getitem__)
    elif not keys or names != list(problem.fit.schema.names):  # else it claims no order
        values["ranking"] = names
    reading = [f"a ranking, with {quoted(['predictor', *keys])}"]
    return Theirs(source, "ranking", values, reading, printing_of(numbers))


def _matched(theirs: Sequence[str], ours: Sequence[str]) -> list[int]:
    """Where they have each of our rows; empty if that cannot be told."""
    for spelt in (list(ours), list(map(defused, ours))):
        if list(theirs) == spelt:
            return list(range(len(ours)))
        places = {name: k for k, name in enumerate(theirs)}
        if len(places) == len(ours) and places.keys() == set(spelt):
            return [places[name] for name in spelt]
    return []


def _cells(table: Table) -> list[list[str]]:
    """By column, with a decimal point."""
    columns = [table[j] for j in range(len(table.names))]
    if not table.decimal_comma:
        return columns
    decimal = re.compile(r"^(-?\d+),(\d+([eE][-+]?\d+)?)$")
    return [[decimal.sub(r"\1.\2", cell) for cell in column] for column in columns]


def _number(text: str) -> Decimal | str:
    """With the digits that were printed; or the text, which then disagrees."""
    try:
        top, exact, bottom = text.partition("/")
        number = Decimal(top)
        if exact:
            return Decimal(f"{number / Decimal(bottom):.16e}")
        if len(number.as_tuple().digits) > 17:  # NumPy spells even 0.3 in 19 digits
            return Decimal(repr(float(number)))
    except (ArithmeticError, ValueError):
        return text
    return text if number.is_nan() else number


def _layout(problem: Problem) -> str:
    heading = some([f"P({label})" for label in problem.fit.schema.classes], 6).replace(
        ", ", ","
    )
    return (
        f"expected the heading {heading} (lnP for logarithms), with at most row, the id "
        "and predicted beside it, and then a line for each test row"
    )


def _refusal(source: str, cause: str, problem: Problem) -> InputError:
    return InputError(f"{source}: {cause}; {_layout(problem)}")
