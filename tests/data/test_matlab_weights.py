"""Weights copied out as IW, LW and b, and pasted in."""

import numpy as np
import pytest
from hypothesis import given

import bpviz
from bpviz.engine.plan import make_plan
from tests.strategies import experiments

PRINTED = """>> net.IW{1,1}
ans =
    0.1000   -0.2000
    0.3000    4e-1
>> net.b{1}
ans =
    0.5000
    0.6000
jst.LW{2, 1} = [0.7, ... the rest
   0.8];  % into the output
jst.b{2,1} = -0.9;"""


@given(experiments())
def test_weights_come_back_bit_for_bit(experiment):
    weights = make_plan(experiment).first_weights.matrices
    for back, matrix in zip(bpviz.from_matlab(bpviz.to_matlab(weights)), weights, strict=True):
        np.testing.assert_array_equal(back, matrix)


def test_a_row_of_iw_is_one_units_weights():
    settings = bpviz.Settings(hidden_activation="tansig", output_activation="purelin", max_epochs=1)
    trace = bpviz.train(bpviz.load("xor"), settings, bpviz.from_matlab(PRINTED)).forward(2, epoch=0)
    hidden = np.tanh(np.array([[0.1, -0.2], [0.3, 0.4]]) @ trace.x + [0.5, 0.6])
    assert trace.x.any() and trace.y == pytest.approx([0.7, 0.8] @ hidden - 0.9)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (PRINTED, "", r"IW\{1,1\} is missing"),
        ("jst.b{2,1} = -0.9;", "", r"b\{2\} is missing"),
        ("    0.6000\n", "", r"b\{1\} needs 2"),
        ("0.8]", "0.8 1]", r"LW\{2,1\} needs 2 columns"),
        ("4e-1", "four", "four"),
    ],
)
def test_a_fault_is_named(old, new, words):
    with pytest.raises(bpviz.InputError, match=words):
        bpviz.from_matlab(PRINTED.replace(old, new))
