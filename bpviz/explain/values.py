"""The numbers that the trees are read with. All of them come from the engine."""

import math
from typing import Any

import numpy as np

from bpviz.algebra.quantities import declared
from bpviz.algebra.tree import Expr, Quantity
from bpviz.arrays import Floats
from bpviz.data.scaling import Scaling
from bpviz.data.series import changes, series_values
from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.view import View
from bpviz.locales.numbers import (
    MAX_DECIMALS,
    MINUS,
    plain_number,
    round_half_up,
    significant_number,
    with_decimal_mark,
)

SURE_DIGITS = 14  # of a float, after one subtraction


class RunValues:
    """Settings, first weights, scaling figures, and what was measured at the end of `epoch`.

    Call it with a quantity, and it looks in the place that the quantity's declaration gives.
    """

    def __init__(self, run: Run, epoch: int = 1) -> None:
        self.run, self.epoch = run, epoch
        self._found: dict[tuple[str, int], Any] = {}

    def __call__(self, q: Quantity) -> float:
        kind, key = declared(q), (q.name, q.layer)
        if key not in self._found:
            assert kind.place, f"{q.name} is only a symbol"
            with np.errstate(all="ignore"):
                self._found[key] = kind.place(self, q.layer)
        numbers = self._found[key]
        if q.source is not None:
            numbers = numbers[int(q.source) - (kind.biases == "none")]
        number: float = numbers if q.unit is None else numbers[int(q.unit) - 1]
        return float(number) if isinstance(number, np.generic) else number

    def scaling(self, layer: int) -> Scaling:
        patterns = self.run.plan.patterns
        return patterns.target_scaling if layer else patterns.input_scaling

    def spread(self, layer: int) -> list[float]:
        """0 for a constant column, although that is divided by 1."""
        columns = zip(self.scaling(layer).constant, self.scaling(layer).spread, strict=True)
        return [0 if constant else spread for constant, spread in columns]

    def ends(self, layer: int) -> tuple[Floats, Floats]:
        """Each column's minimum and maximum."""
        low = self.scaling(layer).origin
        return self._as_by_hand(low), self._as_by_hand(low + self.spread(layer))

    def _as_by_hand(self, numbers: Floats) -> Floats:
        """In binary, 15000.25 − 15000.15 is 0.100000000000364. A change is shown as 0.1."""
        if not self.run.plan.patterns.as_changes:
            return numbers
        decimals = SURE_DIGITS - math.ceil(math.log10(abs(series_values(self.run.data)).max() or 1))
        return np.array([round(number, decimals) for number in numbers.tolist()])

    def summed_error(self) -> float:
        if self.run.settings.error_measure != "mean":
            return self(Quantity("error"))
        return self.run.snapshot(self.epoch).evaluate("train")[0]


class TraceValues(RunValues):
    """The same, and every number of one pattern."""

    def __init__(self, run: Run, trace: Trace) -> None:
        super().__init__(run, trace.epoch)
        self.trace = trace
        self.net = NetworkShape.of(run.plan).at(trace)

    def raw(self, layer: int) -> Floats:
        return self.run.data.targets[self.trace.row - 1] if layer else self.trace.raw

    def change(self, layer: int) -> Floats:
        return self._as_by_hand(changes(self.raw(layer), self.trace.raw))

    def real_answers(self) -> Floats:
        return self.run.plan.patterns.scaled_back(self.trace.y, self.trace.raw)

    def gradient(self, layer: int) -> Floats:
        """∂E/∂w = −δ × signal."""
        return 0 - self.times_signals(layer, "delta")

    def mean_gradient(self, layer: int) -> Floats:
        """Over the batch's patterns so far."""
        if not self.trace.batched:
            return self.gradient(layer)
        return 0 - self.trace.layers[layer - 1].batch_sum / self.trace.in_batch

    def batch_size(self) -> int:
        return len(batch_of(self.run, self.trace.pattern))

    def batch_error(self) -> float:
        return self.run.summed_error(self.epoch, batch_of(self.run, self.trace.pattern))

    def divided(self, top: Quantity, bottom: Quantity) -> float:
        return float(np.divide(self(top), self(bottom)))

    def times_signals(self, layer: int, of_units: str) -> Floats:
        """Each unit's δ, or the like, × each signal into it: by source and unit."""
        layers = self.trace.layers
        signals = self.trace.x if layer == 1 else layers[layer - 2].out
        products = np.outer([1, *signals], getattr(layers[layer - 1], of_units))
        if self.run.settings.bias != "trained":
            products[0] = 0
        return products

    def step_gradient(self, layer: int) -> Floats:
        """What the kernel hands the update rule: the batch's mean ∂E/∂w, plus λw."""
        trace, own = self.trace, self.trace.layers[layer - 1]
        gradient = self.mean_gradient(layer)
        gradient[1:] += self.run.settings.l2 * own.weights[1:]
        return gradient if trace.ends_batch else np.zeros_like(gradient)


def batch_of(run: Run, pattern: int) -> range:
    """The patterns of its batch."""
    first = pattern - (pattern - 1) % run.plan.batch_size
    return range(first, min(first + run.plan.batch_size, run.patterns_per_epoch + 1))


def may_be_typed(q: Quantity, value: float) -> bool:
    """Inputs, targets and weights are, unless they are as long as only a program writes them."""
    typed = declared(q).name in ("x", "t", "W_first", "W", "W_new")
    return typed and value == round(value, MAX_DECIMALS)


def stands_as_typed(q: Quantity, value: float, view: View) -> bool:
    """Calculator mode rounds every result, so a number with more decimals is none."""
    return view.by_calculator and may_be_typed(q, value) and value != round(value, view.decimals)


def number_text(expr: Expr, value: float, view: View) -> str:
    """Counts and typed numbers stand as they are; worked-out ones get the chosen decimals."""
    digits = declared(expr).digits if isinstance(expr, Quantity) else "worked"
    if digits == "count":
        return plain_number(int(value), view.lang)
    if digits == "typed" or (digits == "data" and value == round(value, view.decimals)):
        return plain_number(value, view.lang)
    if isinstance(expr, Quantity) and stands_as_typed(expr, value, view):
        return plain_number(value, view.lang)
    if digits in ("small", "squared") and 0 < abs(value) < 0.1:
        return significant_number(value, view.decimals, view.lang)
    if digits == "measured":
        return measured_text(value, view)
    if view.by_calculator and digits == "statistic":  # it may have been given more decimals
        return plain_number(value, view.lang)
    if view.by_calculator and 0 < abs(value) < 1e15:
        return _as_on_a_calculator(expr, value, view)
    return view.number(value)


def measured_text(value: float, view: View) -> str:
    """Errors and rates can be tiny, and what counts is how they differ, so digits are counted."""
    if not np.isfinite(value):
        return view.number(value)
    return plain_number(float(f"{value:.{view.decimals + 2}g}"), view.lang)


def _as_on_a_calculator(expr: Expr, value: float, view: View) -> str:
    """A result never gets a power of ten. A term on the way to it keeps more digits."""
    if isinstance(expr, Quantity):
        number = round_half_up(value, view.decimals)
    else:
        number = round_half_up(value, view.decimals + 5).normalize()
    return with_decimal_mark(f"{number:f}".replace("-", MINUS), view.lang)
