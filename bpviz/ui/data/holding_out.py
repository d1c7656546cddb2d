"""Which rows are kept for the test: a share, the last few, those from a date, or a second file."""

from functools import partial

import streamlit as st

from bpviz.data.holdout import first_of_last, pattern_days
from bpviz.data.reading.grid import MAX_BYTES
from bpviz.engine.defaults import applies
from bpviz.engine.settings import Settings
from bpviz.locales.numbers import plain_number
from bpviz.ui.binding import Held
from bpviz.ui.messages import as_text
from bpviz.ui.session import session, t, workspace
from bpviz.ui.sidebar.settings import setting
from bpviz.ui.widgets import select, slider, text, uploader, whole_number
from bpviz.workspace.entries import Source
from bpviz.workspace.tables import bring_test_file, hold_out, sheets_of

SHARES = [n / 20 for n in range(10, 21)]


def holding_out() -> None:
    work = workspace()
    entry, data = work.entry, work.experiment.data
    source = entry.source
    days = session().worked_out("days", data, partial(pattern_days, data))
    way = _way(source)
    dated = days is not None or way == "from"
    ways = ["share", "last", *["from"] * dated, "file", *["saved"] * (way == "saved")]
    first, second = st.columns(2, gap="xsmall")
    with first:
        options = {name: t(f"holdout.way.{name}") for name in ways}
        select(t("holdout.label"), options, Held("test_way", way, _choose, entry), filter_mode=None)
    with second:
        if way == "last" and source:
            last = len(data.chosen_test)
            held = Held("test_last", last, lambda new: hold_out(work, test_last=new), entry)
            whole_number(t("holdout.last"), 1, len(data) - 1, held)
        elif way == "from" and source:
            day = source.holdout.test_from or ""
            since = Held("test_from", day, lambda new: hold_out(work, test_from=new), entry)
            text(t("holdout.from"), since, help=t("holdout.from_help"))
        elif way == "share" and applies("split", data):
            orders = {name: t(f"settings.option.{name}") for name in Settings.split.options}
            select(t("settings.label.split"), orders, setting("split", "data"), filter_mode=None)
    if way == "file":
        _second_file(source)
    elif way == "share":
        slider(
            t("settings.label.train_fraction"),
            SHARES,
            lambda stop: f"{plain_number(100 * stop, work.view.lang)}%",
            setting("train_fraction", "data"),
        )


def _choose(way: str) -> None:
    """Each way starts with about as many test rows as a share would have."""
    work = workspace()
    if way != "file" and work.experiment.data.test_rows:
        hold_out(work)
    count = max(1, len(work.plan.patterns.split.test))
    if way == "last":
        hold_out(work, test_last=count)
    elif way == "from":
        hold_out(work, test_from=first_of_last(work.experiment.data, count))
    work.entry.picks["test_way"] = way


def _way(source: Source | None) -> str:
    entry = workspace().entry
    if entry.picks.get("test_way") == "file" or (source and source.test_file):
        return "file"  # it is shown before any file has come
    if source and source.holdout.chosen:
        return "last" if source.holdout.test_last else "from"
    return "saved" if entry.experiment.data.test_rows else "share"


def _second_file(source: Source | None) -> None:
    work = workspace()
    uploader(
        t("holdout.upload"), "test_upload", lambda files: bring_test_file(work, *files), MAX_BYTES
    )
    if not source or not (file := source.test_file):
        st.caption(t("holdout.awaited"))
        return
    sheets = session().worked_out("test sheets", file, partial(sheets_of, file))
    if len(sheets) > 1:
        sheet = source.holdout.test_sheet
        held = Held("test_sheet", sheet, lambda new: hold_out(work, file, test_sheet=new), file)
        select(t("data.sheet"), {name: name for name in sheets}, held, placeholder=t("data.pick"))
    st.markdown(f"**{as_text(file.name)}**")
    for note in work.experiment.data.notes:
        if note.key.startswith("holdout."):
            st.caption(as_text(note.text(work.view.lang)))
