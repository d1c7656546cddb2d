"""The stopping test at the end of an epoch, with its numbers filled in."""

from typing import NamedTuple

from bpviz.algebra.tree import Quantity
from bpviz.explain.summary import told_apart
from bpviz.explain.values import RunValues
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import plain_number


class StoppingTest(NamedTuple):
    question: str
    numbers: str
    holds: bool


def stopping_tests(values: RunValues, view: View) -> list[StoppingTest]:
    settings, error, lang = values.run.settings, values(Quantity("error")), view.lang
    target = settings.target_error
    below = f"{told_apart(error, target, view)} < {plain_number(target, lang)} ?"
    tests = [StoppingTest(say("player.test.error", lang), below, error < target)]

    counts = {"epoch": (values.epoch, settings.max_epochs)}
    if settings.patience:
        best_epoch = 1 + int(values.run.errors[: values.epoch, 1].argmin())  # by validation error
        counts["patience"] = (values.epoch - best_epoch, settings.patience)
    for name, (count, limit) in counts.items():
        reached = f"{plain_number(count, lang)} ≥ {plain_number(limit, lang)} ?"
        tests.append(StoppingTest(say(f"player.test.{name}", lang), reached, count >= limit))
    return tests


def verdict(values: RunValues, view: View) -> str:
    run = values.run
    outcome = run.stop_reason if values.epoch == run.epochs else "go_on"
    return say(f"player.verdict.{outcome}", view.lang, next=values.epoch + 1, kept=run.kept_epoch)
