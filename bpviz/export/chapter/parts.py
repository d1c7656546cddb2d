"""What a chapter is made of: sections, and tables whose numbers keep their full values."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bpviz.explain.view import View
from bpviz.export.blocks import Block, Cell, Number, Paragraph, Table
from bpviz.locales import say
from bpviz.locales.numbers import amount, amount_decimals, plain_number

Columns = Mapping[str, Sequence[Any]]
PERCENT_DECIMALS = 2


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    sheet: str = ""  # in a workbook, those without a sheet of their own share the first


class Room(NamedTuple):
    """How much of a long table is given. Test rows are all there, up to `test_cells`."""

    rows: int
    cells: int
    test_cells: int
    every_part: bool  # the answers for the training and validation rows too

    def rows_of(self, width: int) -> int:
        return max(1, min(self.rows, self.cells // width))


IN_WORD = Room(10, 1_200, 300_000, every_part=False)
IN_WORKBOOK = Room(100_000, 600_000, 1_000_000, every_part=True)


class Voice(NamedTuple):
    """Words and numbers, in the reader's language and decimals."""

    view: View

    @property
    def lang(self) -> str:
        return self.view.lang

    def say(self, key: str, **values: object) -> str:
        return say(key, self.lang, **values)

    def text(self, *sentences: str | None, leads: bool = False) -> list[Block]:
        """One paragraph, or none if there is nothing to say."""
        said = " ".join(filter(None, sentences))
        return [Paragraph(said, leads)] if said else []

    def cut_short(self, shown: int, rows: int) -> list[Block]:
        return self.text(self.say("data.first_rows", shown=shown, rows=rows) * (rows > shown))

    def table(self, caption: str, columns: Columns, keys: int = 1) -> Table:
        header: list[Cell] = [*columns]
        cells = (self._cells(values, name.endswith("(%)")) for name, values in columns.items())
        rows = [header, *map(list, zip(*cells, strict=True))]
        return Table(rows, caption=caption, keys=keys)

    def _cells(self, values: Sequence[Any], percent: bool) -> list[Cell]:
        """A column's large amounts share their decimals, and whole ones have none."""
        lang, decimals = self.lang, PERCENT_DECIMALS if percent else self.view.decimals
        numbers = [abs(v) for v in values if isinstance(v, float) and math.isfinite(v)]
        whole = not percent and all(number.is_integer() for number in numbers)
        shared = 0 if whole else amount_decimals(max(numbers, default=0), decimals)

        def cell(value: object) -> Cell:
            if isinstance(value, int):
                return Number.written(plain_number(value, lang), value, lang)
            if isinstance(value, float) and math.isfinite(value):
                places = shared if whole or percent or abs(value) >= 1000 else None
                return Number.written(amount(value, decimals, lang, places), value, lang)
            if value is None or isinstance(value, float):
                return Number("–", math.nan)
            return value if isinstance(value, Number) else str(value)

        return list(map(cell, values))


def capital(text: str) -> str:
    """For our own words at the head of a column or an axis. The user's names stay as they are."""
    return text[:1].upper() + text[1:]
