"""Dates as people write them in English and Indonesian, and the calendar of a series."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats

_MONTH_NAMES = (
    "jan january januari",
    "feb febr february februari peb pebruari",
    "mar march maret mrt",
    "apr april",
    "may mei",
    "jun june juni",
    "jul july juli",
    "aug august agu ags agt agst agts agus agust agustus augustus",
    "sep sept september",
    "oct october okt oktober",
    "nov november nop nopember",
    "dec december des desember",
)
MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, start=1) for name in names.split()}
_MONTH_WORDS = ("bulan", "bln", "month", "ke")
_QUARTERS = {"1": 1, "2": 4, "3": 7, "4": 10, "i": 1, "ii": 4, "iii": 7, "iv": 10}
_PARTS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "ganjil": 1, "gasal": 1, "genap": 2}

_YEAR, _GAP = r"(?P<year>[12]\d{3})", r"[-/., ]{1,2}"
_QUARTER = r"(?:q|tw|triw|triwulan|kuartal|quarter)[-. ]{0,2}(?P<quarter>[1-4]|i{1,3}|iv)"
_CLOCK = r"(?:[ t](?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?[-\d.:+z]*)?"
_FOOTNOTE = r"(?: ?(?:[*†¹²³⁴]+|\(?[a-z]\)?|\(\*+|[ (]\d(?=\))|\([a-z ]+)\)?)?"  # 2024*, 2023 r)
# Once it is taken for a fraction, 2.010 loses its zero.
_DRESSED_YEAR = re.compile(
    rf"(?:(?:tahun|thn|th|year)\.? ?)?([12])(?:[.,]?(\d{{3}})|[.,](\d\d?))?{_FOOTNOTE}"
)
_SPELLINGS = [
    re.compile(spelling + _CLOCK + r"(?: ?\*+\)?)?")
    for spelling in (
        rf"{_YEAR}(?:{_GAP}|m)(?P<month>\d\d?|[a-z]+)(?:{_GAP}(?P<day>\d\d?))?",
        r"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>[12]\d{3}|\d\d)",
        rf"(?:(?P<day>\d\d?){_GAP})?(?P<month>[a-z]+){_GAP}(?P<year>[12]\d{{3}}|\d\d)",
        rf"(?P<month>[a-z]+){_GAP}(?P<day>\d\d?){_GAP}{_YEAR}",
        rf"(?P<month>\d\d?)[-/]{_YEAR}",
        rf"{_YEAR}[- ]?{_QUARTER}",
        rf"{_QUARTER}{_GAP}{_YEAR}",
    )
]

_SERIAL_ZERO = date(1899, 12, 30)

MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
DAYS_IN = {"week": 7, "day": 1}


def month_number(text: str, bare: bool = False) -> int | None:
    """Of "Agst", "Des*" or "Januari/January" or, where a `bare` number will do, of "Bulan 3"."""
    parts = [p for p in re.findall(r"[^\W\d_]+|[0-9]+", text[:40].lower()) if p not in _MONTH_WORDS]
    named = any(part in MONTHS for part in parts)
    months = {
        int(part) if part.isascii() and part.isdigit() else MONTHS.get(part, 0) for part in parts
    }
    month = months.pop() if len(months) == 1 and (named or (bare and len(parts) == 1)) else 0
    return month if 1 <= month <= 12 else None


def year_number(text: str) -> int | None:
    """Of 2015, 2.015, "2024*" or "Tahun 2015"."""
    found = _DRESSED_YEAR.fullmatch(text.strip().lower())
    year = int((found[1] + (found[2] or found[3] or "")).ljust(4, "0")) if found else 0
    return year if 1700 <= year <= 2100 else None


def quarter_month(text: str, bare: bool) -> int | None:
    """The first month of "TW II" or, where a `bare` number will do, of "II"."""
    found = re.fullmatch(_QUARTER, text.lower())
    return _QUARTERS.get(found["quarter"] if found else text.lower() if bare else "")


def part_number(text: str) -> int | None:
    """The number in "Minggu ke-3", "Semester II" or "Genap"."""
    parts = re.findall(r"[0-9]{1,9}|[a-z]+", text.lower())
    numbers = (int(part) if part.isdigit() else _PARTS.get(part) for part in parts)
    return next((number for number in numbers if number is not None), None)


def school_year(text: str) -> float | None:
    """2021/2022 or 2021/22, as the day number of its first year."""
    found = re.fullmatch(rf"{_YEAR} ?[-–/] ?(\d\d|\d{{4}})", text)
    if found and str(int(found["year"]) + 1).endswith(found[2]):
        return date(int(found["year"]), 1, 1).toordinal()
    return None


def runs_backwards(moments: Floats) -> bool:
    """Most steps go down. A few may go up, as from January to December."""
    steps = np.diff(moments[~np.isnan(moments)])
    return bool((steps < 0).sum() > 2 * (steps > 0).sum())


def day_number(text: str, day_first: bool = True) -> float | None:
    """Days since the year 1, with the time as a fraction. None if `text` is no date."""
    found = next(filter(None, (spelling.fullmatch(text.lower()) for spelling in _SPELLINGS)), None)
    if not found:
        return school_year(text)
    part = {name: value for name, value in found.groupdict().items() if value}
    if "either" in part:
        pair = part["either"], part["other"]
        part["day"], part["month"] = pair if day_first else reversed(pair)
    year = int(part["year"])
    if year < 100:
        year += 1900 if year >= 50 else 2000
    try:
        month = _QUARTERS.get(part.get("quarter", "")) or MONTHS.get(part["month"])
        day = date(year, month or int(part["month"]), int(part.get("day", 1)))
    except ValueError:
        return school_year(text)
    hour, minute, second = (int(part.get(name, 0)) for name in ("hour", "minute", "second"))
    return day.toordinal() + (hour + (minute + second / 60) / 60) / 24


def day_text(day: float) -> str:
    """What `day_number` reads back, to the second."""
    moment = datetime.fromordinal(int(day)) + timedelta(seconds=round(day % 1 * 86_400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def days_from_numbers(numbers: Floats) -> Floats | None:
    """Dates that lost their look: a spreadsheet's serial numbers, or 20150131, or 201501."""
    if ((numbers > 18_000) & (numbers < 73_000)).all():  # the years 1950 to 2100
        return numbers + _SERIAL_ZERO.toordinal()
    texts = (f"{number:.0f}" for number in numbers)
    days = [day_number(f"{text[:4]}-{text[4:6]}-{text[6:] or 1}") for text in texts]
    return None if None in days else np.array(days, np.float64)


class Calendar(NamedTuple):
    """Evenly spaced periods."""

    start: date
    every: str  # a key of MONTHS_IN or DAYS_IN

    def day(self, place: int) -> date:
        """The day on which period `place`, from 0, begins."""
        if self.every in DAYS_IN:
            return self.start + timedelta(place * DAYS_IN[self.every])
        year, month = divmod(_months(self.start) + place * MONTHS_IN[self.every], 12)
        return date(year, month + 1, 1)

    def label(self, place: int) -> str:
        try:
            text = self.day(place).isoformat()
        except (ValueError, OverflowError):  # past the year 9999
            return str(place + 1)
        return text[: {"year": 4, "quarter": 7, "month": 7}.get(self.every)]


def period_numbers(days: Floats) -> tuple[Floats, str | None]:
    """Sorted day numbers counted in their shortest step, with that step's name if it has one."""
    counted, units = days, DAYS_IN
    if len(days) > 1 and np.diff(days).min() >= 20:  # a month's last or first working day will do
        months = np.array([_months(date.fromordinal(int(day))) for day in days], np.float64)
        if np.diff(months).all():
            counted, units = months, MONTHS_IN
    step = np.diff(counted).min() if len(days) > 1 else 1
    every = next((name for name, size in units.items() if size == step and len(days) > 1), None)
    return ((counted - counted[0]) / step).round(3), every


def _months(day: date) -> int:
    return 12 * day.year + day.month - 1
