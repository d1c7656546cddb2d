"""A series that is laid out with its months, quarters or years across the top."""

import re

from bpviz.data.dates import day_number, month_number, quarter_month, year_number
from bpviz.data.reading import periods, words
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.table import Table
from bpviz.data.reading.unfolding import side_column


def periods_across(table: Table, reading: Reading) -> dict[str, int]:
    """The columns that hold it, each with its month, year or day number. Empty if there is none."""
    own_names = (reading.target or ()) + (reading.inputs or ())
    if reading.task in ("classes", "numbers") or any(map(table.find, own_names)):
        return {}
    # A name that stands twice was given a number, and is a period that stands twice.
    names = {c.name: re.sub(r" \(\d\)$", "", c.name) for c in table.columns if c.named}
    months = {name: n for name, text in names.items() if (n := month_number(text, bare=True))}
    quarters = {name: n for name, text in names.items() if (n := quarter_month(text, bare=True))}
    across = months if len(months) >= 9 else quarters if len(quarters) == 4 else {}
    if across and (side := side_column(table, across)):
        return across if 2 * len(side.distinct) > len(side.present) else {}
    years = _years(names)
    if years and (side := side_column(table, years)):
        whole_year = 4 if periods.months_of(side) is None else 9
        return years if whole_year <= len(table) < 2 * len(side.distinct) else {}
    if len(table) > 1:
        return {}
    days = {name: int(day) for name, text in names.items() if (day := day_number(text))}
    return days if len(days) > 3 else years if len(years) > 3 else {}


def _years(names: dict[str, str]) -> dict[str, int]:
    """Also "Panen 2015" and "Panen 2016", but not "Suhu 2015" and "Hujan 2015"."""
    years = {name: year for name, text in names.items() if (year := year_number(text))}
    worded = {
        name: (words.name_key(found[1] + found[3]), int(found[2]))
        for name, text in names.items()
        if name not in years and (found := re.fullmatch(r"(\D*)((?:19|20)\d\d)(\D*)", text))
    }
    alike = len({rest for rest, _ in worded.values()}) == 1
    if years or (alike and len(worded) > 1):
        years |= {name: year for name, (_, year) in worded.items()}
    return years
