"""Lessons: what is this idea, and where can I see it happen?"""

import streamlit as st

from bpviz.lessons import lessons
from bpviz.ui.formula_sheet import formula_sheet
from bpviz.ui.lesson import teach
from bpviz.ui.maths import typeset_styles
from bpviz.ui.state import session, t
from bpviz.ui.widgets import choose

state = session()
titles = {
    name: f"{number}. {lesson.title[state.view.lang]}"
    for number, (name, lesson) in enumerate(lessons().items(), start=1)
} | {"sheet": t("lessons.sheet.title")}
names = list(titles)

typeset_styles()
with st.container(horizontal=True, vertical_alignment="bottom"):
    name = choose(t("lessons.choose"), "lesson", titles, names[0], width=460, filter_mode=None)
    st.button(
        t("lessons.next"),
        icon=":material/arrow_forward:",
        on_click=state.kept.update,
        kwargs={"lesson": names[(names.index(name) + 1) % len(names)]},
    )

if name == "sheet":
    formula_sheet()
else:
    with st.container(width=940):
        teach(name, lessons()[name])
