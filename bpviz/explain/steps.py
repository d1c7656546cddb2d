"""The steps of each chapter, in order. A step is named by the quantity that it is about.

A step without a unit covers a whole layer or matrix. Steps have the same names in every notation.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bpviz.algebra.quantities import KINDS, declared, is_weight, kind
from bpviz.algebra.tree import Quantity
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import CHAIN_RULE, NOTATIONS
from bpviz.explain.view import View


class Step(NamedTuple):
    about: Quantity
    phase: str


def chapter_steps(chapter: str, net: NetworkShape, view: View) -> list[Step]:
    """Chapters: "weights" and "scaling" come before a "pattern"; "stop" ends an epoch.

    "forward" feeds one row through a trained network, and "predict" inputs that have no target.
    """
    forward: dict[str, Iterable[Quantity]] = {"forward": _forward(net)}
    with_error = forward | {"error": [Quantity("E", net.last)]}
    chapters: dict[str, dict[str, Iterable[Quantity]]] = {
        "weights": {"weights": _first_weights(net, view)},
        "scaling": {"scaling": _scaling(net)},
        "pattern": {
            **with_error,
            "backward": _backward(net, view),
            "jacobian": _jacobian(net, view) if net.rule.uses_jacobian else [],
            "update": _epoch_end(net, view) if net.rule.by_epoch else _update(net, view),
        },
        "stop": {"stop": [Quantity("error")]},
        "forward": with_error,
        "predict": forward,
    }
    return [Step(about, phase) for phase, steps in chapters[chapter].items() for about in steps]


def shown_steps(chapter: str, net: NetworkShape, view: View) -> list[Step]:
    """The same, but a matrix notation takes a layer at a time, with the biases apart."""
    derivation = NOTATIONS[view.notation].derivation
    if not derivation.in_matrices:
        return chapter_steps(chapter, net, view)
    steps: list[Step] = []
    for about, phase in chapter_steps(chapter, net, view.replace(detail="matrix")):
        if declared(about).chapter != "pattern":
            steps.append(Step(about, phase))
        elif not (derivation.by_batch and kind(about) == "W_sum"):
            sources = [None, 0] if is_weight(about) and net.bias == "trained" else [None]
            steps += [Step(Quantity(about.name, about.layer, n), phase) for n in sources]
        if about.name == "E" and chapter == "pattern" and derivation.by_batch and net.batched:
            steps.append(Step(about.renamed("cost"), phase))
    return list(dict.fromkeys(steps))


def step_kind(line: Quantity, net: NetworkShape, view: View) -> str:
    """The kind of step that works out a line of any notation, or its counterpart."""
    derivation, name = NOTATIONS[view.notation].derivation, kind(line)
    is_own_step = name == "W_grad" and net.rule.by_epoch
    if not is_own_step:
        name = next((step for step, result in CHAIN_RULE.results.items() if result == name), name)
    if derivation.by_batch and net.batched:
        is_gradient = name in ("W_sum", "W_grad") or (name == "dW" and not net.rule.by_epoch)
        return "W_grad_mean" if is_gradient else name
    return "dW" if name == "W_grad_mean" and not net.batched else name


def epoch_end_lines(net: NetworkShape) -> list[str]:
    """The kinds of step that only an epoch's last pattern has."""
    if not (net.rule.by_epoch and net.ends_batch):
        return []
    return [*["Je"] * net.rule.uses_jacobian, *net.rule.lines]


def cells(step: Quantity, net: NetworkShape) -> list[Quantity]:
    """The single numbers that a step covers, unit by unit."""
    if not is_weight(step) or step.unit is not None:
        return [step]
    by_unit = (q for column in zip(*net.entries(step), strict=True) for q in column)
    return [q for q in by_unit if declared(q).chapter == "weights" or not net.is_fixed(q)]


def step_name(step: Quantity) -> str:
    """quantity.layer.source.unit, as links spell it: "z_in.1.-.2", "dW.2.0.3"."""
    parts = step.name, step.layer, step.source, step.unit
    return ".".join("-" if part is None else str(part) for part in parts)


def parse_step(text: str) -> Quantity | None:
    found = parse_quantity(text)
    return found if found and found.name in KINDS and declared(found).chapter else None


def parse_quantity(text: str) -> Quantity | None:
    """Undoes `step_name`, for any quantity."""
    found = re.fullmatch(r"(\w+)\.(\d)\.(-|\d{1,3})\.(-|\d{1,3})", text, re.ASCII)
    if not found:
        return None
    source, unit = (None if part == "-" else int(part) for part in found.group(3, 4))
    return Quantity(found[1], int(found[2]), source, unit)


def _matrix(kind: str, net: NetworkShape, layer: int, view: View) -> list[Quantity]:
    whole = net.weight(layer, None, None, kind)
    return cells(whole, net) if view.detail == "weight" else [whole]


def _first_weights(net: NetworkShape, view: View) -> Iterator[Quantity]:
    for layer in range(1, net.last + 1):
        if net.is_rescaled(layer):
            yield from (Quantity("beta", layer), net.weight(layer, None, None, "W_drawn"))
            yield from net.each_unit("norm", layer)
            yield from _matrix("W_first", net, layer, view)
        else:
            yield net.weight(layer, None, None, "W_first")


def _scaling(net: NetworkShape) -> Iterator[Quantity]:
    if net.as_changes:
        yield from net.each_unit("change", 0) + net.each_unit("change", net.last)
    yield from net.each_unit("scale", 0)
    if net.before_scaling(net.last):
        yield from net.each_unit("scale", net.last)


def _forward(net: NetworkShape) -> Iterator[Quantity]:
    yield Quantity("x")
    for layer in range(1, net.last + 1):
        yield from net.each_unit("net_in", layer) + net.each_unit("out", layer)
    if net.before_scaling(net.last):
        yield from net.each_unit("y_real", net.last)


def _backward(net: NetworkShape, view: View) -> Iterator[Quantity]:
    derivation = NOTATIONS[view.notation].derivation
    of_rule = [name for name, phase in net.rule.lines.items() if phase == "backward"]
    of_weights = [*derivation.weight_steps, *of_rule]
    if derivation.by_batch and net.batched:  # the gradient is the batch's, not a pattern's
        of_weights = [
            "W_sum",
            *["W_grad_mean"] * net.ends_batch,
            *(n for n in of_rule if n != "dW"),
        ]
    for layer in range(net.last, 0, -1):
        if layer < net.last or (derivation.by_gradient and net.loss != "cross_entropy"):
            yield from net.each_unit("delta_in", layer)
            if derivation.by_gradient:
                yield from net.each_unit("slope", layer)
        yield from net.each_unit("delta", layer)
        for name in dict.fromkeys(of_weights):
            if name == "dW" and net.rule.by_epoch:  # that name is kept for the epoch's Δ
                yield from _matrix("W_grad", net, layer, view)
            elif name != "W_sum" or net.batched:
                yield from _matrix(name, net, layer, view)


def _jacobian(net: NetworkShape, view: View) -> Iterator[Quantity]:
    for layer in range(net.last, 0, -1):
        yield from net.each_unit("dy_dnet", layer)
        yield from _matrix("W_J", net, layer, view)


def _epoch_end(net: NetworkShape, view: View) -> Iterator[Quantity]:
    """Only the last pattern has these steps. Each covers all layers before the next begins."""
    for name in epoch_end_lines(net):
        if KINDS[name].shape == "single":
            yield Quantity(name, net.last)
        else:
            for layer in range(net.last, 0, -1):
                yield from _matrix(name, net, layer, view)


def _update(net: NetworkShape, view: View) -> Iterator[Quantity]:
    for layer in range(net.last, 0, -1):
        for name in (name for name, phase in net.rule.lines.items() if phase == "update"):
            yield from _matrix(name, net, layer, view)
