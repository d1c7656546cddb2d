"""Whether a run diverged, overfitted, stalled or just ran out of epochs, and what to try."""

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.locales import Message

FEWEST_EPOCHS = 30  # a shorter curve has no trend to speak of
STRETCHES = 20  # a curve is judged by the medians of this many stretches, not by its spikes
RISE = 1.25  # held-out error this far above its best is overfitting
FALL = 0.95  # and the training error must meanwhile have dropped to this share
LEARNT = 0.2  # a run has learnt much once its error is down to this share of the first epoch's
FAR = 30  # with an error this many times the target, the target was not meant to be reached
LARGE_STEP = 10  # α/(1 − μ), which is what momentum builds α up to
# A run has stalled if it would miss the target after this many more halves at its latest pace.
MORE_HALVES = 10


def diagnose(run: Run) -> Message | None:
    if run.stop_reason == "diverged":
        return _with_advice("diverged", run)
    if run.epochs < FEWEST_EPOCHS or run.stop_reason == "early_stopping":
        return None
    curves = run.curves()
    train = _trend(curves["error"])
    part = next((part for part in ("validation", "test") if f"{part}_error" in curves), None)
    if part:
        held_out = _trend(curves[f"{part}_error"])
        best = int(held_out.argmin())
        if held_out[-1] > RISE * held_out[best] and train[-1] < FALL * train[best]:
            epoch = int(curves[f"{part}_error"].argmin()) + 1
            rows = Message(f"run.part.{part}")
            if run.settings.update_rule.by_epoch:  # these refuse weight decay
                return Message("train.note.overfitted_without_decay", part=rows, epoch=epoch)
            return Message("train.note.overfitted", part=rows, epoch=epoch)
    if run.stop_reason != "max_epochs" or not run.settings.target_error:
        return None
    learnt_much = run.error < LEARNT * curves["error"][0]
    if learnt_much and run.error > FAR * run.settings.target_error:
        return None  # it learnt well; its target was set out of reach
    if run.plan.first_weights.method == "zeros":
        return Message("train.note.zeros")
    pace = min(1, train[-1] / train[STRETCHES // 2])
    hopeful = train[-1] * pace**MORE_HALVES < run.settings.target_error
    if hopeful:
        return _with_advice("unfinished", run)
    if run.settings.optimizer == "sgd":  # the other rules do not let momentum build the step up
        step = run.settings.alpha / (1 - run.settings.momentum)
        if step > LARGE_STEP and run.settings.momentum >= 0.5 and not learnt_much:
            return Message("train.note.too_fast", step=float(f"{step:.2g}"))
    return _with_advice("stalled", run)


def _with_advice(note: str, run: Run) -> Message:
    """It names α and μ only if they lengthen the step. MATLAB's μ only smooths it."""
    rule = run.settings.update_rule
    if not rule.uses("alpha"):
        return Message(f"train.note.{note}_without_rate", epoch=run.epochs)
    rates = Message("train.note.alpha_or_momentum") if run.settings.optimizer == "sgd" else "α"
    return Message(f"train.note.{note}", epoch=run.epochs, rates=rates)


def _trend(curve: Floats) -> Floats:
    return np.array([np.median(stretch) for stretch in np.array_split(curve, STRETCHES)])
