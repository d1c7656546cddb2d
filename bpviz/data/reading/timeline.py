"""Putting a series in time order, with one value for each period."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import Calendar, period_numbers, runs_backwards
from bpviz.data.reading import periods, words
from bpviz.data.reading.columns import Column, carried_forward, refuse_problems
from bpviz.data.reading.table import Table
from bpviz.errors import InputError, quoted, some
from bpviz.locales import Message

GAPS = ("reading.hole", "reading.missing_period")  # the stops that `fill_gaps` puts right
SLIPS = 0.02  # a table is still in date order if so few of its steps go the other way


class Series(NamedTuple):
    values: Floats  # oldest first
    calendar: Calendar | None
    days: Floats | None  # each value's day number, if the rows are dated
    notes: list[Message]


class _Clock(NamedTuple):
    when: Floats  # a number for each row that puts them in time order
    column: Column | None = None  # where it is written; None if it is only the rows' order
    dated: bool = False  # whether the numbers are day numbers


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


def row_days(table: Table, target: Column) -> Floats | None:
    """When each row of a table is. Of several date columns, one that is in order comes first."""
    dates = [c.values for c in table.columns if c.kind == "date" and not c.problem]
    if dates := [days for days in dates if (days >= 2).any()]:  # times of day are on day 1
        return next(filter(time_order, dates), dates[0])
    columns = [column for column in time_columns(table) if column is not target]
    _, years = _first(periods.years_of, columns)
    if years is None:
        return None
    months = _first(periods.months_begun, columns)[1]
    with suppress(ValueError):  # a number that is no month
        return periods.first_days(
            carried_forward(years), np.ones(len(table)) if months is None else months
        )
    return None


def time_order(days: Floats) -> str:
    """Which way dated rows run, or "" if in no order. Several rows may share a day."""
    steps = np.diff(days[~np.isnan(days)])
    later, earlier = (steps > 0).sum(), (steps < 0).sum()
    if min(later, earlier) > SLIPS * max(later, earlier) or max(later, earlier) < 2:
        return ""
    return "oldest_first" if later > earlier else "newest_first"


def ordered_series(table: Table, target: Column, fill_gaps: bool) -> Series:
    """A gap would shift every window after it, so it stops the reading unless it is filled."""
    if target.kind != "number":
        raise InputError("reading.needs_numbers", column=quoted(target.name))
    clock = _clock(table, target)
    if (undated := np.isnan(clock.when) & ~np.isnan(target.values)).any():
        raise InputError("reading.undated", line=int(table.lines[undated][0]))
    order = np.argsort(clock.when, kind="stable")
    filled = np.flatnonzero(~np.isnan(target.values[order]))
    if not len(filled):
        raise InputError("reading.no_rows")
    rows = order[filled[0] : filled[-1] + 1]
    values, lines, when = target.values[rows], table.lines[rows].tolist(), clock.when[rows]

    def around(step: int) -> dict[str, object]:
        cells = [table.cell(clock.column or target, int(row)) for row in rows[step : step + 2]]
        return {"first": lines[step], "second": lines[step + 1], "cell": cells[0], "next": cells[1]}

    if len(twice := np.flatnonzero(np.diff(when) == 0)):
        where = around(twice[0])
        across = where["first"] == where["second"]
        raise InputError("reading.same_time_across" if across else "reading.same_time", **where)
    notes = [Message("reading.sorted")] if (np.diff(rows) < 0).any() else []
    if len(rows) < len(order):
        notes.append(Message("reading.trimmed", count=len(order) - len(rows)))
    places, every = period_numbers(when) if clock.dated else (when - when[0], None)
    if len(jumps := np.flatnonzero(np.diff(places) != 1)):
        if not _lacks_periods(places, every, when):
            notes += [Message("reading.uneven", line=lines[jumps[0] + 1])] * clock.dated
            places, every = np.arange(len(rows), dtype=np.float64), None
        elif not fill_gaps:
            count = int(places[jumps[0] + 1] - places[jumps[0]]) - 1
            raise InputError("reading.missing_period", count=count, **around(jumps[0]))
    if len(holes := np.flatnonzero(np.isnan(values))) and not fill_gaps:
        cell, empty = table.cell(target, int(rows[holes[0]])), some([lines[n] for n in holes])
        raise InputError("reading.hole", column=quoted(target.name), lines=empty, cell=cell)
    spread = np.full(int(places[-1]) + 1, np.nan)
    spread[places.astype(np.int64)] = values
    if count := int(np.isnan(spread).sum()):
        notes.append(Message("reading.gaps_filled", count=count))
    calendar = Calendar(date.fromordinal(int(when[0])), every) if every else None
    dated = clock.dated and len(spread) == len(when) and when[0] >= 2  # times of day are on day 1
    return Series(carried_forward(spread), calendar, when if dated else None, notes)


def _lacks_periods(places: Floats, every: str | None, days: Floats) -> bool:
    """Whether steps that are uneven are even ones with gaps. A market's closed days are no gaps."""
    if (places % 1).any() or (np.diff(places) == 1).mean() <= 0.5 or places[-1] > 3 * len(places):
        return False
    if every == "day":
        weekdays = np.bincount(days.astype(np.int64) % 7, minlength=7)
        return bool(weekdays.min() >= weekdays.max() / 2)
    return not (days % 1).any()  # a logger's clock skips a beat now and then


def _clock(table: Table, target: Column) -> _Clock:
    columns = [column for column in time_columns(table) if column is not target]
    for column in columns:
        if column.kind == "date":
            refuse_problems([column])
            return _Clock(column.values, column, dated=True)
    counter = next((column for column in columns if periods.counts_periods(column)), None)
    year, years = _first(lambda c: c.values if periods.holds_years(c) else None, columns)
    if years is None:
        year, years = _first(periods.years_of, columns)
    month, months = _first(periods.months_of if years is None else periods.months_begun, columns)
    if years is not None:
        filled = carried_forward(years)  # a year is often written once
        part, parts = _first(periods.parts_of, columns)
        if months is not None:
            days = periods.first_days(filled, months)
            if len(np.unique(days)) == len(days) or len(columns) == 2:
                return _Clock(days, month, dated=True)
        elif parts is not None:
            return _Clock(_counted_on(filled, parts), part)
        elif not np.isnan(years).any() and _is_yearly(years, alone=len(columns) == 1):
            return _Clock(periods.first_days(years, np.ones(len(table))), year, dated=True)
    if counter:
        return _Clock(counter.values, counter)
    rows = _as_they_run([column for column in table.columns if column is not target], len(table))
    if months is None:
        return _Clock(rows)
    steps = np.diff(months, prepend=months[0]) % 12
    if (steps == 1).mean() > 0.75 and not np.isnan(steps).any():
        return _Clock(np.cumsum(steps), month)
    return _Clock(np.where(np.isnan(months), np.nan, rows))


def _is_yearly(years: Floats, alone: bool) -> bool:
    """One row a year, but for slips. Several rows in every year are its months or its terms."""
    counts = np.unique(years, return_counts=True)[1]
    return bool(counts.max() == 1 or (alone and (counts == 1).mean() >= 0.5 and len(counts) > 2))


def _counted_on(years: Floats, parts: Floats) -> Floats:
    """Semesters or weeks, counted on from year to year. Some years have a 53rd week."""
    when, before = np.full(len(years), np.nan), 0.0
    usual = min(52, np.nanmax(parts))
    for year in np.unique(years[~np.isnan(years)]):
        own = years == year
        when[own] = before + parts[own] + usual * (year - np.nanmin(years))
        before += max(0, np.nanmax([usual, *parts[own]]) - usual)
    return when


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


def _first(
    read: Callable[[Column], Floats | None], columns: Sequence[Column]
) -> tuple[Column | None, Floats | None]:
    return next(((c, found) for c in columns if (found := read(c)) is not None), (None, None))
