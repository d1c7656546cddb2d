"""Training for a page: at once if it is quick, otherwise with its curve and a Stop button."""

import time
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpviz.engine.laid_out import room_for
from bpviz.engine.run import Run
from bpviz.studies.worker import compile_kernel
from bpviz.ui.charts import curves, show
from bpviz.ui.session import session, t, workspace
from bpviz.ui.waiting import take_turn, wait_for
from bpviz.workspace.entries import Trainee

AT_ONCE_SECONDS = 0.05  # a small table's new run trains this long without a turn
TICKS_A_CHART = 4  # a slow phone that is always drawing a chart never gets to the sidebar
_READY: set[str] = set()  # optimizers, for all visitors


def current_run() -> Run:
    return run_of(workspace().entry)


def run_of(trainee: Trainee, unpin: Callable[[], object] | None = None) -> Run:
    """A pin has run to its end before, so it cannot be stopped short, only given up by `unpin`."""
    place = st.empty()  # always there, so that what follows keeps its place and is not remounted
    run = session().runs.finished.get(trainee.identity) or _trained(trainee, place, unpin)
    take_turn(room_for(run.data), place)
    return run


def get_ready(optimizers: Iterable[str]) -> None:
    """An optimizer is compiled when it is first used, which takes long enough to need a word."""
    for name in optimizers:
        if name not in _READY:
            with st.spinner(t("app.compiling", optimizer=name)):
                compile_kernel(name, grouped=False)
            _READY.add(name)


def _trained(trainee: Trainee, place: DeltaGenerator, unpin: Callable[[], object] | None) -> Run:
    runs, work = session().runs, workspace()
    _, training, job = runs.begun(trainee, work)
    settings = training.plan.settings
    with place:
        get_ready([settings.optimizer])
    if not training.epochs and not room_for(trainee.experiment.data):
        end = time.monotonic() + AT_ONCE_SECONDS
        while not training.stop_reason and time.monotonic() < end:
            training.advance()

    def progress() -> tuple[float, str]:
        sentence = "app.training_pin" if unpin else "app.training"
        epoch, limit = training.epochs, settings.max_epochs
        return epoch / limit, t(sentence, epoch=epoch, limit=limit)

    def curve(chart: DeltaGenerator, tick: int) -> None:
        if training.epochs and tick % TICKS_A_CHART == 0:
            with chart:
                show(curves.so_far(training, work.view), key=None, height=240)

    if not training.stop_reason:
        label, key = t("app.unpin" if unpin else "app.stop"), f"stop_{trainee.identity}"
        wait_for(job, place, progress, (label, key, unpin or partial(runs.keep, trainee)), curve)
    # If a slider has moved meanwhile, asking for the session ends this run of the script.
    return session().runs.keep(trainee)
