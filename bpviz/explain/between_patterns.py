"""What one pattern hands to the next: the weights, the rule's state, and a batch's running sums."""

from bpviz.algebra.quantities import declared, kind
from bpviz.algebra.tree import ZERO, Expr, Quantity
from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS


def entering(net: NetworkShape, notation: str) -> list[Quantity]:
    """The matrices that a pattern starts from."""
    running_sum = "W_grad_sum_prev" if NOTATIONS[notation].derivation.by_gradient else "W_sum_prev"
    kinds = ["W", *net.state, *[running_sum] * net.batched]
    return [net.weight(n, None, None, name) for name in kinds for n in range(1, net.last + 1)]


def carried(q: Quantity, before: NetworkShape, notation: str) -> Expr:
    """An entering number, written in the quantities of the pattern before."""
    source = before.as_kind(q, declared(q).carried_from)
    if kind(q) == "W":
        return q if before.rule.by_epoch and not before.ends_batch else source
    if kind(q) not in before.rule.carries:  # a running sum starts anew with each batch
        return ZERO if before.ends_batch else source
    if not before.ends_batch:
        return q
    if equations(before, notation).result(source) != source:  # the chain rule has no line for Δ
        return before.as_kind(q, "W_new") - before.as_kind(q, "W")
    return source


def patterns_before(trace: Trace, run: Run) -> int:
    """How many patterns were shown before this one, in all epochs together."""
    return (trace.epoch - 1) * run.patterns_per_epoch + trace.pattern - 1
