"""A visitor who speaks Streamlit's own protocol and draws nothing."""

import asyncio
import json
import time
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

BOUNDARY = "bpviz-benchmark"
UNFINISHED = 202
RERUNS = ForwardMsg.FINISHED_EARLY_FOR_RERUN


class Refused(Exception):
    """The page showed an error."""


class Student:
    def __init__(self, address: str, socket: ClientConnection, page: str, query: str) -> None:
        self.address, self.socket, self.page, self.query = address, socket, page, query
        self.widgets: dict[str, Any] = {}  # by label
        self._cached: set[str] = set()
        self._session = ""
        self._report: dict[str, Any] = {}  # bpviz's last one to the tab

    async def act(self, changes: dict[str, dict[str, Any]] | None = None) -> float:
        """Set widgets, by label. Returns the seconds until the page has been sent whole."""
        message = BackMsg(rerun_script={"query_string": self.query, "page_name": self.page})
        message.rerun_script.cached_message_hashes.extend(self._cached)
        for label, value in (changes or {}).items():
            message.rerun_script.widget_states.widgets.add(id=self.widgets[label].id, **value)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while (await self._next("script_finished")).script_finished == RERUNS:
            pass
        return time.perf_counter() - start

    async def tell_what_is_held(self) -> None:
        """As the player does once its first step is drawn, so that no markup is sent twice."""
        shown = json.loads(self.widgets["player"].json)
        request = {name: shown[name] for name in ("position", "token", "jump")}
        request |= {"id": "1", "stride": "number", "detail": shown["view"]["detail"]}
        request["known"] = [*shown["scenes"], *shown["scripts"]]
        await self.act({"player": {"json_value": json.dumps({"request": request})}})

    async def upload(self, name: str, content: bytes) -> float:
        asking = {"request_id": "1", "file_names": [name], "session_id": self._session}
        await self.socket.send(BackMsg(file_urls_request=asking).SerializeToString())
        urls = (await self._next("file_urls_response")).file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        info = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        taken = await self.act(
            {"upload": {"file_uploader_state_value": {"uploaded_file_info": [info]}}}
        )
        await asyncio.to_thread(self._fetch_parts)
        return taken

    async def download(self, button: str) -> int:
        """Press it and ask for the file until it comes. Returns its size."""
        await self.act({button: {"trigger_value": True}})
        path = f"download/{self._report['downloads'][-1]['id']}"
        while (answer := await asyncio.to_thread(self._get, path))[0] == UNFINISHED:
            pass
        return len(answer[1])

    def _fetch_parts(self) -> None:
        """As a browser does, to keep them."""
        for part in self._report["parts"]:
            self._get(f"part/{part}")

    def _get(self, path: str) -> tuple[int, bytes]:
        headers = {"Bpviz-Session": self._report["session"]}
        request = urllib.request.Request(f"{self.address}/bpviz-tab/{path}", headers=headers)
        with urllib.request.urlopen(request) as answer:
            return answer.status, answer.read()

    def _put(self, path: str, name: str, content: bytes) -> None:
        with urllib.request.urlopen(f"{self.address}/_stcore/health") as health:
            cookie = health.headers["Set-Cookie"].partition(";")[0]
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{name}"'
        body = f"{head}\r\n\r\n".encode() + content + f"\r\n--{BOUNDARY}--\r\n".encode()
        headers = {
            "Content-Type": f"multipart/form-data; boundary={BOUNDARY}",
            "Cookie": cookie,
            "X-Xsrftoken": cookie.partition("=")[2],
        }
        request = urllib.request.Request(self.address + path, body, headers, method="PUT")
        urllib.request.urlopen(request).close()

    async def _next(self, kind: str) -> ForwardMsg:
        while True:
            answer = ForwardMsg.FromString(await self.socket.recv(decode=False))
            self._note(answer)
            if answer.HasField(kind):
                return answer

    def _note(self, answer: ForwardMsg) -> None:
        self._session = answer.new_session.initialize.session_id or self._session
        if answer.metadata.cacheable:
            self._cached.add(answer.hash)
        element = answer.delta.new_element
        kind = element.WhichOneof("type")
        if kind == "exception" or element.alert.format == element.alert.ERROR:
            raise Refused(element.alert.body or element.exception.message)
        if element.bidi_component.component_name == "bpviz_report":
            self._report = json.loads(element.bidi_component.json)
        if element.bidi_component.component_name == "bpviz_player":
            self.widgets["player"] = element.bidi_component
        if (menu := answer.delta.add_block.popover).id:
            self.widgets[menu.label] = menu
        if kind in ("slider", "button", "text_input", "number_input", "selectbox", "file_uploader"):
            widget = getattr(element, kind)
            self.widgets["upload" if kind == "file_uploader" else widget.label] = widget


@asynccontextmanager
async def arrive(address: str, page: str = "", query: str = "") -> AsyncIterator[Student]:
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, ping_interval=None) as socket:
        yield Student(address, socket, page, query)
