"""Typeset mathematics, before it is written in any one format."""

import re
from dataclasses import dataclass
from typing import Literal

from bpviz.algebra.tree import Quantity


@dataclass(frozen=True, slots=True)
class Token:
    kind: Literal["variable", "number", "operator", "text"]
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    items: tuple["Box", ...]


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Box"
    bottom: "Box"


@dataclass(frozen=True, slots=True)
class Scripts:
    base: "Box"
    below: "Box | None" = None
    above: "Box | None" = None


@dataclass(frozen=True, slots=True)
class Fenced:
    inner: "Box"
    brackets: str = "()"


@dataclass(frozen=True, slots=True)
class Root:
    inner: "Box"


@dataclass(frozen=True, slots=True)
class Labelled:
    """A term with a few words under it."""

    inner: "Box"
    label: str


@dataclass(frozen=True, slots=True)
class Marked:
    """A quantity's symbol or number, which a format may colour and link to the diagram."""

    inner: "Box"
    quantity: Quantity


@dataclass(frozen=True)
class Matrix:
    rows: tuple[tuple["Box", ...], ...]


Box = Token | Row | Fraction | Scripts | Fenced | Root | Labelled | Marked | Matrix

# Private-use characters around the number of a blank, which each pattern fills; see player/slots.py
OPEN, CLOSE = "\ue000", "\ue001"

HATTED = {"ŷ": "y", "m̂": "m", "ŝ": "s"}
_LOWERED = str.maketrans("0123456789aijk", "₀₁₂₃₄₅₆₇₈₉ₐᵢⱼₖ")
_RAISED = str.maketrans("0123456789()−+TlL", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻⁺ᵀˡᴸ")
_UNRAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789")


def row(*items: Box) -> Row:
    return Row(items)


def variable(text: str) -> Token:
    return Token("variable", text)


def sign(text: str) -> Token:
    return Token("operator", text)


def words(text: str) -> Token:
    return Token("text", text)


def split_power(number: str) -> tuple[str, str, str]:
    """Cuts "(1.2×10⁻⁵)" into "(1.2×", "−5" and ")". Other numbers stay whole, in the first."""
    found = re.fullmatch(r"(.*×)10([⁻⁰¹²³⁴-⁹]+)(.*)", number)
    return (found[1], found[2].translate(_UNRAISED), found[3]) if found else (number, "", "")


def as_text(box: Box) -> str:
    """One line of plain Unicode, for labels in pictures and for screen readers."""
    match box:
        case Token("operator", text) if text in "=+−<≥∗⊙":
            return f" {text} "
        case Token(_, text):
            return text
        case Row((Fraction() | Marked(Fraction()) as factor, Token("text", "\u2009"))):
            return f"({as_text(factor)})"  # else the next factor would seem to divide too
        case Row(items):
            return "".join(map(as_text, items))
        case Fraction(top, bottom):
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case Scripts(base, below, above):
            lowered = as_text(below).translate(_LOWERED) if below else ""
            raised = as_text(above) if above else ""
            if layer := re.match(r"\[.*?\]", raised):  # no raised brackets exist: z[1]₂
                return as_text(base) + layer[0] + lowered + raised[layer.end() :].translate(_RAISED)
            small = not raised.strip("0123456789()−+TlL")
            return (
                as_text(base) + lowered + (raised.translate(_RAISED) if small else f"^({raised})")
            )
        case Fenced(inner, brackets):
            return brackets[0] + as_text(inner) + brackets[1]
        case Root(inner):
            return f"√({as_text(inner)})"
        case Labelled(inner, _) | Marked(inner, _):
            return as_text(inner)
        case Matrix(rows):
            return f"[{'; '.join(' '.join(map(as_text, cells)) for cells in rows)}]"


def _grouped(box: Box) -> str:
    text = as_text(box)
    return f"({text})" if any(mark in text for mark in " (") else text
