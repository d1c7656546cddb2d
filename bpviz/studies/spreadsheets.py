"""A study's trials as CSV, and the rerun of Kholis's paper as an Excel workbook."""

from typing import Any

from bpviz.explain.view import View
from bpviz.export.blocks import Paragraph, Table
from bpviz.export.csv_json import csv_lines
from bpviz.export.excel import Book, Sheet
from bpviz.locales import say
from bpviz.studies.analysis import Study, flatten, study_blocks
from bpviz.studies.kholis_2015 import RECOGNITION, published
from bpviz.studies.kholis_report import Paper, paper_blocks
from bpviz.studies.tables import published_table


def trial_rows(found: Study | Paper) -> list[list[Any]]:
    """A header, and then one row a trial."""
    records = [flatten(record) for record in found.records()]
    header = list(dict.fromkeys(name for record in records for name in record))
    return [header, *([record.get(name) for name in header] for record in records)]


def trials_csv(found: Study | Paper) -> bytes:
    return csv_lines(trial_rows(found))


def paper_workbook(found: Paper, view: View) -> bytes:
    header, *rows = trial_rows(found)
    book = Book()
    for name, blocks in _sheets(found, view).items():
        sheet = Sheet(book, name)
        sheet.cells.set_landscape()
        sheet.cells.fit_to_pages(1, 0)
        sheet.add_blocks(blocks)
    sheet = Sheet(book, say("studies.trials", view.lang))
    sheet.add_row(header, bold=True)
    for row in rows:
        sheet.add_row(row)
    sheet.cells.freeze_panes(1, 0)
    sheet.cells.autofit()
    return book.finish()


def _sheets(found: Paper, view: View) -> dict[str, list[Paragraph | Table]]:
    sheets = {say("studies.summary", view.lang): paper_blocks(found, view)}
    for number, (study, printed) in enumerate(zip(found.tables, published(), strict=True), start=1):
        sheets[say("paper.sheet", view.lang, number=number)] = [
            *study_blocks(study, RECOGNITION, view),
            Paragraph(""),
            Paragraph(say("paper.as_printed", view.lang)),
            published_table(printed, view),
        ]
    return sheets
