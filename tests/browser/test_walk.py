from tests.walk import PAGES, Walk


def test_a_random_walk_meets_no_crash_and_no_change_that_was_not_asked_for(visit, address):
    walk = Walk(visit(width=1500, height=1000), address, seed=1)
    assert not walk.take(150)
    assert len(walk.done) == 150 and len(walk.pages) == len(PAGES)
