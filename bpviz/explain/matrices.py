"""The same equations, read a layer at a time.

No formula is written here. A matrix's formula is its general cell's with the indexes taken off: a
sum over a layer becomes a matrix product. Each cell keeps the tree that every other notation has.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from bpviz.algebra.quantities import declared, is_weight, kind
from bpviz.algebra.tree import (
    ONE,
    Applied,
    Binary,
    Call,
    Expr,
    Quantity,
    Sum,
    Term,
    operands,
    rewrite,
    walk,
)
from bpviz.explain.batches import OfPattern, corner, varies_by_pattern
from bpviz.explain.equations import IN_BATCH, equations
from bpviz.explain.network_shape import Columns, NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.typeset import Others
from bpviz.explain.view import View

_MEANS = {"W_grad": "W_grad_sum", "W_grad_mean": "W_grad_sum", "cost": "E_batch"}  # and their sums

TurnedTo = tuple[tuple[int, int], ...]  # (layer, unit) for each layer that shows later units


class Grid(NamedTuple):
    """A matrix, [out, in] or [unit, pattern], and the part of it that is shown."""

    whole: Quantity
    shape: tuple[int, int]
    rows: range
    columns: range
    by_pattern: bool = False  # its columns are a batch's patterns
    transposed: bool = False

    @property
    def symbol(self) -> Expr:
        return Call("ᵀ", self.whole) if self.transposed else self.whole

    @property
    def size(self) -> str:
        return "{}×{}".format(*self.shape)

    @property
    def layers(self) -> tuple[int | None, int | None]:
        """Those whose units its rows and its columns are. None stands for a batch's patterns."""
        down, across = self.whole.layer, None if self.by_pattern else self.whole.layer - 1
        return (across, down) if self.transposed else (down, across)

    def at(self, row: int, column: int) -> Quantity:
        q, (unit, across) = self.whole, (column, row) if self.transposed else (row, column)
        source = across if is_weight(q) and q.source is None else q.source
        cell = q.name, q.layer, source, None if declared(q).shape == "single" else unit
        return OfPattern(*cell, across) if self.by_pattern else Quantity(*cell)

    def cells(self) -> list[Quantity]:
        return [self.at(row, column) for row in self.rows for column in self.columns]

    def with_gaps(self) -> list[list[Quantity | str]]:
        """The cells, with dots for those that are left out."""
        rows, columns = map(gapped, (self.rows, self.columns), self.shape)
        return [
            [self.at(r, c) if r and c else "⋯" if r else "⋮" if c else "⋱" for c in columns]
            for r in rows
        ]


def gapped(shown: range, count: int) -> list[int]:
    """With 0 where some are left out."""
    return [*[0] * (shown[0] > 1), *shown, *[0] * (shown[-1] < count)]


Item = Grid | Expr | str  # a matrix, a single number, or a sign


def is_matrix_step(step: Quantity, view: View) -> bool:
    if not NOTATIONS[view.notation].derivation.in_matrices or declared(step).chapter != "pattern":
        return False
    return declared(step).shape != "single" or kind(step) in ("E", "cost")


class MatrixStep:
    def __init__(
        self,
        step: Quantity,
        net: NetworkShape,
        view: View,
        most: tuple[int, int] | None = None,
        turned_to: TurnedTo = (),
    ) -> None:
        """`most` rows and columns are shown; by default, what a screen has room for."""
        self._turned_to = dict(turned_to)
        self.net, self.view, self.notation, self._most = net, view, view.notation, most
        self.equations = equations(net, view.notation)
        self.whole = self.equations.result(step)
        self.is_mean = self.equations.derivation.by_batch and kind(self.whole) in _MEANS
        self.columns = Columns() if kind(step) == "W_J" else net.columns  # J has a row a pattern
        self.result = self.grid(self.whole)

    def grid(self, whole: Quantity, transposed: bool = False) -> Grid:
        sizes, by_pattern = self.net.sizes, varies_by_pattern(whole) and self.columns.size > 1
        units = 1 if declared(whole).shape == "single" else sizes[whole.layer]
        sources = sizes[whole.layer - 1] if is_weight(whole) and whole.source is None else 1
        down = units, self._on_hand(units, whole.layer)
        across = (
            self.columns[:2] if by_pattern else (sources, self._on_hand(sources, whole.layer - 1))
        )
        (height, rows), (width, columns) = (across, down) if transposed else (down, across)
        if self._most:
            rows, columns = rows[: self._most[0]], columns[: self._most[1]]
        return Grid(whole, (height, width), rows, columns, by_pattern, transposed)

    def __contains__(self, q: object) -> bool:
        """Whether a quantity's row and column are shown."""
        assert isinstance(q, Quantity)
        ends = (q.unit, q.layer), (q.source, q.layer - 1)
        return all(not end or end in self._corner(self.net.sizes[n], n) for end, n in ends)

    def cell_formula(self, q: Quantity) -> Expr | None:
        if self.is_mean:
            return self._mean(q)
        if isinstance(q, OfPattern):
            net = replace(self.net, saturated=q.column in self.columns.saturated)
            formula = equations(net, self.notation).define(q.plain)
            return formula and self._of_pattern(_row_first(formula), q.column)
        formula = self.equations.define(q)
        return formula and _row_first(formula)

    @cached_property
    def formula(self) -> Expr | None:
        """Over whole matrices. None if it is given, or can only be written for one cell."""
        if not self.is_mean:
            return self.formula_of(self.whole)
        if kind(self.whole) == "cost":
            return ONE / IN_BATCH * Call("∑", self.whole.renamed("E"))
        of_one = self.formula_of(self.net.as_kind(self.whole, "W_grad"))
        assert of_one
        return ONE / IN_BATCH * (Call("∑", of_one) if self.whole.source == 0 else of_one)

    def formula_of(self, whole: Quantity) -> Expr | None:
        first = self.grid(whole)._replace(by_pattern=False).at(1, 1)
        formula = self.equations.define(self.equations.general(first))
        if formula is None or not _has_matrix_form(formula):
            return None
        return _lifted(_row_first(formula))

    @cached_property
    def written_out(self) -> list[Item] | None:
        """The formula from left to right, unless a function or a bracket holds a matrix."""
        items = list(self._items(self.formula)) if self.formula else [None]
        return None if None in items else [item for item in items if item is not None]

    def inputs(self) -> list[Grid]:
        """The matrices that the cells are made from."""
        formula = self.cell_formula(self.result.cells()[0])
        used = (q for q in (operands(formula) if formula else ()) if _is_matrix(q))
        return [self.grid(whole) for whole in dict.fromkeys(map(_whole, used))]

    def shapes(self) -> str:
        """4×3 · 3×2 → 4×2 for a product; otherwise the shapes that go in, and the result's."""
        items = self.written_out or [*self.inputs()]
        sizes = [item.size for item in items if isinstance(item, Grid)]
        operators = {n.operator for n in walk(self.formula or ONE) if isinstance(n, Binary)}
        if "@" in operators:  # a bias changes no shape
            going_in = " · ".join(sizes[:2])
        elif len(items) == 3 and len(sizes) == 2:
            going_in = f" {items[1]} ".join(sizes)
        else:
            going_in = "; ".join(sizes)
        return f"{going_in} → {self.result.size}" if sizes else self.result.size

    def _on_hand(self, count: int, layer: int) -> range:
        return range(1, count + 1) if self._most else self._corner(count, layer)

    def _corner(self, count: int, layer: int) -> range:
        return corner(count, self.view, self._turned_to.get(layer, 1))

    def _of_pattern(self, formula: Expr, column: int) -> Expr:
        def rule(node: Expr) -> Expr:
            if isinstance(node, Quantity) and varies_by_pattern(node) and self.columns.size > 1:
                return OfPattern(node.name, node.layer, node.source, node.unit, column)
            return node

        return rewrite(formula, rule)

    def _mean(self, q: Quantity) -> Expr:
        """1/m × the sum of each pattern's own number. The running sum gives those not shown."""
        net, size, shown = self.net, self.columns.size, self.columns.shown
        own = self.equations.define(net.as_kind(q, "W_grad")) if is_weight(q) else q.renamed("E")
        assert own
        terms = tuple(self._of_pattern(own, column) for column in shown)
        if len(shown) < size:
            rest = net.as_kind(q, _MEANS[kind(q)]) - Sum("i", own, terms)
            terms += (Others("others", rest, size - len(shown)),)
        return ONE / IN_BATCH * (Sum("i", own, terms) if size > 1 else terms[0])

    def _items(self, expr: Expr) -> Iterator[Item | None]:
        """None stands for what cannot be written in a row."""
        match expr:
            case _ if not _holds_matrix(expr):
                yield expr
            case Quantity():
                yield self.grid(expr)
            case Call("ᵀ", Quantity() as whole):
                yield self.grid(whole, transposed=True)
            case Call("neg" | "∑" as function, inner) if not _is_matrix_sum(inner):
                yield from ("−" if function == "neg" else function, *self._items(inner))
            case Binary("/", top, bottom) if not _holds_matrix(bottom):
                yield from self._items(ONE / bottom * top)
            case Binary("+" | "-" as operator, left, right) if not _is_matrix_sum(right):
                yield from (*self._items(left), operator.replace("-", "−"), *self._items(right))
            case Binary("*" | "@" | "∗" as operator, left, right) if not any(
                map(_is_matrix_sum, (left, right))
            ):
                mark = NOTATIONS[self.notation].cell_by_cell if operator == "∗" else "·"
                yield from (*self._items(left), mark, *self._items(right))
            case _:
                yield None


def _row_first(formula: Expr) -> Expr:
    """In the order of W A + b: a weight before its signal, and the bias last."""

    def rule(node: Expr) -> Expr:
        match node:
            case Binary("*", Quantity() as signal, Quantity() as weight) if (
                declared(signal).shape == "unit" and kind(weight) == "W"
            ):
                return weight * signal
            case Binary("+", Quantity(source=0) as bias, Sum() as total):
                return total + bias
        return node

    return rewrite(formula, rule)


def _has_matrix_form(formula: Expr) -> bool:
    """Not with a sum over the outputs, a data column's figure, or one particular unit."""
    match formula:
        case Quantity():
            return declared(formula).shape != "column" and not isinstance(formula.unit, int)
        case Sum(general=general):
            return any(map(is_weight, operands(general)))
        case Binary(_, left, right):
            return _has_matrix_form(left) and _has_matrix_form(right)
        case Call(_, inner) | Applied(_, _, inner) | Term(_, inner):
            return _has_matrix_form(inner)
    return True


def _lifted(expr: Expr) -> Expr:
    """In the result @ is the matrix product, ∗ goes cell by cell, and * is by a single number."""
    match expr:
        case Quantity():
            return _whole(expr)
        case Sum(general=Binary("*", Quantity() as weight, Quantity() as signal)):
            matrix, goes_back = _whole(weight), weight.layer == signal.layer
            return Binary("@", Call("ᵀ", matrix) if goes_back else matrix, _whole(signal))
        case Binary("*", Quantity() as delta, Quantity() as signal) if (
            declared(delta).shape == declared(signal).shape == "unit" and signal.layer < delta.layer
        ):
            return Binary("@", _whole(delta), Call("ᵀ", _whole(signal)))
        case Binary(operator, left, right):
            parts = _lifted(left), _lifted(right)
            return Binary(
                "∗" if operator == "*" and all(map(_holds_matrix, parts)) else operator, *parts
            )
        case Call(function, inner):
            return Call(function, _lifted(inner))
        case Applied(name, argument, definition):
            return Applied(name, _lifted(argument), _lifted(definition))
        case Term(_, body):
            return _lifted(body)
    return expr


def _whole(q: Quantity) -> Quantity:
    """Its matrix. The biases are a column of their own."""
    return Quantity(q.name, q.layer, 0 if q.source == 0 else None)


def _is_matrix(q: Quantity) -> bool:
    return declared(q).shape in ("unit", "weight") or kind(q) == "E"


def _holds_matrix(expr: Expr) -> bool:
    return isinstance(expr, Applied) or any(map(_is_matrix, operands(expr)))


def _is_matrix_sum(expr: Expr) -> bool:
    return isinstance(expr, Binary) and expr.operator in "+-" and _holds_matrix(expr)
