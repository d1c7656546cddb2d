"""The dialog for links, the QR code and experiment files."""

import ipaddress
import socket
from functools import partial
from urllib.parse import urlsplit

import psutil
import segno
import streamlit as st

from bpviz.jobs.calls import LIGHT_NUMBERS
from bpviz.sources.experiment_file import MAX_FILE_BYTES, write_experiment, write_run
from bpviz.ui.binding import item
from bpviz.ui.components import asset, component
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import download, select, uploader
from bpviz.workspace import links
from bpviz.workspace.tables import open_experiment

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def share() -> None:
    link, files = st.columns([3, 2], gap="large")
    with link:
        _link()
    with files:
        _save()
        work = workspace()
        uploader(
            t("share.open"),
            "experiment_upload",
            lambda uploads: open_experiment(work, *uploads),
            MAX_FILE_BYTES,
            type="json",
        )


def _link() -> None:
    query, fits = links.address(workspace(), with_lesson=session().page == "lessons")
    if not fits:
        st.info(t("share.too_large"))
        return
    page = urlsplit(st.context.url or "http://localhost")
    if page.hostname in THIS_COMPUTER:
        if st.get_option("server.address") in THIS_COMPUTER[:3]:
            st.info(t("share.loopback"))
        elif hosts := _room_addresses():
            chosen = item("share", session().worked_out("host", hosts, dict[str, str]), "host", "")
            host = select(t("share.host"), {host: host for host in hosts}, chosen)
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
    data = {"address": address, "copy": t("share.copy"), "copied": t("share.copied")}
    component("link", asset("link.css"))(key="share_link", data=data)


def _save() -> None:
    entry = workspace().entry
    run = session().runs.finished.get(entry.identity)  # without one, there are no final weights
    experiment = entry.experiment
    if entry.stopped:
        experiment = experiment.with_settings(max_epochs=entry.stopped)
    write = partial(write_run, run) if run else partial(write_experiment, experiment)
    name, light = "bpviz-experiment.json", experiment.data.numbers < LIGHT_NUMBERS
    download(t("share.save"), name, "application/json", write, light, width="stretch")
