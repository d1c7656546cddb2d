"""A study's trials with their means and intervals, and its heat map."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bpviz.explain.view import View
from bpviz.insight.ticks import log_ticks, tick_text
from bpviz.locales import say
from bpviz.studies.analysis import Study
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Comparison, Row, Trial
from bpviz.studies.tables import standing
from bpviz.studies.wording import (
    cell_text,
    interval_text,
    measure_name,
    row_label,
    setting_name,
    setting_text,
    short_name,
    value_text,
)
from bpviz.ui.charts import COLOURS, GREY, LEGEND, Chart, axis

SYMBOLS = {"max_epochs": "triangle-up", "diverged": "x"}
MEAN_SYMBOLS = ("diamond", "square", "star", "triangle-down", "cross", "hourglass", "bowtie")
SIGNS = {"best": "★ ", "tied": "≈ ", "unsteady": "≈ "}
MARGIN = {"l": 60, "r": 8, "t": 28, "b": 8}
GROUP_WIDTH = 0.8  # of the room between two values on the axis
LOG_BEYOND = 50  # largest ÷ smallest
MOST_LABELLED_CELLS = 110
SHADES = (
    "#fffbe6",
    "#f0f5c4",
    "#d3ecb4",
    "#a9dfb8",
    "#79cdbf",
    "#4bb6c6",
    "#3a9bd0",
)  # dark text reads on all


class Scale(NamedTuple):
    """The range of the trials that stayed stable. An error of 10⁶⁴ would flatten them all."""

    low: float
    high: float
    beyond: float  # where a value outside the range is drawn, on the bad side
    axis: dict[str, Any]

    def holds(self, values: Iterable[float]) -> bool:
        return all(self.low <= value <= self.high for value in values)

    def height(self, value: float) -> float:
        return value if self.holds([value]) else self.beyond


def trials_chart(study: Study, measure: Measure, view: View, picked: Trial | None) -> Chart:
    """A dot's `customdata` is its trial's place in `study.trials`."""
    lang = view.lang
    (name, values), *second = study.design.varied.items()
    groups = len(second[0][1]) if second else 1
    width = GROUP_WIDTH / groups
    centres = {
        row: n // groups + (n % groups - (groups - 1) / 2) * width
        for n, row in enumerate(study.rows)
    }
    places = {trial: place for place, trial in enumerate(study.trials)}
    xs = {
        trial: centre + 0.6 * width * ((trial.number - 0.5) / study.design.trials - 0.5)
        for row, centre in centres.items()
        for trial in row.trials
    }
    scale, heights = _scale(study, measure, lang), [trial.value(measure) for trial in study.trials]
    traces = []
    for group in range(groups):
        rows, colour = study.rows[group::groups], COLOURS[group % len(COLOURS)]
        dots = _dots(rows, measure, view, colour, picked)
        trials = [trial for row in rows for trial in row.trials]
        dots["x"] = [xs[trial] for trial in trials]
        dots["y"] = [scale.height(trial.value(measure)) for trial in trials]
        dots["customdata"] = [places[trial] for trial in trials]
        rows = tuple(row for row in rows if scale.holds(row.values(measure)))
        means = _means(rows, measure, view, group) | {"x": [centres[row] for row in rows]}
        if second:
            other, others = second[0]
            means["name"] = setting_text(other, others[group], lang)
        traces += [means, dots]
    traces += [
        _key(say(f"studies.chart.{reason}", lang), symbol)
        for reason, symbol in SYMBOLS.items()
        if any(row.count(reason) for row in study.rows)
    ]
    layout = {
        "shapes": [] if scale.holds(heights) else [_off_scale(scale, lang)],
        "xaxis": _value_axis(name, values, lang) | {"range": [-0.5, len(values) - 0.5]},
        "yaxis": axis(measure_name(Measure(measure.score), lang), **scale.axis),
        "hovermode": "closest",
        "showlegend": True,
        "margin": MARGIN,
    }
    if second:
        title = {"text": short_name(second[0][0], lang), "side": "left"}
        layout["legend"] = LEGEND | {"title": title}
    return Chart(
        f"{say('studies.chart.trials', lang)}: {measure_name(measure, lang)}", traces, layout
    )


def heat_map(study: Study, measure: Measure, found: Comparison, view: View) -> Chart:
    lang = view.lang
    (across, xs), (down, ys) = study.design.varied.items()
    grid = [study.rows[line :: len(ys)] for line in range(len(ys))]
    means = {row: row.spread(measure).mean for row in study.rows}
    signs = {row: SIGNS.get(standing(row, found), "") for row in study.rows}
    texts = {row: cell_text(measure, means[row], view) for row in study.rows}
    # An unstable row's huge error would leave every other cell the same colour.
    shades = {row: mean for row, mean in means.items() if row.trials and row not in found.broken}
    worst = (min if measure.higher_is_better else max)(shades.values(), default=0.0)
    shades = dict.fromkeys(study.rows, worst) | shades
    roomy = len(study.rows) <= MOST_LABELLED_CELLS
    trace = {
        "type": "heatmap",
        "z": [[shades[row] for row in r] for r in grid],
        "text": [[f"{signs[row]}{texts[row] * roomy}" for row in r] for r in grid],
        "hovertext": [[f"{row_label(row, lang)}: {texts[row]}" for row in r] for r in grid],
        "texttemplate": "%{text}",
        "hoverinfo": "text",
        "colorscale": _shading(min(shades.values()), max(shades.values()), measure),
        "showscale": not roomy,  # otherwise each cell has its number
        "textfont": {"color": "#111"},
        "colorbar": {"thickness": 10, "nticks": 3},
        "xgap": 2,
        "ygap": 2,
    }
    title = say("studies.chart.heat", lang)
    layout = {
        "title": {"text": title, "font": {"size": 13, "weight": 400}},
        "margin": MARGIN,
        "xaxis": _value_axis(across, xs, lang),
        "yaxis": _value_axis(down, ys, lang) | {"title": {"text": short_name(down, lang)}},
    }
    return Chart(title, [trace], layout)


def _shading(low: float, high: float, measure: Measure) -> list[list[object]]:
    """Strong colour is always good. Errors and epochs go by ratios, so 22 is far from 197."""
    stops = np.linspace(0, 1, len(SHADES))
    if measure.higher_is_better:
        return [[stop, shade] for stop, shade in zip(stops.tolist(), SHADES, strict=True)]
    if 0 < low < high:
        stops[1:-1] = (np.geomspace(low, high, len(SHADES))[1:-1] - low) / (high - low)
    return [[stop, shade] for stop, shade in zip(stops.tolist(), SHADES[::-1], strict=True)]


def _dots(
    rows: Sequence[Row], measure: Measure, view: View, colour: str, picked: Trial | None
) -> dict[str, Any]:
    trials = [trial for row in rows for trial in row.trials]
    word = say("studies.chart.trial", view.lang)
    return {
        "type": "scatter",
        "mode": "markers",
        "showlegend": False,
        "hovertext": [
            f"{label}, {word} {trial.number}: {value_text(measure, trial.value(measure), view)}"
            for row in rows
            for label in [row_label(row, view.lang)]
            for trial in row.trials
        ],
        "hoverinfo": "text",
        "marker": {
            "color": colour,
            "opacity": [1 if trial is picked else 0.5 for trial in trials],
            "size": [14 if trial is picked else 7 for trial in trials],
            "symbol": [SYMBOLS.get(trial.stop_reason, "circle") for trial in trials],
        },
    }


def _means(rows: Sequence[Row], measure: Measure, view: View, group: int) -> dict[str, Any]:
    colour, shape = COLOURS[group % len(COLOURS)], MEAN_SYMBOLS[group % len(MEAN_SYMBOLS)]
    spreads = [row.spread(measure) for row in rows]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": say("studies.chart.mean", view.lang),
        "y": [_drawn(spread.mean) for spread in spreads],
        "error_y": {
            "array": [_drawn(spread.high - spread.mean) for spread in spreads],
            "arrayminus": [_drawn(spread.mean - spread.low) for spread in spreads],
            "color": colour,
            "thickness": 2,
            "width": 5,
        },
        "hovertext": [
            f"{value_text(measure, spread.mean, view)} ({interval_text(measure, spread, view)})"
            for spread in spreads
        ],
        "hoverinfo": "text",
        "marker": {"color": colour, "size": 11, "symbol": shape},
    }


def _key(name: str, symbol: str) -> dict[str, Any]:
    """An entry in the legend, with nothing to draw."""
    look = {"mode": "markers", "marker": {"color": GREY, "symbol": symbol}}
    return {"type": "scatter", "name": name, "x": [None], "y": [None], **look}


def _value_axis(name: str, values: Sequence[object], lang: str) -> dict[str, Any]:
    places = range(0, len(values), math.ceil(len(values) / 20))
    texts = [setting_text(name, values[place], lang) for place in places]
    ticks = {"tickvals": list(places), "ticktext": texts}
    return axis(setting_name(name, lang), **ticks, showgrid=False, zeroline=False)


def _scale(study: Study, measure: Measure, lang: str) -> Scale:
    bounded = not measure.part or all(map(math.isfinite, measure.bounds))
    values = [t.value(measure) for t in study.trials if bounded or not t.unstable]
    values = list(filter(math.isfinite, values))
    low, high = min(values, default=0.0), max(values, default=0.0)
    if 0 < LOG_BEYOND * low < high and not measure.higher_is_better:
        ticks = log_ticks(low, high)
        look = {"type": "log", "tickvals": ticks, "ticktext": [tick_text(t, lang) for t in ticks]}
        return Scale(low, high, high * (high / low) ** 0.3, look)
    gap = 0.3 * (high - low or abs(high) or 1)
    return Scale(low, high, low - gap if measure.higher_is_better else high + gap, {})


def _off_scale(scale: Scale, lang: str) -> dict[str, Any]:
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": scale.beyond, "y1": scale.beyond}
    key = {"name": say("studies.chart.off_scale", lang), "showlegend": True}
    return {"type": "line", **across, **key, "line": {"color": GREY, "width": 1, "dash": "dash"}}


def _drawn(value: float) -> float | None:
    return value if math.isfinite(value) else None
