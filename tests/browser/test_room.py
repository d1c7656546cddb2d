"""A class reaches the lecturer by plain http, where a browser has no `navigator.clipboard`."""

from playwright.sync_api import expect


def test_the_link_is_copied_without_the_clipboard_api(visit, address):
    page = visit("/?alpha=0.7")
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Share").click()
    page.get_by_role("dialog").get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_focused()
    page.evaluate(
        "document.querySelector('[role=dialog]').append(document.createElement('textarea'))"
    )
    box = page.get_by_role("dialog").locator("textarea")
    box.press("ControlOrMeta+v")
    assert box.input_value().startswith(f"{address}/?format=1&data=iris")
    assert "alpha=0.7" in box.input_value()
