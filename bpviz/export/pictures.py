"""The network and the error curve, drawn for a printed page."""

from typing import Literal

import numpy as np

from bpviz.arrays import Ints
from bpviz.engine.run import Run
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.export.blocks import Picture
from bpviz.export.descriptions import error_curves
from bpviz.export.drawing import MINUS, PLUS, Drawing, Label, Ring, Stroke
from bpviz.export.plots import Axis, Plot, Series, drawn
from bpviz.insight.thinning import thin, trend
from bpviz.locales import say
from bpviz.locales.numbers import network_shape

WIDTH, PITCH, RADIUS = 400, 38, 16
MOST_UNITS = 7  # a larger layer is drawn as its first units, three dots, and its last
CURVE_BUCKETS = 2_500  # so that a workbook has up to 10,000 epochs whole
PART_LOOKS: dict[str, tuple[str, Literal["solid", "dashed", "dotted"]]] = {
    "train": (PLUS, "solid"),
    "test": (MINUS, "dashed"),
    "validation": ("#009e73", "dotted"),
}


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
    curves, lang = error_curves(run), view.lang
    if not any(((curve > 0) & (curve < np.inf)).any() for curve in curves.values()):
        return None
    trends = {part: trend(curve) for part, curve in curves.items()}
    measure = say(f"run.measure.{run.settings.error_measure}", lang)

    def plot(places: dict[str, Ints]) -> Plot:
        series = [
            Series(
                say(f"run.part.{part}", lang),
                (kept + 1).astype(float),
                curves[part][kept],
                *PART_LOOKS[part],
            )
            for part, kept in places.items()
        ]
        return Plot(Axis(say("chart.epoch", lang), "whole"), Axis(measure, "log"), series)

    kept = {part: thin(curve, CURVE_BUCKETS) for part, curve in curves.items()}
    calm = kept | {part: found.places for part, found in trends.items() if found}
    key = "export.doc.noisy_curve" if any(trends.values()) else "export.doc.curve"
    return Picture(drawn(plot(calm), lang), say(key, lang, measure=measure), plot(kept))


def _shown_units(net: NetworkShape, layer: int) -> list[int | None]:
    units: list[int | None] = [*net.units(layer)]
    if len(units) > MOST_UNITS:
        units = [*units[: MOST_UNITS - 2], None, units[-1]]
    return [0, *units] if net.bias != "none" and layer < net.last else units


def _edge(start: Ring, end: Ring) -> Stroke:
    (x1, y1), (x2, y2) = start.middle, end.middle
    return Stroke([(x1 + start.radius, y1), (x2 - end.radius, y2)], "#77797f", 0.5)
