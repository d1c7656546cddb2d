"""The command on an unfriendly computer, and the server's first moments."""

import http.client
import io
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest
from streamlit import config, net_util
from streamlit.testing.v1.util import patch_config_options
from streamlit.web.server.server_util import is_url_from_allowed_origins

import bpviz
from bpviz import progress
from bpviz.cli import COMMANDS
from bpviz.ui.internals import network
from tests.harness import ROOT, free_port

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals"),
]

BPVIZ = [sys.executable, "-m", "bpviz"]
HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "YnB2aXogYnB2aXogYnB2aQ==",
    "Sec-WebSocket-Version": "13",
}
# In place of the two functions with which Streamlit would ask another host.
MOCKED = """
from streamlit import net_util
net_util._make_blocking_http_get = net_util.get_internal_ip = lambda *_, **__: print("ASKED")
"""


def after(code):
    return [sys.executable, "-u", "-c", f"{code}\nimport bpviz.cli; bpviz.cli.main()"]


def ran(command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    done = subprocess.run(command, cwd=ROOT, text=True, timeout=120, **options)
    return done.returncode, done.stdout, done.stderr


def test_help_and_version_do_not_load_numba():
    asks = [["--help"], ["--version"], *([name, "--help"] for name in COMMANDS)]
    code = f"""if True:
        import sys, bpviz.cli
        for ask in {asks}:
            assert bpviz.cli.bpviz.main(ask, standalone_mode=False) == 0
        sys.exit(bool({{"numba", "llvmlite"}} & set(sys.modules)))
    """
    status, out, err = ran([sys.executable, "-c", code])
    assert (status, err, out.count("Usage:")) == (0, "", len(asks) - 1)


@pytest.mark.parametrize(
    "trouble",
    [
        "tempfile.TemporaryFile = refuse",  # how Numba tries each folder
        "caching.IndexDataCacheFile.save = caching.IndexDataCacheFile.load = refuse",
    ],
    ids=["no folder", "a full disk"],
)
def test_a_kernel_runs_where_it_cannot_be_kept(trouble):
    code = f"""if True:
        import tempfile, numpy as np
        from numba.core import caching
        def refuse(*_, **__): raise OSError("no")
        {trouble}
        from bpviz.engine.epochs import arrange
        arrange(order := np.zeros(3, int), False, np.zeros(0, np.uint64))
        print(order, len(arrange.made.stats.cache_hits))
    """
    assert ran([sys.executable, "-c", code]) == (0, "[0 1 2] 0\n", "")


@pytest.mark.parametrize(
    ("package", "error", "arguments"),
    [("llvmlite", "OSError", ["--no-browser"]), ("numpy", "ImportError", ["train", "xor"])],
)
def test_a_package_that_cannot_be_loaded_gets_a_plain_message(package, error, arguments, tmp_path):
    (tmp_path / f"{package}.py").write_text(f"raise {error}('DLL load failed')")
    status, out, err = ran([*BPVIZ, *arguments], env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert "cannot be loaded: DLL load failed. Install" in err


@pytest.mark.parametrize("arguments", [["--no-browser"], ["train", "xor"]])
def test_ctrl_c_during_the_imports_is_quiet(arguments, tmp_path):
    (tmp_path / "numpy.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert ran([*BPVIZ, *arguments], env=env) == (130, "", "")


@pytest.mark.parametrize("arguments", [["--version"], ["trace", "xor"]])
def test_a_full_disk_is_named_and_a_closed_pipe_is_quiet(arguments):
    with Path("/dev/full").open("w") as full:
        status, _, err = ran([*BPVIZ, *arguments], stdout=full)
    assert (status, err) == (
        1,
        "bpviz: The output could not be written: No space left on device.\n",
    )
    reader, writer = os.pipe()
    os.close(reader)
    assert ran([*BPVIZ, *arguments], stdout=writer) == (1, None, "")
    os.close(writer)


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


def test_long_exports_and_checks_show_a_bar_in_a_terminal_alone(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    table = tmp_path / "steps.csv"
    assert cli("trace", "xor", "--epoch", 1, "-o", table) == (0, "", "")

    def shown(work):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", terminal := Terminal(io.BytesIO(), write_through=True))
            work()
        return terminal.buffer.getvalue().decode()

    assert "0/4" in shown(lambda: cli("trace", "xor", "--epoch", 1, "-o", tmp_path / "steps.md"))
    assert "0/4" in shown(lambda: cli("check", "xor", table))
    assert "0/2" in shown(lambda: cli("check", "worksheet", table, table))
    assert not shown(lambda: bpviz.save(bpviz.train(bpviz.load("xor"), progress=False), table))


@contextmanager
def serving(command, folder):
    """Gives the port, once a stand-in for the browser has been asked to open it."""
    browser, opened, port = folder / "browser", folder / "opened", free_port()
    os.mkfifo(opened)
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    env = os.environ | {"BROWSER": str(browser), "STREAMLIT_SERVER_PORT": str(port)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=env, **pipes) as server:
        try:
            assert ran(["cat", opened])[1] == f"http://127.0.0.1:{port}\n"
            yield port
            server.send_signal(signal.SIGINT)
            printed = server.communicate(timeout=120)[0]
        finally:
            server.kill()
    assert f"bpviz is at http://127.0.0.1:{port}" in printed
    assert "ASKED" not in printed and "Traceback" not in printed, printed


def status_of(port, path="/_stcore/health", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("GET", path, headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


@pytest.mark.parametrize("way", ["bpviz", "streamlit"])
def test_the_server_opens_a_browser_and_keeps_to_this_computer(way, tmp_path):
    by_streamlit = f"{MOCKED}\nfrom streamlit.web.cli import main; main(['run', 'app.py'])"
    with serving(after(MOCKED if way == "bpviz" else by_streamlit), tmp_path) as port:
        for host in ("127.0.0.1", "localhost", "[::1]", "class.invalid", "127.0.0.1.invalid", "["):
            headers = {"Host": f"{host}:{port}"}
            expected = (403, 403) if "invalid" in host or host == "[" else (200, 101)
            stream = status_of(port, "/_stcore/stream", **HANDSHAKE, **headers)
            assert (status_of(port, **headers), stream) == expected, host
        assert status_of(port, "/_stcore/stream", **HANDSHAKE, Origin="http://a.invalid") == 403


def test_a_proxys_name_can_be_allowed(tmp_path):
    with serving([*after(MOCKED), "--allow-host", "class.invalid"], tmp_path) as port:
        for host, status in {"class.invalid": 101, "localhost": 101, "other.invalid": 403}.items():
            assert status_of(port, "/_stcore/stream", **HANDSHAKE, Host=host) == status


def test_the_room_may_use_any_name():
    with patch_config_options({"server.address": "0.0.0.0", "server.allowedHosts": []}):
        assert network._is_served("laptop.invalid:8501")


def test_streamlit_would_ask_another_host_without_the_guard(monkeypatch):
    asking = Mock(return_value=None)
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, asking)
    assert not is_url_from_allowed_origins("http://a.invalid") and asking.call_count == 2
    network.ask_no_other_host()
    assert not is_url_from_allowed_origins("http://a.invalid") and asking.call_count == 2


@pytest.mark.parametrize(
    ("where", "display", "opens"),
    [
        ("config.toml", ":0", True),
        ("config.toml", "", False),
        (config._DEFINED_BY_FLAG, ":0", False),
    ],
)
def test_no_browser_opens_if_it_is_refused_or_there_is_no_screen(
    where, display, opens, monkeypatch
):
    for name in ("BROWSER", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setattr(config, "get_where_defined", lambda _: where)
    with patch_config_options({"server.headless": True}):
        assert network._wants_a_browser() == opens
