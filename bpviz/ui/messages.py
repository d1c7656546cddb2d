"""Telling the user what went wrong, and keeping their text as text."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.ui.session import session, t, workspace
from bpviz.workspace.workspace import Workspace

_LOG = logging.getLogger("bpviz")


def messages() -> None:
    """Those about the last action. They stay until the next change, or the next page."""
    state, work = session(), workspace()
    state.seen = list(work.messages)
    with st.container(key="problems"):  # always there, so that the page below keeps its place
        if not state.can_keep:
            st.warning(t("workspace.cannot_keep"), icon=":material/warning:")
        for message in work.messages:
            show_error(message)


def show_error(message: Message) -> None:
    st.error(as_text(message.on_page(workspace().view.lang)), icon=":material/error:")


@contextmanager
def shown_if_refused() -> Iterator[None]:
    """Bad input ends the block, and its message stands where the block had got to."""
    try:
        yield
    except InputError as error:
        show_error(error.message)


@contextmanager
def shown_if_broken() -> Iterator[None]:
    """A fault of ours ends the block too, and the rest of the page is drawn as usual."""
    try:
        yield
    except Exception as error:
        show_error(_explained(error))


@contextmanager
def noted_if_failed(work: Workspace) -> Iterator[None]:
    """For an action with no place on the page. Its message goes to the top."""
    try:
        yield
    except Exception as error:
        work.messages = [_explained(error)]


def _explained(error: Exception) -> Message:
    if isinstance(error, InputError):
        return error.message
    _LOG.error("A page failed", exc_info=error)
    return Message("app.broken")


def as_text(text: str) -> str:
    """For wherever Streamlit reads Markdown: no images, links, icons or formulas come of it."""
    # Addresses and :icons: are found even when escaped, so an invisible joiner breaks them up.
    text = re.sub(r"(:(?=\S)|@|www)", "\\1\u2060", text, flags=re.IGNORECASE)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
