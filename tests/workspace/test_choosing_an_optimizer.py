"""The user's settings outlast a change of optimizer, unless the new one cannot work with them."""

import pytest

from bpviz.errors import InputError
from bpviz.workspace.workspace import Workspace


@pytest.fixture
def work():
    workspace = Workspace()
    workspace.select("iris")
    return workspace


def test_an_ignored_setting_comes_back_with_its_optimizer(work):
    work.change(momentum=0.6)
    before = work.entry.identity
    work.choose_optimizer("adam")
    assert work.plan.settings.alpha == 0.01 and not work.messages
    work.choose_optimizer("sgd")
    assert work.entry.identity == before


def test_only_the_setting_that_clashes_gives_way_and_is_named(work):
    work.change(batch_size=4, max_epochs=30)
    work.choose_optimizer("traingd")
    assert (work.plan.settings.batch_size, work.plan.settings.max_epochs) == ("all", 30)
    assert ["batch_size" in message.text() for message in work.messages] == [True]


def test_an_optimizer_that_cannot_work_is_refused_and_nothing_changes(work):
    work.change(hidden=(128, 128), max_epochs=3)
    before = work.entry.identity
    with pytest.raises(InputError, match="trainlm"):
        work.choose_optimizer("trainlm")
    assert work.entry.identity == before


def test_the_optimizer_and_its_settings_go_along_to_another_built_in_set(work):
    work.change(optimizer="adam", alpha=0.2, beta1=0.5)
    work.select("xor")
    settings = work.plan.settings
    assert (settings.optimizer, settings.alpha, settings.beta1) == ("adam", 0.2, 0.5)


def test_weight_decay_gives_way_too():
    workspace = Workspace()
    workspace.select("iris")
    workspace.change(l2=0.01, seed=4)
    workspace.choose_optimizer("traingd")
    settings = workspace.plan.settings
    assert (settings.optimizer, settings.l2, settings.seed) == ("traingd", 0, 4)
    assert "l2" in workspace.messages[0].text()
