"""Step through: what exactly happens to this pattern?"""

import streamlit as st

from bpviz.ui.charts import curves, show
from bpviz.ui.frame import fragment
from bpviz.ui.progress import current_run
from bpviz.ui.session import workspace
from bpviz.ui.step_through.export_menu import export_menu
from bpviz.ui.step_through.player import player
from bpviz.ui.summary import summary

run = current_run()
work = workspace()
lines = curves.part_lines(run, "error", work.view.lang)


@fragment
def stepping() -> None:
    with st.container(gap="xsmall"):
        on_screen = player(run)
        outcome, curve = st.columns([2, 3], vertical_alignment="center")
        with outcome, st.container(gap="xsmall"):
            summary(run)
            with st.container(horizontal=True):
                export_menu(run)
        if not on_screen:  # Plotly is slow to load, and would hold up the first step
            return
        with curve:
            chart = curves.you_are_here(run, lines, work.entry.position.epoch, work.view)
            show(chart, key="curve", height=150)


stepping()
