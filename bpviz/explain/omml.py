"""Boxes written as Office Math, which Word and LibreOffice open as editable equations."""

from functools import lru_cache
from html import escape

from bpviz.explain.boxes import (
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


def omml(box: Box) -> str:
    return f"<m:oMath>{_write(box)}</m:oMath>"


def omml_number(text: str) -> str:
    """A number as people read it, such as "(−1,2×10⁻⁵)"."""
    if text.startswith("(") and text.endswith(")"):
        return _fenced(omml_number(text[1:-1]), "()")
    digits, power, _ = split_power(text)
    if not power:
        return _run(text)
    return _run(digits) + _tag("sSup", _tag("e", _run("10")), _tag("sup", _run(power)))


def _write(box: Box) -> str:
    match box:  # the commonest first, and not unpacked: a large network has a million
        case Token():
            return box.text if box.text.startswith(OPEN) else _token(box.kind, box.text)
        case Row():
            return "".join(map(_write, box.items))
        case Marked():
            return _write(box.inner)
        case Fenced():
            return _fenced(_write(box.inner), box.brackets)
        case Fraction(top, bottom):
            return _tag("f", _tag("num", _write(top)), _tag("den", _write(bottom)))
        case Scripts(base, below, above):
            name = "sSubSup" if below and above else "sSub" if below else "sSup"
            parts = ("e", base), ("sub", below), ("sup", above)
            return _tag(name, *(_tag(tag, _write(part)) for tag, part in parts if part))
        case Matrix(rows):
            lines = (_tag("mr", *(_tag("e", _write(cell)) for cell in cells)) for cells in rows)
            return _fenced(_tag("m", _columns(len(rows[0])), *lines), "[]")
        case Root(inner):
            no_degree = '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>'
            return _tag("rad", no_degree, _tag("e", _write(inner)))
        case Labelled(inner, label):
            braced = _tag("groupChr", _UNDERBRACE, _tag("e", _write(inner)))
            return _tag("limLow", _tag("e", braced), _tag("lim", _run(label, as_text=True)))


@lru_cache(1000)
def _token(kind: str, text: str) -> str:
    if kind == "number":
        return omml_number(text)
    # LibreOffice takes these for operators that lack an operand, unless they are text.
    return _run(text, as_text=(kind == "text" and text != "−") or text in ("∑", "∂", "∗", "⊙"))


_UNDERBRACE = '<m:groupChrPr><m:chr m:val="⏟"/><m:pos m:val="bot"/></m:groupChrPr>'


def _columns(count: int) -> str:
    look = _tag("mcPr", f'<m:count m:val="{count}"/><m:mcJc m:val="right"/>')
    return _tag("mPr", _tag("mcs", _tag("mc", look)))


def _fenced(inner: str, brackets: str) -> str:
    ends = f'<m:dPr><m:begChr m:val="{brackets[0]}"/><m:endChr m:val="{brackets[1]}"/></m:dPr>'
    return _tag("d", ends * (brackets != "()"), _tag("e", inner))


def _run(text: str, as_text: bool = False) -> str:
    if as_text:
        return f'<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{escape(text)}</m:t></m:r>'
    return f"<m:r><m:t>{escape(text)}</m:t></m:r>"


def _tag(name: str, *parts: str) -> str:
    return f"<m:{name}>{''.join(parts)}</m:{name}>"
