"""Every number of one pattern, copied from the kernel's working arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.epoch_rule import Solving
from bpviz.engine.network import Network
from bpviz.engine.whole_batch import fill_jacobian
from bpviz.shown import ShownInNotebooks

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("epoch", "pattern", "layer", "quantity", "source", "unit", "value")
TableRow = tuple[int, int, int, str, int | None, int | None, float]


@dataclass(frozen=True, eq=False)
class LayerTrace:
    """Vectors are [unit]; matrices are [source, unit], with the bias as row 0."""

    net_in: Floats  # z_in or y_in
    out: Floats  # z or y
    slope: Floats  # f′(net_in); NaN at a cross-entropy output, where it cancels
    delta_in: Floats  # −∂E/∂out; likewise
    delta: Floats
    weights: Floats  # as they fed forward
    previous_change: Floats  # the last Δ applied before this pattern
    previous_sum: Floats  # δ·z over the batch's earlier patterns
    batch_sum: Floats  # the same with this pattern; both are 0 without batches
    change: Floats  # Δ; 0 until the batch's last pattern; of a rejected step, the one tried
    new_weights: Floats
    previous_state: dict[str, Floats]  # the update rule's own matrices, before this pattern
    state: dict[str, Floats]  # and after it
    sensitivity: Floats  # ∂y_1/∂net_in, for Levenberg-Marquardt; otherwise empty


def _of_layer(index: int, name: str) -> Floats:
    """A property of a `Trace`, which editors are told is the array that it gives."""
    return cast(Floats, property(lambda trace: getattr(trace.layers[index], name)))


@dataclass(frozen=True, eq=False)
class Trace(ShownInNotebooks):
    """Every number of one pattern, as `Run.trace` returns it, under Kholis's symbols.

    Below, the network has n inputs and m outputs, its first hidden layer has p units, and its last
    has q. Row 0 of a matrix is the bias.

    Attributes
    ----------
    x : array of shape (n,)
        The inputs, after scaling.
    z_in, z, delta_in, delta_j : arrays of shape (p,)
        The first hidden layer's sums, outputs, δ_in and δ.
    t, y_in, y, delta_k : arrays of shape (m,)
        The targets, and the output layer's sums, outputs and δ.
    E : float
        This pattern's error.
    V, dV, V_new : arrays of shape (n + 1, p)
        The weights into the first hidden layer, their corrections, and the corrected weights.
    W, dW, W_new : arrays of shape (q + 1, m)
        The same for the output layer.
    layers : tuple of LayerTrace
        All of this for every layer.

    Examples
    --------
    >>> trace = bpviz.train(bpviz.load("mazur")).trace(epoch=1, pattern=1)
    >>> trace.z_in.round(4)
    array([0.3775, 0.3925])
    >>> trace.to_frame().columns.tolist()
    ['epoch', 'pattern', 'layer', 'quantity', 'source', 'unit', 'value']
    """

    epoch: int
    pattern: int  # its place in this epoch's order, from 1
    row: int  # its row in the data set, from 1; 0 for inputs that are not from it
    raw: Floats  # the inputs before scaling
    x: Floats
    t: Floats
    E: float
    layers: tuple[LayerTrace, ...]  # the hidden layers, then the output
    in_batch: int  # its place in its batch, from 1
    ends_batch: bool
    batched: bool
    previous_state: dict[str, float]  # the update rule's settings and `per_run` state, before
    state: dict[str, float]  # and after this pattern
    solving: Solving | None  # at the end of an epoch of Levenberg-Marquardt
    run: object = field(default=None, repr=False)  # the `Run` that it is a step of, for the player

    z_in = _of_layer(0, "net_in")
    z = _of_layer(0, "out")
    y_in = _of_layer(-1, "net_in")
    y = _of_layer(-1, "out")
    delta_k = _of_layer(-1, "delta")
    delta_in = _of_layer(0, "delta_in")
    delta_j = _of_layer(0, "delta")
    V = _of_layer(0, "weights")
    dV = _of_layer(0, "change")
    V_new = _of_layer(0, "new_weights")
    W = _of_layer(-1, "weights")
    dW = _of_layer(-1, "change")
    W_new = _of_layer(-1, "new_weights")

    def rows(self) -> Iterator[TableRow]:
        """The trace table, one number a row, in the order of the calculation."""
        where = self.epoch, self.pattern
        for layer, name, numbers in self._quantities():
            if isinstance(numbers, float):
                yield *where, layer, name, None, None, numbers
            elif numbers.ndim == 1:
                for unit, value in enumerate(numbers.tolist(), start=1):
                    yield *where, layer, name, None, unit, value
            else:
                for source, values in enumerate(numbers.tolist()):
                    for unit, value in enumerate(values, start=1):
                        yield *where, layer, name, source, unit, value

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and training does not need it

        frame = pd.DataFrame(self.rows(), columns=COLUMNS)
        return frame.astype({"source": "Int64", "unit": "Int64"})

    def _quantities(self) -> Iterator[tuple[int, str, Floats | float]]:
        last = len(self.layers)
        named = [
            (number, layer, *(("W", "y") if number == last else ("V", "z")))
            for number, layer in enumerate(self.layers, start=1)
        ]
        yield 0, "x", self.x
        yield last, "t", self.t
        for number, layer, matrix, out in named:
            yield number, matrix, layer.weights
            yield number, f"{out}_in", layer.net_in
            yield number, out, layer.out
        yield last, "E", self.E
        for number, layer, matrix, _ in reversed(named):
            if number < last:
                yield number, "delta_in", layer.delta_in
            yield number, "delta_k" if number == last else "delta_j", layer.delta
            if self.batched:
                yield number, f"{matrix}_sum", layer.batch_sum
            for name, values in layer.state.items():
                yield number, f"{matrix}_{name}_prev", layer.previous_state[name]
                yield number, f"{matrix}_{name}", values
            yield number, f"d{matrix}_prev", layer.previous_change
            yield number, f"d{matrix}", layer.change
        for number, layer, matrix, _ in reversed(named):
            yield number, f"{matrix}_new", layer.new_weights


def trace_pattern(network: Network, place: int, may_end_epoch: bool = True) -> Trace:
    """Train the pattern at `place` of the arranged epoch, from 0, and copy all that it leaves."""
    memory, patterns, epoch = network.memory, network.plan.patterns, network.epochs_done + 1
    rule, sizes = network.plan.settings.update_rule, network.plan.sizes
    batch_size, order = memory.setup.batch_size, memory.order[0]
    in_batch = place % batch_size + 1
    ends_batch = in_batch == batch_size or place == len(order) - 1
    ends_batch &= may_end_epoch or not rule.by_epoch

    def copies(name: str, in_force: bool = True) -> list[Floats]:
        return [view.copy() if in_force else np.zeros_like(view) for view in network.matrices(name)]

    def rule_state() -> tuple[dict[str, float], list[dict[str, Floats]]]:
        """For the run, and for each layer."""
        of_run = {name: float(memory.rule[name][0]) for name in (*rule.fields, *rule.per_run)}
        of_weights = {name: copies(name) for name in rule.per_weight}
        layers = range(len(memory.layers) - 1)
        return of_run, [{name: each[n] for name, each in of_weights.items()} for n in layers]

    def vectors(records: Any, name: str) -> list[Floats]:
        numbers = records[f"{name}_by_lane"][..., 0]
        return [numbers[n, 1 : sizes[n] + 1].copy() for n in range(1, len(sizes))]

    for name in ("slope", "delta_in"):  # a cross-entropy output sets neither
        memory.units[f"{name}_by_lane"] = np.nan
    before = copies("w"), copies("dw"), copies("batch_sum", in_batch > 1)
    run_before, layers_before = rule_state()
    error = network.train_patterns(place, place + 1)
    signals = memory.measured if rule.by_epoch else memory.layers
    of_units = [vectors(signals, name) for name in ("net_in", "out")]
    of_units += [vectors(memory.units, name) for name in ("slope", "delta_in", "delta")]
    sums = copies("batch_sum")
    sensitivities = [np.empty(0)] * len(sums)
    if rule.uses_jacobian:
        fill_jacobian(memory, place, place + 1, np.empty((network.plan.weight_count, sizes[-1], 1)))
        sensitivities = vectors(memory.units, "delta")
    steps_now = rule.by_epoch and ends_batch
    if steps_now:
        network.replay_to(epoch)
    run_after, layers_after = rule_state()
    after = sums, copies("dw", ends_batch), copies("w")
    by_layer: list[Any] = [*of_units, *before, *after, layers_before, layers_after, sensitivities]

    layers = tuple(LayerTrace(*of_layer) for of_layer in zip(*by_layer, strict=True))
    index = order[place]
    return Trace(
        epoch=epoch,
        pattern=place + 1,
        row=int(patterns.rows[index]) + 1,
        raw=patterns.raw[index].copy(),
        x=patterns.x[index].copy(),
        t=patterns.t[index].copy(),
        E=error,
        layers=layers,
        in_batch=in_batch,
        ends_batch=ends_batch,
        batched=batch_size > 1 or rule.by_epoch,
        previous_state=run_before,
        state=run_after,
        solving=network.solving if steps_now else None,
    )
