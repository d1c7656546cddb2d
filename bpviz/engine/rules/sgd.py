"""Gradient descent with momentum, as Kholis (2015) has it."""

from bpviz.engine.memory import Unit
from bpviz.engine.rules import UpdateRule
from bpviz.fields import Number


class Sgd(UpdateRule):
    """It needs no state beyond the last correction."""

    alpha = Number(0.2, 0, 100, "(]")
    momentum = Number(0.2, 0, 1, "[)")

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """Δw_jk = α δ_k z_j + μ Δw_jk(previous), and likewise Δv_ij.  (11), (15), (20)"""
        previous: float = unit.dw[i]
        return self.alpha * downhill + self.momentum * previous
