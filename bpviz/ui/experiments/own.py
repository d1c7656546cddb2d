"""The visitor's own study, on the sidebar's data and settings."""

import streamlit as st

from bpviz.studies.analysis import Study, cautions
from bpviz.studies.measure import Measure
from bpviz.studies.wording import description, method, score_name, verdict
from bpviz.ui.experiments.form import form
from bpviz.ui.experiments.running import results
from bpviz.ui.experiments.trials import downloads, trials
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import pick
from bpviz.workspace.entries import Entry


def own_study() -> None:
    work, asked = workspace(), form()
    entry, experiment = work.studied()
    if not (own := entry.study):
        st.info(t("studies.ready"))
        return
    (study,) = results(own)
    if not study.trials:
        if not own.problem:
            st.info(t("studies.nothing_finished"))
        return
    if not own.is_of(experiment, *asked):
        st.markdown(f":orange-background[:material/history: {t('studies.stale')}]")

    words, choices = st.columns([3, 2])
    with choices, st.container(gap="xsmall"):
        measure = _measure(study, entry)
        with st.container(horizontal=True):
            downloads(study, measure)
    found = study.compare(measure)
    words.info(" ".join(verdict(measure, found, work.view)))
    with st.container(gap=None):  # always there, so that the charts keep their place
        for caution in cautions(study, measure, work.view.lang):
            st.markdown(f":small[{caution}]")
    trials(own, 0, measure, found)
    with st.expander(t("studies.method_title")):
        st.markdown(method(study.design, work.view.lang))
        st.caption(description(study.design, work.view.lang))


def _measure(study: Study, entry: Entry) -> Measure:
    design, lang = study.design, workspace().view.lang
    scores = {name: score_name(name, lang) for name in design.score_names}
    parts = {part: t(f"studies.part.{part}") for part in design.parts}
    usual = design.measure()
    with st.container(horizontal=True):
        score = pick(t("studies.score"), scores, "study_score", usual.score, entry)
        part = pick(
            t("studies.rows"), parts, "study_part", usual.part, entry, disabled=score == "epochs"
        )
    return design.measure(score, part)
