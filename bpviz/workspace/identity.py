"""Names that follow from a thing's whole content: equal things share one, and no others do."""

import hashlib
import secrets
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from bpviz.data.compact import Rows, blocks
from bpviz.data.dataset import Dataset
from bpviz.engine.plan import Experiment, resolve

_DATA: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()
_READINGS: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()
_EXPERIMENTS: WeakKeyDictionary[Experiment, str] = WeakKeyDictionary()


def identity(experiment: Experiment) -> str:
    """The same for two experiments with equal data, settings and first weights."""
    if experiment not in _EXPERIMENTS:
        saved = experiment.saved
        described = _data_identity(experiment.data), resolve(experiment).as_text()
        # A file's final weights answer for it, for as long as the file's experiment is unchanged.
        own = _digest(described, experiment.weights or ())
        as_saved = saved and identity(saved.experiment) == own
        _EXPERIMENTS[experiment] = _digest(own, saved.weights) if saved and as_saved else own
    return _EXPERIMENTS[experiment]


def reading_identity(data: Dataset) -> str:
    """Of what results show beside the numbers, and no link holds: notes, and the rows' IDs."""
    if data not in _READINGS:
        shown = [note.text() for note in data.notes], list(data.ids.items()), data.sheet_rows
        _READINGS[data] = _digest(shown, ()) if any(shown) else ""
    return _READINGS[data]


def whole_identity(data: Dataset) -> str:
    return _data_identity(data) + reading_identity(data)


def same_data(one: Dataset, other: Dataset) -> bool:
    return _data_identity(one) == _data_identity(other)


def new_id() -> str:
    """For a thing that stays itself while its content changes."""
    return secrets.token_hex(6)


def _data_identity(data: Dataset) -> str:
    if data not in _DATA:
        names = data.input_names, data.target_names, data.classes, sorted(data.categories.items())
        described = data.name, data.task, names, data.window, data.calendar
        split = data.test_rows, data.time_order
        _DATA[data] = _digest((*described, *filter(None, split)), (data.inputs, data.targets))
    return _DATA[data]


def _digest(described: object, arrays: Iterable[Rows]) -> str:
    digest = hashlib.sha256(ascii(described).encode())
    for array in arrays:
        digest.update(str(array.shape).encode())
        for block in blocks(array):
            digest.update(np.ascontiguousarray(block, np.float64).data)
    return digest.hexdigest()[:24]
