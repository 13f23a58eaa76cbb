"""What one cell says, whatever its column: a gap, a number or a word.

In the patterns here, \\udc80 to \\udcff are the upper bytes of an 8-bit file.
"""

import math
import re
import unicodedata
from collections.abc import Sequence, Sized
from typing import Any, NamedTuple

from ..messages import InputError, quote

FEW = 10  # distinct values: no more are categories, and never an identifier
CLASS_NAME = re.compile("(?i)class|target|label|outcome|phenotype")

GAP = re.compile(  # in any column, since only a program writes these
    r"""(?x) \?* | \. | NA | NaN | -?nan | NaT | NULL | NA_[a-z]+_
    | (?i: \\n | n[/.]a | [<(\[] (na|null) [>)\]]                # \N, n/a, <NA>, (null)
    | [.?][/|][.?\d] | \d[/|]\. | no[ _-]?call                   # ./., 0/., NoCall
    | \#n/?[avd] | \#[¡¿]?[^\W\d]{3,}(/0)?[!?] | err:\d{3} )     # #N/A, #DIV/0!, Err:502
    """
)
GAP_OR_WORD = re.compile("(?i)na|nan|null|--+")  # sodium, a name, a genotype, a grade
DASHES = {*"-−–—\udc96\udc97"}
GAPS_AMONG_NUMBERS = {*DASHES, "none", *(f".{x}" for x in "abcdefghijklmnopqrstuvwxyz")}

INVISIBLE = re.compile(  # a terminal's colours, and characters without a width
    r"\x1b\[[\d;]*m|[\0\x1a\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_WRAPPED = re.compile(r"""[bu]?'(.*)'|[b=]?"(.*)"|[‘“](.*)[’”]|np\.\w+\((.*)\)""", re.S)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"""(?ix) \d+ [-/.] \d+ [-/.] \d | \d\d\d\d-[01]\d$      # 1/3/2024, 2024-03
    | .* \b{_MONTH} \W+ \d | \d+ {_MONTH} \d                  # 1 March 2024, 01mar2024
    """
)

CURRENCY = re.compile(
    r"(?i:[a-z]{0,2}\$|[¢-¥₠-₿\udc80\udca3-\udca5]|rs(?:\.|(?=[ ]))|kr"
    r"|usd|eur|gbp|chf|cad|aud|nzd|jpy|cny|inr|sek|nok|dkk|pln|czk|brl|mxn|zar)"
)
EITHER_WAY = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")  # 1,234
_DECIMAL = re.compile(r"[-+−]?(?:\d++(?:\.\d*+|,\d++)?|[.,]\d++)(?:[eE][-+−]?\d++)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,' ])(?:\d\d\d?\1)*\d{3}(?:(?!\1)[.,]\d+)?")
_LETTER = r"/?(?:[^\W\d_]|[°×\udc80-\udcff])"
_AMOUNT = re.compile(
    rf"""(?x) ([-+]?) [ ]? ({CURRENCY.pattern})? [ ]?          # -$
    (-? [.,]? \d (?:[\d.,' ]* \d)?) ([eE][-+]?\d+)? [ ]?       # 1,234.5e3
    ( {CURRENCY.pattern} | [%‰] | {_LETTER} [^\s\d,;:+-]* [23]?  # 5m2, but no code: 12b7
    | (?<=[ ]) (?!(?i:{_MONTH})\b) {_LETTER} .* )?             # 5 mL/1.73 m2, no date
    """
)
_GENOTYPE = re.compile(
    r"""(?x) ([acgtbdi]) [ _:-]? ([acgtbdi]) | ([1-4]) [ ] ([1-4])       # TC, A:G, 2 1
    | ([acgtbdi]+|[\d+-]|wt|mut|[eε]\d|\*\w+) [/|] ([\w*+-]+)          # 1/0, e4/e3, -/+
    """
)
NO_GENOTYPE = re.compile(  # a batch and its cask, A:b; an order of treatments, BA
    r"[A-Z][ _:-][a-z]|[a-z][ _:-][A-Z]|B/a|(?i:b[ _:-]?[acd])"
)
NO_CALLS = {"0 0", "n", "nn", "n n", "n/n", "nc", "-/-", *DASHES}


def text_of(value: Any) -> str:
    """A Python value as a file would hold it. None, NaN and `pandas.NA` become empty."""
    if isinstance(value, str | int | float):
        return "" if value != value else str(value)
    if isinstance(value, bytes):
        raise InputError(f"a cell holds bytes, {quote(value)}; decode them to text")
    if isinstance(value, Sized):
        raise InputError(f"a cell must be one value, not {quote(value)}")
    gap = value is None or type(value).__name__ == "NAType" or value != value
    return "" if gap else str(value)


def tidy(text: str) -> str:
    """A cell as a table holds it: without the blanks round it, in Unicode NFC."""
    return unicodedata.normalize("NFC", text.strip("\0\ufeff").strip())


def tidy_name(text: str) -> str:
    """A column's name, without what its user cannot see and so would not type."""
    return tidy(INVISIBLE.sub("", text))


def are_tidy(texts: Sequence[str]) -> bool:
    """A quick look at many cells or names at once."""
    text = "".join(texts)
    return text.isascii() and text.isprintable() and " " not in text


def bare(text: str) -> str:
    """The cell without what only varies its spelling, apart from letter case.

    >>> {bare(text) for text in ["b'New York'", "New  York.", "Ｎew York\\u200b"]}
    {'New York'}
    """
    if text.isascii() and text.isalnum():
        return text
    text = INVISIBLE.sub("", text).replace("\udca0", " ")
    if not re.search("[²³¹⁰-⁹]", text):  # or 10² would be 102
        text = unicodedata.normalize("NFKC", text)
    text = " ".join(text.split())
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[wrapped.lastindex or 0].strip()
    return re.sub(r"(?<=[^./|])\.$", "", text)


def is_mark(word: str) -> bool:
    """Whether this is a gap, if only among measurements.

    >>> is_mark("null"), is_mark("nil")
    (True, False)
    """
    matched = GAP.fullmatch(word) or GAP_OR_WORD.fullmatch(word)
    return bool(matched) or word.casefold() in GAPS_AMONG_NUMBERS


def number(text: str, decimal_comma: bool = False) -> float | None:
    """The finite number that a plain decimal spells, or None.

    Long whole numbers stay `int`, so that they are not rounded into each other.
    """
    if not _DECIMAL.fullmatch(text) or ("," in text and not decimal_comma):
        return None
    text = text.replace(",", ".").replace("−", "-")
    if not math.isfinite(value := float(text)):
        return None
    return int(text) if abs(value) >= 2**53 and text[1:].isdecimal() else value


class Amount(NamedTuple):
    value: float
    unit: str  # or %, or a currency in lower case; "" for none


def amount(word: str, unit_has_case: bool = True) -> Amount | None:
    """A number as people dress it. In 1,234 and 1.234 the mark is decimal.

    >>> amount("-$1,234.50"), amount("1,5 mg")
    (Amount(value=-1234.5, unit='$'), Amount(value=1.5, unit='mg'))
    """
    word = re.sub("[−–\udc96]", "-", word).replace("’", "'")
    word = re.sub(r"^\((.*)\)$|^(.*[.,]\d+)-$", r"-\1\2", word)  # an accountant's minus
    word = re.sub(r"(\.\d*|\d(?=.[-+]))[dD](?=[-+]?\d+$)", r"\1e", word)  # Fortran's D
    if not (found := _AMOUNT.fullmatch(word)):
        return None
    sign, currency, digits, exponent, unit = found.groups("")
    grouped = _GROUPED.fullmatch(digits)
    if grouped and not EITHER_WAY.fullmatch(digits.lstrip("-")):
        digits = digits.replace(grouped[1], "")
    value = number(sign + digits + exponent, True)
    unit = re.sub("(?i)(?<=...)s$", "", currency + unit)  # 1 year, 2 years
    unit = unit if unit_has_case and not CURRENCY.fullmatch(unit) else unit.casefold()
    return None if value is None else Amount(value, unit)


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """The marks that some of these cells show to be decimal.

    >>> decimal_marks(["1,5", "1.234.567"]), decimal_marks(["1,234"])
    ({','}, set())
    """
    shapes = "\n".join(cells).translate(str.maketrans("23456789", "11111111"))
    shapes, shown = "\n".join(set(shapes.split("\n"))), set()  # far fewer to search
    for mark, other in ".,", ",.":
        fraction = rf"(0?|\d{{4,}})[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}})"
        grouped = rf"\d+([{other}' ]\d\d\d)+[{mark}]\d+|\d+([{other}]\d\d\d){{2,}}"
        if re.search(rf"(?m)^[^\w\n.,]*({fraction}|{grouped})(?![\d.,])", shapes):
            shown.add(mark)
    return shown


def alleles(word: str) -> list[str]:
    """The two alleles of a genotype, sorted; none for other text.

    >>> alleles("G:A"), alleles("US")
    (['a', 'g'], [])
    """
    found = _GENOTYPE.fullmatch(word.casefold())
    return sorted(filter(None, found.groups())) if found else []
