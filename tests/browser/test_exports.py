"""The Export menu, calculator mode, and the offline player with the network off."""

import openpyxl
import pytest
from playwright.sync_api import expect

import bpviz
from bpviz.explain.view import View
from tests.export.tools import awkward_run
from tests.harness import PLAYER


@pytest.fixture
def open_offline(browser, tmp_path):
    context, faults = browser.new_context(offline=True), []

    def open_file(run, *where, **view):
        bpviz.save(run, tmp_path / "a.html", *where, **view)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.goto((tmp_path / "a.html").as_uri())
        page.wait_for_selector(PLAYER)
        return page

    yield open_file
    context.close()
    assert not faults


def test_the_offline_file_steps_to_its_end_and_no_further(open_offline):
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=3))
    page, seen = open_offline(run, 2, "104-105"), {}
    for _ in range(60):
        step = page.locator(PLAYER).get_attribute("data-step")
        seen[step] = page.locator('[data-part="spoken"]').text_content()
        page.keyboard.press("ArrowRight")
    assert View().number(run.trace(2, 105).delta_j[1]) in seen["pattern/2/105//delta_j.1.-.2"]
    assert step.startswith("stop/2/")
    expect(page.locator('[data-part="notice"]')).to_have_text("That step is not in this file.")
    for button, place in (("First weights", "weights/"), ("To the first pattern", "pattern/2/104")):
        page.get_by_role("button", name=button).click()
        assert page.locator(PLAYER).get_attribute("data-step").startswith(place)


def test_names_stay_text_offline(open_offline):
    text = open_offline(awkward_run()).locator('[data-part="aside"]').inner_text()
    assert all(name in text for name in ("=1+1", "a_b & 100%", "</script>", "<!--<script>"))


def test_calculator_mode_reaches_the_player_the_link_and_the_workbook(visit, tmp_path):
    page = visit("/?data=iris&rounding=calculator")
    expect(page.locator('[data-part="heading"]')).to_contain_text("calculator mode")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the steps").click()
    assert download.value.suggested_filename == "bpviz-e1-p1.xlsx"
    download.value.save_as(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["Steps"]
    assert any(str(cell.value).startswith("=ROUND(") for cell in sheet["C"])
    assert "rounding=calculator" in page.url
