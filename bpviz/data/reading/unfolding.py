"""A table with its periods across the top, as a column of dates and a column of values."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bpviz.data.reading import periods
from bpviz.data.reading.columns import Column, refuse_problems
from bpviz.data.reading.grid import cell_name
from bpviz.data.reading.table import Table
from bpviz.errors import InputError, quoted, some
from bpviz.locales import Message

LAST_YEAR = 2200  # a larger period is a day number


def side_column(table: Table, across: Mapping[str, int]) -> Column | None:
    """The years beside months, or the months or quarters beside years."""
    others = [column for column in table.columns if column.name not in across]
    if max(across.values()) <= 12:
        return next(filter(periods.holds_years, others), None)
    return next((column for column in others if periods.months_begun(column) is not None), None)


def unfolded(table: Table, across: Mapping[str, int]) -> Table:
    """`across` gives each of the series' columns its month, year or day number."""
    if not across:
        return table
    columns, side = [table.column(name) for name in across], side_column(table, across)
    refuse_problems(columns)
    if worded := next((column for column in columns if column.kind != "number"), None):
        raise InputError("reading.needs_numbers", column=quoted(worded.name))
    top = np.repeat(np.array([*across.values()], np.float64), len(table))
    by_month = top.max() <= 12
    if side is None:
        days = top if top.max() > LAST_YEAR else periods.first_days(top, np.ones(len(top)))
    elif by_month:
        days = periods.first_days(np.tile(side.values, len(across)), top)
    else:
        months = periods.months_begun(side)
        assert months is not None
        days = periods.first_days(top, np.tile(months, len(across)))
    rows = range(len(table))
    cells = tuple(table.cell(column, row) for column in columns for row in rows)
    header = max(table.layout.header_rows, default=1)
    # A period that is repeated or missing is nearly always a year, so its cell is the year's.
    year_cells = tuple(
        table.cell(side, row) if side and by_month else cell_name(column.form.place, header)
        for column in columns
        for row in rows
        if column.form
    )
    values = np.concatenate([column.values for column in columns])
    notes = [
        *[note for column in columns for note in column.notes][:1],
        Message("reading.unfolded"),
    ]
    if rest := [quoted(c.name) for c in table.columns if c not in columns and c is not side]:
        notes.append(
            Message("reading.left_out", column=some(rest), why=Message("reading.why.no_period"))
        )
    order = np.argsort(days, kind="stable").tolist()
    return replace(
        table,
        columns=(
            Column("date", "date", days[order], cells=tuple(year_cells[n] for n in order)),
            Column("value", "number", values[order], cells=tuple(cells[n] for n in order)),
        ),
        lines=np.tile(table.lines, len(columns))[order],
        periods_across=dict(across),
        notes=(*table.notes, *notes),
    )
