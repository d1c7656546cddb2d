"""Generated data with a noise control. Links name these sets, so the recipes must never change."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import Dataset
from bpviz.fields import Number

NOISE = Number(0.1, 0, 1).named("noise")
POINTS_PER_CLASS = 100
CURVE_POINTS = 30


def _circles(along: Floats) -> list[Floats]:
    ring = np.column_stack([np.cos(2 * np.pi * along), np.sin(2 * np.pi * along)])
    return [ring, 0.4 * ring]


def _moons(along: Floats) -> list[Floats]:
    arc = np.column_stack([np.cos(np.pi * along), np.sin(np.pi * along)])
    return [arc, np.array([1, 0.5]) - arc]


def _spiral(along: Floats) -> list[Floats]:
    angle, radius = 3 * np.pi * along, 0.4 + 2.6 * along
    arm = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return [arm, -arm]


class Shape(NamedTuple):
    classes: Callable[[Floats], list[Floats]] | None  # None for the curve, which has no classes
    defaults: dict[str, object]


_FOR_CLASSES = {"hidden_activation": "tanh", "scale_range": (-1, 1), "max_epochs": 2000}
SHAPES = {
    "circles": Shape(_circles, {**_FOR_CLASSES, "hidden": 4, "target_error": 0.002}),
    "moons": Shape(_moons, {**_FOR_CLASSES, "hidden": 5, "target_error": 0.002}),
    "spiral": Shape(
        _spiral, {**_FOR_CLASSES, "hidden": (10, 8), "alpha": 0.05, "target_error": 0.002}
    ),
    "curve": Shape(
        None,
        {
            "hidden": 6,
            "hidden_activation": "tanh",
            "output_activation": "linear",
            "alpha": 0.05,
            "scale_range": (-1, 1),
            "max_epochs": 2000,
            "target_error": 0.001,
        },
    ),
}


def split_name(name: str) -> tuple[str, float]:
    """The shape and the noise of a name such as "moons:0.2"."""
    family, colon, noise = name.partition(":")
    return family, NOISE.check(noise) if colon else NOISE.default


def generate(name: str) -> Dataset:
    """Noise is the standard deviation of a jitter that is the same at every level."""
    family, noise = split_name(name)
    name = f"{family}:{NOISE.write(noise)}"
    shape = SHAPES[family]
    jitter = np.random.RandomState(0)  # NumPy keeps RandomState's stream stable
    if shape.classes is None:
        x = np.linspace(0, 2 * np.pi, CURVE_POINTS)[:, None]
        y = np.sin(x) + noise * jitter.standard_normal(x.shape)
        return Dataset(
            x.round(4), y.round(4), "numbers", ("x",), ("y",), None, name, shape.defaults
        )

    points = np.vstack(shape.classes(np.arange(POINTS_PER_CLASS) / POINTS_PER_CLASS))
    points += noise * jitter.standard_normal(points.shape)
    labels = np.repeat([0.0, 1.0], POINTS_PER_CLASS)[:, None]
    return Dataset(
        points.round(4),
        labels,
        "classes",
        ("x1", "x2"),
        ("class",),
        ("A", "B"),
        name,
        shape.defaults,
    )
