"""Answer sheets, filled in by the simulated student."""

import io
import zipfile

import openpyxl

from bpviz.data.reading.table import read_grid
from bpviz.practice.answers import read_sheet
from bpviz.practice.assignments import assignment_of


def blank_sheets(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        names = [
            name for name in files.namelist() if name.endswith(("answers.xlsx", "jawaban.xlsx"))
        ]
        return [(name.rpartition("/")[2], files.read(name)) for name in names]


def filled(blank, student, **cells):
    """`cells` are written last, as in B7="oops"."""
    book = openpyxl.load_workbook(io.BytesIO(blank))
    sheet = book.active
    answers = student.solve(assignment_of(read_sheet(read_grid(blank))).parts[0])
    for _, box, _, _, layer, quantity, source, unit in sheet.iter_rows(min_row=6):
        text = answers.get((quantity.value, layer.value, source.value, unit.value))
        box.value = text and text.replace(".", ",")
    for name, value in cells.items():
        sheet[name] = value
    book.save(file := io.BytesIO())
    return file.getvalue()
