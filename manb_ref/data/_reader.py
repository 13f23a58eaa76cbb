"""`read_table`: a delimited file, however it was saved, as a `Table`."""

import os
import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, product

from .._messages import InputError, note, plural, quote, some
from . import _layout, _options
from ._cells import number, tidy
from ._delimiter import find_delimiter
from ._formats import refuse_other_formats
from ._records import BLANKS, Record, has_short_cells, records
from ._source import Lines, read_text, source_name
from ._store import Store
from ._table import Heading, Table

SAMPLE_LINES = 1000  # from which the layout is detected
_BATCH = 100  # lines that are offered to the store at once
_DELIMITERS = {"tab": "\t", "\\t": "\t", "blanks": BLANKS, "space": BLANKS}


def read_table(
    path: str | os.PathLike[str],
    *,
    delimiter: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    na: Iterable[str] = (),
    like: Table | None = None,
) -> Table:
    """Read delimited text, plain or gzipped, and return its cells as a `Table`.

    - `path`: the file; "-" is standard input.
    - `delimiter`: a punctuation mark, "tab" or "blanks".
    - `encoding`: of the text, such as "utf-8" or "cp1251".
    - `header`: whether the first line holds the names.
    - `skip`: the number of lines to pass over at the top.
    - `na`: more tokens for a missing value.
    - `like`: for a test file, the training table. A file of one or two rows cannot
      show by itself whether it has a header.

    `delimiter`, `encoding`, `header` and `skip` are detected if left as None.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"read_table takes a path, not {type(path).__name__}")
    if not isinstance(like, Table | None):
        raise InputError(f"like takes a Table, not {type(like).__name__}")
    if not isinstance(encoding, str | None):
        raise InputError(f"--encoding takes a name, not {quote(encoding)}")
    if delimiter is not None:
        delimiter = _DELIMITERS.get(str(delimiter), str(delimiter))
        if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
            raise InputError("--delimiter takes one punctuation mark, tab or blanks")
    skip = None if skip is None else _options.whole("--skip", skip, 0, 2**31 - 1)
    header = None if header is None else _options.switch("--header", header)
    path, tokens = os.fspath(path), frozenset(_options.texts(na))
    given = Heading((), source_name(path), False, delimiter, na=tokens)
    training = None if like is None else like.heading

    def read(lines: Lines) -> Table:
        return parse(islice(lines, skip, None), given, header, skip is None, training)

    return read_text(path, encoding, read)


def parse(
    lines: Lines,
    given: Heading,
    header: bool | None = None,
    titles: bool = True,
    like: Heading | None = None,
) -> Table:
    """`given` has the source's name, and its delimiter if that is known."""
    name, delimiter = given.source, given.delimiter
    sample = _sample(lines)
    refuse_other_formats([line for _, line in sample], name)
    if sample and (hint := re.fullmatch(r'"?sep=([^\w"\n\0])"?\W*', sample[0][1])):
        delimiter, sample = delimiter or hint[1], sample[1:]
    delimiter = delimiter or find_delimiter([line for _, line in sample], name, like)
    early = list(records(sample, lines, delimiter, name))
    top = [record for record in early if any(map(str.strip, record.cells))]
    if not top:
        raise InputError(f"{name}: no rows")
    if _layout.is_orange(top):
        raise InputError(
            f"{name}, line {top[1].line}: Orange's lines of types and roles "
            "follow the header; delete these two lines, or save it as CSV"
        )
    start = None
    if like and like.named and header is not False:
        start = _layout.header_like(top if titles else top[:1], like)
    if start is not None:
        header = True
    else:
        start = _layout.first_of_table(top) if titles else 0
    width = _layout.body_width(top[start], top[start + 1 :])
    heading = replace(
        given, names=tuple(map(str, range(1, width + 1))), delimiter=delimiter
    )
    body = [record for record in early if record.line > top[start].line]
    # Whether the first line is a header is known only once the rest has been seen.
    return _headed(_stored(body, lines, heading), top[: start + 1], header, like)


def _sample(lines: Lines) -> list[tuple[int, str]]:
    """The first lines, from one that is not blank; fewer if they are long."""
    sample: list[tuple[int, str]] = []
    size = 0
    for line_number, line in lines:
        if sample or line.strip():
            sample.append((line_number, line))
            size += min(len(line), 50_000)  # so at least four long lines
        if len(sample) >= SAMPLE_LINES or size >= 200_000:
            break
    return sample


def _stored(early: Sequence[Record], lines: Lines, heading: Heading) -> Table:
    """These records and all the lines that follow."""
    width, delimiter = len(heading.names), heading.delimiter or ","
    store, stored, empty = Store(width, delimiter), array("I"), []

    def add(rows: Iterable[Record]) -> None:
        for record in rows:
            if not any(map(str.strip, record.cells)):
                empty.append(record.line)
            elif len(record.cells) != width:
                raise record.misfit(heading.source, width)
            else:
                store.add(record.cells)
                stored.append(record.line)

    add(early)
    while batch := list(islice(lines, 1 if store.shared_width else _BATCH)):
        numbers, texts = zip(*batch)
        if has_short_cells("".join(texts), delimiter) and store.add_lines(texts):
            stored.extend(numbers)
        else:
            add(records(batch, lines, delimiter, heading.source))
    return Table(heading, store.columns(), stored, empty)


def _headed(
    table: Table, top: Sequence[Record], header: bool | None, like: Heading | None
) -> Table:
    """The table with its names, and with those records above it that are data."""
    name = table.heading.source
    names, rows = _layout.find_header(top, table, header, like)
    if titles := [str(r.line) for r in top if r is not names and r not in rows]:
        note("title", f"{name}: skipped as a title: line {some(titles)} (see --skip)")
    if not names and header is None:
        note(
            "no header",
            f"{name}: line {rows[0].line} looks like data, so the columns are "
            "named 1, 2, ...; use --header if it holds their names",
        )
    if rows:
        cells = [list(map(tidy, record.cells)) for record in rows]
        table = table.below([record.line for record in rows], cells)
    if not table.lines:
        raise InputError(f"{name}: no data rows below the header")
    inner = [line for line in table.empty_lines if line < table.lines[-1]]
    if like and (trailing := len(table.empty_lines) - len(inner)):
        note(
            "empty rows",
            f"{name}: {plural(trailing, 'empty row')} at the end left out; "
            "write ? for a case with no values",
        )
    heading = replace(table.heading, header_guessed=bool(names) and header is None)
    table = _layout.named(
        replace(table, heading=heading, empty_lines=inner), names, like
    )
    if table.heading.decimal_comma and (doubt := _thousands(table)):
        note(
            "thousands",
            f"{name}: {quote(doubt)} is read as a decimal fraction; if the "
            "mark separates thousands, save the file without it",
        )
    return table


def _thousands(table: Table) -> str | None:
    """A number like 1,234 in a column where nothing shows that it is a fraction."""
    columns = dict.fromkeys(column.values for column in table.columns)

    def having(mark: str, values: Iterable[str]) -> list[str]:
        return [v for v in values if mark in v and number(v, True) is not None]

    def grouped(numbers: list[str]) -> bool:
        return all(re.fullmatch(r"-?[1-9]\d?\d?[.,]\d\d\d", v) for v in numbers)

    # A point is suspect beside decimal commas, or in a spreadsheet of the countries that
    # use them (hence the semicolons) unless it is plainly decimal somewhere.
    commas = any(having(",", values) for values in columns)
    semicolons = table.heading.delimiter == ";"
    if commas or (semicolons and all(grouped(having(".", v)) for v in columns)):
        for mark, values in product(",.", columns):
            if (numbers := having(mark, values)) and grouped(numbers):
                return numbers[0]
    return None
