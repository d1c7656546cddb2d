"""Update rules: how the gradient becomes a correction of the weights. One module a rule."""

from collections.abc import Callable
from typing import Any, ClassVar

from bpviz.engine.compiler import chosen_by_record
from bpviz.engine.memory import Memory, Unit
from bpviz.fields import Choices

_RULES: dict[str, type["UpdateRule"]] = {}  # by class name


class UpdateRule(Choices):
    """A subclass declares a rule's settings as fields, names its state, and has its kernel lines.

    The methods are compiled into the kernel. There `self` is a record with the rule's settings and
    its `per_run` state; `start_step` and `end_epoch` may change both. All state starts at 0. Every
    checkpoint saves it, with each weight `w` and its last correction `dw`, which all rules have.
    """

    per_weight: ClassVar[tuple[str, ...]] = ()  # "m" gives each weight a `unit.m[i]`
    per_run: ClassVar[tuple[str, ...]] = ()  # "steps" gives the run a `self.steps`

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _RULES[cls.__name__] = cls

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
        return cls.end_epoch is not UpdateRule.end_epoch


def _method(name: str) -> Callable[..., Any]:
    """What the kernel calls. A rule's record has a field named after its class."""
    return chosen_by_record(
        lambda record: next(getattr(_RULES[n], name) for n in record.names if n in _RULES)
    )


start_step, correction, end_epoch = map(_method, ("start_step", "correction", "end_epoch"))
