"""Doubts about a column's cells. Each is one entry of DOUBTS, and is read or stops the run."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..messages import InputError, quote, quoted, some
from .cells import EITHER_WAY, alleles, amount, bare, number
from .coding import Coding
from .columns import Cells, Key, Reading
from .table import Column, Table
from .text import in_another_encoding


class Seen(NamedTuple):
    """A column's distinct texts, and how they were read."""

    table: Table
    cells: Cells
    reading: Reading
    keys: Sequence[Key]
    training: Coding | None = None  # if this is a test column

    def values(self) -> Iterator[tuple[str, Key]]:
        """Each text that is not a gap, with its key."""
        return (x for x in zip(self.cells.texts, self.keys) if x[1] is not None)

    def unseen(self) -> dict[Key, str]:
        """The categories of a test column that training never showed."""
        if not self.training or self.reading.measured:
            return {}
        return {key: x for x, key in self.values() if key not in self.training.index}

    def is_class(self) -> bool:
        return self.reading.declared.role in ("class", "phenotype")


class Doubt(NamedTuple):
    test: Callable[[Seen], Iterable[str]]  # the texts that raise it
    stops: bool
    message: (
        str  # a stop's follows "line 7: 'x' in 'dose' "; a remark's precedes examples
    )


def _na_among_codes(c: Seen) -> list[str]:
    """NA may be North America or Namibia."""
    declared = c.reading.declared
    if c.training or declared.levels or "na" in c.reading.gaps or c.reading.genotypes:
        return []
    marks = [text for text, word in c.cells.words.items() if word == "NA"]
    codes = {bare(text) for text, _ in c.values()} if marks else set()
    pairs = [code for code in codes if re.fullmatch("[A-Z][A-Z]", code)]
    two_alleles = len(set("".join(pairs))) == 2 and len(pairs) > 2
    if all(map(alleles, pairs)) or two_alleles:
        pairs = []
    regions = codes & {"EU", "EMEA", "APAC", "LATAM"}
    return marks if regions or 2 * len(pairs) > len(codes) else []


def _outside_levels(c: Seen) -> Iterable[str]:
    if c.training or c.reading.declared.levels is None:
        return []
    return (text for text, key in c.values() if key not in c.reading.shown)


def _strays(c: Seen) -> list[str]:
    if not c.reading.measured or str not in set(map(type, c.keys)):
        return []
    return [text for text, key in c.values() if isinstance(key, str)]


def _no_number(c: Seen) -> Iterable[str]:
    return (text for text in _strays(c) if not amount(bare(text)))


def _either_way(c: Seen) -> Iterable[str]:
    """1,234 where nothing shows the decimal mark. Semicolons go with decimal commas."""
    if (
        not c.reading.measured
        or c.reading.declared.kind == "numeric"
        or c.cells.thousands
    ):
        return []
    marks = {
        text: EITHER_WAY.search(text)
        for text in c.cells.texts
        if "," in text or "." in text
    }
    if not all(marks.values()):
        return []
    if c.table.heading.delimiter == ";":
        hundreds = any(re.fullmatch(r"\D*\d{3}\D*", x) for x, _ in c.values())
        return marks if hundreds else []
    return (text for text in marks if "," in text)


def _other_encoding(c: Seen) -> Iterable[str]:
    levels, encoding = c.training.levels if c.training else (), c.table.heading.encoding
    return (x for x in c.unseen().values() if in_another_encoding(x, levels, encoding))


def _none_known(c: Seen) -> Iterable[str]:
    unseen = c.unseen()
    if not c.training or len(c.training.levels) < 2 or len(unseen) < 2:
        return []
    return unseen.values() if all(key in unseen for _, key in c.values()) else []


def _no_class_known(c: Seen) -> Iterable[str]:
    return _none_known(c) if c.is_class() else []


def _no_number_known(c: Seen) -> Iterable[str]:
    numbers = c.reading.numbers and not any(isinstance(key, str) for key in c.keys)
    return _none_known(c) if numbers else []


def _gap_marks(c: Seen) -> Iterable[str]:
    """Other than the usual ones: empty, ?, the user's own, and PLINK's in a .raw."""
    usual = {"", "?", *c.reading.declared.na}
    if c.reading.declared.role in ("snp", "sex", "phenotype"):
        usual |= {"NA", "0", "-9"}
    pairs = zip(c.cells.texts, c.keys) if None in c.keys else []
    return (text for text, key in pairs if key is None and text not in usual)


def _other_spellings(c: Seen) -> Iterable[str]:
    if c.reading.measured or c.reading.calls:
        return []
    return (text for text, key in c.values() if c.reading.shown.get(key, text) != text)


def _dressed_numbers(c: Seen) -> Iterable[str]:
    if not c.reading.measured:
        return []
    keys = dict(zip(c.cells.texts, c.keys)) if c.cells.words else {}
    return (text for text in c.cells.words if keys[text] is not None)


def _decimal_commas(c: Seen) -> Iterable[str]:
    if not c.reading.measured or c.cells.thousands == ",":
        return []
    return (text for text in c.cells.texts if "," in text and text not in c.cells.words)


def _dosages(c: Seen) -> Iterable[str]:
    pairs = c.values() if c.reading.calls else []
    return (text for text, _ in pairs if (number(text, True) or 0) % 1)


def _unseen_classes(c: Seen) -> Iterable[str]:
    return c.unseen().values() if c.is_class() else []


def _unseen_values(c: Seen) -> Iterable[str]:
    return [] if c.is_class() else c.unseen().values()


_AS_GAP = (
    "{na} makes it a gap, and --categorical {column} reads the column as categories"
)
_UNKNOWN = (
    "is not in training, nor is any other value of that column; training has {known}. "
)
STOP, READ = True, False
DOUBTS = [
    Doubt(
        _na_among_codes,
        STOP,
        "may be a code like the others, or a gap; --levels {levels} keeps it, and "
        "--na NA makes it a gap",
    ),
    Doubt(
        _outside_levels,
        STOP,
        "is not one of its --levels; add it to them, or make it a gap with {na}",
    ),
    Doubt(
        _no_number,
        STOP,
        "is not a number, in a column of measurements; correct the cell, or delete the "
        "line if it is not a case. Else " + _AS_GAP,
    ),
    Doubt(
        _strays,
        STOP,
        "does not have the unit of the other measurements{unit}; write all in one unit. "
        "Else " + _AS_GAP,
    ),
    Doubt(
        _either_way,
        STOP,
        "may have a thousands mark or a decimal one; save the file without thousands "
        "marks, or give --numeric {column} if it is decimal",
    ),
    Doubt(
        _other_encoding,
        STOP,
        "is in another encoding than training's {known}; save both files in one "
        "encoding, and name it with --encoding unless it is UTF-8",
    ),
    Doubt(
        _no_class_known,
        STOP,
        _UNKNOWN
        + "Write the classes alike in both, or delete that column from the test table",
    ),
    Doubt(
        _no_number_known,
        STOP,
        _UNKNOWN
        + "Code both alike, or give --numeric {column} if they are measurements",
    ),
    Doubt(
        _none_known,
        STOP,
        _UNKNOWN
        + "Write the values alike in both, or leave it out with --ignore {column}",
    ),
    Doubt(_gap_marks, READ, "read as gaps"),
    Doubt(_other_spellings, READ, "read as another spelling of a value"),
    Doubt(_dressed_numbers, READ, "read as numbers"),
    Doubt(_decimal_commas, READ, "read with a decimal comma"),
    Doubt(_dosages, READ, "dosages rounded to the nearest call"),
    Doubt(
        _unseen_classes,
        READ,
        "classes unseen in training count as wrong, and are left out of the log loss",
    ),
    Doubt(_unseen_values, READ, "values unseen in training are not used"),
]


def settle(seen: Seen, name: str, column: Column[str]) -> dict[str, str]:
    """Stop at the first doubt that stops. Else give each remark, with an example."""
    found = {}
    for doubt in DOUBTS:
        texts = iter(doubt.test(seen))
        if (text := next(texts, None)) is None:
            continue
        if doubt.stops:
            raise _stop(doubt, {text, *texts}, seen, name, column)
        found[doubt.message] = text
    return found


def _stop(
    doubt: Doubt, texts: set[str], seen: Seen, name: str, column: Column[str]
) -> InputError:
    row, text = next((row, x) for row, x in enumerate(column.cells()) if x in texts)
    unit = max(seen.reading.units)
    cause = doubt.message.format(
        column=shlex.quote(_item(name)),
        na="--na="
        + shlex.quote(
            ",".join(map(_item, sorted(texts) if len(texts) < 6 else [text]))
        ),
        levels=shlex.quote(
            f"{name}=" + ",".join(map(_item, [*seen.reading.shown.values(), text]))
        ),
        known=quoted(seen.training.levels, 3) if seen.training else "",
        unit=f", {quote(unit)}" if unit else ", which have none",
    )
    return InputError(
        f"{seen.table.where(row)}: {quote(text)} in {quote(name)} {cause}"
    )


def _item(text: str) -> str:
    """As an item of an option's comma list."""
    return '"' + text.replace('"', '""') + '"' if {",", '"'} & {*text} else text


def remarks(source: str, found: Iterable[tuple[str, Mapping[str, str]]]) -> list[str]:
    """One line for each kind, from what `settle` gave for each named column."""
    examples: dict[str, list[str]] = {doubt.message: [] for doubt in DOUBTS}
    for name, own in found:
        for message, text in own.items():
            examples[message].append(f"{quote(text)} in {quote(name)}")
    return [f"{source}: {kind}: {some(x)}" for kind, x in examples.items() if x]
