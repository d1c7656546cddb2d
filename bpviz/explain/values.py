"""The numbers that the trees are read with. All of them come from the engine."""

from functools import cached_property

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.explain.network_shape import NetworkShape, kind
from bpviz.explain.tree import Expr, Quantity
from bpviz.explain.view import View
from bpviz.locales.numbers import MINUS, plain_number, round_half_up, with_decimal_mark

# kind: (the LayerTrace field that holds it, its sign there)
_IN_LAYER = {
    "net_in": ("net_in", 1),
    "out": ("out", 1),
    "slope": ("slope", 1),
    "delta_in": ("delta_in", 1),
    "delta": ("delta", 1),
    "dE_dout": ("delta_in", -1),
    "dE_dnet": ("delta", -1),
    "W": ("weights", 1),
    "dW": ("change", 1),
    "dW_prev": ("previous_change", 1),
    "W_new": ("new_weights", 1),
    "W_sum": ("batch_sum", 1),
    "W_sum_prev": ("previous_sum", 1),
    "W_grad_sum": ("batch_sum", -1),
    "W_grad_sum_prev": ("previous_sum", -1),
}
_COUNTS = {"in_batch", "units", "inputs", "patterns", "waited"}
_TYPED = {"alpha", "momentum", "l2", "low", "high", "raw", "min", "max"}
UNROUNDED = _COUNTS | _TYPED


class RunValues:
    """Settings, first weights, scaling figures, and what was measured at the end of `epoch`."""

    def __init__(self, run: Run, epoch: int = 1) -> None:
        self.run, self.epoch = run, epoch

    def __call__(self, q: Quantity) -> float:
        plan = self.run.plan
        match kind(q):
            case "alpha" | "momentum" | "l2":
                return float(getattr(plan.settings, q.name))
            case "low" | "high":
                return plan.settings.scale_range[q.name == "high"]
            case "units" | "inputs":
                return plan.sizes[q.layer - (q.name == "inputs")]
            case "patterns":
                return self.run.patterns_per_epoch
            case "min" | "mean" | "sd" | "max":
                scaling = plan.patterns.target_scaling if q.layer else plan.patterns.input_scaling
                origin, spread = _pick(scaling.origin, q), _pick(scaling.spread, q)
                width = 0 if scaling.constant[_number(q.unit) - 1] else spread
                return {"sd": width, "max": origin + width}.get(q.name, origin)
            case "W_first":
                return _pick(plan.first_weights.matrices[q.layer - 1], q)
            case "beta":
                return plan.first_weights.nguyen_widrow[q.layer].beta
            case "norm":
                return _pick(plan.first_weights.nguyen_widrow[q.layer].norms, q)
            case "W_drawn":
                drawn = plan.first_weights.nguyen_widrow[q.layer].drawn
                return _pick(drawn[_number(q.source) - 1], Quantity(q.name, unit=q.unit))
            case "error":
                return float(self.run.errors[self.epoch - 1, 0])
            case "E_total":
                return self._summed_error
            case "waited":  # epochs since the validation error was last at its best
                return self.epoch - 1 - int(self.run.errors[: self.epoch, 1].argmin())
        raise KeyError(q)

    @cached_property
    def _summed_error(self) -> float:
        if self.run.settings.error_measure != "mean":
            return self(Quantity("error"))
        return self.run.learner_after(self.epoch).evaluate("train")[0]


class TraceValues(RunValues):
    """The same, and every number of one pattern."""

    def __init__(self, run: Run, trace: Trace) -> None:
        super().__init__(run, trace.epoch)
        self.trace = trace
        self.net = NetworkShape.of(run.plan).at(trace)

    def __call__(self, q: Quantity) -> float:
        trace, name = self.trace, kind(q)
        if name in _IN_LAYER:
            field, sign = _IN_LAYER[name]
            return sign * _pick(getattr(trace.layers[q.layer - 1], field), q)
        match name:
            case "x" | "t":
                return _pick(getattr(trace, name), q)
            case "E" | "in_batch":
                return float(getattr(trace, name))
            case "raw":
                return _pick(self.run.data.targets[trace.row - 1] if q.layer else trace.raw, q)
            case "y_real":
                return _pick(self.run.plan.patterns.target_scaling.invert(trace.y), q)
            case "peak":
                return float(trace.y_in.max())
            case "W_grad":
                return self._gradient(q)
        return super().__call__(q)

    def _gradient(self, q: Quantity) -> float:
        trace = self.trace
        delta = float(trace.layers[q.layer - 1].delta[_number(q.unit) - 1])
        if q.source == 0:
            return -delta if self.run.settings.bias == "trained" else 0.0
        signals = trace.x if q.layer == 1 else trace.layers[q.layer - 2].out
        return -delta * float(signals[_number(q.source) - 1])


def number_text(expr: Expr, value: float, view: View) -> str:
    """Counts and typed numbers stand as they are; worked-out ones get the chosen decimals."""
    name = expr.name if isinstance(expr, Quantity) else ""
    if name in _COUNTS:
        return plain_number(int(value), view.lang)
    if name in _TYPED or (name in ("x", "t") and value == round(value, view.decimals)):
        return plain_number(value, view.lang)
    if view.by_calculator and name in ("mean", "sd"):  # these may have been given more decimals
        return plain_number(value, view.lang)
    if view.by_calculator and 0 < abs(value) < 1e15:
        return _as_on_a_calculator(expr, value, view)
    return view.number(value)


def _as_on_a_calculator(expr: Expr, value: float, view: View) -> str:
    """A result never gets a power of ten. A term on the way to it keeps more digits."""
    if isinstance(expr, Quantity):
        number = round_half_up(value, view.decimals)
    else:
        number = round_half_up(value, view.decimals + 5).normalize()
    return with_decimal_mark(f"{number:f}".replace("-", MINUS), view.lang)


def _pick(array: Floats, q: Quantity) -> float:
    unit = _number(q.unit) - 1
    return float(array[unit] if q.source is None else array[_number(q.source), unit])


def _number(index: int | str | None) -> int:
    if not isinstance(index, int):
        raise KeyError(f"a general formula has no value: {index!r}")
    return index
