"""Time in a table: years beside months, years across months, and putting a series in order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.data.dates import Calendar, calendar_of, month_number, runs_backwards
from bpviz.data.reading import periods, words
from bpviz.data.reading.columns import Column, refuse_problems
from bpviz.data.reading.layout import some
from bpviz.data.reading.table import Table
from bpviz.data.series import windowed
from bpviz.errors import InputError, quoted
from bpviz.locales import Message


def unfolded(table: Table) -> Table:
    """A year × month table, either way round, as a date and a value. Other tables as they are."""
    by_month = [(n, c) for c in table.columns if (n := month_number(c.name))]
    by_year = [(int(c.name), c) for c in table.columns if c.name.isdecimal() and len(c.name) == 4]
    others = [c for c in table.columns if not month_number(c.name)]
    years = next((column for column in others if periods.holds_years(column)), None)
    months = _first(periods.months_of, table.columns)
    if len(by_month) == 12 and years and len(years.distinct) == len(years.present):
        parts = [(_days(years.values, np.full(len(table), n)), column) for n, column in by_month]
    elif by_year and months is not None and len(table) == 12:
        parts = [(_days(np.full(len(table), year), months), column) for year, column in by_year]
    else:
        return table
    refuse_problems(column for _, column in parts)
    if any(column.kind != "number" for _, column in parts):
        return table
    days = np.concatenate([days for days, _ in parts])
    order = np.argsort(days, kind="stable")
    values = np.concatenate([column.values for _, column in parts])
    notes = [note for _, column in parts for note in column.notes][:1]
    return replace(
        table,
        columns=(Column("date", "date", days[order]), Column("value", "number", values[order])),
        lines=np.tile(table.lines, len(parts))[order],
        notes=(*table.notes, *notes, Message("reading.unfolded")),
    )


def time_columns(table: Table) -> list[Column]:
    """The columns that say when a row is, rather than what it holds."""
    years = [column for column in table.columns if periods.years_of(column) is not None]
    return [
        column
        for column in table.columns
        if column.kind == "date"
        or column in years
        or periods.months_of(column) is not None
        or (words.names_a_time(column.name) and periods.counts_periods(column))
        or (years and periods.quarters_of(column) is not None)
        or (years and periods.parts_of(column) is not None)
    ]


def series_from(table: Table, target: Column, window: int | None) -> Dataset:
    values, calendar, notes = ordered_series(table, target)
    return replace(windowed(values, target.name, window, calendar), notes=tuple(notes))


def ordered_series(table: Table, target: Column) -> tuple[Floats, Calendar | None, list[Message]]:
    """The target's values, oldest first. A hole would shift every window, so it is refused."""
    if target.kind != "number":
        raise InputError("reading.needs_numbers", column=quoted(target.name))
    when, dated = _moments(table, target)
    if (undated := np.isnan(when) & ~np.isnan(target.values)).any():
        raise InputError("reading.undated", line=int(table.lines[undated][0]))
    order = np.argsort(when, kind="stable")
    filled = np.flatnonzero(~np.isnan(target.values[order]))
    if not len(filled):
        raise InputError("reading.no_rows")
    kept = order[filled[0] : filled[-1] + 1]
    values, lines, when = target.values[kept], table.lines[kept], when[kept]
    if (holes := np.isnan(values)).any():
        raise InputError(
            "reading.hole", column=quoted(target.name), lines=some(lines[holes].tolist())
        )
    if len(twice := np.flatnonzero(np.diff(when) == 0)):
        first, second = lines[twice[0] : twice[0] + 2].tolist()
        raise InputError("reading.same_time", first=first, second=second)

    notes = [Message("reading.sorted")] if (np.diff(kept) < 0).any() else []
    if len(kept) < len(order):
        notes.append(Message("reading.trimmed", count=len(order) - len(kept)))
    calendar, gap = calendar_of(when.tolist()) if dated else (None, None)
    if gap:
        notes.append(Message("reading.uneven", line=int(lines[gap])))
    return values, calendar, notes


def _moments(table: Table, target: Column) -> tuple[Floats, bool]:
    """A number for each row that puts them in time order, and whether it is a day number."""
    columns = [column for column in time_columns(table) if column is not target]
    for column in columns:
        if column.kind == "date":
            refuse_problems([column])
            return column.values, True
    counter = next((column for column in columns if periods.counts_periods(column)), None)
    numbered = [column.values for column in columns if periods.holds_years(column)]
    years = numbered[0] if numbered else _first(periods.years_of, columns)
    months = _first(periods.months_of, columns)
    if years is not None:
        written = np.where(np.isnan(years), 0, np.arange(len(table)))
        filled = years[np.maximum.accumulate(written)]  # a year is often written once
        months = _first(periods.quarters_of, columns) if months is None else months
        if months is not None:
            days = _days(filled, months)
            if len(np.unique(days)) == len(days) or len(columns) == 2:
                return days, True
        elif (parts := _first(periods.parts_of, columns)) is not None:
            return 1000 * filled + parts, False
        elif len(np.unique(years)) == len(table) and not np.isnan(years).any():
            return _days(years, np.ones(len(table))), True
    if counter:
        return counter.values, False
    rows = _as_they_run([column for column in table.columns if column is not target], len(table))
    return (rows if months is None else np.where(np.isnan(months), np.nan, rows)), False


def _as_they_run(columns: Sequence[Column], count: int) -> Floats:
    """The file's order, unless periods that are not understood plainly run backwards."""
    rows = np.arange(count, dtype=np.float64)
    for column in columns:
        order, years = periods.rough_order(column), periods.years_of(column)
        if order is not None and count > 2 and (np.diff(order) < 0).all():
            return rows[::-1]
        if any(clue is not None and runs_backwards(clue) for clue in (order, years)):
            raise InputError("reading.backwards", column=quoted(column.name))
    return rows


def _first(read: Callable[[Column], Floats | None], columns: Sequence[Column]) -> Floats | None:
    return next((found for found in map(read, columns) if found is not None), None)


def _days(years: Floats, months: Floats) -> Floats:
    return np.array(
        [
            date(int(year), int(month), 1).toordinal() if year >= 1 and month >= 1 else np.nan
            for year, month in zip(years.tolist(), months.tolist(), strict=True)
        ],
        np.float64,
    )
