"""How well the network does on this data, with actual against predicted."""

from functools import partial

import streamlit as st

from bpviz.engine.predictor import Predictor
from bpviz.engine.scores import judged_part
from bpviz.explain.score_tables import actual_and_predicted, network_mse_sentence, scores_table
from bpviz.explain.summary import naive_sentence, stop_sentence, zeros_sentence
from bpviz.export.chapter.outcome import confusion_table
from bpviz.ui import widgets
from bpviz.ui.charts import data as charts
from bpviz.ui.charts import show
from bpviz.ui.data import SHOWN_ROWS, as_read, download, say_if_cut, show_table
from bpviz.ui.progress import current_run
from bpviz.ui.session import t, workspace


def results() -> None:
    run, view = current_run(), workspace().view
    data, lang, diverged = run.data, view.lang, run.stop_reason == "diverged"
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        st.markdown(stop_sentence(run, view))
        show_table(t("chapter.scores"), scores_table(run, view), 7)
        if not diverged:
            st.caption(network_mse_sentence(run, view))
        if zeros := zeros_sentence(run, lang):
            st.caption(zeros)
        if verdict := naive_sentence(run, lang):
            st.markdown(verdict)
        if data.classes and not diverged:
            title = t("chapter.confusion", part=t(f"studies.part.{judged_part(run.plan)}"))
            st.caption(title)
            counts = confusion_table(Predictor(run.plan, run.weights), lang)
            show_table(title, as_read(counts, view.number), 6)
    with left if not data.classes else right, st.container(gap="xsmall"):
        columns = actual_and_predicted(run, lang, SHOWN_ROWS)
        show_table(t("chapter.answers"), as_read(columns, view.amount), 16 if data.classes else 7)
        say_if_cut(len(data))
        every_row = partial(actual_and_predicted, run, lang)
        download(t("data.download"), "bpviz-results.csv", every_row, len(data))
    if data.classes or diverged:
        return
    with right:
        predicted = Predictor(run.plan, run.weights).outputs(data.inputs)
        if data.window:
            show(charts.fitted_series(run.plan, predicted[:, 0], lang), "data_fit", 480)
            return
        names = {k: data.spell(name, lang) for k, name in enumerate(data.target_names)}
        target = widgets.pick(t("data.target"), names, "data_target", 0) if len(names) > 1 else 0
        show(charts.against_actual(run.plan, predicted, target, lang), "data_fit", 480)
