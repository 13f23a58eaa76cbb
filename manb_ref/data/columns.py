"""What the cells of a column mean: which are gaps, which numbers, and which one value.

A `Reading` is learnt from a training column's distinct cells. It gives any cell a key,
by which it is compared: a number, a word, or None for a gap.
"""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from string import ascii_lowercase
from typing import NamedTuple, cast

from ..messages import InputError
from .cells import EITHER_WAY, GAP, alleles, amount, bare, decimal_marks, number
from .table import Table

Cell = str | float  # a plain number, or a bare word
Key = str | float | None

FEW = 10  # distinct values: no more are categories, and never an identifier
NINES = {1.0 - 10**k for k in range(1, 10)} | {-99.9, -999.9, -99.99, -999.99, -9999.9}
_STATA = {f".{letter}" for letter in ascii_lowercase + "_"}
GAPS_AMONG_NUMBERS = {*"-−–—\udc96\udc97", "none", *_STATA}
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14}+)(?:\.\d++)?(?:[eE]-\d++)?")  # as most are
GAPS_AMONG_GENOTYPES = {0.0, "0 0", "0/0", "n", "nn", "n n", "n/n", "nc", *"-–—", "-/-"}


class Declared(NamedTuple):
    """What the options and the file's format say of a column."""

    kind: str = "detect"  # or numeric, or categorical
    levels: tuple[str, ...] | None = None
    role: str = "predictor"  # or class; in a .raw phenotype, sex or snp
    na: tuple[str, ...] = ()
    ignore_case: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    declared: Declared
    gaps: Collection[Key] = ()  # more words, in lower case, and numbers
    apart: Mapping[Cell, str] = field(default_factory=dict)  # cells with their own key
    genotypes: bool = False  # so the order of two alleles is nothing
    numbers: bool = False  # so a number may be dressed
    measured: bool = False  # so the numbers are cut into bins
    calls: bool = False  # so the numbers are rounded to 0, 1 or 2
    unit: str = ""  # the commonest
    proportions: bool = False  # whether the numbers are bare, and from -1 to 1
    mark: str | None = None  # the decimal mark, where it may be a comma
    shown: Mapping[Key, str] = field(default_factory=dict)  # a category's spelling

    def keys(self, cells: Sequence[Cell]) -> Sequence[Key]:
        """Many floats are kept in an array, which takes a quarter of the memory."""
        if not self.measured:
            return tuple(map(self.key, cells))
        gaps = self.gaps
        keys = [x if type(x) is float and x not in gaps else self.key(x) for x in cells]
        floats = len(keys) > 256 and set(map(type, keys)) == {float}
        return array("d", cast(list[float], keys)) if floats else tuple(keys)

    def key(self, cell: Cell) -> Key:
        if cell in self.apart:
            return self.apart[cell]
        if isinstance(cell, str):
            if GAP.fullmatch(cell) or cell.casefold() in self.gaps:
                return None
            found = amount(cell) if self.numbers else None
            if not found or not (self.measured or found.unit in ("", self.unit)):
                pair = alleles(cell) if self.genotypes else []
                return "/".join(pair) or cell.casefold()
            cell = found.value
        if cell in self.gaps:
            return None
        if self.calls and -0.5 < cell < 2.5:  # halves go to 1, for either allele
            return 0.0 if cell < 0.5 else 2.0 if cell > 1.5 else 1.0
        return cell


def decimal_mark(texts: Sequence[str], table: Table, known: str | None) -> str | None:
    """As the column shows it, else as training's did, else as its table does."""
    shown = decimal_marks("\n".join(texts)) or {*(known or table.decimal_marks)}
    if len(shown) == 1:
        return min(shown)
    return None if table.decimal_comma else "."


def cells_of(texts: Sequence[str], table: Table, mark: str | None) -> list[Cell]:
    """Each text as a plain number or a bare word. One with a leading zero is a word."""
    joined = "\n".join(texts)
    if (table.decimal_comma or "," in joined) and EITHER_WAY.search(joined):
        thousands = {".": ",", ",": ".", None: ""}[decimal_mark(texts, table, mark)]
        ungrouped = partial(EITHER_WAY.sub, lambda m: m[0].replace(thousands, ""))
        texts = list(map(ungrouped, texts))
    if table.heading.na:
        texts = ["" if text in table.heading.na else text for text in texts]
    return [float(text) if _PLAIN.fullmatch(text) else cell_of(text) for text in texts]


def cell_of(text: str) -> Cell:
    padded = text[:1] == "0" and text[1:2].isdigit() and text.strip("0")
    if not padded and (value := number(text, True)) is not None:
        return value
    word = bare(text)
    return word if word == text else cell_of(word)


def learn_reading(cells: Sequence[Cell], declared: Declared) -> Reading:
    """From a column's cells, and its declared levels."""
    levels, tokens = declared.levels or (), list(map(cell_of, declared.na))
    gaps: set[Key] = {x.casefold() if isinstance(x, str) else x for x in tokens}
    if declared.role == "sex":
        gaps |= {0, -9}
    cells = [*cells, *map(cell_of, levels)]
    numbers = [x for x in cells if not isinstance(x, str) and x not in gaps]
    words = {x for x in cells if isinstance(x, str) and not GAP.fullmatch(x)}
    words.difference_update(tokens)
    kept = {word for word in words if word.casefold() not in gaps}
    reading = Reading(declared, gaps)
    reading = _as_numbers(reading, numbers, kept) or _as_words(reading, numbers, words)
    if declared.role == "phenotype":  # PLINK's codes for no phenotype
        others = set(map(reading.key, cells)) - {None, -9, 0}
        marks = {-9, 0} if others == {1, 2} else {-9}
        reading = replace(reading, gaps={*reading.gaps, *marks})
    return reading if declared.levels is None else _with_levels(reading, levels)


def is_measured(values: Iterable[float]) -> bool:
    """Whether some number has a fraction, or there are more than a few."""
    seen = set()
    for value in values:
        seen.add(value)
        if value % 1 or len(seen) > FEW:
            return True
    return False


def _as_numbers(
    reading: Reading, plain: list[float], words: set[str]
) -> Reading | None:
    """The reading if the column is one of numbers, even with a few other cells."""
    kind, role = reading.declared.kind, reading.declared.role
    marks = {word for word in words if word.casefold() in GAPS_AMONG_NUMBERS}
    amounts = {word: found for word in words if (found := amount(word))}
    units = Counter(found.unit for found in amounts.values() if found.unit)
    unit = max(sorted(units), key=units.__getitem__, default="")
    values = plain + [x.value for x in amounts.values() if x.unit in ("", unit)]
    nines = _far_nines(values)
    if not nines.isdisjoint(values):
        values = [value for value in values if value not in nines]
    low, high = min(values, default=0), max(values, default=0)
    calls = role == "snp" and kind != "numeric" and -0.1 < low <= high < 2.1
    detected = kind == "detect" and not calls and is_measured(values)
    measured = detected or kind == "numeric"
    others = words - marks - {x for x in amounts if amounts[x].unit in ("", unit)}
    if measured:
        # A limit such as <0.01 sides with the numbers, and so does a second unit.
        strays = sum(not re.match(r"[<>≤≥~]", word) for word in others)
        strays -= sum(n for _, n in units.most_common(2)[1:])
        # Whole numbers that lie far apart, among many words, are codes.
        codes = high - low > 100 * len(values) and not any(x % 1 for x in values)
        if detected and strays > (max(FEW, len(values) / 10) if codes else len(values)):
            return None
    elif others or not values or (unit and (marks or any(plain))):  # as in 2, 4, 5more
        return None
    # Codes such as 01 are words where the column has 1 as well.
    padded = [word for word in amounts if word.isdecimal()]
    distinct = {amounts[word].value for word in padded}.difference(plain)
    codes = len(distinct) < len(padded) and not measured and role == "predictor"
    return Reading(
        reading.declared,
        gaps={*reading.gaps, *nines, *GAPS_AMONG_NUMBERS},
        apart={word: word for word in padded if codes},
        numbers=True,
        measured=measured,
        calls=calls,
        unit=unit,
        proportions=not unit and -1 <= low <= high <= 1,
    )


def _far_nines(values: Iterable[float]) -> set[float]:
    """Those of -9, -99, ... that lie further from the other values than their range."""
    if not (others := [x for x in values if x not in NINES]):
        return set()
    low, high = min(others), max(others)
    return {x for x in NINES if max(low - x, x - high) > max(high - low, 1)}


def _as_words(reading: Reading, numbers: list[float], words: set[str]) -> Reading:
    gaps = {*reading.gaps, *(_far_nines(numbers) if {*numbers} - NINES else NINES)}
    apart = {} if reading.declared.ignore_case else _told_by_case(words, numbers)
    if words & {"++", "+-"}:  # a scale of signs
        apart |= {"--": "--", "---": "---"}
    if any({x + x} < words <= {x + x, x + "-", "-" + x} for x in "ACGT"):  # a deletion
        apart |= {x: "=" + "".join(sorted(x)) for x in {*words, "--"} if "-" in x}
    marks = GAPS_AMONG_GENOTYPES - {"0/0"}
    calls = [alleles(word) for word in words if word.casefold() not in marks]
    homozygous = any(pair and pair[0] == pair[1] for pair in calls)
    genotypes = homozygous and 2 * sum(map(bool, calls)) > len(calls)
    if genotypes:  # 0/0 is a genotype beside 0/1, and -/- beside A/-
        seen = {x for pair in calls if pair != ["0", "0"] for x in pair}
        real = {"0/0" if x.isdigit() else f"{x}/{x}" for x in seen or "0"}
        gaps |= GAPS_AMONG_GENOTYPES - real
    return replace(reading, gaps=gaps, apart=apart, genotypes=genotypes)


def _told_by_case(words: set[str], numbers: list[float]) -> dict[Cell, str]:
    """Keys for the words that only letter case tells apart, as it does AA, Aa and aa."""
    pairs = {word for word in words if len(word.replace("/", "")) == 2}
    mixed = {x.casefold() for x in pairs if x[0] == x[-1].swapcase() != x[-1]}
    pairs = {word for word in pairs if word.casefold() in mixed}
    others = {word.casefold() for word in words if alleles(word)} - mixed
    if len(pairs) > len(mixed) and not any(x[0] != x[-1] for x in others):  # aA is Aa
        either_order = pairs | {word[::-1] for word in pairs}
        return {word: "=" + "".join(sorted(word)) for word in either_order}
    if not numbers and len(set(map(str.casefold, words))) == 1 < len(words):
        return {word: "=" + word for word in words}
    return {}


def _with_levels(reading: Reading, levels: Sequence[str]) -> Reading:
    """A declared level is a value of its own, even where a rule would drop or merge it."""
    cells = list(map(cell_of, levels))
    reading = replace(reading, calls=reading.calls and {*cells} <= {0, 1, 2})
    keys = list(map(reading.key, cells))
    lost = {None, *(key for key, n in Counter(keys).items() if n > 1)}
    own = {cell: f"={cell}" for cell, key in zip(cells, keys) if key in lost}
    reading = replace(reading, apart={**reading.apart, **own})
    shown = dict(zip(map(reading.key, cells), levels))
    if len(shown) < max(1, len(levels)) or {"", "?", *reading.declared.na} & {*levels}:
        raise InputError("--levels needs distinct values that are not missing")
    return replace(reading, shown=shown)
