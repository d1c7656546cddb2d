"""The series that a forecast continues, once a file of newer values has joined the trained one."""

from datetime import date

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.data.dates import DAYS_IN, MONTHS_IN, Calendar, day_number
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.columns import refuse_problems
from bpviz.data.reading.guess.across import periods_across
from bpviz.data.reading.guess.roles import likeliest_target
from bpviz.data.reading.new_rows import without_codes
from bpviz.data.reading.table import Table
from bpviz.data.reading.timeline import Series, ordered_series
from bpviz.data.reading.unfolding import unfolded
from bpviz.data.series import series_values
from bpviz.errors import InputError, quoted
from bpviz.locales import Message


def continued_series(table: Table, data: Dataset, fill_gaps: bool) -> Series:
    """A whole window of values stands alone. Fewer follow the values that were trained on."""
    old, new = series_values(data), newer_series(table, data, fill_gaps)
    if len(new.values) >= data.window:
        return new
    before = values_before(new, data)
    if not data.window - len(new.values) <= before <= len(old):
        raise InputError("data.too_few_values", count=len(new.values), window=data.window)
    note = Message("data.continued", count=len(new.values), before=before)
    values: Floats = np.concatenate([old[:before], new.values])
    return Series(values, data.calendar, None, [note, *new.notes])


def newer_series(table: Table, data: Dataset, fill_gaps: bool) -> Series:
    """The table's own values of the quantity that `data` is a series of."""
    table = unfolded(table, periods_across(table, Reading()))
    column = table.find(data.target_names[0])
    if column is None:
        guess = likeliest_target(table, Reading(task="series"))
        if guess.reason not in ("only", "market") or guess.targets[0].kind == "date":
            raise InputError("data.lacks_columns", names=quoted(data.target_names[0]))
        column = guess.targets[0]
    refuse_problems([column])
    return ordered_series(table, without_codes(column, series_values(data)), fill_gaps)


def values_before(new: Series, data: Dataset) -> int:
    """How many periods of `data` precede `new`. More than it has, if some are missing between."""
    count = len(data) + data.window
    start = new.calendar.start.toordinal() if new.calendar else None
    day = start if new.days is None else float(new.days[0])
    if day is None:
        return count
    if data.calendar:
        return _place(data.calendar, date.fromordinal(int(day)))
    dates = next(iter(data.ids.values()), ())  # of a series with uneven steps, such as a market's
    return count - sum((day_number(text) or 0) >= day for text in dates)


def _place(calendar: Calendar, day: date) -> int:
    start = calendar.start
    if calendar.every in DAYS_IN:
        return (day - start).days // DAYS_IN[calendar.every]
    return (12 * (day.year - start.year) + day.month - start.month) // MONTHS_IN[calendar.every]
