"""The parts of every document, before it is written in any one format. All text is plain text."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple, TypeGuard

from bpviz.explain.boxes import Box, Token, as_text
from bpviz.explain.line_breaks import Length, Line, break_lines
from bpviz.explain.typeset import Working
from bpviz.export.drawing import Drawing
from bpviz.export.plots import Plot

Cell = str | Box
SHORT_TABLE = 12  # rows; such a table stays on one page
LETTERS_A_LINE = 76  # in a table
NARROWEST_COLUMN, WIDEST_WORD = 12, 34  # in letters
LONGEST_WORD = 14  # a longer one may break anywhere, so that it stays in its column
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Number(Token):
    """A table's number: `text` is what people read, and `value` is what a workbook stores."""

    kind: Literal["number"] = field(default="number", init=False)
    value: float
    digits: str = "General"  # Excel's format for it
    mark: str = ""  # the footnote's sign that `text` ends in

    @classmethod
    def written(cls, text: str, value: float, lang: str, mark: str = "") -> "Number":
        """With the format in which Excel shows it as `text`."""
        point, group = (",", ".") if lang == "id" else (".", ",")
        whole, _, decimals = text.partition("×")[0].partition(point)
        digits = f"{'#,##' * (group in whole)}0.{'0' * len(decimals)}".rstrip(".")
        return cls(text + mark, value, digits + "E+00" * ("×" in text), mark)


def plain_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else as_text(cell)


def is_number(cell: Cell) -> TypeGuard[Token]:
    return isinstance(cell, Token) and cell.kind == "number"


def without_controls(text: str) -> str:
    """XML cannot hold these characters even when they are escaped."""
    return _NOT_IN_XML.sub(" ", text)


@lru_cache(maxsize=4096)
def _letters(text: str) -> float:
    """About how wide it is in bold type, in digits."""
    return sum(
        1.7 if c in "MW%…" or c > "\u2e80" else 1.35 if c.isupper() or c in "mw" else 0.95
        for c in text
    )


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 0 is the document's title


@dataclass(frozen=True)
class Paragraph:
    text: str
    leads: bool = False  # it stays on one page with what follows
    listed: bool = False  # it is one point of a list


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
    caption: str = ""
    keys: int = 1  # how many of the first columns name the rows
    widths: Sequence[float] = ()  # each column's part of the page's width, once it is fitted

    def texts(self) -> list[list[str]]:
        """Every row as plain text, the header first."""
        return [[plain_text(cell) for cell in row] for row in self.rows]

    def fitted(self, length: Length = len, narrowest: int = NARROWEST_COLUMN) -> Iterator["Table"]:
        """Cut so that no number and no word breaks. Each part starts with the `keys` columns."""
        needs, wants = [], []
        for cells in zip(*self.rows, strict=True):
            texts = {plain_text(cell) for cell in cells if not is_number(cell)}
            number = max((length(cell.text) for cell in cells if is_number(cell)), default=0)
            symbols = {as_text(c) for c in cells if not (isinstance(c, str) or is_number(c))}
            words = {word for text in texts for word in text.split()} | symbols  # these cannot wrap
            word = max(map(_letters, words), default=0)
            needs.append(max(number + 2, min(word, WIDEST_WORD) + 2, narrowest))
            wants.append(max(needs[-1], max(map(_letters, texts), default=0) + 2, NARROWEST_COLUMN))
        keys = list(range(min(self.keys, len(needs) - 1)))

        def cut(most_columns: int) -> list[list[int]]:
            parts = [[*keys]]
            for column in range(len(keys), len(needs)):
                wide = sum(needs[n] for n in (*parts[-1], column)) > LETTERS_A_LINE
                if parts[-1] != keys and (wide or len(parts[-1]) - len(keys) == most_columns):
                    parts.append([*keys])
                parts[-1].append(column)
            return parts

        fewest = cut(len(needs))
        even = cut(math.ceil((len(needs) - len(keys)) / len(fewest)))  # no last column left alone
        parts = min(even, fewest, key=len)
        for part in parts:
            needed, wanted = (sum(letters[n] for n in part) for letters in (needs, wants))
            spare = min(1, max(0, LETTERS_A_LINE - needed) / (wanted - needed or 1))
            line = max(LETTERS_A_LINE, needed)
            widths = [(needs[n] + spare * (wants[n] - needs[n])) / line for n in part]
            yield replace(self, rows=[[row[n] for n in part] for row in self.rows], widths=widths)

    def shares(self) -> list[float]:
        """Each column's part of the page's width."""
        if self.widths:
            return list(self.widths)
        others = len(self.rows[0]) - 1
        if self.wordy:
            return [1.8 / (others + 1.8), *[1 / (others + 1.8)] * others]
        return [min(self.column, 1 / (others + 1))] * (others + 1)


@dataclass(frozen=True)
class Picture:
    drawing: Drawing
    caption: str
    plot: Plot | None = None  # its numbers, from which a workbook makes a chart of its own


@dataclass(frozen=True)
class PageBreak:
    pass


Block = Heading | Paragraph | Equation | Table | Picture | PageBreak


class Markup(NamedTuple):
    """One format's way of writing blocks, and the numbers that later fill their blanks."""

    write: Callable[[Block], str]
    in_equation: Callable[[str], str]
    in_table: Callable[[str], str]
