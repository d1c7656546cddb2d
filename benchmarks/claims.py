"""How often a study claims a difference where there is none, with real training.

The classes are coin tosses, so on new rows every network is right half of the time.
"""

from collections.abc import Iterator

import numpy as np

import bpviz
from benchmarks.figure import Figure

STUDIES, ROWS = 400, 100
WITHIN_CHANCE = 7.2  # 5%, and two standard errors of so many studies
VARY = {"hidden": [2, 4, 8]}
DESIGNS = {
    "10 trials": ("random", None),
    "10 folds": ("random", 10),
    "5 forward folds": ("in_order", 5),
}


def coin_tosses(rng: np.random.Generator) -> bpviz.Dataset:
    inputs, labels = rng.normal(size=(ROWS, 3)), rng.integers(2, size=(ROWS, 1)) * 1.0
    return bpviz.Dataset(inputs, labels, "classes", ("a", "b", "c"), ("coin",), ("heads", "tails"))


def figures() -> Iterator[Figure]:
    for name, (split, folds) in DESIGNS.items():
        rng, claims = np.random.default_rng(1), {"validation": 0, "test": 0}
        settings = bpviz.Settings(split=split, max_epochs=100)
        for _ in range(STUDIES):
            study = bpviz.study(coin_tosses(rng), VARY, 10, settings, folds=folds, progress=False)
            for part in claims:
                claims[part] += bool(study.compare(study.design.measure(part=part)).worse)
        for part, count in claims.items():
            title = f"False claims, {name}, on the {part} rows"
            yield Figure(title, 100 * count / STUDIES, "%", must=WITHIN_CHANCE, goal=5)
