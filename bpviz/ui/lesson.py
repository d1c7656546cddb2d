"""One lesson on the page: the idea, a prediction, the runs, the reason, and a way on."""

from dataclasses import dataclass
from functools import partial
from html import escape

import streamlit as st

from bpviz.explain.steps import parse_step
from bpviz.explain.summary import headline_score
from bpviz.lessons import Lesson
from bpviz.lessons.facts import fact_text
from bpviz.player.address import Moment, write_address
from bpviz.player.position import Position
from bpviz.ui.charts import show
from bpviz.ui.charts.lessons import FIGURES
from bpviz.ui.navigation import PAGES, go_to
from bpviz.ui.state import session, t
from bpviz.ui.widgets import bound


@dataclass
class Progress:
    guess: int | None = None
    has_run: bool = False


def teach(name: str, lesson: Lesson) -> None:
    state = session()
    progress: Progress = state.kept.setdefault(f"lesson_{name}", Progress())
    st.markdown(lesson.idea[state.view.lang])
    _predict(name, lesson, progress)
    if progress.has_run:
        _outcome(lesson, progress)
        _figures(name, lesson)
        st.html(_table(lesson))
        st.subheader(t("lessons.why"), anchor=False)
        st.markdown(lesson.explain(state.view))
        _closing_link(lesson)


def _predict(name: str, lesson: Lesson, progress: Progress) -> None:
    lang = session().view.lang
    with st.container(border=True):
        st.markdown(f"**{t('lessons.predict')}.** {lesson.question[lang]}")
        st.radio(
            t("lessons.predict"),
            range(len(lesson.choices)),
            index=None,
            format_func=lambda place: lesson.choices[place][lang],
            label_visibility="collapsed",
            disabled=progress.has_run,
            **bound(f"guess_{name}", progress.guess, partial(setattr, progress, "guess")),
        )
        st.button(
            t("lessons.again" if progress.has_run else "lessons.run"),
            type="secondary" if progress.has_run else "primary",
            disabled=progress.guess is None,
            on_click=setattr,
            args=(progress, "has_run", not progress.has_run),
        )


def _outcome(lesson: Lesson, progress: Progress) -> None:
    lang = session().view.lang
    guess, answer = (lesson.choices[place][lang] for place in (progress.guess or 0, lesson.right))
    if progress.guess == lesson.right:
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
    view, trials = session().view, list(lesson.trials.values())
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


def _closing_link(lesson: Lesson) -> None:
    state, page = session(), lesson.opens["page"]
    experiment = lesson.trials[lesson.opens["trial"]].experiment
    step = parse_step(lesson.opens.get("step", ""))
    position = Position(step=step) if step else Position()
    st.markdown(f"*{lesson.challenge[state.view.lang]}*")
    with st.container(horizontal=True):
        if st.button(t("lessons.open"), type="primary", help=t("practice.page.replaces")):
            state.open(experiment)
            go_to(page, position)
        query, _ = write_address(Moment(experiment, position, state.view))
        path = "" if page == "step_through" else PAGES[page][0]
        st.link_button(t("lessons.link"), f"./{path}?{query}", type="tertiary")
