"""The dialog for links, the QR code and experiment files."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil
import segno
import streamlit as st

from bpviz.player import bundle
from bpviz.player.address import write_address
from bpviz.sources.experiment_file import write_experiment, write_run
from bpviz.ui.components import asset, component
from bpviz.ui.state import session, t
from bpviz.ui.widgets import choose, shown_if_refused

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def share_dialog() -> None:
    st.dialog(t("share.title"), width="large")(_dialog)()


def _dialog() -> None:
    link, files = st.columns([3, 2], gap="large")
    with link:
        _link()
    with files, shown_if_refused():
        _save()
    with files, shown_if_refused():
        _open()


def _link() -> None:
    query, fits = write_address(session().moment)
    if not fits:
        st.info(t("share.too_large"))
        return
    page = urlsplit(st.context.url or "http://localhost")
    if page.hostname in THIS_COMPUTER:
        if st.get_option("server.address") in THIS_COMPUTER[:3]:
            st.info(t("share.loopback"))
        elif hosts := _room_addresses():
            host = choose(t("share.host"), "share_host", {h: h for h in hosts}, hosts[0])
            page = page._replace(netloc=f"{host}:{page.port or 80}")
    address = page._replace(path=page.path or "/", query=query).geturl()
    _copyable(address)
    try:
        picture = segno.make(address, error="L").png_data_uri(scale=6, light="white")
    except segno.DataOverflowError:
        st.caption(t("share.no_qr"))
    else:
        style = "display: block; width: min(100%, 58vh); margin: auto"
        st.html(f'<img src="{picture}" alt="{t("share.qr")}" style="{style}">')


def _room_addresses() -> list[str]:
    found = (address for card in psutil.net_if_addrs().values() for address in card)
    hosts = (ipaddress.ip_address(a.address) for a in found if a.family == socket.AF_INET)
    return [str(host) for host in hosts if not (host.is_loopback or host.is_link_local)]


def _copyable(address: str) -> None:
    script = asset("link.js").replace("./clipboard.js", bundle.module_address("clipboard.js"))
    data = {"address": address, "copy": t("share.copy"), "copied": t("share.copied")}
    component("link", script, asset("link.css"))(key="share_link", data=data)


def _save() -> None:
    state = session()  # a long run may still be training, and then has no final weights yet
    text = write_run(state.run) if state.run else write_experiment(state.experiment)
    st.download_button(
        t("share.save"),
        text,
        "bpviz-experiment.json",
        "application/json",
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )


def _open() -> None:
    if upload := st.file_uploader(t("share.open"), type="json", key="experiment_upload"):
        session().open_file(upload.getvalue())
        st.rerun()
