import datetime
import io
import struct
import zipfile

import openpyxl
import pytest

import bpviz
from tests.export.tools import libreoffice

pytestmark = pytest.mark.slow

TABLE = [
    ["Flowers"],
    [],
    [None, "a", "b", "kind"],
    [None, 1.234, "4,5 %", "x"],
    [None, 2, "5 %", "y"],
]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def rewritten(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        parts = {name: source.read(name).replace(old, new) for name in source.namelist()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name, part in parts.items():
            target.writestr(name, part)
    return packed.getvalue()


def test_finds_the_sheet_with_the_table_and_trusts_stored_numbers(read):
    content = workbook(Cover=[["Thesis"]], Data=TABLE, More=[["p", "q"], [1.5, "u"], [3, "v"]])
    assert read(content).inputs.tolist() == [[1.234, 4.5], [2, 5]]
    assert read(content, sheet="more").classes == read(content, sheet=3).classes == ("u", "v")
    with pytest.raises(bpviz.InputError, match="Cover, Data, More"):
        read(content, sheet="Other")


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    (folder / "t.xlsx").write_bytes(workbook(Data=TABLE))
    for ending in ("xls", "ods"):
        libreoffice([folder / "t.xlsx"], ending, folder)
    return folder


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_reads_what_libreoffice_writes(converted, ending):
    data = bpviz.load(converted / f"t.{ending}")
    assert (data.inputs.tolist(), data.classes) == ([[1.234, 4.5], [2, 5]], ("x", "y"))


def test_an_ods_row_repeated_past_the_limit_is_refused(converted, read):
    row = b"<table:table-row "
    content = rewritten(
        (converted / "t.ods").read_bytes(), row, row + b'table:number-rows-repeated="90000" '
    )
    with pytest.raises(bpviz.InputError, match="100,000 rows"):
        read(content)


@pytest.mark.parametrize(
    ("cell", "cause"), [(datetime.time(5, 1), "a time"), (datetime.date(2020, 1, 5), "a date")]
)
def test_a_number_that_the_spreadsheet_spoiled(read, cell, cause):
    rows = [["a", "k"], [4.5, "x"], [cell, "y"], [6, "x"]]
    with pytest.raises(bpviz.InputError, match=f"Cell A3 .* {cause}"):
        read(workbook(Data=rows))


@pytest.mark.parametrize("place", [(65535, 255), (5000, 5000)])
def test_a_far_away_cell_in_an_xls_file_is_refused(converted, read, place):
    before, text_cell, after = (converted / "t.xls").read_bytes().rpartition(b"\xfd\0\x0a\0")
    with pytest.raises(bpviz.InputError, match=r"far from the table|10,000,000 cells"):
        read(before + text_cell + struct.pack("<HH", *place) + after[4:])


def test_a_far_away_cell_that_does_not_name_its_place_is_refused(read):
    row = b'<row r="1000000">' + b"<c/>" * 40 + b"<c><v>1</v></c></row></sheetData>"
    with pytest.raises(bpviz.InputError, match=r"far from the table|10,000,000 cells"):
        read(rewritten(workbook(Data=TABLE), b"</sheetData>", row))


def test_limits_hold_for_the_unpacked_workbook(read):
    content = workbook(Data=TABLE)
    with pytest.raises(bpviz.InputError, match="Unpacked"):
        read(rewritten(content, b"<sheetData>", b"<sheetData>" + b" " * 20_000_001))
    with pytest.raises(bpviz.InputError, match="100,000 rows"):
        read(rewritten(content, b'r="D5"', b'r="D1048576"'))
    with pytest.raises(bpviz.InputError, match="500 columns"):
        read(rewritten(content, b'r="D5"', b'r="XFD5"'))
