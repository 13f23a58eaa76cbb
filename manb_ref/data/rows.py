"""From lines to records: which character separates the cells, and splitting at it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count
from typing import NamedTuple

from ..messages import InputError, plural
from .cells import amount, bare, tidy_name
from .table import Heading
from .text import Lines

MAX_COLUMNS = 2_000_000
BLANKS = " "  # as a delimiter: any run of spaces and tabs
COMMENT = re.compile(r"\s*(#|//|%|-- )")  # how one may begin
_SURE_COMMENT = re.compile(r"\s*(#+|//|%)\s")
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]++|"")*+"')


class Record(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[int]:
        """The positions of the cells that are not empty."""
        return list(compress(count(), map(str.strip, self.cells)))

    def is_empty(self) -> bool:
        return not any(map(str.strip, self.cells))

    def misfit(self, source: str, width: int, cure: str = "") -> InputError:
        found = plural(len(self.cells), "field")
        cure = cure or "correct that line, and quote any cell that holds the delimiter"
        return InputError(
            f"{source}, line {self.line}: {found} found, {width} expected; {cure}"
        )


def find_delimiter(sample: Sequence[str], source: str, like: Heading | None) -> str:
    """The training file's if it fits, else the one that splits the most lines alike."""
    sample = [line for line in sample if not _SURE_COMMENT.match(line)] or sample
    if sample and like and like.delimiter and _fits(sample[0], like.delimiter, like):
        return like.delimiter
    text = "".join(sample)
    text = _QUOTED.sub("q", text) if '"' in text else text
    lines = [line for line in text.split("\n") if line.strip()]
    alike = {d: _split_alike(lines, d) for d in "\t;|,"}
    real_tab = re.compile(r"[^\s,;|] *\t\s*[^\s,;|]")  # not padding for another mark
    if any(alike[d] for d in ";|,") and not any(map(real_tab.search, alike["\t"])):
        alike["\t"] = []
    best, second, *_ = sorted(alike, key=lambda d: -len(alike[d]))
    most = len(alike[best])
    alike[BLANKS] = _split_alike(lines, BLANKS)
    if len(alike[BLANKS]) > max(1, 2 * most):
        return BLANKS
    if len(alike[","]) == most:
        for d in "\t;|" + BLANKS:
            if _commas_are_in_numbers(d, alike[d], alike[","]):
                return d
    if best != "\t" and most == len(alike[second]) > 0:
        raise InputError(
            f"{source}: both {best!r} and {second!r} could separate the cells; "
            "choose with --delimiter"
        )
    return best if most else ","


def _fits(line: str, delimiter: str, like: Heading) -> bool:
    cells = _split(line.strip("\n"), delimiter)
    if not like.named:
        return len(cells) > 1 and len(like.names) - len(cells) in (0, 1)
    known = [like.find(tidy_name(cell).strip('"')) is not None for cell in cells[:50]]
    return 2 * sum(known) > len(known)


def _split_alike(lines: Sequence[str], d: str) -> list[str]:
    """The lines that have the most usual number of d, other than none."""
    marks = [len(x.split()) - 1 if d == BLANKS else x.count(d) for x in lines]
    usual = Counter(filter(None, marks)).most_common(1)
    return [line for line, n in zip(lines, marks) if usual and n == usual[0][0]]


def _commas_are_in_numbers(d: str, its: list[str], commas: list[str]) -> bool:
    """Whether d is the delimiter, although the comma splits as many lines alike.

    It must have a line of its own, as a header would be, or else tie. A bar that ties
    is as likely to be inside phased genotypes: 0|1,1|1.
    """
    if len(its) <= max(1, len(commas) / 2):
        return False
    own_line = not set(its) <= set(commas)
    if not own_line and (len(its) < len(commas) or d == "|"):
        return False
    cells = (cell for line in its[1:] for cell in line.split(d) if "," in cell)
    return all(amount(bare(cell)) for cell in cells)


def records(
    lines: Iterable[tuple[int, str]], more: Lines, delimiter: str, source: str
) -> Iterator[Record]:
    """The records that start on these lines. A quoted cell may run on into `more`."""
    lines = iter(lines)
    for number, line in lines:
        if line.isspace() and (delimiter == BLANKS or delimiter not in line):
            continue
        where = f"{source}, line {number}"
        if len(line) > MAX_COLUMNS and line.count(delimiter) >= MAX_COLUMNS:
            raise InputError(f"{where}: over the limit of {MAX_COLUMNS:,} columns")
        literal = '"' not in line or (_SURE_COMMENT.match(line) and line.count('"') % 2)
        if literal and has_short_cells(line, delimiter):
            yield Record(number, _split(line.removesuffix("\n"), delimiter))
        else:
            yield Record(number, _parse(line, chain(lines, more), delimiter, where))


def has_short_cells(text: str, delimiter: str) -> bool:
    """Whether every cell is surely within the `csv` module's limit."""
    half = csv.field_size_limit() // 2
    starts = range(0, len(text) - half + 1, half)
    return all(text.find(delimiter, i, i + half) >= 0 for i in starts)


def _split(line: str, delimiter: str) -> list[str]:
    """What `csv` makes of a line without quotes, in half the time."""
    if delimiter == BLANKS:
        return list(filter(None, line.replace("\t", " ").split(" ")))
    return line.split(delimiter)


def _parse(line: str, more: Lines, delimiter: str, where: str) -> list[str]:
    """One record, by the `csv` module."""
    if delimiter == BLANKS:  # tabs outside quotes are blanks too
        line = re.sub(r'("[^"]*+"?)|\t', lambda m: m[1] or " ", line).lstrip(" ")
    elif '" ' in line or (delimiter != "\t" and "\t" in line):
        # Strict `csv` refuses `"a" ,b`. Each match is a whole cell, so none is cut into.
        d, blank = re.escape(delimiter), " " if delimiter == "\t" else "[ \t]"
        cell = rf'(^|{d}){blank}*+("(?:[^"]++|"")*+(?:"|\Z)){blank}*+'
        line = re.sub(cell, r"\1\2", line)
    last = line.removeprefix("\ufeff")  # where two files were joined

    def lines() -> Iterator[str]:
        nonlocal last
        yield last
        for _, last in more:
            yield last

    reader = csv.reader(
        lines(), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        cells = next(reader)
    except csv.Error as error:
        cause = "a quote is not closed, or text follows its closing quote; correct it"
        if "field limit" in str(error):
            cause = f"a cell is over the limit of {csv.field_size_limit():,} characters"
            if '"' in line:
                cause += " (is a quote not closed?)"
        raise InputError(f"{where}: {cause}") from None
    trailing_blanks = delimiter == BLANKS and last.removesuffix("\n").endswith(" ")
    return cells[:-1] if trailing_blanks else cells
