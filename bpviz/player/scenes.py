"""A run as scenes: a script's blanks filled for one pattern, with links to its neighbours."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from bpviz.algebra.tree import Quantity
from bpviz.data.dataset import Dataset
from bpviz.engine.predictor import UNDECIDED, class_places
from bpviz.engine.run import Run
from bpviz.explain.batches import BatchValues, as_shown, own_pattern, takes_batches
from bpviz.explain.calculator import CalculatorValues, Reckoner
from bpviz.explain.matrices import TurnedTo
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.steps import step_name
from bpviz.explain.values import TraceValues, batch_of
from bpviz.explain.view import View
from bpviz.locales import say, section
from bpviz.player.outline import STRIDES, Outline, ends_epoch, outline
from bpviz.player.position import Position, outline_at
from bpviz.player.script import Script, script
from bpviz.player.stage import Names

Json = dict[str, Any]

ALL_STRIDES = (*STRIDES, "pattern", "epoch")
# Scenes are sent for this many presses each way, so that a held key never waits for the server.
PRESSES = {1: 55, -1: 30}
WEIGHTS_AHEAD = 20_000  # summed over the scenes sent in one direction, since each needs a replay
_STOP = Quantity("error")


class Player:
    def __init__(
        self,
        run: Run,
        view: View,
        ready: Mapping[tuple[int, int], TraceValues] | None = None,
        turned_to: TurnedTo = (),
    ) -> None:
        """`ready` holds numbers that are worked out already, by epoch and pattern."""
        self.run, self.view, self._turned_to = run, view, turned_to
        self._ready, self._reckoner = ready or {}, Reckoner(run, view)
        self._net = NetworkShape.of(run.plan)
        self._names = Names.of(run, view.lang)
        self._trace = lru_cache(maxsize=4)(run.trace)

    def frames(self, positions: Iterable[Position], known: Collection[str] = ()) -> Json:
        """All that a browser needs to show `positions`, less the scenes and scripts it has."""
        scenes: dict[str, Json] = {}
        scripts: dict[str, Json] = {}
        for position in positions:
            key = f"{position.place}#{self._page(position)}"
            if key not in known and key not in scenes:
                page, scenes[key] = self._scene(position)
                if page.key not in known:
                    scripts[page.key] = page.markup
        return {
            "scenes": scenes,
            "scripts": scripts,
            "view": self.view.as_dict(),
            "in_matrices": NOTATIONS[self.view.notation].derivation.in_matrices,
            "words": section("player.control", self.view.lang),
            "epochs": self.run.epochs,
            "patterns": self.run.patterns_per_epoch,
        }

    def around(self, position: Position, stride: str) -> Iterator[Position]:
        """`position`, then one position in each scene that striding from it would soon reach."""
        yield position
        most = max(8, WEIGHTS_AHEAD // self.run.plan.weight_count)
        if self.view.by_calculator and takes_batches(self.run, self.view):
            most = max(1, min(most, PRESSES[1]) // self.run.plan.batch_size)  # each is worked whole
        for direction, presses in PRESSES.items():
            for reached in islice(self.onward(position, stride, direction), most):
                yield reached
                presses -= self._presses_on_page(reached, stride)
                if presses <= 0:
                    break

    def onward(self, position: Position, stride: str, direction: int) -> Iterator[Position]:
        """The first position reached in each later scene, or in each earlier one."""
        here: Position | None = position
        while here := here and self._leave_page(here, stride, direction):
            yield here

    def pages(self, place: Position) -> Iterator[Position]:
        """One position in each scene of a place."""
        chapter = self._outline(place)
        return (replace(place, step=chapter.steps[page.steps[0]].about) for page in chapter.pages)

    def _outline(self, position: Position) -> Outline:
        return outline_at(position, self.run, self._net, self.view)

    def _together(self, pattern: int) -> range:
        """The patterns that one scene shows with this one."""
        if takes_batches(self.run, self.view):
            return batch_of(self.run, pattern)
        return range(pattern, pattern + 1)

    def _page(self, position: Position) -> int:
        return self._outline(position).page_of(position.step)

    def _presses_on_page(self, position: Position, stride: str) -> int:
        chapter = self._outline(position)
        steps = chapter.pages[self._page(position)].steps
        return sum(stop in steps for stop in chapter.stops.get(stride, ())) or 1

    def _leave_page(self, position: Position, stride: str, direction: int) -> Position | None:
        if stride in STRIDES:
            chapter = self._outline(position)
            edge = chapter.pages[self._page(position)].steps[-1 if direction > 0 else 0]
            if step := chapter.neighbours(edge, stride)[direction > 0]:
                return replace(position, step=step)
        return self._leave_place(position, stride, direction)

    def _leave_place(self, position: Position, stride: str, direction: int) -> Position | None:
        if stride not in STRIDES:
            return self._leap(position, stride, direction)
        place = self._next_place(position) if direction > 0 else self._previous_place(position)
        if place is None:
            return None
        chapter = self._outline(place)
        if direction > 0 or position.chapter == "scaling":
            return replace(place, step=chapter.first_stop(stride))
        return replace(place, step=chapter.steps[-1].about)

    def _next_place(self, position: Position) -> Position | None:
        epoch, pattern = position.epoch, position.pattern
        last = self._together(pattern)[-1]
        match position.chapter:
            case "weights" | "scaling":
                return Position(epoch, pattern)
            case "pattern" if last < self.run.patterns_per_epoch:
                return Position(epoch, last + 1)
            case "pattern":
                return Position(epoch, last, _STOP)
            case "stop" if epoch < self.run.epochs:
                return Position(epoch + 1, 1)
        return None

    def _previous_place(self, position: Position) -> Position | None:
        epoch, pattern = position.epoch, position.pattern
        first = self._together(pattern)[0]
        match position.chapter:
            case "stop":
                return Position(epoch, first)
            case "scaling":
                return Position(epoch, pattern)
            case "pattern" if first > 1:
                return Position(epoch, self._together(first - 1)[0])
            case "pattern" if epoch > 1:
                return Position(epoch - 1, self.run.patterns_per_epoch, _STOP)
            case "pattern":
                return self._first_weights()
        return None

    def _leap(self, position: Position, stride: str, direction: int) -> Position | None:
        """The same step of another pattern or epoch, so that one number can be watched."""
        epoch, pattern, per_epoch = position.epoch, position.pattern, self.run.patterns_per_epoch
        if position.chapter == "weights":
            return Position() if direction > 0 else None
        chapter = self._outline(position)
        once_an_epoch = ends_epoch(chapter.steps[chapter.index[position.step]], self._net)
        if stride == "epoch" or once_an_epoch or position.chapter in ("forward", "predict"):
            epoch += direction
        elif position.chapter == "stop":
            return (self._next_place if direction > 0 else self._previous_place)(position)
        elif position.chapter == "scaling":
            carry, place = divmod(pattern - 1 + direction, per_epoch)
            epoch, pattern = epoch + carry, place + 1
        else:
            edge = self._together(pattern)[-1 if direction > 0 else 0]
            carry, place = divmod(edge - 1 + direction, per_epoch)
            epoch, pattern = epoch + carry, self._together(place + 1)[0]
        in_run = 0 < epoch <= self.run.epochs
        return replace(position, epoch=epoch, pattern=pattern) if in_run else None

    def _first_weights(self) -> Position:
        return Position(step=outline("weights", self._net, self.view).first_stop("number"))

    def _epoch_end(self, epoch: int) -> Position:
        """Where the epoch's step is taken, if it has just one. Otherwise its stopping test."""
        last = Position(epoch, self.run.patterns_per_epoch)
        if not self._net.rule.by_epoch:
            return replace(last, step=_STOP)
        update = self._outline(last).phase_starts["update"]
        return Position(epoch, self._together(last.pattern)[0], update)

    def _scene(self, position: Position) -> tuple[Script, Json]:
        chapter, values = position.chapter, self._values_at(position)
        view = self.view.replace(rounding="display") if chapter == "stop" else self.view
        page = script(chapter, values.net, view, self._names, self._page(position), self._turned_to)

        def move(stride: str, direction: int) -> Json | None:
            """Without a step, the browser keeps the one that it is on."""
            if (target := self._leave_place(position, stride, direction)) is None:
                return None
            keeps_step = stride not in STRIDES and target.chapter == chapter
            return spell_position(target) | ({"step": None} if keeps_step else {})

        training = Position(max(position.epoch, 1), position.pattern)
        first_scaling = outline("scaling", self._net, self.view).steps[0].about
        heading = self._heading(chapter, values) + self._answer(values, chapter)
        return page, {
            "script": page.key,
            "values": page.slots.fill(values),
            "chapter": chapter,
            "heading": heading + self._mode(own_pattern(values)),
            "where": self._where(position, heading),
            "moves": {stride: [move(stride, -1), move(stride, 1)] for stride in ALL_STRIDES},
            "links": {
                "weights": spell_position(self._first_weights()),
                "scaling": spell_position(replace(training, step=first_scaling)),
                "pattern": spell_position(training),
                "epoch_end": spell_position(self._epoch_end(training.epoch)),
                "start": spell_position(Position()),
                "end": spell_position(
                    Position(self.run.epochs, self.run.patterns_per_epoch, _STOP)
                ),
            },
        }

    def _values_at(self, position: Position) -> TraceValues:
        if fed := position.inputs or position.row:
            return self._reckoner.afresh(self.run.forward(fed, position.epoch))
        place = (1, 1) if position.chapter == "weights" else (position.epoch, position.pattern)
        if position.chapter == "stop":  # what stops training is never rounded
            return TraceValues(self.run, self._trace(*place))
        if position.chapter == "pattern" and takes_batches(self.run, self.view):
            epoch, pattern = place
            batches = as_shown(self._reckoner, [epoch], range(pattern, pattern + 1))
            return self._ready.get(place) or next(batches)[0]
        ready = self._ready.get(place)
        return own_pattern(ready) if ready else self._reckoner.at(self._trace(*place))

    def _where(self, position: Position, heading: str) -> str:
        """For a screen reader, which does not see the counters change."""
        if position.chapter == "weights":
            return heading
        kinds = {"forward": "trained", "predict": "trained", "stop": "epoch"}
        key = f"player.where.{kinds.get(position.chapter, 'pattern')}"
        counts = {"epoch": position.epoch, "pattern": position.pattern}
        return say(key, self.view.lang, heading=heading, **counts)

    def _mode(self, values: TraceValues) -> str:
        if not isinstance(values, CalculatorValues):
            return ""
        key = "export.calculator.afresh" if values.is_afresh else "export.calculator.label"
        return " · " + say(key, self.view.lang)

    def _answer(self, values: TraceValues, chapter: str) -> str:
        """The class that a forward pass through a trained network ends on."""
        data, lang = self.run.data, self.view.lang
        if chapter not in ("forward", "predict") or not data.classes:
            return ""
        place = class_places(values.trace.y[None], self.run.settings)[0]
        decided = place != UNDECIDED
        named = data.spell(data.classes[place], lang) if decided else say("train.undecided", lang)
        return " · " + say("player.heading.answer", lang, name=named)

    def _heading(self, chapter: str, values: TraceValues) -> str:
        lang = self.view.lang
        if chapter in ("weights", "stop", "predict"):
            return say(f"player.heading.{chapter}", lang)
        return pattern_heading(values, lang)


def pattern_heading(values: TraceValues, lang: str) -> str:
    if isinstance(values, BatchValues) and values.net.columns.size > 1:
        batch = batch_of(values.run, values.trace.pattern)
        return say("player.heading.batch", lang, a=batch[0], b=batch[-1])
    return row_heading(values.run.data, values.trace.row, lang)


def row_heading(data: Dataset, row: int, lang: str) -> str:
    heading = say("player.heading.row", lang, row=row)
    return f"{heading} ({class_name(data, row, lang)})" if data.classes else heading


def class_name(data: Dataset, row: int, lang: str) -> str:
    return data.spell(data.classes[int(data.targets[row - 1, 0])], lang) if data.classes else ""


def spell_position(position: Position) -> Json:
    return {
        "place": position.place,
        "epoch": position.epoch,
        "pattern": position.pattern,
        "row": position.row,
        "inputs": position.inputs,
        "step": step_name(position.step),
    }
