"""Round figures for an axis, and figures made short."""

import math
from collections.abc import Sequence

from shared.text.formats import PERCENT, format_number

_MOST_INTERVALS = 5
_ROUND_STEPS = (1, 2, 2.5, 5, 10)
_SCALES = ((10**12, " tri"), (10**9, " bi"), (10**6, " mi"), (10**3, " mil"))
_LARGEST_WRITTEN_WHOLE = 9_999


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


def tick_labels(ticks: Sequence[float], unit: str | None) -> list[str]:
    largest = max(map(abs, ticks))
    scale, suffix = _scale_of(largest)
    if unit == PERCENT:
        suffix += PERCENT
    return [format_number(tick / scale) + suffix if tick else "0" for tick in ticks]


def abbreviate(value: float, unit: str | None) -> str:
    """To three digits, as in 48,2 mil."""
    rounded = float(f"{value:.3g}")
    scale, suffix = _scale_of(abs(rounded))
    if scale == 1 and abs(value) >= 100:
        rounded = round(value)
    return format_number(rounded / scale) + suffix + (PERCENT if unit == PERCENT else "")


def _scale_of(size: float) -> tuple[int, str]:
    if size <= _LARGEST_WRITTEN_WHOLE:
        return 1, ""
    return next((scale, suffix) for scale, suffix in _SCALES if size >= scale)
