"""Columns of years, months, quarters and other periods, as numbers that grow with time."""

import re
from collections.abc import Callable
from datetime import date

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import month_number, part_number, quarter_month
from bpviz.data.reading import words
from bpviz.data.reading.columns import Column

_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:\s?[-–/]\s?(?:19|20)\d\d|/\d\d)?(?!\d)")


def holds_years(column: Column) -> bool:
    years = column.distinct
    return column.whole and len(years) > 0 and years[0] >= 1000 and years[-1] <= 2200


def counts_periods(column: Column) -> bool:
    """A period that stands twice is a slip to be named, as long as the rest count up or down."""
    if not column.whole or len(column.values) <= 2:
        return False
    steps = np.diff(column.values)
    in_step = max((steps == 1).mean(), (steps == -1).mean()) > 0.75
    return len(column.distinct) == len(column.values) or (
        bool(in_step) and len(column.distinct) > 0.85 * len(column.values)
    )


def years_of(column: Column) -> Floats | None:
    """Each row's year, also from a label such as "Ganjil 2021/2022"."""
    if column.kind == "number":
        return column.values if holds_years(column) and words.names_a_year(column.name) else None
    if not (words.names_a_time(column.name) or len(column.distinct) == len(column.values)):
        return None  # classes such as "before 2000" and "since 2000"
    return _by_label(column, lambda label: int(year[1]) if (year := _YEAR.search(label)) else None)


def months_of(column: Column) -> Floats | None:
    """Each row's month, from 1. A misspelt one is NaN, and does not hide the column."""
    if column.kind == "text" and 2 < len(column.labels) <= 24:
        known = sum(month_number(label) is not None for label in column.labels)
        if known > 0.75 * len(column.labels):
            return _by_label(column, lambda label: month_number(label) or np.nan)
    named = words.name_key(column.name) in ("month", "bulan", "bln", "bulanmonth")
    numbered = named and column.whole and set(column.distinct) <= set(range(1, 13))
    return column.values if numbered else None


def quarters_of(column: Column) -> Floats | None:
    """The month in which each row's quarter begins. A misspelt one is NaN."""
    named = words.names_a_quarter(column.name)
    known = sum(quarter_month(label, named) is not None for label in column.labels)
    stray = np.nan if known >= 3 and 2 * known > len(column.labels) else None
    return _by_label(column, lambda label: quarter_month(label, named) or stray)


def months_begun(column: Column) -> Floats | None:
    months = months_of(column)
    return quarters_of(column) if months is None else months


def first_days(years: Floats, months: Floats) -> Floats:
    return np.array(
        [
            date(int(year), int(month), 1).toordinal() if year >= 1 and month >= 1 else np.nan
            for year, month in zip(years.tolist(), months.tolist(), strict=True)
        ],
        np.float64,
    )


def parts_of(column: Column) -> Floats | None:
    """Each row's place in its year: a semester, a week."""
    if not words.names_a_part_of_a_year(column.name) or years_of(column) is not None:
        return None
    places = _by_label(column, part_number)
    return places if places is not None and not (places > 366).any() else None


def rough_order(column: Column) -> Floats | None:
    """For periods that are not understood: the year, month and first number in each label."""
    if column.kind == "number":
        years = holds_years(column) and np.ptp(column.distinct) < len(column.values)
        return (
            column.values if years or (column.whole and words.names_a_time(column.name)) else None
        )

    def place(label: str) -> float | None:
        year, rest = _YEAR.search(label), _YEAR.sub(" ", label)
        month = next(filter(None, map(month_number, re.findall(r"[A-Za-z]+", rest))), 0)
        if not (year or month or words.mentions_time(f"{column.name} {label}")):
            return None
        return ((int(year[1]) if year else 0) * 13 + month) * 1000 + (
            part_number(rest) or 0
        ) or None

    return _by_label(column, place)


def _by_label(column: Column, read: Callable[[str], float | None]) -> Floats | None:
    """None unless every value that the column holds can be read."""
    if column.kind == "date" or not len(column.distinct):
        return None
    numbers = []
    for value in column.distinct:
        if (number := read(column.text(value))) is None:
            return None
        numbers.append(number)
    places = np.searchsorted(column.distinct, column.values)  # NaN is last
    return np.array([*numbers, np.nan], np.float64)[places]
