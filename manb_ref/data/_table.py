"""`Table`: names, and text by column."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any

from .._messages import InputError, quote, quoted
from ._cells import tidy
from ._column import Column

PLINK = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")  # how a .raw begins


@dataclass(frozen=True)
class Heading:
    """All that is known of a table apart from its cells."""

    names: tuple[str, ...]
    source: str  # as messages name it
    named: bool  # if not, the names are just numbers
    delimiter: str | None = None  # None unless it came from a file
    header_guessed: bool = False  # whether its first line was taken for one unasked
    row_names: bool = False  # whether the file had a column of them
    na: frozenset[str] = frozenset()  # more tokens for a missing value
    categorical: frozenset[str] = frozenset()  # columns that a frame says are so

    @property
    def plink(self) -> bool:
        return self.names[:6] == PLINK

    @property
    def decimal_comma(self) -> bool:
        return self.delimiter not in (",", None)

    @cached_property
    def exact(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    @cached_property
    def folded(self) -> dict[str, int | None]:
        """By name in lower case; None where two columns share that."""
        found: dict[str, int | None] = {}
        for j, name in enumerate(map(str.casefold, self.names)):
            found[name] = None if name in found else j
        return found

    def find(self, name: str) -> int | None:
        """The column of this name, else the only one that differs just in case."""
        j = self.exact.get(name)
        return self.folded.get(name.casefold()) if j is None else j

    def position(self, column: str | int) -> int:
        """Where the column is that a user gave by name, or by index from 0."""
        if isinstance(column, str):
            if (j := self.find(tidy(column))) is not None:
                return j
        elif column in range(-len(self.names), len(self.names)):
            return int(column) % len(self.names)
        among = quoted(self.names)
        raise InputError(f"{self.source}: no column {quote(column)} among {among}")


@dataclass(frozen=True, repr=False)
class Table:
    """The cells of a file, as text. Made by `read_table`; models give it types.

    `table.names` are the column names, `len(table)` is the number of rows and
    `table[name]` is one column as a list of strings; a position from 0 will do for
    the name. The other attributes serve the package itself, and may change.
    """

    heading: Heading
    columns: Sequence[Column]
    lines: Sequence[int]  # where each row starts in the file
    empty_lines: Sequence[int] = ()  # where rows of bare delimiters were left out
    objects: Sequence[Any] | None = None  # the columns as given, if they were not text

    @property
    def names(self) -> tuple[str, ...]:
        return self.heading.names

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} rows and {len(self.names):,} columns>"

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str | int) -> list[str]:
        return self.columns[self.heading.position(name)].texts()

    def where(self, row: int) -> str:
        unit = "line" if self.heading.delimiter else "row"
        return f"{self.heading.source}, {unit} {self.lines[row]}"

    def take(self, rows: Sequence[int]) -> "Table":
        """These rows, in this order."""
        runs = []
        for _, group in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = list(group)
            runs.append(slice(run[0][1], run[-1][1] + 1))
        columns = [column.take(runs) for column in self.columns]
        return Table(
            self.heading, columns, array("I", map(self.lines.__getitem__, rows))
        )

    def select(self, positions: Sequence[int]) -> "Table":
        """These columns."""
        heading = replace(self.heading, names=tuple(self.names[j] for j in positions))
        columns = [self.columns[j] for j in positions]
        return Table(heading, columns, self.lines, self.empty_lines)

    def below(self, lines: Sequence[int], rows: Sequence[Sequence[str]]) -> "Table":
        """With these rows put on top."""
        columns = [column.below(top) for column, top in zip(self.columns, zip(*rows))]
        return replace(
            self, columns=columns, lines=array("I", chain(lines, self.lines))
        )

    def with_empty_rows(self) -> "Table":
        if not self.empty_lines:
            return self
        rows = [[""] * len(self.columns)] * len(self.empty_lines)
        table = self.below(self.empty_lines, rows)
        return table.take(sorted(range(len(table)), key=table.lines.__getitem__))
