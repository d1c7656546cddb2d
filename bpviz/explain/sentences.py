"""The one sentence that says what a step means, and the equation that it cites."""

from bpviz.algebra.quantities import declared, is_weight, kind
from bpviz.algebra.tree import Index, Quantity
from bpviz.explain.boxes import as_text
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS, Derivation
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.locales import Message, say

_KHOLIS_NUMBERS = {"beta": "1", "V_drawn": "2", "norm": "3", "z_in": "6", "z": "7", "y_in": "8"}
_KHOLIS_NUMBERS |= {"y": "9", "delta_k": "10", "dW": "11", "delta_in": "13", "delta_j": "14"}
_KHOLIS_NUMBERS |= {"dV": "15", "W_new": "17", "V_new": "18", "E": "19", "error": "19"}


def sentence(step: Quantity, net: NetworkShape, view: View, column: str = "") -> str:
    """`column` is the name of the input or target that the step is about, if it is about one."""
    symbols, named = Symbols(net, view), {"E": "E", "m": "units", "B": "in_batch", "rate": "alpha"}
    text = say(
        f"steps.{_topic(step, net, view.notation)}",
        view.lang,
        who=_named("unit", step.layer, step.unit, net),
        layer=_named("layer", step.layer, None, net),
        which=_which_weights(step, net) if is_weight(step) else "",
        column=column,
        function=Message(f"settings.option.{net.activation(step.layer)}"),
        count=net.columns.size,
        **{blank: as_text(symbols(Quantity(name, net.last))) for blank, name in named.items()},
    )
    return text[0].upper() + text[1:] if text[0].isascii() else text  # δ must not become Δ


def citation(step: Quantity, net: NetworkShape, view: View) -> str:
    """What the notation's own source calls the step's equation, if anything."""
    if number := _kholis_number(step, net, view):
        return say("steps.source.kholis", view.lang, number=number)
    is_gradient = kind(equations(net, view.notation).result(step)) == "W_grad"
    name = step.name if not is_gradient else "bias" if step.source == 0 else "weights"
    return NOTATIONS[view.notation].cites.get(name, "")


def _kholis_number(step: Quantity, net: NetworkShape, view: View) -> str:
    """The number of the step's equation in Kholis (2015), or "" if the paper does not have it."""
    worked, number = equations(net, view.notation), _KHOLIS_NUMBERS.get(step.name, "")
    output, bias = step.layer == net.last, step.source == 0
    if not NOTATIONS[view.notation].cites_kholis:
        return ""
    match kind(step):
        case "E" | "error" | "delta" if (output or step.name == "error") and net.loss != "squared":
            return ""
        case "delta_in" if output:
            return ""
        case "out" if net.activation(step.layer) == "softmax":
            return ""
        case "W_first" if net.is_rescaled(step.layer):
            return "5" if bias else "4" if step.unit or net.bias == "none" else "4, 5"
        case "dW" if worked.waits(step):
            return ""
        case "dW" if bias:
            number = "12" if output else "16"
    edge = worked.edge(worked.result(step))
    return net.rule.kholis_number(edge, number) if edge else number


def _topic(step: Quantity, net: NetworkShape, notation: str) -> str:
    name, output, worked = kind(step), step.layer == net.last, equations(net, notation)
    derivation = worked.derivation
    if worked.waits(step):
        return "say.waits"
    if edge := worked.edge(worked.result(step)):
        return net.rule.sentence(edge)
    if derivation.in_matrices and (topic := _matrix_topic(worked.result(step), net, derivation)):
        return f"matrices.{topic}"
    match name:
        case "delta" if output and net.loss == "cross_entropy":
            return f"{derivation.name}.delta_cross_entropy"
        case "delta" if output and net.loss == "mae" and not derivation.by_gradient:
            return f"{derivation.name}.delta_mae"
        case "delta" | "delta_in" if output:
            return f"{derivation.name}.{name}_output"
        case "W_grad":
            return f"{derivation.name}.dW"
        case "dy_dnet" | "W_J" | "Je":
            return f"epoch.{name}" + "_output" * (output and name == "dy_dnet")
        case _ if declared(step).phase == "backward":
            return f"{derivation.name}.{name}"
        case "change" if output:
            return "say.change_of_target"
        case "y_real" if net.as_changes:
            return "say.y_real_change"
        case "scale" if net.as_changes and not net.scaling(step.layer).constant[0]:
            return f"say.scale_change_{net.scaling(step.layer).method}"
        case "scale":
            form = net.scaling(step.layer)
            constant = isinstance(step.unit, int) and form.constant[step.unit - 1]
            return "say.scale_constant" if constant else f"say.scale_{form.method}"
        case "W_first" if net.is_rescaled(step.layer):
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


def _matrix_topic(result: Quantity, net: NetworkShape, derivation: Derivation) -> str:
    """Where a matrix notation's sentence is not simply named after the step."""
    many = net.columns.size > 1
    match kind(result):
        case "x":
            return "x_batch" if many else "x_alone" if derivation.by_batch else "x"
        case "net_in":
            return "net_in_no_bias" if net.bias == "none" else "net_in" + "_batch" * many
        case "cost":
            return "cost"
        case "E" if many:
            return "E_batch"
        case "W_grad" | "W_grad_mean":
            form = "_batch" if many else "_alone" if derivation.by_batch else ""
            return ("db" if result.source == 0 else "dW") + form
    return ""


def _named(noun: str, layer: int, unit: Index | None, net: NetworkShape) -> Message:
    """A "unit" or a "layer", in words."""
    if noun == "unit" and unit is None:
        return Message("steps.unit.each", layer=_named("layer", layer, None, net))
    role = "input" if layer == 0 else "output" if layer == net.last else "hidden"
    role = "deep" if role == "hidden" and net.last > 2 else role
    return Message(f"steps.{noun}.{role}", unit=unit, layer=layer)


def _which_weights(step: Quantity, net: NetworkShape) -> Message:
    if step.unit is None:
        key = "steps.which.biases" if step.source == 0 else "steps.which.all"
        return Message(key, layer=_named("layer", step.layer, None, net))
    into = _named("unit", step.layer, step.unit, net)
    if step.source == 0:
        return Message("steps.which.bias", into=into)
    source = _named("unit", step.layer - 1, step.source, net)
    return Message("steps.which.one", into=into, source=source)
