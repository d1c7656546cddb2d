"""A study as CSV, one row a trial, and as an Excel workbook."""

from bpviz.explain.view import View
from bpviz.export.blocks import Paragraph, Table
from bpviz.export.csv_json import csv_lines
from bpviz.export.excel import Book, Sheet
from bpviz.locales import say
from bpviz.studies.analysis import Study, flatten, study_blocks
from bpviz.studies.kholis_2015 import RECOGNITION, published
from bpviz.studies.kholis_report import Paper, paper_blocks
from bpviz.studies.measure import Measure
from bpviz.studies.tables import published_table

ENDINGS = (".csv", ".xlsx")


def study_file(found: Study | Paper, ending: str, view: View, measure: Measure) -> bytes:
    """`ending` is one of `ENDINGS`. `measure` picks what a study's table shows."""
    records = [flatten(record) for record in found.records()]
    header = list(dict.fromkeys(name for record in records for name in record))
    rows = [[record.get(name) for name in header] for record in records]
    if ending == ".csv":
        return csv_lines([header, *rows])
    book = Book()
    for name, blocks in _sheets(found, view, measure).items():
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


def _sheets(
    found: Study | Paper, view: View, measure: Measure
) -> dict[str, list[Paragraph | Table]]:
    summary = say("studies.summary", view.lang)
    if isinstance(found, Study):
        return {summary: study_blocks(found, measure, view)}
    sheets = {summary: paper_blocks(found, view)}
    for number, (study, printed) in enumerate(zip(found.tables, published(), strict=True), start=1):
        sheets[say("paper.sheet", view.lang, number=number)] = [
            *study_blocks(study, RECOGNITION, view),
            Paragraph(""),
            Paragraph(say("paper.as_printed", view.lang)),
            published_table(printed, view),
        ]
    return sheets
