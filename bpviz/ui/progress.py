"""Training for a page: at once if it is quick, otherwise with its curve and a Stop button."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpviz.engine.plan import resolve
from bpviz.engine.run import Run
from bpviz.engine.training import Training
from bpviz.studies.worker import compile_kernel
from bpviz.ui.charts import curves, show
from bpviz.ui.frame import before_a_long_wait
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import action
from bpviz.workspace.entries import Trainee

QUIET_SECONDS = 0.4
REDRAW_SECONDS = 0.4
TICKS_A_CHART = 4  # a slow phone that is always drawing a chart never gets to the sidebar
_READY: set[str] = set()  # optimizers, for all visitors


def current_run() -> Run:
    return run_of(workspace().entry)


def run_of(trainee: Trainee, unpin: Callable[[], object] | None = None) -> Run:
    """It trains in the page's own thread, so it pauses at a click and ends when the tab does.

    A pin has run to its end before, so it cannot be stopped short, only given up with `unpin`.
    """
    runs, work = session().runs, workspace()
    place = st.empty()  # always there, so that what follows keeps its place and is not remounted
    if run := runs.finished.get(trainee.identity):
        return run
    with place:
        get_ready([resolve(trainee.experiment).optimizer])
    is_new = trainee.identity not in runs.under_way
    training, key = runs.training(trainee, work), f"stop_{trainee.identity}"
    _train_for(QUIET_SECONDS * is_new, training)
    if not training.stop_reason:
        with place.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                bar = st.progress(0.0)
                stop = unpin or partial(runs.keep, trainee)
                action(t("app.unpin" if unpin else "app.stop"), key, stop, type="primary")
            _watch(training, bar, "app.training_pin" if unpin else "app.training")
        place.empty()
    # If a slider has moved meanwhile, asking for the session ends this run of the script.
    return session().runs.keep(trainee)


def get_ready(optimizers: Iterable[str]) -> None:
    """An optimizer is compiled when it is first used, which takes long enough to need a word."""
    for name in optimizers:
        if name not in _READY:
            with st.spinner(t("app.compiling", optimizer=name)):
                compile_kernel(name, grouped=False)
            _READY.add(name)


def _watch(training: Training, bar: DeltaGenerator, sentence: str) -> None:
    limit = training.plan.settings.max_epochs

    def move_bar() -> None:
        bar.progress(training.epochs / limit, t(sentence, epoch=training.epochs, limit=limit))

    move_bar()
    before_a_long_wait()
    chart = st.empty()
    for tick in count():
        if training.stop_reason:
            return
        if tick % TICKS_A_CHART == 0:
            with chart:
                show(curves.so_far(training, workspace().view), key=None, height=240)
        _train_for(REDRAW_SECONDS, training)
        move_bar()


def _train_for(seconds: float, training: Training) -> None:
    end = time.monotonic() + seconds
    while not training.stop_reason and time.monotonic() < end:
        training.advance()
