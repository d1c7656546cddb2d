"""Levenberg-Marquardt as MATLAB has it: solve (JᵀJ/N + damping·I) Δ = Jᵀe/N, with J = ∂y/∂w."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from bpviz.algebra.tree import Binary, Constant, Expr, Quantity
from bpviz.arrays import Floats
from bpviz.engine import backprop, whole_batch
from bpviz.engine.epoch_rule import (
    IN_BATCH,
    EpochRule,
    Solving,
    Try,
    measured,
    named_setting,
    of_state,
    single_line,
)
from bpviz.engine.memory import Memory
from bpviz.engine.update_rule import MAX_WORK, Edge
from bpviz.errors import InputError
from bpviz.fields import Number

MOST_WEIGHTS = 2500  # JᵀJ and its factor then take 100 MB
BLOCK_NUMBERS = 500_000  # of J that are held at once
LAPACK_SPEED = 50  # operations in the time that backpropagation takes for one row and weight
LEAST_DAMPING = 1e-20
EPSILON = 2.0**-52
CORNER = 3  # weights that the steps show of JᵀJ

DAMPING, DAMPING_INC, DAMPING_DEC, _ = map(
    named_setting, ("damping", "damping_inc", "damping_dec", "damping_max")
)
DAMPING_NOW = measured("damping_now", of_state("rate"), ("word", "damping"),
                       carried_from="damping_new")  # fmt: skip
RETRIES = measured("retries", lambda at, n: len(at.trace.solving.tries) - 1, "f")
single_line("JJ", lambda at, n: at.trace.solving.jj[0, 0], ("corner", "J"))
single_line(
    "damped",
    lambda at, n: at.trace.solving.jj[0, 0] / at.trace.in_batch / at.trace.y.size
    + at.trace.state["rate"],
    ("corner", ""),
)  # fmt: skip
single_line("damping_used", lambda at, n: at.trace.solving.tries[-1].damping,
            ("note", "damping", "tried"))  # fmt: skip
single_line("damping_new", of_state("rate_new"), ("note", "damping", "new"))


class Trainlm(EpochRule):
    damping = Number(0.001, LEAST_DAMPING, 1e30)
    damping_inc = Number(10.0, 1.1, 1e6)  # above 1, or an epoch's tries would never end
    damping_dec = Number(0.1, 0, 1, "(]")
    damping_max = Number(1e10, LEAST_DAMPING, 1e30)
    defaults: ClassVar[Mapping[str, object]] = {**EpochRule.defaults, "min_grad": 1e-7}
    lines: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("JJ", "damped", "damping_used", "dW", "W_try", "ratio", "W_new", "damping_new"), "update"
    )
    adapts = "damping"
    uses_jacobian = True

    @classmethod
    @np.errstate(all="ignore")
    def solver(cls, memory: Memory) -> Solving:
        state, sizes = memory.rule[0], memory.measured["count"].tolist()
        count = int(memory.bounds[1]) * sizes[-1]  # N
        je = np.empty(_trained(sizes, memory.setup.train_bias))
        whole_batch.begin_tries(memory, je)
        if memory.setup.loss == backprop.MSE:  # its δ have the factor 2/m
            je *= sizes[-1] / 2
        jj = _jacobian_squared(memory, len(je), sizes[-1])
        corner, system = jj[:CORNER, :CORNER].copy(), _System(jj, je, count)

        damping = state["rate"] = float(state["damping" if state["steps"] == 1 else "rate_new"])
        tries, fell = [], False
        while not fell and damping <= state["damping_max"]:
            step = system.solved(damping)
            error = whole_batch.try_step(memory, np.zeros_like(je) if step is None else step)
            tries.append(Try(damping, None if step is None else error))
            fell = bool(error < state["error_before"])
            damping *= float(state["damping_dec" if fell else "damping_inc"])
        if not fell:
            whole_batch.undo_step(memory)
        state["rate_new"], state["error_tried"] = max(damping, LEAST_DAMPING), error
        state["rejected"] = len(tries) - fell
        return Solving(corner, je[:CORNER].copy(), tuple(tries))

    @classmethod
    def epoch_work(cls, sizes: Sequence[int], rows: int) -> int:
        """JᵀJ, and two tries, which is what an epoch takes on average."""
        weights, rows_of_j = _trained(sizes, True), rows * sizes[-1]
        algebra = rows_of_j * weights**2 + 2 * weights**3 // 3
        return super().epoch_work(sizes, rows + rows_of_j) + algebra // LAPACK_SPEED

    @classmethod
    def check(cls, settings: Any, sizes: Sequence[int], patterns: int) -> None:
        if settings.loss not in ("mse", "squared"):
            raise InputError("errors.optimizer.loss", optimizer=cls.name, loss=settings.loss)
        super().check(settings, sizes, patterns)
        if settings.damping > settings.damping_max:
            raise InputError("errors.optimizer.damping")
        weights, work = _trained(sizes, True), cls.epoch_work(sizes, patterns)
        if weights > MOST_WEIGHTS:
            raise InputError("errors.optimizer.too_wide", weights=weights, most=MOST_WEIGHTS)
        if settings.max_epochs * work > MAX_WORK:
            sizes_told = {"epochs": settings.max_epochs, "rows": patterns, "weights": weights}
            raise InputError("errors.optimizer.too_long", **sizes_told, fits=MAX_WORK // work)

    @classmethod
    def case(cls, state: Mapping[str, float]) -> tuple[str, ...]:
        fell = state["error_tried"] < state["error_before"]
        return (*super().case(state), "fell" if fell else "rejected")

    @classmethod
    def own_formula(cls, edge: Edge) -> Expr | None:
        """None for JᵀJ and for the solved step, which LAPACK works out."""
        damping = DAMPING if "first" in edge.case else DAMPING_NOW
        match edge.line:
            case "damped":
                outputs: Quantity = edge.of("units")
                return edge.of("JJ") / (IN_BATCH * outputs) + damping
            case "damping_used":
                return damping * DAMPING_INC**RETRIES
            case "damping_new" if "fell" in edge.case:
                return Binary("max", DAMPING_DEC * edge.of("damping_used"), Constant(LEAST_DAMPING))
            case "damping_new":
                return DAMPING_INC * edge.of("damping_used")
        return None

    @classmethod
    def topic(cls, edge: Edge) -> str:
        if edge.line == "damping_new":
            return "damping_fell" if "fell" in edge.case else "damping_rejected"
        return "dW_solved" if edge.line == "dW" else super().topic(edge)


def _trained(sizes: Sequence[int], with_biases: bool) -> int:
    return sum((sources + with_biases) * units for sources, units in pairwise(sizes))


def _jacobian_squared(memory: Memory, weights: int, outputs: int) -> Floats:
    """The upper triangle of JᵀJ, summed over blocks of patterns."""
    from scipy.linalg.blas import dsyrk  # slow to import, and no other rule needs it

    patterns, block = int(memory.bounds[1]), max(8, BLOCK_NUMBERS // (weights * outputs) // 8 * 8)
    jj: Floats = np.zeros((weights, weights), order="F")
    for start in range(0, patterns, block):
        stop = min(start + block, patterns)
        columns = np.empty((weights, outputs, stop - start))
        whole_batch.fill_jacobian(memory, start, stop, columns)
        jj = dsyrk(1.0, columns.reshape(weights, -1).T, 1.0, jj, trans=1, overwrite_c=1)
    return jj


class _System:
    """(JᵀJ/N + damping·I) Δ = Jᵀe/N, for any damping. Only the upper triangle is kept."""

    def __init__(self, jj: Floats, je: Floats, count: int) -> None:
        self.left, self.right = np.divide(jj, count, out=jj), je / count
        sizes = np.abs(self.left)
        self._norm = float((sizes.sum(0) + sizes.sum(1) - sizes.diagonal()).max())

    def solved(self, damping: float) -> Floats | None:
        """Δ, by Cholesky's method. None if the system is too near singular for floats."""
        from scipy.linalg.lapack import dpocon, dposv

        size, norm = len(self.right), self._norm + damping
        if not math.isfinite(norm):
            return None
        damped = self.left.copy("F")
        damped.ravel("F")[:: size + 1] += damping
        factor, step, failed = dposv(damped, self.right, overwrite_a=1)
        if failed:
            return None
        # No eigenvalue is below the damping, so only a tiny one needs the condition estimated.
        is_sound = damping > size * EPSILON * norm or dpocon(factor, norm)[0] >= EPSILON
        return step if is_sound else None
