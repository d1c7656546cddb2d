"""What MATLAB's training functions share: one step an epoch, from all the training patterns."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from bpviz.algebra.quantities import Place, declare, weight_step
from bpviz.algebra.tree import ZERO, Expr, Quantity
from bpviz.arrays import Floats
from bpviz.engine.memory import Memory
from bpviz.engine.update_rule import Edge, UpdateRule
from bpviz.errors import InputError
from bpviz.fields import Number

PATIENCE = 6  # MATLAB's `max_fail`
IN_BATCH = Quantity("in_batch")


def of_state(name: str) -> Place:
    return lambda at, n: at.trace.state[name]


def named_setting(name: str) -> Quantity:
    """Declares a setting whose symbol is a word."""
    declare(
        name, "single", lambda at, n: getattr(at.run.settings, name), ("word", name), digits="typed"
    )
    return Quantity(name)


def measured(name: str, place: Place, symbol: Any, **more: Any) -> Quantity:
    """Declares a number that takes all the patterns to find, and so is given to a line."""
    declare(name, "single", place, symbol, digits="measured", **more)
    return Quantity(name)


def single_line(name: str, place: Place, symbol: Any) -> None:
    """Declares a step at the epoch's end that has one number for the whole network."""
    measured(name, place, symbol, names=("", name), phase="update", chapter="pattern",
             stand_in="W_sum")  # fmt: skip


def _downhill(at: Any, n: int) -> Any:
    layer = at.trace.layers[n - 1]
    if at.trace.ends_batch:
        return layer.batch_sum / at.trace.in_batch
    return layer.state.get("downhill", 0 * layer.weights)


named_setting("min_grad")
weight_step("downhill", _downhill, ("call", "g", "[]", "W"), "small")
ERROR_BEFORE = measured("error_before", of_state("error_before"), ("note", "error", "old"))
ERROR_TRIED = measured("error_tried", of_state("error_tried"), ("note", "error", "tried"))
declare("W_try", "weight", lambda at, n: (own := at.trace.layers[n - 1]).weights + own.change,
        ("note", "W", "tried"), "backward", names=("V_try", "W_try"), phase="update",
        chapter="pattern", stand_in="W_new")  # fmt: skip
single_line("ratio", lambda at, n: at.divided(ERROR_TRIED, ERROR_BEFORE), "r")


class Try(NamedTuple):
    damping: float
    error: float | None  # None if the system was too near singular to solve


class Solving(NamedTuple):
    """How Levenberg-Marquardt found one step. The arrays cover only the first few weights."""

    jj: Floats  # JᵀJ: its upper triangle
    je: Floats  # Jᵀe
    tries: tuple[Try, ...]


class EpochRule(UpdateRule, abstract=True):
    """An epoch calls `start_step`, then `correction` for each weight, and measures the new weights.
    `end_epoch` may then set `rejected`, which puts the old ones back. A rule with a `solver` finds
    its step in Python instead. The run keeps the weights of its best epoch.
    """

    min_grad = Number(1e-5, 0, math.inf)
    by_epoch = True
    defaults: ClassVar[Mapping[str, object]] = {
        "loss": "mse",
        "error_measure": "mean",
        "batch_size": "all",
        "init": "initnw",
        "max_epochs": 1000,
        "target_error": 0,
    }
    ignores = ("order",)
    per_run = (
        "steps",  # this one included
        "error",  # these three are of the weights as they are now
        "recognised",
        "gradient_norm",
        "error_before",
        "error_tried",
        "rejected",  # how many of this epoch's tries
        "rate",  # the learning rate or the damping that the epoch started with, if it adapts
        "rate_new",
        "restarted",  # 1 if the step had no momentum to go on with
    )
    lines: ClassVar[Mapping[str, str]] = dict.fromkeys(("W_downhill", "dW", "W_new"), "update")
    adapts: ClassVar[str] = ""  # what `rate` is called in `run.history`

    @classmethod
    def solver(cls, memory: Memory) -> Solving:
        """Takes the step, and sets `error_tried`, `rejected` and the rates."""
        raise NotImplementedError

    @classmethod
    def defaults_under(cls, settings: Any) -> Mapping[str, object]:
        return {"patience": PATIENCE if settings.validation_fraction else 0}

    @classmethod
    def check(cls, settings: Any, sizes: Sequence[int], patterns: int) -> None:
        if settings.batch_of(patterns) != patterns:
            raise InputError(
                "errors.optimizer.batch", optimizer=cls.name, value=settings.batch_size
            )
        if settings.l2:
            raise InputError("errors.optimizer.l2", optimizer=cls.name)
        if settings.error_measure == "running_sum":
            raise InputError("errors.optimizer.running_sum", optimizer=cls.name)

    @classmethod
    def case(cls, state: Mapping[str, float]) -> tuple[str, ...]:
        return ("first",) if state["steps"] == 1 else ()

    @classmethod
    def formula(cls, edge: Edge) -> Expr | None:
        weight = edge.of("W")
        if not edge.moves:
            before = "W" if edge.line in ("W_try", "W_new") else f"{edge.line}_prev"
            return edge.of(before) if before in ("W", *cls.carries) and edge.line != "dW" else ZERO
        match edge.line:
            case "W_downhill" if edge.by_gradient:
                return -edge.gradient
            case "W_downhill":
                return edge.of("W_sum") / IN_BATCH
            case "ratio":
                return ERROR_TRIED / ERROR_BEFORE
            case "W_new" if "W_try" in cls.lines:
                return weight if "rejected" in edge.case else edge.of("W_try")
            case "W_new" | "W_try":
                return weight + edge.of("dW")
        return cls.own_formula(edge)

    @classmethod
    def own_formula(cls, edge: Edge) -> Expr | None:
        """Of the lines that the rules do not share, for a weight that moves."""
        raise NotImplementedError

    @classmethod
    def hint(cls, edge: Edge) -> str:
        return f"epoch.{edge.line}"

    @classmethod
    def sentence(cls, edge: Edge) -> str:
        return f"epoch.{cls.topic(edge)}"

    @classmethod
    def topic(cls, edge: Edge) -> str:
        if edge.line == "W_new" and "W_try" in cls.lines:
            return "W_new_rejected" if "rejected" in edge.case else "W_new_accepted"
        return edge.line
