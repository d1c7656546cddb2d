"""Markdown for GitHub and Jupyter: pipe tables, and LaTeX between $$ lines."""

import re
from collections.abc import Iterator

from bpviz.explain.boxes import OPEN
from bpviz.explain.latex import aligned, latex_number
from bpviz.explain.line_breaks import in_parts
from bpviz.explain.view import View
from bpviz.export.blocks import (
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
    plain_text,
)
from bpviz.export.selection import Selection
from bpviz.export.steps_document import StepsDocument

MOST_LINES = 12  # in one formula: MathJax gives up on a very long one
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=\S)|(?<=www)\.")


def document(selection: Selection, view: View) -> Iterator[bytes]:
    markup = Markup(_block, latex_number, str)
    for part in StepsDocument(selection, view, markup).parts():
        yield part.encode(errors="replace")


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {_text(text)}\n\n"
        case Paragraph(text):
            return f"{_text(text)}\n\n"
        case Equation(lines):
            formulas = (aligned(part, newline=r"\cr") for part in in_parts(lines, MOST_LINES))
            return "".join(f"$$\n{formula}\n$$\n\n" for formula in formulas)
        case Table(rows):
            rule = ["--:" if is_number(cell) else "---" for cell in rows[-1]]
            head, *body = ([*map(_cell, cells)] for cells in rows)
            return "".join(f"| {' | '.join(cells)} |\n" for cells in (head, rule, *body)) + "\n"
        case Picture() | PageBreak():  # GitHub shows no picture that is inside the file
            return ""


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split())).replace(OPEN, f"&#{ord(OPEN)};")


def _cell(cell: Cell) -> str:
    """Symbols in a table are plain letters, since Markdown readers differ on inline formulas."""
    return cell.text if is_number(cell) else _text(plain_text(cell))
