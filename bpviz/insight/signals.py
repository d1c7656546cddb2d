"""How large δ is in each layer, and how many units have stopped passing it on."""

from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.snapshot import Snapshot
from bpviz.insight.moments import evenly

SAMPLED_PATTERNS = 15
SATURATED = 0.02  # of a squashing function's range, from either end
OUTPUT_RANGES = {"sigmoid": (0.0, 1.0), "bipolar_sigmoid": (-1.0, 1.0), "tanh": (-1.0, 1.0)}


class LayerHealth(NamedTuple):
    saturated: float | None  # the share of its outputs, for a squashing function
    dead: int | None  # ReLU units that are 0 for every pattern


def delta_sizes(run: Run, epochs: list[int]) -> Floats:
    """[epoch, layer]: the mean |δ| over patterns spread through each epoch, as they trained."""
    patterns = (evenly(run.patterns_per_epoch, SAMPLED_PATTERNS) + 1).tolist()
    sizes = [
        [np.abs(layer.delta).sum() / len(layer.delta) for layer in trace.layers]
        for trace in run.traces(epochs, patterns)
    ]
    means: Floats = np.reshape(sizes, (len(epochs), len(patterns), -1)).mean(axis=1)
    return means


def layer_health(snapshot: Snapshot, layer: int) -> LayerHealth:
    patterns, function = snapshot.plan.patterns, snapshot.plan.settings.hidden_activation
    outputs = snapshot.answers(patterns.x[patterns.part("train")], layer)
    if function == "relu":
        return LayerHealth(None, int((~outputs.any(axis=0)).sum()))
    if function not in OUTPUT_RANGES:
        return LayerHealth(None, None)
    low, high = OUTPUT_RANGES[function]
    height = (outputs - low) / (high - low)
    return LayerHealth(float(np.mean(np.minimum(height, 1 - height) < SATURATED)), None)
