"""A layer typed as the matrix notations write it: W with a row for each unit, and b apart."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.matrices import read_matrix
from bpviz.errors import InputError
from bpviz.explain.notations import NOTATIONS
from bpviz.practice.typed_tables import UNFILLED, Grid, table_key
from bpviz.sources.typed import typed_cells


class Block(NamedTuple):
    """W or b: some rows of a layer's table, turned on their side."""

    grid: Grid
    letter: str
    rows: range

    @property
    def key(self) -> str:
        return f"{self.grid.table}_{self.letter}"  # so that it is forgotten with the boxes

    def name(self, notation: str) -> str:
        way = NOTATIONS[notation]
        brackets = way.layer_brackets or "()"
        return f"{self.letter}{brackets[0]}{self.grid.table + way.input_layer}{brackets[1]}"

    def text(self, texts: Mapping[str, str]) -> str:
        """What was typed, or else its part of the table."""
        table = zip(self.grid.rows, self.grid.cells(self.grid.text(texts)), strict=False)
        own = [cells for row, cells in table if row in self.rows]
        is_blank = all(cell == UNFILLED for cells in own for cell in cells)
        turned = "" if is_blank else "\n".join(map("  ".join, zip(*own, strict=True)))
        return texts.get(self.key, turned)

    def cells(self, texts: Mapping[str, str], name: str) -> list[list[str]]:
        cells = typed_cells(name, self.text(texts), len(self.rows), one_unit=True)
        if len(cells) != self.grid.width:
            height = {"count": len(cells), "height": self.grid.width}
            raise InputError("share.typed.height_no_bias", name=name, **height)
        return cells


def blocks(grid: Grid) -> list[Block]:
    weights = Block(grid, "W", range(1, grid.rows.stop))
    return [weights] if grid.rows.start else [weights, Block(grid, "b", range(1))]


def read_layer(grid: Grid, texts: Mapping[str, str], notation: str) -> Floats:
    matrix = np.zeros((grid.rows.stop, grid.width))
    for block in blocks(grid):
        name = block.name(notation)
        matrix[block.rows] = read_matrix(name, block.cells(texts, name)).T
    return matrix


def join_blocks(grid: Grid, typed: dict[str, str], texts: Mapping[str, str]) -> None:
    """Turn what was typed into the layer's table. A block of another shape stays as it is."""
    if not any(block.key in typed for block in blocks(grid)):
        return
    table = {row: [UNFILLED] * grid.width for row in grid.rows}
    for block in blocks(grid):
        with suppress(InputError):
            if block.text(texts).strip():
                turned = map(list, zip(*block.cells(texts, block.letter), strict=True))
                table.update(zip(block.rows, turned, strict=True))
            typed.pop(block.key, None)
    is_blank = all(cell == UNFILLED for cells in table.values() for cell in cells)
    typed[table_key(grid.table)] = "" if is_blank else "\n".join(map("  ".join, table.values()))
