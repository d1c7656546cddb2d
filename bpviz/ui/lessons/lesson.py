"""One lesson on the page: the idea, a prediction, the runs, the reason, and a way on."""

from functools import partial
from html import escape

import streamlit as st

from bpviz.explain.steps import parse_step
from bpviz.explain.summary import headline_score
from bpviz.lessons import Lesson, lesson_names
from bpviz.lessons.facts import fact_text
from bpviz.player.address import Moment, write_address
from bpviz.player.position import Position
from bpviz.ui.binding import attribute
from bpviz.ui.charts import show
from bpviz.ui.charts.lessons import FIGURES
from bpviz.ui.navigation import PAGES, go_to
from bpviz.ui.progress import get_ready
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, button, radio
from bpviz.workspace.entries import Entry
from bpviz.workspace.forms import Guess


def teach(name: str, lesson: Lesson) -> None:
    work = workspace()
    progress = work.lesson.guesses.setdefault(name, Guess())
    st.markdown(lesson.idea[work.view.lang])
    _predict(lesson, progress)
    if progress.has_run:
        _outcome(lesson, progress)
        with st.empty():
            get_ready(trial.experiment.settings.optimizer for trial in lesson.trials.values())
        _figures(name, lesson)
        st.html(_table(lesson))
        st.subheader(t("lessons.why"), anchor=False)
        st.markdown(lesson.explain(work.view))
        _closing_link(name, lesson)


def _predict(lesson: Lesson, progress: Guess) -> None:
    lang = workspace().view.lang
    with st.container(border=True):
        st.markdown(f"**{t('lessons.predict')}.** {lesson.question[lang]}")
        choices = {place: choice[lang] for place, choice in enumerate(lesson.choices)}
        held, has_run = attribute(progress, "choice"), progress.has_run
        radio(t("lessons.predict"), choices, held, label_visibility="collapsed", disabled=has_run)
        action(
            t("lessons.again" if has_run else "lessons.run"),
            "run_lesson",
            partial(setattr, progress, "has_run", not has_run),
            type="secondary" if has_run else "primary",
            disabled=progress.choice is None,
        )


def _outcome(lesson: Lesson, progress: Guess) -> None:
    lang = workspace().view.lang
    guess, answer = (lesson.choices[place][lang] for place in (progress.choice or 0, lesson.right))
    if progress.choice == lesson.right:
        st.success(t("lessons.as_predicted", answer=answer))
    else:
        st.info(t("lessons.otherwise", guess=guess, answer=answer))


def _figures(name: str, lesson: Lesson) -> None:
    for number, figure in enumerate(lesson.figures):
        trials = [lesson.trials[trial] for trial in figure["trials"]]
        charts = FIGURES[figure["kind"]](trials)
        for column, (title, chart) in zip(st.columns(len(charts)), charts, strict=True):
            with column:
                if title:
                    st.markdown(f"**{title}**")
                show(chart, key=f"lesson_{name}_{number}_{title}", height=270)
        if len(charts) > 1 and len(trials[0].run.plan.patterns.split.test):
            st.caption(t("lessons.hollow"))


def _table(lesson: Lesson) -> str:
    view, trials = workspace().view, list(lesson.trials.values())
    score = t(f"run.score.{headline_score(trials[0].run)}")
    head = "".join(f"<th>{t(f'lessons.fact.{fact}', score=score)}</th>" for fact in lesson.table)
    rows = (
        f'<tr><th scope="row">{escape(trial.label[view.lang])}</th>'
        + "".join(f"<td>{fact_text(fact, trial.run, view)}</td>" for fact in lesson.table)
        + "</tr>"
        for trial in trials
    )
    table = f"<table><tr><td></td>{head}</tr>{''.join(rows)}</table>"
    return f'<div class="bpviz-facts" tabindex="0">{table}</div>'


def _closing_link(name: str, lesson: Lesson) -> None:
    work, page = workspace(), lesson.opens["page"]
    experiment = lesson.trials[lesson.opens["trial"]].experiment
    step = parse_step(lesson.opens.get("step", ""))
    position = Position(step=step) if step else Position()
    st.markdown(f"*{lesson.challenge[work.view.lang]}*")
    with st.container(horizontal=True):
        if button(t("lessons.open"), "open_lesson", type="primary"):
            number = str(lesson_names().index(name) + 1)
            work.open(Entry(experiment, origin="lesson", name=number))
            go_to(page, position)
        query, _ = write_address(Moment(experiment, position, work.linked_view))
        path = "" if page == "step_through" else PAGES[page][0]
        st.link_button(t("lessons.link"), f"./{path}?{query}", type="tertiary")
