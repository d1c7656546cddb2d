"""The student's own homework: first the problem as the slide gives it, then their answers."""

from functools import partial
from typing import Any

import streamlit as st

from bpviz.engine.settings import Settings
from bpviz.fields import Choice
from bpviz.player.position import Position
from bpviz.practice import homework
from bpviz.practice.exercises import Exercise
from bpviz.ui.exercise import choose_pattern, forget_own_answers, work
from bpviz.ui.state import session, t
from bpviz.ui.widgets import bound, shown_if_refused

BOX_WIDTH, FIELD_WIDTH = 114, 175  # three and two to a phone's line


def draft() -> dict[str, str]:
    """What has been typed of a problem. It is empty again once the problem is in use."""
    texts: dict[str, str] = session().kept.setdefault("homework_draft", {})
    return texts


def check_homework() -> None:
    if draft() or not homework.is_homework(session().plan):
        _type_the_problem()
    else:
        work(_the_problem)


def _the_problem() -> Exercise:
    state = session()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.button(
            t("practice.homework.edit"),
            icon=":material/edit:",
            on_click=draft().update,
            args=(homework.write_homework(state.plan, state.view.lang),),
        )
        st.button(t("practice.homework.new"), on_click=_start_afresh)
        pattern = choose_pattern() if len(state.experiment.data) > 1 else 1
    return Exercise(state.experiment, pattern)


def _start_afresh() -> None:
    draft().update(homework.BLANK)
    session().kept["homework_is_new"] = True


def _type_the_problem() -> None:
    state = session()
    st.caption(t("practice.homework.how"))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        st.text_input(t("practice.homework.shape"), width=FIELD_WIDTH, **_typed("shape"))
        counts = [str(n) for n in range(1, homework.MOST_PATTERNS + 1)]
        _select(t("practice.homework.patterns"), "patterns", {count: count for count in counts})
        for name in homework.SETTINGS:
            label, field = t(f"settings.label.{name}"), Settings.fields[name]
            if isinstance(field, Choice):
                _select(label, name, {key: t(f"settings.option.{key}") for key in field.options})
            else:
                st.text_input(label, width=FIELD_WIDTH, autocomplete="off", **_typed(name))
    with shown_if_refused():
        groups = homework.groups(draft(), state.view)
        with st.container(horizontal=True, gap="medium"):
            for group in groups:
                _boxes(group)
        _finish()


def _boxes(group: homework.Group) -> None:
    with st.container(width="content", gap="xsmall"):
        st.markdown(f"###### {group.title}", anchors=False)
        for row in group.rows:
            with st.container(horizontal=True, gap="xsmall", width="content"):
                for box in row:
                    st.text_input(box.label, width=BOX_WIDTH, autocomplete="off", **_typed(box.key))


def _finish() -> None:
    state = session()
    complaint = st.container()  # above the button, where a phone shows it without scrolling
    with st.container(horizontal=True):
        pressed = st.button(t("practice.homework.use"), type="primary")
        if homework.is_homework(state.plan):
            st.button(t("practice.homework.cancel"), on_click=_close)
    if pressed:
        with complaint, shown_if_refused():
            state.open(homework.read_homework(draft(), state.view), Position())
            if state.kept.get("homework_is_new"):
                forget_own_answers()
            _close()
            st.rerun()


def _close() -> None:
    draft().clear()
    session().kept.pop("homework_is_new", None)


def _select(label: str, key: str, options: dict[str, str]) -> None:
    if draft().get(key) not in options:
        draft().pop(key, None)
    shown, width = options.__getitem__, FIELD_WIDTH + 50 * (key == "loss")  # its names are long
    st.selectbox(
        label, list(options), format_func=shown, filter_mode=None, width=width, **_typed(key)
    )


def _typed(key: str) -> dict[str, Any]:
    text = draft().get(key, homework.BLANK.get(key, ""))
    return bound(f"homework_{key}", text, partial(draft().__setitem__, key))
