"""Each quantity's formula, written once. The update rule's own are in its module.

Give `define` a quantity with unit numbers for the formula to work out, or with letters for the
general one. A test evaluates every formula here against the kernel.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import (
    HALF,
    ONE,
    TWO,
    ZERO,
    Applied,
    Call,
    Constant,
    Expr,
    Quantity,
    sum_over,
)
from bpviz.engine.update_rule import Edge
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS, Derivation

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
LOW, HIGH, IN_BATCH = Quantity("low"), Quantity("high"), Quantity("in_batch")


class Equations:
    def __init__(self, net: NetworkShape, derivation: Derivation) -> None:
        self.net, self.derivation = net, derivation
        self.define = cache(self._define)  # every pattern reads the same trees
        self._outputs, self._peak = Quantity("units", net.last), Quantity("peak", net.last)

    def result(self, step: Quantity) -> Quantity:
        """The quantity that a step works out."""
        if step.name == "scale":
            return step.renamed("t" if step.layer else "x")
        if kind(step) == "dW" and self.net.rule.by_epoch:  # its Δ is a line in every derivation
            return step
        return self.net.as_kind(step, self.derivation.results.get(kind(step), kind(step)))

    def general(self, q: Quantity) -> Quantity:
        """The same quantity with letters for its unit numbers. A bias keeps its 0."""
        if kind(q) == "dy_dnet" and q.layer == self.net.last:  # the first is unlike the others
            return q
        source, unit = self.net.letters(q.layer)
        return Quantity(q.name, q.layer, q.source and source, q.unit and unit)

    def edge(self, q: Quantity) -> Edge | None:
        """For a line of the update rule, what the rule writes it with."""
        net, of = self.net, partial(self.net.as_kind, q)
        if kind(q) not in net.rule.lines:
            return None

        def times_descent(factor: Expr) -> Expr:
            if net.batched:
                return factor * (of("W_sum") / IN_BATCH)
            return self._times_signal(factor * of("delta"), q)

        moves, decays = net.ends_batch and not net.is_fixed(q), net.has_l2 and q.source != 0
        gradient: Expr
        by_gradient = self.derivation.by_gradient
        if self.derivation.by_batch and net.batched:
            gradient = of("W_grad_mean")
        elif by_gradient:
            gradient = of("W_grad_sum") / IN_BATCH if net.batched else of("W_grad")
        else:  # the δ rule has no line for it
            mean = of("W_sum") / IN_BATCH
            gradient = -mean if net.batched else self._times_signal(-of("delta"), q)
        return Edge(
            kind(q), of, net.state, by_gradient, moves, decays, gradient, times_descent, net.case
        )

    def waits(self, step: Quantity) -> bool:
        """Whether the step has nothing to work out until its batch ends."""
        return not self.net.ends_batch and kind(self.result(step)) in self.net.rule.lines

    def _define(self, q: Quantity) -> Expr | None:
        """None for what is given and not worked out, such as α or the old weights."""
        if edge := self.edge(q):
            return self.net.rule.formula(edge)
        return self._prepared(q) or self._forward(q) or self._backward(q) or self._jacobian(q)

    def _prepared(self, q: Quantity) -> Expr | None:
        """The first weights, and the scaling."""
        net, of = self.net, partial(self.net.as_kind, q)
        match kind(q):
            case "beta":
                return Constant(0.7) * of("units") ** (ONE / of("inputs"))
            case "norm":
                drawn = partial(net.weight, q.layer, unit=q.unit, kind="W_drawn")
                return Call("sqrt", sum_over("i", net.sizes[q.layer - 1], lambda i: drawn(i) ** 2))
            case "W_first" if net.is_rescaled(q.layer) and q.source != 0:
                return of("beta") * of("W_drawn") / of("norm")
            case "change":
                return of("raw") - net.last_value
            case "x" | "t" if q.layer == 0 or net.before_scaling(q.layer):
                return self._scaled(q)
            case "y_real":
                return self._scaled_back(q)
        return None

    def _scaled(self, q: Quantity) -> Expr:
        scaling = self.net.scaling(q.layer)
        unscaled = self.net.as_kind(q, "change" if self.net.as_changes else "raw")
        if scaling.method == "none":
            return unscaled
        origin, spread = self._origin_and_spread(q)
        share = (unscaled - origin) / spread
        return LOW + (HIGH - LOW) * share if scaling.stretched else share

    def _scaled_back(self, q: Quantity) -> Expr:
        net, scaling, y = self.net, self.net.scaling(q.layer), self.net.as_kind(q, "out")
        if scaling.method == "none":
            return net.last_value + y if net.as_changes else y
        origin, spread = self._origin_and_spread(q)
        start = net.last_value + origin if net.as_changes else origin
        return start + ((y - LOW) / (HIGH - LOW) if scaling.stretched else y) * spread

    def _forward(self, q: Quantity) -> Expr | None:
        net, layer = self.net, q.layer
        match kind(q):
            case "net_in":
                signals = sum_over(
                    net.letters(layer)[0],
                    net.sizes[layer - 1],
                    lambda i: net.out(layer - 1, i) * net.weight(layer, i, q.unit),
                )
                return signals if net.bias == "none" else net.weight(layer, 0, q.unit) + signals
            case "out" if net.activation(layer) == "softmax":
                return self._power(net.net_in(layer, q.unit)) / self._sum_of_powers()
            case "out":
                net_in = net.net_in(layer, q.unit)
                return Applied("f", net_in, ACTIVATION[net.activation(layer)](net_in))
            case "peak":
                largest: Expr = net.net_in(layer, 1)
                for y_in in (net.net_in(layer, unit) for unit in net.units(layer)[1:]):
                    largest = y_in + Call("relu", largest - y_in)
                return largest
            case "E":
                return self._loss()
            case "error" if net.error_measure == "mean":
                count = Quantity("patterns")
                divisor = count * self._outputs if net.loss == "squared" else count
                return Quantity("E_total") / divisor
            case "error":
                return Quantity("E_total")
        return None

    def _backward(self, q: Quantity) -> Expr | None:
        net, of, is_output = self.net, partial(self.net.as_kind, q), q.layer == self.net.last
        slope_cancels = is_output and net.loss == "cross_entropy"
        match kind(q):
            case "slope":
                return self._slope(q)
            case "W_sum" | "W_grad" if net.is_fixed(q):
                return ZERO

            # The δ rule
            case "delta" if slope_cancels:
                return of("t") - of("out")
            case "delta":
                blame = self._by_loss(of("t") - of("out")) if is_output else of("delta_in")
                return blame * self._slope(q)
            case "delta_in":
                return self._passed_back("delta", q)
            case "W_sum":
                return of("W_sum_prev") + self._times_signal(of("delta"), q)

            # The chain rule
            case "dE_dout" if is_output:
                return self._by_loss(of("out") - of("t"))
            case "dE_dout":
                return self._passed_back("dE_dnet", q)
            case "dE_dnet":
                return of("out") - of("t") if slope_cancels else of("dE_dout") * of("slope")
            case "W_grad" if self.derivation.in_matrices:
                return self._times_signal(of("dE_dnet"), q)
            case "W_grad":
                first_factors = of("dE_dnet") if slope_cancels else of("dE_dout") * of("slope")
                signal = ONE if q.source == 0 else net.out(q.layer - 1, q.source)
                return first_factors * Applied("", of("dnet_dW"), signal)
            case "W_grad_sum" if self.derivation.by_batch and not net.is_fixed(q):
                return of("W_grad_sum_prev") + self._times_signal(of("dE_dnet"), q)
            case "W_grad_sum":
                return of("W_grad_sum_prev") + of("W_grad")
            case "W_grad_mean":
                return of("W_grad_sum") / IN_BATCH
        return None

    def _jacobian(self, q: Quantity) -> Expr | None:
        """The backward pass again, started from the first output and not from the error."""
        net, of = self.net, partial(self.net.as_kind, q)
        match kind(q):
            case "dy_dnet" if q.layer == net.last:
                return self._slope(q) if q.unit == 1 else ZERO
            case "dy_dnet":
                return self._passed_back("dy_dnet", q) * self._slope(q)
            case "W_J":
                return ZERO if net.is_fixed(q) else self._times_signal(of("dy_dnet"), q)
            case "Je":  # δ × signal is e·J, times the loss's own factor
                first = partial(net.as_kind, net.in_one_vector(1)[0])
                total: Expr = first("W_grad_sum" if self.derivation.by_gradient else "W_sum")
                if self.derivation.by_batch:
                    total = IN_BATCH * first("W_grad_mean")
                total = self._outputs / TWO * total if net.loss == "mse" else total
                return -total if self.derivation.by_gradient else total
        return None

    def _loss(self) -> Expr:
        net, last = self.net, self.net.last

        def total(term: Callable[[Expr, Expr, Expr], Expr]) -> Expr:
            """Σ over the outputs of term(t, y, y_in)."""
            return sum_over(
                "k",
                net.sizes[last],
                lambda k: term(net.target(k), net.out(last, k), net.net_in(last, k)),
            )

        def without_overflow(t: Expr, _: Expr, y_in: Expr) -> Expr:
            return Call("relu", y_in) - t * y_in + Call("ln", ONE + Call("exp", -Call("abs", y_in)))

        if net.loss in ("squared", "mse"):
            factor = HALF if net.loss == "squared" else ONE / self._outputs
            return factor * total(lambda t, y, _: (t - y) ** 2)
        if net.loss == "mae":
            return ONE / self._outputs * total(lambda t, y, _: Call("abs", t - y))
        softmax = net.output_activation == "softmax"
        if softmax and net.saturated:
            log_total = self._peak + Call("ln", self._sum_of_powers())
            return total(lambda t, _, y_in: t * (log_total - y_in))
        if softmax:
            return -total(lambda t, y, _: t * Call("ln", y))
        if net.saturated:
            return total(without_overflow)
        return -total(lambda t, y, _: t * Call("ln", y) + (ONE - t) * Call("ln", ONE - y))

    def _origin_and_spread(self, q: Quantity) -> tuple[Expr, Expr]:
        form = self.net.scaling(q.layer)
        origin, other = map(q.renamed, form.figures)
        if isinstance(q.unit, int) and form.constant[q.unit - 1]:
            return origin, ONE
        return origin, other - origin if form.method == "minmax" else other

    def _power(self, y_in: Expr) -> Expr:
        """Taking the largest y_in from each leaves softmax the same, and nothing overflows."""
        return Call("exp", y_in - self._peak if self.net.saturated else y_in)

    def _sum_of_powers(self) -> Expr:
        last = self.net.last
        return sum_over("c", self.net.sizes[last], lambda c: self._power(self.net.net_in(last, c)))

    def _slope(self, q: Quantity) -> Expr:
        net_in, out = self.net.net_in(q.layer, q.unit), self.net.out(q.layer, q.unit)
        return Applied("f′", net_in, DERIVATIVE[self.net.activation(q.layer)](net_in, out))

    def _by_loss(self, difference: Expr) -> Expr:
        if self.net.loss == "mse":
            return TWO / self._outputs * difference
        if self.net.loss == "mae":
            return ONE / self._outputs * Call("sign", difference)
        return difference

    def _passed_back(self, signal: str, q: Quantity) -> Expr:
        """Σ over the next layer of its backward signal × the weight from `q`'s unit."""
        weight = partial(self.net.weight, q.layer + 1, q.unit)
        count = self.net.sizes[q.layer + 1]
        return sum_over("k", count, lambda k: self.net.as_kind(weight(k), signal) * weight(k))

    def _times_signal(self, factor: Expr, q: Quantity) -> Expr:
        """A bias's signal is 1, which is left unwritten."""
        return factor if q.source == 0 else factor * self.net.out(q.layer - 1, q.source)


@lru_cache(maxsize=32)
def equations(net: NetworkShape, notation: str) -> Equations:
    return Equations(net, NOTATIONS[notation].derivation)
