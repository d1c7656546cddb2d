"""What a link leaves to its reader, and a step that a shorter run lacks for a while."""

import re

from playwright.sync_api import expect

from tests.browser.actions import address_has, at_rest, at_step, press, reload, slide
from tests.harness import PLAYER


def test_a_link_has_a_language_only_if_one_was_chosen(visit):
    page = visit("/?alpha=0.7", locale="id-ID")
    address_has(page, "notation=")
    reload(page)
    expect(page.locator("html")).to_have_attribute("lang", "id")
    assert "lang=" not in page.url

    page.get_by_test_id("stSidebar").get_by_text("English").click()
    address_has(page, "lang=en")
    reader = visit(page.url.replace("alpha=0.7", "alpha=0.6"), locale="id-ID")
    at_rest(reader)
    expect(reader.locator("html")).to_have_attribute("lang", "en")
    assert "lang=en" in reader.url


def test_the_player_comes_back_when_the_run_is_longer_again(visit):
    page = visit("/?alpha=0.35&epoch=40&pattern=2")

    def move_alpha(key, epoch, step):
        at_rest(page)
        slide(page, "α", key)
        at_step(page, f"/{epoch}/2//{step}")

    first = page.locator(PLAYER).get_attribute("data-step").rpartition("/")[2]
    move_alpha("ArrowRight", 38, first)
    move_alpha("ArrowLeft", 40, first)
    move_alpha("ArrowRight", 38, first)
    reload(page)
    move_alpha("ArrowLeft", 40, first)

    move_alpha("ArrowRight", 38, first)  # a step taken there makes that the user's own place
    page.locator(PLAYER).focus()
    press(page, "ArrowRight")
    expect(page.locator(PLAYER)).not_to_have_attribute("data-step", re.compile(f"{first}$"))
    second = page.locator(PLAYER).get_attribute("data-step").rpartition("/")[2]
    address_has(page, f"step={second}")
    move_alpha("ArrowLeft", 38, second)
    address_has(page, "alpha=0.35&")
    address_has(page, "epoch=38&")
