"""The sheet as it was saved, with what each row and column was read as."""

from typing import NamedTuple

import numpy as np

from bpviz.data.dataset import Dataset
from bpviz.data.reading.description import lines_in
from bpviz.data.reading.timeline import time_columns
from bpviz.workspace.tables import Readout

TOP_ROWS, LAST_ROWS, MARKED_ROWS = 150, 30, 120
MOST_COLUMNS, LONGEST_CELL = 40, 100


class MarkedSheet(NamedTuple):
    lines: list[int]  # of the rows that are shown
    row_marks: list[str]  # keys under `data.row_is`; "" for an empty row, or if it is not known
    places: list[int]  # of the columns that are shown
    roles: list[str]  # keys under `data.role`, or ""
    cells: list[list[str]]


def marked_sheet(found: Readout, data: Dataset | None) -> MarkedSheet:
    """Of a long sheet: its start, its end, and the rows that are not data. `data` came of it."""
    assert found.grid
    rows, table = found.grid.rows, found.table
    marks = np.full(len(rows) + 1, "", object)
    if table:
        marks[lines_in(table.layout.data_rows)] = "data"
        if data and data.sheet_rows:
            marks[table.lines] = "incomplete"
            marks[lines_in(data.sheet_rows)] = "data"
        for skipped in table.layout.skipped.values():
            marks[lines_in(skipped)] = "skipped"
        marks[list(table.layout.header_rows)] = "header"
    odd = [np.flatnonzero(marks == mark)[:MARKED_ROWS] for mark in ("skipped", "incomplete")]
    every = range(1, len(rows) + 1)
    lines = sorted({*every[:TOP_ROWS], *every[-LAST_ROWS:], *np.concatenate(odd).tolist()})
    shown = [rows[line - 1] for line in lines]
    roles = _roles_by_place(found)
    width = max(map(len, shown), default=0)
    places = [n for n in range(width) if n < MOST_COLUMNS - 1 or n == width - 1]
    cells = [["".join(row[n : n + 1])[:LONGEST_CELL] for n in places] for row in shown]
    return MarkedSheet(
        lines, marks[lines].tolist(), places, [roles.get(n, "") for n in places], cells
    )


def _roles_by_place(found: Readout) -> dict[int, str]:
    table = found.table
    if not table or found.asks:
        return {}
    if table.periods_across:
        return {f.place: "target" for f in table.formats if f.name in table.periods_across}
    times = time_columns(table) if found.roles and found.roles.task == "series" else []
    roles = {c: found.role(c.name) for c in table.columns}
    roles |= {column: "time" for column in times if roles[column] != "target"}
    return {column.form.place: role for column, role in roles.items() if column.form}
