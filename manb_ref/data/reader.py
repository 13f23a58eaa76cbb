"""`read_table`: a delimited file, however it was saved, as a `Table`."""

import os
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, islice

from ..messages import InputError, Loss, quote, some
from ..options import switch, whole
from ..writing import identity
from . import plink
from .cells import tidy_name
from .formats import refuse_other_text
from .layout import Layout, find_layout, is_comment, is_footer, is_rule, may_be_row
from .options import texts
from .rows import BLANKS, Record, find_delimiter, records
from .store import Store
from .table import Heading, Table
from .text import Line, Lines, open_text

SAMPLE_LINES = 1000  # from which the layout is found
_SAMPLE_SIZE = 200_000  # characters
_BATCH = 100  # lines that are offered to the store at once
_PLAIN_START = re.compile(r"[-+$]?\.?[^\W_]")  # as no comment or rule has
_SEP = re.compile(r'"?sep=([^\w"\n\0])"?\W*')  # Excel's first line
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
    - `encoding`: of the text, such as "cp1251". Without it, bytes that are not UTF-8
      are kept as surrogate escapes.
    - `header`: whether the first line holds the names.
    - `skip`: the number of lines to pass over at the top.
    - `na`: more tokens for a missing value.
    - `like`: for a test file, the training table. A file of one or two rows cannot
      show by itself whether it has a header.

    `delimiter`, `header` and `skip` are detected if left as None.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"read_table takes a path, not {type(path).__name__}")
    if not isinstance(like, Table | None):
        raise InputError(f"like takes a Table, not {type(like).__name__}")
    if delimiter is not None:
        delimiter = _DELIMITERS.get(str(delimiter), str(delimiter))
        if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
            raise InputError("--delimiter takes one punctuation mark, tab or blanks")
    skip = None if skip is None else whole("--skip", skip, 0, 2**31 - 1)
    header = None if header is None else switch("--header", header)
    with open_text(os.fspath(path), encoding) as (source, lines):
        given = Heading((), source, False, delimiter, na=texts("--na", na))
        table = parse(islice(lines, skip, None), given, header, skip is None, like)
    return replace(table, file=identity(path))


def parse(
    lines: Lines, of: Heading, header: bool | None, titles: bool, training: Table | None
) -> Table:
    """The table on these lines. `titles` is whether lines above it may be skipped."""
    sample, like = _sample(lines), training.heading if training else None
    refuse_other_text([line for _, line in sample], of.source)
    hint = _SEP.fullmatch(sample[0][1]) if sample else None
    delimiter = of.delimiter or (hint[1] if hint else find_delimiter(sample, of, like))
    of = replace(of, delimiter=delimiter)
    early = list(records(sample[1:] if hint else sample, lines, of))
    layout = find_layout(early, of, header, titles, like)
    body = _Body(layout, Store(layout.width, delimiter), of.source, training)
    body.skip([x for x in early if x.line < layout.start], "a title")
    body.add_records(x for x in early if x.line >= layout.start + bool(layout.names))
    del sample, early  # in a genome they are large
    while batch := list(islice(lines, 1 if body.store.shared_width else _BATCH)):
        if not body.add_lines(batch):
            body.add_records(records(batch, lines, of))
    body.skip(body.held, "a footer")
    if not body.lines:
        raise InputError(f"{of.source}: no data rows below the header")
    remarks = []
    for kind, at in body.skipped.items():
        said = f"{of.source}: skipped as {kind}: line {some(at)}"
        remarks.append(Loss(said) if kind == "a footer" else said)
    if not layout.names and header is None:
        cause = f"line {layout.start} looks like data; if it is not, use --header"
        remarks.append(f"{of.source}: {cause}")
    table = Table(of, body.store.columns(), body.lines, remarks)
    return _named(table, layout, len(like.names) if like else 0)


def _sample(lines: Lines) -> list[Line]:
    """The first lines, from one that is not blank; fewer if long, but at least four.

    Comments count only by their length.
    """
    sample, size = [], 0
    for number, line in dropwhile(lambda found: found[1].isspace(), lines):
        sample.append((number, line))
        weight = max(len(line), 0 if line[0] == "#" else _SAMPLE_SIZE // SAMPLE_LINES)
        if (size := size + min(weight, _SAMPLE_SIZE // 4)) >= _SAMPLE_SIZE:
            break
    return sample


class _Body:
    """Puts the table's rows in a store, and remembers the lines that are no rows."""

    def __init__(self, layout: Layout, store: Store, source: str, like: Table | None):
        self.layout, self.store, self.source, self.like = layout, store, source, like
        self.known = set(layout.again)
        self.lines = array("I")
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.held: list[Record] = []  # rows if a row follows, else a footer
        # A test file that lacks a column has no classes, so an empty row is a case.
        width = layout.width - (layout.names[:1] == [""])
        self.empty_is_case = like and width < len(like.names)

    def add_lines(self, batch: Sequence[Line]) -> bool:
        """The quick way, for lines that are plainly rows."""
        numbers, lines = zip(*batch)
        first_cells = {line[: line.find(self.store.delimiter)] for line in lines}
        suspect = self.held or any(map(self._is_suspect, first_cells))
        if plain := not suspect and self.store.add_lines(lines):
            self.lines.extend(numbers)
        return plain

    def add_records(self, found: Iterable[Record]) -> None:
        for record in found:
            if not record.is_empty():
                self._add(record)
            elif self.empty_is_case:
                self.held.append(Record(record.line, [""] * self.layout.width))
            else:
                self.skipped["an empty row"].append(str(record.line))

    def skip(self, found: Sequence[Record], kind: str) -> None:
        """Titles or a footer, and the empty rows among them."""
        for record in found:
            comment = kind == "a title" and record.cells[0].lstrip().startswith("#")
            if not comment and may_be_row(record, self.layout, self.store.delimiter):
                cause = f"this does not fit the {self.layout.width:,} columns, but may be a row"
                cure = f"correct it, or delete it if {kind}"
                raise InputError(f"{self.source}, line {record.line}: {cause}; {cure}")
            said = "an empty row" if record.is_empty() else kind
            self.skipped[said].append(str(record.line))

    def _is_suspect(self, first_cell: str) -> bool:
        """A quick look, which lets most lines of the right width pass as rows."""
        cell = first_cell.strip()
        unusual = not _PLAIN_START.match(cell) and cell not in self.layout.first_cells
        return unusual or not cell or cell.casefold() in self.known

    def _is_value(self, first_cell: str) -> bool:
        """Whether a row begins so, here or in training."""
        j = self.like and self.like.heading.find("".join(self.layout.names[:1]))
        trained = self.like[j or 0] if self.like else ()
        return first_cell in self.layout.first_cells or first_cell in trained

    def _kind(self, record: Record) -> str | None:
        """What the record is, if it is no row wherever it stands."""
        first, layout = tidy_name(record.cells[0]), self.layout
        if layout.again and (not first or first.casefold() in self.known):
            cells = [name.casefold() for name in map(tidy_name, record.cells) if name]
            if cells == layout.again:
                self.skip(self.held, "a title")
                self.held = []
                return "the header again"
            if sorted(cells) == sorted(layout.again):
                cause = "the header again, in another order; give all parts one order"
                raise InputError(f"{self.source}, line {record.line}: {cause}")
        if is_comment(record, layout.width):
            row = first[1:2].isalnum() and may_be_row(
                record, layout, self.store.delimiter
            )
            return None if row or self._is_value(first) else "a comment"
        return "a rule of dashes" if is_rule(record.cells) else None

    def _add(self, record: Record) -> None:
        width, cells = self.layout.width, record.cells
        if len(cells) != width or not self.lines or self._is_suspect(cells[0]):
            if kind := self._kind(record):
                return self.skipped[kind].append(str(record.line))
            apart = bool(self.lines) and record.line > self.lines[-1] + 1
            footer = self.lines and is_footer(cells, self.layout, apart)
            if footer and not self._is_value(cells[0].strip()):
                return self.held.append(record)
        for row in [*self.held, record]:
            if len(row.cells) != width:
                lost = self.store.delimiter == BLANKS and len(row.cells) < width
                cure = "between blanks, write NA for a gap" if lost else "correct it"
                raise row.misfit(self.source, width, cure)
            self.store.add(row.cells)
            self.lines.append(row.line)
        self.held = []


def _named(table: Table, layout: Layout, expected: int) -> Table:
    """With the header's names, and without row names or empty columns at the end.

    A test file without a header keeps the `expected` columns, as its class may be empty.
    """
    columns, names, remarks = list(table.columns), list(layout.names), [*table.remarks]
    while len(columns) > (1 if names else max(1, expected)):
        if any(names[-1:]) or any(columns[-1].cells()):
            break
        del columns[-1], names[-1:]
    alone = len(columns) > 1 and not any(x.cells()[-1] for x in reversed(columns[1:]))
    footer = columns[0].cells()[-1] if alone and len(table) > 1 else ""
    where = f"{table.source}, line {layout.start}"
    row_names = len(names) > 1 and not names[0]
    if "" in names[1:]:
        cause = f"column {names.index('', 1) + 1} has no name"
        raise InputError(f"{where}: {cause}; name it, or delete the line if a title")
    if row_names and any(columns[0].cells()):
        remarks.append(Loss(f"{table.source}: the unnamed first column is left out"))
    del columns[:row_names], names[:row_names]
    cure = "rename one, or use --no-header if this line is data"
    refuse_repeated(names, where, plink.FOR_REPEATS if plink.is_raw(names) else cure)
    given = tuple(names or map(str, range(1, len(columns) + 1)))
    heading = replace(table.heading, names=given, named=any(names), row_names=row_names)
    return Table(heading, columns, table.lines, remarks, table.file, footer=footer)


def refuse_repeated(names: Sequence[str], where: str, cure: str) -> None:
    if len(set(names)) < len(names):
        twice = quote(Counter(names).most_common(1)[0][0])
        raise InputError(f"{where}: the column name {twice} appears twice; {cure}")
