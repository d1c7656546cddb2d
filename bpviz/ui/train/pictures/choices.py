"""The select boxes above a picture."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from bpviz.engine.run import Run
from bpviz.insight.plane import Plane, most_useful_inputs
from bpviz.ui import widgets
from bpviz.ui.session import t, workspace

T = TypeVar("T")
MOST_NAMED = 4  # held inputs in a sentence


def pick(title: str, key: str, options: Mapping[T, str], default: T) -> T:
    """Nothing is asked if there is no choice."""
    if len(options) == 1:
        return default
    return widgets.pick(t(f"train.pick.{title}"), options, key, default, filter_mode=None)


def pick_two(key: str, options: Mapping[T, str], defaults: Sequence[T]) -> tuple[T, ...]:
    """What goes across and what goes up."""
    if len(options) <= 2:
        return tuple(options)
    across = pick("across", f"{key}_across", options, defaults[0])
    others = {option: text for option, text in options.items() if option != across}
    return across, pick("up", f"{key}_up", others, defaults[defaults[1] != across])


def pick_inputs(run: Run) -> tuple[int, ...]:
    lang = workspace().view.lang
    names = {n: run.data.spell(name, lang) for n, name in enumerate(run.data.input_names)}
    return pick_two("inputs", names, most_useful_inputs(run))


def pick_target(run: Run) -> int:
    return pick("target", "target", dict(enumerate(run.data.target_names)), 0)


def pick_layer(run: Run, default: int, with_output: bool = False) -> int:
    last = len(run.plan.sizes) - 1
    layers = {n: layer_title(run, n) for n in range(1, last + with_output)}
    return pick("layer", f"layer_{default}", layers, default)


def layer_title(run: Run, layer: int) -> str:
    if layer == len(run.plan.sizes) - 1:
        return t("player.layer.output")
    return t("player.layer.hidden") + (f" {layer}" if len(run.plan.sizes) > 3 else "")


def where_held(run: Run, cut: Plane) -> str:
    view = workspace().view
    if not cut.held:
        return ""
    if len(cut.held) > MOST_NAMED:
        return " " + t("train.held_many", count=len(cut.held))
    number = view.replace(decimals=2).number
    values = (
        f"{run.data.spell(run.data.input_names[n], view.lang)} = {number(mean)}"
        for n, mean in cut.held.items()
    )
    return " " + t("train.held", values="; ".join(values))
