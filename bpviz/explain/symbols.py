"""How each quantity is written, by Kholis and by Setiawan."""

from dataclasses import dataclass

from bpviz.explain.boxes import Box, Fenced, Fraction, Scripts, Token, row, sign, variable, words
from bpviz.explain.network_shape import NetworkShape, kind
from bpviz.explain.tree import Index, Quantity
from bpviz.explain.view import View
from bpviz.locales import say

_LETTERS = {
    "momentum": "μ",
    "l2": "λ",
    "E": "E",
    "beta": "β",
    "inputs": "n",
    "patterns": "N",
    "in_batch": "B",
}
_WORDS = {"low", "high", "error"}


@dataclass(frozen=True)
class Symbols:
    """Call it with a quantity. One without a unit gives the symbol of its whole matrix or layer."""

    net: NetworkShape
    view: View

    def __call__(self, q: Quantity) -> Box:
        name = kind(q)
        if name in _LETTERS:
            return variable(_LETTERS[name])
        if name in _WORDS:
            return words(self._word(name))
        match name:
            case "alpha":
                return variable("η" if self._setiawan else "α")
            case "units":
                return variable("m" if q.layer == self.net.last else "p")
            case "E_total":
                return row(sign("∑"), variable("E"))
            case "min" | "max" | "mean" | "sd":
                return _indexed(words(self._word(name)), q.unit)
            case "peak":
                return row(words(self._word("max") + " "), self(self.net.net_in(q.layer, None)))
            case "raw":
                return self._noted(self(q.renamed("t" if q.layer else "x")), "raw")
            case "y_real":
                return self._noted(self(q.renamed("y")), "raw")
            case "norm":
                return Fenced(self._weight(self.net.weight(q.layer, None, q.unit)), "‖‖")
            case "x" | "t" | "net_in" | "out" | "delta" | "delta_in":
                return self._unit(q)
            case "dE_dout" | "dE_dnet" | "slope":
                return self._derivative_at_unit(q)
        return self._of_edge(q)

    @property
    def _setiawan(self) -> bool:
        return self.view.notation == "setiawan"

    def _word(self, name: str) -> str:
        return say(f"steps.symbol.{name}", self.view.lang)

    def _noted(self, symbol: Box, note: str) -> Box:
        return row(symbol, words(f" ({self._word(note)})"))

    def _unit(self, q: Quantity) -> Box:
        hidden = 0 < q.layer < self.net.last
        numbered = hidden and self.net.last > 2
        if self._setiawan and not q.name.startswith("delta"):
            letter = {"x": "x", "t": "y", "z": "h", "y": "ŷ"}.get(q.name, "a")
            return _indexed(variable(letter), q.unit, q.layer if numbered or letter == "a" else 0)
        base: Box = variable("δ" if q.name.startswith("delta") else q.name[0])
        if q.name.endswith("_in"):
            base = row(base, words("_in"))
        # δ₁ alone could be an output's or a hidden unit's.
        numbered = numbered or (kind(q) == "delta" and hidden and isinstance(q.unit, int))
        return _indexed(base, q.unit, q.layer if numbered else 0)

    def _derivative_at_unit(self, q: Quantity) -> Box:
        out, net_in = self(self.net.out(q.layer, q.unit)), self(self.net.net_in(q.layer, q.unit))
        if q.name == "slope":
            return _partial(out, net_in) if self._setiawan else row(variable("f′"), Fenced(net_in))
        return _partial(variable("E"), out if q.name == "dE_dout" else net_in)

    def _weight(self, q: Quantity) -> Box:
        whole = q.unit is None
        if self._setiawan and q.source == 0:
            return _indexed(variable("b"), q.unit, q.layer)
        letter = "w" if self._setiawan or q.layer == self.net.last else "v"
        numbered = self._setiawan or (self.net.last > 2 and q.layer < self.net.last)
        indexes = [str(index) for index in (q.source, q.unit) if index is not None]
        index = ("," if any(len(index) > 1 for index in indexes) else "").join(indexes)
        base = variable(letter.upper() if whole else letter)
        return _indexed(base, index or None, q.layer if numbered else 0)

    def _of_edge(self, q: Quantity) -> Box:
        weight, name = self._weight(q), kind(q)
        if name.endswith("_prev"):
            return self._noted(self(q.renamed(q.name.removesuffix("_prev"))), "previous")
        match name:
            case "W" | "W_first":
                return weight
            case "W_new" | "W_drawn":
                return self._noted(weight, name.removeprefix("W_"))
            case "dW":
                return row(words("Δ"), weight)
            case "W_grad":
                return _partial(variable("E"), weight)
            case "dnet_dW":
                return _partial(self(self.net.net_in(q.layer, q.unit)), weight)
            case "W_sum" | "W_grad_sum":
                return row(variable("G" if self._setiawan else "S"), Fenced(weight, "[]"))
        raise KeyError(q)


def tone(q: Quantity) -> str:
    """Which colour a quantity has everywhere: "forward", "backward" or "plain"."""
    name = kind(q)
    if name in ("x", "net_in", "out", "y_real", "dnet_dW"):
        return "forward"
    backward = name.startswith(("delta", "dE_", "dW", "W_grad", "W_sum", "slope"))
    return "backward" if backward else "plain"


def _indexed(base: Box, index: Index | None, layer: int = 0) -> Box:
    below = None
    if index is not None:
        below = Token("number" if str(index)[-1].isdigit() else "variable", str(index))
    above = Token("number", f"({layer})") if layer else None
    return Scripts(base, below, above) if below or above else base


def _partial(top: Box, bottom: Box) -> Box:
    return Fraction(row(variable("∂"), top), row(variable("∂"), bottom))
