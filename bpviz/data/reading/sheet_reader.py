"""One sheet's values from a workbook. `workbooks.py` says why another process calls this."""

import io
import pickle
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

Looks = dict[str, Any]  # what is hidden, merged down or shown in percent, which calamine omits
Sheet = tuple[tuple[str, ...], str | None, Sequence[Sequence[object]], Looks]  # all names, its own
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"


def pickled_sheet(content: bytes, wanted: str | None, most_rows: int) -> bytes:
    """As bytes, whose size can be checked before they are unpacked."""
    return pickle.dumps(read_sheet(content, wanted, most_rows))


def read_sheet(content: bytes, wanted: str | None, most_rows: int) -> Sheet:
    """The chosen sheet, by name or number, or else the first that holds a table."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if wanted is None:
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        name = _first_with_a_table(book, shown or list(names))
    else:
        by_number = {str(n): name for n, name in enumerate(names, start=1)}
        known = by_number | {name.casefold(): name for name in names}
        if wanted.casefold() not in known:
            return names, None, [], {}
        name = known[wanted.casefold()]
    cells = book.get_sheet_by_name(name, load_merged_cells=False)
    rows, looks = cells.to_python(skip_empty_area=False, nrows=most_rows), {}
    if rows and content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" in archive.namelist():
                looks = _xlsx_looks(archive, name, len(rows), len(rows[0]))
            elif "content.xml" in archive.namelist():
                looks = _ods_looks(archive.read("content.xml"), name, len(rows), len(rows[0]))
    elif rows:
        looks = _xls_looks(content, name, len(rows), len(rows[0]))
    return names, name, rows, looks


def _xls_looks(content: bytes, name: str, height: int, width: int) -> Looks:
    import xlrd  # type: ignore[import-untyped]

    how = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
    book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), **how)
    sheet = book.sheet_by_name(name)
    codes = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
    percent = {n for n, code in enumerate(codes) if _shows_percent(code)}
    return {
        "percent": [
            (row + 1, place)
            for row in range(min(height, sheet.nrows) if percent else 0)
            for place in range(sheet.row_len(row))
            if sheet.cell_xf_index(row, place) in percent
        ],
        "hidden_rows": frozenset(n + 1 for n, row in sheet.rowinfo_map.items() if row.hidden),
        "hidden_columns": frozenset(n for n, c in sheet.colinfo_map.items() if c.hidden),
        "merged": sorted(
            (left, top + 1, bottom)
            for top, bottom, left, right in sheet.merged_cells
            if top < min(bottom - 1, height) and left + 1 == right <= width
        ),
    }


def _shows_percent(code: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)


def _xlsx_looks(archive: zipfile.ZipFile, name: str, height: int, width: int) -> Looks:
    def found(part: str, path: str) -> list[dict[str, str]]:
        if part not in archive.namelist():
            return []
        elements = ElementTree.fromstring(archive.read(part)).iterfind(path)
        return [{key.split("}")[-1]: text for key, text in e.items()} for e in elements]

    link = next(s["id"] for s in found("xl/workbook.xml", ".//{*}sheet") if s["name"] == name)
    part = next(r["Target"] for r in found("xl/_rels/workbook.xml.rels", "*") if r["Id"] == link)
    sheet = archive.read(part[1:] if part.startswith("/") else f"xl/{part}").decode(
        errors="replace"
    )

    def tags(tag: str, having: str) -> Iterator[dict[str, str]]:
        """A search of the text takes a tenth of the time that parsing it again would."""
        for hit in re.finditer(having, sheet):
            text = sheet[sheet.rfind("<", 0, hit.start() + 1) : sheet.find(">", hit.start())]
            if re.match(rf"<(\w+:)?{tag}\s", text):
                yield dict(re.findall(r'(\w+)="([^"]*)"', text))

    percent = {"9", "10"} | {
        form["numFmtId"]
        for form in found("xl/styles.xml", "{*}numFmts/*")
        if _shows_percent(form.get("formatCode", ""))
    }
    styles = enumerate(found("xl/styles.xml", "{*}cellXfs/*"))
    in_percent = "|".join(str(n) for n, style in styles if style.get("numFmtId") in percent)
    cells = tags("c", f' s="({in_percent})"') if in_percent else ()
    hidden = 'hidden="(1|true)"'
    merged = ([*map(_place, tag["ref"].split(":"))] for tag in tags("mergeCell", "mergeCell "))
    return {
        "percent": [_place(cell["r"]) for cell in cells if "r" in cell],
        "hidden_rows": frozenset(int(row["r"]) for row in tags("row", hidden) if "r" in row),
        "hidden_columns": frozenset(
            place
            for column in tags("col", hidden)
            for place in range(int(column["min"]) - 1, min(int(column["max"]), width))
        ),
        "merged": sorted(
            {
                (ends[0][1], ends[0][0], ends[-1][0])
                for ends in merged
                if ends[0][0] < ends[-1][0]
                and ends[0][0] <= height
                and ends[0][1] == ends[-1][1] < width
            }
        ),
    }


def _place(cell: str) -> tuple[int, int]:
    """C17 is row 17 and, from 0, column 2."""
    letters, column = cell.rstrip("0123456789"), 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(cell[len(letters) :]), column - 1


def _ods_looks(content: bytes, name: str, height: int, width: int) -> Looks:
    if b"visibility=" not in content and b'"percentage"' not in content:
        return {}

    def numbered(parts: Any, kind: str, most: int) -> Iterator[tuple[int, ElementTree.Element]]:
        start = 0
        for part in parts:
            stop = start + int(part.get(_ODS % ("table", f"number-{kind}-repeated"), 1))
            yield from ((n, part) for n in range(start, min(stop, most)))
            start = stop

    tables = ElementTree.fromstring(content).iterfind(".//{*}table")
    table = next(table for table in tables if table.get(_ODS % ("table", "name")) == name)
    rows = list(numbered(table.iterfind(".//{*}table-row"), "rows", height))
    columns = numbered(table.iterfind(".//{*}table-column"), "columns", width)
    shown = _ODS % ("table", "visibility")
    return {
        "percent": [
            (n + 1, place)
            for n, row in rows
            for place, cell in numbered(row, "columns", width)
            if cell.get(_ODS % ("office", "value-type")) == "percentage"
        ],
        "hidden_rows": frozenset(
            n + 1 for n, row in rows if row.get(shown, "visible") != "visible"
        ),
        "hidden_columns": frozenset(n for n, c in columns if c.get(shown, "visible") != "visible"),
    }


def _first_with_a_table(book: CalamineWorkbook, names: list[str]) -> str:
    """A cover or a sheet of notes has far fewer numbers than the data."""
    if len(names) == 1:
        return names[0]
    counts = []
    for name in names[:20]:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=50)
        cells = [str(cell) for row in rows for cell in row if cell != ""]
        counts.append(sum(1 if cell[0].isdigit() else 0.2 for cell in cells))
    enough = min(20, max(counts) / 2)
    return next(name for name, count in zip(names, counts, strict=False) if count >= enough)
