"""The Train page's curve, with its switches and the pinned runs."""

from typing import Any

import numpy as np
import streamlit as st

from bpviz.engine.run import Run
from bpviz.ui.charts import GREY, Chart, axis, curves, label
from bpviz.ui.pins import compared, pin_button, run_colour
from bpviz.ui.state import session, t
from bpviz.ui.widgets import choose, remembered


def choose_curve(run: Run) -> Chart:
    """Draws the switches. The chart's last trace is the scrubber's cursor."""
    scores = {"error": t("steps.phase.error")}
    if run.data.classes:
        scores["recognition_rate"] = t("run.score.recognition_rate")
    score = choose(t("train.pick.curve"), "curve_score", scores, "error", filter_mode=None)
    log = st.toggle(t("train.log"), disabled=score != "error", **remembered("curve_log", True))
    pin_button(run)

    lang, runs = session().view.lang, compared(run)
    traces = curves.part_lines(run, score, lang) if len(runs) == 1 else _side_by_side(runs, score)
    if score == "error":
        layout = curves.error_layout(run.settings, lang, log, traces)
    else:
        layout = {
            "xaxis": curves.epoch_axis(traces, lang),
            "yaxis": axis(f"{scores[score]} (%)", range=[0, 103]),
        }
    layout["yaxis2"] = {"overlaying": "y", "visible": False, "range": [0, 1]}
    cursor = {"type": "scatter", "mode": "lines", "meta": "cursor", "y": [0, 1], "yaxis": "y2"}
    look = {"line": {"color": GREY, "width": 2}, "showlegend": False, "hoverinfo": "skip"}
    stops = _stops([other for other, _ in runs], score)
    return Chart(scores[score], [*traces, stops, cursor | look], layout)


def _side_by_side(runs: list[tuple[Run, str]], score: str) -> list[dict[str, Any]]:
    """A colour and a shape for each run. Its parts keep their dashes, which the legend explains."""
    lang, traces, dashes = session().view.lang, [], {}
    for run, text in runs:
        for n, trace in enumerate(curves.part_lines(run, score, lang)):
            dashes[trace["name"]] = trace["line"]["dash"]
            trace["line"] |= {"color": run_colour(run), "width": 1.5 if n else 2.5}
            name = label(f"{text} ({trace['name']})" if n else text)
            trace = curves.stamped(trace, run_colour(run))
            traces.append(trace | {"name": name, "showlegend": not n, "legendgroup": text})
    return traces + [
        curves.line(np.full(2, np.nan), part, GREY, dash) for part, dash in dashes.items()
    ]


def _stops(runs: list[Run], score: str) -> dict[str, Any]:
    ends = [(run, max(run.kept_epoch, 1)) for run in runs if score in run.curves()]
    heights = np.array([run.curves()[score][epoch - 1] for run, epoch in ends])
    early = any(run.stop_reason == "early_stopping" for run in runs)
    look = {"symbol": "circle-open", "size": 14, "line": {"width": 3}}  # unlike any run's shape
    return {
        "type": "scatter",
        "mode": "markers",
        "name": t("train.kept" if early else "train.stopped"),
        "x": [epoch for _, epoch in ends],
        "y": np.where(np.isfinite(heights), heights, np.nan),
        "marker": look | {"color": [run_colour(run) for run, _ in ends]},
        "hoverinfo": "skip",
    }
