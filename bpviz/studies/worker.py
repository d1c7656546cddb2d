"""One core's share of a study: trials side by side where they can be, and otherwise alone."""

import sys
import time
from collections.abc import Iterator
from functools import cache

from bpviz.data.builtin import built_in
from bpviz.engine.group import FEWEST_RUNS, MOST_RUNS, TrainingGroup
from bpviz.engine.plan import Experiment, Plan, make_plan
from bpviz.engine.settings import Settings
from bpviz.engine.training import Training
from bpviz.studies.outcomes import Trial
from bpviz.studies.queue import Queue, Task

Work = Iterator[Trial | None]  # yields each finished trial, and None wherever else it may pause

# A trial's time leaves out its waits for a core, except on Windows, whose clock for that is coarse.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


def work(queue: Queue) -> Work:
    while tasks := queue.take():
        optimizer = tasks[0].condition.settings.optimizer
        compile_kernel(optimizer, grouped=False)
        if len(tasks) > 1:
            compile_kernel(optimizer, grouped=True)
            yield from _side_by_side(tasks, queue)
        else:
            yield from _alone(tasks[0], Training(tasks[0].condition.plan(tasks[0].number)))


@cache
def compile_kernel(optimizer: str, *, grouped: bool) -> None:
    """Compiling, or loading what was compiled, is no part of a trial's time."""
    plan = make_plan(Experiment(built_in("xor"), Settings(optimizer=optimizer, max_epochs=1)))
    (TrainingGroup(plan) if grouped else Training(plan)).advance()


def _alone(task: Task, training: Training, seconds: float = 0.0) -> Work:
    while not training.stop_reason:
        yield None
        start = _clock()
        training.advance()
        seconds += _clock() - start
    yield Trial.of(task.condition, task.number, training.run(), seconds)


def _side_by_side(tasks: list[Task], queue: Queue) -> Work:
    last = tasks[0]
    plan: Plan = last.condition.plan(last.number)
    group = TrainingGroup(plan)
    task_of: dict[Training, Task] = {}
    seconds: dict[Training, float] = {}
    while True:
        for task in tasks:
            same_seed = plan if task.number == last.number else None
            plan, last = task.condition.plan(task.number, same_seed), task
            member = group.add(plan)
            task_of[member], seconds[member] = task, 0.0
        if len(group.members) < FEWEST_RUNS:
            break
        yield None
        start = _clock()
        stopped = group.advance()
        share = (_clock() - start) / len(seconds)
        seconds = {member: so_far + share for member, so_far in seconds.items()}
        for member in stopped:
            task = task_of.pop(member)
            yield Trial.of(task.condition, task.number, member.run(), seconds.pop(member))
        tasks = queue.take_more(last.family, MOST_RUNS - len(group.members))

    for member in group.disband():
        yield from _alone(task_of[member], member, seconds[member])
