"""Blanks in the player's markup, which each pattern fills with its own numbers.

The markup is built once for a network's shape. A pattern then costs only a list of short strings.
"""

import html
import re
from collections.abc import Callable, Hashable, Iterable

from bpviz.algebra.tree import Expr, evaluate
from bpviz.explain.boxes import CLOSE, OPEN
from bpviz.explain.typeset import bracketed
from bpviz.explain.values import RunValues, number_text
from bpviz.explain.view import View

_BLANK = re.compile(f"{OPEN}([0-9]+){CLOSE}")  # draw.js fills them in the browser

Filler = Callable[[RunValues], str]
Respelling = tuple[int, Callable[[str], str]]  # an earlier blank, and how to respell its text


class Slots:
    def __init__(self, view: View) -> None:
        self.view = view
        self._blanks: dict[Hashable, int] = {}
        self._fillers: list[Filler | Respelling] = []
        self._measured: dict[RunValues, list[str]] = {}  # the texts that `longest` has worked out

    def add(self, key: Hashable, filler: Filler | Respelling) -> str:
        """A blank for the markup that `filler` returns. Equal keys share one blank."""
        blank = self._blanks.setdefault(key, len(self._fillers))
        if blank == len(self._fillers):
            self._fillers.append(filler)
        return f"{OPEN}{blank}{CLOSE}"

    def number(self, expr: Expr, guarded: bool = False) -> str:
        def filler(values: RunValues) -> str:
            text = number_text(expr, evaluate(expr, values), self.view)
            return bracketed(text) if guarded else text

        return self.add((expr, guarded), filler)

    def respell(self, markup: str, spell: Callable[[str], str]) -> str:
        """`markup` with blanks whose text goes through `spell`, as LaTeX's numbers must."""

        def blank(found: re.Match[str]) -> str:
            respelling = int(found[1]), spell
            return self.add(respelling, respelling)

        return _BLANK.sub(blank, markup)

    def longest(self, text: str, samples: Iterable[RunValues]) -> int:
        """The length of a number, or the most that a number's blank holds in any of `samples`."""
        found = _BLANK.fullmatch(text)
        if not found:
            return len(text)
        blank, measured = int(found[1]), self._measured
        return max(len(self._go_on(measured.setdefault(v, []), v)[blank]) for v in samples)

    def fill(self, values: RunValues) -> list[str]:
        return self._go_on(self._measured.pop(values, []), values)

    def _go_on(self, texts: list[str], values: RunValues) -> list[str]:
        for filler in self._fillers[len(texts) :]:
            if callable(filler):
                texts.append(filler(values))
            else:
                blank, spell = filler
                texts.append(spell(texts[blank]))
        return texts


def filled(markup: str, texts: list[str]) -> str:
    return _BLANK.sub(lambda found: texts[int(found[1])], markup)


def plain(text: str) -> str:
    """Escapes text, so that it is taken neither for markup nor for a blank."""
    return html.escape(text).replace(OPEN, f"&#{ord(OPEN)};")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
