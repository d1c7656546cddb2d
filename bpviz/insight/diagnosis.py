"""What went wrong with a run, and what to try.

A curve's shape cannot tell noise from a network that learned nothing. So a note first asks how much
the kept network learned, then looks inside it for the cause, and only then reads the curves.
"""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.scores import naive_scores
from bpviz.engine.settings import Settings
from bpviz.insight import remedies
from bpviz.insight.remedies import Remedy, haste
from bpviz.insight.signals import OUTPUT_RANGES, layer_health
from bpviz.locales import Message

FEWEST_EPOCHS = 30  # a shorter curve has no trend to speak of
STRETCHES = 20  # a curve is judged by the medians of its stretches, not by its spikes
SHORTEST_STRETCH = 3
RISE = 1.25  # held-out error this far above its best is overfitting
FALL = 0.95  # and the training error must meanwhile have dropped to this share
NOTHING, MOST = 0.2, 0.9  # of the way from guessing to perfect answers on the training rows
LEARNT = 0.2  # a run has learnt much once its error is down to this share of the first epoch's
FAR = 30  # with an error this many times the target, the target was not meant to be reached
OVERSHOOT = 5  # times a brisk step
LARGE_INPUT, HUGE_INPUT = 3, 20  # enough to saturate a unit; too much for any unit
OUT_OF_RANGE = 0.1  # the share of the targets
# A run has stalled if it would miss the target after this many more halves at its latest pace.
MORE_HALVES = 10


class Finding(NamedTuple):
    cause: Message
    remedies: list[Remedy]


def diagnose(run: Run) -> Message | None:
    """The Train page's note."""
    found = examine(run)
    if not found or not found.remedies:
        return found and found.cause
    listed = reduce(
        lambda first, second: Message("train.try.or", first=first, second=second),
        (remedy.words for remedy in found.remedies),
    )
    return Message("train.try.these", cause=found.cause, remedies=listed)


def examine(run: Run) -> Finding | None:
    if run.stop_reason == "diverged":
        cause = Message("train.note.diverged", epoch=run.epochs)
        if _largest_input(run) > HUGE_INPUT and run.settings.scaling == "none":
            return _finding(run, cause, remedies.scaling)
        return _finding(run, cause, remedies.smaller_rate, remedies.scaling)
    cut_short = run.stop_reason in ("max_epochs", "interrupted")
    if cut_short and run.epochs < FEWEST_EPOCHS:
        return None
    if run.stop_reason in ("target_error", "interrupted"):
        return _overfitted(run)
    learned = _learned(run)
    if learned < MOST and (found := _misfit(run) or _handicap(run, learned)):
        return found
    return _overfitted(run) or _short_of_target(run, learned)


def _finding(run: Run, cause: Message, *cures: Callable[[Settings], Remedy | None]) -> Finding:
    return Finding(cause, [remedy for cure in cures if (remedy := cure(run.settings))])


def _learned(run: Run) -> float:
    """0 for always giving the commonest class or the mean, and 1 for every training row right."""
    if run.data.classes:
        rate = run.scores["recognition_rate"]["train"] or 0
        guessing = naive_scores(run.plan, "train")["recognition_rate"] or 0
        return (rate - guessing) / (100 - guessing) if guessing < 100 else 1
    explained = run.scores["r2"]["train"]
    return 1 if explained is None else explained  # constant targets have nothing to explain


def _largest_input(run: Run) -> float:
    x = run.plan.patterns.x[run.plan.patterns.part("train")]
    return float(max(x.max(), -x.min()))


def _misfit(run: Run) -> Finding | None:
    """Targets that the output cannot give."""
    patterns, output = run.plan.patterns, run.settings.output_activation
    low, high = (OUTPUT_RANGES | {"relu": (0, np.inf)}).get(output, (-np.inf, np.inf))
    targets = patterns.t[patterns.part("train")]
    if np.mean((targets < low) | (targets > high)) <= OUT_OF_RANGE:
        return None
    least, most = (float(f"{end:.3g}") for end in (targets.min(), targets.max()))
    cause = Message("train.note.out_of_range", least=least, most=most, low=low, high=high)
    return _finding(run, cause, remedies.scaling, remedies.linear_output)


def _handicap(run: Run, learned: float) -> Finding | None:
    """What keeps the hidden units from learning, however many there are."""
    settings, pace = run.settings, haste(run.settings) or 0
    if run.plan.first_weights.method == "zeros":
        return _finding(run, Message("train.note.zeros"), remedies.drawn_weights)
    health = layer_health(run.snapshot(), 1)
    saturated, dead = (health.saturated or 0) > 0.5, (health.dead or 0) > run.plan.sizes[1] / 2
    size = _largest_input(run) if settings.scaling == "none" else 0
    if size > HUGE_INPUT or (size > LARGE_INPUT and (saturated or dead)):
        cause = Message("train.note.unscaled", size=float(f"{size:.3g}"))
        too_fast = [remedies.smaller_rate] * (pace > 1)
        return _finding(run, cause, remedies.scaling, *too_fast)
    if dead:
        cause = Message("train.note.dead", count=health.dead, units=run.plan.sizes[1])
        return _finding(run, cause, remedies.smaller_rate, remedies.tanh_units)
    if pace > OVERSHOOT and settings.optimizer == "sgd" and settings.momentum >= 0.5:
        step = float(f"{settings.alpha / (1 - settings.momentum):.2g}")
        return _finding(run, Message("train.note.too_fast", step=step), remedies.smaller_rate)
    if saturated and (pace > OVERSHOOT or learned < NOTHING):
        cures = remedies.smaller_rate, remedies.other_seed
        return _finding(run, Message("train.note.saturated"), *cures)
    if learned < 1 - 2 * NOTHING and remedies.less_decay(settings):
        return _finding(run, Message("train.note.held_back"), remedies.less_decay)
    if learned < NOTHING and len(settings.hidden) > 2 and settings.hidden_activation == "sigmoid":
        return _finding(run, Message("train.note.vanishing"), remedies.tanh_units)
    return None


def _overfitted(run: Run) -> Finding | None:
    """Only as far as the epoch whose weights were kept."""
    if run.kept_epoch < FEWEST_EPOCHS:
        return None
    curves = {name: curve[: run.kept_epoch] for name, curve in run.curves().items()}
    train = _trend(curves["error"])
    for part in ("validation", "test"):
        if (curve := curves.get(f"{part}_error")) is None:
            continue
        held_out = _trend(curve)
        best = int(held_out.argmin())
        if held_out[-1] > RISE * held_out[best] and train[-1] < FALL * train[best]:
            start, end = _stretches(len(curve))[best]  # a noisy curve may dip lower by chance
            rows, epoch = Message(f"run.part.{part}"), start + int(curve[start:end].argmin()) + 1
            cause = Message("train.note.overfitted", part=rows, epoch=epoch)
            cures = remedies.fewer_units, remedies.decay, remedies.early_stopping
            return _finding(run, cause, *cures)
    return None


def _short_of_target(run: Run, learned: float) -> Finding | None:
    settings, target, errors = run.settings, run.settings.target_error, run.errors[:, 0]
    at_limit = run.stop_reason == "max_epochs"
    if at_limit and _latest_pace(errors) ** MORE_HALVES * run.error < target:
        if run.error > FAR * target and run.error < LEARNT * errors[0]:
            return None  # it learnt well; its target was set out of reach
        if any(_latest_pace(curve) > 1 for curve in run.errors.T[1:]):
            return Finding(Message("train.note.levelled"), [])  # only the training rows gain
        cures = remedies.more_epochs, remedies.larger_rate
        return _finding(run, Message("train.note.unfinished"), *cures)
    pace = haste(settings)
    too_fast = [remedies.smaller_rate] * (pace is not None and pace > OVERSHOOT)
    ways = too_fast or [remedies.more_units, remedies.larger_rate, remedies.other_seed]
    if learned < NOTHING:
        return _finding(run, Message("train.note.learned_nothing"), *ways)
    if not (at_limit and target) or (run.error < LEARNT * errors[0] and run.error > FAR * target):
        return None
    too_small = learned < MOST or min(settings.hidden) < run.plan.sizes[-1] - 1
    if too_fast or (too_small and remedies.more_units(settings)):
        return _finding(run, Message("train.note.stalled"), *ways)
    return Finding(Message("train.note.levelled"), [])


def _latest_pace(curve: Floats) -> float:
    """The share of the error that the second half of the run left."""
    stretches = np.array_split(curve, STRETCHES)
    middle, end = (float(np.median(stretches[n])) for n in (STRETCHES // 2, -1))
    return min(end / middle, RISE) if middle > 0 else 1.0


def _trend(curve: Floats) -> Floats:
    return np.array([np.median(curve[start:end]) for start, end in _stretches(len(curve))])


def _stretches(count: int) -> list[tuple[int, int]]:
    """Early ones are short, since much happens early in a long run."""
    even = np.linspace(0, count, STRETCHES + 1).astype(int)
    doubling = SHORTEST_STRETCH * 2 ** np.arange(STRETCHES)
    edges = np.union1d(even, doubling[doubling < even[1] - SHORTEST_STRETCH])
    return list(pairwise(edges.tolist()))
