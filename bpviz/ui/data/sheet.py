"""The user's sheet with its reading marked in place, and the corrections to a row or a column."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from bpviz.data.dataset import Dataset
from bpviz.data.reading.grid import cell_name
from bpviz.ui.binding import Held, attribute
from bpviz.ui.data import ROW_HEIGHT
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import action, select, selection, text
from bpviz.workspace.sheet import MarkedSheet, marked_sheet
from bpviz.workspace.tables import ROLES, Readout, change_role, change_rows

SHOWN_ROWS = 9
# Each look also has its word, in the row's first cell or the column's heading.
_FADED = "color: #8a8a8a"
_ROW_LOOKS = {"header": "font-weight: bold; background-color: #80808030"}
_ROW_LOOKS |= {"skipped": _FADED, "incomplete": _FADED}
_COLUMN_LOOKS = {"target": "background-color: #e69f0038", "input": "background-color: #0072b21f"}


def sheet(found: Readout, data: Dataset | None) -> None:
    if not found.grid or not len(found.grid.rows):
        return
    marked = marked_sheet(found, data)
    _cells(found, marked)
    if len(marked.lines) < len(found.grid.rows):
        st.caption(t("data.sheet_is_cut", rows=len(found.grid.rows)))
    with st.container(border=True, gap="xsmall"):
        _row_choice()
        if found.roles and found.table and not found.table.periods_across and not found.asks:
            _column_choice(found)


def _cells(found: Readout, marked: MarkedSheet) -> None:
    entry = workspace().entry
    headings = [
        cell_name(place, 1)[:-1] + (f" · {t(f'data.role.{role}')}" if role else "")
        for place, role in zip(marked.places, marked.roles, strict=True)
    ]
    sides = [
        f"{line} · {t(f'data.row_is.{mark}')}" if mark else str(line)
        for line, mark in zip(marked.lines, marked.row_marks, strict=True)
    ]
    frame = pd.DataFrame(marked.cells, columns=headings, dtype=object)
    frame.insert(0, t("data.which_row"), sides)
    in_data = ["", *(_COLUMN_LOOKS.get(role, "") for role in marked.roles)]
    looks = [
        in_data if mark == "data" else ["", *[_ROW_LOOKS.get(mark, "")] * len(headings)]
        for mark in marked.row_marks
    ]

    def point_at(chosen: Any) -> None:
        for row, heading in chosen.cells:
            entry.correcting.rows = str(marked.lines[row])
            place = dict(zip(headings, marked.places, strict=True)).get(heading)
            for column in found.table.columns if found.table else ():
                if column.form and column.form.place == place:
                    entry.correcting.column = column.name

    st.dataframe(
        frame.style.apply(lambda _: pd.DataFrame(looks, columns=frame.columns), axis=None),
        hide_index=True,
        height=38 + ROW_HEIGHT * min(SHOWN_ROWS, len(frame)),
        row_height=ROW_HEIGHT,
        alt=t("data.as_written"),
        column_config={frame.columns[0]: st.column_config.Column(pinned=True)},
        selection_mode="single-cell",
        **selection("data_sheet", entry, (headings, sides), point_at),
    )


def _row_choice() -> None:
    work = workspace()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        held = attribute(work.entry.correcting, "rows")
        rows = text(t("data.rows_to_change"), held, placeholder="24, 30-32", width=170)
        for name, keep in (("take_back", True), ("leave_out", False)):
            action(t(f"data.{name}"), f"rows_{name}", partial(change_rows, work, rows, keep=keep))


def _column_choice(found: Readout) -> None:
    assert found.table
    work = workspace()
    spell = partial(work.experiment.data.spell, lang=work.view.lang)
    names = {column.name: spell(column.name) for column in found.table.columns}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        name = select(
            t("data.column"), names, attribute(work.entry.correcting, "column"), width=170
        )
        role = Held("data_role", found.role(name), partial(change_role, work, name), work.entry)
        select(t("data.role.label"), {r: t(f"data.role.{r}") for r in ROLES}, role, width=150)
