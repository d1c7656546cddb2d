"""What one pattern hands to the next: the weights, the last Δ, and a batch's running sums."""

from collections.abc import Iterator

from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.explain.network_shape import NetworkShape, kind
from bpviz.explain.tree import ZERO, Expr, Quantity


def entering(net: NetworkShape, notation: str) -> Iterator[Quantity]:
    """The matrices that a pattern starts from."""
    forms = ["W", *["dW_prev"] * net.has_momentum]
    if net.batched:
        forms.append("W_grad_sum_prev" if notation == "setiawan" else "W_sum_prev")
    for form in forms:
        yield from (net.weight(layer, None, None, form) for layer in range(1, net.last + 1))


def entries(matrix: Quantity, net: NetworkShape) -> list[list[Quantity]]:
    """A row for each source. A bias that is not trained has a weight, but no Δ and no sum."""
    name = kind(matrix)
    sources = net.sources(matrix.layer, trained_only=name not in ("W", "W_first", "W_new"))
    return [
        [Quantity(matrix.name, matrix.layer, source, unit) for unit in net.units(matrix.layer)]
        for source in sources
        if source or name != "W_drawn"
    ]


def carried(q: Quantity, before: NetworkShape, notation: str) -> Expr:
    """An entering number, written in the quantities of the pattern before."""

    def form(name: str) -> Quantity:
        return before.weight(q.layer, q.source, q.unit, name)

    match kind(q):
        case "W":
            return form("W_new")
        case "dW_prev" if before.ends_batch:  # Setiawan goes to the new weight without naming Δ
            return form("W_new") - form("W") if notation == "setiawan" else form("dW")
        case "dW_prev":
            return q
    return ZERO if before.ends_batch else q.renamed(q.name.removesuffix("_prev"))


def patterns_before(trace: Trace, run: Run) -> int:
    """How many patterns were shown before this one, in all epochs together."""
    return (trace.epoch - 1) * run.patterns_per_epoch + trace.pattern - 1
