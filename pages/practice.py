"""Practice: is my hand calculation right, and if not, why?"""

import streamlit as st

from bpviz.practice.homework import is_homework
from bpviz.sources.examples import example_with
from bpviz.ui.answer_files import check_a_file, for_the_lecturer
from bpviz.ui.exercise import work_an_exercise
from bpviz.ui.homework import check_homework
from bpviz.ui.maths import typeset_styles
from bpviz.ui.notebook import notebook
from bpviz.ui.state import session, t
from bpviz.ui.widgets import remembered

PARTS = {
    "exercise": work_an_exercise,
    "homework": check_homework,
    "file": check_a_file,
    "class": for_the_lecturer,
}


@st.fragment
def practice() -> None:
    state = session()
    if state.kept.get("practice_part") not in PARTS:
        typed = is_homework(state.plan) and not example_with(state.experiment.data)
        state.kept["practice_part"] = "homework" if typed else "exercise"  # as from a link to one
    part = st.segmented_control(
        t("app.page.practice"),
        list(PARTS),
        format_func=lambda name: t(f"practice.page.{name}"),
        required=True,
        label_visibility="collapsed",
        **remembered("practice_part", "exercise"),
    )
    with st.container(key=f"practice_{part}_page", gap="xsmall"):
        PARTS[part]()
    notebook()


typeset_styles()
practice()
