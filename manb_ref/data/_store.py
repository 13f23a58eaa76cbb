"""Rows of text in, columns out.

The plain way gives every column its own dictionary of values. A wide table with
few distinct cells (genotypes) has a quicker one: all columns but those at the
margins, where ids and the class live, share a dictionary, and a row of them is coded
at a stroke. That is given up if the dictionary overflows. The columns are the same.
"""

import codecs
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from operator import itemgetter

from .._progress import track
from ._cells import tidy
from ._column import Column, compacted, dictionary
from ._records import BLANKS

WIDE_FROM = 100  # columns
MARGIN = 24  # columns at each side that keep their own dictionaries
_BLOCK = 1000  # columns transposed at once: few enough to stay in the cache
_ONE_LESS = bytes([0, *range(255)])
_UNKNOWN = 255  # a value that really has this code just takes the slow way


class _ShortCells:
    """Codes a line whose delimiters stand at fixed places, without splitting it."""

    def __init__(self, values: Iterable[str], delimiter: str) -> None:
        self.delimiter, self.singles = delimiter, bytearray([_UNKNOWN]) * 256
        pairs = ["\0"] + [
            "\ufffe"
        ] * 256  # charmap_build needs the first; the rest: none
        for code, cell in enumerate(values):
            if cell.isascii() and cell.isprintable() and not {" ", delimiter} & {*cell}:
                if len(cell) == 1 or cell == "NA":
                    self.singles[0 if cell == "NA" else ord(cell)] = code
                if len(cell) == 2:
                    pairs[code + 1] = cell.encode().decode("utf-16-le")
        self.pairs = codecs.charmap_build("".join(pairs[:256]))

    def codes(self, text: str, n: int) -> bytearray | None:
        """If all n cells are known and have one character (or are NA), or all two."""
        if len(text) == 3 * n - 1 and text[2::3] == self.delimiter * (n - 1):
            # Two bytes are one UTF-16 character, which a one-byte encoding can code.
            both = bytearray(text, "ascii")
            del both[2::3]
            characters = both.decode("utf-16-le")
            row = bytearray(codecs.charmap_encode(characters, "ignore", self.pairs)[0])
            return row.translate(_ONE_LESS) if len(row) == n else None
        if "N" in text:  # far quicker to rule out than "NA"
            text = text.replace("NA", "\0")
        if len(text) != 2 * n - 1 or text[1::2] != self.delimiter * (n - 1):
            return None
        row = bytearray(text[::2], "ascii").translate(self.singles)
        return None if _UNKNOWN in row else row


class _Coder:
    """One column, with its own dictionary."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.index = dictionary()
        self.codes: bytearray | array[int] = bytearray()
        self.extend(cells)

    def extend(self, cells: Sequence[str]) -> None:
        # itemgetter is the fastest way to look up, but needs two keys to give a tuple.
        codes = (
            itemgetter(*cells)(self.index)
            if len(cells) > 1
            else [self.index[c] for c in cells]
        )
        if len(self.index) > 256 and isinstance(self.codes, bytearray):
            self.codes = array("I", iter(self.codes))
        self.codes.extend(bytes(codes) if len(self.index) <= 256 else codes)

    def column(self) -> Column:
        codes = bytes(self.codes) if isinstance(self.codes, bytearray) else self.codes
        return compacted(tuple(map(tidy, self.index)), codes)


class Store:
    def __init__(self, width: int, delimiter: str = ",") -> None:
        self.width, self.delimiter = width, delimiter
        self.shared_width = width - 2 * MARGIN if width >= WIDE_FROM else 0
        self.coders = [_Coder() for _ in range(width - self.shared_width)]
        self.waiting: list[str] = []  # cells for the coders, row after row
        self.blocks: list[list[bytearray]] = [
            [] for _ in range(0, self.shared_width, _BLOCK)
        ]
        self.shared = dictionary()
        self.short = _ShortCells(self.shared, delimiter)

    def add(self, cells: list[str]) -> None:
        """Take one row."""
        if self.shared_width:
            known = len(self.shared)
            try:
                row = bytearray(map(self.shared.__getitem__, cells[MARGIN:-MARGIN]))
            except ValueError:  # a code of 256
                self._flush()
                self.coders[MARGIN:MARGIN] = (_Coder(c.texts()) for c in self._shared())
                self.shared_width = 0
            else:
                self._keep_shared(row)
                cells = cells[:MARGIN] + cells[-MARGIN:]
                if len(self.shared) > known:
                    self.short = _ShortCells(self.shared, self.delimiter)
        self._keep(cells)

    def add_lines(self, lines: Sequence[str]) -> bool:
        """Take whole lines as they are, if they are plain enough. A wide one comes alone."""
        d, text = self.delimiter, "".join(lines).removesuffix("\n")
        if '"' in text:
            return False
        if self.shared_width:
            return text.isascii() and "\0" not in text and self._add_wide(text)
        if d == BLANKS or set(map(str.count, lines, repeat(d))) != {self.width - 1}:
            return False
        cells = text.replace("\n", d).split(d)
        if plain := all(map(str.strip, cells[:: self.width])):  # so no row is empty
            self._keep(cells)
        return plain

    def columns(self) -> list[Column]:
        """Everything that was added. This empties the store."""
        self._flush()
        own = [self.coders.pop().column() for _ in range(len(self.coders))][::-1]
        return [*own[:MARGIN], *self._shared(), *own[MARGIN:]]

    def _add_wide(self, line: str) -> bool:
        *left, rest = line.split(self.delimiter, MARGIN)
        middle, *right = rest.rsplit(self.delimiter, MARGIN)
        if self.delimiter == BLANKS and ("\t" in line or "" in left or "" in right):
            return False  # runs of blanks are one delimiter
        row = self.short.codes(middle, self.shared_width)
        if row is not None:
            self._keep_shared(row)
            self._keep(left + right)
        return row is not None

    def _keep(self, cells: list[str]) -> None:
        self.waiting += cells
        if len(self.waiting) > max(2000, 16 * len(self.coders)):
            self._flush()

    def _flush(self) -> None:
        for j, coder in enumerate(self.coders):
            coder.extend(self.waiting[j :: len(self.coders)])
        self.waiting = []

    def _keep_shared(self, row: bytearray) -> None:
        for start, block in zip(range(0, len(row), _BLOCK), self.blocks):
            block.append(row[start : start + _BLOCK])

    def _shared(self) -> Iterator[Column]:
        """Each block is freed as its columns are cut out of it."""
        values = tuple(map(tidy, self.shared))[:256]  # any more have no code
        starts = range(0, self.shared_width, _BLOCK)
        for start in track(starts, "storing columns: block", len(starts)):
            block, n = (
                b"".join(self.blocks.pop(0)),
                min(_BLOCK, self.shared_width - start),
            )
            yield from (compacted(values, block[k::n]) for k in range(n))
