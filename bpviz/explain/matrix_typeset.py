"""A matrix step set as mathematics: its general line, its matrices, and one cell's sum."""

from dataclasses import replace

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import Applied, Constant, Expr, Quantity, rewrite
from bpviz.explain.boxes import Box, Fenced, Matrix, row, sign, words
from bpviz.explain.matrices import Grid, Item, MatrixStep
from bpviz.explain.symbols import Symbols
from bpviz.explain.typeset import Pieces, Setter, general_formula, is_sum, without_repeats


def general_line(step: MatrixStep, symbols: Symbols) -> list[Pieces]:
    """For any layer l, or for the last one, L, where its line is unlike the others'."""
    whole, net = step.whole, step.net
    if step.formula is None:
        first = step.result._replace(by_pattern=False).at(1, 1)
        return general_formula(first, step.equations, symbols)
    is_last = whole.layer == net.last and kind(whole) in ("dE_dout", "dE_dnet")
    setter = Setter(replace(symbols, any_layer=(whole.layer, "L" if is_last else "l")))
    sides = [[setter.box(whole)], setter.pieces(step.formula)]
    if isinstance(step.formula, Applied):
        sides.append(replace(setter, unfold=True).pieces(step.formula))
    elif kind(whole) == "dE_dnet" and whole.layer < net.last:  # books write both steps as one
        blame = whole.renamed("dE_dout")
        in_full = step.formula_of(blame) or blame
        sides.insert(
            1, setter.pieces(rewrite(step.formula, lambda n: in_full if n == blame else n))
        )
    return without_repeats(sides)


def matrix_line(step: MatrixStep, numbers: Setter) -> list[Pieces]:
    """The sides of this layer's line, from its symbol to its matrix."""
    symbols = Setter(numbers.symbols)
    sides = [[symbols.box(step.whole)]]
    if step.formula:
        sides.append(symbols.pieces(step.formula))
    if len(step.written_out or ()) > 1:
        pieces: Pieces = []
        waiting: Pieces = []  # signs and factors stay on the line of their matrix
        for item in step.written_out or ():
            waiting.append(item_box(item, numbers))
            if isinstance(item, Grid):
                pieces.append(row(*waiting))
                waiting = []
        sides.append([*pieces, *waiting])
    return without_repeats([*sides, [item_box(step.result, numbers)]])


def cell_line(step: MatrixStep, cell: Quantity, numbers: Setter) -> list[Pieces]:
    formula, sides = step.cell_formula(cell), [[Setter(numbers.symbols).box(cell)]]
    if formula and not isinstance(numbers.opened(formula), Quantity | Constant):
        sides.append(numbers.pieces(formula))
    return [*sides, [numbers.number_of(cell)]]


def item_box(item: Item, numbers: Setter) -> Box:
    if isinstance(item, str):
        return sign(item)
    if isinstance(item, Expr):
        return Fenced(numbers.box(item)) if is_sum(item) else numbers.box(item)
    if item.shape == (1, 1) and item.whole.name in ("E", "cost") and not item.by_pattern:
        return numbers.number_of(item.whole)
    return Matrix(
        tuple(
            tuple(words(q) if isinstance(q, str) else numbers.number_of(q) for q in cells)
            for cells in item.with_gaps()
        )
    )
