from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness import PLAYER, chromium, served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    """To be read from where the last test stopped."""
    path = tmp_path_factory.mktemp("server") / "log.txt"
    path.touch()
    with path.open(errors="replace") as log:
        yield log


@pytest.fixture(scope="session")
def address(server_log):
    with Path(server_log.name).open("a") as log, served(log=log) as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, address, server_log):
    """Opens a path as a new visitor. An error on either side, or asking another host, fails."""
    contexts, faults = [], []

    def note_if_foreign(request):
        if not request.url.startswith((address, "data:", "blob:")):
            faults.append(request.url)

    def open_page(path="/", wait_for=PLAYER, width=1366, height=768, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", note_if_foreign)
        page.goto(path if path.startswith(address) else address + path)
        page.wait_for_selector(wait_for)
        return page

    yield open_page
    for context in contexts:
        for page in context.pages:
            faults += page.get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults, "the page's faults"
    printed = server_log.read()
    assert "Traceback" not in printed, printed
