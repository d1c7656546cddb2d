"""Answers that stand for a whole batch. A trace has a gradient for each pattern, and the step at
the batch's last; a program or a lecture has one of each for the batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bpviz.algebra.quantities import kind
from bpviz.algebra.tree import Quantity
from bpviz.arrays import Floats
from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.errors import InputError
from bpviz.explain.values import TraceValues
from bpviz.practice.marking import LARGEST_DRIFT, mark
from bpviz.practice.marks import Answer, Mark
from bpviz.practice.programs.checking import check_gradients
from bpviz.practice.ranges import Range
from bpviz.practice.written_number import Written

OF_THE_BATCH = ("W_grad", "dW", "W_new")


def mark_with_batches(run: Run, answers: Sequence[Answer], notation: str) -> list[Mark]:
    """As `mark`, but a line that is given once in a batch may be the batch's own."""
    if run.plan.batch_size == 1:
        return mark(run, answers, notation)
    marks = dict(zip(answers, mark(run, answers, notation), strict=True))
    moved: dict[Answer, Answer] = {}
    for (epoch, patterns, name), group in _given_once(run, answers).items():
        as_they_stand = [marks[answer] for answer in group]
        if all(found.verdict in ("correct", "unanswered", "unreadable") for found in as_they_stand):
            continue
        if name != "W_grad":
            if not _mostly_correct(as_they_stand):
                moved |= {answer: replace(answer, pattern=patterns[-1]) for answer in group}
            continue
        as_means = list(_as_means(run, list(run.traces([epoch], patterns)), as_they_stand))
        shows_working = any(
            (a.epoch, a.pattern) == (epoch, group[0].pattern) and kind(a.line) not in OF_THE_BATCH
            for a in answers
        )
        if _right(as_means) + (not shows_working) > _right(as_they_stand):
            marks |= {found.answer: found for found in as_means}
    if moved:
        steps = mark(run, list(moved.values()), notation)
        marks |= {a: replace(found, answer=a) for a, found in zip(moved, steps, strict=True)}
    return [marks[answer] for answer in answers]


def _given_once(run: Run, answers: Sequence[Answer]) -> dict[tuple[int, range, str], list[Answer]]:
    """By epoch, batch and kind. Steps that stand at the batch's end are where a trace has them."""
    size, groups = run.plan.batch_size, defaultdict(list)
    for answer in (answer for answer in answers if kind(answer.line) in OF_THE_BATCH):
        first = answer.pattern - (answer.pattern - 1) % size
        patterns = range(first, min(first + size, run.patterns_per_epoch + 1))
        groups[answer.epoch, patterns, kind(answer.line)].append(answer)
    return {
        (epoch, patterns, name): group
        for (epoch, patterns, name), group in groups.items()
        if len({answer.pattern for answer in group}) == 1 < len(patterns)
        and (name == "W_grad" or group[0].pattern != patterns[-1])
    }


def _right(marks: Sequence[Mark]) -> int:
    return sum(found.verdict in ("correct", "rounded") for found in marks)


def _mostly_correct(marks: Sequence[Mark]) -> bool:
    return 2 * sum(found.verdict == "correct" for found in marks) > len(marks)


def _as_means(run: Run, traces: list[Trace], marks: list[Mark]) -> Iterator[Mark]:
    """One number cannot show a batch's mistake, so only a whole layer's gradients get a name."""
    means = [
        np.mean([TraceValues(run, trace).gradient(layer) for trace in traces], axis=0)
        for layer in range(1, len(run.plan.sizes))
    ]
    theirs = {m.answer.line: m.value for m in marks if m.value is not None}
    layer, names = _mistakes(run, traces, theirs, means)
    for old in sorted(marks, key=lambda found: -found.answer.line.layer):
        line, written = old.answer.line, Written.read(old.answer.text)
        mean = float(means[line.layer - 1][_place(line)])
        new = Mark(old.answer, old.verdict, mean, old.net, old.notation, old.value)
        if written is None:
            yield new
        elif written.rounds(mean):
            yield replace(new, verdict="correct")
        elif written.misses(Range.over(mean)) <= LARGEST_DRIFT and written.digits >= 3:
            yield replace(new, verdict="rounded")
        else:
            yield replace(new, verdict="wrong", mistakes=names if line.layer == layer else ())


def _mistakes(
    run: Run, traces: list[Trace], theirs: dict[Quantity, float], means: list[Floats]
) -> tuple[int | None, tuple[str, ...]]:
    """The wrong layer and its mistakes, if the answers hold every gradient."""
    settings, gradients = run.settings, [np.full_like(mean, np.nan) for mean in means]
    for line, value in theirs.items():
        gradients[line.layer - 1][_place(line)] = value
    trained = settings.bias == "trained"
    if not any(np.isnan(matrix[not trained :]).any() for matrix in gradients):
        with suppress(InputError):  # a diverged run has no numbers to go by
            found = check_gradients(
                [trace.x[None] for trace in traces],
                [trace.t[None] for trace in traces],
                [(layer.weights[1:], layer.weights[0]) for layer in traces[0].layers],
                [(matrix[1:], matrix[0] if trained else None) for matrix in gradients],
                hidden=settings.hidden_activation,
                output=settings.output_activation,
                loss=settings.loss,
            )
            return found.layer, found.mistakes
    return None, ()


def _place(line: Quantity) -> tuple[int, int]:
    return int(line.source or 0), int(line.unit or 0) - 1
