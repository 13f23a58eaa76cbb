"""What one cell says: its text, and the number in it."""

import math
import re
import unicodedata
from collections.abc import Sized
from functools import lru_cache
from typing import Any

from .._messages import InputError, quote

GAPS = frozenset({"", "?"})
_NA_WORDS = frozenset({"na", "n/a", "nan", "#n/a", "null"})
_NUMBER = re.compile(r"[-+−]?(?:\d++(?:\.\d*+|,\d++)?|[.,]\d++)(?:[eE][-+−]?\d++)?")


def tidy(text: str) -> str:
    """Without the blanks round it, in Unicode NFC."""
    return unicodedata.normalize("NFC", text.strip("\0\ufeff").strip())


def is_gap(text: str) -> bool:
    """Whether this would be missing in a column of numbers."""
    return text in GAPS or is_na_word(text)


def is_na_word(text: str) -> bool:
    """A word that means "missing" among numbers, and is a value among words."""
    return text.lower() in _NA_WORDS


@lru_cache(2**16)  # typing, cutting and coding each ask about the same texts
def number(text: str, decimal_comma: bool = False) -> float | None:
    """The finite number that the text spells, or None.

    Whole numbers stay `int`, so that long codes are not rounded into each other.
    """
    if not _NUMBER.fullmatch(text) or ("," in text and not decimal_comma):
        return None
    text = text.replace(",", ".").replace("−", "-")
    value = float(text)
    if not math.isfinite(value):
        return None
    return int(text) if abs(value) >= 2**53 and text[1:].isdecimal() else value


def text_of(value: Any) -> str:
    """A Python value as a file would hold it. None, NaN and `pandas.NA` become empty."""
    if isinstance(value, str) or type(value) is int:
        return str(value)
    if value is None or type(value).__name__ == "NAType":
        return ""
    if isinstance(value, bytes):
        raise InputError(f"a cell holds bytes, {quote(value)}; decode them to text")
    if isinstance(value, Sized):
        raise InputError(f"a cell must be one value, not {quote(value)}")
    return "" if value != value else str(value)
