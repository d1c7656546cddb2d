"""The workbook's Data sheet: the rows as the user has them, and the figures that scale them."""

from collections.abc import Collection

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from bpviz.algebra.quantities import is_exact
from bpviz.algebra.tree import Expr, Quantity
from bpviz.explain.boxes import as_text
from bpviz.explain.calculator import CalculatorValues
from bpviz.explain.equations import equations
from bpviz.explain.symbols import Symbols
from bpviz.explain.values import TraceValues
from bpviz.explain.view import View
from bpviz.export import descriptions
from bpviz.export.excel import Book
from bpviz.export.excel_formulas import formula
from bpviz.export.styled_sheet import StyledSheet
from bpviz.locales import say
from bpviz.player.scenes import class_name
from bpviz.player.stage import Names

MOST_CELLS = 30_000  # with more in the training rows, only the exported rows are written
_FIGURES = {
    "minmax": {"min": "MIN", "max": "MAX"},
    "standard": {"mean": "AVERAGE", "sd": "STDEVP"},
    "none": {},
}


class DataSheet:
    def __init__(
        self, book: Book, values: TraceValues, exported: Collection[int], view: View
    ) -> None:
        self.run, self.net, self.view, self.values = values.run, values.net, view, values
        self.name = say("export.sheet.data", view.lang)
        self.sheet = StyledSheet(book, self.name, view)
        self.columns = descriptions.columns(self.net)
        # A series' changes stand to the right of its values, and the scaling is fitted on them.
        self.changes = [q.renamed("change") for q in self.columns if self.net.as_changes]
        self.figures: dict[Expr, str] = {}
        self._sheet_rows: dict[int, int] = {}

        training = self.run.plan.patterns.split.train + 1
        whole = len(training) * len(self.columns) <= MOST_CELLS
        rows = sorted(training.tolist() if whole else exported)
        note = say(f"export.sheet.{'training_rows' if whole else 'some_rows'}", view.lang)
        self.sheet.banner(note, len(self.columns) + 2, 32, italic=True)
        self._header()
        self._scaling(len(rows) if whole else None)
        self.sheet.cells.freeze_panes(self.sheet.row, 1)
        self._rows(rows)

    def cell(self, row: int, q: Quantity) -> str:
        """Where a data row's input or target stands."""
        column = int(q.unit or 0) + (self.net.sizes[0] if q.layer else 0)
        return f"{self.name}!{xl_rowcol_to_cell(self._sheet_rows[row], column)}"

    def _header(self) -> None:
        sheet, net, lang = self.sheet, self.net, self.view.lang
        names, symbols = Names.of(self.run, lang), Symbols(net, self.view)
        sheet.cells.set_column(
            0, len(self.columns + self.changes) + 1, max(14, self.view.decimals + 8)
        )
        for column, q in enumerate(self.columns + self.changes, start=1):
            name = names.of_unit(q.layer, int(q.unit or 0), net)
            sheet.text(sheet.row, column, name, bold=True, align="right", text_wrap=True)
            sheet.header(sheet.row + 1, column, as_text(symbols(q)))
        if self.run.data.classes:
            sheet.text(sheet.row, len(self.columns) + 1, say("export.doc.class", lang), bold=True)
        sheet.row += 2

    def _scaling(self, rows: int | None) -> None:
        sheet, figures = self.sheet, _FIGURES[self.net.input_scaling.method]
        first = sheet.row + len(figures)
        for name, function in figures.items():
            sheet.text(sheet.row, 0, say(f"steps.symbol.{name}", self.view.lang), bold=True)
            for column, unit in enumerate(self.columns, start=1 + len(self.changes)):
                if self.net.scaling(unit.layer).method == "none":
                    continue
                q = unit.renamed(name)
                value = self.values(q)
                if rows is None:
                    sheet.typed(sheet.row, column, value)
                else:
                    text = f"{function}({self._fitted_on(column, first, first + rows - 1)})"
                    if isinstance(self.values, CalculatorValues) and not is_exact(q):
                        text = sheet.rounding(text, self.values.decimals_of(q))
                    sheet.worked(sheet.row, column, text, value)
                self.figures[q] = f"{self.name}!{xl_rowcol_to_cell(sheet.row, column, True, True)}"
            sheet.row += 1

    def _fitted_on(self, column: int, first: int, last: int) -> str:
        """The cells that scale a column. A series scales all columns by the same cells."""
        if count := len(self.changes):
            return str(xl_range_abs(first, count + 1, last, 2 * count))
        if window := self.run.data.window:
            targets = xl_range_abs(first, window + 1, last, window + 1)
            return f"{xl_range_abs(first, 1, first, window)},{targets}"
        return str(xl_range_abs(first, column, last, column))

    def _change(self, row: int, column: int, value: float) -> None:
        expr = equations(self.net, self.view.notation).define(self.changes[column])
        assert expr
        text = formula(expr, lambda q: self.cell(row, q) if isinstance(q, Quantity) else None)
        self.sheet.worked(self.sheet.row, len(self.columns) + column + 1, text, value)

    def _rows(self, rows: list[int]) -> None:
        sheet, data, lang = self.sheet, self.run.data, self.view.lang
        patterns = self.run.plan.patterns
        targets = patterns.t[patterns.rows.argsort()] if data.classes else data.targets
        for row in rows:
            self._sheet_rows[row] = sheet.row
            sheet.text(sheet.row, 0, say("player.heading.row", lang, row=row))
            numbers = [*data.inputs[row - 1].tolist(), *targets[row - 1].tolist()]
            for column, number in enumerate(numbers, start=1):
                sheet.typed(sheet.row, column, number)
            for column, number in enumerate(numbers[: len(self.changes)]):
                self._change(row, column, number - numbers[data.window - 1])
            if data.classes:
                sheet.text(sheet.row, len(numbers) + 1, class_name(data, row, lang), indent=1)
            sheet.row += 1
