"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
PLAYER = '[data-testid="bpviz-player"][data-step]'


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(command=(sys.executable, "-m", "bpviz"), cwd=ROOT, port=None, log=None):
    """Yields the server's address and its process. `log` is an open file for all that it prints."""
    port = port or free_port()
    arguments = [*command, "--no-browser", "--port", str(port)]
    process = subprocess.Popen(arguments, cwd=cwd, stdout=log or subprocess.DEVNULL, stderr=log)
    try:
        address = f"http://127.0.0.1:{port}"
        _wait_until_up(address, process)
        yield address, process
    finally:
        process.kill()
        process.wait()


def _wait_until_up(address, process):
    for _ in range(4000):
        assert process.poll() is None, "the server stopped"
        try:
            return urllib.request.urlopen(f"{address}/_stcore/health", timeout=30).close()
        except OSError:
            time.sleep(0.03)
    raise TimeoutError("the server did not start")


@contextmanager
def chromium():
    """The Chromium on PATH or in $CHROMIUM; failing that, the one Playwright installed."""
    on_path = map(shutil.which, ("chromium-headless-shell", "chromium", "google-chrome"))
    found = os.environ.get("CHROMIUM") or next(filter(None, on_path), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()
