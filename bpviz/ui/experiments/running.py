"""A study while it runs: its progress and its Stop button."""

import streamlit as st

from bpviz.studies.analysis import Study
from bpviz.ui.frame import before_a_long_wait
from bpviz.ui.messages import show_error
from bpviz.ui.progress import QUIET_SECONDS, REDRAW_SECONDS
from bpviz.ui.session import t
from bpviz.ui.widgets import button
from bpviz.workspace.bench import Bench


def results(bench: Bench) -> list[Study]:
    """Waits for the end. If the visitor leaves, nobody waits, and it pauses until they return."""
    place = st.empty()
    if job := bench.running(QUIET_SECONDS):
        with place.container(border=True, horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0)
            if button(t("app.stop"), "stop_study", type="primary"):
                bench.stop()
            before_a_long_wait()
            while job:
                done, total = job.done, job.total
                bar.progress(done / total, t("studies.running", done=done, total=total))
                job = bench.running(REDRAW_SECONDS)
        place.empty()
    if bench.problem:
        with place:
            show_error(bench.problem)
    return bench.studies()
