"""A program of its own: takes a workbook on standard input, and gives one sheet's values.

It imports nothing of bpviz, so that it starts at once. `workbooks.py` says why it stands apart.
"""

import io
import pickle
import sys
from collections.abc import Sequence

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

Sheet = tuple[
    tuple[str, ...], str | None, Sequence[Sequence[object]]
]  # all names, its own, its rows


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
            return names, None, []
        name = known[wanted.casefold()]
    cells = book.get_sheet_by_name(name, load_merged_cells=False)
    return names, name, cells.to_python(skip_empty_area=False, nrows=most_rows)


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


if __name__ == "__main__":
    pickle.dump(read_sheet(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
