"""A run's network at one moment, which can be asked about but never changed."""

import threading
from collections.abc import Sequence

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.compact import Rows, blocks
from bpviz.engine import measuring
from bpviz.engine.network import Network
from bpviz.engine.plan import Plan


class Snapshot:
    """`weights` has one read-only matrix a layer, [source, unit], with the bias as row 0."""

    def __init__(self, plan: Plan, weights: Sequence[Floats]) -> None:
        self.plan, self.weights = plan, tuple(np.array(matrix) for matrix in weights)
        for matrix in self.weights:
            matrix.setflags(write=False)
        self._network: Network | None = None  # made on first use
        self._lock = threading.Lock()  # the kernel needs its working arrays to itself

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.plan, self.weights)

    def answers(self, x: Floats, layer: int = -1) -> Floats:
        """What a layer, by default the output, puts out for each row of scaled inputs."""
        sizes, x = self.plan.sizes, np.require(x, np.float64, ["C", "W"])
        if x.ndim != 2 or x.shape[1] != sizes[0]:  # the kernel checks no bounds
            raise ValueError(f"expected rows of {sizes[0]} inputs, got shape {x.shape}")
        answers = np.empty((len(x), sizes[layer]))
        with self._lock:
            memory = self._network_with(self.weights).bare
            measuring.feed_rows(memory, x, layer % len(sizes), answers)
        return answers

    def outputs(self, inputs: Rows) -> Floats:
        """[row, output] for rows of inputs, both in the user's units."""
        patterns = self.plan.patterns
        with np.errstate(all="ignore"):  # a huge input, or a diverged run's weights, may overflow
            answered = (
                patterns.scaled_back(self.answers(patterns.scaled(some)), some)
                for some in blocks(inputs)
            )
            return np.concatenate([*answered])

    def evaluate(self, part: str, weights: Sequence[Floats] = ()) -> tuple[float, int]:
        """The summed E of a part's patterns, and how many of them are recognised.

        With `weights`, what they would be under those instead. That is quicker than a new snapshot.
        """
        patterns = self.plan.patterns
        start, stop, _ = patterns.part(part).indices(len(patterns.rows))
        with self._lock:
            memory = self._network_with(weights or self.weights).memory
            measuring.evaluate(memory, start, stop)
            return float(memory.runs["error"][0]), int(memory.runs["recognised"][0])

    def error(self, part: str) -> float:
        """Of a part's patterns, in the run's error measure."""
        summed, settings = self.evaluate(part)[0], self.plan.settings
        patterns = self.plan.patterns
        rows, outputs = len(patterns.rows[patterns.part(part)]), patterns.outputs
        count = rows * outputs if settings.loss == "squared" else rows
        return summed / count if settings.error_measure == "mean" else summed

    def _network_with(self, weights: Sequence[Floats]) -> Network:
        self._network = self._network or Network(self.plan)
        self._network.set_weights(weights)
        return self._network


def rewound(plan: Plan, wanted: tuple[Floats, ...]) -> tuple[Floats, ...]:
    """First weights that the plan's first pattern turns into `wanted`."""
    network, first = Network(plan), wanted
    network.arrange_next_epoch()
    start = network.checkpoint()
    for _ in range(40):  # each round moves them by what they missed
        network.restore(start._replace(weights=first))
        network.train_patterns(0, 1)
        reached = network.weights()
        first = tuple(w + goal - got for w, goal, got in zip(first, wanted, reached, strict=True))
    return tuple(matrix.round(12) for matrix in first)
