"""A chart's numbers as CSV."""

import html
import re
from base64 import b64decode
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from bpviz.export.csv_json import csv_lines

_COLUMNS = ("x", "y", "z", "text", "hovertext")


def chart_csv(traces: list[dict[str, Any]]) -> bytes:
    """One row a drawn point: its series, x and y, and its z and texts if any series has those."""
    traces = [trace for trace in traces if trace.get("meta") != "cursor"]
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
