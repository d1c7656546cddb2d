"""What stands around every page, and around each part of one that is drawn again by itself."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps

import streamlit as st

from bpviz.engine.laid_out import room_for
from bpviz.jobs.calls import Unfinished
from bpviz.ui import tab
from bpviz.ui.binding import IN_FRAGMENT
from bpviz.ui.messages import messages, shown_if_broken
from bpviz.ui.session import forget_session, session, t
from bpviz.ui.waiting import page_at_work, run_errands, take_turn, waited_for

_WHOLE_PAGE = ContextVar("_WHOLE_PAGE", default=False)


def whole_page(page: st.Page, sidebar: Callable[[], None]) -> None:
    """Whatever fails in the page or the sidebar, the other is drawn and the work is kept."""
    session().turn_to(page.url_path)
    with page_at_work():
        _whole_page(page, sidebar)


def _whole_page(page: st.Page, sidebar: Callable[[], None]) -> None:
    tab.connect()
    if tab.has_come_to_rest():
        _rest()
        return
    reports = st.container(key="unseen_reports")
    with reports:
        tab.report("first")  # a long run should not keep the tab from hearing of the change
    if tab.is_waiting():
        return
    token = _WHOLE_PAGE.set(True)
    try:
        with st.sidebar, shown_if_broken():
            sidebar()
        messages()
        place = st.empty()
        run_errands(place)
        session().drawn = _occasion()
        with waited_for(place), shown_if_broken():
            page.run()
    finally:
        _WHOLE_PAGE.reset(token)
    session().pressed.clear()
    with reports:
        tab.report("last", is_last=True)


def _rest() -> None:
    """Any click begins a new session, to which the tab hands its work as after a reload."""
    st.info(t("jobs.resting"), icon=":material/bedtime:")
    st.button(t("jobs.wake"), key="wake", type="primary")
    forget_session()


def part(draw: Callable[[], None]) -> Callable[[], None]:
    """The body of a fragment or a dialog.

    A change from outside it can arrive within its own message, and one inside it can reach
    beyond it. Then the whole page is drawn again.
    """

    @wraps(draw)
    def alone_or_not() -> None:
        alone = not _WHOLE_PAGE.get()
        if alone and session().drawn != _occasion():
            session().drawn = _occasion()
            st.rerun()
        token = IN_FRAGMENT.set(True)
        try:
            if alone:
                _alone(draw)
            else:
                with shown_if_broken():
                    draw()
        finally:
            IN_FRAGMENT.reset(token)
        if alone:
            session().pressed.clear()
            tab.report(draw.__name__, is_last=True)

    return alone_or_not


def _alone(draw: Callable[[], None]) -> None:
    state = session()
    try:
        with page_at_work(), shown_if_broken():
            if state.workspace.entry.identity in state.runs.finished and not state.has_dialog:
                take_turn(room_for(state.workspace.experiment.data), None)
            draw()
    except Unfinished:  # the whole page waits for it
        st.rerun()


def fragment(draw: Callable[[], None]) -> Callable[[], None]:
    return st.fragment(part(draw))


def dialog(title: str, draw: Callable[[], None]) -> None:
    session().has_dialog = True
    session().refusals.clear()
    st.dialog(title, width="large", on_dismiss=_dismissed)(part(draw))()


def _dismissed() -> None:
    """A box that was left in the same moment would have only the dialog drawn again."""
    session().drawn = None


def _occasion() -> object:
    work, errands = session().workspace, len(session().errands)
    told = work.view.lang, list(work.messages)
    return work.entry, work.experiment, work.entry.stopped, told, errands
