"""Screen readers, keyboards, phones, and a server that restarts."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import address_has, at_step, press, slide
from tests.harness import PLAYER, free_port, served

READY = {
    "/?step=dW.2.-.-&": PLAYER,
    "/train?picture=mistakes&": "[data-epoch]",
    "/experiments?": ".js-plotly-plot",
    "/data?": ".js-plotly-plot",
    "/practice?": ".stMain .stTextInput input",
    "/lessons?": ".stMain .stRadio",
}


@pytest.mark.parametrize(("theme", "lang", "width"), [("light", "en", 1366), ("dark", "id", 390)])
@pytest.mark.parametrize("path", READY)
def test_no_serious_fault_and_no_sideways_scrolling(visit, path, theme, lang, width):
    page = visit(f"{path}lang={lang}", READY[path], width=width, color_scheme=theme)
    expect(page.locator("html")).to_have_attribute("lang", lang)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    found = Axe().run(page, context=".stMain").response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert not [(v["id"], node["html"]) for v in serious for node in v["nodes"]]
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_each_step_is_announced_and_the_buttons_work_from_the_keyboard(visit):
    page = visit()
    page.get_by_role("button", name="Forward (").focus()
    press(page, " ")
    spoken = page.locator(f"{PLAYER} [aria-live]")
    expect(spoken).to_contain_text("Hidden unit 1 adds up")
    expect(spoken).to_contain_text("z_in₁ = 0.0552")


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
