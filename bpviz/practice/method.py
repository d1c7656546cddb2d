"""The right method: the lines of one pattern's calculation, in order, each with its formula."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape, kind
from bpviz.explain.steps import cells, chapter_steps
from bpviz.explain.tree import Expr, Quantity, operands, rewrite
from bpviz.explain.view import View
from bpviz.practice.marks import Answer

ONLY_KHOLIS = {"delta", "delta_in", "dW", "W_sum"}
ONLY_SETIAWAN = {"dE_dout", "dE_dnet", "W_grad", "W_grad_sum"}

# What a pattern is given, and the line of the pattern before that it comes from.
HANDED_ON = {"W": "W_new", "dW_prev": "dW", "W_sum_prev": "W_sum"}

_AT_UNITS = ("net_in", "out", "dE_dout", "delta_in", "slope", "dE_dnet", "delta")
_AT_EDGES = ("W_grad", "W_grad_sum", "W_sum", "dW", "W_new")


class Method:
    def __init__(self, net: NetworkShape, notation: str) -> None:
        self.net, self.notation = net, notation
        self.told = equations(net, notation)
        self._formulas: dict[Quantity, Expr | None] = {}
        self._operands: dict[Quantity, list[Quantity]] = {}

    def lines(self) -> Iterator[tuple[str, Quantity]]:
        """What an exercise asks for, with its phase: the same steps as the player shows."""
        view = View(notation=self.notation)
        scaled = self.net.input_scaling.method != "none"
        for chapter in ("scaling", "pattern") if scaled else ("pattern",):
            for step, phase in chapter_steps(chapter, self.net, view):
                if step.name not in ("x", "y_real"):
                    yield from ((phase, self.told.result(q)) for q in cells(step, self.net))

    def formula(self, q: Quantity) -> Expr | None:
        """None for what is given."""
        if q not in self._formulas:
            self._formulas[q] = self._define(q)
        return self._formulas[q]

    def operands(self, q: Quantity) -> list[Quantity]:
        if q not in self._operands:
            self._operands[q] = operands(formula) if (formula := self.formula(q)) else []
        return self._operands[q]

    def _define(self, q: Quantity) -> Expr | None:
        if q.name == "x" and self.net.input_scaling.method == "none":
            return None
        formula = self.told.define(q)
        if formula and kind(q) == "W_grad":  # by hand, its first two factors are a line already
            product = Quantity("dE_dnet", q.layer, None, q.unit)
            factors = self.told.define(product)
            return rewrite(formula, lambda node: product if node == factors else node)
        return formula

    def has(self, q: Quantity) -> bool:
        """Whether this calculation has such a number."""
        net, name = self.net, kind(q)
        if not 0 <= q.layer <= net.last:
            return False
        if name == "E":
            return q == Quantity("E", net.last)
        if q.unit not in net.units(q.layer):
            return False
        if q.layer == 0 or name == "t":
            return q in (net.out(0, q.unit), net.target(q.unit))
        if name in (*_AT_EDGES, *HANDED_ON):
            in_layer = q.source in range(net.sizes[q.layer - 1] + 1)
            return in_layer and q == net.weight(q.layer, q.source, q.unit, name)
        names = {f(q.layer, q.unit).name for f in (net.net_in, net.out, net.delta)} | {"dE_dnet"}
        if q.layer < net.last or net.loss != "cross_entropy":
            names |= {"slope", "dE_dout"}
        if q.layer < net.last:
            names.add("delta_in")
        return q.source is None and q.name in names


@lru_cache(maxsize=16)
def method_for(net: NetworkShape, notation: str) -> Method:
    return Method(net, notation)


def notation_of(answers: Iterable[Answer], default: str = "kholis") -> str:
    """Both notations have z and the new weights, but only one has δ, and only one ∂E/∂w."""
    kinds = {kind(answer.line) for answer in answers}
    return "setiawan" if kinds & ONLY_SETIAWAN else "kholis" if kinds & ONLY_KHOLIS else default


def turn(q: Quantity) -> tuple[int, int, int]:
    """Sorts lines so that each follows all that it may use, even by mistake (the updated W)."""
    name = kind(q)
    if name in ("net_in", "out"):
        return 1, q.layer, _AT_UNITS.index(name)
    if name in (*_AT_UNITS, *_AT_EDGES):
        return 3, -q.layer, (*_AT_UNITS, *_AT_EDGES).index(name)
    return (2 if name == "E" else 0), 0, 0
