"""An exercise on the page: what is given, a box for each line, and its marks and hints."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from bpviz.errors import InputError
from bpviz.explain.boxes import Token
from bpviz.explain.boxes import as_text as box_text
from bpviz.explain.mathml import mathml
from bpviz.explain.steps import step_name
from bpviz.explain.tree import Quantity
from bpviz.locales.numbers import MINUS
from bpviz.player.position import Position
from bpviz.practice.exercises import LEVELS, Exercise, exercise, own_exercise
from bpviz.practice.feedback import Equation, Tutor, tally
from bpviz.practice.marks import CREDITED, Mark
from bpviz.practice.statement import statement
from bpviz.ui.marks import note_html, verdict_html
from bpviz.ui.maths import equations_html, paragraph, typeset
from bpviz.ui.navigation import go_to
from bpviz.ui.state import new_id, session, t
from bpviz.ui.widgets import as_text, bound, choose, remembered

MOST_ATTEMPTS, MOST_NUMBER, MOST_PATTERNS = 50, 9999, 200
OWN = "own"
HELP_STAGES = 4  # none, a hint, the formula, the worked line


@dataclass
class Attempt:
    """One visitor's work on one exercise. It outlasts a page switch."""

    texts: dict[Quantity, str] = field(default_factory=dict)
    helped: dict[Quantity, int] = field(default_factory=dict)
    phase: str | None = None
    id: str = field(default_factory=new_id)


def attempts() -> dict[str, Attempt]:
    """By the exercise's code, or by OWN and the pattern."""
    found: dict[str, Attempt] = session().kept.setdefault("practice_attempts", {})
    return found


def forget_own_answers() -> None:
    for name in [name for name in attempts() if name.startswith(OWN)]:
        del attempts()[name]


def work_an_exercise() -> None:
    work(_choose_exercise)


def work(choose_exercise: Callable[[], Exercise]) -> None:
    given, lines = st.columns([2, 3], gap="medium")
    with given:
        try:
            chosen = choose_exercise()
        except InputError as error:
            lines.info(as_text(error.message.text(session().view.lang)))
            return
        view, attempt = session().view, _attempt(chosen)
        tutor = Tutor(chosen.method(view.notation), chosen.key, view)
        marks = chosen.mark(attempt.texts, view.notation)
        phases: dict[str, list[Mark]] = {}
        for phase, line in tutor.method.lines():
            phases.setdefault(phase, []).append(marks[line])
        phase = attempt.phase if attempt.phase in phases else next(iter(phases))
        _givens(chosen, tutor, [m for m in marks.values() if m not in phases[phase]])
    with lines, st.container(gap="xsmall"):
        _choose_phase(attempt, phases, phase)
        for mark in phases[phase]:
            _line(mark, tutor, attempt)
        _ending(chosen, attempt, list(marks.values()), list(phases), phase)


def _choose_exercise() -> Exercise:
    state = session()
    levels = {level: t(f"practice.page.level_{level}") for level in (*map(str, LEVELS), OWN)}
    left, right = st.columns([5, 3], wrap=False)
    with left:
        level = choose(t("practice.page.level"), "practice_level", levels, "1")
    if level != OWN:
        if state.kept.get("practice_number") not in range(1, MOST_NUMBER + 1):
            state.kept["practice_number"] = 1
        number = right.number_input(
            t("practice.page.number"), 1, MOST_NUMBER, **remembered("practice_number", 1)
        )
        return exercise(int(level), number or 1)
    with right:
        pattern = choose_pattern()
    st.caption(t("practice.page.own"))
    return own_exercise(state.experiment, pattern)


def choose_pattern() -> int:
    count = min(len(session().plan.patterns.split.train), MOST_PATTERNS)
    patterns = {n: str(n) for n in range(1, count + 1)}
    return choose(t("practice.page.pattern"), "practice_pattern", patterns, 1)


def _attempt(chosen: Exercise) -> Attempt:
    # A slider changes one's own experiment, and should not wipe what was typed for it.
    name, kept = chosen.code or f"{OWN} {chosen.pattern}", attempts()
    if name not in kept and len(kept) >= MOST_ATTEMPTS:
        del kept[min(kept, key=lambda old: len(kept[old].texts))]
    return kept.setdefault(name, Attempt())


def _givens(chosen: Exercise, tutor: Tutor, elsewhere: list[Mark]) -> None:
    sentence, conventions, groups = statement(chosen, tutor.view)
    parts = [
        paragraph(sentence, "quiet"),
        equations_html(conventions),
        paragraph(t("practice.page.given"), "heading"),
        *map(equations_html, groups),
    ]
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


def _choose_phase(attempt: Attempt, phases: dict[str, list[Mark]], phase: str) -> None:
    st.segmented_control(
        t("practice.page.phase"),
        list(phases),
        format_func=lambda name: t(f"steps.phase.{name}"),
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound(f"practice_phase_{len(phases)}", phase, partial(setattr, attempt, "phase")),
    )
    st.caption(t("practice.page.how"))


def _line(mark: Mark, tutor: Tutor, attempt: Attempt) -> None:
    line = mark.answer.line
    name, stage = step_name(line).replace(".", "_"), attempt.helped.get(line, 0)
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"line_{name}"
    ):
        with st.container(width=96):
            typeset(mathml(tutor.symbols(line)), f"symbol_{name}")
        st.text_input(
            box_text(tutor.symbols(line)),
            label_visibility="collapsed",
            autocomplete="off",
            width=130,
            **bound(
                f"answer_{attempt.id}_{name}",
                mark.answer.text,
                partial(attempt.texts.__setitem__, line),
            ),
        )
        st.button(
            t(f"practice.page.help_{stage}"),
            key=f"help_{name}",
            type="tertiary",
            width=90,
            on_click=attempt.helped.__setitem__,
            args=(line, (stage + 1) % HELP_STAGES),
        )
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
    chosen: Exercise, attempt: Attempt, marks: list[Mark], phases: list[str], phase: str
) -> None:
    st.caption(tally(marks).text(session().view.lang))
    if all(mark.verdict in CREDITED for mark in marks):
        st.success(t("practice.page.done" if chosen.code else "practice.homework.done"))
    with st.container(horizontal=True):
        for following in phases[phases.index(phase) + 1 :][:1]:
            st.button(
                t("practice.page.next", phase=t(f"steps.phase.{following}")),
                type="primary",
                on_click=setattr,
                args=(attempt, "phase", following),
            )
        position = Position(pattern=chosen.pattern)
        warning = t("practice.page.replaces") if chosen.code else None
        if st.button(t("practice.page.watch"), help=warning):
            if chosen.code:
                session().open(chosen.experiment)
            go_to("step_through", position)
        with st.popover(t("practice.page.clear"), disabled=not attempt.texts):
            st.button(t("practice.page.clear_sure"), on_click=attempt.texts.clear)
