"""Records 32-bit gradients from PyTorch's autograd. Run it where torch is installed."""

import json
from itertools import pairwise
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

HIDDEN = {"sigmoid": nn.Sigmoid, "tanh": nn.Tanh, "relu": nn.ReLU}
LOSSES = {
    ("softmax", "cross_entropy"): functional.cross_entropy,
    ("sigmoid", "cross_entropy"): lambda z, t: (
        functional.binary_cross_entropy_with_logits(z, t, reduction="sum") / len(z)
    ),
    ("linear", "mse"): functional.mse_loss,
    ("tanh", "mae"): lambda z, t: functional.l1_loss(z.tanh(), t),
}
SHAPES = [((4, 8, 3), 8), ((3, 3, 3), 3), ((2, 5, 4, 3, 2), 1)]


def record(hidden, output, loss, sizes, count):
    parts = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), HIDDEN[hidden]())]
    model, X = nn.Sequential(*parts[:-1]), 2 * torch.randn(count, sizes[0])
    Y = torch.randint(2, (count, sizes[-1])).float()
    Y = torch.randint(sizes[-1], (count,)) if output == "softmax" else Y
    LOSSES[output, loss](model(X), Y).backward()
    return {
        **{"X": X, "Y": Y, "hidden": hidden, "output": output, "loss": loss},
        "weights": dict(model.named_parameters()),
        "gradients": {name: weights.grad for name, weights in model.named_parameters()},
    }


if __name__ == "__main__":
    torch.manual_seed(1)
    cases = [
        record(hidden, *ends, *SHAPES[(h + e) % len(SHAPES)])
        for h, hidden in enumerate(HIDDEN)
        for e, ends in enumerate(LOSSES)
    ]
    text = json.dumps({"torch": torch.__version__, "cases": cases}, default=torch.Tensor.tolist)
    Path(__file__).with_name("pytorch.json").write_text(text + "\n")
