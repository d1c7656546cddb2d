"""An Excel workbook in which every worked number is a formula, and the patterns chain."""

import io
from collections.abc import Iterator
from typing import Any

from xlsxwriter import Workbook

from bpviz.explain.calculator import Reckoner
from bpviz.explain.view import View
from bpviz.export import descriptions
from bpviz.export.data_sheet import DataSheet
from bpviz.export.selection import Selection
from bpviz.export.steps_sheet import StepsSheet
from bpviz.export.styled_sheet import Sheet
from bpviz.locales import say


def workbook(selection: Selection, view: View) -> Iterator[bytes]:
    file = io.BytesIO()
    patterns = list(Reckoner(selection.run, view).along(selection.traces()))
    with Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = Sheet(book, say("export.sheet.steps", view.lang), view)
        data = DataSheet(book, patterns[0][0], {values.trace.row for values, _ in patterns}, view)
        StepsSheet(sheet, data, selection).write(patterns)
        _about(book, selection, view)
    yield file.getvalue()


def _about(book: Any, selection: Selection, view: View) -> None:
    """The settings that shaped the formulas. α, μ and λ are live, and so stand with the steps."""
    sheet = Sheet(book, say("export.sheet.about", view.lang), view)
    sheet.cells.set_column(0, 1, 40)
    sheet.banner(say("export.doc.title", view.lang), 2, 26, bold=True, font_size=14)
    for text in (descriptions.introduction(selection, view), descriptions.rounding_note(view)):
        sheet.banner(text, 2, 48)
    for name, text in descriptions.settings_in_words(selection.run, view).items():
        if name not in ("alpha", "momentum", "l2"):
            sheet.text(sheet.row, 0, descriptions.setting_name(name, view), bold=True)
            sheet.text(sheet.row, 1, text)
            sheet.row += 1
    sheet.cells.ignore_errors({"number_stored_as_text": "B1:B99"})
