"""Figures over time: as columns for amounts, and as lines for levels or several series."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from channel_bridge.assistant.replies.charts.axes import abbreviate, ticks_for
from channel_bridge.assistant.replies.charts.canvas import (
    BLUE,
    GREY,
    INNER_WIDTH,
    LINE_COLOURS,
    MARGIN,
    MUTED,
    ORANGE,
    PALE_BLUE,
    RULE,
    WIDTH,
    Box,
    Canvas,
    Point,
    Style,
)
from channel_bridge.assistant.replies.charts.chart import Chart, Series, Step, Timeline

_TICK = Style(31, MUTED)
_FIGURE = Style(31, is_bold=True)
_HEADROOM = 64
_HEIGHT = 470
_MOST_APART = 100
_MOST_PAIRS = 13
_MOST_DOTS = 16
_WIDEST_COLUMN = 130
_THINNEST = 4
_LINE = 36
_TICK_SPACING = 1.25


def has_columns(timeline: Timeline) -> bool:
    count = len(timeline.steps)
    if len(timeline.series) == 1:
        return count == 1 or not timeline.is_level
    return timeline.series[-1].is_earlier and count <= _MOST_PAIRS


def is_dense(timeline: Timeline) -> bool:
    """Its columns touch, and are too thin for stripes."""
    return len(timeline.steps) > _MOST_APART


def colour_of(series: Series, position: int) -> str:
    return GREY if series.is_earlier else LINE_COLOURS[position]


def _column_colour(value: float) -> str:
    return ORANGE if value < 0 else BLUE


def _line_width(slot: float) -> int:
    if slot > 12:
        return 7
    return 5 if slot > 5 else 3


def draw_timeline(canvas: Canvas, chart: Chart, timeline: Timeline, top: float) -> float:
    """Returns the bottom."""
    plot = _Plot(canvas, chart, timeline, top + _HEADROOM)
    if has_columns(timeline) and is_dense(timeline):
        plot.draw_grid()
        plot.draw_dense_columns()
    elif has_columns(timeline):
        plot.draw_grid()
        plot.draw_columns()
    else:
        plot.draw_area()
        plot.draw_grid()
        plot.draw_lines()
    plot.draw_gaps()
    plot.draw_figures()
    return plot.draw_ticks()


class _Tick(NamedTuple):
    x: float
    text: str
    below: str
    width: float

    @classmethod
    def of(cls, step: Step, x: float) -> "_Tick":
        text = _TICK.fit(step.tick, WIDTH / 4)
        return cls(x, text, step.below_tick, _TICK.width(text))

    @property
    def middle(self) -> float:
        return _kept_inside(self.x, self.width)


def _have_room(ticks: Sequence[_Tick]) -> bool:
    return all(
        second.middle - first.middle >= (first.width + second.width) / 2 * _TICK_SPACING
        for first, second in pairwise(ticks)
    )


class _Plot:
    def __init__(self, canvas: Canvas, chart: Chart, timeline: Timeline, top: float) -> None:
        self._canvas = canvas
        self._chart = chart
        self._timeline = timeline
        self._steps = timeline.steps
        self._main = timeline.series[0]
        known = [value for each in timeline.series for value in each.values if value is not None]
        self._levels = ticks_for(known)
        self._labels = [abbreviate(level, chart.unit) for level in self._levels]
        left = MARGIN + max(map(_TICK.width, self._labels)) + 16
        self._box = Box(left, top, WIDTH - MARGIN, top + _HEIGHT)
        self._slot = (self._box.right - left) / len(self._steps)

    def draw_grid(self) -> None:
        box = self._box
        for level, label in zip(self._levels, self._labels, strict=True):
            y = round(self._y(level))
            self._canvas.fill(Box(box.left, y, box.right, y + 1), RULE if level else MUTED)
            self._canvas.text((box.left - 16, y), label, _TICK, anchor="rm")

    def draw_columns(self) -> None:
        """The earlier period stands to the left."""
        sides = self._timeline.series[::-1]
        width = min(self._slot * 0.76 / len(sides), _WIDEST_COLUMN)
        zero = self._y(0)
        for side, series in enumerate(sides):
            for position, value in enumerate(series.values):
                if not value:
                    continue
                left = self._x(position) + width * (side - len(sides) / 2)
                height = max(abs(self._y(value) - zero), _THINNEST)
                top = zero + 2 if value < 0 else zero - height
                colour = GREY if series.is_earlier else _column_colour(value)
                is_partial = self._steps[position].is_partial and not series.is_earlier
                box = Box(left + 1, top, left + width - 1, top + height)
                self._canvas.bar(box, colour, is_striped=is_partial)

    def draw_dense_columns(self) -> None:
        zero = self._y(0)
        for position, value in enumerate(self._main.values):
            if not value:
                continue
            x, y = self._point(self._main, position)
            left = x - self._slot / 2
            box = Box(left, min(y, zero), left + max(self._slot - 1, 0), max(y, zero))
            self._canvas.fill(box, _column_colour(value))
        for position, step in enumerate(self._steps):
            if step.is_partial:
                self._canvas.dot(self._point(self._main, position), BLUE, radius=11, is_hollow=True)

    def draw_area(self) -> None:
        if len(self._timeline.series) > 1:
            return
        zero = self._y(0)
        for run in _runs(self._main):
            points = [self._point(self._main, position) for position in run]
            self._canvas.area([(points[0][0], zero), *points, (points[-1][0], zero)], PALE_BLUE)

    def draw_lines(self) -> None:
        for position, series in reversed(list(enumerate(self._timeline.series))):
            for run in _runs(series):
                self._draw_run(series, run, colour_of(series, position))

    def _draw_run(self, series: Series, run: Sequence[int], colour: str) -> None:
        """The way to and from an unfinished step is dotted, lest it be read as a fall."""
        width = _line_width(self._slot)
        partial = {each for each in run if self._steps[each].is_partial and not series.is_earlier}
        for is_dotted, group in groupby(pairwise(run), lambda pair: not partial.isdisjoint(pair)):
            pairs = list(group)
            points = [self._point(series, each) for each in range(pairs[0][0], pairs[-1][1] + 1)]
            draw = self._canvas.dotted_line if is_dotted else self._canvas.line
            draw(points, colour, width=width)
        for position in run:
            at = self._point(series, position)
            if position in partial:
                self._canvas.dot(at, colour, radius=11, is_hollow=True)
            elif len(run) == 1 or len(self._steps) <= _MOST_DOTS:
                self._canvas.dot(at, colour, radius=width + 2)

    def draw_gaps(self) -> None:
        if not marks_gaps(self._timeline):
            return
        last = 0.0
        for position, value in enumerate(self._main.values):
            x = self._x(position)
            if value is None and x - last >= _LINE / 2:
                self._canvas.cross((x, self._y(0) - 18), MUTED, radius=7)
                last = x

    def draw_figures(self) -> None:
        """Over every step if they all fit, and otherwise over the highest alone."""
        values = self._main.values
        known = {position: value for position, value in enumerate(values) if value is not None}
        series = self._timeline.series
        if not known or (len(series) > 1 and not series[-1].is_earlier):
            return
        texts = {position: abbreviate(value, self._chart.unit) for position, value in known.items()}
        whole = {position: [text] for position, text in texts.items()}
        in_two_lines = {position: text.split() for position, text in texts.items()}
        fitting = next(filter(self._fit_their_steps, (whole, in_two_lines)), None)
        # Over a line, they would be crossed by it.
        if fitting is None or len(series) > 1 or not has_columns(self._timeline):
            highest = max(known, key=known.__getitem__)
            name = self._steps[highest].name
            self._draw_peak(highest, f"Maior: {self._chart.show(known[highest])} · {name}")
            return
        for position, lines in fitting.items():
            y = self._y(max(known[position], 0)) - 12
            for number, line in enumerate(reversed(lines)):
                at = (self._x(position), y - number * _FIGURE.size)
                self._canvas.text(at, line, _FIGURE, anchor="ms")

    def _fit_their_steps(self, figures: Mapping[int, Sequence[str]]) -> bool:
        lines = (line for lines in figures.values() for line in lines)
        return all(_FIGURE.width(line) <= self._slot - 4 for line in lines)

    def _draw_peak(self, position: int, text: str) -> None:
        """Above the plot, where it covers nothing."""
        x, y = self._point(self._main, position)
        if has_columns(self._timeline):
            y = min(y, self._y(0))
            if len(self._timeline.series) > 1:
                x += self._slot * 0.19
        top = self._box.top - 16
        self._canvas.fill(Box(x - 1, top, x, max(y - 8, top)), MUTED)
        text = _FIGURE.fit(text, INNER_WIDTH)
        middle = _kept_inside(x, _FIGURE.width(text))
        self._canvas.text((middle, top - 10), text, _FIGURE, anchor="ms")

    def draw_ticks(self) -> float:
        """A second line, such as the year, is written only where it changes."""
        bottom = self._box.bottom
        ticks = [_Tick.of(step, self._x(position)) for position, step in enumerate(self._steps)]
        named = [tick for tick in ticks if tick.text]
        choices = (named[::stride] for stride in range(1, len(named) + 1))
        shown = next(filter(_have_room, choices), [])
        above = ""
        for tick in shown:
            if len(shown) < len(ticks):
                self._canvas.fill(Box(tick.x - 1, bottom + 2, tick.x, bottom + 12), GREY)
            self._canvas.text((tick.middle, bottom + 18), tick.text, _TICK, anchor="ma")
            if tick.below != above:
                self._canvas.text(
                    (tick.middle, bottom + 18 + _LINE), tick.below, _TICK, anchor="ma"
                )
            above = tick.below
        return bottom + 24 + _LINE * (2 if above else 1)

    def _point(self, series: Series, position: int) -> Point:
        return self._x(position), self._y(series.values[position] or 0)

    def _x(self, position: int) -> float:
        return self._box.left + self._slot * (position + 0.5)

    def _y(self, value: float) -> float:
        low = self._levels[0]
        high = self._levels[-1]
        return self._box.bottom - _HEIGHT * (value - low) / (high - low)


def marks_gaps(timeline: Timeline) -> bool:
    """A missing column would pass for zero. A line shows its gaps by breaking."""
    return has_columns(timeline) and None in timeline.series[0].values


def _runs(series: Series) -> Iterator[list[int]]:
    """The stretches of steps whose figures are known."""
    positions = range(len(series.values))
    for is_known, run in groupby(positions, lambda position: series.values[position] is not None):
        if is_known:
            yield list(run)


def _kept_inside(middle: float, width: float) -> float:
    edge = MARGIN / 2 + width / 2
    return min(max(middle, edge), WIDTH - edge)
