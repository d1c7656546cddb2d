"""A study as CSV, one row a trial, and as an Excel workbook."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

from bpviz.engine.settings import Settings
from bpviz.explain.view import View
from bpviz.export.csv_json import csv_lines
from bpviz.locales import say
from bpviz.studies.kholis_2015 import RECOGNITION, Paper, published
from bpviz.studies.kholis_report import Block, paper_blocks, study_blocks
from bpviz.studies.measure import Measure
from bpviz.studies.results import Study
from bpviz.studies.tables import Cell, Table, published_table

ENDINGS = (".csv", ".xlsx")
TEXT_COLUMNS = 12  # a sentence is wrapped across this many
LETTERS_A_COLUMN = 9


def study_file(found: Study | Paper, ending: str, view: View, measure: Measure) -> bytes:
    """`ending` is one of `ENDINGS`. `measure` picks what a study's table shows."""
    records = [flatten(record) for record in found.records()]
    header = list(dict.fromkeys(name for record in records for name in record))
    rows = [[record.get(name) for name in header] for record in records]
    if ending == ".csv":
        return csv_lines([header, *rows])
    return _workbook(_sheets(found, view, measure), say("studies.trials", view.lang), header, rows)


def flatten(record: Mapping[str, Any]) -> dict[str, Any]:
    """A trial's record with one plain value a column: `recognition_rate_test`, and "8x4"."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}_{part}": number for part, number in value.items()}
        else:
            flat[name] = Settings.fields[name].write(value) if isinstance(value, tuple) else value
    return flat


def _sheets(found: Study | Paper, view: View, measure: Measure) -> dict[str, list[Block]]:
    summary = say("studies.summary", view.lang)
    if isinstance(found, Study):
        return {summary: study_blocks(found, measure, view)}
    sheets = {summary: paper_blocks(found, view)}
    for number, (study, printed) in enumerate(zip(found.tables, published(), strict=True), start=1):
        sheets[say("paper.sheet", view.lang, number=number)] = [
            *study_blocks(study, RECOGNITION, view),
            "",
            say("paper.as_printed", view.lang),
            published_table(printed, view),
        ]
    return sheets


def _workbook(
    sheets: Mapping[str, list[Block]], trials: str, header: list[str], rows: list[list[Any]]
) -> bytes:
    import xlsxwriter  # only a download needs it

    file = io.BytesIO()
    text_stays_text = {"strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, {"in_memory": True, **text_stays_text}) as book:
        for name, blocks in sheets.items():
            _Sheet(book, name).write(blocks)
        sheet = book.add_worksheet(trials)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for line, row in enumerate(rows, start=1):
            sheet.write_row(line, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit()
    return file.getvalue()


class _Sheet:
    """Sentences and tables, one under another."""

    def __init__(self, book: Any, name: str) -> None:
        self.book, self.sheet, self.line = book, book.add_worksheet(name), 0
        self.formats: dict[str, Any] = {}
        self.widths: dict[int, int] = {}
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def write(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            if isinstance(block, Table):
                self._table(block)
            elif block:
                wrapped = self._format(text_wrap=True, valign="top")
                self.sheet.merge_range(self.line, 0, self.line, TEXT_COLUMNS - 1, block, wrapped)
                lines = math.ceil(len(block) / (TEXT_COLUMNS * LETTERS_A_COLUMN))
                self.sheet.set_row(self.line, 15 * lines)
            self.line += 1
        for column, width in self.widths.items():
            self.sheet.set_column(column, column, max(width + 2, LETTERS_A_COLUMN))

    def _table(self, table: Table) -> None:
        self._row([Cell(title) for title in table.header], bold=True, bottom=1)
        for row in table.rows:
            self._row(row)

    def _row(self, cells: Sequence[Cell], **look: Any) -> None:
        for column, cell in enumerate(cells):
            self._cell(column, cell, look)
        self.line += 1

    def _cell(self, column: int, cell: Cell, look: dict[str, Any]) -> None:
        self.widths[column] = max(self.widths.get(column, 0), len(cell.text))
        if cell.number is None or not math.isfinite(cell.number):
            style = self._format(align="right", **look)
            self.sheet.write_string(self.line, column, cell.text + cell.mark, style)
        else:  # the mark is part of the format, so that the cell stays a number
            style = self._format(num_format=cell.digits + (f'"{cell.mark}"' if cell.mark else ""))
            self.sheet.write_number(self.line, column, cell.number, style)

    def _format(self, **look: Any) -> Any:
        if repr(look) not in self.formats:
            self.formats[repr(look)] = self.book.add_format(look)
        return self.formats[repr(look)]
