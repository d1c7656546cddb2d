"""From the `bpviz` command to the first step in Chromium, with nothing compiled and again."""

import os
import tempfile
import time
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
import psutil
from playwright.sync_api import Browser

from benchmarks.figure import Figure
from tests.harness import PLAYER, chromium, served

REPEATS = 3


def figures() -> Iterator[Figure]:
    pairs = []
    with chromium() as browser:
        for _ in range(REPEATS):
            with (
                tempfile.TemporaryDirectory() as cache,
                patch.dict(os.environ, NUMBA_CACHE_DIR=cache),
            ):
                pairs.append([_start(browser), _start(browser)])
    ways = "the server's CPU time", "CPU time with Chromium's", "by the clock"
    for way, (first, later) in zip(ways, np.median(pairs, axis=0).T, strict=True):
        targets = way == ways[-1]  # they are about how long a user waits
        yield Figure(f"A later start, {way}", later, "s", *[3] * targets)
        yield Figure(f"A first start, {way}", first, "s")
        yield Figure(f"First against later, {way}", first / later, "times", *(3, 1.5) * targets)


def _start(browser: Browser) -> tuple[float, float, float]:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    before, start = _cpu_times(), time.perf_counter()
    with served() as (address, server):
        page.goto(address)
        page.wait_for_function(f"document.querySelector({PLAYER!r})", timeout=120_000, polling=20)
        taken = time.perf_counter() - start
        used = {pid: cpu - before.get(pid, 0) for pid, cpu in _cpu_times().items()}
    page.close()
    return used[server.pid], sum(used.values()), taken


def _cpu_times() -> dict[int, float]:
    children = psutil.Process().children(recursive=True)
    return {child.pid: sum(child.cpu_times()[:2]) for child in children}
