"""What may have been misread in a training column. Each doubt is one entry of DOUBTS."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .._messages import note, quote, some
from ._cells import is_na_word, number
from ._coding import Coding
from ._column import Column
from ._roles import Type

_NEARLY_A_NUMBER = re.compile(
    r"(?!\d+\.\d\d?\.\d)"  # not a date
    r"[-+−(<>~$€£ ]*\d[\d.,' \xa0\u202f]*[-)%$€£]?[^\W\d]{0,3}"
)


class Typed(NamedTuple):
    """A training column, and how it was read."""

    name: str
    column: Column
    type: Type
    coding: Coding
    decimal_comma: bool

    def words(self) -> Sequence[str]:
        """Its levels, unless it is a column of numbers."""
        return () if self.coding.among_numbers else self.coding.levels

    def distinct(self) -> set[float | str | None]:
        """Its values, without gaps."""
        keys = {
            self.coding.key(text, self.decimal_comma) for text in self.column.values
        }
        return keys - {None}


class Doubt(NamedTuple):
    examples: Callable[[Typed], Iterable[str]]  # "" stands for the column as a whole
    message: str  # the examples, each with its column, go in place of {}


def _na_words(c: Typed) -> Iterable[str]:
    return filter(is_na_word, c.words())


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
    others = [x for x in words if number(x, c.decimal_comma) is None]
    if not others:
        return []
    numeric = [
        k
        for k, text in enumerate(c.column.values)
        if number(text, c.decimal_comma) is not None or _NEARLY_A_NUMBER.fullmatch(text)
    ]
    if not numeric:
        return []
    rows = sum(map(Counter(c.column.codes).__getitem__, numeric))
    mostly = 2 * len(numeric) >= len(words) or 2 * rows >= len(c.column.codes)
    return others if mostly else []


def _like_an_id(c: Typed) -> Iterator[str]:
    """Words that hardly repeat; or such whole numbers, in a run or named as an id."""
    if not c.coding.numeric:
        many = len(c.coding.levels) > max(4, 0.9 * len(c.column.codes))
        if many and c.type in ("detect", "categorical"):
            yield ""
    elif c.type == "detect":
        rows = [v for v in c.coding.numbers(c.column, c.decimal_comma) if v is not None]
        if len(set(rows)) > 0.9 * len(rows) and not any(v % 1 for v in rows):
            in_a_run = max(rows) - min(rows) < 1.2 * len(rows)
            if in_a_run or re.search(r"(?i:(\b|_)id)$|[a-z]I[Dd]$", c.name):
                yield ""


def _constant(c: Typed) -> Iterator[str]:
    values = c.distinct() if c.coding.numeric else c.coding.levels
    if c.type != "class" and len(values) < 2:
        yield ""


DOUBTS = {
    "na": Doubt(_na_words, "kept as a value: {}; name it in --na if it means missing"),
    "case": Doubt(
        _other_case,
        "values that differ only in case are kept apart: {}; see --ignore-case",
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
