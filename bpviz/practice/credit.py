"""Credit for a method needs figures that show it.

From a 0, every later 0 "follows", and an old weight is near enough to the new one at two decimals.
So a figure that takes no working to write, or that has too few decimals, is credited only where
the rest of the paper bears it out.
"""

from dataclasses import replace

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import Quantity
from bpviz.practice.marks import CREDITED, Mark
from bpviz.practice.student_paper import Habit, Paper
from bpviz.practice.written_number import ASKED_DECIMALS, Written

FEWEST_GUESSES = 3  # lines that nothing explains, before a paper can be taken for guesswork


class Evidence:
    """What one pattern's lines, noted in their order, show of the student's working."""

    def __init__(self, paper: Paper, earlier: "Evidence | None" = None) -> None:
        self.paper = paper
        # Of the patterns so far, since a sheet may ask for only a few lines of each.
        self._all_idle: bool = not earlier or earlier._all_idle
        self._all_keys: bool = not earlier or earlier._all_keys
        self._worked = self._guessed = 0
        self._idle: set[Quantity] = set()  # a 0, or a copy of a figure that goes into the line
        self._hollow: set[Quantity] = set()  # idle and wrong, or idle and resting on such a line
        self._short: set[Quantity] = set()  # with fewer decimals than were asked for
        self._coarse: dict[Quantity, int] = {}  # right only at these few decimals

    @property
    def shows_work(self) -> bool:
        if (self._hollow and not self._worked) or (self._all_idle and not self._all_keys):
            return False
        return self._guessed < max(FEWEST_GUESSES, self._worked + 1)

    def note(self, mark: Mark, written: Written) -> None:
        line, accepted = mark.answer.line, mark.verdict in CREDITED
        asked = (
            written
            if written.decimals >= ASKED_DECIMALS
            else Written(written.value, ASKED_DECIMALS)
        )
        is_key = asked.rounds(mark.expected)
        is_short = accepted and not is_key and written.decimals < ASKED_DECIMALS
        if is_short:
            self._short.add(line)
        if is_short and asked.misses(self.paper.result(line, Habit(ASKED_DECIMALS, jots="any"))):
            self._coarse[line] = written.decimals
        idle = self._is_idle(line, written.value)
        self._all_idle &= idle
        self._all_keys &= is_key
        if idle:
            self._idle.add(line)
        if not accepted and not (mark.mistakes and written.value):
            self._guessed += 1
            if idle:
                self._hollow.add(line)
        elif not idle:
            self._worked += 1
        elif not is_key and self._rests_on_nothing(line):
            self._hollow.add(line)

    def weighed(self, marks: list[Mark]) -> list[Mark]:
        unshown = self._hollow | self._not_borne_out()
        return [self._without_credit(m) if m.answer.line in unshown else m for m in marks]

    def _without_credit(self, mark: Mark) -> Mark:
        if mark.verdict in CREDITED:
            return replace(mark, verdict="no_working", carried_from=None)
        if mark.comparison and self._guessed and not self.shows_work:  # a mistake fits by chance
            comparison = replace(mark.comparison, theirs=())
            return replace(mark, mistakes=(), also_slips=False, comparison=comparison)
        return mark

    def _not_borne_out(self) -> set[Quantity]:
        if not self.shows_work:
            return self._idle | self._short
        habits = [decimals for line, decimals in self._coarse.items() if line not in self._idle]
        fewest = min(habits, default=ASKED_DECIMALS)
        return {line for line, decimals in self._coarse.items() if decimals < fewest}

    def _is_idle(self, line: Quantity, value: float) -> bool:
        paper, method = self.paper, self.paper.method
        at_hand = [q for q in method.operands(line) if q in paper.held or not method.formula(q)]
        if kind(line) == "W_new":  # whichever lines lie between
            at_hand += [method.net.as_kind(line, name) for name in ("W", "W_first")]
        return not value or any(
            value == (held.written if (held := paper.held.get(q)) else round(paper.key(q), 9))
            for q in at_hand
        )

    def _rests_on_nothing(self, line: Quantity) -> bool:
        if not self._hollow:
            return False
        lines = (line, *self.paper.suspects(line))
        return any(q in self._hollow for step in lines for q in self.paper.method.operands(step))
