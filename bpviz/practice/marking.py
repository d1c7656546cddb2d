"""Marking: each line is judged against the student's own earlier figures, not only the key."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product
from statistics import median_low

import numpy as np

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import Quantity, operands
from bpviz.engine.run import Run
from bpviz.errors import InputError
from bpviz.explain.between_patterns import patterns_before
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.values import TraceValues
from bpviz.locales.numbers import network_shape
from bpviz.practice.credit import Evidence
from bpviz.practice.diagnosis import Guess, also_slips, borne_out, guesses, spelt_out
from bpviz.practice.marks import FIRST_WEIGHTS, SLIP, Answer, Comparison, Mark
from bpviz.practice.method import method_for, notation_of, turn
from bpviz.practice.ranges import Range
from bpviz.practice.skipped_lines import SkippedLines
from bpviz.practice.starts import MOST_LINES, Start, from_first_weights, handed_on, likeliest
from bpviz.practice.student_paper import IN_FULL, Habit, Held, Paper
from bpviz.practice.written_number import (
    ASKED_DECIMALS,
    FEWEST_DECIMALS,
    LARGEST_SLIP,
    MOST_BY_HAND,
    Written,
    working_decimals,
)
from bpviz.progress import counted

MAX_PATTERNS, MAX_WEIGHTS = 500, 100_000  # in one check, the weights counted once a pattern
FAR_OFF = 0.03  # further than rounding at two decimals carries a line of a hand calculation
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
        self._evidence: Evidence = Evidence(paper, previous._evidence if previous else None)
        follows = previous and previous.place + 1 == place
        self._own_start = previous.hand_on() if previous and follows else {}
        self._restarted_at: Quantity | None = None  # the first line that shows the first weights

    def mark_all(self, answers: Sequence[Answer]) -> dict[Answer, Mark]:
        self._waiting.extend(sorted(answers, key=lambda answer: turn(answer.line)))
        start = self._own_start
        if self.place and self.budget > 0:
            start = likeliest(self.paper, start, list(islice(self._later(), MOST_LINES)))
            self.budget -= self.paper.effort
        self.paper.held.update(start)
        marks = [self._mark(self._waiting.popleft()) for _ in answers]
        return {mark.answer: mark for mark in self._evidence.weighed(marks)}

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
        about = self.paper.key(line), method.net, method.notation
        written = Written.read(answer.text)
        if written is None:
            return Mark(answer, "unreadable" if answer.text.strip() else "unanswered", *about)
        self._decimals[line] = working_decimals(line, written)
        mark = self._judge(Mark(answer, "wrong", *about, written.value), written)
        self._evidence.note(mark, written)
        return mark

    def _judge(self, mark: Mark, written: Written) -> Mark:
        paper, line = self.paper, mark.answer.line
        if written.rounds(mark.expected):
            own = [Range.over(mark.expected)]
            if self._decimals[line] <= MOST_BY_HAND:
                own.append(paper.result(line, Habit(self._decimals[line], jots="any")))
            return self._accept(replace(mark, verdict="correct"), written, *own)

        if self.budget <= 0:
            return self._in_haste(mark, written)
        effort = paper.effort
        likely, unlikely = _habits(self._decimals[line], self._coarsest)
        if accepted := self._by_right_method(mark, written, likely):
            return accepted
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
        if all(guess.miss for guess in tries):  # parts may have been rounded on the way, too
            near_by = {guess.mistake for guess in tries if guess.miss <= LARGEST_SLIP}
            closer = guesses(paper, line, written, likely[:1], near_by)
            tries = [guess for guess in closer if not guess.miss] or tries
        if fits := [guess for guess in tries if not guess.miss]:
            if len(fits) > 1 and any(guess.changes.keys() - {line} for guess in fits):
                again = [guess for guess in fits if guess.mistake in self.named]
                fits = again or borne_out(paper, fits, self._later())
            if len(fits) == 1:
                self.named.add(fits[0].mistake)
            return self._reject(mark, written, fits)
        if accepted := self._by_right_method(mark, written, unlikely):
            return accepted

        right = paper.result(line, Habit(self._decimals[line]))
        if written.value and abs(right.middle - written.value) <= 0.05 and written.in_tenths:
            return self._by_own_figures(mark, written, right)
        # A slip needs enough digits before it to show which number was meant.
        near = [guess for guess in tries if guess.miss <= LARGEST_SLIP and written.digits >= 3]
        slip = Guess(SLIP, {}, right, written.misses(right))
        if slip.miss <= LARGEST_SLIP and written.digits >= 2:
            near = [min([slip, *near], key=lambda guess: guess.miss)]
        if not any(guess.changes for guess in near):
            self._skipped.add(line, written)
        return self._reject(mark, written, near)

    def _by_right_method(self, mark: Mark, written: Written, habits: list[Habit]) -> Mark | None:
        line = mark.answer.line
        other = self.paper.method.other_formula(line)
        for habit, changes in product(habits, [{}, {line: other}] if other else [{}]):
            result = self.paper.result(line, habit, changes)
            if not written.misses(result):
                return self._by_own_figures(mark, written, result)
        return None

    def _by_own_figures(self, mark: Mark, written: Written, result: Range) -> Mark:
        blame = self.paper.blame(mark.answer.line)
        if blame and kind(blame) == "W":  # only the first weights are ever to blame
            if not self._restarted_at:
                return self._restarted(mark, written, result)
            blame = self._restarted_at
        verdict = "follows" if blame else "rounded"
        return self._accept(replace(mark, verdict=verdict, carried_from=blame), written, result)

    def _restarted(self, mark: Mark, written: Written, result: Range) -> Mark:
        line = self._restarted_at = mark.answer.line
        comparison = from_first_weights(self.paper, line, self._own_start)
        self.paper.held[line] = Held(written.value, _narrowed(written, result), blame=line)
        return replace(mark, verdict="wrong", mistakes=(FIRST_WEIGHTS,), comparison=comparison)

    def _accept(self, mark: Mark, written: Written, *results: Range) -> Mark:
        unrounded = _narrowed(written, *results)
        self.paper.held[mark.answer.line] = Held(written.value, unrounded, mark.carried_from)
        if Written(written.value, written.decimals + 1).misses(unrounded):
            own = self._decimals[mark.answer.line]
            self._coarsest = min(self._coarsest or own, own)
        return mark

    def _in_haste(self, mark: Mark, written: Written) -> Mark:
        """No mistake is looked for, and no way of rounding that could not be meant."""
        paper, line = self.paper, mark.answer.line
        result = paper.result(line, IN_FULL)
        if not written.misses(result):
            return self._by_own_figures(mark, written, result)
        if self._evidence.shows_work and result.gap_to(written.if_shortened) <= FAR_OFF:
            likely, unlikely = _habits(self._decimals[line], self._coarsest)
            if accepted := self._by_right_method(mark, written, likely + unlikely):
                return accepted
        right = paper.formula(line) or line
        figures = {q: paper.number(q) for q in paper.operands(line) or operands(right)}
        paper.held[line] = Held(written.value, written.if_shortened, blame=line)
        comparison = Comparison(right, (), figures)
        return replace(mark, verdict="wrong", searched=False, comparison=comparison)

    def _reject(self, mark: Mark, written: Written, fits: list[Guess]) -> Mark:
        paper, line = self.paper, mark.answer.line
        methods = [guess for guess in fits if guess.changes]
        theirs = tuple(spelt_out(paper, line, guess.changes)[0] for guess in methods)
        right = spelt_out(paper, line, methods[0].changes if methods else {})[1]
        figures = {q: paper.number(q) for tree in (right, *theirs) for q in operands(tree)}
        slips = len(methods) == 1 and (
            methods[0].miss > 0 or also_slips(paper, line, theirs[0], written)
        )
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

    def hand_on(self) -> Start:
        """Nothing, if the pattern was guesswork and so much else was wrong before it."""
        if self.budget <= 0 and not self._evidence.shows_work:
            return {}
        habit = Habit(median_low(self._decimals.values() or [ASKED_DECIMALS]), jots="any")
        return dict(handed_on(self.paper, habit, set(map(kind, self._decimals))))


@cache
def _habits(own: int, coarsest: int | None) -> tuple[list[Habit], list[Habit]]:
    """The likely ways of rounding, and those to try only when no mistake fits either."""
    ways = "round", "cut"
    likely = [Habit(own, jots="any"), Habit(own), Habit(own, mends=True)]
    fewer = range(FEWEST_DECIMALS, min(own, MOST_BY_HAND + 1))
    unlikely = [Habit(n, how, copies_short=False) for n in fewer for how in ways]
    unlikely += [Habit(n, "round", "functions", copies_short=False) for n in fewer]
    unlikely += [Habit(n, "round", "e", copies_short=False) for n in (2, 3)]  # 2.72 and 2.718
    if coarsest and coarsest < own:
        likely += [Habit(coarsest, how, jots) for how in ways for jots in ("", "terms")]
        unlikely.append(Habit(coarsest, jots="any"))
    return likely, unlikely


def _narrowed(written: Written, *results: Range) -> Range:
    """The unrounded numbers that can stand behind `written`, given what it was worked from."""
    low, high = written.if_shortened
    ends = [min(max(end, low), high) for r in results if not written.misses(r) for end in r]
    return Range.over(*ends) if ends else written.if_shortened
