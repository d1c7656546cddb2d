"""A study's chart and table, in which a click picks a trial, and the way into that trial's run."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from bpviz.export import FORMATS
from bpviz.export.blocks import Table
from bpviz.player.position import Position
from bpviz.studies.analysis import Study
from bpviz.studies.document import study_document
from bpviz.studies.kholis_report import Paper
from bpviz.studies.measure import Measure
from bpviz.studies.results import Comparison
from bpviz.studies.spreadsheets import study_file
from bpviz.studies.tables import study_table
from bpviz.studies.wording import measure_name, row_label, value_text
from bpviz.ui.charts import show
from bpviz.ui.charts.studies import heat_map, trials_chart
from bpviz.ui.navigation import go_to
from bpviz.ui.state import session, t
from bpviz.ui.studies.running import Bench

CHART_HEIGHT = 210
ROW_HEIGHT = 26
MOST_ROWS_IN_SIGHT = 20


def trials(bench: Bench, study: Study, measure: Measure, found: Comparison) -> None:
    view = session().view
    # A pick renews the chart, and the table unless it was made there, to clear their own selection.
    dots_key = f"dots_{bench.id}_{id(study)}_{id(bench.picked)}"
    cells_key = f"cells_{bench.id}_{id(study)}_{bench.dots_picked}"

    def pick_dot() -> None:
        for point in st.session_state[dots_key].selection.points:
            if "customdata" in point:
                bench.picked = study.trials[point["customdata"]]
                bench.dots_picked += 1

    def pick_cell() -> None:
        for line, column in st.session_state[cells_key].selection.cells:
            by_column = {str(trial.number): trial for trial in study.rows[line].trials}
            bench.picked = by_column.get(column, bench.picked)

    for values in list(study.design.varied.values())[1:]:
        show(heat_map(study, measure, found, view), "heat", 90 + ROW_HEIGHT * min(len(values), 20))
    chart = trials_chart(study, measure, view, bench.picked)
    show(chart, dots_key, CHART_HEIGHT, on_select=pick_dot, selection_mode="points")
    title = t("studies.table_title", measure=measure_name(measure, view.lang))
    _picked(bench, study, measure, title)
    table = study_table(study.design, study.rows, measure, found, view)
    grid(title, table, cells_key, pick_cell)


def grid(title: str, table: Table, key: str, on_select: Callable[[], None] = lambda: None) -> None:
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
    view = session().view
    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        ending: (name, partial(study_file, found, ending, view, measure))
        for ending, name in ((".csv", "CSV"), (".xlsx", "Excel"))
    }
    if isinstance(found, Study):
        files[".docx"] = "Word", partial(study_document, found, measure, view)
    for ending, (name, make) in files.items():
        st.download_button(
            name,
            make,
            f"bpviz-{'paper' if isinstance(found, Paper) else 'study'}{ending}",
            FORMATS[ending].mime,
            icon=":material/download:",
            on_click="ignore",
        )


def _picked(bench: Bench, study: Study, measure: Measure, title: str) -> None:
    view, trial = session().view, bench.picked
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
            if st.button(label, type="primary") and session().open(trial.experiment, Position()):
                go_to(page)
