"""Excel workbooks. Exports, studies and practice all write theirs through `Book` and `Sheet`."""

import io
import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import accumulate
from typing import Any

from bpviz.export.blocks import (
    Block,
    Cell,
    Heading,
    Number,
    Paragraph,
    Picture,
    Table,
    is_number,
    plain_text,
    without_controls,
)

HEADER = {"bold": True, "bottom": 1}
LETTERS_A_LINE = 110  # of a paragraph, so that a laptop's screen has room for it
LETTERS_A_COLUMN, WIDEST_COLUMN = 9, 70
ROW_HEIGHT = 15  # in points


class Book:
    def __init__(self) -> None:
        from xlsxwriter import Workbook  # slow to import, and only a download needs it

        self._file = io.BytesIO()
        self.workbook = Workbook(self._file, {"in_memory": True, "nan_inf_to_errors": True})

    def finish(self) -> bytes:
        self.workbook.close()
        return self._file.getvalue()


class Sheet:
    """A worksheet that is filled from the top.

    Rows and columns count from 0, and `row` is the next free one. A `look` holds XlsxWriter's
    format properties. `cells` is XlsxWriter's worksheet, for widths, page set-up and the like.
    """

    def __init__(self, book: Book, name: str, **usual_look: object) -> None:
        self.workbook, self.cells, self.row = book.workbook, book.workbook.add_worksheet(name), 0
        self._usual_look = usual_look
        self._widths: Counter[int] = Counter()
        self._paragraphs: dict[int, str] = {}  # by row
        self._format = cache(lambda **look: self.workbook.add_format(look) if look else None)

    def style(self, **look: object) -> Any:
        return self._format(**self._usual_look | look)

    def text(self, row: int, column: int, text: str, **look: object) -> None:
        """It stays text, even if it looks like a formula, a link or a number."""
        if text.startswith("<r>"):  # XlsxWriter would take this for its own markup
            text += " "
        self.cells.write_string(row, column, text, self.style(**look))

    def number(self, row: int, column: int, value: float, **look: object) -> None:
        self.cells.write_number(row, column, value, self.style(**look))

    def add_row(self, values: Iterable[str | float | None], **look: object) -> None:
        for column, value in enumerate(values):
            if isinstance(value, str):
                self.text(self.row, column, value, **look)
            else:
                self.cells.write(self.row, column, value, self.style(**look))
        self.row += 1

    def banner(self, text: str, columns: int, height: float = 18, **look: object) -> None:
        """Adds a row with one wrapped text across `columns`."""
        self.cells.merge_range(self.row, 0, self.row, columns - 1, "", self.style(**look))
        self.cells.set_row(self.row, height)
        self.add_row([text], **look | {"text_wrap": True})

    def add_blocks(self, blocks: Iterable[Block]) -> None:
        """One under another, with columns as wide as the tables need."""
        for block in blocks:
            match block:
                case Heading(text):
                    self.add_row([text], bold=True, font_size=13)
                case Table():
                    self._table(block)
                case Picture(drawing, caption):
                    from bpviz.export.png import png  # Pillow is slow to import

                    self.add_row([caption], italic=True)
                    picture = {"image_data": png(drawing), "description": without_controls(caption)}
                    self.cells.insert_image(self.row, 0, "figure.png", picture)
                    self.row += math.ceil(drawing.height / ROW_HEIGHT) + 1
                case Paragraph(""):
                    self.row += 1
                case Paragraph(text):
                    self._paragraphs[self.row] = text
                    self.row += 1
        for column in self._widths:
            self.cells.set_column(column, column, self._width(column))
        self._write_paragraphs()

    def _width(self, column: int) -> int:
        return max(self._widths[column] + 3, LETTERS_A_COLUMN)

    def _write_paragraphs(self) -> None:
        """They come last, since the tables decide how many columns make a line."""
        ends = list(accumulate(map(self._width, range(LETTERS_A_LINE // LETTERS_A_COLUMN))))
        columns, below = max(2, bisect(ends, LETTERS_A_LINE)), self.row
        for row, text in self._paragraphs.items():
            self.row, lines = row, math.ceil(len(text) / ends[columns - 1])
            self.banner(text, columns, ROW_HEIGHT * lines, text_wrap=True, valign="top")
        self.row, self._paragraphs = below, {}

    def _table(self, table: Table) -> None:
        """A column is as wide as its longest number, or Excel would show ###."""
        if table.caption:
            self.add_row([table.caption], italic=True)
        aligns = [
            "right" if not table.caption or any(map(is_number, column)) else "left"
            for column in zip(*table.rows, strict=True)
        ]
        for n, cells in enumerate(table.rows):
            for column, cell in enumerate(cells):
                indent = int(column > 0 and aligns[column] == "left")  # from a number before it
                look = {"align": aligns[column], "indent": indent, **({} if n else HEADER)}
                letters = min(self._cell(column, cell, look), WIDEST_COLUMN)
                spills = column == len(cells) - 1 and aligns[column] == "left"  # into empty cells
                self._widths[column] = max(self._widths[column], 0 if spills else letters)
            self.row += 1
        self.row += 1

    def _cell(self, column: int, cell: Cell, look: Mapping[str, object]) -> int:
        """Writes it, and returns its number of letters."""
        text, mark = plain_text(cell), cell.mark if isinstance(cell, Number) else ""
        if isinstance(cell, Number) and math.isfinite(cell.value):
            # The mark is part of the format, so that the cell stays a number.
            digits = f'{cell.digits}"{mark}"' if mark else cell.digits
            self.number(self.row, column, cell.value, num_format=digits)
        elif text:
            self.text(self.row, column, text, **look)
        return len(text) - len(mark)
