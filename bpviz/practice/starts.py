"""Which weights a later pattern was worked from: the student's own, the key's, or the first."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, product

from bpviz.algebra.quantities import declared, kind
from bpviz.algebra.tree import Quantity, operands, rewrite
from bpviz.explain.network_shape import NetworkShape
from bpviz.practice.marks import Comparison
from bpviz.practice.ranges import Range
from bpviz.practice.student_paper import Habit, Held, Paper
from bpviz.practice.written_number import ASKED_DECIMALS, LARGEST_SLIP, Written, working_decimals

LARGEST_DRIFT = 3  # in the last digit
MOST_UNSEEN = 3  # patterns
MOST_LINES = 40  # looked at to choose a start

Start = dict[Quantity, Held]
Lines = Sequence[tuple[Quantity, Written]]


def handed_on(paper: Paper, habit: Habit, written: set[str]) -> Iterator[tuple[Quantity, Held]]:
    """The student's own start for the next pattern, if the `written` kinds of line show any."""
    net = paper.method.net
    if not net.ends_batch:  # the rule's state waits for the batch's end
        yield from ((q, held) for q, held in paper.held.items() if kind(q) in net.rule.carries)
    total = paper.method.equations.derivation.results.get("W_sum", "W_sum")
    if written.isdisjoint((*net.rule.lines, total, "W_grad")):
        return
    for q, line in _carried(net, "W", *(net.rule.carries if net.ends_batch else [f"{total}_prev"])):
        yield q, paper.held.get(line) or _unwritten(paper, line, habit, paper.held.get(q))


def likeliest(paper: Paper, own: Start, lines: Lines) -> Start:
    """`own`, unless another start explains more of the lines.

    The page prints the key's weights, so a student may go on from those. The first weights are a
    mistake, so each is held with itself to blame.
    """
    if not (missed := _missed(paper, own, lines)):
        return own
    net = paper.method.net
    first = {}
    for q, _ in _carried(net, "W"):
        weight = Range.over(paper.key(net.as_kind(q, "W_first")))
        is_stale = weight.low != paper.key(q)
        first[q] = Held(
            weight.low, weight.shortened(ASKED_DECIMALS, "any"), q if is_stale else None
        )
    best = own
    if own and (count := _missed(paper, {}, lines)) < missed:
        best, missed = {}, count
    # A line that agrees with the key is right whatever the start, but it speaks against this one.
    return own | first if _missed(paper, own | first, lines, or_key=False) < missed else best


def from_first_weights(paper: Paper, line: Quantity, own: Mapping[Quantity, Held]) -> Comparison:
    """The line with the first weights, beside the same line with those that it should have had."""
    net, right = paper.method.net, paper.method.formula(line) or line
    first = {q: net.as_kind(q, "W_first") for q in operands(right) if kind(q) == "W"}
    figures = {first.get(q, q): paper.number(q) for q in operands(right)}
    figures |= {q: own[q].written if q in own else paper.key(q) for q in first}
    theirs = rewrite(right, lambda q: first.get(q, q) if isinstance(q, Quantity) else q)
    return Comparison(right, (theirs,), figures)


def _missed(paper: Paper, start: Start, lines: Lines, or_key: bool = True) -> int:
    draft, count = Paper(paper.method, paper.key, dict(start)), 0
    for line, written in lines:
        if not (or_key and written.rounds(paper.key(line))):
            habit = Habit(working_decimals(line, written), jots="any")
            count += bool(written.misses(draft.result(line, habit)))
        draft.held[line] = Held(written.value, written.if_shortened)
    paper.effort += draft.effort if count else 0
    return count


@lru_cache(maxsize=8)
def _carried(net: NetworkShape, *kinds: str) -> list[tuple[Quantity, Quantity]]:
    """Each number that enters a pattern, and the line of the pattern before that it comes from."""
    entering = (
        net.as_kind(weight, name)
        for layer, name in product(range(1, net.last + 1), kinds)
        for weight in chain.from_iterable(net.entries(net.weight(layer, None, None)))
    )
    return [(q, net.as_kind(q, declared(q).carried_from)) for q in entering]


def _unwritten(paper: Paper, line: Quantity, habit: Habit, before: Held | None) -> Held:
    """A skipped line's figure, for the next pattern.

    Once it has long been unseen, its range is cut to a few last digits. Otherwise it would widen
    with each pattern, until any answer passed.
    """
    net = paper.method.net
    number, drift = paper.number(line), LARGEST_DRIFT * 10.0**-habit.decimals
    unseen = 1 + (before.unseen if before else 0)
    low, high = paper.unwritten(line, habit)
    if unseen > MOST_UNSEEN:
        low, high = max(low, number - drift), min(high, number + drift)
    near = Range.over(low, high)
    blame = paper.blame(line)
    if kind(line) == "dW" and (new := paper.held.get(net.as_kind(line, "W_new"))):
        # The two weights show which step was really taken. The chain rule has no Δ line.
        old = paper.number(net.as_kind(line, "W"))
        step = habit.shorten(Range.over(*(end - old for end in new.either)))
        if step.gap_to(near) <= LARGEST_SLIP * 10.0**-habit.decimals:
            near = Range.over(*near, *step)
        elif step.gap_to(Range.over(-number)) > drift:  # else only the update was reversed
            number, near, blame = step.middle, step, new.blame
    return Held(number, near, blame, unseen)
