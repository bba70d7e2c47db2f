"""Text and smooth shapes on a picture as wide as a phone's screen."""

import io
import math
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

WIDTH = 1080
MARGIN = 56
INNER_WIDTH = WIDTH - 2 * MARGIN

WHITE = "#FFFFFF"
INK = "#14202B"
MUTED = "#52606D"
RULE = "#E1E6EB"
BLUE = "#0B63B8"
PALE_BLUE = "#E4EFFA"
GREY = "#A9B4BF"
ORANGE = "#D55E00"
# Each differs from its neighbours in lightness too, which no colour blindness hides.
LINE_COLOURS = (BLUE, "#E69F00", INK, "#56B4E9", "#CC79A7")

_FONTS = Path(__file__).with_name("fonts")
_LONGEST_TEXT = 400
_KEPT_AT_THE_END = 12
_FIRST_EMOJI = 0x2600
# Pillow does not smooth edges, so shapes are drawn this much larger and then reduced.
_OVERSAMPLING = 2
_STRIPE = 14

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Style:
    """A chat shows the picture at about a third of its size, so nothing is under 30 pixels."""

    size: int
    colour: str = INK
    is_bold: bool = False

    @property
    def font(self) -> ImageFont.FreeTypeFont:
        return _font(self.size, self.is_bold)

    @property
    def line_height(self) -> int:
        return round(self.size * 1.3)

    def width(self, text: str) -> float:
        return self.font.getlength(text)

    def fit(self, text: str, room: float) -> str:
        """Long names often differ only at the end, so it is the middle that gives way."""
        text = _printable(text)
        if self.width(text) <= room:
            return text
        ending = "… " + text[-_KEPT_AT_THE_END:].split(" ", 1)[-1].lstrip("- ")
        if self.width(ending) > room / 2:
            ending = "…"
        kept = bisect_right(range(len(text)), room, key=lambda n: self.width(text[:n] + ending))
        return text[: max(kept - 1, 0)].rstrip() + ending

    def wrap(self, text: str, room: float, *, most: int) -> list[str]:
        lines: list[str] = []
        for word in _printable(text).replace("R$ ", "R$\xa0").split(" "):
            if lines and (len(lines) == most or self.width(f"{lines[-1]} {word}") <= room):
                lines[-1] += f" {word}"
            elif word:
                lines.append(word)
        return [self.fit(line, room) for line in lines]


class Canvas:
    """Keeps its strokes until the picture's height is known."""

    def __init__(self) -> None:
        self._strokes: list[Callable[[ImageDraw.ImageDraw], None]] = []

    def png(self, *, height: float) -> bytes:
        image = Image.new("RGB", (WIDTH, round(height)), WHITE)
        draw = ImageDraw.Draw(image)
        for stroke in self._strokes:
            stroke(draw)
        output = io.BytesIO()
        # Meta takes no palette, and compresses the picture again anyway.
        image.save(output, "PNG", compress_level=2)
        return output.getvalue()

    def text(self, at: Point, text: str, style: Style, *, anchor: str = "la") -> None:
        """`anchor` is Pillow's: left, middle or right, then ascender, middle or baseline (s)."""
        place = (round(at[0]), round(at[1]))
        self._strokes.append(lambda draw: draw.text(place, text, style.colour, style.font, anchor))

    def paragraph(self, top: float, text: str, style: Style, *, most: int) -> float:
        """Returns its bottom."""
        for line in style.wrap(text, INNER_WIDTH, most=most):
            self.text((MARGIN, top), line, style)
            top += style.line_height
        return top

    def fill(self, box: Box, colour: str) -> None:
        self._strokes.append(lambda draw: draw.rectangle([round(edge) for edge in box], colour))

    def bar(self, box: Box, colour: str, *, is_striped: bool = False) -> None:
        radius = min(7, (box.right - box.left) / 4, (box.bottom - box.top) / 2)
        with self._stencil([(box.left, box.top), (box.right, box.bottom)], colour) as stencil:
            corners = stencil.place([(box.left, box.top), (box.right, box.bottom)])
            stencil.draw.rounded_rectangle(corners, radius * _OVERSAMPLING, fill=255)
            if not is_striped:
                return
            slant = box.right - box.left
            for y in range(round(box.top), round(box.bottom + slant), _STRIPE):
                stripe = stencil.place([(box.left - 4, y + 4), (box.right + 4, y - slant - 4)])
                stencil.draw.line(stripe, fill=30, width=7 * _OVERSAMPLING)
            stencil.draw.rounded_rectangle(
                corners, radius * _OVERSAMPLING, outline=255, width=2 * _OVERSAMPLING
            )

    def line(self, points: Sequence[Point], colour: str, *, width: int) -> None:
        with self._stencil(points, colour, padding=width) as stencil:
            placed = stencil.place(points)
            stencil.draw.line(placed, fill=255, width=width * _OVERSAMPLING)
            for point in placed:
                stencil.draw.circle(point, width * _OVERSAMPLING / 2 - 0.5, fill=255)

    def dotted_line(self, points: Sequence[Point], colour: str, *, width: int) -> None:
        for start, end in pairwise(points):
            count = max(round(math.dist(start, end) / (2 * width)), 1)
            for step in range(count + 1):
                x, y = (a + (b - a) * step / count for a, b in zip(start, end, strict=True))
                self.dot((x, y), colour, radius=width / 2)

    def area(self, points: Sequence[Point], colour: str) -> None:
        self._strokes.append(lambda draw: draw.polygon(points, colour))

    def dot(self, at: Point, colour: str, *, radius: float, is_hollow: bool = False) -> None:
        with self._stencil([at], colour, padding=radius + 1) as stencil:
            stencil.draw.circle(stencil.place([at])[0], radius * _OVERSAMPLING, fill=255)
        if is_hollow:
            self.dot(at, WHITE, radius=radius - 4)

    def cross(self, at: Point, colour: str, *, radius: float) -> None:
        x, y = at
        self.line([(x - radius, y - radius), (x + radius, y + radius)], colour, width=3)
        self.line([(x - radius, y + radius), (x + radius, y - radius)], colour, width=3)

    @contextmanager
    def _stencil(
        self, around: Sequence[Point], colour: str, *, padding: float = 1
    ) -> Iterator["_Stencil"]:
        xs, ys = zip(*around, strict=True)
        left = math.floor(min(xs) - padding)
        top = math.floor(min(ys) - padding)
        width = math.ceil(max(xs) + padding) - left
        height = math.ceil(max(ys) + padding) - top
        mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
        yield _Stencil(ImageDraw.Draw(mask), left, top)
        smooth = mask.reduce(_OVERSAMPLING)
        self._strokes.append(lambda draw: draw.bitmap((left, top), smooth, colour))


class _Stencil(NamedTuple):
    draw: ImageDraw.ImageDraw
    left: int
    top: int

    def place(self, points: Sequence[Point]) -> list[Point]:
        return [
            ((x - self.left) * _OVERSAMPLING, (y - self.top) * _OVERSAMPLING) for x, y in points
        ]


@cache
def _font(size: int, is_bold: bool) -> ImageFont.FreeTypeFont:
    name = "Inter-SemiBold.otf" if is_bold else "Inter-Regular.otf"
    # The other engine depends on what the machine has installed.
    return ImageFont.truetype(_FONTS / name, size, layout_engine=ImageFont.Layout.BASIC)


def _printable(text: str) -> str:
    """On one line, and with a dot for what the font would draw as a box."""
    letters = []
    for letter in unicodedata.normalize("NFC", text[:_LONGEST_TEXT]):
        if letter.isspace():
            letters.append(letter if letter == "\xa0" else " ")
        elif unicodedata.category(letter)[0] not in "CM":
            letters.append(letter if ord(letter) < _FIRST_EMOJI else "·")
    return " ".join(filter(None, "".join(letters).split(" ")))
