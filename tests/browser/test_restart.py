"""A server that restarts under an open tab."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import address_has, at_step, press, slide
from tests.harness import PLAYER, free_port, served


@pytest.mark.parametrize("refresh", [True, False])
def test_the_step_comes_back_after_a_restart(browser, refresh):
    port, page = free_port(), browser.new_page()
    with served(port=port) as (address, _):
        page.goto(f"{address}/?data=xor&alpha=0.9&epoch=7")
        page.wait_for_selector(PLAYER, timeout=60_000)
        press(page, "ArrowRight", 2)
        slide(page, "Momentum")
        address_has(page, "momentum=0.25")
        address_has(page, "step=z_in.1.-.2")
        before = page.locator(".result").text_content()
    with served(port=port):
        with page.expect_event("load", timeout=120_000):  # unrefreshed, the tab reloads itself
            if refresh:
                page.reload()
        at_step(page, "/7/1//z_in.1.-.2")
        expect(page.locator(".result")).to_have_text(before)
    page.close()
