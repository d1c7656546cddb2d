"""Every kind of number that an equation can name, each declared once.

To add one, declare it here, or in its update rule's module, and give it a formula. The player,
the exports and the marking learn all else about it from the declaration.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from bpviz.algebra.tree import Quantity

Place = Callable[[Any, int], Any]  # (an `explain.values.RunValues`, a layer) → its numbers there
Symbol = str | tuple[str, ...]  # see `explain.symbols.Symbols` for the forms
Digits = Literal["worked", "count", "typed", "data", "statistic", "small", "squared", "measured"]


class Kind(NamedTuple):
    """One kind of quantity.

    name: the same in every layer. `names` has what files and links call it in a hidden layer and
        in the output layer, with "" where it does not occur.
    shape: one number, or one for each column of the data, each unit, or each weight.
    place: where a run or a trace holds it.
    symbol: how it is written, unless the notation has its own symbol for it.
    tone: its colour, the same in the diagram, the formulas and the tables.
    digits: a count, a typed number and one measured in training are never rounded. A small or a
        squared one keeps significant digits and not decimals. See `values.number_text`.
    biases: which biases its matrix has a row for.
    carried_from: the kind that becomes this one in the next pattern.
    phase: where it stands in a hand calculation. A student may hand in any kind that has one.
    chapter: the player's chapter in which it is a step, if it is one.
    stand_in: the step to show in its place when a run has no such step.
    """

    name: str
    names: tuple[str, str]
    shape: Literal["single", "column", "unit", "weight"]
    place: Place | None
    symbol: Symbol = ""
    tone: Literal["plain", "forward", "backward"] = "plain"
    digits: Digits = "worked"
    biases: Literal["trained", "all", "none"] = "trained"
    carried_from: str = ""
    phase: Literal["", "given", "forward", "error", "backward", "update"] = ""
    chapter: Literal["", "weights", "scaling", "pattern", "stop"] = ""
    stand_in: str = ""


KINDS: dict[str, Kind] = {}  # by each of their names, in the order of the calculation
SETTING_SYMBOLS: dict[str, str] = {}  # of the settings that stand in equations


def declare(name: str, *facts: Any, names: tuple[str, str] | None = None, **more: Any) -> None:
    """Takes the fields of `Kind`."""
    new = Kind(name, names or (name, name), *facts, **more)
    KINDS.update(dict.fromkeys(filter(None, (name, *new.names)), new))


def declared(q: Quantity) -> Kind:
    return KINDS[q.name]


def kind(q: Quantity) -> str:
    """A name that is the same in every layer: z and y are "out", dV and dW are "dW"."""
    return KINDS[q.name].name


def is_weight(q: Quantity) -> bool:
    """Whether it belongs to an edge: a weight, its Δ, its gradient and so on."""
    return KINDS[q.name].shape == "weight"


def is_exact(q: Quantity) -> bool:
    return KINDS[q.name].digits in ("count", "typed", "measured")


def is_small(q: Quantity) -> bool:
    return KINDS[q.name].digits in ("small", "squared")


def tone(q: Quantity) -> str:
    return KINDS[q.name].tone


def in_layer(field: str, sign: int = 1) -> Place:
    return lambda at, n: sign * getattr(at.trace.layers[n - 1], field)


def setting(name: str, symbol: str) -> Quantity:
    """Declares a setting that stands in equations."""
    declare(name, "single", lambda at, n: getattr(at.run.settings, name), symbol, digits="typed")
    SETTING_SYMBOLS[name] = symbol
    return Quantity(name)


def weight_step(name: str, place: Place, symbol: Symbol, digits: Digits = "worked") -> None:
    """Declares a step that a rule works out for each weight: "g" gives W_g, and V_g."""
    names = f"V_{name}", f"W_{name}"
    _backward_step(names[1], "weight", place, symbol, names=names, stand_in="dW", digits=digits)


def weight_state(name: str, symbol: Symbol, digits: Digits = "worked") -> None:
    """Declares a rule's `per_weight` state: "m" gives the step W_m, and W_m_prev before it."""
    now, before = f"W_{name}", f"W_{name}_prev"

    def place(field: str) -> Place:
        return lambda at, n: getattr(at.trace.layers[n - 1], field)[name]

    weight_step(name, place("state"), symbol, digits)
    _given(before, "weight", place("previous_state"), ("previous",), "backward",
           names=(f"V_{name}_prev", before), carried_from=now, digits=digits)  # fmt: skip


def _drawn(field: str) -> Place:
    return lambda at, n: getattr(at.run.plan.first_weights.nguyen_widrow[n], field)


_count, _typed = partial(declare, digits="count"), partial(declare, digits="typed")
_first = partial(declare, chapter="weights", stand_in="W_first")
_given = partial(declare, phase="given")
_forward = partial(declare, tone="forward", phase="forward", chapter="pattern")
_backward = partial(declare, tone="backward", phase="backward")
_backward_step = partial(_backward, chapter="pattern")

# The table is laid out by hand, one declaration to a line or two.
# fmt: off

# The network, its first weights, and the scaling of the data
L2 = setting("l2", "λ")
_count("inputs", "single", lambda at, n: at.run.plan.sizes[n - 1], "n")
_count("units", "single", lambda at, n: at.run.plan.sizes[n], ("letters", "p", "m"))
_first("beta", "single", _drawn("beta"), "β", names=("beta", ""))
_first("W_drawn", "weight", _drawn("drawn"), ("note", "W", "drawn"), names=("V_drawn", "W_drawn"),
       biases="none")
_first("norm", "unit", _drawn("norms"), ("call", "", "‖‖", "W"), names=("norm", ""))
_first("W_first", "weight", lambda at, n: at.run.plan.first_weights.matrices[n - 1],
       ("as", "W", "W"), names=("V_first", "W_first"), biases="all")
_typed("low", "single", lambda at, n: at.run.settings.scale_range[0], ("word", "low"))
_typed("high", "single", lambda at, n: at.run.settings.scale_range[1], ("word", "high"))
_typed("raw", "column", lambda at, n: at.raw(n), ("note", "scale", "raw"))
_typed("change", "column", lambda at, n: at.change(n), ("note", "scale", "change"),
       chapter="scaling", stand_in="scale")  # one typed number less another, so never rounded
_typed("min", "column", lambda at, n: at.ends(n)[0], ("word", "min"))
_typed("max", "column", lambda at, n: at.ends(n)[1], ("word", "max"))
declare("mean", "column", lambda at, n: at.scaling(n).origin, ("word", "mean"), digits="statistic")
declare("sd", "column", lambda at, n: at.spread(n), ("word", "sd"), digits="statistic")
declare("scale", "unit", None, ("as", "x", "t"), chapter="scaling")  # the step that gives x or t

# Feed forward
_given("x", "unit", lambda at, n: at.trace.x, names=("x", ""), tone="forward", digits="data",
       chapter="pattern")
_given("t", "unit", lambda at, n: at.trace.t, names=("", "t"), digits="data")
_given("W", "weight", in_layer("weights"), names=("V", "W"), biases="all", carried_from="W_new")
_forward("net_in", "unit", in_layer("net_in"), names=("z_in", "y_in"))
_forward("out", "unit", in_layer("out"), names=("z", "y"))
declare("peak", "single", lambda at, n: at.trace.y_in.max(), ("largest", "net_in"))
_forward("y_real", "unit", lambda at, n: at.real_answers(), ("note", "out", "raw"),
         names=("", "y_real"), phase="", stand_in="out")
declare("E", "single", lambda at, n: at.trace.E, "E", names=("", "E"), phase="error",
        chapter="pattern")

# Backward. The chain rule's derivatives are the δ rule's numbers, negated.
_backward_step("dE_dout", "unit", in_layer("delta_in", -1), ("∂", "E", "out"))
_backward_step("delta_in", "unit", in_layer("delta_in"), stand_in="delta")
_backward_step("slope", "unit", in_layer("slope"), ("call", "f′", "()", "net_in"), stand_in="delta")
_backward_step("dE_dnet", "unit", in_layer("delta", -1), ("∂", "E", "net_in"))
_backward_step("delta", "unit", in_layer("delta"), "δ", names=("delta_j", "delta_k"))
declare("dnet_dW", "weight", None, ("∂", "net_in", "W"), "forward", names=("dnet_dV", "dnet_dW"))
_backward_step("W_grad", "weight", lambda at, n: at.gradient(n), ("∂", "E", "W"),
               names=("V_grad", "W_grad"), stand_in="dW")

# A batch's running sums
_count("in_batch", "single", lambda at, n: at.trace.in_batch, "B")
_backward_step("W_grad_sum", "weight", in_layer("batch_sum", -1), ("call", "G", "[]", "W"),
               names=("V_grad_sum", "W_grad_sum"))
declare("W_grad_sum_prev", "weight", in_layer("previous_sum", -1), ("previous",), "backward",
        names=("V_grad_sum_prev", "W_grad_sum_prev"), carried_from="W_grad_sum")
_backward_step("W_sum", "weight", in_layer("batch_sum"), ("call", "S", "[]", "W"),
               names=("V_sum", "W_sum"), stand_in="dW")
declare("W_sum_prev", "weight", in_layer("previous_sum"), ("previous",), "backward",
        names=("V_sum_prev", "W_sum_prev"), carried_from="W_sum")

# A whole batch at once
declare("E_batch", "single", lambda at, n: at.batch_error(), ("∑", "E"))
declare("cost", "single", lambda at, n: at.batch_error() / at.batch_size(), "J", names=("", "cost"),
        phase="error", chapter="pattern", stand_in="E")
_backward_step("W_grad_mean", "weight", lambda at, n: at.mean_gradient(n),
               ("as", "W_grad", "W_grad"), names=("V_grad_mean", "W_grad_mean"), stand_in="W_sum")

# Levenberg-Marquardt: the first output's row of J, and the first number of Jᵀe
declare("y_first", "single", None, ("first", "out"))
_backward_step("dy_dnet", "unit", in_layer("sensitivity"), ("∂", "y_first", "net_in"),
               stand_in="delta")
_backward_step("W_J", "weight", lambda at, n: at.times_signals(n, "sensitivity"),
               ("call", "J", "[]", "W"), names=("V_J", "W_J"), stand_in="dW")
declare("Je", "single", lambda at, n: at.trace.solving.je[0], ("corner", "e"), names=("", "Je"),
        phase="update", chapter="pattern", stand_in="W_sum")

# Every update rule makes a Δ and a new weight
_backward_step("dW", "weight", in_layer("change"), ("Δ", "W"), names=("dV", "dW"),
               stand_in="W_sum")
declare("W_new", "weight", in_layer("new_weights"), ("note", "W", "new"), names=("V_new", "W_new"),
        biases="all", phase="update", chapter="pattern", stand_in="W_sum")

# The end of an epoch
_count("patterns", "single", lambda at, n: at.run.patterns_per_epoch, "N")
declare("E_total", "single", lambda at, n: at.summed_error(), ("∑", "E"))
declare("error", "single", lambda at, n: at.run.errors[at.epoch - 1, 0], ("word", "error"),
        names=("error", ""), chapter="stop")
