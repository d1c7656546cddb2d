"""The Train page's curve, with its switches and the pinned runs."""

from typing import Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.insight.comparison import error_factor
from bpviz.insight.moments import evenly
from bpviz.ui.binding import attribute
from bpviz.ui.charts import GREY, Chart, axis, curves, label
from bpviz.ui.session import t, workspace
from bpviz.ui.train.pins import Compared, pin_button
from bpviz.ui.widgets import select, switch

OF_STEPS = ("learning_rate", "damping", "gradient_norm")  # only some optimizers record them
MOST_REJECTIONS = 300  # that are marked for one run


def choose_curve(run: Run, runs: list[Compared]) -> Chart:
    """Draws the switches. The chart's last trace is the scrubber's cursor."""
    scores = {"error": t("steps.phase.error")}
    if run.data.classes:
        scores["recognition_rate"] = t("run.score.recognition_rate")
    recorded = {column for other in runs for column in other.run.curves()}
    scores |= {name: t(f"train.curve.{name}") for name in OF_STEPS if name in recorded}
    form = workspace().curve
    score = select(t("train.pick.curve"), scores, attribute(form, "score"), filter_mode=None)
    log = switch(t("train.log"), attribute(form, "log"), disabled=score == "recognition_rate")
    pin_button()

    lang = workspace().view.lang
    traces = (
        curves.part_lines(run, score, lang)
        if len(runs) == 1
        else _side_by_side(runs, score, run.settings)
    )
    if score == "error":
        layout = curves.error_layout(run.settings, lang, log, traces)
    elif score in OF_STEPS:
        title, heights = scores[score], [y for trace in traces for y in curves.reach_of(trace)]
        layout = {
            "xaxis": curves.epoch_axis(traces, lang),
            "yaxis": curves.log_axis(title, heights, lang)
            if log
            else axis(title, rangemode="tozero"),
        }
    else:
        layout = {
            "xaxis": curves.epoch_axis(traces, lang),
            "yaxis": axis(f"{scores[score]} (%)", range=[0, 103]),
        }
    layout["yaxis2"] = {"overlaying": "y", "visible": False, "range": [0, 1]}
    cursor = {"type": "scatter", "mode": "lines", "meta": "cursor", "y": [0, 1], "yaxis": "y2"}
    look = {"line": {"color": GREY, "width": 2}, "showlegend": False, "hoverinfo": "skip"}
    marks = [*_rejections(runs, score, run.settings), _stops(runs, score, run.settings)]
    return Chart(scores[score], [*traces, *marks, cursor | look], layout)


def _side_by_side(runs: list[Compared], score: str, like: Settings) -> list[dict[str, Any]]:
    """A colour and a shape for each run. Its parts keep their dashes, which the legend explains."""
    lang, traces, dashes = workspace().view.lang, [], {}
    for run, text, colour in runs:
        for n, trace in enumerate(curves.part_lines(run, score, lang, like)):
            dashes[trace["name"]] = trace["line"]["dash"]
            trace["line"] |= {"color": colour, "width": 1.5 if n else 2.5}
            name = label(f"{text} ({trace['name']})" if n else text)
            trace = curves.stamped(trace, colour)
            traces.append(trace | {"name": name, "showlegend": not n, "legendgroup": text})
    parts = dashes.items() if score not in OF_STEPS else ()
    return traces + [curves.line(np.full(2, np.nan), part, GREY, dash) for part, dash in parts]


def _heights(run: Run, score: str, like: Settings) -> Floats:
    return run.curves()[score] * (error_factor(run, like) if score == "error" else 1)


def _rejections(compared: list[Compared], score: str, like: Settings) -> list[dict[str, Any]]:
    """Crosses on the curves, at the epochs in which a step was tried and taken back."""
    points = []
    for run, _, colour in compared:
        if {"rejected", score} <= (recorded := run.curves()).keys():
            rejected = np.flatnonzero(recorded["rejected"] * np.isfinite(recorded[score]))
            some = rejected[evenly(len(rejected), MOST_REJECTIONS)] if len(rejected) else ()
            curve = _heights(run, score, like)
            points += [(int(n) + 1, float(curve[n]), colour) for n in some]
    if not points:
        return []
    epochs, heights, colours = map(list, zip(*points, strict=True))
    look = {"symbol": "x-thin", "size": 9, "line": {"width": 2, "color": colours}}
    crosses = {"type": "scatter", "mode": "markers", "x": epochs, "y": np.array(heights)}
    return [crosses | {"name": t("train.rejected"), "marker": look, "hoverinfo": "skip"}]


def _stops(compared: list[Compared], score: str, like: Settings) -> dict[str, Any]:
    runs = {run: colour for run, _, colour in compared}
    ends = [(run, max(run.kept_epoch, 1)) for run in runs if score in run.curves()]
    heights = np.array([_heights(run, score, like)[epoch - 1] for run, epoch in ends])
    heights[[not run.kept_epoch for run, _ in ends]] = np.nan  # the first weights are on no curve
    early = any(run.kept_epoch < run.epochs for run in runs)
    look = {"symbol": "circle-open", "size": 14, "line": {"width": 3}}  # unlike any run's shape
    return {
        "type": "scatter",
        "mode": "markers",
        "name": t("train.kept" if early else "train.stopped"),
        "x": [epoch for _, epoch in ends],
        "y": np.where(np.isfinite(heights), heights, np.nan),
        "marker": look | {"color": [runs[run] for run, _ in ends]},
        "hoverinfo": "skip",
    }
