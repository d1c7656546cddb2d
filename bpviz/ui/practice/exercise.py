"""An exercise on the page: what is given, a box for each line, and its marks and hints."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bpviz.algebra.tree import Quantity
from bpviz.errors import InputError
from bpviz.explain.boxes import Token
from bpviz.explain.boxes import as_text as box_text
from bpviz.explain.mathml import mathml
from bpviz.explain.steps import step_name
from bpviz.locales.numbers import MINUS
from bpviz.player.position import Position
from bpviz.practice.exercises import LEVELS, Exercise, exercise, own_exercise
from bpviz.practice.feedback import Equation, Tutor, tally
from bpviz.practice.marks import CREDITED, Mark
from bpviz.practice.statement import statement
from bpviz.ui.binding import Held, attribute
from bpviz.ui.maths import equations_html, paragraph, typeset
from bpviz.ui.messages import as_text
from bpviz.ui.navigation import go_to
from bpviz.ui.practice.marks import note_html, verdict_html
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, button, segments, select, sure_action, text, whole_number
from bpviz.workspace import problems
from bpviz.workspace.entries import Entry
from bpviz.workspace.forms import Attempt

MOST_NUMBER, MOST_PATTERNS = 9999, 200
OWN = "own"
HELP_STAGES = 4  # none, a hint, the formula, the worked line

# An exercise, and the entry that it is a pattern of. One of bpviz's own has none.
Chosen = tuple[Exercise, Entry | None]


def work_an_exercise() -> None:
    work(_choose_exercise)


def work(choose_exercise: Callable[[], Chosen]) -> None:
    given, lines = st.columns([2, 3], gap="medium")
    view = workspace().view
    with given:
        try:
            chosen, entry = choose_exercise()
        except InputError as error:
            lines.info(as_text(error.message.text(view.lang)))
            return
        attempt = problems.attempt(workspace(), chosen)
        tutor = Tutor(chosen.method(view.notation), chosen.key, view)
        marks = problems.marks(workspace(), chosen, view.notation)
        phases: dict[str, list[Mark]] = {}
        for phase, line in tutor.method.lines():
            phases.setdefault(phase, []).append(marks[line])
        phase = attempt.phase if attempt.phase in phases else next(iter(phases))
        with st.container(key="earlier_answers"):
            if entry and problems.has_earlier_answers(workspace(), entry):
                st.info(t("practice.page.earlier"), icon=":material/history:")
                copy = partial(problems.copy_answers, workspace(), entry.answered, entry)
                action(t("practice.page.copy_earlier"), "copy_earlier", copy)
        _givens(chosen, tutor, [m for m in marks.values() if m not in phases[phase]])
    with lines, st.container(gap="xsmall"):
        titles = {name: t(f"steps.phase.{name}") for name in phases}
        segments(t("practice.page.phase"), titles, attribute(attempt, "phase"), width="stretch")
        st.caption(t("practice.page.how"))
        for mark in phases[phase]:
            _line(mark, tutor, attempt, entry)
        _ending(chosen, entry, attempt, list(marks.values()), list(phases), phase)


def _choose_exercise() -> Chosen:
    form, entry = workspace().practice, workspace().entry
    levels = {level: t(f"practice.page.level_{level}") for level in (*map(str, LEVELS), OWN)}
    left, right = st.columns([5, 3], wrap=False)
    with left:
        level = select(t("practice.page.level"), levels, attribute(form, "level"))
    with right:
        if level != OWN:
            held = attribute(form, "number")
            number = whole_number(t("practice.page.number"), 1, MOST_NUMBER, held)
            return exercise(int(level), number), None
        pattern = choose_pattern(entry, len(workspace().plan.patterns.split.train))
    st.caption(t("practice.page.own"))
    return own_exercise(entry.experiment, pattern), entry


def choose_pattern(entry: Entry, count: int) -> int:
    patterns = {n: str(n) for n in range(1, min(count, MOST_PATTERNS) + 1)}
    return select(t("practice.page.pattern"), patterns, attribute(entry, "pattern"))


def statement_html(chosen: Exercise) -> str:
    sentence, conventions, groups = statement(chosen, workspace().view)
    heading = paragraph(t("practice.page.given"), "heading")
    parts = paragraph(sentence, "quiet"), equations_html(conventions), heading
    return "".join([*parts, *map(equations_html, groups)])


def _givens(chosen: Exercise, tutor: Tutor, elsewhere: list[Mark]) -> None:
    parts = [statement_html(chosen)]
    figures: list[Equation] = [
        [[tutor.symbols(mark.answer.line)], [Token("number", _as_printed(mark.answer.text))]]
        for mark in elsewhere
        if mark.value is not None
    ]
    if figures:
        parts += [paragraph(t("practice.page.so_far"), "heading"), equations_html(figures)]
    typeset(f'<div class="givens">{"".join(parts)}</div>', "practice_givens")


def _as_printed(typed: str) -> str:
    return typed.strip().replace("-", MINUS)


def _line(mark: Mark, tutor: Tutor, attempt: Attempt, entry: Entry | None) -> None:
    line = mark.answer.line
    step = step_name(line)
    name, stage = step.replace(".", "_"), attempt.helped.get(step, 0) % HELP_STAGES
    write = partial(problems.write_answer, attempt, entry, step)
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"line_{name}"
    ):
        with st.container(width=96):
            typeset(mathml(tutor.symbols(line)), f"symbol_{name}")
        held = Held(f"answer_{name}", mark.answer.text, write, attempt)
        label = box_text(tutor.symbols(line))
        text(label, held, label_visibility="collapsed", autocomplete="off", width=130)
        more_help = partial(attempt.helped.__setitem__, step, (stage + 1) % HELP_STAGES)
        label = t(f"practice.page.help_{stage}")
        action(label, f"help_{name}", more_help, type="tertiary", width=90)
        st.html(f'<div class="bpviz-typeset">{verdict_html(mark)}</div>')
    notes = note_html(mark, tutor.view) + _help_html(line, tutor, stage)
    # Always a container, so that a note does not move the box in which the student is typing.
    with st.container(key=f"{'' if notes else 'unseen_'}note_{name}"):
        if notes:
            typeset(notes, f"typeset_{name}")


def _help_html(line: Quantity, tutor: Tutor, stage: int) -> str:
    if not stage:
        return ""
    equations = [tutor.formula(line), tutor.worked(line)][: stage - 1]
    shown = "".join(equations_html([equation]) for equation in equations)
    return f'<div class="note">{paragraph(tutor.hint(line))}{shown}</div>'


def _ending(
    chosen: Exercise,
    entry: Entry | None,
    attempt: Attempt,
    marks: list[Mark],
    phases: list[str],
    phase: str,
) -> None:
    work = workspace()
    st.caption(tally(marks).text(work.view.lang))
    with st.container(horizontal=True):
        for following in phases[phases.index(phase) + 1 :][:1]:
            label = t("practice.page.next", phase=t(f"steps.phase.{following}"))
            action(label, "next", partial(setattr, attempt, "phase", following), type="primary")
        if button(t("practice.page.watch"), "watch"):
            if entry:
                work.select(entry.id)
            else:
                name = f"{work.practice.level}.{work.practice.number}"
                work.open(Entry(chosen.experiment, origin="exercise", name=name))
            go_to("step_through", Position(pattern=chosen.pattern))
        label, sure = t("practice.page.clear"), t("practice.page.clear_sure")
        sure_action(label, sure, "clear", attempt.texts.clear, disabled=not attempt.texts)
    if all(mark.verdict in CREDITED for mark in marks):
        st.success(t("practice.page.done" if chosen.code else "practice.homework.done"))
