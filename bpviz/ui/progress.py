"""Training for a page: at once if it is quick, otherwise with its curve and a Stop button."""

import time
from collections.abc import Iterable

import streamlit as st

from bpviz.engine.run import Run
from bpviz.engine.training import Training
from bpviz.studies.worker import compile_kernel
from bpviz.ui.charts import curves, show
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import button
from bpviz.workspace.entries import Trainee

QUIET_SECONDS = 0.4
REDRAW_SECONDS = 0.4
_READY: set[str] = set()  # optimizers, for all visitors


def current_run() -> Run:
    return run_of(workspace().entry)


def run_of(trainee: Trainee) -> Run:
    """It trains in the page's own thread, so it pauses at a click and ends when the tab does."""
    runs, work = session().runs, workspace()
    place = st.empty()  # always there, so that what follows keeps its place and is not remounted
    if run := runs.finished.get(trainee.identity):
        return run
    is_new = trainee.identity not in runs.under_way
    training, key = runs.training(trainee, work), f"stop_{trainee.identity}"
    with place:
        get_ready([training.plan.settings.optimizer])
    _train_for(QUIET_SECONDS * is_new, training)
    stopped = False
    if not training.stop_reason:
        with place.container(border=True):
            stopped = _watch(training, key)
        place.empty()
    # If a slider has moved meanwhile, asking for the session ends this run of the script.
    run = session().runs.keep(trainee)
    if stopped:
        st.rerun()  # the sidebar has to say so
    return run


def get_ready(optimizers: Iterable[str]) -> None:
    """An optimizer is compiled when it is first used, which takes long enough to need a word."""
    for name in optimizers:
        if name not in _READY:
            with st.spinner(t("app.compiling", optimizer=name)):
                compile_kernel(name, grouped=False)
            _READY.add(name)


def _watch(training: Training, key: str) -> bool:
    """True if the user stopped it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0)
        if button(t("app.stop"), key, type="primary"):
            return True
    chart, limit = st.empty(), training.plan.settings.max_epochs
    while not training.stop_reason:
        bar.progress(training.epochs / limit, t("app.training", epoch=training.epochs, limit=limit))
        with chart:
            show(curves.so_far(training, workspace().view), key=None, height=240)
        _train_for(REDRAW_SECONDS, training)
    return False


def _train_for(seconds: float, training: Training) -> None:
    end = time.monotonic() + seconds
    while not training.stop_reason and time.monotonic() < end:
        training.advance()
