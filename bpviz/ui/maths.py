"""Typeset formulas on a page. Streamlit's own HTML element would strip MathML."""

from collections.abc import Iterable
from html import escape

from bpviz.explain.mathml import mathml
from bpviz.explain.typeset import joined
from bpviz.practice.feedback import Equation
from bpviz.ui.components import asset, component


def typeset(html: str, key: str) -> None:
    """`html` is put on the page as it is, so any user's text in it must be escaped."""
    component("typeset")(key=key, data=html)


def typeset_styles() -> None:
    """Once a page, before any `typeset`."""
    component("typeset_styles", asset("typeset.css"), "export default () => {}")(
        key="unseen_typeset_styles"
    )


def equation_html(equation: Equation) -> str:
    return f'<span class="equation">{"".join(map(mathml, joined(equation)))}</span>'


def equations_html(equations: Iterable[Equation]) -> str:
    return f'<div class="equations">{"".join(map(equation_html, equations))}</div>'


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'
