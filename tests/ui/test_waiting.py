"""Pages that wait for heavy work, without a browser."""

from functools import partial

import pytest

from bpviz.jobs.calls import CALLS
from bpviz.jobs.job import Job
from bpviz.ui import tab
from bpviz.ui.session import SESSIONS, Session
from bpviz.workspace.tables import bring_file
from tests.data.test_compact import opened, words
from tests.ui.tools import app, widget, work_of


def test_a_run_that_stands_still_in_the_queue_keeps_its_curve(monkeypatch):
    in_queue, wait = iter(range(10)), Job.wait
    monkeypatch.setattr(Job, "wait", lambda *given: next(in_queue, None) is None and wait(*given))
    test = app("target_error=0&max_epochs=40000")
    assert not test.exception and not test.error
    assert next(in_queue, None) is None and not work_of(test).entry.stopped


def test_the_server_holds_only_the_first_of_many_predictions_and_the_file_has_all():
    test = app(page="data")
    work, state = work_of(test), test.session_state["bpviz"]
    bring_file(work, words(300))
    work.change(max_epochs=1)
    work.data.part, work.entry.prediction.way = "predict", "file"
    work.entry.prediction.file = words(2000)
    widget(test.run().button, "Download CSV").click().run()
    assert len(state._worked_out["predicting"][1].inputs) == 200
    assert any("200 of 2000 rows" in caption.value for caption in test.caption)
    [download] = state.downloads.values()
    assert download.call.wait(300) and len(download.call.result().splitlines()) == 1 + 2000


@pytest.mark.parametrize("is_gone", [True, False])
def test_a_reload_goes_on_reading_a_file_and_a_second_tab_does_not(is_gone):
    old, new = Session(opened(), {}, waits=True), Session(opened(), {})
    SESSIONS[old.id], work = old, old.workspace
    token = CALLS.set(old.calls)
    old.attempt(partial(bring_file, work, words(6000)))
    CALLS.reset(token)
    arrival = {"session": old.id, "index": old.saver.index(work), "isGone": is_gone}
    assert (tab._restore(new, arrival, {}) is work) == is_gone
    assert (len(new.errands), len(old.errands)) == (is_gone, not is_gone)
    assert (old.workspace is work) != is_gone
