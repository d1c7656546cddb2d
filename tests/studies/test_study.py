import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz import Experiment, InputError, Settings
from bpviz.explain.view import View
from bpviz.studies import runner
from bpviz.studies.design import make_design
from bpviz.studies.measure import EPOCHS, Measure
from bpviz.studies.queue import Queue
from bpviz.studies.runner import Job
from bpviz.studies.wording import description
from bpviz.ui.charts.studies import trials_chart

IRIS = bpviz.load("iris")
ENDLESS = Experiment(IRIS, Settings(target_error=0, max_epochs=100_000))


def numbers():
    x = np.linspace(1, 3, 40)[:, None]
    return bpviz.Dataset(x, x**2, "numbers", ("x",), ("y",))


def outcomes(study):
    return [record | {"seconds": 0} for record in study.records()]


@settings(max_examples=30)
@given(
    st.sampled_from([IRIS, bpviz.load("xor"), numbers()]),
    st.sampled_from(
        [
            {"alpha": "0.1,0.9"},
            {"alpha": "0.1,0.9", "momentum": "0,0.5"},
            {"momentum": "0,0.5", "scaling": "minmax,standard"},
            {"hidden": "1,3x2", "order": "given,shuffled"},
        ]
    ),
    st.sampled_from([2, 11]),  # too few for a group, and enough
    st.integers(-1000, 1000),
)
def test_any_trial_alone_gives_the_same_bits(data, vary, trials, seed):
    study = bpviz.study(data, vary, trials, Settings(seed=seed, max_epochs=80), workers=2)
    assert len(study.trials) == trials * 2 ** len(vary)
    for trial in study.trials:
        alone = Settings(**trial.condition.values, seed=seed + trial.number - 1, max_epochs=80)
        for run in (bpviz.train(data, alone), bpviz.train(trial.experiment)):
            assert (run.epochs, run.scores) == (trial.epochs, trial.scores)
            assert run.error.hex() == trial.error.hex()  # a diverged one's is NaN


def test_results_do_not_depend_on_the_number_of_workers():
    one, five = (bpviz.study(IRIS, {"momentum": "0:0.9:0.3"}, workers=n) for n in (1, 5))
    assert outcomes(one) == outcomes(five)


def test_held_out_scores_are_the_default_wherever_there_are_any():
    def usual(data):
        return make_design(Experiment(data), {"alpha": "0.1,0.2"}).measure()

    assert usual(IRIS) == Measure("recognition_rate", "test")
    assert usual(numbers()) == Measure("rmse", "test")
    assert usual(bpviz.load("wine")) == Measure("recognition_rate", "validation")
    assert "holds out no rows" in repr(bpviz.study(bpviz.load("xor"), {"alpha": "1,2"}, 2))


def test_the_best_has_the_fewest_epochs_or_the_highest_rate():
    study = bpviz.study(IRIS, {"alpha": [0.001, 0.5]}, 5, Settings(max_epochs=100))
    slow, quick = study.rows
    for measure in (EPOCHS, None):
        found = study.compare(measure)
        assert (found.best, found.worse) == (quick, [slow])
    assert "† 5 of 10 trials hit the epoch limit" in repr(study)


def test_diverged_trials_are_kept_marked_and_never_best():
    linear = Settings(hidden_activation="linear", output_activation="linear", max_epochs=50)
    study = bpviz.study(numbers(), {"alpha": [0.001, 0.002, 100]}, 4, linear)
    assert [trial.stop_reason for trial in study.rows[2].trials] == ["diverged"] * 4
    found = study.compare(EPOCHS)  # diverging is the quickest way to stop
    assert found.broken == [study.rows[2]] and found.best in study.rows[:2]
    assert "‡ 4 of 12 trials diverged" in repr(study)
    assert len(study.to_frame()) == 12


def test_a_default_that_follows_the_varied_setting_is_pointed_out():
    study = bpviz.study(IRIS, {"output_activation": "sigmoid,softmax"}, 2, Settings(max_epochs=5))
    assert study.design.followers == ["loss"]
    assert "Loss also differs" in repr(study)


def test_given_weights_give_way_to_a_study_of_the_hidden_layer():
    assert "draws its own" in repr(bpviz.study(bpviz.load("mazur"), {"hidden": "2,3"}, 2))


@pytest.mark.parametrize(
    ("vary", "trials", "cause"),
    [
        ({}, 10, "one to three"),
        ("alpha", 10, "one to three"),
        ({"alpha": 1, "momentum": 0, "hidden": 2, "l2": 0}, 10, "one to three"),
        ({"alpha": "0.1"}, 0, "trials must be"),
        ({"batch_size": "1,106"}, 10, "With batch_size=106: .*105"),
        ({"loss": "cross_entropy", "output_activation": "sigmoid,tanh"}, 10, "With .*tanh"),
        ({"hidden": "1:20", "alpha": "1:20:1"}, 1, "400 combinations"),
        ({"hidden": "1:20"}, 1000, "20,000 runs"),
        ({"hidden": "60:64"}, 1000, "Lower max_epochs"),
    ],
)
def test_bad_studies_are_refused_before_any_training(vary, trials, cause, monkeypatch):
    monkeypatch.setattr(runner, "work", None)
    with pytest.raises(InputError, match=cause):
        bpviz.study(IRIS, vary, trials)


def test_stop_keeps_the_finished_trials_and_they_are_paired():
    job = Job([make_design(Experiment(IRIS), {"alpha": "0.01,0.02,0.03"}, 1000)])
    while job.done < 15:
        job.wait(0.01)
    job.stop()
    (study,) = job.studies()
    assert study.stopped and len(study.rounds) >= 2
    assert study.paired(EPOCHS).shape == (3, len(study.rounds))
    assert "Stopped after" in repr(study)
    assert job.wait(0) and job.done == len(study.trials)


def test_no_later_trial_counts_before_the_first_two_rounds(monkeypatch):
    design = make_design(Experiment(IRIS), {"alpha": "0.5,0.9"}, 4)
    (whole,) = Job([design]).finish()
    latest_first = sorted(whole.trials, key=lambda trial: -trial.number)
    counted = []

    def backwards(queue):
        for trial in latest_first:
            counted.append(job.done)
            yield trial

    monkeypatch.setattr("bpviz.studies.runner.work", backwards)
    job = Job([design], workers=1)
    job.finish()
    assert (counted, job.done) == ([0, 0, 0, 0, 0, 1, 2, 3], 8)


def test_every_condition_gets_two_trials_before_groups_fill_with_one_shape():
    queue = Queue([make_design(Experiment(IRIS), {"hidden": "2,3"}, 10)], workers=2)
    taken = [
        [(task.condition.values["hidden"], task.number) for task in tasks]
        for tasks in iter(queue.take, [])
    ]
    assert taken[:4] == [[((units,), number)] for units in (2, 3) for number in (1, 2)]
    assert taken[4:] == [[((units,), number) for number in range(3, 11)] for units in (2, 3)]


def test_a_small_study_takes_turns_with_a_large_one():
    large = Job([make_design(ENDLESS, {"hidden": "60,64"}, 10)])
    large.wait(0.05)
    small = Job([make_design(Experiment(IRIS), {"alpha": "0.5,0.9"}, 3)])
    while not small.wait(0.05):
        large.wait(0)
    assert (small.done, large.done) == (6, 0)
    large.stop()
    assert "Stopped after 0 of 20" in repr(large.studies()[0])


def test_a_job_pauses_when_its_owner_leaves_and_goes_on_when_they_return(monkeypatch):
    monkeypatch.setattr("bpviz.jobs.job.UNWATCHED_SECONDS", 0)
    design = make_design(Experiment(IRIS), {"alpha": "0.05,0.1"}, 30)
    job = Job([design], workers=1)
    job.wait(0)
    while not job._paused:
        assert job.done < job.total
        time.sleep(0.01)
    assert outcomes(job.finish()[0]) == outcomes(Job([design]).finish()[0])


def test_a_diverged_trial_is_drawn_without_flattening_the_rest():
    study = bpviz.study(bpviz.load("hagan"), {"alpha": "0.1,0.2,50"}, 2, Settings(max_epochs=500))
    assert study.rows[2].count("diverged") == 2
    _, dots, *_ = trials_chart(study, study.design.measure(), View(), None).traces
    assert len(dots["y"]) == 6 and max(dots["y"][:4]) < dots["y"][4] < 1000


def test_the_epoch_limit_that_a_refusal_suggests_is_the_largest_that_fits():
    def design(epochs):
        return make_design(Experiment(IRIS, Settings(max_epochs=epochs)), {"hidden": "2,64"}, 1000)

    with pytest.raises(InputError) as caught:
        design(10_000)
    fits = caught.value.message.values["fits"]
    assert design(fits).runs == 2000
    with pytest.raises(InputError):
        design(fits + 1)


def test_a_trial_that_blew_up_without_overflowing_is_not_called_as_good_as_the_best():
    linear = Settings(hidden_activation="linear", max_epochs=2)
    study = bpviz.study(bpviz.load("hagan"), {"alpha": "0.01,0.1,2"}, 3, linear)
    assert study.rows[2].count("max_epochs") == 3
    assert study.compare().broken == [study.rows[2]]


def test_one_optimizers_setting_is_not_said_to_hold_in_every_trial():
    mixed = description(make_design(Experiment(IRIS), {"optimizer": "sgd,adam"}), "en")
    assert "β₁" in mixed and "In every trial whose optimizer uses" in mixed
    assert "In every trial:" in description(make_design(Experiment(IRIS), {"hidden": "1,2"}), "en")
