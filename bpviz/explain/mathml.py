"""Boxes written as MathML, which browsers draw themselves."""

import unicodedata
from html import escape

from bpviz.algebra.quantities import is_weight, tone
from bpviz.algebra.tree import Quantity
from bpviz.explain.boxes import (
    HATTED,
    Box,
    Fenced,
    Fraction,
    Labelled,
    Marked,
    Matrix,
    Root,
    Row,
    Scripts,
    Token,
)

_TAGS = {"variable": "mi", "number": "mn", "operator": "mo", "text": "mtext"}


def mathml(box: Box) -> str:
    return f'<math displaystyle="true">{_write(box)}</math>'


def anchor(q: Quantity) -> str:
    """The edge or unit that a quantity belongs to, as the diagram and the tables name it."""
    if q.unit is None:
        return ""
    return f"w{q.layer}.{q.source}.{q.unit}" if is_weight(q) else f"u{q.layer}.{q.unit}"


def _write(box: Box) -> str:
    match box:
        case Token("operator", "∑"):
            return '<mo largeop="false" movablelimits="false">∑</mo>'
        case Token("operator", "⊙"):  # Firefox would make it as large as a ∑
            return '<mo form="infix" largeop="false">⊙</mo>'
        case Token("operator", text):  # a piece may start with its +, which still joins two terms
            return f'<mo form="infix">{escape(text)}</mo>'
        case Token("variable", text) if text.endswith("′"):
            return f"<mrow><mi>{text[:-1]}</mi><mtext>\u200a′</mtext></mrow>"
        case Token("variable", text) if text in HATTED:
            # The font places this hat. WebKit would set an <mover>'s far above the letter.
            italic = unicodedata.lookup(f"MATHEMATICAL ITALIC SMALL {HATTED[text].upper()}")
            return f"<mi>{italic}\N{COMBINING CIRCUMFLEX ACCENT}</mi>"
        case Token("variable", text) if len(text) > 1:
            return f"<mrow>{''.join(f'<mi>{escape(letter)}</mi>' for letter in text)}</mrow>"
        case Token("text", text) if text.isalpha():  # a browser takes <mtext> for mere spacing
            return f'<mi mathvariant="normal">{text}</mi>'
        case Token(kind, text):
            return f"<{_TAGS[kind]}>{escape(text).replace(' ', '&nbsp;')}</{_TAGS[kind]}>"
        case Row(items):
            return f"<mrow>{''.join(map(_write, items))}</mrow>"
        case Fraction(Token() as top, Token() | Marked(Token()) as bottom):
            return f'<mfrac displaystyle="false">{_write(top)}{_write(bottom)}</mfrac>'
        case Fraction(top, bottom):
            return f"<mfrac>{_write(top)}{_write(bottom)}</mfrac>"
        case Scripts(base, below, above):
            tag = "msubsup" if below and above else "msub" if below else "msup"
            return (
                f"<{tag}>{''.join(_write(part) for part in (base, below, above) if part)}</{tag}>"
            )
        case Fenced(inner, brackets):
            left, right = (f'<mo stretchy="false" lspace="0" rspace="0">{b}</mo>' for b in brackets)
            return f"<mrow>{left}{_write(inner)}{right}</mrow>"
        case Matrix(rows):
            lines = ("".join(f"<mtd>{_write(cell)}</mtd>" for cell in cells) for cells in rows)
            table = "".join(f"<mtr>{line}</mtr>" for line in lines)
            return f"<mrow><mo>[</mo><mtable>{table}</mtable><mo>]</mo></mrow>"
        case Root(inner):
            return f"<msqrt>{_write(inner)}</msqrt>"
        case Labelled(inner, label):
            under = f'<mtext class="label">{escape(label)}</mtext>'
            return f'<munder><mrow class="term">{_write(inner)}</mrow>{under}</munder>'
        case Marked(inner, quantity):
            marks = f'class="{tone(quantity)}" data-at="{anchor(quantity)}"'
            return f"<mrow {marks}>{_write(inner)}</mrow>"
