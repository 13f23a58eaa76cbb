"""Doubts about a column's cells. Each function gives the texts that raise one.

Those in STOPS end the run, and those in REMARKS are lines of the summary.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..messages import InputError, Loss, quote, some, typed
from .cells import CURRENCY, DASHES, EITHER_WAY, GAP_OR_WORD, alleles, amount, number
from .columns import Cell, Key, Reading, commonest, decimal_mark
from .table import Column, Table
from .text import ESCAPED, in_another_encoding


@dataclass(frozen=True, eq=False)
class Seen:
    """A column's distinct texts, and how they were read. The doubts share its views."""

    table: Table
    texts: Sequence[str]
    cells: Sequence[Cell]
    keys: Sequence[Key]
    reading: Reading
    training: Mapping[Key, int] | None = None  # its levels, if this is a test column

    @cached_property
    def categories(self) -> dict[str, Key]:
        """The key of each text that is not a gap, unless these are measurements."""
        pairs = () if self.reading.measured else zip(self.texts, self.keys)
        return {text: key for text, key in pairs if key is not None}

    @cached_property
    def units(self) -> dict[str, str | None]:
        """Of each measurement that is no gap or plain number; None if it is no number."""
        if not self.reading.measured or str not in set(map(type, self.cells)):
            return {}
        found = zip(self.texts, self.cells, self.keys)
        words = {t: x for t, x, key in found if isinstance(x, str) and key is not None}
        amounts = {t: amount(x, self.reading.unit_has_case) for t, x in words.items()}
        return {text: x.unit if x else None for text, x in amounts.items()}


def gap_or_value(c: Seen) -> list[str]:
    """A mark for a gap that is also a word, among categories that were not declared.

    Takes null among any words, None among a few numerals, NA among codes such as EU, and
    - as a third class. Leaves None among words, NA among colours, and - beside +.
    """
    found = [x for x, key in c.categories.items() if GAP_OR_WORD.fullmatch(str(key))]
    if c.reading.numbers:
        found += [text for text, key in c.categories.items() if key == "none"]
    if c.reading.any_mark or c.reading.declared.levels:
        return [text for text in found if c.categories[text] not in c.reading.shown]
    values = {*c.categories, *c.reading.shown.values()}
    if "NA" in c.texts and "na" not in c.reading.gaps and _are_codes(values):
        found.append("NA")
    classes = {*c.reading.shown, *c.categories.values()}
    if c.reading.declared.role == "class" and len(classes) > 2:
        found += [] if "+" in "".join(values) else DASHES.intersection(c.texts)
    return found


def _are_codes(values: set[str]) -> bool:
    """Whether NA would fit in, as North America or Namibia.

    >>> _are_codes({"EU", "AS"}), _are_codes({"MM", "MN", "NN"})
    (True, False)
    """
    pairs = [value for value in values if re.fullmatch("[A-Z][A-Z]", value)]
    genotypes = all(map(alleles, pairs)) or len({*"".join(pairs)}) == 2 < len(pairs)
    regions = not values.isdisjoint({"EU", "EMEA", "APAC", "LATAM"})
    return regions or (2 * len(pairs) > len(values) and not genotypes)


def outside_levels(c: Seen) -> list[str]:
    """Takes a training value that --levels lacks. Leaves a test value, which is unseen."""
    pairs = c.categories.items() if c.reading.declared.levels and not c.training else ()
    return [text for text, key in pairs if key not in c.reading.shown]


def no_number(c: Seen) -> list[str]:
    """Takes <0.01 among measurements. Leaves $5."""
    return [text for text, unit in c.units.items() if unit is None]


def other_unit(c: Seen) -> list[str]:
    """Takes 5 g among milligrams, and 5 mg among bare numbers. Leaves $5 among those.

    A bare 0 fits any unit. A bare number fits beside %, unless it may be a proportion.
    """
    dressed = {text: unit for text, unit in c.units.items() if unit}
    unit = c.reading.unit or commonest(dressed.values())
    others = [text for text in dressed if dressed[text] != unit]
    if others or not unit or not c.reading.measured or CURRENCY.fullmatch(unit):
        return others
    bare = {text: x for text, x in zip(c.texts, c.keys) if x and text not in dressed}
    if unit == "%":
        small = all(abs(float(x)) <= 1 for x in bare.values())
        return list(dressed if c.reading.proportions else bare if small else ())
    lone = len(dressed) == 1 and not c.reading.unit
    return list(dressed if lone or len(dressed) <= len(bare) else bare)


def unit_in_another_case(c: Seen) -> list[str]:
    """Takes MW among mW. Leaves kW."""
    first = {c.reading.unit.lower(): c.reading.unit}
    return [x for x, u in c.units.items() if u and first.setdefault(u.lower(), u) != u]


def unit_of_training(c: Seen) -> list[str]:
    """Takes a test column that is mostly in another unit. Leaves a few such cells."""
    texts = other_unit(c) if c.training is not None else []
    return texts if 2 * len(texts) > len(c.texts) else []


def either_way(c: Seen) -> list[str]:
    """Takes 1,234 between tabs, and 1.234 too between semicolons. Leaves it beside 1,5."""
    detected = c.reading.measured and c.reading.declared.kind == "detect"
    if not (detected and c.table.decimal_comma):
        return []
    marks = {".", ","} if c.table.heading.delimiter == ";" else {","}
    texts = [x for x in c.texts if {*EITHER_WAY.findall(x)} & marks]
    return texts if texts and not decimal_mark(c.texts, c.table, c.reading.mark) else []


def case_of_bytes(c: Seen) -> list[str]:
    """Takes 8-bit texts whose upper bytes are 32 apart, as most encodings' cases are.

    Leaves those that differ in an ASCII letter's case, which is certain.
    """
    twins: dict[bytes, dict[str, str]] = {}
    for text in filter(ESCAPED.search, [*c.reading.shown.values(), *c.categories]):
        folded = bytes(x | 32 for x in text.encode(errors="surrogateescape"))
        sure = re.sub("(?<![\udc80-\udcff])[A-Z]", lambda m: m[0].lower(), text)
        twins.setdefault(folded, {})[sure] = text
    doubtful = (own.values() for own in twins.values() if len(own) > 1)
    return [text for texts in doubtful for text in texts if text in c.texts]


def unseen(c: Seen) -> list[str]:
    """Takes a test value that training lacks. Leaves another spelling of one that it has."""
    pairs = () if c.training is None else c.categories.items()
    return [x for x, key in pairs if key not in (c.training or ())]


def other_encoding(c: Seen) -> list[str]:
    """Takes an unseen 8-bit text where training's is UTF-8. Leaves one in ASCII."""
    return [x for x in unseen(c) if in_another_encoding(x, c.reading.shown.values())]


def gap_marks(c: Seen) -> list[str]:
    """Leaves the usual ones: empty, ?, the user's own, and PLINK's in a .raw."""
    usual = {"", "?", *c.reading.declared.na}
    if c.reading.declared.role in ("snp", "sex", "phenotype"):
        usual |= {"NA", "0", "-9"}
    pairs = zip(c.texts, c.keys) if None in c.keys else ()
    return [text for text, key in pairs if key is None and text not in usual]


def other_spellings(c: Seen) -> list[str]:
    pairs = () if c.reading.calls else c.categories.items()
    return [text for text, key in pairs if c.reading.shown.get(key, text) != text]


def dressed_numbers(c: Seen) -> list[str]:
    commas = c.reading.measured and "," in "".join(c.texts)
    dressed = [text for text in c.units if number(text) is None]
    return dressed or [text for text in c.texts if commas and "," in text]


def dosages(c: Seen) -> list[str]:
    return [x for x in c.categories if c.reading.calls and (number(x, True) or 0) % 1]


Doubts = dict[Callable[[Seen], list[str]], str]
_STRAY = "; correct or delete the line, or use {na} for a gap or --categorical {column}"
_CASE = "write them alike, or use --ignore-case, which makes AA and Aa one value too"
_ENCODING = "save both files in one encoding, and give --encoding unless it is UTF-8"
STOPS: Doubts = {  # each follows "line 7: 'x' in 'dose'"
    gap_or_value: "may be a value or a gap; --levels {levels} keeps it, {na} drops it",
    outside_levels: "is not one of its --levels; add it, or use {na}",
    unit_in_another_case: "may have a unit in another case; " + _CASE,
    no_number: "is not a number, among measurements" + _STRAY,
    unit_of_training: "is not written in training's unit; convert the column",
    other_unit: "is not written in the unit of the others" + _STRAY,
    either_way: "may have a thousands mark; save it without, or use --numeric {column} if not",
    case_of_bytes: "may differ only in letter case; give --encoding",
    other_encoding: "is not in training's encoding; " + _ENCODING,
}
REMARKS: Doubts = {  # each precedes its examples
    gap_marks: "read as gaps",
    other_spellings: "read as another spelling of a value",
    dressed_numbers: "read as numbers",
    dosages: "dosages rounded to the nearest call",
    unseen: Loss("unseen in training, so not used"),
}


def settle(c: Seen, name: str, column: Column[str]) -> dict[str, str]:
    """Stop at the first doubt that stops. Else give each remark, with an example."""
    for doubt, message in STOPS.items():
        if texts := doubt(c):
            levels = dict.fromkeys([*sorted(c.reading.shown.values()), texts[0]])
            cause = message.format(
                column=typed([name]),
                na="--na=" + typed(texts if len(texts) < 6 else texts[:1]),
                levels=typed(levels, name + "="),
            )
            where = c.table.where(column.cells().index(texts[0]))
            raise InputError(f"{where}: {quote(texts[0])} in {quote(name)} {cause}")
    found = {said: texts[0] for doubt, said in REMARKS.items() if (texts := doubt(c))}
    if REMARKS[unseen] in found and c.reading.declared.role in ("class", "phenotype"):
        found["unseen in training, so counted as wrong"] = found.pop(REMARKS[unseen])
    return found


def remarks(source: str, found: Mapping[str, Mapping[str, str]]) -> list[str]:
    """One line for each kind, from what `settle` gave for each column. A Loss stays one."""
    examples: dict[str, list[str]] = {}
    for name, own in found.items():
        for said, text in own.items():
            examples.setdefault(said, []).append(f"{quote(text)} in {quote(name)}")
    return [type(k)(f"{source}: {k}: {some(x)}") for k, x in examples.items()]
