"""Time in a table: years beside months, years across months, and putting a series in order."""

from dataclasses import replace
from datetime import date

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.data.dates import Calendar, calendar_of, month_number
from bpviz.data.reading import words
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
    years = next((column for column in others if _holds_years(column)), None)
    months = next((m for column in table.columns if (m := _months(column)) is not None), None)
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
    return [
        column
        for column in table.columns
        if column.kind == "date"
        or _months(column) is not None
        or (_holds_years(column) and words.names_a_year(column.name))
        or (words.names_a_time(column.name) and _counts_periods(column))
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
    years = next((column for column in columns if _holds_years(column)), None)
    months = next((m for column in columns if (m := _months(column)) is not None), None)
    if years and months is not None:
        written = np.where(np.isnan(years.values), 0, np.arange(len(table)))
        days = _days(years.values[np.maximum.accumulate(written)], months)  # a year is written once
        if len(np.unique(days)) == len(days) or len(columns) == 2:
            return days, True
    elif years and len(years.distinct) == len(table):
        return _days(years.values, np.ones(len(table))), True
    counter = next((column for column in columns if _counts_periods(column)), None)
    return (counter.values if counter else np.arange(len(table), dtype=np.float64)), False


def _counts_periods(column: Column) -> bool:
    return column.whole and len(column.distinct) == len(column.values) > 2


def _holds_years(column: Column) -> bool:
    years = column.distinct
    return column.whole and len(years) > 0 and years[0] >= 1000 and years[-1] <= 2200


def _months(column: Column) -> Floats | None:
    """Each row's month, from 1, if the column holds months."""
    if column.kind == "text" and 2 < len(column.labels) <= 24:
        numbers = [month_number(label) for label in column.labels]
        if all(numbers):
            by_label = np.array([*numbers, np.nan], np.float64)
            return by_label[np.nan_to_num(column.values, nan=-1).astype(np.int64)]
    named = words.name_key(column.name) in ("month", "bulan", "bln")
    return (
        column.values
        if named and column.whole and set(column.distinct) <= set(range(1, 13))
        else None
    )


def _days(years: Floats, months: Floats) -> Floats:
    return np.array(
        [
            date(int(year), int(month), 1).toordinal() if year >= 1 and month >= 1 else np.nan
            for year, month in zip(years.tolist(), months.tolist(), strict=True)
        ],
        np.float64,
    )
