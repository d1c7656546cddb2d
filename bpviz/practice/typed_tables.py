"""A problem's tables in its form: each is one pasted matrix, or a box for every number."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from bpviz.errors import InputError
from bpviz.explain.boxes import as_text
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.sources.typed import typed_cells

INPUTS, TARGETS = 0, -1  # any other table is the layer whose weights it holds
UNFILLED = "?"  # an empty box, in a matrix


def table_key(table: int) -> str:
    return f"table_{table}"


class Box(NamedTuple):
    table: int
    row: int
    column: int
    label: str = ""

    @property
    def key(self) -> str:
        return f"{self.table}_{self.row}_{self.column}"


class Group(NamedTuple):
    title: str
    rows: list[list[Box]]


class Grid(NamedTuple):
    table: int
    name: str
    rows: range  # a layer's start at 1 if it has no biases
    width: int

    def text(self, texts: Mapping[str, str]) -> str:
        return texts.get(table_key(self.table), "")

    def cells(self, text: str) -> list[list[str]]:
        """Of a pasted matrix. None at all if that has another shape."""
        with suppress(InputError):
            rows = typed_cells(self.name, text, self.width, one_unit=self.table > 0)
            if self.table <= 0 or len(rows) == len(self.rows):
                return rows
        return []

    def boxes(self, texts: Mapping[str, str]) -> dict[str, str]:
        """What each box holds: what was typed in it, or else its cell of the matrix."""
        pasted, found = dict(zip(self.rows, self.cells(self.text(texts)), strict=False)), {}
        for row in self.rows:
            for column, cell in enumerate(pasted.get(row, [""] * self.width)):
                key = Box(self.table, row, column).key
                found[key] = texts.get(key, "" if cell == UNFILLED else cell)
        return found

    def join_boxes(self, typed: dict[str, str], texts: Mapping[str, str]) -> None:
        """Turn the boxes into the matrix, if they say anything else than it does."""
        boxes, height = self.boxes(texts), len(self.cells(self.text(texts)))
        if boxes.keys() & typed.keys() or height not in (0, len(self.rows)):
            cells = ["".join(text.split()) or UNFILLED for text in boxes.values()]
            rows = (cells[start : start + self.width] for start in range(0, len(cells), self.width))
            typed[table_key(self.table)] = "\n".join(map("  ".join, rows))
            self.forget_boxes(typed)

    def paste(self, typed: dict[str, str], text: str) -> None:
        typed[table_key(self.table)] = text
        self.forget_boxes(typed)
        if self.table == INPUTS and (rows := self.cells(text)):
            typed["patterns"] = str(len(rows))

    def forget_boxes(self, typed: dict[str, str]) -> None:
        for key in [key for key in typed if key.startswith(f"{self.table}_")]:
            del typed[key]


def box_groups(net: NetworkShape, patterns: int, view: View) -> list[Group]:
    """A weight is named by its ends too: books differ on v's indexes."""
    symbols, lang = Symbols(net, view), view.lang

    def unit(layer: int, number: int) -> str:
        return as_text(symbols(net.out(layer, number))) if number else "bias"

    def weight(layer: int, source: int, to: int) -> Box:
        symbol = as_text(symbols(net.weight(layer, source, to)))
        return Box(
            layer, source, to - 1, f"{symbol}: {unit(layer - 1, source)} → {unit(layer, to)}"
        )

    names = [(INPUTS, i, unit(0, i)) for i in net.units(0)]
    names += [(TARGETS, k, as_text(symbols(net.target(k)))) for k in net.units(net.last)]
    found = [
        Group(
            say("practice.homework.pattern", lang, number=row + 1),
            [[Box(table, row, number - 1, name) for table, number, name in names]],
        )
        for row in range(patterns)
    ]
    for layer in range(1, net.last + 1):
        sources = [0] * (net.bias != "none") + [*net.units(layer - 1)]
        units = ", ".join(unit(layer, to) for to in net.units(layer))
        rows = [[weight(layer, source, to) for to in net.units(layer)] for source in sources]
        found.append(Group(say("practice.homework.weights", lang, units=units), rows))
    return found
