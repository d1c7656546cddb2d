"""The stopping test at the end of an epoch, with its numbers filled in."""

import operator
from typing import NamedTuple

import numpy as np

from bpviz.algebra.tree import Quantity
from bpviz.explain.summary import best_kept, told_apart
from bpviz.explain.values import RunValues
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import plain_number

_RELATIONS = {"<": operator.lt, "≤": operator.le, "≥": operator.ge, ">": operator.gt}


class StoppingTest(NamedTuple):
    question: str
    numbers: str
    holds: bool


def stopping_tests(values: RunValues, view: View) -> list[StoppingTest]:
    settings, error = values.run.settings, values(Quantity("error"))
    target = settings.target_error
    by_epoch, curves = settings.update_rule.by_epoch, values.run.curves()
    tests = [
        compared("reached", error, "≤", target, view)
        if by_epoch
        else compared("error", error, "<", target, view),
        compared("epoch", values.epoch, "≥", settings.max_epochs, view),
    ]
    if by_epoch:
        norm = float(curves["gradient_norm"][values.epoch - 1])
        tests.append(compared("min_grad", norm, "≤", values(Quantity("min_grad")), view))
    if "damping" in curves:
        damping = float(curves["damping"][values.epoch - 1])
        tests.append(compared("damping", damping, "≥", values(Quantity("damping_max")), view))
    if settings.patience:
        tests.append(compared("patience", _failures(values), "≥", settings.patience, view))
    return tests


def compared(name: str, value: float, relation: str, limit: float, view: View) -> StoppingTest:
    """`limit` is a setting, and so stands as it was typed."""
    text = told_apart(value, limit, view)
    text = plain_number(value, view.lang) if isinstance(value, int) else text
    typed = view.number(limit) if limit >= 1e7 else plain_number(limit, view.lang)
    numbers = f"{text} {relation} {typed} ?"
    question = say(f"player.test.{name}", view.lang)
    return StoppingTest(question, numbers, _RELATIONS[relation](value, limit))


def _failures(values: RunValues) -> int:
    """Epochs since the best validation error. MATLAB does not count one that equals it."""
    errors, by_epoch = (
        values.run.errors[: values.epoch, 1],
        values.run.settings.update_rule.by_epoch,
    )
    if by_epoch:
        errors = np.insert(errors, 0, values.run.first_error("validation"))
    best = int(np.nan_to_num(errors, nan=np.inf).argmin())
    return int((errors[best:] > errors[best]).sum()) if by_epoch else len(errors) - 1 - best


def verdict(values: RunValues, view: View) -> str:
    run = values.run
    outcome = run.stop_reason if values.epoch == run.epochs else "go_on"
    text = say(f"player.verdict.{outcome}", view.lang, next=values.epoch + 1, kept=run.kept_epoch)
    return text if outcome == "go_on" else text + best_kept(run, view)
