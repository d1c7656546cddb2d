"""How each column is written: its type, decimal mark, missing marks and date order."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dates import day_number, days_from_numbers, month_number, school_year, year_number
from bpviz.data.reading import words
from bpviz.data.reading.cells import AS_A_DAY, AS_A_TIME, AS_TWO_CELLS, Cells
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.description import Format
from bpviz.data.reading.numerals import MARKS, is_missing, looks_numeric

MISSING_CODES = (8888, 9999, -999, -9999)
MOST_GROUPS = 200


def guess_formats(
    written: Sequence[Cells],
    named: Sequence[Format],
    reading: Reading,
    nominal: Collection[str],
    commas_separate: bool,
) -> list[Format]:
    """`nominal` are the names of columns that hold labels, however much they look like numbers."""
    labelled = {words.name_key(name) for name in nominal}
    by_month = sum(month_number(form.name, bare=True) is not None for form in named) >= 9
    forms = [
        _as_labels(cells, form)
        if words.name_key(form.name) in labelled
        else _with_kind(cells, form, reading, by_month)
        for cells, form in zip(written, named, strict=True)
    ]
    pairs = list(zip(written, forms, strict=True))
    marks = {mark for cells, form in pairs if form.kind == "number" for mark in cells.marks()}
    file_mark = marks.pop() if len(marks) == 1 else None
    found = []
    for cells, form in pairs:
        if form.kind == "number":
            mark = _decimal_mark(cells, reading, file_mark, commas_separate)
            form = _with_codes(cells, replace(form, decimal_mark=mark), reading)
        found.append(replace(form, fills_down=_is_written_once_a_group(cells, form)))
    return found


def _with_kind(cells: Cells, form: Format, reading: Reading, by_month: bool) -> Format:
    chosen = set(reading.missing or ())
    sample = [cell for cell in cells.sample if not is_missing(cell) and cell.strip() not in chosen]
    numeric = cells.mostly_numbers or (bool(chosen - {""}) and all(map(looks_numeric, sample)))
    written = [cell for cell, _ in cells.shapes.examples] if numeric else list(cells.counts)
    missing = {cell.strip() for cell in written if is_missing(cell)} | chosen
    form = replace(form, missing_marks=tuple(sorted(missing)))
    filled = [cell for cell in written if cell.strip() not in missing]

    beside_months = by_month and form.place < 3 and not month_number(form.name, bare=True)
    if (words.dates_by_year(form.name) or beside_months) and _are_dressed_years(sample):
        return replace(form, kind="year")
    if time := next(filter(AS_A_TIME.fullmatch, filled), None):
        return replace(
            form, kind="time" if words.names_a_time(form.name) and ":" in time else "number"
        )
    if (
        numeric
        and filled
        and all(n and not n.unit for c, n in cells.shapes.examples if c in filled)
    ):
        counted = (
            words.names_a_date(form.name) and days_from_numbers(cells.numbers(".")) is not None
        )
        return replace(form, kind="day_count" if counted else "number")
    if dated := _as_dates(cells, form, sample, reading):
        return dated
    if numeric and filled:
        labels = _are_codes(cells, form) or _are_ranks(cells, form)
        return _as_labels(cells, form, chosen) if labels else replace(form, kind="number")
    spoiled = 2 * sum(bool(AS_A_DAY.fullmatch(cell)) for cell in sample) > len(sample)
    joined = 2 * sum(bool(AS_TWO_CELLS.fullmatch(cell)) for cell in sample) > len(sample)
    if not filled or joined or (spoiled and not words.names_a_time(form.name)):
        return replace(form, kind="number")
    return _as_labels(cells, form, chosen)


def _as_labels(cells: Cells, form: Format, chosen: Collection[str] = ()) -> Format:
    missing = {cell.strip() for cell in cells.counts if is_missing(cell, among_numbers=False)}
    signs = {"-"} if "+" in cells.counts else set()  # then "-" is its opposite, not a missing value
    return replace(form, kind="text", missing_marks=tuple(sorted({*(missing - signs), *chosen})))


def _are_dressed_years(sample: list[str]) -> bool:
    """Such as 2.015, "2024*" and "Tahun 2015". One may be a slip, or the word for a total."""
    years = [cell for cell in sample if year_number(cell)]
    dressed = any(not re.fullmatch(r"\d{4}|\d[.,]?\d{0,2}", cell.strip()) for cell in years)
    return dressed and len(years) >= 0.75 * len(sample)


def _are_codes(cells: Cells, form: Format) -> bool:
    """Tickets such as 277286 and "PC 17599", or seats such as 12A."""
    numerals = cells.shapes.numerals
    if any(numeral.mark or numeral.ambiguous for _, numeral in numerals):
        return False
    lettered = [
        c for c in cells.counts if c.isupper() and re.search(r"\d", c) and not is_missing(c)
    ]
    many = (
        len(lettered) >= max(3, len(cells.counts) / 20) and len({n.unit for _, n in numerals}) != 2
    )
    one_unit = all(n and n.unit == numerals[0][1].unit for c, n in cells.shapes.examples if c)
    return not one_unit and (many or words.names_an_id(form.name))


def _are_ranks(cells: Cells, form: Format) -> bool:
    """A few labels that come again and again, such as 0, 1, 2, 3+ or 1st, 2nd, 3rd."""
    counts = {cell: n for cell, n in cells.counts.items() if cell.strip() not in form.missing_marks}
    if len(counts) > 20:
        return False
    numerals = [numeral for _, numeral in cells.shapes.numerals]
    if strays := [cell for cell in counts if not looks_numeric(cell)]:
        whole = not any(numeral.value(None) % 1 for numeral in numerals)
        return whole and len(counts) - len(strays) <= 10 and all(counts[c] > 2 for c in strays)
    return len({n.unit for n in numerals} - {""}) > 1 and len(counts) <= len(cells.lines) / 2


def _as_dates(cells: Cells, form: Format, sample: list[str], reading: Reading) -> Format | None:
    first = [words.tidy(cell) for cell in sample[:3]]
    known = sum(bool(day_number(text) or day_number(text, day_first=False)) for text in first)
    if not known or known < len(first) - 1:
        return None
    filled = [cell for cell in cells.counts if cell.strip() not in form.missing_marks]
    if all(map(school_year, first)) and any(cells.counts[cell] > 1 for cell in filled):
        return None  # a year of several rows is a label
    orders = ["day_first"]
    if any(re.match(r"\d\d?[-/.]\d\d?[-/.]", cell.strip()) for cell in sample):
        orders = [reading.date_order] if reading.date_order else ["day_first", "month_first"]
    readings = {
        order: np.array([*map(cells.days(order == "day_first").get, filled)], np.float64)
        for order in orders
    }
    best = min(readings, key=lambda order: _unevenness(readings[order]))
    if (unread := np.isnan(readings[best])).any():
        strays = (cell for cell, bad in zip(filled, unread, strict=True) if bad)
        if any(map(looks_numeric, strays)):
            return replace(form, kind="number")  # a spreadsheet made dates of some numbers
        return None if unread.mean() > 0.5 else replace(form, kind="date", date_order=best)
    possible = [days for days in readings.values() if not np.isnan(days).any()]
    differ = len({np.argsort(days).tobytes() for days in possible}) > 1
    in_doubt = differ and not any(map(_in_order, possible))
    return replace(form, kind="date", date_order=None if in_doubt else best)


def _unevenness(days: Floats) -> tuple[int, bool, float]:
    """01/02/2020 may be day first or month first. The right reading has the more even steps."""
    steps = np.diff(np.sort(days))
    # Twelve firsts of the month also read as 1 to 12 January, which is the rarer table.
    twelve_days = len(days) == 12 and np.ptp(days) == 11
    spread = np.inf if twelve_days else np.ptp(steps) if len(steps) else 0
    return int(np.isnan(days).sum()), not _in_order(days), spread


def _in_order(days: Floats) -> bool:
    steps = np.diff(days)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _decimal_mark(
    cells: Cells, reading: Reading, file_mark: str | None, commas: bool
) -> str | None:
    """What the column shows, or else the user, the other columns, the currency, the separator."""
    own, numerals = cells.marks(), cells.shapes.numerals
    if len(own) == 1:
        return own.pop()
    chosen = MARKS.get(reading.decimal_mark or "")
    if own or not any(numeral.ambiguous for _, numeral in numerals):
        return chosen if own else None
    if powered := next(
        filter(None, (re.search(r"([.,])\d+[eE][-+]?\d", c) for c, _ in numerals)), None
    ):
        return powered[1]  # 2.015e3 is 2015, whatever the other columns have
    unit = max(numeral.unit for _, numeral in numerals)
    if mark := chosen or file_mark or {"rp": ",", "idr": ",", "$": ".", "usd": "."}.get(unit):
        return mark
    if not commas or any("," in cell for cell, _ in numerals):
        return None
    # Programs write 1.25 and 950, or 1.250 and 950.000; 1.250 beside 950 has thousands.
    bare = any("." not in cell and numeral.by_point for cell, numeral in numerals)
    return None if bare and any(re.search(r"\.\d\d0\s*$", c) for c in cells.counts) else "."


def _with_codes(cells: Cells, form: Format, reading: Reading) -> Format:
    if reading.missing is not None:
        return form
    codes = far_codes(cells.numbers(form.decimal_mark))
    return replace(form, missing_marks=(*form.missing_marks, *map(str, codes)))


def far_codes(values: Floats) -> list[int]:
    """Weather stations write 8888, 9999 or −999 for a value that they did not measure."""
    codes = [code for code in MISSING_CODES if code in values]
    others = values[~np.isin(values, codes) & np.isfinite(values)] if codes else values[:0]
    if not len(others):
        return []
    return [
        code
        for code in codes
        if code < 0 <= others.min()
        or np.abs(others - code).min() > max(3 * np.ptp(others), abs(code) / 2)
    ]


def _is_written_once_a_group(cells: Cells, form: Format) -> bool:
    """Each label stands once, at the top of a run of empty cells."""
    if form.kind not in ("text", "number") or "" not in form.missing_marks:
        return False
    if not cells.sample[0].strip() or 2 * sum(not c.strip() for c in cells.sample) < len(
        cells.sample
    ):
        return False
    written = {row: cell for row, cell in enumerate(cells.unpack()) if cell.strip()}
    sizes = np.diff([*written, len(cells.lines)])
    labels = list(written.values())
    if not 2 <= len(labels) <= MOST_GROUPS or any(map(is_missing, labels)) or np.median(sizes) < 2:
        return False
    if form.kind == "number":  # numbered classes or years, and no measurement that is seldom taken
        numbers = cells.numbers(form.decimal_mark)[list(written)]
        return bool(not (numbers % 1).any() and (np.diff(numbers) == 1).all())
    even = sizes.min() > 1 and sizes.max() <= 3 * sizes.min()
    once = len(set(labels)) == len(labels)
    return bool(even or (once and not words.names_a_remark(form.name) and sizes.min() > 1))
