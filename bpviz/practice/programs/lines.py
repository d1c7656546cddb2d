"""A program's lines: the equations of `explain`, read over arrays.

They are the chain rule's trees for a network with one unit a layer. That unit stands for its whole
layer and for every pattern, and a Σ of products is a product of matrices.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import (
    ONE,
    Applied,
    Binary,
    Call,
    Constant,
    Expr,
    Quantity,
    Sum,
    Term,
    operands,
    rewrite,
)
from bpviz.engine.rules.sgd import ALPHA
from bpviz.explain.equations import DERIVATIVE, IN_BATCH, Equations
from bpviz.explain.network_shape import NetworkShape, ScalingForm
from bpviz.explain.notations import CHAIN_RULE
from bpviz.practice.programs import blurred
from bpviz.practice.programs.blurred import Blurred
from bpviz.practice.programs.layouts import Program

# The indices of a Σ. Any other runs over the units that feed forward.
PATTERNS, UNITS, EVERYTHING, NEXT_UNITS = "p", "c", "pc", "k"
AXES = {PATTERNS: 0, UNITS: 1, EVERYTHING: None}

Formulas = Mapping[Quantity, Expr]


def total(index: str, term: Expr) -> Sum:
    return Sum(index, term, (term,))


@dataclass(frozen=True)
class Lines:
    depth: int
    hidden: str
    output: str
    loss: str

    @cached_property
    def net(self) -> NetworkShape:
        unscaled = ScalingForm("none", (), stretched=False)
        return NetworkShape(
            (1,) * (self.depth + 1), self.hidden, self.output, self.loss, "trained",
            state=(), has_l2=False, batched=False, init="given", error_measure="mean",
            input_scaling=unscaled, target_scaling=unscaled, optimizer="sgd", as_changes=False,
        )  # fmt: skip

    def gradients(self, layer: int) -> tuple[Quantity, Quantity]:
        """dW and db."""
        return self.net.weight(layer, 1, 1, "W_grad"), self.net.weight(layer, 0, 1, "W_grad")

    @cached_property
    def sites(self) -> list[tuple[str, Quantity, Expr]]:
        """Each line's role, result and formula. A line with two has the shorter one last."""
        net, found = self.net, list[tuple[str, Quantity, Expr]]()
        define = Equations(net, CHAIN_RULE).define

        def with_slope(q: Quantity) -> Expr:
            return rewrite(define(q) or q, lambda node: (_is_slope(node) and define(node)) or node)

        for layer in range(1, net.last + 1):
            Z, A, (dW, db) = net.net_in(layer, 1), net.out(layer, 1), self.gradients(layer)
            dA, dZ = net.as_kind(A, "dE_dout"), net.as_kind(A, "dE_dnet")
            found += [("sum", Z, with_slope(Z)), ("signal", A, with_slope(A))]
            if layer == net.last and self.loss == "cross_entropy":
                # Many programs multiply the two factors out, and miss that they cancel.
                t, slope = net.target(1), DERIVATIVE["sigmoid"](Z, A)
                found.append(("error", dA, -t / A if self.output == "softmax" else (A - t) / slope))
                found.append(("delta", dZ, dA * Applied("f′", Z, slope)))
                found.append(("cancelled", dZ, with_slope(dZ)))
            else:
                found.append(("error" if layer == net.last else "back", dA, with_slope(dA)))
                found.append(("delta", dZ, with_slope(dZ)))
            found.append(("dW", dW, total(PATTERNS, dZ * net.out(layer - 1, 1)) / IN_BATCH))
            found.append(("db", db, total(PATTERNS, dZ) / IN_BATCH))
            W = net.as_kind(dW, "W")
            found.append(("update", net.as_kind(W, "W_new"), W - ALPHA * dW))
        return found

    @cached_property
    def right(self) -> Formulas:
        return {q: formula for _, q, formula in self.sites}

    @cached_property
    def reads(self) -> dict[Quantity, set[Quantity]]:
        """All that a right line rests on, itself included."""
        found: dict[Quantity, set[Quantity]] = {}

        def behind(q: Quantity) -> set[Quantity]:
            if q not in found:
                found[q] = {q}.union(*map(behind, operands(self.right.get(q, ONE))))
            return found[q]

        return {q: behind(q) for q in self.right}


def _is_slope(node: Expr) -> bool:
    return isinstance(node, Quantity) and node.name == "slope"


class Working:
    """A program's arrays, worked out on demand by the right lines."""

    def __init__(self, program: Program, lines: Lines) -> None:
        self.program, self.lines, self.alpha = program, lines, 0.0
        self._changes: Formulas = {}
        self._known: dict[Quantity, Blurred] = {}
        self._right = self

    def but(self, changes: Formulas, alpha: float = 0.0) -> "Working":
        """The same with some lines changed. What they do not reach is not worked out again."""
        other = Working(self.program, self.lines)
        other._changes, other._right, other.alpha = changes, self, alpha
        return other

    def __call__(self, q: Quantity) -> Blurred:
        if q not in self._known:
            if q not in self.lines.right:
                self._known[q] = self._given(q)
            elif self._right is not self and not self._is_reached(q):
                self._known[q] = self._right(q)
            else:
                self._known[q] = self._read(self._changes.get(q) or self.lines.right[q])
        return self._known[q]

    def _is_reached(self, q: Quantity) -> bool:
        return kind(q) == "W_new" or not self.lines.reads[q].isdisjoint(self._changes)

    def _given(self, q: Quantity) -> Blurred:
        program = self.program
        if kind(q) == "W":
            W, b = program.layers[q.layer - 1]
            return W if q.source else b or Blurred.of(0.0)
        if q.name in ("x", "t"):
            return program.X if q.name == "x" else program.Y
        counts = {IN_BATCH.name: program.count, "units": program.sizes[q.layer]}
        return Blurred.of(self.alpha if q == ALPHA else counts[q.name])

    def _read(self, expr: Expr) -> Blurred:
        grain, read = self.program.grain, self._read
        match expr:
            case Quantity():
                return self(expr)
            case Constant(value):
                return Blurred.of(value)
            case Binary("/", Call("exp", sums), Sum(index)):
                return blurred.softmax(read(sums), AXES[index], grain)
            case Binary(operator, left, right):
                return blurred.combined(operator, read(left), read(right), grain)
            case Call(function, argument):
                return blurred.through(function, read(argument), grain)
            case Applied(_, _, inner) | Term(_, inner):
                return read(inner)
            case Sum(index, _, (Binary("*", left, right),)):
                if index == PATTERNS:
                    return blurred.over_patterns(read(right), read(left), grain)
                weights = read(right).T if index == NEXT_UNITS else read(right)
                return blurred.over_units(read(left), weights, grain)
        assert isinstance(expr, Sum)
        totals = blurred.summed(read(expr.terms[0]), AXES[expr.index], grain)
        return totals.moved(lambda a: np.reshape(a, (1, -1)))
