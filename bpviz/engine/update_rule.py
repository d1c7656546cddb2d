"""What an update rule is: how the gradient becomes a correction, trained and explained."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

from bpviz.algebra.tree import Expr, Quantity
from bpviz.engine.compiler import chosen_by_record
from bpviz.engine.memory import Memory, Unit
from bpviz.fields import Choices

MAX_WORK = 10**11  # epochs × rows × weights: a few minutes on one core
RULES: dict[str, type["UpdateRule"]] = {}  # by name


class Edge(NamedTuple):
    """One of a rule's lines for one weight, and the parts that its formula is made from."""

    line: str  # its kind
    of: Callable[[str], Quantity]  # this weight's quantity of any kind
    state: tuple[str, ...]  # those of the rule's `carries` that the run uses
    by_gradient: bool  # whether the derivation goes by ∂E/∂w, or by δ
    moves: bool  # False for a fixed bias, and until a batch ends
    decays: bool  # whether λw counts
    gradient: Expr  # ∂E/∂w, averaged over the batch
    times_descent: Callable[[Expr], Expr]  # a factor × δ × signal, averaged likewise
    case: tuple[str, ...]  # see `UpdateRule.case`


class UpdateRule(Choices):
    """A subclass has a rule's settings as fields, its state, its kernel lines and its equations.

    The methods that take `self` are compiled into the kernel. There `self` is a record with the
    rule's settings and its `per_run` state; `start_step` and `end_epoch` may change both. All state
    starts at 0. Every checkpoint and trace has it, with each weight `w` and its last correction
    `dw`, which all rules have. The class methods explain what the kernel lines did.
    """

    name: ClassVar[str]  # the class's, in lower case
    # Its own defaults for any settings. They give way to the user's choice, but not to the data's.
    defaults: ClassVar[Mapping[str, object]] = {}
    ignores: ClassVar[tuple[str, ...]] = ()  # settings that play no part, beside other rules' own
    per_weight: ClassVar[tuple[str, ...]] = ()  # "m" gives each weight a `unit.m[i]`
    per_run: ClassVar[tuple[str, ...]] = ()  # "steps" gives the run a `self.steps`
    # The kinds of quantity that it works out, in order and each with its phase, and those that it
    # takes over from the update before.
    lines: ClassVar[Mapping[str, str]] = {"dW": "backward", "W_new": "update"}
    carries: ClassVar[tuple[str, ...]] = ()
    by_epoch: ClassVar[bool] = False  # whether it is an `EpochRule`
    uses_jacobian: ClassVar[bool] = False

    def __init_subclass__(cls, abstract: bool = False) -> None:
        """An `abstract` class holds what some rules share, and is not itself on offer."""
        super().__init_subclass__()
        cls.name = cls.__name__.lower()
        if not abstract:
            RULES[cls.name] = cls

    @classmethod
    @cache
    def uses(cls, setting: str) -> bool:
        """If not, no file, link, label or sidebar has the setting, and it keeps its default."""
        of_a_rule = any(setting in rule.fields for rule in RULES.values())
        return setting in cls.fields or not (of_a_rule or setting in cls.ignores)

    @classmethod
    def defaults_under(cls, settings: Any) -> Mapping[str, object]:
        """More `defaults`, which follow from the `Settings` as they would be without them."""
        return {}

    @classmethod
    def check(cls, settings: Any, sizes: Sequence[int], patterns: int) -> None:
        """Raise InputError if it cannot train these layers so, on so many training patterns."""

    def start_step(self) -> None:
        """Called once before the weights are corrected: for each pattern, or for each batch."""

    def correction(self, unit: Unit, i: int, downhill: float) -> float:
        """Δ for the weight `unit.w[i]`, where `downhill` is −∂E/∂w."""
        raise NotImplementedError

    def end_epoch(self, memory: Memory) -> None:
        """Called after an epoch's last pattern, in training and in a replay alike.

        `memory.runs[0].running_sum` is the E that was summed during the epoch. The rule may measure
        the new weights with `measuring.evaluate`, and reject its step by putting the old ones back.
        """

    @classmethod
    def judges_epochs(cls) -> bool:
        return cls.by_epoch or cls.end_epoch is not UpdateRule.end_epoch

    @classmethod
    def epoch_work(cls, sizes: Sequence[int], rows: int) -> int:
        """In the units of `MAX_WORK`."""
        return rows * sum((sources + 1) * units for sources, units in pairwise(sizes))

    @classmethod
    def case(cls, state: Mapping[str, float]) -> tuple[str, ...]:
        """What happened in the update that left this state, as far as formulas depend on it."""
        return ()

    @classmethod
    def formula(cls, edge: Edge) -> Expr | None:
        """The right-hand side of one of its `lines`, unless that only states a number."""
        raise NotImplementedError

    @classmethod
    def carries_under(cls, settings: Any) -> tuple[str, ...]:
        """Those of `carries` that play a part under these `Settings`."""
        return cls.carries

    @classmethod
    def hint(cls, edge: Edge) -> str:
        """The line's key among the hints of `practice.toml`."""
        return f"{cls.name}.{edge.line}"

    @classmethod
    def sentence(cls, edge: Edge) -> str:
        """The line's key in `steps.toml`."""
        return cls.hint(edge)

    @classmethod
    def kholis_number(cls, edge: Edge, plain: str) -> str:
        """What the line cites, if anything. `plain` is the number of Kholis's line of that kind."""
        return ""


def _method(name: str) -> Callable[..., Any]:
    """What the kernel calls. A rule's record has a field with the rule's name."""
    return chosen_by_record(
        lambda record: next(getattr(RULES[n], name) for n in record.names if n in RULES)
    )


start_step, correction, end_epoch = map(_method, ("start_step", "correction", "end_epoch"))
