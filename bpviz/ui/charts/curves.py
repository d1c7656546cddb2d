"""The error and the recognition rate, by epoch."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.engine.training import Training
from bpviz.explain.view import View
from bpviz.insight.comparison import error_factor
from bpviz.insight.thinning import thin, trend
from bpviz.insight.ticks import log_ticks, tick_text
from bpviz.locales import say
from bpviz.ui.charts import COLOURS, GREY, MARKERS, Chart, axis

FAR_BELOW = 30  # a target this many times below the curves would squash them flat
UNEVEN = 25  # times as many epochs
PART_DASHES = {"train": "solid", "test": "dot", "validation": "dash"}
PART_COLOURS = dict(zip(PART_DASHES, COLOURS, strict=False))


def line(curve: Floats, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    """A noisy curve is drawn through its medians, over a pale band from its lows to its highs."""
    noisy = trend(curve)
    kept = noisy.places if noisy else thin(curve)
    trace: dict[str, Any] = {
        "type": "scatter",
        "mode": "lines" if len(curve) > 1 else "markers",
        "name": name,
        "x": kept + 1,
        "y": np.where(np.isfinite(curve[kept]), curve[kept], np.nan),
        "line": {
            "color": colour,
            "dash": dash,
            "width": 2.5 if len(kept) == len(curve) or noisy else 1.5,
        },
        "marker": {"color": colour},
        "hovertemplate": "%{y:.4~g}",
    }
    if noisy:
        reach = {"array": noisy.highs - curve[kept], "arrayminus": curve[kept] - noisy.lows}
        trace["error_y"] = reach | {"color": _pale(colour), "width": 0, "thickness": 4}
    return trace


def _pale(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},0.13)"


def part_lines(
    run: Run, score: str, lang: str, like: Settings | None = None
) -> list[dict[str, Any]]:
    """`score` is "error" or "recognition_rate". Errors are measured as `like` measures them."""
    curves = run.curves()
    columns = {part: score if part == "train" else f"{part}_{score}" for part in PART_DASHES}
    for part, column in columns.items():
        if like and score == "error" and column in curves:
            curves[column] = curves[column] * error_factor(run, like, part)
    return [
        line(curves[column], say(f"run.part.{part}", lang), PART_COLOURS[part], PART_DASHES[part])
        for part, column in columns.items()
        if column in curves
    ]


def stamped(trace: dict[str, Any], colour: str) -> dict[str, Any]:
    """A pinned run's line, with a few markers of a shape that goes with its colour."""
    marker = {"color": colour, "symbol": shape_of(colour), "size": 9, "maxdisplayed": 5}
    if "error_y" in trace:  # several runs' bands would cover each other
        trace = trace | {"error_y": {}}
    return trace | {"mode": "lines+markers", "marker": marker}


def shape_of(colour: str) -> str:
    return MARKERS[COLOURS.index(colour)]


def epoch_axis(lines: list[dict[str, Any]], lang: str) -> dict[str, Any]:
    """A log scale if a short run would otherwise be squeezed against the edge by a long one."""
    lengths = [trace["x"][-1] for trace in lines if np.isfinite(trace["y"]).any()] or [1]
    ticks: dict[str, Any] = {"dtick": 1} if max(lengths) < 8 else {}
    if max(lengths) > UNEVEN * min(lengths):
        ticks = {"type": "log", "dtick": 1}
    noisy = any("error_y" in trace for trace in lines)
    return axis(
        say("chart.noisy_epoch" if noisy else "chart.epoch", lang), tickformat=",~r", **ticks
    )


def log_axis(title: str, values: Iterable[Floats], lang: str) -> dict[str, Any]:
    """With a few plain labels. Plotly's own crowd a short axis, and may leave a flat one bare."""
    every = np.concatenate([np.ravel(some) for some in values])
    positive = every[np.isfinite(every) & (every > 0)]
    low, high = (float(positive.min()), float(positive.max())) if len(positive) else (1, 1)
    ticks = log_ticks(low, high)
    flat = {"range": np.log10([ticks[0], ticks[-1]]).tolist()} if math.isclose(low, high) else {}
    texts = [tick_text(tick, lang) for tick in ticks]
    return axis(title, type="log", tickvals=ticks, ticktext=texts, **flat)


def reach_of(trace: dict[str, Any]) -> list[Floats]:
    """A line's heights, and those of its band if it has one."""
    heights, band = trace["y"], trace.get("error_y")
    return [heights - band["arrayminus"], heights + band["array"]] if band else [heights]


def error_layout(
    settings: Settings, lang: str, log: bool, lines: list[dict[str, Any]]
) -> dict[str, Any]:
    """The axes for `lines`, and the target error as a line across."""
    title = say(f"run.measure.{settings.error_measure}", lang)
    heights, target = (
        [height for trace in lines for height in reach_of(trace)],
        settings.target_error,
    )
    in_sight = not log or any((height < FAR_BELOW * target).any() for height in heights)
    heights += [np.array([target])] * in_sight
    layout: dict[str, Any] = {
        "xaxis": epoch_axis(lines, lang),
        "yaxis": log_axis(title, heights, lang) if log else axis(title, rangemode="tozero"),
        "hovermode": "x unified",
        "shapes": [],
    }
    if target:
        across = {"xref": "paper", "x0": 0, "x1": 1, "y0": target, "y1": target}
        name = say("chart.target" if in_sight else "chart.far_target", lang, target=target)
        look = {"color": GREY, "width": 1.5, "dash": "dash"}
        legend = {"name": name, "showlegend": True, "visible": in_sight or "legendonly"}
        layout["shapes"].append({"type": "line", **across, "line": look, **legend})
    return layout


def upright(epoch: float, colour: str, dash: str = "solid") -> dict[str, Any]:
    where = {"yref": "paper", "y0": 0, "y1": 1, "x0": epoch, "x1": epoch}
    return {"type": "line", **where, "line": {"color": colour, "width": 1.5, "dash": dash}}


def you_are_here(run: Run, lines: list[dict[str, Any]], epoch: int, view: View) -> Chart:
    """The small curve under the player."""
    epoch = max(epoch, 1)
    error = float(run.errors[epoch - 1, 0])
    here = {
        "type": "scatter",
        "mode": "markers",
        "name": say("chart.here", view.lang, epoch=epoch),
        "x": [epoch],
        "y": [error if math.isfinite(error) else None],
        "marker": {
            "color": PART_COLOURS["train"],
            "size": 12,
            "line": {"color": "white", "width": 2},
        },
        "hoverinfo": "skip",
    }
    layout = error_layout(run.settings, view.lang, True, lines)
    layout["shapes"].append(upright(epoch, PART_COLOURS["train"]))
    title = layout["yaxis"]["title"]["text"]
    layout["xaxis"]["title"] = None
    layout["yaxis"]["title"]["text"] = say("steps.phase.error", view.lang)
    return Chart(title, [*lines, here], layout)


def so_far(training: Training, view: View) -> Chart:
    name, settings = say("run.part.train", view.lang), training.plan.settings
    lines = [line(training.errors[:, 0], name, PART_COLOURS["train"])]
    title = say(f"run.measure.{settings.error_measure}", view.lang)
    return Chart(title, lines, error_layout(settings, view.lang, True, lines))
