"""The Excel files: an answer sheet, a class's keys, and its marks."""

from collections.abc import Iterable, Mapping, Sequence

from bpviz.engine.trace import COLUMNS
from bpviz.explain.view import View
from bpviz.export.excel import HEADER, Book, Sheet
from bpviz.locales import say
from bpviz.practice.classroom import Result, by_student, common_mistakes
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Row, mark_rows, symbol_text

# As text, Excel keeps 0.2500 whole, and reads neither mark as a thousands separator.
_ANSWER_BOX = {"num_format": "@", "border": 1, "bg_color": "#FFF9E0"}
_GREY = {"font_color": "#808080", "align": "left"}
WIDEST_COLUMN = 480  # pixels


def answer_sheet(student: str, exercise: Exercise, view: View) -> bytes:
    """The grey columns make it a trace table, and the code above says which exercise it is."""
    method, lang, book = exercise.method(view.notation), view.lang, Book()
    sheet = Sheet(book, say("worksheet.answers", lang))
    sheet.cells.set_column(0, 1, 20)
    sheet.cells.set_column(2, 7, 10, sheet.style(**_GREY))
    sheet.add_row([say("worksheet.student", lang), student])
    sheet.add_row([say("worksheet.code", lang), exercise.code])
    sheet.add_row([say("worksheet.fill_in", lang)])
    sheet.add_row([])
    titles = [say(f"practice.column.{name}", lang) for name in ("line", "answer")]
    sheet.add_row([*titles, *COLUMNS[:-1]], **HEADER)
    sheet.cells.freeze_panes(sheet.row, 0)
    sheet.cells.set_selection(sheet.row, 1, sheet.row, 1)
    for _, q in method.lines():
        symbol = symbol_text(q, method.net, view.notation, lang)
        sheet.add_row([symbol, None, 1, exercise.pattern, q.layer, q.name, q.source, q.unit])
        sheet.cells.write_blank(sheet.row - 1, 1, None, sheet.style(**_ANSWER_BOX))
    sheet.cells.fit_to_pages(1, 0)
    return book.finish()


def keys_workbook(exercises: Mapping[str, Exercise], view: View) -> bytes:
    """One row for each student, and one column for each line of the calculation."""
    method = next(iter(exercises.values())).method(view.notation)
    lines = [line for _, line in method.lines()]
    header: Row = [say(f"worksheet.{name}", view.lang) for name in ("student", "code")]
    header += [symbol_text(line, method.net, view.notation, view.lang) for line in lines]
    rows: list[Row] = [[name, own.code, *map(own.key, lines)] for name, own in exercises.items()]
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


def _tables(tables: Mapping[str, Iterable[Row]], lang: str, digits: str = "General") -> bytes:
    book = Book()
    for name, rows in tables.items():
        sheet = Sheet(book, say(f"worksheet.{name}", lang))
        for row in rows:
            sheet.add_row(row, **({"num_format": digits} if sheet.row else HEADER))
        sheet.cells.freeze_panes(1, 1)
        sheet.cells.autofit(WIDEST_COLUMN)
    return book.finish()
