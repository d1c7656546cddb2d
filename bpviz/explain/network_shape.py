"""All that decides the shape of a run's equations, and the names of its quantities."""

from dataclasses import dataclass, replace

import numpy as np

from bpviz.data.scaling import Scaling
from bpviz.engine.plan import Plan
from bpviz.engine.trace import Trace
from bpviz.explain.tree import Index, Quantity

ALPHA, MOMENTUM, L2 = Quantity("alpha"), Quantity("momentum"), Quantity("l2")
IN_BATCH = Quantity("in_batch")
SATURATED = 1e-4  # nearer than this to 0 or 1, a rounded y no longer gives its logarithm


@dataclass(frozen=True)
class ScalingForm:
    method: str
    constant: tuple[bool, ...]
    stretched: bool  # to a range other than 0 to 1

    @classmethod
    def of(cls, scaling: Scaling) -> "ScalingForm":
        return cls(scaling.method, scaling.constant, (scaling.low, scaling.high) != (0, 1))


@dataclass(frozen=True)
class NetworkShape:
    """Runs that differ only in their numbers share a blueprint, and so share their equations."""

    sizes: tuple[int, ...]
    hidden_activation: str
    output_activation: str
    loss: str
    bias: str
    has_momentum: bool
    has_l2: bool
    batched: bool
    init: str  # an `init` setting, or "given"
    error_measure: str
    input_scaling: ScalingForm
    target_scaling: ScalingForm
    ends_batch: bool = True
    saturated: bool = False

    @classmethod
    def of(cls, plan: Plan) -> "NetworkShape":
        settings = plan.settings
        return cls(
            sizes=plan.sizes,
            hidden_activation=settings.hidden_activation,
            output_activation=settings.output_activation,
            loss=settings.loss,
            bias=settings.bias,
            has_momentum=settings.momentum > 0,
            has_l2=settings.l2 > 0,
            batched=settings.batch_size > 1,
            init=plan.first_weights.method,
            error_measure=settings.error_measure,
            input_scaling=ScalingForm.of(plan.patterns.input_scaling),
            target_scaling=ScalingForm.of(plan.patterns.target_scaling),
        )

    def at(self, trace: Trace) -> "NetworkShape":
        """The same, for one pattern: its place in a batch and its outputs pick some formulas."""
        saturated = self.loss == "cross_entropy" and bool(
            np.minimum(trace.y, 1 - trace.y).min() < SATURATED
        )
        return replace(self, ends_batch=trace.ends_batch, saturated=saturated)

    @property
    def last(self) -> int:
        """The output layer's number."""
        return len(self.sizes) - 1

    def units(self, layer: int) -> range:
        return range(1, self.sizes[layer] + 1)

    def sources(self, layer: int, trained_only: bool = False) -> range:
        """The units that feed `layer`, with 0 for the bias if there is one."""
        with_bias = self.bias == "trained" or (self.bias == "frozen" and not trained_only)
        return range(0 if with_bias else 1, self.sizes[layer - 1] + 1)

    def activation(self, layer: int) -> str:
        return self.output_activation if layer == self.last else self.hidden_activation

    def scaling(self, layer: int) -> ScalingForm:
        return self.target_scaling if layer else self.input_scaling

    def letters(self, layer: int) -> tuple[str, str]:
        """The letters for any source and any unit of a layer: i, j and k, as in the textbooks."""
        if layer == 0:
            return "", "i"
        return ("j", "k") if layer == self.last else ("i", "j")

    def out(self, layer: int, unit: Index | None) -> Quantity:
        return Quantity(
            "x" if layer == 0 else "y" if layer == self.last else "z", layer, None, unit
        )

    def net_in(self, layer: int, unit: Index | None) -> Quantity:
        return Quantity("y_in" if layer == self.last else "z_in", layer, None, unit)

    def delta(self, layer: int, unit: Index | None) -> Quantity:
        return Quantity("delta_k" if layer == self.last else "delta_j", layer, None, unit)

    def target(self, unit: Index | None) -> Quantity:
        return Quantity("t", self.last, None, unit)

    def weight(
        self, layer: int, source: Index | None, unit: Index | None, form: str = "W"
    ) -> Quantity:
        """`form` is spelt for the output layer, as in "dW_prev". Hidden layers get V for W."""
        name = form if layer == self.last else form.replace("W", "V")
        return Quantity(name, layer, source, unit)


def kind(quantity: Quantity) -> str:
    """A name that is the same in every layer: z and y are "out", dV and dW are "dW"."""
    return _KINDS.get(quantity.name) or quantity.name.replace("V", "W")


def is_weight(quantity: Quantity) -> bool:
    """Whether it belongs to an edge: a weight, its Δ, its gradient and so on."""
    return "W" in kind(quantity)


_KINDS = {
    "z_in": "net_in",
    "y_in": "net_in",
    "z": "out",
    "y": "out",
    "delta_k": "delta",
    "delta_j": "delta",
}
