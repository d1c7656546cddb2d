"""A run's results for a thesis chapter: the same sections as a Word document or as a workbook."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bpviz.engine.run import Run
from bpviz.explain.blueprint import Blueprint
from bpviz.explain.boxes import Token
from bpviz.explain.view import View
from bpviz.export import descriptions, pictures
from bpviz.export.blocks import Block, Cell, Heading, Paragraph, Picture, Table, is_number
from bpviz.export.result_tables import Section, chapter
from bpviz.export.styled_sheet import Sheet
from bpviz.locales import Message, say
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
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheets: dict[str, Sheet] = {}
        for section in chapter(run, view, SHEET_ROWS, SHEET_CELLS):
            if section.sheet not in sheets:
                sheets[section.sheet] = _new_sheet(book, section.sheet, view)
            sheet = sheets[section.sheet]
            _write(sheet, section)
            if section.name == "curve":
                measure = say(f"run.measure.{run.settings.error_measure}", view.lang)
                _chart(sheet, section, "by_number", range(1, len(section.columns)), measure)
            elif section.name == "answers" and run.data.window:
                _chart(sheet, section, "by_label", range(2, 4), "")  # actual and predicted
    return file.getvalue()


def _new_sheet(book: Any, name: str, view: View) -> Sheet:
    sheet = Sheet(book, _word(f"sheet.{name}", view), view.replace(rounding="display"))
    sheet.cells.set_column(0, 0, 28 if name == "summary" else 10)
    sheet.cells.set_column(1, 300, COLUMN_WIDTH)
    sheet.cells.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # labels such as "12"
    return sheet


def _word(key: str, view: View) -> str:
    return say(f"chapter.{key}", view.lang)


def _blocks(run: Run, view: View) -> Iterator[Block]:
    lang = view.lang
    yield Heading(_word("title", view), 0)
    for section in chapter(run, view, WORD_ROWS, WORD_CELLS):
        yield Heading(section.title)
        if section.sheet == "curve":  # a picture here; the workbook has its numbers
            measure = Message(f"run.measure.{run.settings.error_measure}")
            if curve := pictures.error_curve(run, view):
                yield Picture(curve, say("export.doc.curve", lang, measure=measure))
            continue
        yield from (Paragraph(sentence, leads=True) for sentence in section.sentences)
        if section.name == "network":
            caption = say("export.doc.network_caption", lang, shape=descriptions.shape(run))
            yield Picture(pictures.network(Blueprint.of(run.plan), view), caption)
        yield from _tables(section.columns, view)


def _tables(columns: Mapping[str, Sequence[Any]], view: View) -> Iterator[Table]:
    def cell(value: object) -> Cell:
        if isinstance(value, float):
            return Token("number", view.number(value))
        if isinstance(value, int):
            return Token("number", plain_number(value, view.lang))
        return "–" if value is None else str(value)

    rows: list[list[Cell]] = [
        [*columns],
        *([*map(cell, row)] for row in zip(*columns.values(), strict=True)),
    ]
    if len(columns) == WORDY_COLUMNS and all(isinstance(row[1], str) for row in rows):
        yield Table(rows, wordy=True)
    elif len(columns) <= UNCUT_COLUMNS and _longest(rows) <= SHORT_NUMBER:
        yield Table(rows)
    else:
        yield from Table(rows).fitted()


def _longest(rows: list[list[Cell]]) -> int:
    return max((len(cell.text) for row in rows for cell in row if is_number(cell)), default=0)


def _write(sheet: Sheet, section: Section) -> None:
    sheet.banner(section.title, 6, 22, bold=True, font_size=13)
    for sentence in section.sentences:
        sheet.banner(sentence, 6, 16 * math.ceil(len(sentence) / LETTERS_A_LINE))
    lines = math.ceil(max(map(len, section.columns)) / (COLUMN_WIDTH - 3))
    sheet.cells.set_row(sheet.row, 15 * min(lines, 4) + 2)
    usual = sheet.style(num_format=sheet.digits(1))
    for column, (name, cells) in enumerate(section.columns.items()):
        worded = any(isinstance(cell, str) for cell in cells[:1])
        align = "left" if worded else "right"
        sheet.text(sheet.row, column, name, bold=True, bottom=1, text_wrap=True, align=align)
        for row, value in enumerate(cells, start=sheet.row + 1):
            if isinstance(value, str):
                sheet.text(row, column, value)
            elif value is not None and math.isfinite(value):
                look = usual if isinstance(value, float) else None
                if look and abs(value) < SMALL:
                    look = sheet.style(num_format=sheet.digits(value))
                sheet.cells.write_number(row, column, value, look)
    sheet.row += section.height + 2


def _chart(sheet: Sheet, section: Section, kind: str, columns: range, measure: str) -> None:
    """Excel's own, so that it can be restyled. Its table is the last thing that was written."""
    last = sheet.row - 2
    header, name = last - section.height, sheet.cells.name
    chart = sheet.book.add_chart(CHARTS[kind])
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
