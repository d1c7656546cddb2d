"""Forecasts with no option set, against the naive one that repeats the last value."""

import numpy as np

import bpviz
from benchmarks.figure import Figure
from bpviz.data.series import windowed
from bpviz.engine.scores import naive_scores

SEEDS = 100


def rising_walk(random):
    return 100 + np.cumsum(random.normal(0.3, 1, 400))


def growth_with_a_season(random):
    month = np.arange(144)
    return 100 * 1.01**month * (1 + 0.2 * _season(month)) * random.normal(1, 0.03, 144)


def season_with_noise(random):
    return 100 + 20 * _season(np.arange(120)) + random.normal(0, 5, 120)


def noise_alone(random):
    return random.normal(100, 10, 120)


MUST = {rising_walk: 1.1, growth_with_a_season: 0.65, season_with_noise: 0.8, noise_alone: 0.95}


def _season(month):
    return np.sin(2 * np.pi * month / 12)


def ratio(values, window=None, **settings):
    """The test RMSE ÷ the naive forecast's."""
    data = windowed(values, "value", window)
    run = bpviz.train(data, bpviz.Settings(**settings), progress=False)
    return run.scores["rmse"]["test"] / naive_scores(run.plan, "test")["rmse"]


def median_ratio(kind, seeds, **settings):
    """Each seed draws both the series and the first weights."""
    ratios = [ratio(kind(np.random.RandomState(n)), seed=n, **settings) for n in range(seeds)]
    return float(np.median(ratios))


def figures():
    for kind, must in MUST.items():
        name = f"Test RMSE: {kind.__name__.replace('_', ' ')}"
        yield Figure(name, median_ratio(kind, SEEDS), "of naive", must)
