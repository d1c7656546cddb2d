"""The trace table and the error history, at full precision and with decimal points."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from bpviz.engine.run import Run
from bpviz.engine.trace import COLUMNS
from bpviz.explain.view import View
from bpviz.export.selection import Selection

HISTORY_CHUNK = 10_000

_PLAIN = re.compile(
    r"\s*[+-]?(\d++[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*", re.ASCII
)  # -1/2 is a formula


def trace_csv(selection: Selection, view: View) -> Iterator[bytes]:
    yield csv_lines([COLUMNS])
    for trace in selection.traces():
        yield csv_lines(trace.rows())


def trace_json(selection: Selection, view: View) -> Iterator[bytes]:
    """A list with one object a number. JSON has no NaN or ∞, so those become null."""
    opening = "["
    for trace in selection.traces():
        rows = [
            dict(zip(COLUMNS, (*where, value if math.isfinite(value) else None), strict=True))
            for *where, value in trace.rows()
        ]
        yield f"{opening}\n{json.dumps(rows, separators=(',', ':'))[1:-1]}".encode()
        opening = ","
    yield b"\n]\n"


def history_csv(run: Run) -> Iterator[bytes]:
    curves = run.curves()
    yield csv_lines([["epoch", *curves]])
    for start in range(0, run.epochs, HISTORY_CHUNK):
        columns = [curve[start : start + HISTORY_CHUNK].tolist() for curve in curves.values()]
        yield csv_lines(zip(range(start + 1, run.epochs + 1), *columns, strict=False))


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    """Pass numbers as numbers: text that a spreadsheet would run gets an apostrophe before it."""
    text = io.StringIO()
    cells = ([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # a bare \r would start a new row
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _PLAIN.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
