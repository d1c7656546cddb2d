"""A class on one server, over loopback: each student opens a link, then keeps moving a slider.

These are the server's times, with the students' own work on the same cores.
`python -m benchmarks.classroom MINUTES [KIND]` runs the class beside ten of the heaviest visitors:
a mix of every kind in `HEAVY`, or ten of one kind.
"""

import asyncio
import contextlib
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import psutil
from websockets.exceptions import ConnectionClosed

from benchmarks.data import LARGE, table, table_of_words
from benchmarks.figure import Figure, percentile
from benchmarks.student import Refused, Student, arrive
from bpviz.locales import say
from tests.harness import served

STUDENTS = 100
SAMPLES_A_MINUTE = 240
ARRIVAL_SECONDS = 20
PAUSE_SECONDS = (2, 6)
MOST_MINUTES = 60
ALPHA = "Learning rate α"
# 5,000 runs that never reach their target, just under the limit on a study's work.
LARGEST_STUDY = "target_error=0&max_epochs=34000"

Times = defaultdict[str, list[float]]


async def _attend(address: str, number: int, end: float, times: Times) -> None:
    await asyncio.sleep(ARRIVAL_SECONDS * number / STUDENTS)
    link = f"seed={number}&hidden={2 + number % 4}&momentum=0.{number % 8}"
    with _counted(times):
        async with arrive(address, query=link) as student:
            times["open"].append(await student.act())
            await student.tell_what_is_held()
            await _slide(student, number, end, times["slide"])


@contextlib.contextmanager
def _counted(times: Times) -> Iterator[None]:
    """An error ends one visit, and the lecture goes on."""
    try:
        yield
    except (Refused, OSError, ConnectionClosed) as error:
        is_busy = "The server is busy" in str(error)
        times["busy" if is_busy else "errors"].append(0)
        if not is_busy:
            print(f"a visitor met this: {error!r}", file=sys.stderr)


async def _slide(student: Student, seed: int, end: float, times: list[float]) -> None:
    chance = random.Random(seed)
    while time.monotonic() < end:
        await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
        alpha = chance.choice(student.widgets[ALPHA].options[6:25])
        times.append(await student.act({ALPHA: {"string_array_value": {"data": [alpha]}}}))


async def _train(address: str, number: int, times: Times) -> None:
    """Uploads 200 one-hot inputs and 50 classes, opens Train, and tries other learning rates."""
    content = await asyncio.to_thread(_words, number)
    async with arrive(address, "data") as student:
        await student.act()
        await student.upload("words.csv", content)
        student.page = "train"
        times["train"].append(await student.act())
        await _slide(student, number, time.monotonic() + 120, times["train"])


async def _export(address: str, number: int, times: Times) -> None:
    """The longest range that CSV allows."""
    async with arrive(address, query=f"target_error=0&max_epochs=200&seed={number}") as student:
        await student.act()
        await student.act({"Export": {"bool_value": True}})
        for key, option in (("as", "format.csv"), ("what", "scope.range")):
            choice = {"string_value": say(f"export.{option}", "en")}
            await student.act({say(f"export.{key}", "en"): choice})
        await student.act({say("export.epochs", "en"): {"string_value": "1-188"}})
        start = time.monotonic()
        assert await student.download(say("export.download", "en", count=188 * 105)) > 10**7
        times["export"].append(time.monotonic() - start)


async def _study(address: str, number: int, times: Times) -> None:
    async with arrive(address, "experiments", LARGEST_STUDY) as student:
        await student.act()
        form = {"Values": {"string_value": "0.1:1:0.1"}, "Trials": {"double_value": 500}}
        times["study"].append(await student.act(form | {"Run": {"trigger_value": True}}))


async def _upload(address: str, number: int, times: Times) -> None:
    """14 MB of numbers, in a new tab every time."""
    content = await asyncio.to_thread(_numbers)
    async with arrive(address, "data") as student:
        await student.act()
        times["upload"].append(await student.upload("large.csv", content))
        await asyncio.sleep(20)


_words, _numbers = cache(lambda n: table_of_words(n).encode()), cache(lambda: table(LARGE).encode())
HEAVY = {"train": _train, "export": _export, "study": _study, "upload": _upload}
MIX = (*["train"] * 5, *["export"] * 3, "study", "upload")


async def _be_heavy(address: str, kind: str, number: int, end: float, times: Times) -> None:
    """Again and again, and leaves at the end whatever is under way."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(end - time.monotonic()):
            while True:
                with _counted(times):
                    await HEAVY[kind](address, number, times)
                    continue
                await asyncio.sleep(20)


async def _lecture(address: str, pid: int, seconds: float, kinds: Sequence[str]) -> Times:
    for number, kind in enumerate(kinds):  # or making them would slow the students down
        _ = _words(number) if kind == "train" else _numbers()
    end, times = time.monotonic() + seconds, Times(list)
    heavy = [_be_heavy(address, kind, n, end, times) for n, kind in enumerate(kinds)]
    everyone = asyncio.gather(*heavy, *(_attend(address, n, end, times) for n in range(STUDENTS)))
    while not everyone.done() and time.monotonic() < end + 120:
        await asyncio.wait([everyone], timeout=60 / SAMPLES_A_MINUTE)
        times["memory"].append(_total(pid, lambda process: process.memory_info().rss) / 1e6)
        if len(times["memory"]) % SAMPLES_A_MINUTE == 0:
            peak = max(times["memory"][-SAMPLES_A_MINUTE:])
            done = ", ".join(f"{kind} {len(times[kind])}" for kind in (*HEAVY, "busy"))
            print(f"peak in that minute: {peak:.0f} MB; so far: {done}", file=sys.stderr)
    await asyncio.wait_for(everyone, timeout=1)
    return times


def _total(pid: int, measure: Callable[[psutil.Process], float]) -> float:
    """Of the server and its workers."""
    server, total = psutil.Process(pid), 0.0
    for process in (server, *server.children(recursive=True)):
        with contextlib.suppress(psutil.Error):  # it has just ended
            total += measure(process)
    return total


def _measured(minutes: float, kinds: Sequence[str]) -> Iterator[Figure]:
    with served(log=sys.stderr) as (address, server):
        asyncio.run(_attend(address, 0, 0, Times(list)))  # the lecturer opens it first
        times = asyncio.run(_lecture(address, server.pid, 60 * min(minutes, MOST_MINUTES), kinds))
        opening, sliding = (1000 * percentile(times[name], 95) for name in ("open", "slide"))
        yield Figure("Errors that visitors met", len(times["errors"]), "errors", 0)
        if not kinds:
            yield Figure("100 students open a link, p95", opening, "ms", 1000, 200)
            yield Figure("100 students move a slider, p95", sliding, "ms", 1000, 200)
            return
        yield Figure("The same beside ten of the heaviest visitors, p95", sliding, "ms", 1000, 300)
        name = f"Peak memory of all processes in {minutes:g} min of that"
        yield Figure(name, max(times["memory"]), "MB", 2000, 1000)
        for kind in filter(times.get, HEAVY):
            name = f"A heavy visitor's wait then, median of {len(times[kind])}: {kind}"
            yield Figure(name, percentile(times[kind], 50), "s")
        time.sleep(6)
        before = _total(server.pid, lambda process: sum(process.cpu_times()[:2]))
        time.sleep(1)
        used = _total(server.pid, lambda process: sum(process.cpu_times()[:2])) - before
        yield Figure("Processor time in a second, 6 s after all have left", 1000 * used, "ms", 100)


def figures() -> Iterator[Figure]:
    yield from _measured(0.75, ())
    yield from _measured(2, MIX)


if __name__ == "__main__":
    print(*_measured(float(sys.argv[1]), sys.argv[2:3] * len(MIX) or MIX), sep="\n")
