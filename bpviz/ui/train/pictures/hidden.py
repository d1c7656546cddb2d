"""Inside a hidden layer: what each unit responds to, and where the patterns land."""

import math

import numpy as np

from bpviz.algebra.tree import Quantity
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.insight.plane import Plane, padded, plane
from bpviz.insight.signals import OUTPUT_RANGES
from bpviz.ui.charts import Chart, axis, pen
from bpviz.ui.session import t
from bpviz.ui.train.pictures import (
    Frame,
    Picture,
    grid_side,
    grid_table,
    name,
    packed,
    point_groups,
    symbol,
)
from bpviz.ui.train.pictures.choices import pick, pick_inputs, pick_layer, pick_two, where_held

MOST_TILES = 12
GAP = 7  # grid cells between two tiles, where the unit's name goes
_SHADES = [[0, "rgba(0,0,0,0)"], [1 / 255, "#fdeacd"], [128 / 255, "#7fb0dc"], [1, "#174f8f"]]


def units(run: Run, epochs: list[int]) -> Picture:
    inputs, layer = pick_inputs(run), pick_layer(run, default=1)
    size = run.plan.sizes[layer]
    blocks = [range(size)[start : start + MOST_TILES] for start in range(0, size, MOST_TILES)]
    shown = pick("units", "tiles", {b: f"{b[0] + 1}–{b[-1] + 1}" for b in blocks}, blocks[0])
    titles = [symbol(run, Quantity("z", layer, None, unit + 1)) for unit in shown]
    if len(inputs) == 1:
        return _unit_curves(run, plane(run, inputs, 100), layer, shown, titles)

    side = grid_side(run, 24)
    cut, across = plane(run, inputs, side), math.ceil(math.sqrt(len(shown) * 1.3))
    down, pitch = math.ceil(len(shown) / across), side + GAP
    corners = [((down - 1 - n // across) * pitch, n % across * pitch) for n in range(len(shown))]
    low, high = _output_range(run, cut, layer)

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        levels = np.nan_to_num((snapshot.answers(cut.x, layer) - low) / (high - low)).clip(0, 1)
        tiles = np.zeros((down * pitch, across * pitch - GAP), np.uint8)
        for unit, (row, column) in zip(shown, corners, strict=True):
            tiles[row : row + side, column : column + side] = 1 + 254 * cut.shaped(levels[:, unit])
        return {0: {"z": packed(tiles)}}

    ends = {"tickvals": [1, 255], "ticktext": [t("train.number", value=v) for v in (low, high)]}
    heat = {"type": "heatmap", "zmin": 0, "zmax": 255, "colorscale": _SHADES, "hoverinfo": "skip"}
    caption = {"showarrow": False, "font": {"size": 16}}
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "constrain": "domain"}
    layout = {
        "xaxis": axis(name(run, run.data.input_names[inputs[0]]) + " →", **bare),
        "yaxis": axis(name(run, run.data.input_names[inputs[1]]) + " →", scaleanchor="x", **bare),
        "annotations": [
            {"x": column + side / 2, "y": row + side + 2.5, "text": title, **caption}
            for title, (row, column) in zip(titles, corners, strict=True)
        ],
    }
    chart = Chart(
        t("train.picture.units"), [heat | {"colorbar": {"thickness": 12, **ends}}], layout
    )
    sentence = t("train.read.units") + where_held(run, cut)
    return Picture(chart, frame, sentence, table=grid_table(run, cut, layer))


def hidden_space(run: Run, epochs: list[int]) -> Picture:
    layer = pick_layer(run, default=len(run.plan.sizes) - 2)
    titles = {
        n: symbol(run, Quantity("z", layer, None, n + 1)) for n in range(run.plan.sizes[layer])
    }
    patterns, groups = run.plan.patterns, point_groups(run)
    final = run.snapshot().answers(patterns.x[np.concatenate([g for g, _ in groups])], layer)
    liveliest = sorted(np.argsort(-np.nan_to_num(final).std(axis=0))[:2].tolist())
    chosen = pick_two("hidden_units", titles, liveliest)
    rows = run.plan.patterns.rows + 1

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        changes = {}
        for n, (places, _) in enumerate(groups):
            z = snapshot.answers(patterns.x[places], layer)
            up = z[:, chosen[1]] if len(chosen) > 1 else rows[places].astype(float)
            changes[n] = {"x": packed(z[:, chosen[0]]), "y": packed(up)}
        return changes

    bounded = OUTPUT_RANGES.get(run.settings.hidden_activation)
    fixed = {"range": padded(np.array(bounded), 0.05)} if bounded else {}
    up = axis(titles[chosen[1]], **fixed) if len(chosen) > 1 else axis(t("train.row_number"))
    layout = {"xaxis": axis(titles[chosen[0]], **fixed), "yaxis": up}
    traces = [trace for _, trace in groups]
    if not run.data.classes:
        targets = run.data.targets[rows[groups[0][0]] - 1, 0]
        traces[0]["marker"] |= {"color": targets, "colorscale": "Viridis", "showscale": True}
    sentence = t("train.read.space" if run.data.classes else "train.read.space_numbers")
    return Picture(Chart(t("train.picture.space"), traces, layout), frame, sentence)


def _unit_curves(run: Run, cut: Plane, layer: int, shown: range, titles: list[str]) -> Picture:
    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        z = snapshot.answers(cut.x, layer)
        return {n: {"y": packed(z[:, unit])} for n, unit in enumerate(shown)}

    traces = [
        {"type": "scatter", "mode": "lines", "name": title, "x": cut.across, "line": pen(n)}
        for n, title in enumerate(titles)
    ]
    layout = {
        "xaxis": axis(name(run, run.data.input_names[0])),
        "yaxis": axis("", range=padded(np.array(_output_range(run, cut, layer)), 0.05)),
    }
    return Picture(
        Chart(t("train.picture.units"), traces, layout), frame, t("train.read.unit_curves")
    )


def _output_range(run: Run, cut: Plane, layer: int) -> tuple[float, float]:
    """The function's own range or, if it has none, as far as the trained layer reaches."""
    if run.settings.hidden_activation in OUTPUT_RANGES:
        return OUTPUT_RANGES[run.settings.hidden_activation]
    outputs = run.snapshot().answers(cut.x, layer)
    reach = float(f"{min(np.abs(np.nan_to_num(outputs)).max(), 1e30):.2g}") or 1.0
    return -reach, reach
