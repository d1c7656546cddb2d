"""Answers for new rows, typed or uploaded, and a series' forecast."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from bpviz.data.dataset import MAX_MAGNITUDE, Dataset, Feature
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.grid import MAX_BYTES
from bpviz.data.reading.new_rows import NewRows, typed_number
from bpviz.data.reading.table import read_grid
from bpviz.engine.predictor import AHEAD, Predictor
from bpviz.errors import InputError
from bpviz.explain.summary import answers_sentences
from bpviz.jobs.calls import LIGHT_BYTES
from bpviz.locales.numbers import plain_number
from bpviz.player.position import Position
from bpviz.sources.prediction import Answers, answer, answer_rows
from bpviz.ui.binding import attribute, item
from bpviz.ui.charts import data as charts
from bpviz.ui.charts import show
from bpviz.ui.data import SHOWN_ROWS, Columns, as_read, download, one_of, say_if_cut, show_table
from bpviz.ui.messages import as_text, show_error
from bpviz.ui.navigation import go_to
from bpviz.ui.progress import current_run
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import button, select, several, switch, text, uploader, whole_number
from bpviz.workspace.forms import Upload

ACROSS = 3  # fields in a row


class Found(NamedTuple):
    shown: Answers
    make_whole: Callable[[], Answers] | None = None  # for the download, if rows are left off


def predicting() -> None:
    work = workspace()
    plan, data = work.plan, work.experiment.data
    try:
        predictor = Predictor.saved(plan) or Predictor.of(current_run())
    except InputError as error:
        show_error(error.message)
        return
    if plan.saved_weights:
        st.caption(t("data.saved_weights"))
    left, right = st.columns([2, 3], gap="medium")
    ways: dict[str, Callable[[Predictor], Found | None]] = {"ahead": _ahead} if data.window else {}
    ways |= {"row": _typed_row, "file": _uploaded}
    try:
        with left, st.container(gap="xsmall"):
            way = one_of("ask", ways, attribute(work.entry.prediction, "way"))
            found = ways[way](predictor)
    except InputError as error:
        with right:
            show_error(error.message)
        return
    if found:
        answers = found.shown
        with right, st.container(gap="xsmall"):
            if way == "ahead":
                forecast = np.array(answers.columns[answers.answer_names[0]])
                show(charts.forecast(data, forecast, work.view.lang), "data_forecast", 260)
            (_one_answer if way == "row" else _many_answers)(answers)
            _next_steps(*found)


def _ahead(predictor: Predictor) -> Found:
    st.caption(t("data.ahead_help"))
    return Found(answer(predictor, None, Reading(), _steps(predictor.data), workspace().view.lang))


def _steps(data: Dataset) -> int:
    held = attribute(workspace().entry.prediction, "ahead", data.window)
    return whole_number(t("data.ahead"), 1, AHEAD.high, held)


def _typed_row(predictor: Predictor) -> Found:
    data, lang = predictor.data, workspace().view.lang
    st.caption(t("data.row_help"))
    typed = []
    with st.container(height=480 if len(data.features) > 6 * ACROSS else "content", border=False):
        for start in range(0, len(data.features), ACROSS):
            places = st.columns(ACROSS, gap="xsmall", vertical_alignment="bottom")
            for place, feature in zip(places, data.features[start:], strict=False):
                with place:
                    typed.append(_field(data, feature))
    inputs = np.zeros((1, data.inputs.shape[1]))
    for feature, value in zip(data.features, typed, strict=True):
        if isinstance(value, int):
            inputs[0, feature.start + value] = 1
        else:
            inputs[0, feature.start] = typed_number(value, data.spell(feature.name, lang), lang)
    return Found(answer_rows(predictor, NewRows(inputs, {}), lang))


def _field(data: Dataset, feature: Feature) -> int | str:
    """A category's place, or typed text. It starts with the data's last row."""
    form, lang = workspace().entry.prediction, workspace().view.lang
    label, example = as_text(data.spell(feature.name, lang)), data.inputs[-1, feature.inputs]
    if names := feature.categories:
        held = item("category", form.categories, feature.name, names[example.argmax()])
        return names.index(select(label, {name: name for name in names}, held))
    # What was typed keeps its meaning in the other language.
    marks = str.maketrans(".,", ",." if lang == "id" else ".,")
    held = item("number", form.numbers, feature.name, f"{example[0]:.12g}")
    shown = held._replace(
        value=held.value.translate(marks), keep=lambda typed: held.keep(typed.translate(marks))
    )
    return text(label, shown)


def _uploaded(predictor: Predictor) -> Found | None:
    work, data = workspace(), predictor.data
    form, lang = work.entry.prediction, work.view.lang

    def take(files: list[Upload]) -> None:
        work.check_room(files[0].content)
        form.file, form.sheet, form.id_columns = files[0], None, None
        form.keep_rows, form.fill_gaps = "", False

    uploader(t("data.upload_new"), "data_new_upload", take, MAX_BYTES)
    st.caption(t("data.series_file_help" if data.window else "data.file_help"))
    if not (file := form.file):
        return None
    st.text(file.name)
    read, light = partial(read_grid, file.content, form.sheet), len(file.content) < LIGHT_BYTES
    grid = session().worked_apart("reading", (file, form.sheet), read, light)
    if len(grid.sheets) > 1:

        def turn_to(sheet: str) -> None:
            form.sheet, form.id_columns, form.keep_rows = sheet, None, ""

        held = attribute(form, "sheet", grid.sheet)._replace(keep=turn_to)
        select(t("data.sheet"), {name: name for name in grid.sheets}, held)
    marks = {mark: t(f"data.mark.{mark}") for mark in ("found", "point", "comma")}
    mark = select(t("data.decimal_mark"), marks, attribute(form, "decimal_mark"))
    ahead = _steps(data) if data.window else None
    if data.window:
        switch(t("data.fill_gaps"), attribute(form, "fill_gaps"), box=True)
    chosen = {"decimal_mark": None if mark == "found" else mark, "id_column": form.id_columns}
    reading = Reading(
        fill_gaps=form.fill_gaps, **{k: v for k, v in chosen.items() if v is not None}
    )
    rows = text(t("data.rows_to_keep"), attribute(form, "keep_rows"), placeholder="24, 30-32")
    reading = reading.replace(keep_rows=rows)
    whole = partial(answer, predictor, grid, reading, ahead, lang)
    answers = session().worked_apart(
        "predicting",
        (work.entry.identity, file, form.sheet, reading, ahead, lang),
        lambda: whole().first(SHOWN_ROWS),
        light,
    )
    if answers.spare:
        held = attribute(form, "id_columns", list(answers.ids))
        names = {name: data.spell(name, lang) for name in answers.spare}
        several(t("data.id_columns"), names, held, placeholder=t("data.none"))
    return Found(answers, whole if answers.left_off else None)


def _one_answer(answers: Answers) -> None:
    cells = {name: column[0] for name, column in _readable(answers).items()}
    *names, note = cells
    for name in answers.answer_names:
        st.metric(as_text(name), as_text(cells[name] or "–"))
    if outputs := names[names.index(answers.answer_names[-1]) + 1 :]:
        show_table(
            t("data.output"), {t("data.output"): outputs, " ": [cells[name] for name in outputs]}, 8
        )
    if cells[note]:
        st.warning(as_text(cells[note]), icon=":material/warning:")


def _many_answers(answers: Answers) -> None:
    for sentence in answers_sentences(answers.unanswered, answers.outside, workspace().view.lang):
        st.warning(sentence, icon=":material/warning:")
    for note in answers.notes:
        st.caption(as_text(note.text(workspace().view.lang)))
    columns = _readable(answers)
    rows = [str(n) for n in range(1, len(next(iter(columns.values()))) + 1)]
    if not workspace().experiment.data.window:  # with many inputs, the answer would be out of sight
        columns = {
            name: columns[name] for name in (*answers.ids, *answers.answer_names) if name in columns
        } | columns
    show_table(
        t("chapter.sheet.answers"),
        {" ": rows} | columns,
        6 if workspace().experiment.data.window else 12,
    )
    say_if_cut(len(answers.inputs) + answers.left_off)


def _readable(answers: Answers) -> dict[str, list[str]]:
    """Inputs stay as they were given; what the network computed is rounded."""
    view, columns = workspace().view, list(answers.columns.items())
    first = list(answers.columns).index(answers.answer_names[0])
    given = as_read(dict(columns[:first]), lambda value: plain_number(value, view.lang))
    return given | as_read(dict(columns[first:]), view.amount)


def _next_steps(answers: Answers, make_whole: Callable[[], Answers] | None) -> None:
    def columns() -> Columns:
        return (make_whole() if make_whole else answers).columns

    count = len(answers.inputs)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        download(t("data.download"), "bpviz-predictions.csv", columns, count + answers.left_off)
        held = attribute(workspace().entry.prediction, "row")
        row = whole_number(t("data.which_row"), 1, count, held, width=140) if count > 1 else 1
        inputs = answers.inputs[row - 1]
        usable = bool((np.abs(inputs) <= MAX_MAGNITUDE).all())
        step = button(t("data.step"), "step_row", icon=":material/footprint:", disabled=not usable)
    if step:
        go_to("step_through", Position(current_run().kept_epoch, inputs=tuple(inputs.tolist())))
