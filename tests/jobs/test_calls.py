"""Work in another process."""

import os
import subprocess
import sys
import time

import psutil
import pytest

import bpviz
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.export import render
from bpviz.export.selection import select
from bpviz.jobs import calls
from bpviz.jobs.calls import Call
from bpviz.progress import counted
from tests.harness import ROOT


def result(work):
    call = Call(work)
    assert call.wait(300)
    return call.result()


def ended(pid):
    gone = (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    for _ in range(6000):
        try:
            if psutil.Process(pid).status() in gone:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_an_export_is_the_same_from_another_process():
    chosen = select(bpviz.train(bpviz.load("iris")), 2, "1-3")

    def make():
        print("this must not spoil the answer")
        return os.getpid(), b"".join(render(chosen, ".md", View(lang="id")))

    pid, content = result(make)
    assert pid != os.getpid() and content == make()[1]


def test_bad_input_comes_back_with_its_message_in_both_languages():
    with pytest.raises(InputError) as here:
        bpviz.load("no such set")
    with pytest.raises(InputError) as there:
        result(lambda: bpviz.load("no such set"))
    assert there.value.message.text("id") == here.value.message.text("id")


@pytest.mark.parametrize("way", ["cancels", "leaves"])
def test_the_work_tells_its_progress_and_ends_when_its_owner(way, monkeypatch):
    monkeypatch.setattr("bpviz.jobs.job.UNWATCHED_SECONDS", 2)
    pid = result(os.getpid)  # the next call gets the same process
    call = Call(lambda: [time.sleep(0.01) for _ in counted(range(60_000), "nap")])
    while not call.share:
        assert not call.wait(0.05)
    if way == "cancels":
        call.stop()
    assert ended(pid) and not call.has_ended


@pytest.mark.parametrize("work", [lambda: os._exit(1), lambda: (b"x" * 10**8, time.sleep(300))])
def test_a_process_that_aborts_or_grows_is_refused_and_the_next_one_works(work, monkeypatch):
    monkeypatch.setattr(calls, "MOST_MEMORY", 5 * 10**7)
    with pytest.raises(InputError, match="more memory than one visitor may use"):
        result(work)
    assert result(lambda: 6 * 7) == 42


def test_no_process_outlives_a_server_that_is_killed():
    program = """
import os, time
from bpviz.jobs.calls import Call
first = Call(os.getpid)
first.wait(300)
Call(lambda: time.sleep(300)).wait(0.2)
print(first.result(), flush=True)
time.sleep(300)"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE) as it:
        pid = int(it.stdout.readline())
        it.kill()
    assert ended(pid)
