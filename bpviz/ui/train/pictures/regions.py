"""What the network answers everywhere, with the data on top."""

from typing import Any

import numpy as np

from bpviz.engine.predictor import UNDECIDED
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.insight.confusion import named_classes
from bpviz.insight.plane import Plane, padded, plane
from bpviz.insight.region_labels import RegionLabels
from bpviz.player.slots import shortened
from bpviz.ui.charts import AMOUNTS, COLOURS, Chart, axis, label
from bpviz.ui.session import t, workspace
from bpviz.ui.train.pictures import (
    Frame,
    Picture,
    grid_side,
    grid_table,
    name,
    packed,
    point_groups,
    tinted,
)
from bpviz.ui.train.pictures.choices import pick_inputs, pick_target, where_held

CURVE_POINTS = 200


def regions(run: Run, epochs: list[int]) -> Picture:
    inputs = pick_inputs(run)
    cut = plane(run, inputs, grid_side(run, 64) if len(inputs) == 2 else CURVE_POINTS)
    if run.data.classes:
        return _classes(run, inputs, cut)
    return (_numbers if len(inputs) == 2 else _fitted_curve)(run, inputs, cut, pick_target(run))


def _shades(run: Run, cut: Plane) -> dict[str, Any]:
    """Each class has its own band of the 256 levels, pale to deep."""
    classes = len(run.data.classes or ())
    levels = 255 // classes
    scale = [[0, "rgba(0,0,0,0)"]]
    for n in range(classes):
        colour = COLOURS[n % len(COLOURS)]
        scale += [[(n * levels + 1) / 255, tinted(colour, 0.1)]]
        scale += [[(n + 1) * levels / 255, tinted(colour, 0.42)]]
    scale.append([1, scale[-1][1]])
    return _heat(cut) | {"zmin": 0, "zmax": 255, "colorscale": scale, "showscale": False}


def _classes(run: Run, inputs: tuple[int, ...], cut: Plane) -> Picture:
    classes, points = run.data.classes or (), _points(run, inputs)
    levels, lang = 255 // len(classes), workspace().view.lang
    titles = [label(shortened(run.data.spell(title, lang), 12)) for title in classes]
    posts = RegionLabels(cut, *(np.concatenate([trace[xy] for trace in points]) for xy in "xy"))
    names = {"type": "scatter", "mode": "text", "x": posts.across, "y": posts.up}
    look = {"textfont": {"size": 14, "weight": 700}, "hoverinfo": "skip", "showlegend": False}

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        named, lead = named_classes(snapshot.answers(cut.x), run.settings)
        shade = np.where(named == UNDECIDED, 0, 1 + named * levels + lead * (levels - 1))
        text = ["" if n == UNDECIDED else titles[n] for n in posts.classes(named, lead)]
        return {0: {"z": packed(cut.shaped(shade.astype(np.uint8)))}, 1: {"text": text}}

    sentence = t("train.read.regions") + where_held(run, cut)
    table = grid_table(run, cut, len(run.plan.sizes) - 1)
    traces = [_shades(run, cut), names | look, *points]
    chart = Chart(t("train.picture.regions"), traces, _axes(run, inputs, cut))
    return Picture(chart, frame, sentence, table=table)


def _numbers(run: Run, inputs: tuple[int, ...], cut: Plane, target: int) -> Picture:
    actual = run.data.targets[run.plan.patterns.rows, target]
    low, high = padded(actual, 0.01)
    points, (places, _) = _points(run, inputs)[0], point_groups(run)[0]
    points["marker"] |= {"color": actual[places], "coloraxis": "coloraxis", "symbol": "circle"}
    points["marker"]["line"] = {"color": "white", "width": 1}
    bar = {"title": {"text": name(run, run.data.target_names[target])}, "thickness": 12, **AMOUNTS}
    colours = {"colorscale": "Viridis", "cmin": low, "cmax": high, "colorbar": bar}
    layout = _axes(run, inputs, cut) | {"coloraxis": colours}
    heat = _heat(cut) | {"coloraxis": "coloraxis"}

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        return {0: {"z": packed(cut.shaped(snapshot.outputs(cut.raw)[:, target]))}}

    sentence = t("train.read.answers") + where_held(run, cut)
    return Picture(Chart(t("train.picture.answers"), [heat, points], layout), frame, sentence)


def _fitted_curve(run: Run, inputs: tuple[int, ...], cut: Plane, target: int) -> Picture:
    actual = run.data.targets[run.plan.patterns.rows, target]
    points = _points(run, inputs)[0] | {"y": actual[point_groups(run)[0][0]]}
    line = {"color": COLOURS[1], "width": 3}
    curve = {"type": "scatter", "mode": "lines", "x": cut.across, "line": line, "showlegend": False}
    up = axis(name(run, run.data.target_names[target]), range=padded(actual, 0.25))
    layout = _axes(run, inputs, cut) | {"yaxis": up}

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        return {0: {"y": packed(snapshot.outputs(cut.raw)[:, target])}}

    chart = Chart(t("train.picture.answers"), [curve | {"hoverinfo": "y"}, points], layout)
    return Picture(chart, frame, t("train.read.fitted"))


def _heat(cut: Plane) -> dict[str, Any]:
    up = cut.up if len(cut.up) > 1 else [-1, 1]
    return {"type": "heatmap", "x": cut.across, "y": up, "zsmooth": "fast", "hoverinfo": "skip"}


def _points(run: Run, inputs: tuple[int, ...]) -> list[dict[str, Any]]:
    raw = run.plan.patterns.raw
    return [
        trace | {"x": raw[places, inputs[0]], "y": raw[places, inputs[-1]] * (len(inputs) - 1)}
        for places, trace in point_groups(run)
    ]


def _axes(run: Run, inputs: tuple[int, ...], cut: Plane) -> dict[str, Any]:
    axes = {"yaxis": {"visible": False, "range": [-1, 1]}}
    for key, n, grid in zip(("xaxis", "yaxis"), inputs, (cut.across, cut.up), strict=False):
        title = name(run, run.data.input_names[n])
        axes[key] = axis(title, range=[grid[0], grid[-1]], showgrid=False, zeroline=False)
    return axes
