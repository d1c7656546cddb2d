"""A run's results for a thesis chapter: the same sections as a Word document or as a workbook."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from bpviz.engine.run import Run
from bpviz.explain.boxes import Token
from bpviz.explain.view import View
from bpviz.export import pictures
from bpviz.export.blocks import Block, Cell, Heading, Paragraph, Table
from bpviz.export.excel import HEADER, Book
from bpviz.export.result_tables import Section, result_sections
from bpviz.export.styled_sheet import StyledSheet
from bpviz.locales import say
from bpviz.locales.numbers import plain_number

WORD_ROWS, WORD_CELLS = 200, 2_000  # of one table
SHEET_ROWS, SHEET_CELLS = 100_000, 300_000
WORDY_COLUMNS, UNCUT_COLUMNS, SHORT_NUMBER = 2, 7, 9
COLUMN_WIDTH = 15
SMALL = 0.01  # below this a number may need a power of ten, or it would show as 0.0000
CHARTS = {"by_number": {"type": "scatter", "subtype": "straight"}, "by_label": {"type": "line"}}
LETTERS_A_LINE = 100  # of a sentence in the workbook


def results_document(run: Run, view: View) -> bytes:
    from bpviz.export.word import word_file  # Word's library is slow to load

    return word_file(_blocks(run, view), view.lang)


def results_workbook(run: Run, view: View) -> bytes:
    book = Book()
    sheets: dict[str, StyledSheet] = {}
    for section in result_sections(run, view, SHEET_ROWS, SHEET_CELLS):
        if section.sheet not in sheets:
            sheets[section.sheet] = _new_sheet(book, section.sheet, view)
        sheet = sheets[section.sheet]
        _write(sheet, section)
        if section.name == "curve":
            measure = say(f"run.measure.{run.settings.error_measure}", view.lang)
            _chart(sheet, section, "by_number", range(1, len(section.columns)), measure)
        elif section.name == "answers" and run.data.window:
            _chart(sheet, section, "by_label", range(2, 4), "")  # actual and predicted
    return book.finish()


def _new_sheet(book: Book, name: str, view: View) -> StyledSheet:
    title = say(f"chapter.sheet.{name}", view.lang)
    sheet = StyledSheet(book, title, view.replace(rounding="display"))
    sheet.cells.set_column(0, 0, 28 if name == "summary" else 10)
    sheet.cells.set_column(1, 300, COLUMN_WIDTH)
    sheet.cells.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # labels such as "12"
    return sheet


def _blocks(run: Run, view: View) -> Iterator[Block]:
    yield Heading(say("chapter.title", view.lang), 0)
    for section in result_sections(run, view, WORD_ROWS, WORD_CELLS):
        yield Heading(section.title)
        if section.sheet == "curve":  # a picture here; the workbook has its numbers
            if curve := pictures.error_curve(run, view):
                yield curve
            continue
        yield from (Paragraph(sentence, leads=True) for sentence in section.sentences)
        if section.name == "network":
            yield pictures.network(run, view)
        yield from _tables(section.columns, view)


def _tables(columns: Mapping[str, Sequence[Any]], view: View) -> Iterable[Table]:
    def cell(value: object) -> Cell:
        if isinstance(value, float):
            return Token("number", view.number(value))
        if isinstance(value, int):
            return Token("number", plain_number(value, view.lang))
        return "–" if value is None else str(value)

    table = Table([[*columns], *([*map(cell, row)] for row in zip(*columns.values(), strict=True))])
    if len(columns) == WORDY_COLUMNS and all(isinstance(row[1], str) for row in table.rows):
        return [Table(table.rows, wordy=True)]
    is_narrow = len(columns) <= UNCUT_COLUMNS and table.longest_number() <= SHORT_NUMBER
    return [table] if is_narrow else table.fitted()


def _write(sheet: StyledSheet, section: Section) -> None:
    sheet.banner(section.title, 6, 22, bold=True, font_size=13)
    for sentence in section.sentences:
        sheet.banner(sentence, 6, 16 * math.ceil(len(sentence) / LETTERS_A_LINE))
    lines = math.ceil(max(map(len, section.columns)) / (COLUMN_WIDTH - 3))
    sheet.cells.set_row(sheet.row, 15 * min(lines, 4) + 2)
    usual = sheet.style(num_format=sheet.digits(1))
    for column, (name, cells) in enumerate(section.columns.items()):
        worded = any(isinstance(cell, str) for cell in cells[:1])
        align = "left" if worded else "right"
        sheet.text(sheet.row, column, name, **HEADER, text_wrap=True, align=align)
        for row, value in enumerate(cells, start=sheet.row + 1):
            if isinstance(value, str):
                sheet.text(row, column, value)
            elif value is not None and math.isfinite(value):
                style = usual if isinstance(value, float) else None
                if style and abs(value) < SMALL:
                    style = sheet.style(num_format=sheet.digits(value))
                sheet.cells.write_number(row, column, value, style)
    sheet.row += section.height + 2


def _chart(sheet: StyledSheet, section: Section, kind: str, columns: range, measure: str) -> None:
    """An Excel chart, which the user can restyle, of the table that was written last."""
    last = sheet.row - 2
    header, name = last - section.height, sheet.cells.name
    chart = sheet.workbook.add_chart(CHARTS[kind])
    for column, dash in zip(columns, ("solid", "dash", "round_dot"), strict=False):
        chart.add_series(
            {
                "name": [name, header, column],
                "categories": [name, header + 1, 0, last, 0],
                "values": [name, header + 1, column, last, column],
                "line": {"width": 1.5, "dash_type": dash},
            }
        )
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_x_axis({"name": next(iter(section.columns)), "label_position": "low"})
    chart.set_y_axis({"name": measure, "num_format": "General"})
    sheet.cells.insert_chart(header, len(section.columns) + 1, chart, {"x_scale": 1.3})
