"""The server and the network: whom it answers, whom it must not ask, and opening the browser."""

import ipaddress
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config, net_util
from streamlit.web.server import server_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from bpviz.locales import LANGUAGES, say


def ask_no_other_host() -> None:
    """For a request with a foreign Origin, Streamlit would ask others for this one's address."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def known_hosts_only(app: ASGIApp) -> ASGIApp:
    """Otherwise a web site could point its own name at 127.0.0.1, and so use the app."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan" and not _is_served(Headers(scope=scope).get("host", "")):
            refusal = PlainTextResponse(_in_each_language("app.other_host"), 403)
            answer = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send)

    return guarded


def _is_served(host: str) -> bool:
    if config.get_option("server.allowedHosts"):
        return is_host_allowed(host)
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return _is_loopback(name) or not _is_loopback(config.get_option("server.address") or "")


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower().rstrip(".").rpartition(".")[2] == "localhost"


def welcome() -> None:
    """Say where the app is, and open it. With `st.App`, Streamlit opens no browser."""
    if config._server_mode != "starlette-app":  # another program serves it, on a port of its own
        return
    host = server_util.get_display_address(config.get_option("server.address") or "localhost")
    address = server_util.get_url(f"[{host}]" if ":" in host else host)
    with suppress(OSError):  # the app is no worse for a full disk or a closed pipe
        print(_in_each_language("app.serving", address=address), flush=True)
    if _wants_a_browser():
        # Opening one can block until it is closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _wants_a_browser() -> bool:
    """Our own config.toml sets `headless` for another reason, so there it does not count."""
    is_ours = config.get_where_defined("server.headless").endswith("config.toml")
    if config.get_option("server.headless") and not is_ours:
        return False
    # With no screen, Python would start a text browser in the server's own terminal.
    return sys.platform != "linux" or any(map(os.getenv, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def _in_each_language(key: str, **values: object) -> str:
    return "\n".join(say(key, lang, **values) for lang in LANGUAGES)
