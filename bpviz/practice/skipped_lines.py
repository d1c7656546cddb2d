"""Finds a mistake that was made on a line which the student did not write down.

Working backwards from a wrong line gives the figure that each skipped line would have had. If one
of those figures also explains a later line, that line is not blamed again.
"""

from dataclasses import dataclass
from itertools import islice

from bpviz.algebra.tree import Quantity
from bpviz.practice.ranges import Range
from bpviz.practice.student_paper import IN_FULL, Habit, Paper
from bpviz.practice.written_number import Written

MOST_TRIED = 6  # earlier wrong lines tried on a later one; of many more, one would fit by chance
MOST_STEPS = 12  # of the secant method
FIRST_STEP = 1e-3
WIDE, WIDEST = 8, 20  # in the last digit: a range wider than these would explain anything

Figures = dict[Quantity, Range]


@dataclass
class Unexplained:
    line: Quantity
    suspects: Figures  # the skipped lines that could each explain it, nearest first
    confirmed: bool = False  # by a second line


class SkippedLines:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._unexplained: list[Unexplained] = []

    def add(self, line: Quantity, written: Written) -> None:
        found = {q: self._solve(q, line, written) for q in self.paper.suspects(line)}
        if suspects := {q: figure for q, figure in found.items() if figure}:
            self._unexplained.append(Unexplained(line, suspects))

    def explain(self, line: Quantity, written: Written) -> tuple[Quantity, Range] | None:
        """The earlier wrong line that `line` shares a mistake with, and what it comes to then."""
        if not self._unexplained:
            return None
        habit, skipped = Habit(written.decimals), set(self.paper.suspects(line))
        widest = min(WIDE + written.misses(self.paper.result(line, habit)) / 10, WIDEST)
        related = (w for w in reversed(self._unexplained) if skipped & w.suspects.keys())
        for wrong in islice(related, MOST_TRIED):
            settled, fits = self._settled(but=wrong), {}
            for q in filter(skipped.__contains__, wrong.suspects):
                result = self.paper.result(line, habit, assumed=settled | {q: wrong.suspects[q]})
                if not written.misses(result) and result.width <= widest * written.last_digit:
                    fits[q] = result
            if fits:
                wrong.suspects, wrong.confirmed = {q: wrong.suspects[q] for q in fits}, True
                return wrong.line, next(iter(fits.values()))
        return None

    def _settled(self, but: Unexplained | None = None) -> Figures:
        others = (wrong for wrong in self._unexplained if wrong.confirmed and wrong is not but)
        return dict(next(iter(wrong.suspects.items())) for wrong in others)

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
            if not abs(slope) > 1e-9:  # the line does not depend on it, or has overflowed
                return None
            if abs(miss) < written.last_digit / 10:
                play = (written.last_digit + result(figure, Habit(written.decimals)).width) / slope
                return Range.over(figure - play, figure + play)
            if not (step := -miss / slope):
                return None
        return None
