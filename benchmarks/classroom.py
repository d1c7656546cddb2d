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
from typing import Any

import psutil

from benchmarks.data import LARGE, table
from benchmarks.figure import Figure, percentile
from benchmarks.student import Student, arrive
from tests.harness import served

STUDENTS, WITH_TABLES = 100, 10
ARRIVAL_SECONDS = 20
PAUSE_SECONDS = (2, 6)
MOST_MINUTES = 60
ALPHA = "Learning rate α"
# 5,000 runs that never reach their target, just under the limit on a study's work.
LARGEST_STUDY = "target_error=0&max_epochs=34000"

Times = dict[str, list[float]]


async def _attend(address: str, number: int, end: float, times: Times) -> None:
    await asyncio.sleep(ARRIVAL_SECONDS * number / STUDENTS)
    link = f"seed={number}&hidden={2 + number % 4}&momentum=0.{number % 8}"
    async with arrive(address, query=link) as student:
        times["open"].append(await student.act())
        await _slide(student, number, end, times["slide"])


async def _slide(student: Student, seed: int, end: float, times: list[float]) -> None:
    chance = random.Random(seed)
    while time.monotonic() < end:
        await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
        alpha = chance.choice(student.widgets[ALPHA].options[6:25])
        times.append(await student.act({ALPHA: {"string_array_value": {"data": [alpha]}}}))


async def _with_a_table(stack: contextlib.AsyncExitStack, address: str, content: bytes) -> Student:
    """One who has uploaded a large table, and gone back to Iris."""
    student = await stack.enter_async_context(arrive(address, "data"))
    await student.act()
    await student.upload("large.csv", content)
    await student.act({"Iris flowers": {"trigger_value": True}})
    student.page = ""
    await student.act()
    return student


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


async def _lecture(address: str, server: psutil.Process, seconds: float, kind: str) -> Times:
    content = table(LARGE).encode()
    async with contextlib.AsyncExitStack() as stack:
        count = WITH_TABLES * (kind == "tables")
        owners = [await _with_a_table(stack, address, content) for _ in range(count)]
        end = time.monotonic() + seconds
        times: Times = {"open": [], "slide": [], "memory": []}
        others = [_study(address, end), _upload(address, end, content)] if kind == "heavy" else []
        others += [_slide(owner, n, end, times["slide"]) for n, owner in enumerate(owners)]
        others += [_attend(address, n, end, times) for n in range(count, STUDENTS)]
        return await _watched(asyncio.gather(*others), server, end, times)


async def _watched(everyone: Any, server: psutil.Process, end: float, times: Times) -> Times:
    while not everyone.done() and time.monotonic() < end + 120:
        await asyncio.wait([everyone], timeout=2)
        times["memory"].append(server.memory_info().rss / 1e6)
        if len(times["memory"]) % 30 == 0:
            print(
                f"peak memory in that minute: {max(times['memory'][-30:]):.0f} MB", file=sys.stderr
            )
    await asyncio.wait_for(everyone, timeout=1)
    return times


def _measured(minutes: float, kind: str) -> Iterator[Figure]:
    with served() as (address, process):
        asyncio.run(
            _attend(address, 0, 0, {"open": [], "slide": []})
        )  # the lecturer opens it first
        server = psutil.Process(process.pid)
        times = asyncio.run(_lecture(address, server, 60 * min(minutes, MOST_MINUTES), kind))
        opening, sliding = (1000 * percentile(times[name], 95) for name in ("open", "slide"))
        if kind == "tables":
            name = f"The same, {WITH_TABLES} of them with a 100,000-row table in their workspace"
            yield Figure(name, sliding, "ms", 1000, 200)
            return
        if kind == "light":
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
    yield from _measured(0.75, "light")
    yield from _measured(0.75, "tables")
    yield from _measured(1, "heavy")


if __name__ == "__main__":
    print(*_measured(float(sys.argv[1]), "heavy"), sep="\n")
