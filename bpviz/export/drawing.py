"""Simple line pictures for documents. Lengths are in points, from the top left corner."""

import io
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal, NamedTuple

from bpviz.explain.boxes import Box, as_text

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

Point = tuple[float, float]

# The player's colours, as they are on a light page.
INK, RULE, PANEL = "#262730", "#cfcfd1", "#f4f4f5"
FORWARD, BACKWARD, PLUS, MINUS = "#00706b", "#a81f7d", "#1f6fd0", "#d96a00"
TYPE_SIZE = 10
PIXELS_A_POINT = 4


class Stroke(NamedTuple):
    points: list[Point]
    colour: str = INK
    width: float = 0.6


class Ring(NamedTuple):
    middle: Point
    radius: float


class Label(NamedTuple):
    at: Point
    content: str | Box
    align: Literal["l", "m", "r"] = "m"


@dataclass
class Drawing:
    width: float
    height: float
    strokes: list[Stroke] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def png(self) -> bytes:
        from PIL import Image, ImageDraw

        def scaled(point: Point) -> tuple[int, int]:
            return round(point[0] * PIXELS_A_POINT), round(point[1] * PIXELS_A_POINT)

        image = Image.new("RGB", scaled((self.width, self.height)), "white")
        pen = ImageDraw.Draw(image)
        for points, colour, width in self.strokes:
            pen.line(list(map(scaled, points)), colour, round(width * PIXELS_A_POINT), "curve")
        for middle, radius in self.rings:
            pen.circle(scaled(middle), radius * PIXELS_A_POINT, "white", INK, 3)
        for at, content, align in self.labels:
            text = content if isinstance(content, str) else as_text(content)
            pen.text(scaled(at), text, INK, _font(), f"{align}m")
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        return file.getvalue()


@cache
def _font() -> "FreeTypeFont":
    from PIL import ImageFont

    font = files("bpviz.player").joinpath("assets", "math.woff2").read_bytes()
    return ImageFont.truetype(io.BytesIO(font), TYPE_SIZE * PIXELS_A_POINT)
