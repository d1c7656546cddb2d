"""A series as patterns: each value is the target of the window of values before it."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bpviz.arrays import Floats
from bpviz.data.compact import Compact, Rows
from bpviz.data.dataset import LARGE_NUMBERS, MAX_INPUTS, Dataset
from bpviz.data.dates import Calendar
from bpviz.errors import InputError
from bpviz.fields import Whole

WINDOW = Whole(1, 1, MAX_INPUTS).named("window")
FEWEST_PATTERNS = 2
STRETCHES = 8
WANDERING = 0.3  # the share of a series' variance that lies between the means of its stretches
_SEASONS = {"quarter": 4, "month": 12, "day": 7}


def windowed(
    values: Floats, name: str, window: int | None = None, calendar: Calendar | None = None
) -> Dataset:
    """The window is one season by default, but no more than a quarter of the series."""
    if window is None:
        season = _SEASONS.get(calendar.every, 5) if calendar else 12
        window = max(1, min(season, len(values) // 4))
    if len(values) < window + FEWEST_PATTERNS:
        raise InputError(
            "reading.short_series", count=len(values), window=window, least=window + FEWEST_PATTERNS
        )
    return Dataset(
        inputs=np.array(sliding_window_view(values[:-1], window)),
        targets=values[window:, None],
        task="numbers",
        input_names=tuple(f"t-{lag}" for lag in range(window, 0, -1)),
        target_names=(name,),
        window=window,
        calendar=calendar,
    )


def with_window(data: Dataset, window: int) -> Dataset:
    """The same series in other windows, which share its memory. It has no chosen test rows."""
    values = series_values(data)
    other = windowed(values, data.target_names[0], window, data.calendar)
    ids = {name: (*[""] * data.window, *cells)[window:] for name, cells in data.ids.items()}
    inputs: Rows = sliding_window_view(values[:-1], window)
    if other.numbers >= LARGE_NUMBERS:  # so that its trials borrow their rows
        inputs = Compact(values[:-1], (0,) * window)
    return replace(other, inputs=inputs, ids=ids, notes=data.notes, description=data.description)


def series_values(data: Dataset) -> Floats:
    return np.concatenate([data.inputs[0], data.targets[:, 0]])


def changes(values: Floats, windows: Floats) -> Floats:
    """Each row of `values`, less the last value of its window."""
    return values - windows[..., -1:]


def wanders(values: Floats) -> bool:
    """Whether the series' level moves on, as a price's does, and not just about one mean."""
    if not (width := np.ptp(values)):
        return False
    centred = (values - values.mean()) / width  # so that no square underflows
    stretches = np.array_split(centred, min(STRETCHES, len(values) // 2))
    between = sum(len(stretch) * stretch.mean() ** 2 for stretch in stretches)
    return bool(between > WANDERING * (centred**2).sum())


def period_labels(calendar: Calendar | None, start: int, stop: int) -> list[str]:
    """Dates if the series has a calendar, otherwise places from 1."""
    return [calendar.label(n) if calendar else str(n + 1) for n in range(start, stop)]
