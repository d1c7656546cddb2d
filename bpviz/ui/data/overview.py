"""The table as it was read: each choice, what was done, a picture and the rows."""

from collections.abc import Callable, Mapping
from itertools import zip_longest
from typing import Any

import streamlit as st

from bpviz.data.dataset import MAX_INPUTS
from bpviz.data.reading.choices import TASKS
from bpviz.data.reading.grid import cell_name
from bpviz.engine.plan import Plan
from bpviz.explain.preparation import patterns_table
from bpviz.explain.summary import data_sentence
from bpviz.ui.charts import Chart, show
from bpviz.ui.charts import data as charts
from bpviz.ui.data import SHOWN_ROWS, data_key, say_if_cut, show_table
from bpviz.ui.data.draft import Draft, change, current_draft, discard
from bpviz.ui.data.source import source
from bpviz.ui.state import session, t
from bpviz.ui.widgets import as_text, bound, choose, distinct, show_error

MOST_NOTES = 12


def overview() -> None:
    draft, left, right = current_draft(), *st.columns([2, 3], gap="medium")
    with left, st.container(gap="xsmall"):
        source()
        _column_choices(draft)
        _file_choices(draft)
        if not draft.error:
            _notes(draft)
    with right, st.container(gap="xsmall"):
        if draft.error:
            show_error(draft.error)
            st.caption(t("data.earlier_stays"))
            st.button(t("data.discard"), on_click=discard)
            _as_written(draft)
        else:
            _as_read(draft, session().plan)


def _column_choices(draft: Draft) -> None:
    table, recipe, lang = draft.table, draft.recipe, session().view.lang
    if not table or not recipe:
        return
    names = distinct({c.name: draft.data.spell(c.name, lang) for c in table.columns})

    tasks = {task: t(f"data.task.{task}") for task in TASKS}
    first, second = st.columns(2, gap="xsmall")
    with first:
        _select(draft, "target", names, recipe.targets[0].name)
    with second:
        _select(draft, "task", tasks, recipe.task, t("data.task.label"))
    if recipe.task == "series":
        window = recipe.window or draft.data.window or 1
        shown = _bound(draft, "window", window, lambda value: change(window=value))
        st.number_input(t("data.window"), 1, MAX_INPUTS, help=t("data.window_help"), **shown)
        return
    main, *more = recipe.targets
    if more or (recipe.task == "numbers" and len(table.columns) > 2):
        task = "numbers" if recipe.task == "numbers" else None  # one-hot only while they fit
        st.multiselect(
            t("data.more_targets"),
            [c.name for c in table.columns if c is not main and (c.kind == "number" or c in more)],
            format_func=names.__getitem__,
            placeholder=t("data.none"),
            **_bound(
                draft,
                "more_targets",
                [column.name for column in more],
                lambda others: change(target=[main.name, *others], task=task),
            ),
        )
    st.multiselect(
        t("data.inputs"),
        [column.name for column in table.columns if column not in recipe.targets],
        format_func=names.__getitem__,
        placeholder=t("data.pick"),
        **_bound(draft, "inputs", [c.name for c in recipe.inputs], lambda v: change(inputs=v)),
    )


def _file_choices(draft: Draft) -> None:
    if not (draft.first_lines or draft.sheets):
        return
    if len(draft.sheets) > 1:
        _select(draft, "sheet", {name: name for name in draft.sheets}, draft.sheet)
    found = draft.table.header_row if draft.table else draft.reading.header_row
    lines = {n: str(n) for n in sorted({*range(1, len(draft.first_lines) + 1), found or 1})}
    marks = {mark: t(f"data.mark.{mark}") for mark in ("found", "point", "comma")}
    first, second = st.columns(2, gap="xsmall")
    with first:
        _select(draft, "header_row", {0: t("data.none")} | lines, found)
    with second:
        _select(draft, "decimal_mark", marks, draft.reading.decimal_mark or "found")


def _select(
    draft: Draft, choice: str, options: Mapping[Any, str], value: object, label: str | None = None
) -> None:
    def chosen(new: object) -> None:
        change(**{choice: None if (choice, new) == ("decimal_mark", "found") else new})

    st.selectbox(
        label or t(f"data.{choice}"),
        list(options),
        format_func=options.__getitem__,
        placeholder=t("data.pick"),
        **_bound(draft, choice, value, chosen),
    )


def _bound(
    draft: Draft, name: str, value: Any, on_change: Callable[[Any], object]
) -> dict[str, Any]:
    return bound(f"data_{name}_{draft.id}", value, on_change)


def _notes(draft: Draft) -> None:
    if notes := [as_text(note.text(session().view.lang)) for note in draft.data.notes]:
        many = len(notes) > MOST_NOTES  # the frame shows that there is more to scroll to
        with st.container(height=320 if many else "content", border=many):
            st.markdown("\n".join(f"- :small[{note}]" for note in notes))


def _as_read(draft: Draft, plan: Plan) -> None:
    data, lang = draft.data, session().view.lang
    title = f"{draft.title}: " if draft.title else ""
    st.markdown(f"**{as_text(title + data_sentence(data, lang))}**")
    if data.name:
        st.caption(t(f"datasets.credit.{data.name.partition(':')[0]}"))
    show(charts.series(plan, lang) if data.window else _scatter(plan), "data_chart", 270)
    show_table(t("data.tab.table"), patterns_table(plan, SHOWN_ROWS, lang), 5)
    say_if_cut(len(data))
    if draft.first_lines:
        with st.expander(t("data.as_written")):
            _as_written(draft)


def _scatter(plan: Plan) -> Chart:
    data, lang = plan.experiment.data, session().view.lang
    names = dict(enumerate(data.spell(n, lang) for n in (*data.input_names, *data.target_names)))
    across, up = charts.first_axes(data)
    with st.container(horizontal=True, gap="xsmall"):
        across, up = (
            choose(t(f"data.{axis}"), data_key(axis), names, first, label_visibility="collapsed")
            for axis, first in (("across", across), ("up", up))
        )
    return charts.scatter(data, across, up, lang)


def _as_written(draft: Draft) -> None:
    """The first lines with a spreadsheet's letters and numbers, which the messages refer to."""
    if draft.first_lines:
        columns = enumerate(zip_longest(*draft.first_lines, fillvalue=""))
        numbers = [str(line) for line in range(1, len(draft.first_lines) + 1)]
        lettered = {cell_name(n, 1)[:-1]: cells for n, cells in columns}
        show_table(t("data.as_written"), {" ": numbers} | lettered, 12)
