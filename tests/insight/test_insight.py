import numpy as np
import pytest
from sklearn import metrics

import bpviz
from bpviz.engine.predictor import UNDECIDED
from bpviz.insight.comparison import error_factor, labels
from bpviz.insight.confusion import class_scores, confusion_matrix, named_classes
from bpviz.insight.diagnosis import diagnose, examine
from bpviz.insight.moments import spread_epochs
from bpviz.insight.plane import most_useful_inputs, plane
from bpviz.insight.region_labels import RegionLabels
from bpviz.insight.signals import delta_sizes, layer_health
from bpviz.insight.surface import Surface, WeightPlace, error_surface
from bpviz.insight.thinning import thin

LESSON_8 = {"alpha": 0.03, "train_fraction": 0.6, "max_epochs": 10_000, "target_error": 0}


def train(data="iris", **settings):
    return bpviz.train(bpviz.load(data), bpviz.Settings(**settings))


def test_a_million_epochs_keep_their_spikes():
    curve = np.linspace(1, 0.1, 1_000_000)
    spikes = [7, 123_456, 500_001, 999_990]
    curve[spikes] = [5, 2, 0, 3]
    kept = thin(curve)
    assert len(kept) < 1000 and {0, 999_999, *spikes} <= set(kept)


@pytest.mark.parametrize(
    "settings", [{}, {"decision": "threshold"}, {"data": "moons"}, {"output_activation": "tanh"}]
)
def test_the_confusion_matrix_agrees_with_scikit_learn_and_the_kernel(settings):
    run = train(max_epochs=25, **settings)
    patterns, classes = run.plan.patterns, range(len(run.data.classes))
    named, _ = named_classes(run.snapshot(run.epochs).answers(patterns.x), run.settings)
    actual = run.data.labels[patterns.rows]
    counts = confusion_matrix(actual, named, len(classes))
    assert 100 * counts.trace() / counts.sum() == pytest.approx(
        run.scores["recognition_rate"]["all"]
    )
    np.testing.assert_array_equal(
        counts[:, :-1], metrics.confusion_matrix(actual, named, labels=classes)
    )
    theirs = metrics.precision_recall_fscore_support(
        actual, named, labels=classes, zero_division=np.nan
    )
    np.testing.assert_allclose(class_scores(counts), theirs[:3])


def test_a_plane_holds_the_other_inputs_at_their_training_means():
    run = train()
    assert most_useful_inputs(run) == [2, 3]
    cut = plane(run, (2, 3), 5)
    means = run.data.inputs[run.plan.patterns.split.train].mean(axis=0)
    answers = cut.shaped(run.snapshot(run.epochs).answers(cut.x)[:, 0])
    assert answers[1, 4] == pytest.approx(run.forward([*means[:2], cut.across[4], cut.up[1]]).y[0])


def test_the_surface_is_the_training_error_at_those_weights():
    run, places = train(), (WeightPlace(1, 3, 1), WeightPlace(2, 0, 2))
    surface = error_surface(run, places, np.array([[0.0, 0.0], [2.0, 1.0]]))
    v, w = (matrix.copy() for matrix in run.weights)
    v[3, 0], w[0, 1] = surface.across[30], surface.up[4]
    x, t = run.plan.patterns.x[:105], run.plan.patterns.t[:105]
    z = 1 / (1 + np.exp(-v[0] - x @ v[1:]))
    y = 1 / (1 + np.exp(-w[0] - z @ w[1:]))
    assert surface.errors[4, 30] == pytest.approx(((t - y) ** 2).mean() / 2)


def test_local_and_lowest_minima():
    axis = np.linspace(-2, 2, 41)
    errors = (axis**2 - 1) ** 2 + 0.1 * axis + axis[:, None] ** 2
    np.testing.assert_allclose(
        Surface(axis, axis, errors, 1).minima(), [(-1, 0), (1, 0)], atol=1e-9
    )


def test_frames_span_the_run_and_hold_its_weights():
    run = train(target_error=0)
    epochs = spread_epochs(run, 80)
    assert epochs[:2] == [0, 1] and epochs[-1] == 10_000 and len(epochs) < 90
    np.testing.assert_array_equal(
        list(run.snapshots(epochs))[40].weights[1], run.trace(epochs[40], 105).W_new
    )


def test_delta_vanishes_in_a_deep_sigmoid_network():
    sizes = delta_sizes(train(hidden="4x4x4x4", max_epochs=1), [1])[0]
    assert list(sizes) == sorted(sizes) and sizes[0] < sizes[-1] / 100


def test_dead_and_saturated_units():
    def health(activation):
        weights = [[[-50, 0.1], *[[0.1, 0.1]] * 4], [[0, 0, 0]] * 3]
        settings = bpviz.Settings(hidden_activation=activation, max_epochs=1)
        return layer_health(bpviz.train(bpviz.load("iris"), settings, weights).snapshot(0), 1)

    assert (health("relu").dead, health("sigmoid").saturated) == (1, 0.5)


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        ({}, None),
        ({"data": "spiral"}, None),
        ({"data": "curve:0", "target_error": 1e-9}, None),
        ({"hidden_activation": "linear", "output_activation": "linear", "alpha": 5}, "diverged"),
        ({"data": "curve:0.4", "hidden": 12, "max_epochs": 9000}, "overfitted"),
        ({"data": "xor", "hidden": 1}, "stalled"),
        ({"data": "xor", "init": "zeros"}, "zeros"),
        ({"data": "curve:0.2", "hidden": 20, "validation_fraction": 0.2, **LESSON_8}, "overfitted"),
        ({"data": "moons:0.3", "hidden": 16}, "overfitted"),
        ({"data": "moons:0.3", "hidden": 16, "l2": 0.0001}, "levelled"),
        ({"data": "wine", "scaling": "none"}, "unscaled"),
        ({"scaling": "none", "alpha": 10}, "unscaled"),
        ({"data": "engel", "scaling": "none", "output_activation": "sigmoid"}, "out_of_range"),
        ({"data": "wine"}, None),
        ({"data": "engel"}, None),
        ({"data": "elnino"}, None),
        ({"data": "xor", "alpha": 50}, "saturated"),
        ({"hidden_activation": "relu", "alpha": 8, "max_epochs": 200}, "dead"),
        ({"hidden": "3x3x3x3x3x3", "max_epochs": 50}, "vanishing"),
        ({"l2": 0.1, "max_epochs": 200}, "held_back"),
        ({"alpha": 1e-6, "max_epochs": 50}, "learned_nothing"),
        ({"max_epochs": 40}, "unfinished"),
        ({"momentum": 0.99}, "too_fast"),
        ({"alpha": 0.9, "momentum": 0.9, "hidden": 1}, "stalled"),
    ],
)
def test_the_note(settings, note):
    found = examine(train(**settings))
    assert (found and found.cause.key.removeprefix("train.note.")) == note


def test_runs_are_labelled_by_what_differs():
    assert labels([train(), train(alpha=0.7)], "id") == ["α = 0,2", "α = 0,7"]
    assert (
        labels([train(), train(hidden="3x2", seed=2)], "en")[1]
        == "Units per hidden layer: 3×2 · Seed: 2"
    )
    assert labels([train("and"), train("or")], "en") == ["AND", "OR"]


@pytest.mark.parametrize("inputs", [(2, 3), (3,)])
def test_a_class_is_named_inside_its_own_region_and_clear_of_the_points(inputs):
    cut = plane(train(), inputs, 40)
    low, high = np.percentile(cut.across, [30, 70])
    named = np.tile(np.digitize(cut.across, [low, high]), len(cut.up))
    crowd = np.full(200, cut.across[5]), np.linspace(-1, cut.up[-1] + 1, 200)
    posts = RegionLabels(cut, *crowd)
    written = np.array(posts.classes(named, np.ones(len(named))))
    across, written = posts.across[written != UNDECIDED], written[written != UNDECIDED]
    assert set(written) == {0, 1, 2}
    assert len(written) <= 6
    assert list(np.digitize(across, [low, high])) == list(written)
    assert cut.across[5] not in across


def test_the_note_gives_no_advice_that_the_optimizer_cannot_follow():
    overfitted = diagnose(train("curve:0.4", optimizer="trainlm", hidden=12, max_epochs=40)).text()
    assert "Overfitted" in overfitted and "decay" not in overfitted
    linear = {"hidden_activation": "linear", "output_activation": "linear"}
    diverged = diagnose(train("xor", optimizer="traingdm", alpha=100, **linear)).text()
    assert "smaller α," in diverged and "μ" not in diverged


@pytest.mark.parametrize("measure", ["mean", "sum"])
@pytest.mark.parametrize("loss", ["squared", "mse"])
def test_a_pinned_runs_errors_are_converted_to_the_current_measure(loss, measure):
    pinned = train(max_epochs=3)
    like = bpviz.train(
        bpviz.load("iris"),
        bpviz.Settings(loss=loss, error_measure=measure, max_epochs=1),
        pinned.weights,
    )
    for part, column in (("train", 0), ("test", 2)):
        converted = pinned.errors[-1, column] * error_factor(pinned, like.settings, part)
        assert converted == pytest.approx(like.first_error(part))


def test_overfitting_is_not_dated_by_a_late_blip():
    run = train("curve:0.2", hidden=20, l2=0.001, **LESSON_8)
    assert run.curves()["test_error"].argmin() > 5000
    assert examine(run).cause.values["epoch"] < 1000
