"""Lessons: what is this idea, and where can I see it happen?"""

from functools import partial

import streamlit as st

from bpviz.lessons import SHEET, lesson_names, lessons
from bpviz.ui.binding import attribute
from bpviz.ui.lessons.formula_sheet import formula_sheet
from bpviz.ui.lessons.lesson import teach
from bpviz.ui.maths import typeset_styles
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, select

work, names = workspace(), lesson_names()
titles = {
    name: f"{number}. {lesson.title[work.view.lang]}"
    for number, (name, lesson) in enumerate(lessons().items(), start=1)
} | {SHEET: t("lessons.sheet.title")}

typeset_styles()
with st.container(horizontal=True, vertical_alignment="bottom"):
    held = attribute(work.lesson, "name")
    name = select(t("lessons.choose"), titles, held, width=460, filter_mode=None)
    following = partial(held.keep, names[(names.index(name) + 1) % len(names)])
    action(t("lessons.next"), "next_lesson", following, icon=":material/arrow_forward:")

if name == SHEET:
    formula_sheet()
else:
    with st.container(width=940):
        teach(name, lessons()[name])
