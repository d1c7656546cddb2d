"""Plotly charts. Each module here makes `Chart`s; `show` puts one on the page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from bpviz.export.csv_json import csv_lines
from bpviz.locales import section
from bpviz.ui.charts.numbers import chart_csv
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import download

# Okabe and Ito's colours, which colour-blind readers can tell apart, less black and yellow.
COLOURS = ("#2f86d0", "#e07b00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c6bd1")
GREY = "#8a8f98"
MARKERS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "x", "pentagon")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot", "2px,9px", "18px,14px")
# In groups of one, the entries are not all as wide as the widest, and so fit a phone.
LEGEND: dict[str, Any] = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
LEGEND |= {"traceorder": "grouped", "tracegroupgap": 0}
# Plotly would write 1.237B, and to an Indonesian its M, a million, reads as miliar.
AMOUNTS: dict[str, Any] = {"exponentformat": "power", "minexponent": 12}
MOST_SPOKEN_SERIES = 8
_TOOLBAR: dict[str, Any] = {  # just the camera
    "displaylogo": False,
    "displayModeBar": "hover",
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"format": "png", "filename": "bpviz-chart", "scale": 3},
}


@dataclass
class Chart:
    """Plain dictionaries, because Plotly's checking takes longer than training Iris does."""

    description: str  # for screen readers
    traces: list[dict[str, Any]] = field(default_factory=list)
    layout: dict[str, Any] = field(default_factory=dict)
    table: Callable[[], Iterable[Sequence[object]]] | None = None  # if traces hold mere shades

    def as_csv(self) -> bytes:
        return csv_lines(self.table()) if self.table else chart_csv(self.traces)


def show(chart: Chart, key: str | None, height: int, selection: Any = None) -> None:
    """`selection` comes from `widgets.selection`, for a chart whose points can be picked."""
    traces = [{"legendgroup": f"trace {n}"} | trace for n, trace in enumerate(chart.traces)]
    figure = go.Figure({"data": traces, "layout": layout(chart)}, _validate=False)
    more: Any = {**selection, "selection_mode": "points"} if selection else {"key": key}
    with st.container(key=key and f"chart_frame_{key}", gap=None):
        alt = in_words(chart) + f" {t('chart.numbers')}" * bool(key)
        st.plotly_chart(figure, height=height, config=_TOOLBAR | _language(), alt=alt, **more)
        if key:
            label, hint = t("export.chart_button"), t("export.chart_data")
            look = {"key": f"chart_data_{key}", "help": hint, "type": "tertiary"}
            download(label, "bpviz-chart.csv", "text/csv", chart.as_csv, light=True, **look)


def in_words(chart: Chart) -> str:
    """What a screen reader says for a chart: its description, its axes and its legend."""
    parts = [f"{chart.description}."]
    for name, direction in (("xaxis", "across"), ("yaxis", "up")):
        if title := (chart.layout.get(name, {}).get("title") or {}).get("text"):
            parts.append(t(f"chart.{direction}", title=title))
    names = [one["name"] for one in chart.traces if one.get("name") and one.get("showlegend", True)]
    if 0 < len(names) <= MOST_SPOKEN_SERIES:
        parts.append(t("chart.series", names="; ".join(names)))
    return unescape(" ".join(parts))


def _language() -> dict[str, Any]:
    """Plotly looks its own words up by their English."""
    lang = workspace().view.lang
    english, own = (section("chart.plotly", code).values() for code in ("en", lang))
    return {"locale": lang, "locales": {lang: {"dictionary": dict(zip(english, own, strict=True))}}}


def pen(n: int) -> dict[str, str]:
    """The nth line's look. Its dashes tell it from the others where its colour cannot."""
    return {"color": COLOURS[n % len(COLOURS)], "dash": DASHES[n % len(DASHES)]}


def layout(chart: Chart) -> dict[str, Any]:
    return {
        "separators": ",." if workspace().view.lang == "id" else ".,",
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "legend": LEGEND,
        "dragmode": False,  # a finger on a chart should scroll the page
        **chart.layout,
    }


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 6}, "automargin": True, **AMOUNTS, **more}


def label(text: str) -> str:
    """The user's text for a chart, where Plotly would otherwise read tags and %{templates}."""
    return escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")
