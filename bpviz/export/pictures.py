"""The network and the error curve, drawn for a printed page."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bpviz.engine.run import Run
from bpviz.explain.boxes import Box, Scripts, Token
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.export.blocks import Picture
from bpviz.export.descriptions import error_curves
from bpviz.export.drawing import MINUS, PLUS, RULE, Drawing, Label, Point, Ring, Stroke
from bpviz.insight.thinning import thin
from bpviz.locales import Message, say
from bpviz.locales.numbers import network_shape, plain_number

WIDTH, PITCH, RADIUS = 400, 38, 16
MOST_UNITS = 7  # a larger layer is drawn as its first units, three dots, and its last
PART_COLOURS = {"train": PLUS, "test": MINUS, "validation": "#009e73"}
PART_DASHES = {"test": (6, 3), "validation": (1.5, 2)}  # line and gap; theses are printed in grey


def network(run: Run, view: View) -> Picture:
    net = NetworkShape.of(run.plan)
    columns = [_shown_units(net, layer) for layer in range(net.last + 1)]
    drawing = Drawing(WIDTH, 24 + PITCH * max(map(len, columns)))
    symbols, gap = Symbols(net, view), min(140, (WIDTH - 70) / net.last)
    before: list[Ring] = []
    for layer, units in enumerate(columns):
        x, here = WIDTH / 2 + gap * (layer - net.last / 2), []
        role = "input" if layer == 0 else "output" if layer == net.last else "hidden"
        if gap > 70 or role != "hidden":
            drawing.labels.append(Label((x, 8), say(f"player.layer.{role}", view.lang)))
        for place, unit in enumerate(units):
            at = x, 10 + drawing.height / 2 + PITCH * (place - (len(units) - 1) / 2)
            if unit is None:
                drawing.labels.append(Label(at, "…"))
                continue
            here.append(Ring(at, RADIUS if unit else 10))
            drawing.labels.append(Label(at, symbols(net.out(layer, unit)) if unit else "1"))
            drawing.strokes += [_edge(start, here[-1]) for start in before if unit]
        drawing.rings += here
        before = here
    shape = network_shape(net.sizes)
    return Picture(drawing, say("export.doc.network_caption", view.lang, shape=shape))


def error_curve(run: Run, view: View) -> Picture | None:
    """On a logarithmic axis. None if no error is a positive number."""
    curves = error_curves(run)
    errors = np.concatenate(list(curves.values()))
    powers = np.log10(errors[np.isfinite(errors) & (errors > 0)])
    if not len(powers):
        return None
    ticks = _log_ticks(float(powers.min()), float(powers.max()), view.lang)
    low, high = min(ticks), max(ticks)
    drawing, (left, right, top, bottom) = Drawing(WIDTH, 230), (44, WIDTH - 24, 26, 194)

    def at(epoch: float, power: float) -> tuple[float, float]:
        across = left + (right - left) * epoch / run.epochs
        return across, bottom - (bottom - top) * (power - low) / (high - low)

    for power, tick in ticks.items():
        drawing.strokes.append(Stroke([at(0, power), at(run.epochs, power)], RULE, 0.4))
        drawing.labels.append(Label((left - 5, at(0, power)[1]), tick, "r"))
    for epoch in range(0, run.epochs + 1, _tick_step(run.epochs)):
        x = at(epoch, low)[0]
        drawing.strokes.append(Stroke([(x, bottom), (x, bottom + 3)]))
        drawing.labels.append(Label((x, bottom + 11), plain_number(epoch, view.lang)))
    drawing.strokes.append(Stroke([(left, top), (left, bottom), (right, bottom)]))
    drawing.labels.append(Label(((left + right) / 2, bottom + 27), say("chart.epoch", view.lang)))
    for n, (part, curve) in enumerate(curves.items()):
        kept = (e for e in thin(curve, 100).tolist() if 0 < curve[e] < math.inf)
        points = [at(e + 1, math.log10(curve[e])) for e in kept]
        if len(points) == 1:
            drawing.rings.append(Ring(points[0], 2))
        key = left + 100.0 * n
        for line in (points, [(key, 10.0), (key + 18, 10.0)]):
            dashes = _dashes(line, *PART_DASHES[part]) if part in PART_DASHES else [line]
            drawing.strokes += [Stroke(dash, PART_COLOURS[part], 1.2) for dash in dashes]
        drawing.labels.append(Label((key + 23, 10), say(f"run.part.{part}", view.lang), "l"))
    measure = Message(f"run.measure.{run.settings.error_measure}")
    return Picture(drawing, say("export.doc.curve", view.lang, measure=measure))


def _log_ticks(least: float, most: float, lang: str) -> dict[float, str | Box]:
    """By power of ten, from below `least` to above `most`. A short axis also has 2 and 5."""
    low, high = math.floor(least), max(math.ceil(most), math.floor(least) + 1)
    if most - least < 2 and -4 <= low < high <= 4:
        marks = [float(f"{digit}e{power}") for power in range(low, high + 1) for digit in (1, 2, 5)]
        first = max(n for n, mark in enumerate(marks) if n == 0 or math.log10(mark) <= least)
        last = next(n for n, mark in enumerate(marks) if n > first and math.log10(mark) >= most)
        return {math.log10(mark): plain_number(mark, lang) for mark in marks[first : last + 1]}
    step = math.ceil((high - low) / 8)
    return {
        power: Scripts(Token("number", "10"), above=Token("number", plain_number(power, lang)))
        for power in range(low, high + step, step)
    }


def _dashes(points: list[Point], line: float, gap: float) -> Iterator[list[Point]]:
    along = np.cumsum([0, *(math.dist(*ends) for ends in pairwise(points))])
    for start in np.arange(0, along[-1], line + gap):
        stops = [start, *along[(along > start) & (along < start + line)], start + line]
        xs, ys = (np.interp(stops, along, axis).tolist() for axis in zip(*points, strict=True))
        yield list(zip(xs, ys, strict=True))


def _shown_units(net: NetworkShape, layer: int) -> list[int | None]:
    units: list[int | None] = [*net.units(layer)]
    if len(units) > MOST_UNITS:
        units = [*units[: MOST_UNITS - 2], None, units[-1]]
    return [0, *units] if net.bias != "none" and layer < net.last else units


def _edge(start: Ring, end: Ring) -> Stroke:
    (x1, y1), (x2, y2) = start.middle, end.middle
    return Stroke([(x1 + start.radius, y1), (x2 - end.radius, y2)], "#77797f", 0.5)


def _tick_step(epochs: int) -> int:
    steps = (digit * 10**power for power in range(7) for digit in (1, 2, 5))
    return int(next(step for step in steps if epochs / step <= 6))
