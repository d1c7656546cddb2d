"""Train: does it learn, and what changes when I move this slider?"""

from functools import cache
from html import escape

import streamlit as st

from bpviz.insight.diagnosis import diagnose
from bpviz.player.position import Position
from bpviz.ui.charts import show
from bpviz.ui.components import keep_address
from bpviz.ui.navigation import go_to
from bpviz.ui.pictures import with_frame
from bpviz.ui.pictures.gallery import choose_film, shown_epoch
from bpviz.ui.pins import pin_table
from bpviz.ui.progress import current_run, rerun_unless_current
from bpviz.ui.rewind import rewind, rewind_data
from bpviz.ui.state import session
from bpviz.ui.summary import summary
from bpviz.ui.train_curve import choose_curve

run = current_run()
outcome, advice = st.columns([2, 3], vertical_alignment="center")
with outcome:
    summary(run)
if note := diagnose(run):
    advice.info(note.text(session().view.lang), icon=":material/lightbulb:")

left, right = st.columns(2)
with left, st.container(horizontal=True, vertical_alignment="bottom"):
    curve = choose_curve(run)
with right, st.container(horizontal=True, vertical_alignment="bottom", key="picture_choices"):
    film = choose_film(run)
height = 290 if film.picture.details else 380
frames = cache(lambda: rewind_data(film))  # made once, after the charts are on their way


@st.fragment
def at_one_epoch() -> None:
    rerun_unless_current(run)
    epoch = shown_epoch(run)
    with left_chart:
        show(with_frame(curve, {len(curve.traces) - 1: {"x": [epoch] * 2}}), "curve_chart", height)
    with right_chart:
        show(film.chart(epoch), "picture_chart", height)
    if (opened := rewind(run, frames())) is not None:
        go_to("step_through", Position(max(opened, 1)))
    if film.picture.details:
        film.picture.details(epoch)
    keep_address("rewind")


left_chart, right_chart = left.empty(), right.empty()
right.html(f'<p class="bpviz-note">{escape(film.picture.sentence)}</p>')
at_one_epoch()
pin_table(run)
