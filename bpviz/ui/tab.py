"""The server's side of keeping the workspace in the browser's tab. `assets/tab.js` is the other.

After every click the tab gets a report: the address, the workspace's index, and any file that
was asked for. Large parts and files travel over HTTP, so that they hold up no slider.
"""

import asyncio
import json
import time
from typing import Any

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bpviz.errors import InputError
from bpviz.locales import Message, say
from bpviz.sources.link import IN_A_FILE
from bpviz.ui.components import component, shared_styles
from bpviz.ui.messages import noted_if_failed
from bpviz.ui.session import SESSIONS, Download, Session, session, t
from bpviz.workspace.links import address, follow
from bpviz.workspace.saving import MOST_SAVED_BYTES, pack
from bpviz.workspace.tables import readout_bytes
from bpviz.workspace.workspace import HELD, Workspace

MOST_PARTS = 5000
REST_SECONDS, RESTING_BYTES = 300, 3_000_000  # a tab this idle, that holds more, is let go of
LONG_WORK = 10**10  # rows × weights × epochs: some seconds
ANSWER_SECONDS = 0.6  # that a request for an unfinished file is kept waiting
_ARRIVAL = "arrival"  # the last thing that a tab hands over
# No cache on a shared computer may keep these, and they are compressed already.
_HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


def take_back() -> None:
    """Put the workspace that the tab has handed over in place of the one that the link began."""
    state = session()
    if state.greeted or not (_ARRIVAL in state.inbox or state.greeting):
        return
    packed, state.inbox, state.greeted = state.inbox, {}, True
    if state.greeting == "nothing kept":
        return
    try:
        arrival = json.loads(packed.pop(_ARRIVAL))
        restored = _restore(state, arrival, packed)
        if arrival["is_link"]:
            follow(restored, state.link)
        else:
            typed = arrival.get("typed", {}).items()
            state.unsent = {(restored.current, name): str(text) for name, text in typed}
    except (InputError, AttributeError, KeyError, TypeError, ValueError):
        state.workspace.messages.append(Message("workspace.unreadable"))
        return
    if arrival.get("upload_lost"):
        restored.messages.append(Message("workspace.upload_lost"))
    state.workspace = restored


def _restore(state: Session, arrival: dict[str, Any], packed: dict[str, bytes]) -> Workspace:
    """A part that had not reached the browser may still be with the session that it left."""
    left = SESSIONS.get(arrival["session"])
    if left and arrival.get("isGone") and _is_at_work(left, arrival["index"]):
        state.take_over(left)
        arrival["upload_lost"] = arrival.get("upload_lost") and not state.errands
        return state.workspace
    try:
        return state.saver.restore(arrival["index"], packed, left.saver.parts if left else None)
    except InputError:
        arrival["upload_lost"] = True
        return state.saver.restore(arrival["earlier"], packed)


def _is_at_work(left: Session, index: str) -> bool:
    """On this very workspace, so that after a reload its heavy work need not start afresh."""
    return bool(left.waits or left.downloads) and left.saver.index(left.workspace) == index


def connect() -> None:
    """The shared code and styles, which a browser is sent once. The tab answers through it."""
    component("shared", shared_styles())(key="unseen_assets", on_news_change=_hear)


def is_waiting() -> bool:
    """An address that does not hold its experiment has nothing to show until the tab answers."""
    state = session()
    return not state.greeted and state.link.get("data") == IN_A_FILE and bool(st.context.url)


def report(key: str, is_last: bool = False) -> None:
    state = session()
    with noted_if_failed(state.workspace):
        component("report")(key=f"unseen_report_{key}", data=_report(state, is_last))


def has_come_to_rest() -> bool:
    """Whether the idle tab has all of the workspace, as it is now, and says to let go of it."""
    state = session()
    asked, state.rests_at = state.rests_at, None
    if asked is None or not state.can_keep or state.pressed or state.errands:
        return False
    return state.may_rest == (asked, state.saver.index(state.workspace))


def _is_worth_a_rest(state: Session) -> bool:
    """Someone alone on the server is not made to sit through a long run again."""
    is_costly = state.runs.work > LONG_WORK and len(SESSIONS) == 1
    held = HELD[state.workspace] + readout_bytes(state.workspace)
    return held > RESTING_BYTES and not (is_costly or state.has_dialog)


def _report(state: Session, is_last: bool) -> dict[str, object]:
    work, now = state.workspace, time.monotonic()
    index = state.saver.index(work)
    HELD[work] = work.nbytes + state.runs.nbytes
    state.waits &= not is_last
    state.may_rest = (now, index) if is_last and _is_worth_a_rest(state) else None
    return {
        "session": state.id,
        "at": now,
        "restAfter": REST_SECONDS if state.may_rest else None,
        "greeted": state.greeted,
        "waiting": is_waiting(),
        "lang": work.view.lang,
        "restoring": t("workspace.restoring"),
        "query": address(work, with_lesson=state.page == "lessons")[0],
        "index": index,
        "parts": list(state.saver.parts),
        "unsent": {box: text for (of, box), text in state.unsent.items() if of == work.current},
        "downloads": [
            {"id": name, "name": download.name, "button": download.button}
            for name, download in list(state.downloads.items())
        ],
    }


def _hear() -> None:
    state, news = session(), st.session_state["unseen_assets"].get("news") or {}
    state.can_keep, state.drawn = bool(news.get("canKeep", True)), None
    state.rests_at = news.get("restsAt")
    state.greeting = str(news.get("greeting", ""))
    if news.get("uploadFailed"):
        state.workspace.messages = [Message("workspace.upload_lost")]


def _session_of(request: Request) -> Session:
    if state := SESSIONS.get(request.headers.get("Bpviz-Session", "")):
        return state
    raise HTTPException(404)


async def _part(request: Request) -> Response:
    state, name = _session_of(request), request.path_params["name"]
    if request.method == "PUT":
        return await _receive(request, state, name)
    if name not in state.saver.parts:
        raise HTTPException(404)
    content = await run_in_threadpool(pack, state.saver.parts[name])
    return Response(content, headers=_HEADERS, media_type="application/zip")


async def _receive(request: Request, state: Session, name: str) -> Response:
    inbox = state.inbox
    if state.greeted or len(inbox) > MOST_PARTS:
        raise HTTPException(409)
    content = bytearray()
    room = MOST_SAVED_BYTES - sum(map(len, inbox.values()))
    async for piece in request.stream():
        content += piece
        if len(content) > room:
            raise HTTPException(413)
    inbox[name] = bytes(content)
    return Response(status_code=204)


async def _download(request: Request) -> Response:
    """The file, or after a moment how far it has come. It is made only while the tab asks."""
    state, name = _session_of(request), request.path_params["name"]
    if not (download := state.downloads.get(name)):
        raise HTTPException(404)
    call, end = download.call, time.monotonic() + ANSWER_SECONDS
    with noted_if_failed(state.workspace):
        if request.method == "GET":
            call.watch(ANSWER_SECONDS)
            while not call.is_over and time.monotonic() < end:
                await asyncio.sleep(0.01)
            if not call.is_over:
                return JSONResponse(_progress(download, state.workspace.view.lang), 202, _HEADERS)
            if call.has_ended:
                state.downloads.pop(name, None)
                return Response(call.result(), headers=_HEADERS, media_type=download.mime)
        state.downloads.pop(name, None)
        call.stop()
        return Response(status_code=204)
    state.downloads.pop(name, None)
    raise HTTPException(404)


def _progress(download: Download, lang: str) -> dict[str, object]:
    place = download.call.place
    text = say("jobs.doing.writing", lang, name=download.name)
    text += f" {say('jobs.queued', lang, place=place)}" if place else ""
    return {"text": text, "share": download.call.share, "cancel": say("jobs.cancel", lang)}


# The start is open, since the app may be served under a path of its own.
ROUTES = [
    Route("/{start:path}bpviz-tab/part/{name}", _part, methods=["GET", "PUT"]),
    Route("/{start:path}bpviz-tab/download/{name}", _download, methods=["GET", "DELETE"]),
]
