"""Finding the table in a grid: its header and its rows, without titles, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from bpviz.data.dataset import MAX_ROWS
from bpviz.data.dates import day_number, month_number, part_number, quarter_month
from bpviz.data.reading import words
from bpviz.data.reading.grid import Grid, check_size
from bpviz.data.reading.numerals import is_missing, read_numeral
from bpviz.data.reading.packed import columns_of
from bpviz.data.reading.text_files import split_on_spaces
from bpviz.data.reading.years import with_plain_header
from bpviz.errors import InputError, quoted
from bpviz.locales import Message

SAMPLE_ROWS = 100
FOOT_ROWS = 8
LONGEST_NAME = 1000  # characters; a questionnaire's longest question fits
PERIOD_COLUMNS = 4  # periods stand at the left
_UNIT = re.compile(
    r"[(\[].*[)\]]|%|°.?|-|rp|[kcm]?[mgl][23²³]?|s|k?pa|k?wh?|\w{1,3}/\w{1,3}|units?"
)

Rows = Sequence[list[str]]


@dataclass
class Layout:
    header_row: int  # from 1; 0 if there is none
    names: list[str]  # "" where a column has none
    lines: list[int]  # the numbers of the rows that hold data
    class_names: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def find_layout(grid: Grid, header_row: int | None, expected: Collection[str] = ()) -> Layout:
    """`expected` are names that the header is likely to hold."""
    rows, lengths, firsts = grid.rows, [0], [""]  # by line, which counts from 1
    for row in rows:
        lengths.append(len(row))
        firsts.append(next(filter(str.strip, row), ""))
    lines = [line for line, first in enumerate(firsts) if first]
    check_size(len(lines), max((lengths[line] for line in lines), default=0))
    if not lines:
        raise InputError("reading.empty")
    if grid.names or grid.bare:
        layout = Layout(0, list(grid.names), lines)
    elif header_row is not None:
        if header_row and header_row not in lines:
            raise InputError("reading.empty_header", line=header_row)
        around = [line for line in range(header_row, header_row + 2) if 0 < line <= len(rows)]
        names = with_plain_header(_cells(rows, around))[0] if header_row else []
        if header_row > 1:
            names = _with_upper_names(names, rows[header_row - 2])
        layout = Layout(header_row, names, [line for line in lines if line > header_row])
    else:
        layout = _guess(with_plain_header(_cells(rows, lines[:SAMPLE_ROWS])), lines, expected)
    if layout.lines and not grid.bare:
        _drop_extras(layout, rows, firsts)
    if not layout.lines:
        raise InputError("reading.no_rows")
    if len(layout.lines) > MAX_ROWS:
        raise InputError("reading.too_many_rows", most=MAX_ROWS)
    _square_up(layout, grid, lengths)
    if not grid.names:
        key = "reading.header" if layout.header_row else "reading.no_header"
        layout.notes.insert(0, Message(key, line=layout.header_row))
    return layout


def _guess(sample: list[list[str]], lines: list[int], expected: Collection[str]) -> Layout:
    if class_names := _scikit_learn_classes(sample, len(lines)):
        return Layout(0, [], lines[1:], class_names, [Message("reading.counts_line")])
    start = _first_data_row(sample, {words.name_key(name) for name in expected})
    usual = _usual_width(sample[start:] or sample)
    above = [n for n in range(start) if _could_be_header(sample[n], usual, n == start - 1)]
    if not above:
        return Layout(0, [], lines[start:], notes=_skipped(lines[:start], sample[0]))
    last = above[-1]
    if last - 1 in above and _is_spoiled_data(sample, last):
        last -= 1
    if last - 1 in above and _is_units(sample[last]):
        last -= 1
    if last + 1 < start and _is_lower_header(sample, last + 1):
        last += 1
    names = sample[last]
    if last and lines[last - 1] == lines[last] - 1:
        names = _with_upper_names(names, sample[last - 1])
    # Rows of labels and missing marks right under the header are data, to be counted as such.
    while start - 1 > last and not _is_units(sample[start - 1]):
        start -= 1
    skipped = [*range(last - (names != sample[last])), *range(last + 1, start)]
    notes = _skipped([lines[n] for n in skipped], sample[min(skipped, default=0)])
    return Layout(lines[last], names, lines[start:], notes=notes)


def _is_lower_header(sample: list[list[str]], n: int) -> bool:
    """Sem 1, Sem 2 and Sem 3 under one merged name, and nothing under the other names."""
    upper, row = sample[n - 1], sample[n]
    gaps = {c for c in range(len(row)) if not _at(upper, c).strip() and _filled(upper[:c])}
    filled = {c for c, cell in enumerate(row) if not is_missing(cell)}
    merged = filled & gaps and all(c in gaps or c + 1 in gaps for c in filled)
    later = [other for other in sample[n + 1 :] if other != row]
    labels = any(_at(r, c) == row[c] for c in filled if not _is_number(row[c]) for r in later)
    return bool(merged) and not labels and not _is_units(row)


def _with_upper_names(names: list[str], upper: list[str]) -> list[str]:
    """Where a header has two rows, a merged cell keeps its name in the upper one."""
    if _filled(upper) < 2:  # a title
        return names
    return [name if name.strip() else _at(upper, c) for c, name in enumerate(names)]


def _first_data_row(sample: list[list[str]], expected: set[str]) -> int:
    usual = _usual_width(sample)
    numeric = _numeric_places(sample[len(sample) // 2 :])
    for n, row in enumerate(sample):
        if 2 * sum(words.name_key(cell) in expected for cell in row) > min(len(expected), usual):
            # Only where numbers belong: among labels, "L" and "M" are no litres and metres.
            below = [_at(under, c) for under in sample[n + 1 : n + 2] for c in numeric]
            below = [cell for cell in below if not is_missing(cell)]  # N/A looks like m/s
            return n + 1 + (_is_units(below) and not any(map(_is_number, below)))
    for n, row in enumerate(sample):
        if 2 * _filled(row) <= usual and not (numeric and _is_number(_at(row, numeric[0]))):
            continue
        if not numeric:  # all labels: a header's words do not come again below it
            again = [any(_at(r, c) == cell for r in sample[n + 1 :]) for c, cell in enumerate(row)]
            return n if expected or 2 * sum(again) > len(row) else n + 1
        cells = [cell for c in numeric if not is_missing(cell := _at(row, c))]
        if 2 * sum(map(_is_number, cells)) > len(cells) and not _numbers_as_names(sample, n):
            return n
    return len(sample)


def _numeric_places(rows: list[list[str]]) -> list[int]:
    columns = (
        [c for c in cells if not is_missing(c)] for cells in zip_longest(*rows, fillvalue="")
    )
    return [
        place
        for place, cells in enumerate(columns)
        if 2 * sum(map(_is_number, cells)) > max(len(cells), len(rows) / 4)
    ]


def _numbers_as_names(sample: list[list[str]], n: int) -> bool:
    """Years across the top, pandas' 0, 1, 2, or a statistics office's (1) (2) (3)."""
    cells = [cell.strip() for cell in sample[n] if cell.strip()]
    if all(re.fullmatch(r"\(\d+\)", cell) for cell in cells):
        return True
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,4}", cell)]
    if len(numbers) < max(2, min(4, len(cells) - 2)) or any(
        b != a + 1 for a, b in pairwise(numbers)
    ):
        return False
    from_zero = n == 0 and numbers[0] == 0 and (len(numbers) > 3 or not sample[n][0].strip())
    return from_zero or 1900 <= numbers[0] <= 2100


def _could_be_header(row: list[str], usual: int, just_above: bool) -> bool:
    if _filled(row) == 1 and usual > 1:
        spaced = len(row) == 1 and len(split_on_spaces(row[0]))
        return just_above and (spaced == usual or (spaced == usual - 1 and '"' in row[0]))
    return 2 * _filled(row) >= usual and 2 * sum(map(is_missing, filter(None, row))) < len(row)


def _is_spoiled_data(sample: list[list[str]], n: int) -> bool:
    """A first row with a slip in it must be reported, and not taken for the header."""
    if _filled(sample[n - 1]) < _filled(sample[n]) or _numbers_as_names(sample, n):
        return False
    return any(
        _is_number(cell) or day_number(cell) or any(_at(r, c) == cell for r in sample[n + 1 :])
        for c, cell in enumerate(sample[n])
        if cell.strip() and sample[n] not in sample[n + 1 :]
    )


def _is_units(row: list[str]) -> bool:
    cells = [cell.strip().lower() for cell in row if cell.strip() not in ("", "-")]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= max(1, len(cells))


def _scikit_learn_classes(sample: list[list[str]], count: int) -> list[str]:
    """Its files begin with the counts of rows and inputs, and then the classes' names."""
    first = sample[0]
    if count > 1 and first[:2] == [str(count - 1), str(len(sample[1]) - 1)]:
        return [] if any(map(_is_number, first[2:])) else first[2:]
    return []


def _drop_extras(layout: Layout, rows: Rows, firsts: list[str]) -> None:
    """Totals, footnotes, and the header again where two tables were joined."""
    lines = layout.lines
    usual = _usual_width(_cells(rows, lines[:SAMPLE_ROWS]))
    counts = Counter(firsts[line] for line in lines)
    totals = {text for text in counts if max(text[0], text[-1]) > "9" and words.names_a_total(text)}
    if sum(counts[text] for text in totals) > max(1, len(lines) // 6):
        totals = set()  # a label like any other
    header = rows[layout.header_row - 1] if layout.header_row else layout.names
    names = set(header)
    extra = {
        line
        for line in lines
        if firsts[line] in totals or (firsts[line] in names and rows[line - 1] == header)
    }
    extra |= _sums_among_periods(layout, rows)
    for line in reversed(lines[1:][-FOOT_ROWS:]):
        text, filled = firsts[line], _filled(rows[line - 1])
        lone_text = counts[text] == 1 and not _is_number(text) and not is_missing(text)
        footnote = (filled == 1 and usual > 1) or re.match(r"(?i)\W*(sumber|source|catatan)", text)
        if lone_text and (footnote or words.starts_a_summary(text)):
            extra.add(line)
        elif line not in extra:
            break
    if extra:
        layout.notes += _skipped(sorted(extra), rows[min(extra) - 1])
        layout.lines = [line for line in lines if line not in extra]


def _sums_among_periods(layout: Layout, rows: Rows) -> set[int]:
    """ "Total" or "Rata-rata" where a month or a quarter should stand."""
    found = set()
    for place, sample in enumerate(columns_of(rows, layout.lines[:SAMPLE_ROWS], PERIOD_COLUMNS)):
        named = words.names_a_time(_at(layout.names, place))
        periods = (
            month_number(cell) or quarter_month(cell, bare=False) or (named and part_number(cell))
            for cell in map(str.strip, sample)
        )
        if 2 * sum(map(bool, periods)) > len(sample):
            cells = {line: _at(rows[line - 1], place) for line in layout.lines}
            sums = set(filter(words.sums_up_periods, set(cells.values())))
            found |= {line for line, cell in cells.items() if cell in sums}
    return found


def _square_up(layout: Layout, grid: Grid, lengths: list[int]) -> None:
    """Give each column a name. Where a row's length could put a value in the wrong one, stop."""
    usual = Counter(lengths[line] for line in layout.lines).most_common(1)[0][0]
    names, separator = layout.names, grid.separator
    if len(names) == 1 and usual > 1:
        names = split_on_spaces(names[0])
    elif names and len(names) == usual - 1 and _have_row_names(_cells(grid.rows, layout.lines[:3])):
        names = ["", *names]
    elif names and separator == ",":
        usual = len(names)
    width = max(usual, len(names))
    check_size(len(layout.lines), width)
    for line in layout.lines:
        spills = lengths[line] > width and "".join(grid.rows[line - 1][width:]).strip()
        if spills or (lengths[line] < usual and separator == " "):
            key = "reading.ragged_commas" if separator == "," else "reading.ragged"
            raise InputError(key, line=line, count=lengths[line], width=width)
    layout.names = [re.sub(r"^'(.*)'$", r"\1", words.tidy(name)[:LONGEST_NAME]) for name in names]
    layout.names += [""] * (width - len(names))


def _have_row_names(first_rows: Rows) -> bool:
    """R's write.table gives its row numbers no heading."""
    return all(row[0] == str(n) for n, row in enumerate(first_rows, start=1))


def _skipped(lines: list[int], first_row: list[str]) -> list[Message]:
    text = quoted(" ".join(filter(str.strip, first_row)))
    return [Message("reading.skipped", lines=some(lines), text=text)] if lines else []


def _cells(rows: Rows, lines: list[int]) -> list[list[str]]:
    return [rows[line - 1] for line in lines]


def some(items: Collection[object], most: int = 6) -> str:
    """A list for a message, cut short."""
    return ", ".join(map(str, list(items)[:most])) + (", …" if len(items) > most else "")


def _usual_width(rows: list[list[str]]) -> int:
    return max(map(_filled, rows[len(rows) // 2 :]))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _is_number(cell: str) -> bool:
    """A time counts, since it may be a number that a spreadsheet spoiled."""
    return read_numeral(cell) is not None or bool(re.fullmatch(r"[\d:./-]{5,}", cell.strip()))
