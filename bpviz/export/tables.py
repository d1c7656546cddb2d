"""The trace table and the error history, at full precision and with decimal points."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Sequence

from bpviz.engine.run import Run
from bpviz.engine.trace import COLUMNS
from bpviz.explain.view import View
from bpviz.export.selection import Selection

HISTORY_CHUNK = 10_000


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
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
