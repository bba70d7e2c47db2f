"""Round figures for an axis, and figures made short."""

import math
from collections.abc import Sequence

from shared.text.formats import PERCENT, format_number

_MOST_INTERVALS = 5
_ROUND_STEPS = (1, 2, 2.5, 5, 10)
_SCALES = ((10**12, " tri"), (10**9, " bi"), (10**6, " mi"), (10**3, " mil"))


def ticks_for(values: Sequence[float]) -> list[float]:
    """They always include zero, so that a height is in proportion to its figure."""
    low = min([0, *values])
    high = max([0, *values])
    if low == high:
        return [0, 1]
    least = (high - low) / _MOST_INTERVALS
    power = 10.0 ** math.floor(math.log10(least))
    steps = [each * power for each in _ROUND_STEPS if each * power >= least]
    if all(value == int(value) for value in values):
        steps = [each for each in steps if each == int(each)] or [1]
    step = steps[0]
    return [each * step for each in range(math.floor(low / step), math.ceil(high / step) + 1)]


def abbreviate(value: float, unit: str | None) -> str:
    """To three digits, as in 48,2 mil."""
    rounded = float(f"{value:.3g}")
    scale, suffix = next((each for each in _SCALES if abs(rounded) >= each[0]), (1, ""))
    sign = PERCENT if unit == PERCENT and value else ""
    return format_number(rounded / scale) + suffix + sign
