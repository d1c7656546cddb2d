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
        self._marks: dict[Hashable, str] = {}
        self._fillers: list[Filler | Respelling] = []

    def add(self, key: Hashable, filler: Filler | Respelling) -> str:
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

    def respell(self, markup: str, spell: Callable[[str], str]) -> str:
        """`markup` with blanks whose text goes through `spell`, as LaTeX's numbers must."""

        def blank(found: re.Match[str]) -> str:
            respelling = int(found[1]), spell
            return self.add(respelling, respelling)

        return _BLANK.sub(blank, markup)

    def longest(self, text: str, samples: Iterable[RunValues]) -> int:
        """The length of a number, or the most that a number's blank holds in any of `samples`."""
        found = _BLANK.fullmatch(text)
        filler = found and self._fillers[int(found[1])]
        return max(len(filler(values)) for values in samples) if callable(filler) else len(text)

    def fill(self, values: RunValues) -> list[str]:
        texts: list[str] = []
        for filler in self._fillers:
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
