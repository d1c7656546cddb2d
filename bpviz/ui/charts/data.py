"""Pictures of the data itself, of a fit, and of a forecast."""

from typing import Any

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import Dataset
from bpviz.data.series import period_labels, series_values
from bpviz.engine.plan import Plan
from bpviz.insight.moments import evenly
from bpviz.insight.thinning import thin
from bpviz.locales import say
from bpviz.ui.charts import COLOURS, GREY, MARKERS, Chart, axis, label
from bpviz.ui.charts.curves import PART_COLOURS, PART_DASHES

MOST_POINTS = 2000
PREDICTED_DASHES = {"train": "6px,3px", "test": "14px,4px", "validation": "dashdot"}
Trace = dict[str, Any]


def first_axes(data: Dataset) -> tuple[int, int]:
    """Places among the inputs and targets: two inputs for classes, else one and a target."""
    numeric = [feature.start for feature in data.features if not feature.categories]
    first, second, *_ = dict.fromkeys([*numeric, *range(data.inputs.shape[1] + 1)])
    return first, second if data.classes else data.inputs.shape[1]


def scatter(data: Dataset, across: int, up: int, lang: str) -> Chart:
    groups = [label(data.spell(name, lang)) for name in data.classes or ("",)]
    traces = []
    for n, name in enumerate(groups):
        rows = np.flatnonzero(data.labels == n)
        rows = rows[evenly(len(rows), max(20, MOST_POINTS * len(rows) // len(data)))]
        table = np.hstack([data.inputs[rows], data.targets[rows]])
        look = COLOURS[n % len(COLOURS)], MARKERS[n % len(MARKERS)]
        traces.append(_points(table[:, across], table[:, up], name, *look))
    names = [label(data.spell(name, lang)) for name in (*data.input_names, *data.target_names)]
    layout = {
        "xaxis": axis(names[across]),
        "yaxis": axis(names[up]),
        "showlegend": 1 < len(groups) <= 12,
    }
    return Chart(say("data.chart.scatter", lang), traces, layout)


def against_actual(plan: Plan, predicted: Floats, target: int, lang: str) -> Chart:
    data = plan.experiment.data
    actual, name = data.targets[:, target], label(data.spell(data.target_names[target], lang))
    ends = [actual.min(), actual.max()]
    perfect = {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "line": {"color": GREY}}
    traces = [perfect | {"name": say("data.perfect", lang), "hoverinfo": "skip"}]
    for (part, rows), marker in zip(_parts(plan).items(), MARKERS, strict=False):
        rows = rows[evenly(len(rows), MOST_POINTS // 2)]
        title = say(f"run.part.{part}", lang)
        traces.append(
            _points(actual[rows], predicted[rows, target], title, PART_COLOURS[part], marker)
        )
    layout = {
        "xaxis": axis(f"{name}, {say('data.actual', lang)}"),
        "yaxis": axis(f"{name}, {say('data.predicted', lang)}"),
    }
    return Chart(say("data.chart.against", lang), traces, layout)


def series(plan: Plan, lang: str) -> Chart:
    """The series, coloured by the part that each value is the target of."""
    data, traces = plan.experiment.data, []
    values = series_values(data)
    for part, rows in _parts(plan).items():
        start = int(rows[0]) + data.window - 1 if rows[0] else 0
        piece = values[start : rows[-1] + data.window + 1]
        name = say(f"run.part.{part}", lang)
        traces.append(_line(data, start, piece, name, PART_COLOURS[part], PART_DASHES[part]))
    return _over_time(data, "series", traces, lang)


def fitted_series(plan: Plan, predicted: Floats, lang: str) -> Chart:
    data = plan.experiment.data
    traces = [_line(data, 0, series_values(data), say("data.actual", lang), GREY)]
    for part, rows in _parts(plan).items():
        name = f"{say('data.predicted', lang)}, {say(f'run.part.{part}', lang)}"
        look = PART_COLOURS[part], PREDICTED_DASHES[part]
        traces.append(_line(data, int(rows[0]) + data.window, predicted[rows], name, *look))
    if len(test := plan.patterns.split.test):
        start, last_values = int(test[0]) + data.window, data.inputs[test, -1]
        traces.append(_line(data, start, last_values, say("data.naive", lang), COLOURS[3], "dot"))
    return _over_time(data, "against", traces, lang)


def forecast(data: Dataset, coming: Floats, lang: str) -> Chart:
    values = series_values(data)
    start, end = max(0, len(values) - max(36, 4 * len(coming))), len(values) - 1
    joined = np.concatenate([values[-1:], coming])
    traces = [
        _line(data, start, values[start:], say("data.actual", lang), COLOURS[0]),
        _line(data, end, joined, say("data.forecast", lang), COLOURS[1], "dash"),
        _line(data, end, np.full(len(joined), values[-1]), say("data.naive", lang), GREY, "dot"),
    ]
    return _over_time(data, "forecast", traces, lang)


def _parts(plan: Plan) -> dict[str, Ints]:
    return {part: rows for part, rows in plan.patterns.split._asdict().items() if len(rows)}


def _points(x: Floats, y: Floats, name: str, colour: str, marker: str) -> Trace:
    look = {"color": colour, "symbol": marker, "size": 7, "opacity": 0.75}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": look}


def _line(
    data: Dataset, start: int, values: Floats, name: str, colour: str, dash: str = "solid"
) -> Trace:
    kept = thin(values)
    places = (start + kept).tolist()
    return {
        "type": "scatter",
        "mode": "lines" if len(values) > 1 else "markers",
        "x": [period_labels(data.calendar, place, place + 1)[0] for place in places],
        "y": values[kept],
        "name": name,
        "line": {"color": colour, "dash": dash, "width": 2},
    }


def _over_time(data: Dataset, kind: str, traces: list[Trace], lang: str) -> Chart:
    every = data.calendar.every if data.calendar else None
    dates = {"year": "%Y", "quarter": "%Y-%m", "month": "%Y-%m"}.get(every or "", "%Y-%m-%d")
    scale = (
        {"type": "date", "tickformat": dates, "hoverformat": dates} if every else {"type": "linear"}
    )
    layout = {
        "xaxis": axis(say("data.period", lang), **scale),
        "yaxis": axis(label(data.spell(data.target_names[0], lang))),
        "hovermode": "x unified",
        "showlegend": True,
    }
    return Chart(say(f"data.chart.{kind}", lang), traces, layout)
