"""How a sheet is read, in full: plain values that can be shown, corrected and saved."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bpviz.arrays import Ints


@dataclass(frozen=True)
class Layout:
    """Rows are numbered as in a spreadsheet, and listed as in a print dialog: "2-41,43"."""

    sheet: str | None = None
    header_rows: tuple[int, ...] = ()
    data_rows: str = ""
    skipped: Mapping[str, str] = field(default_factory=dict)  # by a key under `reading.skipped`


@dataclass(frozen=True)
class Format:
    """How one column is written. Where a mark or an order is None and matters, reading stops."""

    place: int  # from 0
    name: str
    named: bool = True  # False if the file gave it no name
    kind: Literal["number", "year", "date", "day_count", "time", "text"] = "text"
    decimal_mark: str | None = None
    missing_marks: tuple[str, ...] = ()
    date_order: str | None = None
    fills_down: bool = False  # a value is written once, at the top of its group
    class_names: tuple[str, ...] = ()  # of the numbers 0, 1, 2, …


@dataclass(frozen=True)
class Roles:
    """What each column is for, by name."""

    task: str
    targets: tuple[str, ...]
    inputs: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()  # shown beside each row's result
    left_out: Mapping[str, str] = field(default_factory=dict)  # with a key under `reading.why`
    unknown_is_label: tuple[str, ...] = ()  # text inputs in which "?" is one more answer
    target_reason: str = "chosen"  # a key under `reading.target`
    window: int | None = None
    fill_gaps: bool = False


@dataclass(frozen=True)
class Description:
    layout: Layout
    formats: tuple[Format, ...]
    periods_across: Mapping[str, int]  # columns that make one series, with their year or month
    roles: Roles


def spans(lines: Iterable[int]) -> str:
    """2, 3, 4, 7 as "2-4,7"."""
    rows = np.sort(np.fromiter(lines, np.int64))
    if not len(rows):
        return ""
    breaks = np.flatnonzero(np.diff(rows) > 1)
    ends = zip(rows[np.r_[0, breaks + 1]].tolist(), rows[np.r_[breaks, -1]].tolist(), strict=True)
    return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in ends)


def lines_in(text: str) -> Ints:
    ends = sorted([*map(int, span.split("-"))] for span in text.split(",") if span)
    lines: list[int] = []
    for span in ends:  # spans that overlap give each row once
        lines += range(max(span[0], lines[-1] + 1 if lines else 0), span[-1] + 1)
    return np.array(lines, np.int64)
