"""XLSX, XLS and ODS."""

import io
import re
import zipfile
from datetime import date, time, timedelta

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bpviz.data.reading.grid import MAX_BYTES, Grid, Stored, check_size
from bpviz.errors import InputError, quoted
from bpviz.locales import Message

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d{1,9})["'][^<>]*(?<!/)>""")
_ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?/?>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


def workbook_grid(content: bytes, sheet: str | None) -> Grid:
    """The chosen sheet, by name or number, or else the first that holds a table."""
    try:
        if content.startswith(b"PK"):
            _check_archive(content)
        return _read(content, sheet)
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged file can make the parser panic, which is no Exception
        raise InputError("reading.bad_workbook") from None


def _read(content: bytes, wanted: str | None) -> Grid:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is None:
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        name = _first_with_a_table(book, shown or list(names))
    else:
        by_number = {str(n): name for n, name in enumerate(names, start=1)}
        known = by_number | {name.casefold(): name for name in names}
        name = known.get(wanted.casefold(), "")
        if not name:
            raise InputError("reading.no_sheet", name=quoted(wanted), known=", ".join(names))
    cells = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = cells.end or (0, 0)
    check_size(last_row + 1, last_column + 1)
    rows = [[as_cell(value) for value in row] for row in cells.to_python(skip_empty_area=False)]
    notes = (Message("reading.sheet", name=quoted(name), count=len(names)),) * (len(names) > 1)
    return Grid(rows, sheets=names, sheet=name, notes=notes)


def _first_with_a_table(book: CalamineWorkbook, names: list[str]) -> str:
    """A cover or a sheet of notes has far fewer numbers than the data."""
    counts = []
    for name in names[:20]:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=50)
        cells = [str(cell) for row in rows for cell in row if cell != ""]
        counts.append(sum(1 if cell[0].isdigit() else 0.2 for cell in cells))
    enough = min(20, max(counts) / 2)
    return next(name for name, count in zip(names, counts, strict=False) if count >= enough)


def as_cell(value: object) -> str:
    """A value from a workbook or from Python, as the text of a cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        return Stored(str(value).removesuffix(".0"))
    if isinstance(value, timedelta):
        minutes = int(value.total_seconds()) // 60
        return f"{minutes // 60:02}:{minutes % 60:02}"
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value)


def _check_archive(content: bytes) -> None:
    """A small file can unpack to a huge one, or name one far cell and so claim all before it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise InputError("reading.unpacks_too_large", megabytes=MAX_BYTES // 10**6)
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(MAX_BYTES)  # fails if the part is larger than it claims
            check_size(*(_ods_extent(xml) if part.filename == "content.xml" else _xlsx_extent(xml)))


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    cells = _XLSX_CELL.findall(xml)
    letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
    columns = sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1][:4]))
    return max((int(row) for _, row in cells), default=0), columns


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """All sheets are opened at once, so their rows add up."""
    rows_before = rows = columns = row = column = 0
    for tag, attributes in _ODS_PART.findall(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            rows_before, rows, row = rows_before + rows, 0, 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                rows, columns = row, max(columns, column)
    return rows_before + rows, columns
