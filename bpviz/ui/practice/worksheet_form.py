"""The lecturer's choices for a class's worksheets: the problem, the numbers and the lines."""

from functools import partial

import streamlit as st

from bpviz.engine.plan import Experiment
from bpviz.explain.steps import step_name
from bpviz.practice.assignments import Assignment
from bpviz.practice.exercises import LEVELS, MOST_PATTERNS
from bpviz.practice.feedback import symbol_text
from bpviz.ui.binding import attribute
from bpviz.ui.maths import typeset
from bpviz.ui.messages import as_text, shown_if_refused
from bpviz.ui.practice.exercise import statement_html
from bpviz.ui.problem_form import change_or_new
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import button, fold, offer, segments, select, several, text, whole_number
from bpviz.workspace.identity import identity

WORKSHEETS = "download_worksheets"
OWN = 0  # in place of a level


def is_typing_a_problem() -> bool:
    return workspace().classroom.level == OWN and workspace().practice.typing is not None


def make_worksheets() -> None:
    from bpviz.practice import worksheets  # Word's library is slow to load

    form, view = workspace().classroom, workspace().view
    st.markdown(f"###### {as_text(t('worksheet.page.make'))}", anchors=False)
    levels = {level: t(f"practice.page.level_{level}") for level in LEVELS}
    levels[OWN] = t("worksheet.page.own")
    level = select(t("worksheet.page.problem"), levels, attribute(form, "level"))
    problem, patterns = _own_problem() if level == OWN else (None, 1)
    with shown_if_refused():
        choices = patterns, level, form.seed, view.notation
        make = partial(worksheets.class_assignment, problem, *choices)
        usual = session().worked_out("assignment", (problem and identity(problem), choices), make)
        if problem and (shown := fold(t("practice.page.given"), workspace().folds, "given")):
            with shown:
                typeset(f'<div class="givens">{statement_html(usual.parts[0])}</div>', "set_givens")
        lines = _lines(usual)
        numbers = {False: t("worksheet.page.each"), True: t("worksheet.page.same")}
        same = segments(t("worksheet.page.numbers"), numbers, attribute(form, "same"))
        if same or problem:
            st.caption(t("worksheet.page.no_list" if same else "worksheet.page.own_weights"))
        students = text(t("worksheet.page.list"), attribute(form, "students"), lines=True)
        if not (same and problem):
            whole_number(t("worksheet.page.seed"), 0, 10**9, attribute(form, "seed"))
        # Never disabled: a click straight after typing comes before the page has seen the list.
        pressed = button(t("worksheet.page.download"), WORKSHEETS, type="primary", width="stretch")
        names = worksheets.class_list(students, may_be_empty=same or not pressed)
        asked = usual.asking(lines)
        if pressed and asked.packed:  # which refuses too large a table
            own = {"problem": problem, "patterns": patterns, "same": same, "lines": lines}
            zipped = partial(worksheets.worksheets, names, level, form.seed, view, **own)  # type: ignore[arg-type]
            offer(WORKSHEETS, "bpviz-worksheets.zip", "application/zip", zipped)
        counts = t("worksheet.page.asked", count=len(asked.questions), total=len(asked.every_line))
        st.caption(
            f"{t('worksheet.page.count', count=len(names))}. {counts}. {t('worksheet.page.how')}"
        )


def _own_problem() -> tuple[Experiment, int]:
    """The experiment in use, and how many of its patterns are worked."""
    work = workspace()
    st.caption(as_text(t("worksheet.page.in_use", title=work.entry.title(work.view.lang))))
    with st.container(horizontal=True, gap="xsmall"):
        change_or_new(work.entry)
    most = min(MOST_PATTERNS, len(work.plan.patterns.split.train))
    if most == 1:
        return work.experiment, 1
    counts = {count: f"1–{count}" if count > 1 else "1" for count in range(1, most + 1)}
    held = attribute(work.classroom, "patterns")
    count = select(t("worksheet.page.patterns"), counts, held)
    if count < work.plan.batch_size:
        st.caption(t("worksheet.page.within_batch", number=work.plan.batch_size))
    return work.experiment, count


def _lines(usual: Assignment) -> list[str]:
    lang, notation = workspace().view.lang, usual.notation
    options = {
        phase: t("worksheet.page.whole_phase", phase=t(f"steps.phase.{phase}"))
        for _, phase, _ in usual.every_line
    }
    for part, _, line in usual.every_line:
        options[step_name(line)] = symbol_text(line, part.method(notation).net, notation, lang)
    held = attribute(workspace().classroom, "lines")
    label, every = t("worksheet.page.lines"), t("worksheet.page.every_line")
    return several(label, options, held, placeholder=every, wrap=True)
