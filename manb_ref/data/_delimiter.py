"""Which character separates a file's cells."""

import re
from collections import Counter
from collections.abc import Sequence

from .._messages import InputError
from ._cells import number, tidy
from ._records import BLANKS, split
from ._table import Heading

_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]++|"")*+"')
_REAL_TAB = re.compile(r"[^\s,;|] *\t\s*[^\s,;|]")  # not beside another delimiter


def find_delimiter(sample: Sequence[str], name: str, like: Heading | None) -> str:
    """The training file's if it fits, else the one that splits the most lines alike."""
    if sample and like and like.delimiter and _fits(sample[0], like.delimiter, like):
        return like.delimiter
    text = "".join(sample)
    text = _QUOTED.sub("q", text) if '"' in text else text
    lines = [line for line in text.split("\n") if line.strip()]
    fit = {d: _fitting(lines, d) for d in ("\t", ";", "|", ",", BLANKS)}
    padding = not any(_REAL_TAB.search(line) for line in fit["\t"])
    if padding and any(fit[d] for d in ";|,"):
        fit["\t"] = []
    best, second, *_ = sorted("\t;|,", key=lambda d: -len(fit[d]))
    most = len(fit[best])
    if len(fit[BLANKS]) > max(1, 2 * most):
        return BLANKS
    if len(fit[","]) == most:
        for d in ("\t", ";", "|", BLANKS):
            if _between_decimal_commas(d, fit[d], fit[","]):
                return d
    if best != "\t" and most == len(fit[second]) > 0:
        raise InputError(
            f"{name}: both {best!r} and {second!r} could separate the cells; "
            "choose with --delimiter"
        )
    return best if most else ","


def _fits(line: str, delimiter: str, like: Heading) -> bool:
    cells = split(line.strip("\n"), delimiter)
    if not like.named:
        return len(like.names) - len(cells) in (0, 1) and len(cells) > 1
    known = [like.find(tidy(cell).strip('"')) is not None for cell in cells[:50]]
    return 2 * sum(known) > len(known)


def _fitting(lines: Sequence[str], d: str) -> list[str]:
    """The lines that have the most usual number of d, other than none."""
    gaps = [len(x.split()) - 1 if d == BLANKS else x.count(d) for x in lines]
    usual = max(Counter(filter(None, gaps)).most_common(1), default=(-1, 0))[0]
    return [line for line, n in zip(lines, gaps) if n == usual]


def _between_decimal_commas(d: str, its: list[str], commas: list[str]) -> bool:
    """Whether d is the delimiter, although the comma fits as many lines or more.

    It must have a line of its own, as a header would be, or else tie. A bar that ties
    is as likely to be inside phased genotypes: 0|1,1|1.
    """
    if len(its) <= max(1, len(commas) / 2):
        return False
    own_line = not set(its) <= set(commas)
    cells = (cell.strip() for line in its[1:] for cell in line.split(d))
    return (own_line or (len(its) == len(commas) and d != "|")) and all(
        number(cell, True) is not None for cell in cells if "," in cell
    )
