"""The activation function's curve, with the current point and, going backward, its tangent."""

import math
from functools import lru_cache

from bpviz.algebra.tree import Constant, Quantity, evaluate
from bpviz.explain.boxes import as_text
from bpviz.explain.equations import ACTIVATION
from bpviz.explain.values import RunValues
from bpviz.insight.signals import OUTPUT_RANGES
from bpviz.locales import say
from bpviz.locales.numbers import plain_number
from bpviz.player.stage import Stage

LEFT, RIGHT, TOP, BOTTOM = 34, 386, 42, 232
_LEAST_REACH = {"sigmoid": 6, "bipolar_sigmoid": 6, "tanh": 3}  # of the x axis


def curve(stage: Stage, layer: int, unit: int, tangent: bool) -> str:
    net, slots, lang = stage.net, stage.slots, stage.view.lang
    function = net.activation(layer)
    net_in, out = net.net_in(layer, unit), net.out(layer, unit)
    slope = Quantity("slope", layer, None, unit)

    def draw(values: RunValues) -> str:
        x, y = values(net_in), values(out)
        if not abs(x) < 1e300:
            return ""
        reach = _reach(function, x)
        across, up = _to_screen(function, reach, x, y)
        marks = f'<path class="guide" d="M{across} {_to_screen(function, reach, 0, 0)[1]}V{up}"/>'
        if tangent:
            run = reach / 3
            ends = [_to_screen(function, reach, x + d, y + d * values(slope)) for d in (-run, run)]
            marks += f'<path class="tangent" d="M{"L".join(f"{a} {b}" for a, b in ends)}"/>'
        return f'{_axes(function, reach, lang)}{marks}<circle cx="{across}" cy="{up}" r="7"/>'

    def reading(q: Quantity, look: str, x: int, y: int, align: str) -> str:
        text = f"{as_text(stage.symbols(q))} = {slots.number(q)}"
        return f'<text class="{look}" x="{x}" y="{y}" text-anchor="{align}">{text}</text>'

    title = say(f"settings.option.{function}", lang)
    name = say("player.tangent" if tangent else "player.curve", lang, function=title)
    return (
        f'<svg class="curve" viewBox="0 0 400 280" role="img" aria-label="{name}">'
        f"{slots.add(('curve', net_in, tangent), draw)}"
        + reading(net_in, "forward", 210, 274, "middle")
        + reading(out, "forward", 6, 20, "start")
        + (reading(slope, "backward", 396, 20, "end") if tangent else "")
        + "</svg>"
    )


def _reach(function: str, x: float) -> float:
    """Half the length of the x axis, doubled until the point fits."""
    least = _LEAST_REACH.get(function, 2)
    return float(least * 2.0 ** max(0, math.ceil(math.log2(max(abs(x), 1) * 1.1 / least))))


def _y_axis(function: str, reach: float) -> tuple[float, float]:
    return OUTPUT_RANGES.get(function, (0 if function == "relu" else -reach, reach))


def _to_screen(function: str, reach: float, x: float, y: float) -> tuple[float, float]:
    low, high = _y_axis(function, reach)
    across = LEFT + (RIGHT - LEFT) * (x + reach) / (2 * reach)
    return round(across, 1), round(BOTTOM - (BOTTOM - TOP) * (y - low) / (high - low), 1)


@lru_cache(maxsize=128)
def _axes(function: str, reach: float, lang: str) -> str:
    xs = [reach * (n / 30) * abs(n / 30) for n in range(-30, 31)]  # densest where it bends
    ys = [evaluate(ACTIVATION[function](Constant(x)), lambda _: 0) for x in xs]
    points = (_to_screen(function, reach, x, y) for x, y in zip(xs, ys, strict=True))
    middle, level = _to_screen(function, reach, 0, 0)
    low, high = _y_axis(function, reach)

    def tick(value: float, x: float, y: float, align: str) -> str:
        text = plain_number(float(f"{value:.4g}"), lang)
        return f'<text class="tick" x="{x}" y="{y}" text-anchor="{align}">{text}</text>'

    return (
        f'<path class="axis" d="M{LEFT} {level}H{RIGHT}M{middle} {TOP}V{BOTTOM}"/>'
        + tick(-reach, LEFT, level + 17, "start")
        + tick(reach, RIGHT, level + 17, "end")
        + tick(high, middle - 6, TOP + 5, "end")
        + tick(low, middle - 6, BOTTOM + (17 if low == 0 else 5), "end")
        + f'<path class="function" d="M{"L".join(f"{a} {b}" for a, b in points)}"/>'
    )
