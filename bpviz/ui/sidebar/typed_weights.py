"""The dialog for typing first weights and patterns from a textbook."""

from dataclasses import replace
from itertools import pairwise

import streamlit as st

from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS
from bpviz.data.matlab_weights import from_matlab, to_matlab
from bpviz.engine.settings import Settings
from bpviz.sources.typed import read_typed, typed_weights, with_typed_patterns, write_typed
from bpviz.ui.binding import attribute, item
from bpviz.ui.messages import shown_if_refused
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import button, switch, text, whole_number

MOST_PREFILLED_ROWS = 200


def type_weights() -> None:
    work = workspace()
    plan, form, lang = work.plan, work.entry.typing, work.view.lang
    data, with_bias = plan.experiment.data, plan.settings.bias != "none"
    typed_before = data.task == "given" and len(data) <= MOST_PREFILLED_ROWS
    if not form.as_matlab:
        st.caption(t("share.type.how"))
    own = switch(t("share.type.own_patterns"), attribute(form, "own_patterns", typed_before))
    as_matlab = switch(t("share.type.as_matlab"), attribute(form, "as_matlab"))
    left, middle, right = st.columns(3)
    with left:
        held = attribute(form, "inputs", plan.sizes[0])
        inputs = whole_number(t("share.type.inputs"), 1, MAX_INPUTS, held, disabled=not own)
    with middle:
        held = attribute(form, "hidden", plan.settings.as_text()["hidden"])
        hidden = text(t("settings.label.hidden"), held, disabled=as_matlab)
    with right:
        held = attribute(form, "outputs", plan.sizes[-1])
        outputs = whole_number(t("share.type.outputs"), 1, MAX_OUTPUTS, held, disabled=not own)
    ends = (inputs, outputs) if own else (plan.sizes[0], plan.sizes[-1])

    with shown_if_refused():
        hidden_sizes = () if as_matlab else Settings(hidden=hidden).hidden
        sizes = (ends[0], *hidden_sizes, ends[1])
        tables = {}
        if own:
            given = {"x": data.inputs, "t": data.targets}
            for column, (name, table), width in zip(
                st.columns(2), given.items(), ends, strict=True
            ):
                start = write_typed(table, lang) if typed_before else ""
                with column:
                    held = item("typed", form.texts, name, start)
                    tables[name] = text(t(f"share.type.{name}", width=width), held, lines=True)
        texts = _matlab_area() if as_matlab else _weight_areas(sizes, with_bias)
        complaint = st.container()  # above the button, where a phone shows it without scrolling
        if button(t("share.type.use"), "use_weights", type="primary"):
            with complaint, shown_if_refused():
                _use(sizes, tables, texts, with_bias)


def _use(
    sizes: tuple[int, ...], tables: dict[str, str], texts: dict[str, str] | str, with_bias: bool
) -> None:
    experiment = workspace().experiment
    if tables:
        x, targets = read_typed("x", tables["x"], sizes[0]), read_typed("t", tables["t"], sizes[-1])
        experiment = with_typed_patterns(experiment, x, targets)
    if isinstance(texts, str):
        weights = from_matlab(texts) if texts.strip() else None
        hidden = [matrix.shape[1] for matrix in weights[:-1]] if weights else None
    else:
        weights, hidden = typed_weights(texts, sizes, with_bias), list(sizes[1:-1])
    experiment = experiment.with_settings(hidden=hidden or workspace().plan.settings.hidden)
    workspace().open_typed(replace(experiment, weights=weights))
    st.rerun()


def _matlab_area() -> str:
    work = workspace()
    if run := session().runs.finished.get(work.entry.identity):
        st.caption(t("share.type.trained"))
        st.code(to_matlab(run.weights), "matlab", height=130)
    start = to_matlab(work.plan.first_weights.matrices)
    held = item("typed", work.entry.typing.texts, "matlab", start)
    return text(t("share.type.matlab"), held, lines=True, height=160)


def _weight_areas(sizes: tuple[int, ...], with_bias: bool) -> dict[str, str]:
    work, texts = workspace(), {}
    first, columns = work.plan.first_weights, st.columns(2)
    for layer, (sources, units) in enumerate(pairwise(sizes), start=1):
        name = "W" if layer == len(sizes) - 1 else "V" if len(sizes) == 3 else f"V{layer}"
        start = ""
        if sizes == work.plan.sizes:
            matrix = first.matrices[layer - 1][1 - with_bias :]
            matrix = matrix if first.method == "given" else matrix.round(4)
            start = write_typed(matrix, work.view.lang)
        key = "share.type.weights" if with_bias else "share.type.weights_no_bias"
        title = t(key, name=name, rows=sources + with_bias, columns=units)
        with columns[(layer - 1) % 2]:
            held = item("typed", work.entry.typing.texts, name, start)
            texts[name] = text(title, held, lines=True, height=160)
    return texts
