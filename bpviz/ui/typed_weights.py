"""The dialog for typing first weights and patterns from a textbook."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import streamlit as st

from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS
from bpviz.engine.plan import make_plan
from bpviz.engine.settings import Settings
from bpviz.player.position import Position
from bpviz.sources.typed import read_typed, typed_weights, with_typed_patterns, write_typed
from bpviz.ui.state import new_id, session, t
from bpviz.ui.widgets import remembered, shown_if_refused

MOST_PREFILLED_ROWS = 200


def typing_dialog() -> None:
    st.dialog(t("share.type.title"), width="large")(_form)(_draft())


def _draft() -> str:
    """A prefix for the form's keys. What was typed is kept until the experiment changes."""
    state = session()
    plan, prefix = state.kept.get("draft", (None, ""))
    if plan is not state.plan:
        for key in [key for key in state.kept if prefix and key.startswith(prefix)]:
            del state.kept[key]
        prefix = f"draft_{new_id()}"
        state.kept["draft"] = state.plan, prefix
    return str(prefix)


def _form(draft: str) -> None:
    state = session()
    plan, lang = state.plan, state.view.lang
    data, with_bias = plan.experiment.data, plan.settings.bias != "none"
    typed_before = data.task == "given" and len(data) <= MOST_PREFILLED_ROWS
    st.caption(t("share.type.how"))
    own = st.toggle(t("share.type.own_patterns"), **remembered(f"{draft}_own", typed_before))
    left, middle, right = st.columns(3)
    counts: dict[str, Any] = {"min_value": 1, "disabled": not own}
    inputs = left.number_input(
        t("share.type.inputs"),
        max_value=MAX_INPUTS,
        **counts,
        **remembered(f"{draft}_n", plan.sizes[0]),
    )
    hidden = middle.text_input(
        t("settings.label.hidden"), **remembered(f"{draft}_p", plan.settings.as_text()["hidden"])
    )
    outputs = right.number_input(
        t("share.type.outputs"),
        max_value=MAX_OUTPUTS,
        **counts,
        **remembered(f"{draft}_m", plan.sizes[-1]),
    )
    ends = (inputs, outputs) if own else (plan.sizes[0], plan.sizes[-1])

    with shown_if_refused():
        sizes = (ends[0], *Settings(hidden=hidden).hidden, ends[1])
        tables = {}
        if own:
            given = {"x": data.inputs, "t": data.targets}
            for column, (name, table), width in zip(
                st.columns(2), given.items(), ends, strict=True
            ):
                start = write_typed(table, lang) if typed_before else ""
                title = t(f"share.type.{name}", width=width)
                tables[name] = column.text_area(title, **remembered(f"{draft}_{name}", start))
        texts = _weight_areas(draft, sizes, with_bias)
        complaint = st.container()  # above the button, where a phone shows it without scrolling
        if st.button(t("share.type.use"), type="primary"):
            with complaint, shown_if_refused():
                _use(sizes, tables, texts, with_bias)


def _use(
    sizes: tuple[int, ...], tables: dict[str, str], texts: dict[str, str], with_bias: bool
) -> None:
    experiment = session().experiment
    if tables:
        x, targets = read_typed("x", tables["x"], sizes[0]), read_typed("t", tables["t"], sizes[-1])
        experiment = with_typed_patterns(experiment, x, targets)
    experiment = experiment.with_settings(hidden=sizes[1:-1])
    experiment = replace(experiment, weights=typed_weights(texts, sizes, with_bias))
    session().open(make_plan(experiment).experiment, Position())
    st.rerun()


def _weight_areas(draft: str, sizes: tuple[int, ...], with_bias: bool) -> dict[str, str]:
    state, texts = session(), {}
    first, columns = state.plan.first_weights, st.columns(2)
    for layer, (sources, units) in enumerate(pairwise(sizes), start=1):
        name = "W" if layer == len(sizes) - 1 else "V" if len(sizes) == 3 else f"V{layer}"
        start = ""
        if sizes == state.plan.sizes:
            matrix = first.matrices[layer - 1][1 - with_bias :]
            start = write_typed(
                matrix if first.method == "given" else matrix.round(4), state.view.lang
            )
        key = "share.type.weights" if with_bias else "share.type.weights_no_bias"
        title = t(key, name=name, rows=sources + with_bias, columns=units)
        area = remembered(f"{draft}_{name}_{sources}_{units}", start)
        texts[name] = columns[(layer - 1) % 2].text_area(title, height=160, **area)
    return texts
