"""Figures over time: as columns while each can be seen, and otherwise as lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from channel_bridge.assistant.replies.charts.axes import abbreviate, tick_labels, ticks_for
from channel_bridge.assistant.replies.charts.canvas import (
    BLUE,
    GREY,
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
from channel_bridge.assistant.replies.charts.chart import Chart, Series, Timeline

_TICK = Style(31, MUTED)
_FIGURE = Style(31, is_bold=True)
_HEADROOM = 52
_HEIGHT = 470
_MOST_COLUMNS = 62
_MOST_PAIRS = 13
_MOST_DOTS = 16
_WIDEST_COLUMN = 130
_THINNEST = 4
_BETWEEN_TICKS = 22


def has_columns(timeline: Timeline) -> bool:
    count = len(timeline.steps)
    if len(timeline.series) == 1:
        return count == 1 or (count <= _MOST_COLUMNS and not timeline.is_level)
    return timeline.series[-1].is_earlier and count <= _MOST_PAIRS


def colour_of(series: Series, position: int) -> str:
    return GREY if series.is_earlier else LINE_COLOURS[position]


def draw_timeline(canvas: Canvas, chart: Chart, timeline: Timeline, top: float) -> float:
    """Returns the bottom."""
    plot = _Plot(canvas, chart, timeline, top + _HEADROOM)
    if has_columns(timeline):
        plot.draw_grid()
        plot.draw_columns()
    else:
        plot.draw_area()
        plot.draw_grid()
        plot.draw_lines()
    plot.draw_gaps()
    plot.draw_figures()
    return plot.draw_ticks()


class _Plot:
    def __init__(self, canvas: Canvas, chart: Chart, timeline: Timeline, top: float) -> None:
        self._canvas = canvas
        self._chart = chart
        self._timeline = timeline
        self._steps = timeline.steps
        self._main = timeline.series[0]
        known = [value for each in timeline.series for value in each.values if value is not None]
        self._levels = ticks_for(known)
        self._labels = tick_labels(self._levels, chart.unit)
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
                if value is None:
                    continue
                left = self._x(position) + width * (side - len(sides) / 2)
                height = max(abs(self._y(value) - zero), _THINNEST)
                top = zero + 2 if value < 0 else zero - height
                colour = GREY if series.is_earlier else ORANGE if value < 0 else BLUE
                is_partial = self._steps[position].is_partial and not series.is_earlier
                box = Box(left + 1, top, left + width - 1, top + height)
                self._canvas.bar(box, colour, is_striped=is_partial)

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
        width = 7 if self._slot > 12 else 5 if self._slot > 5 else 3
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
        for position, value in enumerate(self._main.values):
            if value is None:
                at = (self._x(position), self._y(0) - 18)
                self._canvas.cross(at, MUTED, radius=min(8, self._slot / 3))

    def draw_figures(self) -> None:
        """Over every step if they all fit, and otherwise over the highest alone."""
        values = self._main.values
        known = {position: value for position, value in enumerate(values) if value is not None}
        series = self._timeline.series
        if not known or (len(series) > 1 and not series[-1].is_earlier):
            return
        texts = {position: abbreviate(value, self._chart.unit) for position, value in known.items()}
        if any(_FIGURE.width(text) > self._slot - 8 for text in texts.values()):
            highest = max(known, key=known.__getitem__)
            name = self._steps[highest].name
            self._draw_peak(highest, f"{name}: {self._chart.show(known[highest])}")
        elif len(series) == 1:
            for position, text in texts.items():
                y = self._y(max(known[position], 0)) - 34
                self._canvas.text((self._x(position), y), text, _FIGURE, anchor="mm")

    def _draw_peak(self, position: int, text: str) -> None:
        """Above the plot, where it covers nothing."""
        x, y = self._point(self._main, position)
        if has_columns(self._timeline):
            y = min(y, self._y(0))
            if len(self._timeline.series) > 1:
                x += self._slot * 0.19
        top = self._box.top - 16
        self._canvas.fill(Box(x - 1, top, x, max(y - 8, top)), MUTED)
        middle = _kept_inside(x, _FIGURE.width(text))
        self._canvas.text((middle, top - 10), text, _FIGURE, anchor="ms")

    def draw_ticks(self) -> float:
        top = self._box.bottom + 18
        named = [position for position, step in enumerate(self._steps) if step.tick]
        choices = (named[::stride] for stride in range(1, len(named) + 1))
        shown = next(filter(self._have_room, choices), [])
        line_count = 1
        for position in shown:
            x = self._x(position)
            lines = self._tick_lines(position)
            line_count = max(line_count, len(lines))
            if len(shown) < len(self._steps):
                self._canvas.fill(Box(x - 1, self._box.bottom + 2, x, self._box.bottom + 12), GREY)
            middle = _kept_inside(x, self._tick_width(position))
            for number, line in enumerate(lines):
                self._canvas.text((middle, top + number * 36), line, _TICK, anchor="ma")
        return top + line_count * 36 + 6

    def _have_room(self, positions: Sequence[int]) -> bool:
        edge = 0.0
        for position in positions:
            width = self._tick_width(position)
            left = _kept_inside(self._x(position), width) - width / 2
            if left < edge:
                return False
            edge = left + width + _BETWEEN_TICKS
        return True

    def _tick_lines(self, position: int) -> list[str]:
        return [_TICK.fit(line, WIDTH / 4) for line in self._steps[position].tick.split("\n")[:2]]

    def _tick_width(self, position: int) -> float:
        return max(map(_TICK.width, self._tick_lines(position)))

    def _point(self, series: Series, position: int) -> Point:
        return self._x(position), self._y(series.values[position] or 0)

    def _x(self, position: int) -> float:
        return self._box.left + self._slot * (position + 0.5)

    def _y(self, value: float) -> float:
        low, high = self._levels[0], self._levels[-1]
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
