"""Adam (Kingma and Ba, 2015), as PyTorch has it: RMSProp, with the gradient averaged too.

    m = β₁ m + (1 − β₁) g         m̂ = m / (1 − β₁ⁿ)
    s = β₂ s + (1 − β₂) g²        ŝ = s / (1 − β₂ⁿ)        Δw = −α m̂ / (√ŝ + ε)

n counts the updates. The second moment is called s, because v is already a weight.
"""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from bpviz.algebra.quantities import Place, declare, setting, weight_state, weight_step
from bpviz.algebra.tree import ONE, Call, Expr, Quantity
from bpviz.engine.memory import Unit
from bpviz.engine.rules.rmsprop import BETA2, EPSILON, Rmsprop
from bpviz.engine.rules.sgd import ALPHA
from bpviz.engine.update_rule import Edge, UpdateRule
from bpviz.fields import Number


def _corrected(moment: str) -> Place:
    def place(at: Any, n: int) -> Any:
        boost = at.trace.state[f"{moment}_boost"] if at.trace.ends_batch else 0
        return at.trace.layers[n - 1].state[moment] * boost

    return place


BETA1, UPDATES = setting("beta1", "β₁"), Quantity("updates")
declare("updates", "single", lambda at, n: at.trace.state["updates"], "n", digits="count")
weight_state("m", ("call", "m", "[]", "W"), "small")
weight_step("m_hat", _corrected("m"), ("call", "m̂", "[]", "W"), "small")
weight_step("s_hat", _corrected("s"), ("call", "ŝ", "[]", "W"), "squared")


class Adam(Rmsprop):
    alpha = Rmsprop.alpha
    beta1 = Number(0.9, 0, 1, "[)")
    beta2 = Number(0.999, 0, 1, "[)")
    epsilon = Rmsprop.epsilon
    defaults: ClassVar[Mapping[str, object]] = {"alpha": 0.01, "beta2": beta2.default}
    per_weight = ("m", "s")
    per_run = ("updates", "m_share", "s_share", "m_boost", "s_boost")
    lines: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("W_g", "W_m", "W_s", "W_m_hat", "W_s_hat"), "backward"),
        **UpdateRule.lines,
    }
    carries = ("W_m_prev", "W_s_prev")

    if TYPE_CHECKING:
        updates = m_share = s_share = m_boost = s_boost = 0.0

    def start_step(self) -> None:
        """1 − βⁿ is what a moment would be if every gradient were 1, so it needs no power."""
        self.updates += 1
        self.m_share = self.beta1 * self.m_share + (1 - self.beta1)
        self.s_share = self.beta2 * self.s_share + (1 - self.beta2)
        self.m_boost, self.s_boost = 1 / self.m_share, 1 / self.s_share

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """`downhill` is −g."""
        m: float = self.beta1 * unit.m[i] - (1 - self.beta1) * downhill
        s: float = self.beta2 * unit.s[i] + (1 - self.beta2) * (downhill * downhill)
        unit.m[i], unit.s[i] = m, s
        return -self.alpha * (m * self.m_boost) / (math.sqrt(s * self.s_boost) + self.epsilon)

    @classmethod
    def formula(cls, edge: Edge) -> Expr:
        match edge.line if edge.moves else "":
            case "W_m":
                return BETA1 * edge.of("W_m_prev") + (ONE - BETA1) * edge.of("W_g")
            case "W_m_hat":
                return edge.of("W_m") / (ONE - BETA1**UPDATES)
            case "W_s_hat":
                return edge.of("W_s") / (ONE - BETA2**UPDATES)
        return super().formula(edge)

    @classmethod
    def step(cls, edge: Edge) -> Expr:
        return ALPHA * (edge.of("W_m_hat") / (Call("sqrt", edge.of("W_s_hat")) + EPSILON))
