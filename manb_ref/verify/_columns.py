"""Which columns of another program's table hold what, and in what order of rows."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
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
Labels = list[int | None]
# As caret, mlr3, tidymodels, H2O and PyCaret name a predicted label, and the true one.
LABELS = re.compile(r".*pred.*|response|y_?hat", re.I)
_TRUTH = re.compile(r".*(true|truth|actual).*|obs(erved)?", re.I)
_ROW_NUMBERS = re.compile(r"row(_?ids?|_?index)?", re.I)
_LN = re.compile(r"(?<![a-z])ln(?![a-z]{2})", re.I)
LONE_ZERO = (
    "its one column is headed 0, which is both a class and pandas' name for any "
    "Series; head it P(0), or likewise for the class that it holds"
)


@dataclass(frozen=True)
class Theirs:
    source: str  # as messages name it
    kind: str  # probabilities, ranking or trace
    values: Values  # under a trace's keys
    reading: list[str]  # what was taken for what
    doubts: list[str] = field(default_factory=list)  # about that reading
    unsure: dict[str, Labels] = field(default_factory=dict)  # perhaps the true classes


def probabilities(
    table: Table, queries: Queries, final: str, labels: re.Pattern[str]
) -> Theirs:
    """Any logarithms are put under the key `final`."""
    classes, comma = queries.data.classes, table.heading.decimal_comma
    source = table.heading.source
    columns, order = _in_test_order(_columns(table, len(queries)), queries)
    values, reading, doubts = Values(), [], []
    unsure = _label_columns(columns, queries, comma)
    rest = {name: columns[name] for name in columns if name not in unsure}
    likely = _likely(rest, comma)
    logs, plain = _named(rest, classes, comma)
    scored = not logs and not plain and _is_score(rest, likely, classes, comma)
    # Where the test file has the truth, any other column of classes is a prediction.
    known = any(t < len(classes.labels) for t in queries.truth() or ())
    others = [x for x in unsure if (known or scored) and not _TRUTH.fullmatch(x)]
    if label := next(filter(labels.fullmatch, unsure), others[0] if others else ""):
        texts, values["predicted"] = columns.pop(label), unsure.pop(label)
        _note_strange(texts, values["predicted"], source)
        coded = all(_class_of(text, classes) is None for text in texts)
        how = ", numbered in sorted order" if coded else ""
        reading.append(f"{quote(label)} as the predicted class{how}")
    if label and scored:
        pairs = zip(values["predicted"], columns.pop(likely[0]))
        values["probabilities"] = [{str(t): _value(text, comma)} for t, text in pairs]
        reading.append(f"{quote(likely[0])} as the probability of that class")
    elif not logs and not plain:
        named = _by_position(rest, classes, comma, source)
        logs, plain = (named, {}) if _are_logs(named, rest, comma) else ({}, named)
    for key, ln, names in [(final, "ln ", logs), ("probabilities", "", plain)]:
        if names:
            cells = {t: columns.pop(names[t]) for t in sorted(names)}
            values[key], unit = _rows(cells, bool(ln), table, len(classes.labels))
            reading += [
                f"{quote(names[t])} as {ln}P({classes.labels[t]}){unit}" for t in cells
            ]
    given = logs | plain
    if list(given.values()) == ["0"] and "0" in classes.coding.levels:
        note("columns", f"{source}: its one column, headed 0, is taken as P(0)")
        doubts.append(LONE_ZERO)
    if len(given) == 1 and (spare := [name for name in likely if name in columns]):
        doubts.append(f"{quoted(spare)} was not compared, since it names no class")
    unread = [f"not read: {quoted(columns)}"] if columns else []
    reading = [f"column {some(reading, 12)}", order, *unread]
    return Theirs(source, "probabilities", values, reading, doubts, unsure)


def _rows(
    cells: dict[int, list[str]], logs: bool, table: Table, r_T: int
) -> tuple[list[dict[str, Any]], str]:
    """Their values by row and class, and the unit that the rows' sums show."""
    comma, source = table.heading.decimal_comma, table.heading.source
    texts = list(zip(*cells.values()))
    rows = [[number(text, comma) or 0 for text in row] for row in texts]

    def sum_to_one(probability: Callable[[float], float]) -> bool:
        sums = (sum(map(probability, row)) for row in rows)
        return len(cells) == r_T and all(abs(total - 1) < 0.02 for total in sums)

    def have_base(base: float) -> bool:
        return sum_to_one(lambda v: math.pow(base, min(v, 1)))

    if logs and not have_base(math.e):
        for base in (10, 2):
            if have_base(base) or any(f"log{base}" in name for name in table.names):
                cure = "print natural logarithms, or probabilities"
                raise InputError(f"{source}: its logarithms are to base {base}; {cure}")
    percent = not logs and sum_to_one(lambda v: v / 100)
    values = [
        {str(t): _value(text, comma, percent) for t, text in zip(cells, row)}
        for row in texts
    ]
    return values, " in percent" if percent else ""


def ranking(table: Table, key: str, names: Sequence[str]) -> tuple[Values, list[str]]:
    """As `rank` prints it. Its order counts if it has ranks, or nothing but names."""
    comma, known = table.heading.decimal_comma, set(names)
    listed = [x if x in known else x.removeprefix("'") for x in table[key]]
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


def _label_columns(
    columns: Columns, queries: Queries, comma: bool
) -> dict[str, Labels]:
    """Those that hold classes and no other number, and are no copy of a test column."""
    classes, likely, found = queries.data.classes, _likely(columns, comma), {}
    r_T, test = len(classes.labels), queries.table
    for name, texts in columns.items():
        if (
            not name
            or re.search(r"(?<!#)\d\W?$", name)
            or name in classes.coding.levels
        ):
            continue  # an index, or a class's own column
        codes = {text: _class_of(text, classes) for text in set(texts)}
        strange = [number(text, True) for text, t in codes.items() if t is None]
        predicted = LABELS.fullmatch(name)
        if len(strange) < len(codes) and all(v is None for v in strange):
            labels = [codes[text] for text in texts]
            copied = (
                all(_class_of(text, classes) == t for text, t in zip(test[j], labels))
                for j in range(len(test.names))
            )
            if predicted or not (name in likely or any(copied)):
                found[name] = labels
        elif predicted and name not in likely:
            numbers = [number(text, comma) for text in texts]
            firsts = [k for k in (0, 1) if {*numbers} <= {*range(k, k + r_T)}]
            if len(firsts) == 1:
                found[name] = [int(v or 0) - firsts[0] for v in numbers]
    return found


def _note_strange(texts: list[str], labels: Labels, source: str) -> None:
    if strange := [text for text, t in zip(texts, labels) if t is None]:
        skipped = f"{plural(len(strange), 'label')} not compared"
        note("labels", f"{source}: {skipped}, since {quote(strange[0])} is no class")


def _is_score(
    columns: Columns, likely: list[str], classes: Classes, comma: bool
) -> bool:
    """Whether a lone column can be the probability of each row's most probable class."""
    if len(likely) != 1:
        return False
    least = min(number(text, comma) or 0 for text in columns[likely[0]])
    return likely == ["prediction_score"] or least >= 1 / len(classes.labels) - 0.005


def _are_logs(named: Named, columns: Columns, comma: bool) -> bool:
    """By their signs, since `log_reg` may head probabilities; but `ln` means it."""
    cells = [number(x, comma) or 0 for name in named.values() for x in columns[name]]
    negative = sum(v < 0 for v in cells) > sum(v > 0 for v in cells)
    return negative or all(map(_LN.search, named.values()))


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


def _named(columns: Columns, classes: Classes, comma: bool) -> list[Named]:
    """The columns of logarithms, and those of probabilities, that name their classes."""
    r_T, best = len(classes.labels), dict[bool, Named]()
    names, likely, whole = list(columns), _likely(columns, comma), False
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
        logs = _are_logs(named, columns, comma)
        if len(set(named.values())) == r_T:
            best.setdefault(logs, named)
            whole = True
        elif r_T == 2 and not whole:
            name = named[min(named)]
            apart = re.fullmatch(r"(|[xXp]|.*[\W_])\0(|[\W_].*)", f"{before}\0{after}")
            # Headings such as 0, 1 or X1, X2 meet a class by chance.
            by_chance = len(likely) == 2 and name[-1].isdigit()
            bare = name in likely or logs or not likely
            taken = any(name in one.values() for one in best.values())
            if apart and bare and not (by_chance or taken) and len(named) == 1:
                best[logs] = named | best.get(logs, {})
    return [best.get(True, {}), best.get(False, {})]


def _by_position(columns: Columns, classes: Classes, comma: bool, source: str) -> Named:
    """In sorted class order; one column for two classes is the second's."""
    r_T, chosen = len(classes.labels), _likely(columns, comma)
    whole = [c for c in columns.values() if all(t.isalnum() and t != "nan" for t in c)]
    if len(columns) == r_T and not whole:  # however wrong their numbers are
        chosen = [name for name in columns if name in chosen or name[:1] == "#"]
    levels = {*classes.coding.levels}
    bare = len(columns) < 2 and all({*c} <= levels for c in columns.values())
    if bare or (len(chosen) != r_T and (len(chosen), r_T) != (1, 2)):
        headings = some([f"P({label})" for label in classes.coding.levels])
        message = (
            f"cannot tell which columns hold the probabilities; name them {headings}"
        )
        if bare:
            message += "; labels alone will not do, since many mistakes change none"
        raise InputError(f"{source}: {message}")
    order = quoted(classes.labels[r_T - len(chosen) :])
    note("columns", f"{source}: no column is named for a class; taken as {order}")
    return dict(enumerate(chosen, r_T - len(chosen)))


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


def _value(text: str, comma: bool, percent: bool = False) -> Any:
    if number(text, comma) is not None and len(text.lower().partition("e")[2]) < 9:
        value = Decimal(text.replace(",", ".").replace("−", "-"))
        # NumPy's savetxt spells a rounded 0.9575 as 9.575000000000000178e-01.
        short = Decimal(repr(float(value)))
        spelt_out = len(value.as_tuple().digits) > 16 or re.search(r"0{16}e", text)
        if spelt_out and short.is_finite() and len(short.as_tuple().digits) <= 12:
            value = short if bool(short) == bool(value) else value
        return value.scaleb(-2) if percent else value
    if fraction := re.fullmatch(r"(\d+)/(0*[1-9]\d*)", text):  # from --exact
        return (
            Context(prec=17)
            .divide(Decimal(fraction[1]), Decimal(fraction[2]))
            .fma(1, Decimal("0e-17"))
        )
    return text or math.nan
