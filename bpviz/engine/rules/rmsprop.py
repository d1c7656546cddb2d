"""RMSProp, as PyTorch has it: each weight's step is divided by the recent size of its gradient.

s = β₂ s + (1 − β₂) g²        Δw = −α g / (√s + ε)
"""

import math
from collections.abc import Mapping
from typing import ClassVar

from bpviz.algebra.quantities import L2, setting, weight_state, weight_step
from bpviz.algebra.tree import ONE, ZERO, Call, Expr, Term
from bpviz.engine.memory import Unit
from bpviz.engine.rules.sgd import ALPHA, Sgd
from bpviz.engine.update_rule import Edge, UpdateRule
from bpviz.fields import Number

BETA2, EPSILON = setting("beta2", "β₂"), setting("epsilon", "ε")
weight_step("g", lambda at, n: at.step_gradient(n), ("call", "g", "[]", "W"), "small")
weight_state("s", ("call", "s", "[]", "W"), "squared")


class Rmsprop(UpdateRule):
    alpha = Sgd.alpha
    beta2 = Number(0.99, 0, 1, "[)")
    epsilon = Number(1e-8, 0, 1, "(]")
    defaults: ClassVar[Mapping[str, object]] = {"alpha": 0.01, "beta2": beta2.default}
    per_weight: ClassVar[tuple[str, ...]] = ("s",)
    lines: ClassVar[Mapping[str, str]] = {"W_g": "backward", "W_s": "backward", **UpdateRule.lines}
    carries: ClassVar[tuple[str, ...]] = ("W_s_prev",)

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """`downhill` is −g."""
        s: float = self.beta2 * unit.s[i] + (1 - self.beta2) * (downhill * downhill)
        unit.s[i] = s
        return self.alpha * downhill / (math.sqrt(s) + self.epsilon)

    @classmethod
    def formula(cls, edge: Edge) -> Expr:
        if not edge.moves:
            return cls.at_rest(edge)
        weight = edge.of("W")
        match edge.line:
            case "W_g":
                return edge.gradient + Term("decay", L2 * weight) if edge.decays else edge.gradient
            case "W_s":
                return BETA2 * edge.of("W_s_prev") + (ONE - BETA2) * edge.of("W_g") ** 2
            case "dW":
                return -cls.step(edge)
        return weight - cls.step(edge) if edge.by_gradient else weight + edge.of("dW")

    @classmethod
    def step(cls, edge: Edge) -> Expr:
        return ALPHA * (edge.of("W_g") / (Call("sqrt", edge.of("W_s")) + EPSILON))

    @classmethod
    def at_rest(cls, edge: Edge) -> Expr:
        """Until a batch ends, the weight and its state stay as they were, and the rest is 0."""
        before = "W" if edge.line == "W_new" else f"{edge.line}_prev"
        return edge.of(before) if before in ("W", *cls.carries) else ZERO

    @classmethod
    def hint(cls, edge: Edge) -> str:
        """Adam's words are the same, but for the step."""
        if edge.line == "dW" or (edge.line == "W_new" and edge.by_gradient):
            return f"{cls.name}.{edge.line}"
        return "sgd.W_new" if edge.line == "W_new" else f"moments.{edge.line}"
