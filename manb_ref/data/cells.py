"""What one cell says, whatever its column: a gap, a number or a word."""

import math
import re
import unicodedata
from collections.abc import Sized
from typing import Any, NamedTuple

from ..messages import InputError, quote

# In these patterns \udc80 to \udcff are the upper bytes of an 8-bit file.
_INVISIBLE = re.compile(r"[\0\x1a\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_WRAPPED = re.compile(r"""[bu]?'(.*)'|[b=]?"(.*)"|[‘“](.*)[’”]""", re.S)
_GAP = re.compile(
    r"\?*|\.|--+|\.[/|][.\d]|\d[/|]\.|\\n|no[ _-]?call|na_[a-z]+_|-nan"
    r"|[<(\[]?(na|n[/.]a|nan|null)[>)\]]?|nat"
    r"|#n/a|#nv|#n/[db]|#[¡¿]?[^\W\d]{3,}(/0)?[!?]|#{3,}|err:\d{3}",
    re.I,
)
_GAP_AMONG_NUMBERS = re.compile(r"[-−–—\udc96\udc97]|none|\.[a-z_]", re.I)
_GAP_AMONG_GENOTYPES = re.compile(r"[0N]([ /|]?[0N])?|NC|-(/-)?", re.I)

_DECIMAL = re.compile(r"[-+−]?(?:\d++(?:\.\d*+|,\d++)?|[.,]\d++)(?:[eE][-+−]?\d++)?")
_CURRENCY = r"[A-Z]{0,2}[$¢-¥\u20a0-\u20c0\udc80\udca3-\udca5]|USD|EUR|GBP|CHF|JPY|INR"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY})? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][-+]?\d+|[dD][-+]\d+)?"
    rf" ?(?P<unit>{_CURRENCY}|[%‰]|/?(?:[^\W\d_]|[°\udc80-\udcff])[^\s\d,;:+-]*[23]?)?"
)
_GROUPED = re.compile(
    r"([1-9]\d{0,2}(?:([.,' ])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:(?!\2)[.,](\d+))?"
)
EITHER_WAY = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")
_GENOTYPE = re.compile(
    r"([ACGTBDI])[ _:-]?([ACGTBDI])|([ACGT]+|[BDI\d-])[/|]([ACGT]+|[BDI\d-])", re.I
)
DATE = re.compile(
    r"(\d{4}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?"
    r"|(\w+,? )?(\d\d?[-/. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    r"[-/., ]*\d[\d, ]*|\d\d?:\d\d(:\d\d)?)([T ].*)?",
    re.I,
)


def text_of(value: Any) -> str:
    """A Python value as a file would hold it. None, NaN and `pandas.NA` become empty."""
    if isinstance(value, str) or type(value) is int:
        return str(value)
    if type(value) is not float:
        if value is None or type(value).__name__ == "NAType":
            return ""
        if isinstance(value, bytes):
            raise InputError(f"a cell holds bytes, {quote(value)}; decode them to text")
        if isinstance(value, Sized):
            raise InputError(f"a cell must be one value, not {quote(value)}")
    return "" if value != value else str(value)


def tidy(text: str) -> str:
    """A cell as a table holds it: without the blanks round it, in Unicode NFC."""
    return unicodedata.normalize("NFC", text.strip("\0\ufeff").strip())


def tidy_name(text: str) -> str:
    """A column's name, without what its user cannot see and so would not type."""
    return tidy(text if text.isprintable() else _INVISIBLE.sub("", text))


def bare(text: str) -> str:
    """The cell without what only varies its spelling, apart from letter case.

    >>> {bare(text) for text in ["b'New York'", "New  York.", "Ｎew York\\u200b"]}
    {'New York'}
    """
    if text.isascii() and text.isalnum():
        return text
    text = _INVISIBLE.sub("", text)
    if not text.isascii():  # superscripts stay, or 10² would be 102
        text = re.sub("[^²³¹⁰-⁹]+", lambda m: unicodedata.normalize("NFKC", m[0]), text)
        text = re.sub(r"(?<![\udc80-\udcff])\udca0(?![\udc80-\udcff])", " ", text)
    text = " ".join(text.split())
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[wrapped.lastindex or 0].strip()
    return re.sub(r"(?<=[^./|])\.$", "", text) if text.endswith(".") else text


def is_gap(word: str) -> bool:
    """Whether a bare cell is one of the marks that programs write for no value."""
    return bool(_GAP.fullmatch(word))


def is_gap_among_numbers(word: str) -> bool:
    return bool(_GAP_AMONG_NUMBERS.fullmatch(word))


def is_gap_among_genotypes(word: str) -> bool:
    return bool(_GAP_AMONG_GENOTYPES.fullmatch(word))


def number(text: str, decimal_comma: bool = False) -> float | None:
    """The finite number that a plain decimal spells, or None.

    Long whole numbers stay `int`, so that they are not rounded into each other.
    """
    if text.strip("0123456789.-"):  # else `float` alone decides, which is quicker
        if not _DECIMAL.fullmatch(text) or ("," in text and not decimal_comma):
            return None
        text = text.replace(",", ".").replace("−", "-")
    try:
        value = float(text)
    except ValueError:
        return None
    if -9e15 < value < 9e15:
        return value
    if not math.isfinite(value):
        return None
    return int(text) if text[1:].isdecimal() else value


class Amount(NamedTuple):
    value: float
    unit: str  # or a currency or %, in lower case; "" for none


def amount(word: str, thousands: str = "") -> Amount | None:
    """A number as people dress it. `thousands` settles 1,234 and 1.234.

    >>> amount("-$1,234.50"), amount("1.234 mg", thousands=".")
    (Amount(value=-1234.5, unit='$'), Amount(value=1234.0, unit='mg'))
    """
    word = re.sub("[−–\udc96]", "-", word).replace("’", "'")
    if re.fullmatch(r"\(.*[$£€.,].*\)", word):  # an accountant's minus
        word = "-" + word[1:-1]
    found = _AMOUNT.fullmatch(re.sub(r"(\.\d+)[dD](?=\d+$)", r"\1e", word))
    if not found:
        return None
    digits = found["digits"]
    doubtful = EITHER_WAY.fullmatch(digits)
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (not doubtful or doubtful[1] == thousands):
        digits = re.sub(r"\D", "", grouped[1]) + (
            f".{grouped[3]}" if grouped[3] else ""
        )
    exponent = (found["exponent"] or "").lower().replace("d", "e")
    value = number(found["sign"] + found["late_sign"] + digits + exponent, True)
    unit = ((found["currency"] or "") + (found["unit"] or "")).casefold()
    if len(unit) > 3:
        unit = unit.removesuffix("s")  # 1 year, 2 years
    return None if value is None else Amount(value, unit)


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit, re.I))


def decimal_marks(cells: str) -> set[str]:
    """The marks that some of these cells, one to a line, show to be decimal."""
    shown = set()
    for mark, other in (".", ","), (",", "."):
        m, o = re.escape(mark), re.escape(other)
        fraction = rf"(0?|\d{{4,}}){m}\d+|\d+{m}(\d\d?|\d{{4,}})"
        grouped = rf"\d+([{o}' ]\d{{3}})+{m}\d+|\d{{1,3}}({o}\d{{3}}){{2,}}"
        pattern = rf"(?m)^[^\w\n.,]*({fraction}|{grouped})(?![\d.,])"
        if (mark in cells or other in cells) and re.search(pattern, cells):
            shown.add(mark)
    return shown


def alleles(word: str) -> list[str]:
    """The two alleles of a genotype such as GA or 1|0, sorted; none for other text."""
    found = _GENOTYPE.fullmatch(word)
    return sorted(filter(None, found.groups())) if found else []
