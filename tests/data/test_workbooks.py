import datetime
import io
import shutil
import subprocess
import zipfile

import openpyxl
import pytest

import bpviz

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
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice writes these files")
    folder = tmp_path_factory.mktemp("office")
    (folder / "t.xlsx").write_bytes(workbook(Data=TABLE))
    for ending in ("xls", "ods"):
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", ending, "t.xlsx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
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


def test_limits_hold_for_the_unpacked_workbook(read):
    content = workbook(Data=TABLE)
    with pytest.raises(bpviz.InputError, match="Unpacked"):
        read(rewritten(content, b"<sheetData>", b"<sheetData>" + b" " * 20_000_001))
    with pytest.raises(bpviz.InputError, match="100,000 rows"):
        read(rewritten(content, b'r="D5"', b'r="D1048576"'))
    with pytest.raises(bpviz.InputError, match="500 columns"):
        read(rewritten(content, b'r="D5"', b'r="XFD5"'))
