"""What a user does on any page."""

import re

from playwright.sync_api import expect

from tests.harness import PLAYER


def at_step(page, ending):
    expect(page.locator(PLAYER)).to_have_attribute("data-step", re.compile(f"{re.escape(ending)}$"))


def address_has(page, text):
    expect(page).to_have_url(re.compile(re.escape(text)))


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def slide(page, label, key="ArrowRight"):
    slider = page.get_by_role("slider", name=label)
    slider.press(key)
    return slider


def select(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def type_setting(page, group, label, text):
    box = page.get_by_role("textbox", name=label)
    if not box.is_visible():
        page.get_by_test_id("stSidebar").get_by_text(group, exact=True).click()
    box.fill(text)
    box.press("Enter")


def open_page(page, name):
    page.get_by_role("link", name=name).click()
