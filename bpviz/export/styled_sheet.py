"""A worksheet that is filled from the top, in the player's colours."""

import math
from typing import Any

from bpviz.explain.calculator import GUARD_DIGITS
from bpviz.explain.view import View
from bpviz.export.drawing import BACKWARD, FORWARD, INK, PANEL, RULE

TONES = {"forward": FORWARD, "backward": BACKWARD, "plain": INK}
TYPED = "#fff0b8"
PAPER_A4 = 9


class Sheet:
    """Rows and columns count from 0. `row` is the next free one."""

    def __init__(self, book: Any, name: str, view: View) -> None:
        self.book, self.view, self.row = book, view, 0
        self.cells = book.add_worksheet(name)
        self.cells.hide_gridlines(2)
        self.cells.set_paper(PAPER_A4)
        self.cells.set_margins(top=0.45, bottom=0.45)
        self.cells.fit_to_pages(1, 0)
        self._styles: dict[tuple[tuple[str, object], ...], Any] = {}

    def style(self, **look: object) -> Any:
        key = tuple(look.items())
        if key not in self._styles:
            self._styles[key] = self.book.add_format({"valign": "vcenter", **look})
        return self._styles[key]

    def text(self, row: int, column: int, text: str, **look: object) -> None:
        """Never a formula, a link or a number, whatever it looks like."""
        if text.startswith("<r>"):  # XlsxWriter would take this for its own markup
            text += " "
        self.cells.write_string(row, column, text, self.style(**look))

    def header(self, row: int, column: int, text: str, tone: str = "plain") -> None:
        self.text(row, column, text, font_color=TONES[tone], align="right", text_wrap=True)

    def banner(self, text: str, columns: int, height: float = 18, **look: object) -> None:
        self.cells.merge_range(self.row, 0, self.row, columns - 1, "", self.style(**look))
        self.text(self.row, 0, text, text_wrap=True, **look)
        self.cells.set_row(self.row, height)
        self.row += 1

    def typed(self, row: int, column: int, value: float, rounded: bool = False) -> None:
        digits = self.digits(value) if rounded else "General"
        look = self.style(bg_color=TYPED, border=1, border_color=RULE, num_format=digits)
        self.cells.write_number(row, column, value, look)

    def worked(
        self, row: int, column: int, formula: str, value: float, tone: str = "plain"
    ) -> None:
        """The value is stored beside the formula, for programs that show but do not calculate."""
        look = self.style(
            font_color=TONES[tone],
            bg_color=PANEL,
            border=1,
            border_color="white",
            num_format=self.digits(value),
        )
        stored = value if math.isfinite(value) else "#NUM!"
        self.cells.write_formula(row, column, f"={formula}", look, stored)

    def rounding(self, formula: str, decimals: int | None = None) -> str:
        """In calculator mode. The inner ROUND clears binary noise, which could decide a tie."""
        if not self.view.by_calculator:
            return formula
        decimals = decimals or self.view.decimals
        return f"ROUND(ROUND({formula},{decimals + GUARD_DIGITS}),{decimals})"

    def digits(self, value: float) -> str:
        if "×" in self.view.number(value) and not self.view.by_calculator:
            return f"0.{'0' * max(self.view.decimals - 2, 1)}E+00"
        return f"0.{'0' * self.view.decimals}"
