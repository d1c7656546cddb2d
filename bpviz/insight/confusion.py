"""Which class the network names for each pattern, and how that compares with the truth."""

from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats, Ints
from bpviz.engine.predictor import class_places
from bpviz.engine.settings import Settings


class ClassScores(NamedTuple):
    """By class. NaN where a class is never named or never occurs."""

    precision: Floats
    recall: Floats
    f1: Floats


def named_classes(y: Floats, settings: Settings) -> tuple[Ints, Floats]:
    """Each row's class, and how clearly it won, from 0 to 1."""
    no, yes = settings.class_levels
    if y.shape[1] == 1:
        lead = np.abs(2 * y[:, 0] - no - yes)
    else:
        ranked = np.sort(y, axis=1)
        lead = ranked[:, -1] - ranked[:, -2]
    return class_places(y, settings), np.nan_to_num(lead / (yes - no)).clip(0, 1)


def confusion_matrix(actual: Ints, named: Ints, classes: int) -> Ints:
    """[actual, named], with one more column at the end for the undecided."""
    counts = np.zeros((classes, classes + 1), np.int64)
    np.add.at(counts, (actual, named), 1)
    return counts


def class_scores(counts: Ints) -> ClassScores:
    right, named, occurs = counts.diagonal(), counts.sum(axis=0)[:-1], counts.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return ClassScores(right / named, right / occurs, 2 * right / (named + occurs))
