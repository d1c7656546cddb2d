"""The Excel files: an answer sheet, a class's keys, and its marks."""

from collections.abc import Iterable, Mapping, Sequence

from bpviz.engine.trace import COLUMNS
from bpviz.explain.view import View
from bpviz.export.excel import HEADER, Book, Sheet
from bpviz.locales import say
from bpviz.practice.assignments import Assignment, Question
from bpviz.practice.classroom import Result, by_line, by_student, common_mistakes
from bpviz.practice.feedback import Row, mark_rows, symbol_text

# As text, Excel keeps 0.2500 whole, and reads neither mark as a thousands separator.
_ANSWER_BOX = {"num_format": "@", "border": 1, "bg_color": "#FFF9E0"}
_GREY = {"font_color": "#808080", "align": "left"}
_SMALL_PRINT = {"font_color": "#808080", "font_size": 8}
WIDEST_COLUMN = 480  # pixels


def answer_sheet(student: str, assigned: Assignment, view: View) -> bytes:
    """The grey columns make it a trace table, and the rows above say what was set."""
    lang, book = view.lang, Book()
    sheet = Sheet(book, say("worksheet.answers", lang))
    sheet.cells.set_column(0, 1, 26)
    sheet.cells.set_column(2, 7, 10, sheet.style(**_GREY))
    sheet.add_row([say("worksheet.student", lang), student])
    if not student:
        sheet.cells.write_blank(0, 1, None, sheet.style(**_ANSWER_BOX))
    sheet.add_row([say("worksheet.code", lang), assigned.code])
    sheet.add_row([say("worksheet.fill_in", lang)])
    # A space in the next cell keeps the long text from running across the sheet.
    sheet.add_row([say("worksheet.packed", lang), assigned.packed, " "], **_SMALL_PRINT)
    titles = [say(f"practice.column.{name}", lang) for name in ("line", "answer")]
    sheet.add_row([*titles, *COLUMNS[:-1]], **HEADER)
    sheet.cells.freeze_panes(sheet.row, 0)
    sheet.cells.set_selection(sheet.row, 1, sheet.row, 1)
    for label, (part, _, q) in _labelled(assigned, lang).items():
        sheet.add_row([label, None, 1, part.pattern, q.layer, q.name, q.source, q.unit])
        sheet.cells.write_blank(sheet.row - 1, 1, None, sheet.style(**_ANSWER_BOX))
    sheet.cells.fit_to_pages(1, 0)
    return book.finish()


def keys_workbook(assignments: Mapping[str, Assignment], view: View) -> bytes:
    """One row for each student, and one column for each line that is asked."""
    keys = {
        student: {label: q.part.key(q.line) for label, q in _labelled(own, view.lang).items()}
        for student, own in assignments.items()
    }
    labels = list(dict.fromkeys(label for key in keys.values() for label in key))
    header: Row = [say(f"worksheet.{name}", view.lang) for name in ("student", "code")]
    rows: list[Row] = [
        [student, own.code, *map(keys[student].get, labels)] for student, own in assignments.items()
    ]
    return _tables({"keys": [[*header, *labels], *rows]}, view.lang, view.decimals)


def _labelled(assigned: Assignment, lang: str) -> dict[str, Question]:
    found = {}
    for question in assigned.questions:
        part, notation = question.part, assigned.notation
        label = symbol_text(question.line, part.method(notation).net, notation, lang)
        if len(assigned.parts) > 1:
            label = f"{say('practice.homework.pattern', lang, number=part.pattern)}: {label}"
        found[label] = question
    return found


def marks_workbook(results: Sequence[Result], view: View) -> bytes:
    every_line: list[Row] = []
    for result in filter(lambda result: result.marks, results):
        header, *rows = mark_rows(result.marks, view.lang)
        every_line = every_line or [[say("worksheet.student", view.lang), *header]]
        every_line += [[result.student, *row] for row in rows]
    tables: dict[str, Iterable[Row]] = {
        "marks": by_student(results, view.lang),
        "by_line": by_line(results, view.lang),
        "common": common_mistakes(results, view.lang),
        "every_line": every_line,
    }
    return _tables(tables, view.lang)


def _tables(tables: Mapping[str, Iterable[Row]], lang: str, decimals: int = 0) -> bytes:
    book, fixed = Book(), f"0.{'0' * decimals}"
    # Adam's moments would show as 0.0000.
    digits = f"[>=0.001]{fixed};[<=-0.001]-{fixed};General" if decimals else "General"
    for name, rows in tables.items():
        sheet = Sheet(book, say(f"worksheet.{name}", lang))
        for row in rows:
            sheet.add_row(row, **({"num_format": digits} if sheet.row else HEADER))
        sheet.cells.freeze_panes(1, 1)
        sheet.cells.autofit(WIDEST_COLUMN)
    return book.finish()
