"""Practice: is my hand calculation right, and if not, why?"""

import streamlit as st

from bpviz.ui.answer_files import check_a_file, for_the_lecturer
from bpviz.ui.exercise import work_an_exercise
from bpviz.ui.maths import typeset_styles
from bpviz.ui.state import t
from bpviz.ui.widgets import remembered

PARTS = {"exercise": work_an_exercise, "file": check_a_file, "class": for_the_lecturer}

typeset_styles()
part = st.segmented_control(
    t("app.page.practice"),
    list(PARTS),
    format_func=lambda name: t(f"practice.page.{name}"),
    required=True,
    label_visibility="collapsed",
    **remembered("practice_part", "exercise"),
)
PARTS[part]()
