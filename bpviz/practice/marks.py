"""A student's answer, and the mark that it gets."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bpviz.algebra.tree import Expr, Quantity
from bpviz.explain.boxes import as_text
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.locales import Message, say

CREDITED = ("correct", "rounded", "follows")  # so that a wrong line costs only its own mark
# The mistakes that are no change to a formula
SLIP, FIRST_WEIGHTS = "last_digit", "first_weights_again"


@dataclass(frozen=True)
class Answer:
    epoch: int
    pattern: int
    line: Quantity
    text: str
    cell: str = ""  # where it stands in its file, such as "G7"


@dataclass(frozen=True)
class Comparison:
    """A wrong line's formulas, with the student's own figures to put into them."""

    right: Expr
    theirs: tuple[Expr, ...]  # one for each mistake that fits
    figures: Mapping[Quantity, float]


@dataclass(frozen=True)
class Mark:
    answer: Answer
    verdict: str  # correct, rounded, follows, wrong, no_working, unanswered or unreadable
    expected: float
    net: NetworkShape
    notation: str
    value: float | None = None
    mistakes: tuple[str, ...] = ()  # all that explain a wrong number
    also_slips: bool = False  # in the last digit, on top of a mistake of method
    searched: bool = True  # False once a check has spent too long on the mistakes before it
    carried_from: Quantity | None = None
    comparison: Comparison | None = None

    @property
    def mistake(self) -> str | None:
        """None if no known mistake fits, or if several do."""
        return self.mistakes[0] if len(self.mistakes) == 1 else None

    @property
    def needs_a_word(self) -> bool:
        return self.verdict in ("wrong", "follows", "no_working", "unreadable")

    def text(self, lang: str = "en") -> str:
        """The line, its verdict and its mistake, in a sentence or two."""
        answer, view = self.answer, View(lang=lang, notation=self.notation)
        line = as_text(Symbols(self.net, view)(answer.line))
        line += "" if self.value is None else f" = {answer.text}"
        verdict = Message(f"practice.verdict.{self.verdict}")
        place = {"epoch": answer.epoch, "pattern": answer.pattern}
        said = [say("practice.sentence", lang, line=line, verdict=verdict, **place)]
        said += [say(f"practice.mistake.{name}", lang) + "." for name in self.mistakes]
        if self.verdict == "wrong":
            said.append(say("practice.sentence_key", lang, key=float(f"{self.expected:.6g}")))
        return " ".join(said)

    def __repr__(self) -> str:
        return self.text()

    def as_dict(self) -> dict[str, object]:
        answer, line = self.answer, self.answer.line
        return {
            "epoch": answer.epoch,
            "pattern": answer.pattern,
            "layer": line.layer,
            "quantity": line.name,
            "source": line.source,
            "unit": line.unit,
            "value": self.value,
            "verdict": self.verdict,
            "mistake": self.mistake,
            "mistakes": list(self.mistakes),
            "slip": self.also_slips or self.mistake == SLIP,
            "expected": self.expected if math.isfinite(self.expected) else None,
            "cell": answer.cell or None,
        }
