"""The algorithm's flowchart, as SVG."""

from html import escape

from bpviz.locales import say

MIDDLE, HALF_WIDTH, STEP, HALF_HEIGHT = 125, 92, 52, 15
QUESTION_HEIGHT = 36

# (its words, its shape, the box that it may lead back to, the answer that does so)
_BOXES = (
    ("lessons.sheet.start", "end", None, ""),
    ("lessons.sheet.prepare", "step", None, ""),
    ("lessons.sheet.weights", "step", None, ""),
    ("lessons.sheet.pattern", "step", None, ""),
    ("steps.phase.forward", "step", None, ""),
    ("steps.phase.error", "step", None, ""),
    ("steps.phase.backward", "step", None, ""),
    ("steps.phase.update", "step", None, ""),
    ("lessons.sheet.more", "question", 3, "yes"),
    ("lessons.sheet.stop", "question", 3, "no"),
    ("lessons.sheet.end", "end", None, ""),
)


def flowchart(lang: str) -> str:
    parts: list[str] = []
    middles: list[int] = []
    bottom = 0
    for key, shape, back_to, answer in _BOXES:
        half = QUESTION_HEIGHT if shape == "question" else HALF_HEIGHT
        top = bottom + (STEP - 2 * HALF_HEIGHT if middles else 2)
        if middles:
            parts.append(_arrow(f"M{MIDDLE} {bottom}V{top}"))
        middles.append(y := top + half)
        bottom = top + 2 * half
        parts += [_shape(shape, y, half), _text(MIDDLE, y, say(key, lang))]
        if back_to is not None:
            side = 1 if answer == "yes" else -1
            edge, lane = MIDDLE + side * HALF_WIDTH, MIDDLE + side * (MIDDLE - 4)
            onward = "no" if answer == "yes" else "yes"
            parts += [
                _arrow(f"M{edge} {y}H{lane}V{middles[back_to]}H{edge}"),
                _text(edge + side * 10, y + 11, say(f"lessons.sheet.{answer}", lang)),
                _text(MIDDLE + 24, bottom + 8, say(f"lessons.sheet.{onward}", lang)),
            ]
    head = (
        '<marker id="flow-head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" '
        'markerHeight="7" orient="auto"><path d="M0 0L8 4L0 8z" fill="currentColor"/></marker>'
    )
    return (
        f'<svg class="flowchart" viewBox="0 0 {2 * MIDDLE} {bottom + 2}" role="img" '
        f'aria-label="{say("lessons.sheet.title", lang)}">{head}{"".join(parts)}</svg>'
    )


def _shape(shape: str, y: int, half: int) -> str:
    left, right = MIDDLE - HALF_WIDTH, MIDDLE + HALF_WIDTH
    if shape == "question":
        points = f"{left},{y} {MIDDLE},{y - half} {right},{y} {MIDDLE},{y + half}"
        return f'<polygon points="{points}"/>'
    size = f'width="{2 * HALF_WIDTH}" height="{2 * half}"'
    return f'<rect x="{left}" y="{y - half}" {size} rx="{half if shape == "end" else 2}"/>'


def _arrow(path: str) -> str:
    return f'<path class="arrow" d="{path}" marker-end="url(#flow-head)"/>'


def _text(x: int, y: int, text: str) -> str:
    lines = text.split("\n")
    size, first = (13 if len(lines) == 1 else 11), y + 4 - 6 * (len(lines) - 1)
    return "".join(
        f'<text x="{x}" y="{first + 12 * n}" font-size="{size}">{escape(line)}</text>'
        for n, line in enumerate(lines)
    )
