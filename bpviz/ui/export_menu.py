"""The Export menu."""

from dataclasses import replace

import streamlit as st

from bpviz.engine.run import Run
from bpviz.export import FORMATS, render
from bpviz.export.csv_json import history_csv
from bpviz.export.selection import Selection, select
from bpviz.ui.state import session, t
from bpviz.ui.widgets import choose, remembered, shown_if_refused


def export_menu(run: Run) -> None:
    menu = st.popover(t("export.menu"), icon=":material/download:", key="export", on_change="rerun")
    if not menu.open:
        return
    with menu:
        with shown_if_refused():
            _steps(run)
        st.download_button(
            t("export.history"),
            lambda: b"".join(history_csv(run)),
            "bpviz-history.csv",
            "text/csv",
            on_click="ignore",
            width="stretch",
        )


def _selection(run: Run, one_pattern: bool) -> Selection:
    position = session().position
    epoch = max(position.epoch, 1)
    scopes = {scope: t(f"export.scope.{scope}") for scope in ("pattern", "epoch", "range")}
    scope = (
        "pattern" if one_pattern else choose(t("export.what"), "export_scope", scopes, "pattern")
    )
    if scope == "range":
        first_few = f"1-{min(run.epochs, 3)}"
        epochs = st.text_input(t("export.epochs"), **remembered("export_epochs", first_few))
        patterns = st.text_input(t("export.patterns"), **remembered("export_patterns", ""))
        return select(run, epochs.strip() or None, patterns.strip() or None)
    return select(run, epoch, position.pattern if scope == "pattern" else None)


def _steps(run: Run) -> None:
    view = session().view
    formats = {ending: t(f"export.format.{ending[1:]}") for ending in FORMATS}
    ending = choose(t("export.as"), "export_format", formats, ".xlsx")
    selection = _selection(run, one_pattern=ending == ".svg")
    if FORMATS[ending].has_summary:
        summary = st.checkbox(t("export.summary"), **remembered("export_summary", False))
        selection = replace(selection, summary=summary)
    render(selection, ending, view)  # refuses now, and not after the click, what is too large
    st.download_button(
        t(
            "export.download_diagram" if ending == ".svg" else "export.download",
            count=len(selection),
        ),
        lambda: b"".join(render(selection, ending, view)),
        f"bpviz-{selection.name}{ending}",
        FORMATS[ending].mime,
        on_click="ignore",
        type="primary",
        width="stretch",
    )
