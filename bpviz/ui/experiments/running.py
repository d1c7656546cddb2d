"""A study while it runs: its progress and its Stop button."""

import streamlit as st

from bpviz.errors import InputError
from bpviz.studies.analysis import Study
from bpviz.ui.messages import show_error
from bpviz.ui.session import t
from bpviz.ui.waiting import wait_for
from bpviz.workspace.bench import Bench


def results(bench: Bench) -> list[Study]:
    """Waits for the end. If the visitor leaves, nobody waits, and it pauses until they return."""
    place = st.empty()
    if job := bench.running(0):

        def progress() -> tuple[float, str]:
            return job.done / job.total, t("studies.running", done=job.done, total=job.total)

        try:
            wait_for(job, place, progress, (t("app.stop"), "stop_study", bench.stop))
        except InputError:
            place.empty()
        bench.running(0)  # takes in its outcomes, or its problem
    if bench.problem:
        with place:
            show_error(bench.problem)
    return bench.studies()
