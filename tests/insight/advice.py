"""A user who follows each note's advice, and then the next note's."""

import random

import bpviz
from bpviz.insight.diagnosis import examine

OPPOSITES = [
    {"more_units", "fewer_units"},
    {"larger_rate", "smaller_rate"},
    {"decay", "less_decay"},
    {"more_epochs", "early_stopping"},
    # What cures overfitting is not followed by what brings it back.
    {"decay", "more_units"},
    {"early_stopping", "more_units"},
]
ONE_WAY = {("more_units", "decay"), ("more_units", "early_stopping")}
DATA = ("iris", "xor", "wine", "engel", "moons:0.3", "circles", "spiral", "curve:0.2", "curve:0.4")


def any_experiment(seed):
    pick = random.Random(seed).choice
    settings = {
        "seed": seed,
        "hidden": pick([1, 2, 4, 8, 16]),
        "optimizer": pick(["sgd", "sgd", "sgd", "adam", "traingdx", "trainrp"]),
        "hidden_activation": pick(["sigmoid", "sigmoid", "tanh", "relu"]),
        "max_epochs": pick([50, 300, 1000]),
    }
    odd = [{"alpha": 0.001}, {"alpha": 10}, {"momentum": 0.99}, {"scaling": "none"}, {}, {}, {}]
    if settings["optimizer"] in ("sgd", "adam"):
        odd.append({"l2": 0.05})
    return bpviz.Experiment(bpviz.load(pick(DATA)), bpviz.Settings(**settings | pick(odd)))


def followed(experiment):
    """Each piece of advice that its note gives, with each that the next note gives."""
    found = examine(bpviz.train(experiment, progress=False))
    for remedy in found.remedies if found else ():
        after = examine(bpviz.train(experiment.with_settings(**remedy.changes), progress=False))
        yield remedy.name, [later.name for later in after.remedies] if after else []


def is_reversed(first, then):
    return any({first, name} in OPPOSITES and (first, name) not in ONE_WAY for name in then)
