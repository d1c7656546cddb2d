"""Heavy work as its owner sees it, and a tab that has been idle."""

import json

from playwright.sync_api import expect

from tests.browser.actions import at_rest, click, in_use, select, slide, slider_shows, upload
from tests.data.test_compact import words

UPLOADER = "[data-testid=stFileUploader]"


def test_an_export_shows_its_progress_and_can_be_cancelled(visit):
    def export(epochs):
        page = visit("/?data=iris&target_error=0&max_epochs=200")
        click(page, "Export")
        select(page, "Format", "Trace table (CSV)")
        select(page, "Steps of", "A range")
        page.get_by_role("textbox", name="Epochs").fill(epochs)
        click(page, "Download the steps")
        return page

    page = export("1-188")
    notice = page.locator(".bpviz-downloads > div")
    expect(notice).to_contain_text("Making bpviz-e1-188-p1-105.csv")
    notice.get_by_role("button", name="Cancel").click()
    expect(notice).to_have_count(0)
    at_rest(page)  # that click has shut the menu
    click(page, "Export")
    page.get_by_role("textbox", name="Epochs").fill("1-3")
    with page.expect_download(timeout=120_000) as download:
        click(page, "Download the steps")
    assert download.value.suggested_filename == "bpviz-e1-3-p1-105.csv"
    assert download.value.path().read_text().splitlines()[-1].startswith("3,105,")


def test_a_large_table_is_read_apart_and_comes_back_after_a_rest(visit):
    page = visit("/data", UPLOADER)
    page.clock.install()
    upload(page, ("words.csv", words(20_000).content))
    expect(page.get_by_text("words.csv: ")).to_be_visible(timeout=120_000)
    slide(page, "Momentum")
    at_rest(page)
    momentum = page.get_by_role("slider", name="Momentum").get_attribute("aria-valuetext")

    def kept():
        return json.loads(page.evaluate("sessionStorage['bpviz.workspace']"))

    before = kept()
    last = page.evaluate("bpvizTab.latest.at")
    page.evaluate("bpvizTab.tell({restsAt: 1})")  # not of the workspace as it is now
    page.wait_for_function("last => bpvizTab.latest.at > last", arg=last)
    at_rest(page)
    expect(page.get_by_text("This tab was idle")).to_have_count(0)

    page.clock.fast_forward("06:00")
    expect(page.get_by_text("This tab was idle")).to_be_visible()
    part, headers = before["parts"][0], {"Bpviz-Session": before["session"]}
    assert (
        page.request.get(
            page.url.split("/data")[0] + f"/bpviz-tab/part/{part}", headers=headers
        ).status
        == 404
    )
    click(page, "Continue")
    expect(page.get_by_text("words.csv: ")).to_be_visible(timeout=120_000)
    in_use(page, "words.csv (20000×200)")
    slider_shows(page, "Momentum", momentum)
    assert kept()["session"] != before["session"] and kept()["parts"] == before["parts"]
