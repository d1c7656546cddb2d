import pytest
from playwright.sync_api import expect

from tests.harness import PLAYER, chromium, served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def address():
    with served() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, address):
    """Opens a path as a new visitor. Script errors and requests to other hosts fail the test."""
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
    assert not faults
