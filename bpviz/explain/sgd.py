"""Gradient descent with momentum, as it is explained: Δw = α δ z + μ Δw(previous)."""

from bpviz.explain.quantities import L2, declare, in_layer, setting
from bpviz.explain.tree import ZERO, Expr, Term
from bpviz.explain.update_rule import Edge, Rule

ALPHA, MOMENTUM = setting("alpha", "α"), setting("momentum", "μ")
declare("dW_prev", "weight", in_layer("previous_change"), ("previous",), "backward",
        names=("dV_prev", "dW_prev"), carried_from="dW", phase="given")  # fmt: skip


def formula(edge: Edge) -> Expr:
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


def _topic(edge: Edge) -> str:
    return f"sgd.{edge.line}" + "_by_gradient" * edge.by_gradient


def _sentence(edge: Edge) -> str:
    shows_momentum = edge.state and (edge.line == "dW" or edge.by_gradient)
    return _topic(edge) + ("_momentum" if shows_momentum else "")


def _kholis_number(edge: Edge, plain: str) -> str:
    return f"{plain}, {20 if edge.line == 'dW' else 21}" if edge.state else plain


SGD = Rule(
    settings=("alpha", "momentum"),
    state=("dW_prev",),
    state_in_use=lambda settings: ("dW_prev",) if settings.momentum > 0 else (),
    lines={"dW": "backward", "W_new": "update"},
    formula=formula,
    sentence=_sentence,
    hint=_topic,
    kholis_number=_kholis_number,
)
