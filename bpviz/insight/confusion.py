"""Which class the network names for each pattern, and how that compares with the truth."""

from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.engine.settings import Settings

UNDECIDED = -1  # by the threshold rule, when not exactly one output says yes


class ClassScores(NamedTuple):
    """By class. NaN where a class is never named or never occurs."""

    precision: Floats
    recall: Floats
    f1: Floats


def named_classes(y: Floats, settings: Settings) -> tuple[Ints, Floats]:
    """Each row's class, and how clearly it won, from 0 to 1."""
    no, yes = settings.class_levels
    says_yes = y >= (no + yes) / 2
    if y.shape[1] == 1:
        lead = np.abs(2 * y[:, 0] - no - yes)
        named = says_yes[:, 0].astype(np.int64)
    else:
        ranked = np.sort(y, axis=1)
        lead, named = ranked[:, -1] - ranked[:, -2], y.argmax(axis=1)
        if settings.decision == "threshold":
            named[says_yes.sum(axis=1) != 1] = UNDECIDED
    return named, np.nan_to_num(lead / (yes - no)).clip(0, 1)


def confusion_matrix(actual: Ints, named: Ints, classes: int) -> Ints:
    """[actual, named], with one more column at the end for the undecided."""
    counts = np.zeros((classes, classes + 1), np.int64)
    np.add.at(counts, (actual, named), 1)
    return counts


def class_scores(counts: Ints) -> ClassScores:
    right, named, occurs = counts.diagonal(), counts.sum(axis=0)[:-1], counts.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return ClassScores(right / named, right / occurs, 2 * right / (named + occurs))
