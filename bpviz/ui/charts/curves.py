"""The error and the recognition rate, by epoch."""

import math
from typing import Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.engine.training import Training
from bpviz.explain.view import View
from bpviz.insight.thinning import thin
from bpviz.locales import say
from bpviz.ui.charts import COLOURS, GREY, Chart, axis

DASHES = {"train": "solid", "test": "dot", "validation": "dash"}
PART_COLOURS = dict(zip(DASHES, COLOURS, strict=False))


def line(curve: Floats, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
    kept = thin(curve)
    return {
        "type": "scatter",
        "mode": "lines" if len(curve) > 1 else "markers",
        "name": name,
        "x": kept + 1,
        "y": np.where(np.isfinite(curve[kept]), curve[kept], np.nan),
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"color": colour},
        "hovertemplate": "%{y:.4~g}",
    }


def part_lines(run: Run, score: str, lang: str) -> list[dict[str, Any]]:
    """`score` is "error" or "recognition_rate"."""
    curves = run.curves()
    columns = {part: score if part == "train" else f"{part}_{score}" for part in DASHES}
    return [
        line(curves[column], say(f"run.part.{part}", lang), PART_COLOURS[part], DASHES[part])
        for part, column in columns.items()
        if column in curves
    ]


def error_layout(settings: Settings, lang: str, log: bool) -> dict[str, Any]:
    """The axes, and the target error as a line across."""
    layout: dict[str, Any] = {
        "xaxis": axis(say("chart.epoch", lang), tickformat=",~r"),
        "yaxis": axis(
            say(f"run.measure.{settings.error_measure}", lang),
            type="log" if log else "linear",
            exponentformat="power",
            minorloglabels="complete",
            rangemode="tozero",
        ),
        "hovermode": "x unified",
        "shapes": [],
    }
    if target := settings.target_error:
        across = {"xref": "paper", "x0": 0, "x1": 1, "y0": target, "y1": target}
        name = say("chart.target", lang, target=target)
        look = {"color": GREY, "width": 1.5, "dash": "dash"}
        layout["shapes"].append(
            {"type": "line", **across, "line": look, "name": name, "showlegend": True}
        )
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
    layout = error_layout(run.settings, view.lang, log=True)
    layout["shapes"].append(upright(epoch, PART_COLOURS["train"]))
    layout["xaxis"]["title"] = None
    layout["yaxis"] |= {"title": None, "nticks": 4}
    title = say(
        "chart.by_epoch",
        view.lang,
        measure=say(f"run.measure.{run.settings.error_measure}", view.lang),
    )
    layout["legend"] = {
        "orientation": "h",
        "x": 0,
        "y": 1,
        "yanchor": "bottom",
        "title": {"text": title},
    }
    return Chart(title, [*lines, here], layout)


def so_far(training: Training, view: View) -> Chart:
    name, settings = say("run.part.train", view.lang), training.plan.settings
    return Chart(
        say(f"run.measure.{settings.error_measure}", view.lang),
        [line(training.errors[:, 0], name, PART_COLOURS["train"])],
        error_layout(settings, view.lang, log=True),
    )
