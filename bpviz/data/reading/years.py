"""Years that a spreadsheet gave a thousands mark: 2,015 or 2.015."""

import re
from collections.abc import Sequence

from bpviz.data.dates import month_number

# Once it is taken for a fraction, 2.010 loses its zero.
_MARKED = re.compile(r"([12])(?:[.,]?(\d{3})|[.,](\d\d?))?")


def plain_years(cells: Sequence[str]) -> list[str] | None:
    """The cells without their marks, if they are all years and one has a mark."""
    if not any(re.fullmatch(r"[12][.,]\d{3}", cell.strip()) for cell in cells[:100]):
        return None
    years = {}
    for cell in filter(str.strip, set(cells)):
        found = _MARKED.fullmatch(cell.strip())
        years[cell] = (found[1] + (found[2] or found[3] or "")).ljust(4, "0") if found else ""
    if all("1700" <= year <= "2100" for year in years.values()):
        return [years.get(cell, cell) for cell in cells]
    return None


def with_plain_header(rows: list[list[str]]) -> list[list[str]]:
    """Years across the top of a table that has the months down its side."""
    for n, row in enumerate(rows[:20]):
        for side, cell in enumerate(row[:3]):
            if n and month_number(cell.strip()):
                above = rows[n - 1]
                years = plain_years(above[side + 1 : side + 3])
                if not years:
                    return rows
                return [*rows[: n - 1], [(plain_years([c]) or [c])[0] for c in above], *rows[n:]]
    return rows
