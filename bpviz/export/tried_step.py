"""A tried step in the workbook: the epoch's patterns are fed again, and IF gives the verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from bpviz.algebra.quantities import kind, tone
from bpviz.algebra.tree import Expr, Quantity, evaluate
from bpviz.engine.epoch_rule import ERROR_BEFORE, ERROR_TRIED
from bpviz.explain.boxes import as_text
from bpviz.explain.equations import Equations, equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.values import TraceValues
from bpviz.export.excel_formulas import capped, formula
from bpviz.export.styled_sheet import StyledSheet
from bpviz.locales import say

Cells = dict[Expr, str]
Pattern = tuple[TraceValues, Cells]

MOST_SUMMED = 500  # patterns whose E one formula can add; a formula's length is limited


def write_errors(sheet: StyledSheet, epoch: Sequence[Pattern], first_column: int) -> Cells:
    """A row for each of the epoch's patterns. Gives the cells of the old and the tried error."""
    last, lang = epoch[-1][0], sheet.view.lang
    net = replace(last.net, saturated=last.net.loss == "cross_entropy")  # which cannot overflow
    worked, symbols = equations(net, sheet.view.notation), Symbols(net, sheet.view)
    error = Quantity("E", net.last)
    columns = [q for n in range(1, net.last + 1) for q in _of_layer(net, n)] + [error]

    sheet.text(sheet.row, 0, say("export.sheet.tried", lang), indent=1)
    for column, q in enumerate(columns, first_column):
        sheet.header(sheet.row, column, as_text(symbols(q)), tone(q))
    sheet.cells.set_column(first_column, column, max(14, sheet.view.decimals + 8))
    top = sheet.row = sheet.row + 1
    for pattern in epoch:
        sheet.header(sheet.row, 1, say("export.span.pattern", lang, a=pattern[0].trace.pattern))
        _feed(sheet, worked, dict(enumerate(columns, first_column)), pattern, epoch[-1])
        sheet.row += 1

    errors_column = first_column + len(columns) - 1
    totals = {
        ERROR_BEFORE: "+".join(cells[error] for _, cells in epoch),
        ERROR_TRIED: f"SUM({xl_range(top, errors_column, sheet.row - 1, errors_column)})",
    }
    count = len(epoch) * (net.sizes[-1] if net.loss == "squared" else 1)
    found: Cells = {}
    for q, total in totals.items():
        text = f"({total})/{count}" if net.error_measure == "mean" else total
        sheet.header(sheet.row, 1, as_text(symbols(q)))
        sheet.worked(sheet.row, first_column, text, last(q), in_full=True)
        found[q] = xl_rowcol_to_cell(sheet.row, first_column)
        sheet.row += 1
    return found


def by_case(tests: Mapping[str, str], case: set[str], write: Callable[[set[str]], str]) -> str:
    """One formula for whatever happens. `tests` has the condition of each case that may change."""
    if not tests:
        return write(case)
    (name, test), *others = tests.items()
    yes, no = (by_case(dict(others), each, write) for each in (case | {name}, case - {name}))
    return yes if yes == no else f"IF({test},{yes},{no})"


def _of_layer(net: NetworkShape, layer: int) -> list[Quantity]:
    peak = [Quantity("peak", layer)] * (net.activation(layer) == "softmax")
    return [*net.each_unit("net_in", layer), *peak, *net.each_unit("out", layer)]


def _feed(
    sheet: StyledSheet,
    worked: Equations,
    columns: Mapping[int, Quantity],
    pattern: Pattern,
    last: Pattern,
) -> None:
    net, numbers = worked.net, dict[Quantity, float]()
    cells: Cells = {q: xl_rowcol_to_cell(sheet.row, column) for column, q in columns.items()}

    def source(q: Quantity) -> tuple[Quantity, Pattern]:
        moves = kind(q) == "W" and not net.is_fixed(q)
        return (net.as_kind(q, "W_try"), last) if moves else (q, pattern)

    def value(q: Quantity) -> float:
        there, (values, _) = source(q)
        return numbers[q] if q in numbers else values(there)

    def address(q: Expr) -> str | None:
        if not isinstance(q, Quantity):
            return None
        there, (values, its_cells) = source(q)
        return cells.get(q) or its_cells.get(there) or f"{values(q):g}"

    for column, q in columns.items():
        expr = worked.define(q)
        assert expr
        numbers[q] = evaluate(expr, value)
        sheet.worked(sheet.row, column, formula(capped(expr), address), numbers[q], tone(q))
