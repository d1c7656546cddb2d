"""Every way in which a program's arrays can be one network, going by their shapes.

Whatever the layout, a `Program` has patterns as rows, W as [in, out] and b as one row.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from bpviz.arrays import Floats
from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.practice.programs.blurred import Blurred
from bpviz.practice.programs.given import MOST_LAYERS, Pair, in_twos
from bpviz.practice.programs.precision import Precision

MOST_WEIGHTS, MOST_SIGNALS, MOST_PRODUCTS = 2_000_000, 10_000_000, 4_000_000_000

T = TypeVar("T")


class Layout(NamedTuple):
    patterns: str  # "rows" or "columns"
    weights: str  # "in_out" or "out_in"
    bias: str  # "separate", "none", or folded into W as its "first" or "last" weight
    targets: str  # "given", or class numbers "from_0" or "from_1"
    unrolled: str = ""  # the gradients are one vector, taken "by_columns" or "by_rows"


class Layer(NamedTuple):
    W: Blurred
    b: Blurred | None


@dataclass(frozen=True)
class Program:
    layout: Layout
    X: Blurred
    Y: Blurred
    layers: list[Layer]
    results: list[Layer]  # its gradients; a mistake may have given one another shape than W's
    grain: float
    stepped: bool  # the gradients were worked back from new weights

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.X.shape[1], *(layer.W.shape[1] for layer in self.layers)

    @property
    def count(self) -> int:
        """m, the number of patterns."""
        return self.X.shape[0]


@dataclass(frozen=True)
class Arrays:
    """What was handed in, shaped as it came."""

    X: Floats
    Y: Floats
    weights: list[Pair]
    results: list[Pair]
    step: float | None  # α, if the results are new weights and not gradients
    low: float  # the target for "not this class"

    def programs(self) -> list[Program]:
        """The commonest layouts come first."""
        inputs = [self.X, self.Y, *_flat(self.weights)]
        precision = Precision.of(inputs, _flat(self.results))
        found = list(self._programs(precision, self.weights, self.results))
        if paired := in_twos(self.weights):
            found += self._programs(precision, paired, in_twos(self.results) or self.results)
        if not found:
            raise self.refusal()
        return found

    def _programs(
        self, precision: Precision, weights: list[Pair], results: list[Pair]
    ) -> Iterator[Program]:
        X, Y = precision.input(self.X), precision.input(self.Y)
        given = _blurred(weights, precision.input)
        separate = any(layer.b is not None for layer in given)
        for unrolled, theirs in self._gradients(precision, given, results):
            ways = product(("out_in", "in_out"), ["separate"] if separate else ["first", "last"])
            for (order, fold), (patterns, x) in product(ways, _as_rows(X)):
                x = _without_ones(x, given[0], order, fold)
                shaped = _chained(x.shape[1], given, theirs, order, fold)
                if shaped is None:
                    continue
                layers, gradients = shaped
                folded = any(layer.b is not None for layer in layers)
                if fold == "last" and not folded:
                    continue
                outputs = layers[-1].W.shape[1]
                for targets, y in _targets(Y, x.shape[0], outputs, patterns, self.low):
                    layout = Layout(patterns, order, fold if folded else "none", targets, unrolled)
                    how = precision.grain, self.step is not None
                    yield _within_limits(Program(layout, x, y, layers, gradients, *how))

    def _gradients(
        self, precision: Precision, given: list[Layer], results: list[Pair]
    ) -> Iterator[tuple[str, list[Layer]]]:
        theirs = _blurred(results, precision.result)
        ways = [("", theirs)] if len(theirs) == len(given) else []
        vector, count = theirs[0].W, sum(a.value.size for a in _flat(given))
        if not ways and len(theirs) == 1 and vector.value.size == count:
            ways = [(way, _rolled_up(vector, given, way)) for way in ("by_columns", "by_rows")]
        for way, layers in ways:
            if self.step is None:
                yield way, layers
            elif steps := _steps_taken(given, layers, self.step):
                yield way, steps

    def refusal(self) -> InputError:
        """Says which shapes were found, and which would have fitted the first weights."""
        given = self._shapes(self.weights), self._shapes(self.results, as_results=True)
        found = ", ".join([f"X {self.X.shape}", f"Y {self.Y.shape}", *given])
        return InputError("code.bad.shapes", found=found, expected=self._expected())

    def _shapes(self, pairs: list[Pair], as_results: bool = False) -> str:
        name = "{}" if not as_results else "{}_new" if self.step else "d{}"
        return ", ".join(
            f"{name.format(f'{letter}{n}')} {array.shape}"
            for n, pair in enumerate(pairs, start=1)
            for letter, array in zip("Wb", pair, strict=True)
            if array is not None
        )

    def _is_a_network(self) -> bool:
        """Whether the patterns and the weights fit each other, whatever the results are."""
        precision = Precision.of([], [self.X])
        return any(replace(self, step=None)._programs(precision, self.weights, self.weights))

    def _expected(self) -> Message:
        """Layer by layer, each taking as many inputs as the one before has units."""
        if self._is_a_network():
            wanted = self._shapes(self.weights, as_results=True)
            return Message("code.bad.expected_results", shapes=wanted)
        x = self.X.shape if self.X.ndim == 2 else (1, self.X.size)
        first = (*self.weights[0].W.shape, 1, 1)[:2]
        sides = [(axis, side) for axis in (1, 0) for side in (0, 1)]
        fitting = [(a, s) for more in (0, 1) for a, s in sides if first[s] == x[a] + more]
        axis, side = (*fitting, (1, 0))[0]
        below, count, more = x[axis], x[1 - axis], int(first[side] == x[axis] + 1)
        shapes = [f"X {x}"]
        for n, (W, b) in enumerate(self.weights, start=1):
            is_bias = b is not None and b.size in b.shape
            units = b.size if b is not None and is_bias else (*W.shape, 1, 1)[1 - side]
            shape = (units, below + more) if side else (below + more, units)
            shapes += [f"W{n} {shape}", *([] if b is None else [f"b{n} {(units,)}"])]
            below = units
        shapes.append(f"Y {(count, below) if axis else (below, count)}")
        return Message("code.bad.expected", shapes=", ".join(shapes))


def _flat(pairs: Sequence[tuple[T, T | None]]) -> list[T]:
    return [array for pair in pairs for array in pair if array is not None]


def _blurred(pairs: list[Pair], blur: Callable[[Floats], Blurred]) -> list[Layer]:
    return [Layer(blur(W), None if b is None else blur(b)) for W, b in pairs]


def _as_rows(X: Blurred) -> list[tuple[str, Blurred]]:
    if X.value.ndim == 3 and 1 in X.shape[1:]:  # a list of vectors
        return [("columns" if X.shape[2] == 1 else "rows", _shaped(X, (X.shape[0], -1)))]
    if X.value.ndim < 2:
        return [("rows", _shaped(X, (1, -1))), ("rows", _shaped(X, (-1, 1)))][: X.value.size]
    return [("columns", X.T), ("rows", X)] if X.value.ndim == 2 else []


def _without_ones(x: Blurred, first: Layer, order: str, fold: str) -> Blurred:
    """A column of ones in X is how a program folds in the first layer's bias."""
    if fold == "separate" or x.shape[1] < 2 or first.W.value.ndim != 2:
        return x
    ones, rest = (0, np.s_[:, 1:]) if fold == "first" else (-1, np.s_[:, :-1])
    is_folded = first.W.shape[order == "out_in"] == x.shape[1] and (x.value[:, ones] == 1).all()
    return x.moved(lambda a: a[rest]) if is_folded else x


def _chained(
    inputs: int, given: list[Layer], theirs: list[Layer], order: str, fold: str
) -> tuple[list[Layer], list[Layer]] | None:
    """The weights and the gradients, if each layer takes what the one before gives."""
    layers, gradients = [], []
    for (W, b), (dW, db) in zip(given, theirs, strict=True):
        if W.value.ndim > 2 or dW.value.ndim > 2 or (b is None and db is not None):
            return None
        if W.value.ndim == 2:
            W, dW = (W.T, dW.T) if order == "out_in" else (W, dW)
        else:  # of one unit, or of one input
            W = _shaped(W, (1, -1) if inputs == 1 and (b or W.value.size > 2) else (-1, 1))
        if dW.value.ndim < 2:
            dW = _shaped(dW, W.shape if dW.value.size == W.value.size else (1, -1))
        if fold != "separate" and W.shape[0] == inputs + 1:
            (W, b), (dW, db) = _unfolded(W, fold), _unfolded(dW, fold)
        if W.shape[0] != inputs or (b and b.value.size != W.shape[1]) or not dW.value.size:
            return None
        layers.append(Layer(W, b and _shaped(b, (1, -1))))
        gradients.append(Layer(dW, db and _shaped(db, (1, -1))))
        inputs = W.shape[1]
    return layers, gradients


def _unfolded(matrix: Blurred, fold: str) -> Layer:
    weights, bias = (np.s_[1:], np.s_[:1]) if fold == "first" else (np.s_[:-1], np.s_[-1:])
    return Layer(matrix.moved(lambda a: a[weights]), matrix.moved(lambda a: a[bias]))


def _targets(
    Y: Blurred, count: int, outputs: int, patterns: str, low: float
) -> Iterator[tuple[str, Blurred]]:
    if Y.value.size == count * outputs:
        if Y.value.ndim != 2:
            yield "given", _shaped(Y, (count, outputs))
        else:
            ways = (Y, Y.T) if patterns == "rows" else (Y.T, Y)
            yield from [("given", y) for y in ways if y.shape == (count, outputs)][:1]
    elif Y.value.size == count == max(Y.shape, default=1):
        for first in (0, 1):
            classes = np.arange(first, outputs + first)
            if np.isin(Y.value, classes).all() and count * outputs <= MOST_SIGNALS:
                is_class = Y.value.reshape(-1, 1) == classes
                for other in dict.fromkeys((0.0, low)):
                    yield f"from_{first}", Blurred.of(np.where(is_class, 1.0, other))


def _rolled_up(vector: Blurred, given: list[Layer], way: str) -> list[Layer]:
    start = 0

    def next_like(model: Blurred) -> Blurred:
        nonlocal start
        part, start = slice(start, start + model.value.size), start + model.value.size
        if way == "by_rows":
            return vector.moved(lambda a: a.ravel()[part].reshape(model.shape))
        return vector.moved(lambda a: a.ravel()[part].reshape(model.shape, order="F"))

    return [Layer(next_like(W), b and next_like(b)) for W, b in given]


def _steps_taken(old: list[Layer], new: list[Layer], alpha: float) -> list[Layer] | None:
    """The gradients that lead from the old weights to the new."""

    def gradient(before: Blurred, after: Blurred) -> Blurred:
        after = _shaped(after, before.shape)
        return Blurred(before.value - after.value, before.blur + after.blur).times(1 / alpha)

    for (W, b), (new_W, new_b) in zip(old, new, strict=True):
        if W.shape != new_W.shape or (new_b and (not b or b.value.size != new_b.value.size)):
            return None
    return [
        Layer(gradient(W, new_W), b and new_b and gradient(b, new_b))
        for (W, b), (new_W, new_b) in zip(old, new, strict=True)
    ]


def _shaped(array: Blurred, shape: tuple[int, ...]) -> Blurred:
    return array.moved(lambda a: a.reshape(shape))


def _within_limits(program: Program) -> Program:
    weights = sum(layer.W.value.size for layer in program.layers)
    if len(program.layers) > MOST_LAYERS:
        raise InputError("code.bad.layer_count", name="weights", most=MOST_LAYERS)
    if weights > MOST_WEIGHTS:
        raise InputError("code.bad.too_many_weights", count=weights, most=MOST_WEIGHTS)
    most = min(MOST_PRODUCTS // weights, MOST_SIGNALS // sum(program.sizes[1:]))
    if program.count > most:
        raise InputError("code.bad.too_many_patterns", count=program.count, most=most)
    return program
