"""Training by a rule that takes one step an epoch: the curves, and MATLAB's stopping tests."""

import math

from bpviz.arrays import Floats
from bpviz.engine import epochs, update_rule
from bpviz.engine.compiler import compiled
from bpviz.engine.epoch_rule import EpochRule, Solving
from bpviz.engine.epochs import ERROR, KEEP_GOING, RECOGNISED, TRAIN, VALIDATION
from bpviz.engine.measuring import evaluate, in_error_measure
from bpviz.engine.memory import Memory
from bpviz.engine.whole_batch import step_downhill, survey, undo_step

OF_STEP = 2  # beside ERROR and RECOGNISED, a row of the curves with these three
RATE, GRADIENT_NORM, REJECTED = range(3)


def train_epochs(
    rule: type[EpochRule], memory: Memory, count: int, curves: Floats
) -> Solving | None:
    """Fills curves[epoch of this call]. A replay passes no room for them, and is never stopped."""
    if not rule.uses_jacobian:
        _descend(memory, count, curves)
        return None
    for epoch in range(count):
        _begin_epoch(memory)
        solving = rule.solver(memory)
        survey(memory)
        if len(curves) and _end_epoch(memory, curves[epoch], memory.rule["damping_max"][0]):
            break
    return solving


@compiled
def _descend(memory: Memory, count: int, curves: Floats) -> None:
    rule = memory.rule[0]
    for epoch in range(count):
        _begin_epoch(memory)
        update_rule.start_step(rule)
        step_downhill(memory)
        survey(memory)
        rule.error_tried = rule.error
        update_rule.end_epoch(rule, memory)
        if rule.rejected:
            undo_step(memory)
            survey(memory)
        if len(curves) and _end_epoch(memory, curves[epoch], math.nan):
            return


@compiled
def _begin_epoch(memory: Memory) -> None:
    rule, run, bounds = memory.rule[0], memory.runs[0], memory.bounds
    if run.epochs == 0:  # the first weights are the best so far
        survey(memory)
        run.best_epoch, run.best_error = 0, rule.error
        rows = bounds[VALIDATION + 1] - bounds[VALIDATION]
        if rows:
            evaluate(memory, bounds[VALIDATION], bounds[VALIDATION + 1])
            run.best_error = in_error_measure(memory, run.error, rows)
    run.epochs += 1
    rule.steps, rule.error_before = run.epochs, rule.error


@compiled
def _end_epoch(memory: Memory, curves: Floats, most_damping: float) -> bool:
    """Record the epoch, and say whether training stops."""
    rule, run, bounds, setup = memory.rule[0], memory.runs[0], memory.bounds, memory.setup
    curves[ERROR, TRAIN], curves[RECOGNISED, TRAIN] = rule.error, rule.recognised
    for part in range(VALIDATION, 3):
        evaluate(memory, bounds[part], bounds[part + 1])
        curves[ERROR, part] = in_error_measure(memory, run.error, bounds[part + 1] - bounds[part])
        curves[RECOGNISED, part] = run.recognised
    curves[OF_STEP, RATE], curves[OF_STEP, REJECTED] = rule.rate_new, rule.rejected
    curves[OF_STEP, GRADIENT_NORM] = rule.gradient_norm

    if not (math.isfinite(rule.error) and epochs.weights_are_finite(memory)):
        run.verdict = epochs.DIVERGED
        return True
    judged = curves[ERROR, VALIDATION if bounds[VALIDATION + 1] > bounds[VALIDATION] else TRAIN]
    if judged < run.best_error:
        run.best_epoch, run.best_error, run.failures = run.epochs, judged, 0
    elif judged > run.best_error:
        run.failures += 1

    if rule.error <= setup.target_error:
        run.verdict = epochs.TARGET_ERROR
    elif run.epochs == setup.max_epochs:
        run.verdict = epochs.MAX_EPOCHS
    elif rule.gradient_norm <= rule.min_grad:
        run.verdict = epochs.MIN_GRAD
    elif rule.rate_new >= most_damping:
        run.verdict = epochs.DAMPING_MAX
    elif 0 < setup.patience <= run.failures:
        run.verdict = epochs.EARLY_STOPPING
    return bool(run.verdict != KEEP_GOING)
