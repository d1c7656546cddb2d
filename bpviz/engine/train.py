"""A whole run in one call, with a progress bar and a clean stop on Ctrl-C."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bpviz.data.dataset import Dataset
from bpviz.data.matrices import read_weights
from bpviz.engine.plan import Experiment, make_plan
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.engine.training import Training
from bpviz.errors import InputError

QUIET_SECONDS = 1.0  # a shorter run shows no progress bar


def train(
    source: Dataset | Experiment,
    settings: Settings | None = None,
    weights: object = None,
    *,
    progress: bool = True,
) -> Run:
    training = Training(make_plan(as_experiment(source, settings, weights)))
    with _ctrl_c() as pressed:
        training.advance()  # the first call may compile, which is not part of the run's length
        show_bar_at = time.monotonic() + QUIET_SECONDS
        while not (training.stop_reason or pressed.is_set()):
            if progress and time.monotonic() > show_bar_at:
                _advance_with_bar(training, pressed)
            else:
                training.advance()
    return training.run()


def as_experiment(
    source: Dataset | Experiment, settings: Settings | None = None, weights: object = None
) -> Experiment:
    if not isinstance(source, Dataset | Experiment) or not isinstance(settings, Settings | None):
        raise InputError("errors.train_arguments")
    experiment = Experiment(source) if isinstance(source, Dataset) else source
    if settings is not None:
        experiment = experiment.with_settings(**settings.chosen)
    return experiment if weights is None else replace(experiment, weights=read_weights(weights))


def _advance_with_bar(training: Training, pressed: threading.Event) -> None:
    from tqdm import tqdm  # most runs are over before they need it

    total = training.plan.settings.max_epochs
    with tqdm(total=total, initial=training.epochs, unit="epoch", leave=False) as bar:
        while not (training.stop_reason or pressed.is_set()):
            training.advance()
            bar.set_postfix_str(f"E={training.errors[-1, 0]:.4g}", refresh=False)
            bar.update(training.epochs - bar.n)


@contextmanager
def _ctrl_c() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that it never lands in the middle of the bookkeeping."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)
