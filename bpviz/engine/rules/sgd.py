"""Gradient descent with momentum, as Kholis (2015) has it: Δw = α δ z + μ Δw(previous)."""

from typing import Any

from bpviz.algebra.quantities import L2, declare, in_layer, setting
from bpviz.algebra.tree import ZERO, Expr, Term
from bpviz.engine.memory import Unit
from bpviz.engine.update_rule import Edge, UpdateRule
from bpviz.fields import Number

ALPHA, MOMENTUM = setting("alpha", "α"), setting("momentum", "μ")
declare("dW_prev", "weight", in_layer("previous_change"), ("previous",), "backward",
        names=("dV_prev", "dW_prev"), carried_from="dW", phase="given")  # fmt: skip


class Sgd(UpdateRule):
    """It needs no state beyond the last correction."""

    alpha = Number(0.2, 0, 100, "(]")
    momentum = Number(0.2, 0, 1, "[)")
    carries = ("dW_prev",)

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """Δw_jk = α δ_k z_j + μ Δw_jk(previous), and likewise Δv_ij.  (11), (15), (20)"""
        previous: float = unit.dw[i]
        return self.alpha * downhill + self.momentum * previous

    @classmethod
    def formula(cls, edge: Edge) -> Expr:
        """The δ rule makes Δw and then adds it. The chain rule goes straight to w − η ∂E/∂w."""
        weight = edge.of("W")
        if edge.line == "W_new" and not edge.by_gradient:
            return weight + edge.of("dW")
        if not edge.moves:
            return weight if edge.line == "W_new" else ZERO
        total: Expr
        if edge.line == "W_new":
            total = weight - Term("step", ALPHA * edge.gradient)
        else:
            step = edge.times_descent(ALPHA)
            total = Term("step", step) if edge.decays or edge.state else step
        if edge.decays:
            total -= Term("decay", ALPHA * L2 * weight)
        return total + Term("momentum", MOMENTUM * edge.of("dW_prev")) if edge.state else total

    @classmethod
    def carries_under(cls, settings: Any) -> tuple[str, ...]:
        return cls.carries if settings.momentum > 0 else ()

    @classmethod
    def hint(cls, edge: Edge) -> str:
        return f"sgd.{edge.line}" + "_by_gradient" * edge.by_gradient

    @classmethod
    def sentence(cls, edge: Edge) -> str:
        shows_momentum = edge.state and (edge.line == "dW" or edge.by_gradient)
        return cls.hint(edge) + ("_momentum" if shows_momentum else "")

    @classmethod
    def kholis_number(cls, edge: Edge, plain: str) -> str:
        return f"{plain}, {20 if edge.line == 'dW' else 21}" if edge.state else plain
