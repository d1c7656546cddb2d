"""The trace table and the error history, at full precision and with decimal points."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from bpviz.algebra.quantities import declared
from bpviz.algebra.tree import Index, Quantity
from bpviz.engine.run import Run
from bpviz.engine.trace import COLUMNS, TableRow, Trace
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.steps import cells, chapter_steps
from bpviz.explain.values import TraceValues
from bpviz.explain.view import View
from bpviz.export.selection import Selection

HISTORY_CHUNK = 10_000

_PLAIN = re.compile(
    r"\s*[+-]?(\d++[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*", re.ASCII
)  # -1/2 is a formula


def trace_csv(selection: Selection, view: View) -> Iterator[bytes]:
    yield csv_lines([COLUMNS])
    for trace in selection.traces():
        yield csv_lines(_rows(selection.run, trace, view))


def trace_json(selection: Selection, view: View) -> Iterator[bytes]:
    """A list with one object a number. JSON has no NaN or ∞, so those become null."""
    opening = "["
    for trace in selection.traces():
        rows = [
            dict(zip(COLUMNS, (*where, value if math.isfinite(value) else None), strict=True))
            for *where, value in _rows(selection.run, trace, view)
        ]
        yield f"{opening}\n{json.dumps(rows, separators=(',', ':'))[1:-1]}".encode()
        opening = ","
    yield b"\n]\n"


def _rows(run: Run, trace: Trace, view: View) -> list[TableRow]:
    """The trace table is the δ rule's. Another derivation's own lines follow it."""
    rows = list(trace.rows())
    derivation = NOTATIONS[view.notation].derivation
    if derivation.by_gradient:
        values, known = TraceValues(run, trace), {(row[3], row[2]) for row in rows}
        rows += [
            (
                trace.epoch,
                trace.pattern,
                q.layer,
                q.name,
                _index(q.source),
                _index(q.unit),
                values(q),
            )
            for q in _lines(values.net, view.notation)
            if (q.name, q.layer) not in known
        ]
    return rows


@lru_cache(maxsize=8)
def _lines(net: NetworkShape, notation: str) -> list[Quantity]:
    worked, steps = equations(net, notation), chapter_steps("pattern", net, View(notation=notation))
    lines = [worked.result(cell) for step, _ in steps for cell in cells(step, net)]
    if worked.derivation.by_batch and net.batched and net.ends_batch:
        lines.append(Quantity("cost", net.last))
    return [q for q in lines if declared(q).phase]


def _index(index: Index | None) -> int | None:
    return None if index is None else int(index)


def history_csv(run: Run) -> Iterator[bytes]:
    curves = run.curves()
    yield csv_lines([["epoch", *curves]])
    for start in range(0, run.epochs, HISTORY_CHUNK):
        columns = [curve[start : start + HISTORY_CHUNK].tolist() for curve in curves.values()]
        yield csv_lines(zip(range(start + 1, run.epochs + 1), *columns, strict=False))


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    """Pass numbers as numbers: text that a spreadsheet would run gets an apostrophe before it."""
    text = io.StringIO()
    safe = ([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(safe)
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # a bare \r would start a new row
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _PLAIN.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
