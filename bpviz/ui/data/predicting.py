"""Answers for new rows, typed or uploaded, and a series' forecast."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from bpviz.data.dataset import MAX_MAGNITUDE, Dataset, Feature
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.new_rows import NewRows, typed_number
from bpviz.data.reading.table import read_grid
from bpviz.engine.predictor import AHEAD, Predictor
from bpviz.errors import InputError
from bpviz.explain.summary import answers_sentences
from bpviz.locales import Message
from bpviz.locales.numbers import plain_number, with_decimal_mark
from bpviz.player.position import Position
from bpviz.sources.prediction import Answers, answer, answer_rows
from bpviz.ui.charts import data as charts
from bpviz.ui.charts import show
from bpviz.ui.data import as_read, data_key, download, say_if_cut, show_table
from bpviz.ui.data.source import one_of, uploader
from bpviz.ui.navigation import go_to
from bpviz.ui.progress import current_run
from bpviz.ui.state import session, t
from bpviz.ui.widgets import as_text, choose, remembered, show_error

ACROSS = 3  # fields in a row


def predicting() -> None:
    state = session()
    plan, data = state.plan, state.experiment.data
    if plan.saved_weights:
        st.caption(t("data.saved_weights"))
    elif current_run().stop_reason == "diverged":
        show_error(Message("data.diverged"))
        return
    predictor = Predictor(plan, plan.saved_weights or current_run().weights)
    left, right = st.columns([2, 3], gap="medium")
    ways: dict[str, Callable[[Predictor], Answers | None]] = (
        {"ahead": _ahead} if data.window else {}
    )
    ways |= {"row": _typed_row, "file": _uploaded}
    try:
        with left, st.container(gap="xsmall"):
            way = one_of(f"data_ask_{len(ways)}", "ask", list(ways))
            answers = ways[way](predictor)
    except InputError as error:
        with right:
            show_error(error.message)
        return
    if answers:
        with right, st.container(gap="xsmall"):
            if way == "ahead":
                forecast = np.array(answers.columns[answers.answer_names[0]])
                show(charts.forecast(data, forecast, state.view.lang), "data_forecast", 260)
            (_one_answer if way == "row" else _many_answers)(answers)
            _next_steps(answers)


def _ahead(predictor: Predictor) -> Answers:
    st.caption(t("data.ahead_help"))
    return answer(predictor, None, Reading(), _steps(predictor.data), session().view.lang)


def _steps(data: Dataset) -> int:
    steps = st.number_input(
        t("data.ahead"), 1, AHEAD.high, **remembered(data_key("ahead"), data.window)
    )
    return int(steps)


def _typed_row(predictor: Predictor) -> Answers:
    data, lang = predictor.data, session().view.lang
    st.caption(t("data.row_help"))
    typed = []
    with st.container(height=480 if len(data.features) > 6 * ACROSS else "content", border=False):
        for start in range(0, len(data.features), ACROSS):
            places = st.columns(ACROSS, gap="xsmall", vertical_alignment="bottom")
            for place, feature in zip(places, data.features[start:], strict=False):
                with place:
                    typed.append(_field(data, feature, data_key(f"field_{feature.start}")))
    inputs = np.zeros((1, data.inputs.shape[1]))
    for feature, value in zip(data.features, typed, strict=True):
        if isinstance(value, int):
            inputs[0, feature.start + value] = 1
        else:
            inputs[0, feature.start] = typed_number(value, data.spell(feature.name, lang), lang)
    return answer_rows(predictor, NewRows(inputs, {}), lang)


def _field(data: Dataset, feature: Feature, key: str) -> int | str:
    """A category's place, or typed text. It starts with the data's last row."""
    lang, example = session().view.lang, data.inputs[-1, feature.inputs]
    label = as_text(data.spell(feature.name, lang))
    if feature.categories:
        return choose(label, key, dict(enumerate(feature.categories)), int(example.argmax()))
    text = with_decimal_mark(f"{example[0]:.12g}", lang)
    kept = session().kept
    if kept.get(f"{key}_lang", lang) != lang:  # what was typed keeps its meaning
        kept[key] = kept[key].translate(str.maketrans(".,", ",."))
    kept[f"{key}_lang"] = lang
    return str(st.text_input(label, **remembered(key, text)))


def _uploaded(predictor: Predictor) -> Answers | None:
    state, data = session(), predictor.data
    kept, lang = state.kept, state.view.lang
    uploader(
        t("data.upload_new"), "data_new_upload", lambda *file: kept.update(data_new=(data, *file))
    )
    st.caption(t("data.series_file_help" if data.window else "data.file_help"))
    of, name, content = kept.get("data_new", (None, "", b""))
    if of is not data:
        return None
    st.text(name)
    marks = {mark: t(f"data.mark.{mark}") for mark in ("found", "point", "comma")}
    mark = choose(t("data.decimal_mark"), data_key("mark"), marks, "found")
    ahead = _steps(data) if data.window else None
    # A large file takes a second to read, so the last answers are kept for the next click.
    asked = (state.plan, state.run_id, content, mark, ahead, lang)
    if kept.get("data_asked") != asked:
        reading = Reading() if mark == "found" else Reading(decimal_mark=mark)
        kept["data_answers"] = answer(predictor, read_grid(content), reading, ahead, lang)
        kept["data_asked"] = asked
    answers: Answers = kept["data_answers"]
    return answers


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
    for sentence in answers_sentences(answers.unanswered, answers.outside, session().view.lang):
        st.warning(sentence, icon=":material/warning:")
    columns = _readable(answers)
    rows = [str(n) for n in range(1, len(next(iter(columns.values()))) + 1)]
    if not session().experiment.data.window:  # with many inputs, the answer would be out of sight
        columns = {name: columns[name] for name in answers.answer_names} | columns
    show_table(
        t("chapter.sheet.answers"),
        {" ": rows} | columns,
        6 if session().experiment.data.window else 12,
    )
    say_if_cut(len(answers.inputs))


def _readable(answers: Answers) -> dict[str, list[str]]:
    """Inputs stay as they were given; what the network computed is rounded."""
    view, columns = session().view, list(answers.columns.items())
    first = list(answers.columns).index(answers.answer_names[0])
    given = as_read(dict(columns[:first]), lambda value: plain_number(value, view.lang))
    return given | as_read(dict(columns[first:]), view.number)


def _next_steps(answers: Answers) -> None:
    count = len(answers.inputs)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        download(t("data.download"), "bpviz-predictions.csv", lambda: answers.columns)
        row = st.number_input(t("data.which_row"), 1, count, width=140) if count > 1 else 1
        inputs = answers.inputs[row - 1]
        usable = bool((np.abs(inputs) <= MAX_MAGNITUDE).all())
        step = st.button(t("data.step"), icon=":material/footprint:", disabled=not usable)
    if step:
        go_to("step_through", Position(current_run().kept_epoch, inputs=tuple(inputs.tolist())))
