"""Which patterns of which epochs an export holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.errors import InputError
from bpviz.fields import bad_value, whole_number
from bpviz.locales import Message, say
from bpviz.progress import counted

Span = int | range | str | None  # 3, range(1, 6), "1-5", or None and "all" for every one


@dataclass(frozen=True)
class Selection:
    run: Run
    epochs: range
    patterns: range
    summary: bool = False  # a document also tells how the whole training went

    def __len__(self) -> int:
        return len(self.epochs) * len(self.patterns)

    @property
    def name(self) -> str:
        """For a file: "e3-p17", "e1-5-p1-105"."""
        spans = (dict.fromkeys((span[0], span[-1])) for span in (self.epochs, self.patterns))
        return "e{}-p{}".format(*("-".join(map(str, ends)) for ends in spans))

    def traces(self) -> Iterator[Trace]:
        return counted(self.run.traces(self.epochs, self.patterns), "pattern", len(self))

    def ends_epochs(self) -> bool:
        return self.patterns[-1] == self.run.patterns_per_epoch

    def describe(self, lang: str) -> str:
        """For a reader: "Epoch 3, patterns 1–5"."""
        spans = {
            name: say(f"export.span.{name}{'s' * (len(span) > 1)}", lang, a=span[0], b=span[-1])
            for name, span in (("epoch", self.epochs), ("pattern", self.patterns))
        }
        return ", ".join(spans.values())

    @property
    def size(self) -> int:
        """In rows of the trace table."""
        return len(self) * sum(1 for _ in self.run.trace(1, 1).rows())

    def check_size(self, most_numbers: int) -> None:
        per_pattern = self.size // len(self)
        if per_pattern > most_numbers:
            raise InputError("export.network_too_large", size=per_pattern, limit=most_numbers)
        if len(self) * per_pattern > most_numbers:
            raise InputError(
                "errors.export_too_large",
                size=len(self) * per_pattern,
                limit=most_numbers,
                fits=most_numbers // per_pattern,
            )


def select(run: Run, epoch: Span, pattern: Span, summary: bool = False) -> Selection:
    return Selection(
        run,
        span_of("epoch", epoch, run.epochs),
        span_of("pattern", pattern, run.patterns_per_epoch),
        summary,
    )


def span_of(name: str, span: Span, last: int) -> range:
    if span is None or span == "all":
        return range(1, last + 1)
    ends: list[object] = [span]
    if isinstance(span, range):
        ends = [span.start, span.stop - 1] if span.step == 1 else []
    elif isinstance(span, str):
        ends = [*re.split(r"[-–:]", span, maxsplit=1)]
    numbers = [whole_number(end) or 0 for end in ends]
    if not numbers or not 1 <= numbers[0] <= numbers[-1] <= last:
        raise bad_value(name, Message("errors.allowed.span", last=str(last)), span)
    return range(numbers[0], numbers[-1] + 1)
