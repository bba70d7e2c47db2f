"""Ranked bars. Each name has a line to itself, since a phone has no room beside the bar."""

from dataclasses import dataclass

from channel_bridge.assistant.replies.charts.canvas import (
    BLUE,
    GREY,
    INNER_WIDTH,
    MARGIN,
    MUTED,
    ORANGE,
    Box,
    Canvas,
    Style,
)
from channel_bridge.assistant.replies.charts.chart import Bars, Chart, Series, Value

_NAME = Style(35)
_FIGURE = Style(35, is_bold=True)
_ASIDE = Style(31, MUTED)
_THICKNESS = 32
_EARLIER_THICKNESS = 22
_GAP = 14
_THINNEST = 4


def draw_bars(canvas: Canvas, chart: Chart, bars: Bars, top: float) -> float:
    """Returns the bottom."""
    scale = _scale_for(chart, bars)
    for position, name in enumerate(bars.names):
        canvas.text((MARGIN, top), _NAME.fit(name, INNER_WIDTH), _NAME)
        top += _NAME.line_height + 2
        for series in bars.series:
            value = series.values[position]
            thickness = _EARLIER_THICKNESS if series.is_earlier else _THICKNESS
            left, right = scale.span(value)
            if value is not None:
                canvas.bar(Box(left, top, right, top + thickness), _colour(series, value))
            if scale.has_negatives:
                canvas.fill(Box(scale.zero - 1, top - 3, scale.zero, top + thickness + 3), MUTED)
            x = right if value is None and not scale.has_negatives else right + _GAP
            for text, style in _labels(chart, bars, series, position):
                canvas.text((x, top + thickness / 2), text, style, anchor="lm")
                x += style.width(text) + _GAP
            top += thickness + 10
        top += 10
    return top - 10


@dataclass(frozen=True)
class _Scale:
    zero: float
    pixels_per_unit: float

    @property
    def has_negatives(self) -> bool:
        return self.zero > MARGIN

    def span(self, value: Value) -> tuple[float, float]:
        if value is None:
            return self.zero, self.zero
        length = max(abs(value) * self.pixels_per_unit, _THINNEST)
        return (self.zero - length, self.zero) if value < 0 else (self.zero, self.zero + length)


def _scale_for(chart: Chart, bars: Bars) -> _Scale:
    """The largest at which every bar still has room for its figure at its right."""
    lowest = min([0, *(value or 0 for series in bars.series for value in series.values)])
    limits = []
    for series in bars.series:
        for position, value in enumerate(series.values):
            labels = _labels(chart, bars, series, position)
            room = INNER_WIDTH - sum(style.width(text) + _GAP for text, style in labels)
            reach = max(value or 0, 0) - lowest
            if reach:
                limits.append(max(room, _THINNEST) / reach)
    pixels_per_unit = min(limits, default=0)
    return _Scale(MARGIN - lowest * pixels_per_unit, pixels_per_unit)


def _labels(chart: Chart, bars: Bars, series: Series, position: int) -> list[tuple[str, Style]]:
    value = series.values[position]
    is_aside = series.is_earlier or value is None
    labels = [(chart.show(value), _ASIDE if is_aside else _FIGURE)]
    if bars.remarks and bars.remarks[position] and not series.is_earlier:
        labels.append((bars.remarks[position], _ASIDE))
    return labels


def _colour(series: Series, value: float) -> str:
    if series.is_earlier:
        return GREY
    return ORANGE if value < 0 else BLUE
