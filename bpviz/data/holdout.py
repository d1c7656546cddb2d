"""The test rows that a user chooses: the last few, those from a date on, or a second file's."""

from dataclasses import replace
from datetime import date

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.data.dataset import MAX_ROWS, Dataset
from bpviz.data.dates import MONTHS_IN, day_number, day_text, year_number
from bpviz.data.reading.choices import Guessed, Name
from bpviz.data.reading.description import spans
from bpviz.data.split import oldest_first
from bpviz.errors import InputError
from bpviz.fields import Choices, Field, Whole
from bpviz.locales import Message


class Day(Field[str]):
    """A date, a month or a year. 01/02/2024 is refused, since it has two readings."""

    allowed = Message("holdout.a_day")

    def read(self, value: object) -> str | None:
        text = str(value).strip()[:40]
        if year := year_number(text):
            return date(year, 1, 1).isoformat()
        days = {day_number(text, day_first) for day_first in (True, False)}
        known = [day for day in days if day and day < date.max.toordinal()]
        return day_text(known[0]) if len(known) == 1 else None


class Holdout(Choices):
    """With `test_file`, these are the keywords of `load` that choose the test rows."""

    test_last = Guessed(Whole(1, 1, MAX_ROWS))
    test_from = Guessed(Day(""))
    test_sheet = Guessed(Name(""))  # of the test file


def with_test_rows(data: Dataset, rows: Ints) -> Dataset:
    """`rows` count from 0."""
    return replace(data, test_rows=spans((rows + 1).tolist()))


def with_last(data: Dataset, count: int) -> Dataset:
    """In a table that has its newest row on top, the last in time are the first in the file."""
    if count >= len(data):
        key = "holdout.too_many_periods" if data.window else "holdout.too_many"
        raise InputError(key, count=count, most=len(data) - 1, window=data.window)
    return with_test_rows(data, oldest_first(data, np.arange(len(data)))[-count:])


def from_day(data: Dataset, text: str) -> Dataset:
    days, first = _every_day(data), day_number(text) or 0
    if data.calendar and data.calendar.every in MONTHS_IN:  # any day of a month stands for it
        first = date.fromordinal(int(first)).replace(day=1).toordinal()
    if not days.min() < first <= days.max():
        ends = {"first": day_text(days.min()), "last": day_text(days.max())}
        raise InputError("holdout.outside", day=text, **ends)
    return with_test_rows(data, np.flatnonzero(days >= first))


def first_of_last(data: Dataset, count: int) -> str:
    """The day on which the last `count` rows begin, or a later one if no row would be left."""
    days = np.sort(_every_day(data))
    later = days[days > days[0]]
    return day_text((later if len(later) else days)[-count:][0])


def _every_day(data: Dataset) -> Floats:
    days = pattern_days(data)
    if days is None:
        raise InputError("holdout.no_dates")
    if np.isnan(days).any():
        raise InputError("holdout.undated", count=int(np.isnan(days).sum()))
    return days


def pattern_days(data: Dataset) -> Floats | None:
    """Each pattern's day number, or its target's. A saved experiment has them among its IDs."""
    if calendar := data.calendar:
        places = range(data.window, data.window + len(data))
        return np.array([calendar.day(place).toordinal() for place in places], np.float64)
    if data.days is not None:
        return data.days
    for cells in data.ids.values():
        # As an ID, a table's date stands as it was written, which may have two readings.
        days = (Day("").read(cell) if day_number(cell) else None for cell in cells)
        if day_number(cells[-1]) and all(texts := list(days)):
            return np.array([day_number(text or "") for text in texts], np.float64)
    return None


def dates_in_order(data: Dataset, rows: Ints) -> list[str]:
    """Those of a table in date order, for these rows. Any other table has none."""
    days = pattern_days(data) if data.time_order else None
    if days is None or np.isnan(days[rows]).any():
        return []
    return [day_text(day) for day in days[rows].tolist()]


def split_alike(old: Dataset, new: Dataset) -> Dataset:
    """`new` is `old` read another way. It keeps the dates' order and the test rows."""
    if old.window and new.window:
        return with_last(new, len(old.chosen_test)) if old.test_rows else new
    if old.window or new.window:
        return new
    return replace(new, test_rows=old.test_rows, time_order=old.time_order, days=old.days)
