"""Finding the table in a grid: its header and its rows, without titles and footnotes."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from bpviz.data.dataset import MAX_ROWS
from bpviz.data.dates import day_number, month_number
from bpviz.data.reading import words
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.description import Layout, lines_in, spans
from bpviz.data.reading.grid import Grid, check_size
from bpviz.data.reading.guess import header
from bpviz.data.reading.guess.rows import at, filled, is_number, numeric_places, usual_width
from bpviz.data.reading.numerals import is_missing
from bpviz.data.reading.text_files import split_on_spaces
from bpviz.errors import InputError

SAMPLE_ROWS = 100
MOST_NOTES = 200  # lines under a table
LONGEST_NAME = 1000  # characters; a questionnaire's longest question fits


class Found(NamedTuple):
    layout: Layout
    names: list[str]  # "" where a column has none
    class_names: tuple[str, ...]


def find_layout(grid: Grid, reading: Reading, expected: Collection[str] = ()) -> Found:
    """`expected` are names that the header is likely to hold."""
    rows, lengths, firsts = grid.rows, [0], [""]  # by line, which counts from 1
    for row in rows:
        lengths.append(len(row))
        firsts.append(next(filter(str.strip, row), ""))
    written = [line for line, first in enumerate(firsts) if first]
    check_size(len(written), max((lengths[line] for line in written), default=0))
    if not written:
        raise InputError("reading.empty")
    kept, unwanted = (_chosen(rows, firsts) for rows in (reading.keep_rows, reading.skip_rows))
    if both := kept & unwanted:
        raise InputError("reading.kept_and_skipped", line=min(both))
    why = {line: "hidden" for line in grid.hidden_rows - kept if any(firsts[line : line + 1])}
    why |= dict.fromkeys(unwanted, "chosen")
    lines = [line for line in written if line not in why] if why else written

    class_names: tuple[str, ...] = ()
    if grid.names or grid.bare or not lines:
        heads, start = [], 0
    elif reading.header_row is not None:
        if reading.header_row and reading.header_row not in written:
            raise InputError("reading.empty_header", line=reading.header_row)
        heads = header.with_upper_rows(rows, reading.header_row) if reading.header_row else []
        start = sum(line <= reading.header_row for line in lines)
    else:
        sample = [rows[line - 1] for line in lines[:SAMPLE_ROWS]]
        if not expected and _is_prose(sample, grid.separator):
            raise InputError("reading.prose")
        if class_names := _scikit_learn_classes(sample, len(written)):
            heads, start, why[lines[0]] = [], 1, "counts"
        else:
            last, start = header.find_header(sample, expected)
            heads = [] if last is None else header.with_upper_rows(rows, lines[last])
    heads = [line for line in heads if line not in kept | unwanted]
    why = {line: "note" for line in lines[:start] if line not in heads} | why
    lines = lines[start:]
    if lines and not grid.bare:
        why |= _under_the_table(grid, heads, lines, firsts)
    why = {line: reason for line, reason in why.items() if line not in kept and line not in heads}
    lines = sorted(kept.union(lines) - why.keys()) if why or kept else lines
    if not lines:
        raise InputError("reading.no_rows")
    if len(lines) > MAX_ROWS + MOST_NOTES:  # the exact limit holds once the totals are gone
        raise InputError("reading.too_many_rows", most=MAX_ROWS)
    names = list(grid.names) or header.joined_names([rows[line - 1] for line in heads])
    layout = with_skipped(Layout(grid.sheet, tuple(heads), spans(lines)), why)
    return Found(layout, _squared_up(names, lines, grid, lengths), class_names)


def with_skipped(layout: Layout, why: dict[int, str]) -> Layout:
    if not why:
        return layout
    left = spans(line for line in lines_in(layout.data_rows).tolist() if line not in why)
    why = {n: r for r, rows in layout.skipped.items() for n in lines_in(rows).tolist()} | why
    skipped = {r: spans(n for n in why if why[n] == r) for r in dict.fromkeys(why.values())}
    return Layout(layout.sheet, layout.header_rows, left, skipped)


def _chosen(rows: str | None, firsts: list[str]) -> set[int]:
    lines = lines_in(rows or "").tolist()
    if lines and lines[-1] >= len(firsts):
        raise InputError("reading.no_row", line=lines[-1], last=len(firsts) - 1)
    return {line for line in lines if firsts[line]}


def _is_prose(sample: list[list[str]], separator: str | None) -> bool:
    """Sentences have spaces and commas too, but no column of numbers or of repeated labels."""
    if separator not in ("", " ", ",", None) or numeric_places(sample):
        return False
    lines = [" ".join(row).split() for row in sample]
    long = [line for line in lines if len(line) > (1 if separator == " " else 3)]
    if 2 * len(long) <= len(lines) or (separator is None and usual_width(sample) > 1):
        return False
    ended = 2 * sum(line[-1][-1] in ".!?" and len(line[-1]) > 2 for line in long) > len(long)
    cells = [(place, cell) for row in sample for place, cell in enumerate(row) if cell]
    return len(set(cells)) > 0.75 * len(cells) and (ended or (len(lines) > 3 and len(long) > 3))


def _scikit_learn_classes(sample: list[list[str]], count: int) -> tuple[str, ...]:
    """Its files begin with the counts of rows and inputs, and then the classes' names."""
    first = sample[0]
    if len(sample) > 1 and first[:2] == [str(count - 1), str(len(sample[1]) - 1)]:
        return () if any(map(is_number, first[2:])) else tuple(map(words.tidy, first[2:]))
    return ()


def _under_the_table(
    grid: Grid, heads: list[int], lines: list[int], firsts: list[str]
) -> dict[int, str]:
    """A second table, footnotes, and the header again where two files were joined."""
    rows = grid.rows
    sample = [rows[line - 1] for line in lines[:SAMPLE_ROWS]]
    numeric, usual = numeric_places(sample), max(map(filled, sample))
    names = [rows[line - 1] for line in heads] or [list(grid.names)]
    counts = Counter(firsts[line] for line in lines)

    def is_remark(line: int) -> bool:
        """A text that stands alone, and is no period or label that only lacks its values."""
        text = firsts[line].strip()
        known = is_number(text) or is_missing(text) or day_number(text) or month_number(text)
        alone = filled(rows[line - 1]) < min(2, usual) or (
            words.starts_a_footnote(text) and not has_values(line)
        )
        return alone and not known and counts[firsts[line]] == 1

    def has_values(line: int) -> bool:
        row = rows[line - 1]
        if not numeric:
            return 2 * filled(row) > usual
        return 2 * sum(is_number(at(row, place)) for place in numeric) > len(numeric)

    def is_header(line: int) -> bool:
        row = rows[line - 1]
        worded = [c for n in numeric if not is_missing(c := at(row, n)) and not is_number(c)]
        return row in names or (2 * len(worded) > len(numeric) and filled(row) >= min(2, usual))

    starts = {cell for row in names for cell in row}
    again = [line for line in lines if firsts[line] in starts and rows[line - 1] in names]
    spaced = [line for line in lines[1:] if not firsts[line - 1]]
    titled = [
        line - 1
        for line in again
        if line - 1 > lines[0] and firsts[line - 1] and is_remark(line - 1)
    ]
    end = len(lines)
    for line in sorted({*spaced[:MOST_NOTES], *titled}):
        n = lines.index(line)
        block = lines[n : n + 6]
        top = next((k for k, other in enumerate(block) if not is_remark(other)), len(block))
        scaled = any(words.titles_a_table(firsts[other]) for other in block[:top])
        with_numbers = (any(map(is_number, rows[other - 1])) for other in block[top + 1 :])
        more_rows = any(with_numbers) if numeric else len(block) > top + 1
        if more_rows and (scaled or is_header(block[top])):
            end = n
            break
    why = dict.fromkeys(again, "note") | dict.fromkeys(lines[end:], "below")
    foot: list[int] = []
    for line in reversed(lines[1:end][-MOST_NOTES:]):
        if has_values(line) or day_number(firsts[line].strip()) or month_number(firsts[line]):
            break
        foot.insert(0, line)
    for n, line in enumerate(foot):
        if is_remark(line) or (line in spaced and len(spaced) < len(lines) / 2):
            return why | dict.fromkeys(foot[n:], "note")
    return why


def _squared_up(names: list[str], lines: list[int], grid: Grid, lengths: list[int]) -> list[str]:
    """A name for each column. Where a row's length could put a value in the wrong one, stop."""
    usual = Counter(lengths[line] for line in lines).most_common(1)[0][0]
    separator = grid.separator
    # R's write.table gives its row numbers no heading.
    row_names = all(grid.rows[line - 1][0] == str(n) for n, line in enumerate(lines[:3], start=1))
    if len(names) == 1 and usual > 1:
        names = split_on_spaces(names[0])
    elif names and len(names) == usual - 1 and row_names:
        names = ["", *names]
    elif names and separator == ",":
        usual = len(names)
    width = max(usual, len(names))
    check_size(len(lines), width)
    for line in lines:
        spills = lengths[line] > width and "".join(grid.rows[line - 1][width:]).strip()
        if spills or (lengths[line] < usual and separator == " "):
            key = "reading.ragged_commas" if separator == "," else "reading.ragged"
            raise InputError(key, line=line, count=lengths[line], width=width)
    names = [re.sub(r"^'(.*)'$", r"\1", words.tidy(name)[:LONGEST_NAME]) for name in names]
    return names + [""] * (width - len(names))
