"""Marks as the page shows them."""

from bpviz.explain.view import View
from bpviz.practice.feedback import remark, side_by_side
from bpviz.practice.marks import Mark
from bpviz.ui.maths import equations_html, paragraph
from bpviz.ui.state import t

SIGNS = {"correct": "✓", "rounded": "✓", "follows": "↳", "wrong": "✗", "unreadable": "?"}


def verdict_html(mark: Mark) -> str:
    if mark.verdict == "unanswered":
        return ""
    text = f"{SIGNS[mark.verdict]} {t(f'practice.verdict.{mark.verdict}')}"
    return paragraph(text, f"verdict {mark.verdict}")


def note_html(mark: Mark, view: View, heading: str = "") -> str:
    """What went wrong, if anything did, with the student's line above the right one."""
    if not mark.needs_a_word:
        return ""
    parts = [heading, paragraph(remark(mark, view.lang))]
    for label, equation in side_by_side(mark, view):
        parts += [paragraph(label, "quiet"), equations_html([equation])]
    return f'<div class="note {mark.verdict}">{"".join(parts)}</div>'
