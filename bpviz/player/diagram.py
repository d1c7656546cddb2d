"""The network as SVG. A step lights some of its parts and shows the numbers known so far."""

import math
from collections import defaultdict
from functools import partial

from bpviz.algebra.quantities import declared, is_weight, tone
from bpviz.algebra.tree import Quantity
from bpviz.explain.boxes import as_text
from bpviz.explain.mathml import anchor
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.steps import step_name
from bpviz.explain.values import RunValues
from bpviz.locales import say
from bpviz.locales.numbers import network_shape
from bpviz.player.slots import plain, shortened
from bpviz.player.stage import Stage

HEIGHT, TITLE_HEIGHT, PILL_HEIGHT, DOT = 300, 22, 27, 12
WIDE_GAP, NARROW_GAP, MARGIN = 84, 30, 14
MOST_ROOMY_UNITS = 4  # more in a layer leave no room for a name above and a δ below each


class Diagram:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.net, self.window = stage.net, stage.window
        long_symbols = bool(NOTATIONS[stage.view.notation].with_layer) or self.net.last > 2
        self.pill_width = 86 + 9 * stage.view.decimals + 22 * long_symbols
        self._left, self._right = self._columns()
        self._timeline = self._results_by_unit()

    def svg(self) -> str:
        layers = range(len(self.net.sizes))
        parts = [
            *(edge for layer in layers[1:] for edge in self._edges(layer)),
            *map(self._layer, layers),
        ]
        label = say("player.diagram", self.stage.view.lang, shape=network_shape(self.net.sizes))
        width = self._right[-1] + MARGIN
        return (
            f'<svg viewBox="0 0 {width} {HEIGHT}" role="img" aria-label="{label}">'
            f"{''.join(parts)}</svg>"
        )

    def lit(self, used: list[Quantity]) -> list[str]:
        """The edges and units that `used` belong to, and the bias unit behind a lit bias."""
        shown = [q for q in used if q in self.window and q.unit is not None]
        biases = [f"u{q.layer - 1}.0" for q in shown if q.source == 0]
        return sorted({*map(anchor, shown), *biases})

    def labels(self, index: int, used: list[Quantity]) -> list[str]:
        """At each unit, its latest forward and backward numbers as of step `index`."""
        labels = []
        for (layer, unit), results in self._timeline.items():
            latest = {tone(q): q for known_at, q in results if known_at <= index}
            forward = latest.get("forward", Quantity("idle", layer, None, unit))
            backward = latest.get("backward")
            if backward is None:
                labels.append(forward)
            elif self._is_roomy(layer):
                labels += [forward, backward]
            else:
                labels.append(forward if forward in used and backward not in used else backward)
        return [step_name(label) for label in labels]

    def close_up(self, step: Quantity, used: list[Quantity]) -> dict[str, object]:
        """The two layers that a step works between, for a screen with no room for all."""
        wide = self.window.wide
        later = max((q.layer for q in used if is_weight(q)), default=step.layer)
        later = min(max(later, wide[1]), wide[-1])
        left, right = self._left[later - 1] - MARGIN, self._right[later] + MARGIN
        return {"box": f"{left} 0 {right - left} {HEIGHT}", "layers": [later - 1, later]}

    def _results_by_unit(self) -> dict[tuple[int, int], list[tuple[int, Quantity]]]:
        results = defaultdict(list)
        for index, step in enumerate(self.stage.outline.steps):
            if is_weight(step.about) or step.about.name in ("slope", "y_real", "norm", "change"):
                continue
            result = self.stage.equations.result(step.about)
            is_layer = result.unit is None and declared(result).shape == "unit"
            for q in self.net.each_unit(result.name, result.layer) if is_layer else [result]:
                if isinstance(q.unit, int) and q.name != "t":
                    results[q.layer, q.unit].append((index, q))
        wide = self.window.wide
        return {(n, unit): results[n, unit] for n in wide for unit in self.window.units[n]}

    def _columns(self) -> tuple[list[int], list[int]]:
        left, right, x = [], [], MARGIN
        for layer in range(len(self.net.sizes)):
            wide = layer in self.window.wide
            left.append(x)
            right.append(x + (self.pill_width if wide else DOT))
            x = right[-1] + (WIDE_GAP if wide and layer + 1 in self.window.wide else NARROW_GAP)
        return left, right

    def _middle(self, layer: int) -> float:
        return (self._left[layer] + self._right[layer]) / 2

    def _y(self, layer: int, unit: int) -> float:
        top = TITLE_HEIGHT + (26 if self.net.bias != "none" and layer < self.net.last else 0)
        if unit == 0:
            return TITLE_HEIGHT + 14
        units = self.window.units[layer]
        pitch = min(96, (HEIGHT - top) / len(units))
        return round((top + HEIGHT) / 2 + pitch * (units.index(unit) - (len(units) - 1) / 2), 1)

    def _is_roomy(self, layer: int) -> bool:
        return len(self.window.units[layer]) <= MOST_ROOMY_UNITS

    def _edges(self, layer: int) -> list[str]:
        form = {"weights": "W_first", "stop": "W_new"}.get(self.stage.chapter, "W")
        sources = [*([] if self.net.bias == "none" else [0]), *self.window.units[layer - 1]]
        edges = []
        for source in sources:
            x = self._right[layer - 1] - (0 if source or layer - 1 not in self.window.wide else 11)
            for unit in self.window.units[layer]:
                weight = self.net.weight(layer, source, unit, form)
                look = self.stage.slots.add(("edge", weight), partial(_edge_look, weight))
                path = (
                    f"M{x} {self._y(layer - 1, source)}L{self._left[layer]} {self._y(layer, unit)}"
                )
                edges.append(f'<path {look} data-at="{anchor(weight)}" d="{path}"/>')
        return edges

    def _layer(self, layer: int) -> str:
        bias = self._bias(layer) if layer < self.net.last and self.net.bias != "none" else ""
        units = "".join(self._unit(layer, unit) for unit in self.window.units[layer])
        return f'<g data-layer="{layer}">{self._title(layer)}{bias}{units}</g>'

    def _title(self, layer: int) -> str:
        if layer not in self.window.wide:
            return ""
        net, units, lang = self.net, self.window.units[layer], self.stage.view.lang
        role = "input" if layer == 0 else "output" if layer == net.last else "hidden"
        title = say(f"player.layer.{role}", lang)
        title += f" {layer}" if role == "hidden" and net.last > 2 else ""
        if len(units) < net.sizes[layer]:
            title += f" · {units[0]}–{units[-1]}/{net.sizes[layer]}"
        return f'<text class="title" x="{self._middle(layer)}" y="14">{title}</text>'

    def _bias(self, layer: int) -> str:
        wide = layer in self.window.wide
        x, y = self._right[layer] - (11 if wide else DOT / 2), self._y(layer, 0)
        one = f'<text x="{x}" y="{y + 5}">1</text>' if wide else ""
        circle = f'<circle cx="{x}" cy="{y}" r="{11 if wide else 4}"/>'
        return f'<g class="unit bias" data-at="u{layer}.0">{circle}{one}</g>'

    def _unit(self, layer: int, unit: int) -> str:
        x, y, at = self._middle(layer), self._y(layer, unit), f"u{layer}.{unit}"
        if layer not in self.window.wide:
            return f'<g class="unit" data-at="{at}"><circle cx="{x}" cy="{y}" r="{DOT / 2}"/></g>'
        stage, roomy = self.stage, self._is_roomy(layer)
        name = stage.names.caption(layer, unit, self.net)
        parts = [
            f"<title>{plain(name)}</title>" if name else "",
            f'<rect x="{self._left[layer]}" y="{y - PILL_HEIGHT / 2}" width="{self.pill_width}" '
            f'height="{PILL_HEIGHT}" rx="{PILL_HEIGHT / 2}"/>',
            f'<text data-label="idle.{layer}.-.{unit}" x="{x}" y="{y + 6}">'
            f"{as_text(stage.symbols(self.net.out(layer, unit)))}</text>",
        ]
        if roomy and name:
            parts.append(
                f'<text class="name" x="{x}" y="{y - 19}">{plain(shortened(name, 20))}</text>'
            )
        for _, q in self._timeline[layer, unit]:
            below = roomy and tone(q) == "backward"
            parts.append(
                f'<text class="{tone(q)}{" below" * below}" data-label="{step_name(q)}" x="{x}" '
                f'y="{y + (30 if below else 6)}"><tspan class="symbol">{as_text(stage.symbols(q))}'
                f'</tspan><tspan dx="6">{stage.slots.number(q)}</tspan></text>'
            )
        return f'<g class="unit" data-at="{at}">{"".join(parts)}</g>'


def _edge_look(weight: Quantity, values: RunValues) -> str:
    """The scale is fixed, so that the class sees the weights grow from epoch to epoch."""
    value = values(weight)
    if math.isnan(value):  # after an overflow it has neither size nor sign
        return 'class="edge lost" stroke-width="1.2"'
    size = 1 - 2 / (abs(value) + 2)
    return f'class="edge {"minus" if value < 0 else "plus"}" stroke-width="{1.2 + 6 * size:.1f}"'
