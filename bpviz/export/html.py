"""Blocks as a piece of HTML, for a notebook's cell or a page. It takes its host's colours."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from bpviz.explain.boxes import Scripts
from bpviz.export.blocks import Cell, Paragraph, Picture, Table, plain_text
from bpviz.export.drawing import INK, Drawing

_ANCHORS = {"l": "start", "m": "middle", "r": "end"}


@dataclass(frozen=True)
class Code:
    """Lines that keep their spaces."""

    text: str


def html_of(blocks: Iterable[Paragraph | Table | Picture | Code]) -> str:
    # These two classes keep a notebook from reading "$…$" in a user's name as a formula.
    parts = "".join(map(_html, blocks))
    return f'<div class="bpviz-report tex2jax_ignore mathjax_ignore">{parts}</div>'


def _html(block: Paragraph | Table | Picture | Code) -> str:
    if isinstance(block, Paragraph):
        return f"<p>{escape(block.text)}</p>" if block.text else ""
    if isinstance(block, Code):
        style = "margin: 0.6em 0; white-space: pre-wrap; text-indent: 2em hanging each-line"
        return f'<pre style="{style}">{escape(block.text)}</pre>'
    if isinstance(block, Picture):
        drawing, caption = block.drawing, escape(block.caption)
        return (
            f'<svg role="img" aria-label="{caption}" viewBox="0 0 {drawing.width} {drawing.height}"'
            ' style="width: 100%; max-width: 560px" font-size="10" fill="currentColor">'
            f"{''.join(_shapes(drawing))}</svg><p>{caption}</p>"
        )
    align = ' style="text-align: left"' if block.wordy else ""
    header, *rows = block.texts()
    head = "".join(f'<th scope="col"{align}>{escape(cell)}</th>' for cell in header)
    body = ("".join(f"<td{align}>{escape(cell)}</td>" for cell in row) for row in rows)
    return (
        '<div tabindex="0" style="overflow-x: auto"><table style="margin: 0.6em 0">'
        f"<thead><tr>{head}</tr></thead>"
        f"<tbody>{''.join(f'<tr>{row}</tr>' for row in body)}</tbody></table></div>"
    )


def _shapes(drawing: Drawing) -> Iterator[str]:
    for points, colour, width in drawing.strokes:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        ink = "currentColor" if colour == INK else colour
        yield f'<polyline points="{path}" fill="none" stroke="{ink}" stroke-width="{width}"/>'
    for (x, y), radius in drawing.rings:
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="none" stroke="currentColor"/>'
    for (x, y), content, align in drawing.labels:
        place = f'x="{x:.1f}" y="{y + 3.5:.1f}" text-anchor="{_ANCHORS[align]}"'
        yield f"<text {place}>{_label(content)}</text>"


def _label(content: Cell) -> str:
    if isinstance(content, Scripts) and content.above:
        power = escape(plain_text(content.above))
        return f'{_label(content.base)}<tspan dy="-4" font-size="7">{power}</tspan>'
    return escape(plain_text(content))
