"""Trees set as mathematics: with symbols, or with a pattern's numbers in their places."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import NamedTuple

from bpviz.algebra.quantities import declared
from bpviz.algebra.tree import (
    Applied,
    Binary,
    Call,
    Constant,
    Expr,
    Quantity,
    Sum,
    Term,
    children,
    walk,
)
from bpviz.explain.boxes import (
    Box,
    Fenced,
    Fraction,
    Labelled,
    Marked,
    Root,
    Scripts,
    Token,
    as_text,
    row,
    sign,
    variable,
    words,
)
from bpviz.explain.equations import Equations
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.symbols import Symbols
from bpviz.locales import say
from bpviz.locales.numbers import MINUS, plain_number

# (what to print, whether a negative number or a power of ten needs brackets there) → its text
NumberText = Callable[[Expr, bool], str]
Pieces = list[Box]  # one side of an equation; a line may break between two pieces


@dataclass(frozen=True)
class Others(Term):
    """So many terms of a sum that are not shown, as one number."""

    count: int


class Working(NamedTuple):
    """One quantity worked out. Each list holds sides that are joined by "="."""

    general: list[Pieces]  # z_j = f(z_in_j) = 1/(1 + e^…)
    worked: list[Pieces]  # z_2 = 1/(1 + e^−0.37) = 0.59


def work_out(
    quantity: Quantity,
    equations: Equations,
    symbols: Symbols,
    number: NumberText,
    shown: Container[Expr] | None = None,
) -> Working:
    """With `shown`, the terms of a sum that use other quantities are added up into one number."""
    worked = with_numbers(quantity, equations, Setter(symbols, number, unfold=True, shown=shown))
    return Working(general_formula(quantity, equations, symbols), worked)


def with_numbers(quantity: Quantity, equations: Equations, in_numbers: "Setter") -> list[Pieces]:
    """The sides of a quantity's working, from its symbol to its result."""
    formula = equations.define(quantity)
    worked = [[Setter(in_numbers.symbols).box(quantity)]]
    if formula and not isinstance(in_numbers.opened(formula), Quantity | Constant):
        worked.append(in_numbers.pieces(formula))
    if formula and any(isinstance(node, Term) for node in walk(formula)):
        worked.append(replace(in_numbers, term_results=True).pieces(formula))
    return [*worked, [in_numbers.number_of(quantity)]]


def general_formula(quantity: Quantity, equations: Equations, symbols: Symbols) -> list[Pieces]:
    """The sides of a quantity's formula, with letters for its units. A given one has none."""
    anyone, in_symbols = equations.general(quantity), Setter(symbols)
    formula = equations.define(anyone) or equations.define(quantity)
    if formula is None:
        return []
    sides = [[in_symbols.box(anyone)], in_symbols.pieces(formula)]
    if any(isinstance(node, Applied) for node in walk(formula)):
        sides.append(replace(in_symbols, unfold=True).pieces(formula))
    return without_repeats(sides)


def without_repeats(sides: list[Pieces]) -> list[Pieces]:
    """Where a slope's symbol is f′(z) already, its formula need not say so again."""
    first, second, *others = sides
    repeats = others and as_text(row(*first)) == as_text(row(*second))
    return [first, *others] if repeats else sides


def joined(sides: list[Pieces]) -> Pieces:
    """An equation's pieces with the equals signs put in. A line may break before any piece."""
    first, *others = sides
    return [*first, *(box for side in others for box in (row(sign("="), side[0]), *side[1:]))]


def bracketed(text: str) -> str:
    """A number as it must stand after a sign or under a power."""
    return f"({text})" if text.startswith(MINUS) or "×" in text else text


@dataclass(frozen=True)
class Setter:
    symbols: Symbols
    number: NumberText | None = None  # None sets symbols
    unfold: bool = False  # write out what f and f′ stand for
    term_results: bool = False  # write each labelled term as its result
    shown: Container[Expr] | None = None
    labels: bool = True  # write a term's name under it

    def pieces(self, expr: Expr) -> Pieces:
        """The expression, cut before each + and − of its outermost sum."""
        match self.opened(expr):
            case Binary("+" | "-" as operator, left, right):
                after = self._addend(right) if operator == "+" else [self._subtrahend(right)]
                mark = sign(MINUS if operator == "-" else operator)
                return [*self.pieces(left), row(mark, after[0]), *after[1:]]
            case Sum() as total if self.number:
                first, *others = self._terms(total)
                return [first, *(row(sign("+"), term) for term in others)]
            case Binary("*", factor, Sum() as total) if self.number and len(total.terms) > 1:
                return _within(self._factor(factor), self.pieces(total))
            case Call("neg", Sum() as total) if self.number:
                return _within(words(MINUS), self.pieces(total))
        return [self.box(expr)]

    def box(self, expr: Expr, guarded: bool = False) -> Box:
        """`guarded`: it follows a sign, so a negative number needs brackets."""
        match expr := self.opened(expr):
            case Quantity() if self.number:
                return self.number_of(expr, guarded)
            case Quantity():
                return Marked(self.symbols(expr), expr)
            case Constant(value):
                return Token("number", plain_number(value, self.symbols.view.lang))
            case Binary("*", left, right) if not self.number and any(map(_is_word, (left, right))):
                return row(self._factor(left), sign("·"), self._factor(right))
            case Binary("*" | "@", left, right):
                return row(self._factor(left), self._factor(right))
            case Binary("∗", left, right):
                return self._cell_by_cell(left, right)
            case Binary("/", top, bottom):
                return Fraction(self.box(top), self.box(bottom))
            case Binary("min" | "max" as which, left, right):
                return row(words(which), Fenced(row(self.box(left), words("; "), self.box(right))))
            case Binary("^", base, power):
                inner = self.box(base)
                bare = isinstance(base, Quantity) and base.unit is None and not self.number
                return Scripts(inner if bare else Fenced(inner), above=self.box(power))
            case Call(function, argument):
                return self._call(function, argument)
            case Applied("", symbol, _):
                return self.box(symbol)
            case Applied(name, argument, _):
                return row(self.symbols.function(name), Fenced(self.box(argument)))
            case Others(count=count):
                label = say("steps.term.others", self.symbols.view.lang, count=count)
                return Labelled(self.number_of(expr, guarded), label)
            case Term(label, body) if self.number:
                inner = self.number_of(body, guarded) if self.term_results else self.box(body)
                text = say(f"steps.term.{label}", self.symbols.view.lang)
                return Labelled(inner, text) if self.labels and not self.term_results else inner
            case Term(_, body):
                return self.box(body)
            case Sum(index, general, _) if not self.number:
                term = Fenced(self.box(general), "[]") if is_sum(general) else self.box(general)
                return row(Scripts(sign("∑"), below=variable(index)), term)
        return row(*self.pieces(expr))

    def number_of(self, expr: Expr, guarded: bool = False) -> Box:
        assert self.number
        token = Token("number", self.number(expr, guarded))
        return Marked(token, expr) if isinstance(expr, Quantity) else token

    def opened(self, expr: Expr) -> Expr:
        return expr.definition if isinstance(expr, Applied) and self.unfold else expr

    def _terms(self, total: Sum) -> Pieces:
        terms = [self.box(term, guarded=True) for term in filter(self._is_shown, total.terms)]
        if others := tuple(filterfalse(self._is_shown, total.terms)):
            rest = Others("others", replace(total, terms=others), len(others))
            terms.append(self.box(rest, guarded=True))
        return terms

    def _is_shown(self, term: Expr) -> bool:
        """A sum inside the term does not count, since it shortens itself."""
        if self.shown is None or isinstance(term, Sum):
            return True
        if isinstance(term, Quantity):
            return term in self.shown
        return all(map(self._is_shown, children(term)))

    def _addend(self, expr: Expr) -> Pieces:
        return self.pieces(expr) if isinstance(expr, Sum) else [self.box(expr, guarded=True)]

    def _subtrahend(self, expr: Expr) -> Box:
        return Fenced(self.box(expr)) if is_sum(expr) else self.box(expr, guarded=True)

    def _factor(self, expr: Expr) -> Box:
        """Numbers side by side each get brackets: (0.2)(−0.13)."""
        expr = self.opened(expr)
        box = self.box(expr)
        if is_sum(expr) or (isinstance(expr, Sum) and self.number and len(expr.terms) > 1):
            return Fenced(box)
        is_number = isinstance(expr, Quantity | Constant) and self.number
        is_one = isinstance(expr, Constant) and expr.value == 1
        return Fenced(box) if is_number or is_one else row(box, words("\u2009"))

    def _cell_by_cell(self, left: Expr, right: Expr) -> Box:
        notation = NOTATIONS[self.symbols.view.notation]
        is_product = isinstance(left, Binary) and left.operator == "@"
        fenced = is_product and not notation.layer_brackets
        first = Fenced(self.box(left)) if fenced else self._factor(left)
        return row(first, sign(notation.cell_by_cell), self._factor(right))

    def _call(self, function: str, argument: Expr) -> Box:
        inner = self.box(argument)
        match function:
            case "neg":
                return row(words(MINUS), self._subtrahend(argument))
            case "ᵀ":  # after a bare layer number, T would read as a part of it
                is_clear = NOTATIONS[self.symbols.view.notation].layer_brackets
                return Scripts(inner if is_clear else Fenced(inner), above=words("T"))
            case "∑":
                return row(sign("∑"), inner)
            case "exp":
                return Scripts(variable("e"), above=inner)
            case "sqrt":
                return Root(inner)
            case "abs":
                return Fenced(inner, "||")
            case "relu":
                return row(words("max"), Fenced(row(Token("number", "0"), words("; "), inner)))
            case "step" if isinstance(argument, Call) and argument.function == "neg":
                below = row(self.box(argument.argument), sign("<"), Token("number", "0"))
                return Fenced(below, "[]")
            case "step":
                return Fenced(row(inner, sign(">"), Token("number", "0")), "[]")
        return row(words(function), Fenced(inner))


def _within(before: Box, pieces: Pieces) -> Pieces:
    """before[pieces], with brackets that are plain characters, so that the line may still break."""
    opened = [row(before, words("["), pieces[0]), *pieces[1:]]
    return [*opened[:-1], row(opened[-1], words("]"))]


def _is_word(factor: Expr) -> bool:
    """Side by side, two words would read as one name."""
    base = factor.left if isinstance(factor, Binary) and factor.operator == "^" else factor
    if not isinstance(base, Quantity) or declared(base).shape != "single":
        return False
    return declared(base).symbol[:1] == ("word",)


def is_sum(expr: Expr) -> bool:
    return isinstance(expr, Binary) and expr.operator in "+-"
