"""A chart as a PNG: heading, total, legend, plot and notes, from the top down."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from channel_bridge.assistant.replies.charts.bars import draw_bars
from channel_bridge.assistant.replies.charts.canvas import (
    BLUE,
    INNER_WIDTH,
    MARGIN,
    MUTED,
    RULE,
    WIDTH,
    Box,
    Canvas,
    Style,
)
from channel_bridge.assistant.replies.charts.chart import Bars, Chart
from channel_bridge.assistant.replies.charts.timelines import (
    colour_of,
    draw_timeline,
    has_columns,
    is_dense,
    marks_gaps,
)

_TITLE = Style(52, is_bold=True)
_SUBTITLE = Style(33, MUTED)
_TOTAL = Style(76, BLUE, is_bold=True)
_LEGEND = Style(31)
_NOTE = Style(31)
_FOOTER = Style(30, MUTED)
_SWATCH = 28
_BESIDE_SWATCH = 40


class _Key(NamedTuple):
    text: str
    colour: str
    mark: Literal["solid", "striped", "hollow", "cross"] = "solid"


def draw_chart(chart: Chart) -> bytes:
    canvas = Canvas()
    y = canvas.paragraph(MARGIN - 8, chart.title, _TITLE, most=2)
    y = canvas.paragraph(y + 4, chart.subtitle, _SUBTITLE, most=4)
    y = _draw_total(canvas, chart, y)
    y = _draw_legend(canvas, list(_keys(chart)), y)
    if isinstance(chart.plot, Bars):
        y = draw_bars(canvas, chart, chart.plot, y + 30)
    else:
        y = draw_timeline(canvas, chart, chart.plot, y + 24)
    for note in chart.notes:
        y = canvas.paragraph(y + 12, note, _NOTE, most=2)
    canvas.fill(Box(MARGIN, y + 24, WIDTH - MARGIN, y + 25), RULE)
    y = canvas.paragraph(y + 44, chart.footer, _FOOTER, most=1)
    return canvas.png(height=y + 36)


def _draw_total(canvas: Canvas, chart: Chart, top: float) -> float:
    if not chart.total:
        return top
    baseline = top + 92
    total = _TOTAL.fit(chart.total, INNER_WIDTH)
    canvas.text((MARGIN, baseline), total, _TOTAL, anchor="ls")
    x = MARGIN + _TOTAL.width(total) + 20
    if x + _SUBTITLE.width(chart.about_total) > WIDTH - MARGIN:
        return canvas.paragraph(baseline + 18, chart.about_total, _SUBTITLE, most=2)
    canvas.text((x, baseline), chart.about_total, _SUBTITLE, anchor="ls")
    return baseline + 14


def _keys(chart: Chart) -> Iterator[_Key]:
    plot = chart.plot
    if len(plot.series) > 1:
        for position, series in enumerate(plot.series):
            yield _Key(series.name, colour_of(series, position))
    if isinstance(plot, Bars):
        return
    if any(step.is_partial for step in plot.steps):
        has_stripes = has_columns(plot) and not is_dense(plot)
        yield _Key("parcial", BLUE, "striped" if has_stripes else "hollow")
    if marks_gaps(plot):
        yield _Key("sem dado", MUTED, "cross")


def _draw_legend(canvas: Canvas, keys: list[_Key], top: float) -> float:
    if not keys:
        return top
    x: float = MARGIN
    y = top + 44
    for key in keys:
        text = _LEGEND.fit(key.text, INNER_WIDTH - _BESIDE_SWATCH)
        width = _BESIDE_SWATCH + _LEGEND.width(text)
        if x > MARGIN and x + width > WIDTH - MARGIN:
            x = MARGIN
            y += _LEGEND.line_height + 4
        _draw_swatch(canvas, key, x, y)
        canvas.text((x + _BESIDE_SWATCH, y), text, _LEGEND, anchor="lm")
        x += width + 32
    return y + 16


def _draw_swatch(canvas: Canvas, key: _Key, left: float, middle: float) -> None:
    half = _SWATCH / 2
    match key.mark:
        case "hollow":
            canvas.dot((left + half, middle), key.colour, radius=11, is_hollow=True)
        case "cross":
            canvas.cross((left + half, middle), key.colour, radius=8)
        case _:
            box = Box(left, middle - half, left + _SWATCH, middle + half)
            canvas.bar(box, key.colour, is_striped=key.mark == "striped")
