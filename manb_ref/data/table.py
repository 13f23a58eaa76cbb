"""`Table`: names, and text by column."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count, filterfalse
from typing import Any, Generic, NamedTuple, TypeVar

from ..messages import InputError, quote, quoted
from ..options import Name
from .cells import decimal_marks, tidy_name

T = TypeVar("T")
BYTES = bytes(range(256))


class Column(NamedTuple, Generic[T]):
    """Row i holds `values[codes[i]]`. Every value is in some row."""

    values: Sequence[T]
    codes: Sequence[int]  # bytes, unless there are more than 256 values

    def cells(self) -> list[T]:
        return list(map(self.values.__getitem__, self.codes))

    def take(self, runs: Sequence[slice]) -> "Column[T]":
        """These runs of rows, one after the other."""
        parts: Iterable[Any] = map(self.codes.__getitem__, runs)
        if isinstance(self.codes, bytes):
            return compacted(tuple(self.values), b"".join(parts))
        return column_of(map(self.values.__getitem__, array("I", b"".join(parts))))

    def recoded(self, new_codes: Sequence[int]) -> Sequence[int]:
        """By row, given a new code for each value."""
        if isinstance(self.codes, bytes) and isinstance(new_codes, bytes):
            return self.codes.translate(new_codes.ljust(256))
        codes = map(new_codes.__getitem__, self.codes)
        return bytes(codes) if isinstance(new_codes, bytes) else array("I", codes)


@dataclass(frozen=True)
class Joined:
    """A column of many values, as measurements are, in one string: far less memory."""

    text: str  # the cells between "\r", which no line of a file holds

    def cells(self) -> list[str]:
        return self.text.split("\r")

    def take(self, runs: Sequence[slice]) -> "Joined":
        cells = self.cells()
        return Joined("\r".join("\r".join(cells[run]) for run in runs))


def numbering() -> defaultdict[Any, int]:
    """A dictionary that gives each new key the next code."""
    return defaultdict(count().__next__)


def pack(codes: list[int], top: int) -> Sequence[int]:
    """In a byte each, if the highest that there could be fits in one."""
    return array("I", codes) if top > 255 else bytes(codes)


def column_of(cells: Iterable[T]) -> Column[T]:
    index = numbering()
    codes = list(map(index.__getitem__, cells))
    return Column(tuple(index), pack(codes, len(index) - 1))


def compacted(values: tuple[T, ...], codes: bytes) -> Column[T]:
    """A column, from values that may repeat or be in no row."""
    # Most values show in the first rows, so only the others need looking for.
    rare = BYTES[: len(values)].translate(None, codes[:64])
    absent = rare and bytes(filterfalse(codes.__contains__, rare))
    present, new_codes = _present(values, absent)
    return Column(present, codes.translate(new_codes) if new_codes else codes)


@lru_cache(256)  # genotype columns show the same few sets of values, and so share them
def _present(values: tuple[Any, ...], absent: bytes) -> tuple[tuple[Any, ...], bytes]:
    index = numbering()
    new_codes = bytes(0 if k in absent else index[x] for k, x in enumerate(values))
    unchanged = absent == BYTES[len(index) : len(values)]  # only the last ones go
    return tuple(index), b"" if unchanged else new_codes.ljust(256)


def runs_of(rows: Iterable[int]) -> list[slice]:
    """Rows as slices, which copy a column far more quickly."""
    runs: list[slice] = []
    for row in rows:
        start = runs.pop().start if runs and runs[-1].stop == row else row
        runs.append(slice(start, row + 1))
    return runs


def _folded(name: str) -> str:
    """In lower case, and without the mark that NumPy puts before a header."""
    return name.casefold().removeprefix("# ")


@dataclass(frozen=True)
class Heading:
    """All that is known of a table apart from its cells."""

    names: tuple[str, ...]
    source: str  # as messages name it
    named: bool  # if not, the names are just numbers
    delimiter: str | None = None  # None unless it came from a file
    row_names: bool = False  # whether the file had a column of them
    na: tuple[str, ...] = ()  # more tokens for a missing value
    categorical: Collection[int] = ()  # the columns that a frame says are so

    @cached_property
    def exact(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    @cached_property
    def folded(self) -> dict[str, int]:
        """By folded name, where no other column shares that."""
        counts = Counter(map(_folded, self.names))
        names = enumerate(map(_folded, self.names))
        return {name: j for j, name in names if counts[name] == 1}

    def find(self, name: str) -> int | None:
        """The column of this name, else the only one that differs just in case."""
        j = self.exact.get(name)
        return self.folded.get(_folded(name)) if j is None else j

    def position(self, name: Name) -> int:
        """Where the column is that a user gave by name, or by index from 0."""
        if isinstance(name, str):
            if (j := self.find(tidy_name(name))) is not None:
                return j
        elif name in range(-len(self.names), len(self.names)):
            return int(name) % len(self.names)
        among = quoted(self.names)
        raise InputError(f"{self.source}: no column {quote(name)} among {among}")


@dataclass(frozen=True, repr=False)
class Table:
    """The cells of a file, as text. Made by `read_table`; models give it types.

    `table.names` are the column names, `len(table)` is the number of rows and
    `table[name]` is one column as a list of strings; a position from 0 will do for
    the name. The other attributes serve the package itself, and may change.
    """

    heading: Heading
    columns: Sequence[Column[str] | Joined]
    lines: Sequence[int]  # where each row starts in the file
    remarks: Sequence[str] = ()  # what was done to read it
    file: tuple[int, int] | None = None  # its device and inode
    objects: Any = None  # the columns as given, if they were not text
    footer: str = ""  # the last row's first cell, if its others are empty

    @property
    def names(self) -> tuple[str, ...]:
        return self.heading.names

    @property
    def source(self) -> str:
        return self.heading.source

    @property
    def decimal_comma(self) -> bool:
        """Whether a comma in a cell may well be one."""
        return self.heading.delimiter not in (",", None)

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell shows to be decimal."""
        texts = (self.column(j).values for j in range(len(self.columns)))
        return set().union(*map(decimal_marks, texts))

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows and {len(self.names):,} columns>"

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: Name) -> list[str]:
        return self.columns[self.heading.position(name)].cells()

    def column(self, j: int) -> Column[str]:
        """Column j, with each of its texts once."""
        column = self.columns[j]
        return column_of(column.cells()) if isinstance(column, Joined) else column

    def where(self, row: int) -> str:
        unit = "line" if self.heading.delimiter else "row"
        return f"{self.source}, {unit} {self.lines[row]}"

    def take(self, rows: Sequence[int]) -> "Table":
        """These rows, in this order."""
        runs = runs_of(rows)
        columns = [column.take(runs) for column in self.columns]
        lines = array("I", map(self.lines.__getitem__, rows))
        return replace(self, columns=columns, lines=lines)
