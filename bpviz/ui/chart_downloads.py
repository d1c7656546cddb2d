"""Taking a chart away: its numbers as CSV, and its picture through Plotly's own button."""

import html
import re
from base64 import b64decode
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from bpviz.export.csv_json import csv_lines
from bpviz.ui.state import t

if TYPE_CHECKING:
    from bpviz.ui.charts import Chart

_COLUMNS = ("x", "y", "z", "text", "hovertext")


def picture_button() -> dict[str, Any]:
    """For Plotly's `config`. The camera is all of the toolbar."""
    picture = {"format": "png", "filename": "bpviz-chart", "scale": 3}
    return {
        "displayModeBar": "hover",
        "toImageButtonOptions": picture,
        "modeBarButtons": [["toImage"]],
    }


def data_button(chart: "Chart", key: str) -> None:
    st.download_button(
        t("export.chart_button"),
        lambda: chart_csv(chart),
        "bpviz-chart.csv",
        "text/csv",
        key=f"chart_data_{key}",
        help=t("export.chart_data"),
        icon=":material/download:",
        on_click="ignore",
        type="tertiary",
    )


def chart_csv(chart: "Chart") -> bytes:
    """One row a drawn point: its series, x and y, and its z and texts if any series has those."""
    if chart.table:
        return csv_lines(chart.table())
    traces = [trace for trace in chart.traces if trace.get("meta") != "cursor"]
    series = [_columns(trace) for trace in traces]
    names = [name for name in _COLUMNS if any(name in columns for columns in series)]
    rows: list[Sequence[object]] = [["series", *names]]
    for number, (trace, columns) in enumerate(zip(traces, series, strict=True), start=1):
        title = _plain(trace.get("name") or str(number))
        for point in zip_longest(*(columns.get(name, ()) for name in names)):
            if any(value is not None for value in point):  # else it only adds to the legend
                rows.append([title, *map(_plain, point)])
    return csv_lines(rows)


def _columns(trace: dict[str, Any]) -> dict[str, list[object]]:
    arrays = {name: _array(trace.get(name)) for name in _COLUMNS}
    if arrays["z"].ndim == 2:  # a heat map or a contour: z[row][column]
        for axis, places in zip("yx", np.indices(arrays["z"].shape), strict=True):
            evenly = trace.get(f"{axis}0", 0) + places * trace.get(f"d{axis}", 1)
            arrays[axis] = arrays[axis][places] if arrays[axis].ndim else evenly
    return {name: values.ravel().tolist() for name, values in arrays.items() if values.ndim}


def _array(values: Any) -> np.ndarray:
    if isinstance(values, dict):  # Plotly's binary form
        shape = [int(size) for size in values["shape"].split(",")]
        return np.frombuffer(b64decode(values["bdata"]), values["dtype"]).reshape(shape)
    return np.asarray(values, dtype=object)


def _plain(value: object) -> object:
    """Undoes `charts.label`. A gap in a line is an empty cell."""
    if isinstance(value, str):
        return html.unescape(re.sub(r"<[^>]*>", "", value.replace("<br>", " ")))
    return None if isinstance(value, float) and np.isnan(value) else value
