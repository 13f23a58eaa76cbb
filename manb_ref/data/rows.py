"""From lines to records: which character separates the cells, and splitting at it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..messages import InputError, plural
from .cells import amount, tidy_name
from .table import Heading
from .text import Line, Lines

MAX_COLUMNS = 2_000_000
BLANKS = " "  # as a delimiter: any run of spaces and tabs
_COMMENT = re.compile(r"#+\s")
_QUOTED = re.compile(r'(?:[^"]++|(?<![\w ])(?:"[^"]*+")++(?![\w ]))*+')  # as cells are
_REAL_TAB = re.compile(r"[^\s,;|] *\t\s*[^\s,;|]")  # not padding beside another mark
_ONE_CELL = re.compile(  # whatever is in it: quoted text, or a phased genotype
    r'(?<![^\s,;|])"(?:[^"]++|"")*+"|(?<![^\s,;])\d\|\d(?=[ \t,;])'
)


class Record(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[int]:
        """The positions of the cells that are not empty, among the first thousand."""
        return [j for j, cell in enumerate(self.cells[:1000]) if cell.strip()]

    def is_empty(self) -> bool:
        return not any(map(str.strip, self.cells))

    def misfit(self, source: str, width: int, cure: str = "correct it") -> InputError:
        found = f"{plural(len(self.cells), 'field')} found, {width} expected"
        return InputError(f"{source}, line {self.line}: {found}; {cure}")


def find_delimiter(first: Sequence[Line], of: Heading, like: Heading | None) -> str:
    """The one that splits the most lines alike; training's if it fits, or if none does."""
    sample = [x for _, x in first if not _COMMENT.match(x)] or [x for _, x in first]
    usual = (like.delimiter if like else None) or ","
    if sample and like and _fits(sample[0], usual, like):
        return usual
    text = "".join(sample)
    text = _ONE_CELL.sub("q", text) if '"' in text or "|" in text else text
    lines = [line for line in text.split("\n") if line.strip()]
    alike = {d: _split_alike(lines, d) for d in "\t;|," + BLANKS}
    if any(alike[d] for d in ";|,") and not any(map(_REAL_TAB.search, alike["\t"])):
        alike["\t"] = []
    best, second, *_ = sorted("\t;|,", key=lambda d: -len(alike[d]))
    most = len(alike[best])
    if len(alike[BLANKS]) > max(1, 2 * most):
        return BLANKS
    for d in "\t;" + BLANKS:  # the commas may all be inside numbers
        cells = (x.strip() for line in alike[d][1:] for x in line.split(d) if "," in x)
        rival = best in "," + d and 2 * len(alike[d]) > max(2, most)
        if rival and all(map(amount, cells)):
            return d
    if best != "\t" and most == len(alike[second]) > 0:
        cause = f"both {best!r} and {second!r} could separate the cells"
        raise InputError(f"{of.source}: {cause}; choose with --delimiter")
    return best if most else usual


def _fits(line: str, delimiter: str, like: Heading) -> bool:
    """Whether training's delimiter gives mostly training's names, or else its width."""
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


def records(lines: Iterable[Line], more: Lines, of: Heading) -> Iterator[Record]:
    """The records that start on these lines. A quoted cell may run on into `more`."""
    lines, d = iter(lines), of.delimiter or ","
    for number, line in lines:
        where = f"{of.source}, line {number}"
        if len(line) > MAX_COLUMNS and line.count(d) >= MAX_COLUMNS:
            raise InputError(f"{where}: over the limit of {MAX_COLUMNS:,} columns")
        if _COMMENT.match(line) and (d == BLANKS or not _QUOTED.fullmatch(line)):
            yield Record(number, [line.strip()])  # its quotes need not be closed
        elif '"' in line or not has_short_cells(line, d):
            rest = (text for _, text in chain(lines, more))
            yield Record(number, _parse(line, rest, d, where))
        elif not line.isspace() or (d != BLANKS and d in line):
            yield Record(number, _split(line.removesuffix("\n"), d))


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


def _parse(line: str, more: Iterable[str], d: str, where: str) -> list[str]:
    """One record, by the `csv` module, which refuses blanks after a closing quote."""
    if d == BLANKS:
        line = re.sub(r'("[^"]*+"?)|[ \t]+(\n)?', lambda m: m[1] or m[2] or " ", line)
    elif '" ' in line or (d != "\t" and "\t" in line):
        blanks = " *+" if d == "\t" else "[ \t]*+"
        cell = rf'(^|{re.escape(d)}){blanks}("(?:[^"]++|"")*+(?:"|\Z)){blanks}'
        line = re.sub(cell, r"\1\2", line)
    lines = chain([line], more)
    try:
        cells = next(csv.reader(lines, delimiter=d, skipinitialspace=True, strict=True))
    except csv.Error as error:
        cause = "a quote is not closed, or text follows its closing quote; correct it"
        if "field limit" in str(error):
            cause = f"a cell is over the limit of {csv.field_size_limit():,} characters"
            cause += " (is a quote not closed?)" if '"' in line else ""
        raise InputError(f"{where}: {cause}") from None
    if any(holds_rows(cell, d, len(cells)) for cell in cells if "\n" in cell):
        raise InputError(f"{where}: a quote runs on over whole rows; remove it")
    return cells


def holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether a quoted cell's inner lines are whole rows, and its ends make up one more.

    With no inner line, only a quote that stood alone in its cell, for "ditto", shows it.

    >>> holds_rows(",a\\n2,b\\n", ",", 2), holds_rows("seen:\\nred, pink, tan\\nok", ",", 2)
    (True, False)
    """
    first, *inner, last = (line.count(delimiter) for line in cell.split("\n"))
    whole = all(count == width - 1 for count in (first + last, *inner))
    return whole and width > 1 and (bool(inner) or delimiter in cell[0] + cell[-1])
