"""Recovering the one positive number that another program used, such as a ridge."""

import math
from collections.abc import Callable, Sequence

Residuals = Sequence[float]  # signed errors, as multiples of what is allowed
_STRIDE = 3  # the longest step, in ln x


def squares(r: Residuals) -> float:
    return sum(v * v for v in r)


def solve(residuals: Callable[[float], Residuals], x: float) -> float | None:
    """An x at which every residual is within 1, by secant steps in ln x; or None."""
    r, following, misses = residuals(x), x * 1.01, []
    for _ in range(25):
        if not math.isfinite(squares(r)):
            break
        if max(map(abs, r), default=0) <= 1:
            return x
        misses.append(squares(r))
        if len(misses) > 4 and min(misses[-3:]) > 0.9 * min(misses[:-3]):
            break  # three steps have gained less than a tenth
        s = residuals(following)
        if len(s) != len(r) or following / x == 1:
            break
        slopes = [(b - a) / math.log(following / x) for a, b in zip(r, s)]
        x, r = following, s
        following = x * math.exp(min(max(_step(r, slopes), -_STRIDE), _STRIDE))
    return None


def _step(r: Residuals, slopes: Residuals) -> float:
    """The next change in ln x, were the residuals straight lines; 0 if none is of use."""
    if not 0 < squares(slopes) < math.inf:
        return 0.0
    # Rounded numbers leave a narrower interval than least squares can be sure to hit.
    ends = [sorted([(-1 - v) / m, (1 - v) / m]) for v, m in zip(r, slopes) if m]
    low, high = max(end[0] for end in ends), min(end[1] for end in ends)
    if low <= high:
        return (low + high) / 2
    step = -sum(v * m for v, m in zip(r, slopes)) / squares(slopes)
    gain = step * step * squares(slopes) / squares(r)
    return step if gain > 0.05 else 0.0
