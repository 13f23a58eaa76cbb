"""Reading another program's answers: one layout for each kind, or a stop."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from ..data.objects import as_table
from ..data.reader import parse
from ..data.table import Heading, Table
from ..data.text import open_text
from ..messages import InputError, plural, quote, quoted, some
from ..models.manb import ManbFit
from ..text import defused
from .compare import STEPS, Values, as_json, loads, numbers_in, unboxed
from .problems import Problem
from .tolerance import Printing, printing_of
from .trace import FORMAT

RANKED = ("posterior", "ln_odds", "ln_bayes_factor")
Columns = dict[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Answers:
    source: str
    kind: str  # probabilities, ranking or trace
    values: Values  # under the keys of a trace
    reading: list[str]  # what was taken for what
    printing: Printing
    headed: bool = True  # whether it says which class is which
    rows: Sequence[int] = ()  # the test rows that it has, if not all


class Misfit(Exception):
    """How their output departs from the layout of probabilities."""


def text_in(path: str, encoding: str | None = None) -> tuple[str, str]:
    """The text and its source."""
    with open_text(path, encoding) as (source, lines):
        return "".join(line for _, line in lines), source


def read_theirs(given: Any, problem: Problem, encoding: str | None) -> Answers:
    if isinstance(given, str | os.PathLike):
        return read(*text_in(os.fspath(given), encoding), problem)
    return read(given, "theirs", problem)


def read(given: Any, source: str, problem: Problem) -> Answers:
    """From CSV or JSON as text; or from rows, an array, a frame or a dict."""
    try:
        if isinstance(given, str) and not re.match(r"\s*(\{|\[\s*[\[{\]])", given):
            return _from_csv(given, source, problem)
        if isinstance(given, Table) or hasattr(given, "columns"):
            return _from_columns(_columns(as_table(given, source)), source, problem)
        if not isinstance(given, Iterable) or isinstance(given, bytes):
            raise Misfit(f"{quote(given)} holds no probabilities")
        try:
            values = loads(given) if isinstance(given, str) else as_json(given)
        except ValueError as error:
            raise InputError(f"{source}: not valid JSON: {error}") from None
        return _from_json(values, source, problem)
    except Misfit as misfit:
        heading = ",".join(f"P({label})" for label in problem.fit.schema.classes[:12])
        raise InputError(
            f"{source}: {misfit}; expected the heading {heading} (lnP for logarithms), "
            "with at most row, the id and predicted beside it, and a line for each test row"
        ) from None


def _from_csv(text: str, source: str, problem: Problem) -> Answers:
    def columns(header: bool) -> Columns:
        lines = io.StringIO(text.removeprefix("# "), None)  # as NumPy heads a file
        numbered, unknown = enumerate(lines, 1), Heading((), source, named=False)
        return _columns(parse(numbered, unknown, header, titles=True, training=None))

    # A class may be named like a probability, so the count of rows tells the heading.
    with suppress(InputError):
        first, *rows = zip(*columns(header=False).values())
        if all(re.fullmatch(r"(?i)[-+.\de/]+|nan?|inf", cell) for cell in first):
            if len(rows) != len(problem.queries):
                return _unheaded([first, *rows], source, problem)
            return _from_columns(dict(zip(first, zip(*rows))), source, problem)
    try:
        headed = columns(header=True)
    except InputError as error:  # the reader's cures are for the data
        cause = error.args[0].removeprefix(source).strip(":, ").split("; ")[0]
        raise Misfit(cause) from None
    return _from_columns(headed, source, problem)


def _from_json(values: Any, source: str, problem: Problem) -> Answers:
    if isinstance(values, dict):
        if (format := unboxed(values.get("format", FORMAT))) != FORMAT:
            raise InputError(f"{source}: the format {quote(format)} is not {FORMAT}")
        keys = [key for key in values if key in STEPS]
        order = "classes and levels in the order that it lists, else sorted"
        printing = printing_of({(key,): numbers_in(values[key]) for key in keys})
        reading = [f"a trace, with {quoted(keys, 30)}", order]
        return Answers(source, "trace", values, reading, printing)
    if isinstance(values, list) and all(isinstance(row, list) for row in values):
        return _unheaded([list(map(str, row)) for row in values], source, problem)
    if isinstance(values, list) and all(isinstance(row, dict) for row in values):
        names = [name for name in values[0] if name != "_row"]  # which is R's row name
        columns: Columns = {x: [str(row.get(x)) for row in values] for x in names}
        return _from_columns(columns, source, problem)
    raise Misfit("it has no row of probabilities for each test row")


def _unheaded(rows: Sequence[Sequence[str]], source: str, problem: Problem) -> Answers:
    classes = problem.fit.schema.classes
    if any(len(row) != len(classes) for row in rows):
        raise Misfit(f"with no heading, each row needs {len(classes)} probabilities")
    columns: Columns = {f"P({t})": [x[k] for x in rows] for k, t in enumerate(classes)}
    reading = [f"no heading, so the columns as {some(list(columns))}"]
    theirs = _from_columns(columns, source, problem)
    return replace(theirs, reading=reading + theirs.reading[1:], headed=False)


def _from_columns(columns: Columns, source: str, problem: Problem) -> Answers:
    classes, n = problem.fit.schema.classes, len(problem.queries)
    logs = "ln_eq1" if isinstance(problem.fit, ManbFit) else "ln_eq04"
    places = {f"P({x})": ("probabilities", t) for t, x in enumerate(classes)}
    places |= {f"lnP({x})": (logs, t) for t, x in enumerate(classes)}
    enough = 1 if len(classes) == 2 else len(classes)
    if not places.keys() & columns.keys():
        if "predictor" in columns and "predictor" not in classes:
            return _ranking(columns, source, problem)
        places = {x: ("probabilities", t) for t, x in enumerate(classes)}
        enough = len(classes)
    used = {name: places[name] for name in columns if name in places}
    rest = {name: cells for name, cells in columns.items() if name not in used}
    keys: Columns = {"row": [str(k + 1) for k in range(n)]}
    if ids := problem.queries.ids:
        keys[ids.name] = ids.values
    if strange := [name for name in rest if name not in (*keys, "predicted")]:
        raise Misfit(f"the heading has {quoted(strange)}")
    if len({t for _, t in used.values()}) < enough:
        raise Misfit("the heading lacks a class")
    if (count := len(columns[min(used)])) != n:
        raise Misfit(f"{plural(count, 'row')}, but the test file has {n:,}")

    rows, how = list(range(n)), "rows in the test file's order"
    for name in [x for x in keys if x in rest and list(rest[x]) != list(keys[x])]:
        where = dict(zip(rest[name], range(n)))
        if len(where) < n or where.keys() - keys[name]:
            raise Misfit(f"{quote(name)} does not name each test row once")
        rows, how = [where[x] for x in keys[name]], f"rows matched by {quote(name)}"
    cells = {place: [_number(columns[x][k]) for k in rows] for x, place in used.items()}
    values: Values = {key: [{} for _ in rows] for key, _ in cells}
    for (key, t), column in cells.items():
        if key != logs and 2 * sum(not 0 <= x <= 2 for x in numbers_in(column)) > n:
            raise Misfit(f"most values for {quote(classes[t])} are no probabilities")
        for row, cell in zip(values[key], column):
            row[str(t)] = cell
    if "predicted" in rest:
        if unknown := set(rest["predicted"]) - set(classes):
            raise Misfit(f"'predicted' has {quote(min(unknown))}, which is no class")
        values["predicted"] = [classes.index(rest["predicted"][k]) for k in rows]
    printing = printing_of({(x, str(t)): numbers_in(cells[x, t]) for x, t in cells})
    reading = [f"the columns {quoted([*used, *rest.keys() & {'predicted'}])}", how]
    return Answers(source, "probabilities", values, reading, printing)


def _ranking(columns: Columns, source: str, problem: Problem) -> Answers:
    names, known = list(columns["predictor"]), list(problem.fit.schema.names)
    keys = [key for key in RANKED if key in columns]
    if problem.fit.settings.name != "manb":
        raise InputError(f"{source}: this is a ranking, and only MANB ranks")
    each_once = len(set(names).intersection(known)) == len(names)
    if not each_once or columns.keys() - {"rank", "predictor", "remark", *RANKED}:
        raise InputError(
            f"{source}: expected a ranking headed predictor, with at most rank, "
            f"{', '.join(RANKED)} and remark beside it, and no name twice or not among "
            f"{quoted(known)}"
        )
    values: Values = {key: dict(zip(names, map(_number, columns[key]))) for key in keys}
    printing = printing_of({(key,): numbers_in(values[key]) for key in keys})
    if "rank" in columns and all(map(str.isdecimal, columns["rank"])):
        ranked = sorted(zip(map(int, columns["rank"]), names))
        values["ranking"] = [name for _, name in ranked]
    elif not keys or names != known:  # values in the table's order claim no ranking
        values["ranking"] = names
    reading = [f"a ranking, with {quoted(['predictor', *keys])}"]
    return Answers(source, "ranking", values, reading, printing)


def _columns(table: Table) -> Columns:
    """With decimal points, and without the apostrophes that guard a spreadsheet."""

    def plain(text: str) -> str:
        if table.decimal_comma and re.fullmatch(r"-?\d+,\d+([eE][-+]?\d+)?", text):
            return text.replace(",", ".")
        return text[1:] if text[:1] == "'" and defused(text[1:]) == text else text

    return {plain(x): list(map(plain, table[j])) for j, x in enumerate(table.names)}


def _number(text: str) -> Decimal | str:
    """With the digits that were printed; or the text, which then disagrees."""
    with suppress(ArithmeticError, ValueError):
        top, exact, bottom = text.partition("/")
        number = Decimal(f"{Decimal(top) / Decimal(bottom):.16e}" if exact else top)
        if len(number.as_tuple().digits) > 17:  # NumPy spells even 0.3 in 19 digits
            number = Decimal(repr(float(number)))
        return text if number.is_nan() else number
    return text
