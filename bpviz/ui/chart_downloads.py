"""Taking a chart away: its numbers as CSV, and its picture through Plotly's own button."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from bpviz.export.tables import csv_lines
from bpviz.ui.state import t

if TYPE_CHECKING:
    from bpviz.ui.charts import Chart

_AXES = ("x", "y", "z")


def picture_button(toolbar: bool) -> dict[str, Any]:
    """For Plotly's `config`. Without the whole toolbar, the camera stands alone."""
    picture = {"format": "png", "filename": "bpviz-chart", "scale": 3}
    alone = {} if toolbar else {"modeBarButtons": [["toImage"]]}
    return {"displayModeBar": "hover", "toImageButtonOptions": picture, **alone}


def data_button(chart: "Chart", key: str) -> None:
    st.download_button(
        "CSV",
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
    """One row a drawn point: its series, x, y, and z if any series has one."""
    axes = _AXES if any("z" in trace for trace in chart.traces) else _AXES[:2]
    rows = [
        [_plain(trace.get("name") or str(number)), *map(_plain, point[: len(axes)])]
        for number, trace in enumerate(chart.traces, start=1)
        for point in _points(trace)
    ]
    return csv_lines([["series", *axes], *rows])


def _points(trace: dict[str, Any]) -> Iterator[Sequence[object]]:
    x, y, z = (np.asarray(trace.get(axis, ()), dtype=object) for axis in _AXES)
    if z.ndim == 2:  # a heat map, a contour or a surface: z[row][column]
        across, down = (
            _along(trace, axis, count) for axis, count in zip("xy", z.shape[::-1], strict=True)
        )
        return ((across[column], down[row], value) for (row, column), value in np.ndenumerate(z))
    count = max(len(x), len(y))
    return zip(*(values if len(values) else [None] * count for values in (x, y, z)), strict=False)


def _along(trace: dict[str, Any], axis: str, count: int) -> Sequence[object]:
    if axis in trace:
        return list(trace[axis])
    return [trace.get(f"{axis}0", 0) + n * trace.get(f"d{axis}", 1) for n in range(count)]


def _plain(value: object) -> object:
    """Undoes `charts.label`. A gap in a line is an empty cell."""
    if isinstance(value, str):
        return html.unescape(re.sub(r"<[^>]*>", "", value.replace("<br>", " ")))
    return None if isinstance(value, float) and np.isnan(value) else value
