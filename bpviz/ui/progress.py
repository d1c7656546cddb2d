"""Training for a page: at once if it is quick, otherwise with its curve and a Stop button."""

import time
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpviz.engine.laid_out import room_for
from bpviz.engine.run import Run
from bpviz.jobs.visitors import stand_back
from bpviz.studies.worker import compile_kernel
from bpviz.ui.charts import curves, show
from bpviz.ui.session import session, t, workspace
from bpviz.ui.waiting import take_turn, wait_for
from bpviz.workspace.entries import Trainee

# Of the processor's time. A small table's new run needs no turn for so long: all of Iris's epochs.
AT_ONCE_SECONDS = 0.2
TICKS_A_CHART = 4  # a slow phone that is always drawing a chart never gets to the sidebar
_READY: set[str] = set()  # optimizers, for all visitors


def current_run() -> Run:
    return run_of(workspace().entry)


def run_of(trainee: Trainee, give_up: Callable[[], object] | None = None) -> Run:
    """A pin or a study's trial has run to its end before, so it is not stopped but given up."""
    place = st.empty()  # always there, so that what follows keeps its place and is not remounted
    run = session().runs.finished.get(trainee.identity) or _trained(trainee, place, give_up)
    take_turn(room_for(run.data), place)
    return run


def get_ready(optimizers: Iterable[str]) -> None:
    """An optimizer is compiled when it is first used, which takes long enough to need a word."""
    for name in optimizers:
        if name not in _READY:
            stand_back()
            with st.spinner(t("app.compiling", optimizer=name)):
                compile_kernel(name, grouped=False)
            _READY.add(name)


def _trained(trainee: Trainee, place: DeltaGenerator, give_up: Callable[[], object] | None) -> Run:
    runs, work = session().runs, workspace()
    _, training, job = runs.begun(trainee, work)
    settings = training.plan.settings
    with place:
        get_ready([settings.optimizer])
    if not training.epochs and not room_for(trainee.experiment.data):
        end = time.thread_time() + AT_ONCE_SECONDS
        while not training.stop_reason and time.thread_time() < end:
            training.advance()
    is_pin, drawn = trainee in work.pins.values(), 0

    def progress() -> tuple[float, str]:
        sentence = "app.training_pin" if is_pin else "app.training"
        epoch, limit = training.epochs, settings.max_epochs
        return epoch / limit, t(sentence, epoch=epoch, limit=limit)

    def curve(chart: DeltaGenerator, tick: int) -> None:
        nonlocal drawn
        # Streamlit refuses the same chart twice, and in a queue the curve stands still.
        if training.epochs > drawn and tick % TICKS_A_CHART == 0:
            with chart:
                show(curves.so_far(training, work.view), key=None, height=240)
            drawn = training.epochs

    if not training.stop_reason:
        label = t("app.unpin" if is_pin else "jobs.cancel" if give_up else "app.stop")
        stop = label, f"stop_{trainee.identity}", give_up or partial(runs.keep, trainee)
        wait_for(job, place, progress, stop, curve)
    # If a slider has moved meanwhile, asking for the session ends this run of the script.
    return session().runs.keep(trainee)
