"""A batch's patterns side by side, as the columns of Ng's matrices."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from bpviz.algebra.quantities import declared, kind
from bpviz.algebra.tree import Quantity
from bpviz.engine.run import Run
from bpviz.explain.calculator import Reckoner, rounded
from bpviz.explain.network_shape import Columns
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.values import TraceValues, batch_of
from bpviz.explain.view import View

CORNER = 4  # rows or columns of a large matrix that are shown
MANY_DECIMALS = 7  # numbers this long leave room for one fewer
MOST_BY_HAND = 10_000  # patterns × weights of a batch that calculator mode works through


@dataclass(frozen=True)
class OfPattern(Quantity):
    """A quantity of one of the batch's patterns."""

    column: int = 1  # the pattern's place in its batch

    @property
    def plain(self) -> Quantity:
        return Quantity(self.name, self.layer, self.source, self.unit)


def varies_by_pattern(q: Quantity) -> bool:
    return declared(q).shape == "unit" or kind(q) in ("E", "peak", "raw", "change")


def corner(count: int, view: View, around: int = 1) -> range:
    """The rows or columns that are shown, of so many."""
    size = CORNER - (view.decimals >= MANY_DECIMALS)
    if count <= size + 1:  # dots would take the room of the one that they stand for
        return range(1, count + 1)
    last = min(count, (around + size - 1) // size * size)
    return range(last - size + 1, last + 1)


def takes_batches(run: Run, view: View) -> bool:
    return NOTATIONS[view.notation].derivation.by_batch and run.plan.batch_size > 1


class BatchValues(TraceValues):
    """The columns that are shown, and the sums and the update that the last pattern leaves."""

    def __init__(self, patterns: Mapping[int, TraceValues], own: int, view: View) -> None:
        """`patterns` go by their place in the batch. `own` is the one that was asked for."""
        self.patterns, self.own, self.view = patterns, patterns[own], view
        self._last = patterns[size := max(patterns)]
        super().__init__(self._last.run, self._last.trace)
        shown = corner(size, view, own)
        saturated = tuple(n for n in shown if patterns[n].net.saturated)
        columns = Columns(size, shown, saturated)
        self.net = replace(self._last.net, saturated=shown[0] in saturated, columns=columns)

    def __call__(self, q: Quantity) -> float:
        if isinstance(q, OfPattern):
            return self.patterns[q.column](q.plain)
        if q.name == "cost" and self.view.by_calculator:
            return rounded(super().__call__(q), self.view.decimals)
        if q.name in ("cost", "E_batch"):
            return super().__call__(q)
        return self.own(q) if varies_by_pattern(q) or kind(q) == "W_J" else self._last(q)

    def batch_error(self) -> float:
        if len(self.patterns) < self.net.columns.size:
            return super().batch_error()
        return sum(values(Quantity("E", self.net.last)) for values in self.patterns.values())


def as_shown(
    reckoner: Reckoner, epochs: Iterable[int], patterns: range
) -> Iterator[tuple[TraceValues, bool]]:
    """Like `Reckoner.along`, but a batch at a time if the notation goes so.

    A large batch is not traced whole: its last pattern has the sums of all the others.
    """
    run, view = reckoner.run, reckoner.view
    if not takes_batches(run, view):
        yield from reckoner.along(run.traces(epochs, patterns))
        return
    by_hand = view.by_calculator and run.plan.batch_size * run.plan.weight_count <= MOST_BY_HAND
    batches = []
    for batch in dict.fromkeys(batch_of(run, pattern) for pattern in patterns):
        own = batch.index(max(batch[0], patterns[0])) + 1
        needed = range(1, len(batch) + 1) if by_hand else corner(len(batch), view, own)
        batches.append((batch, own, sorted({*needed, len(batch)})))
    wanted = [batch[n - 1] for batch, _, places in batches for n in places]
    next_start = None
    traces = run.traces(epochs := list(epochs), wanted)
    worked = (v for v, _ in reckoner.along(traces)) if by_hand else map(reckoner.afresh, traces)
    for epoch in epochs:
        for batch, own, places in batches:
            by_place = dict(zip(places, islice(worked, len(places)), strict=True))
            start = (epoch - 1) * run.patterns_per_epoch + batch[0]
            yield BatchValues(by_place, own, view), start == next_start or start == 1
            next_start = start + len(batch)


def own_pattern(values: TraceValues) -> TraceValues:
    return values.own if isinstance(values, BatchValues) else values


def columns_of(values: TraceValues) -> list[TraceValues]:
    """The patterns that are shown."""
    if isinstance(values, BatchValues):
        return [values.patterns[n] for n in values.net.columns.shown]
    return [values]
