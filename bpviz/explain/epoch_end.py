"""The tables beside an epoch's step: its test, and Levenberg-Marquardt's system and tries."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bpviz.algebra.tree import Quantity
from bpviz.arrays import Floats
from bpviz.engine.epoch_rule import ERROR_BEFORE, ERROR_TRIED, Solving
from bpviz.explain.boxes import Box, Fraction, Token, variable
from bpviz.explain.stopping import StoppingTest, compared
from bpviz.explain.symbols import Symbols, transposed_times
from bpviz.explain.values import TraceValues, measured_text
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import with_decimal_mark

MOST_TRIES = 7  # of more, the first and the last are shown
# The table that stands beside each of these steps
TABLES = {"Je": "sums", "JJ": "sums", "damped": "system", "damping_used": "tries"}
TABLES |= dict.fromkeys(("ratio", "rate_new", "damping_new"), "test")


class Panel(NamedTuple):
    caption: str
    rows: list[list[str | Box]]  # the first is the header


def step_tests(values: TraceValues, view: View) -> list[StoppingTest]:
    before, tried = values(ERROR_BEFORE), values(ERROR_TRIED)
    texts = [measured_text(error, view) for error in (tried, before)]
    if texts[0] == texts[1] and tried != before:
        texts = [with_decimal_mark(repr(error), view.lang) for error in (tried, before)]
    fell = StoppingTest(
        say("player.test.fell", view.lang), " < ".join(texts) + " ?", tried < before
    )
    if values.net.rule.uses_jacobian:
        return [fell]
    ratio, limit = values(Quantity("ratio", values.net.last)), values(Quantity("max_perf_inc"))
    return [compared("rose", ratio, ">", limit, view), fell]


def step_verdict(values: TraceValues, view: View) -> str:
    outcome = "rejected" if "rejected" in values.net.case else "accepted"
    return say(f"player.step.{outcome}", view.lang)


def panel(table: str, values: TraceValues, view: View) -> Panel:
    """One of `TABLES`, other than the test."""
    solving, lang = values.trace.solving, view.lang
    assert solving
    if table == "tries":
        before = measured_text(values(ERROR_BEFORE), view)
        return Panel(say("player.table.tries", lang, error=before), _tries(solving, values, view))
    count, weights = values.trace.in_batch * values.trace.y.size, len(solving.je)
    left, right, je = solving.jj + np.triu(solving.jj, 1).T, transposed_times("e"), solving.je
    corner = transposed_times("J")
    if table == "system":
        left, je = left / count + values.trace.state["rate"] * np.eye(weights), je / count
        corner, right = variable("A"), Fraction(right, variable("N"))
    names = list(map(Symbols(values.net, view), values.net.in_one_vector(weights)))
    rows: list[list[str | Box]] = [[corner, *names, right]]
    for name, numbers in zip(names, np.column_stack([left, je]), strict=True):
        rows.append([name, *_numbers(numbers, view)])
    size = len(values.net.in_one_vector(values.run.plan.weight_count))
    key = "player.table.system" if table == "system" else "player.table.sums"
    return Panel(say(key, lang, shown=weights, size=size, count=count), rows)


def _tries(solving: Solving, values: TraceValues, view: View) -> list[list[str | Box]]:
    rows: list[list[str | Box]] = []
    for number, (damping, error) in enumerate(solving.tries, start=1):
        fell = error is not None and error < values(ERROR_BEFORE)
        outcome = "singular" if error is None else "fell" if fell else "not_fell"
        measured: str | Box = "–" if error is None else _numbers([error], view)[0]
        told = say(f"player.try.{outcome}", view.lang)
        rows.append([str(number), *_numbers([damping], view), measured, told])
    if len(rows) > MOST_TRIES:
        rows[2 : 3 - MOST_TRIES] = [["…"] * 4]
    header = ("number", "damping", "error", "outcome")
    return [[say(f"player.try.{name}", view.lang) for name in header], *rows]


def _numbers(numbers: Iterable[float] | Floats, view: View) -> list[Box]:
    return [Token("number", measured_text(float(number), view)) for number in numbers]
