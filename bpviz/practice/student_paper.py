"""A student's working for one pattern: the figures written, and the possible unwritten ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from bpviz.algebra.quantities import declared, is_exact, is_small
from bpviz.algebra.tree import Expr, Quantity, Values, operands
from bpviz.locales.numbers import leading_zeros
from bpviz.practice.method import Method
from bpviz.practice.ranges import Range, Ranges, reach
from bpviz.practice.side_work import AnyPart, NotedParts
from bpviz.practice.written_number import FEWEST_DECIMALS, MOST_BY_HAND

GIVEN_DECIMALS = 4  # an exercise prints its given numbers to this many at most
MOST_SKIPPED = 40  # behind more skipped lines than this, some guess would fit by chance

Changes = Mapping[Quantity, Expr]  # lines that were worked by another formula than the right one


class Habit(NamedTuple):
    """One guess at how the figures that are not on the paper were handled."""

    decimals: int
    how: str = "any"  # as in `Range.shortened`, or "kept" in full
    jots: str = ""  # the parts of a line that were shortened too: "any", or a sort of `NotedParts`
    mends: bool = False  # a wrong line was only miscopied, and the right figure was used after it
    copies_short: bool = True  # long given numbers were shortened in the same way

    def shorten(self, numbers: Range) -> Range:
        return numbers if self.how == "kept" else numbers.shortened(self.decimals, self.how)

    def shorten_line(self, q: Quantity, numbers: Range) -> Range:
        """A square is far below the last decimal, so it is its first digits that people keep."""
        if declared(q).digits != "squared" or self.how == "kept":
            return self.shorten(numbers)
        digits = max(FEWEST_DECIMALS, self.decimals - 1)
        return numbers.shortened(min(digits + leading_zeros(numbers.high), 99), "any")

    def work(self, q: Quantity, formula: Expr, figures: Ranges) -> Range:
        """What the line comes to, before its own result is shortened."""
        if not self.jots:
            return reach(formula, figures)
        if self.jots != "any":
            return NotedParts(figures, self.decimals, self.how, self.jots).line(formula)
        zeros = min(leading_zeros(reach(formula, figures).size), 99) if is_small(q) else 0
        return AnyPart(figures, self.decimals, zeros).line(formula)


IN_FULL = Habit(0, "kept")


@dataclass(frozen=True)
class Held:
    """A figure that later lines may use as it was written, or as the calculator still had it."""

    written: float
    unrounded: Range
    blame: Quantity | None = None  # the wrong line that it is, or comes from
    unseen: int = 0  # for how many patterns it has been carried without being written

    @cached_property
    def either(self) -> Range:
        return Range.over(self.written, *self.unrounded)


@dataclass
class Paper:
    method: Method
    key: Values
    held: dict[Quantity, Held] = field(default_factory=dict)
    # Skipped lines that a later line showed to be mistaken: their formula, and that later line.
    exposed: dict[Quantity, tuple[Expr, Quantity]] = field(default_factory=dict)
    effort: int = 0  # how many figures have been put into formulas
    _worked: dict[Habit, dict[Quantity, Range]] = field(default_factory=dict)
    _blames: dict[Quantity, Quantity | None] = field(default_factory=dict)

    def copy(self) -> "Paper":
        """For trying later lines without changing the figures that this paper remembers."""
        return Paper(self.method, self.key, dict(self.held), dict(self.exposed))

    def formula(self, q: Quantity) -> Expr | None:
        return self.exposed[q][0] if self.exposed and q in self.exposed else self.method.formula(q)

    def expose(self, changes: Changes, line: Quantity) -> None:
        if found := {q: (formula, line) for q, formula in changes.items() if q != line}:
            self.exposed |= found
            self._worked.clear()
            self._blames.clear()

    def result(
        self,
        line: Quantity,
        habit: Habit,
        changes: Changes | None = None,
        assumed: Mapping[Quantity, Range] | None = None,
    ) -> Range:
        """What `line` can come to from the student's figures, with skipped lines worked anew."""
        as_before = not assumed and (changes or {}).keys() <= {line}
        worked = self._worked.setdefault(habit, {}) if as_before else dict(assumed or {})

        def work(q: Quantity) -> Range:
            formula = (changes or {}).get(q) or self.formula(q)
            if formula is None:
                return self.held[q].either if q in self.held else Range.over(self.key(q))
            return habit.work(q, formula, figure)

        def figure(q: Quantity) -> Range:
            self.effort += 1
            held = self.held.get(q)
            if held and not (habit.mends and held.blame == q and self.formula(q)):
                return held.either
            if (found := worked.get(q)) is None:
                given = self.formula(q) is None
                found = self._given(q, habit) if given else habit.shorten_line(q, work(q))
                worked[q] = found
            return found

        return work(line)

    def _given(self, q: Quantity, habit: Habit) -> Range:
        """A long given number may have been copied short; α and the like never are."""
        exact = Range.over(self.key(q))
        if is_exact(q) or habit.how == "kept":
            return exact
        if not habit.copies_short:
            habit = habit._replace(decimals=max(habit.decimals, GIVEN_DECIMALS))
        if habit.how == "any" and habit.decimals <= MOST_BY_HAND:
            habit = Habit(min(habit.decimals, GIVEN_DECIMALS))
            return habit.shorten_line(q, exact)
        return Range.over(*exact, *habit.shorten_line(q, exact))

    def number(self, q: Quantity) -> float:
        """The one figure to show for `q` in the student's lines."""
        return held.written if (held := self.held.get(q)) else self.unwritten(q, IN_FULL).middle

    def unwritten(self, q: Quantity, habit: Habit) -> Range:
        """The figures that a skipped line may have had."""
        worked = self._worked.setdefault(habit, {})
        if (found := worked.get(q)) is None:
            found = worked[q] = habit.shorten_line(q, self.result(q, habit))
        return found

    def behind(self, line: Quantity) -> Iterator[Quantity]:
        """The skipped lines that `line` rests on, nearest first."""
        skipped, seen = [line], {line}
        for q in skipped:
            for operand in self.operands(q):
                if operand not in seen and self._is_skipped(operand):
                    seen.add(operand)
                    skipped.append(operand)
                    yield operand

    def suspects(self, line: Quantity) -> list[Quantity]:
        """The skipped lines that may hold `line`'s mistake; none if there are too many."""
        unexposed = (q for q in self.behind(line) if q not in self.exposed)
        found = list(islice(unexposed, MOST_SKIPPED + 1))
        return found if len(found) <= MOST_SKIPPED else []

    def blame(self, line: Quantity) -> Quantity | None:
        """The wrong line that `line` inherits from, if there is one."""
        used = sorted(self.operands(line), key=lambda q: q not in self.held)
        return next(filter(None, map(self.blame_of, used)), None)

    def blame_of(self, q: Quantity) -> Quantity | None:
        if q in self.held:
            return self.held[q].blame
        if q not in self._blames:
            self._blames[q] = self.exposed[q][1] if q in self.exposed else self.blame(q)
        return self._blames[q]

    def operands(self, q: Quantity) -> list[Quantity]:
        return operands(self.exposed[q][0]) if q in self.exposed else self.method.operands(q)

    def _is_skipped(self, q: Quantity) -> bool:
        return q not in self.held and self.formula(q) is not None
