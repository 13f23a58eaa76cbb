"""Where the table is in a file: its header, its width, and the lines that are not rows.

All is judged from a sample, the file's first records.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..messages import InputError
from .cells import GAP, amount, are_tidy, bare, number, tidy_name
from .rows import Record
from .table import Heading

CLASS_NAME = re.compile(r"class|target|label|outcome|phenotype", re.I)
_COMMENT = re.compile(r"\s*(#|//|%|-- )")
_TOTAL = re.compile(
    r"(?i)\W*(\d+ (rows?|records?)\b|(grand )?(totals?|sum|end|eof)\W*$)"
)
_NO_NUMBER_OR_WORD = re.compile(r"(?![-+$]?\.?[^\W_])")


@dataclass(frozen=True)
class Layout:
    start: int  # the line of the header, or else of the first row
    width: int
    names: Sequence[str]  # none without a header
    known: Collection[str]  # the same names, to look them up
    first_cells: Collection[str]  # of the sample's rows, but for the last few

    def is_suspect(self, first_cell: str) -> bool:
        """A quick look, which lets most lines pass without the tests below."""
        cell = first_cell.strip()
        if not cell or cell in self.known or cell.casefold() in self.known:
            return True
        unusual = _NO_NUMBER_OR_WORD.match(cell) or _TOTAL.match(cell)
        return bool(unusual) and cell not in self.first_cells

    def kind(self, record: Record, source: str) -> str | None:
        """What the record is, if it is no row wherever it stands."""
        if self.names and self.is_suspect(record.cells[0]):
            cells = [name.casefold() for name in map(tidy_name, record.cells) if name]
            names = [name.casefold() for name in self.names if name]
            if cells == names:
                return "the header again"
            if sorted(cells) == sorted(names):
                cause = "the header again, in another order; give all parts one order"
                raise InputError(f"{source}, line {record.line}: {cause}")
        second = record.line == self.start + 1
        if _is_rule(record) or (second and self._underlines(record)):
            return "a rule of dashes"
        return "a comment" if _is_comment(record, self.width) else None

    def _underlines(self, record: Record) -> bool:
        """Short dashes, which elsewhere are gaps: one for each letter, or only a few."""
        if record.cells == ["-" * len(name) for name in self.names]:
            return self.width > 1 and _mostly_numbers(self.first_cells)
        return {*record.cells} == {"-", ""} and 2 * len(record.filled()) < self.width

    def may_be_footer(self, record: Record, last_row: int) -> bool:
        """Whether this is a total, or prose. A row that was cut short is neither."""
        first = record.cells[0].strip()
        if GAP.fullmatch(first) or any(x.startswith(first) for x in self.first_cells):
            return False
        if _TOTAL.match(first) or _TOTAL.match(" ".join(record.cells[:2])):
            return True
        padded = self.width > 1 and record.filled() == [0]
        if len(record.cells) == self.width and not padded:
            return False
        if _mostly_numbers(self.first_cells) or record.line > last_row + 1:
            return not amount(first)
        return " " in first and not any(" " in cell for cell in self.first_cells)


def _is_rule(record: Record) -> bool:
    """Two dashes alone are a gap."""
    dashes = all(re.fullmatch(r"[-=+|:_\s]*", cell) for cell in record.cells)
    return dashes and any(re.search("---|===|___", cell) for cell in record.cells)


def _is_comment(record: Record, width: int) -> bool:
    """#N/A, #1 and #ff0000 begin rows, and these have the table's width."""
    first = record.cells[0]
    if not _COMMENT.match(first) or GAP.fullmatch(first.strip()):
        return False
    padded = width > 1 and record.filled() == [0]
    return len(record.cells) != width or padded or bool(re.match(r"#+( +\D|$)", first))


def find_layout(
    sample: list[Record],
    given: Heading,
    header: bool | None,
    titles: bool,
    like: Heading | None,
) -> Layout:
    """`titles` is whether lines above the table may be skipped."""
    sample = [r for r in sample if not r.is_empty() and not _is_rule(r)]
    if not sample:
        raise InputError(f"{given.source}: no rows")
    uncommented = [r for r in sample if not _COMMENT.match(r.cells[0])]
    width = _usual_width(uncommented or sample)
    rows = [record for record in sample if not _is_comment(record, width)] or sample
    # NumPy writes its header as a comment. Between blanks, the # is a cell too many.
    top = [_without_hash(x, width) for x in (sample if titles else sample[:1])]
    if like and like.named and header is not False and (head := _match(top, like)):
        first, header = head, True
    else:
        expected = header is False or bool(like and not like.named)
        first, header = _first_line(top, rows, given, header, titles, expected)
    body = [record for record in rows if record.line > first.line]
    width = _body_width(first, body) if header else len(first.cells)
    names = first.cells[:width] if header else []
    names = names if are_tidy(names) else list(map(tidy_name, names))
    cells = [record.cells[0].strip() for record in body if len(record.cells) == width]
    known = {*names, names[0].casefold()} if names else ()
    return Layout(first.line, width, names, known, set(cells[:-5] or cells[:1]))


def _first_line(
    top: list[Record],
    rows: list[Record],
    given: Heading,
    header: bool | None,
    titles: bool,
    expected: bool,
) -> tuple[Record, bool]:
    """The table's first record, and whether it is a header. Data may be `expected`."""
    k = _below_titles(rows) if titles else 0
    first, width = rows[k], len(rows[k].cells)
    below = [record.cells for record in rows[k + 1 :] if len(record.cells) == width]
    is_data = header is False or _is_data(first.cells, below, given.na, expected)
    if not expected and (above := [r for r in top if r.line < first.line]):
        last, row_names = above[-1], [row[0] for row in [first.cells, *below]]
        recurs = any(a == b for row in below for a, b in zip(first.cells[1:], row[1:]))
        named = width > 2 and could_be_row_names(row_names) and (is_data or recurs)
        if len(last.cells) == width - 1 and (named or is_numbering(row_names)):
            return last, True  # R leaves the row names out of its header
        if len(last.cells) == width and last not in rows and (is_data or not titles):
            return last, True  # a comment
    if header or not is_data:
        return first, True
    # Above data, only a lone first cell is a title; and not if it fills an expected row.
    for record in rows[:k]:
        if record.filled() != [0] or (expected and len(record.cells) == width):
            if len(record.cells) != width:
                raise record.misfit(given.source, width, "use --skip if it is a title")
            is_data = expected or _is_data(record.cells, below, given.na, True)
            return record, not is_data
    return first, False


def _without_hash(record: Record, width: int) -> Record:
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
    used = {0}.union(*(r.filled() for r in rows if len(r.cells) == width))
    for k, record in enumerate(rows):
        filled = record.filled()
        fits = len(record.cells) > max(used) and not any(record.cells[width:])
        few = len(used) / 2 if max(used) in filled else max(2, len(used) / 2)
        if fits and (len(filled) > few or used <= {0, *filled}):
            return k
    return [len(record.cells) for record in rows].index(width)


def _match(top: Sequence[Record], like: Heading) -> Record | None:
    """The early record that holds the most of the training names."""
    scores = []
    for record in top:
        names = map(tidy_name, record.cells[:50])
        scores.append(sum(like.find(name) is not None for name in names))
        if scores[-1] > max(1, min(50, len(like.names)) / 2):
            break
    return top[scores.index(max(scores))] if max(scores) else None


def _body_width(header: Record, body: Sequence[Record]) -> int:
    """The rows' usual width if the header fits it, but for row names and empty columns.

    Otherwise the header's, so that the first row to differ is blamed.
    """
    width, names = _usual_width(body or [header]), len(header.cells)
    if width <= names:
        return names if any(map(str.strip, header.cells[width:])) else width
    rows = [record.cells for record in body if len(record.cells) == width]
    row_names = names == width - 1 and could_be_row_names([row[0] for row in rows])
    padded = not any(cell.strip() for row in rows for cell in row[names:])
    return width if row_names or padded else names


def _is_data(
    line: list[str], below: list[list[str]], na: Sequence[str], expected: bool
) -> bool:
    """Whether a first line is a row: most of its cells look like those below them.

    Where data is `expected`, only a word over numbers denies it.
    """
    if not line[0].strip() and is_numbering([row[0] for row in below]):
        return False  # over pandas' index
    words = [bare(cell).casefold() for cell in _ends(line)]
    rows = [[bare(cell).casefold() for cell in _ends(row)] for row in below]
    if 4 * rows.count(words) < len(rows):  # perhaps the header of a joined file
        rows = [row for row in rows if sorted(row) != sorted(words)]
    votes, vote = Counter[str](), ""
    for word, *cells in zip(words, *rows):
        column = {x for x in {*cells} if not GAP.fullmatch(x) and x not in na}
        if word in na or GAP.fullmatch(word):
            continue
        if word in column:
            vote = "like" if len(column) > 1 else "neither"  # a check box has its name
        elif CLASS_NAME.fullmatch(word):
            return False
        else:
            vote = "new" if 2 * len(column) <= len(cells) else "unlike"
        if _mostly_numbers(column):
            votes["number" if amount(word.lstrip("<>")) else "word over numbers"] += 1
        else:
            votes[vote] += 1
    # Years, wavelengths or pandas' 0, 1, 2, ... rise, and no class below is the last.
    numbers = [x for word in words if (x := number(word, True)) is not None]
    rising = len(numbers) > 2 and numbers == sorted({*numbers})
    if not expected and rising and (vote == "new" or numbers == [*range(len(words))]):
        return vote == "like"
    fitting = votes["number"] + votes["like"]
    if (expected or votes["number"]) and not votes["word over numbers"]:
        return expected or fitting > votes["new"]
    return 2 * fitting > votes.total() - votes["neither"]


def _ends(cells: list[str]) -> list[str]:
    return cells[:50] + cells[50:][-50:]


def _mostly_numbers(words: Collection[str]) -> bool:
    return 2 * sum(bool(amount(word)) for word in words) > len(words)


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether these count from 0 or from 1."""
    start = 0 if cells and cells[0].strip() == "0" else 1
    counting = (cell.strip() == str(k) for k, cell in enumerate(cells, start))
    return len(cells) > 1 and all(counting)


def could_be_row_names(cells: Sequence[str]) -> bool:
    fractions = any((number(cell, True) or 0) % 1 for cell in cells)
    return len(set(cells) - {""}) == len(cells) and not fractions
