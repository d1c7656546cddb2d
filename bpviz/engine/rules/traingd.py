"""MATLAB's gradient descent: plain, with momentum, with an adaptive rate, and with both."""

from collections.abc import Mapping
from typing import Any, ClassVar

from bpviz.algebra.tree import ONE, Expr, Term
from bpviz.engine.epoch_rule import EpochRule, measured, named_setting, of_state, single_line
from bpviz.engine.memory import Memory, Unit
from bpviz.engine.rules.sgd import ALPHA, MOMENTUM, Sgd
from bpviz.engine.update_rule import Edge
from bpviz.fields import Number

LR_INC, LR_DEC, _ = map(named_setting, ("lr_inc", "lr_dec", "max_perf_inc"))
RATE = measured("rate", of_state("rate"), ("as", "alpha", "alpha"), carried_from="rate_new")
single_line("rate_new", of_state("rate_new"), ("note", "alpha", "new"))


class Traingd(EpochRule):
    alpha = Sgd.alpha
    defaults: ClassVar[Mapping[str, object]] = {**EpochRule.defaults, "alpha": 0.01}
    rate: float
    rate_new: float
    steps: float
    rejected: float
    restarted: float

    def start_step(self) -> None:
        self.restarted = self.steps == 1 or self.rejected > 0
        self.rate = self.rate_new = self.alpha if self.steps == 1 else self.rate_new

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        return self.rate * downhill

    @classmethod
    def case(cls, state: Mapping[str, float]) -> tuple[str, ...]:
        return super().case(state) + ("restarted",) * bool(state["restarted"])

    @classmethod
    def own_formula(cls, edge: Edge) -> Expr:
        rate = RATE if cls.adapts and "first" not in edge.case else ALPHA
        if edge.line == "rate_new":
            if "rejected" in edge.case:
                return LR_DEC * rate
            return LR_INC * rate if "fell" in edge.case else rate
        if not edge.state or "restarted" in edge.case:
            return rate * edge.of("W_downhill")
        step = (ONE - MOMENTUM) * rate * edge.of("W_downhill")
        return Term("momentum", MOMENTUM * edge.of("dW_prev")) + Term("step", step)

    @classmethod
    def topic(cls, edge: Edge) -> str:
        if edge.line == "dW" and edge.state:
            if "restarted" not in edge.case:
                return "dW_momentum"
            return "dW_first" if "first" in edge.case else "dW_restarted"
        if edge.line == "rate_new":
            return "rate_" + next((c for c in ("rejected", "fell") if c in edge.case), "same")
        return super().topic(edge)


class Traingdm(Traingd):
    momentum = Sgd.momentum
    defaults: ClassVar[Mapping[str, object]] = {**Traingd.defaults, "momentum": 0.9}
    carries = ("dW_prev",)

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """With no step to go on from, Δ(previous) counts as α g, which makes a plain step."""
        previous: float = self.rate * downhill if self.restarted else unit.dw[i]
        return self.momentum * previous + (1 - self.momentum) * self.rate * downhill

    @classmethod
    def carries_under(cls, settings: Any) -> tuple[str, ...]:
        return cls.carries if settings.momentum > 0 else ()


class Traingda(Traingd):
    lr_inc = Number(1.05, 1, 100)
    lr_dec = Number(0.7, 0, 1, "(]")
    max_perf_inc = Number(1.04, 1, 100)
    lines: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("W_downhill", "dW", "W_try", "ratio", "W_new", "rate_new"), "update"
    )
    adapts = "learning_rate"

    def end_epoch(self, memory: Memory) -> None:
        before, tried = memory.rule[0].error_before, memory.rule[0].error_tried
        self.rejected = tried / before > self.max_perf_inc
        if self.rejected:
            self.rate_new = self.rate * self.lr_dec
        elif tried < before:
            self.rate_new = self.rate * self.lr_inc

    @classmethod
    def case(cls, state: Mapping[str, float]) -> tuple[str, ...]:
        fell = state["error_tried"] < state["error_before"]
        return super().case(state) + ("rejected",) * bool(state["rejected"]) + ("fell",) * fell


class Traingdx(Traingda, Traingdm):
    """`traingdm`'s step under `traingda`'s test."""

    fields = Traingdm.fields | Traingda.fields
