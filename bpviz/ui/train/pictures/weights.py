"""The weights on their way: over the error surface, over time, and the δ that moves them."""

from dataclasses import replace
from typing import Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.explain.network_shape import NetworkShape
from bpviz.insight.moments import evenly, last_whole_epoch, sample_plan, spread_epochs
from bpviz.insight.plane import padded
from bpviz.insight.signals import SAMPLED_PATTERNS, delta_sizes, layer_health
from bpviz.insight.surface import WeightPlace, error_surface, most_moved
from bpviz.ui.charts import COLOURS, DASHES, GREY, Chart, axis, curves, pen
from bpviz.ui.session import t, workspace
from bpviz.ui.train.pictures import Frame, Picture, symbol
from bpviz.ui.train.pictures.choices import layer_title, pick_layer, pick_two
from bpviz.ui.train.pins import compared
from bpviz.workspace.identity import same_data

MOST_OFFERED = 60
MOST_LINES = 30
PATH_POINTS = 300
DELTA_POINTS = 30
HEALTH_ROWS = 2000

Places = tuple[WeightPlace, WeightPlace]


def surface(run: Run, epochs: list[int]) -> Picture:
    offered = most_moved(run, MOST_OFFERED)
    titles = {place: _title(run, place) for place in sorted(offered)}
    # The first choice must not follow the sliders, or two runs could not be compared.
    across, up = pick_two("surface", titles, [p for p in titles if p.source][::-1][:2])
    runs = compared(run)
    same_network = [
        other
        for other in runs
        if other.run.plan.sizes == run.plan.sizes and same_data(other.run.data, run.data)
    ]
    paths = [
        _path(other.run, (across, up), spread_epochs(other.run, PATH_POINTS))
        for other in same_network
    ]
    ground = error_surface(run, (across, up), np.vstack(paths))

    with np.errstate(all="ignore"):
        heights = np.log10(ground.errors.clip(1e-12))
    contour = {"type": "contour", "x": ground.across, "y": ground.up, "z": heights, "ncontours": 18}
    look = {
        "colorscale": [[0, "#f4f1e6"], [1, "#9aa1ab"]],
        "showscale": False,
        "line": {"width": 0.4},
    }
    hover = {"customdata": ground.errors, "hovertemplate": "E = %{customdata:.4~g}<extra></extra>"}
    traces: list[dict[str, Any]] = [contour | look | hover]
    for (_, text, colour), path in zip(same_network, paths, strict=True):
        line = {"color": colour, "width": 2.5}
        title = text if len(paths) > 1 else t("train.path")
        drawn = _dots(path, title) | {"mode": "lines", "line": line}
        traces.append(curves.stamped(drawn, colour) if len(paths) > 1 else drawn)
    dips = np.array(ground.minima()).reshape(-1, 2)
    for points, title, shape in ((dips[:1], "lowest", "star"), (dips[1:], "dip", "x")):
        marker = {"symbol": shape, "size": 11, "color": COLOURS[5]}
        traces.append(_dots(points, t(f"train.{title}")) | {"marker": marker})
    racers = [_racer(other.run, (across, up), epochs) for other in same_network]
    colours = [other.colour for other in same_network]
    here = {"size": 13, "color": colours, "line": {"color": "white", "width": 2}}
    traces.append(_dots(dips[:0], "") | {"marker": here, "showlegend": False})

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        x, y = np.array([racer[epoch] for racer in racers]).T.tolist()
        return {len(traces) - 1: {"x": x, "y": y}}

    layout = {
        "xaxis": axis(titles[across], range=[ground.across[0], ground.across[-1]]),
        "yaxis": axis(titles[up], range=[ground.up[0], ground.up[-1]]),
    }
    sampled = ground.rows < run.patterns_per_epoch
    low, high = map(workspace().view.number, (ground.errors.min(), ground.errors.max()))
    sentence = t("train.read.surface", low=low, high=high)
    sentence += (" " + t("train.read.race")) * (len(racers) > 1)
    sentence += (" " + t("train.sampled", rows=ground.rows)) * sampled
    return Picture(Chart(t("train.picture.surface"), traces, layout), frame, sentence)


def over_time(run: Run, epochs: list[int]) -> Picture:
    layer = pick_layer(run, default=1, with_output=True)
    places = [p for p in most_moved(run, run.plan.weight_count) if p.layer == layer][:MOST_LINES]
    when = spread_epochs(run, PATH_POINTS)
    history = [snapshot.weights for snapshot in run.snapshots(when)]
    values = np.array([[place.of(weights) for weights in history] for place in sorted(places)])
    units = sorted({place.unit for place in places})
    traces = [
        _line(when, row, _title(run, place), pen(units.index(place.unit)))
        | {"showlegend": False, "legendgroup": str(place.unit)}
        for place, row in zip(sorted(places), values, strict=True)
    ]
    net = NetworkShape.of(run.plan)
    traces += [
        _line([0, 0], np.array([None]), f"→ {symbol(run, net.out(layer, unit))}", pen(n))
        | {"legendgroup": str(unit), "x": [None]}  # only for the legend
        for n, unit in enumerate(units)
        if len(units) <= len(DASHES)
    ]
    layout = {"xaxis": axis(t("chart.epoch"), tickformat=",~r"), "yaxis": axis(t("train.weight"))}
    sentence = t("train.read.weights", count=len(places))
    return _with_cursor(Chart(t("train.picture.weights"), traces, layout), padded(values), sentence)


def deltas(run: Run, epochs: list[int]) -> Picture:
    trained = [epoch for epoch in epochs if epoch] or [1]
    when = [trained[n] for n in evenly(len(trained), DELTA_POINTS)]
    sizes = delta_sizes(run, when)
    sizes[~np.isfinite(sizes) | (sizes == 0)] = np.nan  # a log scale has no place for them
    traces = [
        _line(when, column, layer_title(run, n + 1), pen(n)) for n, column in enumerate(sizes.T)
    ]
    known = sizes[~np.isnan(sizes)] if np.isfinite(sizes).any() else np.ones(1)
    layout = {
        "xaxis": axis(t("chart.epoch"), tickformat=",~r"),
        "yaxis": curves.log_axis(t("train.mean_delta"), [known], workspace().view.lang),
    }
    sample = sample_plan(run, HEALTH_ROWS)

    def reading(snapshot: Snapshot) -> str:
        notes = []
        for layer, size in enumerate(run.settings.hidden, start=1):
            saturated, dead = layer_health(Snapshot(sample, snapshot.weights), layer)
            if saturated is not None:
                notes.append(
                    t(
                        "train.saturated",
                        layer=layer_title(run, layer),
                        share=round(100 * saturated),
                    )
                )
            elif dead is not None:
                notes.append(t("train.dead", layer=layer_title(run, layer), dead=dead, size=size))
        return " · ".join(notes)

    sentence = t("train.read.deltas", count=min(SAMPLED_PATTERNS, run.patterns_per_epoch))
    chart = Chart(t("train.picture.deltas"), traces, layout)
    return replace(_with_cursor(chart, (known.min(), known.max()), sentence), reading=reading)


def _with_cursor(chart: Chart, span: tuple[float, float], sentence: str) -> Picture:
    cursor = _line([0, 0], np.array(span), "", {"color": GREY})
    cursor |= {"showlegend": False, "hoverinfo": "skip"}
    chart.traces.append(cursor)
    return Picture(chart, lambda epoch, _: {len(chart.traces) - 1: {"x": [epoch] * 2}}, sentence)


def _title(run: Run, place: WeightPlace) -> str:
    return symbol(run, NetworkShape.of(run.plan).weight(*place))


def _path(run: Run, places: Places, epochs: list[int]) -> Floats:
    history = [snapshot.weights for snapshot in run.snapshots(epochs)]
    points = np.array([[place.of(weights) for place in places] for weights in history])
    return points.clip(-1e30, 1e30)


def _racer(run: Run, places: Places, epochs: list[int]) -> dict[int, Floats]:
    """Where a run is at each of these epochs. One that has stopped waits at its end."""
    own = [min(epoch, last_whole_epoch(run)) for epoch in epochs]
    distinct = sorted(set(own))
    points = dict(zip(distinct, _path(run, places, distinct), strict=True))
    return {epoch: points[reached] for epoch, reached in zip(epochs, own, strict=True)}


def _dots(points: Floats, title: str) -> dict[str, Any]:
    where = {"x": points[:, 0].tolist(), "y": points[:, 1].tolist()}
    return {"type": "scatter", "mode": "markers", "name": title, "hoverinfo": "skip", **where}


def _line(epochs: list[int], values: Floats, title: str, look: dict[str, str]) -> dict[str, Any]:
    mode = "lines" if len(epochs) > 1 else "markers"
    more = {"line": {**look, "width": 2}, "hovertemplate": "%{y:.4~g}"}
    return {"type": "scatter", "mode": mode, "name": title, "x": epochs, "y": values, **more}
