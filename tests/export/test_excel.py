import io
import math

import openpyxl
import pytest

from bpviz.export.blocks import Number, Paragraph, Table
from bpviz.export.excel import Book, Sheet


def written(fill):
    book = Book()
    fill(Sheet(book, "only"))
    return openpyxl.load_workbook(io.BytesIO(book.finish())).active


@pytest.mark.parametrize("name", ["=1+1", "{=2+2}", "http://a.example", "007", "<r>a & b</r>"])
def test_a_name_stays_text_however_it_is_written(name):
    def fill(sheet):
        sheet.add_row([name])
        sheet.banner(name, 2)
        sheet.add_blocks([Paragraph(name), Table([[name], [name]])])

    cells = [(c.value.strip(), c.data_type, c.hyperlink) for c in written(fill)["A"]]
    assert cells == [(name, "s", None)] * 5


def test_a_marked_number_stays_a_number_unless_it_overflowed():
    row = [Number("0.33†", 1 / 3, "0.00", "†"), Number("∞‡", math.inf, "0", "‡")]
    third, overflowed = written(lambda sheet: sheet.add_blocks([Table([["a", "b"], row])]))[2]
    assert (third.value, third.number_format) == (pytest.approx(1 / 3), '0.00"†"')
    assert overflowed.value == "∞‡"
