"""Which known mistakes give a wrong number, on its own line or on a skipped line before it."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from bpviz.algebra.tree import Expr, Quantity, evaluate, operands, rewrite
from bpviz.practice.mistakes import MISTAKES, mistaken
from bpviz.practice.ranges import Range
from bpviz.practice.student_paper import GIVEN_DECIMALS, Changes, Habit, Paper
from bpviz.practice.written_number import Written, working_decimals

MOST_MIXES = 200  # of rounded and unrounded figures, tried in one formula
MOST_LATER_LINES = 4  # looked at to choose between mistakes


class Guess(NamedTuple):
    mistake: str
    changes: Changes
    result: Range
    miss: float  # in the written number's last digit


def guesses(
    paper: Paper,
    line: Quantity,
    written: Written,
    habits: Sequence[Habit],
    among: Container[str] = MISTAKES,
) -> list[Guess]:
    """How near each mistake comes to the written number, the nearest first."""
    best: dict[str, Guess] = {}
    for name, changes in _suspects(paper, line):
        for habit in habits if name in among else ():
            result = paper.result(line, habit, changes)
            guess = Guess(name, changes, result, written.misses(result))
            if name not in best or guess.miss < best[name].miss:
                best[name] = guess
    return sorted(best.values(), key=lambda guess: guess.miss)


def borne_out(
    paper: Paper, fits: list[Guess], later: Iterable[tuple[Quantity, Written]]
) -> list[Guess]:
    """Those of `fits` that also explain most of the next lines that are off.

    Behind skipped lines, several mistakes often fit one number by chance, but seldom five.
    """
    draft, votes = paper.copy(), dict.fromkeys((guess.mistake for guess in fits), 0)
    off = ((q, w) for q, w in later if w.misses(draft.result(q, Habit(w.decimals))))
    for line, written in islice(off, MOST_LATER_LINES):
        for guess in guesses(draft, line, written, [Habit(written.decimals)], votes):
            votes[guess.mistake] += not guess.miss
    paper.effort += draft.effort
    return [guess for guess in fits if votes[guess.mistake] == max(votes.values())]


def _suspects(paper: Paper, line: Quantity) -> Iterator[tuple[str, Changes]]:
    """Skipped lines come first, since a mistake there also explains the line's neighbours."""
    sites = [*reversed(paper.suspects(line)), line]
    # A mistake is made on one line, on all lines of a kind, or wherever it can be.
    groups: dict[tuple[str, int, object], dict[Quantity, Expr]] = defaultdict(dict)
    for q in sites:
        forms: dict[str, int] = defaultdict(int)
        for name, formula in mistaken(paper.method, q):
            forms[name] += 1
            for extent in ((q.name, q.layer), q, "everywhere"):
                groups[name, forms[name], extent][q] = formula
    tried = set()
    for (name, form, _), changes in groups.items():
        if (mark := (name, form, *changes)) not in tried:
            tried.add(mark)
            yield name, changes


def spelt_out(paper: Paper, line: Quantity, changes: Changes) -> tuple[Expr, Expr]:
    """The student's formula and the right one, with skipped lines written out up to the mistake."""

    def leads_to_change(q: Quantity) -> bool:
        if changes.keys() <= {line} or q in paper.held or paper.formula(q) is None:
            return False
        return any(step in changes for step in (q, *paper.behind(q)))

    def opened(q: Quantity, instead: Changes) -> Expr:
        def rule(node: Expr) -> Expr:
            if isinstance(node, Quantity) and leads_to_change(node):
                return opened(node, instead)
            return node

        return rewrite(instead.get(q) or paper.formula(q) or q, rule)

    return opened(line, changes), opened(line, {})


def also_slips(paper: Paper, line: Quantity, formula: Expr, written: Written) -> bool:
    """Whether `formula` surely misses the written number, however its figures are mixed."""

    def mixes(expr: Expr) -> list[dict[Quantity, float]]:
        """Empty if there are too many to list."""
        choices = {}
        for q in operands(expr):
            choices[q] = figures(q)
            if not 0 < math.prod(map(len, choices.values())) <= MOST_MIXES:
                return []
        return [dict(zip(choices, mix, strict=True)) for mix in product(*choices.values())]

    def results(expr: Expr) -> set[float]:
        return {evaluate(expr, mix.__getitem__) for mix in mixes(expr)}

    def misses(mix: dict[Quantity, float]) -> float:
        habit = Habit(working_decimals(line, written), jots="any")
        return written.misses(habit.work(line, formula, lambda q: Range(mix[q], mix[q])))

    @cache
    def figures(q: Quantity) -> set[float]:
        held, own = paper.held.get(q), paper.formula(q)
        if held:
            full = {n for n in (results(own) if own else ()) if not held.either.gap_to(Range(n, n))}
            return full and full | {held.written}
        full = results(own) if own else {paper.key(q)}
        decimals = written.decimals if own else min(written.decimals, GIVEN_DECIMALS)
        return full | {end for n in full for end in Range(n, n).shortened(decimals, "any")}

    found = mixes(formula)
    return bool(found) and all(map(misses, found))
