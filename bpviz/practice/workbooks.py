"""The Excel files: an answer sheet, a class's keys, and its marks."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter

from bpviz.engine.trace import COLUMNS
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.practice.classroom import Result, by_student, common_mistakes
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Row, mark_rows, symbol_text

_HEADER = {"bold": True, "bottom": 1}
_GREY = {"font_color": "#808080", "align": "left"}
WIDEST_COLUMN = 480  # pixels


def answer_sheet(student: str, exercise: Exercise, view: View) -> bytes:
    """The grey columns make it a trace table, and the code above says which exercise it is."""
    method, file = exercise.method(view.notation), io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = _new_sheet(book, "answers", view.lang)
        header, grey = book.add_format(_HEADER), book.add_format(_GREY)
        # As text, Excel keeps 0.2500 whole, and reads neither mark as a thousands separator.
        box = book.add_format({"num_format": "@", "border": 1, "bg_color": "#FFF9E0"})
        sheet.set_column(0, 1, 20)
        sheet.set_column(2, 7, 10, grey)
        sheet.write_row(0, 0, [say("worksheet.student", view.lang), student])
        sheet.write_row(1, 0, [say("worksheet.code", view.lang), exercise.code])
        sheet.write(2, 0, say("worksheet.fill_in", view.lang))
        titles = [say(f"practice.column.{name}", view.lang) for name in ("line", "answer")]
        sheet.write_row(4, 0, [*titles, *COLUMNS[:-1]], header)
        for row, (_, q) in enumerate(method.lines(), start=5):
            sheet.write(row, 0, symbol_text(q, method.net, view.notation, view.lang))
            sheet.write_blank(row, 1, None, box)
            sheet.write_row(row, 2, [1, exercise.pattern, q.layer, q.name, q.source, q.unit])
        sheet.freeze_panes(5, 0)
        sheet.set_selection(5, 1, 5, 1)
        sheet.fit_to_pages(1, 0)
    return file.getvalue()


def keys_workbook(exercises: Mapping[str, Exercise], view: View) -> bytes:
    """A row a student, and a column a line."""
    method = next(iter(exercises.values())).method(view.notation)
    lines = [line for _, line in method.lines()]
    header: Row = [say(f"worksheet.{name}", view.lang) for name in ("student", "code")]
    header += [symbol_text(line, method.net, view.notation, view.lang) for line in lines]
    rows = [[student, one.code, *map(one.key, lines)] for student, one in exercises.items()]
    return _tables({"keys": [header, *rows]}, view.lang, f"0.{'0' * view.decimals}")


def marks_workbook(results: Sequence[Result], view: View) -> bytes:
    every_line: list[Row] = []
    for result in filter(lambda result: result.marks, results):
        header, *rows = mark_rows(result.marks, view.lang)
        every_line = every_line or [[say("worksheet.student", view.lang), *header]]
        every_line += [[result.student, *row] for row in rows]
    tables: dict[str, Iterable[Row]] = {
        "marks": by_student(results, view.lang),
        "common": common_mistakes(results, view.lang),
        "every_line": every_line,
    }
    return _tables(tables, view.lang)


def _tables(tables: Mapping[str, Iterable[Sequence[object]]], lang: str, look: str = "") -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        header, body = book.add_format(_HEADER), book.add_format({"num_format": look or "General"})
        for name, rows in tables.items():
            sheet = _new_sheet(book, name, lang)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row, body if number else header)
            sheet.freeze_panes(1, 1)
            sheet.autofit(WIDEST_COLUMN)
    return file.getvalue()


def _new_sheet(book: Any, name: str, lang: str) -> Any:
    """A student's number or answer stays text in it, however much it looks like a formula."""
    sheet = book.add_worksheet(say(f"worksheet.{name}", lang))
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    return sheet
