"""What the cells of a column mean: which are gaps, which numbers, and which one value.

A `Reading` is learnt from a training column's distinct cells. It gives any cell a key,
by which it is compared: a number, a word, or None for a gap. The rules are those of
docs/input.md, "Types and missing values".
"""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast

from ..messages import InputError
from . import cells as marks
from .cells import FEW, GAP, GAP_OR_WORD, alleles, amount, bare, number
from .table import Column, Table

Cell = str | float  # a plain number, or a bare word
Key = str | float | None
Words = set[str]
Keyed = Column[Key]

NINES = {1.0 - 10**k for k in range(1, 10)} | {-99.9, -999.9, -99.99, -999.99, -9999.9}
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14}+)(?:\.\d++)?(?:[eE]-\d++)?")  # as most are


class Declared(NamedTuple):
    """What the options and the file's format say of a column."""

    kind: str = "detect"  # or numeric, or categorical
    levels: tuple[str, ...] | None = None
    role: str = "predictor"  # or class; in a .raw phenotype, sex or snp
    na: tuple[str, ...] = ()
    ignore_case: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    """A saved model holds these. A field that it lacks has its default, so keep those."""

    declared: Declared
    gaps: Collection[Key] = ()  # more words, in lower case, and numbers
    any_mark: bool = True  # so even a mark that is also a word is a gap
    apart: Mapping[Cell, str] = field(default_factory=dict)  # cells with their own key
    genotypes: bool = False  # so the order of two alleles is nothing
    numbers: bool = False  # so a number may be dressed
    measured: bool = False  # so the numbers are cut into bins
    calls: bool = False  # so the numbers are rounded to 0, 1 or 2
    unit: str = ""  # the commonest
    unit_has_case: bool = False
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
            is_gap = GAP.fullmatch(cell) or cell.casefold() in self.gaps
            if is_gap or (self.any_mark and GAP_OR_WORD.fullmatch(cell)):
                return None
            found = amount(cell, self.unit_has_case) if self.numbers else None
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
    shown = marks.decimal_marks(texts) or {*(known or table.decimal_marks)}
    if len(shown) == 1:
        return min(shown)
    return None if table.decimal_comma else "."


def cells_of(texts: Sequence[str], table: Table, known: Reading) -> list[Cell]:
    """Each text as a plain number or a bare word."""
    joined, groups = "\n".join(texts), marks.EITHER_WAY
    if (table.decimal_comma or "," in joined) and groups.search(joined):
        mark = decimal_mark(texts, table, known.mark)
        thousands = {".": ",", ",": ".", None: ""}[mark]
        texts = [groups.sub(lambda m: m[0].replace(thousands, ""), x) for x in texts]
    if na := {*table.heading.na}.difference(known.declared.levels or ()):
        texts = ["" if text in na else text for text in texts]
    return [float(text) if _PLAIN.fullmatch(text) else cell_of(text) for text in texts]


def cell_of(text: str) -> Cell:
    """A number with a leading zero is a word, until its column shows otherwise.

    >>> cell_of("1,5"), cell_of("007")
    (1.5, '007')
    """
    padded = text[:1] == "0" and text[1:2].isdigit() and text.strip("0")
    if not padded and (value := number(text, True)) is not None:
        return value
    word = bare(text)
    return word if word == text else cell_of(word)


def is_measured(values: Iterable[float]) -> bool:
    """Whether some number has a fraction, or there are more than a few.

    >>> is_measured([1, 1.5]), is_measured([0, 1, 2])
    (True, False)
    """
    seen = set()
    for value in values:
        seen.add(value)
        if value % 1 or len(seen) > FEW:
            return True
    return False


def far_nines(values: Iterable[float]) -> set[float]:
    """Those of -9, -99, ... that lie further from the other values than their range.

    >>> -9 in far_nines([0, 2]), -9 in far_nines([-4, 3])
    (True, False)
    """
    if not (others := [x for x in values if x not in NINES]):
        return set()
    low, high = min(others), max(others)
    return {x for x in NINES if max(low - x, x - high) > max(high - low, 1)}


def is_text(numbers: Sequence[float], words: int) -> bool:
    """Whether so many distinct words make a column text, and are no strays among numbers.

    They must be the most, or be many among whole numbers as long as a ticket's.

    >>> is_text(range(10_000, 10_100), words=20), is_text(range(100), words=20)
    (True, False)
    """
    codes = max(numbers, default=0) >= 10_000 and not any(x % 1 for x in numbers)
    return words > (max(FEW, len(numbers) / 10) if codes else len(numbers))


def commonest(units: Iterable[str | None]) -> str:
    """The unit of most of a column's numbers; of equals, the first by code point.

    >>> commonest(["mg", "", "", "g", "mg"]), commonest([""])
    ('mg', '')
    """
    counts = Counter(filter(None, units))
    return max(sorted(counts), key=counts.__getitem__, default="")


def are_dosages(values: Sequence[float], declared: Declared) -> bool:
    """Whether a SNP's numbers are from 0 to 2, give or take a program's rounding.

    >>> [are_dosages([0, x], Declared(role="snp")) for x in (2.001, 3)]
    [True, False]
    """
    snp = declared.role == "snp" and declared.kind != "numeric"
    return snp and all(-0.1 < x < 2.1 for x in values)


def told_by_zeros(plain: Sequence[float], words: Words) -> dict[Cell, str]:
    """Keys for the numbers with leading zeros, if one is there in two spellings.

    >>> told_by_zeros([1], {"01"}), told_by_zeros([2], {"01"})
    ({'01': '01'}, {})
    """
    padded = [word for word in words if word.isdecimal()]
    twins = len({*map(number, padded)}.difference(plain)) < len(padded)
    return {word: word for word in padded if twins}


def are_genotypes(words: Collection[str]) -> bool:
    """Whether most are pairs of alleles, and one is of two alike.

    >>> are_genotypes(["AA", "GA", "AG"]), are_genotypes(["AB", "BA", "none"])
    (True, False)
    """
    pairs = [pair for pair in map(alleles, words) if pair]
    return 2 * len(pairs) > len(words) and any(a == b for a, b in pairs)


def are_ratios(words: Collection[str]) -> bool:
    """Whether a pair without 0 is there in both orders, and only 1/1 is of two alike.

    >>> [are_ratios({"1/1", "1/2", "2/1", x}) for x in ("1/4", "2/2")]
    [True, False]
    """
    turned = [x for x in words if re.fullmatch("[1-9]/[1-9]", x) and x[::-1] in words]
    return len(turned) > 1 and [x for x in turned if x == x[::-1]] == ["1/1"]


def no_calls(genotypes: Iterable[str]) -> set[Key]:
    """The gaps among these genotypes. 0/0 is none beside 0/1, nor is -/- beside A/-.

    >>> "0/0" in no_calls(["AA", "0/0"]), "0/0" in no_calls(["0/1", "0/0"])
    (True, False)
    """
    seen = {x for pair in map(alleles, genotypes) if pair != ["0", "0"] for x in pair}
    real = {"0/0" if x.isdigit() else f"{x}/{x}" for x in seen or "0"}
    return {0, "0/0", *marks.NO_CALLS} - real


def told_by_case(words: Words) -> dict[Cell, str]:
    """Keys for AA, Aa and aa; and for words that would else be the column's one value.

    >>> told_by_case({"a", "A"})["A"], told_by_case({"a", "A", "b"})
    ('=A', {})
    """
    pairs = {word for word in words if len(word.replace("/", "")) == 2}
    mixed = {x.casefold() for x in pairs if x[0] == x[-1].swapcase() != x[-1]}
    pairs = {word for word in pairs if word.casefold() in mixed}
    others = {word.casefold() for word in words if alleles(word)} - mixed
    if len(pairs) > len(mixed) and not any(x[0] != x[-1] for x in others):  # aA is Aa
        return {x: "=" + "".join(sorted(x)) for xy in pairs for x in (xy, xy[::-1])}
    alone = len(set(map(str.casefold, words))) == 1 < len(words)
    return {word: "=" + word for word in words if alone}


def learn_reading(cells: Sequence[Cell], declared: Declared) -> Reading:
    """From a column's cells, and its declared levels."""
    levels, tokens = declared.levels or (), list(map(cell_of, declared.na))
    gaps: set[Key] = {x.casefold() if isinstance(x, str) else x for x in tokens}
    cells = [*cells, *map(cell_of, levels)]
    numbers = [x for x in cells if not isinstance(x, str) and x not in gaps]
    words = {x for x in cells if isinstance(x, str) and not GAP.fullmatch(x)}
    words = {x for x in words.difference(tokens) if not GAP_OR_WORD.fullmatch(x)}
    from_plink = declared.role not in ("predictor", "class")
    reading = Reading(declared, gaps, any_mark=from_plink)
    kept = {word for word in words if word.casefold() not in gaps}
    reading = _as_numbers(reading, numbers, kept) or _as_words(reading, numbers, words)
    if declared.role in ("phenotype", "sex"):  # PLINK's codes for no entry
        others = set(map(reading.key, cells)) - {None, -9, 0}
        codes = {-9, 0} if others == {1, 2} or declared.role == "sex" else {-9}
        reading = replace(reading, gaps={*reading.gaps, *codes})
    return reading if declared.levels is None else _with_levels(reading, levels)


def _as_numbers(reading: Reading, plain: list[float], words: Words) -> Reading | None:
    """The reading if the column is one of numbers, even with a few other cells."""
    kind, _, role, _, ignore_case = reading.declared
    amounts = {word: x for word in words if (x := amount(word, not ignore_case))}
    units = Counter(x.unit for x in amounts.values() if x.unit)
    unit = commonest(units.elements())
    dressed = {word: x.value for word, x in amounts.items() if x.unit in ("", unit)}
    gaps = {word for word in words if word.casefold() in marks.GAPS_AMONG_NUMBERS}
    others, values = words - gaps - dressed.keys(), [*plain, *dressed.values()]
    if not (nines := far_nines(values)).isdisjoint(values):
        values = [value for value in values if value not in nines]
    calls = are_dosages(values, reading.declared)
    short = [x for x in units if " " not in x]  # mW and MW, but no 5 Spring Street
    cased = len(set(map(str.lower, short))) < len(short) and not any(plain)
    measured = kind == "numeric"
    if kind == "detect" and not calls and (cased or is_measured(values)):
        # A limit such as <0.01 is no word, nor is a number in a second unit.
        strays = sum(word[0] not in "<>≤≥~" for word in others)
        strays -= sum(n for _, n in units.most_common(2)[1:])
        measured = cased or not is_text(values, strays)
    if not measured and (others or not values or (unit and (gaps or any(plain)))):
        return None  # as 2, 4, 5more are words
    sure, more = reading.any_mark or measured, marks.GAPS_AMONG_NUMBERS
    if not sure:  # see doubts.gap_or_value
        more = more - {"none", *(marks.DASHES if role == "class" else ())}
    return Reading(
        reading.declared,
        gaps={*reading.gaps, *nines, *more},
        any_mark=sure,
        apart={} if measured or role != "predictor" else told_by_zeros(plain, words),
        numbers=True,
        measured=measured,
        calls=calls,
        unit=unit,
        unit_has_case=not ignore_case,
        proportions=not unit and all(-1 <= x <= 1 for x in values),
    )


def _as_words(reading: Reading, numbers: list[float], words: Words) -> Reading:
    gaps = {*reading.gaps, *(far_nines(numbers) if {*numbers} - NINES else NINES)}
    if not reading.declared.ignore_case:
        reading = replace(reading, apart=told_by_case(words))
    calls = [word for word in words if word.casefold() not in marks.NO_CALLS]
    if not are_genotypes(calls):
        return replace(reading, gaps=gaps)
    sure = reading.any_mark or not any("null" in alleles(word) for word in calls)
    real = not are_ratios(calls) and not any(map(marks.NO_GENOTYPE.fullmatch, calls))
    return replace(reading, gaps=gaps | no_calls(calls), genotypes=real, any_mark=sure)


def _with_levels(reading: Reading, levels: Sequence[str]) -> Reading:
    """A declared level is a value of its own, even where a rule would drop or merge it."""
    cells = list(map(cell_of, levels))
    reading = replace(reading, calls=reading.calls and {*cells} <= {0, 1, 2})
    keys = list(map(reading.key, cells))
    lost = {None, *(key for key, n in Counter(keys).items() if n > 1)}
    own = {cell: f"={cell}" for cell, key in zip(cells, keys) if key in lost}
    reading = replace(reading, apart={**reading.apart, **own})
    shown = dict(zip(map(reading.key, cells), levels))
    if len(shown) < max(1, len(levels)) or {"", "?"} & {*levels}:
        raise InputError("--levels needs distinct values that are not missing")
    return replace(reading, shown=shown)
