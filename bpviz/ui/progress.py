"""Training for a page: at once if it is quick, otherwise with its curve and a Stop button."""

import time

import streamlit as st

from bpviz.engine.run import Run
from bpviz.engine.training import Training
from bpviz.ui.charts import curves, show
from bpviz.ui.state import Session, session, t

QUIET_SECONDS = 0.4
REDRAW_SECONDS = 0.4


def current_run() -> Run:
    """The run of the visitor's experiment.

    It trains in the page's own thread, so it pauses at a click and ends when the visitor leaves.
    """
    state = session()
    place = st.empty()  # always there, so that what follows keeps its place and is not remounted
    if run := state.run:
        return run
    training = state.training = state.training or Training(state.plan)
    training.advance()
    _train_for(QUIET_SECONDS, training)
    if not training.stop_reason:
        with place.container(border=True):
            _watch(state, training)
        place.empty()
    state.keep(run := training.run())
    return run


def rerun_unless_current(run: Run) -> None:
    """Call it first in a fragment. A slider's change can arrive within a fragment's message."""
    if session().run is not run:
        st.rerun()


def _watch(state: Session, training: Training) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0)
        st.button(t("app.stop"), type="primary", on_click=lambda: state.keep(training.run()))
    chart, limit = st.empty(), training.plan.settings.max_epochs
    while not training.stop_reason:
        bar.progress(training.epochs / limit, t("app.training", epoch=training.epochs, limit=limit))
        with chart:
            show(curves.so_far(training, state.view), key=None, height=240)
        _train_for(REDRAW_SECONDS, training)


def _train_for(seconds: float, training: Training) -> None:
    end = time.monotonic() + seconds
    while not training.stop_reason and time.monotonic() < end:
        training.advance()
