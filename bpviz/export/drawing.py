"""Simple line pictures for documents. Lengths are in points, from the top left corner."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bpviz.explain.boxes import Box

Point = tuple[float, float]

# The player's colours, as they are on a light page.
INK, RULE, PANEL = "#262730", "#cfcfd1", "#f4f4f5"
FORWARD, BACKWARD, PLUS, MINUS = "#00706b", "#a81f7d", "#1f6fd0", "#d96a00"


class Stroke(NamedTuple):
    points: list[Point]
    colour: str = INK
    width: float = 0.6


class Ring(NamedTuple):
    middle: Point
    radius: float
    colour: str = INK


class Label(NamedTuple):
    at: Point
    content: str | Box
    align: Literal["l", "m", "r"] = "m"
    upright: bool = False  # it reads from the bottom up, at the left edge


@dataclass
class Drawing:
    width: float
    height: float
    strokes: list[Stroke] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
