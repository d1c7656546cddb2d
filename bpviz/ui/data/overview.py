"""The table as it was read: each choice, what was done, a picture and the rows."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from bpviz.data.dataset import MAX_INPUTS, Dataset
from bpviz.data.reading.choices import TASKS
from bpviz.data.reading.guess.formats import MISSING_CODES
from bpviz.data.reading.timeline import GAPS
from bpviz.engine.plan import Plan
from bpviz.explain.preparation import patterns_table
from bpviz.explain.summary import data_sentence
from bpviz.locales import Message
from bpviz.ui.binding import Held
from bpviz.ui.charts import Chart, show
from bpviz.ui.charts import data as charts
from bpviz.ui.data import SHOWN_ROWS, say_if_cut, show_table
from bpviz.ui.data.sheet import sheet
from bpviz.ui.data.source import source
from bpviz.ui.messages import as_text, show_error
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, fold, pick, select, several, switch, whole_number
from bpviz.workspace.tables import Readout, read_otherwise, readout

MOST_NOTES = 12
HEADER_ROWS = 40
LIKELIEST = 4


def overview() -> None:
    work, (left, right) = workspace(), st.columns([2, 3], gap="medium")
    found, draft = readout(work), work.entry.draft
    with left, st.container(gap="xsmall"):
        with st.container(gap="xsmall"):
            source()
        if found.asks:
            _question(found)
        else:
            _column_choices(found)
        _file_choices(found)
        if not draft:
            _notes(work.experiment.data)
    with right, st.container(gap="xsmall"):
        if draft:
            _waiting(found, draft.problem)
        else:
            _as_read(found, work.plan)


def _question(found: Readout) -> None:
    work = workspace()
    names = {name: work.experiment.data.spell(name, work.view.lang) for name in found.candidates()}
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{t('data.what_to_predict')}**")
        with st.container(horizontal=True, gap="xsmall"):
            for n, name in enumerate(list(names)[:LIKELIEST]):
                answer = partial(read_otherwise, work, target=[name])
                action(
                    as_text(names[name]),
                    f"target_{n}",
                    answer,
                    type="secondary" if n else "primary",
                )
        if len(names) > LIKELIEST:
            _select(names, _choice("target", None), t("data.another_column"))


def _waiting(found: Readout, problem: Message) -> None:
    work = workspace()
    if not found.asks:
        show_error(problem)
    st.caption(t("data.earlier_stays_asked" if found.asks else "data.earlier_stays"))
    with st.container(horizontal=True, gap="xsmall"):
        if problem.key in GAPS:
            fill = partial(read_otherwise, work, fill_gaps=True)
            action(t("data.fill_gaps"), "fill_gaps", fill, type="primary")
        action(t("data.discard"), "discard", partial(setattr, work.entry, "draft", None))
    sheet(found, None)


def _column_choices(found: Readout) -> None:
    table, roles, data = found.table, found.roles, workspace().experiment.data
    if not table or not roles:
        return
    names = {c.name: data.spell(c.name, workspace().view.lang) for c in table.columns}

    tasks = {task: t(f"data.task.{task}") for task in TASKS}
    first, second = st.columns(2, gap="xsmall")
    with first:
        _select(names, _choice("target", roles.targets[0]))
    with second:
        _select(tasks, _choice("task", roles.task), t("data.task.label"))
    if roles.task == "series":
        window = _choice("window", roles.window or data.window or 1)
        whole_number(t("data.window"), 1, MAX_INPUTS, window, help=t("data.window_help"))
        return
    main, *more = roles.targets
    if more or (roles.task == "numbers" and len(table.columns) > 2):
        task = "numbers" if roles.task == "numbers" else None  # one-hot only while they fit
        work = workspace()
        fitting = [
            c for c in table.columns if c.name != main and (c.kind == "number" or c.name in more)
        ]
        held = _choice("more_targets", more)._replace(
            keep=lambda others: read_otherwise(work, target=[main, *others], task=task)
        )
        options = {column.name: names[column.name] for column in fitting}
        several(t("data.more_targets"), options, held, placeholder=t("data.none"))
    options = {c.name: names[c.name] for c in table.columns if c.name not in roles.targets}
    held = _choice("inputs", list(roles.inputs))
    several(t("data.inputs"), options, held, placeholder=t("data.pick"))


def _file_choices(found: Readout) -> None:
    grid, reading = found.grid, found.source.reading
    if not grid:
        return
    if len(grid.sheets) > 1:
        _select({name: name for name in grid.sheets}, _choice("sheet", grid.sheet))
    header = max(found.table.layout.header_rows, default=0) if found.table else reading.header_row
    first_lines = range(1, min(HEADER_ROWS, len(grid.rows)) + 1)
    lines = {n: str(n) for n in sorted({*first_lines, header or 1})}
    marks = {mark: t(f"data.mark.{mark}") for mark in ("found", "point", "comma")}
    first, second = st.columns(2, gap="xsmall")
    with first:
        _select({0: t("data.none")} | lines, _choice("header_row", header))
    with second:
        mark = _choice("decimal_mark", reading.decimal_mark or "found")
        _select(marks, mark._replace(keep=lambda new: mark.keep(None if new == "found" else new)))
    forms = found.table.formats if found.table else ()
    codes = {mark for form in forms for mark in form.missing_marks} & {*map(str, MISSING_CODES)}
    if codes or reading.missing is not None:
        held = _choice("missing", reading.missing is None)
        as_missing = held._replace(keep=lambda on: held.keep(None if on else ()))
        switch(t("data.codes_are_missing"), as_missing, box=True)
    if dated := next((form for form in forms if form.kind == "date"), None):
        orders = {order: t(f"data.order.{order}") for order in ("day_first", "month_first")}
        if reading.date_order or dated.date_order != "day_first":
            _select(orders, _choice("date_order", dated.date_order))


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
    sheet(found, data)
    show(charts.series(plan, lang) if data.window else _scatter(plan), "data_chart", 270)
    # Beside the user's own sheet, a second table is one too many until it is asked for.
    folds = workspace().data.folds
    if place := fold(t("data.as_learned"), folds, "patterns") if found.grid else st.container():
        with place:
            show_table(t("data.tab.table"), patterns_table(plan, SHOWN_ROWS, lang), 5)
            say_if_cut(len(data))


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
