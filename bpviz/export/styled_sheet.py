"""The sheets of the steps' and the chapter's workbooks: A4, no grid, and the player's colours."""

import math

from bpviz.explain.calculator import GUARD_DIGITS
from bpviz.explain.view import View
from bpviz.export.drawing import BACKWARD, FORWARD, INK, PANEL, RULE
from bpviz.export.excel import Book, Sheet
from bpviz.locales.numbers import WRITTEN_OUT, amount_decimals

TONES = {"forward": FORWARD, "backward": BACKWARD, "plain": INK}
TYPED = {"bg_color": "#fff0b8", "border": 1, "border_color": RULE}
WORKED = {"bg_color": PANEL, "border": 1, "border_color": "white"}
PAPER_A4 = 9


class StyledSheet(Sheet):
    def __init__(self, book: Book, name: str, view: View) -> None:
        super().__init__(book, name, valign="vcenter")
        self.view = view
        self.cells.hide_gridlines(2)
        self.cells.set_paper(PAPER_A4)
        self.cells.set_margins(top=0.45, bottom=0.45)
        self.cells.fit_to_pages(1, 0)

    def header(self, row: int, column: int, text: str, tone: str = "plain") -> None:
        self.text(row, column, text, font_color=TONES[tone], align="right", text_wrap=True)

    def typed(
        self, row: int, column: int, value: float, rounded: bool = False, small: bool = False
    ) -> None:
        digits = self.digits(value, small) if rounded else "General"
        self.number(row, column, value, **TYPED, num_format=digits, shrink=True)

    def worked(
        self,
        row: int,
        column: int,
        formula: str,
        value: float,
        tone: str = "plain",
        in_full: bool = False,
        small: bool = False,
    ) -> None:
        """The value is stored beside the formula, for programs that show but do not calculate."""
        digits = "General" if in_full else self.digits(value, small)
        style = self.style(**WORKED, font_color=TONES[tone], num_format=digits, shrink=True)
        stored = value if math.isfinite(value) else "#NUM!"
        self.cells.write_formula(row, column, f"={formula}", style, stored)

    def rounding(self, formula: str, decimals: int | None = None) -> str:
        """In calculator mode. The inner ROUND keeps a float's last bits from deciding a tie."""
        if not self.view.by_calculator:
            return formula
        decimals = decimals or self.view.decimals
        return f"ROUND(ROUND({formula},{decimals + GUARD_DIGITS}),{decimals})"

    def significant(self, formula: str) -> str:
        """The same, for a small number: the zeros after its point do not count."""
        if not self.view.by_calculator:
            return formula
        decimals = f"{self.view.decimals}+MAX(0,-1-INT(LOG10(ABS({formula})+1E-99)))"
        return f"ROUND(ROUND({formula},{decimals}+{GUARD_DIGITS}),{decimals})"

    def digits(self, value: float, small: bool = False) -> str:
        if small and 0 < abs(value) < 0.1:
            return f"0.{'0' * max(self.view.decimals - 1, 1)}E+00"
        if 1e7 <= abs(value) < WRITTEN_OUT and not self.view.by_calculator:
            return f"#,##0.{'0' * amount_decimals(value, self.view.decimals)}".rstrip(".")
        if "×" in self.view.number(value) and not self.view.by_calculator:
            return f"0.{'0' * max(self.view.decimals - 2, 1)}E+00"
        return f"0.{'0' * self.view.decimals}"
