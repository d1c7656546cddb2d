"""The budget and its queue."""

import threading
import time
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bpviz.errors import InputError
from bpviz.jobs import turns, visitors
from bpviz.jobs.job import Job
from bpviz.jobs.turns import MOST_MEMORY, Turn
from bpviz.jobs.visitors import VISITOR, Visitor, drawing


@pytest.fixture(autouse=True)
def own_server(monkeypatch):
    """With four cores, once the jobs of earlier tests are over."""
    while turns._GOING:
        time.sleep(0.01)
    monkeypatch.setattr(turns, "SEATS", {"kernel": 4, "process": 2, "moment": 1})
    monkeypatch.setattr(visitors, "_LATEST", {})
    token = VISITOR.set(Visitor())
    yield
    VISITOR.reset(token)
    for turn in [*turns._WAITING, *turns._GOING]:
        turn.end()


ASKED = st.tuples(
    st.integers(0, 4), st.sampled_from([*turns.SEATS]), st.integers(0, 2 * MOST_MEMORY)
)


@given(st.lists(ASKED, max_size=25), st.integers().map(Random))
def test_the_budget_is_never_passed_and_every_turn_comes(asked, random):
    owners = [Visitor() for _ in range(5)]
    left = [Turn(owners[owner], kind, memory) for owner, kind, memory in asked]
    while left:
        going = [turn for turn in left if turn.has_come.is_set()]
        assert going and sum(turn.memory for turn in going) <= MOST_MEMORY
        for kind, seats in turns.SEATS.items():
            assert sum(turn.kind == kind for turn in going) <= seats
        left.remove(ending := random.choice(going))
        ending.end()


def test_a_newcomer_goes_before_the_rest_of_one_visitors_jobs():
    greedy = Visitor()
    first, *rest = [Turn(greedy, "moment") for _ in range(10)]
    assert rest[-1].place == 0  # nobody else is using the server
    newcomer = Turn(Visitor(), "moment")
    assert (first.place, newcomer.place, rest[-1].place) == (0, 1, 2)
    first.end()
    assert newcomer.has_come.is_set() and not any(turn.has_come.is_set() for turn in rest)


def test_a_small_turn_passes_one_that_waits_for_memory_but_leaves_it_its_room():
    sizes = [MOST_MEMORY // 10 * tenths for tenths in (5, 8, 3, 1)]
    asked = [Turn(Visitor(), "kernel", size) for size in sizes]
    assert [turn.has_come.is_set() for turn in asked] == [True, False, False, True]


def test_half_of_the_cores_are_left_to_other_peoples_pages():
    own = [Turn(VISITOR.get(), "kernel") for _ in range(4)]
    with drawing():
        assert all(turn.has_come.is_set() and not turn.is_up for turn in own)
    VISITOR.set(Visitor())
    with drawing():
        for _ in range(2):
            assert own[-1].is_up
            own.pop().end()
        assert not own[-1].is_up


def test_a_job_gives_way_to_a_page_until_that_waits_too(monkeypatch):
    monkeypatch.setattr(visitors, "PATIENCE_SECONDS", 60)
    stepped = threading.Event()
    job = Job([(stepped.set() for _ in range(1))])
    with drawing():
        job.watch(60)
        assert not stepped.wait(0.1)
        assert job.wait(60) and stepped.is_set()


@pytest.mark.parametrize(("patience", "goes_ahead"), [(60, False), (0.01, True)])
def test_a_page_waits_in_line_but_not_for_ever(monkeypatch, patience, goes_ahead):
    monkeypatch.setattr(visitors, "_LINE", threading.Semaphore(1))
    monkeypatch.setattr(visitors, "LINE_SECONDS", patience)

    def draw():
        with drawing():
            pass

    second = threading.Thread(target=draw)
    with drawing():
        second.start()
        second.join(60 if goes_ahead else 0.1)
        assert second.is_alive() != goes_ahead
    second.join()
    assert [visitors._LINE.acquire(blocking=False) for _ in range(2)] == [True, False]


def test_past_the_budget_the_server_is_busy_and_the_job_can_be_tried_again(monkeypatch):
    monkeypatch.setattr(turns, "MOST_WAITING", 2)
    others = [Turn(Visitor(), "moment") for _ in range(3)]
    done = []
    job = Job([map(done.append, "ab")], "moment")
    with pytest.raises(InputError, match="The server is busy"):
        job.wait(0)
    for turn in others:
        turn.end()
    assert job.wait(60) and done == ["a", "b"]
