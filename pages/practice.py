"""Practice: is my hand calculation right, and if not, why?"""

import streamlit as st

from bpviz.ui.binding import attribute
from bpviz.ui.frame import fragment
from bpviz.ui.maths import typeset_styles
from bpviz.ui.practice.answer_files import check_a_file, for_the_lecturer
from bpviz.ui.practice.exercise import work_an_exercise
from bpviz.ui.practice.homework import check_homework
from bpviz.ui.practice.my_code import check_my_code
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import segments

PARTS = {
    "exercise": work_an_exercise,
    "homework": check_homework,
    "file": check_a_file,
    "code": check_my_code,
    "class": for_the_lecturer,
}


@fragment
def practice() -> None:
    titles = {name: t(f"practice.page.{name}") for name in PARTS}
    part = segments(t("app.page.practice"), titles, attribute(workspace().practice, "part"))
    with st.container(key=f"practice_{part}_page", gap="xsmall"):
        PARTS[part]()


typeset_styles()
practice()
