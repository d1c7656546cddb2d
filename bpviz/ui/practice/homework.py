"""The student's own homework: first the problem as the slide gives it, then their answers."""

from functools import partial

import streamlit as st

from bpviz.engine.plan import make_plan
from bpviz.practice.exercises import own_exercise
from bpviz.ui.practice.exercise import Chosen, choose_pattern, work
from bpviz.ui.problem_form import change_or_new, problem_form
from bpviz.ui.session import workspace
from bpviz.workspace import problems
from bpviz.workspace.entries import Entry


def check_homework() -> None:
    entry = problems.homework(workspace())
    if entry and workspace().practice.typing is None:
        work(partial(_the_problem, entry))
    else:
        problem_form("homework")


def _the_problem(entry: Entry) -> Chosen:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        change_or_new(entry)
        count = len(make_plan(entry.experiment).patterns.split.train)
        pattern = choose_pattern(entry, count) if count > 1 else 1
    return own_exercise(entry.experiment, pattern), entry
