"""The whole address of a moment: the experiment, the position and the view."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from bpviz.algebra.tree import Quantity
from bpviz.data.dataset import MAX_ROWS
from bpviz.data.matrices import read_matrix
from bpviz.engine.plan import Experiment
from bpviz.engine.settings import MAX_EPOCHS
from bpviz.errors import InputError, quoted
from bpviz.explain.steps import parse_step, step_name
from bpviz.explain.view import View
from bpviz.fields import Choice, Choices, Whole
from bpviz.locales import Message
from bpviz.player.position import Position
from bpviz.sources.experiment_file import FORMAT
from bpviz.sources.link import IN_A_FILE, Problems, looks_cut_short, query, read_link, write_link

Group = TypeVar("Group", bound=Choices)

_ADDED_BY_OTHERS = ("utm_", "fbclid", "gclid", "igsh", "embed")
_COUNTERS = {
    "epoch": Whole(1, 0, MAX_EPOCHS).named("epoch"),
    "pattern": Whole(1, 1, MAX_ROWS).named("pattern"),
    "row": Whole(1, 1, MAX_ROWS).named("row"),
}
_STOPPED = Whole(0, 1, MAX_EPOCHS).named("stopped")


class Look(Choices):
    """What the Train page shows. Until `rewind` is chosen, that is the end of the run."""

    picture = Choice("regions", "units", "space", "surface", "weights", "deltas", "mistakes")
    rewind = Whole(0, 0, MAX_EPOCHS)


class Moment(NamedTuple):
    experiment: Experiment
    position: Position
    view: View
    look: Look = Look()
    stopped: int = 0  # the epoch at which the user stopped the run, if they did


def write_address(moment: Moment) -> tuple[str, bool]:
    """The query, and whether the experiment fits in it."""
    position = moment.position
    fields = {"stopped": str(moment.stopped)} if moment.stopped else {}
    fields |= {"epoch": str(position.epoch), "pattern": str(position.pattern)}
    if position.row:
        fields["row"] = str(position.row)
    if position.inputs:
        fields["inputs"] = ",".join(map(repr, position.inputs))
    view = moment.view.as_text()
    if "lang" not in moment.view.chosen:  # each reader's browser decides
        del view["lang"]
    fields |= {"step": step_name(position.step), **view}
    fields |= {name: str(value) for name, value in moment.look.chosen.items()}
    link = write_link(moment.experiment, fields)
    stub = {"format": str(FORMAT), "data": IN_A_FILE, **view}
    return link or query(stub), link is not None


def own_fields(fields: Mapping[str, str]) -> dict[str, str]:
    """Without those that chat programs and trackers add."""
    return {name: text for name, text in fields.items() if not name.startswith(_ADDED_BY_OTHERS)}


def read_address(fields: Mapping[str, str]) -> tuple[Moment, list[Message]]:
    problems = Problems()
    rest = own_fields(fields)
    if looks_cut_short(rest):
        problems.messages.append(Message("errors.link_cut_short"))

    def take(choices: Group) -> Group:
        for name in [name for name in choices.fields if name in rest]:
            choices = problems.attempt(choices.replace, **{name: rest.pop(name)}) or choices
        return choices

    view, look, where = take(View()), take(Look()), {}
    for name in [name for name in (*_COUNTERS, "step", "inputs") if name in rest]:
        value = problems.attempt(_read_part, name, rest.pop(name))
        where.update({} if value is None else {name: value})
    stopped = problems.attempt(_STOPPED.check, rest.pop("stopped")) if "stopped" in rest else 0
    moment = Moment(read_link(rest, problems), Position(**where), view, look, stopped or 0)
    return moment, problems.messages


def read_position(sent: Mapping[str, Any]) -> Position:
    """The position as the player reports it."""
    names = (*_COUNTERS, "step", "inputs")
    return Position(
        **{name: _read_part(name, sent[name]) for name in names if sent.get(name) is not None}
    )


def _read_part(name: str, value: Any) -> Any:
    if name in _COUNTERS:
        return _COUNTERS[name].check(value)
    if name == "inputs":
        cells = value.split(",") if isinstance(value, str) else value
        return tuple(read_matrix(name, [cells])[0].tolist())
    step: Quantity | None = parse_step(str(value))
    if step is None:
        raise InputError("errors.bad_step", value=quoted(value))
    return step
