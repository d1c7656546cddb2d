"""Where the player stands, and the nearest place that another run or notation has."""

from dataclasses import dataclass, replace
from hashlib import sha256

from bpviz.algebra.quantities import KINDS, declared, kind
from bpviz.algebra.tree import Quantity
from bpviz.engine.run import Run
from bpviz.explain.batches import takes_batches
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.steps import step_kind
from bpviz.explain.view import View
from bpviz.player.outline import Outline, outline

# What the notations call one and the same step
_COUNTERPARTS = [{"delta_in", "dE_dout"}, {"delta", "dE_dnet"}, {"dW", "W_grad", "W_grad_mean"}]
_COUNTERPARTS += [{"W_sum", "W_grad_sum", "W_grad_mean"}]


@dataclass(frozen=True)
class Position:
    """With `row` or `inputs`, those are fed through the weights at the end of `epoch`."""

    epoch: int = 1
    pattern: int = 1
    step: Quantity = Quantity("x")  # noqa: RUF009
    row: int | None = None  # of the data set, from 1
    inputs: tuple[float, ...] | None = None  # a new row, in the user's units

    @property
    def chapter(self) -> str:
        if self.inputs is not None:
            return "predict"
        return declared(self.step).chapter if self.row is None else "forward"

    @property
    def place(self) -> str:
        """The same for all steps that show one set of numbers."""
        fed = self.inputs and sha256(repr(self.inputs).encode()).hexdigest()[:16]
        return f"{self.chapter}/{self.epoch}/{self.pattern}/{fed or self.row or ''}"


def nearest(position: Position, run: Run, view: View) -> Position:
    """`position` itself if the run has it."""
    if position.inputs is not None and len(position.inputs) != run.plan.sizes[0]:
        position = replace(position, inputs=None)
    chapter = position.chapter
    first_epoch = 0 if chapter in ("forward", "predict") else 1
    epoch = min(max(position.epoch, first_epoch), run.epochs)
    pattern = min(max(position.pattern, 1), run.patterns_per_epoch)
    if chapter == "weights":
        epoch = pattern = 1
    elif chapter == "stop":
        pattern = run.patterns_per_epoch
    net = NetworkShape.of(run.plan)
    steps = outline_at(replace(position, pattern=pattern), run, net, view)
    return Position(
        epoch,
        pattern,
        _nearest_step(_as_step(position.step, net, view), steps, net),
        position.row and min(position.row, len(run.data)),
        position.inputs,
    )


def outline_at(position: Position, run: Run, net: NetworkShape, view: View) -> Outline:
    """Under a rule that steps once an epoch, the last pattern has more steps than the others."""
    waits = position.pattern < run.patterns_per_epoch and not takes_batches(run, view)
    if net.rule.by_epoch and waits:
        net = replace(net, ends_batch=False)
    return outline(position.chapter, net, view)


def after_epoch(run: Run, epoch: int) -> Position:
    """The first step that uses the weights from the end of `epoch`; 0 gives the first weights."""
    if epoch < run.epochs:
        return Position(epoch + 1)
    return Position(epoch, row=int(run.plan.patterns.rows[0]) + 1)  # no pattern trains on them


def is_same_step(wanted: Position, found: Position) -> bool:
    """Going from a matrix to one of its weights, or back, is no news to the user."""
    a, b = wanted.step, found.step
    same_cell = (a.source, a.unit) == (b.source, b.unit) or None in (a.unit, b.unit)
    same_layer = a.layer == b.layer or _names_output(a)
    same_place = wanted.chapter == "weights" or (
        wanted.epoch == found.epoch
        and (wanted.pattern == found.pattern or wanted.chapter == "stop")
    )
    kinds = {kind(a), kind(b)}
    same_line = a.name == b.name or (len(kinds) > 1 and any(map(kinds.issubset, _COUNTERPARTS)))
    return same_line and same_cell and same_layer and same_place and wanted.row == found.row


def _as_step(line: Quantity, net: NetworkShape, view: View) -> Quantity:
    name = step_kind(line, net, view)
    if name == kind(line):
        return line
    in_hidden, in_output = declared(line).names
    is_output = line.layer >= net.last if in_hidden == in_output else _names_output(line)
    return line.renamed(KINDS[name].names[is_output])


def _nearest_step(wanted: Quantity, chapter: Outline, net: NetworkShape) -> Quantity:
    if wanted in chapter.index:
        return wanted

    def distance(step: Quantity) -> tuple[int, ...]:
        return (
            kind(step) not in (kind(wanted), declared(wanted).stand_in),
            _is_elsewhere(step, wanted, net),
            kind(step) != kind(wanted),
            abs(step.layer - wanted.layer),
            abs(_number(step.unit) - _number(wanted.unit)),
            abs(_number(step.source) - _number(wanted.source)),
        )

    return min((step.about for step in chapter.steps), key=distance)


def _is_elsewhere(step: Quantity, wanted: Quantity, net: NetworkShape) -> bool:
    """Whether it is in a hidden layer when an output's step is wanted, or the other way round."""
    if declared(wanted).names == (wanted.name, wanted.name):  # the name does not tell its layer
        return step.layer != min(wanted.layer, net.last)
    return (step.layer == net.last) != _names_output(wanted)


def _names_output(step: Quantity) -> bool:
    in_hidden, in_output = declared(step).names
    return step.name == in_output != in_hidden


def _number(index: int | str | None) -> int:
    return index if isinstance(index, int) else 1
