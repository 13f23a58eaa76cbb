"""A column's type and levels, learnt from training values and applied to any."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from ._cells import GAPS, is_na_word, number
from ._column import Column, recode, translation

MAX_CATEGORICAL = 10  # distinct whole numbers
_LEADING_ZERO = re.compile(r"[-+]?0\d")

Key = str | float
Kind = Literal["detect", "numeric", "categorical", "class", "sex"]


@dataclass(frozen=True, eq=False)
class Coding:
    """Texts to codes: 0 to r - 1 for the levels, r if missing, r + 1 if unseen."""

    na: frozenset[Key]  # the user's tokens for a missing value
    ignore_case: bool = False
    among_numbers: bool = False  # so NA and its like are missing
    by_number: bool = False  # so 1.0 is 1
    levels: tuple[str, ...] = ()
    index: dict[Key, int] = field(default_factory=dict)
    cuts: tuple[float, ...] | None = None  # for a numeric column

    @property
    def numeric(self) -> bool:
        return self.cuts is not None

    def key(self, text: str, decimal_comma: bool) -> Key | None:
        """What a text is compared by. None is a missing value."""
        if text in GAPS or (self.among_numbers and is_na_word(text)):
            return None
        folded = text.casefold() if self.ignore_case else text
        value = number(text, decimal_comma) if self.by_number or self.na else None
        if folded in self.na or value in self.na:
            return None
        return value if self.by_number and value is not None else folded

    def code(self, text: str, decimal_comma: bool) -> int:
        return self.code_of(self.key(text, decimal_comma))

    def code_of(self, key: Key | None) -> int:
        r = len(self.levels)
        if key is None:
            return r
        if self.cuts is None:
            return self.index.get(key, r + 1)
        return r + 1 if isinstance(key, str) or not r else bisect_left(self.cuts, key)

    def codes(self, column: Column, decimal_comma: bool) -> Sequence[int]:
        """Each row's code."""
        by_value = [self.code(text, decimal_comma) for text in column.values]
        return recode(column.codes, translation(by_value))

    def numbers(self, column: Column, decimal_comma: bool) -> list[float | None]:
        """Each row's number, or None."""
        keys = (self.key(text, decimal_comma) for text in column.values)
        found = [None if isinstance(key, str | None) else key for key in keys]
        return list(map(found.__getitem__, column.codes))

    def with_cuts(self, cuts: Sequence[float]) -> "Coding":
        bounds = ["-inf", *map(repr, cuts), "inf"]
        bins = tuple(f"({low}, {high}]" for low, high in pairwise(bounds))
        return replace(self, levels=bins, cuts=tuple(cuts))


def gaps_only(na: Sequence[str], ignore_case: bool) -> Coding:
    """A coding that knows only what is missing. The token -9 covers -9.0 too."""
    tokens: set[Key] = {token.casefold() if ignore_case else token for token in na}
    tokens |= {value for token in na if (value := number(token)) is not None}
    return Coding(frozenset(tokens), ignore_case)


def learn_coding(
    gaps: Coding,
    texts: Iterable[str],
    decimal_comma: bool,
    kind: Kind,
    sort: bool = True,
) -> Coding:
    """The coding for a column of these texts. A numeric one still lacks its bins."""
    if kind == "sex":  # as PLINK codes it
        gaps = replace(gaps, na=gaps.na | {0, -9})
    texts = [text for text in texts if text not in GAPS]
    if gaps.na:
        texts = [text for text in texts if gaps.key(text, decimal_comma) is not None]
    values = [number(text, decimal_comma) for text in texts]
    numbers = {value for value in values if value is not None}
    all_numbers = all(is_na_word(x) for x, value in zip(texts, values) if value is None)
    measured = len(numbers) > MAX_CATEGORICAL or any(value % 1 for value in numbers)
    if kind == "numeric" or (kind == "detect" and all_numbers and measured):
        return replace(gaps, among_numbers=True, by_number=True, cuts=())
    padded = kind != "class" and any(map(_LEADING_ZERO.match, texts))
    by_number = all_numbers and not padded
    coding = replace(gaps, among_numbers=all_numbers, by_number=by_number)
    # The shortest spelling names a level, whatever the order of the rows.
    spellings: dict[Key, str] = {}
    for text in sorted(texts, key=lambda text: (len(text), text)) if sort else texts:
        if (key := coding.key(text, decimal_comma)) is not None:
            spellings.setdefault(key, text)
    keys = list(spellings)
    if sort:
        keys.sort(key=lambda key: key if by_number else spellings[key])
    levels = tuple(spellings[key] for key in keys)
    return replace(coding, levels=levels, index={key: k for k, key in enumerate(keys)})
