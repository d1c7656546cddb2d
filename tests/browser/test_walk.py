import json

from bpviz.workspace.links import follow
from bpviz.workspace.saving import Saver
from bpviz.workspace.workspace import Workspace
from tests.walk import PAGES, Walk, unasked


def test_a_random_walk_meets_no_crash_and_no_change_that_was_not_asked_for(visit, address):
    walk = Walk(visit(width=1500, height=1000), address, seed=1)
    assert not walk.take(150)
    assert len(walk.done) == 150 and len(walk.pages) == len(PAGES)


def test_the_walk_would_notice_such_a_change():
    workspace = Workspace()
    follow(workspace, {})
    before = json.loads(Saver().index(workspace))
    workspace.change(alpha=0.9, seed=2)
    after = json.loads(Saver().index(workspace))
    assert "iris changed" in next(unasked(before, after, ["pin"]))
    assert list(unasked(before, after, ["slider_alpha--1"])) == ["alpha changed {'seed'}"]
