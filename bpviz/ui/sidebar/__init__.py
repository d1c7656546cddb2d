"""The sidebar: the list of experiments, the settings of the one in use, and how it is told."""

import streamlit as st

from bpviz.ui.frame import dialog
from bpviz.ui.problem_form import problem_form
from bpviz.ui.session import t
from bpviz.ui.sidebar.entries import entry_list
from bpviz.ui.sidebar.settings import folded_settings, sliders
from bpviz.ui.sidebar.share import share
from bpviz.ui.sidebar.view import language, view_controls
from bpviz.ui.widgets import button


def sidebar() -> None:
    language()
    entry_list()
    sliders()
    with st.container(horizontal=True, gap="xsmall"):
        if button(t("share.button"), "share", help=t("share.title"), width="stretch"):
            dialog(t("share.title"), share)
        if button(t("share.type.button"), "type", help=t("share.type.title"), width="stretch"):
            dialog(t("share.type.title"), problem_form)
    folded_settings()
    view_controls()
