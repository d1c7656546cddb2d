"""The one form for a problem, in the sidebar's dialog and on Practice: boxes or pasted matrices."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import streamlit as st

from bpviz.data.matlab_weights import to_matlab
from bpviz.engine.plan import Plan
from bpviz.engine.settings import Settings
from bpviz.export.descriptions import setting_name
from bpviz.fields import Choice
from bpviz.practice import homework
from bpviz.practice.exercises import MOST_PATTERNS
from bpviz.practice.typed_layers import blocks
from bpviz.practice.typed_tables import Grid, table_key
from bpviz.ui.binding import Held, item
from bpviz.ui.messages import as_text, shown_if_refused
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import action, button, segments, select, switch, text
from bpviz.workspace import problems
from bpviz.workspace.entries import Entry

BOX_WIDTH, NUMBER_WIDTH, FIELD_WIDTH = 114, 145, 175  # three, two and two to a phone's line
WIDER = {"loss": 50, "optimizer": 180}
NEXT_WAY = "next_way"

Place = Literal["dialog", "homework", "class"]


@dataclass(frozen=True)
class _Form:
    place: Place  # starts its widgets' names, since the dialog may open over the page's own form
    typed: dict[str, str]
    over: Plan | None
    texts: dict[str, str]

    def held(self, key: str, default: str = "") -> Held[str]:
        return item(self.place, self.typed, key, default)._replace(
            value=self.texts.get(key, default)
        )


def change_or_new(entry: Entry) -> None:
    """The two buttons that open the form on Practice."""
    work = workspace()
    change = partial(problems.change_problem, work, entry)
    action(t("practice.homework.edit"), "edit_problem", change, icon=":material/edit:")
    action(t("practice.homework.new"), "new_problem", partial(problems.new_problem, work))


def problem_form(place: Place = "dialog") -> None:
    work = workspace()
    _which_problem(place)
    typed, over = problems.draft(work), problems.typed_over(work)
    if next_way := typed.pop(NEXT_WAY, None):  # by now, the box that the click left is read too
        homework.change_way(typed, over, work.view.lang, next_way)
    form = _Form(place, typed, over, homework.shown(typed, over, work.view.lang))
    _settings(form)
    with shown_if_refused():
        way = _way(form)
        if way == homework.BOXES:
            _boxes(form)
        else:
            _matrices(form, way)
    _finish(place)


def _which_problem(place: Place) -> None:
    work = workspace()
    is_new = work.practice.typing == problems.NEW
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_new:
            st.caption(t("practice.homework.how"))
        else:
            st.caption(
                as_text(t("practice.homework.in_use", title=work.entry.title(work.view.lang)))
            )
        label = t("practice.homework.show_current" if is_new else "practice.homework.new")
        if button(label, f"{place}_other_problem"):
            current = None if place == "dialog" else work.current  # the page's form stays open
            work.practice.typing = current if is_new else problems.NEW
            st.rerun(scope="fragment" if place == "dialog" else "app")


def _settings(form: _Form) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        text(t("practice.homework.shape"), form.held("shape"), width=FIELD_WIDTH)
        for name in homework.setting_names(form.texts):
            label, field = setting_name(name, workspace().view), Settings.fields[name]
            if isinstance(field, Choice):
                options = {key: t(f"settings.option.{key}") for key in field.options}
                width = FIELD_WIDTH + WIDER.get(name, 0)
                select(label, options, form.held(name), filter_mode=None, width=width)
            else:
                text(label, form.held(name), width=NUMBER_WIDTH, autocomplete="off")


def _way(form: _Form) -> str:
    texts, sizes = form.texts, homework.sizes_of(form.texts)
    ways = homework.ways_for(texts, workspace().view.notation)
    change = partial(form.typed.__setitem__, NEXT_WAY)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        held = form.held("way")._replace(value=homework.way_of(texts), keep=change)
        way = segments(t("share.type.way"), {w: t(f"share.type.as_{w}") for w in ways}, held)
        if way == homework.BOXES and texts["own_patterns"]:
            counts = {str(n): str(n) for n in range(1, MOST_PATTERNS + 1)}
            label = t("practice.homework.patterns")
            select(label, counts, form.held("patterns"), filter_mode=None, width=FIELD_WIDTH)
        if form.over and homework.keeps_its_ends(sizes, form.over):
            own = form.held("own_patterns")
            held_on = Held(own.name, bool(own.value), lambda on: own.keep("yes" * on), own.owner)
            switch(t("share.type.own_patterns"), held_on)
    return way


def _boxes(form: _Form) -> None:
    boxes = homework.box_texts(form.texts)
    with st.container(horizontal=True, gap="medium"):
        for title, rows in homework.groups(form.texts, workspace().view):
            with st.container(width="content", gap="xsmall"):
                st.markdown(f"###### {as_text(title)}", anchors=False)
                for row in rows:
                    with st.container(horizontal=True, gap="xsmall", width="content"):
                        for box in row:
                            held = form.held(box.key, boxes[box.key])
                            text(box.label, held, width=BOX_WIDTH, autocomplete="off")


def _matrices(form: _Form, way: str) -> None:
    as_matlab = way == homework.MATLAB
    if not as_matlab:
        st.caption(t("share.type.how"))
    grids = [
        grid for grid in homework.grids(form.texts) if grid.table <= 0 or way == homework.MATRICES
    ]
    for start in range(0, len(grids), 2):
        for column, grid in zip(st.columns(2), grids[start : start + 2], strict=False):
            held = form.held(table_key(grid.table))._replace(keep=partial(grid.paste, form.typed))
            with column:
                text(_title(grid), held, lines=True, height=130)
    if way == homework.LAYERS:
        _layers(form)
    if as_matlab:
        if form.over and (run := session().runs.finished.get(workspace().entry.identity)):
            st.caption(t("share.type.trained"))
            st.code(to_matlab(run.weights), "matlab", height=130)
        text(t("share.type.matlab"), form.held(homework.MATLAB), lines=True, height=160)


def _layers(form: _Form) -> None:
    for grid in (grid for grid in homework.grids(form.texts) if grid.table > 0):
        for column, block in zip(st.columns(2), blocks(grid), strict=False):
            name, shape = block.name(workspace().view.notation), (grid.width, len(block.rows))
            title = t("share.type.layer", name=name, rows=shape[0], columns=shape[1])
            with column:
                text(title, form.held(block.key, block.text(form.texts)), lines=True, height=130)


def _title(grid: Grid) -> str:
    if grid.table <= 0:
        return t("share.type.x" if grid.name == "x" else "share.type.t", width=grid.width)
    key = "share.type.weights_no_bias" if grid.rows.start else "share.type.weights"
    return t(key, name=grid.name, rows=len(grid.rows), columns=grid.width)


def _finish(place: Place) -> None:
    work = workspace()
    complaint = st.container()  # above the button, where a phone shows it without scrolling
    with st.container(horizontal=True):
        label = t("practice.homework.use" if place == "homework" else "share.type.use")
        pressed = button(label, f"use_problem_{place}", type="primary")
        if place == "class" or (place == "homework" and problems.homework(work)):
            close = partial(setattr, work.practice, "typing", None)
            action(t("practice.homework.cancel"), "cancel_problem", close)
    if pressed:
        with complaint, shown_if_refused():
            problems.use_draft(work, by_hand=place != "dialog")
            st.rerun()
