"""Resilient backpropagation as MATLAB has it: each weight's own step size, and only g's sign."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from bpviz.algebra.quantities import declare, weight_state
from bpviz.algebra.tree import Binary, Call, Expr
from bpviz.engine.epoch_rule import EpochRule, named_setting
from bpviz.engine.memory import Unit
from bpviz.engine.update_rule import Edge
from bpviz.fields import Number

DELTA0, DELT_INC, DELT_DEC, DELTAMAX = map(
    named_setting, ("delta0", "delt_inc", "delt_dec", "deltamax")
)


def _turns(at: Any, n: int) -> Any:
    trace = at.trace
    layer = trace.layers[n - 1]
    previous = layer.state if trace.state["steps"] == 1 else layer.previous_state
    return np.sign(layer.state["downhill"]) * np.sign(previous["downhill"]) * trace.ends_batch


declare("W_turn", "weight", _turns, ("call", "c", "[]", "W"), "backward", "data",
        names=("V_turn", "W_turn"), phase="backward", chapter="pattern",
        stand_in="W_sum")  # fmt: skip
weight_state("stride", ("call", "d", "[]", "W"), "small")
declare("W_downhill_prev", "weight",
        lambda at, n: at.trace.layers[n - 1].previous_state["downhill"],
        ("previous",), "backward", "small", names=("V_downhill_prev", "W_downhill_prev"),
        carried_from="W_downhill", phase="given")  # fmt: skip


class Trainrp(EpochRule):
    delta0 = Number(0.07, 0, 1000, "(]")
    delt_inc = Number(1.2, 1, 100)
    delt_dec = Number(0.5, 0, 1, "(]")
    deltamax = Number(50.0, 0, 1e6, "(]")
    per_weight = ("downhill", "stride")
    lines: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("W_downhill", "W_turn", "W_stride", "dW", "W_new"), "update"
    )
    carries = ("W_downhill_prev", "W_stride_prev")
    steps: float

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """The first "previous g" is g itself, so the first size is already delta0 × delt_inc."""
        size: float = self.delta0 if self.steps == 1 else unit.stride[i]
        previous = downhill if self.steps == 1 else unit.downhill[i]
        unit.downhill[i] = downhill
        turn = np.sign(downhill) * np.sign(previous)
        size *= self.delt_inc if turn > 0 else self.delt_dec if turn < 0 else 1.0
        size = unit.stride[i] = min(size, self.deltamax)
        return size * float(np.sign(downhill))

    @classmethod
    def own_formula(cls, edge: Edge) -> Expr:
        first, sign, turn = (
            "first" in edge.case,
            Call("sign", edge.of("W_downhill")),
            edge.of("W_turn"),
        )
        if edge.line == "W_turn":
            return sign * (sign if first else Call("sign", edge.of("W_downhill_prev")))
        if edge.line == "dW":
            return edge.of("W_stride") * sign
        factors = DELT_INC ** Call("step", turn), DELT_DEC ** Call("step", -turn)
        size = DELTA0 if first else edge.of("W_stride_prev")
        return Binary("min", size * factors[0] * factors[1], DELTAMAX)

    @classmethod
    def topic(cls, edge: Edge) -> str:
        if edge.line == "W_turn" and "first" in edge.case:
            return "W_turn_first"
        return "dW_by_sign" if edge.line == "dW" else edge.line
