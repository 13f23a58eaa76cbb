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
from .cells import tidy_name
from .formats import refuse_other_text
from .layout import Layout, could_be_row_names, find_layout, is_numbering
from .options import texts
from .plink import cure_for_repeated_name
from .rows import BLANKS, COMMENT, Record, find_delimiter, has_short_cells, records
from .store import Store
from .table import Heading, Table
from .text import Lines, Text, open_text

SAMPLE_LINES = 1000  # from which the layout is found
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
    early = list(records(sample, lines, delimiter, source))
    heading = Heading((), source, False, delimiter, text.encoding, na=na)
    layout = find_layout(early, heading, header, skip is None, like)

    body = _Body(layout, source, delimiter)
    body.add_records(early)
    del sample, early  # in a genome they are large
    while batch := list(islice(lines, 1 if body.store.shared_width else _BATCH)):
        if not body.add_lines(batch):
            body.add_records(records(batch, lines, delimiter, source))
    body.skipped["a footer"] += [record.line for record in body.held]
    if not body.lines:
        raise InputError(f"{source}: no data rows below the header")

    remarks = [
        f"{source}: skipped as {kind}: line {some(list(map(str, numbers)))}"
        for kind, numbers in body.skipped.items()
        if numbers
    ]
    if not layout.header and header is None:
        remarks.append(
            f"{source}: line {layout.start} looks like data, so the columns are named "
            "1, 2, ...; use --header if it holds their names"
        )
    columns = body.store.columns()
    table = Table(heading, columns, body.lines, remarks, text.file, body.empty_lines)
    return _named(table, layout.header, like)


def _sample(lines: Lines) -> list[tuple[int, str]]:
    """The first lines, from one that is not blank; fewer if they are long."""
    sample: list[tuple[int, str]] = []
    size = rows = 0
    for number, line in lines:
        if sample or line.strip():
            sample.append((number, line))
            if (
                len(sample) > 10 * SAMPLE_LINES
                or len(line) > 999
                or not COMMENT.match(line)
            ):
                rows += 1
                size += min(len(line), 50_000)  # so at least four long lines
        if rows >= SAMPLE_LINES or size >= 200_000:
            break
    return sample


class _Body:
    """Puts the table's rows in a store, and remembers the lines that are no rows."""

    def __init__(self, layout: Layout, source: str, delimiter: str) -> None:
        self.layout, self.source, self.delimiter = layout, source, delimiter
        self.store = Store(layout.width, delimiter)
        self.lines = array("I")
        self.empty_lines: list[int] = []
        self.skipped: dict[str, list[int]] = defaultdict(list)
        self.held: list[Record] = []  # a footer, unless a row follows

    def add_lines(self, batch: Sequence[tuple[int, str]]) -> bool:
        """The quick way, for lines that are plainly rows."""
        numbers, lines = zip(*batch)
        d = self.delimiter
        first_cells = {line[: line.find(d)] for line in lines}
        plain = (
            not self.held
            and not any(map(self.layout.may_be_no_row, first_cells))
            and has_short_cells("".join(lines), d)
            and self.store.add_lines(lines)
        )
        if plain:
            self.lines.extend(numbers)
        return plain

    def add_records(self, found: Iterable[Record]) -> None:
        layout = self.layout
        for record in found:
            if record.line < layout.start:
                if not record.is_empty():
                    self.skipped["a title"].append(record.line)
            elif record.is_empty():
                self.empty_lines.append(record.line)
            elif record.line > layout.start or not layout.header:
                self._add(record)

    def _add(self, record: Record) -> None:
        layout = self.layout
        if (
            len(record.cells) != layout.width
            or layout.may_be_no_row(record.cells[0])
            or not record.cells[-1]
        ):
            kind = layout.kind(record)
            if kind == "another order":
                raise InputError(
                    f"{self.source}, line {record.line}: the header again, but with its "
                    "names in another order; put the columns of each part in one order"
                )
            if kind == "the header again":  # so what was held is the next file's title
                self.skipped["a title"] += [title.line for title in self.held]
                self.held = []
            if kind:
                self.skipped[kind].append(record.line)
                return
            after_blank = bool(self.lines) and record.line > self.lines[-1] + 1
            if self.lines and layout.may_be_footer(record, after_blank):
                self.held.append(record)
                return
        for row in [*self.held, record]:
            if len(row.cells) != layout.width:
                raise row.misfit(self.source, layout.width)
            self.store.add(row.cells)
            self.lines.append(row.line)
        self.held = []


def _named(table: Table, header: Record | None, like: Heading | None) -> Table:
    """With the header's names, and without row names or empty columns at the end."""
    source, width = table.source, len(table.columns)
    names = list(map(tidy_name, header.cells[:width])) if header else []
    end = width
    while (
        end > 1
        and not any(names[end - 1 : end])
        and not any(table.columns[end - 1].cells())
    ):
        end -= 1
    if not header:  # a test file's last column may be its empty class
        end = max(end, min(len(like.names), width) if like else 0)
        heading = replace(table.heading, names=tuple(map(str, range(1, end + 1))))
        return replace(table, heading=heading, columns=table.columns[:end])
    if like and like.row_names and len(names) == width - 1:
        end = width
    if len(names) == end - 1:  # R's header lacks a name for the row names
        first = table.columns[0].cells()
        expected = not like or like.row_names or (end > 2 and is_numbering(first))
        if not expected or not could_be_row_names(first):
            raise Record(table.lines[0], [""] * end).misfit(source, end - 1)
        names.insert(0, "")
    names = (names + [""] * end)[:end]
    begin = 1 if end > 1 and not names[0] else 0
    _check_names(names, begin, f"{source}, line {header.line}")
    remarks = list(table.remarks)
    if begin and any(table.columns[0].cells()):
        remarks.append(f"{source}: the unnamed first column is left out as row names")
    heading = replace(
        table.heading, names=tuple(names[begin:]), named=True, row_names=bool(begin)
    )
    columns = table.columns[begin:end]
    return replace(table, heading=heading, columns=columns, remarks=remarks)


def _check_names(names: list[str], begin: int, where: str) -> None:
    if "" in names[begin:]:
        raise InputError(
            f"{where}: column {names.index('', begin) + 1} has no name; name it, or "
            "use --skip if this line is not the header"
        )
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        cure = cure_for_repeated_name(names, twice)
        cure = cure or "rename one, or use --no-header if this line is data"
        raise InputError(
            f"{where}: the column name {quote(twice)} appears twice; {cure}"
        )
