"""The visitor's own study, on the sidebar's data and settings."""

import streamlit as st

from bpviz.studies.analysis import Study, cautions
from bpviz.studies.measure import Measure
from bpviz.studies.wording import description, score_name, verdict
from bpviz.ui.state import session, t
from bpviz.ui.studies.form import form
from bpviz.ui.studies.running import bench, results
from bpviz.ui.studies.trials import downloads, trials
from bpviz.ui.widgets import choose


def own_study() -> None:
    state, own = session(), bench("own")
    asked = form(own)
    studies = results(own)
    if not studies or not studies[0].trials:
        if not own.problem:
            st.info(t("studies.nothing_finished" if studies else "studies.ready"))
        return
    study = studies[0]
    if asked != own.asked or not study.design.covers(state.experiment):
        st.markdown(f":orange-background[:material/history: {t('studies.stale')}]")

    words, choices = st.columns([3, 2])
    with choices:
        measure = _measure(study)
    found = study.compare(measure)
    words.info(" ".join(verdict(measure, found, state.view)))
    with st.container(gap=None):  # always there, so that the charts keep their place
        for caution in cautions(study, measure, state.view.lang):
            st.markdown(f":small[{caution}]")
    trials(own, study, measure, found)
    with st.container(horizontal=True):
        downloads(study, measure)
    with st.expander(t("studies.method_title")):
        st.markdown(t("studies.method"))
        st.caption(description(study.design, state.view.lang))


def _measure(study: Study) -> Measure:
    design, lang = study.design, session().view.lang
    scores = {name: score_name(name, lang) for name in design.score_names}
    parts = {part: t(f"studies.part.{part}") for part in design.parts}
    usual = design.measure()
    with st.container(horizontal=True):
        # Each list of options has its own memory, so new data starts on its held-out score.
        score = choose(t("studies.score"), f"study_{usual.score}", scores, usual.score)
        part = choose(
            t("studies.rows"), f"study_{usual.part}", parts, usual.part, disabled=score == "epochs"
        )
    return design.measure(score, part)
