"""Answers that stand for a whole batch.

A trace has a gradient for each pattern, and the step at the batch's last. A program or a lecture
has one of each for the batch.
"""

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
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.values import TraceValues
from bpviz.practice.marking import mark
from bpviz.practice.marks import CREDITED, Answer, Mark
from bpviz.practice.method import Method, method_for, notation_of
from bpviz.practice.programs.checking import check_gradients
from bpviz.practice.ranges import Range
from bpviz.practice.starts import LARGEST_DRIFT
from bpviz.practice.written_number import Written

OF_THE_BATCH = ("W_grad", "dW", "W_new")
MOST_PATTERNS, MOST_WEIGHTS = 5000, 5_000_000  # replayed for one check's batches

Batch = tuple[int, range, str]  # an epoch, its patterns, and a kind of line


def mark_with_batches(run: Run, answers: Sequence[Answer], notation: str) -> list[Mark]:
    """As `mark`, but a line that is given once in a batch may be the batch's own."""
    if run.plan.batch_size == 1:
        return mark(run, answers, notation)
    method = method_for(NetworkShape.of(run.plan), notation_of(answers, notation))
    worked = {(a.epoch, a.pattern) for a in answers if kind(a.line) not in OF_THE_BATCH}
    marks: dict[Answer, Mark] = {}
    placed = {answer: answer for answer in answers}
    for (epoch, patterns, name), group in _given_once(run, method, answers).items():
        own = TraceValues(run, run.trace(epoch, group[0].pattern))
        as_one_pattern = sum(_is_near(answer, own(answer.line)) for answer in group)
        if name == "W_grad":
            as_means = list(_as_means(run, method, list(run.traces([epoch], patterns)), group))
            as_batch = sum(found.verdict in CREDITED for found in as_means)
            if as_batch + ((epoch, group[0].pattern) not in worked) > as_one_pattern:
                marks |= {found.answer: found for found in as_means}
        else:
            last = TraceValues(run, run.trace(epoch, patterns[-1]))
            if sum(_is_near(answer, last(answer.line)) for answer in group) >= as_one_pattern:
                placed |= {answer: replace(answer, pattern=patterns[-1]) for answer in group}
    others = [answer for answer in answers if answer not in marks]
    found = mark(run, [placed[answer] for answer in others], method.notation)
    marks |= {a: replace(one, answer=a) for a, one in zip(others, found, strict=True)}
    return [marks[answer] for answer in answers]


def _given_once(run: Run, method: Method, answers: Sequence[Answer]) -> dict[Batch, list[Answer]]:
    """Steps at a batch's end are where a trace has them. `mark` refuses lines that do not exist."""
    size, per_epoch = run.plan.batch_size, run.patterns_per_epoch
    groups: dict[Batch, list[Answer]] = defaultdict(list)
    for answer in answers:
        exists = 1 <= answer.epoch <= run.epochs and 1 <= answer.pattern <= per_epoch
        if exists and kind(answer.line) in OF_THE_BATCH and method.has(answer.line):
            first = answer.pattern - (answer.pattern - 1) % size
            patterns = range(first, min(first + size, per_epoch + 1))
            groups[answer.epoch, patterns, kind(answer.line)].append(answer)
    once = {
        (epoch, patterns, name): group
        for (epoch, patterns, name), group in groups.items()
        if len({answer.pattern for answer in group}) == 1 < len(patterns)
        and (name == "W_grad" or group[0].pattern != patterns[-1])
    }
    count = sum(len(patterns) if name == "W_grad" else 1 for _, patterns, name in once)
    if count > (most := min(MOST_PATTERNS, MOST_WEIGHTS // run.plan.weight_count)):
        raise InputError("practice.bad.too_many_patterns", count=count, most=most)
    return once


def _is_near(answer: Answer, key: float) -> bool:
    """Rounding on the way may move the last of several digits."""
    written = Written.read(answer.text)
    if written is None or written.digits < 3:
        return written is not None and written.rounds(key)
    return written.misses(Range.over(key)) <= LARGEST_DRIFT


def _as_means(run: Run, method: Method, traces: list[Trace], group: list[Answer]) -> Iterator[Mark]:
    """One number cannot show a batch's mistake, so only a whole layer's gradients get a name."""
    means = [
        np.mean([TraceValues(run, trace).gradient(layer) for trace in traces], axis=0)
        for layer in range(1, len(run.plan.sizes))
    ]
    numbers = {a.line: number for a in group if (number := Written.read(a.text))}
    layer, names = _mistakes(run, traces, {q: n.value for q, n in numbers.items()}, means)
    for answer in group:
        line, written = answer.line, numbers.get(answer.line)
        mean = float(means[line.layer - 1][_place(line)])
        if written is None:
            verdict = "unreadable" if answer.text.strip() else "unanswered"
        elif written.rounds(mean):
            verdict = "correct"
        else:
            verdict = "rounded" if _is_near(answer, mean) else "wrong"
        found = Mark(answer, verdict, mean, method.net, method.notation)
        yield replace(
            found,
            value=written.value if written else None,
            mistakes=names if verdict == "wrong" and line.layer == layer else (),
        )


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
