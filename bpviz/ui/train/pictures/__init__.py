"""The Train page's pictures. Each is a chart that stays, and a frame that changes by epoch."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bpviz.algebra.tree import Quantity
from bpviz.arrays import Ints
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.explain.boxes import as_text
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.insight.moments import evenly
from bpviz.insight.plane import Plane
from bpviz.ui.charts import COLOURS, MARKERS, Chart, label
from bpviz.ui.session import t, workspace

MOST_POINTS = 600
FRAME_WORK = 4_000_000  # points × weights for one frame

Table = list[Sequence[object]]
Frame = dict[int, dict[str, Any]]  # a trace's place in the chart: its values at one epoch


@dataclass(frozen=True)
class Picture:
    chart: Chart
    frame: Callable[[int, Snapshot], Frame]  # given the epoch and the network at its end
    sentence: str  # how to read it
    reading: Callable[[Snapshot], str] | None = None  # a line of figures that follows the epoch
    details: Callable[[int], None] | None = None  # draws more for one epoch, below the picture
    table: Callable[[Snapshot], Table] | None = None  # the numbers behind a picture of shades


def with_frame(chart: Chart, frame: Frame) -> Chart:
    return replace(chart, traces=[trace | frame.get(n, {}) for n, trace in enumerate(chart.traces)])


def packed(values: np.ndarray) -> dict[str, str]:
    """An array in Plotly's binary form, which is a fraction of the size of its digits."""
    small = values if values.dtype == np.uint8 else values.clip(-1e38, 1e38).astype("<f4")
    return {
        "dtype": "u1" if values.dtype == np.uint8 else "f4",
        "bdata": b64encode(small.tobytes()).decode(),
        "shape": ", ".join(map(str, values.shape)),
    }


def grid_table(run: Run, cut: Plane, layer: int) -> Callable[[Snapshot], Table]:
    """Each point of a plane, with what every unit of `layer` puts out there."""
    net = NetworkShape.of(run.plan)
    head = [*run.data.input_names, *(symbol(run, net.out(layer, n)) for n in net.units(layer))]

    def table(snapshot: Snapshot) -> Table:
        return [head, *np.hstack([cut.raw, snapshot.answers(cut.x, layer)]).tolist()]

    return table


def grid_side(run: Run, most: int) -> int:
    return int(np.clip((FRAME_WORK / run.plan.weight_count) ** 0.5, 12, most))


def symbol(run: Run, quantity: Quantity) -> str:
    view: View = workspace().view
    return as_text(Symbols(NetworkShape.of(run.plan), view)(quantity))


def name(run: Run, text: str) -> str:
    """A column or class name, ready for a chart."""
    return label(run.data.spell(text, workspace().view.lang)[:40])


def point_groups(run: Run) -> list[tuple[Ints, dict[str, Any]]]:
    """The patterns to draw, as (their places, a scatter trace without x and y), class by class.

    Training rows are filled and the others hollow. A large table is sampled.
    """
    patterns, data = run.plan.patterns, run.data
    drawn = evenly(len(patterns.rows), MOST_POINTS)
    labels = data.labels[patterns.rows[drawn]]
    groups = []
    for n, title in enumerate(data.classes or [t("train.rows")]):
        places = drawn[labels == n]
        shape = MARKERS[n % len(MARKERS)]
        trained = places < run.patterns_per_epoch
        marker = {
            "color": COLOURS[n % len(COLOURS)],
            "symbol": [shape if filled else f"{shape}-open" for filled in trained],
            "size": 8 if len(drawn) > 20 else 14,
            "line": {"color": "white", "width": np.where(trained, 0.6, 1.6).tolist()},
        }
        trace = {
            "type": "scatter",
            "mode": "markers",
            "name": name(run, title),
            "showlegend": 1 < len(data.classes or ()) <= 12,
            "marker": marker,
            "customdata": (patterns.rows[places] + 1).tolist(),
            "hovertemplate": t("player.heading.row", row="%{customdata}"),
        }
        groups.append((places, trace))
    return groups


def tinted(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
