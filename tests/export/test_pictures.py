import numpy as np
import pytest

import bpviz
from bpviz.explain.view import View
from bpviz.export.drawing import RULE
from bpviz.export.pictures import PART_COLOURS, error_curve


@pytest.mark.parametrize("epochs", [2, 30, 3000])
def test_the_curves_fill_their_axis_and_differ_in_grey(epochs):
    settings = bpviz.Settings(max_epochs=epochs, target_error=0, validation_fraction=0.2)
    strokes = error_curve(bpviz.train(bpviz.load("iris"), settings), View()).drawing.strokes
    rules = [stroke.points[0][1] for stroke in strokes if stroke.colour == RULE]
    parts = [[s for s in strokes if s.colour == colour] for colour in PART_COLOURS.values()]
    heights = [y for part in parts for s in part for _, y in s.points if y > 10]  # not the key
    assert min(rules) <= min(heights) < max(heights) <= max(rules)
    assert not any(y < min(heights) for y in sorted(rules)[1:])
    assert np.all(np.diff([len(part) for part in parts]) > 0)  # a line, dashes and dots
