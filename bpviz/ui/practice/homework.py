"""The student's own homework: first the problem as the slide gives it, then their answers."""

from functools import partial

import streamlit as st

from bpviz.engine.settings import Settings
from bpviz.fields import Choice
from bpviz.practice import homework
from bpviz.practice.exercises import Exercise
from bpviz.ui.binding import Held, item
from bpviz.ui.messages import shown_if_refused
from bpviz.ui.practice.exercise import Chosen, choose_pattern, work
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, button, select, text
from bpviz.workspace import problems
from bpviz.workspace.entries import Entry

BOX_WIDTH, FIELD_WIDTH = 114, 175  # three and two to a phone's line
WIDER = {"loss": 50, "optimizer": 180}

Draft = dict[str, str]


def check_homework() -> None:
    draft, entry = problems.draft(workspace()), problems.homework(workspace())
    if draft is not None:
        _type_the_problem(draft)
    elif entry:
        work(partial(_the_problem, entry))


def _the_problem(entry: Entry) -> Chosen:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        change = partial(problems.change_problem, workspace(), entry)
        action(t("practice.homework.edit"), "edit_problem", change, icon=":material/edit:")
        action(t("practice.homework.new"), "new_problem", partial(_set_typing, problems.NEW))
        count = len(entry.experiment.data)
        pattern = choose_pattern(entry, count) if count > 1 else 1
    return Exercise(entry.experiment, pattern), entry


def _type_the_problem(draft: Draft) -> None:
    st.caption(t("practice.homework.how"))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        text(t("practice.homework.shape"), _typed(draft, "shape"), width=FIELD_WIDTH)
        counts = {str(n): str(n) for n in range(1, homework.MOST_PATTERNS + 1)}
        _select(t("practice.homework.patterns"), counts, _typed(draft, "patterns"))
        for name in homework.setting_names(draft):
            label, field = t(f"settings.label.{name}"), Settings.fields[name]
            if isinstance(field, Choice):
                options = {key: t(f"settings.option.{key}") for key in field.options}
                _select(label, options, _typed(draft, name), wider=WIDER.get(name, 0))
            else:
                text(label, _typed(draft, name), width=FIELD_WIDTH, autocomplete="off")
    with shown_if_refused():
        groups = homework.groups(draft, workspace().view)
        with st.container(horizontal=True, gap="medium"):
            for group in groups:
                _boxes(draft, group)
        _finish()


def _boxes(draft: Draft, group: homework.Group) -> None:
    with st.container(width="content", gap="xsmall"):
        st.markdown(f"###### {group.title}", anchors=False)
        for row in group.rows:
            with st.container(horizontal=True, gap="xsmall", width="content"):
                for box in row:
                    text(box.label, _typed(draft, box.key), width=BOX_WIDTH, autocomplete="off")


def _finish() -> None:
    complaint = st.container()  # above the button, where a phone shows it without scrolling
    with st.container(horizontal=True):
        pressed = button(t("practice.homework.use"), "use_problem", type="primary")
        if problems.homework(workspace()):
            action(t("practice.homework.cancel"), "cancel_problem", partial(_set_typing, None))
    if pressed:
        with complaint, shown_if_refused():
            problems.use_draft(workspace())
            st.rerun()


def _set_typing(draft: str | None) -> None:
    workspace().practice.typing = draft


def _select(label: str, options: dict[str, str], held: Held[str], wider: int = 0) -> None:
    select(label, options, held, filter_mode=None, width=FIELD_WIDTH + wider)


def _typed(draft: Draft, key: str) -> Held[str]:
    return item("homework", draft, key, homework.blank(draft, workspace().view.lang).get(key, ""))
