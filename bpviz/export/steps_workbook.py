"""The steps in Excel: every worked number is a formula, and each pattern feeds the next."""

from collections.abc import Iterator

from bpviz.explain.calculator import Reckoner
from bpviz.explain.view import View
from bpviz.export import descriptions
from bpviz.export.data_sheet import DataSheet
from bpviz.export.excel import Book
from bpviz.export.selection import Selection
from bpviz.export.steps_sheet import StepsSheet
from bpviz.export.styled_sheet import StyledSheet
from bpviz.locales import say


def workbook(selection: Selection, view: View) -> Iterator[bytes]:
    book = Book()
    add_steps(book, selection, view)
    _about(book, selection, view)
    yield book.finish()


def add_steps(book: Book, selection: Selection, view: View) -> None:
    patterns = list(Reckoner(selection.run, view).along(selection.traces()))
    sheet = StyledSheet(book, say("export.sheet.steps", view.lang), view)
    data = DataSheet(book, patterns[0][0], {values.trace.row for values, _ in patterns}, view)
    StepsSheet(sheet, data, selection).write(patterns)


def _about(book: Book, selection: Selection, view: View) -> None:
    """The settings that shaped the formulas. Steps has the rule's and λ, for editing."""
    sheet = StyledSheet(book, say("export.sheet.about", view.lang), view)
    sheet.cells.set_column(0, 1, 40)
    sheet.banner(say("export.doc.title", view.lang), 2, 26, bold=True, font_size=14)
    for text in (descriptions.introduction(selection, view), descriptions.rounding_note(view)):
        sheet.banner(text, 2, 48)
    for name, text in descriptions.settings_in_words(selection.run, view).items():
        if name not in (*selection.run.settings.update_rule.fields, "l2"):
            sheet.text(sheet.row, 0, descriptions.setting_name(name, view), bold=True)
            sheet.text(sheet.row, 1, text)
            sheet.row += 1
    sheet.cells.ignore_errors({"number_stored_as_text": "B1:B99"})
