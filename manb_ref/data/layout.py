"""Where the table is in a file: its header, its width, and the lines that are no rows.

Each function is one rule of docs/input.md, "Files". All is judged from a sample, the
file's first records.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..messages import InputError
from .cells import CLASS_NAME, FEW, GAP, amount, are_tidy, bare, is_mark, tidy_name
from .rows import BLANKS, Record
from .table import Heading

Rows = Sequence[Sequence[str]]
Like = Heading | None  # the training table's, in reading a test file
DATA, NAME, OVER_NUMBERS, CLASS = "data", "a name", "a word over numbers", "the class"
RARE = "a new number, where there are few"


class Layout(NamedTuple):
    start: int  # the line of the header, or else of the first row
    width: int
    names: Sequence[str]  # none without a header
    again: Sequence[str]  # in lower case, to know a joined file's next header
    first_cells: set[str]  # of the sample's rows that have a second cell too
    words: set[str]  # its cells at both ends and the names, in lower case


def is_rule(cells: Sequence[str]) -> bool:
    """Whether the line only draws a rule.

    >>> is_rule(["----", "--"]), is_rule(["--", "--"])
    (True, False)
    """
    drawn = all(re.fullmatch(r"[-=+|:_\s]*", cell) for cell in cells)
    return drawn and any(re.search("---|===|___", cell) for cell in cells)


def is_comment(record: Record, width: int) -> bool:
    """Whether the line begins with #, and has another width or no second cell.

    >>> [is_comment(Record(9, ["# of visits", x]), 2) for x in ("", "yes")]
    [True, False]
    """
    first = record.cells[0].strip()
    if len(record.cells) == width:
        return first.startswith("# ") and record.filled() == [0]
    return bool(re.match(r"#(?!\d)", first)) and not GAP.fullmatch(first)


def is_footer(cells: Sequence[str], layout: Layout, apart: bool) -> bool:
    """Whether a last line of another width is no row that was cut short.

    It counts the rows, or says END. Or it begins with a word below numbers, or several
    below single ones, and lacks more than one cell. Set `apart`, several words will do.

    >>> towns = Layout(1, 3, [], [], {"Oslo", "Bern"}, set())
    >>> [is_footer(x, towns, False) for x in (["From the clinic"], ["New York", "1"])]
    [True, False]
    """
    text = " ".join(cells).strip()
    if len(cells) == layout.width:  # between blanks, or in one column
        return bool(re.fullmatch(r"\(\d+ rows?\b.*\)", text))
    if re.match(r"(?i)\(?\d+ (row|record)s?\b|(end|eof)$", text):
        return True
    usual = max(map(_wordiness, layout.first_cells), default=2)
    if 1 < len(cells) == layout.width - 1:
        usual = 2
    return _wordiness(cells[0].strip()) > min(usual, 1 if apart else 2)


def _wordiness(cell: str) -> int:
    return 0 if amount(bare(cell).lstrip("<>")) or is_mark(cell) else 1 + (" " in cell)


def is_title(record: Record, width: int, used: set[int]) -> bool:
    """Whether a line above the rows has another width or, if padded, few cells.

    `used` are the columns that hold anything. Row names need no heading.

    >>> [is_title(Record(1, x), 3, {0, 1, 2}) for x in (["Doses", "", ""], ["", "a", "b"])]
    [True, False]
    """
    if len(record.cells) <= max(used) or any(record.cells[width:]):
        return True
    filled = record.filled()
    few = 2 * len(filled) <= len(used) or filled == [0, 1]
    return few and not used <= {0, *filled}


def may_be_row(record: Record, layout: Layout, delimiter: str) -> bool:
    """Whether what would be skipped is too like a row, at whatever delimiter it is split.

    Most of its words are numbers, or the table's names or values. Or it has as many cells
    as the table, and three or more, even if a mark before a blank is taken for prose.

    >>> table = Layout(1, 3, [], [], set(), {"red"})
    >>> [may_be_row(Record(9, [x]), table, ",") for x in ("55; red", "a;b;c", "By: a; b; c")]
    [True, True, False]
    """
    text = delimiter.join(record.cells)[:2000]
    words = re.findall(r'[^\s,;|"]+', text.casefold())
    known = sum(x in layout.words or bool(amount(x)) for x in words)
    cells = list(filter(str.strip, re.split(r"[,;\t|](?! )", text)))
    return known > max(1, len(words) / 2) or len(cells) >= max(3, layout.width)


def says(cell: str, below: Sequence[str]) -> str:
    """What one cell of line 1 says that the line is; "" for nothing, as for a gap.

    >>> says("red", ["red", "blue"]), says("colour", ["red", "red"]), says("kg", ["1"])
    ('data', 'a name', 'a word over numbers')
    """
    values, rows = set(below) - {""}, len(below) - below.count("")
    is_number = bool(amount(cell.lstrip("<>")))
    if not cell or (values == {cell} and "" in below and not is_number):
        return ""  # a check box holds its name or nothing
    if cell in values:
        return DATA
    if CLASS_NAME.fullmatch(cell):
        return CLASS
    if not values:
        return DATA if is_number else ""
    if 2 * sum(bool(amount(value)) for value in values) <= len(values):
        return NAME if 2 * len(values) <= rows else ""
    if not is_number:
        return OVER_NUMBERS
    return RARE if len(values) <= min(FEW, rows / 5) else DATA


def is_header(said: Sequence[str]) -> bool | None:
    """From what each cell of line 1 says. None if the evidence is not one-sided.

    >>> is_header([NAME, ""]), is_header([DATA, ""]), is_header([NAME, DATA, DATA])
    (True, False, None)
    """
    data, words, names = map(said.count, (DATA, OVER_NUMBERS, NAME))
    if not data or CLASS in said or (words and words + names >= max(2, data)):
        return True
    nearly_all = not words and 10 * names <= data and said[-1] in (DATA, "")
    return False if nearly_all else None


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether these count from 0 or from 1, as pandas and R number rows and columns.

    >>> is_numbering(["0", "1", "2"]), is_numbering(["2", "3"])
    (True, False)
    """
    start = 0 if cells and cells[0].strip() == "0" else 1
    counting = (cell.strip() == str(k) for k, cell in enumerate(cells, start))
    return len(cells) > 1 and all(counting)


def are_row_names(cells: Sequence[str]) -> bool:
    """Whether these could be: all there, all different, and none a measurement.

    >>> are_row_names(["Ann", "17"]), are_row_names(["1.5", "2"])
    (True, False)
    """
    measured = any(re.fullmatch(r"\s*-?\d*[.,]\d*[1-9]\d*\s*", cell) for cell in cells)
    return len(set(cells) - {""}) == len(cells) and not measured


def are_values(names: list[str], rows: Rows) -> bool:
    """Whether other rows hold each name, so that a line like the header is a row too.

    >>> [are_values(["a", "b"], [["a", "x"], ["x", last]]) for last in "bc"]
    [True, False]
    """
    others = [row for row in rows if row != names]
    return all(any(row[j] == name for row in others) for j, name in enumerate(names))


def find_layout(
    sample: list[Record], of: Heading, header: bool | None, titles: bool, like: Like
) -> Layout:
    """`titles` is whether lines above the table may be skipped."""
    sample = [x for x in sample if not x.is_empty() and not is_rule(x.cells)]
    if not sample:
        raise InputError(f"{of.source}: no rows")
    width = _usual_width([x for x in sample if x.cells[0][:1] != "#"] or sample)
    k = _below_titles(sample, width) if titles else 0
    top = [_as_numpy_wrote(record, width, of) for record in sample[: k + 1]]
    if like and like.named and header is not False and (named := _named(top, like)):
        first, header = named, True
    else:
        below = [x.cells for x in sample[k + 1 :] if len(x.cells) == width]
        first, header = _line_one(top, below, of, header, like)
    body = [x for x in sample if x.line > first.line and not is_comment(x, width)]
    names = _as_wide_as(body, first.cells, like) if header else []
    names = names if are_tidy(names) else list(map(tidy_name, names))
    width = len(names or first.cells)
    rows = [x.cells for x in body if len(x.cells) == width and x.filled() != [0]]
    again = [] if are_values(names, rows) else [x.casefold() for x in names if x]
    words = {
        x.strip().casefold() for row in (names, *rows) for x in (*row[:9], *row[-9:])
    }
    return Layout(first.line, width, names, again, {x[0].strip() for x in rows}, words)


def _usual_width(sample: Sequence[Record]) -> int:
    """The number of fields that accounts for the most cells."""
    counts = Counter(len(record.cells) for record in sample)
    return max(counts, key=lambda width: (counts[width] > 1, counts[width] * width))


def _below_titles(sample: Sequence[Record], width: int) -> int:
    """The index of the first record that is no title, and does not begin as a comment."""
    full = [k for k, record in enumerate(sample) if len(record.cells) == width]
    used = {0}.union(*(sample[k].filled() for k in full))
    rest = (k for k, x in enumerate(sample) if not is_title(x, width, used))
    return next((k for k in rest if sample[k].cells[0][:2] != "# "), full[0])


def _as_numpy_wrote(record: Record, width: int, of: Heading) -> Record:
    """Its header is a comment, which between blanks was left in one piece."""
    mark, *names = record.cells[0].split() or [""]
    is_header = of.delimiter == BLANKS and mark == "#" and len(names) == width
    return Record(record.line, names) if is_header else record


def _named(top: Sequence[Record], like: Heading) -> Record | None:
    """A test file's header is the early record that holds the most training names."""
    names = (map(tidy_name, record.cells[:50]) for record in top)
    known = [sum(like.find(name) is not None for name in line) for line in names]
    return top[known.index(max(known))] if max(known) else None


def _line_one(
    top: list[Record], below: Rows, of: Heading, header: bool | None, like: Like
) -> tuple[Record, bool]:
    """The table's first record, and whether it is a header.

    That is the last of `top`, if it is a header. If not, what stands above it may be one,
    or a sparse row: above data, only a lone cell or a comment is surely a title.
    """
    *above, first = top
    width, names = len(first.cells), [row[0] for row in (first.cells, *below)]
    is_names = header is not False and _judged(first.cells, below, of, like)
    if above and len(above[-1].cells) == width - 1 and header is not False:
        named = width > 2 and are_row_names(names) and not is_names
        if named or is_numbering(names):  # R gives its row names no heading
            return above[-1], True
    for record in () if is_names else above:
        fits, cells = len(record.cells) == width, len(record.filled())
        if (cells > 1 or (like and fits)) and not is_comment(record, width):
            if not fits:
                cure = "use --skip if every file has this title; else correct it"
                raise record.misfit(of.source, width, cure)
            first, below = record, [first.cells, *below]
            break
    header = _judged(first.cells, below, of, like) if header is None else header
    if header is None:
        cause = "some cells look like names, and some like the data below"
        cure = "give --header if these are the names, or --no-header if this is a row"
        raise InputError(f"{of.source}, line {first.line}: {cause}; {cure}")
    return first, header


def _judged(line: list[str], below: Rows, of: Heading, like: Like) -> bool | None:
    """Whether the line is a header, from its first and last 50 cells.

    A test file comes here without training's names, so it needs a sure sign of its own.
    """
    if not line[0].strip() and is_numbering([row[0] for row in below]):
        return True  # over pandas' index
    if 4 * below.count(line) < len(below):  # a joined file repeats its header
        below = [row for row in below if row != line]
    said = []
    for column in zip(*([*row[:50], *row[50:][-50:]] for row in (line, *below))):
        words = {x: bare(x).casefold() for x in set(column) if x.strip() not in of.na}
        words = {x: word for x, word in words.items() if not is_mark(word)}
        cell, *cells = (words.get(x, "") for x in column)
        said.append(says(cell, cells))
    if like:
        signs = {OVER_NUMBERS, CLASS, NAME} if like.named else {OVER_NUMBERS, CLASS}
        return bool(is_header(said) and signs.intersection(said))
    if len(line) > 2 and line[0] == "0" and is_numbering(line):  # as pandas names them
        return line[-1] not in (row[-1] for row in below) or None
    return is_header(said)


def _as_wide_as(body: list[Record], names: list[str], like: Like) -> list[str]:
    """The header, with "" over R's row names and over empty columns at the end.

    If it does not fit the rows it stays as it is, so that the first to differ is blamed.
    """
    width = _usual_width(body) if body else len(names)
    rows = [record.cells for record in body if len(record.cells) == width]
    spare = (cell for row in (names, *rows) for cell in row[min(width, len(names)) :])
    padded, first = not any(map(str.strip, spare)), [row[0] for row in rows]
    likely = not padded and (not like or (width > 2 and is_numbering(first)))
    if width == len(names) + 1 and (likely or (like and like.row_names)):
        return ["", *names] if are_row_names(first) else names
    return (names + [""] * width)[:width] if padded else names
