"""Rows of text in, columns out, at about a byte for each cell of few values.

Each column has its own dictionary of values. A wide table with few distinct cells, as
genotypes are, has a quicker way: all columns but those at the margins, where ids and
the class live, share one dictionary, and a line of them is coded by slicing it.
"""

import codecs
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any

from ..progress import track
from .cells import are_tidy, tidy
from .rows import BLANKS, has_short_cells
from .table import Column, Joined, compacted, numbering

WIDE_FROM = 100  # columns
MARGIN = 24  # columns at each side that keep their own dictionaries
_BLOCK = 1000  # columns that are transposed at once: few enough to stay in the cache
_UNKNOWN = 255  # a value that really has this code just takes the slow way
_ONE_LESS = bytes([0, *range(255)])


@lru_cache(1)
def _tables(values: tuple[str, ...], delimiter: str) -> tuple[bytearray, Any]:
    """For `_sliced`, the codes of the values of one character, and of those of two."""
    singles = bytearray([_UNKNOWN]) * 256
    # An encoding must begin with \0, and \ufffe stands for no character.
    pairs = ["\0", *"\ufffe" * 256]
    for code, cell in enumerate(values):
        if cell.isascii() and cell.isprintable() and not {" ", delimiter} & {*cell}:
            if len(cell) == 1 or cell == "NA":
                singles[0 if cell == "NA" else ord(cell)] = code
            if len(cell) == 2:
                pairs[code + 1] = cell.encode().decode("utf-16-le")
    return singles, codecs.charmap_build("".join(pairs[:256]))


def _sliced(text: str, n: int, delimiter: str, values: tuple[str, ...]) -> bytes | None:
    """The codes of n cells whose delimiters stand at fixed places, without splitting.

    All must be among the values, and all have one character or be NA, or all have two.
    """
    singles, pairs = _tables(values, delimiter)
    if len(text) == 3 * n - 1 and text[2::3] == delimiter * (n - 1):
        # Two bytes are one UTF-16 character, which a one-byte encoding can code.
        both = bytearray(text, "ascii")
        del both[2::3]
        row, _ = codecs.charmap_encode(both.decode("utf-16-le"), "ignore", pairs)
        return row.translate(_ONE_LESS) if len(row) == n else None
    if "N" in text:  # far quicker to rule out than "NA"
        text = text.replace("NA", "\0")
    if len(text) != 2 * n - 1 or text[1::2] != delimiter * (n - 1):
        return None
    row = text[::2].encode().translate(singles)
    return None if _UNKNOWN in row else row


class _Growing:
    """One column: a byte for each row, or its text once 256 values are not enough."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.index, self.codes = numbering(), bytearray()
        self.pieces: list[str] = []
        self.extend(cells)

    def extend(self, cells: Sequence[str]) -> None:
        if cells and not self.pieces:
            # itemgetter is the quickest look-up, but needs two keys to give a tuple.
            codes = itemgetter(*cells, cells[0])(self.index)
            if len(self.index) <= 256:
                self.codes += bytes(codes)[:-1]
                return
            cells = [*map(list(self.index).__getitem__, self.codes), *cells]
            self.index.clear()
        if cells:
            tidied = cells if are_tidy(cells) else map(tidy, cells)
            self.pieces.append("\r".join(tidied))

    def finished(self) -> Column[str] | Joined:
        if self.pieces:
            return Joined("\r".join(self.pieces))
        return compacted(tuple(map(tidy, self.index)), bytes(self.codes))


class Store:
    def __init__(self, width: int, delimiter: str) -> None:
        self.width, self.delimiter = width, delimiter
        self.shared_width = width - 2 * MARGIN if width >= WIDE_FROM else 0
        self.own = [_Growing() for _ in range(width - self.shared_width)]
        self.waiting: list[str] = []  # cells for those columns, row after row
        self.shared = numbering()
        self.blocks: dict[int, list[bytes]] = defaultdict(list)  # by first column

    def add(self, cells: list[str]) -> None:
        """Take one row."""
        if self.shared_width:
            try:
                row = bytes(map(self.shared.__getitem__, cells[MARGIN:-MARGIN]))
            except ValueError:  # a 257th value, so the columns stop sharing
                self._flush()
                self.own[MARGIN:MARGIN] = (_Growing(c.cells()) for c in self._shared())
                self.shared_width = 0
            else:
                self._keep_shared(row)
                cells = cells[:MARGIN] + cells[-MARGIN:]
        self._keep(cells)

    def add_lines(self, lines: Sequence[str]) -> bool:
        """Take whole lines at a stroke, if they are plain. A wide one comes alone."""
        d, text = self.delimiter, "".join(lines).removesuffix("\n")
        if '"' in text or not has_short_cells(text, d):
            return False
        if self.shared_width:
            return text.isascii() and "\0" not in text and self._add_wide(text)
        if d == BLANKS or set(map(str.count, lines, repeat(d))) != {self.width - 1}:
            return False
        self._keep(text.replace("\n", d).split(d))
        return True

    def columns(self) -> list[Column[str] | Joined]:
        """Everything that was added. This empties the store."""
        self._flush()
        own = [self.own.pop().finished() for _ in range(len(self.own))][::-1]
        return [*own[:MARGIN], *self._shared(), *own[MARGIN:]]

    def _add_wide(self, line: str) -> bool:
        *left, rest = line.split(self.delimiter, MARGIN)
        middle, *right = rest.rsplit(self.delimiter, MARGIN)
        if self.delimiter == BLANKS and ("\t" in line or "" in left or "" in right):
            return False  # a run of blanks is one delimiter
        row = _sliced(middle, self.shared_width, self.delimiter, tuple(self.shared))
        if row is not None:
            self._keep_shared(row)
            self._keep(left + right)
        return row is not None

    def _keep(self, cells: list[str]) -> None:
        self.waiting += cells
        if len(self.waiting) > max(2000, 16 * len(self.own)):
            self._flush()

    def _flush(self) -> None:
        for j, column in enumerate(self.own):
            column.extend(self.waiting[j :: len(self.own)])
        self.waiting = []

    def _keep_shared(self, row: bytes) -> None:
        for start in range(0, len(row), _BLOCK):
            self.blocks[start].append(row[start : start + _BLOCK])

    def _shared(self) -> Iterator[Column[str]]:
        """Each block is freed as its columns are cut out of it."""
        values = tuple(map(tidy, self.shared))[:256]  # any more have no code
        starts = range(0, self.shared_width, _BLOCK)
        for start in track(starts, "storing columns: block", len(starts)):
            block = b"".join(self.blocks.pop(start, ()))
            n = min(_BLOCK, self.shared_width - start)
            yield from (compacted(values, block[k::n]) for k in range(n))
