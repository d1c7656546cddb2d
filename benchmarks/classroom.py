"""A class on one server, over loopback: each student opens a link, then keeps moving a slider.

These are the server's times, with the students' own work on the same cores.
`python -m benchmarks.classroom MINUTES` runs the heavy part for longer, and prints the memory.
"""

import asyncio
import contextlib
import random
import sys
import time
from collections.abc import Iterator

import psutil

from benchmarks.data import LARGE, table
from benchmarks.figure import Figure, percentile
from benchmarks.student import arrive
from tests.harness import served

STUDENTS = 100
ARRIVAL_SECONDS = 20
PAUSE_SECONDS = (2, 6)
MOST_MINUTES = 60
ALPHA = "Learning rate α"
# 5,000 runs that never reach their target, just under the limit on a study's work.
LARGEST_STUDY = "target_error=0&max_epochs=34000"

Times = dict[str, list[float]]


async def _attend(address: str, number: int, end: float, times: Times) -> None:
    chance = random.Random(number)
    await asyncio.sleep(ARRIVAL_SECONDS * number / STUDENTS)
    link = f"seed={number}&hidden={2 + number % 4}&momentum=0.{number % 8}"
    async with arrive(address, query=link) as student:
        times["open"].append(await student.act())
        while time.monotonic() < end:
            await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
            alpha = chance.choice(student.widgets[ALPHA].options[6:25])
            times["slide"].append(
                await student.act({ALPHA: {"string_array_value": {"data": [alpha]}}})
            )


async def _study(address: str, end: float) -> None:
    while time.monotonic() < end:
        async with arrive(address, "experiments", LARGEST_STUDY) as student:
            await student.act()
            form = {"Values": {"string_value": "0.1:1:0.1"}, "Trials": {"double_value": 500}}
            with contextlib.suppress(TimeoutError):  # the student leaves
                running = student.act(form | {"Run": {"trigger_value": True}})
                await asyncio.wait_for(running, end - time.monotonic())


async def _upload(address: str, end: float, content: bytes) -> None:
    while time.monotonic() < end:
        async with arrive(address, "data") as student:
            await student.act()
            await student.upload("large.csv", content)
            await asyncio.sleep(20)


async def _lecture(address: str, server: psutil.Process, seconds: float, heavy: bool) -> Times:
    times: Times = {"open": [], "slide": [], "memory": []}
    content = table(LARGE).encode()
    end = time.monotonic() + seconds
    others = [_study(address, end), _upload(address, end, content)] if heavy else []
    everyone = asyncio.gather(*others, *(_attend(address, n, end, times) for n in range(STUDENTS)))
    while not everyone.done() and time.monotonic() < end + 120:
        await asyncio.wait([everyone], timeout=2)
        times["memory"].append(server.memory_info().rss / 1e6)
        if len(times["memory"]) % 30 == 0:
            print(
                f"peak memory in that minute: {max(times['memory'][-30:]):.0f} MB", file=sys.stderr
            )
    await asyncio.wait_for(everyone, timeout=1)
    return times


def _measured(minutes: float, heavy: bool) -> Iterator[Figure]:
    with served() as (address, process):
        asyncio.run(_attend(address, 0, 0, {"open": []}))  # the lecturer opens it first
        server = psutil.Process(process.pid)
        times = asyncio.run(_lecture(address, server, 60 * min(minutes, MOST_MINUTES), heavy))
        opening, sliding = (1000 * percentile(times[name], 95) for name in ("open", "slide"))
        if not heavy:
            yield Figure("100 students open a link, p95", opening, "ms", 1000, 200)
            yield Figure("100 students move a slider, p95", sliding, "ms", 1000, 200)
            return
        yield Figure("The same beside the largest study and uploads, p95", sliding, "ms", 2000)
        yield Figure(f"Peak memory in {minutes:g} min of that", max(times["memory"]), "MB", 1500)
        time.sleep(6)
        yield Figure(
            "Processor time in a second, 6 s after all have left",
            10 * server.cpu_percent(1),
            "ms",
            100,
        )


def figures() -> Iterator[Figure]:
    yield from _measured(0.75, heavy=False)
    yield from _measured(1, heavy=True)


if __name__ == "__main__":
    print(*_measured(float(sys.argv[1]), heavy=True), sep="\n")
