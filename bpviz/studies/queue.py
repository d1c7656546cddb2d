"""The trials that wait to be run, in an order that suits both groups and an early stop."""

import threading
from collections import deque
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from bpviz.engine.group import FEWEST_RUNS, MOST_RUNS
from bpviz.studies.conditions import Condition
from bpviz.studies.design import Design
from bpviz.studies.significance import FEWEST_ROUNDS


class Task(NamedTuple):
    family: int  # trials of one family differ only in the seed and their update rule's settings
    condition: Condition
    number: int


class Queue:
    def __init__(self, designs: Sequence[Design], workers: int) -> None:
        families: dict[object, int] = {}
        tasks = []
        for design in designs:
            for condition in design.conditions:
                for number in range(1, design.trials + 1):
                    kind = design, condition.structure(number)
                    tasks.append(Task(families.setdefault(kind, len(families)), condition, number))
        self._groups = len(tasks) >= FEWEST_RUNS * workers  # with fewer, cores would stand idle
        self._waiting = deque(sorted(tasks, key=lambda t: (self._round(t), t.family, t.number)))
        self._lock = threading.Lock()

    def take(self) -> list[Task]:
        """Enough trials for a group, or else one, or none at the end."""
        with self._lock:
            if not self._waiting:
                return []
            head = self._waiting[0]
            count = self._count(head.family, MOST_RUNS) if self._is_grouped(head) else 1
            return [self._waiting.popleft() for _ in range(count if count >= FEWEST_RUNS else 1)]

    def take_more(self, family: int, most: int) -> list[Task]:
        """Trials for a group's empty lanes, if it is still their family's turn."""
        with self._lock:
            return [self._waiting.popleft() for _ in range(self._count(family, most))]

    def _count(self, family: int, most: int) -> int:
        return sum(1 for _ in takewhile(lambda t: t.family == family, islice(self._waiting, most)))

    def _is_grouped(self, task: Task) -> bool:
        return self._groups and task.condition.fits_a_group

    def _round(self, task: Task) -> int:
        """All conditions start a round before the next, so a stopped study is still paired."""
        if not self._is_grouped(task):
            return task.number
        if task.number <= FEWEST_ROUNDS:
            return 1
        return task.number - (task.number - FEWEST_ROUNDS - 1) % MOST_RUNS
