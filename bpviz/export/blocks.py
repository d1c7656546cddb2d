"""The parts of every document, before it is written in any one format. All text is plain text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeGuard

from bpviz.explain.boxes import Box, Token, as_text
from bpviz.explain.line_breaks import Length, Line, break_lines
from bpviz.explain.typeset import Working
from bpviz.export.drawing import Drawing

Cell = str | Box
SHORT_TABLE = 12  # rows; such a table stays on one page
LETTERS_A_LINE = 76  # in a table
LONGEST_WORD = 14  # a longer one may break anywhere, so that it stays in its column
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Number(Token):
    """A table's number: `text` is what people read, and `value` is what a workbook stores."""

    kind: Literal["number"] = field(default="number", init=False)
    value: float
    digits: str = "General"  # Excel's format for it
    mark: str = ""  # the footnote's sign that `text` ends in


def plain_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else as_text(cell)


def is_number(cell: Cell) -> TypeGuard[Token]:
    return isinstance(cell, Token) and cell.kind == "number"


def without_controls(text: str) -> str:
    """XML cannot hold these characters even when they are escaped."""
    return _NOT_IN_XML.sub(" ", text)


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 0 is the document's title


@dataclass(frozen=True)
class Paragraph:
    text: str
    leads: bool = False  # it stays on one page with what follows


@dataclass(frozen=True)
class Equation:
    lines: Sequence[Line]

    @classmethod
    def of(cls, content: Box | Working) -> "Equation":
        """One formula, or a general formula with its working, cut to the page's width."""
        chains = content if isinstance(content, Working) else [[[content]]]
        return cls(break_lines(chains))


@dataclass(frozen=True)
class Table:
    """The first row is the header, and the first column names the rows."""

    rows: Sequence[Sequence[Cell]]
    wordy: bool = False  # it holds words, so it takes the page's width and a wide first column
    column: float = 0.2  # of the page's width, unless there are too many columns for that
    by_hand: bool = False  # its rows are tall enough to write in

    def texts(self) -> list[list[str]]:
        """Every row as plain text, the header first."""
        return [[plain_text(cell) for cell in row] for row in self.rows]

    def longest_number(self) -> int:
        return max((len(c.text) for row in self.rows for c in row if is_number(c)), default=0)

    def cut(self, most_columns: int) -> Iterator["Table"]:
        """Narrower tables, each with the first column again."""
        for start in range(1, len(self.rows[0]), most_columns):
            rows = [[row[0], *row[start : start + most_columns]] for row in self.rows]
            yield replace(self, rows=rows)

    def fitted(self, length: Length = len) -> Iterator["Table"]:
        """Cut so that every column has room for the longest cell."""

        def letters(cell: Cell) -> int:
            text = plain_text(cell)
            return length(text) if is_number(cell) else min(len(text), LONGEST_WORD)

        longest = max(letters(cell) for row in self.rows for cell in row)
        column = (max(longest, 7) + 2) / LETTERS_A_LINE
        return replace(self, column=max(column, 0.16)).cut(max(1, int(1 / column) - 1))

    def shares(self) -> list[float]:
        """Each column's part of the page's width."""
        others = len(self.rows[0]) - 1
        if self.wordy:
            return [1.8 / (others + 1.8), *[1 / (others + 1.8)] * others]
        return [min(self.column, 1 / (others + 1))] * (others + 1)


@dataclass(frozen=True)
class Picture:
    drawing: Drawing
    caption: str


@dataclass(frozen=True)
class PageBreak:
    pass


Block = Heading | Paragraph | Equation | Table | Picture | PageBreak


class Markup(NamedTuple):
    """One format's way of writing blocks, and the numbers that later fill their blanks."""

    write: Callable[[Block], str]
    in_equation: Callable[[str], str]
    in_table: Callable[[str], str]
