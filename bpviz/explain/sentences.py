"""The one sentence that says what a step means."""

from bpviz.explain.network_shape import NetworkShape, is_weight, kind
from bpviz.explain.tree import Quantity
from bpviz.explain.view import View
from bpviz.locales import Message, say

_TOLD_OTHERWISE_BY_SETIAWAN = {"delta_in", "slope", "delta", "dW", "W_sum", "W_new"}


def sentence(step: Quantity, net: NetworkShape, view: View, column: str = "") -> str:
    """`column` is the name of the input or target that the step is about, if it is about one."""
    text = say(
        f"steps.{_topic(step, net, view.notation)}",
        view.lang,
        who=_unit_name(step.layer, step.unit, net),
        layer=layer_name(step.layer, net),
        which=_which_weights(step, net) if is_weight(step) else "",
        column=column,
        function=Message(f"settings.option.{net.activation(step.layer)}"),
    )
    return text[0].upper() + text[1:] if text[0].isascii() else text  # δ must not become Δ


def layer_name(layer: int, net: NetworkShape) -> Message:
    return Message(f"steps.layer.{_role(layer, net)}", layer=layer)


def _topic(step: Quantity, net: NetworkShape, notation: str) -> str:
    name, output = kind(step), step.layer == net.last
    if name in _TOLD_OTHERWISE_BY_SETIAWAN:
        waits = not net.ends_batch and (name == "W_new" or (name, notation) == ("dW", "kholis"))
        if waits:
            return "say.waits"
        if name == "delta" and output and net.loss == "cross_entropy":
            return f"{notation}.delta_cross_entropy"
        if name == "delta" and output and (notation, net.loss) == ("kholis", "mae"):
            return "kholis.delta_mae"
        if name == ("dW" if notation == "kholis" else "W_new") and net.has_momentum:
            return f"{notation}.{name}_momentum"
        return f"{notation}.{name}" + ("_output" if output and name.startswith("delta") else "")
    match name:
        case "scale":
            form = net.scaling(step.layer)
            constant = isinstance(step.unit, int) and form.constant[step.unit - 1]
            return "say.scale_constant" if constant else f"say.scale_{form.method}"
        case "W_first" if net.init == "nguyen_widrow" and not output:
            if step.source == 0:
                return "say.first_bias"
            with_bias = step.unit is None and net.bias != "none"
            return "say.first_scaled_with_bias" if with_bias else "say.first_scaled"
        case "W_first":
            return f"say.first_{'random' if net.init == 'nguyen_widrow' else net.init}"
        case "net_in" if net.bias == "none":
            return "say.net_in_no_bias"
        case "out" if net.activation(step.layer) in ("softmax", "linear", "relu"):
            return f"say.out_{net.activation(step.layer)}"
        case "E":
            return f"say.E_{net.loss}" + ("_saturated" if net.saturated else "")
        case "error":
            return f"say.error_{net.error_measure}"
    return f"say.{name}"


def _role(layer: int, net: NetworkShape) -> str:
    if 0 < layer < net.last:
        return "hidden" if net.last == 2 else "deep"
    return "output" if layer else "input"


def _unit_name(layer: int, unit: int | str | None, net: NetworkShape) -> Message:
    return Message(f"steps.unit.{_role(layer, net)}", unit=unit, layer=layer)


def _which_weights(step: Quantity, net: NetworkShape) -> Message:
    if step.unit is None:
        return Message("steps.which.all", layer=layer_name(step.layer, net))
    into = _unit_name(step.layer, step.unit, net)
    if step.source == 0:
        return Message("steps.which.bias", into=into)
    return Message(
        "steps.which.one", into=into, source=_unit_name(step.layer - 1, step.source, net)
    )
