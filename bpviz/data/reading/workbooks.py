"""XLSX, XLS and ODS.

The parser runs in a process of its own. One far-away cell makes it claim memory for every cell
before it, and if there is not that much it aborts, which would take a whole class's server along.
"""

import io
import pickle
import zipfile
from datetime import date, time, timedelta
from functools import partial
from time import monotonic

import numpy as np

from bpviz.data.reading.grid import MAX_BYTES, MAX_LINES, Grid, Stored, check_size
from bpviz.data.reading.packed import BETWEEN
from bpviz.errors import InputError, quoted
from bpviz.jobs import processes
from bpviz.locales import Message

MOST_MEMORY, MOST_SECONDS = 400_000_000, 60  # for the parser; far more than an allowed file needs
_FRACTIONS = (float, np.floating)


def workbook_grid(content: bytes, sheet: str | None) -> Grid:
    """The chosen sheet, by name or number, or else the first that holds a table."""
    if content.startswith(b"PK") and _unpacked_size(content) > MAX_BYTES:
        raise InputError("reading.unpacks_too_large", megabytes=MAX_BYTES // 10**6)
    parsed = _parse(content, sheet)
    if len(parsed) > 3 * MAX_BYTES:  # one long text can stand in every cell
        raise InputError("reading.unpacks_too_large", megabytes=MAX_BYTES // 10**6)
    names, name, values, looks = pickle.loads(parsed)
    if name is None:
        raise InputError("reading.no_sheet", name=quoted(sheet), known=", ".join(names))
    check_size(len(values), max(map(len, values), default=0))
    for line, place in looks.pop("percent", ()):  # Excel holds 0.041 and shows 4.1%
        for value in values[line - 1][place : place + 1] if line <= len(values) else ():
            if type(value) in (int, float):
                values[line - 1][place] = Stored(f"{100 * value:.15g}%")
    for row in values:
        row[:] = map(as_cell, row)
    notes = (Message("reading.sheet", name=quoted(name), count=len(names)),) * (len(names) > 1)
    return Grid(values, sheets=names, sheet=name, notes=notes, **looks)


def as_cell(value: object) -> str:
    """A value from a workbook or from Python, as the text of a cell."""
    if isinstance(value, _FRACTIONS):
        return Stored(str(value).removesuffix(".0"))
    if isinstance(value, str):
        return value.replace(BETWEEN, "") if BETWEEN in value else value
    if isinstance(value, timedelta):
        minutes = int(value.total_seconds()) // 60
        return f"{minutes // 60:02}:{minutes % 60:02}"
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value)


def _unpacked_size(content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(part.file_size for part in archive.infolist())
    except Exception:  # damage comes as many kinds of error
        raise InputError("reading.bad_workbook") from None


def _parse(content: bytes, sheet: str | None) -> bytes:
    from bpviz.data.reading.sheet_reader import pickled_sheet  # slow to import

    end = monotonic() + MOST_SECONDS
    work = partial(pickled_sheet, content, sheet, MAX_LINES + 1)
    try:
        return processes.call(work, MOST_MEMORY, lambda _: monotonic() < end)
    except (MemoryError, processes.GivenUp):
        raise InputError("reading.sheet_too_large") from None
    except Exception:  # damage comes as many kinds of error
        raise InputError("reading.bad_workbook") from None
