"""Step through: what exactly happens to this pattern?"""

import streamlit as st

from bpviz.ui.charts import curves, show
from bpviz.ui.components import keep_address
from bpviz.ui.export_menu import export_menu
from bpviz.ui.player import player
from bpviz.ui.progress import current_run, rerun_unless_current
from bpviz.ui.state import session
from bpviz.ui.summary import summary

run = current_run()
state = session()
lines = curves.part_lines(run, "error", state.view.lang)


@st.fragment
def stepping() -> None:
    rerun_unless_current(run)
    with st.container(gap="xsmall"):
        on_screen = player(run)
        keep_address("player")
        outcome, curve = st.columns([2, 3], vertical_alignment="center")
        with outcome, st.container(gap="xsmall"):
            summary(run)
            with st.container(horizontal=True):
                export_menu(run)
        if not on_screen:  # Plotly is slow to load, and would hold up the first step
            return
        with curve:
            chart = curves.you_are_here(run, lines, state.position.epoch, state.view)
            show(chart, key="curve", height=150)


stepping()
