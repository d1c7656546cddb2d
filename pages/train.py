"""Train: does it learn, and what changes when I move this slider?"""

from functools import cache
from html import escape

import streamlit as st

from bpviz.insight.diagnosis import diagnose
from bpviz.ui.chapter import chapter_menu
from bpviz.ui.charts import show
from bpviz.ui.frame import fragment
from bpviz.ui.progress import current_run
from bpviz.ui.session import workspace
from bpviz.ui.summary import summary, to_beat
from bpviz.ui.train.curve import choose_curve
from bpviz.ui.train.pictures import with_frame
from bpviz.ui.train.pictures.gallery import choose_film, shown_epoch
from bpviz.ui.train.pins import compared, pin_table, train_pins
from bpviz.ui.train.rewind import rewind, rewind_data

run = current_run()
train_pins()
runs = compared(run)
outcome, advice = st.columns([2, 3], vertical_alignment="center")
with outcome:
    summary(run)
guess, menu = advice.columns([2, 1], vertical_alignment="center")
with guess:
    to_beat(run)
with menu:
    chapter_menu()
if note := diagnose(run):
    advice.info(note.text(workspace().view.lang), icon=":material/lightbulb:")

left, right = st.columns(2)
with left, st.container(horizontal=True, vertical_alignment="bottom"):
    curve = choose_curve(run, runs)
with right, st.container(horizontal=True, vertical_alignment="bottom", key="picture_choices"):
    film = choose_film(run)
height = 290 if film.picture.details else 380
frames = cache(lambda: rewind_data(film))  # made once, after the charts are on their way


@fragment
def at_one_epoch() -> None:
    epoch = shown_epoch(run)
    with left_chart:
        show(with_frame(curve, {len(curve.traces) - 1: {"x": [epoch] * 2}}), "curve_chart", height)
    with right_chart:
        show(film.chart(epoch), "picture_chart", height)
    rewind(run, frames())
    if film.picture.details:
        film.picture.details(epoch)


left_chart, right_chart = left.empty(), right.empty()
right.html(f'<p class="bpviz-note">{escape(film.picture.sentence)}</p>')
at_one_epoch()
pin_table(run, runs)
