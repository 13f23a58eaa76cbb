"""Arc priors: as users write them, from a file, and by predictor."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from .._messages import InputError, collecting, note, plural, quote, quoted
from ..data._cells import is_gap, tidy
from ..data._reader import parse
from ..data._roles import snp
from ..data._source import read_text, source_name
from ..data._table import Heading, Table


def parse_prior(value: object, option: str = "--arc-prior") -> Fraction:
    """A float is taken as the decimal that it prints as, so 0.1 is 1/10."""
    text = str(value).strip()
    try:
        if len(text.lower().partition("e")[2]) > 4:
            raise ValueError  # or Fraction would work out 10**999999999
        prior = Fraction(text)
    except (ValueError, ZeroDivisionError):
        prior = Fraction(-1)
    if not 0 <= prior <= 1:
        raise InputError(f"{option} must be a number from 0 to 1, not {quote(text)}")
    if float(prior) in (0, 1) and prior not in (0, 1):
        raise InputError(f"{option} {quote(text)} is too close to 0 or 1 for a float")
    return prior


def listed_priors(
    given: Any, encoding: str | None = None
) -> dict[str, Fraction] | None:
    """From a mapping, or a file of two columns with or without a header."""
    if given is None:
        return None
    if isinstance(given, Mapping):
        return {tidy(str(k)): parse_prior(p, "--arc-priors") for k, p in given.items()}
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"--arc-priors takes a path or a mapping, not {quote(given)}")
    path, priors = os.fspath(given), dict[str, Fraction]()
    table = _two_columns(read_text(path, encoding, list), source_name(path))
    for row, (name, text) in enumerate(zip(table[-2], table[-1])):
        word = (
            text[:1].isalpha() and not is_gap(text) and not re.search(r"[.,/]\d", text)
        )
        if row > 0 or not word:  # else it is the header
            text = text.replace(",", ".") if table.heading.decimal_comma else text
            prior = parse_prior(text, f"{table.where(row)}: a prior")
            if priors.setdefault(name, prior) != prior:
                raise InputError(f"{table.where(row)}: {quote(name)} has two priors")
    if not priors:
        raise InputError(f"{table.heading.source}: no priors below the header")
    return priors


def _two_columns(lines: list[tuple[int, str]], name: str) -> Table:
    """The predictors and the priors, after any row names. A header stays a row."""
    for header in (False, True):  # R's header may be one field short
        with suppress(InputError), collecting():
            table = parse(iter(lines), Heading((), name, False), header)
            if len(table.names) == 2 or (len(table.names) == 3 and not table[0][0]):
                return table
    raise InputError(
        f"{name}: --arc-priors needs two columns, predictor and prior, on each line"
    )


def by_predictor(
    priors: Mapping[str, Fraction], predictors: Heading, plink: bool
) -> dict[int, Fraction]:
    """In a .raw, rs1 names rs1_A. Names that match nothing are noted."""
    by_snp: dict[str, list[int]] = {}
    for i, name in enumerate(predictors.names if plink else ()):
        by_snp.setdefault(snp(name).casefold(), []).append(i)
    found, unmatched = dict[int, Fraction](), []
    for name, prior in priors.items():
        one = predictors.find(name)
        matches = by_snp.get(name.casefold(), []) if one is None else [one]
        found |= dict.fromkeys(matches, prior)
        if not matches:
            unmatched.append(name)
    if not found:
        raise InputError(f"--arc-priors names no predictor, but {quoted(unmatched)}")
    if unmatched:
        count = plural(len(unmatched), "name")
        note("priors", f"--arc-priors has {count} of no predictor: {quoted(unmatched)}")
    return found
