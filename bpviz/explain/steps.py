"""The order of the story. A step is named by the quantity that it is about.

A step without a unit covers a whole layer or matrix. Steps have the same names in both notations.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bpviz.explain.network_shape import NetworkShape, is_weight, kind
from bpviz.explain.tree import Quantity
from bpviz.explain.view import View


class Step(NamedTuple):
    about: Quantity
    phase: str


def chapter_steps(chapter: str, net: NetworkShape, view: View) -> list[Step]:
    """Chapters: "weights" and "scaling" come before a "pattern"; "stop" ends an epoch.

    "forward" feeds one row through a trained network, and "predict" inputs that have no target.
    """
    chapters: dict[str, dict[str, Iterable[Quantity]]] = {
        "weights": {"weights": _first_weights(net, view)},
        "scaling": {"scaling": _scaling(net)},
        "pattern": {
            "forward": _forward(net),
            "error": [Quantity("E", net.last)],
            "backward": _backward(net, view),
            "update": _update(net, view),
        },
        "stop": {"stop": [Quantity("error")]},
        "forward": {"forward": _forward(net), "error": [Quantity("E", net.last)]},
        "predict": {"forward": _forward(net)},
    }
    return [Step(about, phase) for phase, steps in chapters[chapter].items() for about in steps]


def chapter_of(step: Quantity) -> str:
    if kind(step) in ("beta", "W_drawn", "norm", "W_first"):
        return "weights"
    return {"scale": "scaling", "error": "stop"}.get(step.name, "pattern")


def cells(step: Quantity, net: NetworkShape) -> list[Quantity]:
    """The single numbers that a step covers."""
    if not is_weight(step) or step.unit is not None:
        return [step]
    sources = net.sources(step.layer, trained_only=chapter_of(step) == "pattern")
    return [
        Quantity(step.name, step.layer, source, unit)
        for unit in net.units(step.layer)
        for source in sources
        if source or kind(step) != "W_drawn"
    ]


def step_name(step: Quantity) -> str:
    """quantity.layer.source.unit, as links spell it: "z_in.1.-.2", "dW.2.0.3"."""
    parts = step.name, step.layer, step.source, step.unit
    return ".".join("-" if part is None else str(part) for part in parts)


def parse_step(text: str) -> Quantity | None:
    found = parse_quantity(text)
    return found if found and kind(found) in _KNOWN else None


def parse_quantity(text: str) -> Quantity | None:
    """Undoes `step_name`, also for Setiawan's lines, which are no steps of their own."""
    found = re.fullmatch(r"(\w+)\.(\d)\.(-|\d{1,3})\.(-|\d{1,3})", text, re.ASCII)
    if not found:
        return None
    source, unit = (None if part == "-" else int(part) for part in found.group(3, 4))
    return Quantity(found[1], int(found[2]), source, unit)


def kholis_number(step: Quantity, net: NetworkShape, view: View) -> str:
    """The number of the step's equation in Kholis (2015), or "" if the paper does not have it."""
    output, bias = step.layer == net.last, step.source == 0
    match kind(step):
        case "dW" if net.ends_batch or view.notation == "setiawan":
            plain = ("12" if bias else "11") if output else ("16" if bias else "15")
            return f"{plain}, 20" if net.has_momentum and view.notation == "kholis" else plain
        case "W_new":
            return ("17" if output else "18") + (", 21" if net.has_momentum else "")
        case "E" | "error" | "delta" if (output or step.name == "error") and net.loss != "squared":
            return ""
        case "delta_in" if output:
            return ""
        case "out" if net.activation(step.layer) == "softmax":
            return ""
        case "W_first" if net.init == "nguyen_widrow" and not output:
            return "5" if bias else "4" if step.unit or net.bias == "none" else "4, 5"
    return _NUMBERS.get(step.name, "")


_NUMBERS = {
    "beta": "1",
    "V_drawn": "2",
    "norm": "3",
    "z_in": "6",
    "z": "7",
    "y_in": "8",
    "y": "9",
    "delta_k": "10",
    "delta_in": "13",
    "delta_j": "14",
    "E": "19",
    "error": "19",
}
_KNOWN = {
    *("beta", "W_drawn", "norm", "W_first", "scale", "x", "net_in", "out", "y_real", "E"),
    *("delta_in", "slope", "delta", "W_sum", "dW", "W_new", "error"),
}


def _each_unit(name: str, net: NetworkShape, layer: int) -> Iterator[Quantity]:
    return (Quantity(name, layer, None, unit) for unit in net.units(layer))


def _matrix(form: str, net: NetworkShape, layer: int, view: View) -> list[Quantity]:
    whole = net.weight(layer, None, None, form)
    return cells(whole, net) if view.detail == "weight" else [whole]


def _first_weights(net: NetworkShape, view: View) -> Iterator[Quantity]:
    for layer in range(1, net.last + 1):
        if net.init == "nguyen_widrow" and layer < net.last:
            yield Quantity("beta", layer)
            yield Quantity("V_drawn", layer)
            yield from _each_unit("norm", net, layer)
            yield from _matrix("W_first", net, layer, view)
        else:
            yield net.weight(layer, None, None, "W_first")


def _scaling(net: NetworkShape) -> Iterator[Quantity]:
    yield from _each_unit("scale", net, 0)
    if net.target_scaling.method != "none":
        yield from _each_unit("scale", net, net.last)


def _forward(net: NetworkShape) -> Iterator[Quantity]:
    yield Quantity("x")
    for layer in range(1, net.last + 1):
        yield from (net.net_in(layer, unit) for unit in net.units(layer))
        yield from (net.out(layer, unit) for unit in net.units(layer))
    if net.target_scaling.method != "none":
        yield from _each_unit("y_real", net, net.last)


def _backward(net: NetworkShape, view: View) -> Iterator[Quantity]:
    by_factors = view.notation == "setiawan"
    for layer in range(net.last, 0, -1):
        hidden = layer < net.last
        if hidden or (by_factors and net.loss != "cross_entropy"):
            yield from _each_unit("delta_in", net, layer)
            if by_factors:
                yield from _each_unit("slope", net, layer)
        yield from (net.delta(layer, unit) for unit in net.units(layer))
        # Kholis sums δ·z and then makes Δ; Setiawan makes each gradient and then sums them.
        forms = (["dW", "W_sum"] if by_factors else ["W_sum", "dW"]) if net.batched else ["dW"]
        for form in forms:
            yield from _matrix(form, net, layer, view)


def _update(net: NetworkShape, view: View) -> Iterator[Quantity]:
    for layer in range(net.last, 0, -1):
        yield from _matrix("W_new", net, layer, view)
