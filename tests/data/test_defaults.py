from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

import bpviz
from bpviz.data.dataset import numbered
from bpviz.engine.plan import make_plan, resolve
from bpviz.explain.preparation import formula, formula_back
from tests.strategies import random_data

pytestmark = pytest.mark.slow


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_close_to_scikit_learn_with_no_option_set(saved, name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    data = bpviz.load(saved(frame.to_csv()))
    assert len(data) == len(frame)
    run = bpviz.train(data)
    split = run.plan.patterns.split
    seen = np.concatenate([split.train, split.validation])
    x, t = StandardScaler().fit(data.inputs[seen]).transform(data.inputs), data.targets[:, 0]
    if name == "diabetes":
        peer, ours, t = MLPRegressor, run.scores["r2"]["test"], (t - t[seen].mean()) / t[seen].std()
    else:
        peer, ours = MLPClassifier, run.scores["recognition_rate"]["test"] / 100
    assert (
        ours > peer(random_state=0).fit(x[seen], t[seen]).score(x[split.test], t[split.test]) - 0.05
    )


@pytest.mark.parametrize("task", ["classes", "numbers"])
def test_the_test_rows_steer_nothing(task):
    data = random_data(0, rows=80, task=task)
    run = bpviz.train(data)
    inputs, targets, test = data.inputs.copy(), data.targets.copy(), run.plan.patterns.split.test
    inputs[test] *= 1000
    targets[test] *= 1 if task == "classes" else -50
    other = bpviz.train(replace(data, inputs=inputs, targets=targets))
    assert other.settings == run.settings
    assert all(map(np.array_equal, other.weights, run.weights))


CHOICES = {
    "validation_fraction": [0],
    "patience": [0, 5],
    "train_fraction": [0.5, 1],
    "hidden": [1, (64, 64)],
    "output_activation": ["sigmoid", "tanh", "linear"],
    "scale_range": [(0.1, 0.9)],
}


@given(
    st.sampled_from([12, 45, 300]),
    st.sampled_from(["classes", "numbers"]),
    st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in CHOICES.items()}),
)
def test_defaults_give_way_to_the_user(rows, task, chosen):
    if chosen.get("patience"):
        chosen.pop("validation_fraction", None)
        rows = max(rows, 45)
    settings = bpviz.Settings(**chosen)
    plan = make_plan(bpviz.Experiment(random_data(1, rows, task=task), settings))
    assert settings.chosen.items() <= plan.settings.as_dict().items()
    if "scale_range" in chosen or (
        task == "numbers" and chosen.get("output_activation") == "sigmoid"
    ):
        assert (plan.settings.scaling, plan.settings.scale_range) == ("minmax", (0.1, 0.9))


def test_a_batch_of_every_training_row_leaves_no_validation_rows():
    experiment = bpviz.Experiment(random_data(1, 100, task="numbers"))
    assert resolve(experiment).validation_fraction == 0.2
    assert make_plan(experiment.with_settings(batch_size=70)).settings.validation_fraction == 0


def test_the_largest_table_fits_the_work_limit():
    inputs, labels = np.zeros((100_000, 200)), np.arange(100_000.0)[:, None] % 50
    data = bpviz.Dataset(inputs, labels, "classes", numbered("x", 200), ("c",), numbered("c", 50))
    assert resolve(bpviz.Experiment(data)).max_epochs * 100_000 * (201 * 32 + 33 * 50) < 10**10


def test_iris_keeps_kholis_and_a_typed_gate_is_learned(read):
    assert resolve(bpviz.Experiment(bpviz.load("iris"))) == bpviz.Settings()
    run = bpviz.train(read("a,b,t\n0,0,0\n0,1,1\n1,0,1\n1,1,0"))
    assert (run.patterns_per_epoch, run.scores["recognition_rate"]["all"]) == (4, 100)


@pytest.mark.parametrize(
    "chosen", [{}, {"scaling": "standard"}, {"scale_range": (0.1, 0.9)}, {"scale_range": (0, 1)}]
)
def test_the_formulas_on_the_page_are_the_scaling_in_use(chosen):
    def value(text, **known):
        python = text.split(" = ")[1].translate(str.maketrans("−×", "-*", "′"))
        return eval(python, known)

    data = random_data(3, 20, task="numbers")
    patterns = make_plan(bpviz.Experiment(data, bpviz.Settings(**chosen))).patterns
    for n in range(3):
        there = value(formula(patterns.input_scaling, n, "x", "en"), x=patterns.raw[:, n])
        np.testing.assert_allclose(there, patterns.x[:, n], atol=1e-6)
        back = value(formula_back(patterns.target_scaling, n, "en"), y=patterns.t[:, n])
        np.testing.assert_allclose(back, data.targets[patterns.rows, n], atol=1e-5)
