"""Equations cut into lines that fit a page. Widths are generous estimates, in em."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from bpviz.explain.boxes import (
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
    row,
    sign,
    words,
)
from bpviz.explain.typeset import Pieces

PAGE_WIDTH = 38
LETTER, SCRIPT_SIZE = 0.55, 0.75
COLUMN_GAP = 1.0  # in a matrix
Chain = Sequence[Pieces]  # sides that are joined by "="
Length = Callable[[str], int]  # a number's characters; for a blank, the most that it will hold


class Line(NamedTuple):
    left: Box | None  # what stands before the first "="; None where a chain goes on
    right: Box
    cut: bool = False  # it starts in the middle of a side


def break_lines(chains: Sequence[Chain], length: Length = len) -> list[Line]:
    """A side moves to a new line whole if it can."""
    ruler, lines = _Ruler(length), []
    chains = [chain for chain in chains if chain]
    indent = max((ruler.width(row(*chain[0])) for chain in chains if chain[1:]), default=0)
    room = PAGE_WIDTH - indent
    for chain in chains:
        left: Box | None = row(*chain[0]) if chain[1:] else None
        sides = [[row(sign("="), first), *others] for first, *others in chain[1:]] or chain
        line: Pieces = []
        cut, used = False, 0.0
        for side in sides:
            parts = list(ruler.parts(row(*side), room - 1))
            starts_afresh = len(parts) > 1 and _matrices(row(*side))
            for n, (part, width) in enumerate(parts):
                if line and (used + width > room or (starts_afresh and n == 0)):
                    lines.append(Line(left, row(*line), cut))
                    left, line, cut, used = None, [], n > 0, 1.0
                line.append(part)
                used += width
        lines.append(Line(left, row(*line), cut))
    return lines


def _matrices(box: Box) -> int:
    return sum(map(_matrices, box.items)) if isinstance(box, Row) else int(isinstance(box, Matrix))


def in_parts(lines: Sequence[Line], most: int) -> Iterator[Sequence[Line]]:
    """Runs of about `most` lines. An equation is only split if it is far longer than that."""
    start = 0
    for n, line in enumerate(lines):
        if n - start >= (most if line.left else 3 * most):
            yield lines[start:n]
            start = n
    yield lines[start:]


def side_by_side(formulas: Pieces) -> Pieces:
    """Short formulas on one line. Semicolons separate them, since a comma may be a decimal mark."""
    return [*(row(formula, words(";  ")) for formula in formulas[:-1]), formulas[-1]]


class _Ruler(NamedTuple):
    length: Length

    def width(self, box: Box) -> float:
        match box:  # the commonest first, and not unpacked: a large network has a million
            case Token() if box.kind == "number":
                return LETTER * self.length(box.text)
            case Token():
                return 1.4 if box.kind == "operator" else LETTER * len(box.text)
            case Row():
                return sum(map(self.width, box.items))
            case Marked():
                return self.width(box.inner)
            case Fenced() | Root():
                return self.width(box.inner) + 0.9
            case Fraction(top, bottom):
                return max(self.width(top), self.width(bottom)) + 0.4
            case Scripts(base, below, above):
                scripts = (self.width(script) for script in (below, above) if script)
                return self.width(base) + SCRIPT_SIZE * max(scripts, default=0)
            case Labelled(inner, label):
                return max(self.width(inner), LETTER * SCRIPT_SIZE * len(label))
            case Matrix(rows):
                columns = zip(*rows, strict=True)
                return sum(max(map(self.width, cells)) + COLUMN_GAP for cells in columns) + 0.5

    def parts(self, box: Box, room: float) -> Iterator[tuple[Box, float]]:
        """The box itself if it fits; otherwise its parts, with plain brackets to allow a break."""
        items: Sequence[Box] = ()
        width = self.width(box)
        match box if width > room else None:
            case Row(inside) if _matrices(box) != 1:  # a matrix keeps the signs before it
                items = inside
            case Fenced(inner, brackets):
                items = words(brackets[0]), inner, words(brackets[1])
            case Root(inner):
                items = words("["), inner, Scripts(words("]"), above=Token("number", "1/2"))
            case Fraction(top, bottom):
                items = top, words(" / ["), bottom, words("]")
            case Labelled(inner, _):
                items = (inner,)
        if not items:
            yield box, width
        for item in items:
            yield from self.parts(item, room)
