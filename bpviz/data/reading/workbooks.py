"""XLSX, XLS and ODS.

The parser runs in a process of its own. One far-away cell makes it claim memory for every cell
before it, and if there is not that much it aborts, which would take a whole class's server along.
"""

import io
import pickle
import subprocess
import sys
import threading
import zipfile
from contextlib import suppress
from datetime import date, time, timedelta
from pathlib import Path

import numpy as np

from bpviz.data.reading.grid import MAX_BYTES, MAX_LINES, Grid, Stored, check_size
from bpviz.data.reading.packed import BETWEEN
from bpviz.errors import InputError, quoted
from bpviz.locales import Message

MOST_MEMORY, MOST_SECONDS = 400_000_000, 60  # for the parser; far more than an allowed file needs
WATCH_SECONDS = 0.05
_PARSER = [sys.executable, "-P", str(Path(__file__).with_name("sheet_reader.py"))]
_AT_ONCE = threading.Semaphore(2)


def workbook_grid(content: bytes, sheet: str | None) -> Grid:
    """The chosen sheet, by name or number, or else the first that holds a table."""
    if content.startswith(b"PK") and _unpacked_size(content) > MAX_BYTES:
        raise InputError("reading.unpacks_too_large", megabytes=MAX_BYTES // 10**6)
    with _AT_ONCE:
        parsed = _parse(pickle.dumps((content, sheet, MAX_LINES + 1)))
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
    if isinstance(value, str):
        return value.replace(BETWEEN, "") if BETWEEN in value else value
    if isinstance(value, float | np.floating):
        return Stored(str(value).removesuffix(".0"))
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


def _parse(request: bytes) -> bytes:
    pipe = subprocess.PIPE
    with subprocess.Popen(_PARSER, stdin=pipe, stdout=pipe, stderr=pipe) as parser:
        assert parser.stdin
        try:
            with suppress(OSError):  # it has stopped already, as its status will show
                parser.stdin.write(request)
            answer, complaint = _watched(parser)
        finally:
            parser.kill()
    if parser.returncode:
        too_large = b"memory allocation" in complaint
        raise InputError("reading.sheet_too_large" if too_large else "reading.bad_workbook")
    return answer


def _watched(parser: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
    for _ in range(round(MOST_SECONDS / WATCH_SECONDS)):
        with suppress(subprocess.TimeoutExpired):
            return parser.communicate(timeout=WATCH_SECONDS)
        if _memory(parser.pid) > MOST_MEMORY:
            break
    raise InputError("reading.sheet_too_large")


def _memory(pid: int) -> int:
    import psutil  # slow to import, and a small workbook is read before the first look

    with suppress(psutil.Error):  # it has just finished
        first = psutil.Process(pid)
        return sum(p.memory_info().rss for p in (first, *first.children()))  # Windows starts two
    return 0
