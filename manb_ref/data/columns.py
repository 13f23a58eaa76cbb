"""What the cells of a column mean: which are gaps, which numbers, and which one value.

A `Reading` is learnt from a training column's distinct texts. It gives any text a key,
by which it is compared: a number, a word, or None for a gap.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ..messages import InputError
from .cells import (
    EITHER_WAY,
    Amount,
    alleles,
    amount,
    bare,
    decimal_marks,
    is_currency,
    is_gap,
    is_gap_among_genotypes,
    is_gap_among_numbers,
    number,
)
from .table import Table

FEW = 10  # distinct values: no more are categories, and never an identifier
NINES = frozenset(
    [1.0 - 10**k for k in range(1, 10)]
    + [float(f"-{'9' * a}.{'9' * b}") for a in range(2, 6) for b in range(1, 4)]
)

Key = str | float | None


class Declared(NamedTuple):
    """What the options and the file's format say of a column."""

    kind: Literal["detect", "numeric", "categorical"] = "detect"
    levels: tuple[str, ...] | None = None
    role: Literal["predictor", "class", "phenotype", "sex", "snp"] = "predictor"
    na: tuple[str, ...] = ()
    ignore_case: bool = False


class Cells(NamedTuple):
    """A column's distinct texts, after a first look."""

    texts: Sequence[str]
    plain: Sequence[float | None]  # the number, where a text is a plain decimal
    words: Mapping[str, str]  # the bare spelling of each of the other texts
    thousands: str  # the mark that groups digits; "" if none is known to

    def amounts(self) -> dict[str, Amount]:
        found = ((text, amount(x, self.thousands)) for text, x in self.words.items())
        return {text: one for text, one in found if one}


@dataclass(frozen=True, eq=False)
class Reading:
    declared: Declared
    gaps: frozenset[Key] = frozenset()  # more words, in lower case, and numbers
    apart: Mapping[str, str] = field(default_factory=dict)  # words with their own key
    genotypes: bool = False  # so the order of two alleles is nothing
    numbers: bool = False  # so cells are compared by value
    measured: bool = False  # so the numbers are cut into bins
    calls: bool = False  # so the numbers are rounded to 0, 1 or 2
    units: frozenset[str] = frozenset({""})  # that a number may have; "" is none
    proportions: bool = False  # whether all the numbers are bare, and from -1 to 1
    thousands: str = ""
    shown: Mapping[Key, str] = field(default_factory=dict)  # a category's spelling

    def keys(self, cells: Cells) -> list[Key]:
        if self.measured and "" in self.units and not self.declared.na:
            quick = zip(cells.texts, cells.plain)  # most cells then need no second look
            return [
                self.key(text, cells.thousands) if x is None or x in self.gaps else x
                for text, x in quick
            ]
        return [self.key(text, cells.thousands) for text in cells.texts]

    def key(self, text: str, thousands: str = "") -> Key:
        word = bare(text)
        if text in self.declared.na:
            return None
        if word in self.apart:
            return self.apart[word]
        value = None if thousands and thousands in word else number(word, True)
        if value is None and self._is_gap(word):
            return None
        found = None if value is None else Amount(value, "")
        if self.numbers and not found:
            found = amount(word, thousands)
        if found and found.value in self.gaps:
            return None
        if found and self.numbers and (found.unit in self.units or found == (0, "")):
            return self._call(found.value)
        if self.genotypes and (pair := alleles(word.casefold())):
            return "/".join(pair)
        return word.casefold() if value is None else re.sub(r"\.0+$", "", word)

    def _is_gap(self, word: str) -> bool:
        return (
            is_gap(word)
            or word.casefold() in self.gaps
            or (self.numbers and is_gap_among_numbers(word))
            or (self.genotypes and is_gap_among_genotypes(word) and word != "0/0")
        )

    def _call(self, value: float) -> float:
        """Halves go to 1, so that it does not matter which allele is counted."""
        if not self.calls or not 0 <= value <= 2:
            return value
        return 0.0 if value < 0.5 else 2.0 if value > 1.5 else 1.0


def examine(texts: Sequence[str], table: Table, usual_thousands: str = "") -> Cells:
    """`usual_thousands` serves where neither the column nor its table shows the mark."""
    joined = "\n".join(texts)
    thousands = usual_thousands if table.decimal_comma else ","
    if table.decimal_comma or "," in joined:
        decimal = decimal_marks(joined)
        if not decimal and EITHER_WAY.search(joined) and len(table.decimal_marks) == 1:
            decimal = table.decimal_marks
        if decimal:
            thousands = "".join({".", ","} - decimal)
    plain = [None if thousands and thousands in x else number(x, True) for x in texts]
    words = {text: bare(text) for text, value in zip(texts, plain) if value is None}
    return Cells(texts, plain, words, thousands)


def learn_reading(cells: Cells, declared: Declared) -> Reading:
    """Declared levels must be among the cells."""
    tokens: set[Key] = {bare(token).casefold() for token in declared.na}
    tokens |= {value for token in declared.na if (value := number(token)) is not None}
    if declared.role == "sex":
        tokens |= {0, -9}
    reading = Reading(declared, frozenset(tokens), thousands=cells.thousands)
    words = {
        text: word
        for text, word in cells.words.items()
        if not is_gap(word) and word.casefold() not in tokens
    }
    reading = _as_numbers(reading, cells, words) or _as_words(reading, cells, words)
    if declared.role == "phenotype":  # PLINK's codes for no phenotype
        others = set(reading.keys(cells)) - {None, -9, 0}
        marks = {-9, 0} if others == {1, 2} else {-9}
        reading = replace(reading, gaps=reading.gaps | marks)
    return (
        reading if declared.levels is None else _with_levels(reading, declared.levels)
    )


def is_measured(values: Iterable[float]) -> bool:
    """Whether some number has a fraction, or there are more than a few."""
    seen = set()
    for value in values:
        seen.add(value)
        if value % 1 or len(seen) > FEW:
            return True
    return False


def _as_numbers(
    reading: Reading, cells: Cells, words: Mapping[str, str]
) -> Reading | None:
    """The reading if the column is one of numbers, even with a few other cells."""
    kind, role, tokens = reading.declared.kind, reading.declared.role, reading.gaps
    amounts = cells._replace(words=words).amounts()
    units = shared_units(cells.plain, amounts.values(), tokens)
    values = [x for x in cells.plain if x is not None and x not in tokens]
    strays = {}
    for text, word in words.items():
        if text in amounts and (
            amounts[text].unit in units or amounts[text] == (0, "")
        ):
            values.append(amounts[text].value)
        elif not is_gap_among_numbers(word):
            strays[text] = word
    nines = _far_nines(values)
    if not nines.isdisjoint(values):
        values = [x for x in values if x not in nines]
    low, high = min(values, default=0), max(values, default=0)
    calls = role == "snp" and kind != "numeric" and 0 <= low <= high <= 2
    measured = kind == "numeric" or (
        kind == "detect" and not calls and is_measured(values)
    )
    if kind != "numeric":
        if strays and not (measured and _outnumber(len(values), strays, amounts)):
            return None
        # Beside 5 mg and 10 mg, or alone, None is a category.
        if (
            not measured
            and len(words) > len(amounts)
            and (not values or "" not in units)
        ):
            return None
    padded = {} if measured or role in ("class", "phenotype") else _padded(cells)
    return replace(
        reading,
        gaps=tokens | nines,
        apart=padded,
        numbers=True,
        measured=measured,
        calls=calls,
        units=units,
        proportions=units == {""} and -1 <= low <= high <= 1,
    )


def shared_units(
    plain: Iterable[float | None], amounts: Collection[Amount], gaps: Collection[Key]
) -> frozenset[str]:
    """What may follow a number here; "" is nothing.

    A unit must be on every number, since a bare one might be in another. A currency
    need not be, nor % unless the bare numbers could be proportions.
    """
    counts = Counter(one.unit for one in amounts if one.unit)
    if not counts:
        return frozenset({""})
    unit = max(sorted(counts), key=counts.__getitem__)
    numbers = [*plain, *(one.value for one in amounts if not one.unit)]
    without = [x for x in numbers if x and x not in gaps and x not in NINES]
    if without and (is_currency(unit) or (unit == "%" and max(map(abs, without)) > 1)):
        return frozenset({"", unit})
    return frozenset({unit if counts[unit] > len(without) else ""})


def _far_nines(values: Iterable[float]) -> frozenset[float]:
    """Those of -9, -99, ... that lie further from the other values than their range."""
    others = [x for x in values if x not in NINES]
    if not others:
        return frozenset()
    low, high = min(others), max(others)
    return frozenset(x for x in NINES if max(low - x, x - high) > max(high - low, 1))


def _outnumber(
    numbers: int, strays: Mapping[str, str], amounts: Mapping[str, Amount]
) -> bool:
    """Whether these are measurements with some other cells, rather than codes.

    A limit such as <0.01, or a number in one other unit, sides with the numbers.
    """
    units = Counter(amounts[text].unit for text in strays if text in amounts)
    limits = sum(
        bool(re.match(r"[<>≤≥~]=? ?[-.]?\d", word)) for word in strays.values()
    )
    others = len(strays) - limits - max(units.values(), default=0)
    return others <= numbers and others <= max(FEW, numbers / 10)


def _padded(cells: Cells) -> dict[str, str]:
    """Codes such as 01, where the column has 1 as well."""
    numbers = [pair for pair in zip(cells.texts, cells.plain) if pair[1] is not None]
    padded = {text: x for text, x in numbers if re.match(r"[-+]?0\d", text)}
    others = {x for text, x in numbers if text not in padded}
    clash = len(set(padded.values()) - others) < len(padded)
    return {text: "=" + text for text in padded if clash}


def _as_words(reading: Reading, cells: Cells, words: Mapping[str, str]) -> Reading:
    numbers = [x for x in cells.plain if x is not None and x not in reading.gaps]
    gaps = reading.gaps | (_far_nines(numbers) if {*numbers} - NINES else NINES)
    spellings = set(words.values())
    apart = {}
    if not reading.declared.ignore_case:
        everything = {x for t, x in cells.words.items() if t not in reading.declared.na}
        apart = _told_by_case({x for x in everything if not is_gap(x)}, bool(numbers))
    if spellings & {"++", "+-"}:  # a scale of signs
        apart |= {sign: "=" + sign for sign in ("--", "---")}
    calls = [alleles(x.upper()) for x in spellings if not is_gap_among_genotypes(x)]
    if "0/0" in spellings and any(pair and pair[0].isdigit() for pair in calls):
        calls.append(["0", "0"])
    homozygous = any(pair and pair[0] == pair[1] for pair in calls)
    genotypes = homozygous and 2 * sum(map(bool, calls)) > len(calls)
    if genotypes:
        seen = {allele for pair in calls for allele in pair}
        if any(map(str.isdigit, seen)):
            apart |= {"0/0": "0/0", "0|0": "0/0"}
        else:
            gaps |= {0, "0/0"}
        if "-" in seen:  # a deletion
            apart["-/-"] = "-/-"
    return replace(reading, gaps=gaps, apart=apart, genotypes=genotypes)


def _told_by_case(words: Collection[str], has_numbers: bool) -> dict[str, str]:
    """Keys for the words that only letter case tells apart, as it does AA, Aa and aa."""
    short = {word for word in words if len(word.replace("/", "")) == 2}
    mendel = any(
        word[0] != word[-1] and word[0] == word[-1].swapcase() for word in short
    )
    for group in [words] * (not has_numbers) + [short] * mendel:
        if len(group) > 1 and len({word.casefold() for word in group}) == 1:
            keys = {word: "=" + word for word in group}
            if mendel:  # aA is Aa
                keys = {
                    x: "=" + "".join(sorted(x)) for w in group for x in (w, w[::-1])
                }
            return keys
    return {}


def _with_levels(reading: Reading, levels: Sequence[str]) -> Reading:
    """A declared level is a value of its own, even where a rule would drop or merge it."""
    keys = [reading.key(level, reading.thousands) for level in levels]
    shared = {key for key, n in Counter(keys).items() if n > 1 or key is None}
    same_number = any(isinstance(key, float) for key in shared) and not reading.calls
    missing = {"", "?", *reading.declared.na} & {*levels}
    folded = {x.casefold() if reading.declared.ignore_case else x for x in levels}
    if not levels or len(folded) < len(levels) or same_number or missing:
        raise InputError("--levels needs distinct values that are not missing")
    own = {bare(x): "=" + bare(x) for x, key in zip(levels, keys) if key in shared}
    calls = reading.calls and {*levels} <= {"0", "1", "2"}
    apart = {**reading.apart, **own} if calls == reading.calls else reading.apart
    reading = replace(reading, apart=apart, calls=calls)
    return replace(
        reading, shown={reading.key(x, reading.thousands): x for x in levels}
    )


def for_test(reading: Reading, cells: Cells, na: tuple[str, ...]) -> Reading:
    """Training's reading, for a test column that may dress its numbers in its own way."""
    if tokens := tuple(token for token in na if token not in reading.declared.na):
        declared = reading.declared._replace(na=reading.declared.na + tokens)
        gaps = reading.gaps | (
            {*map(str.casefold, tokens), *map(number, tokens)} - {None}
        )
        reading = replace(reading, declared=declared, gaps=gaps)
    if not reading.numbers or (not cells.words and "" in reading.units):
        return reading
    amounts = cells.amounts()
    units = shared_units(cells.plain, amounts.values(), reading.gaps)
    ours, theirs = max(reading.units), max(units)
    if ours and theirs:
        agree = ours == theirs
    elif theirs == "%":
        agree = not reading.proportions
    elif theirs:  # one cell does not show that all share a unit
        agree = is_currency(theirs) or (reading.measured and len(amounts) > 1)
    else:
        agree = ours != "%" or any(
            abs(x) > 1 for x in cells.plain if x and x not in NINES
        )
    return replace(reading, units=units | (reading.units - {""})) if agree else reading
