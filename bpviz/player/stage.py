"""All that one page of the player is drawn from: the network, its steps, names and symbols."""

from dataclasses import dataclass

from bpviz.algebra.tree import Quantity
from bpviz.engine.run import Run
from bpviz.explain.equations import equations
from bpviz.explain.matrices import TurnedTo
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.player.outline import outline
from bpviz.player.slots import Slots


@dataclass(frozen=True)
class Names:
    """What the input and output units stand for. These are the user's text: escape them."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    @classmethod
    def of(cls, run: Run, lang: str) -> "Names":
        data = run.data
        outputs = data.classes[-run.plan.sizes[-1] :] if data.classes else data.target_names
        if data.classes and len(outputs) == 1 and outputs[0].isdigit():
            outputs = data.target_names  # "XOR", not "1"
        return cls(
            tuple(data.spell(name, lang) for name in data.input_names),
            tuple(data.spell(name, lang) for name in outputs),
        )

    def of_unit(self, layer: int, unit: int, net: NetworkShape) -> str:
        if 0 < layer < net.last:
            return ""
        return (self.outputs if layer else self.inputs)[unit - 1]

    def of_step(self, step: Quantity, net: NetworkShape) -> str:
        if isinstance(step.unit, int):
            return self.of_unit(step.layer, step.unit, net)
        return "”, “".join(self.outputs)  # a whole layer's; the sentence has the outer quotes

    def caption(self, layer: int, unit: int, net: NetworkShape) -> str:
        """The name, unless it only repeats the symbol, as "x1" does."""
        name = self.of_unit(layer, unit, net)
        return "" if name in (f"x{unit}", f"t{unit}") else name


class Stage:
    def __init__(
        self, chapter: str, net: NetworkShape, view: View, names: Names, n: int, turned_to: TurnedTo
    ) -> None:
        """For page `n` of the chapter, from 0."""
        self.turned_to = turned_to
        self.chapter, self.net, self.view, self.names = chapter, net, view, names
        self.equations, self.symbols = equations(net, view.notation), Symbols(net, view)
        self.outline, self.slots = outline(chapter, net, view), Slots(view)
        self.window, self.steps = self.outline.pages[n]
