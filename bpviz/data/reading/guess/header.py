"""Which rows hold the column names, and what the names are."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from bpviz.data.dates import day_number, year_number
from bpviz.data.reading import words
from bpviz.data.reading.guess.rows import at, filled, is_number, numeric_places, usual_width
from bpviz.data.reading.numerals import is_missing
from bpviz.data.reading.text_files import split_on_spaces

MOST_HEADER_ROWS = 3
_UNIT = re.compile(
    r"[(\[].*[)\]]|%|°.?|-|rp|[kcm]?[mgl][23²³]?|s|k?pa|k?wh?|\w{1,3}/\w{1,3}|units?"
)


def find_header(sample: list[list[str]], expected: Collection[str]) -> tuple[int | None, int]:
    """The places in `sample` of the header's lowest row, if it has one, and of the first data."""
    start = _first_data_row(sample, {words.name_key(name) for name in expected})
    usual = usual_width(sample[start:] or sample)
    above = [n for n in range(start) if _could_be_header(sample[n], usual, n == start - 1)]
    if not above:
        return None, start
    last = above[-1]
    if last - 1 in above and sample[last][0] == "Ticker":  # yfinance: Price, Ticker and Date rows
        return last - 1, start
    if last - 1 in above and _is_spoiled_data(sample, last):
        last -= 1
    if last - 1 in above and _is_units(sample[last]):
        last -= 1
    if last + 1 < start and _is_lower_header(sample, last + 1):
        last += 1
    # Rows of labels and missing marks right under the header are data, to be counted as such.
    while start - 1 > last and not _is_units(sample[start - 1]):
        start -= 1
    return last, start


def with_upper_rows(rows: Sequence[list[str]], line: int) -> list[int]:
    """The header's rows. One above belongs to it if it changes a name, and is no title."""
    heads = [line]
    for upper in range(line - 1, max(0, line - MOST_HEADER_ROWS), -1):
        row, lower = rows[upper - 1], [rows[n - 1] for n in heads]
        by_year = filled(rows[line - 1]) > 3 and any(map(year_number, row[1:]))
        if filled(row) < 2 - by_year or joined_names([row, *lower]) == joined_names(lower):
            break
        heads.insert(0, upper)
    return heads


def joined_names(rows: list[list[str]]) -> list[str]:
    """A cell that is merged down has its name in an upper row. Twins take their group's name."""
    names = list(rows[-1]) if rows else []
    for upper in rows[-2::-1]:
        twins, group = Counter(filter(str.strip, names)), ""
        for place, name in enumerate(names):
            group = at(upper, place).strip() or group
            if not name.strip():
                names[place] = at(upper, place)
            elif twins[name] > 1 and group != name:
                names[place] = f"{group} {name}"
    return names


def _is_lower_header(sample: list[list[str]], n: int) -> bool:
    """Sem 1, Sem 2 and Sem 3 under one merged name, and nothing under the other names."""
    upper, row = sample[n - 1], sample[n]
    gaps = {c for c in range(len(row)) if not at(upper, c).strip() and filled(upper[:c])}
    written = {c for c, cell in enumerate(row) if not is_missing(cell)}
    merged = written & gaps and all(c in gaps or c + 1 in gaps for c in written)
    later = [other for other in sample[n + 1 :] if other != row]
    labels = any(at(r, c) == row[c] for c in written if not is_number(row[c]) for r in later)
    return bool(merged) and not labels and not _is_units(row)


def _first_data_row(sample: list[list[str]], expected: set[str]) -> int:
    usual = usual_width(sample)
    numeric = numeric_places(sample[len(sample) // 2 :])
    for n, row in enumerate(sample):
        if 2 * filled(row) > usual and 2 * len(expected & {*map(words.name_key, row)}) > min(
            len(expected), usual
        ):
            # Only where numbers belong: among labels, "L" and "M" are no litres and metres.
            below = [at(under, c) for under in sample[n + 1 : n + 2] for c in numeric]
            below = [cell for cell in below if not is_missing(cell)]  # N/A looks like m/s
            return n + 1 + (_is_units(below) and not any(map(is_number, below)))
    for n, row in enumerate(sample):
        if 2 * filled(row) <= usual and not (numeric and is_number(at(row, numeric[0]))):
            continue
        if not numeric:  # all labels: a header's words do not come again below it
            again = [any(at(r, c) == cell for r in sample[n + 1 :]) for c, cell in enumerate(row)]
            return n if expected or 2 * sum(again) > len(row) else n + 1
        cells = [cell for c in numeric if not is_missing(cell := at(row, c))]
        if 2 * sum(map(is_number, cells)) > len(cells) and not _numbers_as_names(sample, n):
            return n
    return len(sample)


def _numbers_as_names(sample: list[list[str]], n: int) -> bool:
    """Years or months across the top, pandas' 0, 1, 2, or a statistics office's (1) (2) (3)."""
    cells = [cell.strip() for cell in sample[n] if cell.strip()]
    if all(re.fullmatch(r"\(\d+\)", cell) for cell in cells):
        return True
    below = sample[n + 1 : n + 4]
    years = {c: year for c, cell in enumerate(sample[n]) if (year := year_number(cell))}
    if len(years) >= max(2, sum(map(is_number, cells))):
        steps = Counter(b - a for a, b in pairwise(years.values()))
        regular = steps[1] + steps[-1] + steps[5] + steps[10] >= steps.total() / 2
        return regular and not (below and all(year_number(at(r, c)) for r in below for c in years))
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,4}", cell)]
    if numbers == list(range(1, 13)):
        return all(any(map(year_number, row[:2])) for row in below[:2])
    counts_up = len(numbers) >= max(2, min(4, len(cells) - 2)) and numbers == [*range(len(numbers))]
    return counts_up and n == 0 and (len(numbers) > 3 or not sample[n][0].strip())


def _could_be_header(row: list[str], usual: int, just_above: bool) -> bool:
    if filled(row) == 1 and usual > 1:
        spaced = len(row) == 1 and len(split_on_spaces(row[0]))
        return just_above and (spaced == usual or (spaced == usual - 1 and '"' in row[0]))
    return 2 * filled(row) >= usual and 2 * sum(map(is_missing, filter(None, row))) < len(row)


def _is_spoiled_data(sample: list[list[str]], n: int) -> bool:
    """A first row with a slip in it must be reported, and not taken for the header."""
    if filled(sample[n - 1]) < filled(sample[n]) or _numbers_as_names(sample, n):
        return False
    return any(
        is_number(cell) or day_number(cell) or any(at(r, c) == cell for r in sample[n + 1 :])
        for c, cell in enumerate(sample[n])
        if cell.strip() and sample[n] not in sample[n + 1 :]
    )


def _is_units(row: list[str]) -> bool:
    cells = [cell.strip().lower() for cell in row if cell.strip() not in ("", "-")]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= max(1, len(cells))
