"""How far a faithful program may be from us: its arithmetic, and its printing."""

import math
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any

from ..messages import plural
from ..models.fit import Fit
from ..models.hybrid import HybridFit

Path = tuple[str, ...]  # a place in a trace: its key, and then its indices
LOOSE = 1e-3  # enough for single precision, or a solver that stops early
SINGLE = "its numbers are in single precision, which hides smaller errors"
_ULP = 2.0**-23  # a unit in the last place of single precision
_LEAST_SINGLE = 1.2e-38  # below which it has lost its digits


@dataclass(frozen=True)
class Digits:
    """The most decimals, and the most significant digits, among some printed numbers.

    One number cannot show its precision, since 0.5 may be 0.500000 cut short.
    """

    decimals: int = 0
    significant: int = 0

    def half_unit(self, number: Decimal) -> float:
        """A program prints fixed decimals or fixed digits; the coarser is right for both.

        At least two decimals or four digits count, or a guess would agree.
        """
        size = min(number.adjusted(), 300) if number else -400
        place = max(-self.decimals, size - self.significant + 1)
        return 0.5 * 10.0 ** min(place, max(-2, size - 3))

    def __str__(self) -> str:
        if self.decimals <= max(self.significant, 2):
            return f"{max(self.decimals, 2)} decimals"
        return plural(self.significant, "significant digit")


@dataclass(frozen=True)
class Printing:
    """What a file's numbers show of how they were rounded."""

    overall: Digits
    own: Mapping[tuple[Path, bool], Digits]  # by key or column, and whether tiny
    single: bool  # whether each may have passed through single precision
    surely_single: bool  # and has so many digits that it must have

    def slack(self, path: Path, number: Decimal) -> float:
        tiny = _tiny(number)
        own = self.own.get((path[::2], tiny)) or self.own.get((path[:1], tiny))
        digits, overall = own or self.overall, self.overall
        if not number and number.as_tuple().exponent != -overall.decimals:
            # A program that would print 1e-40 in full means zero when it prints zero.
            full = overall.significant >= 15 and overall.decimals > 15
            small = overall.significant + 3 < overall.decimals
            if full or (small and digits.decimals >= overall.significant):
                return 0.0
        return digits.half_unit(number) + self.single * _ULP * abs(float(number))

    def fewest(self) -> Digits:
        """Those of the column with the fewest decimals."""
        columns = [x for (place, tiny), x in self.own.items() if place[1:] and not tiny]
        return min(columns, key=lambda digits: digits.decimals, default=self.overall)


@dataclass(frozen=True)
class Allowance:
    arithmetic: float  # in a logarithm
    absolute: float = 0.0  # in a probability, however small it is
    printing: Printing | None = None

    def report(self, digits: Digits) -> dict[str, Any]:
        text = f"{self.arithmetic:.2g} in logarithms, plus half a unit in the last of {digits}"
        if self.absolute:
            text += f", plus {self.absolute:g} in a probability"
        return {
            "arithmetic": self.arithmetic,
            "absolute": self.absolute,
            "decimals": digits.decimals,
            "significant": digits.significant,
            "description": text,
        }


def allowance(fit: Fit, printing: Printing, tolerance: float | None) -> Allowance:
    """`tolerance` replaces the allowance for arithmetic."""
    if isinstance(fit, HybridFit):
        # An iterative fit stops when it is near enough, and R's glm clips at 1e-13.
        arithmetic, absolute = 1e-6, 1e-6 if fit.logistic.separation else 1e-13
    else:
        # Log factorials up to ln N! cancel in Eq. 4′. Eq. 2′ adds n such errors, and a
        # running sum rounds n times at a size of about n; both grow as a random walk.
        n, ln_N = len(fit.selected), math.lgamma(sum(fit.schema.class_counts) + 1)
        arithmetic, absolute = 1e-9 + 1e-13 * ln_N + 1e-15 * n**0.5 * (ln_N + n), 0.0
    if printing.surely_single or (tolerance or 0) >= 1e-7:
        absolute = max(absolute, _LEAST_SINGLE)
    return Allowance(arithmetic if tolerance is None else tolerance, absolute, printing)


def single_tolerance(fit: Fit) -> float:
    """For a program that also computes in single precision."""
    n, ln_N = len(fit.selected), math.lgamma(sum(fit.schema.class_counts) + 1)
    return min(LOOSE, max(1e-5, 4 * _ULP * (ln_N + n**1.5)))


def printing_of(numbers: Mapping[Path, Iterable[Any]]) -> Printing:
    """From the numbers of each key, or of each key and column.

    Tiny numbers are taken apart, since R's jsonlite gives only those fixed digits. A
    part that shows under four digits tells too little, and takes the whole file's.
    """
    finite = {
        place: [x for x in xs if isinstance(x, Decimal) and x.is_finite()]
        for place, xs in numbers.items()
    }
    every = list(chain(*finite.values()))
    parts = {
        (place, tiny): digits_of([x for x in xs if _tiny(x) == tiny])
        for place, xs in finite.items()
        for tiny in (False, True)
    }
    own = {part: digits for part, digits in parts.items() if digits.significant > 3}
    # A short binary fraction such as 0.375 is no sign of single precision.
    telling = any(abs(x) < 1e9 and float(x) * 2**16 % 1 for x in every)
    overall, single = digits_of(every), telling and all(map(_is_single, every))
    return Printing(overall, own, single, single and overall.significant >= 12)


def digits_of(numbers: Sequence[Decimal]) -> Digits:
    spelt = [number.as_tuple() for number in numbers]
    decimals = max((-int(one.exponent) for one in spelt), default=0)
    significant = max((len(one.digits) for one in spelt), default=0)
    return Digits(min(max(decimals, 0), 400), significant)


def _tiny(number: Decimal) -> bool:
    return bool(number) and number.adjusted() < -5


def _is_single(number: Decimal) -> bool:
    """Whether the nearest number in single precision would print so."""
    value = float(number)
    if abs(value) > 1e38:
        return False
    (single,) = struct.unpack("f", struct.pack("f", value))
    unit = 10.0 ** min(int(number.as_tuple().exponent), 0)
    return bool(abs(single - value) <= 0.51 * unit)
