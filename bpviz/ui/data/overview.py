"""The table as it was read: each choice, what was done, a picture and the rows."""

from collections.abc import Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

import streamlit as st

from bpviz.data.dataset import MAX_INPUTS, Dataset
from bpviz.data.reading.choices import TASKS
from bpviz.data.reading.grid import cell_name
from bpviz.engine.plan import Plan
from bpviz.explain.preparation import patterns_table
from bpviz.explain.summary import data_sentence
from bpviz.ui.binding import Held
from bpviz.ui.charts import Chart, show
from bpviz.ui.charts import data as charts
from bpviz.ui.data import SHOWN_ROWS, say_if_cut, show_table
from bpviz.ui.data.source import source
from bpviz.ui.messages import as_text, show_error
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, pick, select, several, whole_number
from bpviz.workspace.tables import Readout, read_otherwise, readout

MOST_NOTES = 12


def overview() -> None:
    work, (left, right) = workspace(), st.columns([2, 3], gap="medium")
    found, draft = readout(work), work.entry.draft
    with left, st.container(gap="xsmall"):
        with st.container(gap="xsmall"):
            source()
        _column_choices(found)
        _file_choices(found)
        if not draft:
            _notes(work.experiment.data)
    with right, st.container(gap="xsmall"):
        if draft:
            show_error(draft.problem)
            st.caption(t("data.earlier_stays"))
            action(t("data.discard"), "discard", partial(setattr, work.entry, "draft", None))
            _as_written(found)
        else:
            _as_read(found, work.plan)


def _column_choices(found: Readout) -> None:
    table, recipe, data = found.table, found.recipe, workspace().experiment.data
    if not table or not recipe:
        return
    names = {c.name: data.spell(c.name, workspace().view.lang) for c in table.columns}

    tasks = {task: t(f"data.task.{task}") for task in TASKS}
    first, second = st.columns(2, gap="xsmall")
    with first:
        _select(names, _choice("target", recipe.targets[0].name))
    with second:
        _select(tasks, _choice("task", recipe.task), t("data.task.label"))
    if recipe.task == "series":
        window = _choice("window", recipe.window or data.window or 1)
        whole_number(t("data.window"), 1, MAX_INPUTS, window, help=t("data.window_help"))
        return
    main, *more = recipe.targets
    if more or (recipe.task == "numbers" and len(table.columns) > 2):
        task = "numbers" if recipe.task == "numbers" else None  # one-hot only while they fit
        work = workspace()
        fitting = [c for c in table.columns if c is not main and (c.kind == "number" or c in more)]
        held = _choice("more_targets", [column.name for column in more])._replace(
            keep=lambda others: read_otherwise(work, target=[main.name, *others], task=task)
        )
        options = {column.name: names[column.name] for column in fitting}
        several(t("data.more_targets"), options, held, placeholder=t("data.none"))
    options = {c.name: names[c.name] for c in table.columns if c not in recipe.targets}
    held = _choice("inputs", [column.name for column in recipe.inputs])
    several(t("data.inputs"), options, held, placeholder=t("data.pick"))


def _file_choices(found: Readout) -> None:
    if not (found.first_lines or found.sheets):
        return
    reading = found.source.reading
    if len(found.sheets) > 1:
        _select({name: name for name in found.sheets}, _choice("sheet", found.sheet))
    header = found.table.header_row if found.table else reading.header_row
    lines = {n: str(n) for n in sorted({*range(1, len(found.first_lines) + 1), header or 1})}
    marks = {mark: t(f"data.mark.{mark}") for mark in ("found", "point", "comma")}
    first, second = st.columns(2, gap="xsmall")
    with first:
        _select({0: t("data.none")} | lines, _choice("header_row", header))
    with second:
        mark = _choice("decimal_mark", reading.decimal_mark or "found")
        _select(marks, mark._replace(keep=lambda new: mark.keep(None if new == "found" else new)))


def _choice(name: str, value: object) -> Held[Any]:
    work = workspace()
    return Held(name, value, lambda new: read_otherwise(work, **{name: new}), work.entry)


def _select(options: Mapping[Any, str], held: Held[Any], label: str | None = None) -> None:
    select(label or t(f"data.{held.name}"), options, held, placeholder=t("data.pick"))


def _notes(data: Dataset) -> None:
    if notes := [as_text(note.text(workspace().view.lang)) for note in data.notes]:
        many = len(notes) > MOST_NOTES  # the frame shows that there is more to scroll to
        with st.container(height=320 if many else "content", border=many):
            st.markdown("\n".join(f"- :small[{note}]" for note in notes))


def _as_read(found: Readout, plan: Plan) -> None:
    data, lang = plan.experiment.data, workspace().view.lang
    title = f"{found.source.name}: " if found.source.name else ""
    st.markdown(f"**{as_text(title + data_sentence(data, lang))}**")
    if data.name:
        st.caption(t(f"datasets.credit.{data.name.partition(':')[0]}"))
    show(charts.series(plan, lang) if data.window else _scatter(plan), "data_chart", 270)
    show_table(t("data.tab.table"), patterns_table(plan, SHOWN_ROWS, lang), 5)
    say_if_cut(len(data))
    if found.first_lines:
        with st.expander(t("data.as_written")):
            _as_written(found)


def _scatter(plan: Plan) -> Chart:
    data, lang = plan.experiment.data, workspace().view.lang
    names = dict(enumerate(data.spell(n, lang) for n in (*data.input_names, *data.target_names)))
    across, up = charts.first_axes(data)
    with st.container(horizontal=True, gap="xsmall"):
        across, up = (
            pick(t(f"data.{axis}"), names, f"data_{axis}", first, label_visibility="collapsed")
            for axis, first in (("across", across), ("up", up))
        )
    return charts.scatter(data, across, up, lang)


def _as_written(found: Readout) -> None:
    """The first lines with a spreadsheet's letters and numbers, which the messages refer to."""
    if found.first_lines:
        columns = enumerate(zip_longest(*found.first_lines, fillvalue=""))
        numbers = [str(line) for line in range(1, len(found.first_lines) + 1)]
        lettered = {cell_name(n, 1)[:-1]: cells for n, cells in columns}
        show_table(t("data.as_written"), {" ": numbers} | lettered, 12)
