"""Where the table is in a file: its title lines, its header and its row names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .._messages import InputError, note, quote
from ._cells import is_gap, number, tidy
from ._records import Record
from ._table import PLINK, Heading, Table


def usual_width(sample: Iterable[Record]) -> int:
    """The number of fields that accounts for the most cells."""
    counts = Counter(len(record.cells) for record in sample)
    return max(counts, key=lambda width: (counts[width] > 1, counts[width] * width))


def first_of_table(sample: Sequence[Record]) -> int:
    """The index of the first record that is not a title line.

    A title has the wrong number of fields or, padded by a spreadsheet, few that
    are filled. An empty first cell is no gap: it heads a column of row names.
    """
    width = usual_width(sample)
    used = set().union(*(r.filled() for r in sample if len(r.cells) == width))
    for i, record in enumerate(sample):
        cells = record.filled()
        fits = len(record.cells) > max(used) and cells[-1] < width
        few = len(used) / 2 if max(used) in cells else max(2, len(used) / 2)
        sparse = used - {0, *cells} and len(cells) <= few
        if fits and not sparse:
            return i
    return next(i for i, record in enumerate(sample) if len(record.cells) == width)


def header_like(sample: Sequence[Record], training: Heading) -> int | None:
    """The index of the early record that holds the most of the training names."""
    scores = []
    for record in sample[:50]:
        others = [cell for cell in record.cells if cell not in training.exact]
        unknown = sum(tidy(cell).casefold() not in training.folded for cell in others)
        scores.append(len(record.cells) - unknown)
        if scores[-1] > max(1, len(training.names) / 2):
            break
    return scores.index(max(scores)) if max(scores) else None


def body_width(first: Record, body: Sequence[Record]) -> int:
    """The rows' usual width if `first` fits it, but for row names and empty columns.

    Otherwise that of `first`, so that the first row to differ is blamed.
    """
    width, names = usual_width(body or [first]), first.filled()[-1] + 1
    if names > width or width <= len(first.cells):
        return width if names <= width else len(first.cells)
    rows = [record.cells for record in body if len(record.cells) == width]
    row_names = names == width - 1 and len({row[0] for row in rows}) == len(rows)
    overhang = any(cell.strip() for row in rows for cell in row[names:])
    return width if row_names or not overhang else len(first.cells)


def find_header(
    top: Sequence[Record], below: Table, header: bool | None, like: Heading | None
) -> tuple[Record | None, list[Record]]:
    """Of the records down to the table's first: the header if any, and rows of data."""
    *above, first = top
    width, unnamed = len(below.names), bool(like and not like.named)
    short = above and len(above[-1].cells) == width - 1
    if short and header is not False and not like and _has_row_names(first, below):
        return above[-1], [first]
    if header or (header is None and not _is_data(first, below, unnamed or None)):
        return first, []
    # Above data, only a lone first cell is a title; and not if it fills a known row.
    known = unnamed or header is False
    held = [r for r in above if r.filled() != [0] or (known and len(r.cells) == width)]
    for record in [*held, first]:
        if len(record.cells) != width:
            cure = "; use --skip if it is a title"
            raise record.misfit(below.heading.source, width, cure)
    if held and not known and not _is_data(held[0], below, True):
        return held[0], [*held[1:], first]
    return None, [*held, first]


def _has_row_names(first: Record, below: Table) -> bool:
    """R leaves the row names out of its header, which then looks like a title."""
    name, *cells = map(tidy, first.cells)
    names = [name, *below[0]]
    recurs = (cell in column.values for cell, column in zip(cells, below.columns[1:]))
    return _is_numbering(names) or (
        len(below.names) > 2
        and _could_be_row_names(names)
        and (_is_data(first, below, None) or any(recurs))
    )


def _is_data(record: Record, below: Table, default: bool | None) -> bool:
    """Whether a first line is a row of the table rather than its header.

    It is if it is numeric wherever its column is. With no numeric column the answer
    is `default` or, without one, whether all its values recur below.
    """

    def gap(text: str) -> bool:
        return is_gap(text) or text in below.heading.na

    def numeric(text: str) -> bool:
        comma = below.heading.decimal_comma
        return not text[0].isalpha() and number(text, comma) is not None

    def given() -> Iterator[tuple[str, Sequence[str]]]:
        return ((x, c.values) for x, c in zip(cells, below.columns) if not gap(x))

    cells = list(map(tidy, record.cells))
    if not cells[0] and _is_numbering(below[0]):  # pandas' index, even under 0, 1, ...
        return False
    if default or any(map(numeric, filter(None, cells))):
        evidence = False
        for cell, values in given():
            texts = [text for text in values if not gap(text)]
            if texts and all(map(numeric, texts)):
                if not numeric(cell):
                    return False
                evidence = True
        if evidence:
            return True
    if default is not None:
        return default
    return any(given()) and all(cell in values for cell, values in given())


def named(table: Table, header: Record | None, like: Heading | None) -> Table:
    """With the header's names, and without row names or empty columns at the end."""
    width = end = len(table.names)
    names = list(map(tidy, header.cells[:width])) if header else []
    while end > 1 and not any([*names[end - 1 : end], *table.columns[end - 1].values]):
        end -= 1
    if not header:  # a test file's last column may be its empty class
        return table.select(range(max(end, min(len(like.names) if like else 0, width))))
    source = table.heading.source
    if like and like.row_names and len(names) == width - 1:
        end = width
    if len(names) == end - 1:
        expected = not like or like.row_names or (end > 2 and _is_numbering(table[0]))
        if not expected or not _could_be_row_names(table[0]):
            raise InputError(
                f"{table.where(0)}: {end} fields found, {end - 1} expected"
            )
        names.insert(0, "")
    names = (names + [""] * end)[:end]
    begin = int(not names[0] and end > 1)
    if "" in names[begin:]:
        raise InputError(
            f"{source}, line {header.line}: column {names.index('', begin) + 1} has no "
            "name; name it, or use --skip if this line is not the header"
        )
    if len(set(names)) < end:
        twice = Counter(names).most_common(1)[0][0]
        cure = "rename one, or use --no-header if this line is data"
        if tuple(names[:6]) == PLINK:
            cure = "keep one with: plink2 --rm-dup force-first"
            if twice.startswith("._"):
                cure = "name such variants with PLINK's --set-missing-var-ids @:#"
        repeated = f"the column name {quote(twice)} appears twice"
        raise InputError(f"{source}, line {header.line}: {repeated}; {cure}")
    if begin:
        note(
            "row names", f"{source}: the unnamed first column is left out as row names"
        )
    heading = replace(
        table.heading, names=tuple(names[begin:]), named=True, row_names=bool(begin)
    )
    return replace(table, heading=heading, columns=table.columns[begin:end])


def _is_numbering(cells: Sequence[str]) -> bool:
    """Whether these count the rows, from 0 or from 1."""
    start = int(cells[0] != "0") if cells else 0
    return len(cells) > 1 and all(cell == str(k) for k, cell in enumerate(cells, start))


def _could_be_row_names(cells: Sequence[str]) -> bool:
    fractions = (number(cell, True) or 0 for cell in cells)
    return len(set(cells) - {""}) == len(cells) and not any(v % 1 for v in fractions)


def is_orange(sample: Sequence[Record]) -> bool:
    """Orange's .tab files have a line of types and a line of roles under the names."""
    if len(sample) < 3:
        return False
    types, roles = (set(record.cells) for record in sample[1:3])
    return bool(types & {"c", "d", "continuous", "discrete"}) and (
        "class" in roles and roles <= {"", "class", "meta", "ignore", "weight"}
    )
