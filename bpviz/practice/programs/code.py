"""A line's tree as NumPy, in the student's own layout."""

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import Applied, Binary, Call, Constant, Expr, Quantity, Sum, Term
from bpviz.explain.equations import ACTIVATION
from bpviz.practice.programs.layouts import Layout
from bpviz.practice.programs.lines import AXES, NEXT_UNITS, PATTERNS

_GIVEN = {"x": "X", "t": "Y", "in_batch": "m", "alpha": "alpha"}
_BY_LAYER = {"net_in": "Z{}", "out": "A{}", "dE_dout": "dA{}", "dE_dnet": "dZ{}", "units": "n{}"}
_BY_LAYER |= {"W": "W{}", "W_grad": "dW{}", "W_new": "W{}_new"}
_CALLS = {"relu": "np.maximum({}, 0)", "step": "({} > 0)", "transpose": "{}.T"}
_SUM, _PRODUCT, _WHOLE = range(3)  # how tightly a piece of code holds together


def name_of(q: Quantity) -> str:
    name = _GIVEN.get(q.name) or _BY_LAYER[kind(q)].format(q.layer)
    return name.replace("W", "b") if q.source == 0 else name


def line_of(q: Quantity, formula: Expr, layout: Layout) -> str:
    return f"{name_of(q)} = {_Writer(layout).code(formula)}"


class _Writer:
    def __init__(self, layout: Layout) -> None:
        self.in_rows, self.in_out = layout.patterns == "rows", layout.weights == "in_out"
        self.has_bias = layout.bias != "none"

    def code(self, expr: Expr, at_least: int = _SUM) -> str:
        text, holds = self._piece(expr)
        return text if holds >= at_least else f"({text})"

    def _piece(self, expr: Expr) -> tuple[str, int]:
        match expr:
            case Quantity():
                return name_of(expr), _WHOLE
            case Constant(value):
                return f"{value:g}", _WHOLE
            case Binary("+", Quantity(source=0), signals) if not self.has_bias:
                return self._piece(signals)
            case Binary("+", Quantity(source=0) as bias, signals):
                return f"{self.code(signals)} + {name_of(bias)}", _SUM
            case Binary("*", Binary("+", Constant(1), a), Binary("-", Constant(1), b)) if a == b:
                return f"1 - {self.code(a, _WHOLE)}**2", _SUM  # as programs write tanh's slope
            case Binary(operator, left, right):
                holds = _SUM if operator in "+-" else _PRODUCT
                is_plain = operator == "*" and not isinstance(right, Sum)
                second = self.code(right, holds + (not is_plain))
                return f"{self.code(left, holds)} {operator} {second}", holds
            case Call("neg", argument):
                return f"-{self.code(argument, _WHOLE)}", _PRODUCT
            case Call(function, argument):
                call = _CALLS.get(function, f"np.{function}({{}})")
                return call.format(self.code(argument)), _WHOLE
            case Applied(name, argument) if name in ACTIVATION:
                return f"{name}({self.code(argument)})", _WHOLE
            case Applied(_, _, inner) | Term(_, inner):
                return self._piece(inner)
            case Sum(index, _, (Binary("*", left, right),)):
                return self._matrix_product(index, left, right), _PRODUCT
        assert isinstance(expr, Sum)
        terms, axis = self.code(expr.terms[0]), AXES[expr.index]
        along = (
            "" if axis is None else f", axis={axis if self.in_rows else 1 - axis}, keepdims=True"
        )
        return f"np.sum({terms}{along})", _WHOLE

    def _matrix_product(self, index: str, left: Expr, right: Expr) -> str:
        a, b = self.code(left, _WHOLE), self.code(right, _WHOLE)
        if index == PATTERNS:  # δ and the signals
            first, second = (b, a) if self.in_out else (a, b)
            return f"{first}.T @ {second}" if self.in_rows else f"{first} @ {second}.T"
        turned = (self.in_rows != self.in_out) != (index == NEXT_UNITS)
        weights = f"{b}.T".replace(".T.T", "") if turned else b
        return f"{a} @ {weights}" if self.in_rows else f"{weights} @ {a}"
