"""Charts for a printed page. Lines differ by their dashes and marks, since theses print in grey."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.export.drawing import INK, RULE, Drawing, Label, Point, Ring, Stroke
from bpviz.insight.thinning import thin
from bpviz.insight.ticks import even_ticks, log_ticks, tick_text

WIDTH, HEIGHT = 430, 215
LETTER = 5.0  # about so many points wide
LONGEST_NAME = 42
DASHES = {"dashed": (6, 3), "dotted": (1.5, 2)}  # line and gap
MARK = 2.2  # its radius

Marks = Literal["rings", "crosses"] | None


class Axis(NamedTuple):
    title: str
    scale: Literal["even", "whole", "log"] = "even"
    names: Sequence[str] = ()  # of the places 0, 1, 2, …: dates, classes or a table's rows


class Series(NamedTuple):
    name: str  # without one, it is not in the legend
    xs: Floats
    ys: Floats
    colour: str = INK
    line: Literal["solid", "dashed", "dotted"] | None = "solid"
    marks: Marks = None


class Plot(NamedTuple):
    across: Axis
    up: Axis
    series: Sequence[Series]


class _Ruler(NamedTuple):
    place: Callable[[Floats], Floats]  # from 0 to 1 along the axis
    ticks: dict[float, str]


def drawn(plot: Plot, lang: str, height: float = HEIGHT) -> Drawing:
    series = [_drawable(one, plot) for one in plot.series]
    across = _ruler(plot.across, np.concatenate([one.xs for one in series]), lang, most_names=6)
    up = _ruler(plot.up, np.concatenate([one.ys for one in series]), lang, int(height / 13))
    longest = max(map(len, across.ticks.values()))
    left = max(LETTER * max(map(len, up.ticks.values())) + 10 + 16 * bool(plot.up.title), 30)
    right, bottom = WIDTH - 6 - LETTER * longest / 2, height - 34
    drawing = Drawing(WIDTH, height)
    top = _legend(drawing, plot.series, left)

    def x_at(values: Floats) -> list[float]:
        return list((left + (right - left) * across.place(values)).tolist())

    def y_at(values: Floats) -> list[float]:
        return list((bottom - (bottom - top) * up.place(values)).tolist())

    for y, text in zip(y_at(np.array([*up.ticks])), up.ticks.values(), strict=True):
        drawing.strokes.append(Stroke([(left, y), (right, y)], RULE, 0.4))
        drawing.labels.append(Label((left - 5, y), text, "r"))
    every = math.ceil(len(across.ticks) * LETTER * (longest + 1) / (right - left))
    ticks = zip(x_at(np.array([*across.ticks])), across.ticks.values(), strict=True)
    for n, (x, text) in enumerate(ticks):
        drawing.strokes.append(Stroke([(x, bottom), (x, bottom + 3)]))
        drawing.labels += [Label((x, bottom + 11), text)] * (n % every == 0)
    drawing.strokes.append(Stroke([(left, top), (left, bottom), (right, bottom)]))
    drawing.labels.append(Label(((left + right) / 2, bottom + 26), _short(plot.across.title)))
    drawing.labels.append(Label((7, (top + bottom) / 2), _short(plot.up.title), upright=True))
    for one in series:
        _trace(drawing, one, list(zip(x_at(one.xs), y_at(one.ys), strict=True)))
    return drawing


def _drawable(series: Series, plot: Plot) -> Series:
    kept = np.isfinite(series.xs) & np.isfinite(series.ys)
    for axis, values in ((plot.across, series.xs), (plot.up, series.ys)):
        kept &= (values > 0) & (values < 1e250) if axis.scale == "log" else abs(values) < 1e250
    places = np.flatnonzero(kept)
    if series.line:
        places = places[thin(series.ys[places], 150)]
    return series._replace(xs=series.xs[places], ys=series.ys[places])


def _ruler(axis: Axis, values: Floats, lang: str, most_names: int) -> _Ruler:
    low, high = (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)
    if axis.names:
        step = math.ceil((high - low + 1) / most_names)
        step = next((n for n in (1, 2, 3, 4, 6) if n >= step), 12 * math.ceil(step / 12))
        ticks = {float(n): _short(axis.names[n]) for n in range(int(low), int(high) + 1, step)}
        return _Ruler(lambda some: (some - low + 0.5) / (high - low + 1), ticks)
    if axis.scale == "log":
        marks = log_ticks(low, high)
        first, last = np.log([marks[0], marks[-1]])
        ticks = {mark: tick_text(mark, lang) for mark in marks}
        return _Ruler(lambda some: (np.log(some) - first) / (last - first), ticks)
    marks = even_ticks(low, high, least_step=axis.scale == "whole")
    ticks = {mark: tick_text(mark, lang) for mark in marks}
    return _Ruler(lambda some: (some - marks[0]) / (marks[-1] - marks[0]), ticks)


def _legend(drawing: Drawing, series: Sequence[Series], left: float) -> float:
    """Draws it above the plot, and returns where the plot can begin."""
    left = min(left, 60)
    x, y = left, 8.0
    for one in series:
        if one.name:
            width = 34 + LETTER * len(one.name)
            if x + width > WIDTH + 10 and x > left:
                x, y = left, y + 13
            _trace(drawing, one._replace(marks=None), [(x, y), (x + 20, y)])
            _trace(drawing, one._replace(line=None), [(x + 10, y)] if one.marks else [])
            drawing.labels.append(Label((x + 24, y), one.name, "l"))
            x += width
    return y + 15


def _trace(drawing: Drawing, series: Series, points: list[Point]) -> None:
    if series.line and len(points) > 1:
        parts = _dashes(points, *DASHES[series.line]) if series.line in DASHES else [points]
        drawing.strokes += [Stroke(part, series.colour, 1.1) for part in parts]
    marks = series.marks or ("rings" if len(points) == 1 else None)
    # Of marks that would hide each other, one is enough.
    for x, y in {(round(x), round(y)): (x, y) for x, y in points}.values() if marks else ():
        if marks == "rings":
            drawing.rings.append(Ring((x, y), MARK, series.colour))
        else:
            ends = [[(x - MARK, y - lean), (x + MARK, y + lean)] for lean in (MARK, -MARK)]
            drawing.strokes += [Stroke(arm, series.colour, 0.8) for arm in ends]


def _dashes(points: list[Point], line: float, gap: float) -> Iterator[list[Point]]:
    along = np.cumsum([0, *(math.dist(*ends) for ends in pairwise(points))])
    axes = np.array(points).T
    for start in np.arange(0, along[-1], line + gap):
        first, last = np.searchsorted(along, [start, start + line], "right")
        stops = [start, *along[first:last], start + line]
        xs, ys = (np.interp(stops, along, axis).tolist() for axis in axes)
        yield list(zip(xs, ys, strict=True))


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
