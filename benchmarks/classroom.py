"""A class on one server, over loopback: each student opens a link, then keeps moving a slider.

The students speak Streamlit's own protocol and draw nothing, so these are the server's times.
`python -m benchmarks.classroom MINUTES` runs longer and prints the memory as it goes.
"""

import asyncio
import random
import sys
import time
from collections.abc import Iterator

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.figure import Figure, percentile
from tests.harness import served

STUDENTS = 100
ARRIVAL_SECONDS = 20
PAUSE_SECONDS = (2, 6)
MOST_MINUTES = 60


class Student:
    def __init__(self, socket: ClientConnection, query: str) -> None:
        self.socket, self.query = socket, query
        self.cached: set[str] = set()
        self.slider_id, self.stops = "", [""]

    async def rerun(self, alpha: str | None) -> float:
        """Seconds until the page has been sent whole."""
        message = BackMsg()
        message.rerun_script.query_string = self.query
        message.rerun_script.cached_message_hashes.extend(self.cached)
        if alpha:
            slider = message.rerun_script.widget_states.widgets.add(id=self.slider_id)
            slider.string_array_value.data.append(alpha)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while not self._finishes(ForwardMsg.FromString(await self.socket.recv(decode=False))):
            pass
        return time.perf_counter() - start

    def _finishes(self, answer: ForwardMsg) -> bool:
        element = answer.delta.new_element
        if element.HasField("exception") or element.HasField("alert"):
            raise RuntimeError(f"a student saw an error: {element}")
        if "slider_alpha" in element.slider.id:
            self.slider_id, self.stops = element.slider.id, list(element.slider.options)
        if answer.metadata.cacheable:
            self.cached.add(answer.hash)
        return answer.HasField("script_finished")


async def _attend(address: str, number: int, end: float, times: dict[str, list[float]]) -> None:
    chance = random.Random(number)
    await asyncio.sleep(ARRIVAL_SECONDS * number / STUDENTS)
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, ping_interval=None) as socket:
        student = Student(socket, f"seed={number}&hidden={2 + number % 4}&momentum=0.{number % 8}")
        times["open"].append(await student.rerun(None))
        while time.monotonic() < end:
            await asyncio.sleep(chance.uniform(*PAUSE_SECONDS))
            times["slide"].append(await student.rerun(chance.choice(student.stops[6:25])))


async def _lecture(address: str, server: psutil.Process, seconds: float) -> list[Figure]:
    times: dict[str, list[float]] = {"open": [], "slide": []}
    end, memory = time.monotonic() + seconds, []
    everyone = asyncio.gather(*(_attend(address, n, end, times) for n in range(STUDENTS)))
    while not everyone.done() and time.monotonic() < end + 120:
        await asyncio.wait([everyone], timeout=60)
        memory.append(server.memory_info().rss / 1e6)
        print(f"minute {len(memory)}: {memory[-1]:.0f} MB", file=sys.stderr)
    await asyncio.wait_for(everyone, timeout=1)
    return [
        Figure(
            "100 students open a link, p95", 1000 * percentile(times["open"], 95), "ms", 1000, 200
        ),
        Figure(
            "100 students move a slider, p95",
            1000 * percentile(times["slide"], 95),
            "ms",
            1000,
            200,
        ),
        Figure(f"The server's memory over {seconds / 60:g} min", max(memory), "MB", 1500),
    ]


def figures(minutes: float = 1) -> Iterator[Figure]:
    with served() as (address, process):
        # The lecturer opens the app before the class does.
        asyncio.run(_attend(address, 0, 0, {"open": []}))
        seconds = 60 * min(minutes, MOST_MINUTES)
        yield from asyncio.run(_lecture(address, psutil.Process(process.pid), seconds))


if __name__ == "__main__":
    print(*figures(float(sys.argv[1])), sep="\n")
