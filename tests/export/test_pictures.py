import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.explain.view import View
from bpviz.export.drawing import RULE
from bpviz.export.pictures import PART_LOOKS, error_curve
from bpviz.insight.comparison import labels
from bpviz.insight.thinning import trend
from bpviz.insight.ticks import even_ticks, log_ticks, tick_text


@pytest.mark.parametrize("epochs", [2, 30, 3000])
def test_the_curves_fill_their_axis_and_differ_in_grey(epochs):
    settings = bpviz.Settings(max_epochs=epochs, target_error=0, validation_fraction=0.2)
    strokes = error_curve(bpviz.train(bpviz.load("iris"), settings), View()).drawing.strokes
    rules = [stroke.points[0][1] for stroke in strokes if stroke.colour == RULE]
    parts = [[s for s in strokes if s.colour == colour] for colour, _ in PART_LOOKS.values()]
    heights = [y for part in parts for s in part for _, y in s.points if y > 10]  # not the key
    assert min(rules) <= min(heights) < max(heights) <= max(rules)
    assert not any(y < min(heights) for y in sorted(rules)[1:])
    assert np.all(np.diff([len(part) for part in parts]) > 0)  # a line, dashes and dots


@given(st.floats(-30, 30), st.floats(-5, 1.8), st.sampled_from([even_ticks, log_ticks]))
def test_an_axis_has_a_few_labels_and_two_or_more_among_its_values(power, spread, ticks_of):
    low = 10**power
    high = low * 10 ** (10**spread)
    ticks = ticks_of(low, high)
    assert ticks == sorted(set(ticks)) and len(ticks) <= 9
    assert ticks[0] <= low * (1 + 1e-9) and high * (1 - 1e-9) <= ticks[-1]
    assert sum(low <= tick <= high for tick in ticks) >= 2
    assert ticks_of is even_ticks or ticks[0] > 0
    assert len({tick_text(tick, "en") for tick in ticks}) == len(ticks)


def test_noisy_curves_that_overlap_are_drawn_apart_and_keep_their_spikes():
    noise = np.exp(np.random.default_rng(1).normal(0, 0.3, (2, 20_000)))
    lower, upper = noise[0], 1.5 * noise[1]
    below, above = trend(lower), trend(upper)
    assert lower[below.places[-80:]].max() < upper[above.places[-80:]].min()
    assert (below.lows.min(), below.highs.max()) == (lower.min(), lower.max())
    assert trend(1 / np.arange(1.0, 20_000)) is None


def test_pins_of_different_data_are_named_by_it_alone():
    short = bpviz.Settings(max_epochs=1)
    runs = [bpviz.train(bpviz.load(name), short) for name in ("iris", "elnino")]
    alone = labels(runs, "en")
    assert not any("·" in label for label in alone)
    runs.append(bpviz.train(bpviz.load("iris"), short.replace(alpha=0.5)))
    assert labels(runs, "en") == [f"{alone[0]} · α = 0.2", alone[1], f"{alone[0]} · α = 0.5"]


def test_pins_of_own_data_go_by_the_target_the_window_and_the_test_rows():
    def pinned(name, values, **choices):
        data = bpviz.load(pd.DataFrame({name: values}), **{"window": 3} | choices)
        return bpviz.train(data, bpviz.Settings(max_epochs=1, hidden=2))

    sales = np.arange(60.0) * 37 % 23
    runs = [pinned("Sales", sales, test_last=12), pinned("Sales", sales, window=6, test_last=24)]
    assert labels(runs, "en") == ["Window: 3 · Test rows: 12", "Window: 6 · Test rows: 24"]
    runs[1:] = pinned("Rain", sales + 1), pinned("Sales", sales + 2)
    assert labels(runs, "en") == ["Sales 1", "Rain", "Sales 3"]
