"""Marks as the page shows them."""

from html import escape

from bpviz.explain.boxes import as_text
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.practice.feedback import remark, side_by_side
from bpviz.practice.marks import Mark
from bpviz.ui.maths import equations_html, paragraph
from bpviz.ui.session import t, workspace

SIGNS = {
    "correct": "✓",
    "rounded": "✓",
    "follows": "↳",
    "wrong": "✗",
    "no_working": "?",
    "unreadable": "?",
}


def verdict_html(mark: Mark) -> str:
    if mark.verdict == "unanswered":
        return ""
    text = f"{SIGNS[mark.verdict]} {t(f'practice.verdict.{mark.verdict}')}"
    view = workspace().view.replace(notation=mark.notation)
    line = escape(as_text(Symbols(mark.net, view)(mark.answer.line)))
    # An alert, because a screen reader reads nothing else that comes with its own element.
    return (
        f'<div role="alert"><span class="bpviz-unseen">{line}: </span>'
        f"{paragraph(text, f'verdict {mark.verdict}')}</div>"
    )


def note_html(mark: Mark, view: View, heading: str = "") -> str:
    """What went wrong, if anything did, with the student's line above the right one."""
    if not mark.needs_a_word:
        return ""
    parts = [heading, paragraph(remark(mark, view.lang))]
    for label, equation in side_by_side(mark, view):
        parts += [paragraph(label, "quiet"), equations_html([equation])]
    return f'<div class="note {mark.verdict}">{"".join(parts)}</div>'
