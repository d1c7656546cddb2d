"""Calculator mode: every result is rounded, and the rounded number goes on, as on paper.

The same trees are read as everywhere else. Training itself is never rounded.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, Self

from bpviz.algebra.quantities import declared, is_exact, is_small, kind
from bpviz.algebra.tree import Quantity, evaluate
from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.explain.between_patterns import carried, entering, patterns_before
from bpviz.explain.equations import equations
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.values import TraceValues, may_be_typed
from bpviz.explain.view import View
from bpviz.locales.numbers import leading_zeros, round_half_up

MOST_CARRIED = 2000  # patterns × weights that are worked through to reach a pattern
GUARD_DIGITS = 9  # digits after these are binary noise, which must not decide how a half rounds

# With no pattern before it, a calculation starts from the first weights or from the trained ones.
Start = Literal["first", "afresh"]


def rounded(value: float, decimals: int) -> float:
    if not abs(value) < 10.0 ** min(15, 30 - decimals):
        return value
    return float(round_half_up(round(value, decimals + GUARD_DIGITS), decimals)) + 0.0


class CalculatorValues(TraceValues):
    """One pattern worked by hand. What is not carried into it is the engine's number, rounded."""

    def __init__(self, run: Run, trace: Trace, view: View, before: Self | Start) -> None:
        super().__init__(run, trace)
        self.view, self.is_afresh, net = view, before == "afresh", self.net
        self._known: dict[Quantity, float] = {}
        self._define = equations(net, view.notation).define
        # A workbook shows all of the rule's state, such as the last Δ even without momentum.
        in_full = replace(net, state=net.rule.carries)
        matrices = [] if self.is_afresh else entering(in_full, view.notation)
        for q in (q for matrix in matrices for row in net.entries(matrix) for q in row):
            if isinstance(before, CalculatorValues):
                value = evaluate(carried(q, before.net, view.notation), before)
                self._known[q] = value if kind(q) == "W" else self._rounded(q, value)
            elif kind(q) == "W":
                self._known[q] = self(net.as_kind(q, "W_first"))
        # An output that rounds to 0 or 1 has no logarithm, so E is then worked from the sums.
        outputs = map(self, net.each_unit("out", net.last))
        if net.loss == "cross_entropy" and not all(0 < y < 1 for y in outputs):
            self.net = replace(net, saturated=True)
            self._define = equations(self.net, view.notation).define

    def __call__(self, q: Quantity) -> float:
        if q not in self._known:
            self._known[q] = self._work_out(q)
        return self._known[q]

    def _work_out(self, q: Quantity) -> float:
        if is_exact(q):
            return super().__call__(q)
        formula = self._define(q)
        value = evaluate(formula, self) if formula else math.nan
        if not math.isfinite(value):  # it is given, or its divisor has been rounded to 0
            value = super().__call__(q)
        return value if self._is_typed(q, value) else self._rounded(q, value)

    def _is_typed(self, q: Quantity, value: float) -> bool:
        """An unscaled input or target, or a given weight: nothing was worked out to get it."""
        if not may_be_typed(q, value):
            return False
        if kind(q) == "W_first":
            return self.net.init == "given"
        if kind(q) == "W_new":  # only if it is left as it was
            return self.net.is_fixed(q) or isinstance(self._define(q), Quantity)
        return kind(q) != "W" and self.net.scaling(q.layer).method == "none"

    def _rounded(self, q: Quantity, value: float) -> float:
        if NOTATIONS[self.view.notation].derivation.keeps_in_full(kind(q)):
            return value
        return rounded(value, self.decimals_of(q) + (leading_zeros(value) if is_small(q) else 0))

    def decimals_of(self, q: Quantity) -> int:
        """A column of small numbers gets more, so that its spread does not round to 0."""
        spread = super().__call__(q.renamed("sd")) if declared(q).digits == "statistic" else 0
        return self.view.decimals + leading_zeros(spread)


class Reckoner:
    """Gives a pattern's numbers: the engine's, or in calculator mode the hand calculation's.

    The hand calculation is carried on from the very first pattern, up to `MOST_CARRIED`. A later
    pattern starts afresh, from the trained weights.
    """

    def __init__(self, run: Run, view: View) -> None:
        self.run, self.view = run, view
        self._reach = max(1, MOST_CARRIED // run.plan.weight_count)
        self._traces = run.traces(range(1, run.epochs + 1))
        self._opening: list[CalculatorValues] = []

    def at(self, trace: Trace) -> TraceValues:
        place = patterns_before(trace, self.run)
        if not self.view.by_calculator or place >= self._reach:
            return self.afresh(trace)
        while len(self._opening) <= place:
            before: CalculatorValues | Start = self._opening[-1] if self._opening else "first"
            self._opening.append(CalculatorValues(self.run, next(self._traces), self.view, before))
        return self._opening[place]

    def afresh(self, trace: Trace) -> TraceValues:
        if self.view.by_calculator:
            return CalculatorValues(self.run, trace, self.view, "afresh")
        return TraceValues(self.run, trace)

    def along(self, traces: Iterable[Trace]) -> Iterator[tuple[TraceValues, bool]]:
        """Each pattern's numbers, and whether it goes on from the one before."""
        values: TraceValues | None = None
        next_place = None
        for trace in traces:
            follows = patterns_before(trace, self.run) == next_place
            if follows and isinstance(values, CalculatorValues):
                values = CalculatorValues(self.run, trace, self.view, values)
            else:
                values = self.at(trace)
            yield values, follows
            next_place = patterns_before(trace, self.run) + 1
