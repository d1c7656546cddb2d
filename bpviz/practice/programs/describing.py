"""What can be said of wrong gradients without naming a mistake."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from bpviz.engine.settings import Settings
from bpviz.locales import Message
from bpviz.practice.programs.code import name_of
from bpviz.practice.programs.lines import Lines
from bpviz.practice.programs.search import VAGUE, Part, Search, are_times, best_factor, joined

FEWEST = 3  # numbers; any one or two share some factor
TINY = 1e-4  # of the largest gradient
USUAL_ENDS = (
    *(("sigmoid", "squared"), ("linear", "squared"), ("linear", "mse")),
    *(("sigmoid", "cross_entropy"), ("softmax", "cross_entropy")),
)


class Convention(NamedTuple):
    """Another way to count the same loss, which multiplies every gradient by `factor`."""

    factor: float
    form: str
    over: str  # the patterns: "averaged" or "summed"

    def told(self, of_every_layer: bool) -> Message:
        key = f"code.right_if.{self.over}" if of_every_layer else f"code.output_if.{self.over}"
        return Message(key, loss=Message(f"code.loss.{self.form}"), factor=_short(abs(self.factor)))


def _conventions(search: Search) -> Iterator[Convention]:
    count, outputs, loss = search.program.count, search.program.sizes[-1], search.lines.loss
    factors = {"same": 1.0}
    if loss in ("squared", "mse"):  # as multiples of ½ Σ(t − y)²
        sizes = {"half": 1.0, "whole": 2.0, "mean": 2 / outputs, "half_mean": 1 / outputs}
        factors = {
            name: size / sizes["half" if loss == "squared" else "mean"]
            for name, size in sizes.items()
        }
    elif loss == "cross_entropy":
        factors["per_output"] = 1 / outputs
    for over, patterns in (("averaged", 1), ("summed", count)):
        yield from (Convention(factor * patterns, name, over) for name, factor in factors.items())


def other_loss(search: Search) -> Message | None:
    """If every layer is right for the same loss under another convention."""
    fitting = (way for way in _conventions(search) if are_times(search.all_parts, way.factor))
    return next((way.told(of_every_layer=True) for way in fitting), None)


def output_convention(search: Search) -> Convention | None:
    """If the output layer is wrong only by a convention, or its sign, which may hide a mistake."""
    parts = search.parts(search.lines.depth)
    can_tell = all(part.has_its_shape for part in parts) and any(p.is_telling for p in parts)
    if search.right_layers or not can_tell:
        return None
    ways = [way._replace(factor=s * way.factor) for s in (1, -1) for way in _conventions(search)]
    return next((way for way in ways if way.factor != 1 and are_times(parts, way.factor)), None)


def too_short(search: Search) -> list[str]:
    """The dW whose own last digits are so coarse that wrong numbers might have passed too."""
    return [
        name_of(line)
        for line, theirs, right in search.all_parts
        if line.source and 0 < VAGUE * np.abs(right.value).max() < theirs.blur.min()
    ]


def other_settings(search: Search) -> list[tuple[str, Search]]:
    """Other activations and losses than those named, under which the output layer is right."""
    lines, found = search.lines, []
    named = {"hidden": lines.hidden, "output": lines.output, "loss": lines.loss}
    fields = Settings.hidden_activation, Settings.output_activation, Settings.loss
    one_changed = [
        named | {name: option}
        for name, field in zip(named, fields, strict=True)
        for option in field.options
    ]
    usual = [
        {"hidden": hidden, "output": output, "loss": loss}
        for hidden, (output, loss) in product(("sigmoid", "tanh", "relu"), USUAL_ENDS)
    ]
    for other in [*one_changed, *(each for each in usual if each not in one_changed)]:
        if other != named and go_together(other["output"], other["loss"]):
            tried = Search(search.program, Lines(lines.depth, **other), None)
            if all(part.has_its_shape and part.is_right for part in tried.parts(lines.depth)):
                changes = (
                    f'{name}="{other[name]}"' for name in named if other[name] != named[name]
                )
                found.append((", ".join(changes), tried))
    return found


def go_together(output: str, loss: str) -> bool:
    return output in ("sigmoid", "softmax") if loss == "cross_entropy" else output != "softmax"


def differences(search: Search) -> Iterator[Message]:
    """How the wrong layer differs from the right one."""
    parts = search.parts(search.layer)
    wrong = [part for part in parts if not (part.has_its_shape and part.is_right)]
    names, first = ", ".join(name_of(part.line) for part in wrong), wrong[0]
    if len(wrong) < len(parts):
        yield Message(f"code.differs.{'weights' if first.line.source else 'bias'}_alone")
    if is_transposed(first):
        yield Message("code.differs.transposed", name=name_of(first.line))
    elif any(part.theirs.shape != part.worked.shape for part in wrong):
        yield Message("code.differs.shape", names=names)
    elif not all(np.isfinite(part.theirs.value).all() for part in wrong):
        yield Message("code.differs.not_finite", names=names)
    elif not any(part.theirs.value.any() for part in wrong):
        yield Message("code.differs.zero", names=names)
        if search.program.stepped:
            yield Message("code.differs.in_place")
    else:
        yield _in_numbers(search, wrong, names)


def is_transposed(part: Part) -> bool:
    turned = part._replace(theirs=part.theirs.T)
    return turned.theirs.shape == part.worked.shape and turned.is_right


def _in_numbers(search: Search, wrong: list[Part], names: str) -> Message:
    theirs, right = joined([p.theirs.value for p in wrong]), joined([p.worked.value for p in wrong])
    factor, first = best_factor(theirs, right), wrong[0]
    if np.abs(theirs - right).max() < TINY * np.abs(right).max():
        return Message("code.differs.barely", gap=_short(float(np.abs(theirs - right).max())))
    if np.count_nonzero(right) >= FEWEST and are_times(wrong, factor):
        return Message("code.differs.factor", names=names, factor=_short(factor))
    weights = search.program.layers[search.layer - 1].W
    if first.line.source and weights.value.size >= FEWEST:
        decay = best_factor(first.theirs.value - first.worked.value, weights.value)
        value, blur = weights.times(decay)
        with_decay = first.worked._replace(value=first.worked.value + value)
        if first._replace(worked=with_decay._replace(blur=with_decay.blur + blur)).is_right:
            return Message("code.differs.decay", name=name_of(first.line), factor=_short(decay))
    count = sum(int((~part.worked.agrees(part.theirs)).sum()) for part in wrong)
    return Message("code.differs.count", count=count, total=len(theirs), names=names)


def _short(number: float) -> float:
    return float(f"{number:.4g}")
