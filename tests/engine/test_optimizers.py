"""The optimizer as a setting: whose defaults win, and what an ignored setting may not touch."""

import json
from urllib.parse import parse_qsl

import numpy as np
import pytest

import bpviz
from bpviz.data.builtin import BUILT_IN
from bpviz.engine.plan import loosened, resolve
from bpviz.explain.view import View
from bpviz.insight.comparison import labels
from bpviz.insight.diagnosis import diagnose
from bpviz.player.address import Moment, read_address, write_address
from bpviz.player.position import Position
from bpviz.sources.experiment_file import read_experiment, write_experiment
from bpviz.workspace.identity import identity
from tests.strategies import assert_same_run

OPTIMIZERS = bpviz.Settings.optimizer.options


def experiment(data="iris", **settings):
    return bpviz.Experiment(bpviz.load(data), bpviz.Settings(**settings))


def link(source):
    return write_address(Moment(source, Position(), View()))[0]


def opened(query):
    moment, problems = read_address(dict(parse_qsl(query, keep_blank_values=True)))
    return moment.experiment, problems


def test_the_user_wins_over_the_optimizer_and_the_optimizer_over_the_data():
    assert resolve(experiment("spiral")).alpha == 0.05
    assert resolve(experiment("spiral", optimizer="adam")).alpha == 0.01
    assert resolve(experiment("spiral", optimizer="adam", alpha=0.05)).alpha == 0.05
    assert resolve(experiment("spiral", optimizer="adam")).hidden == (10, 8)
    assert [resolve(experiment(optimizer=n)).beta2 for n in ("adam", "rmsprop")] == [0.999, 0.99]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_an_ignored_setting_shows_nowhere(optimizer):
    others = {"momentum": 0.7, "beta1": 0.5, "beta2": 0.5, "alpha": 0.3, "order": "given"}
    plain = experiment(optimizer=optimizer, max_epochs=3)
    ignored = {n: value for n, value in others.items() if not plain.settings.update_rule.uses(n)}
    other = plain.with_settings(**ignored)
    assert ignored
    assert (identity(other), link(other)) == (identity(plain), link(plain))
    assert write_experiment(other) == write_experiment(plain)
    assert not ignored.keys() & json.loads(write_experiment(other))["settings"].keys()
    assert len(set(labels([bpviz.train(plain), bpviz.train(other)], "en"))) == 1
    assert_same_run(other, plain)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_files_and_links_give_the_same_run_and_let_defaults_follow_again(optimizer):
    source = experiment(optimizer=optimizer, max_epochs=4, beta2=0.5, epsilon=1e-3)
    from_link, problems = opened(query := link(source))
    assert not problems
    for copy in (from_link, read_experiment(write_experiment(source).encode())):
        assert_same_run(copy, source)
        assert loosened(copy).settings.chosen.keys() <= source.settings.chosen.keys()
    for end in range(query.index("hidden_activation") + 1, query.index("&epoch="), 3):
        assert opened(query[:end])[1], query[:end]


def test_a_link_from_before_the_setting_means_sgd():
    query = link(experiment(max_epochs=3)).replace("&optimizer=sgd", "")
    old, problems = opened(query)
    assert "optimizer" not in query and not problems and resolve(old).optimizer == "sgd"
    assert opened(query.partition("&scaling")[0])[1]


def test_pins_of_two_optimizers_are_named_by_what_both_have():
    runs = [bpviz.train(experiment(optimizer=name, max_epochs=1)) for name in ("sgd", "adam")]
    assert labels(runs, "en") == ["sgd · α = 0.2", "adam · α = 0.01"]


def test_matlabs_names_and_a_batch_of_all():
    named = bpviz.Settings(hidden_activation="tansig", output_activation="PureLin")
    assert (named.hidden_activation, named.output_activation) == ("tanh", "linear")
    assert bpviz.Settings(hidden_activation="logsig").hidden_activation == "sigmoid"
    runs = [bpviz.train(experiment(batch_size=n, hidden=128, max_epochs=2)) for n in ("all", 105)]
    np.testing.assert_array_equal(runs[0].weights[0], runs[1].weights[0])


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
@pytest.mark.parametrize("name", BUILT_IN)
def test_the_default_rate_learns_every_built_in_set(name, optimizer):
    run, by_sgd = (bpviz.train(experiment(name, optimizer=n)) for n in (optimizer, "sgd"))
    assert run.stop_reason == "target_error" or run.error < 2 * by_sgd.error


def test_a_study_varies_the_optimizer_and_each_trial_is_the_run_alone():
    vary = {"optimizer": "sgd,adam,rmsprop", "alpha": [0.01, 0.03]}
    found = bpviz.study(experiment(max_epochs=5), vary, trials=6, workers=1)
    assert len(found.trials) == 36
    for trial in found.trials:
        assert bpviz.train(trial.experiment).error == trial.error
    with pytest.raises(bpviz.InputError, match="adam does not use momentum"):
        bpviz.study(experiment(optimizer="adam"), {"momentum": [0.1, 0.5]})


def test_advice_names_only_the_optimizers_own_settings():
    notes = [
        diagnose(bpviz.train(experiment(optimizer=name, max_epochs=40, alpha=alpha))).text()
        for name, alpha in (("sgd", 0.2), ("adam", 0.01))
    ]
    assert ["μ" in note for note in notes] == [True, False] and "α" in notes[1]
