"""Where the network goes wrong, with each wrong row a click from its own forward pass."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from bpviz.arrays import Ints
from bpviz.engine.predictor import UNDECIDED, class_places
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.insight.confusion import class_scores, confusion_matrix
from bpviz.insight.plane import padded
from bpviz.player.position import Position
from bpviz.ui import widgets
from bpviz.ui.charts import GREY, Chart, axis
from bpviz.ui.messages import as_text
from bpviz.ui.navigation import go_to
from bpviz.ui.session import t, workspace
from bpviz.ui.train.pictures import Frame, Picture, name, packed, point_groups
from bpviz.ui.train.pictures.choices import pick, pick_target

ROWS_AT_ONCE = 12


def mistakes(run: Run, epochs: list[int]) -> Picture:
    return _confusion(run) if run.data.classes else _actual_against_predicted(run)


def _confusion(run: Run) -> Picture:
    patterns, data, view = run.plan.patterns, run.data, workspace().view
    parts = [part for part in ("test", "validation", "train") if len(getattr(patterns.split, part))]
    offered = {part: t(f"run.part.{part}") for part in parts + ["all"] * (len(parts) > 1)}
    part = patterns.part(pick("part", "part", offered, parts[0]))
    rows = patterns.rows[part]
    actual, classes = data.labels[rows], [data.spell(c, view.lang) for c in data.classes or ()]
    may_abstain = run.settings.decision == "threshold" and run.plan.sizes[-1] > 1
    answers = [*classes, t("train.undecided")]

    def named_by(snapshot: Snapshot) -> Ints:
        return class_places(snapshot.answers(patterns.x[part]), run.settings)

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        counts = confusion_matrix(actual, named_by(snapshot), len(classes))
        return {0: {"z": counts[:, : len(classes) + may_abstain].tolist()}}

    def details(epoch: int) -> None:
        named = named_by(run.snapshot(epoch))
        scores = class_scores(confusion_matrix(actual, named, len(classes)))
        table = {t("train.class"): classes} | {
            t(f"train.{score}"): ["–" if math.isnan(v) else view.number(v) for v in values]
            for score, values in scores._asdict().items()
        }
        left, right = st.columns(2)
        left.dataframe(pd.DataFrame(table), hide_index=True)
        wrong = np.flatnonzero(named != actual)
        with right:
            st.markdown(t("train.misread", count=len(wrong), epoch=epoch))
            for n in _a_page_of(wrong[np.argsort(rows[wrong])]):
                said = answers[-1] if named[n] == UNDECIDED else classes[named[n]]
                _row_button(epoch, int(rows[n]) + 1, f"{classes[actual[n]]} → {said}")

    def ticks(names: list[str]) -> dict[str, object]:
        return {"tickvals": list(range(len(names))), "ticktext": [name(run, n) for n in names]}

    heat = {
        "type": "heatmap",
        "colorscale": [[0, "#e6eef6"], [1, "#5aa5e3"]],
        "zmin": 0,
        "zmax": int(np.bincount(actual).max()),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "texttemplate": "%{z}" if len(classes) <= 15 else "",
        "textfont": {"size": 20 if len(classes) <= 6 else 12, "color": "#111"},
        "hovertemplate": "%{z}<extra></extra>",
    }
    bare = {"showgrid": False, "zeroline": False}
    layout = {
        "xaxis": axis(t("train.named"), **ticks(answers), **bare),
        "yaxis": axis(t("train.actual"), **ticks(classes), **bare, autorange="reversed"),
    }
    chart = Chart(t("train.picture.mistakes"), [heat], layout)
    return Picture(chart, frame, t("train.read.confusion"), details=details)


def _actual_against_predicted(run: Run) -> Picture:
    patterns, target, view = run.plan.patterns, pick_target(run), workspace().view
    actual = run.data.targets[patterns.rows, target]
    (places, points), ends = point_groups(run)[0], padded(actual, 0.15)

    def frame(epoch: int, snapshot: Snapshot) -> Frame:
        return {1: {"y": packed(snapshot.outputs(patterns.raw[places])[:, target])}}

    def details(epoch: int) -> None:
        predicted = run.snapshot(epoch).outputs(patterns.raw)[:, target]
        st.markdown(t("train.furthest", epoch=epoch))
        for n in np.argsort(-np.abs(actual - predicted))[: ROWS_AT_ONCE // 2]:
            text = f"{view.amount(actual[n])} → {view.amount(predicted[n])}"
            _row_button(epoch, int(patterns.rows[n]) + 1, text)

    perfect = {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "line": {"color": GREY}}
    traces = [perfect | {"showlegend": False, "hoverinfo": "skip"}, points | {"x": actual[places]}]
    layout = {
        "xaxis": axis(t("train.actual"), range=ends),
        "yaxis": axis(t("train.named"), range=ends),
    }
    chart = Chart(t("train.picture.misses"), traces, layout)
    return Picture(chart, frame, t("train.read.misses"), details=details)


def _a_page_of(places: Ints) -> Ints:
    starts = range(0, len(places), ROWS_AT_ONCE)
    pages = {start: f"{start + 1}–{min(start + ROWS_AT_ONCE, len(places))}" for start in starts}
    start = widgets.pick(t("train.rows"), pages, "misread_page", 0) if len(pages) > 1 else 0
    return places[start : start + ROWS_AT_ONCE]


def _row_button(epoch: int, row: int, text: str) -> None:
    title = as_text(f"{t('player.heading.row', row=row)}: {text}")
    if widgets.button(title, f"row_{row}", type="tertiary", icon=":material/footprint:"):
        go_to("step_through", Position(epoch, row=row))
