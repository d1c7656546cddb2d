"""A chapter's steps, cut into pages. The steps of one page share one picture of the network."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bpviz.algebra.tree import Quantity
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.steps import Step, shown_steps
from bpviz.explain.view import View

MOST_UNITS = 8  # of one layer on screen at once
MOST_WIDE_LAYERS = 4  # in a deeper network, only the layers around the step get room for numbers
MOST_STEPS = 48  # on a page
STRIDES = ("number", "layer", "phase")


@dataclass(frozen=True)
class Window:
    """The part of the network that is on screen."""

    units: tuple[range, ...]  # by layer
    wide: range  # the layers drawn with their numbers

    def __contains__(self, q: object) -> bool:
        if not isinstance(q, Quantity):
            return False
        unit_shown = q.unit is None or q.unit in self.units[q.layer]
        return unit_shown and (not q.source or q.source in self.units[q.layer - 1])


class Page(NamedTuple):
    window: Window
    steps: range


class Outline:
    def __init__(self, steps: list[Step], net: NetworkShape) -> None:
        self.steps = steps
        self.index = {step.about: n for n, step in enumerate(steps)}
        self.pages: list[Page] = []
        start = 0
        pages = groupby(steps, lambda step: (_window(step.about, net), ends_epoch(step, net)))
        for (window, _), group in pages:
            stop = start + sum(1 for _ in group)
            for first in range(start, stop, MOST_STEPS):
                self.pages.append(Page(window, range(first, min(first + MOST_STEPS, stop))))
            start = stop

        # A stride by layer or phase lands on its last step, where all of its numbers are known.
        layers = [(step.phase, step.about.layer) for step in steps]
        self.stops = {
            "number": list(range(len(steps))),
            "layer": _ends(layers),
            "phase": _ends([step.phase for step in steps]),
        }
        by_phase = groupby(steps, lambda step: step.phase)
        self.phase_starts = {phase: next(group).about for phase, group in by_phase}

    def page_of(self, step: Quantity) -> int:
        return bisect_right(self.pages, self.index[step], key=lambda page: page.steps.start) - 1

    def neighbours(self, index: int, stride: str) -> tuple[Quantity | None, Quantity | None]:
        """Where a stride back and a stride forward land; None if that is outside the chapter."""
        stops = self.stops[stride]
        before, after = bisect_left(stops, index) - 1, bisect_right(stops, index)
        return (
            self.steps[stops[before]].about if before >= 0 else None,
            self.steps[stops[after]].about if after < len(stops) else None,
        )

    def first_stop(self, stride: str) -> Quantity:
        return self.steps[self.stops[stride][0]].about


@lru_cache(maxsize=32)
def outline(chapter: str, net: NetworkShape, view: View) -> Outline:
    return Outline(shown_steps(chapter, net, view), net)


def ends_epoch(step: Step, net: NetworkShape) -> bool:
    """Whether only an epoch's last pattern has the step."""
    return net.rule.by_epoch and step.phase == "update"


def _window(step: Quantity, net: NetworkShape) -> Window:
    must_show = {step.layer: step.unit, step.layer - 1: step.source}
    units = tuple(_block(size, must_show.get(layer)) for layer, size in enumerate(net.sizes))
    if len(net.sizes) <= MOST_WIDE_LAYERS:
        return Window(units, range(len(net.sizes)))
    middle = min(max(step.layer, 1), net.last - 1)
    return Window(units, range(middle - 1, middle + 2))


def _block(size: int, unit: int | str | None) -> range:
    block = (unit - 1) // MOST_UNITS if isinstance(unit, int) and unit else 0
    last = min(size, (block + 1) * MOST_UNITS)
    return range(max(1, last - MOST_UNITS + 1), last + 1)


def _ends(groups: list[str] | list[tuple[str, int]]) -> list[int]:
    return [n for n in range(len(groups)) if n + 1 == len(groups) or groups[n + 1] != groups[n]]
