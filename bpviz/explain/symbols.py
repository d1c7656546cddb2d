"""A quantity's symbol, set from its declaration and the notation's table."""

from dataclasses import dataclass, replace

from bpviz.algebra.quantities import declared, is_weight, kind
from bpviz.algebra.tree import Index, Quantity
from bpviz.explain.batches import OfPattern
from bpviz.explain.boxes import Box, Fenced, Fraction, Scripts, Token, row, sign, variable, words
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import MINUS

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


@dataclass(frozen=True)
class Symbols:
    """Call it with a quantity. One without a unit gives the symbol of its whole matrix or layer.

    A symbol in a table is a letter, such as "z" or "z_in", which gets the quantity's indexes. Or
    it is one of the forms below, built from the symbols of other kinds at the same place.
    """

    net: NetworkShape
    view: View
    any_layer: tuple[int, str] | None = None  # a layer, and the letter to write for its number
    column: int = 0  # the pattern of a batch, if one is meant

    def __call__(self, q: Quantity) -> Box:
        if isinstance(q, OfPattern):
            return replace(self, column=q.column)(q.plain)
        if self.any_layer and q.name == "x":  # in general, it is the layer before's signal
            q = q.renamed("z")

        def of(other: str) -> Box:
            return self(self.net.as_kind(q, other))

        table, is_output = NOTATIONS[self.view.notation].symbols, q.layer == self.net.last
        match symbol := table.get(q.name) or table.get(kind(q)) or declared(q).symbol:
            case str():
                return self._letter(symbol, q)
            case "letters", elsewhere, in_output:
                return variable(in_output if is_output else elsewhere)
            case "as", elsewhere, in_output:
                return of(in_output if is_output else elsewhere)
            case "word", word:
                return _indexed(words(self._word(word)), q.unit)
            case "note", other, note:  # w (new)
                return row(of(other), words(f" ({self._word(note)})"))
            case ("previous",):
                return row(of(declared(q).carried_from), words(f" ({self._word('previous')})"))
            case "first", other:  # of the first output
                of_output = replace(self, any_layer=self.any_layer and (self.net.last, "L"))
                return of_output(self.net.as_kind(self.net.target(1), other))
            case "corner", "":  # the first number of the damped system's matrix
                return _indexed(variable("A"), 11)
            case "corner", other:  # that of JᵀJ or Jᵀe
                return _indexed(Fenced(transposed_times(other)), 11 if other == "J" else 1)
            case "largest", other:
                return row(words(self._word("max") + " "), of(other))
            case "Δ" | "∑" as mark, other:
                return row(words(mark) if mark == "Δ" else sign(mark), of(other))
            case "d", other:
                return row(variable("d"), of(other))
            case "∇", top, bottom if q.unit is None:
                by = variable("a") if is_output else of(bottom)
                return row(Scripts(words("∇"), by), of(top))
            case "∂" | "∇", top, bottom:
                return Fraction(row(variable("∂"), of(top)), row(variable("∂"), of(bottom)))
            case "call", name, brackets, other:  # S[w]
                fenced = Fenced(of(other), brackets)
                return row(variable(name), fenced) if name else fenced
        raise KeyError(q)

    def function(self, name: str) -> Box:
        """f or f′, in the notation's letter."""
        return variable(name.replace("f", NOTATIONS[self.view.notation].function))

    def _word(self, name: str) -> str:
        return say(f"steps.symbol.{name}", self.view.lang)

    def _letter(self, symbol: str, q: Quantity) -> Box:
        if declared(q).shape == "single":
            subscript = symbol[1:].translate(_SUBSCRIPTS)  # β₁
            is_numbered = subscript.isdigit()
            return _indexed(variable(symbol[0]), subscript) if is_numbered else self._raised(symbol)
        notation, index = NOTATIONS[self.view.notation], q.unit
        # In a deep network z₁ could be in any hidden layer, and δ₁ could always be an output's.
        unclear = self.net.last > 2 or (kind(q) == "delta" and isinstance(q.unit, int))
        with_layer = kind(q) in notation.with_layer or (unclear and 0 < q.layer < self.net.last)
        if q.source == 0 and notation.bias:
            symbol = notation.bias
        elif is_weight(q):
            ends = (q.unit, q.source) if notation.receiver_first else (q.source, q.unit)
            indexes = [str(end) for end in ends if end is not None]
            index = ("," if any(len(end) > 1 for end in indexes) else "").join(indexes) or None
        if (
            q.unit is None
            and q.source != 0
            and ("W" if is_weight(q) else kind(q)) in notation.capitals
        ):
            symbol = symbol.upper()
        letter, _, word = symbol.partition("_")
        base = row(variable(letter), words(f"_{word}")) if word else variable(letter)
        above = [*self._layer(q.layer) * with_layer, *self._pattern()]
        return _indexed(base, index, row(*above) if above[1:] else next(iter(above), None))

    def _raised(self, letter: str) -> Box:
        return _indexed(variable(letter), None, *self._pattern())

    def _pattern(self) -> list[Box]:
        return [Token("number", f"({self.column})")] if self.column else []

    def _layer(self, layer: int) -> list[Box]:
        notation = NOTATIONS[self.view.notation]
        left, right = notation.layer_brackets[:1], notation.layer_brackets[1:]
        if not self.any_layer:
            return [Token("number", f"{left}{layer + notation.input_layer}{right}")]
        meant, letter = self.any_layer
        apart = [Token("number", f"{layer - meant:+}".replace("-", MINUS))] * (layer != meant)
        inner = row(variable(letter), *apart)
        return [Fenced(inner, notation.layer_brackets) if left else inner]


def transposed_times(letter: str) -> Box:
    """JᵀJ or Jᵀe."""
    return row(Scripts(variable("J"), above=words("T")), variable(letter))


def _indexed(base: Box, index: Index | None, above: Box | None = None) -> Box:
    below = None
    if index is not None:
        below = Token("number" if str(index)[-1].isdigit() else "variable", str(index))
    return Scripts(base, below, above) if below or above else base
