"""Adam and RMSProp beside PyTorch and scikit-learn: the same weights, and how much sooner.

Needs `pip install torch`. `python -m benchmarks.adam` records PyTorch's weights for the tests.
"""

import json
import warnings
from collections.abc import Callable, Iterator

import numpy as np

import bpviz
from benchmarks.figure import Figure
from benchmarks.peers import Job, best_seconds
from bpviz.arrays import Floats
from tests.engine.test_pytorch import CASES, RECORDED, run_case

JOBS = (Job((4, 8, 3), 105, 20), Job((20, 32, 32, 5), 640, 5), Job((64, 128, 10), 1280, 3))


def pytorch_trainer(run: bpviz.Run, measures: bool = False) -> Callable[[], list[Floats]]:
    """A call that repeats `run` from its first weights, in doubles, and returns the last ones."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    plan, settings = run.plan, run.settings
    train = plan.patterns.part("train")
    x, t = torch.tensor(plan.patterns.x[train]), torch.tensor(plan.patterns.t[train])
    batches = list(zip(x.split(plan.batch_size), t.split(plan.batch_size), strict=True))
    functions = {"sigmoid": nn.Sigmoid, "tanh": nn.Tanh, "relu": nn.ReLU}
    loss = {
        "squared": lambda y, t: 0.5 * nn.functional.mse_loss(y, t) * t.shape[1],
        "mse": nn.functional.mse_loss,
        "cross_entropy": nn.functional.cross_entropy,  # it has the softmax inside
    }[settings.loss]

    def work() -> list[Floats]:
        layers, network = [], nn.Sequential()
        names = [settings.hidden_activation] * len(settings.hidden) + [settings.output_activation]
        for matrix, name in zip(plan.first_weights.matrices, names, strict=True):
            layers.append(layer := nn.Linear(len(matrix) - 1, matrix.shape[1], dtype=torch.float64))
            layer.bias.data = torch.tensor(matrix[0])
            layer.weight.data = torch.tensor(matrix[1:].T.copy())
            network.extend([layer, functions.get(name, nn.Identity)()])
        groups = [
            {"params": [layer.weight for layer in layers], "weight_decay": settings.l2},
            {"params": [layer.bias for layer in layers]},
        ]
        if settings.optimizer == "adam":
            betas = settings.beta1, settings.beta2
            # Fused is its quickest form on a processor.
            optimizer = torch.optim.Adam(
                groups, settings.alpha, betas, settings.epsilon, fused=measures
            )
        else:
            optimizer = torch.optim.RMSprop(
                groups, settings.alpha, settings.beta2, settings.epsilon
            )
        for _ in range(run.epochs):
            for inputs, targets in batches:
                optimizer.zero_grad()
                loss(network(inputs), targets).backward()
                optimizer.step()
            if measures:
                with torch.no_grad():
                    loss(network(x), t).item()
        return [np.vstack([layer.bias.data, layer.weight.data.T]) for layer in layers]

    return work


def scikit_learn_trainer(run: bpviz.Run) -> Callable[[], None]:
    """It draws its own first weights, and uses cross-entropy."""
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    network = MLPClassifier(
        run.settings.hidden,
        activation="logistic",
        alpha=0,
        batch_size=run.plan.batch_size,
        learning_rate_init=run.settings.alpha,
        max_iter=run.epochs,
        n_iter_no_change=run.epochs,
        shuffle=False,
        random_state=0,
    )
    threadpool_limits(1)  # the clock counts one thread

    def work() -> None:
        with warnings.catch_warnings(action="ignore"):  # that it has not converged
            network.fit(run.plan.patterns.x, run.plan.patterns.t)
        for _ in range(run.epochs):  # `fit` does not measure the error after each epoch
            np.mean((run.plan.patterns.t - network.predict_proba(run.plan.patterns.x)) ** 2)

    return work


def against_the_faster(job: Job, batch: int) -> Figure:
    experiment = job.experiment().with_settings(optimizer="adam", alpha=0.01, batch_size=batch)
    run = bpviz.train(experiment, progress=False)
    peers = {"PyTorch": pytorch_trainer(run, True), "scikit-learn": scikit_learn_trainer(run)}
    for ours, theirs in zip(run.weights, peers["PyTorch"](), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6, err_msg="not the same work")
    taken, *others = best_seconds(
        lambda: bpviz.train(experiment, progress=False), *peers.values(), repeats=3
    )
    times = ", ".join(f"{peer} {t * 1000:.0f} ms" for peer, t in zip(peers, others, strict=True))
    name = f"`adam`, batches of {batch}, {job}: {taken * 1000:.3g} ms, {times}"
    return Figure(name, min(others) / taken, "×", must=3, goal=20)


def largest_difference() -> Figure:
    runs = [run_case(case) for case in CASES]
    pairs = (pair for run in runs for pair in zip(run.weights, pytorch_trainer(run)(), strict=True))
    name = f"`adam` and `rmsprop`: largest difference from PyTorch's weights, in {len(runs)} runs"
    return Figure(name, max(abs(ours - theirs).max() for ours, theirs in pairs), "", must=1e-9)


def figures() -> Iterator[Figure]:
    yield largest_difference()
    yield from (against_the_faster(job, batch) for job in JOBS for batch in (1, 32))


if __name__ == "__main__":
    weights = {case: [m.tolist() for m in pytorch_trainer(run_case(case))()] for case in CASES}
    lines = (f"{json.dumps(case)}: {json.dumps(matrices)}" for case, matrices in weights.items())
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
