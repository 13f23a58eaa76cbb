"""From lines to records of cells. The `csv` module has the last word."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count
from typing import NamedTuple

from .._messages import InputError, plural
from ._source import Lines

MAX_COLUMNS = 2_000_000
BLANKS = " "  # as a delimiter: any run of spaces and tabs
_WINDOW = 65_536  # half of csv's default limit for a cell


class Record(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[int]:
        """The positions of the cells that are not empty."""
        return list(compress(count(), map(str.strip, self.cells)))

    def misfit(self, name: str, width: int, cure: str = "") -> InputError:
        found = plural(len(self.cells), "field")
        return InputError(
            f"{name}, line {self.line}: {found} found, {width} expected{cure}"
        )


def records(
    lines: Iterable[tuple[int, str]], more: Lines, delimiter: str, name: str
) -> Iterator[Record]:
    """The records that start on these lines. A quoted cell may run on into `more`."""
    lines = iter(lines)
    for number, line in lines:
        if line.isspace() and (delimiter == BLANKS or delimiter not in line):
            continue
        where = f"{name}, line {number}"
        if len(line) > MAX_COLUMNS and line.count(delimiter) >= MAX_COLUMNS:
            raise InputError(f"{where}: over the limit of {MAX_COLUMNS:,} columns")
        if '"' not in line and has_short_cells(line, delimiter):
            cells = split(line.removesuffix("\n"), delimiter)
        else:
            cells = _parse(line, chain(lines, more), delimiter, where)
        if cells:
            yield Record(number, cells)


def has_short_cells(line: str, delimiter: str) -> bool:
    """Whether every cell is surely within the `csv` module's limit."""
    return len(line) < 2 * _WINDOW or all(
        line.find(delimiter, i, i + _WINDOW) >= 0
        for i in range(0, len(line) - _WINDOW + 1, _WINDOW)
    )


def split(line: str, delimiter: str) -> list[str]:
    """What `csv` makes of a line without quotes, in half the time."""
    if delimiter == BLANKS:
        return list(filter(None, line.replace("\t", " ").split(" ")))
    return line.split(delimiter) if line else []


def _parse(line: str, lines: Lines, delimiter: str, where: str) -> list[str]:
    if delimiter == BLANKS:  # tabs outside quotes are blanks too
        line = re.sub(r'("[^"]*+"?)|\t', lambda m: m[1] or " ", line).lstrip(" ")
    elif '" ' in line or (delimiter != "\t" and "\t" in line):
        line = _without_blanks_round_quotes(line, delimiter)
    last = line

    def text() -> Iterator[str]:
        nonlocal last
        for _, last in chain([(0, line)], lines):
            yield last

    reader = csv.reader(text(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error as error:
        if "field limit" not in str(error):
            cause = "a quote is not closed, or text follows its closing quote"
        else:
            cause = f"a cell is over the limit of {csv.field_size_limit():,} characters"
            if '"' in line:
                cause += " (is a quote not closed?)"
        raise InputError(f"{where}: {cause}") from None
    trailing_blanks = delimiter == BLANKS and last.removesuffix("\n").endswith(" ")
    return cells[:-1] if trailing_blanks else cells


def _without_blanks_round_quotes(line: str, delimiter: str) -> str:
    """Strict `csv` refuses `"a" ,b`. Each match is a whole cell, so none is cut into."""
    d, blank = re.escape(delimiter), " " if delimiter == "\t" else "[ \t]"
    cell = rf'(^|{d}){blank}*+("(?:[^"]++|"")*+(?:"|\Z)){blank}*+'
    return re.sub(cell, r"\1\2", line)
