"""Boxes written as LaTeX, in the part of it that amsmath, MathJax and KaTeX all read."""

from collections.abc import Iterable

from bpviz.explain.boxes import (
    HATTED,
    OPEN,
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
    split_power,
)
from bpviz.explain.line_breaks import Line

# Markdown would read a backslash before punctuation, so commands made of letters are preferred.
_COMMANDS = {
    "α": r"\alpha ",
    "β": r"\beta ",
    "δ": r"\delta ",
    "ε": r"\varepsilon ",
    "η": r"\eta ",
    "λ": r"\lambda ",
    "μ": r"\mu ",
    "Δ": r"\Delta ",
    "∂": r"\partial ",
    "∑": r"{\textstyle\sum}",
    **{hatted: rf"\hat{{{letter}}}" for hatted, letter in HATTED.items()},
    "σ": r"\sigma ",
    "∇": r"\nabla ",
    "ℒ": r"\mathcal{L}",
    "f′": "f'",
    "g′": "g'",
    "σ′": r"\sigma'",
    "∗": r"\ast ",
    "⊙": r"\odot ",
    "⋯": r"\cdots ",
    "⋮": r"\vdots ",
    "⋱": r"\ddots ",
    "−": "-",
    "·": r"\cdot ",
    "‖": r"\Vert ",
    "|": r"\vert ",
    "…": r"\dots ",
    "\u2009": r"\thinspace ",
    "ln": r"\ln ",
    "tanh": r"\tanh ",
}
_IN_NUMBERS = str.maketrans({"−": "-", ",": "{,}", "×": r"\times ", "∞": r"\infty "})


def latex(box: Box) -> str:
    match box:
        case Token("number", text):
            return text if text.startswith(OPEN) else latex_number(text)
        case Token("text", text) if text.startswith("_"):  # as in z_in
            return rf"\_\mathrm{{{text[1:]}}}"
        case Token("text", text) if text not in _COMMANDS and text not in "[]()":
            return rf"\text{{{text}}}"
        case Token("operator", text) if text != "∑":
            return f" {_COMMANDS.get(text, text)} "
        case Token(_, text):
            return _COMMANDS.get(text, text)
        case Row(items):
            return "".join(map(latex, items))
        case Fraction(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Scripts(base, below, above):
            whole = f"{{{latex(base)}}}" if isinstance(base, Row | Marked) else latex(base)
            scripts = ("_", below), ("^", above)
            return whole + "".join(f"{mark}{{{latex(part)}}}" for mark, part in scripts if part)
        case Fenced(inner, brackets):
            left, right = (_COMMANDS.get(bracket, bracket) for bracket in brackets)
            content = latex(inner)
            if r"\frac" in content or left == right:  # a bar has no left or right of its own
                return rf"\left{left}{content}\right{right}"
            return left + content + right
        case Matrix(rows):
            body = r" \\ ".join(" & ".join(map(latex, cells)) for cells in rows)
            return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
        case Root(inner):
            return rf"\sqrt{{{latex(inner)}}}"
        case Labelled(inner, label):
            return rf"\underbrace{{{latex(inner)}}}_{{\text{{{label}}}}}"
        case Marked(inner, _):
            return latex(inner)


def latex_number(text: str) -> str:
    """A number as people read it, such as "(−1,2×10⁻⁵)"."""
    digits, power, rest = split_power(text)
    written = f"{digits}10^{{{power}}}{rest}" if power else text
    return written.translate(_IN_NUMBERS).replace("NaN", r"\text{NaN}")


def aligned(lines: Iterable[Line], environment: str = "aligned", newline: str = r"\\") -> str:
    rows = []
    for left, right, cut in lines:
        indent = r"\quad {}" * cut
        rows.append(f"{latex(left) if left else ''} &{indent}{latex(right)}".strip())
    body = " \\\\\n".join(rows).replace(r"\\", newline)  # a matrix's rows end in the same way
    return f"\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}"
