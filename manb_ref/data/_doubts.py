"""What may have been misread in a training column. Each doubt is one entry of DOUBTS."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .._messages import note, quote, some
from ._cells import is_na_word, number
from ._coding import Coding, Key
from ._column import Column
from ._roles import Type
from ._table import Heading

_NEARLY_A_NUMBER = re.compile(
    r"(?!\d+\.\d\d?\.\d)"  # not a date
    r"[-+−(<>~$€£ ]*\d[\d.,' \xa0\u202f]*[-)%$€£]?[^\W\d]{0,3}"
)
# What SAS, Stata, SPSS, VCF and genotyping arrays write for a gap: . .a #NULL! ./. --
_MARK = re.compile(
    r"[-–—./|_? ]+|\.[a-z]|\.[/|]\d|\d[/|]\.|#null!|<na>|\\N|no[ _-]?call|-9{1,5}", re.I
)
NEGATIVE_MARKS = (-9, -99, -999, -9999, -99999)
_NO_CALL = re.compile(r"[0N][ /|]?[0N]?|NC")  # a gap only among genotypes
_GENOTYPE = re.compile(r"([ACGTBDI])[ _:-]?([ACGTBDI])|([\w-]+)[/|]([\w-]+)", re.I)
_ROW_NUMBERS = re.compile(
    r"Unnamed\W+\d[\d._]*|\.\.\.\d|level_0|__index_level_0__|"
    r"(?i:row[._ ]?(names?|nr|number|index))"
)
_ROW_NUMBERS_IF_FIRST = re.compile(
    r"X(\.?\d)?|V1|rn|_c0|_n_?|#|(?i:column_?1|index|idx|obs|row)"
)


class Typed(NamedTuple):
    """A training column, and how it was read."""

    name: str
    column: Column
    type: Type
    coding: Coding
    heading: Heading
    keys: Sequence[Key | None]  # what each of its values is compared by; None for a gap
    missing_level: bool = False

    def words(self) -> Sequence[str]:
        """Its levels, unless it is a column of numbers."""
        return () if self.coding.among_numbers else self.coding.levels


class Doubt(NamedTuple):
    examples: Callable[[Typed], Iterable[str]]  # "" stands for the column as a whole
    message: str  # the examples, each with its column, go in place of {}


def _na_words(c: Typed) -> Iterable[str]:
    return filter(is_na_word, c.words())


def alleles(text: str) -> frozenset[str]:
    """Of a genotype such as AG or 0/1; none for any other text."""
    call = _GENOTYPE.fullmatch(text)
    return frozenset(filter(None, call.groups()) if call else ())


def _gap_marks(c: Typed) -> list[str]:
    """Values that other programs write for a gap, in a column where they stand out."""
    found = {key: text for key, text in zip(c.keys, c.column.values) if key is not None}
    words = list(c.words())
    marks = [] if "+" in "".join(words) else list(filter(_MARK.fullmatch, words))
    calls = [x for x in words if not (_MARK.fullmatch(x) or _NO_CALL.fullmatch(x))]
    digits = any(x[0].isdigit() for x in calls)  # beside 0/1, 0/0 is a genotype
    sizes = {len(alleles(call)) for call in calls}
    if 0 not in sizes and (digits or 1 in sizes):  # CA and GA alone may be states
        marks += [
            x for x in words if _NO_CALL.fullmatch(x) and not (digits and "0" in x)
        ]
    numbers = sorted(key for key in found if not isinstance(key, str))
    if len(numbers) > 1:
        low, high = numbers[0], numbers[-1]
        minus_one = numbers == [-1, 0, 1, 2] or (low == -1 and numbers[1] > 1)
        if (low in NEGATIVE_MARKS and numbers[1] >= 0) or minus_one:
            marks.append(found[low])
        if (
            -high in NEGATIVE_MARKS[:4]
            and len(numbers) > 2
            and high > 1.5 * max(numbers[-2], -low)
        ):
            rows = c.column.codes.count(c.column.values.index(found[high]))
            if rows > 1 or not c.coding.numeric:  # else it may well be an outlier
                marks.append(found[high])
    return marks


def could_be_gap(text: str) -> bool:
    marked = _MARK.fullmatch(text) or _NO_CALL.fullmatch(text) or is_na_word(text)
    return bool(marked) or -abs(number(text) or 0) in NEGATIVE_MARKS


def _other_order(c: Typed) -> Iterator[str]:
    """0/1 and 1/0, or AG and GA, in a column of genotypes."""
    marks = set(_gap_marks(c)) if c.words() else set()
    calls = [x for x in c.words() if x not in marks]
    seen: dict[frozenset[str], str] = {}
    for call in calls if all(map(alleles, calls)) else []:
        if seen.setdefault(alleles(call), call) != call:
            yield call


def _own_name(c: Typed) -> list[str]:
    guessed = c.type == "class" and c.heading.header_guessed
    return [c.name] if guessed and c.name in c.column.values else []


def _row_numbers(c: Typed) -> list[str]:
    """Whole numbers, under a name that pandas, R and others give their row numbers."""
    sure, values = _ROW_NUMBERS.fullmatch(c.name), c.column.values
    first = c.name in c.heading.names[:2] and _ROW_NUMBERS_IF_FIRST.fullmatch(c.name)
    if c.type != "detect" or not (sure or first) or not all(map(str.isdecimal, values)):
        return []
    unique = c.coding.numeric and len(values) == len(c.column.codes)
    from_zero = 5 * min(map(float, values)) < max(map(float, values))
    return [""] if sure or (unique and from_zero) else []


def _twins(c: Typed) -> Iterator[tuple[str, str]]:
    seen: dict[str, str] = {}
    for level in c.words():
        looks = " ".join(unicodedata.normalize("NFKC", level).casefold().split())
        if (twin := seen.setdefault(looks.rstrip("."), level)) != level:
            yield twin, level


def _other_case(c: Typed) -> Iterable[str]:
    return (b for a, b in [*_twins(c)][::-1] if a.casefold() == b.casefold())


def _look_alike(c: Typed) -> Iterable[str]:
    return (b for a, b in _twins(c) if a.casefold() != b.casefold())


def _among_numbers(c: Typed) -> Iterable[str]:
    """Words, where half the values or half the rows are numbers or nearly so."""
    words = [x for x in c.words() if c.type == "detect" and not is_na_word(x)]
    others = [x for x in words if number(x, c.heading.decimal_comma) is None]
    if not others:
        return []
    numeric = [
        k
        for k, text in enumerate(c.column.values)
        if number(text, c.heading.decimal_comma) is not None
        or _NEARLY_A_NUMBER.fullmatch(text)
    ]
    if not numeric:
        return []
    rows = sum(map(Counter(c.column.codes).__getitem__, numeric))
    mostly = 2 * len(numeric) >= len(words) or 2 * rows >= len(c.column.codes)
    return others if mostly else []


def _like_an_id(c: Typed) -> Iterator[str]:
    """Words that hardly repeat; or such whole numbers, in a run or named as an id."""
    if _row_numbers(c):
        return
    if not c.coding.numeric:
        many = len(c.coding.levels) > max(4, 0.9 * len(c.column.codes))
        if many and c.type in ("detect", "categorical"):
            yield ""
    elif c.type == "detect" and (
        None in c.keys or len(c.keys) > 0.9 * len(c.column.codes)
    ):
        keys = map(c.keys.__getitem__, c.column.codes)
        rows = [key for key in keys if not isinstance(key, str | None)]
        if len(set(rows)) > 0.9 * len(rows) and not any(v % 1 for v in rows):
            in_a_run = max(rows) - min(rows) < 1.2 * len(rows)
            if in_a_run or re.search(r"(?i:(\b|_)id)$|[a-z]I[Dd]$", c.name):
                yield ""


def _constant(c: Typed) -> Iterator[str]:
    values = set(c.keys) - (set() if c.missing_level else {None})
    if c.type != "class" and len(values) < 2 and len(c.coding.index) < 2:
        yield ""


GAP_MARK = "kept as a value, though other programs write it for a gap: {}; see --na"
DOUBTS = {
    "na": Doubt(_na_words, "kept as a value: {}; name it in --na if it means missing"),
    "gap mark": Doubt(_gap_marks, GAP_MARK),
    "header": Doubt(
        _own_name,
        "the class column's name is one of its values: {}; use --no-header if line 1 is data",
    ),
    "row numbers": Doubt(
        _row_numbers,
        "these look like row numbers, which predict the class if the rows were ever sorted: "
        "{}; leave them out with --ignore",
    ),
    "allele order": Doubt(
        _other_order,
        "kept apart from the same alleles in another order or spelling: {}; write each "
        "genotype one way, or use a .raw",
    ),
    "case": Doubt(
        _other_case,
        "values that differ only in case are kept apart: {}; if they are one "
        "value, use --ignore-case",
    ),
    "alike": Doubt(
        _look_alike,
        "kept apart from a value that differs only in blanks, a final dot or the "
        "width of its letters: {}",
    ),
    "number": Doubt(
        _among_numbers,
        "read as categories though they look numeric, because of {}; "
        "correct such cells, or use --na or --categorical",
    ),
    "id": Doubt(
        _like_an_id,
        "nearly every row has its own value, as in an ID, which can look predictive: "
        "{}; leave it out with --id or --ignore",
    ),
    "constant": Doubt(_constant, "constant or empty, so of no use: {}"),
}


def doubts(column: Typed) -> dict[str, str]:
    """An example for each kind of doubt that the column raises."""
    firsts = {kind: next(iter(d.examples(column)), None) for kind, d in DOUBTS.items()}
    return {kind: text for kind, text in firsts.items() if text is not None}


def note_doubts(source: str, found: Sequence[tuple[str, dict[str, str]]]) -> None:
    """One note for each kind, from the doubts of each named column."""
    for kind, doubt in DOUBTS.items():
        examples = [
            f"{quote(own[kind])} in {quote(name)}" if own[kind] else quote(name)
            for name, own in found
            if kind in own
        ]
        if examples:
            note(kind, f"{source}: {doubt.message.format(some(examples))}")
