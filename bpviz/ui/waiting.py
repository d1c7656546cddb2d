"""A page while its heavy work waits or runs: the place in the queue, progress, and a way out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bpviz.errors import InputError
from bpviz.jobs.calls import Unfinished
from bpviz.jobs.job import Job
from bpviz.jobs.turns import Turn, check_queue
from bpviz.jobs.visitors import drawing, stand_back
from bpviz.locales import Message
from bpviz.ui import tab
from bpviz.ui.messages import noted_if_failed, show_error
from bpviz.ui.session import session, t
from bpviz.ui.widgets import action
from bpviz.workspace.identity import new_id

QUIET_SECONDS = 0.4
REDRAW_SECONDS = 0.4

Progress = Callable[[], tuple[float, str]]  # the share that is done, and a sentence
Button = tuple[str, str, Callable[[], object]]  # its label, its key and what it does

_TURN: ContextVar[Turn | None] = ContextVar("_TURN", default=None)


def wait_for(
    job: Job,
    place: DeltaGenerator,
    progress: Progress,
    stop: Button,
    draw_more: Callable[[DeltaGenerator, int], object] | None = None,
) -> None:
    """Until the job is over. A click ends the wait, and the job pauses unless it is waited for."""
    _end_turn()
    if job.wait(QUIET_SECONDS):
        return
    with place.container(border=True, key=f"waiting_{stop[1]}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0)
            action(*stop, type="primary")
        _before_a_long_wait()
        more, tick = st.empty(), 0
        while not job.wait(REDRAW_SECONDS * bool(tick)):
            share, sentence = progress()
            ahead = job.place
            bar.progress(share, t("jobs.queued", place=ahead) if ahead and not share else sentence)
            if draw_more:
                draw_more(more, tick)
            tick += 1
    place.empty()


def _before_a_long_wait() -> None:
    """The tab hears of what led to it. An open dialog would get no answer, so it comes first."""
    if session().has_dialog:
        st.stop()
    session().waits = True
    tab.report(f"wait_{new_id()}")


def run_errands(place: DeltaGenerator) -> None:
    """Finish what a widget began and could not wait for, and then draw the page again."""
    state = session()
    if not state.errands:
        return
    errand, work = state.errands[0], state.workspace
    cancel = partial(state.errands.remove, errand)
    if errand.entry != work.current:
        work.messages.append(Message("jobs.left"))
        cancel()
    elif _waited(errand.unfinished, place, cancel):
        session().errands.remove(errand)  # unless a click has ended this run of the script
        with noted_if_failed(work):
            state.attempt(errand.act)
    else:
        return
    st.rerun()


@contextmanager
def waited_for(place: DeltaGenerator) -> Iterator[None]:
    """If the block needs a call's result, it ends there, and the page is drawn again with it."""
    try:
        yield
    except Unfinished as unfinished:
        call = unfinished.call
        if call.is_over and not call.has_ended:
            box = place.container(border=True, key="waiting_cancelled")
            with box.container(horizontal=True, vertical_alignment="center"):
                st.markdown(t("jobs.cancelled"))
                action(t("jobs.again"), "start_again", session().calls.clear)
        elif _waited(unfinished, place):
            st.rerun()
    else:
        if not session().errands:
            session().calls.clear()


def _waited(
    unfinished: Unfinished, place: DeltaGenerator, forget: Callable[[], object] | None = None
) -> bool:
    """False if the server is too busy, which the page then says."""
    call, sentence = unfinished.call, t(f"jobs.doing.{unfinished.doing}")

    def cancel() -> None:
        call.stop()
        if forget:
            session().calls.clear()
            forget()

    stop = t("jobs.cancel"), "cancel_call", cancel
    try:
        wait_for(call, place, lambda: (call.share, sentence), stop)
    except Exception as error:  # the call's own failure is for whoever asked for it
        if isinstance(error, InputError) and not call.has_ended:
            with place.container():
                show_error(error.message)
                with st.container(horizontal=True):
                    action(t("jobs.again"), "try_again", lambda: None, type="primary")
                    action(*stop)
    return call.has_ended


@contextmanager
def page_at_work() -> Iterator[None]:
    """Around one run of the script, which comes before heavy work until it asks for a turn."""
    try:
        with drawing():
            yield
    finally:
        _end_turn()


def take_turn(memory: int, place: DeltaGenerator | None) -> None:
    """For the rest of a page that feeds a large table through the network."""
    if not memory or _TURN.get():
        return
    stand_back()
    check_queue(session().visitor)
    _TURN.set(turn := Turn(session().visitor, "kernel", memory))
    told = None
    while not turn.has_come.wait(REDRAW_SECONDS):
        sentence = t("jobs.queued", place=max(1, turn.place))
        if place:
            place.info(sentence, icon=":material/hourglass_top:")
        elif not told:  # a fragment has no place to spare
            told = st.toast(sentence, icon=":material/hourglass_top:")
    if place:
        place.empty()


def _end_turn() -> None:
    if turn := _TURN.get():
        turn.end()
        _TURN.set(None)
