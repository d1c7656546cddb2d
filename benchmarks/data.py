"""Loading large tables, and the Data page and prediction at that size."""

import io
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import bpviz
from benchmarks.figure import Figure, seconds
from tests.harness import chromium, served

SMALL, LARGE, COLUMNS = 10_000, 100_000, 20


def table(rows: int) -> str:
    random = np.random.RandomState(0)
    inputs = random.normal(50, 15, (rows, COLUMNS - 1))
    target = np.digitize(inputs[:, 0] + inputs[:, 1], [90, 110])
    text = io.StringIO()
    header = ",".join([*(f"v{n}" for n in range(1, COLUMNS)), "class"])
    formats = ["%.3f"] * (COLUMNS - 1) + ["c%d"]
    np.savetxt(text, np.column_stack([inputs, target]), formats, ",", header=header, comments="")
    return text.getvalue()


def table_of_words(seed: int) -> str:
    """3.5 MB, whose eight text columns make 200 inputs, with 50 classes."""
    places = np.random.RandomState(seed).randint(25, size=(LARGE, 8))
    classes = (places[:, 0] + places[:, 1] % 2 * 25)[:, None]
    text, header = io.StringIO(), ",".join([*(f"word{n}" for n in range(8)), "class"])
    np.savetxt(text, np.hstack([places, classes]), "k%02d", ",", header=header, comments="")
    return text.getvalue()


def peak_megabytes(path: Path) -> float:
    tracemalloc.start()
    bpviz.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def longest_wait(path: Path) -> float:
    """The longest that another thread, such as another visitor's, waits while `path` loads."""
    with ThreadPoolExecutor() as pool:
        moments, loading = [time.perf_counter()], pool.submit(bpviz.load, path)
        while not loading.done():
            time.sleep(0.001)
            moments.append(time.perf_counter())
    return float(np.diff(moments).max())


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        small, large, commas = (Path(folder, f"{name}.csv") for name in ("s", "l", "c"))
        small.write_text(table(SMALL))
        large.write_text(table(LARGE))
        commas.write_text(
            large.read_text().replace(",", ";").replace(".", ",").replace(";50,000;", ";NA;")
        )
        little = seconds(lambda: bpviz.load(small), 3)
        yield Figure("Load 10,000 × 20 CSV", little, "s")
        yield Figure("Load 100,000 × 20 CSV", seconds(lambda: bpviz.load(large), 3), "s", must=2)
        took = seconds(lambda: bpviz.load(commas), 1)
        yield Figure("Load 100,000 × 20 CSV, decimal commas and NA", took, "s", must=2)
        memory = peak_megabytes(small)
        yield Figure("Peak memory, loading 10,000 rows", memory, "MB")
        yield Figure("Peak memory, loading 100,000 rows", peak_megabytes(large), "MB", 12 * memory)
        waited = 1000 * longest_wait(large)
        yield Figure("Longest wait of another thread, loading 100,000 rows", waited, "ms")
        yield from _page(large)


def _page(path: Path) -> Iterator[Figure]:
    with served() as (address, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        page.goto(f"{address}/data")
        page.get_by_text("150 rows").wait_for()
        main = page.get_by_test_id("stMain")

        def until(name: str, text: str, start: float) -> Figure:
            main.get_by_text(text).first.wait_for()
            return Figure(f"Data page, 100,000 rows: {name}", time.perf_counter() - start, "s")

        start = time.perf_counter()
        main.locator("input[type=file]").set_input_files(path)
        yield until("upload", "the first, the last and those", start)
        for name, tab, text in (
            ("show the scaling", "Split and scaling", "Settings that differ"),
            ("train with the defaults and show the results", "Results", "Download CSV"),
            ("predict a row", "Predict", "Step through the forward pass"),
        ):
            start = time.perf_counter()
            main.get_by_text(tab, exact=True).click()
            yield until(name, text, start)
