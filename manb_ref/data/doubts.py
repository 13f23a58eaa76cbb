"""Doubts about a column's cells. Each is one entry of DOUBTS, and is read or stops the run."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ..messages import InputError, quote, quoted, some
from .cells import CURRENCY, EITHER_WAY, Amount, alleles, amount, number
from .coding import Coding
from .columns import Cell, Key, Reading, decimal_mark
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
    training: Coding | None = None  # if this is a test column

    @cached_property
    def categories(self) -> dict[str, Key]:
        """The key of each text that is not a gap, unless these are measurements."""
        pairs = () if self.reading.measured else zip(self.texts, self.keys)
        return {text: key for text, key in pairs if key is not None}

    @cached_property
    def dressed(self) -> dict[str, str]:
        """The word in each measurement that is neither a gap nor a plain number."""
        if not self.reading.measured or str not in set(map(type, self.cells)):
            return {}
        found = zip(self.texts, self.cells, self.keys)
        return {t: x for t, x, key in found if isinstance(x, str) and key is not None}

    @cached_property
    def amounts(self) -> dict[str, Amount]:
        """Those of `dressed` that are numbers."""
        return {text: x for text, word in self.dressed.items() if (x := amount(word))}


def _na_among_codes(c: Seen) -> list[str]:
    """NA may be North America or Namibia."""
    declared = c.reading.declared
    if "NA" not in c.texts or c.training or declared.levels or "na" in c.reading.gaps:
        return []
    codes = c.categories
    pairs = [code for code in codes if re.fullmatch("[A-Z][A-Z]", code)]
    genotypes = all(map(alleles, pairs)) or len({*"".join(pairs)}) == 2 < len(pairs)
    likely = 2 * len(pairs) > len(codes) and not genotypes
    return ["NA"] if likely or {"EU", "EMEA", "APAC", "LATAM"} & {*codes} else []


def _dash_among_classes(c: Seen) -> list[str]:
    """It may be "no finding", or no entry. Beside one other class, or a +, it is a class."""
    declared, texts = c.reading.declared, c.categories
    if declared.role != "class" or declared.levels or c.training:
        return []
    sure = len({*texts.values()}) < 3 or "+" in "".join(texts)
    return [] if sure else [text for text in texts if text in ("-", "–", "—")]


def _outside_levels(c: Seen) -> list[str]:
    declared = c.reading.declared.levels and not c.training
    pairs = c.categories.items() if declared else ()
    return [text for text, key in pairs if key not in c.reading.shown]


def _no_number(c: Seen) -> list[str]:
    return [text for text in c.dressed if text not in c.amounts]


def _other_unit(c: Seen) -> list[str]:
    """All share one unit. A currency may be left off, and so may % but for proportions."""
    units = {text: x.unit for text, x in c.amounts.items()}
    counts = Counter(filter(None, units.values()))
    unit = c.reading.unit or max(sorted(counts), key=counts.__getitem__, default="")
    if not unit or not c.reading.measured:
        return []
    if others := [text for text in units if units[text] not in ("", unit)]:
        return others
    without = {x: key for x, key in zip(c.texts, c.keys) if key and not units.get(x)}
    if unit == "%":
        small = all(abs(float(key)) <= 1 for key in without.values())
        return list(units if c.reading.proportions else without if small else ())
    if CURRENCY.fullmatch(unit) or not counts:
        return []
    having = [text for text in units if units[text]]
    if len(having) <= len(without) or (len(having) == 1 and not c.reading.unit):
        return having
    return list(without)


def _unit_of_training(c: Seen) -> list[str]:
    texts = _other_unit(c) if c.training else []
    return texts if 2 * len(texts) > len(c.texts) else []


def _either_way(c: Seen) -> list[str]:
    """1,234 where nothing shows the decimal mark; between semicolons, 1.234 too."""
    detected = c.reading.measured and c.reading.declared.kind == "detect"
    if not (detected and c.table.decimal_comma):
        return []
    marks = {".", ","} if c.table.heading.delimiter == ";" else {","}
    texts = [x for x in c.texts if {*EITHER_WAY.findall(x)} & marks]
    return texts if texts and not decimal_mark(c.texts, c.table, c.reading.mark) else []


def _case_of_bytes(c: Seen) -> list[str]:
    """Bytes 32 apart are one letter in two cases in most 8-bit text, but not in all."""
    twins: dict[bytes, dict[str, str]] = {}
    known = [] if c.reading.measured else [*c.reading.shown.values(), *c.categories]
    for text in filter(ESCAPED.search, known):
        folded = bytes(x | 32 for x in text.encode(errors="surrogateescape"))
        sure = re.sub("(?<![\udc80-\udcff])[A-Z]", lambda m: m[0].lower(), text)
        twins.setdefault(folded, {})[sure] = text
    doubtful = (own.values() for own in twins.values() if len(own) > 1)
    return [text for text in chain(*doubtful) if text in c.texts]


def _unseen(c: Seen) -> list[str]:
    if not c.training:
        return []
    return [text for text, key in c.categories.items() if key not in c.training.index]


def _other_encoding(c: Seen) -> list[str]:
    return [x for x in _unseen(c) if in_another_encoding(x, c.reading.shown.values())]


def _none_known(c: Seen) -> list[str]:
    """A constant of training has no say, so nothing is lost with it."""
    keys, known = set(c.categories.values()), c.training.index if c.training else {}
    several = len(keys) > 1 and len(known) > 1
    return _unseen(c) if several and keys.isdisjoint(known) else []


def _gap_marks(c: Seen) -> list[str]:
    """Other than the usual ones: empty, ?, the user's own, and PLINK's in a .raw."""
    usual = {"", "?", *c.reading.declared.na}
    if c.reading.declared.role in ("snp", "sex", "phenotype"):
        usual |= {"NA", "0", "-9"}
    pairs = zip(c.texts, c.keys) if None in c.keys else ()
    return [text for text, key in pairs if key is None and text not in usual]


def _other_spellings(c: Seen) -> list[str]:
    pairs = () if c.reading.calls else c.categories.items()
    return [text for text, key in pairs if c.reading.shown.get(key, text) != text]


def _dressed_numbers(c: Seen) -> list[str]:
    commas = c.reading.measured and "," in "".join(c.texts)
    dressed = [text for text in c.dressed if number(text) is None]
    return dressed or [text for text in c.texts if commas and "," in text]


def _dosages(c: Seen) -> list[str]:
    return [x for x in c.categories if c.reading.calls and (number(x, True) or 0) % 1]


class Doubt(NamedTuple):
    test: Callable[[Seen], list[str]]  # the texts that raise it
    stops: bool
    # A stop's message follows "line 7: 'x' in 'dose'"; a remark's precedes examples.
    message: str


STOP, READ = True, False
_OR_GAP = "may be a code or a gap; --levels {levels} keeps it, {na} drops it"
_STRAY = "; correct or delete the line, or use {na} for a gap or --categorical {column}"
_MARK = "may have a thousands mark; save it without, or use --numeric {column} if not"
_ENCODING = "save both files in one encoding, and give --encoding unless it is UTF-8"
_UNKNOWN = "is not in training, nor is any other value there; training has {known}. "
_ALIKE = "Write them alike, or name a predictor in --ignore (in --numeric, if measured)"
DOUBTS = [
    Doubt(_na_among_codes, STOP, _OR_GAP),
    Doubt(_dash_among_classes, STOP, _OR_GAP),
    Doubt(_outside_levels, STOP, "is not one of its --levels; add it, or use {na}"),
    Doubt(_no_number, STOP, "is not a number, among measurements" + _STRAY),
    Doubt(
        _unit_of_training, STOP, "is not written in training's unit; convert the column"
    ),
    Doubt(_other_unit, STOP, "is not written in the unit of the others" + _STRAY),
    Doubt(_either_way, STOP, _MARK),
    Doubt(_case_of_bytes, STOP, "may differ only in letter case; give --encoding"),
    Doubt(_other_encoding, STOP, "is not in training's encoding; " + _ENCODING),
    Doubt(_none_known, STOP, _UNKNOWN + _ALIKE),
    Doubt(_gap_marks, READ, "read as gaps"),
    Doubt(_other_spellings, READ, "read as another spelling of a value"),
    Doubt(_dressed_numbers, READ, "read as numbers"),
    Doubt(_dosages, READ, "dosages rounded to the nearest call"),
    Doubt(_unseen, READ, "unseen in training, so not used (a class counts as wrong)"),
]


def settle(seen: Seen, name: str, column: Column[str]) -> dict[str, str]:
    """Stop at the first doubt that stops. Else give each remark, with an example."""
    found = {}
    for doubt in DOUBTS:
        texts = doubt.test(seen)
        if texts and doubt.stops:
            raise _stop(doubt, texts, seen, name, column.cells().index(texts[0]))
        if texts:
            found[doubt.message] = texts[0]
    return found


def _stop(doubt: Doubt, texts: list[str], c: Seen, name: str, row: int) -> InputError:
    levels = sorted(c.reading.shown.values())
    cause = doubt.message.format(
        column=shlex.quote(_listed([name])),
        na="--na=" + shlex.quote(_listed(texts if len(texts) < 6 else texts[:1])),
        levels=shlex.quote(f"{name}={_listed(dict.fromkeys([*levels, texts[0]]))}"),
        known=quoted(levels, 3),
    )
    cell = f"{quote(texts[0])} in {quote(name)}"
    return InputError(f"{c.table.where(row)}: {cell} {cause}")


def _listed(texts: Iterable[str]) -> str:
    """As an option's comma list."""
    return ",".join(f'"{text}"' if "," in text else text for text in texts)


def remarks(source: str, found: Mapping[str, Mapping[str, str]]) -> list[str]:
    """One line for each kind, from what `settle` gave for each named column."""
    examples: dict[str, list[str]] = {doubt.message: [] for doubt in DOUBTS}
    for name, own in found.items():
        for message, text in own.items():
            examples[message].append(f"{quote(text)} in {quote(name)}")
    return [f"{source}: {kind}: {some(x)}" for kind, x in examples.items() if x]
