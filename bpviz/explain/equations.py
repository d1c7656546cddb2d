"""Each quantity's formula, written once, in Kholis's telling and in Setiawan's.

Give `define` a quantity with unit numbers for the formula to work out, or with letters for the
general one. A test evaluates every formula here against the kernel.
"""

from collections.abc import Callable

from bpviz.explain.network_shape import ALPHA, IN_BATCH, L2, MOMENTUM, NetworkShape, kind
from bpviz.explain.tree import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Applied,
    Call,
    Constant,
    Expr,
    Index,
    Quantity,
    Term,
    sum_over,
)

ACTIVATION: dict[str, Callable[[Expr], Expr]] = {
    "sigmoid": lambda x: ONE / (ONE + Call("exp", -x)),
    "bipolar_sigmoid": lambda x: TWO / (ONE + Call("exp", -x)) - ONE,
    "tanh": lambda x: Call("tanh", x),
    "relu": lambda x: Call("relu", x),
    "linear": lambda x: x,
}
# f′(x), from x and from y = f(x)
DERIVATIVE: dict[str, Callable[[Expr, Expr], Expr]] = {
    "sigmoid": lambda x, y: y * (ONE - y),
    "bipolar_sigmoid": lambda x, y: HALF * (ONE + y) * (ONE - y),
    "tanh": lambda x, y: (ONE + y) * (ONE - y),
    "relu": lambda x, y: Call("step", x),
    "linear": lambda x, y: ONE,
}


class Kholis:
    """δ, then Δ, then w + Δw. Each `_kind` method below defines one kind of quantity."""

    def __init__(self, blueprint: NetworkShape) -> None:
        self.net = blueprint

    def result(self, step: Quantity) -> Quantity:
        """The quantity that a step works out."""
        if step.name == "scale":
            return step.renamed("t" if step.layer else "x")
        return step

    def define(self, quantity: Quantity) -> Expr | None:
        """None for what is given and not worked out, such as α or the old weights."""
        formula: Callable[[Quantity], Expr | None] | None
        formula = getattr(self, f"_{kind(quantity)}", None)
        return formula(quantity) if formula else None

    def general(self, quantity: Quantity) -> Quantity:
        """The same quantity with letters for its unit numbers. A bias keeps its 0."""
        source, unit = self.net.letters(quantity.layer)
        return Quantity(
            quantity.name,
            quantity.layer,
            quantity.source and source,
            quantity.unit and unit,
        )

    # Before the first pattern

    def _x(self, q: Quantity) -> Expr:
        raw, (origin, spread) = q.renamed("raw"), self._origin_and_spread(q)
        form = self.net.scaling(q.layer)
        if form.method == "none":
            return raw
        scaled = (raw - origin) / spread
        low, high = Quantity("low"), Quantity("high")
        return low + (high - low) * scaled if form.stretched else scaled

    def _t(self, q: Quantity) -> Expr | None:
        return None if self.net.target_scaling.method == "none" else self._x(q)

    def _y_real(self, q: Quantity) -> Expr:
        origin, spread = self._origin_and_spread(q)
        y, low, high = q.renamed("y"), Quantity("low"), Quantity("high")
        return (
            origin + ((y - low) / (high - low) if self.net.target_scaling.stretched else y) * spread
        )

    def _origin_and_spread(self, q: Quantity) -> tuple[Expr, Expr]:
        form = self.net.scaling(q.layer)
        origin = q.renamed("min" if form.method == "minmax" else "mean")
        if isinstance(q.unit, int) and form.constant[q.unit - 1]:
            return origin, ONE
        return origin, q.renamed("max") - origin if form.method == "minmax" else q.renamed("sd")

    def _beta(self, q: Quantity) -> Expr:
        return Constant(0.7) * q.renamed("units") ** (ONE / q.renamed("inputs"))

    def _norm(self, q: Quantity) -> Expr:
        def square(i: Index) -> Expr:
            return self.net.weight(q.layer, i, q.unit, "W_drawn") ** 2

        return Call("sqrt", sum_over("i", self.net.sizes[q.layer - 1], square))

    def _W_first(self, q: Quantity) -> Expr | None:
        if self.net.init != "nguyen_widrow" or q.layer == self.net.last or q.source == 0:
            return None
        norm = Quantity("norm", q.layer, None, q.unit)
        return Quantity("beta", q.layer) * self._form(q, "W_drawn") / norm

    # Feed forward

    def _net_in(self, q: Quantity) -> Expr:
        net, layer = self.net, q.layer
        signals = sum_over(
            net.letters(layer)[0],
            net.sizes[layer - 1],
            lambda i: net.out(layer - 1, i) * net.weight(layer, i, q.unit),
        )
        return signals if net.bias == "none" else net.weight(layer, 0, q.unit) + signals

    def _out(self, q: Quantity) -> Expr:
        net_in, function = self.net.net_in(q.layer, q.unit), self.net.activation(q.layer)
        if function != "softmax":
            return Applied("f", net_in, ACTIVATION[function](net_in))
        return self._power(net_in) / self._sum_of_powers()

    def _power(self, y_in: Expr) -> Expr:
        """Taking the largest y_in from each leaves softmax the same, and nothing overflows."""
        return Call("exp", y_in - self._peak_of_outputs() if self.net.saturated else y_in)

    def _sum_of_powers(self) -> Expr:
        last = self.net.last
        return sum_over("c", self.net.sizes[last], lambda c: self._power(self.net.net_in(last, c)))

    def _peak_of_outputs(self) -> Quantity:
        return Quantity("peak", self.net.last)

    def _peak(self, q: Quantity) -> Expr:
        largest: Expr = self.net.net_in(q.layer, 1)
        for unit in self.net.units(q.layer)[1:]:
            y_in = self.net.net_in(q.layer, unit)
            largest = y_in + Call("relu", largest - y_in)
        return largest

    def _E(self, q: Quantity) -> Expr:
        net, last = self.net, self.net.last

        def total(term: Callable[[Expr, Expr, Expr], Expr]) -> Expr:
            """Σ over the outputs of term(t, y, y_in)."""
            return sum_over(
                "k",
                net.sizes[last],
                lambda k: term(net.target(k), net.out(last, k), net.net_in(last, k)),
            )

        if net.loss == "squared":
            return HALF * total(lambda t, y, _: (t - y) ** 2)
        if net.loss == "mse":
            return ONE / self._outputs() * total(lambda t, y, _: (t - y) ** 2)
        if net.loss == "mae":
            return ONE / self._outputs() * total(lambda t, y, _: Call("abs", t - y))
        softmax = net.output_activation == "softmax"
        if softmax and net.saturated:
            log_total = self._peak_of_outputs() + Call("ln", self._sum_of_powers())
            return total(lambda t, _, y_in: t * (log_total - y_in))
        if softmax:
            return -total(lambda t, y, _: t * Call("ln", y))
        if net.saturated:
            return total(
                lambda t, _, y_in: (
                    Call("relu", y_in)
                    - t * y_in
                    + Call("ln", ONE + Call("exp", -Call("abs", y_in)))
                )
            )
        return -total(lambda t, y, _: t * Call("ln", y) + (ONE - t) * Call("ln", ONE - y))

    # Backward

    def _slope(self, q: Quantity) -> Expr:
        net_in, out = self.net.net_in(q.layer, q.unit), self.net.out(q.layer, q.unit)
        return Applied("f′", net_in, DERIVATIVE[self.net.activation(q.layer)](net_in, out))

    def _delta(self, q: Quantity) -> Expr:
        if q.layer < self.net.last:
            return q.renamed("delta_in") * self._slope(q)
        miss = q.renamed("t") - q.renamed("y")
        return miss if self.net.loss == "cross_entropy" else self._by_loss(miss) * self._slope(q)

    def _delta_in(self, q: Quantity) -> Expr:
        net, above = self.net, q.layer + 1
        return sum_over(
            "k", net.sizes[above], lambda k: net.delta(above, k) * net.weight(above, q.unit, k)
        )

    def _W_sum(self, q: Quantity) -> Expr:
        if self._is_fixed(q):
            return ZERO
        return self._form(q, "W_sum_prev") + self._times_signal(self.net.delta(q.layer, q.unit), q)

    def _dW(self, q: Quantity) -> Expr:
        if self._is_fixed(q) or not self.net.ends_batch:
            return ZERO
        if self.net.batched:
            step: Expr = ALPHA * (self._form(q, "W_sum") / IN_BATCH)
        else:
            step = self._times_signal(ALPHA * self.net.delta(q.layer, q.unit), q)
        has_more_terms = self.net.has_momentum or (self.net.has_l2 and q.source != 0)
        return self._with_decay_and_momentum(Term("step", step), q) if has_more_terms else step

    def _W_new(self, q: Quantity) -> Expr:
        return self._form(q, "W") + self._form(q, "dW")

    # The end of an epoch

    def _error(self, q: Quantity) -> Expr:
        total, patterns = Quantity("E_total"), Quantity("patterns")
        if self.net.error_measure != "mean":
            return total
        return total / (patterns * self._outputs() if self.net.loss == "squared" else patterns)

    # Shared parts

    def _outputs(self) -> Quantity:
        return Quantity("units", self.net.last)

    def _form(self, q: Quantity, form: str) -> Quantity:
        return self.net.weight(q.layer, q.source, q.unit, form)

    def _is_fixed(self, q: Quantity) -> bool:
        return q.source == 0 and self.net.bias != "trained"

    def _by_loss(self, difference: Expr) -> Expr:
        if self.net.loss == "mse":
            return TWO / self._outputs() * difference
        if self.net.loss == "mae":
            return ONE / self._outputs() * Call("sign", difference)
        return difference

    def _times_signal(self, factor: Expr, q: Quantity) -> Expr:
        """A bias's signal is 1, which is left unwritten."""
        return factor if q.source == 0 else factor * self.net.out(q.layer - 1, q.source)

    def _with_decay_and_momentum(self, change: Expr, q: Quantity) -> Expr:
        if self.net.has_l2 and q.source != 0:
            change -= Term("decay", ALPHA * L2 * self._form(q, "W"))
        if self.net.has_momentum:
            change += Term("momentum", MOMENTUM * self._form(q, "dW_prev"))
        return change


class Setiawan(Kholis):
    """The chain rule's factors, then w − η ∂E/∂w. His derivatives are Kholis's δ, negated."""

    def result(self, step: Quantity) -> Quantity:
        match kind(step):
            case "delta_in":
                return step.renamed("dE_dout")
            case "delta":
                return step.renamed("dE_dnet")
            case "dW":
                return self._form(step, "W_grad")
            case "W_sum":
                return self._form(step, "W_grad_sum")
        return super().result(step)

    def _dE_dout(self, q: Quantity) -> Expr:
        if q.layer == self.net.last:
            return self._by_loss(q.renamed("y") - q.renamed("t"))
        above = q.layer + 1
        return sum_over(
            "k",
            self.net.sizes[above],
            lambda k: Quantity("dE_dnet", above, None, k) * self.net.weight(above, q.unit, k),
        )

    def _dE_dnet(self, q: Quantity) -> Expr:
        if self._slope_cancels(q):
            return q.renamed("y") - q.renamed("t")
        return q.renamed("dE_dout") * q.renamed("slope")

    def _W_grad(self, q: Quantity) -> Expr:
        if self._is_fixed(q):
            return ZERO
        at_unit = Quantity("dE_dnet", q.layer, None, q.unit)
        first_factors = at_unit if self._slope_cancels(q) else self._dE_dnet(at_unit)
        signal = ONE if q.source == 0 else self.net.out(q.layer - 1, q.source)
        return first_factors * Applied("", self._form(q, "dnet_dW"), signal)

    def _W_grad_sum(self, q: Quantity) -> Expr:
        return self._form(q, "W_grad_sum_prev") + self._form(q, "W_grad")

    def _W_new(self, q: Quantity) -> Expr:
        old = self._form(q, "W")
        if self._is_fixed(q) or not self.net.ends_batch:
            return old
        gradient: Expr = self._form(q, "W_grad")
        if self.net.batched:
            gradient = self._form(q, "W_grad_sum") / IN_BATCH
        return self._with_decay_and_momentum(old - Term("step", ALPHA * gradient), q)

    def _slope_cancels(self, q: Quantity) -> bool:
        return q.layer == self.net.last and self.net.loss == "cross_entropy"


def equations(blueprint: NetworkShape, notation: str) -> Kholis:
    return Setiawan(blueprint) if notation == "setiawan" else Kholis(blueprint)
