"""All that decides the shape of a run's equations, and the names of its quantities."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from bpviz.algebra.quantities import KINDS, declared
from bpviz.algebra.tree import Index, Quantity
from bpviz.data.scaling import Scaling
from bpviz.engine.plan import Plan
from bpviz.engine.trace import Trace
from bpviz.engine.update_rule import RULES, UpdateRule

SATURATED = 1e-4  # nearer than this to 0 or 1, a rounded y no longer gives its logarithm


@dataclass(frozen=True)
class ScalingForm:
    method: str
    constant: tuple[bool, ...]
    stretched: bool  # to a range other than 0 to 1

    @classmethod
    def of(cls, scaling: Scaling) -> "ScalingForm":
        return cls(scaling.method, scaling.constant, (scaling.low, scaling.high) != (0, 1))

    @property
    def figures(self) -> tuple[str, ...]:
        """The kinds of quantity that a column is scaled with."""
        return {"minmax": ("min", "max"), "standard": ("mean", "sd"), "none": ()}[self.method]


class Columns(NamedTuple):
    """The patterns that a notation takes at once."""

    size: int = 1
    shown: range = range(1, 2)
    saturated: tuple[int, ...] = ()  # those whose E is worked from their sums


@dataclass(frozen=True)
class NetworkShape:
    """Runs that differ only in their numbers share a shape, and so share their equations."""

    sizes: tuple[int, ...]
    hidden_activation: str
    output_activation: str
    loss: str
    bias: str
    state: tuple[str, ...]  # the part of the update rule's state that the run uses
    has_l2: bool
    batched: bool
    init: str  # an `init` setting, or "given"
    error_measure: str
    input_scaling: ScalingForm
    target_scaling: ScalingForm
    optimizer: str
    as_changes: bool
    ends_batch: bool = True
    saturated: bool = False
    case: tuple[str, ...] = ()  # what happened in the update; see `UpdateRule.case`
    columns: Columns = Columns()  # noqa: RUF009

    @classmethod
    def of(cls, plan: Plan) -> "NetworkShape":
        settings = plan.settings
        return cls(
            sizes=plan.sizes,
            hidden_activation=settings.hidden_activation,
            output_activation=settings.output_activation,
            loss=settings.loss,
            bias=settings.bias,
            state=settings.update_rule.carries_under(settings),
            has_l2=settings.l2 > 0,
            batched=plan.batch_size > 1 or settings.update_rule.by_epoch,
            init=plan.first_weights.method,
            error_measure=settings.error_measure,
            input_scaling=ScalingForm.of(plan.patterns.input_scaling),
            target_scaling=ScalingForm.of(plan.patterns.target_scaling),
            optimizer=settings.optimizer,
            as_changes=plan.patterns.as_changes,
        )

    def at(self, trace: Trace) -> "NetworkShape":
        """The same, for one pattern: its place in a batch and its outputs pick some formulas."""
        saturated = self.loss == "cross_entropy" and bool(
            np.minimum(trace.y, 1 - trace.y).min() < SATURATED
        )
        case = self.rule.case(trace.state) if trace.ends_batch else ()
        return replace(self, ends_batch=trace.ends_batch, saturated=saturated, case=case)

    @property
    def rule(self) -> type[UpdateRule]:
        return RULES[self.optimizer]

    @property
    def last(self) -> int:
        """The output layer's number."""
        return len(self.sizes) - 1

    def units(self, layer: int) -> range:
        return range(1, self.sizes[layer] + 1)

    def is_fixed(self, q: Quantity) -> bool:
        """Whether it belongs to a bias that is not trained."""
        return q.source == 0 and self.bias != "trained"

    def is_rescaled(self, layer: int) -> bool:
        """Whether Nguyen-Widrow rescales the layer's first weights."""
        return self.init == "nguyen_widrow" and layer < self.last

    def activation(self, layer: int) -> str:
        return self.output_activation if layer == self.last else self.hidden_activation

    def scaling(self, layer: int) -> ScalingForm:
        return self.target_scaling if layer else self.input_scaling

    def before_scaling(self, layer: int) -> tuple[str, ...]:
        """The kinds that an input or a target passes through. None if it enters as it is."""
        if self.as_changes:
            return "raw", "change"
        return () if self.scaling(layer).method == "none" else ("raw",)

    @property
    def last_value(self) -> Quantity:
        """The newest value in a series' window."""
        return Quantity("raw", 0, None, self.sizes[0])

    def letters(self, layer: int) -> tuple[str, str]:
        """The letters for any source and any unit of a layer: i, j and k, as in the textbooks."""
        if layer == 0:
            return "", "i"
        return ("j", "k") if layer == self.last else ("i", "j")

    def name(self, kind: str, layer: int) -> str:
        """What a kind of quantity is called in a layer."""
        return KINDS[kind].names[layer == self.last] or kind

    def weight(
        self, layer: int, source: Index | None, unit: Index | None, kind: str = "W"
    ) -> Quantity:
        return Quantity(self.name(kind, layer), layer, source, unit)

    def out(self, layer: int, unit: Index | None) -> Quantity:
        return Quantity(self.name("out", layer) if layer else "x", layer, None, unit)

    def net_in(self, layer: int, unit: Index | None) -> Quantity:
        return Quantity(self.name("net_in", layer), layer, None, unit)

    def target(self, unit: Index | None) -> Quantity:
        return Quantity("t", self.last, None, unit)

    def as_kind(self, q: Quantity, kind: str) -> Quantity:
        """Another kind at `q`'s place: a weight's Δ, the δ of the unit it enters, its layer's β."""
        shape = KINDS[kind].shape
        source = q.source if shape == "weight" else None
        unit = None if shape == "single" else q.unit
        return Quantity(self.name(kind, q.layer), q.layer, source, unit)

    def each_unit(self, kind: str, layer: int) -> list[Quantity]:
        return [Quantity(self.name(kind, layer), layer, None, unit) for unit in self.units(layer)]

    def in_one_vector(self, count: int) -> list[Quantity]:
        """The first trained weights, in the order of J's columns."""
        weights = (
            self.weight(layer, source, unit)
            for layer in range(1, self.last + 1)
            for unit in self.units(layer)
            for source in range(self.bias != "trained", self.sizes[layer - 1] + 1)
        )
        return list(islice(weights, count))

    def entries(self, matrix: Quantity) -> list[list[Quantity]]:
        """A row for each source. A bias that is not trained has a weight, but no Δ and no sum."""
        name, layer, biases = matrix.name, matrix.layer, declared(matrix).biases
        with_bias = self.bias != "none" and biases in ("all", self.bias)
        sources = [0] * with_bias + [*self.units(layer - 1)]
        return [[Quantity(name, layer, source, n) for n in self.units(layer)] for source in sources]
