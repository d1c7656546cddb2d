"""Which epochs of a run, and which of its rows, a picture can afford to show."""

from dataclasses import replace

import numpy as np

from bpviz.arrays import Ints
from bpviz.engine.plan import Plan
from bpviz.engine.run import Run

REPLAY_WORK = 400_000_000  # rows × weights that one picture may replay: a fraction of a second


def last_whole_epoch(run: Run) -> int:
    """The epoch that overflowed left no weights to draw."""
    return run.epochs - (run.stop_reason == "diverged")


def spread_epochs(run: Run, count: int) -> list[int]:
    """About `count` epochs from 0, closer together at first, where most of the learning happens.

    A run that is slow to replay gives its checkpoints, which cost nothing.
    """
    last = last_whole_epoch(run)
    if last * run.plan.epoch_work > REPLAY_WORK:
        free = [checkpoint.epoch for checkpoint in run.checkpoints if checkpoint.epoch <= last]
        early = _doubling(min(last, REPLAY_WORK // run.plan.epoch_work))
        epochs = [*early, *np.array(free)[evenly(len(free), count)].tolist()]
    elif last <= count:
        epochs = list(range(last + 1))
    else:
        epochs = (last * np.linspace(0, 1, count) ** 2).round().astype(int).tolist()
        epochs += _doubling(epochs[1])
    return sorted({0, *epochs, run.kept_epoch, last})


def evenly(count: int, most: int) -> Ints:
    """At most `most` places out of `count`, with both ends."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(np.int64))


def sample_plan(run: Run, most_rows: int) -> Plan:
    """The run's plan with only a sample of its training rows, to measure snapshots on."""
    sample = run.plan.patterns.only(evenly(run.patterns_per_epoch, most_rows))
    return replace(run.plan, patterns=sample)


def _doubling(limit: int) -> list[int]:
    return [2**n for n in range(limit.bit_length())]
