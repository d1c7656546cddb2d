"""The one budget of cores and memory, and the queue for it.

Whoever has been without a turn the longest goes next, so one visitor's many jobs count as one.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Literal

from bpviz.errors import InputError
from bpviz.jobs.visitors import Visitor, others_are_active

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_MEMORY = 900_000_000  # that all turns together may claim
MOST_WAITING = 120  # visitors
SHORTEST_SECONDS = 0.02
BYTES_A_SECOND = 200_000_000  # a turn lasts longer for each byte that it has to lay out anew

# Compiled code in the server's threads, Python in a process of its own, or a moment of Python here.
Kind = Literal["kernel", "process", "moment"]
SEATS: dict[Kind, int] = {"kernel": CORES, "process": max(1, CORES // 2), "moment": 1}

_LOCK = threading.RLock()
_WAITING: list["Turn"] = []
_GOING: list["Turn"] = []


class Turn:
    """A place in the queue, and then a core and `memory` bytes until `end` is called."""

    def __init__(
        self,
        owner: Visitor,
        kind: Kind,
        memory: int = 0,
        begin: Callable[["Turn"], object] | None = None,
    ) -> None:
        self.owner, self.kind, self.memory = owner, kind, min(memory, MOST_MEMORY)
        self.has_come, self._begin, self._since = threading.Event(), begin, 0.0
        with _LOCK:
            _WAITING.append(self)
            _share_out()

    @property
    def place(self) -> int:
        """From 1 among the visitors who wait for the same, or 0 if it waits for nobody else."""
        with _LOCK:
            if self not in _WAITING or all(t.owner is self.owner for t in _GOING + _WAITING):
                return 0
            owners = [*dict.fromkeys(t.owner for t in _in_order() if t.kind == self.kind)]
            return owners.index(self.owner) + 1

    @property
    def is_up(self) -> bool:
        """Whether work that can pause should now end this turn and ask for another."""
        lasted = time.monotonic() - self._since
        with _LOCK:
            return _taken(self.kind) > _seats_for(self) or any(
                lasted > SHORTEST_SECONDS + min(self.memory, other.memory) / BYTES_A_SECOND
                for other in _WAITING
                if other.kind == self.kind or not _fits(other.memory)
            )

    def end(self) -> None:
        with _LOCK:
            if self in _GOING:
                _GOING.remove(self)
                self.owner.served = time.monotonic()
            elif self in _WAITING:
                _WAITING.remove(self)
            _share_out()


def check_queue(owner: Visitor) -> None:
    """For new work. What is under way always gets its next turn."""
    with _LOCK:
        if len({turn.owner for turn in _WAITING} - {owner}) >= MOST_WAITING:
            raise InputError("jobs.busy")


def _in_order() -> list[Turn]:
    going = [turn.owner for turn in _GOING]
    return sorted(_WAITING, key=lambda turn: (going.count(turn.owner), turn.owner.served))


def _share_out() -> None:
    while turn := _next():
        _WAITING.remove(turn)
        _GOING.append(turn)
        turn._since = time.monotonic()
        turn.has_come.set()
        if turn._begin:
            turn._begin(turn)


def _next() -> Turn | None:
    """Small turns may pass one that waits for memory, but only if they leave it its room."""
    kept_free = 0
    for turn in _in_order():
        if _taken(turn.kind) < _seats_for(turn):
            if _fits(turn.memory) and turn.memory + kept_free <= MOST_MEMORY:
                return turn
            kept_free = max(kept_free, turn.memory)
    return None


def _fits(memory: int) -> bool:
    return memory + sum(turn.memory for turn in _GOING) <= MOST_MEMORY


def _taken(kind: Kind) -> int:
    return sum(turn.kind == kind for turn in _GOING)


def _seats_for(turn: Turn) -> int:
    """Someone alone may train on every core. In a class, half of them are kept for the pages."""
    is_shared = turn.kind == "kernel" and others_are_active(turn.owner)
    return max(1, SEATS[turn.kind] // 2) if is_shared else SEATS[turn.kind]
