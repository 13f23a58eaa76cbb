"""Priors as users write them: a probability, a file of arc priors, a class prior."""

import os
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..data.cells import text_of
from ..data.reader import read_table
from ..messages import InputError, quote
from ..options import comma_list

ByName = dict[str, Fraction]
# A word, but not a gap, nor a prior that was mistyped as O.5.
_HEADING = re.compile(r"(?i)(?!(na|nan|n/a|null)$|.*[.,/]\d)[^\W\d].*")


def as_probability(option: str, value: object) -> Fraction:
    """A float is taken as the decimal that it prints as, so 0.1 is 1/10."""
    text = str(value).strip()
    try:
        if len(text.lower().partition("e")[2]) > 4:
            raise ValueError  # or Fraction would work out 10**999999999
        p = Fraction(text)
    except (ValueError, ZeroDivisionError):
        p = Fraction(-1)
    if not 0 <= p <= 1:
        raise InputError(f"{option} must be a number from 0 to 1, not {quote(text)}")
    if float(p) in (0, 1) and p not in (0, 1):
        raise InputError(f"{option} {quote(text)} is too close to 0 or 1 for a float")
    return p


def as_class_prior(option: str, value: Any) -> str | ByName:
    """The name of a rule, or each class's probability by its text."""
    if hasattr(value, "items"):  # a mapping, or a Series
        pairs = [(text_of(label), p) for label, p in value.items()]
    elif isinstance(value, str) and value in ("add-one", "frequency"):
        return value
    elif isinstance(value, str) and all("=" in x for x in comma_list(value) or [""]):
        pairs = [item.rpartition("=")[::2] for item in comma_list(value)]
    else:
        raise InputError(
            f"{option} takes add-one, frequency, or each class with its probability, "
            f"as in case=0.01,control=0.99; not {quote(value)}"
        )
    given = {t.strip(): as_probability(f"{option} of {quote(t)}", p) for t, p in pairs}
    if len(given) < len(pairs) or not all(given.values()):
        raise InputError(f"{option} needs one probability above 0 for each class")
    if not 0.999 <= round(total := float(sum(given.values())), 9) <= 1.001:
        raise InputError(f"{option} must sum to 1, not {total:g}")
    return given


def as_listed_priors(option: str, given: Any, encoding: str | None = None) -> ByName:
    """From a mapping, or from a file of two columns with or without a header."""
    if isinstance(given, Mapping):
        return {str(name): as_probability(option, p) for name, p in given.items()}
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{option} takes a path or a mapping, not {quote(given)}")
    try:  # a header stays a row, since a first prior such as 1/2 may look like one
        table = read_table(given, header=False, encoding=encoding)
    except InputError:  # R writes a header that is one field short
        table = read_table(given, header=True, encoding=encoding)
    priors: ByName = {}
    row_names = len(table.names) == 3 and not table[0][0]
    if len(table.names) != 2 + row_names:
        raise InputError(f"{table.source}: {option} needs two columns, name and prior")
    for row, (name, text) in enumerate(zip(table[-2], table[-1])):
        if row == 0 and _HEADING.fullmatch(text):
            continue
        text = text.replace(",", ".") if table.decimal_comma else text
        prior = as_probability(f"{table.where(row)}: a prior", text)
        if priors.setdefault(name, prior) != prior:
            raise InputError(f"{table.where(row)}: {quote(name)} has two priors")
    if not priors:
        raise InputError(f"{table.source}: no priors below the header")
    return priors
