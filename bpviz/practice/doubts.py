"""A wrong line that no known mistake explains may only be showing a skipped line's mistake.

Working backwards from it gives the figure that each skipped line would have had. If one of those
figures also explains a later line, that line is not blamed again.
"""

from dataclasses import dataclass
from itertools import islice

from bpviz.explain.tree import Quantity
from bpviz.practice.ranges import Range
from bpviz.practice.student_paper import IN_FULL, Habit, Paper
from bpviz.practice.written import Written

MOST_DOUBTS = 6  # tried on one line; of many more, one would fit by chance
MOST_STEPS = 12  # of the secant method
FIRST_STEP = 1e-3
WIDE, WIDEST = 8, 20  # in the last digit: a range wider than these would explain anything

Figures = dict[Quantity, Range]


@dataclass
class Doubt:
    line: Quantity
    suspects: Figures  # the skipped lines that could each explain it, nearest first
    confirmed: bool = False  # by a second line


class Doubts:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._doubts: list[Doubt] = []

    def add(self, line: Quantity, written: Written) -> None:
        found = {q: self._solve(q, line, written) for q in self.paper.suspects(line)}
        if suspects := {q: figure for q, figure in found.items() if figure}:
            self._doubts.append(Doubt(line, suspects))

    def explain(self, line: Quantity, written: Written) -> tuple[Quantity, Range] | None:
        """The earlier wrong line that `line` shares a mistake with, and what it comes to then."""
        if not self._doubts:
            return None
        habit, skipped = Habit(written.decimals), set(self.paper.suspects(line))
        widest = min(WIDE + written.misses(self.paper.result(line, habit)) / 10, WIDEST)
        related = (doubt for doubt in reversed(self._doubts) if skipped & doubt.suspects.keys())
        for doubt in islice(related, MOST_DOUBTS):
            settled, fits = self._settled(but=doubt), {}
            for q in filter(skipped.__contains__, doubt.suspects):
                result = self.paper.result(line, habit, assumed=settled | {q: doubt.suspects[q]})
                if not written.misses(result) and result.width <= widest * written.last_digit:
                    fits[q] = result
            if fits:
                doubt.suspects, doubt.confirmed = {q: doubt.suspects[q] for q in fits}, True
                return doubt.line, next(iter(fits.values()))
        return None

    def _settled(self, but: Doubt | None = None) -> Figures:
        others = (doubt for doubt in self._doubts if doubt.confirmed and doubt is not but)
        return dict(next(iter(doubt.suspects.items())) for doubt in others)

    def _solve(self, suspect: Quantity, line: Quantity, written: Written) -> Range | None:
        """The figures for `suspect` that would make `line` come to what was written."""
        settled = self._settled()

        def result(figure: float, habit: Habit = IN_FULL) -> Range:
            return self.paper.result(line, habit, assumed=settled | {suspect: Range.over(figure)})

        figure, step = self.paper.number(suspect), FIRST_STEP
        miss = result(figure).middle - written.value
        for _ in range(MOST_STEPS):
            figure, before = figure + step, miss
            miss = result(figure).middle - written.value
            slope = (miss - before) / step
            if not abs(slope) > 1e-9:  # the line is deaf to it, or no longer a number
                return None
            if abs(miss) < written.last_digit / 10:
                play = (written.last_digit + result(figure, Habit(written.decimals)).width) / slope
                return Range.over(figure - play, figure + play)
            if not (step := -miss / slope):
                return None
        return None
