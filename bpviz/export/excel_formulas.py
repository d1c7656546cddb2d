"""The equations' trees written as Excel formulas."""

from collections.abc import Callable

from bpviz.algebra.tree import Applied, Binary, Call, Constant, Expr, Quantity, Sum, Term, rewrite

# A quantity's cell or name. A sum may have a cell of its own too; anything else gets None.
Address = Callable[[Expr], str | None]

_SUM, _PRODUCT, _POWER, _ATOM = range(1, 5)  # operator precedence
_IN_A_CELL = Quantity | Sum
_RANKS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_FUNCTIONS = {
    "exp": "EXP({})",
    "ln": "LN({})",
    "sqrt": "SQRT({})",
    "abs": "ABS({})",
    "sign": "SIGN({})",
    "tanh": "TANH({})",
    "relu": "MAX(0,{})",
    "step": "IF({}>0,1,0)",
    "cap": "MIN({},709)",  # past this EXP gives an error, where the kernel goes on with ∞
}


def formula(expr: Expr, address: Address) -> str:
    """Without the "=". Brackets stand only where they are needed."""
    return _write(expr, address)[0]


def capped(expr: Expr) -> Expr:
    """For a saturated unit: the same number, by a formula in which EXP cannot overflow."""

    def cap(node: Expr) -> Expr:
        if isinstance(node, Call) and node.function == "exp":
            return Call("exp", Call("cap", node.argument))
        return node

    return rewrite(expr, cap)


def _write(expr: Expr, address: Address) -> tuple[str, int]:
    if isinstance(expr, _IN_A_CELL) and (cell := address(expr)):
        return cell, _ATOM

    def operand(part: Expr, least: int) -> str:
        text, rank = _write(part, address)
        return text if rank >= least else f"({text})"

    match expr:
        case Binary() if rank := _RANKS.get(symbol := expr.operator):
            right = operand(expr.right, rank + (symbol in "-/^"))
            return f"{operand(expr.left, rank)}{symbol}{right}", rank
        case Binary(which, left, right):  # min or max
            return f"{which.upper()}({operand(left, _SUM)},{operand(right, _SUM)})", _ATOM
        case Constant(value):
            return f"{value:g}", _ATOM
        case Call("neg", inner):  # a spreadsheet takes −a^2 for (−a)^2
            return f"-{operand(inner, _ATOM)}", _SUM
        case Call(function, inner):
            return _FUNCTIONS[function].format(operand(inner, _SUM)), _ATOM
        case Applied(_, _, inner) | Term(_, inner) | Sum(terms=(inner,)):
            return _write(inner, address)
        case Sum(terms=terms):
            return "+".join(operand(term, _SUM) for term in terms), _SUM
    raise KeyError(expr)
