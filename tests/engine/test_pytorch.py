"""Adam and RMSProp, beside the weights that PyTorch 2.13 reached from the same start.

`python -m benchmarks.adam` recorded them.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

import bpviz

RECORDED = Path(__file__).with_name("pytorch.json")
CASES = [
    f"optimizer={optimizer}&{more}"
    for optimizer in ("adam", "rmsprop")
    for more in (
        "hidden=3",
        "hidden=3x2&hidden_activation=tanh&batch_size=8&l2=0.01&loss=mse",  # a short last batch
        "hidden_activation=relu&output_activation=softmax&batch_size=32&l2=0.002&seed=2",
        "output_activation=linear&batch_size=all&alpha=0.03&beta1=0.7&beta2=0.9&epsilon=1e-4",
    )
]


def run_case(case):
    settings = bpviz.Settings(order="given", max_epochs=20, target_error=0, **dict(parse_qsl(case)))
    return bpviz.train(bpviz.load("iris"), settings)


@pytest.mark.parametrize("case", CASES)
def test_weights_agree(case):
    run = run_case(case)
    assert run.error < run.errors[0, 0]
    for ours, theirs in zip(run.weights, json.loads(RECORDED.read_text())[case], strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)
