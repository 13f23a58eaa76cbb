"""Where the table is in a file: its header, its width, and the lines that are not rows.

All is judged from a sample, the file's first records.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..messages import InputError
from .cells import amount, bare, is_gap, is_gap_among_numbers, number, tidy_name
from .rows import COMMENT, Record
from .table import Heading

CLASS_NAME = re.compile(r"class|target|label|outcome|phenotype", re.I)
_FOOTER = re.compile(
    r"\W*(\d+ (rows?|records?)\b|(grand )?totals?\b|(sum|mean|average|end|eof)\W*$"
    r"|(source|notes?)\s*:|end of\b)",
    re.I,
)
_UNUSUAL = re.compile(rf"(?![-+$]?\.?[^\W_])|{_FOOTER.pattern}", re.I)
_DASHES = re.compile(r"[-=+|:_\s]*")


@dataclass(frozen=True)
class Layout:
    header: Record | None
    start: int  # the line of the header, or else of the first row
    width: int
    names: frozenset[str]  # the header's, in lower case
    first_cells: frozenset[str]  # of the sample's rows, but for the last few

    def may_be_no_row(self, first_cell: str) -> bool:
        """A quick look, which lets most lines pass without the tests below."""
        cell = tidy_name(first_cell)
        if not cell or cell.casefold() in self.names:
            return True
        return cell not in self.first_cells and bool(_UNUSUAL.match(cell))

    def kind(self, record: Record) -> str | None:
        """What the record is, if it is surely no row wherever it stands."""
        fits = len(record.cells) == self.width
        first = record.cells[0].strip()
        if tidy_name(first).casefold() in self.names and self.header:
            names = _lower(record.cells)
            if names == _lower(self.header.cells):
                return "the header again"
            if len(self.names) > 1 and set(names) == self.names - {""}:
                return "another order"
        if _is_rule(record) and (not fits or not self.first_cells & {first}):
            return "a rule of dashes"
        return (
            "a comment" if _is_comment(record, self.width, self.first_cells) else None
        )

    def may_be_footer(self, record: Record, after_blank: bool) -> bool:
        """Whether this is prose or a total. A row that was cut short is neither."""
        first = record.cells[0].strip()
        if any(cell.startswith(first) for cell in self.first_cells if first[:1]):
            return False
        fits = len(record.cells) == self.width
        if _FOOTER.match(first) or _FOOTER.match(" ".join(record.cells[:2])):
            return not fits or not _are_unique_words(self.first_cells) or after_blank
        if fits and (self.width == 1 or record.filled() != [0]):
            return False
        if after_blank and not amount(bare(first)):
            return _shape(first) not in map(_shape, self.first_cells)
        if amount(bare(first)) or is_gap(first):
            return False
        if _mostly_numbers(self.first_cells):
            return any(map(str.isalpha, first))
        return " " in first and not any(" " in cell for cell in self.first_cells)


def _are_unique_words(cells: frozenset[str]) -> bool:
    """Among many names, Total Wine & More may be one."""
    return len(cells) > 10 and any(" " in cell and cell[0].isalpha() for cell in cells)


def _lower(cells: Iterable[str]) -> list[str]:
    return [name.casefold() for name in map(tidy_name, cells) if name]


def _is_rule(record: Record) -> bool:
    """Two dashes alone are a gap."""
    cells = record.cells
    return all(map(_DASHES.fullmatch, cells)) and any(len(c.strip()) > 2 for c in cells)


def _is_comment(record: Record, width: int, known: Iterable[str] = ()) -> bool:
    """#N/A, #1 and #ff0000 begin rows of the right width."""
    first = record.cells[0].strip()
    if not COMMENT.match(first) or (first in known and len(record.cells) == width):
        return False
    if len(record.cells) != width:
        return not is_gap(first) or not first.strip("#")
    return bool(re.match(r"(#+|//|%)(\s+\D|$)", first)) or (
        width > 1 and record.filled() == [0] and not is_gap(first)
    )


def find_layout(
    sample: Sequence[Record],
    given: Heading,
    header: bool | None,
    titles: bool,
    like: Heading | None,
) -> Layout:
    """`titles` is whether lines above the table may be skipped."""
    source = given.source
    sample = [r for r in sample if not r.is_empty() and not _is_rule(r)] or [
        r for r in sample if not r.is_empty()
    ]
    if not sample:
        raise InputError(f"{source}: no rows")
    width = _usual_width([r for r in sample if not COMMENT.match(r.cells[0])] or sample)
    rows = [r for r in sample if not _is_comment(r, width)] or sample
    _refuse_orange(rows, source)
    head = None
    if like and like.named and header is not False:
        head = _header_like([_uncommented(r, width) for r in sample], like, titles)
    if head is None:
        head, start = _own_header(sample, rows, given, header, titles, like)
    if head:
        start = head.line
    body = [r for r in rows if r.line > start or (r.line == start and not head)]
    if head:
        width = _body_width(head, body)
    elif body:
        width = len(body[0].cells)
    fitting = [r.cells[0].strip() for r in body if len(r.cells) == width]
    # The last rows may be a footer, unless they repeat an earlier cell.
    firsts = frozenset(fitting[: max(1, len(fitting) - 5)])
    names = frozenset(tidy_name(cell).casefold() for cell in head.cells) if head else ()
    return Layout(head, start, width, frozenset(names), firsts)


def _own_header(
    sample: Sequence[Record],
    rows: Sequence[Record],
    given: Heading,
    header: bool | None,
    titles: bool,
    like: Heading | None,
) -> tuple[Record | None, int]:
    """The header if there is one, and the line on which the table starts."""
    k = _below_titles(rows) if titles else 0
    above, first, width = rows[:k], rows[k], len(rows[k].cells)
    below = [r.cells for r in rows[k + 1 :] if len(r.cells) == width]
    unnamed = bool(like and not like.named)
    is_data = header is False or _is_data(first.cells, below, given.na, unnamed)
    earlier = [_uncommented(r, width) for r in sample if r.line < first.line]
    if earlier and header is not False and not unnamed:
        last = earlier[-1]
        if len(last.cells) == width - 1 and _has_row_names(first.cells, below, is_data):
            return last, last.line  # R leaves the row names out of its header
        commented = last not in above and len(last.cells) == width
        if commented and (is_data or not titles):
            return last, last.line  # NumPy writes its header as a comment
    if header or not is_data:
        return first, first.line
    # Above data, only a lone first cell is a title; and not if it fills a known row.
    known = unnamed or header is False
    held = [r for r in above if r.filled() != [0] or (known and len(r.cells) == width)]
    for record in held:
        if len(record.cells) != width:
            raise record.misfit(given.source, width, "use --skip if it is a title")
    top = [*held, first][0]
    if held and not known and not _is_data(top.cells, below, given.na, True):
        return top, top.line
    return None, top.line


def _uncommented(record: Record, width: int) -> Record:
    """Between blanks, the # before a header is a cell too many."""
    extra = record.cells[0] == "#" and len(record.cells) == width + 1
    return Record(record.line, record.cells[1:]) if extra else record


def _usual_width(sample: Iterable[Record]) -> int:
    """The number of fields that accounts for the most cells."""
    counts = Counter(len(record.cells) for record in sample)
    return max(counts, key=lambda width: (counts[width] > 1, counts[width] * width))


def _below_titles(rows: Sequence[Record]) -> int:
    """The index of the first record that is no title.

    A title has the wrong number of fields or, padded by a spreadsheet, few that are
    filled. An empty first cell is no gap: it heads a column of row names.
    """
    width = _usual_width(rows)
    used = set().union(*(r.filled() for r in rows if len(r.cells) == width))
    for k, record in enumerate(rows):
        filled = record.filled()
        fits = len(record.cells) > max(used) and filled[-1] < width
        few = len(used) / 2 if max(used) in filled else max(2, len(used) / 2)
        if fits and (len(filled) > few or not used - {0, *filled}):
            return k
    return next(k for k, record in enumerate(rows) if len(record.cells) == width)


def _header_like(
    sample: Sequence[Record], like: Heading, titles: bool
) -> Record | None:
    """The early record that holds the most of the training names."""
    best, most = None, 0
    for record in sample[: 50 if titles else 1]:
        others = [cell for cell in record.cells if cell not in like.exact]
        unknown = sum(tidy_name(cell).casefold() not in like.folded for cell in others)
        if len(record.cells) - unknown > most:
            best, most = record, len(record.cells) - unknown
        if most > max(1, len(like.names) / 2):
            break
    return best


def _body_width(head: Record, body: Sequence[Record]) -> int:
    """The rows' usual width if the header fits it, but for row names and empty columns.

    Otherwise the header's, so that the first row to differ is blamed.
    """
    width, names = _usual_width(body or [head]), head.filled()[-1] + 1
    if names <= width <= len(head.cells):
        return width
    rows = [record.cells for record in body if len(record.cells) == width]
    row_names = names == width - 1 and could_be_row_names([row[0] for row in rows])
    padded = width > names and not any(x.strip() for row in rows for x in row[names:])
    return width if row_names or padded else len(head.cells)


def _is_data(
    cells: list[str], below: Sequence[list[str]], na: Sequence[str], expected: bool
) -> bool:
    """Whether a first line is a row rather than the header.

    It is if it has numbers wherever the columns do, or if most of its cells look like
    those below them. Where data is `expected`, only a word over numbers denies it.
    """

    def words(texts: Iterable[str]) -> list[str]:
        found = map(bare, texts)
        return [x.casefold() for x in found if not is_gap(x) and x not in na]

    if not cells[0].strip() and is_numbering([row[0] for row in below]):
        return False  # pandas' index, even under the names 0, 1, ...
    if 4 * below.count(cells) < len(below):  # perhaps the header of a joined file
        below = [row for row in below if row != cells]
    wide = len(cells) > 100  # the sample then has few rows, so columns are pooled
    shown = (
        [*range(50), *range(len(cells) - 50, len(cells))] if wide else range(len(cells))
    )
    columns = [set(words({row[j] for row in below})) for j in shown]
    pooled = set().union(*columns) if wide else set()
    votes = Counter[str]()
    for j, column in zip(shown, columns):
        for word in words([cells[j]]):
            votes[_likeness(word, column, pooled, len(below))] += 1
    if expected:
        return not votes["word over numbers"] and not votes["class"]
    if votes["class"] or (_counts_up(cells) and not any(map(_counts_up, below))):
        return False
    numbers_agree = votes["number"] and not votes["word over numbers"]
    return bool(numbers_agree) or 2 * (votes["number"] + votes["like"]) > votes.total()


def _likeness(word: str, column: set[str], pooled: set[str], rows: int) -> str:
    if _mostly_numbers(column) and not word[0].isalpha() and amount(word):
        values = [found.value for found in map(amount, column) if found]
        low, high, value = min(values), max(values), (amount(word) or [0])[0]
        far = len(values) > 10 and 10 * (high - low) < max(value - high, low - value)
        return "unlike" if far else "number"  # such as a year over percentages
    if word in column or word in pooled:
        return "like"
    if CLASS_NAME.fullmatch(word):
        return "class"
    if _mostly_numbers(column):
        stray = word[0] in "<>" or is_gap_among_numbers(word)
        return "like" if stray else "word over numbers"
    coded = any(map(str.isdigit, word)) and 2 * len(column) > rows
    return "like" if coded and _shape(word) in map(_shape, column) else "unlike"


def _mostly_numbers(words: Iterable[str]) -> bool:
    numeric = [not x[:1].isalpha() and amount(x) is not None for x in words]
    return 2 * sum(numeric) > len(numeric)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether its numbers rise by equal steps, as years and wavelengths in a header do."""
    values = [value for value in map(number, cells[:100]) if value is not None]
    steps = {round(b - a, 6) for a, b in pairwise(values)}
    enough = len(values) > 3 or (len(values) == 3 and values[0] > 1000)
    return enough and len(steps) == 1 and min(steps) > 0


def _has_row_names(first: list[str], below: Sequence[list[str]], is_data: bool) -> bool:
    names = [row[0] for row in [first, *below]]
    recurs = any(a == b for row in below for a, b in zip(first[1:], row[1:]))
    return is_numbering(names) or (
        len(first) > 2 and could_be_row_names(names) and (is_data or recurs)
    )


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether these count the rows, from 0 or from 1."""
    cells = [cell.strip() for cell in cells]
    start = 0 if cells[:1] == ["0"] else 1
    return len(cells) > 1 and all(cell == str(k) for k, cell in enumerate(cells, start))


def could_be_row_names(cells: Sequence[str]) -> bool:
    fractions = any((number(cell, True) or 0) % 1 for cell in cells)
    return len(set(cells) - {""}) == len(cells) and not fractions


def _refuse_orange(rows: Sequence[Record], source: str) -> None:
    if len(rows) > 2:
        types, roles = set(rows[1].cells), set(rows[2].cells)
        typed = types & {"c", "d", "continuous", "discrete"}
        if typed and {"class"} <= roles <= {"", "class", "meta", "ignore", "weight"}:
            raise InputError(
                f"{source}, line {rows[1].line}: Orange's lines of types and roles "
                "follow the header; delete these two lines, or save it as CSV"
            )
