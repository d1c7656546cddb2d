"""A study's chart and table, in which a click picks a trial, and the way into that trial's run."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from bpviz.engine.plan import Experiment
from bpviz.engine.run import Run
from bpviz.export import FORMATS
from bpviz.export.blocks import Table
from bpviz.studies.analysis import Study
from bpviz.studies.chapter import study_chapter
from bpviz.studies.kholis_report import Paper
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Comparison, Trial
from bpviz.studies.spreadsheets import paper_workbook, trials_csv
from bpviz.studies.tables import study_table, trials_table
from bpviz.studies.wording import (
    measure_name,
    row_label,
    setting_name,
    setting_text,
    trials_title,
    value_text,
)
from bpviz.ui.chapter import chapter_menu
from bpviz.ui.charts import show
from bpviz.ui.charts.studies import heat_map, trials_chart
from bpviz.ui.messages import shown_if_refused
from bpviz.ui.navigation import go_to
from bpviz.ui.progress import run_of
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import button, download, fold, pick, selection, shut_menus
from bpviz.workspace.bench import Bench, Place
from bpviz.workspace.entries import Trainee

CHART_HEIGHT = 210
ROW_HEIGHT = 26
MOST_ROWS_IN_SIGHT = 20
LIGHT_TRIALS = 500


def trials(bench: Bench, number: int, measure: Measure, found: Comparison) -> None:
    """Of the bench's study `number`."""
    view, study = workspace().view, bench.studies()[number]
    places = {
        trial: Place(number, line, trial.number)
        for line, row in enumerate(study.rows)
        for trial in row.trials
    }
    picked = next((trial for trial, place in places.items() if place == bench.picked), None)
    dots_picked = session().worked_out("dots picked", bench, list[Place])

    charted = _charted(study, found)

    def pick_dot(chosen: Any) -> None:
        for point in chosen.points:
            if "customdata" in point:
                bench.picked = places[charted.trials[point["customdata"]]]
                dots_picked.append(bench.picked)

    def pick_cell(chosen: Any) -> None:
        for line, column in chosen.cells:
            by_column = {str(trial.number): places[trial] for trial in study.rows[line].trials}
            bench.picked = by_column.get(column, bench.picked)

    for values in list(charted.design.varied.values())[1:]:
        show(
            heat_map(charted, measure, found, view), "heat", 90 + ROW_HEIGHT * min(len(values), 20)
        )
    # A pick renews the chart, and the table unless it was made there, to clear their own selection.
    dots = selection("dots", study, (bench.picked, charted.rows), pick_dot)
    show(trials_chart(charted, measure, view, picked), "dots", CHART_HEIGHT, dots)
    title = t("studies.table_title", measure=measure_name(measure, view.lang))
    _picked(bench, study, picked, measure, title)
    grid(title, study_table(study.design, study.rows, measure, found, view), "means")
    title = trials_title(study.design, measure, view.lang)
    if folder := fold(title, workspace().study.opened, "trials"):
        with folder:
            cells = selection("cells", study, len(dots_picked), pick_cell)
            grid(title, trials_table(study.design, study.rows, measure, view), **cells)


def _charted(study: Study, found: Comparison) -> Study:
    """Of three varied things, the charts show one value of the third: at first the winner's."""
    panels, lang = study.panels(), workspace().view.lang
    if None in panels:
        return study
    *_, name = study.design.varied
    values = {value: setting_text(name, value, lang) for value in panels}
    first = (found.best or study.rows[0]).condition.values[name]
    label = t("studies.charts_for", name=setting_name(name, lang))
    return panels[pick(label, values, f"study_{name}", first, workspace().studied()[0], width=260)]


def grid(title: str, table: Table, key: str = "grid", on_select: Any = "rerun") -> None:
    """The cells are text, for the decimal comma and the marks."""
    header, *texts = table.texts()
    widths = [max(map(len, column)) for column in zip(header, *texts, strict=True)]
    st.dataframe(
        pd.DataFrame(texts, columns=header),
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * min(len(texts), MOST_ROWS_IN_SIGHT) + 38,
        column_config={
            name: st.column_config.TextColumn(
                width=round(6.4 * width) + 18, pinned=name == header[0]
            )
            for name, width in zip(header, widths, strict=True)
        },
        key=key,
        alt=title,
        on_select=on_select,
        # Selecting columns turns off sorting, which would put "100.0" before "93.3".
        selection_mode=["single-cell", "single-column"],
    )


def downloads(found: Study | Paper, measure: Measure) -> None:
    view = workspace().view
    if isinstance(found, Study):
        chapter_menu(partial(study_chapter, found, measure, view, _trained), "content")
        light = len(found.trials) <= LIGHT_TRIALS
        download("CSV", "bpviz-study.csv", "text/csv", partial(trials_csv, found), light)
        return
    download("CSV", "bpviz-paper.csv", "text/csv", partial(trials_csv, found))
    download(
        "Excel", "bpviz-paper.xlsx", FORMATS[".xlsx"].mime, partial(paper_workbook, found, view)
    )


def _trained(experiment: Experiment) -> Run:
    return run_of(Trainee(experiment), give_up=shut_menus)


def _picked(bench: Bench, study: Study, trial: Trial | None, measure: Measure, title: str) -> None:
    view = workspace().view
    row = next((row for row in study.rows if trial in row.trials), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        if trial is None or row is None:
            st.caption(f"{title}. {t('studies.pick')}")
            return
        facts = {"number": trial.number, "seed": str(trial.seed), "epochs": trial.epochs}
        value = value_text(measure, trial.value(measure), view)
        st.markdown(t("studies.picked", where=row_label(row, view.lang), value=value, **facts))
        for page in ("train", "step_through"):
            label = t("studies.open_in", page=t(f"app.page.{page}"))
            if button(label, f"open_in_{page}", type="primary"):
                with shown_if_refused():
                    workspace().open_trial(bench, trial)
                    go_to(page)
