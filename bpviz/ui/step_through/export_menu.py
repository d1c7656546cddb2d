"""The Export menu."""

from dataclasses import replace

import streamlit as st

from bpviz.engine.run import Run
from bpviz.errors import InputError
from bpviz.export import FORMATS, render
from bpviz.export.csv_json import history_csv
from bpviz.export.selection import Selection, select
from bpviz.jobs.calls import LIGHT_NUMBERS
from bpviz.ui import widgets
from bpviz.ui.binding import attribute
from bpviz.ui.messages import show_error
from bpviz.ui.session import t, workspace

DOWNLOAD = "download_steps"
LIGHT_SHARE = 0.01  # of a format's limit


def export_menu(run: Run) -> None:
    if menu := widgets.menu(t("export.menu"), "export", icon=":material/download:"):
        with menu:
            _steps(run)
            widgets.download(
                t("export.history"),
                "bpviz-history.csv",
                "text/csv",
                lambda: b"".join(history_csv(run)),
                light=6 * run.epochs < LIGHT_NUMBERS,
                icon=None,
                width="stretch",
            )


def _steps(run: Run) -> None:
    view, form = workspace().view, workspace().export
    formats = {ending: t(f"export.format.{ending[1:]}") for ending in FORMATS}
    widgets.expect_heavy_work()
    ending = widgets.select(t("export.as"), formats, attribute(form, "ending"))
    with st.container():
        epochs, patterns = _range(run, one_pattern=ending == ".svg")
        summary = FORMATS[ending].has_summary and widgets.switch(
            t("export.summary"), attribute(form, "summary"), box=True
        )
    selection: Selection | None = None
    problem = None
    try:
        selection = replace(select(run, epochs, patterns), summary=summary)
        render(selection, ending, view)  # refuses now, and not after the click, what is too large
    except InputError as error:
        selection, problem = None, error.message
    # The button stays in its place, so that a click straight after a correction lands on it.
    key = "export.download_diagram" if ending == ".svg" else "export.download"
    label = t(key, count=len(selection) if selection else "–")
    if widgets.button(label, DOWNLOAD, type="primary", width="stretch") and selection:
        name, chosen = f"bpviz-{selection.name}{ending}", selection
        mime, light = FORMATS[ending].mime, chosen.size < LIGHT_SHARE * FORMATS[ending].most_numbers
        widgets.offer(DOWNLOAD, name, mime, lambda: b"".join(render(chosen, ending, view)), light)
    if problem:
        show_error(problem)


def _range(run: Run, one_pattern: bool) -> tuple[int | str | None, int | str | None]:
    position, form = workspace().entry.position, workspace().export
    scope, scopes = "pattern", {n: t(f"export.scope.{n}") for n in ("pattern", "epoch", "range")}
    if not one_pattern:
        scope = widgets.select(t("export.what"), scopes, attribute(form, "scope"))
    if scope != "range":
        return max(position.epoch, 1), position.pattern if scope == "pattern" else None
    first_few = f"1-{min(run.epochs, 3)}"
    epochs = widgets.text(t("export.epochs"), attribute(form, "epochs", first_few))
    patterns = widgets.text(t("export.patterns"), attribute(form, "patterns"))
    return epochs.strip() or None, patterns.strip() or None
