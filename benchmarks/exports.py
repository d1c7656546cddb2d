"""How long an export takes: one Iris pattern, one epoch, and how that grows."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial

import bpviz
from benchmarks.figure import Figure, seconds
from benchmarks.peers import Job
from bpviz.explain.view import View
from bpviz.export import FORMATS, render
from bpviz.export.selection import Span, select
from bpviz.player.script import script

FIRST_EXPORT = """
import tempfile, time, bpviz
run = bpviz.train(bpviz.load("iris"))
with tempfile.TemporaryDirectory() as folder:
    start = time.perf_counter()
    bpviz.save(run, f"{folder}/steps.docx", 3, 17)
    print(time.perf_counter() - start)
"""


def figures() -> Iterator[Figure]:
    first = float(subprocess.check_output([sys.executable, "-c", FIRST_EXPORT]))
    yield Figure("The first Word export in a process, with its imports", first, "s", must=0.5)
    run = bpviz.train(bpviz.load("iris"))

    def export(ending: str, epoch: Span, pattern: Span) -> None:
        script.cache_clear()  # as for the first visitor
        b"".join(render(select(run, epoch, pattern), ending, View()))

    for ending in FORMATS:
        one = seconds(partial(export, ending, 3, 17), repeats=3)
        yield Figure(f"Export one Iris pattern as {ending}", one, "s", must=0.5)
        if ending == ".svg":  # it draws one pattern only
            continue
        times = [time.perf_counter()]
        for epochs in (3, "3-5"):
            export(ending, epochs, None)
            times.append(time.perf_counter())
        epoch, three = times[1] - times[0], times[2] - times[1]
        yield Figure(f"Export an Iris epoch as {ending}", epoch, "s", must=5)
        yield Figure(f"Export three Iris epochs as {ending}, each", three / 3, "s", must=5)

    book = seconds(partial(export, ".xlsx", "1-18", None), repeats=1)
    yield Figure("Export 18 Iris epochs (191,000 rows) as .xlsx", book, "s", must=10, goal=5)
    run = bpviz.train(Job((64, 64, 10), 50, 2).experiment())
    wide = seconds(partial(export, ".docx", 2, 3), repeats=1)
    yield Figure("Export one pattern of 64-64-10 as .docx", wide, "s", must=2.5, goal=1)
