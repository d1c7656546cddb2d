"""How long the results chapter takes to write, by CPU time, and how that grows with the rows."""

import time
from collections.abc import Iterator

import numpy as np

import bpviz
from benchmarks.figure import Figure
from bpviz.data.series import windowed
from bpviz.explain.view import View
from bpviz.export.chapter import ENDINGS, Chapter

ROWS, WINDOW = 500, 12


def figures() -> Iterator[Figure]:
    small, large = _chapter(ROWS), _chapter(10 * ROWS)
    for ending in ENDINGS:
        first = _cpu_seconds(small, ending)  # with its imports
        one, ten = (min(_cpu_seconds(c, ending) for _ in range(3)) for c in (small, large))
        yield Figure(f"A chapter of {ROWS} rows as {ending}, the first", first, "s", must=2)
        yield Figure(f"A chapter of {ROWS} rows as {ending}", one, "s", must=2)
        yield Figure(f"Ten times the rows as {ending}", ten, "s", must=12 * one)


def _chapter(rows: int) -> Chapter:
    """Of a seasonal series in rupiah, which has the most figures and the longest numbers."""
    months = np.arange(rows + WINDOW)
    values = (
        1e9
        + 2e8 * np.sin(months * np.pi / 6)
        + np.random.default_rng(1).normal(0, 4e7, len(months))
    )
    run = bpviz.train(windowed(values, "revenue", WINDOW), bpviz.Settings(max_epochs=200))
    return Chapter(run, View(lang="id"), ahead=12)


def _cpu_seconds(chapter: Chapter, ending: str) -> float:
    start = time.process_time()
    chapter.file(ending)
    return time.process_time() - start
