"""`read_table`: a delimited file, however it was saved, as a `Table`."""

import os
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from ..messages import InputError, quote, some
from ..options import switch, whole
from . import plink
from .formats import refuse_other_text
from .layout import Layout, could_be_row_names, find_layout, is_numbering
from .options import texts
from .rows import BLANKS, Record, find_delimiter, records
from .store import Store
from .table import Heading, Table
from .text import Lines, Text, open_text

SAMPLE_LINES = 1000  # from which the layout is found
_SAMPLE_SIZE = 200_000  # characters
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
    if not isinstance(encoding, str | None):
        raise InputError(f"--encoding takes a name, not {quote(encoding)}")
    if delimiter is not None:
        delimiter = _DELIMITERS.get(str(delimiter), str(delimiter))
        if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
            raise InputError("--delimiter takes one punctuation mark, tab or blanks")
    skip = None if skip is None else whole("--skip", skip, 0, 2**31 - 1)
    header = None if header is None else switch("--header", header)
    training = None if like is None else like.heading
    with open_text(os.fspath(path), encoding) as text:
        return parse(text, delimiter, header, skip, texts("--na", na), training)


def parse(
    text: Text,
    delimiter: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    na: tuple[str, ...] = (),
    like: Heading | None = None,
) -> Table:
    """The table in a text. The arguments are `read_table`'s, already checked."""
    source, lines = text.source, islice(text.lines, skip, None)
    sample = _sample(lines)
    refuse_other_text([line for _, line in sample], source)
    if sample and (hint := re.fullmatch(r'"?sep=([^\w"\n\0])"?\W*', sample[0][1])):
        delimiter, sample = delimiter or hint[1], sample[1:]
    delimiter = delimiter or find_delimiter([line for _, line in sample], source, like)
    heading = Heading((), source, False, delimiter, na=na)
    early = list(records(sample, lines, heading))
    layout = find_layout(early, heading, header, skip is None, like)
    body = _Body(layout, Store(layout.width, delimiter), source, like)
    body.add_records(early)
    del sample, early  # in a genome they are large
    while batch := list(islice(lines, 1 if body.store.shared_width else _BATCH)):
        if not body.add_lines(batch):
            body.add_records(records(batch, lines, heading))
    body.skip_held("a footer")
    if not body.lines:
        raise InputError(f"{source}: no data rows below the header")
    said = [f"skipped as {kind}: line {some(x)}" for kind, x in body.skipped.items()]
    if not layout.names and header is None:
        said.append(f"line {layout.start} looks like data; if it is not, use --header")
    remarks = [f"{source}: {remark}" for remark in said]
    table = Table(heading, body.store.columns(), body.lines, remarks, text.file)
    return _named(table, layout, like)


def _sample(lines: Lines) -> list[tuple[int, str]]:
    """The first lines, from one that is not blank; fewer if long, but at least four.

    Comments count only by their length.
    """
    sample: list[tuple[int, str]] = []
    size = 0
    for number, line in lines:
        if sample or line.strip():
            sample.append((number, line))
            weight = max(len(line), _SAMPLE_SIZE // SAMPLE_LINES)
            size += min(len(line) if line[0] == "#" else weight, _SAMPLE_SIZE // 4)
        if size >= _SAMPLE_SIZE:
            break
    return sample


class _Body:
    """Puts the table's rows in a store, and remembers the lines that are no rows."""

    def __init__(self, layout: Layout, store: Store, source: str, like: Heading | None):
        self.layout, self.store, self.source = layout, store, source
        self.lines = array("I")
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.held: list[Record] = []  # rows if a row follows, else a footer
        # A test file that lacks a column has no classes, so an empty row is a case.
        self.empty_is_case = like and layout.width - like.row_names < len(like.names)

    def add_lines(self, batch: Sequence[tuple[int, str]]) -> bool:
        """The quick way, for lines that are plainly rows."""
        numbers, lines = zip(*batch)
        first_cells = {line[: line.find(self.store.delimiter)] for line in lines}
        suspect = self.held or any(map(self.layout.is_suspect, first_cells))
        if plain := not suspect and self.store.add_lines(lines):
            self.lines.extend(numbers)
        return plain

    def add_records(self, found: Iterable[Record]) -> None:
        start, width = self.layout.start, self.layout.width
        for record in found:
            if record.is_empty() and self.empty_is_case and record.line > start:
                self.held.append(Record(record.line, [""] * width))
            elif record.is_empty() or record.line < start:
                self._skip(record, "a title")
            elif record.line > start or not self.layout.names:
                self._add(record)

    def skip_held(self, kind: str) -> None:
        for record in self.held:
            self._skip(record, kind)
        self.held = []

    def _skip(self, record: Record, kind: str) -> None:
        kind = "an empty row" if record.is_empty() else kind
        self.skipped[kind].append(str(record.line))

    def _add(self, record: Record) -> None:
        layout, cells = self.layout, record.cells
        complete = len(cells) == layout.width and cells[-1]
        if not complete or not self.lines or layout.is_suspect(cells[0]):
            if kind := layout.kind(record, self.source):
                if kind == "the header again":
                    self.skip_held("a title")
                self._skip(record, kind)
                return
            if self.lines and layout.may_be_footer(record, self.lines[-1]):
                self.held.append(record)
                return
        for row in [*self.held, record]:
            if len(row.cells) != layout.width:
                lost = self.store.delimiter == BLANKS and len(row.cells) < layout.width
                cure = "between blanks, write NA for a gap" if lost else "correct it"
                raise row.misfit(self.source, layout.width, cure)
            self.store.add(row.cells)
            self.lines.append(row.line)
        self.held = []


def _named(table: Table, layout: Layout, like: Heading | None) -> Table:
    """With the header's names, and without row names or empty columns at the end."""
    columns, names, end = table.columns, list(layout.names), layout.width
    while end > 1 and not any([*names[end - 1 : end], *columns[end - 1].cells()]):
        end -= 1
    if not names:  # a test file's last column may be its empty class
        end = max(end, min(len(like.names), layout.width) if like else 0)
        heading = replace(table.heading, names=tuple(map(str, range(1, end + 1))))
        return replace(table, heading=heading, columns=columns[:end])
    if like and like.row_names and len(names) == layout.width - 1:
        end = layout.width
    if len(names) == end - 1:  # R's header lacks a name for the row names
        first = columns[0].cells()
        expected = not like or like.row_names or (end > 2 and is_numbering(first))
        if not expected or not could_be_row_names(first):
            raise Record(table.lines[0], [""] * end).misfit(table.source, end - 1)
        names.insert(0, "")
    begin = 1 if end > 1 and not names[0] else 0
    names = (names + [""] * end)[begin:end]
    where = f"{table.source}, line {layout.start}"
    if "" in names:
        cause = f"column {names.index('') + begin + 1} has no name"
        raise InputError(f"{where}: {cause}; name it, or use --skip if this is a title")
    cure = "rename one, or use --no-header if this line is data"
    refuse_repeated(names, where, plink.FOR_REPEATS if plink.is_raw(names) else cure)
    if begin and any(columns[0].cells()):
        remark = f"{table.source}: the unnamed first column is left out"
        table = replace(table, remarks=[*table.remarks, remark])
    heading = replace(table.heading, names=(*names,), named=True, row_names=begin > 0)
    return replace(table, heading=heading, columns=columns[begin:end])


def refuse_repeated(names: Sequence[str], where: str, cure: str) -> None:
    if len(set(names)) < len(names):
        twice = quote(Counter(names).most_common(1)[0][0])
        raise InputError(f"{where}: the column name {twice} appears twice; {cure}")
