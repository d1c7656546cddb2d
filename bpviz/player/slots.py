"""Blanks in the player's markup, which each pattern fills with its own numbers.

The markup is built once for a network's shape. A pattern then costs only a list of short strings.
"""

import html
from collections.abc import Callable, Hashable

from bpviz.explain.tree import Expr, evaluate
from bpviz.explain.typeset import bracketed
from bpviz.explain.values import RunValues, number_text
from bpviz.explain.view import View

OPEN, CLOSE = "\ue000", "\ue001"  # private-use characters around a blank's number; see draw.js

Filler = Callable[[RunValues], str]


class Slots:
    def __init__(self, view: View) -> None:
        self.view = view
        self._marks: dict[Hashable, str] = {}
        self._fillers: list[Filler] = []

    def add(self, key: Hashable, filler: Filler) -> str:
        """A blank for the markup that `filler` returns. Equal keys share one blank."""
        if key not in self._marks:
            self._marks[key] = f"{OPEN}{len(self._fillers)}{CLOSE}"
            self._fillers.append(filler)
        return self._marks[key]

    def number(self, expr: Expr, guarded: bool = False) -> str:
        def filler(values: RunValues) -> str:
            text = number_text(expr, evaluate(expr, values), self.view)
            return bracketed(text) if guarded else text

        return self.add((expr, guarded), filler)

    def fill(self, values: RunValues) -> list[str]:
        return [filler(values) for filler in self._fillers]


def plain(text: str) -> str:
    """Text that stays text: neither markup nor a blank."""
    return html.escape(text).replace(OPEN, f"&#{ord(OPEN)};")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
