"""Small questions about rows of text, before their columns have types."""

import re
from itertools import zip_longest

from bpviz.data.reading.numerals import is_missing, read_numeral


def numeric_places(rows: list[list[str]]) -> list[int]:
    columns = (
        [c for c in cells if not is_missing(c)] for cells in zip_longest(*rows, fillvalue="")
    )
    return [
        place
        for place, cells in enumerate(columns)
        if 2 * sum(map(is_number, cells)) > max(len(cells), len(rows) / 4)
    ]


def usual_width(rows: list[list[str]]) -> int:
    return max(map(filled, rows[len(rows) // 2 :]))


def filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def is_number(cell: str) -> bool:
    """A time counts, since it may be a number that a spreadsheet spoiled."""
    return read_numeral(cell) is not None or bool(re.fullmatch(r"[\d:./-]{5,}", cell.strip()))
