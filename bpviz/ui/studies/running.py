"""A visitor's study while it runs: its progress, its Stop button, and what it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.studies.analysis import Study
from bpviz.studies.design import Design
from bpviz.studies.results import Trial
from bpviz.studies.runner import Job
from bpviz.ui.progress import QUIET_SECONDS, REDRAW_SECONDS
from bpviz.ui.state import new_id, session, t
from bpviz.ui.widgets import show_error


@dataclass
class Bench:
    """One visitor's latest study, or their latest run of the paper."""

    job: Job | None = None
    studies: list[Study] = field(default_factory=list)
    problem: Message | None = None
    asked: object = None  # the choices that `job` or `studies` came from
    picked: Trial | None = None
    dots_picked: int = 0
    id: str = ""  # changes with the results, so that no selection outlives them

    def start(self, designs: Sequence[Design], asked: object) -> None:
        if self.job:
            self.job.stop()
        self.job, self.asked, self.problem = Job(designs), asked, None

    def stop(self) -> None:
        if job := self.job:
            job.stop()
            self.studies, self.job, self.picked, self.id = job.studies(), None, None, new_id()


def bench(name: str) -> Bench:
    found: Bench = session().kept.setdefault(f"bench_{name}", Bench())
    return found


def results(bench: Bench) -> list[Study]:
    """Waits for the job. If the visitor leaves, nobody waits, and it pauses until they return."""
    place = st.empty()
    if job := bench.job:
        try:
            if not job.wait(QUIET_SECONDS):
                with place.container(border=True, horizontal=True, vertical_alignment="center"):
                    _watch(bench, job)
                place.empty()
        except InputError as error:  # one seed's split does not suit the settings
            bench.problem = error.message
        if bench.job is job:
            bench.stop()
    if bench.problem:
        with place:
            show_error(bench.problem)
    return bench.studies


def _watch(bench: Bench, job: Job) -> None:
    bar = st.progress(job.done / job.total, t("studies.running", done=job.done, total=job.total))
    st.button(t("app.stop"), type="primary", on_click=bench.stop)
    while not job.wait(REDRAW_SECONDS):
        bar.progress(job.done / job.total, t("studies.running", done=job.done, total=job.total))
