"""An equation as the player shows it, reads it aloud and copies it."""

from collections.abc import Sequence

from bpviz.explain.boxes import as_text, row, words
from bpviz.explain.latex import aligned
from bpviz.explain.line_breaks import Chain, break_lines
from bpviz.explain.mathml import mathml
from bpviz.explain.typeset import Pieces, joined
from bpviz.player.stage import Stage


def sides_html(sides: list[Pieces]) -> str:
    """Each piece is a formula of its own, because browsers do not break lines inside one."""
    return "".join(map(mathml, joined(sides))) if sides else ""


def worked_html(sides: list[Pieces], note: str = "") -> str:
    *steps, result = sides
    # Browsers differ on the space around a sign that stands alone, so the styles give it.
    boxed = f'{mathml(words("="))}<span class="result">{mathml(row(*result))}</span>'
    return f'<div class="line">{note}{sides_html(steps)}<span class="end">{boxed}</span></div>'


def spoken_result(sides: list[Pieces]) -> str:
    return " = ".join(as_text(row(*side)) for side in (sides[0], sides[-1]))


def as_latex(stage: Stage, chains: Sequence[Chain]) -> str:
    return aligned(break_lines(chains, lambda _: stage.view.decimals + 4), "align*")
