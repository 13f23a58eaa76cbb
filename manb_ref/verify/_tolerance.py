"""How far a faithful program may be from us: its rounding, and its printing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from .._messages import plural

LOGISTIC = 1e-6  # an iterative fit stops when it is near enough
_TINY = -5  # as a power of ten


def manb_tolerance(N: int, n: int) -> float:
    """In any log value, for N rows and n predictors.

    Log factorials up to ln N! cancel in Eq. 4′. Eq. 2′ adds n such errors, and a
    plain running sum rounds n times at a size of about n; both grow as a random walk.
    """
    ln_N_factorial = math.lgamma(N + 1)
    return 1e-9 + 1e-13 * ln_N_factorial + math.sqrt(n) * 1e-15 * (ln_N_factorial + n)


@dataclass(frozen=True)
class Digits:
    """The most decimals, and the most significant digits, among some printed numbers.

    One number cannot show its precision, since 0.5 may be 0.500000 cut short. A
    program prints either fixed decimals or fixed digits; the coarser of the two
    readings is right for both. Fewer than two decimals count as two unless there are
    four digits, or a guess would agree. R's jsonlite prints both ways: fixed decimals
    down to 1e-5, and one digit more than that below. `fixed` is then those decimals.
    """

    decimals: int
    significant: int
    fixed: int = 0

    @classmethod
    def of(cls, numbers: Iterable[Decimal]) -> "Digits":
        decimals = significant = fixed = 0
        for number in numbers:
            _, digits, exponent = number.as_tuple()
            if isinstance(exponent, int):
                decimals = max(decimals, -exponent)
                significant = max(significant, len(digits))
                if number.adjusted() >= _TINY:
                    fixed = max(fixed, -exponent)
        both_ways = 3 <= fixed < min(decimals, significant) and significant < 15
        return cls(min(decimals, 400), significant, fixed if both_ways else 0)

    def half_unit(self, number: Decimal) -> float:
        """Half a unit in the last place printed."""
        if self.fixed and number and number.adjusted() < _TINY:
            return 0.5 * 10.0 ** (number.adjusted() - self.fixed)
        if self.fixed:
            return Digits(self.fixed, self.significant).half_unit(number)
        if number:
            place = max(-self.decimals, number.adjusted() - self.significant + 1)
            return 0.5 * 10.0 ** min(place, max(-2, min(number.adjusted(), 300) - 3))
        # A program that prints 1e-40 in full means zero when it prints zero.
        floating = self.significant >= 15 or self.decimals > self.significant + 3
        padded = number.as_tuple().exponent == -self.decimals
        return 0.0 if floating and not padded else 0.5 * 10.0 ** -max(self.decimals, 2)

    def __str__(self) -> str:
        if self.decimals <= max(self.significant, 2):
            return f"{max(self.decimals, 2)} decimals"
        return plural(self.significant, "significant digit")


def described(arithmetic: float, floor: float, digits: Digits) -> dict[str, Any]:
    """The tolerance, as a report states it."""
    text = f"{arithmetic:.2g} in logarithms, plus half a unit in the last of {digits}"
    if floor:
        text += f", plus {floor:g} in a probability"
    return {
        "arithmetic": arithmetic,
        "absolute": floor,
        "decimals": digits.decimals,
        "significant": digits.significant,
        "description": text,
    }
