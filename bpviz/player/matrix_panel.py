"""A step in a matrix notation: the matrices, and for each cell of the result, what made it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bpviz.algebra.quantities import tone
from bpviz.algebra.tree import Quantity, operands
from bpviz.explain.boxes import Box, as_text, row, sign, words
from bpviz.explain.equations import IN_BATCH
from bpviz.explain.line_breaks import side_by_side
from bpviz.explain.mathml import mathml
from bpviz.explain.matrices import Grid, Item, MatrixStep
from bpviz.explain.matrix_typeset import cell_line, general_line, item_box, matrix_line
from bpviz.explain.typeset import Setter
from bpviz.explain.values import RunValues, TraceValues, batch_of
from bpviz.locales import say
from bpviz.player.lines import as_latex, sides_html, spoken_result, worked_html
from bpviz.player.slots import plain
from bpviz.player.stage import Stage


class MatrixPanel:
    def __init__(self, stage: Stage, step: Quantity) -> None:
        self.stage = stage
        self.step = MatrixStep(step, stage.net, stage.view, turned_to=stage.turned_to)
        self.numbers = Setter(stage.symbols, stage.slots.number, unfold=True, shown=self.step)
        self._places: dict[Quantity, int] = {}  # each cell on screen has a number

    def parts(self) -> dict[str, Any]:
        """The step's own parts of the script."""
        step, stage = self.step, self.stage
        if step.whole == Quantity("x"):
            return self._given()
        matrices = "".join(self._terms())
        cells = [self._cell(q) for q in step.result.cells()]
        general = general_line(step, stage.symbols)
        shapes = f'<span class="shapes">{step.shapes()}</span>'
        lines = f'<div class="line general">{sides_html(general)}{shapes}</div>'
        return {
            "lines": lines + cells[0]["line"],
            "spoken": f"{step.shapes()}. {cells[0]['spoken']}",
            "latex": as_latex(stage, [general, matrix_line(step, self.numbers)]),
            "aside": f'<div class="matrices">{matrices}</div>',
            "cells": cells,
        }

    def _given(self) -> dict[str, Any]:
        stage, net = self.stage, self.stage.net
        wholes = [net.out(0, None), net.target(None)][: 1 if stage.chapter == "predict" else 2]
        grids = [self.step.grid(whole) for whole in wholes]
        facts: list[Box] = [row(stage.symbols(g.whole), words(f": {g.size}")) for g in grids]
        if stage.equations.derivation.by_batch:
            facts.append(row(stage.symbols(IN_BATCH), sign("="), words(str(net.columns.size))))
        matrices = [
            row(stage.symbols(g.whole), sign("="), item_box(g, self.numbers)) for g in grids
        ]
        return {
            "lines": f'<div class="line given">{sides_html([facts])}</div>',
            "spoken": "; ".join(map(as_text, matrices)),
            "latex": as_latex(stage, [[side_by_side([*matrices])]]),
            "aside": f'<div class="matrices">{"".join(map(self._item, grids))}</div>',
        }

    def _terms(self) -> Iterator[str]:
        """Each matrix with the signs and factors before it, which stay on its line."""
        step = self.step
        items: list[Item] = step.written_out or [*step.inputs()]
        arrow = ["=" if step.written_out else "→"] * bool(items)
        waiting = ""
        for item in (*items, *arrow):
            waiting += self._item(item)
            if isinstance(item, Grid):
                yield f"<div>{waiting}</div>"
                waiting = ""
        yield f"<div>{waiting}{self._matrix(step.result, is_result=True)}</div>"

    def _item(self, item: Item) -> str:
        if isinstance(item, Grid):
            return self._matrix(item)
        if isinstance(item, str):
            return f'<span class="sign">{item}</span>'
        return mathml(item_box(item, self.numbers))

    def _matrix(self, grid: Grid, is_result: bool = False) -> str:
        symbol = Setter(self.stage.symbols).box(grid.symbol)
        numbers = {q: n for n, q in enumerate(grid.cells())} if is_result else {}

        def cell(q: Quantity | str, down: int, across: int) -> str:
            if isinstance(q, str):
                way = {"⋮": (0, down), "⋯": (1, across)}.get(q)
                return f'<td class="gap"{self._turn(grid, *way) if way else ""}>{q}</td>'
            place = self._places.setdefault(q, len(self._places))
            own = f' data-cell="{numbers[q]}"' if is_result else ""
            return f'<td data-place="{place}"{own}>{self.stage.slots.number(q)}</td>'

        rows = "".join(
            f"<tr>{''.join(cell(q, down, across) for across, q in enumerate(cells))}</tr>"
            for down, cells in enumerate(grid.with_gaps())
        )
        return (
            f'<figure class="{tone(grid.whole)}"><figcaption>{mathml(symbol)}'
            f'<small>{grid.size}</small></figcaption><div class="brackets">'
            f'<table aria-label="{plain(as_text(symbol))}">{rows}</table></div>'
            f"<small>{'; '.join(self._parts_shown(grid))}</small></figure>"
        )

    def _turn(self, grid: Grid, axis: int, place: int) -> str:
        """Dots lead to the units or patterns that they stand for: "layer:unit" or "pattern:n"."""
        shown, layer = (grid.rows, grid.columns)[axis], grid.layers[axis]
        nearest = shown[-1] + 1 if place else shown[0] - 1
        if layer is not None:
            return f' data-turn="{layer}:{nearest}"'
        pattern = self.stage.slots.add(("pattern", nearest), partial(_pattern_at, nearest))
        return f' data-turn="pattern:{pattern}"'

    def _parts_shown(self, grid: Grid) -> Iterator[str]:
        """Which rows and columns are shown, unless they start at the first."""
        keys = "player.rows", "player.columns"
        for key, shown, layer in zip(keys, (grid.rows, grid.columns), grid.layers, strict=True):
            if shown[0] > 1:
                named = "player.of_batch" if layer is None else key
                yield say(named, self.stage.view.lang, a=shown[0], b=shown[-1])

    def _cell(self, q: Quantity) -> dict[str, Any]:
        formula, sides = self.step.cell_formula(q), cell_line(self.step, q, self.numbers)
        used = operands(formula) if formula else []
        return {
            "line": worked_html(sides),
            "spoken": spoken_result(sides),
            "lit": [self._places[each] for each in used if each in self._places],
        }


def _pattern_at(place: int, values: RunValues) -> str:
    """The epoch's pattern that has this place in the batch."""
    assert isinstance(values, TraceValues)
    return str(batch_of(values.run, values.trace.pattern)[place - 1])
