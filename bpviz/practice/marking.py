"""Marking: each line is judged against the student's own earlier figures, not only the key."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from statistics import median_low

import numpy as np

from bpviz.algebra.quantities import declared, is_small, kind
from bpviz.algebra.tree import Quantity, operands
from bpviz.engine.run import Run
from bpviz.errors import InputError
from bpviz.explain.between_patterns import patterns_before
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.values import TraceValues
from bpviz.locales.numbers import leading_zeros, network_shape
from bpviz.practice.diagnosis import Guess, also_slips, borne_out, guesses, spelt_out
from bpviz.practice.marks import SLIP, Answer, Comparison, Mark
from bpviz.practice.method import method_for, notation_of, turn
from bpviz.practice.ranges import Range
from bpviz.practice.skipped_lines import SkippedLines
from bpviz.practice.student_paper import Habit, Held, Paper
from bpviz.practice.written_number import FEWEST_DECIMALS, MOST_BY_HAND, Written
from bpviz.progress import counted

LARGEST_SLIP, LARGEST_DRIFT = 9, 3  # in the last digit
MAX_PATTERNS, MAX_WEIGHTS = 500, 100_000  # in one check, the weights counted once a pattern
MOST_EFFORT = 300_000  # figures put into formulas while one check looks for mistakes


def mark(run: Run, answers: Sequence[Answer], notation: str = "kholis") -> list[Mark]:
    """One mark an answer, in the same order. The answers' own symbols overrule `notation`."""
    by_epoch = run.settings.update_rule.by_epoch  # then every derivation has a Δ
    notation = notation_of((a for a in answers if not by_epoch or kind(a.line) != "dW"), notation)
    by_pattern: dict[int, dict[int, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in answers:
        _check_place(run, answer)
        by_pattern[answer.epoch][answer.pattern].append(answer)
    count = sum(map(len, by_pattern.values()))
    most = max(1, min(MAX_PATTERNS, MAX_WEIGHTS // run.plan.weight_count))
    if count > most:
        raise InputError("practice.bad.too_many_patterns", count=count, most=most)

    marks: dict[Answer, Mark] = {}
    net, previous = NetworkShape.of(run.plan), None
    with np.errstate(all="ignore"):
        for epoch, patterns in counted(sorted(by_pattern.items()), "epoch"):
            for trace in counted(run.traces([epoch], patterns), "pattern", len(patterns)):
                paper = Paper(method_for(net.at(trace), notation), TraceValues(run, trace))
                marker = Marker(paper, patterns_before(trace, run), previous)
                if previous and previous.place + 1 == marker.place:
                    paper.held.update(previous.hand_on())
                marks |= marker.mark_all(patterns[trace.pattern])
                previous = marker
    return [marks[answer] for answer in answers]


def _check_place(run: Run, answer: Answer) -> None:
    if not (1 <= answer.epoch <= run.epochs and 1 <= answer.pattern <= run.patterns_per_epoch):
        raise InputError(
            "practice.bad.no_such_pattern",
            cell=answer.cell,
            epoch=answer.epoch,
            pattern=answer.pattern,
            patterns=run.patterns_per_epoch,
            epochs=run.epochs,
        )


class Marker:
    """Marks one pattern's answers."""

    def __init__(self, paper: Paper, place: int, previous: "Marker | None") -> None:
        self.paper, self.place = paper, place
        self.budget: int = previous.budget if previous else MOST_EFFORT
        self._skipped = SkippedLines(paper)
        # A mistake that was made once is likely to be made again.
        self.named: set[str] = previous.named if previous else set()
        self._waiting: deque[Answer] = deque()
        self._decimals: dict[Quantity, int] = {}
        self._coarsest: int | None = None  # the fewest decimals that the student has rounded to

    def mark_all(self, answers: Sequence[Answer]) -> dict[Answer, Mark]:
        self._waiting.extend(sorted(answers, key=lambda answer: turn(answer.line)))
        marks = (self._mark(self._waiting.popleft()) for _ in answers)
        return {mark.answer: mark for mark in marks}

    def _later(self) -> Iterator[tuple[Quantity, Written]]:
        for answer in self._waiting:
            if self.paper.method.has(answer.line) and (written := Written.read(answer.text)):
                yield answer.line, written

    def _mark(self, answer: Answer) -> Mark:
        line, method = answer.line, self.paper.method
        if not method.has(line):
            where = {"layer": line.layer, "source": line.source, "unit": line.unit}
            raise InputError(
                "practice.bad.no_such_line",
                cell=answer.cell,
                quantity=line.name,
                network=network_shape(method.net.sizes),
                **{name: "–" if index is None else index for name, index in where.items()},
            )
        blank = Mark(answer, "unanswered", self.paper.key(line), method.net, method.notation)
        written = Written.read(answer.text)
        if written is None:
            return replace(blank, verdict="unreadable") if answer.text.strip() else blank
        self._decimals[line] = _working_decimals(line, written)
        return self._judge(replace(blank, value=written.value), written)

    def _judge(self, mark: Mark, written: Written) -> Mark:
        paper, line = self.paper, mark.answer.line
        if written.rounds(mark.expected):
            own = [Range.over(mark.expected)]
            if self._decimals[line] <= MOST_BY_HAND:
                own.append(paper.result(line, Habit(self._decimals[line])))
            return self._accept(replace(mark, verdict="correct"), written, *own)

        likely, unlikely = self._habits(self._decimals[line])
        if accepted := self._by_right_method(mark, written, likely):
            return accepted
        if self.budget <= 0:
            accepted = self._by_right_method(mark, written, unlikely)
            return accepted or self._reject(replace(mark, searched=False), written, [])
        effort = paper.effort
        mark = self._search(mark, written, likely, unlikely)
        if mark.verdict != "rounded":  # right work never uses up the budget
            self.budget -= paper.effort - effort
        return mark

    def _search(
        self, mark: Mark, written: Written, likely: list[Habit], unlikely: list[Habit]
    ) -> Mark:
        """For a line that the right method does not readily give."""
        paper, line = self.paper, mark.answer.line
        if shared := self._skipped.explain(line, written):
            origin, result = shared
            return self._accept(
                replace(mark, verdict="follows", carried_from=origin), written, result
            )
        tries = guesses(paper, line, written, [h for h in likely if not (h.jots or h.mends)])
        if fits := [guess for guess in tries if not guess.miss]:
            if len(fits) > 1 and any(guess.changes.keys() - {line} for guess in fits):
                again = [guess for guess in fits if guess.mistake in self.named]
                fits = again or borne_out(paper, fits, self._later())
            if len(fits) == 1:
                self.named.add(fits[0].mistake)
            return self._reject(mark, written, fits)
        if accepted := self._by_right_method(mark, written, unlikely):
            return accepted

        right = paper.result(line, likely[0])
        if written.value and abs(right.middle - written.value) <= 0.05 and _one_decimal(mark):
            return self._by_own_figures(mark, written, right)
        # A slip needs enough digits before it to show which number was meant.
        near = [guess for guess in tries if guess.miss <= LARGEST_SLIP and written.digits >= 3]
        slip = Guess(SLIP, {}, right, written.misses(right))
        if slip.miss <= LARGEST_SLIP and written.digits >= 2:
            near = [min([slip, *near], key=lambda guess: guess.miss)]
        if not any(guess.changes for guess in near):
            self._skipped.add(line, written)
        return self._reject(mark, written, near)

    def _habits(self, own: int) -> tuple[list[Habit], list[Habit]]:
        """The likely ways of rounding, and those to try only when no mistake fits either."""
        ways = "round", "cut"
        likely = [Habit(own), Habit(own, mends=True), *(Habit(own, how, True) for how in ways)]
        fewer = range(FEWEST_DECIMALS, min(own, MOST_BY_HAND + 1))
        unlikely = [Habit(n, how, copies_short=False) for n in fewer for how in ways]
        if self._coarsest and self._coarsest < own:
            likely += [Habit(self._coarsest, how, jots) for how in ways for jots in (False, True)]
            unlikely.append(Habit(self._coarsest))
        return likely, unlikely

    def _by_right_method(self, mark: Mark, written: Written, habits: list[Habit]) -> Mark | None:
        for habit in habits:
            result = self.paper.result(mark.answer.line, habit)
            if not written.misses(result):
                return self._by_own_figures(mark, written, result)
        return None

    def _by_own_figures(self, mark: Mark, written: Written, result: Range) -> Mark:
        blame = self.paper.blame(mark.answer.line)
        verdict = "follows" if blame else "rounded"
        return self._accept(replace(mark, verdict=verdict, carried_from=blame), written, result)

    def _accept(self, mark: Mark, written: Written, *results: Range) -> Mark:
        unrounded = _narrowed(written, *results)
        self.paper.held[mark.answer.line] = Held(written.value, unrounded, mark.carried_from)
        if Written(written.value, written.decimals + 1).misses(unrounded):
            own = self._decimals[mark.answer.line]
            self._coarsest = min(self._coarsest or own, own)
        return mark

    def _reject(self, mark: Mark, written: Written, fits: list[Guess]) -> Mark:
        paper, line = self.paper, mark.answer.line
        methods = [guess for guess in fits if guess.changes]
        theirs = tuple(spelt_out(paper, line, guess.changes)[0] for guess in methods)
        right = spelt_out(paper, line, methods[0].changes if methods else {})[1]
        figures = {q: paper.number(q) for tree in (right, *theirs) for q in operands(tree)}
        slips = len(methods) == 1 and (methods[0].miss > 0 or also_slips(paper, theirs[0], written))
        if methods:
            paper.expose(methods[0].changes, line)
        unrounded = _narrowed(written, *(guess.result for guess in fits))
        paper.held[line] = Held(written.value, unrounded, blame=line)
        return replace(
            mark,
            verdict="wrong",
            mistakes=tuple(guess.mistake for guess in fits),
            also_slips=slips,
            comparison=Comparison(right, theirs, figures),
        )

    def hand_on(self) -> Iterator[tuple[Quantity, Held]]:
        """The next pattern starts from the student's weights, if the paper shows any of them."""
        paper, net = self.paper, self.paper.method.net
        if not net.ends_batch:  # the rule's state waits for the batch's end
            yield from ((q, held) for q, held in paper.held.items() if kind(q) in net.rule.carries)
        total = paper.method.equations.derivation.results.get("W_sum", "W_sum")
        if not any(kind(q) in (*net.rule.lines, total, "W_grad") for q in self._decimals):
            return
        habit = Habit(median_low(self._decimals.values()))
        kinds = ["W", *(net.rule.carries if net.ends_batch else [f"{total}_prev"])]
        for layer, name in product(range(1, net.last + 1), kinds):
            for weight in chain.from_iterable(net.entries(net.weight(layer, None, None))):
                q = net.as_kind(weight, name)
                line = net.as_kind(q, declared(q).carried_from)
                yield q, paper.held.get(line) or self._unwritten(line, habit)

    def _unwritten(self, line: Quantity, habit: Habit) -> Held:
        """A skipped line's figure, for the next pattern.

        Its range is cut to a few last digits. Otherwise it would widen with each pattern, until
        any answer passed.
        """
        net = self.paper.method.net
        low, high = habit.shorten_line(line, self.paper.result(line, habit))
        number, drift = self.paper.number(line), LARGEST_DRIFT * 10.0**-habit.decimals
        near = Range.over(max(low, number - drift), min(high, number + drift))
        blame = self.paper.blame(line)
        if kind(line) == "dW" and (new := self.paper.held.get(net.as_kind(line, "W_new"))):
            # The two weights show which step was really taken. The chain rule has no Δ line.
            old = self.paper.number(net.as_kind(line, "W"))
            step = habit.shorten(Range.over(*(end - old for end in new.either)))
            if step.gap_to(near) <= LARGEST_SLIP * 10.0**-habit.decimals:
                near = Range.over(*near, *step)
            elif step.gap_to(Range.over(-number)) > drift:  # else only the update was reversed
                number, near, blame = step.middle, step, new.blame
        return Held(number, near, blame)


def _working_decimals(line: Quantity, written: Written) -> int:
    """Who writes a small line as 0.001234 may well have kept four decimals before it."""
    zeros = leading_zeros(written.value) if is_small(line) else 0
    return max(FEWEST_DECIMALS, written.decimals - zeros)


def _narrowed(written: Written, *results: Range) -> Range:
    """The unrounded numbers that can stand behind `written`, given what it was worked from."""
    low, high = written.if_shortened
    ends = [min(max(end, low), high) for r in results if not written.misses(r) for end in r]
    return Range.over(*ends) if ends else written.if_shortened


def _one_decimal(mark: Mark) -> bool:
    """0.6 for 0.55 is coarse, but it is not wrong."""
    return len(mark.answer.text.strip().replace(",", ".").partition(".")[2]) == 1
