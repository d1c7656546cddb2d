"""The long random walk. `python -m benchmarks.walk SEED ACTIONS` takes one stretch of it."""

import sys
import tempfile
from collections.abc import Iterable, Iterator

from benchmarks.figure import Figure
from tests.harness import chromium, served
from tests.walk import Walk

SEEDS, ACTIONS = range(101, 111), 500


def _walked(seeds: Iterable[int], actions: int) -> Iterator[Figure]:
    done = faults = 0
    with (
        tempfile.TemporaryFile("a+") as log,
        served(log=log) as (address, _),
        chromium() as browser,
    ):
        for seed in seeds:
            page = browser.new_page(viewport={"width": 1500, "height": 1000})
            walk = Walk(page, address, seed)
            print(f"seed {seed}", *walk.take(actions), sep="\n", file=sys.stderr)
            print(f"{len(walk.done)} actions, {walk.missed} missed", file=sys.stderr)
            done, faults = done + len(walk.done), faults + len(walk.faults)
            page.close()
        log.seek(0)
        if tracebacks := (printed := log.read()).count("Traceback"):
            print(printed, file=sys.stderr)
    yield Figure(
        f"Crashes and unasked changes in {done} random actions", faults + tracebacks, "", 0
    )


def figures() -> Iterator[Figure]:
    yield from _walked(SEEDS, ACTIONS)


if __name__ == "__main__":
    print(*_walked([int(sys.argv[1])], int(sys.argv[2])))
