"""A LaTeX document that pdflatex compiles with the base and recommended packages alone."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from bpviz.explain.latex import aligned, latex, latex_number
from bpviz.explain.line_breaks import in_parts
from bpviz.explain.view import View
from bpviz.export.blocks import (
    LONGEST_WORD,
    SHORT_TABLE,
    Block,
    Cell,
    Equation,
    Heading,
    Markup,
    PageBreak,
    Paragraph,
    Picture,
    Table,
    is_number,
)
from bpviz.export.drawing import Drawing, Point
from bpviz.export.selection import Selection
from bpviz.export.steps_document import StepsDocument

PREAMBLE = r"""\documentclass[11pt,a4paper,fleqn]{article}
\usepackage[T1]{fontenc}
\usepackage[margin=25mm]{geometry}
\usepackage{lmodern,amsmath,array,booktabs,graphicx,longtable,parskip,xcolor}
\setlength{\mathindent}{1em}
\setlength{\unitlength}{1pt}
\setlength{\tabcolsep}{3pt}
\setlength{\emergencystretch}{3em}
\setlength{\jot}{5pt}
\allowdisplaybreaks
% A line in a picture: its angle, length and width.
\newcommand{\stroke}[3]{\rotatebox{#1}{\smash{\rlap{\rule[-\dimexpr#3pt/2]{#2pt}{#3pt}}}}}
% A letter that these fonts lack is printed as its code. With a font that has it, print #2.
\newcommand{\unicodechar}[2]{[U+#1]\allowbreak{}}
\begin{document}
"""
MOST_LINES = 200  # in one align*, which TeX holds in memory whole

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_MATH = {
    **{chr(ord("α") + n): f"\\{name}" for n, name in enumerate(_GREEK.split()) if name != "-"},
    **{"Δ": r"\Delta", "Σ": r"\Sigma", "Ω": r"\Omega", "∂": r"\partial", "∞": r"\infty"},
    **{"−": "-", "≥": r"\geq", "≤": r"\leq", "′": "'", "⁻": "^{-}", "ᵀ": "^{T}"},
    **{"→": r"\to", "∗": r"\ast", "⊙": r"\odot", "ℒ": r"\mathcal{L}"},
    **{raised: f"^{{{digit}}}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{lowered: f"_{{{digit}}}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # these could be read as a command's options
    **{mark: f"{mark}{{}}" for mark in "<>`'"},  # and these could join into another sign
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{letter: rf"\ensuremath{{{{}}{command}}}" for letter, command in _MATH.items()},
}
_IN_THE_FONTS = re.compile(r"(?![ĦħĸĿŀŉŦŧſ])[ -~\xa0-\u017f–—‘’“”…€]")


def document(selection: Selection, view: View) -> Iterator[bytes]:
    markup = Markup(_block, latex_number, latex_number)
    yield PREAMBLE.encode()
    yield from (part.encode() for part in StepsDocument(selection, view, markup).parts())
    yield b"\\end{document}\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, 0):
            return f"\\begin{{center}}\\LARGE {_text(text)}\\end{{center}}\n\n"
        case Heading(text, level):
            return f"\\{'sub' * (level - 1)}section*{{{_text(text)}}}\n"
        case Paragraph(text, leads):
            return _text(text) + ("\\nopagebreak\n" if leads else "\n\n")
        case Equation(lines):
            parts = in_parts(lines, MOST_LINES)
            return "".join(f"{aligned(part, 'align*')}\n" for part in parts)
        case Table():
            return _table(block)
        case Picture(drawing, caption):
            content = f"{_picture(drawing)}\\\\*\n{{\\small {_text(caption)}}}"
            return f"\\begin{{center}}\n{content}\n\\end{{center}}\n"
        case PageBreak():
            return "\\newpage\n"


def _text(text: str) -> str:
    words = []
    for word in unicodedata.normalize("NFC", text).split():
        glue = r"\allowbreak{}" * (len(word) > LONGEST_WORD)
        words.append(glue.join(map(_letter, word)))
    return re.sub(r"([-,])(?=\1)", r"\1{}", " ".join(words))


def _letter(letter: str) -> str:
    if letter in _ESCAPES or _IN_THE_FONTS.match(letter):
        return _ESCAPES.get(letter, letter)
    return rf"\unicodechar{{{ord(letter):04X}}}{{{letter * letter.isprintable()}}}"


def _cell(cell: Cell) -> str:
    return _text(cell) if isinstance(cell, str) else f"${latex(cell)}$"


def _table(table: Table) -> str:
    def column(share: float, sample: Cell) -> str:
        align = "raggedleft" if is_number(sample) else "raggedright" if table.wordy else "centering"
        return rf">{{\{align}\arraybackslash}}p{{\dimexpr {share - 0.001:.3f}\linewidth-6pt}}"

    columns = "".join(map(column, table.shares(), table.rows[-1]))
    head, *rows = (" & ".join(map(_cell, cells)) + " \\\\\n" for cells in table.rows)
    top, body = f"{{{columns}}}\n\\toprule\n{head}\\midrule\n", f"{''.join(rows)}\\bottomrule\n"
    if len(rows) > SHORT_TABLE:
        return f"\\begin{{longtable}}{top}\\endhead\n{body}\\end{{longtable}}\n"
    return f"\n{{\\centering\\begin{{tabular}}{top}{body}\\end{{tabular}}\\par}}\n\\medskip\n"


def _picture(drawing: Drawing) -> str:
    def at(point: Point) -> str:
        return f"({point[0]:.1f},{drawing.height - point[1]:.1f})"

    def segment(a: Point, b: Point, width: float) -> str:
        angle = math.degrees(math.atan2(a[1] - b[1], b[0] - a[0]))
        return rf"\put{at(a)}{{\stroke{{{angle:.2f}}}{{{math.dist(a, b):.1f}}}{{{width}}}}}"

    lines = [rf"\begin{{picture}}({drawing.width},{drawing.height})\small"]
    for points, colour, width in drawing.strokes:
        path = "%\n".join(segment(a, b, width) for a, b in pairwise(points))
        lines.append(rf"{{\color[HTML]{{{colour[1:].upper()}}}{path}}}")
    lines += [rf"\put{at(middle)}{{\circle{{{2 * radius}}}}}" for middle, radius in drawing.rings]
    for point, content, align in drawing.labels:
        side = "" if align == "m" else f"[{align}]"
        lines.append(rf"\put{at(point)}{{\makebox(0,0){side}{{{_cell(content)}}}}}")
    return "%\n".join([*lines, r"\end{picture}"])
